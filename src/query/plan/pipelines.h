/* The physical plan: a list of pipelines, in the order in which they run.
 *
 *     source > step > probe > step > probe > step > sink
 *
 * A block of rows goes from one end to the other on one thread. Only a sink keeps rows. */
#ifndef CSVJET_QUERY_PLAN_PIPELINES_H
#define CSVJET_QUERY_PLAN_PIPELINES_H

#include "query/query.h"

/* The step before a probe gives `probe`'s columns, and the last step of the pipeline that builds
 * the table gives `build`'s. Both start with the keys, which are pairwise of one form and never
 * real. The step after the probe is given the columns of `probe`, then those of `build`, and then
 * for a mark join the mark. */
struct query_join {
    int kind;
    struct layout probe, build;
    bool *is_read; /* by column of that: whether `test` or the next step reads it */

    /* NULL, or a step with one output, which is given pairs of rows with equal keys. A pair matches
     * only if that output is true. */
    struct query_step *test;
};

enum source_kind {
    FROM_INPUT,  /* a load, or a table in memory */
    FROM_HELD,   /* the rows that some earlier pipelines have held, one after another */
    FROM_GROUPS, /* of an earlier pipeline */
    FROM_SORT    /* likewise */
};

enum sink_kind {
    INTO_GROUPS, /* the last step has `groups` set */
    INTO_JOIN,
    INTO_HELD,
    INTO_SORT,
    INTO_OUTPUT
};

/* Each input is read once. The pipelines that start from one input are next to each other in the
 * list, and each chunk goes through all of them. */
struct pipeline {
    enum source_kind source;
    uint32_t input;       /* FROM_INPUT. The first step's inputs are the columns of its schema. */
    uint32_t *feeders;    /* the numbers of the earlier pipelines */
    size_t feeder_count;

    struct query_step *steps;
    size_t step_count;
    uint32_t *probes; /* the number of the join that follows each step but the last */

    enum sink_kind sink;
    uint32_t join; /* INTO_JOIN */
};

#endif
