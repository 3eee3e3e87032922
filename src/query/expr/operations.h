/* What each operation of a query does to one row. This is C11 as well as OpenCL C, so every backend
 * computes with the same code. */
#ifndef CSVJET_QUERY_EXPR_OPERATIONS_H
#define CSVJET_QUERY_EXPR_OPERATIONS_H

#include "query/expr/wide.h"

/* Every value takes one of four forms. Booleans, dates and times are integers. */
enum value_form {
    FORM_integer,
    FORM_real,
    FORM_wide,
    FORM_text
};

typedef int64_t integer_form;
typedef double real_form;
typedef struct wide wide_form;
typedef struct cursor text_form;

/* A value with any mark means nothing. An overflow travels like a null, and is an error only if it
 * reaches the result, so the order in which a backend works does not matter. */
enum mark {
    MARK_NULL = 1,
    MARK_OVERFLOW = 2, /* or a cast that failed */
    MARK_UNTAKEN = 4   /* only between a `when` and its `otherwise` */
};

enum {
    /* In a `like` pattern, this makes the next byte plain. No UTF-8 holds it. */
    PATTERN_ESCAPE = 0xff,
    /* As the characters to trim, this stands for all of Unicode's space separators. */
    ANY_SPACE = 0xff
};

enum time_unit {
    UNIT_YEAR,
    UNIT_QUARTER,
    UNIT_MONTH,
    UNIT_WEEK,
    UNIT_DAY,
    UNIT_HOUR,
    UNIT_MINUTE,
    UNIT_SECOND,
    UNIT_MILLISECOND,
    UNIT_MICROSECOND,
    /* No interval is counted in these. */
    UNIT_DOW,
    UNIT_ISODOW,
    UNIT_DOY,
    UNIT_ISOYEAR,
    UNIT_EPOCH,
    UNIT_COUNT
};

/* The function, and the forms of its two operands and its result; some ignore the second. Each
 * returns its result's mark. */
#define PLAIN_OPERATIONS(X)                                                                        \
    X(add_integers, integer, integer, integer)                                                     \
    X(subtract_integers, integer, integer, integer)                                                \
    X(multiply_integers, integer, integer, integer)                                                \
    X(take_remainder, integer, integer, integer)                                                   \
    X(check_date, integer, integer, integer)                                                       \
    X(invert, integer, integer, integer)                                                           \
    X(integer_equals, integer, integer, integer)                                                   \
    X(integer_is_less, integer, integer, integer)                                                  \
    X(integer_is_at_most, integer, integer, integer)                                               \
    X(integer_is_among, integer, text, integer)                                                    \
    X(integer_to_real, integer, integer, real)                                                     \
    X(integer_to_wide, integer, integer, wide)                                                     \
    X(add_reals, real, real, real)                                                                 \
    X(subtract_reals, real, real, real)                                                            \
    X(multiply_reals, real, real, real)                                                            \
    X(divide_reals, real, real, real)                                                              \
    X(rank_real, real, real, integer)                                                              \
    X(add_wides, wide, wide, wide)                                                                 \
    X(subtract_wides, wide, wide, wide)                                                            \
    X(multiply_wides, wide, wide, wide)                                                            \
    X(take_low_half, wide, wide, wide)                                                             \
    X(take_high_half, wide, wide, wide)                                                            \
    X(join_halves, wide, wide, wide)                                                               \
    X(order_wides, wide, wide, integer)                                                            \
    X(wide_to_integer, wide, wide, integer)                                                        \
    X(wide_to_real, wide, wide, real)                                                              \
    X(order_texts, text, text, integer)                                                            \
    X(text_equals, text, text, integer)                                                            \
    X(text_is_among, text, text, integer)                                                          \
    X(text_is_like, text, text, integer)

/* The same, for those that a CPU computes a row at a time. They are in functions.h, and are never
 * given a value that has a mark. */
