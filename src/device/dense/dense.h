/* The columns of a table on the host in the form of tensors, as src/device/cuda gives them on a
 * GPU: contiguous, and with no nulls. Each result is new memory, which the caller frees. */
#ifndef CSVJET_DEVICE_DENSE_DENSE_H
#define CSVJET_DEVICE_DENSE_DENSE_H

#include "arrow/segments.h"
#include "base/pool.h"

struct dense_table {
    const struct ArrowSchema *schema;
    struct segment *segments;
    size_t segment_count, capacity, rows;
    struct pool *pool;
    size_t threads; /* 0 for every core */
};

enum dense_form {
    DENSE_VALUES,   /* of one width, with a byte for each bool */
    DENSE_VALIDITY, /* a byte for each row */
    DENSE_OFFSETS,  /* of text: int32, or int64 if there is over 2 GiB of it */
    DENSE_TEXT
};

/* The table borrows the batch. Free `segments` in the end. */
int csvjet_dense_add(struct dense_table *table, const struct ArrowArray *batch,
                     csvjet_error *error);

uint64_t csvjet_dense_nulls(const struct dense_table *table, size_t column);
size_t csvjet_dense_text_size(const struct dense_table *table, size_t column);

/* The form must suit the column's type. `fill` is one value, which replaces the nulls among
 * DENSE_VALUES; if it is NULL, their values are unspecified. */
int csvjet_dense_column(const struct dense_table *table, size_t column, enum dense_form form,
                        const void *fill, struct block *out, csvjet_error *error);

/* A row-major matrix, by the rules of csvjet_cuda_matrix. */
int csvjet_dense_matrix(const struct dense_table *table, const size_t *columns, size_t count,
                        const char *dtype, struct block *out, csvjet_error *error);

/* Takes `size` bytes for `out`, and has `fill` write each segment's part, on several threads if
 * there is enough to do. */
int csvjet_dense_fill(const struct dense_table *table, size_t size, struct block *out,
                      void (*fill)(void *state, size_t segment), void *state, csvjet_error *error);

#endif
