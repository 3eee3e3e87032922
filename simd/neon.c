/* NEON, as every 64-bit Arm processor has it: nothing here needs more than ARMv8-A. */
#include "simd/stages.h"

#ifdef __aarch64__
#include <arm_neon.h>
#include <string.h>

#define VECTOR_BYTES 16
#include "simd/neon_masks.h"

#define KEEP_IN_REGISTER(vector) __asm__("" : "+w"(vector))

INLINE words gather(const uint8_t *text, const uint32_t *at)
{
    return (words)vcombine_u8(vld1_u8(text + at[0]), vld1_u8(text + at[1]));
}

INLINE positions gather_quads(const void *base, const uint32_t *at, size_t scale)
{
    return (positions)load((const uint8_t *)base + at[0] * scale);
}

INLINE void transpose_quads(positions rows[4])
{
    const uint64x2_t a = (uint64x2_t)vzip1q_u32(rows[0], rows[1]);
    const uint64x2_t b = (uint64x2_t)vzip1q_u32(rows[2], rows[3]);
    const uint64x2_t c = (uint64x2_t)vzip2q_u32(rows[0], rows[1]);
    const uint64x2_t d = (uint64x2_t)vzip2q_u32(rows[2], rows[3]);
    rows[0] = (positions)vzip1q_u64(a, b);
    rows[1] = (positions)vzip2q_u64(a, b);
    rows[2] = (positions)vzip1q_u64(c, d);
    rows[3] = (positions)vzip2q_u64(c, d);
}

INLINE words widen(const uint32_t *values)
{
    return (words)vmovl_u32(vld1_u32(values));
}

INLINE positions strided_quads(const uint8_t *from, size_t stride)
{
    (void)stride;
    return (positions)load(from);
}

INLINE positions running_sums(positions values)
{
    values += vextq_u32(vdupq_n_u32(0), values, 3);
    return values + vextq_u32(vdupq_n_u32(0), values, 2);
}

INLINE positions spread_last(positions values)
{
    return vdupq_laneq_u32(values, 3);
}

INLINE uint8_t greatest_byte(bytes vector)
{
    return vmaxvq_u8(vector);
}

INLINE words widen_half(positions vector, size_t half)
{
    return (words)(half ? vmovl_high_u32(vector) : vmovl_u32(vget_low_u32(vector)));
}

INLINE positions widen_bytes(const uint8_t *values)
{
    uint32_t four;
    memcpy(&four, values, sizeof four);
    return vmovl_u16(vget_low_u16(vmovl_u8((uint8x8_t)vdup_n_u32(four))));
}

INLINE bytes pick_bytes(bytes tables, bytes indexes)
{
    return vqtbl1q_u8(tables, indexes);
}

INLINE bytes pick_wrapping(bytes tables, bytes indexes)
{
    return pick_bytes(tables, indexes & 15);
}

INLINE bytes repeat_table(const uint8_t *table)
{
    return load(table);
}

INLINE bytes look_up(const uint8_t *table, bytes indexes)
{
    return pick_bytes(load(table), indexes);
}

INLINE words widen_signs(const uint8_t *signs)
{
    return (words)(signed_words){(int8_t)signs[0], (int8_t)signs[1]};
}

INLINE doubles widen_to_doubles(const uint32_t *values)
{
    return vcvtq_f64_u64(vmovl_u32(vld1_u32(values)));
}

INLINE doubles pick_doubles(const double *table, const uint8_t *indexes)
{
    return (doubles){table[indexes[0]], table[indexes[1]]};
}

INLINE bytes choose_bytes(bytes truths, bytes if_true, bytes if_false)
{
    return vbslq_u8(truths, if_true, if_false);
}

INLINE bytes in_order(bytes vector)
{
    return vector;
}

INLINE bytes interleave_low(bytes a, bytes b)
{
    return vzip1q_u8(a, b);
}

INLINE bytes interleave_high(bytes a, bytes b)
{
    return vzip2q_u8(a, b);
}

INLINE bytes interleave_pairs(bytes a, bytes b, size_t half)
{
    return (bytes)(half ? vzip2q_u16((uint16x8_t)a, (uint16x8_t)b)
                        : vzip1q_u16((uint16x8_t)a, (uint16x8_t)b));
}

INLINE bytes larger_bytes_of(bytes a, bytes b)
{
    return vmaxq_u8(a, b);
}

INLINE bytes narrow_to_bytes(const positions quarters[4])
{
    const int16x8_t low =
        vqmovn_high_s32(vqmovn_s32((int32x4_t)quarters[0]), (int32x4_t)quarters[1]);
    const int16x8_t high =
        vqmovn_high_s32(vqmovn_s32((int32x4_t)quarters[2]), (int32x4_t)quarters[3]);
    return (bytes)vqmovn_high_s16(vqmovn_s16(low), high);
}

INLINE words excess(words vector, words limits)
{
    return (words)vqsubq_u8((bytes)vector, (bytes)limits);
}

INLINE positions least(positions a, positions b)
{
    return vminq_u32(a, b);
}

INLINE words weigh_pairs(words vector, words weights)
{
    const bytes a = (bytes)vector, b = (bytes)weights;
    return (words)vpaddq_u16(vmull_u8(vget_low_u8(a), vget_low_u8(b)), vmull_high_u8(a, b));
}

INLINE words weigh_quads(words vector, words weights)
{
    const int16x8_t a = (int16x8_t)vector, b = (int16x8_t)weights;
    return (words)vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));
}

INLINE words multiply_low(words a, words b)
{
    return (words)vmull_u32(vmovn_u64((uint64x2_t)a), vmovn_u64((uint64x2_t)b));
}

INLINE positions sum_of_bytes(positions quad)
{
    return vpaddlq_u16(vpaddlq_u8((bytes)quad));
}

/* A pair of digits a and b is a + 256b in 16 bits. Times 1 + 256 x 10, it has 10a + b in its high
 * byte. Two such pairs are joined in the same way. */
INLINE positions quad_value(positions digits)
{
    const uint16x8_t pairs = vmulq_n_u16((uint16x8_t)digits, 1 + (10 << 8)) >> 8;
    return vmulq_n_u32((positions)pairs, 1 + (100 << 16)) >> 16;
}

INLINE doubles to_doubles(words integers)
{
    return vcvtq_f64_u64((uint64x2_t)integers);
}

INLINE bytes previous_bytes(bytes before, bytes now)
{
    return vextq_u8(before, now, 15);
}

#include "simd/bit_by_bit.h"
#include "simd/neon_dense.h"
#include "simd/prefix_by_shifts.h"

#define STAGES csvjet_stages_neon
#define STAGES_NAME "neon"
#include "simd/template.h"
#endif
