/* What one lane keeps on its device for one pipeline, and the calls that use it. */
#ifndef CSVJET_QUERY_OPENCL_LANE_H
#define CSVJET_QUERY_OPENCL_LANE_H

#include "device/opencl/compose.h"
#include "query/opencl/chain.h"

enum query_kernel {
    COUNT_OUTPUT,
    SUM_COUNTS,
    EMIT_OUTPUT,
    MATCH_ROWS,     /* only if the chain probes */
    SIFT_ROWS,      /* only if its outputs wait */
    AGGREGATE_ROWS, /* from here on, only if it groups */
    LINK_PARTIALS,
    CHOOSE_FOLDERS,
    FOLD_PARTIALS,
    MOVE_GROUPS,
    QUERY_KERNELS
};

enum query_memory {
    CONSTANTS,
    PLACES,
    REPORT,
    FINDINGS,
    STARTS,
    ITEMS,
    PICKS,
    PARTIALS,
    SUMS,
    OUTPUT,
    LINKS,
    GROUP_ENTRIES,
    GROUP_TEXT,
    GROUP_SLOTS,
    PINNED_REPORT, /* from here on, on the host */
    PINNED_OUTPUT,
    PINNED_PLACES,
    QUERY_MEMORIES
};

/* What the lanes on one device share. */
struct device_share {
    struct gpu *gpu;
    struct device_chain chain;
    struct loan *joins;
    struct text source;

    struct waiting_rows {
        uint64_t parcel;
        struct loan *loan;
        uint32_t rows;
    } * waiting;
    size_t waiting_count, waiting_capacity;
    _Atomic uint64_t waiting_size; /* in bytes, with what found no room */

    struct device_share *next;
};

struct device_pipeline {
    struct device_goal goal;
    pthread_mutex_t lock; /* guards the list, and each share's waiting rows */
    struct device_share *shares;
};

/* A lane's groups are in order of first appearance, so those that a chunk started lie together. */
struct device_groups {
    uint32_t count, capacity, text_size;
    uint64_t seed;
    struct chunk_groups {
        uint64_t parcel;
        uint32_t count;
    } * chunks;
    size_t chunk_count, chunk_capacity;
};

struct device_lane {
    struct device_pipeline *pipeline;
    size_t thread;
    struct device_share *share; /* NULL until its first chunk on a device */
    struct gpu_worker *worker;  /* only while it has a chunk */
    cl_kernel kernels[QUERY_KERNELS];
    size_t group_size;
    struct loan *memory[QUERY_MEMORIES];

    struct vectors rows; /* of the output */
    struct vector columns[MOST_CHAIN_OUTPUTS];
    uint32_t text_size;
    bool keeps_output;       /* on the device: it is to join `groups`, or to wait */
    bool has_too_many_pairs; /* in an earlier chunk, so the host takes all the rest */
    struct device_groups groups;
    csvjet_error loss; /* set if the device failed while it was changing the groups */
};

static inline struct usage *usage_of(const struct device_lane *lane)
{
    return &lane->pipeline->goal.plan->run->usage;
}

/* lane.c. Those that use the worker note any failure in it, and do nothing after one. */

/* Gives the lane kernels and tables on the worker's device, unless it has them. */
int csvjet_prepare_lane(struct device_lane *lane, csvjet_error *error);

/* A part of that, for a lane whose `share` is set. */
int csvjet_make_lane_kernels(struct device_lane *lane, csvjet_error *error);

/* Memory that must grow loses its contents. NULL after a failure. */
struct loan *csvjet_lane_reserve(struct device_lane *lane, enum query_memory which, size_t size);
void csvjet_lane_fill(struct device_lane *lane, enum query_memory which, uint8_t byte, size_t size);

/* `bytes` must stay unchanged until the next download. */
void csvjet_lane_upload(struct device_lane *lane, enum query_memory to, const void *bytes,
                        size_t size);

/* Waits for it. NULL after a failure. */
void *csvjet_lane_download(struct device_lane *lane, enum query_memory from, enum query_memory to,
                           size_t size);

/* Reads into ordinary memory, and needs no worker. The lane's kernels must have finished. */
int csvjet_lane_read(const struct device_lane *lane, enum query_memory from, size_t offset,
                     void *out, size_t size, csvjet_error *error);

static inline uint32_t work_groups_for(const struct device_lane *lane, size_t count)
{
    return (uint32_t)((count + lane->group_size - 1) / lane->group_size);
}

void csvjet_lane_launch(struct device_lane *lane, enum query_kernel which, size_t groups,
                        const struct argument *arguments, size_t count);

/* The distance between two lines of SUMS, each of which has `count` numbers. */
static inline uint32_t pitch_for(uint32_t count)
{
    return (count + 3) / 4 * 4;
}

/* Makes prefix sums of that many lines of SUMS, and puts their totals at that offset of REPORT. */
void csvjet_lane_sum(struct device_lane *lane, uint32_t count, size_t lines, size_t first_total);

#define NUMBER(variable) ((struct argument){sizeof(variable), &(variable)})
#define BUFFER(loan) ((struct argument){sizeof(cl_mem), (loan) ? &(loan)->buffer : NULL})
#define MEMORY(which) BUFFER(lane->memory[which])
#define LAUNCH(which, groups, ...)                                                                 \
    do {                                                                                           \
        const struct argument listed[] = {__VA_ARGS__};                                            \
        csvjet_lane_launch(lane, which, groups, listed, COUNT_OF(listed));                         \
    } while (0)

/* The bytes of that many rows of the chain's outputs, without their text. */
uint64_t csvjet_columns_size(const struct device_chain *chain, size_t rows);

/* Points the vectors, whose count, types and rows are set, at an output on the host, and makes
 * cursors of its text. */
void csvjet_unpack_output(const struct vectors *rows, uint8_t *output, const uint8_t *text);

/* groups.c */

/* Whether the output could join the lane's groups, if need be after they have been handed over. */
bool csvjet_groups_can_keep(const struct device_lane *lane);
int csvjet_merge_output(struct device_lane *lane, uint64_t parcel, csvjet_error *error);

/* Leaves the lane with no groups. */
int csvjet_hand_over_groups(struct device_lane *lane, csvjet_error *error);

/* waiting.c */

/* Sets aside room for the output, if it should wait and can. */
bool csvjet_output_can_wait(const struct device_lane *lane);
int csvjet_leave_output_waiting(struct device_lane *lane, uint64_t parcel, csvjet_error *error);

#endif
