/* One thread's means to run a pipeline: a runner for each step, and a prober for each join. Each
 * block that a step gives goes at once through the rest of the chain, so it stays in the cache. */
#ifndef CSVJET_QUERY_OPS_CHAIN_H
#define CSVJET_QUERY_OPS_CHAIN_H

#include "query/ops/runner.h"
#include "query/ops/sinks.h"

struct chain;

/* Rows for a chain. Exactly one of the pointers is set. */
struct chain_input {
    uint64_t number; /* as a parcel's; it never falls */
    const struct ArrowArray *batch;
    const struct parcel *chunk;     /* whose `parsed` is on the host, and needs no further work */
    const struct vectors *vectors;  /* as for csvjet_runner_run_groups */
    const struct vectors *computed; /* the outputs of `step`, from a device */
    const struct parcel *round;     /* a parcel of a round of `join` */
    const struct query_join *join;
    const struct query_step *step;
};

/* Distinct rows with a limit end the reading once there are enough, which only a count in file
 * order can tell. So a chain answers with the groups of each chunk alone, for the calling thread to
 * merge. */
static inline bool groups_in_order(const struct query *query, const struct pipeline *pipeline)
{
    return query->stops_early && pipeline->sink == INTO_GROUPS;
}

/* The sinks of the pipeline and of all that it needs must be open. NULL if memory ran out. */
struct chain *csvjet_chain_new(const struct plan_state *plan, const struct pipeline *pipeline,
                               size_t thread);

/* NULL is ignored. */
void csvjet_chain_free(struct chain *chain);

/* The rows end up in the sink, or if the pipeline makes batches, in the answer. */
int csvjet_chain_run(struct chain *chain, const struct chain_input *input, struct answer *answer,
                     csvjet_error *error);

#endif
