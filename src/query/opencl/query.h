/* Runs the start of a pipeline on an OpenCL device, on the batch that the device has just parsed.
 * Join tables are copied there once, and groups stay there until they are asked for. Whatever the
 * device cannot do is left to the host, and noted for the stats. */
#ifndef CSVJET_QUERY_OPENCL_QUERY_H
#define CSVJET_QUERY_OPENCL_QUERY_H

#include "query/ops/sinks.h"

struct device_goal {
    const struct plan_state *plan;
    const struct pipeline *pipeline;
    bool stays_on_device; /* the result should, if the pipeline is one step that does not group */
    bool keeps_groups;    /* the sink's groups may stay on the device from chunk to chunk */
};

/* What one lane has on its device for one pipeline. */
struct device_lane;

/* The goal is the same for all the lanes, and what they share goes into the pipeline's sink. NULL
 * if memory ran out. */
struct device_lane *csvjet_device_lane_new(const struct device_goal *goal, size_t thread);

/* The lanes go first. NULL is ignored. */
void csvjet_device_lane_free(struct device_lane *lane);
void csvjet_device_pipeline_free(struct device_pipeline *pipeline);

/* If none of these is set, the device has nothing to give for the chunk. */
struct device_answer {
    bool is_for_host; /* which must run the whole pipeline, on the delivered batch */

    /* The outputs of one step, for the host to take on from there. They last until the lane's next
     * chunk. If the step groups, they may be partial groups. */
    const struct query_step *step;
    const struct vectors *rows;

    struct ArrowArray batch; /* the pipeline's result, on the device */
};

/* A chunk takes these three calls, the first two only if its parser is an OpenCL worker. Those two
 * change nothing that lasts, so after a failure of the device the CPU can take the chunk over. */
int csvjet_device_run(struct device_lane *lane, const struct parcel *parcel,
                      struct device_answer *answer, csvjet_error *error);

/* Brings the parsed batch to the host, if any pipeline's answer is for the host. */
int csvjet_device_deliver(const struct parcel *parcel, csvjet_error *error);

/* Makes what the device has kept of the chunk last. Or, if the host is to group it, first hands
 * over those groups, so that the grouper gets all in order. */
int csvjet_device_commit(struct device_lane *lane, const struct parcel *parcel,
                         const struct device_answer *answer, csvjet_error *error);

/* After the last chunk, and in parallel for different lanes. Hands the lane's groups to the
 * grouper, and the build rows that it has matched to their joins. */
int csvjet_device_finish(struct device_lane *lane, csvjet_error *error);

/* Whether some of the pipeline's held rows are still on a device. `pipeline` may be NULL. */
bool csvjet_device_has_waiting_rows(const struct device_pipeline *pipeline);

/* Just before those rows are read: adds those that pass their reader's key filters to the sink. */
int csvjet_device_fetch_waiting_rows(struct device_pipeline *pipeline, csvjet_error *error);

#endif
