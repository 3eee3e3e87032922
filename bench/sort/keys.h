/* The pairs that both sorts are timed on, and the check of a result. This is C and C++.
 *
 * As in Stehle and Jacobsen's paper, a key is the AND of some random words: one gives uniform keys,
 * and each further one halves the odds of a set bit. None stands for keys that are all equal. */
#ifndef CSVJET_BENCH_SORT_KEYS_H
#define CSVJET_BENCH_SORT_KEYS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/generate_random.h"

enum {
    WARM_UP_RUNS = 2,
    TIMED_RUNS = 7,
    USUAL_LOG2_COUNT = 27
};

static const unsigned skews[] = {1, 2, 3, 4, 6, 0};

/* Each value is its pair's position. */
static inline void make_pairs(void *keys, size_t key_size, uint32_t *values, size_t count,
                              unsigned skew)
{
    struct rng rng = {skew};
    for (size_t i = 0; i < count; i++) {
        uint64_t key = skew ? UINT64_MAX : 0;
        for (unsigned word = 0; word < skew; word++)
            key &= random_bits(&rng);
        memcpy((char *)keys + i * key_size, &key, key_size);
        values[i] = (uint32_t)i;
    }
}

static inline uint64_t key_at(const void *keys, size_t key_size, size_t index)
{
    return key_size == 8 ? ((const uint64_t *)keys)[index] : ((const uint32_t *)keys)[index];
}

/* Ends the program if the pairs are not the original ones in order; else prints a line of figures.
 */
static inline void report(const void *original, const void *keys, size_t key_size,
                          const uint32_t *values, size_t count, unsigned skew, double milliseconds)
{
    unsigned char *is_seen = (unsigned char *)calloc(count, 1);
    for (size_t i = 0; i < count; i++) {
        const uint64_t key = key_at(keys, key_size, i);
        if (!is_seen || values[i] >= count || is_seen[values[i]]++ ||
            key != key_at(original, key_size, values[i]) ||
            (i && key < key_at(keys, key_size, i - 1))) {
            fprintf(stderr, "pair %zu is wrong\n", i);
            exit(1);
        }
    }
    free(is_seen);
    printf("%zu %u %.3f\n", 8 * key_size, skew, (double)count / milliseconds / 1e6);
    fflush(stdout);
}

#endif
