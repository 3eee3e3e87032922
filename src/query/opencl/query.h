/* Runs the start of a pipeline on an OpenCL device, on the batch that the device has just parsed.
 * Join tables are copied there once, and groups stay there until they are asked for. Whatever the
 * device cannot do is left to the host, and noted for the stats. */
#ifndef CSVJET_QUERY_OPENCL_QUERY_H
#define CSVJET_QUERY_OPENCL_QUERY_H

#include "query/join/key_filter.h"
#include "query/ops/grouper.h"
#include "query/plan/pipelines.h"

struct device_goal {
    const struct query *query;
    const struct pipeline *pipeline;
    struct run *run;
    bool stays_on_device; /* the result should, if the pipeline is one step that does not group */

    /* NULL unless the pipeline's groups may stay on the device. They take at most `group_memory` in
     * each lane, and then cross to the grouper. */
    struct grouper *grouper;
    uint64_t group_memory;

    /* These are called from the first chunk on. A filter may be NULL. */
    const struct join *(*join)(void *state, const struct query_join *join);
    const struct key_filter *(*key_filter)(void *state, const struct key_filter_use *use);
    void *state;
};

/* What the lanes share of one pipeline, and what one lane has. */
struct device_pipeline;
struct device_lane;

/* Neither touches a device. NULL if memory ran out. `thread` is the lane's, for the grouper. */
struct device_pipeline *csvjet_device_pipeline_new(const struct device_goal *goal);
struct device_lane *csvjet_device_lane_new(struct device_pipeline *pipeline, size_t thread);

/* The lanes go first. NULL is ignored. */
void csvjet_device_pipeline_free(struct device_pipeline *pipeline);
void csvjet_device_lane_free(struct device_lane *lane);

/* If none of these is set, the device has nothing to give for the chunk. */
struct device_answer {
    bool is_for_host; /* which must run the whole pipeline, on the delivered batch */

    /* The outputs of one step, for the host to take on from there. They last until the lane's next
     * chunk. If the step groups, they may be partial groups. */
    const struct query_step *step;
    const struct vectors *rows;

    struct ArrowArray batch; /* the pipeline's result, on the device */
};

/* A chunk takes these three calls, the first two only if its parser is an OpenCL worker. Those
 * change nothing that lasts, so after a failure of the device the CPU can take the chunk over. */
int csvjet_device_run(struct device_lane *lane, const struct parcel *parcel,
                      struct device_answer *answer, csvjet_error *error);

/* Brings the parsed batch to the host, if any pipeline's answer is for the host. */
int csvjet_device_deliver(const struct parcel *parcel, csvjet_error *error);

/* Adds the chunk to the lane's groups on the device. Or, if the host is to group it, first hands
 * over those groups, so that the grouper gets all in order. */
int csvjet_device_commit(struct device_lane *lane, const struct parcel *parcel,
                         const struct device_answer *answer, csvjet_error *error);

/* After the last chunk, and in parallel for different lanes. Hands the lane's groups to the grouper,
 * and the build rows that it has matched to their joins. */
int csvjet_device_finish(struct device_lane *lane, csvjet_error *error);

#endif
