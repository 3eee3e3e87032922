/* Two operations for instruction sets that cannot compress a vector. */
#ifndef CSVJET_SIMD_BIT_BY_BIT_H
#define CSVJET_SIMD_BIT_BY_BIT_H

#include "simd/vector.h"

INLINE uint32_t *list_bits(uint64_t mask, uint32_t base, uint32_t *out)
{
    *out++ = base + (uint32_t)__builtin_ctzll(mask);
    if (!(mask &= mask - 1))
        return out;
    uint32_t *end = out + __builtin_popcountll(mask);
    /* Fixed groups of four cost less than a mispredicted branch for each bit. Without `volatile`,
     * GCC slowly gathers each group into one vector. */
    for (volatile uint32_t *to = out; mask;) {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++, mask &= mask - 1)
            *to++ = base + (uint32_t)__builtin_ctzll(mask | (uint64_t)1 << 63);
    }
    return end;
}

INLINE size_t copy_kept(uint8_t *out, const uint8_t *text, uint64_t keep)
{
    size_t count = 0;
    while (keep) {
        int start = __builtin_ctzll(keep), size = __builtin_ctzll(~(keep >> start));
        store(out + count, load(text + start));
        count += (size_t)size;
        keep &= keep + (keep & -keep);
    }
    return count;
}

#endif
