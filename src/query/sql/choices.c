/* case, coalesce and nullif, and the one type that their branches share. */
#include <stdlib.h>

#include "options/type_names.h"
#include "query/sql/expressions.h"

static struct type common_type(struct binder *binder, struct type a, struct type b)
{
    char names[2][TYPE_TEXT_BYTES];
    if (family_of(a.id) != family_of(b.id)) {
        (void)refuse_term(binder, "%s and %s have no common type; cast one of them",
                          csvjet_type_name(names[0], a), csvjet_type_name(names[1], b));
        return a;
    }
    a.modifiers =
        ((a.modifiers | b.modifiers) & IN_NANOSECONDS) | (a.modifiers & b.modifiers & CATEGORICAL);
    if (a.id == b.id && a.precision == b.precision && a.scale == b.scale && a.bytes == b.bytes &&
        a.characters == b.characters)
        return a;
    if (holds_text(a))
        return plain_type(a.id == TYPE_BINARY || b.id == TYPE_BINARY ? TYPE_BINARY : TYPE_STRING);
    if (family_of(a.id) == NOT_DATE)
        return (struct type){.id = MAX(a.id, b.id), .modifiers = a.modifiers};
    return form_of(a) == FORM_real || form_of(b) == FORM_real ? plain_type(TYPE_FLOAT64)
           : form_of(a) == FORM_wide || form_of(b) == FORM_wide
               ? decimal_type(MAX(a.scale, b.scale))
               : plain_type(TYPE_INT64);
}

/* A null or a string literal takes its type from the others. */
static bool has_own_type(const struct binder *binder, uint32_t node)
{
    return !binder->query->nodes[node].is_vacant && !csvjet_literal_text(binder, node, TERM_STRING);
}

void csvjet_unify(struct binder *binder, uint32_t *nodes, size_t count)
{
    size_t first = 0;
    while (first + 1 < count && !has_own_type(binder, nodes[first]))
        first++;
    struct type type = type_of(binder, nodes[first]);
    for (size_t i = 0; i < count; i++) {
        nodes[i] = csvjet_adapt(binder, nodes[i], type);
        type = common_type(binder, type, type_of(binder, nodes[i]));
    }
    for (size_t i = 0; i < count; i++)
        nodes[i] = csvjet_convert(binder, nodes[i], type);
}

/* The values have one type. If neither has a value, the result too passes for any type. */
static uint32_t either(struct binder *binder, uint32_t condition, uint32_t value,
                       uint32_t otherwise)
{
    const struct type type = type_of(binder, value);
    if (binder->query->nodes[value].is_vacant && binder->query->nodes[otherwise].is_vacant)
        return value;
    if (condition == NO_NODE)
        return csvjet_node(binder, OP_coalesce, type, value, otherwise);
    return csvjet_node(binder, OP_otherwise, type,
                       csvjet_node(binder, OP_when, type, condition, value), otherwise);
}

uint32_t csvjet_choose(struct binder *binder, uint32_t condition, uint32_t value,
                       uint32_t otherwise)
{
    uint32_t values[] = {value, otherwise};
    csvjet_unify(binder, values, COUNT_OF(values));
    return either(binder, csvjet_as_condition(binder, condition), values[0], values[1]);
}

/* The branches are the `a` of the term and of each pair below it, and then the last `b`. */
static uint32_t bind_branches(struct binder *binder, const struct term *term)
{
    const uint32_t *node_of_term = binder->node_of_term;
    const bool is_case = term->kind == TERM_CASE;
    size_t count = 1;
    for (uint32_t rest = term->b; term_at(binder, rest)->kind == TERM_PAIR;
         rest = term_at(binder, rest)->b)
        count++;
    uint32_t *conditions = calloc(2 * count + 1, sizeof *conditions);
    if (!conditions)
        return csvjet_bind_out_of_memory(binder);
    uint32_t *values = conditions + count;
    for (size_t i = 0; i < count; i++, term = term_at(binder, term->b)) {
        const struct term *branch = term_at(binder, term->a);
        conditions[i] = is_case ? csvjet_as_condition(binder, node_of_term[branch->a]) : NO_NODE;
        values[i] = node_of_term[is_case ? branch->b : term->a];
        values[count] = node_of_term[term->b];
    }
    csvjet_unify(binder, values, count + 1);
    uint32_t result = values[count];
    while (count--)
        result = either(binder, conditions[count], values[count], result);
    free(conditions);
    return result;
}

uint32_t csvjet_bind_choice(struct binder *binder)
{
    const struct term *term = binder->term;
    if (term->kind != TERM_NULLIF)
        return bind_branches(binder, term);
    const uint32_t value = binder->node_of_term[term->a];
    return csvjet_choose(binder,
                         csvjet_compare(binder, TERM_EQUAL, value, binder->node_of_term[term->b]),
                         NULL_NODE, value);
}

/* A choice or a trim of numbers that stayed text would be ordered as wrongly as they are. */
void csvjet_note_ordering(struct binder *binder, uint32_t node, const struct term *term)
{
    struct node *nodes = binder->query->nodes;
    if (nodes[node].ordered_by)
        return;
    nodes[node].ordered_by = term;
    for (size_t i = holds_text(nodes[node].type) ? node : 0; i; i--) {
        const enum operation operation = nodes[i].operation;
        const bool passes_both = operation == OP_otherwise || operation == OP_coalesce,
                   passes_a = passes_both || operation == OP_trim_start || operation == OP_trim_end;
        if (nodes[i].ordered_by == term && passes_a && !nodes[nodes[i].a].ordered_by)
            nodes[nodes[i].a].ordered_by = term;
        if (nodes[i].ordered_by == term && (passes_both || operation == OP_when) &&
            !nodes[nodes[i].b].ordered_by)
            nodes[nodes[i].b].ordered_by = term;
    }
}
