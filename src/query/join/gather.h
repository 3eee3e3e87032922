/* Picks rows of a vector by their numbers. */
#ifndef CSVJET_QUERY_JOIN_GATHER_H
#define CSVJET_QUERY_JOIN_GATHER_H

#include "query/expr/vectors.h"

#define NO_ROW UINT32_MAX

/* Copies the listed rows of `in`, and a null for each NO_ROW. `in.marks` may be NULL if no row has
 * a mark, as in the build columns of a join. Text points where that of `in` does. */
void csvjet_gather(struct vector out, struct type type, struct vector in, const uint32_t *rows,
                   size_t count);

/* How far csvjet_repeat_rows has come in a block. Starts as {0}. */
struct repetition {
    size_t row;
    int64_t given; /* copies of that row */
};

/* Lists each of `rows` rows as often as `counts` says, if that is positive, for INTERSECT ALL and
 * EXCEPT ALL. Each call lists up to `most` more, and returns how many: 0 at the end. */
size_t csvjet_repeat_rows(struct repetition *at, const int64_t *counts, size_t rows,
                          uint32_t *listed, size_t most);

#endif
