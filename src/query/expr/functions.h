/* What each of ROW_OPERATIONS does to one row, in the C that OpenCL C shares. */
#ifndef CSVJET_QUERY_EXPR_FUNCTIONS_H
#define CSVJET_QUERY_EXPR_FUNCTIONS_H

#include "query/expr/operations.h"
#include "values/calendar.h"
#include "values/utf8.h"

/* ---- Integers. A divisor is positive. ---- */

BINARY(require_at_least, integer, integer)
{
    *out = a;
    return overflow_if(a < b);
}

BINARY(require_at_most, integer, integer)
{
    *out = a;
    return overflow_if(a > b);
}

UNARY(absolute_integer, integer, integer)
{
    *out = (int64_t)(a < 0 ? 0 - (uint64_t)a : (uint64_t)a);
    return overflow_if(*out < 0);
}

/* clang-format off */
TOTAL(BINARY, quotient_down, integer, integer, a / b - (a % b < 0))
TOTAL(BINARY, remainder_down, integer, integer, a % b + (a % b < 0 ? b : 0))
/* A half goes away from zero. */
TOTAL(BINARY, nearest_quotient, integer, integer, a / b + a % b / ((b + 1) / 2))
TOTAL(BINARY, pair_integers, integer, wide, make_wide((uint64_t)a, (uint64_t)b))
/* clang-format on */

/* ---- Dates, as days since 1970 ---- */

enum {
    /* The calendar repeats after this. One such cycle is added, so that no year is negative. */
    CYCLE_YEARS = 400,
    CYCLE_DAYS = 146097
};

struct civil_date {
    uint32_t year; /* with a cycle added */
    uint32_t month, day;
};

static inline int32_t days_of(uint32_t year, uint32_t month, uint32_t day)
{
    return days_since_epoch(year, month, day) - CYCLE_DAYS;
}

/* No year is more than two days from where the mean length would put it, and in a year that starts
 * in March, five months take 153 days. */
static inline struct civil_date civil_date_of(int32_t days)
{
    uint32_t year = (uint32_t)((uint64_t)(days + DAYS_BEFORE_EPOCH + CYCLE_DAYS + 2) * CYCLE_YEARS /
                               CYCLE_DAYS);
    year -= days < days_of(year, 3, 1);
    const uint32_t rest = (uint32_t)(days - days_of(year, 3, 1)), months = (rest * 5 + 2) / 153;
    const struct civil_date date = {year + (months > 9), months > 9 ? months - 9 : months + 3,
                                    rest - (months * 153 + 2) / 5 + 1};
    return date;
}

/* A day that the new month lacks becomes its last. */
BINARY(add_months, integer, integer)
{
    const int64_t all_months = 120000;
    if (check_date(a, a, out) || b < -all_months || b > all_months)
        return MARK_OVERFLOW;
    struct civil_date date = civil_date_of((int32_t)a);
    const int64_t months = (int64_t)date.year * 12 + date.month - 1 + b;
    if (months < 12)
        return MARK_OVERFLOW;
    date.year = (uint32_t)months / 12;
    date.month = (uint32_t)months % 12 + 1;
    while (!is_valid_date(date.year, date.month, date.day))
        date.day--;
    return check_date(days_of(date.year, date.month, date.day), a, out);
}

/* `b` is a time_unit of a day or more. An ISO week starts on Monday, and is in its Thursday's year.
 */
BINARY(part_of_date, integer, integer)
{
    if (check_date(a, a, out))
        return MARK_OVERFLOW;
    const int32_t since_monday = ((int32_t)a + 6 * CYCLE_DAYS + 3) % 7;
    const int32_t days = (int32_t)a + (b == UNIT_WEEK || b == UNIT_ISOYEAR ? 3 - since_monday : 0);
    const struct civil_date date = civil_date_of(days);
    if (b == UNIT_YEAR || b == UNIT_ISOYEAR)
        *out = (int64_t)date.year - CYCLE_YEARS;
    else if (b == UNIT_WEEK || b == UNIT_DOY)
        *out = (days - days_of(date.year, 1, 1)) / (b == UNIT_WEEK ? 7 : 1) + 1;
    else if (b == UNIT_DOW || b == UNIT_ISODOW)
        *out = b == UNIT_DOW ? (since_monday + 1) % 7 : since_monday + 1;
    else
        *out = b == UNIT_DAY ? date.day : b == UNIT_MONTH ? date.month : (date.month + 2) / 3;
    return 0;
}

/* ---- Reals, without the maths library ---- */

static inline double with_sign_of(double size, double sign)
{
    union real_bits value, model;
    value.real = size;
    model.real = sign;
    value.bits = (value.bits & 0x7fffffffffffffff) | (model.bits & ~0x7fffffffffffffff);
    return value.real;
}

static inline double size_of_real(double value)
{
    return with_sign_of(value, 1);
}

static inline bool is_finite_real(double value)
{
    return size_of_real(value) <= 0x1.fffffffffffffp1023;
}

/* From 2^52 on, a double has no fraction, so a sum that reaches it is rounded. */
static inline double nearest_even(double value)
{
    const double size = size_of_real(value);
    return size < 0x1p52 ? with_sign_of(size + 0x1p52 - 0x1p52, value) : value;
}

/* A half goes away from zero. */
static inline double nearest_whole(double value)
{
    const double size = size_of_real(value), even = nearest_even(size);
    return with_sign_of(size - even == 0.5 ? even + 1 : even, value);
}

/* clang-format off */
TOTAL(UNARY, absolute_real, real, real, size_of_real(a))
TOTAL(UNARY, round_to_even, real, real, nearest_even(a))
/* clang-format on */

