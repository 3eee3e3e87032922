/* The vector types that the stages are written in, using the compiler's own operators.
 *
 * The file of an instruction set defines VECTOR_BYTES, includes this, defines the operations listed
 * below, and then includes simd/template.h.
 *
 *   equal_mask(bytes, byte)     a bit for each byte that matches
 *   high_mask(bytes)            a bit for each byte of 0x80 or more
 *   has_high_byte(bytes)        whether there is one
 *   zero_lanes(words)           a bit for each 64-bit lane that is zero
 *   zero_positions(positions)   the same for each 32 bits
 *   is_zero(words)              whether all of them are
 *   gather(text, positions)     the 8 bytes at each position, a lane each
 *   gather_quads(base, at, n)   the 16 bytes at n times at[0], then at[4], at[8] and so on
 *   strided_quads(from, stride) 16 bytes from each of several places, this many bytes apart
 *   transpose_quads(vectors)    transposes the 4 x 4 values at each place in four vectors
 *   interleave_low(a, b)        within each 16 bytes, the first 8 of both, in turn
 *   interleave_high(a, b)       the same for the last 8
 *   interleave_pairs(a, b, half) either of those, two bytes at a time
 *   narrow_to_bytes(quarters)   four vectors of positions as bytes of up to 127. Each 16 bytes of
 *                               the result have those at the same place in the four
 *   in_order(bytes)             puts such a result in the order of the positions
 *   widen(values)               a 32-bit value to each lane
 *   widen_half(positions, half) the same from the low or the high half of a vector
 *   widen_signs(bytes)          a signed byte to each lane
 *   widen_to_doubles(values)    a value below 2^31 to each lane
 *   widen_bytes(values)         a byte to each 32 bits
 *   pick_doubles(table, bytes)  one of 32 doubles to each lane
 *   choose_bytes(truths, a, b)  a where a truth is all ones, and b where it is zero
 *   larger_bytes_of(a, b)       the greater of each pair
 *   greatest_byte(bytes)
 *   running_sums(positions)     each plus all those before it
 *   spread_last(positions)      the last of them, in every place
 *   excess(bytes, limits)       subtraction that stops at zero
 *   least(positions, positions) the lesser of each pair
 *   weigh_pairs(bytes, weights) sums of adjacent bytes times weights up to 127, in 16 bits; a sum
 *                               of 2^15 or more gives any value
 *   weigh_quads(words, weights) sums of adjacent signed 16-bit values times weights, in 32 bits
 *   sum_of_bytes(positions)     of the four in each 32 bits
 *   quad_value(positions)       four digits, each 0 to 9 and the first in the lowest byte, as a
 *                               number; other bytes give any value
 *   to_doubles(words)           of integers below 2^52
 *   multiply_low(words, words)  the product of the low 32 bits of each lane
 *   repeat_table(table)         16 bytes, as often as they fit
 *   pick_bytes(tables, indexes) a byte for each index, of the 16 that are at the same place. An
 *                               index of 128 or more gives zero. One from 16 to 127 may give any
 *                               byte: x86 takes it modulo 16, and NEON gives zero
 *   look_up(table, indexes)     both of those
 *   pick_wrapping(tables, indexes) takes indexes below 128 modulo 16; others may give any byte
 *   previous_bytes(before, now) for each byte of `now`, the one before it
 *   prefix_xor(mask)            each bit XORed with all those below it
 *   count_bits(masks, count)    how many are set, in up to 64 masks, rounded up to whole vectors
 *   list_bits(mask, base, out)  writes base + position for each set bit, of which there is one at
 *                               least, and returns their end; it may write 63 more values
 *   list_dense(masks, count, base, out, mean_bits) the same for up to 64 masks, in whole vectors,
 *                               that have about `mean_bits` each, which is LEAST_DENSE_BITS or more
 *   copy_kept(out, text, keep)  copies the bytes whose bits are set, and may write a whole vector;
 *                               only for vectors of 64 bytes
 *   KEEP_IN_REGISTER(vector)    makes the compiler finish computing it here
 *
 * Masks of long text are best made from a `struct block`, since NEON makes one of 64 bytes as fast
 * as one of 16.
 *
 *   load_block(text)
 *   equal_in_block(block, byte)          a bit for each byte that matches, in the order of the text
 *   store_equal_mask(mask, block, byte)  stores that, which may cost less than returning it
 *   store_high_mask(mask, block)         likewise, for bytes of 0x80 or more */
