/* What a pipeline keeps for later ones: groups, a join's table, held rows, or a sort. */
#ifndef CSVJET_QUERY_OPS_SINKS_H
#define CSVJET_QUERY_OPS_SINKS_H

#include "query/join/key_filter.h"
#include "query/join/row_store.h"
#include "query/ops/grouper.h"
#include "query/plan/pipelines.h"
#include "query/sort/sorter.h"

/* Starts as {0}. */
struct sink {
    struct grouper *grouper;
    struct sorter *sorter;
    struct join *join;
    struct key_filter **key_filters; /* by key; NULL for one that no step filters by */

    /* The held rows. But a pipeline that makes batches has its *surplus* here: the rows for which a
     * parcel's batch had no room, since a join multiplied them. They are handed on last. */
    struct row_store *rows;

    _Atomic(struct device_pipeline *) on_device; /* what devices have of it, until it is complete */
};

/* What all the pipelines of a running query share. */
struct plan_state {
    const struct query *query;
    struct run *run;
    uint64_t memory;    /* for each sink */
    struct sink *sinks; /* by pipeline */
};

static inline struct sink *sink_of(const struct plan_state *plan, const struct pipeline *pipeline)
{
    return &plan->sinks[pipeline->number];
}

/* Free the sink even after a failure. */
int csvjet_sink_open(const struct plan_state *plan, const struct pipeline *pipeline,
                     csvjet_error *error);

/* After all the rows. A sorter is finished as the end of a chain of consumers instead. */
int csvjet_sink_complete(const struct plan_state *plan, const struct pipeline *pipeline,
                         csvjet_error *error);

/* Just before held rows are read. Some may have waited on a device until now. */
int csvjet_sink_gather_held(const struct plan_state *plan, const struct pipeline *pipeline,
                            csvjet_error *error);

/* May be repeated. */
void csvjet_sink_free(const struct plan_state *plan, const struct pipeline *pipeline);

#endif
