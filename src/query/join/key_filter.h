/* A summary of one of a join's keys, with which an earlier step drops rows that cannot
 * match. It may keep a row that matches nothing, but never drops one that matches. It drops null
 * keys, so it is only for joins that have no use for a probe row without a match. */
#ifndef CSVJET_QUERY_JOIN_KEY_FILTER_H
#define CSVJET_QUERY_JOIN_KEY_FILTER_H

#include "query/join/join.h"

/* In a bitmap, the key that lies n above `least` has bit n % 32 of the 32-bit word n / 32. In a
 * Bloom filter, a key has its hash's bloom_bits in the 64-bit word that hashed_bucket picks. */
struct key_filter {
    struct block memory;
    bool is_bitmap;
    int64_t least; /* these two are for an integer key */
    uint64_t span;
    uint32_t word_count; /* these two are for a Bloom filter */
    uint64_t seed;
    struct type type;
};

/* After csvjet_join_build. The filter does not depend on the join afterwards. It is NULL if the
 * join has spilled. */
int csvjet_key_filter_new(struct key_filter **filter, struct join *join, uint32_t column,
                          csvjet_error *error);

/* NULL is ignored. */
void csvjet_key_filter_free(struct key_filter *filter);

/* What a filter has lately done for one thread. Starts as {0}. */
struct filter_record {
    uint32_t seen, kept; /* rows */
    uint32_t blocks_to_skip;
};

/* Ask before each block. A filter that drops too little rests, and is tried again now and then. */
static inline bool is_filter_worth_applying(struct filter_record *record)
{
    if (!record->blocks_to_skip)
        return true;
    record->blocks_to_skip--;
    return false;
}

/* In parallel. Lists the rows that may match
 * in `kept`, which has room for `rows`, and returns their count. A key that overflowed is kept. */
size_t csvjet_key_filter_apply(const struct key_filter *filter, struct filter_record *record,
                               const struct vector *keys, size_t rows, uint32_t *kept);

#endif