#ifndef CSVJET_SIMD_VECTOR_H
#define CSVJET_SIMD_VECTOR_H

#include <string.h>

#include "simd/stages.h"

/* The stages are fast only with their helpers inlined and their constants folded. A sanitizer takes
 * minutes over that much code, and a build without optimisation gains nothing from it. */
#if defined(__OPTIMIZE__) && !defined(CSVJET_SANITIZED)
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE static __attribute__((noinline, unused))
#endif

#define ALIGNED _Alignas(VECTOR_BYTES)

/* Hides where a pointer comes from. Otherwise GCC works out each of many nearby addresses with an
 * instruction of its own, or keeps them all on the stack. */
#define KEEP_ADDRESS(pointer) __asm__("" : "+r"(pointer))

enum {
    LANES = VECTOR_BYTES / 8,
    POSITION_LANES = VECTOR_BYTES / 4,
    BLOCK_PARTS = MASK_BITS / VECTOR_BYTES,
    /* How far ahead a scan fetches text, much of which has left the nearer caches. */
    READ_AHEAD = 1 << 10
};

typedef uint8_t bytes __attribute__((vector_size(VECTOR_BYTES)));
typedef int8_t signed_bytes __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t positions __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t signed_positions __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t words __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t signed_words __attribute__((vector_size(VECTOR_BYTES)));
typedef double doubles __attribute__((vector_size(VECTOR_BYTES)));

/* 64 bytes, in an order of the instruction set's choosing. So only operations that treat every byte
 * alike may be applied to the parts. */
struct block {
    bytes parts[BLOCK_PARTS];
};

#define EVERY_BYTE(byte) (0x0101010101010101ULL * (byte))

/* Adding this to an integer below it leaves that integer in the low bits of the double. */
#define TWO_TO_52 4503599627370496.0

static const uint8_t counting_bytes[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

INLINE words splat(uint64_t value)
{
    return (words){0} + value;
}

/* GCC turns a memcpy of 16 bytes into the move of a long integer, which on Arm has fewer ways to
 * form an address than that of a vector. */
typedef bytes unaligned_bytes __attribute__((aligned(1), may_alias));

INLINE bytes load(const void *from)
{
    return *(const unaligned_bytes *)from;
}

INLINE void store(void *to, bytes vector)
{
    *(unaligned_bytes *)to = vector;
}

INLINE uint64_t low_bits(size_t count)
{
    return count < 64 ? ((uint64_t)1 << count) - 1 : UINT64_MAX;
}

/* Stores the bits of the vector that is `at` bytes into the text of `masks`. That takes fewer
 * instructions than joining them first. */
INLINE void store_bits(uint64_t *masks, size_t at, uint64_t bits)
{
    memcpy((uint8_t *)masks + at / 8, &bits, VECTOR_BYTES / 8);
}

/* For each byte, the bit of the byte before it. */
INLINE words previous_bits(const uint64_t *masks)
{
    return (words)load(masks) << 1 | (words)load(masks - 1) >> 63;
}

INLINE bytes or_of_parts(struct block block)
{
    bytes all = block.parts[0];
#pragma GCC unroll 4
    for (size_t i = 1; i < BLOCK_PARTS; i++)
        all |= block.parts[i];
    return all;
}

INLINE long long load_word(const uint8_t *from)
{
    long long word;
    memcpy(&word, from, sizeof word);
    return word;
}

#endif
