/* Binding FROM, and the clauses of a select in their logical order. */
#include "query/plan/binding.h"

static struct relation *bind_scan(struct planner *planner, uint32_t number)
{
    const uint32_t source = planner->statement->tables[number].source;
    const struct query_input *input = &planner->inputs[source];
    struct relation *scan = csvjet_new_relation(planner, RELATION_SCAN, NULL, NULL);
    scan->input = source;
    for (size_t i = 0; i < input->schema->names.count; i++) {
        const struct schema_column *column = &input->schema->columns[i];
        const uint32_t node = csvjet_new_variable(planner, scan, column->type);
        variable_of(planner, node)->name = input->schema->names.items[i];
        planner->query->nodes[node].is_vacant =
            (input->has_all_evidence || column->key) && has_no_value(column);
    }
    planner->columns_of_table[number] = scan->variables;
    return scan;
}

static struct relation *read_shared_select(struct planner *planner, uint32_t select,
                                           struct node_list *columns)
{
    struct bound_select **shared = &planner->shared_selects[select];
    if (!*shared) {
        struct bound_select bound = csvjet_bind_select(planner, select);
        bound.relation = csvjet_define_all(planner, RELATION_EXTEND, bound.relation, &bound.items);
        bound.relation = csvjet_new_relation(planner, RELATION_SHARED, bound.relation, NULL);
        *shared = PLAN_NEW(planner, struct bound_select, 1);
        **shared = bound;
    }
    *columns = (*shared)->items;
    return csvjet_define_all(planner, RELATION_UNION,
                             csvjet_read_shared(planner, (*shared)->relation), columns);
}

/* An outer join makes the variables of a `nullable` table null, which would not make every
 * expression of them null. So the table's expressions are computed before the join. */
static struct relation *bind_derived_table(struct planner *planner, uint32_t number, bool nullable)
{
    const uint32_t select = planner->statement->tables[number].source;
    struct node_list *columns = &planner->columns_of_table[number];
    if (planner->statement->selects[select].readers > 1)
        return read_shared_select(planner, select, columns);
    const struct bound_select bound = csvjet_bind_select(planner, select);
    *columns = bound.items;
    return nullable ? csvjet_define_all(planner, RELATION_EXTEND, bound.relation, columns)
                    : bound.relation;
}

static struct relation *bind_table(struct planner *planner, struct bound_select *bound,
                                   uint32_t number, bool nullable);

static struct relation *bind_inner_join(struct planner *planner, struct bound_select *bound,
                                        const struct table *table, bool nullable)
{
    struct relation *left = bind_table(planner, bound, table->left, nullable);
    const bool may_correlate = bound->may_correlate;
    bound->relation =
        csvjet_product(planner, left, bind_table(planner, bound, table->right, nullable));
    bound->may_correlate = may_correlate && !nullable;
    csvjet_apply_condition(planner, bound, table->condition);
    bound->may_correlate = may_correlate;
    return bound->relation;
}

static struct relation *bind_outer_join(struct planner *planner, struct bound_select *bound,
                                        const struct table *table, bool nullable)
{
    const bool is_right = table->kind == TABLE_RIGHT_JOIN, is_full = table->kind == TABLE_FULL_JOIN;
    struct relation *kept =
        bind_table(planner, bound, is_right ? table->right : table->left, nullable || is_full);
    /* A subquery in the condition is joined to the other side, and sees this one as outer. */
    struct bound_select other = {bound->select, .first_variable = planner->variable_count};
    other.relation = bind_table(planner, &other, is_right ? table->left : table->right, true);
    uint32_t condition = csvjet_bind_condition(planner, &other, table->condition, true);
    const struct term *term = written_term(planner, table->condition);
    bound->relation =
        csvjet_join_relations(planner, is_full ? FULL_JOIN : LEFT_JOIN, kept, other.relation,
                              csvjet_split(planner, condition, OP_AND), term);
    csvjet_settle(planner, bound, only(&condition), NULL, false);
    return bound->relation;
}

static struct relation *bind_table(struct planner *planner, struct bound_select *bound,
                                   uint32_t number, bool nullable)
{
    const struct table *table = &planner->statement->tables[number];
    switch (table->kind) {
    case TABLE_INPUT:
        return bind_scan(planner, number);
    case TABLE_SELECT:
        return bind_derived_table(planner, number, nullable);
    case TABLE_INNER_JOIN:
        return bind_inner_join(planner, bound, table, nullable);
    default:
        return bind_outer_join(planner, bound, table, nullable);
    }
}

struct bound_select csvjet_begin_select(struct planner *planner, uint32_t select,
                                        bool may_correlate)
{
    struct bound_select bound = {&planner->statement->selects[select],
                                 .may_correlate = may_correlate,
                                 .first_variable = planner->variable_count};
    struct relation *from = bound.select->from == NO_TABLE
                                ? csvjet_new_relation(planner, RELATION_ONE_ROW, NULL, NULL)
                                : bind_table(planner, &bound, bound.select->from, false);
    bound.relation = from;
    csvjet_apply_condition(planner, &bound, bound.select->where);
    return bound;
}

/* Returns the sort keys in terms of the distinct rows. */
static struct node_list make_distinct(struct planner *planner, struct bound_select *bound,
                                      struct node_list sort_keys)
{
    bound->relation = csvjet_group_by(planner, bound->relation, bound->items);
    bound->grouped = bound->items;
    bound->grouped_as = bound->items = bound->relation->variables;
    bound->is_past_distinct = true;
    return csvjet_settle(planner, bound, sort_keys, &bound->select->sort_by, false);
}

struct bound_select csvjet_bind_select(struct planner *planner, uint32_t number)
{
    const struct select *select = &planner->statement->selects[number];
    if (select->kind != SELECT_PLAIN)
        return csvjet_bind_set_operator(planner, select);
    struct bound_select bound = csvjet_begin_select(planner, number, false);
    if (select->is_grouped)
        csvjet_group_select(planner, &bound, (struct node_list){0});
    csvjet_apply_condition(planner, &bound, select->having);
    bound.items = csvjet_bind_clause(planner, &bound, &select->items, false);
    struct node_list sort_keys = csvjet_bind_clause(planner, &bound, &select->sort_by, false);
    if (select->is_distinct)
        sort_keys = make_distinct(planner, &bound, sort_keys);
    /* The result's own limit is applied as its rows are handed out. */
    if (sort_keys.count || (select->limit != UNLIMITED && number != planner->statement->root)) {
        bound.relation = csvjet_new_relation(planner, RELATION_SORT, bound.relation, NULL);
        bound.relation->sort_nodes = sort_keys;
        bound.relation->sort_by = &select->sort_by;
        bound.relation->limit = select->limit;
    }
    return bound;
}
