/* Binding the expressions of a select. */
#include "options/type_names.h"
#include "query/plan/binding.h"

static const char *column_name(const struct planner *planner, uint32_t node)
{
    return is_variable(planner, node) && !node_at(planner, node)->is_vacant
               ? variable_of(planner, node)->name
               : NULL;
}

void csvjet_check_key_types(struct planner *planner, uint32_t a, uint32_t b)
{
    const bool is_text_first = holds_text(node_at(planner, a)->type);
    const uint32_t text = is_text_first ? a : b, other = is_text_first ? b : a;
    const char *text_name = column_name(planner, text), *other_name = column_name(planner, other);
    char type[TYPE_TEXT_BYTES];
    if (!text_name || !other_name || is_text_first == holds_text(node_at(planner, b)->type) ||
        variable_of(planner, a)->owner == variable_of(planner, b)->owner)
        return;
    csvjet_type_name(type, node_at(planner, other)->type);
    refuse_plan(planner, planner->binder.term,
                "\"%s\" is string on one side, and \"%s\" is %s on the other; in types, declare "
                "the second string to match them as text, or the first %s to match their values",
                text_name, other_name, type, type);
}

uint32_t csvjet_equality(struct planner *planner, uint32_t a, uint32_t b)
{
    csvjet_check_key_types(planner, a, b);
    return csvjet_compare(&planner->binder, TERM_EQUAL, a, b);
}

static uint32_t distinct_variable(struct planner *planner, struct bound_select *bound,
                                  uint32_t argument)
{
    for (uint32_t i = 0; i < bound->distinct_arguments.count; i++)
        if (bound->distinct_arguments.items[i] == argument)
            return bound->distinct_variables.items[i];
    if (bound->distinct_arguments.count == MOST_DISTINCT_ARGUMENTS)
        refuse_plan(planner, planner->binder.term,
                    "a select may have distinct aggregates of only %d different values",
                    MOST_DISTINCT_ARGUMENTS);
    const uint32_t variable = csvjet_new_variable(planner, NULL, node_at(planner, argument)->type);
    planner->query->nodes[variable].is_vacant = node_at(planner, argument)->is_vacant;
    csvjet_append(planner, &bound->distinct_arguments, argument);
    csvjet_append(planner, &bound->distinct_variables, variable);
    return variable;
}

static uint32_t bind_distinct_aggregate(struct planner *planner, struct bound_select *bound,
                                        const struct term *term)
{
    uint32_t *operand = &planner->binder.node_of_term[term->a];
    const uint32_t argument = *operand;
    *operand = distinct_variable(planner, bound, argument);
    const uint32_t node = csvjet_bind_term(&planner->binder);
    *operand = argument;
    return node;
}

static uint32_t bind_one_term(struct planner *planner, struct bound_select *bound, uint32_t index)
{
    const struct term *term = planner->binder.term = written_term(planner, index);
    const uint32_t *nodes = planner->binder.node_of_term;
    if (term->kind == TERM_COLUMN)
        return planner->columns_of_table[term->b].items[term->a];
    if (term->kind == TERM_SUBQUERY && planner->is_list[index])
        return NULL_NODE;
    if (term->kind == TERM_SUBQUERY || term->kind == TERM_EXISTS || term->kind == TERM_IN_SUBQUERY)
        return csvjet_bind_subquery(planner, bound, term);
    if (term->kind == TERM_EQUAL)
        csvjet_check_key_types(planner, nodes[term->a], nodes[term->b]);
    if (term->is_distinct && term->kind != TERM_MIN && term->kind != TERM_MAX)
        return bind_distinct_aggregate(planner, bound, term);
    return csvjet_bind_term(&planner->binder);
}

uint32_t csvjet_bind_expression(struct planner *planner, struct bound_select *bound, uint32_t term)
{
    /* The list is a stack, since a subquery's terms are bound in the middle of these. */
    struct term_list *terms = &planner->terms;
    const size_t first = terms->count;
    if (!csvjet_list_terms(&planner->statement->syntax, term, planner->is_bound, terms))
        csvjet_abandon_plan(planner, fail_memory(planner->binder.error));
    for (size_t i = first; i < terms->count; i++) {
        const uint32_t node = bind_one_term(planner, bound, terms->items[i]);
        planner->binder.node_of_term[terms->items[i]] = node;
        csvjet_check_binder(planner);
    }
    terms->count = first;
    planner->binder.term = written_term(planner, term);
    return planner->binder.node_of_term[term];
}

static bool is_outer(const struct planner *planner, const struct bound_select *bound,
                     uint32_t variable)
{
    return node_at(planner, variable)->a < bound->first_variable;
}

static void check_leaf(struct planner *planner, const struct bound_select *bound, uint32_t leaf,
                       const struct term *term, bool may_be_outer)
{
    const bool is_sql = planner->statement->is_sql;
    const enum operation operation = node_at(planner, leaf)->operation;
    if (operation == OP_COLUMN ? csvjet_provides_variable(planner, bound->relation, leaf)
                               : operation != OP_AGGREGATE)
        return;
    if (operation == OP_COLUMN && is_outer(planner, bound, leaf)) {
        if (!may_be_outer)
            refuse_plan(planner, term,
                        "a column of an outer select is not supported here; a subquery may use one "
                        "in its `where`, if it has no limit or set operator");
        return;
    }
    if (bound->is_past_distinct)
        refuse_plan(planner, term, "with distinct, rows sort only by what is selected");
    if (operation == OP_AGGREGATE)
        refuse_plan(planner, term, "an aggregate may stand only in %s, and not within another",
                    is_sql ? "select, having or order by" : "select or sort-by");
    const char *name = variable_of(planner, leaf)->name;
    refuse_plan(planner, term, "%s%s%s must be in %s, or within an aggregate", name ? "\"" : "",
                name ? name : "a value here", name ? "\"" : "", is_sql ? "group by" : "group-by");
}

