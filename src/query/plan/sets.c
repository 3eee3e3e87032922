/* UNION, INTERSECT and EXCEPT. All but UNION ALL are groupings of both sides' rows together, so
 * nulls equal each other, and they spill as groups do. */
#include "query/plan/binding.h"

struct operands {
    struct relation *relations[MOST_SELECTS];
    struct node_list columns[MOST_SELECTS];
    size_t count;
};

struct relation *csvjet_unite(struct planner *planner, struct relation **children,
                              struct node_list *columns, size_t count)
{
    struct relation *all = csvjet_new_relation(planner, RELATION_UNION, NULL, NULL);
    all->children = children;
    all->child_count = count;
    for (uint32_t i = 0; i < columns->count; i++) {
        const uint32_t node = csvjet_define(planner, all, columns->items[i]);
        struct node *variable = &planner->query->nodes[node];
        for (size_t child = 1; child < count; child++)
            variable->is_vacant &= node_at(planner, columns[child].items[i])->is_vacant;
    }
    all->definitions = columns;
    return all;
}

/* A chain of unions is one union of all their operands. */
static void bind_operand(struct planner *planner, const struct select *outer, uint32_t number,
                         struct operands *operands)
{
    const struct select *select = &planner->statement->selects[number];
    if (outer->kind == SELECT_UNION && select->kind == SELECT_UNION &&
        (outer->is_distinct || !select->is_distinct)) {
        bind_operand(planner, outer, select->left, operands);
        bind_operand(planner, outer, select->right, operands);
        return;
    }
    const struct bound_select bound = csvjet_bind_select(planner, number);
    for (size_t i = 0; i < outer->items.count; i++)
        if (outer->items.items[i].is_used)
            csvjet_append(planner, &operands->columns[operands->count], bound.items.items[i]);
    operands->relations[operands->count++] = bound.relation;
}

static void unify_columns(struct planner *planner, struct operands *operands)
{
    uint32_t *nodes = PLAN_NEW(planner, uint32_t, operands->count);
    for (uint32_t column = 0; column < operands->columns->count; column++) {
        for (size_t i = 0; i < operands->count; i++) {
            nodes[i] = operands->columns[i].items[column];
            csvjet_check_key_types(planner, nodes[0], nodes[i]);
        }
        csvjet_unify(&planner->binder, nodes, operands->count);
        csvjet_check_binder(planner);
        for (size_t i = 0; i < operands->count; i++)
            operands->columns[i].items[column] = nodes[i];
    }
}

static uint32_t integers(struct planner *planner, enum operation operation, enum type_id result,
                         uint32_t a, uint32_t b)
{
    return csvjet_node(&planner->binder, operation, plain_type(result), a, b);
}

/* `group` has the different rows, and `sides` two columns that are 1 in the rows of the left side
 * and of the right. */
static struct relation *compare_counts(struct planner *planner, const struct select *select,
                                       struct relation *group, const uint32_t sides[2])
{
    const struct type integer = plain_type(TYPE_INT64);
    const uint32_t left =
                       csvjet_add_aggregate(planner, group, sides[0], FOLD_count_integers, integer),
                   right =
                       csvjet_add_aggregate(planner, group, sides[1], FOLD_count_integers, integer),
                   zero = csvjet_whole_number(planner, TYPE_INT64, 0);
    uint32_t copies;
    if (select->kind == SELECT_INTERSECT)
        copies = csvjet_choose(&planner->binder,
                               integers(planner, OP_integer_is_less, TYPE_BOOL, left, right), left,
                               right);
    else if (select->is_distinct)
        copies =
            csvjet_choose(&planner->binder,
                          integers(planner, OP_integer_equals, TYPE_BOOL, right, zero), left, zero);
    else
        copies = integers(planner, OP_subtract_integers, TYPE_INT64, left, right);
    csvjet_push_condition(planner, group,
                          integers(planner, OP_integer_is_less, TYPE_BOOL, zero, copies),
                          &select->mention);
    if (select->is_distinct)
        return group;
    struct relation *repeat = csvjet_new_relation(planner, RELATION_REPEAT, group, NULL);
    csvjet_append(planner, repeat->definitions, copies);
    return repeat;
}

struct bound_select csvjet_bind_set_operator(struct planner *planner, const struct select *select)
{
    struct operands *operands = PLAN_NEW(planner, struct operands, 1);
    bind_operand(planner, select, select->left, operands);
    bind_operand(planner, select, select->right, operands);
    planner->binder.term = &select->mention;
    unify_columns(planner, operands);
    const uint32_t width = operands->columns->count;
    for (size_t i = 0; select->kind != SELECT_UNION && i < operands->count; i++) {
        csvjet_append(planner, &operands->columns[i], csvjet_whole_number(planner, TYPE_INT64, !i));
        csvjet_append(planner, &operands->columns[i],
                      csvjet_whole_number(planner, TYPE_INT64, !!i));
    }
    struct relation *all =
        csvjet_unite(planner, operands->relations, operands->columns, operands->count);
    struct bound_select bound = {select, .relation = all};
    if (select->is_distinct || select->kind != SELECT_UNION)
        bound.relation = csvjet_group_by(planner, all, part_of(all->variables, 0, width));
    const uint32_t *column = bound.relation->variables.items;
    for (size_t i = 0; i < select->items.count; i++)
        csvjet_append(planner, &bound.items,
                      select->items.items[i].is_used ? *column++ : NULL_NODE);
    if (select->kind != SELECT_UNION)
        bound.relation =
            compare_counts(planner, select, bound.relation, all->variables.items + width);
    return bound;
}
