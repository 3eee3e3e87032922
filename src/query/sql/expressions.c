/* The type of each kind of expression, and the operations that compute it. */
#include <stdlib.h>
#include <string.h>

#include "options/type_names.h"
#include "query/sql/expressions.h"
#include "values/utf8.h"

static uint32_t truth(struct binder *binder, enum operation operation, uint32_t a, uint32_t b)
{
    return csvjet_node(binder, operation, plain_type(TYPE_BOOL), a, b);
}

uint32_t csvjet_require(struct binder *binder, uint32_t node, enum type_id id, const char *wanted)
{
    char name[TYPE_TEXT_BYTES];
    node = csvjet_adapt(binder, node, plain_type(id));
    const struct type type = type_of(binder, node);
    if (is_text_type(id) ? holds_text(type)
                         : !holds_text(type) && family_of(type.id) == family_of(id))
        return node;
    return refuse_term(binder, "this needs %s, not %s%s", wanted, csvjet_type_name(name, type),
                       holds_text(type) || is_text_type(id) ? "; use a cast, or set types" : "");
}

static uint32_t number(struct binder *binder, uint32_t node)
{
    return csvjet_require(binder, node, TYPE_INT64, "a number");
}

uint32_t csvjet_require_integer(struct binder *binder, uint32_t node)
{
    node = csvjet_require(binder, node, TYPE_INT64, "a whole number");
    return form_of(type_of(binder, node)) == FORM_integer
               ? node
               : refuse_term(binder, "this needs a whole number that int64 holds");
}

uint32_t csvjet_as_condition(struct binder *binder, uint32_t node)
{
    return csvjet_require(binder, node, TYPE_BOOL, "true or false");
}

static uint32_t date_arithmetic(struct binder *binder, enum term_kind kind, uint32_t date,
                                uint32_t other)
{
    const struct type days = plain_type(TYPE_INT64);
    other = csvjet_adapt(
        binder, other, kind == TERM_SUBTRACT && other != NULL_NODE ? plain_type(TYPE_DATE) : days);
    const struct type type = type_of(binder, other);
    const enum operation operation = kind == TERM_ADD ? OP_add_integers : OP_subtract_integers;
    if (kind == TERM_SUBTRACT && type.id == TYPE_DATE) {
        date = require_finite(binder, date);
        return csvjet_node(binder, operation, days, date, require_finite(binder, other));
    }
    if (kind > TERM_SUBTRACT || !is_integer_type(type.id) || form_of(type) != FORM_integer)
        return refuse_term(
            binder, "a date takes only + and - of whole days or an interval, and - of a date");
    const uint32_t moved = csvjet_node(binder, operation, days, date, other);
    return csvjet_node(binder, OP_check_date, plain_type(TYPE_DATE), moved, moved);
}

static uint32_t decimal_arithmetic(struct binder *binder, enum term_kind kind, uint32_t a,
                                   uint32_t b)
{
    const uint32_t first = type_of(binder, a).scale, second = type_of(binder, b).scale;
    const bool multiplies = kind == TERM_MULTIPLY;
    const uint32_t scale = multiplies ? first + second : MAX(first, second);
    if (scale > MOST_DIGITS)
        return refuse_term(binder, "the product would have over %d decimal places", MOST_DIGITS);
    a = csvjet_as_wide(binder, a, multiplies ? first : scale);
    b = csvjet_as_wide(binder, b, multiplies ? second : scale);
    return csvjet_node(binder, OP_add_wides + (kind - TERM_ADD), decimal_type(scale), a, b);
}

static uint32_t real_arithmetic(struct binder *binder, enum term_kind kind, uint32_t a, uint32_t b)
{
    a = csvjet_as_real(binder, a);
    b = csvjet_as_real(binder, b);
    return csvjet_node(binder, OP_add_reals + (kind - TERM_ADD), plain_type(TYPE_FLOAT64), a, b);
}

/* Each form's OP_add, OP_subtract and so on are in the same order as TERM_ADD, TERM_SUBTRACT and so
 * on, so an operation is found by its offset from the first. */
static uint32_t arithmetic(struct binder *binder, enum term_kind kind, uint32_t a, uint32_t b)
{
    if (type_of(binder, a).id == TYPE_DATE)
        return date_arithmetic(binder, kind, a, b);
    if (type_of(binder, b).id == TYPE_DATE && kind == TERM_ADD)
        return date_arithmetic(binder, kind, b, a);
    a = number(binder, a);
    b = number(binder, b);
    const enum value_form first = form_of(type_of(binder, a)), second = form_of(type_of(binder, b));
    if (first == FORM_integer && second == FORM_integer && kind != TERM_DIVIDE)
        return csvjet_node(binder,
                           kind == TERM_REMAINDER ? OP_take_remainder
                                                  : OP_add_integers + (kind - TERM_ADD),
                           plain_type(TYPE_INT64), a, b);
    if (kind == TERM_REMAINDER)
        return refuse_term(binder, "%% needs integers that int64 holds");
    return first == FORM_real || second == FORM_real || kind == TERM_DIVIDE
               ? real_arithmetic(binder, kind, a, b)
               : decimal_arithmetic(binder, kind, a, b);
}

