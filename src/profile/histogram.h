/* A histogram whose range is not known beforehand. Its bins are as wide as a power of two, and
 * start at multiples of it. So when the range grows, bins merge exactly, and the end result does
 * not depend on the order of the values. */
#ifndef CSVJET_PROFILE_HISTOGRAM_H
#define CSVJET_PROFILE_HISTOGRAM_H

#include <stddef.h>
#include <stdint.h>

enum {
    HISTOGRAM_BINS = 16
};

/* Starts as {0}. Bin i has the values v for which floor(v / 2^shift) is first + i. */
struct histogram {
    size_t bin_count; /* the first and the last are never empty */
    int shift;
    int64_t first;
    uint64_t counts[HISTOGRAM_BINS];
};

/* Some values, each given as floor(value / 2^shift). */
struct scaled_values {
    const int64_t *values;
    const uint64_t *weights; /* how often each occurs, which may be 0; NULL for once each */
    size_t count;
    int shift;
    int64_t least, greatest; /* of `values`, and both occur */
};

void csvjet_histogram_add(struct histogram *histogram, const struct scaled_values *values);
void csvjet_histogram_merge(struct histogram *histogram, const struct histogram *other);

/* floor(value / 2^bits), for any `bits` from 0 up. */
static inline int64_t floor_shift(int64_t value, int bits)
{
    return value >> (bits < 63 ? bits : 63);
}

#endif
