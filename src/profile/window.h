/* Counts of integers that lie close together, in an array that the value indexes. Codes, flags,
 * days and pixels are like that, and this way they need no hash. */
#ifndef CSVJET_PROFILE_WINDOW_H
#define CSVJET_PROFILE_WINDOW_H

#include "write/column.h"

enum {
    /* Neighbouring rows use different counters, or in a run of one value each addition would wait
     * for the one before it. */
    WINDOW_WAYS = 2
};

/* Starts as {0}. Place i is for the value first + i, which wraps round at the ends of int64. */
struct count_window {
    uint64_t *counts;
    uint64_t first;
    size_t size;
};

static inline uint64_t count_at(const struct count_window *window, size_t place)
{
    uint64_t count = 0;
    for (size_t way = 0; way < WINDOW_WAYS; way++)
        count += window->counts[place * WINDOW_WAYS + way];
    return count;
}

/* Counts the values of an array of FORM_INTEGER, from `*row` on. Where one would take the window
 * past `most_size`, it stops with `*row` there. False if memory ran out. */
bool csvjet_count_in_window(struct count_window *window, size_t most_size,
                            const struct write_column *column, const struct ArrowArray *array,
                            size_t *row, size_t rows);

#endif
