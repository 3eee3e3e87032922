/* The inside of a chain (chain.h). links.c moves blocks from one step to the next, and chain.c has
 * the two ends. */
#ifndef CSVJET_QUERY_OPS_LINKS_H
#define CSVJET_QUERY_OPS_LINKS_H

#include "query/ops/chain.h"

/* A step, and the way from it to the next. */
struct link {
    struct chain *chain;
    const struct query_step *step;
    struct runner *runner;
    struct filter_record *records; /* by key filter */

    struct join *join;
    struct prober *prober;
    struct evaluator test;
    struct type *types;      /* of the next step's inputs */
    struct vectors gathered; /* memory for those that it reads */
    bool *is_unread;
    struct vectors block; /* what it is given: some of `gathered`, and some where they were */
};

struct chain {
    const struct plan_state *plan;
    const struct pipeline *pipeline;
    const struct sink *sink;
    size_t thread;

    /* For the parcel that is being run. */
    const struct chain_input *input;
    struct answer *answer;
    bool is_stopped; /* by a failure, an overflow or the limit */
    int status;
    csvjet_error *error;
    csvjet_error step_error; /* a runner that has been stopped says that memory ran out */
    uint64_t rows_given;     /* to the sink */
    struct partial_groups *groups;
    struct vectors batch;
    struct text_pages batch_text;

    size_t link_count;
    struct link links[];
};

static inline bool stop_chain(struct chain *chain, int status)
{
    chain->is_stopped = true;
    chain->status = status;
    return false;
}

static inline bool goes_on_after(struct chain *chain, int status)
{
    return !status || stop_chain(chain, status);
}

/* Takes the outcome of a runner's call. False if the chain has stopped. */
bool csvjet_chain_ran(struct chain *chain, int status, const struct answer *answer);

/* Makes the link's runner, and if its step is not the last, the way to the next. False if memory
 * ran out; free the link either way. */
bool csvjet_link_init(struct link *link, struct chain *chain, const struct query_step *step);
void csvjet_link_free(struct link *link);

/* Runs the rest of the chain on all that the link's prober gives. False if the chain has stopped.
 */
bool csvjet_hand_on_matches(struct link *link);

#endif
