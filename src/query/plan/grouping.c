/* GROUP BY and aggregates, distinct ones too. */
#include "query/plan/binding.h"

struct relation *csvjet_group_by(struct planner *planner, struct relation *child,
                                 struct node_list keys)
{
    struct relation *group = csvjet_define_all(planner, RELATION_GROUP, child, &keys);
    group->key_count = keys.count;
    return group;
}

uint32_t csvjet_add_aggregate(struct planner *planner, struct relation *group, uint32_t argument,
                              enum fold_kind fold, struct type type)
{
    csvjet_append(planner, group->definitions, argument);
    csvjet_append(planner, &group->folds, fold);
    return csvjet_new_variable(planner, group, type);
}

/* Adds an OP_AGGREGATE to a grouping, with another argument. */
static uint32_t aggregate_of(struct planner *planner, struct relation *group, uint32_t aggregate,
                             uint32_t argument)
{
    const struct node node = *node_at(planner, aggregate);
    planner->binder.term = node.term;
    return csvjet_add_aggregate(planner, group, argument, node.b, node.type);
}

/* Binds the aggregates before the terms round them, since a subquery within one is joined before
 * the grouping, and any other after it. Returns their OP_AGGREGATE nodes. */
static struct node_list bind_aggregates(struct planner *planner, struct bound_select *bound)
{
    const struct select *select = bound->select;
    struct node_list roots = {0}, values = {0};
    for (size_t i = 0; i < select->items.count; i++)
        if (select->items.items[i].is_used)
            csvjet_append(planner, &roots, select->items.items[i].term);
    csvjet_append(planner, &roots, select->having);
    for (size_t i = 0; i < select->sort_by.count; i++)
        csvjet_append(planner, &roots, select->sort_by.items[i].term);
    const struct node_list terms = csvjet_unbound_terms(planner, roots);
    for (uint32_t i = 0; i < terms.count; i++) {
        const struct term *term = written_term(planner, terms.items[i]);
        if (term->kind < TERM_COUNT)
            continue;
        csvjet_append(planner, &values, csvjet_bind_expression(planner, bound, terms.items[i]));
        if (term->a != NO_TERM)
            csvjet_settle(planner, bound, only(&planner->binder.node_of_term[term->a]), NULL,
                          false);
    }
    return csvjet_find_within(planner, values, OP_AGGREGATE);
}

static bool is_distinct_aggregate(struct planner *planner, uint32_t aggregate)
{
    uint32_t argument = node_at(planner, aggregate)->a;
    const struct node_list variables = variables_in(planner, only(&argument));
    return variables.count && !variable_of(planner, variables.items[0])->owner;
}

/* Groups by the keys and by distinct argument number `which`. The columns are the keys, then all
 * the distinct arguments, and then the other aggregates. Only number 0 computes those, and what is
 * not computed has a value that aggregates pass over. */
static struct relation *group_by_argument(struct planner *planner, const struct bound_select *bound,
                                          struct relation *child, struct node_list keys,
                                          struct node_list plain, uint32_t which,
                                          struct node_list *columns)
{
    const struct node_list arguments = bound->distinct_arguments;
    struct relation *group = csvjet_group_by(
        planner, child, csvjet_concatenated(planner, keys, only(&arguments.items[which])));
    for (uint32_t i = 0; i < keys.count; i++)
        csvjet_append(planner, columns, group->variables.items[i]);
    for (uint32_t i = 0; i < arguments.count; i++)
        csvjet_append(planner, columns,
                      i == which
                          ? group->variables.items[keys.count]
                          : csvjet_constant(&planner->binder,
                                            node_at(planner, arguments.items[i])->type, NULL, 0));
    for (uint32_t i = 0; i < plain.count; i++) {
        const struct node node = *node_at(planner, plain.items[i]);
        csvjet_append(planner, columns,
                      !which ? aggregate_of(planner, group, plain.items[i], node.a)
                      : node.b == FOLD_count_integers
                          ? csvjet_whole_number(planner, TYPE_INT64, 0)
                          : csvjet_constant(&planner->binder, node.type, NULL, 0));
    }
    return group;
}

/* Leaves one row for each different value of each distinct argument in each group. The variables
 * are those columns. */
static struct relation *remove_repeats(struct planner *planner, const struct bound_select *bound,
                                       struct node_list keys, struct node_list plain)
{
    const uint32_t count = bound->distinct_arguments.count;
    struct relation **groups = PLAN_NEW(planner, struct relation *, count);
    struct node_list *columns = PLAN_NEW(planner, struct node_list, count);
    if (count == 1)
        return group_by_argument(planner, bound, bound->relation, keys, plain, 0, columns);
    struct relation *shared = csvjet_new_relation(planner, RELATION_SHARED, bound->relation, NULL);
    for (uint32_t i = 0; i < count; i++)
        groups[i] = group_by_argument(planner, bound, csvjet_read_shared(planner, shared), keys,
                                      plain, i, &columns[i]);
    return csvjet_unite(planner, groups, columns, count);
}

struct node_list csvjet_group_select(struct planner *planner, struct bound_select *bound,
                                     struct node_list extra_keys)
{
    const struct node_list written =
        csvjet_bind_clause(planner, bound, &bound->select->group_by, false);
    const struct node_list aggregates = bind_aggregates(planner, bound);
    struct node_list keys = csvjet_concatenated(planner, extra_keys, written);
    struct node_list plain = {0}, distinct = {0}, arguments = {0};
    for (uint32_t i = 0; i < aggregates.count; i++)
        csvjet_append(planner,
                      is_distinct_aggregate(planner, aggregates.items[i]) ? &distinct : &plain,
                      aggregates.items[i]);
    const struct node_list all = csvjet_concatenated(planner, plain, distinct);
    for (uint32_t i = 0; i < all.count; i++)
        csvjet_append(planner, &arguments, node_at(planner, all.items[i])->a);

    if (distinct.count) {
        /* A fold takes its own partial results as well as it takes values. */
        const uint32_t count = bound->distinct_arguments.count;
        bound->relation = remove_repeats(planner, bound, keys, plain);
        const struct node_list columns = bound->relation->variables;
        arguments = csvjet_concatenated(
            planner, part_of(columns, keys.count + count, plain.count),
            csvjet_substitute(planner, part_of(arguments, plain.count, distinct.count),
                              bound->distinct_variables, part_of(columns, keys.count, count)));
        keys = part_of(columns, 0, keys.count);
    }
    struct relation *group = bound->relation = csvjet_group_by(planner, bound->relation, keys);
    for (uint32_t i = 0; i < all.count; i++)
        aggregate_of(planner, group, all.items[i], arguments.items[i]);
    bound->grouped = csvjet_concatenated(planner, written, all);
    bound->grouped_as = part_of(group->variables, extra_keys.count, bound->grouped.count);
    if (!group->variables.count) /* a group needs a column */
        csvjet_add_aggregate(planner, group, csvjet_whole_number(planner, TYPE_INT64, 1),
                             FOLD_count_integers, plain_type(TYPE_INT64));
    return part_of(group->variables, 0, extra_keys.count);
}
