/* The downloaded bytes of all of a load's objects, in blocks. A block is first ahead of the
 * readers, then behind them, and then leaves memory: for a temporary file if it may be read again.
 * All calls but the first two need the client's lock. */
#ifndef CSVJET_SOURCE_WEB_CACHE_H
#define CSVJET_SOURCE_WEB_CACHE_H

#include "base/pool.h"
#include "source/web/object.h"

#define LARGEST_OBJECT (UINT64_C(64) << 40)

enum {
    BLOCK_SIZE = 128 << 10
};

/* Oldest first. */
struct block_list {
    struct web_block *first, *last;
    uint64_t weight;
};

struct web_block {
    struct object *object;
    uint64_t index;
    uint8_t *data;           /* NULL until its first byte comes */
    size_t weight;           /* what it counts for against the limits on memory */
    unsigned users;          /* its slot, and any thread that is copying from it */
    uint64_t due_by;         /* it was passed over if the cache's `read_weight` gets here first */
    struct block_list *list; /* NULL while it is being spooled */
    struct web_block *previous, *next;
    bool is_ready, is_awaited, is_pooled;
    bool is_wanted_later; /* it has not been read, or may be read again */
};

struct slot {
    struct web_block *block;
    uint64_t spooled_end;   /* where its bytes end in the spool; 0 if they are not there */
    unsigned read_in_round; /* the object's round of wishes in which it was last read, or 0 */
};

struct cache {
    struct source_commons *commons;
    uint64_t window, room_behind; /* the limits of the two lists */
    struct block_list ahead, behind;
    uint64_t read_weight; /* of all blocks so far, as each was first read */

    struct pool *pool;
    struct block *slabs;
    size_t slab_count, slab_capacity;
    uint8_t *spare; /* unused memory for a block, which starts with the address of the next */

    struct quota spool_share;

    /* For read_ahead.c and fetch.c. */
    struct wish *first_wish, *last_wish;
    size_t fetch_count; /* of ranges, in flight */
    size_t flow_count;  /* in flight */
};

/* NULL if memory ran out. */
struct cache *csvjet_cache_new(struct source_commons *commons, size_t threads);
void csvjet_cache_free(struct cache *cache);

static inline bool is_readable(const struct slot *slot)
{
    return slot->block ? slot->block->is_ready : slot->spooled_end != 0;
}

static inline bool is_absent(const struct slot *slot)
{
    return !slot->block && !slot->spooled_end;
}

static inline size_t size_of_block(const struct object *object, uint64_t index)
{
    return (size_t)MIN(BLOCK_SIZE, object->size - index * BLOCK_SIZE);
}

/* Puts an empty block in an absent slot. Both return false if memory ran out. */
bool csvjet_block_add(struct object *object, uint64_t index, struct block_list *list);
bool csvjet_block_allocate(struct web_block *block);

/* Makes the block the newest of a list. */
void csvjet_block_move(struct web_block *block, struct block_list *list);
void csvjet_block_remove(struct web_block *block);

/* Copies from within one readable block. It lets go of the lock meanwhile. */
int csvjet_cache_read(struct object *object, uint64_t offset, void *out, size_t size,
                      csvjet_error *error);

/* For a reader's thread: spools or drops the blocks that are furthest behind, until the rest fit.
 * It may let go of the lock meanwhile. */
void csvjet_cache_trim(struct web_client *client);

/* Removes the blocks of an object that has no request in flight. */
void csvjet_cache_forget(struct object *object);

#endif
