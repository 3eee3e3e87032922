/* What the AVX2 and AVX-512 levels share. */
#ifndef CSVJET_SIMD_AVX_H
#define CSVJET_SIMD_AVX_H

#include <immintrin.h>

#include "simd/x86.h"

/* Separate loads beat the gather instruction on AMD, and on Intel with the Downfall fix. */
INLINE __m256i gather_four(const uint8_t *text, const uint32_t *at, size_t scale)
{
    __m256i lanes[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        lanes[i] = _mm256_set1_epi64x(load_word(text + at[i] * scale));
    return _mm256_blend_epi32(_mm256_blend_epi32(lanes[0], lanes[1], 0x0c),
                              _mm256_blend_epi32(lanes[2], lanes[3], 0xc0), 0xf0);
}

INLINE uint8_t greatest_of_32(__m256i vector)
{
    return greatest_of_16(
        _mm_max_epu8(_mm256_castsi256_si128(vector), _mm256_extracti128_si256(vector, 1)));
}

/* One carry-less multiplication by all ones. */
INLINE uint64_t prefix_xor(uint64_t mask)
{
    __m128i product =
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((long long)mask), _mm_set1_epi8(-1), 0);
    return (uint64_t)_mm_cvtsi128_si64(product);
}

#endif
