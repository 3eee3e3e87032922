/* The vector types that the stages are written in, using the compiler's own operators.
 *
 * The file of an instruction set defines VECTOR_BYTES, includes this, defines the operations listed
 * below, and then includes simd/template.h.
 *
 *   equal_mask(bytes, byte)     a bit for each byte that matches
 *   high_mask(bytes)            a bit for each byte of 0x80 or more
 *   zero_lanes(words)           a bit for each 64-bit lane that is zero
 *   is_zero(words)              whether all of them are
 *   gather(text, positions)     the 8 bytes at each position, a lane each
 *   gather_quads(values, at)    the four values at index at[0], then at[4], at[8] and so on
 *   transpose_quads(vectors)    transposes the 4 x 4 values at each place in four vectors
 *   widen(values)               a 32-bit value to each lane
 *   top_bytes(counts)           that many high bytes of each lane set; counts may be any integer
 *   excess(bytes, limits)       subtraction that stops at zero
 *   weigh_pairs(bytes, weights) sums of adjacent bytes times weights, in 16 bits
 *   weigh_quads(words, weights) sums of adjacent 16-bit values times weights, in 32 bits
 *   multiply_low(words, words)  the product of the low 32 bits of each lane
 *   look_up(table, indexes)     a byte of a 16-byte table for each index
 *   prefix_xor(mask)            each bit XORed with all those below it
 *   list_bits(mask, base, out)  writes base + position for each set bit, and up to 63 more values
 *   copy_kept(out, text, keep)  copies the bytes of one vector whose bits are set, and returns how
 *                               many; it may write two vectors */
#ifndef CSVJET_SIMD_VECTOR_H
#define CSVJET_SIMD_VECTOR_H

#include <string.h>

#include "simd/stages.h"

#define INLINE static inline __attribute__((always_inline))

enum {
    LANES = VECTOR_BYTES / 8
};

typedef uint8_t bytes __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t positions __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t words __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t signed_words __attribute__((vector_size(VECTOR_BYTES)));
typedef double doubles __attribute__((vector_size(VECTOR_BYTES)));

#define EVERY_BYTE(byte) (0x0101010101010101ULL * (byte))

INLINE words splat(uint64_t value)
{
    return (words){0} + value;
}

INLINE bytes load(const void *from)
{
    bytes vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

INLINE void store(void *to, bytes vector)
{
    memcpy(to, &vector, sizeof vector);
}

INLINE uint64_t low_bits(size_t count)
{
    return count < 64 ? ((uint64_t)1 << count) - 1 : UINT64_MAX;
}

INLINE long long load_word(const uint8_t *from)
{
    long long word;
    memcpy(&word, from, sizeof word);
    return word;
}

#endif
