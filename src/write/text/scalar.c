#include "write/text/scalar.h"

#include "values/portable.h"
#include "write/text/shortest.h"

enum {
    SECONDS_PER_DAY = 86400,
    EIGHT_DIGITS = 100000000,
    BILLION = 1000000000
};

static char *put_word(char *out, const char *word)
{
    while (*word)
        *out++ = *word++;
    return out;
}

/* 1233 / 4096 is log10(2), so the bits give the count, or one too few. */
static inline int count_digits(uint64_t value)
{
    static const uint64_t powers_of_ten[] = {UINT64_C(1),
                                             UINT64_C(10),
                                             UINT64_C(100),
                                             UINT64_C(1000),
                                             UINT64_C(10000),
                                             UINT64_C(100000),
                                             UINT64_C(1000000),
                                             UINT64_C(10000000),
                                             UINT64_C(100000000),
                                             UINT64_C(1000000000),
                                             UINT64_C(10000000000),
                                             UINT64_C(100000000000),
                                             UINT64_C(1000000000000),
                                             UINT64_C(10000000000000),
                                             UINT64_C(100000000000000),
                                             UINT64_C(1000000000000000),
                                             UINT64_C(10000000000000000),
                                             UINT64_C(100000000000000000),
                                             UINT64_C(1000000000000000000),
                                             UINT64_C(10000000000000000000)};
    const int at_least = (64 - __builtin_clzll(value | 1)) * 1233 >> 12;
    return at_least + ((value | 1) >= powers_of_ten[at_least]);
}

/* Halves the number three times within one word: 12345678, then 1234|5678, 12|34|56|78 and
 * 1|2|3|4|5|6|7|8. In parts that small, x * 10486 >> 20 is x / 100, and x * 103 >> 10 is x / 10. */
static inline void put_eight_digits(char *out, uint32_t value)
{
    const uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    const uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x0000007F0000007F);
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = twos * 103 >> 10 & UINT64_C(0x000F000F000F000F);
    const uint64_t text = tens | (twos - 10 * tens) << 8 | UINT64_C(0x3030303030303030);
    memcpy(out, &text, sizeof text);
}

/* The last `count` digits of `value`, padded with zeros. */
static inline char *put_digits(char *out, uint64_t value, int count)
{
    int left = count;
    for (; left >= 8; left -= 8, value /= EIGHT_DIGITS)
        put_eight_digits(out + left - 8, value % EIGHT_DIGITS);
    for (; left >= 2; left -= 2, value /= 100) {
        unsigned pair = value % 100;
        out[left - 2] = '0' + pair / 10;
        out[left - 1] = '0' + pair % 10;
    }
    if (left)
        out[0] = '0' + value % 10;
    return out + count;
}

static char *put_padded(char *out, uint64_t value, int least_digits)
{
    int count = count_digits(value);
    return put_digits(out, value, count > least_digits ? count : least_digits);
}

static char *put_signed(char *out, int64_t value, int least_digits)
{
    if (value < 0)
        *out++ = '-';
    return put_padded(out, value < 0 ? -(uint64_t)value : (uint64_t)value, least_digits);
}

/* Puts a point before the last `places` digits that precede `end`. */
static char *insert_point(char *end, int places)
{
    memmove(end - places + 1, end - places, places);
    end[-places] = '.';
    return end + 1;
}

/* For up to 16 digits before the point and 20 after. Their numbers vary from value to value, so
 * copies of a fixed size, which overshoot, are faster than loops. */
static char *put_with_point(char *out, uint64_t digits, int count, int places)
{
    enum {
        SPELLED = 24
    };
    _Static_assert(1 + 16 + 1 + SPELLED <= SCALAR_TEXT_MAX, "a sign, then both copies");
    char text[2 * SPELLED] = {0};
    put_eight_digits(text, digits / EIGHT_DIGITS / EIGHT_DIGITS);
    put_eight_digits(text + 8, digits / EIGHT_DIGITS % EIGHT_DIGITS);
    put_eight_digits(text + 16, digits % EIGHT_DIGITS);
    const int whole = count > places ? count - places : 1;
    memcpy(out, text + SPELLED - places - whole, 16);
    out[whole] = '.';
    memcpy(out + whole + 1, text + SPELLED - places, SPELLED);
    return out + whole + 1 + places;
}

