/* Turns the numbers that simd/number_text.h has read into a column's integers or floats.
 * Each function here writes a group's values, and returns a bit for each field that it converted.
 */
#ifndef CSVJET_SIMD_NUMBER_VALUES_H
#define CSVJET_SIMD_NUMBER_VALUES_H

#include "simd/number_text.h"
#include "values/cell.h"

/* What the conversion of one column needs, and what it has found. */
struct reader {
    const struct column *column;
    const struct rules *rules;
    const struct split_powers *powers;
    struct notation notation;
    uint64_t evidence;
    uint64_t known; /* that evidence and the column's own, so that nothing is worked out twice */
};

INLINE void start_reader(struct reader *reader, const struct column *column,
                         const struct rules *rules)
{
    *reader = (struct reader){.column = column,
                              .rules = rules,
                              .powers = csvjet_split_powers(),
                              .notation = notation_of(column, rules),
                              .known = column->known_counts};
}

INLINE words with_sign(words magnitude, words negative)
{
    return (magnitude ^ negative) - negative;
}

INLINE words lower_digits(const struct significands *digits, size_t i)
{
    return multiply_low(widen(digits->middle + i), splat(100000000)) + widen(digits->low + i);
}

INLINE words all_digits(const struct significands *digits, size_t i)
{
    /* 10^16 is 5^8 x 5^8 x 2^16, and 1843 x 5^8 fits 32 bits. */
    const words factor = splat(390625);
    return (multiply_low(multiply_low(widen(digits->high + i), factor), factor) << 16) +
           lower_digits(digits, i);
}

INLINE struct number number_at(const struct numerals *numerals, size_t row)
{
    const uint64_t eight_digits = 100000000;
    return (struct number){
        .significand = (numerals->digits.high[row] * eight_digits + numerals->digits.middle[row]) *
                           eight_digits +
                       numerals->digits.low[row],
        .exponent = (int32_t)numerals->exponents[row],
        .negative = numerals->negative[row]};
}

INLINE void note_evidence(struct reader *reader, uint64_t evidence)
{
    reader->evidence = join_evidence(reader->evidence, evidence);
    reader->known = join_evidence(reader->known, evidence);
}

/* Notes the evidence that depends on how large the numbers are. It goes one by one, and so is only
 * for groups in which some number may be larger than any before. */
INLINE void note_sizes(struct reader *reader, const struct numerals *numerals, uint64_t rows)
{
    int64_t most = 0;
    uint32_t evidence = 0;
    for (; rows; rows &= rows - 1) {
        const size_t row = (size_t)__builtin_ctzll(rows);
        const struct number number = number_at(numerals, row);
        const int64_t digits = numerals->evidence[row] & (SAW_OPEN_POINT | SAW_OPEN_COMMA)
                                   ? count_digits(number.significand) - 3
                                   : whole_digits(&number);
        most = digits > most ? digits : most;
        if (spells_integer(numerals->evidence[row]))
            evidence |= integer_evidence(&number);
    }
    note_evidence(reader, evidence | whole_digit_counts(most));
}

static const uint64_t whole_powers[] = {1,
                                        10,
                                        100,
                                        1000,
                                        10000,
                                        100000,
                                        1000000,
                                        10000000,
                                        100000000,
                                        1000000000,
                                        10000000000,
                                        100000000000,
                                        1000000000000,
                                        10000000000000,
                                        100000000000000,
                                        1000000000000000,
                                        10000000000000000,
                                        100000000000000000,
                                        1000000000000000000,
                                        10000000000000000000U};

enum {
    WHOLE_POWERS = sizeof whole_powers / sizeof *whole_powers
};

/* The greatest integer whose size can show nothing new. */
INLINE uint64_t most_known_integer(uint64_t known)
{
    const uint32_t digits = digit_count(known, MOST_WHOLE_DIGITS);
    const uint64_t by_digits = digits < WHOLE_POWERS ? whole_powers[digits] - 1 : UINT64_MAX;
    const uint64_t by_bits = !(known & FLOAT_CHANGES)     ? (uint64_t)1 << 53
                             : !(known & SAW_ABOVE_INT64) ? INT64_MAX
                                                          : UINT64_MAX;
    return by_digits < by_bits ? by_digits : by_bits;
}

INLINE uint64_t make_integers(struct reader *reader, const struct numerals *numerals,
                              const struct group *group)
{
    const uint64_t most_known = most_known_integer(reader->known);
    const words most_positive = splat(reader->column->most_positive),
                most_negative = splat(reader->column->most_negative);
    uint64_t valid = 0;
    words news = {0};
    for (size_t i = 0; i < group->count; i += LANES) {
        const words negative = -widen(numerals->negative + i);
        words magnitude = all_digits(&numerals->digits, i);
        const words faults =
            (words)(magnitude > ((negative & most_negative) | (~negative & most_positive)));
        magnitude &= ~faults;
        news |= (words)(magnitude > most_known);
        valid |= zero_lanes(faults) << i;
        store_lanes(group->values, i, with_sign(magnitude, negative), group->width);
    }
    valid &= numerals->read;
    if (!is_zero(news))
        note_sizes(reader, numerals, valid);
    return valid;
}

