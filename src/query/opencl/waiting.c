/* Held rows that wait on the device.
 *
 * A file that a query names twice is read once, so the rows for its second use are held while the
 * joins that they will meet are built. Often those joins' key filters then drop nearly all of them.
 * So the rows stay on the device until the filters exist, and only those that pass cross back. */
#include <stdlib.h>

#include "query/opencl/lane.h"
#include "query/opencl/tables.h"

enum {
    MOST_SIFTERS = 8 /* threads, each with a queue */
};

bool csvjet_output_can_wait(const struct device_lane *lane)
{
    struct device_share *share = lane->share;
    const uint64_t size = lane->memory[OUTPUT]->size;
    return share->chain.reader &&
           atomic_fetch_add(&share->waiting_size, size) + size <= share->gpu->memory_size / 8;
}

int csvjet_leave_output_waiting(struct device_lane *lane, uint64_t parcel, csvjet_error *error)
{
    struct device_share *share = lane->share;
    pthread_mutex_lock(&lane->pipeline->lock);
    const bool has_room = csvjet_grow(&share->waiting, &share->waiting_capacity,
                                      share->waiting_count + 1, sizeof *share->waiting);
    if (has_room) {
        share->waiting[share->waiting_count++] =
            (struct waiting_rows){parcel, lane->memory[OUTPUT], (uint32_t)lane->rows.rows};
        lane->memory[OUTPUT] = NULL;
    }
    pthread_mutex_unlock(&lane->pipeline->lock);
    return has_room ? 0 : fail_memory(error);
}

bool csvjet_device_has_waiting_rows(const struct device_pipeline *pipeline)
{
    const struct device_share *share = pipeline ? pipeline->shares : NULL;
    while (share && !share->waiting_count)
        share = share->next;
    return share;
}

struct sifting {
    struct device_pipeline *pipeline;
    struct device_share *share;
    struct loan *filters;
    uint32_t filter_count;
    atomic_size_t next; /* of the share's waiting rows */
    struct {
        int status;
        csvjet_error error;
    } outcomes[MOST_SIFTERS];
};

static int add_to_store(const struct device_lane *lane, uint64_t parcel, csvjet_error *error)
{
    const struct device_goal *goal = &lane->pipeline->goal;
    struct vector block[MOST_CHAIN_OUTPUTS];
    for (size_t first = 0; first < lane->rows.rows; first += MOST_BLOCK_ROWS) {
        for (size_t i = 0; i < lane->rows.count; i++)
            block[i] = vector_from(&lane->rows, i, first);
        TRY(csvjet_row_store_add(sink_of(goal->plan, goal->pipeline)->rows, lane->thread, parcel,
                                 block, MIN(MOST_BLOCK_ROWS, lane->rows.rows - first), error));
    }
    return 0;
}

static int sift(struct device_lane *lane, const struct sifting *sifting, struct waiting_rows input,
                csvjet_error *error)
{
    const uint32_t groups = work_groups_for(lane, input.rows);
    uint32_t kept = 0;
    csvjet_lane_reserve(lane, REPORT, sizeof(struct query_report));
    csvjet_lane_reserve(lane, SUMS, pitch_for(groups) * sizeof(uint32_t));
#define SIFT_ARGUMENTS                                                                             \
    BUFFER(sifting->filters), NUMBER(sifting->filter_count), BUFFER(input.loan),                   \
        NUMBER(input.rows), MEMORY(SUMS), NUMBER(kept), MEMORY(OUTPUT)
    LAUNCH(SIFT_ROWS, groups, SIFT_ARGUMENTS);
    csvjet_lane_sum(lane, groups, 1, offsetof(struct query_report, rows));
    const struct query_report *report =
        csvjet_lane_download(lane, REPORT, PINNED_REPORT, sizeof report->rows);
    lane->rows.rows = kept = report ? report->rows : 0;
    const size_t size = (size_t)csvjet_columns_size(&lane->share->chain, kept);
    if (!kept || !csvjet_lane_reserve(lane, OUTPUT, size))
        return csvjet_gpu_check(lane->worker, error);
    LAUNCH(SIFT_ROWS, groups, SIFT_ARGUMENTS);
    uint8_t *output = csvjet_lane_download(lane, OUTPUT, PINNED_OUTPUT, size);
    if (!output)
        return csvjet_gpu_check(lane->worker, error);
    csvjet_unpack_output(&lane->rows, output, NULL);
    atomic_fetch_add(&usage_of(lane)->rows_returned, kept);
    return add_to_store(lane, input.parcel, error);
}

