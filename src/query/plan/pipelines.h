/* The physical plan: a list of pipelines, in the order in which they run.
 *
 *     source > step > probe > step > probe > step > sink
 *
 * A block of rows goes from one end to the other on one thread. Only a sink keeps rows. */
#ifndef CSVJET_QUERY_PLAN_PIPELINES_H
#define CSVJET_QUERY_PLAN_PIPELINES_H

#include "query/join/join.h"
#include "query/query.h"

/* The outputs of the step before the probe, and those of the builder's last step, both start with
 * the keys. The step after the probe is given the former, then the latter, and then a truth, which
 * only some kinds set. */
struct query_join {
    size_t number; /* from 0 */
    enum join_kind kind;
    size_t key_count;
    struct pipeline *builder;
    struct query_step *prober;
    const struct term *term; /* of its subquery, or NULL */
    double build_rows;       /* an estimate */

    /* NULL, or a step that is given pairs of rows with equal keys, in the same columns. Its one
     * output says whether a pair matches. */
    struct query_step *test;
};

enum pipeline_source {
    FROM_INPUT,   /* a load, or a table in memory */
    FROM_NOTHING, /* one row with no columns */
    FROM_FEEDERS  /* what the sinks of earlier pipelines have kept, one after another */
};

enum sink_kind {
    INTO_GROUPS, /* the last step has `groups` set */
    INTO_JOIN,
    INTO_HELD,
    INTO_SORT,
    INTO_OUTPUT
};

/* Each input is read once. The pipelines that start from one input are next to each other in the
 * list, and each chunk goes through all of them; none of those then ends in a sort or the output.
 */
struct pipeline {
    size_t number; /* its place in the list */
    enum pipeline_source source;
    uint32_t input; /* FROM_INPUT. The first step is given the columns of its schema. */
    struct pipeline **feeders;
    size_t feeder_count;

    struct query_step *first, *last;
    bool keeps_batches; /* it has one step, which would change nothing in the batches it is given */

    enum sink_kind sink;
    struct query_join *join; /* INTO_JOIN */
    struct {
        struct sort_key *keys;
        size_t key_count;
        size_t kept; /* the other columns are only for sorting */
        uint64_t limit;
    } sort;
};

static inline size_t count_steps(const struct pipeline *pipeline)
{
    size_t count = 0;
    for (const struct query_step *step = pipeline->first; step; step = step->next)
        count++;
    return count;
}

static inline bool makes_batches(const struct pipeline *pipeline)
{
    return pipeline->sink == INTO_SORT || pipeline->sink == INTO_OUTPUT;
}

#endif