/* The powers of ten that a double holds exactly, from the greatest down. */
static const double exact_powers[] = {1e22, 1e21, 1e20, 1e19, 1e18, 1e17, 1e16, 1e15,
                                      1e14, 1e13, 1e12, 1e11, 1e10, 1e9,  1e8,  1e7,
                                      1e6,  1e5,  1e4,  1e3,  1e2,  1e1,  1e0};

/* Positive doubles, and non-zero lanes where they may be wrong or must be left to read_cell. */
struct rounded {
    doubles values;
    words faults;
};

/* Both operands are exact, so IEEE division rounds the quotient correctly. */
INLINE struct rounded divide_small(const struct numerals *numerals, size_t i,
                                   const uint32_t *offsets)
{
    const doubles divisors = (doubles)gather((const uint8_t *)exact_powers, offsets + i);
    return (struct rounded){to_doubles(lower_digits(&numerals->digits, i)) / divisors, {0}};
}

/* The factors of each number, both as a head of HEAD_BITS bits and a tail. */
struct factors {
    doubles head, tail, power_head, power_tail;
};

INLINE doubles head_of(doubles values)
{
    return (doubles)((words)values & ~low_bits(53 - HEAD_BITS));
}

INLINE struct factors with_powers(doubles head, doubles tail, const struct split_powers *powers,
                                  const uint32_t *offsets)
{
    return (struct factors){head, tail, (doubles)gather((const uint8_t *)powers->heads, offsets),
                            (doubles)gather((const uint8_t *)powers->tails, offsets)};
}

/* The three parts of a significand are exact as doubles. So is each step to the tail, since the
 * head cancels the leading bits of the parts in turn. */
INLINE struct factors split_factors(const struct split_powers *powers,
                                    const struct significands *digits, size_t i,
                                    const uint32_t *offsets)
{
    const doubles high = widen_to_doubles(digits->high + i) * 1e16,
                  middle = widen_to_doubles(digits->middle + i) * 1e8,
                  low = widen_to_doubles(digits->low + i);
    const doubles head = head_of(high + (middle + low));
    return with_powers(head, ((high - head) + middle) + low, powers, offsets + i);
}

/* The same for up to eight digits. */
INLINE struct factors short_factors(const struct split_powers *powers,
                                    const struct significands *digits, size_t i,
                                    const uint32_t *offsets)
{
    const doubles low = widen_to_doubles(digits->low + i), head = head_of(low);
    return with_powers(head, low - head, powers, offsets + i);
}

INLINE uint64_t least_checked_in(const struct column *column)
{
    return column->width == 8 ? least_checked_digits(column->skipped_checks) : UINT64_MAX;
}

/* Multiplies any 64-bit significand by its power of ten, with more precision than a double has.
 *
 * The product of the heads is exact. The other terms are 2^24 times smaller, so all their rounding
 * errors come to less than 2^-74 of the result. If the sum rounds to the same double with four
 * times that added and subtracted, this double is the nearest. Otherwise the number is on a
 * midpoint or, once in about 2^18, too close to tell.
 *
 * From `least_checked` on, the double must also give the digits back (values/round_trip.h), which
 * it does if it is within half a unit of the last digit. */
INLINE struct rounded multiply_large(const struct factors *factors,
                                     const struct significands *digits, size_t i,
                                     uint64_t least_checked)
{
    const doubles power = factors->power_head + factors->power_tail;
    const doubles most = factors->head * factors->power_head;
    const doubles rest = factors->head * factors->power_tail + factors->tail * power;
    const doubles margin = most * 0x1p-72, value = most + (rest + margin);
    words faults = (words)(value != most + (rest - margin));
    const words is_checked = (words)(factors->head + factors->tail >= (double)least_checked);
    if (!is_zero(is_checked)) {
        const doubles error = (doubles)((words)((most - value) + rest) & INT64_MAX) + margin;
        /* Just below 10^15 or a higher power, as many digits reach one place further. */
        const words may_be_power = (words)((lower_digits(digits, i) & low_bits(15)) == 0);
        const doubles limit =
            (doubles)((words)(power * 0.499) - (may_be_power & (uint64_t)4 << 52));
        faults |= (words)(error > limit) & is_checked;
    }
    return (struct rounded){value, faults};
}

/* Rounding a double again to float32 is harmless unless it lies on the midpoint of two. Those, and
 * numbers beyond the normal floats, are left to read_cell. */
INLINE words unfit_for_float32(doubles values)
{
    const uint64_t half = (uint64_t)1 << (52 - 23 - 1);
    return (words)(((words)values & (2 * half - 1)) == half) | (words)(values > 0x1p127) |
           ((words)(values < 0x1p-126) & (words)(values != 0));
}

