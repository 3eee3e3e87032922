/* YYYY-MM-DD, and YYYY-MM-DD HH:MM:SS[.ffffff][Z|+HH:MM], in the years when every fourth is a leap
 * year. February 29 is left to read_cell. */
#include "simd/shuffle.h"

/* Eight bytes in the order of the text. */
#define WORD(a, b, c, d, e, f, g, h)                                                               \
    ((uint64_t)(a) | (uint64_t)(b) << 8 | (uint64_t)(c) << 16 | (uint64_t)(d) << 24 |              \
     (uint64_t)(e) << 32 | (uint64_t)(f) << 40 | (uint64_t)(g) << 48 | (uint64_t)(h) << 56)

enum {
    /* Days are counted from 1900, so that they are positive; this is 1970-01-01. */
    EPOCH_DAY = 70 * 1461 / 4 + 32
};

/* `day_digits` has the day in its first two bytes, already checked to be digits. */
INLINE struct lanes read_days(struct fields fields, words day_digits)
{
    static const uint8_t month_sizes[16] = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    /* One more than the days before each month, less 30 for each of those months. */
    static const uint8_t month_extras[16] = {0, 1, 2, 0, 1, 1, 2, 2, 3, 4, 4, 5, 5};
    words digits = fields.loaded[0] ^ WORD('0', '0', '0', '0', '-', '0', '0', '-');
    words faults = excess(digits, splat(WORD(9, 9, 9, 9, 0, 1, 9, 0)));
    words both = weigh_quads(weigh_pairs(digits, splat(WORD(10, 1, 10, 1, 0, 10, 1, 0))),
                             splat(WORD(100, 0, 1, 0, 1, 0, 1, 0)));
    words year = (both & 0xffffffff) - 1900, month = both >> 32;
    words day = weigh_pairs(day_digits, splat(WORD(10, 1, 0, 0, 0, 0, 0, 0)));
    /* A value below its range borrows into the upper bytes, where the limits are zero. */
    words month_size = (words)look_up(month_sizes, (bytes)month);
    faults |= excess(year - 1, splat(198)) | excess(month - 1, splat(11)) |
              excess(day, month_size) | (words)(day == 0);

    words before_march = less_than(month, splat(3));
    words days = ((multiply_low(year, splat(1461)) + before_march) >> 2) +
                 multiply_low(month, splat(30)) + (words)look_up(month_extras, (bytes)month) + day;
    return (struct lanes){.values = days, faults};
}

INLINE struct lanes date_lanes(struct fields fields, void *unused)
{
    (void)unused;
    words day = (fields.loaded[1] ^ EVERY_BYTE('0')) & 0xffff;
    struct lanes days = read_days(fields, day);
    return (struct lanes){.values = days.values - EPOCH_DAY,
                          days.faults | excess(day, splat(0x0909)) | (fields.sizes ^ 10)};
}

/* Takes the zone off `sizes`, and returns the minutes that it adds. */
INLINE struct lanes read_zones(struct fields fields, words *sizes)
{
    words last = gather(fields.text - 8, fields.ends);
    words is_utc = (words)(last >> 56 == 'Z'), is_west = (words)((last >> 16 & 0xff) == '-');
    words digits =
        (last >> 16) ^ WORD('+', '0', '0', ':', '0', '0', 0, 0) ^ (is_west & ('+' ^ '-'));
    words parts = weigh_quads(weigh_pairs(digits, splat(WORD(0, 10, 1, 0, 10, 1, 0, 0))),
                              splat(WORD(60, 0, 60, 0, 1, 0, 0, 0)));
    words minutes = ((parts & 0xffffffff) + (parts >> 32)) & ~is_utc;
    *sizes -= 6 - (is_utc & 5);
    return (struct lanes){.values = (minutes ^ ~is_west) - ~is_west,
                          excess(digits, splat(WORD(0, 1, 9, 0, 5, 9, 0, 0))) & ~is_utc};
}

/* The microseconds of ".f" to ".ffffff" after the seconds. */
INLINE struct lanes read_fractions(struct fields fields, words sizes)
{
    words digits =
        gather(fields.text + 18, fields.starts) ^ WORD(0, '.', '0', '0', '0', '0', '0', '0');
    digits &= ~top_bytes(26 - sizes) & ~(uint64_t)0xff;
    return (struct lanes){.values = digits_value(digits),
                          excess(digits, splat(WORD(0, 0, 9, 9, 9, 9, 9, 9))) |
                              excess(sizes - 19, splat(7)) | (words)(sizes == 20)};
}

INLINE struct lanes timestamp_lanes(struct fields fields, void *context)
{
    const struct type *type = context;
    words digits = fields.loaded[1] ^ WORD('0', '0', ' ', '0', '0', ':', '0', '0');
    digits &= ~(equal_bytes(digits, 'T' ^ ' ') & 0xff0000);
    words seconds = (fields.loaded[2] ^ WORD(':', '0', '0', 0, 0, 0, 0, 0)) & 0xffffff;
    struct lanes days = read_days(fields, digits);
    words parts = weigh_pairs(digits, splat(WORD(0, 0, 0, 10, 1, 0, 10, 1)));
    words hours = ((parts >> 16) + (parts >> 32)) & 0xffff;
    words faults = days.faults | excess(digits, splat(WORD(9, 9, 0, 9, 9, 0, 5, 9))) |
                   excess(seconds, splat(WORD(0, 5, 9, 0, 0, 0, 0, 0))) | excess(hours, splat(23));
    words minutes =
        multiply_low(days.values, splat(24 * 60)) + multiply_low(hours, splat(60)) + (parts >> 48);

    words sizes = fields.sizes;
    if (type->id == TYPE_TIMESTAMP_TZ) {
        struct lanes zones = read_zones(fields, &sizes);
        minutes += zones.values;
        faults |= zones.faults;
    }
    seconds = weigh_pairs(seconds >> 8, splat(WORD(10, 1, 0, 0, 0, 0, 0, 0)));
    words ticks = multiply_low(minutes, splat(60000000)) + multiply_low(seconds, splat(1000000)) -
                  (uint64_t)EPOCH_DAY * 86400000000;
    if (is_zero(less_than(splat(19), sizes))) {
        faults |= sizes ^ 19;
    } else {
        struct lanes fractions = read_fractions(fields, sizes);
        ticks += fractions.values;
        faults |= fractions.faults;
    }
    return (struct lanes){.values = type->modifiers & IN_NANOSECONDS ? ticks * 1000 : ticks,
                          faults};
}

/* What these spellings show, a column of their type has shown already. */

static uint32_t convert_dates(const struct column *column, const struct spans *spans,
                              const struct converted *out)
{
    (void)column;
    convert_all(spans, out, (struct conversion){date_lanes, 4, 2, false}, NULL);
    return 0;
}

static uint32_t convert_timestamps(const struct column *column, const struct spans *spans,
                                   const struct converted *out)
{
    struct type type = column->type;
    convert_all(spans, out, (struct conversion){timestamp_lanes, 8, 3, false}, &type);
    return 0;
}
