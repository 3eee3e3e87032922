/* Seeded random numbers for the generator.
 *
 * A seed must give the same file on every machine. So nothing uses floating point, and no
 * expression draws twice where C leaves the order of evaluation open. */
#ifndef GENERATE_RANDOM_H
#define GENERATE_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PICK(rng, array) ((array)[random_below(rng, COUNT_OF(array))])

struct rng {
    uint64_t state;
};

/* The SplitMix64 algorithm. */
static inline uint64_t random_bits(struct rng *rng)
{
    uint64_t bits = rng->state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    return bits ^ (bits >> 31);
}

static inline uint32_t random_below(struct rng *rng, uint32_t bound)
{
    return (uint32_t)(((random_bits(rng) >> 32) * bound) >> 32);
}

/* Both ends are included. */
static inline uint32_t random_between(struct rng *rng, uint32_t low, uint32_t high)
{
    return low + random_below(rng, high - low + 1);
}

static inline bool one_in(struct rng *rng, uint32_t times)
{
    return random_below(rng, times) == 0;
}

/* Below `bound`, mostly small, with a long tail: the mean is an eighth of `bound`. */
static inline uint32_t random_skewed(struct rng *rng, uint32_t bound)
{
    uint64_t bits = random_bits(rng);
    uint64_t value = bound;
    for (int factor = 0; factor < 3; factor++, bits >>= 21)
        value = (value * (bits & 0x1fffff)) >> 21;
    return (uint32_t)value;
}

#endif
