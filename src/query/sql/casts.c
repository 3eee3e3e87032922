/* The conversions that operators make of their operands. */
#include "options/type_names.h"
#include "query/sql/expressions.h"

uint32_t csvjet_adapt(struct binder *binder, uint32_t node, struct type other)
{
    const char *text = csvjet_literal_text(binder, node, TERM_STRING);
    char name[TYPE_TEXT_BYTES];
    if (holds_text(other))
        return node;
    if (binder->query->nodes[node].is_vacant)
        return csvjet_constant(binder, other, NULL, 0);
    const uint32_t read = text ? csvjet_literal_beside(binder, other, text) : node;
    other.modifiers = 0;
    return read != NO_NODE
               ? read
               : refuse_term(binder, "'%s' is no %s%s", text, csvjet_type_name(name, other),
                             family_of(other.id) == NOT_DATE ? "; write dates as YYYY-MM-DD" : "");
}

/* A literal is parsed again from its text as type `id`, so that it is rounded only once, and to the
 * precision of the other operand. */
static uint32_t as_float(struct binder *binder, uint32_t number, enum type_id id)
{
    const struct type type = type_of(binder, number), real = plain_type(TYPE_FLOAT64);
    const char *text = csvjet_literal_text(binder, number, TERM_NUMBER);
    const uint32_t read = text ? csvjet_literal(binder, plain_type(id), text) : NO_NODE;
    if (read != NO_NODE || form_of(type) == FORM_real)
        return read != NO_NODE ? read : number;
    if (form_of(type) == FORM_integer)
        return csvjet_node(binder, OP_integer_to_real, real, number, number);
    const uint32_t digits = csvjet_node(binder, OP_wide_to_real, real, number, number);
    return type.scale ? csvjet_node(binder, OP_divide_reals, real, digits,
                                    csvjet_real_power(binder, type.scale))
                      : digits;
}

uint32_t csvjet_as_real(struct binder *binder, uint32_t number)
{
    return as_float(binder, number, TYPE_FLOAT64);
}

static uint32_t widen_and_multiply(struct binder *binder, uint32_t node, struct wide factor,
                                   struct type result)
{
    if (form_of(type_of(binder, node)) == FORM_integer)
        node = csvjet_node(binder, OP_integer_to_wide, decimal_type(0), node, node);
    if (compare_wides(factor, wide_of(1)) == 0)
        return node;
    return csvjet_node(binder, OP_multiply_wides, result, node,
                       csvjet_constant(binder, decimal_type(0), &factor, sizeof factor));
}

uint32_t csvjet_as_wide(struct binder *binder, uint32_t exact, uint32_t scale)
{
    return widen_and_multiply(binder, exact, ten_to_the(scale - type_of(binder, exact).scale),
                              decimal_type(scale));
}

static int64_t nanoseconds_in_unit(struct type type)
{
    return type.id == TYPE_DATE ? 86400000000000 : type.modifiers & IN_NANOSECONDS ? 1 : 1000;
}

static uint32_t comparable_with(struct binder *binder, uint32_t node, struct type other)
{
    const struct type own = type_of(binder, node);
    if (is_float_type(own.id) || is_float_type(other.id)) {
        node = as_float(binder, node, other.id == TYPE_FLOAT32 ? TYPE_FLOAT32 : TYPE_FLOAT64);
        return csvjet_node(binder, OP_rank_real, plain_type(TYPE_INT64), node, node);
    }
    if (form_of(own) == FORM_wide || form_of(other) == FORM_wide)
        return csvjet_as_wide(binder, node, MAX(own.scale, other.scale));
    if ((own.id == TYPE_DATE || other.id == TYPE_DATE) &&
        !((own.modifiers | other.modifiers) & IN_NANOSECONDS))
        return own.id == TYPE_DATE ? csvjet_convert(binder, node, plain_type(other.id)) : node;
    if (nanoseconds_in_unit(own) != nanoseconds_in_unit(other))
        return widen_and_multiply(binder, node, wide_of(nanoseconds_in_unit(own)), decimal_type(0));
    return node;
}

void csvjet_make_comparable(struct binder *binder, uint32_t *a, uint32_t *b)
{
    char names[2][TYPE_TEXT_BYTES];
    *a = csvjet_adapt(binder, *a, type_of(binder, *b));
    *b = csvjet_adapt(binder, *b, type_of(binder, *a));
    const struct type first = type_of(binder, *a), second = type_of(binder, *b);
    if (holds_text(first) && holds_text(second))
        return;
    if (holds_text(first) || holds_text(second) || family_of(first.id) != family_of(second.id)) {
        *a = *b = refuse_term(binder, "%s cannot be compared with %s%s",
                              csvjet_type_name(names[0], first), csvjet_type_name(names[1], second),
                              holds_text(first) || holds_text(second)
                                  ? "; put text in single quotes, or set types"
                                  : "");
        return;
    }
    *a = comparable_with(binder, *a, second);
    *b = comparable_with(binder, *b, first);
}
