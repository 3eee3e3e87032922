/* A *stage* is the pipelines that run together: all that start from one input, or any other alone.
 * As a consumer, it runs each parcel through them on the thread that made it, and passes a batch
 * that they make down its chain. */
#ifndef CSVJET_QUERY_OPS_STAGE_H
#define CSVJET_QUERY_OPS_STAGE_H

#include "query/ops/chain.h"

enum stage_feed {
    FEED_SOURCE,
    FEED_ROUND,  /* of `join`, which the pipeline numbered `resumed` in the stage probes */
    FEED_SURPLUS /* which only has to become batches */
};

struct running_stage {
    struct consumer consumer;
    const struct plan_state *plan;
    struct pipeline *const *pipelines;
    size_t count;

    /* If the query's limit applies to this stage's rows or groups as they are: how many it still
     * allows. */
    const uint64_t *rows_wanted;

    /* Where the parcels come from now. Each feeder numbers its own from 0, so they are counted on
     * from `first_number`. */
    enum stage_feed feed;
    const struct query_join *join;
    size_t resumed;
    uint64_t first_number;
    _Atomic uint64_t end_number; /* above all so far */

    /* The first overflow in an input's rows. It is reported only once the input has been read,
     * since an error in the input comes first, as it would if the query ran after the load. */
    struct answer fault;
    bool is_complete; /* the rows so far reach the limit */
    bool is_admitted; /* the parcel that is about to be committed */
};

/* The pipelines' sinks must be open. Free the consumer's locals afterwards. */
void csvjet_stage_init(struct running_stage *stage, const struct plan_state *plan,
                       struct pipeline *const *pipelines, size_t count);

/* After the last chunk of an input: fetches what devices have kept of it.
 */
int csvjet_stage_leave_devices(struct running_stage *stage, csvjet_error *error);

/* Fails if the rows so far had an overflow. */
int csvjet_stage_check(const struct running_stage *stage, csvjet_error *error);

#endif