/* Laid out as Python's repr does. A point or an exponent always marks the value as a float. */
static char *put_decimal_float(char *out, struct decimal_float value)
{
    int count = count_digits(value.digits);
    int magnitude = value.exponent + count - 1;

    if (magnitude < -4 || magnitude >= 16) {
        out = put_digits(out, value.digits, count);
        if (count > 1)
            out = insert_point(out, count - 1);
        return put_signed(put_word(out, magnitude < 0 ? "e" : "e+"), magnitude, 2);
    }
    if (value.exponent < 0)
        return put_with_point(out, value.digits, count, -value.exponent);
    out = put_digits(out, value.digits, count);
    return put_word(put_digits(out, 0, value.exponent), ".0");
}

static char *put_float(char *out, uint64_t bits, int exponent_bits, int fraction_bits)
{
    uint64_t hidden_bit = UINT64_C(1) << fraction_bits;
    uint64_t fraction = bits & (hidden_bit - 1);
    int all_ones = (1 << exponent_bits) - 1;
    int biased = (int)(bits >> fraction_bits) & all_ones;
    int bias = all_ones / 2 + fraction_bits;

    if (biased == all_ones && fraction)
        return put_word(out, "nan");
    *out = '-';
    out += bits >> (exponent_bits + fraction_bits);
    if (biased == all_ones)
        return put_word(out, "inf");
    if (!biased && !fraction)
        return put_word(out, "0.0");
    if (!biased)
        return put_decimal_float(out, csvjet_shortest_decimal(fraction, 1 - bias, false));
    return put_decimal_float(out, csvjet_shortest_decimal(hidden_bit | fraction, biased - bias,
                                                          !fraction && biased > 1));
}

/* `slot` is a little-endian 128-bit integer. */
static char *put_decimal(char *out, const void *slot, int scale)
{
    uint32_t limbs[4];
    memcpy(limbs, slot, sizeof limbs);
    if (limbs[3] >> 31) {
        *out++ = '-';
        bool carry = true;
        for (int i = 0; i < 4; i++) {
            limbs[i] = ~limbs[i] + carry;
            carry = carry && !limbs[i];
        }
    }

    uint32_t groups[5]; /* of nine digits, lowest first */
    int count = 0;
    do {
        uint64_t rest = 0;
        for (int i = 3; i >= 0; i--) {
            rest = rest << 32 | limbs[i];
            limbs[i] = (uint32_t)(rest / BILLION);
            rest %= BILLION;
        }
        groups[count++] = (uint32_t)rest;
    } while (limbs[0] | limbs[1] | limbs[2] | limbs[3]);

    count--;
    out = put_padded(out, groups[count], scale + 1 - 9 * count);
    while (count--)
        out = put_digits(out, groups[count], 9);
    return scale ? insert_point(out, scale) : out;
}

/* Rounds down, so that `rest` is never negative. */
static inline int64_t divide_down(int64_t value, int64_t divisor, int64_t *rest)
{
    bool borrow = value % divisor < 0;
    *rest = value % divisor + (borrow ? divisor : 0);
    return value / divisor - borrow;
}

