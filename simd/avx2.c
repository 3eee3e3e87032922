#include "simd/stages.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

#include "simd/target.h"

BEGIN_TARGET("avx2,bmi,bmi2,pclmul,popcnt")

#define VECTOR_BYTES 32
#include "simd/bit_by_bit.h"
#include "simd/carryless.h"

INLINE uint64_t high_mask(bytes vector)
{
    return (uint32_t)_mm256_movemask_epi8((__m256i)vector);
}

INLINE uint64_t equal_mask(bytes vector, uint8_t byte)
{
    return high_mask((bytes)(vector == byte));
}

INLINE uint64_t zero_lanes(words vector)
{
    return (uint32_t)_mm256_movemask_pd((__m256d)(vector == 0));
}

INLINE bool is_zero(words vector)
{
    return _mm256_testz_si256((__m256i)vector, (__m256i)vector);
}

/* Separate loads beat the gather instruction on AMD, and on Intel with the Downfall fix. */
INLINE words gather(const uint8_t *text, const uint32_t *at)
{
    __m256i lanes[LANES];
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i++)
        lanes[i] = _mm256_set1_epi64x(load_word(text + at[i]));
    return (words)_mm256_blend_epi32(_mm256_blend_epi32(lanes[0], lanes[1], 0x0c),
                                     _mm256_blend_epi32(lanes[2], lanes[3], 0xc0), 0xf0);
}

INLINE words widen(const uint32_t *values)
{
    return (words)_mm256_cvtepu32_epi64(_mm_loadu_si128((const __m128i *)values));
}

INLINE words top_bytes(words counts)
{
    __m256i bits = _mm256_max_epi32((__m256i)(counts << 3), _mm256_setzero_si256());
    return ~(words)_mm256_srlv_epi64(_mm256_set1_epi8(-1), bits);
}

INLINE words excess(words vector, words limits)
{
    return (words)_mm256_subs_epu8((__m256i)vector, (__m256i)limits);
}

INLINE words weigh_pairs(words vector, words weights)
{
    return (words)_mm256_maddubs_epi16((__m256i)vector, (__m256i)weights);
}

INLINE words weigh_quads(words vector, words weights)
{
    return (words)_mm256_madd_epi16((__m256i)vector, (__m256i)weights);
}

INLINE words multiply_low(words a, words b)
{
    return (words)_mm256_mul_epu32((__m256i)a, (__m256i)b);
}

INLINE bytes look_up(const uint8_t *table, bytes indexes)
{
    __m256i both = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table));
    return (bytes)_mm256_shuffle_epi8(both, (__m256i)indexes);
}

#define STAGES csvjet_stages_avx2
#define STAGES_NAME "avx2"
#include "simd/template.h"

END_TARGET
#endif
