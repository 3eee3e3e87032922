/* Folds a block of rows into their groups' aggregates. */
#ifndef CSVJET_QUERY_FOLDING_H
#define CSVJET_QUERY_FOLDING_H

#include "query/vectors.h"

/* A block's rows, listed so that each run of them belongs to one group. */
struct runs {
    size_t count;
    const uint32_t *groups;
    uint16_t ends[MOST_BLOCK_ROWS], rows[MOST_BLOCK_ROWS];
};

/* `runs` may point into `group_of_row`. */
void csvjet_find_runs(struct runs *runs, const uint32_t *group_of_row, size_t rows,
                      size_t group_count);
void csvjet_fold_runs(enum fold_kind fold, struct vector states, const struct runs *runs,
                      struct vector in);

#endif
