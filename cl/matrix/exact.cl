/* Converts a column's value to an element of a matrix. This is C11 as well as OpenCL C, given the
 * words in src/device/dense/exact.h. */

/* Every value is first brought to the form of a float's parts. That is exact, but for a decimal
 * whose quotient is cut off: its last bit is then set, which is all that rounding needs to know. */
struct exact_value {
    struct float_parts parts;
    bool is_cut;
};

INLINE struct exact_value of_integer(ulong bits, bool is_signed)
{
    const bool is_negative = is_signed && bits >> 63;
    const struct exact_value value = {{is_negative ? 0 - bits : bits, 0, is_negative, true}, false};
    return value;
}

/* An unsigned 128-bit number. */
struct halves {
    ulong low, high;
};

INLINE struct halves halves_of(ulong low, ulong high)
{
    const struct halves number = {low, high};
    return number;
}

INLINE int leading_zeros_of(struct halves number)
{
    return (int)(number.high ? clz(number.high) : 64 + clz(number.low));
}

INLINE struct halves shifted_left(struct halves number, int bits)
{
    return bits >= 64 ? halves_of(0, number.low << (bits - 64))
                      : halves_of(number.low << bits,
                                  number.high << bits | number.low >> 1 >> (63 - bits));
}

INLINE struct halves difference_of(struct halves a, struct halves b)
{
    return halves_of(a.low - b.low, a.high - b.high - (a.low < b.low));
}

/* Long division, a bit at a time. Both numbers are under 2^127. */
INLINE struct exact_value of_decimal(struct halves stored, struct halves unit, uint fraction_bits)
{
    /* The leading one may come a place late, and rounding needs two bits past the fraction. */
    const int quotient_bits = fraction_bits ? (int)fraction_bits + 4 : 64;
    const bool is_negative = stored.high >> 63;
    struct halves rest = is_negative ? difference_of(halves_of(0, 0), stored) : stored;
    if (!rest.low && !rest.high)
        return of_integer(0, false);
    const int rest_shift = leading_zeros_of(rest) - 1, unit_shift = leading_zeros_of(unit) - 1;
    rest = shifted_left(rest, rest_shift);
    unit = shifted_left(unit, unit_shift);
    ulong quotient = 0;
    for (int bit = 0; bit < quotient_bits; bit++) {
        const bool goes_in =
            rest.high > unit.high || (rest.high == unit.high && rest.low >= unit.low);
        quotient = quotient << 1 | goes_in;
        rest = shifted_left(goes_in ? difference_of(rest, unit) : rest, 1);
    }
    const bool is_cut = rest.low || rest.high;
    const struct exact_value value = {
        {quotient | is_cut, unit_shift - rest_shift - (quotient_bits - 1), is_negative, true},
        is_cut};
    return value;
}

/* `fraction_bits` are those of the element that it is to become: 0 for an integer. */
INLINE struct exact_value exact_value_at(GLOBAL const struct matrix_column *column,
                                         GLOBAL const uint8_t *values, ulong row,
                                         uint fraction_bits)
{
    GLOBAL const ulong *words = (GLOBAL const ulong *)values;
    const uint stored_as = column->stored_as, width = column->width;
    if (stored_as == AS_BITS)
        return of_integer(values[row / 8] >> row % 8 & 1, false);
    if (stored_as == AS_DECIMAL)
        return of_decimal(halves_of(words[2 * row], words[2 * row + 1]),
                          halves_of(column->unit_low, column->unit_high), fraction_bits);
    const ulong bits = width == 8   ? words[row]
                       : width == 4 ? ((GLOBAL const uint *)values)[row]
                       : width == 2 ? ((GLOBAL const uint16_t *)values)[row]
                                    : values[row];
    if (stored_as == AS_FLOAT) {
        const struct exact_value value = {width == 8 ? parts_of_float(AS_FLOAT64, bits)
                                                     : parts_of_float(AS_FLOAT32, bits),
                                          false};
        return value;
    }
    const uint unused = 64 - 8 * width;
    return stored_as == AS_SIGNED ? of_integer((ulong)((int64_t)(bits << unused) >> unused), true)
                                  : of_integer(bits, false);
}

INLINE struct float_format format_of_element(uint bytes, uint fraction_bits)
{
    const struct float_format format = {fraction_bits, 8 * bytes - 1 - fraction_bits};
    return format;
}

/* A finite value fits unless it would become infinite. */
INLINE bool float_element(struct float_format format, struct exact_value value, ulong *bits)
{
    *bits = float_of_parts(format, value.parts);
    return !value.parts.is_finite || (*bits & ~sign_of(format, true)) != infinity_of(format);
}

INLINE bool integer_element(ulong most_negative, ulong most_positive, struct exact_value value,
                            ulong *bits)
{
    const ulong magnitude = value.parts.magnitude;
    /* A shift of 64 places or more would lose every bit. */
    const int power = magnitude ? max(min(value.parts.power, 64), -64) : 0;
    const bool is_exact =
        power < 0 ? !(magnitude & low_bits((uint)-power)) : power <= (int)clz(magnitude);
    const ulong whole = !is_exact ? 0 : power < 0 ? magnitude >> -power : magnitude << power;
    *bits = value.parts.is_negative ? 0 - whole : whole;
    return value.parts.is_finite && !value.is_cut && is_exact &&
           whole <= (value.parts.is_negative ? most_negative : most_positive);
}
