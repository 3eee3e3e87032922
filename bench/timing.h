/* What the C benchmarks share. */
#ifndef CSVJET_BENCH_TIMING_H
#define CSVJET_BENCH_TIMING_H

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/timeline.h"

static csvjet_error error;

static inline void require(int status)
{
    if (status) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static inline double now_ms(void)
{
    return (double)csvjet_now() / 1e6;
}

static inline int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static inline double median(double *times, size_t count)
{
    qsort(times, count, sizeof *times, compare_times);
    return times[count / 2];
}

#endif
