/* The least and greatest values of a column chunk, by which readers skip row groups. */
#ifndef CSVJET_SINKS_PARQUET_BOUNDS_H
#define CSVJET_SINKS_PARQUET_BOUNDS_H

#include "sinks/parquet/plain.h"

enum {
    BOUND_MAX = 64 /* bytes; longer text is cut, so that the footer stays small */
};

struct bound {
    uint8_t bytes[BOUND_MAX]; /* PLAIN, without a length */
    uint8_t size;
    bool is_exact; /* it is one of the values, not just beyond them */
};

struct bounds {
    bool are_known;
    struct bound min, max;
};

/* Of the `count` PLAIN values at `values`, in the order that Parquet defines for the type. */
struct bounds bounds_of(const struct column *column, const uint8_t *values, size_t count);

#endif
