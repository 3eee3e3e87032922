/* Short fields, turned sideways. A *slice* is a vector with one byte from each of VECTOR_BYTES
 * fields: slice 0 has their last bytes, slice 1 those before, and so on.
 *
 *     fields    12.5   7   -3.25
 *     slice 0      5   7       5
 *     slice 1      .           2
 *     slice 2      2           .
 *
 * Whatever is known of a field then fits one byte too, so that one instruction serves 16 to 64
 * fields. They are in *slice order*, which is that of narrow_to_bytes; in_order undoes it. */
#ifndef CSVJET_SIMD_SLICES_H
#define CSVJET_SIMD_SLICES_H

#include "simd/bit_positions.h"
#include "simd/shuffle.h"

enum {
    MOST_SLICES = 24
};

/* GCC makes a constant vector with three instructions, at every call. From this table, it is an
 * operand that costs none. */
#define ROW_OF(byte)                                                                               \
    {                                                                                              \
        [0 ... LANES - 1] = EVERY_BYTE(byte)                                                       \
    }
static const ALIGNED uint64_t rows_of_bytes[64][LANES] = {FOR_64(ROW_OF, 0)};

INLINE bytes every_byte(uint8_t value)
{
    if (!__builtin_constant_p(value) || !value || value >= 64)
        return (bytes){0} + value;
    const words *rows = (const words *)rows_of_bytes;
    KEEP_ADDRESS(rows);
    return (bytes)rows[value];
}

/* For values up to LONGEST_SIZE. */
INLINE bytes bytes_above(bytes a, bytes b)
{
    return (bytes)((signed_bytes)a > (signed_bytes)b);
}

INLINE bytes byte_excess(bytes values, bytes limits)
{
    return (bytes)excess((words)values, (words)limits);
}

/* Bytes in slice order as positions: those of the first POSITION_LANES fields, of the next, and so
 * on. */
INLINE positions widen_quarter(bytes vector, size_t quarter)
{
    const bytes none = {0};
    return (positions)interleave_pairs(quarter < 2 ? interleave_low(vector, none)
                                                   : interleave_high(vector, none),
                                       none, quarter % 2);
}

/* The sizes of VECTOR_BYTES spans in slice order, and their sums at each place of a vector. */
INLINE bytes load_sizes(const uint32_t *starts, const uint32_t *ends, positions *totals)
{
    positions sizes[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        *totals += sizes[i] = (positions)load(ends + i * POSITION_LANES) -
                              (positions)load(starts + i * POSITION_LANES);
    return narrow_to_bytes(sizes);
}

/* What the sizes of a group's fields tell. */
struct survey {
    bytes sizes[BLOCK_PARTS]; /* in slice order */
    uint32_t longest;
    uint64_t non_empty;
};

/* The group's spans must be empty from its count up to MASK_BITS. */
INLINE void survey_group(const struct group *group, struct survey *survey)
{
    bytes longest = {0};
    positions unused = {0};
    uint64_t empty = 0;
#pragma GCC unroll 4
    for (size_t part = 0; part < BLOCK_PARTS; part++) {
        const size_t row = part * VECTOR_BYTES;
        const bytes sizes = survey->sizes[part] =
            load_sizes(group->starts + row, group->ends + row, &unused);
        longest = part ? larger_bytes_of(longest, sizes) : sizes;
        empty |= equal_mask(in_order(sizes), 0) << row;
    }
    survey->longest = greatest_byte(longest);
    survey->non_empty = ~empty;
}

/* The `count` slices, up to 16, that end at the positions.
 *
 * Each 16 bytes of 16 vectors are a square to transpose. Interleaving row i with row i + 8 rotates
 * the bits of every byte's row and column by one, so four rounds swap the two. The compiler drops
 * the work for the slices that are not wanted. */
INLINE void gather_slices(bytes *slices, int count, const uint8_t *text, const uint32_t *ends)
{
    bytes rows[16], mixed[16];
    KEEP_ADDRESS(ends);
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++)
        rows[i] = (bytes)gather_quads(text - 16, ends + i / 4 * POSITION_LANES + i % 4, 1);
#pragma GCC unroll 4
    for (int round = 0; round < 4; round++) {
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++) {
            mixed[2 * i] = interleave_low(rows[i], rows[i + 8]);
            mixed[2 * i + 1] = interleave_high(rows[i], rows[i + 8]);
        }
#pragma GCC unroll 16
        for (int i = 0; i < 16; i++)
            rows[i] = mixed[i];
    }
#pragma GCC unroll 16
    for (int i = 0; i < count; i++)
        slices[i] = rows[15 - i];
}

/* Up to MOST_SLICES slices, XORed with '0', which turns digits into their values. */
INLINE void load_slices(bytes *slices, int count, const uint8_t *text, const uint32_t *ends)
{
    gather_slices(slices, count < 16 ? count : 16, text, ends);
    if (count > 16)
        gather_slices(slices + 16, count - 16, text - 16, ends);
#pragma GCC unroll 24
    for (int i = 0; i < count; i++)
        slices[i] ^= every_byte('0');
}

/* The first of the last `sizes` bytes of each field; 0 if no slice has it. */
INLINE bytes first_bytes(const bytes *slices, int count, bytes sizes)
{
    bytes first = {0};
#pragma GCC unroll 24
    for (int i = 0; i < count; i++)
        first |= slices[i] & (bytes)(sizes == every_byte((uint8_t)(i + 1)));
    return first;
}

INLINE bytes value_of_pair(bytes ones, bytes tens)
{
    static const uint8_t times_ten[16] = {0, 10, 20, 30, 40, 50, 60, 70, 80, 90};
    return ones + look_up(times_ten, tens);
}

/* The first four of `count` slices of digits as numbers of 16 bits. */
INLINE void value_of_four(const bytes *digits, int count, bytes halves[2])
{
    const bytes none = {0};
    const bytes low = count > 1 ? value_of_pair(digits[0], digits[1]) : digits[0];
    const bytes high = count > 3   ? value_of_pair(digits[2], digits[3])
                       : count > 2 ? digits[2]
                                   : none;
    halves[0] = interleave_low(low, high);
    halves[1] = interleave_high(low, high);
    if (count <= 2)
        return;
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++)
        halves[i] = (bytes)weigh_pairs((words)halves[i], splat(0x6401640164016401)); /* 1, 100 */
}

/* Stores the first eight of `count` slices of digits as numbers, in the order of the fields. */
INLINE void store_value_of_eight(uint32_t *out, const bytes *digits, int count)
{
    bytes low[2] = {{0}, {0}}, high[2] = {{0}, {0}};
    if (count > 0)
        value_of_four(digits, count, low);
    if (count > 4)
        value_of_four(digits + 4, count - 4, high);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        words value = (words)interleave_pairs(low[i / 2], high[i / 2], i % 2);
        if (count > 4)
            value = weigh_quads(value, splat(0x2710000127100001)); /* 1, 10000 */
        store(out + i * POSITION_LANES, (bytes)value);
    }
}

#endif