static uint32_t compare(struct binder *binder, enum term_kind kind, uint32_t a, uint32_t b)
{
    const enum value_form form = form_of(type_of(binder, a));
    if (form == FORM_text && kind == TERM_EQUAL)
        return truth(binder, OP_text_equals, a, b);
    if (form != FORM_integer) {
        a = csvjet_node(binder, form == FORM_text ? OP_order_texts : OP_order_wides,
                        plain_type(TYPE_INT64), a, b);
        b = integer_constant(binder, 0);
    }
    return truth(binder, OP_integer_equals + (kind - TERM_EQUAL), a, b);
}

uint32_t csvjet_compare(struct binder *binder, enum term_kind kind, uint32_t a, uint32_t b)
{
    csvjet_make_comparable(binder, &a, &b);
    return compare(binder, kind, a, b);
}

static uint32_t add_or_subtract(struct binder *binder, const struct term *term, uint32_t a,
                                uint32_t b)
{
    const struct term *interval = term_at(binder, term->b);
    if (interval->kind != TERM_INTERVAL)
        return arithmetic(binder, term->kind, a, b);
    if (term->kind == TERM_SUBTRACT)
        b = arithmetic(binder, TERM_SUBTRACT, integer_constant(binder, 0), b);
    return csvjet_add_interval(binder, a, b, interval->unit);
}

/* `value in (...)`. Literals form a sorted set to search; any other item is compared on its own. */
static uint32_t test_membership(struct binder *binder, uint32_t value, uint32_t first)
{
    const struct term *terms = binder->query->syntax->terms;
    uint32_t *members = NULL, found = NO_NODE;
    size_t count = 0, capacity = 0;
    for (uint32_t item = first; item != NO_TERM && !binder->status; item = terms[item].next) {
        uint32_t a = value, b = binder->node_of_term[item];
        csvjet_make_comparable(binder, &a, &b);
        const struct node member = binder->query->nodes[b];
        if (a != value || member.operation != OP_CONSTANT || member.is_null ||
            form_of(member.type) == FORM_wide) {
            const uint32_t equals = compare(binder, TERM_EQUAL, a, b);
            found = found == NO_NODE ? equals : truth(binder, OP_OR, found, equals);
        } else if (csvjet_grow(&members, &capacity, count + 1, sizeof *members)) {
            members[count++] = b;
        } else {
            csvjet_bind_out_of_memory(binder);
        }
    }
    if (count) {
        const uint32_t among = truth(
            binder, holds_text(type_of(binder, value)) ? OP_text_is_among : OP_integer_is_among,
            value, csvjet_constant_set(binder, members, count));
        found = found == NO_NODE ? among : truth(binder, OP_OR, found, among);
    }
    free(members);
    return binder->status ? NULL_NODE : found;
}

static uint32_t match(struct binder *binder, uint32_t text, uint32_t pattern)
{
    const char *escape = binder->term->text,
               *literal = csvjet_literal_text(binder, pattern, TERM_STRING);
    if (escape)
        pattern = literal ? csvjet_escaped_pattern(binder, literal, *escape)
                          : refuse_term(binder, "with an escape, the pattern must be a literal");
    text = csvjet_require(binder, text, TYPE_STRING, "text");
    return truth(binder, OP_text_is_like, text,
                 csvjet_require(binder, pattern, TYPE_STRING, "text"));
}

static uint32_t aggregate(struct binder *binder, enum fold_kind fold, uint32_t node)
{
    return csvjet_node(binder, OP_AGGREGATE, type_of(binder, node), node, fold);
}

static uint32_t count_values(struct binder *binder, uint32_t node)
{
    const uint32_t is_null = truth(binder, OP_IS_NULL, node, node);
    return aggregate(binder, FOLD_count_integers,
                     csvjet_node(binder, OP_invert, plain_type(TYPE_INT64), is_null, is_null));
}

/* The sum of a number, as a real or a decimal. Values of more than 19 digits are summed in two
 * 64-bit halves, so that only the final total can overflow, never a partial one. */
