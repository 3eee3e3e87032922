/* A query's first step on an OpenCL device. */
#ifndef CSVJET_QUERY_OPENCL_QUERY_H
#define CSVJET_QUERY_OPENCL_QUERY_H

#include "device/device.h"
#include "query/expr/vectors.h"

struct device_answer {
    bool is_for_host;               /* which must run the step; the batch is then in `parsed` */
    const struct vectors *computed; /* the result, on the host, until the worker's next query */
    struct ArrowArray batch;        /* or on the device; released if it would be empty */
};

/* query.c: runs the step on the batch that this OpenCL worker has just parsed TO_NOWHERE. Only the
 * result of a step that does not group can stay on the device. */
int csvjet_gpu_query(struct worker *worker, const struct query *query, bool stays_on_device,
                     const struct parse_plan *plan, struct parsed *parsed,
                     struct device_answer *answer, csvjet_error *error);

/* query_source.c */

/* Whether the step is one that the kernels can run. */
bool csvjet_query_suits_kernels(const struct query *query);

/* Appends the step's program to `source`. It holds only the shape of the step. Literals are data,
 * so no user's text is in it, and queries that differ only in them share one build. */
void csvjet_query_source(struct text *source, const struct query *query);

#endif
