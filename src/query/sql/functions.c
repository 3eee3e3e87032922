/* The functions of numbers and of text. */
#include <stdlib.h>

#include "query/expr/row_loops.h"
#include "query/sql/expressions.h"

static uint32_t absolute(struct binder *binder, uint32_t number)
{
    const struct type type = type_of(binder, number);
    return form_of(type) == FORM_integer
               ? unary_node(binder, OP_absolute_integer, plain_type(TYPE_INT64), number)
               : unary_node(binder,
                            form_of(type) == FORM_real ? OP_absolute_real : OP_absolute_wide, type,
                            number);
}

/* Only the digits that are dropped decide, so 0.145 goes to 0.1, never by 0.15 to 0.2. */
static uint32_t round_exactly(struct binder *binder, uint32_t number, int64_t places)
{
    const struct type type = type_of(binder, number),
                      result = decimal_type((uint32_t)MAX(places, 0));
    if (places >= type.scale)
        return number;
    uint32_t rounded = csvjet_as_wide(binder, number, type.scale);
    if (type.scale - places > MOST_DIGITS)
        rounded = csvjet_node(binder, OP_multiply_wides, result, rounded,
                              csvjet_as_wide(binder, integer_constant(binder, 0), 0));
    else
        rounded = csvjet_node(binder, OP_nearest_wide_quotient, result, rounded,
                              csvjet_wide_power(binder, (uint32_t)(type.scale - places)));
    if (places < 0)
        rounded = csvjet_node(binder, OP_multiply_wides, result, rounded,
                              csvjet_wide_power(binder, (uint32_t)-places));
    return form_of(type) == FORM_integer
               ? unary_node(binder, OP_wide_to_integer, plain_type(TYPE_INT64), rounded)
               : rounded;
}

/* The places decide a decimal's type, so they must be known now. `given` may be NO_NODE. */
static uint32_t round_number(struct binder *binder, uint32_t number, uint32_t given)
{
    int64_t places = 0;
    if (given != NO_NODE) {
        const struct node *constant = &binder->query->nodes[given];
        const bool is_known = constant->operation == OP_CONSTANT && !constant->is_null &&
                              constant->type.id == TYPE_INT64;
        if (is_known)
            memcpy(&places, binder->query->constants.data + constant->a, sizeof places);
        if (!is_known || places < -MOST_DIGITS || places > MOST_DIGITS)
            return refuse_term(binder,
                               "the places must be written as a whole number from -%d to %d",
                               MOST_DIGITS, MOST_DIGITS);
    }
    if (form_of(type_of(binder, number)) != FORM_real)
        return round_exactly(binder, number, places);
    return csvjet_node(binder, places < 0 ? OP_round_to_multiple : OP_round_to_places,
                       plain_type(TYPE_FLOAT64), number,
                       csvjet_real_power(binder, (uint32_t)llabs(places)));
}

/* Binary has no characters until a cast has checked it. */
static uint32_t require_characters(struct binder *binder, uint32_t node)
{
    return type_of(binder, node).id == TYPE_BINARY
               ? refuse_term(binder, "this needs text, not binary; cast it to varchar")
               : csvjet_require(binder, node, TYPE_STRING, "text");
}

static uint32_t as_text(struct binder *binder, uint32_t node)
{
    return holds_text(type_of(binder, node))
               ? require_characters(binder, node)
               : csvjet_convert(binder, node, plain_type(TYPE_STRING));
}

/* The start and the length travel as the halves of one wide. */
static uint32_t substring_bounds(struct binder *binder, uint32_t bounds)
{
    const struct term *pair = term_at(binder, bounds);
    const bool has_length = pair->kind == TERM_PAIR;
    const uint32_t start =
        csvjet_require_integer(binder, binder->node_of_term[has_length ? pair->a : bounds]);
    return csvjet_node(binder, OP_pair_integers, decimal_type(0), start,
                       has_length ? csvjet_require_integer(binder, binder->node_of_term[pair->b])
                                  : integer_constant(binder, INT64_MAX));
}

/* `characters` may be NO_NODE. */
static uint32_t trim(struct binder *binder, enum term_kind kind, uint32_t text, uint32_t characters)
{
    const struct type type = plain_type(TYPE_STRING);
    characters = characters == NO_NODE
                     ? csvjet_constant(binder, plain_type(TYPE_BINARY), &(uint8_t){ANY_SPACE}, 1)
                     : require_characters(binder, characters);
    if (kind != TERM_TRIM_END)
        text = csvjet_node(binder, OP_trim_start, type, text, characters);
    return kind == TERM_TRIM_START ? text
                                   : csvjet_node(binder, OP_trim_end, type, text, characters);
}

uint32_t csvjet_bind_function(struct binder *binder, uint32_t a, uint32_t b)
{
    const struct term *term = binder->term;
    const struct type text = plain_type(TYPE_STRING);
    b = term->a == term->b ? NO_NODE : b;
    a = term->kind <= TERM_ROUND         ? csvjet_require(binder, a, TYPE_INT64, "a number")
        : term->kind == TERM_CONCATENATE ? as_text(binder, a)
                                         : require_characters(binder, a);
    switch (term->kind) {
    case TERM_ABS:
        return absolute(binder, a);
    case TERM_ROUND:
        return round_number(binder, a, b);
    case TERM_CONCATENATE:
        return csvjet_node(binder, OP_concatenate, text, a, as_text(binder, b));
    case TERM_SUBSTRING:
        return csvjet_node(binder, OP_take_characters, text, a, substring_bounds(binder, term->b));
    case TERM_LOWER:
    case TERM_UPPER:
        return csvjet_load_case_tables()
                   ? unary_node(binder, term->kind == TERM_LOWER ? OP_lower : OP_upper, text, a)
                   : refuse_term(
                         binder,
                         "this needs the C library's C.UTF-8 locale, which could not be loaded");
    case TERM_LENGTH:
        return unary_node(binder, OP_text_length, plain_type(TYPE_INT64), a);
    default:
        return trim(binder, term->kind, a, b);
    }
}
