/* A check that goes on past bad inputs. The inputs still form one table. One that fails before it
 * is read is set aside, and an empty one stands in for it. One that fails while it is read has its
 * later results passed over, or else another pass takes the inputs after it. */
#ifndef CSVJET_API_VERDICTS_H
#define CSVJET_API_VERDICTS_H

#include "load/pass.h"

/* Only an input that is bad has one. */
struct input_failure {
    csvjet_error error;
    bool is_set_aside;
    struct source source; /* if so. It may share a connection, so it is closed with the others. */
};

/* Whether the load gives verdicts, and some work on one input has failed for that input's sake. */
bool csvjet_is_inputs_fault(const struct load *load, int status);

/* Each of these three takes the `status` of some work on one input. If the load gives verdicts and
 * the input is to blame, that becomes its verdict, and they return 0. Otherwise they return it. */

/* For work before the reading, on any thread. */
int csvjet_set_aside(struct load *load, struct input *input, int status, csvjet_error *error);

/* The same once detection has begun on the input. */
int csvjet_set_aside_detected(struct load *load, struct input *input, int status,
                              csvjet_error *error);

/* For the entry of one of its results in the ledger, before which the report had the counts
 * `before`. This also keeps the input's own counts, and may put another pass in the place of the
 * reader's, which ends the life of the result. */
int csvjet_judge_result(csvjet_reader *reader, const struct result *result, const uint64_t *before,
                        int status, csvjet_error *error);

/* Call it before each pass that counts rows. */
void csvjet_verdicts_begin_pass(csvjet_reader *reader, const struct pass_goal *goal);

/* Starts a pass like that of `goal`, but over only the inputs after `input`. The caller frees
 * `*ends`, which starts as NULL, once it has stopped the last such pass. */
int csvjet_resume_after(struct pass **pass, struct load *load, struct pass_goal goal, size_t input,
                        uint64_t **ends, csvjet_error *error);

/* Call it before the inputs are closed. */
void csvjet_verdicts_free(csvjet_reader *reader);

#endif
