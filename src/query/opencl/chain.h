/* The part of a pipeline that a device runs: its first steps, and the probes between them. */
#ifndef CSVJET_QUERY_OPENCL_CHAIN_H
#define CSVJET_QUERY_OPENCL_CHAIN_H

#include "cl/query/layout.h"
#include "query/join/table.h"
#include "query/opencl/query.h"

enum {
    /* Beyond these a build takes longer than the kernels could save. */
    MOST_CHAIN_NODES = 400,
    MOST_CHAIN_OUTPUTS = 48
};

/* As an output of a chain: the row's position in its chunk. */
#define POSITION_OF_ROW NO_NODE

struct device_chain {
    const struct query *query;
    size_t step_count; /* 0 if the host runs the whole pipeline */
    struct chain_step {
        const struct query_step *step;
        const struct join_table *table; /* that it probes, or NULL */
        uint32_t probe;                 /* how many earlier steps probe one */
    } steps[MOST_CHAIN_STEPS];
    uint32_t probe_count;

    struct chain_filter {
        size_t step;
        uint32_t key; /* a node of that step; or for rows that have waited, a column */
        const struct key_filter *filter;
    } filters[MOST_CHAIN_FILTERS];
    size_t filter_count;

    /* What the kernels give: the last step's outputs, or for a selection, some of them. */
    uint32_t outputs[MOST_CHAIN_OUTPUTS]; /* nodes */
    struct type types[MOST_CHAIN_OUTPUTS];
    size_t output_count;
    bool groups;
    bool is_selection; /* see selection.h */
    const struct query_step
        *reader; /* if set, the outputs wait for its key filters: see waiting.c */

    const char *obstacle; /* why the device does not run the rest of the pipeline, or NULL */
};

static inline const struct query_step *last_step(const struct device_chain *chain)
{
    return chain->steps[chain->step_count - 1].step;
}

/* Whether the node of a step is one of its inputs as it was given. */
static inline bool is_input(const struct query *query, const struct query_step *step, uint32_t node)
{
    return step->input_of_node[node] != NO_NODE && query->nodes[node].operation != OP_CONSTANT;
}

/* chain.c */

/* Finds the longest chain whose join tables and key filters fit in `room` bytes. */
void csvjet_plan_chain(struct device_chain *chain, const struct device_goal *goal, uint64_t room);

void csvjet_add_chain_output(struct device_chain *chain, uint32_t node);

/* Takes the filter's size from `*room`. False if there is no such filter, or no room for it. */
bool csvjet_add_chain_filter(struct device_chain *chain, const struct plan_state *plan,
                             const struct key_filter_use *use, uint32_t key, uint64_t *room);

/* The probe_rule bits for a join. */
uint32_t csvjet_probe_rules(const struct query_join *join);

/* Whether a hash that matches leaves the keys to be compared. */
bool csvjet_compares_keys(const struct query_join *join);

/* Whether the kernels read that column of the table that `step` probes. */
bool csvjet_reads_build_column(const struct query_step *step, size_t column);

/* query_source.c: appends the chain's program to `source`. It holds only the shape of the chain.
 * Literals are data, so no user's text is in it, and queries that differ only in them share one
 * build. */
void csvjet_query_source(struct text *source, const struct device_chain *chain);

#endif
