/* Turns the numbers that simd/plain_text.h has read into a column's values and evidence. */
#ifndef CSVJET_SIMD_PLAIN_VALUES_H
#define CSVJET_SIMD_PLAIN_VALUES_H

#include "simd/number_values.h"
#include "simd/plain_text.h"

enum {
    /* It takes read_cell about as long for this many fields as the general way for a group. */
    MOST_LEFT_OVER = 6,
    /* With more digits or places than this, a division of doubles is not exact. */
    MOST_DIVIDED = 15
};

/* What plain numbers have shown: the greatest of each byte. */
struct tally {
    bytes whole_digits, most_places, fewest_places, integers; /* as in values/digit_counts.h */
    bytes negatives, open_points;
};

struct plain_column {
    struct tally tally;
    const struct column *column;
    bool had_exponents; /* so the next group probably has some too */
};

/* An initializer would become a slow string instruction. */
INLINE void start_plain_column(struct plain_column *state, const struct column *column)
{
    struct tally *tally = &state->tally;
    tally->whole_digits = tally->most_places = tally->fewest_places = tally->integers =
        tally->negatives = tally->open_points = every_byte(0);
    state->column = column;
    state->had_exponents = false;
}

/* One way to convert a group of plain numbers. It sets a bit for each field that it converted, and
 * may leave anything as the value of another that is not empty. If there would be too many of
 * those, it returns false and changes no tally. */
typedef bool plain_fn(const struct group *group, const struct survey *survey, uint32_t width,
                      struct plain_column *state, uint64_t *valid);

/* The verdict on one part of a group. */
struct judgement {
    bytes is_read;
    bytes whole_digits; /* without a leading zero */
};

INLINE struct judgement judge_spellings(const struct plain_spellings *found,
                                        const struct column *column, bytes faults)
{
    const bytes digits = found->sizes + found->has_point, whole = digits - found->places;
    const bytes starts_with_zero = (bytes)(found->heads == 0);
    faults |= byte_excess(found->greatest, every_byte(9));
    if (!column->declared)
        faults |= starts_with_zero & (whole - 1);
    return (struct judgement){(bytes)(faults == 0) & bytes_above(digits, every_byte(0)),
                              whole + starts_with_zero};
}

INLINE uint64_t bits_of_part(bytes truths, size_t part)
{
    return high_mask(in_order(truths)) << part * VECTOR_BYTES;
}

INLINE bool leaves_few(const struct survey *survey, uint64_t read)
{
    return __builtin_popcountll(survey->non_empty & ~read) <= MOST_LEFT_OVER;
}

INLINE void raise_bytes(bytes *most, bytes values)
{
    *most = larger_bytes_of(*most, values);
}

/* The magnitudes of numbers of up to 16 slices. */
INLINE words plain_magnitudes(const struct plain_numbers *numbers, size_t row, bool is_long)
{
    return is_long ? lower_digits(&numbers->digits, row) : widen(numbers->digits.low + row);
}

/* `signs` is NULL if no number is negative. False if some magnitude is above `most`, unless that is
 * UINT64_MAX. */
INLINE bool store_plain_integers(const struct group *group, const struct plain_numbers *numbers,
                                 const uint8_t *signs, bool is_long, uint64_t most, uint32_t width)
{
    uint8_t *const values = group->values;
    words too_large = {0};
#pragma GCC unroll 8
    for (size_t first = 0; first < MASK_BITS; first += ROWS_IN_LINE) {
        prepare_to_write(values + first * width);
#pragma GCC unroll 4
        for (size_t i = 0; i < ROWS_IN_LINE; i += LANES) {
            const words magnitudes = plain_magnitudes(numbers, first + i, is_long);
            if (most != UINT64_MAX)
                too_large |= less_than(splat(most), magnitudes);
            put_lanes(values, first + i,
                      signs ? with_sign(magnitudes, widen_signs(signs + first + i)) : magnitudes,
                      width);
        }
    }
    return is_zero(too_large);
}

