/* Whole columns that grow as batches are appended. Each batch is copied while the link carries
 * later text, and its arena is then used again, so a table never exists twice. */
#ifndef CSVJET_DEVICE_CUDA_BUILDER_H
#define CSVJET_DEVICE_CUDA_BUILDER_H

#include "device/cuda/column.h"

struct builder {
    struct bridge bridge;
    /* Neighbours share an allocation, since each costs several driver calls, and a launch for every
     * batch. */
    struct cuda_column *columns;
    size_t column_count;

    /* What follows the rows in `columns`: batches, and other builders that have nothing waiting. */
    struct ArrowArray *waiting;
    size_t waiting_count, waiting_capacity;
    uint64_t waiting_bytes;

    unsigned forecasts; /* how often the room has been chosen from a forecast */
    bool is_discarded;  /* it only counts its rows */
};

/* The builder behind an array from csvjet_cuda_builder_new; NULL for any other array. */
struct builder *csvjet_builder_of(const struct ArrowArray *array);

/* Gives a builder without columns that many, whose forms the caller then sets. */
int csvjet_builder_add_columns(struct builder *builder, size_t count, csvjet_error *error);

/* Copies all that waits into the columns. If they must grow, they get `growth` times the room that
 * they need. */
int csvjet_builder_flush(struct builder *builder, double growth, csvjet_error *error);

/* Moves columns that have much room to spare, or wider offsets than their text needs, to memory of
 * the right size. Nothing may be waiting. */
int csvjet_builder_trim(struct builder *builder, csvjet_error *error);

#endif
