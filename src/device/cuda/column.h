/* Whole columns in CUDA's memory, and the Arrow arrays that carry them. */
#ifndef CSVJET_DEVICE_CUDA_COLUMN_H
#define CSVJET_DEVICE_CUDA_COLUMN_H

#include "cl/concatenate/piece.h"
#include "device/cuda/memory.h"

enum {
    VALIDITY,
    VALUES, /* or offsets */
    TEXT,
    BUFFERS_OF_A_COLUMN
};

struct cuda_column {
    enum form {
        FORM_BITS,
        FORM_FIXED,
        FORM_TEXT
    } form;
    uint32_t width; /* of a value or an offset */
    uint64_t rows, nulls, text_size;
    uint64_t row_room, text_room; /* what its buffers can hold */
    struct cuda_memory *memory;
    uint64_t places[BUFFERS_OF_A_COLUMN]; /* offsets in `memory`; VALIDITY's may be NO_BUFFER */
};

/* Exports the columns as one struct array. Each child keeps only its own memory alive. */
int csvjet_cuda_table_array(const struct cuda_column *columns, size_t count, uint64_t rows,
                            int ordinal, struct ArrowDeviceArray *table, csvjet_error *error);

/* Gives a column of codes in such a table its dictionary, as it is in both memories. */
int csvjet_cuda_give_dictionary(struct ArrowArray *array, const struct cuda_column *copy,
                                const struct dictionary *original, csvjet_error *error);

/* The column behind an array that a user passes in. Also fails if `out`, the user's place for a
 * result, is NULL. */
int csvjet_cuda_column_of(const struct ArrowArray *array, const void *out,
                          const struct cuda_column **column, csvjet_error *error);

/* Exports one column as an array of its own, which keeps its memory alive. */
int csvjet_cuda_export_alone(const struct cuda_column *column, struct ArrowDeviceArray *out,
                             csvjet_error *error);

#endif
