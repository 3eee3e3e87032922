#include "query/opencl/lane.h"

#include <stdlib.h>

#include "query/opencl/tables.h"

static const char *const kernel_names[QUERY_KERNELS] = {
    "count_output",   "prefix_sum",    "emit_output",    "match_rows",    "sift_rows",
    "aggregate_rows", "link_partials", "choose_folders", "fold_partials", "move_groups"};

static void free_share(struct device_share *share)
{
    for (size_t i = 0; i < share->waiting_count; i++)
        csvjet_gpu_return(share->waiting[i].loan);
    free(share->waiting);
    csvjet_gpu_return(share->joins);
    csvjet_text_free(&share->source);
    free(share);
}

void csvjet_device_pipeline_free(struct device_pipeline *pipeline)
{
    if (!pipeline)
        return;
    for (struct device_share *share = pipeline->shares, *next; share; share = next) {
        next = share->next;
        free_share(share);
    }
    pthread_mutex_destroy(&pipeline->lock);
    free(pipeline);
}

/* The first lane to ask makes it. NULL if memory ran out. */
static struct device_pipeline *shared_pipeline(const struct device_goal *goal)
{
    struct sink *sink = sink_of(goal->plan, goal->pipeline);
    struct device_pipeline *made = malloc(sizeof *made), *earlier = NULL;
    if (!made)
        return NULL;
    *made = (struct device_pipeline){*goal, PTHREAD_MUTEX_INITIALIZER, NULL};
    if (atomic_compare_exchange_strong(&sink->on_device, &earlier, made))
        return made;
    csvjet_device_pipeline_free(made);
    return earlier;
}

struct device_lane *csvjet_device_lane_new(const struct device_goal *goal, size_t thread)
{
    struct device_pipeline *pipeline = shared_pipeline(goal);
    struct device_lane *lane = pipeline ? malloc(sizeof *lane) : NULL;
    if (lane)
        *lane = (struct device_lane){.pipeline = pipeline, .thread = thread};
    return lane;
}

/* Leaves the lane as it was made. */
static void leave_device(struct device_lane *lane)
{
    for (size_t i = 0; i < QUERY_KERNELS; i++)
        if (lane->kernels[i] && !csvjet_cl_is_forked())
            lane->share->gpu->cl->ReleaseKernel(lane->kernels[i]);
    for (size_t i = 0; i < QUERY_MEMORIES; i++)
        csvjet_gpu_return(lane->memory[i]);
    free(lane->groups.chunks);
    *lane = (struct device_lane){
        .pipeline = lane->pipeline, .thread = lane->thread, .worker = lane->worker};
}

void csvjet_device_lane_free(struct device_lane *lane)
{
    if (lane)
        leave_device(lane);
    free(lane);
}

/* ---- Preparing ---- */

