/* Signed 128-bit integers, in the C that OpenCL C shares. */
#ifndef CSVJET_QUERY_EXPR_WIDE_H
#define CSVJET_QUERY_EXPR_WIDE_H

#include "values/portable.h"

struct wide {
    uint64_t low, high;
};

static inline struct wide make_wide(uint64_t low, uint64_t high)
{
    const struct wide value = {low, high};
    return value;
}

static inline struct wide wide_of(int64_t value)
{
    return make_wide((uint64_t)value, (uint64_t)(value >> 63));
}

static inline bool fits_integer(struct wide value)
{
    return value.high == (uint64_t)((int64_t)value.low >> 63);
}

static inline struct wide wrapping_sum(struct wide a, struct wide b)
{
    const uint64_t low = a.low + b.low;
    return make_wide(low, a.high + b.high + (low < a.low));
}

static inline struct wide negated(struct wide value)
{
    return make_wide(0 - value.low, 0 - value.high - (value.low != 0));
}

static inline struct wide magnitude(struct wide value)
{
    return value.high >> 63 ? negated(value) : value;
}

/* Whether a magnitude is under 10^38. */
static inline bool fits_decimal(struct wide size)
{
    const uint64_t high = 0x4b3b4ca85a86c47a, low = 0x098a224000000000;
    return size.high < high || (size.high == high && size.low < low);
}

static inline int compare_wides(struct wide a, struct wide b)
{
    if (a.high != b.high)
        return (int64_t)a.high < (int64_t)b.high ? -1 : 1;
    return (a.low > b.low) - (a.low < b.low);
}

static inline struct wide whole_product(int64_t a, int64_t b)
{
    const uint64_t x = (uint64_t)a, y = (uint64_t)b;
    return make_wide(x * y,
                     multiply_high(x, y) - (y & (uint64_t)(a >> 63)) - (x & (uint64_t)(b >> 63)));
}

/* False if the product has over 38 digits, which that of two 64-bit integers never has. */
static inline bool decimal_product(struct wide a, struct wide b, struct wide *product)
{
    if (fits_integer(a) && fits_integer(b)) {
        *product = whole_product((int64_t)a.low, (int64_t)b.low);
        return true;
    }
    const struct wide x = magnitude(a), y = magnitude(b), large = x.high ? x : y,
                      small = x.high ? y : x;
    const uint64_t carry = multiply_high(large.low, small.low);
    const struct wide size = make_wide(large.low * small.low, large.high * small.low + carry);
    *product = (a.high ^ b.high) >> 63 ? negated(size) : size;
    return !small.high && !multiply_high(large.high, small.low) && size.high >= carry &&
           fits_decimal(size);
}

/* Up to 10^38. */
static inline struct wide ten_to_the(uint32_t power)
{
    struct wide value = wide_of(1);
    while (power--)
        decimal_product(value, wide_of(10), &value);
    return value;
}

static inline double approximate(struct wide value)
{
    const struct wide size = magnitude(value);
    const double result = (double)size.high * 0x1p64 + (double)size.low;
    return value.high >> 63 ? -result : result;
}

#endif
