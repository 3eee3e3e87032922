/* What may go into a matrix, and the errors for what may not, on the host as on a GPU. */
#ifndef CSVJET_DEVICE_DENSE_MATRIX_RULES_H
#define CSVJET_DEVICE_DENSE_MATRIX_RULES_H

#include "base/error.h"
#include "cl/matrix/layout.h"

/* The type of a matrix's elements. */
struct dtype {
    const char *name;
    uint32_t width;
    uint32_t fraction_bits;                /* 0 for an integer */
    uint64_t most_negative, most_positive; /* an integer's, both without a sign */
};

int csvjet_matrix_dtype(const struct dtype **dtype, const char *name, csvjet_error *error);

static inline int check_matrix_columns(size_t count, csvjet_error *error)
{
    return count && count <= INT32_MAX
               ? 0
               : fail_usage(error, "a matrix has from 1 to %d columns", INT32_MAX);
}

/* Sets how a column with so many nulls is stored: its `stored_as`, width and unit. */
int csvjet_matrix_admit(struct matrix_column *column, const struct ArrowSchema *field,
                        uint64_t nulls, const struct dtype *dtype, csvjet_error *error);

/* The error for the column's first value that does not fit. */
int csvjet_matrix_misfit(const struct ArrowSchema *field, uint64_t row, bool may_be_later,
                         const struct dtype *dtype, csvjet_error *error);

#endif