static int add_share(struct device_pipeline *pipeline, struct gpu_worker *worker,
                     csvjet_error *error)
{
    struct gpu *gpu = worker->gpu;
    cl_device_fp_config doubles = 0;
    struct device_share *share = calloc(1, sizeof *share);
    if (!share)
        return fail_memory(error);
    share->gpu = gpu;
    gpu->cl->GetDeviceInfo(gpu->id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
    if (doubles)
        csvjet_plan_chain(&share->chain, &pipeline->goal, room_for_tables(gpu));
    else
        share->chain.obstacle = "every step, since the device lacks fp64";
    if (share->chain.step_count) {
        csvjet_query_source(&share->source, &share->chain);
        share->joins = csvjet_upload_tables(worker, &share->chain);
    }
    const int status = share->source.failed ? fail_memory(error) : csvjet_gpu_check(worker, error);
    if (status) {
        free_share(share);
        return status;
    }
    share->next = pipeline->shares;
    pipeline->shares = share;
    return 0;
}

static int find_share(struct device_lane *lane, csvjet_error *error)
{
    struct device_pipeline *pipeline = lane->pipeline;
    pthread_mutex_lock(&pipeline->lock);
    struct device_share *share = pipeline->shares;
    while (share && share->gpu != lane->worker->gpu)
        share = share->next;
    const int status = share ? 0 : add_share(pipeline, lane->worker, error);
    lane->share = share || status ? share : pipeline->shares;
    pthread_mutex_unlock(&pipeline->lock);
    return status;
}

static bool has_kernel(const struct device_chain *chain, size_t kernel)
{
    return kernel < MATCH_ROWS || (kernel == MATCH_ROWS  ? chain->probe_count != 0
                                   : kernel == SIFT_ROWS ? chain->reader != NULL
                                                         : chain->groups);
}

int csvjet_make_lane_kernels(struct device_lane *lane, csvjet_error *error)
{
    const struct device_share *share = lane->share;
    const char *names[QUERY_KERNELS];
    cl_kernel kernels[QUERY_KERNELS];
    struct program_source source = {(const char *[]){share->source.data}, 1, names, 0};
    for (size_t i = 0; i < QUERY_KERNELS; i++)
        if (has_kernel(&share->chain, i))
            names[source.kernel_count++] = kernel_names[i];
    const struct layout *layout = &last_step(&share->chain)->layout;
    lane->rows = (struct vectors){layout->count, layout->types, .columns = lane->columns};
    TRY(csvjet_gpu_kernels(share->gpu, source, kernels, &lane->group_size, error));
    for (size_t i = 0, made = 0; i < QUERY_KERNELS; i++)
        lane->kernels[i] = has_kernel(&share->chain, i) ? kernels[made++] : NULL;
    return 0;
}

static int set_up(struct device_lane *lane, csvjet_error *error)
{
    TRY(find_share(lane, error));
    const struct device_chain *chain = &lane->share->chain;
    if (!chain->step_count)
        return 0;
    TRY(csvjet_make_lane_kernels(lane, error));
    csvjet_lane_upload(lane, CONSTANTS, chain->query->constants.data, chain->query->constants.size);
    csvjet_lane_fill(lane, FINDINGS, 0, (size_t)csvjet_findings_before(chain, chain->step_count));
    /* The caller may free the query before any kernel has run. */
    csvjet_gpu_note(lane->worker, "uploading", lane->worker->gpu->cl->Finish(lane->worker->queue));
    return csvjet_gpu_check(lane->worker, error);
}

int csvjet_prepare_lane(struct device_lane *lane, csvjet_error *error)
{
    if (lane->share && lane->share->gpu == lane->worker->gpu)
        return 0;
    TRY(csvjet_device_finish(lane, error)); /* on any other device */
    leave_device(lane);
    const int status = set_up(lane, error);
    if (status)
        leave_device(lane);
    csvjet_spent(lane->worker->timeline, DOING_OPEN);
    return status;
}

/* ---- Memory and launches ---- */

struct loan *csvjet_lane_reserve(struct device_lane *lane, enum query_memory which, size_t size)
{
    struct gpu_worker *worker = lane->worker;
    struct loan **loan = &lane->memory[which];
    cl_int status;
    if (!worker->status && (!*loan || (*loan)->size < size)) {
        csvjet_gpu_return(*loan);
        *loan = csvjet_gpu_borrow(worker->gpu, gpu_with_margin(worker->gpu, size, size / 8),
                                  which >= PINNED_REPORT, &status);
        csvjet_gpu_note(worker, "allocating", status);
    }
    return worker->status ? NULL : *loan;
}

void csvjet_lane_fill(struct device_lane *lane, enum query_memory which, uint8_t byte, size_t size)
{
    struct gpu_worker *worker = lane->worker;
    const uint32_t word = byte * 0x01010101U;
    size = (size + sizeof word - 1) / sizeof word * sizeof word;
    const struct loan *loan = size ? csvjet_lane_reserve(lane, which, size) : NULL;
    if (loan)
        csvjet_gpu_note(worker, "clearing memory",
                        worker->gpu->cl->EnqueueFillBuffer(worker->queue, loan->buffer, &word,
                                                           sizeof word, 0, size, 0, NULL, NULL));
}

void csvjet_lane_upload(struct device_lane *lane, enum query_memory to, const void *bytes,
                        size_t size)
{
    struct gpu_worker *worker = lane->worker;
    const struct loan *loan = csvjet_lane_reserve(lane, to, size);
    if (loan && size)
        csvjet_gpu_note(worker, "uploading",
                        worker->gpu->cl->EnqueueWriteBuffer(worker->queue, loan->buffer, CL_FALSE,
                                                            0, size, bytes, 0, NULL, NULL));
}

void *csvjet_lane_download(struct device_lane *lane, enum query_memory from, enum query_memory to,
                           size_t size)
{
    struct gpu_worker *worker = lane->worker;
    /* Vector loops read whole strides, even past the end. */
    const struct loan *pinned =
        csvjet_lane_reserve(lane, to, size + ROW_STRIDE * sizeof(struct wide));
    cl_event event = NULL;
    if (!pinned)
        return NULL;
    const cl_int status =
        worker->gpu->cl->EnqueueReadBuffer(worker->queue, lane->memory[from]->buffer, CL_FALSE, 0,
                                           size, pinned->host, 0, NULL, &event);
    csvjet_gpu_await(worker, "waiting for results", status, event);
    return worker->status ? NULL : pinned->host;
}

int csvjet_lane_read(const struct device_lane *lane, enum query_memory from, size_t offset,
                     void *out, size_t size, csvjet_error *error)
{
    const struct gpu *gpu = lane->share->gpu;
    if (csvjet_cl_is_forked())
        return fail(error, CSVJET_ERROR_DEVICE, FORKED_REASON);
    const cl_int status =
        size ? gpu->cl->EnqueueReadBuffer(gpu->queue, lane->memory[from]->buffer, CL_TRUE, offset,
                                          size, out, 0, NULL, NULL)
             : CL_SUCCESS;
    return status ? csvjet_cl_fail(error, gpu->name, "fetching a query's results", status) : 0;
}

void csvjet_lane_launch(struct device_lane *lane, enum query_kernel which, size_t groups,
                        const struct argument *arguments, size_t count)
{
    struct gpu_worker *worker = lane->worker;
    const struct launch_shape shape = {lane->group_size, groups, 1};
    if (!worker->status)
        csvjet_gpu_note(worker, kernel_names[which],
                        csvjet_cl_launch(worker->gpu->cl, worker->queue, lane->kernels[which],
                                         shape, arguments, count));
}

void csvjet_lane_sum(struct device_lane *lane, uint32_t count, size_t lines, size_t first_total)
{
    const uint32_t pitch = pitch_for(count), position = (uint32_t)(first_total / sizeof(uint32_t));
    LAUNCH(SUM_COUNTS, lines, MEMORY(SUMS), NUMBER(count), NUMBER(pitch), MEMORY(REPORT),
           NUMBER(position));
}

/* ---- Outputs ---- */

uint64_t csvjet_columns_size(const struct device_chain *chain, size_t rows)
{
    uint64_t size = 0;
    for (size_t i = 0; i < chain->output_count; i++)
        size += output_column_size(form_of(chain->types[i]), rows);
    return size;
}

void csvjet_unpack_output(const struct vectors *rows, uint8_t *output, const uint8_t *text)
{
    for (size_t i = 0; i < rows->count; i++) {
        const enum value_form form = form_of(rows->types[i]);
        rows->columns[i] = (struct vector){output + output_values_size(form, rows->rows), output};
        for (size_t row = 0; form == FORM_text && row < rows->rows; row++) {
            struct wide span;
            memcpy(&span, output + row * sizeof span, sizeof span);
            ((struct cursor *)output)[row] =
                (struct cursor){text + span.low, text + span.low + span.high};
        }
        output += output_column_size(form, rows->rows);
    }
}
