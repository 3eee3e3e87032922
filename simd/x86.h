/* The operations that differ between x86 levels only in width. NATIVE(name) is the level's
 * intrinsic, and `native` its integer vector. */
#ifndef CSVJET_SIMD_X86_H
#define CSVJET_SIMD_X86_H

#include "simd/vector.h"

INLINE __m128i load_quad(const void *from)
{
    return _mm_loadu_si128(from);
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

INLINE bytes pick_bytes(bytes tables, bytes indexes)
{
    return (bytes)NATIVE(shuffle_epi8)((native)tables, (native)indexes);
}

INLINE bytes repeat_table(const uint8_t *table);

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