struct node_list csvjet_settle(struct planner *planner, const struct bound_select *bound,
                               struct node_list nodes, const struct clause *clause,
                               bool may_be_outer)
{
    nodes = csvjet_substitute(planner, nodes, bound->grouped, bound->grouped_as);
    for (uint32_t i = 0; i < nodes.count; i++) {
        const struct node_list within = csvjet_nodes_within(planner, only(&nodes.items[i]));
        for (uint32_t at = 0; at < within.count; at++)
            check_leaf(planner, bound, within.items[at],
                       clause ? written_term(planner, clause->items[i].term) : planner->binder.term,
                       may_be_outer);
    }
    return nodes;
}

struct node_list csvjet_bind_clause(struct planner *planner, struct bound_select *bound,
                                    const struct clause *clause, bool may_be_outer)
{
    const bool binds_all = clause != &bound->select->items;
    struct node_list nodes = {0};
    for (const struct clause_item *item = clause->items; nodes.count < clause->count; item++)
        csvjet_append(planner, &nodes,
                      binds_all || item->is_used
                          ? csvjet_bind_expression(planner, bound, item->term)
                          : NULL_NODE);
    for (uint32_t i = 0; clause == &bound->select->sort_by && i < nodes.count; i++)
        note_ordering(&planner->binder, nodes.items[i],
                      written_term(planner, clause->items[i].term));
    return csvjet_settle(planner, bound, nodes, clause, may_be_outer);
}

uint32_t csvjet_bind_condition(struct planner *planner, struct bound_select *bound, uint32_t term,
                               bool may_be_outer)
{
    uint32_t node =
        csvjet_as_condition(&planner->binder, csvjet_bind_expression(planner, bound, term));
    return csvjet_settle(planner, bound, only(&node), NULL, may_be_outer).items[0];
}

/* The operands of the `and`s at the top of a term, from left to right. */
static struct node_list split_term(struct planner *planner, uint32_t root)
{
    struct node_list pending = {0}, parts = {0};
    for (csvjet_append(planner, &pending, root); pending.count;) {
        const uint32_t top = pending.items[--pending.count];
        const struct term *term = written_term(planner, top);
        const bool is_parenthesis = term->kind == TERM_ALIAS && !term->text;
        if (term->kind == TERM_AND)
            csvjet_append(planner, &pending, term->b);
        if (term->kind == TERM_AND || is_parenthesis)
            csvjet_append(planner, &pending, term->a);
        else
            csvjet_append(planner, &parts, top);
    }
    return parts;
}

static void filter_by(struct planner *planner, struct bound_select *bound, uint32_t part,
                      const struct term *whole)
{
    const struct term *term = written_term(planner, part);
    bool is_negated = false;
    for (; term->kind == TERM_NOT || (term->kind == TERM_ALIAS && !term->text);
         term = written_term(planner, term->a))
        is_negated ^= term->kind == TERM_NOT;
    uint32_t node =
        term->kind == TERM_EXISTS || term->kind == TERM_IN_SUBQUERY
            ? csvjet_filter_by_subquery(planner, bound, term, is_negated)
            : csvjet_as_condition(&planner->binder, csvjet_bind_expression(planner, bound, part));
    if (node == NO_NODE)
        return;
    node = csvjet_settle(planner, bound, only(&node), NULL, bound->may_correlate).items[0];
    const struct node_list conditions = csvjet_split(planner, node, OP_AND);
    for (uint32_t i = 0; i < conditions.count; i++) {
        if (csvjet_provides(planner, bound->relation, conditions.items[i]))
            csvjet_push_condition(planner, bound->relation, conditions.items[i], whole);
        else
            csvjet_append(planner, &bound->correlations, conditions.items[i]);
    }
}

static bool has_subquery(struct planner *planner, uint32_t root)
{
    const struct node_list terms = csvjet_unbound_terms(planner, only(&root));
    for (uint32_t i = 0; i < terms.count; i++) {
        const enum term_kind kind = written_term(planner, terms.items[i])->kind;
        if (kind == TERM_SUBQUERY || kind == TERM_EXISTS)
            return true;
    }
    return false;
}

struct node_list csvjet_unbound_terms(struct planner *planner, struct node_list roots)
{
    struct term_list *terms = &planner->terms;
    struct node_list found = {0};
    const size_t first = terms->count;
    for (uint32_t i = 0; i < roots.count; i++)
        if (!csvjet_list_terms(&planner->statement->syntax, roots.items[i], planner->is_bound,
                               terms))
            csvjet_abandon_plan(planner, fail_memory(planner->binder.error));
    for (size_t i = first; i < terms->count; i++) {
        planner->is_bound[terms->items[i]] = false;
        csvjet_append(planner, &found, terms->items[i]);
    }
    terms->count = first;
    return found;
}

/* The parts with no subquery go first. A subquery may share the relation as it is by then, and no
 * condition can move into that afterwards. */
void csvjet_apply_condition(struct planner *planner, struct bound_select *bound, uint32_t term)
{
    if (term == NO_TERM)
        return;
    const struct node_list parts = split_term(planner, term);
    struct node_list later = {0};
    for (uint32_t i = 0; i < parts.count; i++) {
        if (has_subquery(planner, parts.items[i]))
            csvjet_append(planner, &later, parts.items[i]);
        else
            filter_by(planner, bound, parts.items[i], written_term(planner, term));
    }
    for (uint32_t i = 0; i < later.count; i++)
        filter_by(planner, bound, later.items[i], written_term(planner, term));
}
