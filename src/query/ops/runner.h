/* Runs one step of a query on the CPU, a cache-sized block of rows at a time. No operator's result
 * goes to memory: only the rows that are kept, or their groups, do. */
#ifndef CSVJET_QUERY_OPS_RUNNER_H
#define CSVJET_QUERY_OPS_RUNNER_H

#include "query/expr/evaluator.h"
#include "query/ops/answer.h"

/* One thread uses it at a time. */
struct runner;

/* NULL if memory ran out. */
struct runner *csvjet_runner_new(const struct query *query, const struct query_step *step,
                                 const struct stages *stages, struct pool *pool);
void csvjet_runner_free(struct runner *runner);

/* Applies number `use` of the step's key filters. Lists in `kept` the evaluator's rows that may
 * match, and returns their count; it need not list them if none is dropped. */
typedef size_t key_filter_fn(void *state, size_t use, struct evaluator *evaluator, uint32_t *kept);

/* Without this call, the step's key filters keep every row. */
void csvjet_runner_filter_keys(struct runner *runner, key_filter_fn *filter, void *state);

/* Takes a block of the step's outputs, whose last stride is all set. Text that the step has made
 * lasts until its next run. False ends the run, with the error that memory ran out. */
typedef bool block_taker_fn(void *state, const struct vector *columns, size_t rows);

/* From now on the outputs go to `taker`, and answers have no batch. Without this call, a step that
 * groups answers with the groups of each run's rows alone. */
void csvjet_runner_send_to(struct runner *runner, block_taker_fn *taker, void *state);

/* The columns that the next run reads, for the caller to fill in. */
struct arrow_column *csvjet_runner_inputs(struct runner *runner);
int csvjet_runner_run(struct runner *runner, size_t rows, struct answer *answer,
                      csvjet_error *error);

/* Both of those, on a batch. */
int csvjet_runner_run_batch(struct runner *runner, const struct ArrowArray *batch,
                            struct answer *answer, csvjet_error *error);

/* Runs the step on vectors, of which those that it does not read may be unset. A runner that gets
 * this call gets neither of those above. The rows of the last stride must all be set, even past the
 * end. */
int csvjet_runner_run_groups(struct runner *runner, const struct vectors *groups,
                             struct answer *answer, csvjet_error *error);

/* Makes an answer of the step's rows or partial groups, which a device has computed. */
int csvjet_runner_adopt(struct runner *runner, const struct vectors *computed,
                        struct answer *answer, csvjet_error *error);

#endif
