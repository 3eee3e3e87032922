/* What the host and the sort's kernels exchange. This is C11 as well as OpenCL C. */
#ifndef CSVJET_CL_SORT_LAYOUT_H
#define CSVJET_CL_SORT_LAYOUT_H

#include "values/portable.h"

enum {
    /* A tile is what a group holds at once. A group counts a strip of them before it adds its
     * counts to the bucket's, which takes global atomics. */
    TILES_A_STRIP = 4,
    /* A bin of equal keys is left out of the later work only if fewer than this many fit a tile. */
    DONE_BINS_A_TILE = 8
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

/* Neighbouring pairs, more than a tile of them, that are in place as a whole but not yet sorted. */
struct large_bucket {
    uint32_t start, count, side;
    uint32_t first_strip;
};

/* Up to TILES_A_STRIP tiles of a large bucket. */
struct strip {
    uint32_t start, count, side;
    uint32_t bucket;
};

/* One bin, or several neighbours, that fit a tile. */
struct small_bucket {
    uint32_t start, count, side;
};

/* What a pass leaves for the next. */
struct sort_tally {
    uint32_t large, strips, small, equal_strips;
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
