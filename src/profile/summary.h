/* What one thread has seen of one column.
 *
 * Most columns have few distinct values, and for those a value costs only a look-up in a hash
 * table, which counts it. The spread is worked out from those counts when the table overflows, or
 * at the end. After an overflow each value goes to the spread, and the table keeps only a sample.

 * Integers start in a window, and move to the table once they no longer fit that. */
#ifndef CSVJET_PROFILE_SUMMARY_H
#define CSVJET_PROFILE_SUMMARY_H

#include "profile/distinct.h"
#include "profile/spread.h"
#include "profile/window.h"

/* A distinct value. The members are those of a value_block. */
struct counted_value {
    uint64_t hash;
    int64_t number;
    union {
        int64_t high;
        size_t text_start; /* in `texts` */
    };
};

/* Starts as {0}. */
struct column_summary {
    uint64_t values;            /* that are not null */
    struct count_window window; /* in use until `distinct` is opened; `values` lacks its counts */
    struct distinct_hashes distinct;
    struct value_spread spread; /* which lacks the counted values */
    /* Only while `distinct` is at level 0: one for each of its hashes. */
    struct counted_value *counted;
    size_t counted_capacity;
    struct text texts;
};

/* `block` is scratch memory. These three return false if memory ran out. */
bool csvjet_summary_add(struct column_summary *summary, const struct profiled_column *column,
                        const struct ArrowArray *array, size_t rows, struct value_block *block);

/* Leaves `other` good only for freeing. */
bool csvjet_summary_merge(struct column_summary *summary, const struct profiled_column *column,
                          struct column_summary *other, struct value_block *block);

/* Completes the spread, after the last value. The counted values stay. */
bool csvjet_summary_finish(struct column_summary *summary, const struct profiled_column *column,
                           struct value_block *block);

void csvjet_summary_free(struct column_summary *summary);

static inline uint64_t occurrences_of(const struct column_summary *summary,
                                      const struct counted_value *value)
{
    return find_distinct(summary->distinct.slots, summary->distinct.mask, value->hash)->count;
}

static inline struct cell_text counted_text(const struct column_summary *summary,
                                            const struct counted_value *value)
{
    return (struct cell_text){text_string(&summary->texts) + value->text_start,
                              MIN((size_t)value->number, KEPT_TEXT_MAX)};
}

#endif
