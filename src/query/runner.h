/* Runs one step of a query on the CPU, a cache-sized block of rows at a time. No operator's result
 * goes to memory: only the rows that are kept, or their groups, do. */
#ifndef CSVJET_QUERY_RUNNER_H
#define CSVJET_QUERY_RUNNER_H

#include "query/answer.h"
#include "query/vectors.h"
#include "simd/stages.h"

/* One thread uses it at a time. */
struct runner;

/* NULL if memory ran out. */
struct runner *csvjet_runner_new(const struct query *query, const struct query_step *step,
                                 const struct stages *stages, struct pool *pool);
void csvjet_runner_free(struct runner *runner);

/* The columns that the next run reads, for the caller to fill in. */
struct arrow_column *csvjet_runner_inputs(struct runner *runner);
int csvjet_runner_run(struct runner *runner, size_t rows, struct answer *answer,
                      csvjet_error *error);

/* Both of those, on a batch, which it releases. */
int csvjet_runner_run_batch(struct runner *runner, struct ArrowArray *batch, struct answer *answer,
                            csvjet_error *error);

/* Makes an answer of the step's rows or partial groups, which a device has computed. */
int csvjet_runner_adopt(struct runner *runner, const struct vectors *computed,
                        struct answer *answer, csvjet_error *error);

#endif
