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

#endif
