/* Folds a block of rows into their groups' aggregates. */
#ifndef CSVJET_QUERY_FOLDING_H
#define CSVJET_QUERY_FOLDING_H

#include "query/vectors.h"

enum {
    FEW_GROUPS = 16
};

/* If the groups are few, each has a run: a list of its rows in a block. */
struct runs {
    const uint32_t *group_of_row;
    size_t row_count, count;
    uint16_t *ends[FEW_GROUPS], rows[FEW_GROUPS][MOST_BLOCK_ROWS];
};

/* `runs` points into `group_of_row`. */
void csvjet_find_runs(struct runs *runs, const uint32_t *group_of_row, size_t rows,
                      size_t group_count);
void csvjet_fold_runs(enum fold_kind fold, struct vector states, const struct runs *runs,
                      struct vector in);

#endif
