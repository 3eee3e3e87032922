/* What a step or a pipeline made of some rows. */
#ifndef CSVJET_QUERY_OPS_ANSWER_H
#define CSVJET_QUERY_OPS_ANSWER_H

#include "csvjet.h"

struct answer {
    struct ArrowArray batch; /* released if it would be empty */

    /* The term that overflowed, or NULL. If it is set, the batch is of the rows before that. */
    const struct term *overflow;
    uint32_t overflow_row; /* of what the step was given */
    bool is_second_match;  /* it did not overflow, but is a scalar subquery with two rows */
};

#endif
