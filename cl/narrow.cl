/* Rounds numbers to IEEE floats of any size with integer arithmetic alone. So it needs no fp64 or
 * fp16, rounds only once, and keeps the denormals that a device may flush to zero. */

struct float_format {
    uint fraction_bits, exponent_bits;
};

#define AS_FLOAT64 ((struct float_format){52, 11})
#define AS_FLOAT32 ((struct float_format){23, 8})

INLINE ulong sign_of(struct float_format format, bool is_negative)
{
    return (ulong)is_negative << (format.fraction_bits + format.exponent_bits);
}

INLINE ulong infinity_of(struct float_format format)
{
    return low_bits(format.exponent_bits) << format.fraction_bits;
}

INLINE ulong nan_of(struct float_format format)
{
    return infinity_of(format) | (ulong)1 << (format.fraction_bits - 1);
}

/* The float nearest to `magnitude` times 2 to the `power`. A tie goes to the even one. */
INLINE ulong nearest_float(struct float_format format, ulong magnitude, int power)
{
    const int zeros = (int)clz(magnitude), bias = (1 << (format.exponent_bits - 1)) - 1;
    const int exponent = power + 63 - zeros + bias;
    /* Below the least exponent, a float keeps fewer bits. */
    const int dropped = 63 - (int)format.fraction_bits + max(1 - exponent, 0);
    if (!magnitude || dropped > 64)
        return 0;
    if (exponent > 2 * bias)
        return infinity_of(format);
    magnitude <<= zeros;
    const ulong kept = magnitude >> 1 >> (dropped - 1), rest = magnitude << (64 - dropped);
    const bool rounds_up = (rest | (kept & 1)) > (ulong)1 << 63;
    /* The leading 1 of `kept` adds one to the exponent, and so does a carry out of the fraction. */
    return ((ulong)max(exponent - 1, 0) << format.fraction_bits) + kept + rounds_up;
}

/* A float taken apart. If it is finite, it is `magnitude` times 2 to the `power`. If not, it is NaN
 * unless `magnitude` is 0. */
struct float_parts {
    ulong magnitude;
    int power;
    bool is_negative, is_finite;
};

INLINE struct float_parts parts_of_float(struct float_format format, ulong bits)
{
    const int all_ones = (1 << format.exponent_bits) - 1;
    const int exponent = (int)(bits >> format.fraction_bits) & all_ones;
    const bool has_leading_one = exponent && exponent != all_ones;
    const struct float_parts parts = {(bits & low_bits(format.fraction_bits)) |
                                          (ulong)has_leading_one << format.fraction_bits,
                                      max(exponent, 1) - all_ones / 2 - (int)format.fraction_bits,
                                      (bits & sign_of(format, true)) != 0, exponent != all_ones};
    return parts;
}

INLINE ulong float_of_parts(struct float_format format, struct float_parts parts)
{
    return sign_of(format, parts.is_negative) |
           (parts.is_finite   ? nearest_float(format, parts.magnitude, parts.power)
            : parts.magnitude ? nan_of(format)
                              : infinity_of(format));
}
