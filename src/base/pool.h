/* Memory for batches. The first touch of a fresh page costs as much as parsing into it, so large
 * blocks are cut from huge-page slabs, which are kept for reuse when their blocks are all freed. */
#ifndef CSVJET_BASE_POOL_H
#define CSVJET_BASE_POOL_H

#include <stddef.h>
#include <stdint.h>

enum {
    BLOCK_ALIGNMENT = 64, /* as Arrow recommends */
    HUGE_PAGE = 2 << 20
};

static inline size_t align_block(size_t size)
{
    return (size + BLOCK_ALIGNMENT - 1) & ~(size_t)(BLOCK_ALIGNMENT - 1);
}

struct pool;

struct block {
    uint8_t *data; /* NULL if there is none, or if it is on a device */
    size_t size;
    void *lender; /* NULL if the block came from malloc */
    void (*give_back)(void *lender);
};

/* All of these are thread-safe. Blocks may outlive the closing of their pool. */
struct pool *csvjet_pool_new(void);
void csvjet_pool_close(struct pool *pool);

/* Makes slabs no larger than this, or than a huge page. Call it before the pool is used. */
void csvjet_pool_limit_slabs(struct pool *pool, uint64_t size);

/* The contents are unspecified. `data` is NULL if memory ran out. */
struct block csvjet_pool_take(struct pool *pool, size_t size);
void csvjet_block_free(struct block *block);

/* Asks for huge pages for as much of any memory as they can cover. It is only advice. */
void csvjet_prefer_huge_pages(void *memory, size_t size);

#endif