static uint32_t add_up(struct binder *binder, uint32_t node)
{
    const struct type type = type_of(binder, node), total = decimal_type(type.scale);
    const uint32_t digits_in_64_bits = 19;
    if (form_of(type) == FORM_real) { /* times 1, so that any NaN gets its plain form */
        const uint32_t sum =
            csvjet_node(binder, OP_AGGREGATE, plain_type(TYPE_FLOAT64), node, FOLD_sum_reals);
        return real_arithmetic(binder, TERM_MULTIPLY, sum, integer_constant(binder, 1));
    }
    if (type.precision <= digits_in_64_bits && type.id != TYPE_UINT64)
        return csvjet_node(binder, OP_AGGREGATE, total, csvjet_as_wide(binder, node, type.scale),
                           FOLD_sum_wides);
    const uint32_t low =
        aggregate(binder, FOLD_sum_wides, csvjet_node(binder, OP_take_low_half, total, node, node));
    return csvjet_node(binder, OP_join_halves, total, low,
                       aggregate(binder, FOLD_sum_wides,
                                 csvjet_node(binder, OP_take_high_half, total, node, node)));
}

static uint32_t bind_aggregate(struct binder *binder, enum term_kind kind, uint32_t node)
{
    if (kind == TERM_COUNT)
        return count_values(binder, node);
    if ((kind == TERM_MIN || kind == TERM_MAX) && binder->query->nodes[node].is_vacant)
        return NULL_NODE;                     /* which still passes for any type */
    if (kind == TERM_MIN || kind == TERM_MAX) /* the folds are in the order of enum value_form */
        return aggregate(binder,
                         (kind == TERM_MIN ? FOLD_least_integer : FOLD_greatest_integer) +
                             form_of(type_of(binder, node)),
                         node);
    node = number(binder, node);
    const uint32_t total = add_up(binder, node);
    if (kind == TERM_AVG)
        return real_arithmetic(binder, TERM_DIVIDE, total, count_values(binder, node));
    return form_of(type_of(binder, node)) == FORM_integer
               ? csvjet_node(binder, OP_wide_to_integer, plain_type(TYPE_INT64), total, total)
               : total;
}

static uint32_t bind_leaf(struct binder *binder, const struct term *term)
{
    switch (term->kind) {
    case TERM_ALIAS:
        return binder->node_of_term[term->a];
    case TERM_NUMBER:
        return csvjet_number_literal(binder, term->text);
    case TERM_STRING:
    case TERM_TYPED:
        if (!is_valid_utf8((struct cursor){(const uint8_t *)term->text,
                                           (const uint8_t *)strchr(term->text, '\0')}))
            return refuse_term(binder, "this is not UTF-8");
        return csvjet_adapt(
            binder,
            csvjet_constant(binder, plain_type(TYPE_STRING), term->text, strlen(term->text)),
            plain_type(term->kind == TERM_TYPED ? term->a : TYPE_STRING));
    default:
        return NULL_NODE;
    }
}

uint32_t csvjet_bind_term(struct binder *binder)
{
    const struct term *term = binder->term;
    if (term->kind < TERM_NEGATE)
        return bind_leaf(binder, term);
    if (term->a == NO_TERM)
        return aggregate(binder, FOLD_count_integers, integer_constant(binder, 1));
    uint32_t a = binder->node_of_term[term->a], b = binder->node_of_term[term->b];
    const bool compares_order = term->kind == TERM_LESS || term->kind == TERM_AT_MOST;
    if (compares_order || term->kind == TERM_MIN || term->kind == TERM_MAX)
        note_ordering(binder, a, term);
    if (compares_order)
        note_ordering(binder, b, term);
    switch (term->kind) {
    case TERM_NEGATE:
        a = number(binder, a);
        return arithmetic(binder, TERM_MULTIPLY, a, integer_constant(binder, -1));
    case TERM_NOT:
        a = csvjet_as_condition(binder, a);
        return truth(binder, OP_invert, a, a);
    case TERM_IS_NULL:
        return truth(binder, OP_IS_NULL, a, a);
    case TERM_EQUAL:
    case TERM_LESS:
    case TERM_AT_MOST:
        return csvjet_compare(binder, term->kind, a, b);
    case TERM_ADD:
    case TERM_SUBTRACT:
        return add_or_subtract(binder, term, a, b);
    case TERM_PAIR:
        return NULL_NODE;
    case TERM_CASE:
    case TERM_COALESCE:
    case TERM_NULLIF:
        return csvjet_bind_choice(binder);
    case TERM_CAST:
        return csvjet_convert(binder, a, term->type);
    case TERM_EXTRACT:
        return csvjet_extract(binder, term->unit, a);
    case TERM_INTERVAL:
        return csvjet_require_integer(binder, a);
    case TERM_AND:
    case TERM_OR:
        a = csvjet_as_condition(binder, a);
        return truth(binder, term->kind == TERM_AND ? OP_AND : OP_OR, a,
                     csvjet_as_condition(binder, b));
    case TERM_LIKE:
        return match(binder, a, b);
    case TERM_IN:
        return test_membership(binder, a, term->b);
    default:
        return term->kind >= TERM_COUNT ? bind_aggregate(binder, term->kind, a)
               : term->kind >= TERM_ABS ? csvjet_bind_function(binder, a, b)
                                        : arithmetic(binder, term->kind, a, b);
    }
}
