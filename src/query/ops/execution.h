/* A query at work. It runs the plan's pipelines a stage at a time (stage.h). The caller gives a
 * stage the rows of an input; a feeder gives it those of an earlier sink, and then what its joins
 * have left for last. The last stage leads through the limit to the output. */
#ifndef CSVJET_QUERY_OPS_EXECUTION_H
#define CSVJET_QUERY_OPS_EXECUTION_H

#include "load/consumer.h"
#include "load/run.h"
#include "query/query.h"

struct execution;

/* The query and the run must outlive it. Free it even after a failure. */
int csvjet_execution_new(struct execution **execution, const struct query *query, struct run *run,
                         csvjet_error *error);

/* No pass may still be using it. NULL is ignored. */
void csvjet_execution_free(struct execution *execution);

/* The consumer of the result, which gets batches in the place that its `destination` names. It must
 * be set once csvjet_execution_is_before_output is false. */
void csvjet_execution_set_output(struct execution *execution, struct consumer *output);

/* Whether the output has had no call so far, and gets none from the waiting chain, or if there is
 * none, from the next csvjet_execution_advance. */
bool csvjet_execution_is_before_output(const struct execution *execution);

/* The chain that is waiting for all the rows of input `*input`, or NULL if none is. Each input is
 * asked for at most once, and one whose rows are not needed never. Give it the rows by a pass, or
 * by a feeder whose parcels have a batch and the input's type_version; do not combine or finish it.
 * Then call csvjet_execution_advance. A new execution may be waiting already. */
struct consumer *csvjet_execution_input(struct execution *execution, size_t *input);

/* Does some work, which gives the output at most one parcel. Sets `*is_done` once the output is
 * finished. */
int csvjet_execution_advance(struct execution *execution, bool *is_done, csvjet_error *error);

/* Appends a line of the stats for each stage that has ended. */
void csvjet_execution_describe_times(const struct execution *execution, struct text *out);

/* Ends any threads that are using the output. After that the execution can only be freed. */
void csvjet_execution_stop(struct execution *execution);

#endif