static int sift_on_worker(struct device_lane *lane, struct sifting *sifting, csvjet_error *error)
{
    const struct device_share *share = sifting->share;
    TRY(csvjet_make_lane_kernels(lane, error));
    for (size_t i; (i = atomic_fetch_add(&sifting->next, 1)) < share->waiting_count;) {
        if (atomic_load(&lane->pipeline->goal.plan->run->cancelled))
            return fail_cancelled(error);
        TRY(sift(lane, sifting, share->waiting[i], error));
    }
    return 0;
}

static void run_sifter(void *state, size_t thread)
{
    struct sifting *sifting = state;
    csvjet_error *error = &sifting->outcomes[thread].error;
    struct device_lane *lane = csvjet_device_lane_new(&sifting->pipeline->goal, thread);
    struct worker *worker = NULL;
    int status =
        lane ? csvjet_gpu_worker(sifting->share->gpu, 0, &worker, error) : fail_memory(error);
    if (!status) {
        lane->share = sifting->share;
        lane->worker = (struct gpu_worker *)worker;
        status = sift_on_worker(lane, sifting, error);
        worker->release(worker);
    }
    csvjet_device_lane_free(lane);
    sifting->outcomes[thread].status = status;
}

/* The filters' keys are columns of the held rows. */
static int upload_filters(struct sifting *sifting, csvjet_error *error)
{
    const struct query_step *reader = sifting->share->chain.reader;
    struct gpu *gpu = sifting->share->gpu;
    struct device_chain filters = {.query = sifting->share->chain.query};
    uint64_t room = room_for_tables(gpu);
    struct worker *worker;
    for (size_t i = 0; i < reader->key_filter_count; i++) {
        const struct key_filter_use *use = &reader->key_filters[i];
        if (is_input(filters.query, reader, use->key))
            csvjet_add_chain_filter(&filters, sifting->pipeline->goal.plan, use,
                                    reader->input_of_node[use->key], &room);
    }
    TRY(csvjet_gpu_worker(gpu, 0, &worker, error));
    sifting->filters = csvjet_upload_tables((struct gpu_worker *)worker, &filters);
    sifting->filter_count = (uint32_t)filters.filter_count;
    const int status = csvjet_gpu_check((struct gpu_worker *)worker, error);
    worker->release(worker);
    return status;
}

static int sift_share(struct sifting *sifting, csvjet_error *error)
{
    const struct plan_state *plan = sifting->pipeline->goal.plan;
    struct crew crew;
    if (csvjet_cl_is_forked())
        return fail(error, CSVJET_ERROR_DEVICE, FORKED_REASON);
    TRY(upload_filters(sifting, error));
    csvjet_run_init_crew(plan->run, &crew, plan->memory);
    const size_t count = MIN(MIN(crew.size, MOST_SIFTERS), sifting->share->waiting_count);
    int status = csvjet_crew_for_each(&crew, count, run_sifter, sifting, error);
    csvjet_crew_stop(&crew);
    for (size_t i = 0; !status && i < count; i++)
        status = status_of_task(sifting->outcomes[i].status, &sifting->outcomes[i].error, error);
    csvjet_gpu_return(sifting->filters);
    return status;
}

int csvjet_device_fetch_waiting_rows(struct device_pipeline *pipeline, csvjet_error *error)
{
    for (struct device_share *share = pipeline->shares; share; share = share->next) {
        if (!share->waiting_count)
            continue;
        struct sifting *sifting = calloc(1, sizeof *sifting);
        if (!sifting)
            return fail_memory(error);
        sifting->pipeline = pipeline;
        sifting->share = share;
        const int status = sift_share(sifting, error);
        free(sifting);
        TRY(status);
    }
    return 0;
}
