#include "simd/stages.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

#include "simd/target.h"

BEGIN_TARGET("sse4.2,popcnt")

#define VECTOR_BYTES 16
#define NATIVE(operation) _mm_##operation
typedef __m128i native;
#include "simd/bit_by_bit.h"
#include "simd/x86.h"

INLINE uint64_t high_mask(bytes vector)
{
    return (uint32_t)_mm_movemask_epi8((__m128i)vector);
}

INLINE uint64_t equal_mask(bytes vector, uint8_t byte)
{
    return high_mask((bytes)(vector == byte));
}

INLINE uint64_t zero_lanes(words vector)
{
    return (uint32_t)_mm_movemask_pd((__m128d)(vector == 0));
}

INLINE uint64_t zero_positions(positions vector)
{
    return (uint32_t)_mm_movemask_ps((__m128)(vector == 0));
}

INLINE bool is_zero(words vector)
{
    return _mm_testz_si128((__m128i)vector, (__m128i)vector);
}

INLINE words gather(const uint8_t *text, const uint32_t *at)
{
    return (words)_mm_set_epi64x(load_word(text + at[1]), load_word(text + at[0]));
}

INLINE positions gather_quads(const void *base, const uint32_t *at, size_t scale)
{
    return (positions)load((const uint8_t *)base + at[0] * scale);
}

INLINE positions strided_quads(const uint8_t *from, size_t stride)
{
    (void)stride;
    return (positions)load(from);
}

INLINE positions running_sums(positions values)
{
    values += (positions)_mm_slli_si128((__m128i)values, 4);
    return values + (positions)_mm_slli_si128((__m128i)values, 8);
}

INLINE positions spread_last(positions values)
{
    return (positions)_mm_shuffle_epi32((__m128i)values, 0xff);
}

INLINE uint8_t greatest_byte(bytes vector)
{
    return greatest_of_16((__m128i)vector);
}

INLINE words widen_half(positions vector, size_t half)
{
    return (words)(half ? _mm_unpackhi_epi32((__m128i)vector, _mm_setzero_si128())
                        : _mm_cvtepu32_epi64((__m128i)vector));
}

INLINE words widen(const uint32_t *values)
{
    return (words)_mm_cvtepu32_epi64(_mm_loadl_epi64((const __m128i *)values));
}

INLINE positions widen_bytes(const uint8_t *values)
{
    int four;
    memcpy(&four, values, sizeof four);
    return (positions)_mm_cvtepu8_epi32(_mm_cvtsi32_si128(four));
}

INLINE words widen_signs(const uint8_t *signs)
{
    return (words)_mm_cvtepi8_epi64(_mm_cvtsi32_si128(signs[0] | signs[1] << 8));
}

INLINE doubles widen_to_doubles(const uint32_t *values)
{
    return (doubles)_mm_cvtepi32_pd(_mm_loadl_epi64((const __m128i *)values));
}

INLINE doubles pick_doubles(const double *table, const uint8_t *indexes)
{
    return (doubles){table[indexes[0]], table[indexes[1]]};
}

INLINE bytes choose_bytes(bytes truths, bytes if_true, bytes if_false)
{
    return (bytes)_mm_blendv_epi8((__m128i)if_false, (__m128i)if_true, (__m128i)truths);
}

INLINE bytes in_order(bytes vector)
{
    return vector;
}

INLINE bytes previous_bytes(bytes before, bytes now)
{
    return (bytes)_mm_alignr_epi8((__m128i)now, (__m128i)before, 15);
}

INLINE bytes repeat_table(const uint8_t *table)
{
    return (bytes)load_quad(table);
}

#include "simd/prefix_by_shifts.h"

#include "simd/compact_dense.h"

#define STAGES csvjet_stages_sse42
#define STAGES_NAME "sse4.2"
#include "simd/template.h"

END_TARGET
#endif
