/* Lists set bits without a step for each. A table gives the positions of the bits of any byte. All
 * eight are stored, and those of the next byte overwrite the excess. With Arm's widening adds and
 * paired stores, this takes fewer instructions than the search in simd/compact_dense.h. */
#include "simd/bit_positions.h"

enum {
    /* With fewer set bits in the mean mask than this, a step for each costs less. */
    LEAST_DENSE_BITS = 6
};

static uint32_t *list_dense(const uint64_t *masks, size_t count, uint32_t base, uint32_t *out,
                            size_t mean_bits)
{
    (void)mean_bits;
    static const uint64_t bits_of_bytes[256] = {FOR_EACH_BYTE(BIT_POSITIONS)};
    positions bases = vdupq_n_u32(base);
    for (size_t i = 0; i < count; i++, bases += MASK_BITS) {
        const uint64_t mask = masks[i];
        const uint64_t counts = vget_lane_u64((uint64x1_t)vcnt_u8(vcreate_u8(mask)), 0);
#pragma GCC unroll 8
        for (int shift = 0; shift < MASK_BITS; shift += 8) {
            const uint16x8_t listed = vaddl_u8(vcreate_u8(bits_of_bytes[mask >> shift & 0xff]),
                                               vdup_n_u8((uint8_t)shift));
            vst1q_u32(out, vaddw_u16(bases, vget_low_u16(listed)));
            vst1q_u32(out + 4, vaddw_high_u16(bases, listed));
            out += counts >> shift & 0xff;
            /* Or GCC addresses the two stores apart, and cannot pair them. */
            __asm__("" : "+r"(out));
        }
    }
    return out;
}
