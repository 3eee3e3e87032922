/* Numbers of up to 16 bytes, spelled -?digits[.digits], loaded so that they end with their lane. */
#include "simd/shuffle.h"

struct numerals {
    words magnitude; /* with the point removed */
    words scale;     /* the power of ten to divide it by; zero without a point */
    words negative;  /* all ones, or zero */
    words faults;
};

struct number_state {
    words zeros_refused; /* all ones where a leading zero is evidence */
    words most_positive, most_negative;
    words negatives, points, sure_points; /* non-zero once one was converted */
    doubles multiplier, largest;
    uint8_t point;
    bool single;
};

/* Reads the last `word_count` words of each field. */
INLINE struct numerals read_numerals(struct fields fields, int word_count, bool has_point,
                                     const struct number_state *state)
{
    struct numerals number = {.faults = less_than(splat(8 * word_count), fields.sizes)};
    /* Masks of bytes; their top byte carries into the next word. */
    words field = {0}, minus = {0}, zero = {0}, any_digit = {0}, any_minus = {0};
#pragma GCC unroll 2
    for (int word = word_count - 1; word >= 0; word--) {
        words inside = top_bytes(fields.sizes - 8 * word);
        words digits = gather(fields.text - 8 * (word + 1), fields.ends) ^ EVERY_BYTE('0');
        words first = inside & ~(inside << 8 | field >> 56), after_minus = minus >> 56;
        field = inside;
        minus = equal_bytes(digits, '-' ^ '0') & first;
        any_minus |= minus;
        words point = has_point ? equal_bytes(digits, state->point ^ '0') & inside : splat(0);
        words is_digit = inside & ~(minus | point), after_zero = zero >> 56;
        zero = equal_bytes(digits, 0) & (first | minus << 8 | after_minus);
        digits &= is_digit;
        any_digit |= is_digit;
        number.faults |= excess(digits, splat(EVERY_BYTE(9))) |
                         ((zero << 8 | after_zero) & is_digit & state->zeros_refused);

        words shift = splat(100000000);
        if (has_point) {
            /* The digits before the point move up over it. */
            words one = point & EVERY_BYTE(1), pointless = (words)(point == 0);
            words before = (one - 1) & ~pointless;
            digits = (digits & ~before) | (digits & before) << 8;
            if (word < word_count - 1) {
                number.faults |= number.scale & ~pointless;
                number.scale = multiply_low(number.scale, shift);
                shift -= 90000000 & ~pointless;
            }
            number.faults |= one & (one - 1);
            number.scale += digits_value(one);
        }
        if (word < word_count - 1)
            number.magnitude = multiply_low(number.magnitude, shift);
        number.magnitude += digits_value(digits);
    }
    number.faults |= (words)(any_digit == 0);
    number.negative = (words)(any_minus != 0);
    return number;
}

INLINE struct numerals read_any_numerals(struct fields fields, bool has_point,
                                         const struct number_state *state)
{
    if (__builtin_expect(is_zero(less_than(splat(8), fields.sizes)), 1))
        return read_numerals(fields, 1, has_point, state);
    struct numerals number = read_numerals(fields, 2, has_point, state);
    number.faults |= number.magnitude >> 52; /* so that a double holds it exactly */
    return number;
}

INLINE words with_sign(words magnitude, words negative)
{
    return (magnitude ^ negative) - negative;
}

/* Adding 2^52 to an integer below it leaves that integer in the low bits of the double. */
#define TWO_TO_52 4503599627370496.0

INLINE doubles to_doubles(words integers)
{
    return (doubles)(integers | (words)((doubles){0} + TWO_TO_52)) - TWO_TO_52;
}

INLINE doubles divisors(const struct numerals *number)
{
    return to_doubles(number->scale - (words)(number->scale == 0));
}

INLINE struct lanes integer_lanes(struct fields fields, void *context)
{
    struct number_state *state = context;
    struct numerals number = read_any_numerals(fields, false, state);
    words most =
        (number.negative & state->most_negative) | (~number.negative & state->most_positive);
    words faults = number.faults | less_than(most, number.magnitude);
    state->negatives |= number.negative & number.magnitude & (words)(faults == 0);
    return (struct lanes){with_sign(number.magnitude, number.negative), faults};
}

