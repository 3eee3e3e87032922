/* The pairs that both sorts are timed on, and the check of a result. This is C and C++.
 *
 * As in Stehle and Jacobsen's paper, a key is the AND of some random words: one gives uniform keys,
 * and each further one halves the odds of a set bit. None stands for keys that are all equal. */
#ifndef CSVJET_BENCH_SORT_KEYS_H
#define CSVJET_BENCH_SORT_KEYS_H

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/generate_random.h"

enum {
    WARM_UP_RUNS = 2,
    TIMED_RUNS = 7,
    USUAL_LOG2_COUNT = 27,
    PARTS = 16
};

static const unsigned skews[] = {1, 2, 3, 4, 6, 0};

/* Making and checking take far longer than sorting, so each part of the pairs has a thread. */
struct part {
    void *keys;
    size_t key_size;
    uint32_t *values;
    size_t first, end;
    unsigned skew;
    uint64_t checksum;
    size_t descents;
};

static inline uint64_t key_at(const struct part *part, size_t index)
{
    return part->key_size == 8 ? ((const uint64_t *)part->keys)[index]
                               : ((const uint32_t *)part->keys)[index];
}

static inline void *inspect_part(void *argument)
{
    struct part *part = (struct part *)argument;
    uint64_t checksum = 0;
    size_t descents = 0;
    for (size_t i = part->first; i < part->end; i++) {
        struct rng of_value = {part->values[i]},
                   of_pair = {key_at(part, i) ^ random_bits(&of_value)};
        checksum += random_bits(&of_pair);
        descents += i && key_at(part, i) < key_at(part, i - 1);
    }
    part->checksum = checksum;
    part->descents = descents;
    return NULL;
}

/* Each value is its pair's position. */
static inline void *fill_part(void *argument)
{
    const struct part *part = (const struct part *)argument;
    struct rng seed = {part->first + part->skew}, rng = {random_bits(&seed)};
    for (size_t i = part->first; i < part->end; i++) {
        uint64_t key = part->skew ? UINT64_MAX : 0;
        for (unsigned word = 0; word < part->skew; word++)
            key &= random_bits(&rng);
        if (part->key_size == 8)
            ((uint64_t *)part->keys)[i] = key;
        else
            ((uint32_t *)part->keys)[i] = (uint32_t)key;
        part->values[i] = (uint32_t)i;
    }
    return NULL;
}

/* Returns the whole, with the parts' findings added up. */
static inline struct part run_parts(void *(*work)(void *), void *keys, size_t key_size,
                                    uint32_t *values, size_t count, unsigned skew)
{
    struct part whole = {keys, key_size, values, 0, count, skew, 0, 0}, parts[PARTS];
    pthread_t threads[PARTS];
    for (size_t i = 0; i < PARTS; i++) {
        parts[i] = whole;
        parts[i].first = count * i / PARTS;
        parts[i].end = count * (i + 1) / PARTS;
        if (pthread_create(&threads[i], NULL, work, &parts[i])) {
            fputs("cannot start a thread\n", stderr);
            exit(1);
        }
    }
    for (size_t i = 0; i < PARTS; i++) {
        pthread_join(threads[i], NULL);
        whole.checksum += parts[i].checksum;
        whole.descents += parts[i].descents;
    }
    return whole;
}

/* Returns a checksum of the pairs that does not depend on their order. */
static inline uint64_t make_pairs(void *keys, size_t key_size, uint32_t *values, size_t count,
                                  unsigned skew)
{
    run_parts(fill_part, keys, key_size, values, count, skew);
    return run_parts(inspect_part, keys, key_size, values, count, skew).checksum;
}

/* Ends the program if the pairs are not the original ones in order; else prints a line of figures.
 */
static inline void report(uint64_t checksum, void *keys, size_t key_size, uint32_t *values,
                          size_t count, unsigned skew, double milliseconds)
{
    const struct part found = run_parts(inspect_part, keys, key_size, values, count, skew);
    if (found.descents || found.checksum != checksum) {
        fputs(found.descents ? "the keys are out of order\n" : "the pairs changed\n", stderr);
        exit(1);
    }
    printf("%zu %u %.3f\n", 8 * key_size, skew, (double)count / milliseconds / 1e6);
    fflush(stdout);
}

#endif