INLINE bool plain_integers(const struct group *group, const struct survey *survey, uint32_t width,
                           struct plain_column *state, uint64_t *valid)
{
    const struct column *column = state->column;
    struct plain_numbers numbers;
    if (!read_plain_integers(group, survey, &numbers))
        return false;
    ALIGNED uint8_t signs[MASK_BITS];
    bytes whole_digits = {0}, negatives = {0};
    uint64_t read = 0;
#pragma GCC unroll 2
    for (size_t part = 0; part < BLOCK_PARTS; part++) {
        struct plain_spellings found = numbers.spellings[part];
        found.has_point = found.places = every_byte(0);
        const struct judgement verdict = judge_spellings(&found, column, every_byte(0));
        read |= bits_of_part(verdict.is_read, part);
        raise_bytes(&whole_digits, verdict.whole_digits & verdict.is_read);
        negatives |= verdict.whole_digits & verdict.is_read & found.is_negative;
        store(signs + part * VECTOR_BYTES, in_order(found.is_negative));
    }
    const bool has_signs = !is_zero((words)negatives);
    if (!leaves_few(survey, read) || (has_signs && !column->most_negative))
        return false;

    /* Whether float64 would change a larger integer is evidence. */
    const uint64_t most = column->most_positive >> 53 ? (uint64_t)1 << 53 : column->most_positive;
    const bool is_long = numbers.slices > 8, must_fit = whole_powers[numbers.slices] <= most;
    if (must_fit && !is_long && !has_signs && (width == 8 || width == 4)) {
        if (width == 8)
            store_plain_integers(group, &numbers, NULL, false, UINT64_MAX, 8);
        else
            memcpy(group->values, numbers.digits.low, sizeof numbers.digits.low);
    } else if (must_fit && !is_long && width == 8) {
        store_plain_integers(group, &numbers, signs, false, UINT64_MAX, 8);
    } else if (!(is_long ? store_plain_integers(group, &numbers, signs, true, most, width)
                         : store_plain_integers(group, &numbers, signs, false, most, width))) {
        return false;
    }
    raise_bytes(&state->tally.whole_digits, whole_digits);
    state->tally.negatives |= negatives;
    *valid = read;
    return true;
}

/* Adds the evidence of numbers that are not known to be integers. `is_fraction` is for those with a
 * point or an exponent. */
INLINE void tally_fractions(struct tally *tally, struct judgement verdict, bytes is_fraction,
                            bytes places)
{
    raise_bytes(&tally->whole_digits, verdict.whole_digits & verdict.is_read);
    tally->integers |= verdict.is_read & ~is_fraction & 1;
    is_fraction &= verdict.is_read;
    raise_bytes(&tally->most_places, places & is_fraction);
    raise_bytes(&tally->fewest_places, larger_bytes_of(~places, every_byte(1)) & is_fraction);
}

/* Integers of over 15 digits, which a double may not hold. */
INLINE bytes long_plain_integers(const struct plain_spellings *found, bytes is_fraction)
{
    return found->sixteenth & ~is_fraction;
}

INLINE bytes judge_fractions(const struct plain_spellings *found, const struct column *column,
                             struct tally *tally)
{
    struct judgement verdict =
        judge_spellings(found, column, long_plain_integers(found, found->has_point));
    const bytes is_read = verdict.is_read;
    if (column->point_may_group) {
        /* The places of 12.480 count only once the point is known to be a decimal mark. */
        const bytes is_open = is_read & (bytes)(found->places == 3) &
                              (bytes)(byte_excess(verdict.whole_digits - 1, every_byte(2)) == 0);
        tally->open_points |= is_open;
        raise_bytes(&tally->whole_digits, verdict.whole_digits & is_open);
        verdict.is_read &= ~is_open;
    }
    tally_fractions(tally, verdict, found->has_point, found->places);
    return is_read;
}

/* Addition that stops at COUNTLESS. */
INLINE bytes capped_sum(bytes a, bytes b)
{
    return ~byte_excess(~a, b);
}

