/* The least and the greatest of a column's values, and a histogram of them or of their lengths. */
#ifndef CSVJET_PROFILE_SPREAD_H
#define CSVJET_PROFILE_SPREAD_H

#include "base/text.h"
#include "profile/histogram.h"
#include "query/expr/wide.h"
#include "write/column.h"

enum {
    PROFILE_BLOCK = 256, /* values that are worked on together */
    SHOWN_TEXT_MAX = 256,
    KEPT_TEXT_MAX = SHOWN_TEXT_MAX + 1 /* one more byte tells that a text was cut */
};

/* How a column's values are held while they are counted. */
enum profile_form {
    FORM_INTEGER, /* as int64: bool, the integers but uint64, dates and times */
    FORM_FLOAT,   /* as the bits of a double, with no negative zero */
    FORM_WIDE,    /* in 128 bits: decimals and uint64 */
    FORM_TEXT
};

struct profiled_column {
    struct write_column column;
    enum profile_form form;
};

/* Up to PROFILE_BLOCK values that are not null. */
struct value_block {
    size_t count;
    int64_t numbers[PROFILE_BLOCK]; /* the first two forms; the low half of a wide; a text's size */
    int64_t highs[PROFILE_BLOCK];
    const char *texts[PROFILE_BLOCK]; /* of which only KEPT_TEXT_MAX bytes are read */
    uint64_t hashes[PROFILE_BLOCK];
};

/* Starts as {0}. It has no values as long as its histogram has no bins. */
struct value_spread {
    struct histogram histogram;
    uint64_t not_finite;
    struct wide least, greatest; /* of numbers; a float's bits are as ordered_float gives them */
    struct text least_text, greatest_text;
};

/* `weights` says how often each value occurs, or is NULL for once each. This overwrites them and
 * the block's numbers. These two return false if memory ran out. */
bool csvjet_spread_add(struct value_spread *spread, const struct profiled_column *column,
                       struct value_block *block, uint64_t *weights);
bool csvjet_spread_merge(struct value_spread *spread, const struct profiled_column *column,
                         const struct value_spread *other);
void csvjet_spread_free(struct value_spread *spread);

/* Turns a double's bits into an integer that sorts as the double does, and back. */
static inline int64_t ordered_float(int64_t bits)
{
    return bits ^ (int64_t)((uint64_t)(bits >> 63) >> 1);
}

/* By bytes, as memcmp answers. */
int csvjet_compare_kept_text(struct cell_text a, struct cell_text b);

#endif
