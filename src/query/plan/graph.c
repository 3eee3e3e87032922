/* Looking into expressions, and making new ones of them. A chain such as a + b + c + ... can be of
 * any depth, so nothing here recurses. */
#include <stdlib.h>

#include "query/plan/planner.h"

void csvjet_begin_walk(struct planner *planner)
{
    csvjet_check_binder(planner);
    csvjet_plan_grow(planner, &planner->notes, &planner->note_capacity, planner->query->node_count,
                     sizeof *planner->notes);
    planner->walk++;
}

static void visit(struct planner *planner, struct node_list *found, uint32_t node)
{
    if (note_of(planner, node) != NO_NODE)
        return;
    set_note(planner, node, node);
    csvjet_append(planner, found, node);
}

struct node_list csvjet_nodes_within(struct planner *planner, struct node_list roots)
{
    struct node_list found = {0};
    csvjet_begin_walk(planner);
    for (uint32_t i = 0; i < roots.count; i++)
        visit(planner, &found, roots.items[i]);
    for (uint32_t i = 0; i < found.count; i++) {
        const struct node *node = node_at(planner, found.items[i]);
        if (node->operation >= OP_AND) {
            visit(planner, &found, node->a);
            visit(planner, &found, node->b);
        }
    }
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, csvjet_compare_indexes);
    return found;
}

struct node_list csvjet_find_within(struct planner *planner, struct node_list roots,
                                    enum operation operation)
{
    struct node_list nodes = csvjet_nodes_within(planner, roots);
    const uint32_t count = nodes.count;
    nodes.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (node_at(planner, nodes.items[i])->operation == operation)
            nodes.items[nodes.count++] = nodes.items[i];
    return nodes;
}

struct node_list csvjet_substitute(struct planner *planner, struct node_list roots,
                                   struct node_list from, struct node_list to)
{
    struct binder *binder = &planner->binder;
    const struct term *current = binder->term;
    /* This leaves each of them with itself as its note, which becomes what stands for it. */
    const struct node_list nodes = csvjet_nodes_within(planner, roots);
    for (uint32_t i = 0; i < from.count; i++)
        if (node_at(planner, from.items[i])->operation != OP_CONSTANT)
            set_note(planner, from.items[i], to.items[i]);
    for (uint32_t i = 0; i < nodes.count; i++) {
        const struct node old = *node_at(planner, nodes.items[i]);
        if (old.operation < OP_AND || note_of(planner, nodes.items[i]) != nodes.items[i])
            continue;
        const uint32_t a = note_of(planner, old.a), b = note_of(planner, old.b);
        binder->term = old.term;
        if (a != old.a || b != old.b)
            set_note(planner, nodes.items[i], csvjet_node(binder, old.operation, old.type, a, b));
    }
    binder->term = current;
    csvjet_check_binder(planner);
    struct node_list result = {0};
    for (uint32_t i = 0; i < roots.count; i++)
        csvjet_append(planner, &result, note_of(planner, roots.items[i]));
    return result;
}

struct node_list csvjet_split(struct planner *planner, uint32_t node, enum operation connective)
{
    struct node_list pending = {0}, parts = {0};
    csvjet_begin_walk(planner);
    for (visit(planner, &pending, node); pending.count;) {
        const uint32_t top = pending.items[--pending.count];
        if (node_at(planner, top)->operation != connective) {
            csvjet_append(planner, &parts, top);
            continue;
        }
        visit(planner, &pending, node_at(planner, top)->b);
        visit(planner, &pending, node_at(planner, top)->a);
    }
    return parts;
}

static uint32_t make_truth(struct planner *planner, enum operation operation, uint32_t a,
                           uint32_t b)
{
    return csvjet_node(&planner->binder, operation, plain_type(TYPE_BOOL), a, b);
}

uint32_t csvjet_connect(struct planner *planner, struct node_list truths, enum operation connective)
{
    uint32_t whole = NO_NODE;
    for (uint32_t i = 0; i < truths.count; i++)
        whole = i ? make_truth(planner, connective, whole, truths.items[i]) : truths.items[i];
    return whole;
}

bool csvjet_is_equality(const struct planner *planner, uint32_t condition, uint32_t sides[2])
{
    const struct node *node = node_at(planner, condition);
    if (node->operation != OP_integer_equals && node->operation != OP_text_equals)
        return false;
    if (node_at(planner, node->a)->operation == OP_order_wides) /* which is compared with 0 */
        node = node_at(planner, node->a);
    sides[0] = node->a;
    sides[1] = node->b;
    return true;
}

bool csvjet_never_fails(enum operation operation)
{
    static const enum operation sound[] = {OP_AND,
                                           OP_OR,
                                           OP_IS_NULL,
                                           OP_invert,
                                           OP_integer_equals,
                                           OP_integer_is_less,
                                           OP_integer_is_at_most,
                                           OP_integer_is_among,
                                           OP_text_equals,
                                           OP_text_is_among,
                                           OP_text_is_like,
                                           OP_order_texts,
                                           OP_order_wides,
                                           OP_rank_real,
                                           OP_integer_to_real,
                                           OP_integer_to_wide,
                                           OP_wide_to_real,
                                           OP_add_reals,
                                           OP_subtract_reals,
                                           OP_multiply_reals,
                                           OP_divide_reals,
                                           OP_take_low_half,
                                           OP_take_high_half};
    for (size_t i = 0; i < COUNT_OF(sound); i++)
        if (operation == sound[i])
            return true;
    return false;
}

/* Arithmetic on constants alone does not count, since it fails for all rows or for none. */
bool csvjet_cannot_fail(struct planner *planner, struct node_list roots)
{
    const struct node_list nodes = csvjet_nodes_within(planner, roots);
    for (uint32_t i = 0; i < nodes.count; i++) {
        const struct node *node = node_at(planner, nodes.items[i]);
        const bool varies = node->operation < OP_AND
                                ? node->operation != OP_CONSTANT
                                : note_of(planner, node->a) || note_of(planner, node->b);
        if (varies && node->operation >= OP_AND && !csvjet_never_fails(node->operation))
            return false;
        set_note(planner, nodes.items[i], varies);
    }
    return true;
}

uint32_t csvjet_whole_number(struct planner *planner, enum type_id id, int64_t value)
{
    return csvjet_constant(&planner->binder, plain_type(id), &value, sizeof value);
}

uint32_t csvjet_negation(struct planner *planner, uint32_t truth)
{
    return make_truth(planner, OP_invert, truth, truth);
}

uint32_t csvjet_null_test(struct planner *planner, uint32_t node)
{
    return make_truth(planner, OP_IS_NULL, node, node);
}

uint32_t csvjet_is_true(struct planner *planner, uint32_t truth)
{
    return make_truth(planner, OP_AND, truth,
                      csvjet_negation(planner, csvjet_null_test(planner, truth)));
}
