/* What the host and the sort's kernels exchange. This is C11 as well as OpenCL C. */
#ifndef CSVJET_CL_SORT_LAYOUT_H
#define CSVJET_CL_SORT_LAYOUT_H

#include "values/portable.h"

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
    /* A group's tile has this many keys for each work-item. With 256 of those, 64-bit keys and
     * their origins fit 32 KiB, and an odd number spreads neighbours over the memory banks. */
    KEYS_AN_ITEM = 11,
    /* Up to this many keys in a bin find their places by comparing with each other. */
    MOST_COMPARED = 32
};

enum key_kind {
    KEYS_UNSIGNED,
    KEYS_SIGNED,
    KEYS_FLOAT
};

/* The pairs start and end at home, and each pass that moves a bucket changes its side. */
enum side {
    SIDE_HOME,
    SIDE_AWAY
};

/* Keys that agree above their digit at `shift`, and are more than a tile. */
struct large_bucket {
    uint32_t start, count, side, shift;
    uint32_t first_tile;
    uint32_t differences[2]; /* the bits in which its keys differ, low half first */
    uint32_t moves;
};

struct key_tile {
    uint32_t start, count, side, shift;
    uint32_t bucket, bucket_start;
    uint32_t unused[2];
};

/* Neighbouring buckets that fit a tile together. */
struct small_bucket {
    uint32_t start, count, side;
};

/* What a pass leaves for the next. Only the stubborn buckets add up over the passes. */
struct sort_tally {
    uint32_t large, tiles, small, stubborn;
};

/* The sign-and-magnitude bits below -infinity, which are NaNs. */
static inline uint64_t negative_nans(uint32_t bits)
{
    return ((uint64_t)1 << (bits == 64 ? 52 : 23)) - 1;
}

/* Maps keys of 32 or 64 bits, one to one, to unsigned numbers in the same order. Negative NaNs wrap
 * round to join the others at the end. */
static inline uint64_t to_ordered(uint64_t key, uint32_t bits, uint32_t kind)
{
    const uint64_t sign = (uint64_t)1 << (bits - 1), all = sign | (sign - 1);
    if (kind != KEYS_FLOAT)
        return kind == KEYS_SIGNED ? key ^ sign : key;
    return ((key & sign ? ~key : key | sign) - negative_nans(bits)) & all;
}

static inline uint64_t from_ordered(uint64_t word, uint32_t bits, uint32_t kind)
{
    const uint64_t sign = (uint64_t)1 << (bits - 1), all = sign | (sign - 1);
    if (kind != KEYS_FLOAT)
        return kind == KEYS_SIGNED ? word ^ sign : word;
    word += negative_nans(bits);
    return (word & sign ? word ^ sign : ~word) & all;
}

#endif