/* For both of these, `b` is a finite power of ten. */
BINARY(round_to_places, real, real)
{
    *out = is_finite_real(a * b) ? nearest_whole(a * b) / b : a;
    return 0;
}

BINARY(round_to_multiple, real, real)
{
    *out = is_finite_real(a) ? nearest_whole(a / b) * b : a;
    return overflow_if(is_finite_real(a) && !is_finite_real(*out));
}

/* To the nearest float32. A device may take a denormal one for zero, so those are counted in units
 * of 2^-149. */
UNARY(narrow_real, real, real)
{
    const double size = size_of_real(a), rounds_to_infinity = 0x1.ffffffp127;
    *out = size < 0x1p-126             ? nearest_even(a * 0x1p149) * 0x1p-149
           : size < rounds_to_infinity ? (double)(float)a
                                       : a;
    return overflow_if(size >= rounds_to_infinity && is_finite_real(a));
}

/* Of a real with no fraction. */
UNARY(real_to_wide, real, wide)
{
    const double size = size_of_real(a);
    if (!(size < 0x1p127))
        return MARK_OVERFLOW;
    const uint64_t high = (uint64_t)(size * 0x1p-64);
    const struct wide whole = make_wide((uint64_t)(size - (double)high * 0x1p64), high);
    *out = a < 0 ? negated(whole) : whole;
    return overflow_if(!fits_decimal(whole));
}

/* ---- Wides ---- */

/* clang-format off */
TOTAL(UNARY, absolute_wide, wide, wide, magnitude(a))
/* clang-format on */

BINARY(require_smaller, wide, wide)
{
    *out = a;
    return overflow_if(compare_wides(magnitude(a), b) >= 0);
}

UNARY(require_unsigned, wide, wide)
{
    *out = a;
    return overflow_if(a.high != 0);
}

/* Long division, 32 bits at a time. */
static inline struct wide tenth_of(struct wide size)
{
    const uint64_t middle = size.high % 10 << 32 | size.low >> 32,
                   low = middle % 10 << 32 | (size.low & 0xffffffff);
    return make_wide(middle / 10 << 32 | low / 10, size.high / 10);
}

/* `b` is a power of ten, from 10. A half goes away from zero. */
BINARY(nearest_wide_quotient, wide, wide)
{
    if (fits_integer(a) && fits_integer(b)) {
        int64_t quotient;
        nearest_quotient((int64_t)a.low, (int64_t)b.low, &quotient);
        *out = wide_of(quotient);
        return 0;
    }
    struct wide size = magnitude(a);
    for (; b.high || b.low > 10; b = tenth_of(b))
        size = tenth_of(size);
    size = tenth_of(wrapping_sum(size, wide_of(5)));
    *out = a.high >> 63 ? negated(size) : size;
    return 0;
}

/* ---- Text ---- */

/* clang-format off */
TOTAL(UNARY, same_text, text, text, a)
TOTAL(UNARY, text_length, text, integer, count_characters(a))
/* clang-format on */

UNARY(require_utf8, text, text)
{
    *out = a;
    return overflow_if(!is_valid_utf8(a));
}

static inline GLOBAL const uint8_t *after_characters(struct cursor text, int64_t count)
{
    for (; count > 0 && text.at < text.end; count--)
        text.at = after_character(text);
    return text.at;
}

/* `b` pairs a start, from 1 or if negative from the end, with a length, which if negative counts
 * the characters before the start. */
static inline uint8_t take_characters(struct cursor a, struct wide b, struct cursor *out)
{
    const int64_t start = (int64_t)b.low, length = (int64_t)b.high;
    int64_t first = start < 0 ? start + count_characters(a) : start - 1, last;
    if (add_integers(first, length, &last))
        last = length; /* which is beyond the same end of any text */
    if (length < 0) {
        const int64_t end = first;
        first = last;
        last = end;
    }
    first = first < 0 ? 0 : first;
    a.at = out->at = after_characters(a, first);
    out->end = after_characters(a, last < first ? 0 : last - first);
    return 0;
}

/* U+0020, U+00A0, U+1680, U+2000 to U+200A, U+202F, U+205F and U+3000, by their bytes. */
static inline bool is_space_separator(struct cursor character)
{
    uint32_t bytes = 0;
    for (; character.at < character.end; character.at++)
        bytes = bytes << 8 | *character.at;
    return bytes == ' ' || bytes == 0xc2a0 || bytes == 0xe19a80 || bytes - 0xe28080 <= 0xa ||
           bytes == 0xe280af || bytes == 0xe2819f || bytes == 0xe38080;
}

static inline bool is_one_of(struct cursor character, struct cursor set)
{
    if (peek(&set) == ANY_SPACE)
        return is_space_separator(character);
    while (set.at < set.end &&
           !starts_with(set, character.at, (uint32_t)(character.end - character.at)))
        set.at++;
    return set.at < set.end;
}

BINARY(trim_start, text, text)
{
    for (; a.at < a.end; a.at = after_character(a)) {
        const struct cursor first = {a.at, after_character(a)};
        if (!is_one_of(first, b))
            break;
    }
    *out = a;
    return 0;
}

BINARY(trim_end, text, text)
{
    while (a.at < a.end) {
        struct cursor last = {a.end - 1, a.end};
        while (last.at > a.at && is_continuation(*last.at))
            last.at--;
        if (!is_one_of(last, b))
            break;
        a.end = last.at;
    }
    *out = a;
    return 0;
}

#endif