#define ROW_OPERATIONS(X)                                                                          \
    X(require_at_least, integer, integer, integer)                                                 \
    X(require_at_most, integer, integer, integer)                                                  \
    X(absolute_integer, integer, integer, integer)                                                 \
    X(quotient_down, integer, integer, integer)                                                    \
    X(remainder_down, integer, integer, integer)                                                   \
    X(nearest_quotient, integer, integer, integer)                                                 \
    X(add_months, integer, integer, integer)                                                       \
    X(part_of_date, integer, integer, integer)                                                     \
    X(pair_integers, integer, integer, wide)                                                       \
    X(absolute_real, real, real, real)                                                             \
    X(round_to_even, real, real, real)                                                             \
    X(round_to_places, real, real, real)                                                           \
    X(round_to_multiple, real, real, real)                                                         \
    X(narrow_real, real, real, real)                                                               \
    X(real_to_wide, real, real, wide)                                                              \
    X(absolute_wide, wide, wide, wide)                                                             \
    X(require_smaller, wide, wide, wide)                                                           \
    X(require_unsigned, wide, wide, wide)                                                          \
    X(nearest_wide_quotient, wide, wide, wide)                                                     \
    X(same_text, text, text, text)                                                                 \
    X(require_utf8, text, text, text)                                                              \
    X(text_length, text, text, integer)                                                            \
    X(take_characters, text, wide, text)                                                           \
    X(trim_start, text, text, text)                                                                \
    X(trim_end, text, text, text)

/* These take values of any form, and give one of them. `case when c then x else y end` is
 * otherwise(when(c, x), y). All three are computed, and only the chosen value's mark goes on. */
#define CHOICES(X) X(when, ) X(otherwise, ) X(coalesce, )

/* Only a CPU runs these, in new_text.c. */
#define HOST_OPERATIONS(X) X(concatenate, ) X(lower, ) X(upper, ) X(spell, ) X(read_text, )

#define OPERATIONS(X) PLAIN_OPERATIONS(X) ROW_OPERATIONS(X) CHOICES(X) HOST_OPERATIONS(X)

static inline uint8_t mark_of_when(int64_t truth, uint8_t truth_mark, uint8_t value_mark)
{
    return truth_mark & MARK_OVERFLOW ? MARK_OVERFLOW
           : !truth_mark && truth     ? value_mark
                                      : MARK_UNTAKEN;
}

/* An operand's mark comes before the operation's own. */
static inline uint8_t first_mark(uint8_t operands, uint8_t own)
{
    return operands ? operands : own;
}

static inline uint8_t overflow_if(bool condition)
{
    return condition ? MARK_OVERFLOW : 0;
}

/* `and` is false, and `or` true, if either side is known to be. */
static inline uint8_t connect_truths(int64_t decisive, int64_t a, uint8_t a_mark, int64_t b,
                                     uint8_t b_mark, int64_t *out)
{
    const bool is_decided = (!a_mark & (a == decisive)) | (!b_mark & (b == decisive));
    *out = is_decided == decisive;
    return is_decided ? 0 : a_mark | b_mark;
}

static inline uint8_t test_null(uint8_t mark, int64_t *out)
{
    *out = mark & MARK_NULL;
    return mark & MARK_OVERFLOW;
}

