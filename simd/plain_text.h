/* Reads numbers of the plain spelling -?digits[.digits][e[+-]digits], which nearly all have, from
 * their slices. simd/plain_values.h makes the values. */
#ifndef CSVJET_SIMD_PLAIN_TEXT_H
#define CSVJET_SIMD_PLAIN_TEXT_H

#include "simd/number_text.h"
#include "simd/slices.h"

/* In the structs of this file, each vector has a byte for each field in slice order, and a truth is
 * all ones. */
struct plain_spellings {
    bytes sizes; /* without a minus */
    bytes heads; /* the first of those bytes, as the slices have it */
    bytes is_negative, has_point, places;
    bytes greatest;  /* of the bytes that should be digits */
    bytes sixteenth; /* non-zero if there are over 15 significant digits */
};

struct plain_exponents {
    bytes sizes;          /* with the letter; 0 without one */
    bytes hundreds, rest; /* the magnitude is their sum */
    bytes is_negative, is_bare;
};

struct plain_numbers {
    struct plain_spellings spellings[BLOCK_PARTS];
    struct plain_exponents exponents[BLOCK_PARTS];
    int slices; /* that the longest needed */
    struct significands digits;
};

/* Reads one part of a group, without any exponents. `point` is 0 for integers. */
INLINE void read_plain_part(const uint8_t *text, const uint32_t *ends, bytes sizes, int count,
                            bool has_points, uint8_t point, struct plain_numbers *out, size_t part)
{
    bytes slices[MOST_SLICES + 1];
    load_slices(slices, count, text, ends);
    struct plain_spellings found = {.heads = first_bytes(slices, count, sizes)};
    found.is_negative = (bytes)(found.heads == every_byte('-' ^ '0'));
    found.sizes = sizes + found.is_negative;
    if (has_high_byte(found.is_negative))
        found.heads = first_bytes(slices, count - 1, found.sizes & found.is_negative) |
                      (found.heads & ~found.is_negative);

    /* From the point on, each slice takes the digits of the next. A second point stays among them.
     */
    slices[0] &= bytes_above(found.sizes, every_byte(0));
    slices[count] = every_byte(0);
    bytes moved = {0};
#pragma GCC unroll 24
    for (int i = 0; i < count; i++) {
        slices[i + 1] &= bytes_above(found.sizes, every_byte((uint8_t)(i + 1)));
        if (has_points) {
            found.has_point |= (bytes)(slices[i] == (uint8_t)(point ^ '0'));
            moved += found.has_point;
            slices[i] = choose_bytes(found.has_point, slices[i + 1], slices[i]);
        }
        found.greatest = larger_bytes_of(found.greatest, slices[i]);
        if (i >= 15)
            found.sixteenth |= slices[i];
    }
    found.places = (moved + (uint8_t)count) & found.has_point;
    if (has_points) {
        out->spellings[part] = found;
    } else {
        out->spellings[part].sizes = found.sizes;
        out->spellings[part].heads = found.heads;
        out->spellings[part].is_negative = found.is_negative;
        out->spellings[part].greatest = found.greatest;
    }
    store_value_of_eight(out->digits.low + part * VECTOR_BYTES, slices, count);
    if (count > 8)
        store_value_of_eight(out->digits.middle + part * VECTOR_BYTES, slices + 8, count - 8);
    if (count > 16)
        store_value_of_eight(out->digits.high + part * VECTOR_BYTES, slices + 16, count - 16);
}

typedef void plain_reader(const struct group *group, const struct survey *survey, uint8_t point,
                          struct plain_numbers *out);

#define PLAIN_READER(name, count, has_points)                                                      \
    static void name(const struct group *group, const struct survey *survey, uint8_t point,        \
                     struct plain_numbers *out)                                                    \
    {                                                                                              \
        for (size_t part = 0; part < BLOCK_PARTS; part++)                                          \
            read_plain_part(group->text, group->ends + part * VECTOR_BYTES, survey->sizes[part],   \
                            count, has_points, point, out, part);                                  \
        out->slices = count;                                                                       \
    }

PLAIN_READER(read_1_digit, 1, false)
PLAIN_READER(read_2_digits, 2, false)
PLAIN_READER(read_4_digits, 4, false)
PLAIN_READER(read_6_digits, 6, false)
PLAIN_READER(read_8_digits, 8, false)
PLAIN_READER(read_12_digits, 12, false)
PLAIN_READER(read_16_digits, 16, false)
PLAIN_READER(read_4_with_point, 4, true)
PLAIN_READER(read_6_with_point, 6, true)
PLAIN_READER(read_8_with_point, 8, true)
PLAIN_READER(read_12_with_point, 12, true)
PLAIN_READER(read_16_with_point, 16, true)
PLAIN_READER(read_20_with_point, 20, true)
PLAIN_READER(read_24_with_point, MOST_SLICES, true)