static char *put_date(char *out, int64_t days)
{
    /* Years that start on 1 March end in their leap day, so every cycle below is regular
     * but for its last day. Months then repeat 31 30 31 30 31, which is 153 days in 5. */
    enum {
        MARCH_0000_TO_EPOCH = 719468,
        DAYS_IN_400_YEARS = 146097,
        DAYS_IN_4_YEARS = 1461
    };

    int64_t quarters;
    int64_t century =
        divide_down(4 * (days + MARCH_0000_TO_EPOCH) + 3, DAYS_IN_400_YEARS, &quarters);
    int64_t year = 100 * century + divide_down(quarters | 3, DAYS_IN_4_YEARS, &quarters);
    unsigned fifths = 5 * (unsigned)(quarters / 4) + 2;
    unsigned month = fifths / 153 + 3;
    if (month > 12) {
        month -= 12;
        year++;
    }

    if (year > 9999)
        *out++ = '+';
    out = put_signed(out, year, 4);
    out = put_digits(put_word(out, "-"), month, 2);
    return put_digits(put_word(out, "-"), fifths % 153 / 5 + 1, 2);
}

static int64_t ticks_per_second(const struct write_column *column)
{
    return column->scale == 9 ? BILLION : column->scale == 6 ? 1000000 : column->scale ? 1000 : 1;
}

/* With 0, 3, 6 or 9 digits. */
static char *put_fraction(char *out, uint64_t fraction, int places)
{
    if (!fraction)
        return out;
    for (; fraction % 1000 == 0; fraction /= 1000)
        places -= 3;
    return put_digits(put_word(out, "."), fraction, places);
}

static char *put_time(char *out, const struct write_column *column, int64_t ticks)
{
    if (column->kind == COLUMN_TIME &&
        ticks < 0) { /* no valid time, but it must not pass for one */
        *out++ = '-';
        ticks = ticks == INT64_MIN ? INT64_MAX : -ticks;
    }
    int64_t fraction;
    int64_t seconds = divide_down(ticks, ticks_per_second(column), &fraction);
    if (column->kind != COLUMN_TIME)
        out = put_word(put_date(out, divide_down(seconds, SECONDS_PER_DAY, &seconds)), "T");

    out = put_padded(out, seconds / 3600, 2);
    out = put_digits(put_word(out, ":"), seconds / 60 % 60, 2);
    out = put_digits(put_word(out, ":"), seconds % 60, 2);
    out = put_fraction(out, fraction, column->scale);
    return column->kind == COLUMN_TIMESTAMP_TZ ? put_word(out, "Z") : out;
}

static char *put_moment(char *out, const struct write_column *column, int64_t value)
{
    const bool is_date = column->kind == COLUMN_DATE;
    const int64_t infinity = is_date ? INFINITE_DAYS : INFINITE_MICROSECONDS;
    if ((value == infinity || value == -infinity) &&
        (is_date || (column->kind != COLUMN_TIME && column->scale == 6)))
        return put_word(out, value < 0 ? "-infinity" : "infinity");
    return is_date ? put_date(out, value) : put_time(out, column, value);
}

/* ISO 8601, in seconds alone, as in -PT90.500S. */
static char *put_duration(char *out, const struct write_column *column, int64_t ticks)
{
    const uint64_t magnitude = ticks < 0 ? -(uint64_t)ticks : (uint64_t)ticks;
    const uint64_t per_second = ticks_per_second(column);
    out = put_padded(put_word(out, ticks < 0 ? "-PT" : "PT"), magnitude / per_second, 1);
    return put_word(put_fraction(out, magnitude % per_second, column->scale), "S");
}

char *csvjet_scalar_text(char *out, const struct write_column *column, const void *values,
                         int64_t row)
{
    unsigned width = column->width;

    switch (column->kind) {
    case COLUMN_BOOL:
        return put_word(out, bitmap_get(values, row) ? "true" : "false");
    case COLUMN_INT:
        return put_signed(out, load_signed(values, width, row), 1);
    case COLUMN_UINT:
        return put_padded(out, load_unsigned(values, width, row), 1);
    case COLUMN_FLOAT:
        return put_float(out, load_unsigned(values, width, row), width == 4 ? 8 : 11,
                         width == 4 ? 23 : 52);
    case COLUMN_DECIMAL:
        return put_decimal(out, (const char *)values + row * width, column->scale);
    case COLUMN_DURATION:
        return put_duration(out, column, load_signed(values, width, row));
    default:
        return put_moment(out, column, load_signed(values, width, row));
    }
}
