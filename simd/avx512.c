#include "simd/stages.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

#include "simd/target.h"

BEGIN_TARGET("avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,bmi,bmi2,pclmul,popcnt")

#define VECTOR_BYTES 64
#define NATIVE(operation) _mm512_##operation
typedef __m512i native;
#include "simd/avx.h"
#include "simd/x86.h"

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

INLINE uint64_t zero_positions(positions vector)
{
    return _mm512_testn_epi32_mask((__m512i)vector, (__m512i)vector);
}

INLINE bool is_zero(words vector)
{
    return !_mm512_test_epi64_mask((__m512i)vector, (__m512i)vector);
}

INLINE words gather(const uint8_t *text, const uint32_t *at)
{
    return (words)_mm512_inserti64x4(_mm512_castsi256_si512(gather_four(text, at, 1)),
                                     gather_four(text, at + 4, 1), 1);
}

/* An insertion from memory needs no shuffle port, as one from a register does. */
INLINE positions join_quads(const uint8_t *a, const uint8_t *b, const uint8_t *c, const uint8_t *d)
{
    __m512i quads = _mm512_castsi256_si512(_mm256_loadu2_m128i((const void *)b, (const void *)a));
    quads = _mm512_inserti32x4(quads, load_quad(c), 2);
    return (positions)_mm512_inserti32x4(quads, load_quad(d), 3);
}

INLINE positions gather_quads(const void *base, const uint32_t *at, size_t scale)
{
    const uint8_t *from = base;
    return join_quads(from + at[0] * scale, from + at[4] * scale, from + at[8] * scale,
                      from + at[12] * scale);
}

INLINE positions strided_quads(const uint8_t *from, size_t stride)
{
    return join_quads(from, from + stride, from + 2 * stride, from + 3 * stride);
}

INLINE positions running_sums(positions values)
{
    const __m512i none = _mm512_setzero_si512();
    values += (positions)_mm512_alignr_epi32((__m512i)values, none, 15);
    values += (positions)_mm512_alignr_epi32((__m512i)values, none, 14);
    values += (positions)_mm512_alignr_epi32((__m512i)values, none, 12);
    return values + (positions)_mm512_alignr_epi32((__m512i)values, none, 8);
}

INLINE positions spread_last(positions values)
{
    return (positions)_mm512_permutexvar_epi32(_mm512_set1_epi32(15), (__m512i)values);
}

INLINE uint8_t greatest_byte(bytes vector)
{
    return greatest_of_32(_mm256_max_epu8(_mm512_castsi512_si256((__m512i)vector),
                                          _mm512_extracti64x4_epi64((__m512i)vector, 1)));
}

INLINE words widen_half(positions vector, size_t half)
{
    return (words)_mm512_cvtepu32_epi64(half ? _mm512_extracti64x4_epi64((__m512i)vector, 1)
                                             : _mm512_castsi512_si256((__m512i)vector));
}

INLINE words widen(const uint32_t *values)
{
    return (words)_mm512_cvtepu32_epi64(_mm256_loadu_si256((const __m256i *)values));
}

INLINE positions widen_bytes(const uint8_t *values)
{
    return (positions)_mm512_cvtepu8_epi32(load_quad(values));
}

INLINE words widen_signs(const uint8_t *signs)
{
    return (words)_mm512_cvtepi8_epi64(_mm_loadl_epi64((const __m128i *)signs));
}

INLINE doubles widen_to_doubles(const uint32_t *values)
{
    return (doubles)_mm512_cvtepi32_pd(_mm256_loadu_si256((const __m256i *)values));
}

INLINE doubles pick_doubles(const double *table, const uint8_t *indexes)
{
    const __m512i at = _mm512_cvtepu8_epi64(_mm_loadl_epi64((const __m128i *)indexes));
    return (doubles)_mm512_mask_blend_pd(
        _mm512_test_epi64_mask(at, _mm512_set1_epi64(16)),
        _mm512_permutex2var_pd(_mm512_loadu_pd(table), at, _mm512_loadu_pd(table + 8)),
        _mm512_permutex2var_pd(_mm512_loadu_pd(table + 16), at, _mm512_loadu_pd(table + 24)));
}

INLINE bytes choose_bytes(bytes truths, bytes if_true, bytes if_false)
{
    return (if_true & truths) | (if_false & ~truths);
}

INLINE bytes in_order(bytes vector)
{
    const positions order = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
    return (bytes)_mm512_permutexvar_epi32((__m512i)order, (__m512i)vector);
}

INLINE bytes previous_bytes(bytes before, bytes now)
{
    return (bytes)_mm512_alignr_epi8((__m512i)now,
                                     _mm512_alignr_epi64((__m512i)now, (__m512i)before, 6), 15);
}

INLINE bytes repeat_table(const uint8_t *table)
{
    return (bytes)_mm512_broadcast_i32x4(load_quad(table));
}

/* On Zen, the zeroing form waits for the old value of its destination. */
INLINE __m512i compress(__m512i vector, uint64_t keep)
{
    return _mm512_mask_compress_epi8(vector, keep, vector);
}

/* Writes `certain` positions, a multiple of 16, whatever the mask has, to spare a branch. */
INLINE uint32_t *list_at_least(uint64_t mask, positions base, uint32_t *out, int certain)
{
    const words counting = (words){0, 1, 2, 3, 4, 5, 6, 7} * EVERY_BYTE(8) + 0x0706050403020100;
    const int count = __builtin_popcountll(mask);
    __m512i listed = compress((__m512i)counting, mask);
#pragma GCC unroll 4
    for (int at = 0; at < MASK_BITS; at += 16) {
        if (at >= certain && at >= count)
            break;
        store(out + at,
              (bytes)((positions)_mm512_cvtepu8_epi32(_mm512_castsi512_si128(listed)) + base));
        listed = _mm512_alignr_epi32(listed, listed, 4);
    }
    return out + count;
}

INLINE uint32_t *list_bits(uint64_t mask, uint32_t base, uint32_t *out)
{
    return list_at_least(mask, (positions){0} + base, out, 16);
}

enum {
    LEAST_DENSE_BITS = 1,
    LEAST_CROWDED_BITS = 14
};

static uint32_t *list_dense(const uint64_t *masks, size_t count, uint32_t base, uint32_t *out,
                            size_t mean_bits)
{
    positions bases = (positions){0} + base;
    if (mean_bits >= LEAST_CROWDED_BITS)
        for (size_t i = 0; i < count; i++, bases += MASK_BITS)
            out = list_at_least(masks[i], bases, out, 32);
    else
        for (size_t i = 0; i < count; i++, bases += MASK_BITS)
            out = list_at_least(masks[i], bases, out, 16);
    return out;
}

INLINE void copy_kept(uint8_t *out, const uint8_t *text, uint64_t keep)
{
    /* Compressing straight to memory is microcoded on Zen 4. */
    store(out, (bytes)compress((__m512i)load(text), keep));
}

#define STAGES csvjet_stages_avx512
#define STAGES_NAME "avx512"
#include "simd/template.h"

END_TARGET
#endif
