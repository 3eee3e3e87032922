/* The room that a whole column takes, and how parts are appended to it. */
#ifndef CSVJET_DEVICE_CUDA_PARTS_H
#define CSVJET_DEVICE_CUDA_PARTS_H

#include "device/cuda/column.h"
#include "device/cuda/pieces.h"

/* Some rows of a column, anywhere on the device. */
struct part {
    struct {
        cl_mem memory;
        uint64_t offset;
    } buffers[BUFFERS_OF_A_COLUMN];
    uint64_t first; /* its first row in those buffers; that of TEXT starts with its own text */
    uint64_t rows, text_size;
    uint32_t width;
    bool is_shared; /* it is in CUDA's memory */
};

/* Of a child of a batch on the device. */
struct part csvjet_part_of_batch(const struct ArrowArray *child);
struct part csvjet_part_of_column(const struct cuda_column *column);

/* A column with no rows and no memory. */
struct cuda_column csvjet_empty_column(enum form form, size_t width);

/* Gives the column that much room from `start` in an allocation, and returns the end. */
uint64_t csvjet_lay_out_column(struct cuda_column *column, uint64_t rows, uint64_t text_size,
                               uint64_t start);

/* Lists the pieces that copy the part to the end of the column, which has room and counts it. */
void csvjet_append_part(struct pieces *pieces, struct cuda_column *column, struct part part);

#endif
