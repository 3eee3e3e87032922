/* list_bits, for instruction sets that cannot compress a vector. */
#ifndef CSVJET_SIMD_BIT_BY_BIT_H
#define CSVJET_SIMD_BIT_BY_BIT_H

#include "simd/vector.h"

/* `take_bit` clears the first bit of what `queue_bits` made of a mask, and returns its position. If
 * none is left, it returns any. */
#ifdef __aarch64__
#include <arm_acle.h>

/* Arm counts only leading zeros, so the mask is reversed, once. */
INLINE uint64_t queue_bits(uint64_t mask)
{
    return __rbitll(mask);
}

INLINE uint32_t take_bit(uint64_t *queue)
{
    const uint32_t position = *queue ? (uint32_t)__builtin_clzll(*queue) : MASK_BITS;
    *queue &= ~((uint64_t)1 << 63 >> position % MASK_BITS);
    return position;
}
#else
INLINE uint64_t queue_bits(uint64_t mask)
{
    return mask;
}

INLINE uint32_t take_bit(uint64_t *queue)
{
    const uint32_t position = (uint32_t)__builtin_ctzll(*queue | (uint64_t)1 << 63);
    *queue &= *queue - 1;
    return position;
}
#endif

INLINE uint32_t *list_bits(uint64_t mask, uint32_t base, uint32_t *out)
{
    /* Fixed groups cost less than a mispredicted branch for each bit. Without `volatile`, GCC
     * slowly gathers each group into one vector. */
    uint64_t queue = queue_bits(mask);
    volatile uint32_t *to = out;
    to[0] = base + take_bit(&queue);
    to[1] = base + take_bit(&queue);
    for (to += 2; queue; to += 4) {
        to[0] = base + take_bit(&queue);
        to[1] = base + take_bit(&queue);
        to[2] = base + take_bit(&queue);
        to[3] = base + take_bit(&queue);
    }
    return out + __builtin_popcountll(mask);
}

#endif
