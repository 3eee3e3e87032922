/* The operations that differ between x86 levels only in width. NATIVE(name) is the level's
 * intrinsic, and `native` its integer vector. */
#ifndef CSVJET_SIMD_X86_H
#define CSVJET_SIMD_X86_H

#include "simd/vector.h"

#define KEEP_IN_REGISTER(vector) __asm__("" : "+x"(vector))

/* The level defines these. */
INLINE uint64_t high_mask(bytes vector);
INLINE uint64_t equal_mask(bytes vector, uint8_t byte);
INLINE bytes repeat_table(const uint8_t *table);

INLINE struct block load_block(const uint8_t *text)
{
    struct block block;
#pragma GCC unroll 4
    for (size_t i = 0; i < BLOCK_PARTS; i++)
        block.parts[i] = load(text + i * VECTOR_BYTES);
    return block;
}

INLINE uint64_t equal_in_block(struct block block, uint8_t byte)
{
    uint64_t mask = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < BLOCK_PARTS; i++)
        mask |= equal_mask(block.parts[i], byte) << i * VECTOR_BYTES;
    return mask;
}

INLINE void store_equal_mask(uint64_t *mask, struct block block, uint8_t byte)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < BLOCK_PARTS; i++)
        store_bits(mask, i * VECTOR_BYTES, equal_mask(block.parts[i], byte));
}

INLINE void store_high_mask(uint64_t *mask, struct block block)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < BLOCK_PARTS; i++)
        store_bits(mask, i * VECTOR_BYTES, high_mask(block.parts[i]));
}

INLINE bool has_high_byte(bytes vector)
{
    return high_mask(vector);
}

INLINE uint32_t count_bits(const uint64_t *masks, size_t count)
{
    uint32_t total = 0;
    for (size_t i = 0; i < count; i += LANES)
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++)
            total += (uint32_t)__builtin_popcountll(masks[i + lane]);
    return total;
}

INLINE __m128i load_quad(const void *from)
{
    return _mm_loadu_si128(from);
}

/* The one instruction that searches a vector finds the least of its 16-bit values. */
INLINE uint8_t greatest_of_16(__m128i vector)
{
    const __m128i inverted = ~vector;
    return (uint8_t)~_mm_cvtsi128_si32(
        _mm_minpos_epu16(_mm_min_epu8(inverted, _mm_srli_epi16(inverted, 8))));
}

INLINE words excess(words vector, words limits)
{
    return (words)NATIVE(subs_epu8)((native)vector, (native)limits);
}

INLINE positions least(positions a, positions b)
{
    return (positions)NATIVE(min_epu32)((native)a, (native)b);
}

INLINE words weigh_pairs(words vector, words weights)
{
    return (words)NATIVE(maddubs_epi16)((native)vector, (native)weights);
}

INLINE words weigh_quads(words vector, words weights)
{
    return (words)NATIVE(madd_epi16)((native)vector, (native)weights);
}

INLINE words multiply_low(words a, words b)
{
    return (words)NATIVE(mul_epu32)((native)a, (native)b);
}

INLINE positions sum_of_bytes(positions quad)
{
    return (positions)weigh_quads(weigh_pairs((words)quad, splat(EVERY_BYTE(1))),
                                  splat(0x0001000100010001));
}

INLINE positions quad_value(positions digits)
{
    return (positions)weigh_quads(weigh_pairs((words)digits, splat(0x010a010a010a010a)),
                                  splat(0x0001006400010064));
}

INLINE doubles to_doubles(words integers)
{
    return (doubles)(integers | (words)((doubles){0} + TWO_TO_52)) - TWO_TO_52;
}

INLINE bytes pick_bytes(bytes tables, bytes indexes)
{
    return (bytes)NATIVE(shuffle_epi8)((native)tables, (native)indexes);
}

INLINE bytes pick_wrapping(bytes tables, bytes indexes)
{
    return pick_bytes(tables, indexes);
}

INLINE bytes look_up(const uint8_t *table, bytes indexes)
{
    return pick_bytes(repeat_table(table), indexes);
}

INLINE bytes interleave_low(bytes a, bytes b)
{
    return (bytes)NATIVE(unpacklo_epi8)((native)a, (native)b);
}

INLINE bytes interleave_high(bytes a, bytes b)
{
    return (bytes)NATIVE(unpackhi_epi8)((native)a, (native)b);
}

INLINE bytes interleave_pairs(bytes a, bytes b, size_t half)
{
    return (bytes)(half ? NATIVE(unpackhi_epi16)((native)a, (native)b)
                        : NATIVE(unpacklo_epi16)((native)a, (native)b));
}

INLINE bytes larger_bytes_of(bytes a, bytes b)
{
    return (bytes)NATIVE(max_epu8)((native)a, (native)b);
}

INLINE bytes narrow_to_bytes(const positions quarters[4])
{
    return (bytes)NATIVE(packs_epi16)(
        NATIVE(packs_epi32)((native)quarters[0], (native)quarters[1]),
        NATIVE(packs_epi32)((native)quarters[2], (native)quarters[3]));
}

INLINE void transpose_quads(positions rows[4])
{
    native a = NATIVE(unpacklo_epi32)((native)rows[0], (native)rows[1]);
    native b = NATIVE(unpacklo_epi32)((native)rows[2], (native)rows[3]);
    native c = NATIVE(unpackhi_epi32)((native)rows[0], (native)rows[1]);
    native d = NATIVE(unpackhi_epi32)((native)rows[2], (native)rows[3]);
    rows[0] = (positions)NATIVE(unpacklo_epi64)(a, b);
    rows[1] = (positions)NATIVE(unpackhi_epi64)(a, b);
    rows[2] = (positions)NATIVE(unpacklo_epi64)(c, d);
    rows[3] = (positions)NATIVE(unpackhi_epi64)(c, d);
}

#endif
