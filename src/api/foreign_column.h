/* A column of another program's Arrow batches, as a query takes it. */
#ifndef CSVJET_API_FOREIGN_COLUMN_H
#define CSVJET_API_FOREIGN_COLUMN_H

#include "query/expr/vectors.h"
#include "write/column.h"

struct foreign_column {
    size_t child;
    struct write_column values;  /* those of its dictionary, if it has one */
    struct write_column indices; /* of kind COLUMN_NULL if it has none */
    struct type type;
};

/* Fills in all but `child`. False if csvjet has no type for it; `type` is then string. */
bool csvjet_describe_foreign_column(struct foreign_column *column, const struct ArrowSchema *field);

/* Copies `count` rows from row `first` of the batch; text still points into the batch. Returns
 * NULL, or what is wrong with a value. */
const char *csvjet_load_foreign_column(struct vector out, const struct foreign_column *column,
                                       const struct ArrowArray *batch, size_t first, size_t count);

#endif
