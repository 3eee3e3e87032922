/* Turning relations into pipelines. */
#ifndef CSVJET_QUERY_PLAN_LOWERING_H
#define CSVJET_QUERY_PLAN_LOWERING_H

#include "query/plan/relations.h"

enum {
    MOST_KEY_FILTERS = 8
};

/* Those past the limit are left out, which costs only time. */
struct key_filters {
    size_t count;
    struct key_filter_use items[MOST_KEY_FILTERS];
};

/* A relation's rows, as they come out of the last step of a pipeline that has no sink yet. */
struct flow {
    struct pipeline *pipeline;
    struct key_filters passed; /* filters that all its rows would pass */
    bool is_reduced;           /* some rows of the inputs have been left out */
};

static inline void add_key_filter(struct key_filters *filters, struct key_filter_use filter)
{
    for (const struct key_filter_use *old = filters->items; old < filters->items + filters->count;
         old++)
        if (old->join == filter.join && old->column == filter.column && old->key == filter.key)
            return;
    if (filters->count < MOST_KEY_FILTERS)
        filters->items[filters->count++] = filter;
}

static inline bool keys_may_fail(struct planner *planner, const struct relation *join)
{
    return !csvjet_cannot_fail(planner, join->keys[0]) ||
           !csvjet_cannot_fail(planner, join->keys[1]);
}

/* lowering.c */

/* The last step is given at least the `needed` variables. Rows that fail one of `filters` are of no
 * use to the caller, so they may be dropped or changed. */
struct flow csvjet_lower_relation(struct planner *planner, struct relation *relation,
                                  struct node_list needed, const struct key_filters *filters);

/* Ends the last step with these outputs, and starts another that is given them as `inputs`. */
void csvjet_link_step(struct planner *planner, struct flow *flow, struct node_list outputs,
                      enum step_link link, struct node_list inputs);

/* probing.c: as csvjet_lower_relation, but for the join's own conditions on its result. It takes
 * out of `filters` those that it has passed on. */
struct flow csvjet_lower_join(struct planner *planner, struct relation *join,
                              struct node_list needed, struct key_filters *filters);

#endif
