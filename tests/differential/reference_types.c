/* Inference by trial: a column gets the first type that reads every value without loss. */
#include "reference.h"

#include <math.h>
#include <string.h>

static bool all_zeros(struct slice digits)
{
    for (size_t i = 0; i < digits.size; i++)
        if (digits.data[i] != '0')
            return false;
    return true;
}

/* Whether `value` is just the integer that `text` spells, and a 64-bit type holds that. */
static bool float_holds_integer(double value, struct slice text)
{
    if (!read_value(text, (struct type){.kind = KIND_INT, .bits = 64}).data &&
        !read_value(text, (struct type){.kind = KIND_UINT, .bits = 64}).data)
        return false;
    return slice_equal(text, slice_of(formatted("%.0f", value)));
}

static bool reads_without_loss(struct slice text, struct type type)
{
    struct slice cell = read_value(text, type);
    struct number number;
    if (!cell.data || !type.bits)
        return cell.data;
    read_number(text, type.comma ? ',' : '.', &number);
    if (number.named)
        return true;
    if (number.whole.size > 1 && number.whole.data[0] == '0')
        return false;
    if (number.plus && number_is_integer(&number))
        return false;
    if (type.kind != KIND_FLOAT)
        return true;

    double value;
    memcpy(&value, cell.data, sizeof value);
    if (number_is_integer(&number))
        return float_holds_integer(value, text);
    return !isinf(value) && (value != 0 || (all_zeros(number.whole) && all_zeros(number.fraction)));
}

static bool all_fit(struct values values, struct type type)
{
    for (size_t i = 0; i < values.count; i++)
        if (!reads_without_loss(values.items[i], type))
            return false;
    return true;
}

static bool all_integers(struct values values)
{
    struct number number;
    for (size_t i = 0; i < values.count; i++)
        if (!read_number(values.items[i], '.', &number) || !number_is_integer(&number))
            return false;
    return true;
}

struct marks_seen find_marks(struct values values, char mark)
{
    struct marks_seen seen = {0};
    struct number number;
    for (size_t i = 0; i < values.count; i++) {
        if (!read_number(values.items[i], mark, &number) || !number.has_mark)
            continue;
        seen.any = true;
        seen.decimal |= number.whole.size < 1 || number.whole.size > 3 ||
                        number.whole.data[0] == '0' || number.fraction.size != 3 ||
                        number.has_exponent;
    }
    return seen;
}

struct orders_seen find_orders(struct values values)
{
    struct orders_seen seen = {.fitting = ORDER_BOTH};
    struct moment moment;
    for (size_t i = 0; i < values.count; i++) {
        if (!read_moment(values.items[i], &moment) || !moment.year_last)
            continue;
        seen.dotted |= moment.dotted;
        seen.undotted |= !moment.dotted;
        if (!moment.dotted)
            seen.fitting &= moment.orders;
    }
    return seen;
}

struct type infer_type(struct values values, bool allow_comma, struct outcome *outcome)
{
    static const struct type candidates[] = {
        {.kind = KIND_BOOL},
        {.kind = KIND_INT, .bits = 64},
        {.kind = KIND_UINT, .bits = 64},
        {.kind = KIND_FLOAT, .bits = 64},
        {.kind = KIND_FLOAT, .bits = 64, .comma = true},
        {.kind = KIND_DATE},
        {.kind = KIND_TIME},
        {.kind = KIND_TIME, .nanoseconds = true},
        {.kind = KIND_TIMESTAMP},
        {.kind = KIND_TIMESTAMP, .nanoseconds = true},
        {.kind = KIND_TIMESTAMP_TZ},
        {.kind = KIND_TIMESTAMP_TZ, .nanoseconds = true},
    };
    struct orders_seen orders = find_orders(values);
    if (orders.dotted && orders.undotted && orders.fitting != ORDER_DMY)
        outcome->unclear = "dotted dates beside ones that may be month-first";
    bool order_known = orders.fitting == ORDER_DMY || orders.fitting == ORDER_MDY;

    for (size_t i = 0; values.count && i < COUNT_OF(candidates); i++) {
        struct type type = candidates[i];
        if (type_has_date(type) && orders.undotted) {
            if (!order_known)
                continue;
            type.order = orders.fitting;
        }
        if (type.kind == KIND_FLOAT && all_integers(values))
            continue;
        if (type.comma && !(allow_comma && find_marks(values, ',').decimal))
            continue;
        if (all_fit(values, type))
            return type;
    }
    return (struct type){.kind = KIND_STRING};
}
