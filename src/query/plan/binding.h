/* Turning selects into relations. */
#ifndef CSVJET_QUERY_PLAN_BINDING_H
#define CSVJET_QUERY_PLAN_BINDING_H

#include "query/plan/relations.h"

enum {
    MOST_DISTINCT_ARGUMENTS = 64
};

/* A select that is being bound. */
struct bound_select {
    const struct select *select;
    struct relation *relation; /* so far; each subquery is joined to it */
    struct node_list items;    /* NULL_NODE for one that is not used */

    /* For a subquery within an expression. Variables that were made before `first_variable` belong
     * to outer selects, and the conditions that use them are left for the join to apply. */
    bool may_correlate;
    size_t first_variable;
    struct node_list correlations;

    /* Terms are bound as if there were no grouping. After one, these are substituted. */
    struct node_list grouped, grouped_as;
    bool is_past_distinct;

    /* The argument of each distinct aggregate, and a variable that stands for it until then. */
    struct node_list distinct_arguments, distinct_variables;
};

/* terms.c */

/* The terms within these that have not been bound yet. */
struct node_list csvjet_unbound_terms(struct planner *planner, struct node_list roots);

/* The node for a term, before any substitution. */
uint32_t csvjet_bind_expression(struct planner *planner, struct bound_select *bound, uint32_t term);

/* Substitutes for the select's groupings. Fails if a node needs what the relation does not provide,
 * other than an outer variable where `may_be_outer`. The message points at the node's item of
 * `clause`, or if that is NULL, at the binder's term. */
struct node_list csvjet_settle(struct planner *planner, const struct bound_select *bound,
                               struct node_list nodes, const struct clause *clause,
                               bool may_be_outer);

/* Both of those for each item. Of the select list, it binds only those that are used. */
struct node_list csvjet_bind_clause(struct planner *planner, struct bound_select *bound,
                                    const struct clause *clause, bool may_be_outer);

/* Both of those for a condition. */
uint32_t csvjet_bind_condition(struct planner *planner, struct bound_select *bound, uint32_t term,
                               bool may_be_outer);

/* Filters the relation by WHERE, HAVING or the ON of an inner join; or by NO_TERM. */
void csvjet_apply_condition(struct planner *planner, struct bound_select *bound, uint32_t term);

/* Fails if two tables' columns are to be matched, and only one is text. That happens to keys such
 * as 00731, if one file keeps their zeros and the other does not. */
void csvjet_check_key_types(struct planner *planner, uint32_t a, uint32_t b);

/* a = b, for the binder's term. */
uint32_t csvjet_equality(struct planner *planner, uint32_t a, uint32_t b);

/* selects.c */

/* FROM and WHERE. */
struct bound_select csvjet_begin_select(struct planner *planner, uint32_t select,
                                        bool may_correlate);

/* All of a select that is not correlated. */
struct bound_select csvjet_bind_select(struct planner *planner, uint32_t select);

/* grouping.c */

/* Groups the relation by GROUP BY, and also by `extra_keys`. Returns the
 * variables for those. It does not apply HAVING. */
struct node_list csvjet_group_select(struct planner *planner, struct bound_select *bound,
                                     struct node_list extra_keys);

/* A grouping by these nodes, so far with no aggregates. */
struct relation *csvjet_group_by(struct planner *planner, struct relation *child,
                                 struct node_list keys);
uint32_t csvjet_add_aggregate(struct planner *planner, struct relation *group, uint32_t argument,
                              enum fold_kind fold, struct type type);

/* subqueries.c */

/* Joins the subquery of a TERM_SUBQUERY, TERM_EXISTS or TERM_IN_SUBQUERY to the relation, and
 * returns the term's value. */
uint32_t csvjet_bind_subquery(struct planner *planner, struct bound_select *outer,
                              const struct term *term);

/* For one of the latter two that is a whole condition: joins it, and returns the condition that is
 * left to apply. NO_NODE if the join itself drops the rows. */
uint32_t csvjet_filter_by_subquery(struct planner *planner, struct bound_select *outer,
                                   const struct term *term, bool is_negated);

/* sets.c */
struct bound_select csvjet_bind_set_operator(struct planner *planner, const struct select *select);

/* The rows of each relation in turn. `columns` has a list for each, and their forms agree. */
struct relation *csvjet_unite(struct planner *planner, struct relation **children,
                              struct node_list *columns, size_t count);

#endif
