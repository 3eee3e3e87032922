/* The step and the seed from which hash tables make their hashes. */
#ifndef CSVJET_BASE_HASH_H
#define CSVJET_BASE_HASH_H

#include "values/portable.h"

static inline uint64_t mix_hash(uint64_t hash, uint64_t word)
{
    const uint64_t odd = 0x9e3779b97f4a7c15;
#ifdef __SIZEOF_INT128__ /* asked for each half apart, GCC multiplies twice */
    __extension__ const unsigned __int128 product = (unsigned __int128)(hash ^ word) * odd;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
    return (hash ^ word) * odd ^ multiply_high(hash ^ word, odd);
#endif
}

/* A seed that differs from call to call, so that no input can be prepared to collide. No result
 * depends on it. */
uint64_t csvjet_hash_seed(void);

#endif
