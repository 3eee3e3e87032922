/* Stands in for query.c in a build without OpenCL, which has no worker to call it with. */
#include "query/opencl/query.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

int csvjet_gpu_query(struct worker *worker, const struct query *query, bool stays_on_device,
                     const struct parse_plan *plan, struct parsed *parsed,
                     struct device_answer *answer, csvjet_error *error)
{
    return fail(error, CSVJET_ERROR_DEVICE, "no OpenCL device");
}
