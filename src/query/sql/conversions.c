/* Casts. A value that does not convert gets the mark of an overflow, so it is an error only where
 * it is used. */
#include "options/type_names.h"
#include "query/expr/row_loops.h"
#include "query/sql/expressions.h"

/* Whether only the way in which their fields are read can differ. */
static bool hold_same_values(struct type a, struct type b)
{
    return a.id == b.id && a.precision == b.precision && a.scale == b.scale && a.bytes == b.bytes &&
           !((a.modifiers ^ b.modifiers) & (IN_NANOSECONDS | CATEGORICAL));
}

/* Rounds a number to a decimal of up to 38 digits. A half goes away from zero. */
static uint32_t to_scale(struct binder *binder, uint32_t node, uint32_t scale)
{
    const struct type from = type_of(binder, node), real = plain_type(TYPE_FLOAT64);
    if (form_of(from) == FORM_real) {
        node = csvjet_node(binder, OP_multiply_reals, real, node, csvjet_real_power(binder, scale));
        node = csvjet_node(binder, OP_round_to_places, real, node, csvjet_real_power(binder, 0));
        return unary_node(binder, OP_real_to_wide, decimal_type(scale), node);
    }
    return from.scale <= scale ? csvjet_as_wide(binder, node, scale)
                               : csvjet_node(binder, OP_nearest_wide_quotient, decimal_type(scale),
                                             node, csvjet_wide_power(binder, from.scale - scale));
}

static uint32_t to_integer(struct binder *binder, uint32_t node, struct type type)
{
    const struct type from = type_of(binder, node), int64 = plain_type(TYPE_INT64);
    if (form_of(from) == FORM_real) /* whose halves DuckDB and PostgreSQL round to even */
        node = unary_node(binder, OP_real_to_wide, decimal_type(0),
                          unary_node(binder, OP_round_to_even, plain_type(TYPE_FLOAT64), node));
    if (type.id == TYPE_UINT64)
        return unary_node(binder, OP_require_unsigned, type, to_scale(binder, node, 0));
    if (form_of(from) != FORM_integer)
        node = unary_node(binder, OP_wide_to_integer, int64, to_scale(binder, node, 0));
    const bool is_signed = type.id <= TYPE_INT64;
    const int64_t most = (int64_t)(UINT64_MAX >> (64 - 8 * csvjet_type_width(type) + is_signed));
    if (type.id != TYPE_INT64)
        node = node_with_integer(binder, OP_require_at_least, int64, node, is_signed ? ~most : 0);
    return type.id == TYPE_INT64 && form_of(from) != FORM_integer
               ? node
               : node_with_integer(binder, OP_require_at_most, type, node, most);
}

/* From a number or a truth, to either. */
static uint32_t convert_number(struct binder *binder, uint32_t node, struct type type)
{
    if (type.id == TYPE_BOOL)
        return unary_node(binder, OP_invert, type,
                          csvjet_compare(binder, TERM_EQUAL, node, integer_constant(binder, 0)));
    if (is_integer_type(type.id))
        return to_integer(binder, node, type);
    node =
        is_float_type(type.id) ? csvjet_as_real(binder, node) : to_scale(binder, node, type.scale);
    if (hold_same_values(type_of(binder, node), type))
        return node;
    if (type.id == TYPE_DECIMAL)
        return csvjet_node(binder, OP_require_smaller, type, node,
                           csvjet_wide_power(binder, type.precision));
    return type.id == TYPE_FLOAT32
               ? unary_node(binder, OP_narrow_real, type, node)
               : csvjet_node(binder, OP_multiply_reals, type, node, csvjet_real_power(binder, 0));
}

/* Between dates, times and timestamps. A time with no zone counts as UTC. */
static uint32_t convert_moment(struct binder *binder, uint32_t node, struct type type)
{
    const int64_t from = ticks_a_day(type_of(binder, node)), to = ticks_a_day(type);
    const struct type step = type.id == TYPE_TIME ? plain_type(TYPE_INT64) : type;
    if (type.id == TYPE_DATE)
        return unary_node(
            binder, OP_check_date, type,
            node_with_integer(binder, OP_quotient_down, plain_type(TYPE_INT64), node, from));
    if (type.id == TYPE_TIME)
        node = require_finite(binder, node);
    node = from <= to ? node_with_integer(binder, OP_multiply_integers, step, node, to / from)
                      : node_with_integer(binder, OP_nearest_quotient, step, node, from / to);
    return type.id == TYPE_TIME ? node_with_integer(binder, OP_remainder_down, type, node, to)
                                : node;
}

/* Exact numbers are read as decimals of 38 digits, and then narrowed. */
static uint32_t convert_text(struct binder *binder, uint32_t node, struct type type)
{
    const bool is_exact = is_integer_type(type.id) || type.id == TYPE_DECIMAL;
    const struct type read = is_exact ? decimal_type(type.scale) : type;
    const char *literal = csvjet_literal_text(binder, node, TERM_STRING);
    union {
        integer_form integer;
        real_form real;
        wide_form wide;
    } value;
    const uint8_t *bytes = (const uint8_t *)literal;
    /* A literal is read now, so that a device can run the query. */
    node =
        literal && !csvjet_read_text((struct cursor){bytes, bytes + strlen(literal)}, read, &value)
            ? csvjet_constant(binder, read, &value, value_size(read))
            : unary_node(binder, OP_read_text, read, node);
    return is_exact ? convert_number(binder, node, type) : node;
}

uint32_t csvjet_convert(struct binder *binder, uint32_t node, struct type type)
{
    const struct type from = type_of(binder, node);
    const uint32_t families = family_of(from.id) | family_of(type.id);
    char names[2][TYPE_TEXT_BYTES];
    if (hold_same_values(from, type))
        return node;
    if (binder->query->nodes[node].is_vacant)
        return csvjet_constant(binder, type, NULL, 0);
    if (holds_text(type))
        return unary_node(binder,
                          !holds_text(from)        ? OP_spell
                          : from.id == TYPE_BINARY ? OP_require_utf8
                                                   : OP_same_text,
                          type, node);
    if (holds_text(from))
        return convert_text(binder, node, type);
    if (!(families & (NOT_DATE | NOT_TIME)))
        return convert_number(binder, node, type);
    if (families == NOT_DATE || families == NOT_TIME ||
        (type.id == TYPE_TIME && from.id > TYPE_DATE))
        return convert_moment(binder, node, type);
    return refuse_term(binder, "%s cannot be cast to %s", csvjet_type_name(names[0], from),
                       csvjet_type_name(names[1], type));
}
