/* Inference by trial: a column gets the first type that reads every value without loss. */
#include "reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DECIMAL_DIGITS = 38,
    UNCHECKED_DIGITS = 17,
    /* The library does not tell apart more places than these. */
    COUNTED_PLACES = 254
};

static bool all_fit(struct values values, struct type type)
{
    for (size_t i = 0; i < values.count; i++)
        if (!read_value(values.items[i], type).data)
            return false;
    return true;
}

/* What a column's values are when they are read with one decimal mark. */
struct reading {
    bool fails;
    bool grouped, has_point, has_comma;
    bool has_lone_group; /* as in 1,234, for which a decimal keeps room for six digits */
    bool proves_comma;   /* some value is not likely to be anything but a number with that mark */
    bool has_integer, has_fraction, has_bare_exponent, has_named;
    bool changes, changes_if_checked; /* as float64 */
    int fewest_places, most_places;
};

static struct slice significant_digits(const struct number *number)
{
    struct text all = {0};
    text_add(&all, number->whole);
    text_add(&all, number->fraction);
    struct slice digits = text_slice(&all);
    while (digits.size && digits.data[0] == '0')
        digits = (struct slice){digits.data + 1, digits.size - 1};
    return digits;
}

static bool prints_back(double value, const struct number *number, struct slice digits)
{
    const int exponent = (int)digits.size - 1 - (int)number->fraction.size + number->exponent;
    const char *expected =
        formatted("%c.%.*se%+03d", digits.data[0], (int)digits.size - 1, digits.data + 1, exponent);
    return strcmp(formatted("%#.*e", (int)digits.size - 1, fabs(value)), expected) == 0;
}

static void try_as_float(struct reading *reading, struct slice text, const struct number *number,
                         char mark)
{
    const struct slice digits = significant_digits(number);
    const struct type type = {.kind = KIND_FLOAT, .bits = 64, .comma = mark == ','};
    double value;
    memcpy(&value, read_value(text, type).data, sizeof value);
    if (!digits.size)
        return;
    if (isinf(value) || value == 0)
        reading->fails = true;
    else if (!prints_back(value, number, digits))
        *(number_is_integer(number) || digits.size > UNCHECKED_DIGITS
              ? &reading->changes
              : &reading->changes_if_checked) = true;
}

static bool is_address(struct slice text)
{
    const char *at = formatted("%.*s", (int)text.size, text.data);
    at += strspn(at, "+-");
    for (int part = 0; part < 4; part++) {
        char *end;
        if (*at == '0' || strtol(at, &end, 10) > 255 || *end != (part < 3 ? '.' : '\0'))
            return false;
        at = end + 1;
    }
    return true;
}

static void add_to_reading(struct reading *reading, struct slice spelled, char mark,
                           bool allow_comma)
{
    const struct slice text = without_groups(spelled, mark);
    const size_t groups = spelled.size - text.size;
    struct number number;
    reading->fails |= !read_number(text, mark, &number) ||
                      (number.whole.size > 1 && number.whole.data[0] == '0') ||
                      (number.plus && number_is_integer(&number) && groups != 1);
    reading->has_named |= number.named;
    if (reading->fails || number.named)
        return;
    /* So long an integer passes for a float, as inf does, if that keeps every digit. */
    reading->has_named |= number.whole.size > COUNTED_PLACES;
    reading->grouped |= groups > 0;
    reading->has_lone_group |= groups == 1 && !number.has_mark;
    reading->has_point |= slice_has(spelled, '.');
    reading->has_comma |= slice_has(spelled, ',');
    if (groups ? groups > 1 || number.has_mark : allow_comma && number.has_mark)
        reading->proves_comma |=
            groups ? !is_address(spelled) : find_marks((struct values){&spelled, 1}, ',').decimal;
    reading->has_integer |= number_is_integer(&number);
    reading->has_fraction |= number.has_mark || number.has_exponent_sign;
    reading->has_bare_exponent |= number.has_exponent && !number.has_mark;

    int places = (int)number.fraction.size - number.exponent;
    places = places < 0 ? 0 : places;
    if (places > reading->most_places)
        reading->most_places = places;
    if (places < reading->fewest_places && !number_is_integer(&number))
        reading->fewest_places = places;
    try_as_float(reading, text, &number, mark);
}

static struct reading read_all(struct values values, char mark, bool allow_comma)
{
    struct reading reading = {.fewest_places = COUNTED_PLACES};
    for (size_t i = 0; i < values.count && !reading.fails; i++)
        add_to_reading(&reading, values.items[i], mark, allow_comma);
    return reading;
}

static struct type infer_number_type(struct values values, bool allow_comma, bool in_semicolons)
{
    const struct type text = {.kind = KIND_STRING};
    const struct reading point = read_all(values, '.', allow_comma);
    const struct reading comma = read_all(values, ',', allow_comma);
    const struct reading *reading = point.fails ? &comma : &point;
    if (reading->fails || (point.fails && !comma.proves_comma))
        return text;
    if (!point.fails && !comma.fails && (point.has_comma || (point.has_point && in_semicolons)))
        return text;
    if (reading->has_bare_exponent && reading->has_integer && !reading->has_fraction)
        return text;

    struct type type = {.bits = 64, .comma = point.fails, .grouped = reading->grouped};
    if (reading->has_fraction || reading->has_bare_exponent || reading->has_named) {
        const bool places_vary =
            !is_reading_dump() && reading->fewest_places < reading->most_places;
        type.kind = KIND_FLOAT;
        if (!reading->changes && (!reading->changes_if_checked || places_vary))
            return type;
    } else {
        type.kind = KIND_INT;
        if (all_fit(values, type))
            return type;
        type.kind = KIND_UINT;
        if (all_fit(values, type))
            return type;
    }
    type.kind = KIND_DECIMAL;
    type.precision = DECIMAL_DIGITS;
    type.scale = reading->most_places;
    return type.scale <= DECIMAL_DIGITS - (reading->has_lone_group ? 6 : 0) && all_fit(values, type)
               ? type
               : text;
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

struct type infer_type(struct values values, bool allow_comma, bool in_semicolons,
                       struct outcome *outcome)
{
    static const struct type candidates[] = {
        {.kind = KIND_BOOL},         {.kind = KIND_DATE},
        {.kind = KIND_TIME},         {.kind = KIND_TIME, .nanoseconds = true},
        {.kind = KIND_TIMESTAMP},    {.kind = KIND_TIMESTAMP, .nanoseconds = true},
        {.kind = KIND_TIMESTAMP_TZ}, {.kind = KIND_TIMESTAMP_TZ, .nanoseconds = true},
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
        if (all_fit(values, type))
            return type;
    }
    return values.count ? infer_number_type(values, allow_comma, in_semicolons)
                        : (struct type){.kind = KIND_STRING};
}
