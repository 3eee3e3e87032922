/* Converts a column's value to an element of the matrix. The host defines ELEMENT, an unsigned type
 * of the element's size, and either the bits of its float format or its range as an integer. */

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

/* Unsigned 128-bit numbers, as their low and high halves. */
INLINE int leading_zeros_of(ulong2 number)
{
    return (int)(number.y ? clz(number.y) : 64 + clz(number.x));
}

INLINE ulong2 shifted_left(ulong2 number, int bits)
{
    return bits >= 64 ? (ulong2)(0, number.x << (bits - 64))
                      : (ulong2)(number.x << bits, number.y << bits | number.x >> 1 >> (63 - bits));
}

INLINE ulong2 difference_of(ulong2 a, ulong2 b)
{
    return (ulong2)(a.x - b.x, a.y - b.y - (a.x < b.x));
}

#ifdef FRACTION_BITS
/* The leading one may come a place late, and rounding needs two bits past the fraction. */
#define QUOTIENT_BITS (FRACTION_BITS + 4)
#else
#define QUOTIENT_BITS 64
#endif

/* Long division, a bit at a time. Both numbers are under 2^127. */
static struct exact_value of_decimal(ulong2 stored, ulong2 unit)
{
    const bool is_negative = stored.y >> 63;
    ulong2 rest = is_negative ? difference_of((ulong2)(0), stored) : stored;
    if (!rest.x && !rest.y)
        return of_integer(0, false);
    const int rest_shift = leading_zeros_of(rest) - 1, unit_shift = leading_zeros_of(unit) - 1;
    rest = shifted_left(rest, rest_shift);
    unit = shifted_left(unit, unit_shift);
    ulong quotient = 0;
    for (int bit = 0; bit < QUOTIENT_BITS; bit++) {
        const bool goes_in = rest.y > unit.y || (rest.y == unit.y && rest.x >= unit.x);
        quotient = quotient << 1 | goes_in;
        rest = shifted_left(goes_in ? difference_of(rest, unit) : rest, 1);
    }
    const bool is_cut = rest.x || rest.y;
    const struct exact_value value = {
        {quotient | is_cut, unit_shift - rest_shift - (QUOTIENT_BITS - 1), is_negative, true},
        is_cut};
    return value;
}

INLINE struct exact_value read_value(__global const struct matrix_column *column,
                                     __global const uchar *values, ulong row)
{
    const uint stored_as = column->stored_as, width = column->width;
    if (stored_as == AS_BITS)
        return of_integer(values[row / 8] >> row % 8 & 1, false);
    if (stored_as == AS_DECIMAL)
        return of_decimal(((__global const ulong2 *)values)[row],
                          (ulong2)(column->unit_low, column->unit_high));
    const ulong bits = width == 8   ? ((__global const ulong *)values)[row]
                       : width == 4 ? ((__global const uint *)values)[row]
                       : width == 2 ? ((__global const ushort *)values)[row]
                                    : values[row];
    if (stored_as == AS_FLOAT) {
        const struct exact_value value = {width == 8 ? parts_of_float(AS_FLOAT64, bits)
                                                     : parts_of_float(AS_FLOAT32, bits),
                                          false};
        return value;
    }
    const uint unused = 64 - 8 * width;
    return stored_as == AS_SIGNED ? of_integer((ulong)((long)(bits << unused) >> unused), true)
                                  : of_integer(bits, false);
}

#ifdef FRACTION_BITS

#define ELEMENT_FORMAT                                                                             \
    ((struct float_format){FRACTION_BITS, 8 * sizeof(ELEMENT) - 1 - FRACTION_BITS})
#define NULL_ELEMENT ((ELEMENT)nan_of(ELEMENT_FORMAT))

/* A finite value fits unless it would become infinite. */
INLINE bool make_element(struct exact_value value, ELEMENT *element)
{
    const ulong bits = float_of_parts(ELEMENT_FORMAT, value.parts);
    *element = (ELEMENT)bits;
    return !value.parts.is_finite ||
           (bits & ~sign_of(ELEMENT_FORMAT, true)) != infinity_of(ELEMENT_FORMAT);
}

#else

#define NULL_ELEMENT 0 /* the host refuses nulls */

INLINE bool make_element(struct exact_value value, ELEMENT *element)
{
    const ulong magnitude = value.parts.magnitude;
    const int power = magnitude ? clamp(value.parts.power, -64, 64) : 0;
    const bool is_exact =
        power < 0 ? !(magnitude & low_bits(-power)) : power <= (int)clz(magnitude);
    const ulong whole = power < 0 ? magnitude >> -power : magnitude << power;
    *element = (ELEMENT)(value.parts.is_negative ? 0 - whole : whole);
    return value.parts.is_finite && !value.is_cut && is_exact &&
           whole <= (value.parts.is_negative ? MOST_NEGATIVE : MOST_POSITIVE);
}

#endif
