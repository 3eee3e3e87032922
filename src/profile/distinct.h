/* Counts a column's distinct values by their hashes, in bounded memory.
 *
 * At level 0 it has every hash, and how often each occurs. When there are too many, it goes to
 * level 1, and keeps only those whose top bit is 0; at level 2, those whose top two bits are; and
 * so on. The count is then about 2^level times what it has. The last level is the lowest at which
 * the column's hashes fit, whatever their order. This is Wegman's adaptive sampling. */
#ifndef CSVJET_PROFILE_DISTINCT_H
#define CSVJET_PROFILE_DISTINCT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    DISTINCT_KEPT_MAX = 4096
};

struct distinct_slot {
    uint64_t hash;  /* which must be odd; 0 in an empty slot */
    uint64_t count; /* means something only at level 0 */
};

/* A hash table with linear probing. Starts as {0}, and needs csvjet_distinct_open. */
struct distinct_hashes {
    struct distinct_slot *slots;
    size_t mask; /* the number of slots, less 1 */
    size_t count;
    unsigned level;
};

/* These return false if memory ran out. The first does nothing the second time. */
bool csvjet_distinct_open(struct distinct_hashes *distinct);

/* Adds a hash that is new, and that the level keeps. This may raise the level. */
bool csvjet_distinct_insert(struct distinct_hashes *distinct, uint64_t hash, uint64_t count);

bool csvjet_distinct_raise(struct distinct_hashes *distinct, unsigned level);

/* Adds those that are new, and that the level keeps. It overwrites `hashes`. */
bool csvjet_distinct_sample(struct distinct_hashes *distinct, uint64_t *hashes, size_t count);

void csvjet_distinct_free(struct distinct_hashes *distinct);

static inline size_t first_slot(uint64_t hash, size_t mask)
{
    return hash >> 1 & mask;
}

/* The hash's slot, or else the empty one where it belongs. */
static inline struct distinct_slot *find_distinct(struct distinct_slot *slots, size_t mask,
                                                  uint64_t hash)
{
    size_t at = first_slot(hash, mask);
    while (__builtin_expect(slots[at].hash != hash, 0) && slots[at].hash)
        at = (at + 1) & mask;
    return &slots[at];
}

#endif