INLINE bytes judge_scientific(const struct plain_spellings *found,
                              const struct plain_exponents *exponents, const struct column *column,
                              struct tally *tally)
{
    const bytes is_fraction = found->has_point | bytes_above(exponents->sizes, every_byte(0));
    const bytes magnitudes = capped_sum(exponents->hundreds, exponents->rest);
    const bytes up = magnitudes & ~exponents->is_negative, down = magnitudes ^ up;
    const bytes out_of_reach =
        (bytes)(exponents->hundreds == 200) &
        byte_excess(exponents->rest + found->places, every_byte(SPLIT_REACH - 200));
    struct judgement verdict =
        judge_spellings(found, column,
                        long_plain_integers(found, is_fraction) | out_of_reach |
                            (exponents->is_bare & ~found->has_point));
    /* The whole digits of 0.005e6 would depend on its zeros. */
    verdict.is_read &= (bytes)(up == 0) | ~(bytes)(verdict.whole_digits == 0);
    verdict.whole_digits = byte_excess(capped_sum(verdict.whole_digits, up), down);
    tally_fractions(tally, verdict, is_fraction, byte_excess(capped_sum(found->places, down), up));
    return verdict.is_read;
}

/* Stores positive or signed doubles as floats of this width. Returns non-zero lanes for those that
 * float32 must leave to read_cell. */
INLINE words put_floats(uint8_t *values, size_t row, doubles floats, uint32_t width)
{
    put_lanes(values, row, narrowed_floats(floats, width), width);
    return width == 8 ? splat(0) : unfit_for_float32((doubles)((words)floats & INT64_MAX));
}

/* Ten to the index, and from 16 on the negatives of those. */
static const double signed_powers[32] = {1e0,  1e1,  1e2,   1e3,   1e4,   1e5,   1e6,   1e7,
                                         1e8,  1e9,  1e10,  1e11,  1e12,  1e13,  1e14,  1e15,
                                         -1e0, -1e1, -1e2,  -1e3,  -1e4,  -1e5,  -1e6,  -1e7,
                                         -1e8, -1e9, -1e10, -1e11, -1e12, -1e13, -1e14, -1e15};

/* The magnitudes of numbers of up to 16 digits, which are exact up to MOST_DIVIDED. */
INLINE doubles plain_doubles(const struct plain_numbers *numbers, size_t row, bool is_long)
{
    const doubles low = widen_to_doubles(numbers->digits.low + row);
    return is_long ? widen_to_doubles(numbers->digits.middle + row) * 1e8 + low : low;
}

/* Both operands are exact, so IEEE division rounds the quotient correctly. */
INLINE bool divide_plain(const struct group *group, const struct plain_numbers *numbers,
                         bool is_long, uint32_t width)
{
    ALIGNED uint8_t indexes[MASK_BITS];
    uint8_t *const values = group->values;
#pragma GCC unroll 2
    for (size_t part = 0; part < BLOCK_PARTS; part++) {
        const struct plain_spellings *found = &numbers->spellings[part];
        store(indexes + part * VECTOR_BYTES, in_order(found->places | (found->is_negative & 16)));
    }
    words unfit = {0};
#pragma GCC unroll 4
    for (size_t first = 0; first < MASK_BITS; first += ROWS_IN_LINE) {
        prepare_to_write(values + first * width);
#pragma GCC unroll 4
        for (size_t i = 0; i < ROWS_IN_LINE; i += LANES) {
            const size_t row = first + i;
            const doubles divisors = pick_doubles(signed_powers, indexes + row);
            unfit |=
                put_floats(values, row, plain_doubles(numbers, row, is_long) / divisors, width);
        }
    }
    return is_zero(unfit);
}

