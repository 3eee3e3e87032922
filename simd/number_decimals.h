/* Turns the numbers that simd/number_text.h has read into a column's decimals. */
#ifndef CSVJET_SIMD_NUMBER_DECIMALS_H
#define CSVJET_SIMD_NUMBER_DECIMALS_H

#include "simd/number_values.h"

/* For small numbers in a column whose type is final. Doubles scale them exactly, as long as they
 * stay within the column's most_positive. False if some number does not, or has too many places. */
INLINE bool make_small_decimals(const struct column *column, const struct numerals *numerals,
                                const struct group *group)
{
    uint32_t offsets[MASK_BITS];
    for (size_t i = 0; i < group->count; i += POSITION_LANES) {
        const positions zeros = load_positions(numerals->exponents + i) + column->type.scale;
        if (!is_zero((words)(zeros >> 31)))
            return false;
        store(offsets + i, (bytes)((22 - zeros) * 8));
    }
    const double limit = (double)(int64_t)column->most_positive;
    for (size_t i = 0; i < group->count; i += LANES) {
        const doubles scaled = to_doubles(lower_digits(&numerals->digits, i)) *
                               (doubles)gather((const uint8_t *)exact_powers, offsets + i);
        if (!is_zero((words)(scaled > limit)))
            return false;
        store_lanes(
            group->values, i,
            with_sign((words)(scaled + TWO_TO_52) & low_bits(52), -widen(numerals->negative + i)),
            16);
    }
    return true;
}

/* Returns a bit for each field that it converted. Products of 128 bits are no quicker in vectors,
 * so large numbers go one by one. */
INLINE uint64_t make_decimals(struct reader *reader, const struct numerals *numerals,
                              const struct group *group)
{
    if (numerals->are_small && reader->column->fast_path == FAST_DECIMAL &&
        make_small_decimals(reader->column, numerals, group))
        return numerals->read;

    __extension__ typedef unsigned __int128 wide;
    const struct type type = reader->column->type;
    const uint64_t least_checked = least_checked_digits(reader->column->skipped_checks);
    const wide limit =
        (wide)whole_powers[type.precision / 2] * whole_powers[(type.precision + 1) / 2];
    /* Only numbers with at most this significand are taken, so that none is new for its bits. */
    const uint64_t most_unchecked = reader->column->declared || (reader->known & FLOAT_CHANGES)
                                        ? least_checked - 1
                                        : SIXTEEN_DIGITS - 1;
    const uint32_t known_digits = digit_count(reader->known, MOST_WHOLE_DIGITS) + type.scale;
    const wide least_unknown =
        known_digits < type.precision
            ? (wide)whole_powers[known_digits / 2] * whole_powers[(known_digits + 1) / 2]
            : limit;
    const uint64_t most_known = most_known_integer(reader->known | whole_digit_counts(COUNTLESS));
    uint64_t valid = 0;
    bool has_news = false;
    for (size_t row = 0; row < group->count; row++) {
        const struct number number = number_at(numerals, row);
        const uint64_t zeros = (uint64_t)(type.scale + number.exponent);
        wide value = (wide)number.significand * whole_powers[zeros < WHOLE_POWERS ? zeros : 0];
        const bool fits =
            (zeros < WHOLE_POWERS) & (value < limit) & (number.significand <= most_unchecked);
        value = fits ? value : 0;
        has_news |= (value >= least_unknown) | (number.significand > most_known);
        valid |= (uint64_t)fits << row;
        const wide sign = -(wide)number.negative;
        value = (value ^ sign) - sign;
        memcpy(group->values + row * sizeof value, &value, sizeof value);
    }
    valid &= numerals->read;
    if (has_news)
        note_sizes(reader, numerals, valid);
    return valid;
}

#endif
