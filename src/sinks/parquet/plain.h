/* One column of a row group, gathered from batches in Parquet's PLAIN encoding. Every later step
 * reads only this form. The copy also lets each batch go at once: one that a filter left nearly
 * empty may hold far more memory than its rows suggest. */
#ifndef CSVJET_SINKS_PARQUET_PLAIN_H
#define CSVJET_SINKS_PARQUET_PLAIN_H

#include "sinks/parquet/schema.h"

enum {
    PLAIN_LENGTH_SIZE = 4, /* before each value of a byte array */
    PLAIN_READ_AHEAD = 2048
};

struct plain {
    struct buffer validity; /* a bit for each row */
    struct buffer values;   /* those that are not null. Booleans still take a byte each. */
    size_t rows, count;
};

/* At least the bytes that `rows` rows of `array`, from `first`, would add. Nulls count too. */
uint64_t plain_measure(const struct column *column, const struct ArrowArray *array, size_t first,
                       size_t rows);

/* A lack of memory shows in the buffers. */
void plain_append(struct plain *plain, const struct column *column, const struct ArrowArray *array,
                  size_t first, size_t rows);

/* How many of those rows are not null. `first` is a multiple of 8. */
size_t plain_count(const struct plain *plain, size_t first, size_t rows);

/* A row group outgrows the cache, and the processor's own prefetching stops at every page. */
static inline void plain_read_ahead(const uint8_t *at)
{
    __builtin_prefetch(at + PLAIN_READ_AHEAD);
}

/* The value at `*at`, which moves on to the next. `width` is that of the column's storage. */
static inline struct bytes plain_next(const uint8_t **at, unsigned width)
{
    struct bytes value = {(const char *)*at, width};
    plain_read_ahead(*at);
    if (!width)
        value = (struct bytes){value.data + PLAIN_LENGTH_SIZE, load32(*at)};
    *at = (const uint8_t *)value.data + value.size;
    return value;
}

#endif
