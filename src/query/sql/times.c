/* extract and intervals. A date counts days, and the other types count *ticks*, which are
 * microseconds or nanoseconds. */
#include "options/type_names.h"
#include "query/sql/expressions.h"

static const int64_t microseconds_in[UNIT_COUNT] = {
    [UNIT_WEEK] = 604800000000, [UNIT_DAY] = 86400000000, [UNIT_HOUR] = 3600000000,
    [UNIT_MINUTE] = 60000000,   [UNIT_SECOND] = 1000000,  [UNIT_MILLISECOND] = 1000,
    [UNIT_MICROSECOND] = 1};

static bool is_within_day(enum time_unit unit)
{
    return unit >= UNIT_HOUR && unit <= UNIT_MICROSECOND;
}

static int64_t ticks_in(enum time_unit unit, struct type type)
{
    return microseconds_in[unit] * (ticks_a_second(type) / microseconds_in[UNIT_SECOND]);
}

static uint32_t apply(struct binder *binder, enum operation operation, uint32_t node, int64_t value)
{
    return node_with_integer(binder, operation, plain_type(TYPE_INT64), node, value);
}

/* A time of day will do only if the unit needs no date. */
static uint32_t require_moment(struct binder *binder, uint32_t node, bool takes_time)
{
    if (takes_time && type_of(binder, node).id == TYPE_TIME)
        return node;
    return csvjet_require(binder, node, TYPE_TIMESTAMP,
                          takes_time ? "a date, a time or a timestamp" : "a date or a timestamp");
}

static uint32_t in_ticks(struct binder *binder, uint32_t moment)
{
    return type_of(binder, moment).id == TYPE_DATE
               ? csvjet_convert(binder, moment, plain_type(TYPE_TIMESTAMP))
               : moment;
}

uint32_t csvjet_extract(struct binder *binder, enum time_unit unit, uint32_t moment)
{
    const struct type real = plain_type(TYPE_FLOAT64);
    moment = require_moment(binder, moment, is_within_day(unit) || unit == UNIT_EPOCH);
    if (!is_within_day(unit) && unit != UNIT_EPOCH)
        return apply(binder, OP_part_of_date, csvjet_convert(binder, moment, plain_type(TYPE_DATE)),
                     unit);
    moment = in_ticks(binder, require_finite(binder, moment));
    const struct type type = type_of(binder, moment);
    if (unit == UNIT_EPOCH)
        return csvjet_node(binder, OP_divide_reals, real,
                           unary_node(binder, OP_integer_to_real, real, moment),
                           csvjet_real_power(binder, type.modifiers & IN_NANOSECONDS ? 9 : 6));
    /* Milliseconds and microseconds include the seconds. */
    const enum time_unit whole = unit == UNIT_HOUR     ? UNIT_DAY
                                 : unit == UNIT_MINUTE ? UNIT_HOUR
                                                       : UNIT_MINUTE;
    return apply(binder, OP_quotient_down,
                 apply(binder, OP_remainder_down, moment, ticks_in(whole, type)),
                 ticks_in(unit, type));
}

uint32_t csvjet_add_interval(struct binder *binder, uint32_t moment, uint32_t amount,
                             enum time_unit unit)
{
    static const int64_t months_in[] = {[UNIT_YEAR] = 12, [UNIT_QUARTER] = 3, [UNIT_MONTH] = 1};
    const struct type int64 = plain_type(TYPE_INT64);
    moment = require_moment(binder, moment, is_within_day(unit));
    const uint32_t start = in_ticks(binder, moment);
    const struct type type = {.id = type_of(binder, start).id,
                              .modifiers = type_of(binder, start).modifiers & IN_NANOSECONDS};
    const int64_t day = ticks_a_day(type);
    if (unit <= UNIT_MONTH) { /* it becomes the days to the same day of the new month */
        const uint32_t date = csvjet_convert(binder, moment, plain_type(TYPE_DATE)),
                       months = apply(binder, OP_multiply_integers, amount, months_in[unit]);
        amount = csvjet_node(binder, OP_subtract_integers, int64,
                             csvjet_node(binder, OP_add_months, int64, date, months), date);
        unit = UNIT_DAY;
    }
    const uint32_t end =
        csvjet_node(binder, OP_add_integers, type, start,
                    apply(binder, OP_multiply_integers, amount, ticks_in(unit, type)));
    if (type.id == TYPE_TIME)
        return node_with_integer(binder, OP_remainder_down, type, end, day);
    if (type.modifiers & IN_NANOSECONDS) /* which overflow long before the calendar ends */
        return end;
    return node_with_integer(binder, OP_require_at_most, type,
                             apply(binder, OP_require_at_least, end, FIRST_DAY * day),
                             (LAST_DAY + 1) * day - 1);
}
