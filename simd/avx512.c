#include "simd/stages.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

#include "simd/target.h"

BEGIN_TARGET("avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,bmi,bmi2,pclmul,popcnt")

#define VECTOR_BYTES 64
#include "simd/carryless.h"

INLINE uint64_t high_mask(bytes vector)
{
    return _mm512_movepi8_mask((__m512i)vector);
}

INLINE uint64_t equal_mask(bytes vector, uint8_t byte)
{
    return _mm512_cmpeq_epi8_mask((__m512i)vector, _mm512_set1_epi8((char)byte));
}

INLINE uint64_t zero_lanes(words vector)
{
    return _mm512_testn_epi64_mask((__m512i)vector, (__m512i)vector);
}

INLINE bool is_zero(words vector)
{
    return !_mm512_test_epi64_mask((__m512i)vector, (__m512i)vector);
}

INLINE words gather(const uint8_t *text, const uint32_t *at)
{
    __m512i lanes = _mm512_set1_epi64(load_word(text + at[0]));
#pragma GCC unroll 8
    for (int i = 1; i < LANES; i++)
        lanes = _mm512_mask_set1_epi64(lanes, (__mmask8)(1 << i), load_word(text + at[i]));
    return (words)lanes;
}

INLINE words widen(const uint32_t *values)
{
    return (words)_mm512_cvtepu32_epi64(_mm256_loadu_si256((const __m256i *)values));
}

INLINE words top_bytes(words counts)
{
    __m512i bits = _mm512_max_epi64((__m512i)(counts << 3), _mm512_setzero_si512());
    return ~(words)_mm512_srlv_epi64(_mm512_set1_epi8(-1), bits);
}

INLINE words excess(words vector, words limits)
{
    return (words)_mm512_subs_epu8((__m512i)vector, (__m512i)limits);
}

INLINE words weigh_pairs(words vector, words weights)
{
    return (words)_mm512_maddubs_epi16((__m512i)vector, (__m512i)weights);
}

INLINE words weigh_quads(words vector, words weights)
{
    return (words)_mm512_madd_epi16((__m512i)vector, (__m512i)weights);
}

INLINE words multiply_low(words a, words b)
{
    return (words)_mm512_mul_epu32((__m512i)a, (__m512i)b);
}

INLINE bytes look_up(const uint8_t *table, bytes indexes)
{
    __m512i all = _mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)table));
    return (bytes)_mm512_shuffle_epi8(all, (__m512i)indexes);
}

INLINE void list_bits(uint64_t mask, uint32_t base, uint32_t *out)
{
    const words counting = (words){0, 1, 2, 3, 4, 5, 6, 7} * EVERY_BYTE(8) + 0x0706050403020100;
    __m512i listed = _mm512_maskz_compress_epi8(mask, (__m512i)counting);
    int left = __builtin_popcountll(mask);
    do {
        store(out, (bytes)((positions)_mm512_cvtepu8_epi32(_mm512_castsi512_si128(listed)) + base));
        listed = _mm512_alignr_epi32(listed, listed, 4);
        out += 16;
        left -= 16;
    } while (left > 0);
}

INLINE size_t copy_kept(uint8_t *out, const uint8_t *text, uint64_t keep)
{
    /* Compressing straight to memory is microcoded on Zen 4. */
    store(out, (bytes)_mm512_maskz_compress_epi8(keep, (__m512i)load(text)));
    return (size_t)__builtin_popcountll(keep);
}

#define STAGES csvjet_stages_avx512
#define STAGES_NAME "avx512"
#include "simd/template.h"

END_TARGET
#endif
