/* Stands in for the rest of this folder in a build without OpenCL, which has no worker on a device,
 * and so never makes a lane. */
#include "query/opencl/query.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static int fail_absent(csvjet_error *error)
{
    return fail(error, CSVJET_ERROR_DEVICE, "no OpenCL device");
}

struct device_lane *csvjet_device_lane_new(const struct device_goal *goal, size_t thread)
{
    return NULL;
}

void csvjet_device_lane_free(struct device_lane *lane)
{
}

void csvjet_device_pipeline_free(struct device_pipeline *pipeline)
{
}

int csvjet_device_run(struct device_lane *lane, const struct parcel *parcel,
                      struct device_answer *answer, csvjet_error *error)
{
    return fail_absent(error);
}

int csvjet_device_deliver(const struct parcel *parcel, csvjet_error *error)
{
    return fail_absent(error);
}

int csvjet_device_commit(struct device_lane *lane, const struct parcel *parcel,
                         const struct device_answer *answer, csvjet_error *error)
{
    return fail_absent(error);
}

int csvjet_device_finish(struct device_lane *lane, csvjet_error *error)
{
    return fail_absent(error);
}

bool csvjet_device_has_waiting_rows(const struct device_pipeline *pipeline)
{
    return false;
}

int csvjet_device_fetch_waiting_rows(struct device_pipeline *pipeline, csvjet_error *error)
{
    return fail_absent(error);
}