/* The bits of doubles, as floats of this width. */
INLINE words narrowed_floats(doubles values, uint32_t width)
{
    typedef float floats __attribute__((vector_size(VECTOR_BYTES / 2)));
    if (width == 8)
        return (words)values;
    const floats rounded = __builtin_convertvector(values, floats);
    uint32_t bits[LANES];
    memcpy(bits, &rounded, sizeof rounded);
    return widen(bits);
}

/* A little under the least float that has more whole digits than are known. */
INLINE double least_unknown_float(const struct reader *reader)
{
    const uint32_t at = SPLIT_REACH + digit_count(reader->known, MOST_WHOLE_DIGITS);
    return at == SPLIT_REACH + COUNTLESS
               ? __builtin_inf()
               : (reader->powers->heads[at] + reader->powers->tails[at]) * (1 - 0x1p-50);
}

/* The fields that are integers too large for every such integer to be a double. */
INLINE uint64_t long_integers(const struct numerals *numerals, size_t count)
{
    uint64_t others = 0;
    for (size_t i = 0; i < count; i += POSITION_LANES) {
        const positions is_long =
            load_positions(numerals->digits.high + i) |
            above_value(load_positions(numerals->digits.middle + i), 89999999);
        others |=
            zero_positions(is_long &
                           (positions)((load_positions(numerals->evidence + i) & NOT_INTEGER) == 0))
            << i;
    }
    return ~others & low_bits(count);
}

INLINE uint64_t make_floats(struct reader *reader, const struct numerals *numerals,
                            const struct group *group, uint32_t width, bool are_small)
{
    const uint32_t first_power = are_small ? 22 : SPLIT_REACH;
    uint32_t offsets[MASK_BITS];
    for (size_t i = 0; i < group->count; i += POSITION_LANES)
        store(offsets + i, (bytes)((load_positions(numerals->exponents + i) + first_power) * 8));

    /* As one loop, the chain of dependent instructions would be too long for the processor to
     * overlap successive vectors. */
    struct factors factors[MASK_BITS / LANES];
    for (size_t i = 0; !are_small && i < group->count; i += LANES)
        factors[i / LANES] = split_factors(reader->powers, &numerals->digits, i, offsets);

    const uint64_t least_checked = least_checked_in(reader->column);
    const double least_unknown = least_unknown_float(reader);
    uint64_t valid = 0;
    words news = {0};
    for (size_t i = 0; i < group->count; i += LANES) {
        struct rounded rounded =
            are_small ? divide_small(numerals, i, offsets)
                      : multiply_large(&factors[i / LANES], &numerals->digits, i, least_checked);
        if (width == 4)
            rounded.faults |= unfit_for_float32(rounded.values);
        news |= (words)(rounded.values >= least_unknown);
        valid |= zero_lanes(rounded.faults) << i;
        const words bits = (words)rounded.values | widen(numerals->negative + i) << 63;
        store_lanes(group->values, i,
                    narrowed_floats((doubles)(bits & (words)(rounded.faults == 0)), width), width);
    }
    valid &= numerals->read;

    /* Whether float64 changes such an integer is evidence, or makes it bad. */
    uint64_t unsure =
        are_small || reader->column->declared ? 0 : valid & long_integers(numerals, group->count);
    for (valid &= ~unsure; unsure; unsure &= unsure - 1)
        memset(group->values + (size_t)__builtin_ctzll(unsure) * width, 0, width);
    if (!is_zero(news))
        note_sizes(reader, numerals, valid);
    return valid;
}

/* Takes nan and inf, of the fields in `rows`. One that is a null token is left to read_cell, so
 * that columns without any are not searched for it. */
INLINE uint64_t make_named_floats(struct reader *reader, const struct group *group, uint64_t rows)
{
    const bool single = group->width == 4;
    uint64_t valid = 0;
    for (; rows; rows &= rows - 1) {
        const size_t row = (size_t)__builtin_ctzll(rows);
        struct cursor text = {group->text + group->starts[row], group->text + group->ends[row]};
        const struct cursor field = text;
        const uint64_t negative = take(&text, '-');
        char name[4];
        const uint32_t lower_case = ((uint32_t)load_word(text.at) | 0x202020) & 0xffffff;
        memcpy(name, &lower_case, sizeof name);
        const bool is_nan = !memcmp(name, "nan", sizeof name);
        if (text.end - text.at != 3 || (!is_nan && memcmp(name, "inf", sizeof name) != 0) ||
            is_null_token(reader->rules, field))
            continue;
        const uint64_t bits = negative << (single ? 31 : 63) | infinity_bits(single) |
                              (is_nan ? infinity_bits(single) >> 1 : 0);
        if (single)
            memcpy(group->values + row * 4, &bits, 4);
        else
            memcpy(group->values + row * 8, &bits, 8);
        valid |= rows & -rows;
    }
    if (valid)
        note_evidence(reader, whole_digit_counts(COUNTLESS));
    return valid;
}

#endif
