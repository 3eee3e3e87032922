#include "simd/stages.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

#include "simd/target.h"

BEGIN_TARGET("avx2,bmi,bmi2,pclmul,popcnt")

#define VECTOR_BYTES 32
#define NATIVE(operation) _mm256_##operation
typedef __m256i native;
#include "simd/avx.h"
#include "simd/bit_by_bit.h"
#include "simd/x86.h"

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

INLINE uint64_t zero_positions(positions vector)
{
    return (uint32_t)_mm256_movemask_ps((__m256)(vector == 0));
}

INLINE bool is_zero(words vector)
{
    return _mm256_testz_si256((__m256i)vector, (__m256i)vector);
}

INLINE words gather(const uint8_t *text, const uint32_t *at)
{
    return (words)gather_four(text, at, 1);
}

INLINE positions gather_quads(const void *base, const uint32_t *at, size_t scale)
{
    const uint8_t *from = base;
    return (positions)_mm256_loadu2_m128i((const void *)(from + at[4] * scale),
                                          (const void *)(from + at[0] * scale));
}

INLINE positions strided_quads(const uint8_t *from, size_t stride)
{
    return (positions)_mm256_loadu2_m128i((const void *)(from + stride), (const void *)from);
}

INLINE positions running_sums(positions values)
{
    values += (positions)_mm256_slli_si256((__m256i)values, 4);
    values += (positions)_mm256_slli_si256((__m256i)values, 8);
    const __m256i lasts = _mm256_shuffle_epi32((__m256i)values, 0xff);
    return values + (positions)_mm256_inserti128_si256(_mm256_setzero_si256(),
                                                       _mm256_castsi256_si128(lasts), 1);
}

INLINE positions spread_last(positions values)
{
    return (positions)_mm256_permutevar8x32_epi32((__m256i)values, _mm256_set1_epi32(7));
}

INLINE uint8_t greatest_byte(bytes vector)
{
    return greatest_of_32((__m256i)vector);
}

INLINE words widen_half(positions vector, size_t half)
{
    return (words)_mm256_cvtepu32_epi64(half ? _mm256_extracti128_si256((__m256i)vector, 1)
                                             : _mm256_castsi256_si128((__m256i)vector));
}

INLINE words widen(const uint32_t *values)
{
    return (words)_mm256_cvtepu32_epi64(load_quad(values));
}

INLINE positions widen_bytes(const uint8_t *values)
{
    return (positions)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)values));
}

INLINE words widen_signs(const uint8_t *signs)
{
    return (words)_mm256_cvtepi8_epi64(_mm_loadu_si32(signs));
}

INLINE doubles widen_to_doubles(const uint32_t *values)
{
    return (doubles)_mm256_cvtepi32_pd(load_quad(values));
}

INLINE doubles pick_doubles(const double *table, const uint8_t *indexes)
{
    const uint32_t at[4] = {indexes[0], indexes[1], indexes[2], indexes[3]};
    return (doubles)gather_four((const uint8_t *)table, at, sizeof *table);
}

INLINE bytes choose_bytes(bytes truths, bytes if_true, bytes if_false)
{
    return (bytes)_mm256_blendv_epi8((__m256i)if_false, (__m256i)if_true, (__m256i)truths);
}

INLINE bytes in_order(bytes vector)
{
    return (bytes)_mm256_permutevar8x32_epi32((__m256i)vector,
                                              (__m256i)(positions){0, 4, 1, 5, 2, 6, 3, 7});
}

INLINE bytes previous_bytes(bytes before, bytes now)
{
    return (bytes)_mm256_alignr_epi8(
        (__m256i)now, _mm256_permute2x128_si256((__m256i)before, (__m256i)now, 0x21), 15);
}

INLINE bytes repeat_table(const uint8_t *table)
{
    return (bytes)_mm256_broadcastsi128_si256(load_quad(table));
}

#include "simd/compact_dense.h"

/* Depositing a pattern in a mask gives its nth bit to the mask's nth end. With ends at bits 2, 5
 * and 9, the pattern 0b110 leaves those at 5 and 9. */
#define HAS_THIN
static void thin(struct thinning *thinning, uint64_t *field_ends, const uint64_t *record_ends,
                 size_t count)
{
    const struct end_pattern *patterns = thinning->patterns;
    const size_t width = thinning->width;
    for (size_t i = 0; i < count; i++) {
        size_t next = thinning->next;
        for (const bool is_usual = next < width; is_usual && i < count; i++) {
            const uint64_t ends = field_ends[i];
            if (_pdep_u64(patterns[next].last, ends) != record_ends[i])
                break;
            field_ends[i] = _pdep_u64(patterns[next].needed, ends);
            next += (size_t)__builtin_popcountll(ends);
            next = next < width ? next : next - width;
        }
        thinning->next = (uint32_t)next;
        if (i < count)
            field_ends[i] = thin_singly(thinning, field_ends[i], record_ends[i]);
    }
}

#define STAGES csvjet_stages_avx2
#define STAGES_NAME "avx2"
#include "simd/template.h"

END_TARGET
#endif
