/* prefix_xor as one carry-less multiplication by all ones. */
#ifndef CSVJET_SIMD_CARRYLESS_H
#define CSVJET_SIMD_CARRYLESS_H

#include <immintrin.h>

#include "simd/vector.h"

INLINE uint64_t prefix_xor(uint64_t mask)
{
    __m128i product =
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((long long)mask), _mm_set1_epi8(-1), 0);
    return (uint64_t)_mm_cvtsi128_si64(product);
}

#endif