#define BINARY(name, operand, result)                                                              \
    static inline uint8_t name(operand##_form a, operand##_form b, result##_form *out)
#define UNARY(name, operand, result)                                                               \
    static inline uint8_t name(operand##_form a, __attribute__((unused)) operand##_form b,         \
                               result##_form *out)

BINARY(add_integers, integer, integer)
{
    *out = (int64_t)((uint64_t)a + (uint64_t)b);
    return overflow_if(((a ^ *out) & (b ^ *out)) < 0);
}

BINARY(subtract_integers, integer, integer)
{
    *out = (int64_t)((uint64_t)a - (uint64_t)b);
    return overflow_if(((a ^ b) & (a ^ *out)) < 0);
}

BINARY(multiply_integers, integer, integer)
{
    const struct wide product = whole_product(a, b);
    *out = (int64_t)product.low;
    return overflow_if(!fits_integer(product));
}

BINARY(take_remainder, integer, integer)
{
    *out = b == 0 || b == -1 ? 0 : a % b;
    return b ? 0 : MARK_NULL;
}

enum {
    FIRST_DAY = -719528, /* of the year 0, counted from 1970 */
    LAST_DAY = 2932896   /* of 9999 */
};

UNARY(check_date, integer, integer)
{
    *out = a;
    return overflow_if(a < FIRST_DAY || a > LAST_DAY);
}

/* An operation that cannot fail. */
#define TOTAL(arity, name, operand, result, value)                                                 \
    arity(name, operand, result)                                                                   \
    {                                                                                              \
        *out = (value);                                                                            \
        return 0;                                                                                  \
    }

union real_bits {
    double real;
    int64_t bits;
};

/* Processors differ in which NaN they make. */
static inline double with_plain_nan(double value)
{
    union real_bits plain;
    plain.bits = 0x7ff8000000000000;
    return value != value ? plain.real : value;
}

/* An integer that sorts as the number does: NaN last, and -0 just before 0. */
static inline int64_t strict_rank(double value)
{
    union real_bits number;
    number.real = with_plain_nan(value);
    return number.bits ^ (number.bits < 0 ? 0x7fffffffffffffff : 0);
}

static inline int64_t rank_of(double value)
{
    return strict_rank(value + 0.0); /* which turns -0 into 0 */
}

static inline int compare_texts(struct cursor a, struct cursor b)
{
    for (; a.at < a.end && b.at < b.end; a.at++, b.at++)
        if (*a.at != *b.at)
            return *a.at < *b.at ? -1 : 1;
    return (a.at < a.end) - (b.at < b.end);
}

static inline bool are_same_texts(struct cursor a, struct cursor b)
{
    return a.end - a.at == b.end - b.at && starts_with(a, b.at, (uint32_t)(b.end - b.at));
}

static inline GLOBAL const uint8_t *after_character(struct cursor text)
{
    do
        text.at++;
    while (text.at < text.end && (*text.at & 0xc0) == 0x80);
    return text.at;
}

/* Only the latest % ever needs to take more, so the time is at most the product of the sizes. */
static inline bool matches_pattern(struct cursor text, struct cursor pattern)
{
    struct cursor untaken = text, rest = pattern;
    bool saw_wildcard = false;
    for (;;) {
        if (take(&pattern, '%')) {
            if (pattern.at == pattern.end)
                return true;
            saw_wildcard = true;
            untaken = text;
            rest = pattern;
        } else if (text.at == text.end) {
            return pattern.at == pattern.end;
        } else if (take(&pattern, '_')) {
            text.at = after_character(text);
        } else {
            take(&pattern, PATTERN_ESCAPE);
            if (take(&pattern, *text.at)) {
                text.at++;
            } else if (saw_wildcard) {
                text.at = untaken.at = after_character(untaken);
                pattern = rest;
            } else {
                return false;
            }
        }
    }
}

/* clang-format off */
TOTAL(UNARY, invert, integer, integer, a ^ 1)
TOTAL(BINARY, integer_equals, integer, integer, a == b)
TOTAL(BINARY, integer_is_less, integer, integer, a < b)
TOTAL(BINARY, integer_is_at_most, integer, integer, a <= b)
TOTAL(UNARY, integer_to_real, integer, real, (double)a)
TOTAL(UNARY, integer_to_wide, integer, wide, wide_of(a))
TOTAL(BINARY, add_reals, real, real, with_plain_nan(a + b))
TOTAL(BINARY, subtract_reals, real, real, with_plain_nan(a - b))
TOTAL(BINARY, multiply_reals, real, real, with_plain_nan(a * b))
TOTAL(BINARY, divide_reals, real, real, with_plain_nan(a / b))
TOTAL(UNARY, rank_real, real, integer, rank_of(a))
TOTAL(UNARY, take_low_half, wide, wide, make_wide(a.low, 0))
TOTAL(UNARY, take_high_half, wide, wide, wide_of((int64_t)a.high))
TOTAL(BINARY, order_wides, wide, integer, compare_wides(a, b))
TOTAL(UNARY, wide_to_real, wide, real, approximate(a))
TOTAL(BINARY, order_texts, text, integer, compare_texts(a, b))
TOTAL(BINARY, text_equals, text, integer, are_same_texts(a, b))
TOTAL(BINARY, text_is_like, text, integer, matches_pattern(a, b))
/* clang-format on */

BINARY(add_wides, wide, wide)
{
    /* A sum that wraps still has too many digits. */
    *out = wrapping_sum(a, b);
    return overflow_if(!fits_decimal(magnitude(*out)));
}

BINARY(subtract_wides, wide, wide)
{
    return add_wides(a, negated(b), out);
}

BINARY(multiply_wides, wide, wide)
{
    return overflow_if(!decimal_product(a, b, out));
}

/* Large decimals are summed as two halves, neither of which can overflow on the way. */
BINARY(join_halves, wide, wide)
{
    const struct wide high = wrapping_sum(b, make_wide(a.high, 0));
    *out = make_wide(a.low, high.low);
    return overflow_if(!fits_integer(high) || !fits_decimal(magnitude(*out)));
}

UNARY(wide_to_integer, wide, integer)
{
    *out = (int64_t)a.low;
    return overflow_if(!fits_integer(a));
}

/* A set is its members in order. */
static inline uint8_t integer_is_among(int64_t a, struct cursor set, int64_t *out)
{
    GLOBAL const int64_t *members = (GLOBAL const int64_t *)set.at;
    for (uint64_t count = (uint64_t)(set.end - set.at) / sizeof a; count > 1; count -= count / 2)
        members += members[count / 2] <= a ? count / 2 : 0;
    *out = *members == a;
    return 0;
}

/* For text, it is where in the set each member starts, then the last one's end, then the bytes. */
static inline struct cursor set_member(struct cursor set, uint32_t index)
{
    GLOBAL const uint32_t *starts = (GLOBAL const uint32_t *)set.at;
    const struct cursor member = {set.at + starts[index], set.at + starts[index + 1]};
    return member;
}

static inline uint32_t count_members(struct cursor set)
{
    return *(GLOBAL const uint32_t *)set.at / sizeof(uint32_t) - 1;
}

static inline uint8_t text_is_among(struct cursor a, struct cursor set, int64_t *out)
{
    uint32_t first = 0, count = count_members(set);
    for (; count > 1; count -= count / 2)
        first += compare_texts(set_member(set, first + count / 2), a) <= 0 ? count / 2 : 0;
    *out = are_same_texts(set_member(set, first), a);
    return 0;
}

/* How a group takes in a value, which may be that of a row or of another group. A count starts at
 * zero, and the others as nulls, which their first value replaces. */
#define FOLDS(X)                                                                                   \
    X(count_integers, integer, (int64_t)((uint64_t)state + (uint64_t)value))                       \
    X(sum_reals, real, state + value)                                                              \
    X(sum_wides, wide, wrapping_sum(state, value))                                                 \
    X(least_integer, integer, value < state ? value : state)                                       \
    X(least_real, real, with_plain_nan(strict_rank(value) < strict_rank(state) ? value : state))   \
    X(least_wide, wide, compare_wides(value, state) < 0 ? value : state)                           \
    X(least_text, text, compare_texts(value, state) < 0 ? value : state)                           \
    X(greatest_integer, integer, value > state ? value : state)                                    \
    X(greatest_real, real,                                                                         \
      with_plain_nan(strict_rank(value) > strict_rank(state) ? value : state))                     \
    X(greatest_wide, wide, compare_wides(value, state) > 0 ? value : state)                        \
    X(greatest_text, text, compare_texts(value, state) > 0 ? value : state)

#define DEFINE_FOLD(name, form, result)                                                            \
    static inline form##_form name(form##_form state, form##_form value)                           \
    {                                                                                              \
        return (result);                                                                           \
    }
FOLDS(DEFINE_FOLD)

#endif