/* Each of these two takes as few slices as it can, and is false if some field is too long. */
INLINE bool read_plain_integers(const struct group *group, const struct survey *survey,
                                struct plain_numbers *out)
{
    const uint32_t longest = survey->longest;
    plain_reader *read = longest <= 4    ? (longest <= 1   ? read_1_digit
                                            : longest <= 2 ? read_2_digits
                                                           : read_4_digits)
                         : longest <= 6  ? read_6_digits
                         : longest <= 8  ? read_8_digits
                         : longest <= 12 ? read_12_digits
                         : longest <= 16 ? read_16_digits
                                         : NULL;
    if (read)
        read(group, survey, 0, out);
    return read;
}

INLINE bool read_plain_fractions(const struct group *group, const struct survey *survey,
                                 uint8_t point, struct plain_numbers *out)
{
    const uint32_t longest = survey->longest;
    plain_reader *read = longest <= 4             ? read_4_with_point
                         : longest <= 6           ? read_6_with_point
                         : longest <= 8           ? read_8_with_point
                         : longest <= 12          ? read_12_with_point
                         : longest <= 16          ? read_16_with_point
                         : longest <= 20          ? read_20_with_point
                         : longest <= MOST_SLICES ? read_24_with_point
                                                  : NULL;
    if (read)
        read(group, survey, point, out);
    return read;
}

/* Takes an E, any sign, and a number below 300, after at least one other byte. Any other exponent
 * is left to the digits, where its letter is refused. */
INLINE struct plain_exponents read_plain_exponents(const uint8_t *text, const uint32_t *ends,
                                                   bytes sizes)
{
    static const uint8_t hundreds[16] = {0, 100, 200};
    enum {
        LONGEST = 5
    };
    bytes slices[LONGEST], after_letter = {0};
    load_slices(slices, LONGEST, text, ends);
#pragma GCC unroll 4
    for (uint8_t i = LONGEST - 1; i > 0; i--) {
        /* As the slices are XORed with '0', which has the bit of the case, e and E have swapped. */
        const bytes is_letter = (bytes)((slices[i] | 0x20) == every_byte('E' ^ '0'));
        after_letter = choose_bytes(is_letter, every_byte(i), after_letter);
    }
    const bytes first = first_bytes(slices, LONGEST - 1, after_letter);
    const bytes minus = (bytes)(first == every_byte('-' ^ '0'));
    const bytes is_signed = minus | (bytes)(first == every_byte('+' ^ '0'));
    const bytes digits = after_letter + is_signed;
#pragma GCC unroll 3
    for (uint8_t i = 0; i < 3; i++)
        slices[i] &= bytes_above(digits, every_byte(i));
    const bytes faults = byte_excess(larger_bytes_of(slices[0], slices[1]), every_byte(9)) |
                         byte_excess(slices[2], every_byte(2)) |
                         byte_excess(digits - 1, every_byte(2));
    const bytes is_sound = (bytes)(faults == 0) & bytes_above(sizes, after_letter + 1);
    return (struct plain_exponents){.sizes = (after_letter + 1) & is_sound,
                                    .hundreds = look_up(hundreds, slices[2]) & is_sound,
                                    .rest = value_of_pair(slices[0], slices[1]) & is_sound,
                                    .is_negative = minus,
                                    .is_bare = is_sound & ~is_signed};
}

/* As read_plain_fractions, for fields that may have exponents. */
static bool read_plain_scientific(const struct group *group, const struct survey *survey,
                                  uint8_t point, struct plain_numbers *out)
{
    ALIGNED uint32_t ends[MASK_BITS];
    struct survey rest;
    bytes longest = {0};
#pragma GCC unroll 2
    for (size_t part = 0; part < BLOCK_PARTS; part++) {
        const size_t first = part * VECTOR_BYTES;
        out->exponents[part] =
            read_plain_exponents(group->text, group->ends + first, survey->sizes[part]);
        rest.sizes[part] = survey->sizes[part] - out->exponents[part].sizes;
        longest = larger_bytes_of(longest, rest.sizes[part]);
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++) {
            const size_t row = first + i * POSITION_LANES;
            store(ends + row, (bytes)(load_positions(group->ends + row) -
                                      widen_quarter(out->exponents[part].sizes, i)));
        }
    }
    struct group mantissas = *group;
    mantissas.ends = ends;
    rest.longest = greatest_byte(longest);
    return read_plain_fractions(&mantissas, &rest, point, out);
}

#endif