/* Both operands are exact, so IEEE division rounds the quotient correctly. Rounding it again to
 * float32 is harmless when both operands would be exact there too. */
INLINE struct lanes float_lanes(struct fields fields, void *context)
{
    typedef float floats __attribute__((vector_size(VECTOR_BYTES / 2)));
    struct number_state *state = context;
    struct numerals number = read_any_numerals(fields, true, state);
    words bits = (words)(to_doubles(number.magnitude) / divisors(&number)) | number.negative << 63;
    if (state->single) {
        floats rounded = __builtin_convertvector((doubles)bits, floats);
        uint32_t rounded_bits[LANES];
        memcpy(rounded_bits, &rounded, sizeof rounded);
        bits = widen(rounded_bits);
        number.faults |= number.magnitude >> 24 | number.scale >> 33;
    }
    return (struct lanes){bits, number.faults};
}

/* The same, for a column whose decimal mark is still evidence. */
INLINE struct lanes evidence_float_lanes(struct fields fields, void *context)
{
    struct number_state *state = context;
    struct lanes lanes = float_lanes(fields, context);
    struct numerals number = read_any_numerals(fields, true, state);
    words points = number.scale & (words)(lanes.faults == 0);
    words could_group = (words)(number.scale == 1000) & less_than(splat(999), number.magnitude) &
                        less_than(number.magnitude, splat(1000000));
    state->points |= points;
    state->sure_points |= points & ~could_group;
    return lanes;
}

INLINE struct lanes decimal_lanes(struct fields fields, void *context)
{
    struct number_state *state = context;
    struct numerals number = read_any_numerals(fields, true, state);
    doubles factor = state->multiplier / divisors(&number);
    doubles scaled = to_doubles(number.magnitude) * factor;
    words faults = number.faults | (words)(factor < 1) | (words)(scaled > state->largest);
    words magnitude = (words)(scaled + TWO_TO_52) & low_bits(52);
    return (struct lanes){with_sign(magnitude, number.negative), faults};
}

INLINE struct number_state number_state_of(const struct column *column)
{
    /* Sixteen digits never reach the sign bit, and the comparisons are signed. */
    const uint64_t ceiling = INT64_MAX;
    return (struct number_state){
        .zeros_refused = splat(column->declared ? 0 : UINT64_MAX),
        .most_positive = splat(column->most_positive < ceiling ? column->most_positive : ceiling),
        .most_negative = splat(column->most_negative < ceiling ? column->most_negative : ceiling),
        .point = column->point};
}

static uint32_t convert_integers(const struct column *column, const struct spans *spans,
                                 const struct converted *out)
{
    struct number_state state = number_state_of(column);
    if (column->width == 8)
        convert_all(spans, out, 8, integer_lanes, &state);
    else
        convert_all(spans, out, column->width, integer_lanes, &state);
    return is_zero(state.negatives) ? 0 : SAW_NEGATIVE;
}

static uint32_t convert_floats(const struct column *column, const struct spans *spans,
                               const struct converted *out)
{
    struct number_state state = number_state_of(column);
    if (column->type.id == TYPE_FLOAT32) {
        state.single = true;
        convert_all(spans, out, 4, float_lanes, &state);
    } else if (column->point_is_evidence) {
        convert_all(spans, out, 8, evidence_float_lanes, &state);
    } else {
        convert_all(spans, out, 8, float_lanes, &state);
    }
    return (is_zero(state.points) ? 0 : SAW_POINT) |
           (is_zero(state.sure_points) ? 0 : SAW_SURE_POINT);
}

static uint32_t convert_decimals(const struct column *column, const struct spans *spans,
                                 const struct converted *out)
{
    struct number_state state = number_state_of(column);
    state.multiplier += (double)column->decimal_unit;
    state.largest += (double)column->most_positive;
    convert_all(spans, out, 16, decimal_lanes, &state);
    return 0;
}