/* For numbers of any size. False if one that was read cannot be rounded here. */
static bool multiply_plain(const struct group *group, struct plain_numbers *numbers,
                           const struct column *column, bool has_exponents, uint64_t read)
{
    const struct split_powers *powers = csvjet_split_powers();
    const size_t count = group->count;
    ALIGNED uint32_t offsets[MASK_BITS];
    ALIGNED uint8_t signs[MASK_BITS];
#pragma GCC unroll 2
    for (size_t part = 0; part < BLOCK_PARTS; part++) {
        const struct plain_spellings *found = &numbers->spellings[part];
        const struct plain_exponents *written = &numbers->exponents[part];
        store(signs + part * VECTOR_BYTES, in_order(found->is_negative));
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++) {
            const size_t row = part * VECTOR_BYTES + i * POSITION_LANES;
            positions index = SPLIT_REACH - widen_quarter(found->places, i);
            if (has_exponents) {
                const positions is_positive =
                    (positions)(widen_quarter(written->is_negative, i) == 0);
                index += is_positive -
                         ((widen_quarter(written->hundreds, i) + widen_quarter(written->rest, i)) ^
                          is_positive);
                index = least(index, every_position(2 * SPLIT_REACH));
            }
            store(offsets + row, (bytes)(index * 8));
        }
    }
    if (numbers->slices <= 8)
        memset(numbers->digits.middle, 0, sizeof numbers->digits.middle);
    if (numbers->slices <= 16)
        memset(numbers->digits.high, 0, sizeof numbers->digits.high);

    struct factors factors[MASK_BITS / LANES];
    if (numbers->slices <= 8)
        for (size_t i = 0; i < count; i += LANES)
            factors[i / LANES] = short_factors(powers, &numbers->digits, i, offsets);
    else
        for (size_t i = 0; i < count; i += LANES)
            factors[i / LANES] = split_factors(powers, &numbers->digits, i, offsets);

    const uint64_t least_checked = least_checked_in(column);
    uint8_t *const values = group->values;
    const uint32_t width = group->width;
    uint64_t sure = 0;
    for (size_t i = 0; i < count; i += LANES) {
        struct rounded rounded =
            multiply_large(&factors[i / LANES], &numbers->digits, i, least_checked);
        const doubles floats = (doubles)((words)rounded.values | widen_signs(signs + i) << 63);
        prepare_to_write(values + i * width);
        rounded.faults |=
            width == 8 ? put_floats(values, i, floats, 8) : put_floats(values, i, floats, 4);
        sure |= zero_lanes(rounded.faults) << i;
    }
    /* 2^64 is 1844.7 x 10^16. */
    for (size_t i = 0; numbers->slices > 16 && i < count; i += POSITION_LANES)
        sure &=
            ~(zero_positions(~above_value(load_positions(numbers->digits.high + i), 1843)) << i);
    return !(read & ~sure);
}

/* This reports no mark, so the column must know by now what its point means. */
static bool plain_scientific(const struct group *group, const struct survey *survey,
                             struct plain_column *state, uint64_t *valid)
{
    const struct column *column = state->column;
    struct plain_numbers numbers;
    if (column->fraction_evidence || column->point_may_group ||
        !read_plain_scientific(group, survey, column->point, &numbers))
        return false;
    struct tally tally = state->tally;
    bytes exponents = {0};
    uint64_t read = 0;
#pragma GCC unroll 2
    for (size_t part = 0; part < BLOCK_PARTS; part++) {
        read |= bits_of_part(
            judge_scientific(&numbers.spellings[part], &numbers.exponents[part], column, &tally),
            part);
        exponents |= numbers.exponents[part].sizes;
    }
    state->had_exponents = !is_zero((words)exponents);
    if (!leaves_few(survey, read) || !multiply_plain(group, &numbers, column, true, read))
        return false;
    state->tally = tally;
    *valid = read;
    return true;
}

