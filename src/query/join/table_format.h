/* How keys lead to rows in a join's table. This is C11 as well as OpenCL C, and the table is a few
 * flat arrays, so a device can probe a copy of what the host has built.
 *
 * A key leads to a *bucket*, which is the *entries* from starts[bucket] up to starts[bucket + 1].
 * rows[entry] is a build row, and the rows of a bucket ascend. Rows with a null key have no entry.
 * A table lacks `starts` if each bucket is the one entry of its own number, and `rows` if each
 * entry is the row of its own number.
 *
 * One integer key in a narrow range is *ranked*: its bucket is the count of smaller keys in the
 * table, and all of that bucket matches. Other keys are *hashed*: an entry matches if hashes[entry]
 * is the key's hash, and if the keys themselves are equal. For one integer or real key, the first
 * implies the second. */
#ifndef CSVJET_QUERY_JOIN_TABLE_FORMAT_H
#define CSVJET_QUERY_JOIN_TABLE_FORMAT_H

#include "query/expr/operations.h"

#define NO_BUCKET 0xffffffffU

/* 32 neighbouring keys: a bit for each that the table has, and how many it has below them. */
struct rank_word {
    uint32_t bits, rank;
};

static inline uint32_t count_key_bits(uint32_t bits)
{
#ifdef __OPENCL_VERSION__
    return popcount(bits);
#else /* the builtin is a call, unless the whole library is built for a newer processor */
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
#endif
}

/* The keys lie from `least` up to `least + span`. */
static inline uint32_t ranked_bucket(GLOBAL const struct rank_word *ranks, int64_t least,
                                     uint64_t span, int64_t key)
{
    const uint64_t place = (uint64_t)key - (uint64_t)least;
    if (place > span)
        return NO_BUCKET;
    const struct rank_word word = ranks[place / 32];
    const uint32_t bit = 1U << place % 32;
    return word.bits & bit ? word.rank + count_key_bits(word.bits & (bit - 1)) : NO_BUCKET;
}

/* A hash starts as the table's seed, and takes in each key with the function for its form. Every
 * step of this one can be undone, so two integers never give one hash. */
static inline uint64_t hash_integer(uint64_t hash, integer_form key)
{
    hash = (hash ^ (uint64_t)key) * 0x9e3779b97f4a7c15UL;
    return (hash ^ hash >> 32) * 0xd6e8feb86659fd93UL;
}

static inline uint64_t hash_wide(uint64_t hash, wide_form key)
{
    return hash_integer(hash_integer(hash, (int64_t)key.low), (int64_t)key.high);
}

/* Up to 8 bytes, with the first as the lowest. */
static inline int64_t word_of_text(GLOBAL const uint8_t *at, uint32_t size)
{
    uint64_t word = 0;
#ifndef __OPENCL_VERSION__
    if (size >= 4) { /* two loads that may overlap */
        uint32_t low, high;
        __builtin_memcpy(&low, at, 4);
        __builtin_memcpy(&high, at + size - 4, 4);
        return (int64_t)(low | (uint64_t)high << 8 * (size - 4));
    }
#endif
    for (uint32_t i = 0; i < size; i++)
        word |= (uint64_t)at[i] << 8 * i;
    return (int64_t)word;
}

static inline uint64_t hash_text(uint64_t hash, text_form key)
{
    hash = hash_integer(hash, key.end - key.at);
    for (; key.end - key.at > 8; key.at += 8)
        hash = hash_integer(hash, word_of_text(key.at, 8));
    return hash_integer(hash, word_of_text(key.at, (uint32_t)(key.end - key.at)));
}

/* A real key is hashed and compared as the integer that rank_of makes of it. A table has at most
 * 2^31 buckets. */
static inline uint32_t hashed_bucket(uint64_t hash, uint32_t bucket_count)
{
    return (uint32_t)((hash >> 32) * bucket_count >> 32);
}

/* For key_filter.h. */
static inline uint64_t bloom_bits(uint64_t hash)
{
    const uint64_t one = 1;
    return one << (hash >> 8) % 64 | one << (hash >> 14) % 64 | one << (hash >> 20) % 64 |
           one << (hash >> 26) % 64;
}

#endif