INLINE bool plain_floats(const struct group *group, const struct survey *survey, uint32_t width,
                         struct plain_column *state, uint64_t *valid)
{
    const struct column *column = state->column;
    struct plain_numbers numbers;
    if (state->had_exponents || !read_plain_fractions(group, survey, column->point, &numbers))
        return plain_scientific(group, survey, state, valid);
    struct tally tally = state->tally;
    bytes large = {0};
    uint64_t read = 0;
#pragma GCC unroll 2
    for (size_t part = 0; part < BLOCK_PARTS; part++) {
        const struct plain_spellings *found = &numbers.spellings[part];
        read |= bits_of_part(judge_fractions(found, column, &tally), part);
        large |= found->sixteenth | byte_excess(found->places, every_byte(MOST_DIVIDED));
    }
    if (!leaves_few(survey, read))
        return plain_scientific(group, survey, state, valid);
    if (!(!is_zero((words)large) ? multiply_plain(group, &numbers, column, false, read)
          : numbers.slices > 8   ? divide_plain(group, &numbers, true, width)
                                 : divide_plain(group, &numbers, false, width)))
        return false;
    state->tally = tally;
    *valid = read;
    return true;
}

/* A column that is still being inferred does not come here, so no evidence is needed. Doubles scale
 * the numbers exactly, as long as they stay within the column's most_positive. */
INLINE bool plain_decimals(const struct group *group, const struct survey *survey, uint32_t width,
                           struct plain_column *state, uint64_t *valid)
{
    const struct column *column = state->column;
    struct plain_numbers numbers;
    if (survey->longest > 16 || !read_plain_fractions(group, survey, column->point, &numbers))
        return false;
    const bytes scale = every_byte(column->type.scale);
    ALIGNED uint8_t indexes[MASK_BITS];
    uint8_t *const values = group->values;
    uint64_t read = 0;
#pragma GCC unroll 2
    for (size_t part = 0; part < BLOCK_PARTS; part++) {
        const struct plain_spellings *found = &numbers.spellings[part];
        const bytes faults = byte_excess(found->places, scale);
        read |= bits_of_part(judge_spellings(found, column, faults).is_read, part);
        store(indexes + part * VECTOR_BYTES,
              in_order(byte_excess(scale, found->places) | (found->is_negative & 16)));
    }
    if (!leaves_few(survey, read))
        return false;

    /* Adding this leaves an integer of either sign in the low bits of a double. */
    const doubles bias = (doubles){0} + 1.5 * TWO_TO_52;
    const double limit = (double)(int64_t)column->most_positive;
    const bool is_long = numbers.slices > 8;
    words too_large = {0};
    for (size_t row = 0, count = group->count; row < count; row += LANES) {
        const doubles scaled =
            plain_doubles(&numbers, row, is_long) * pick_doubles(signed_powers, indexes + row);
        too_large |= (words)((doubles)((words)scaled & INT64_MAX) > limit);
        store_lanes(values, row, (words)(scaled + bias) - (words)bias, width);
    }
    *valid = read;
    return is_zero(too_large);
}

/* One count of the evidence; 0 if the column is known to have as much, as it soon is. */
INLINE uint64_t new_count(const struct column *column, bytes counts, enum digit_count which)
{
    const uint64_t count = greatest_byte(counts);
    return count > digit_count(column->known_counts, which) ? count << which : 0;
}

/* That the column has integers is known from its type. */
INLINE uint64_t evidence_of_integers(const struct plain_column *state)
{
    return new_count(state->column, state->tally.whole_digits, MOST_WHOLE_DIGITS) |
           (is_zero((words)state->tally.negatives) ? 0 : SAW_NEGATIVE);
}

INLINE uint64_t evidence_of_floats(const struct plain_column *state)
{
    const struct column *column = state->column;
    const struct tally *tally = &state->tally;
    return new_count(column, tally->whole_digits, MOST_WHOLE_DIGITS) |
           new_count(column, tally->most_places, MOST_PLACES) |
           new_count(column, tally->fewest_places, FEWEST_PLACES) |
           new_count(column, tally->integers, HAS_INTEGER) |
           (is_zero((words)tally->fewest_places) ? 0 : column->fraction_evidence) |
           (is_zero((words)tally->open_points) ? 0 : SAW_OPEN_POINT);
}

#endif
