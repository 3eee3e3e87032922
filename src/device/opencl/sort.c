/* The host's side of the sample sort in cl/sort. It reads back the size of the next pass while the
 * current one still runs. */
#include "device/opencl/sort.h"

#include <stdio.h>
#include <string.h>

#include "base/timeline.h"
#include "device/opencl/gpu.h"

static const char *const source_lines[] = {
#include "sort_kernels.inc"
};

enum step {
    STEP_CHOOSE,
    STEP_COUNT,
    STEP_PLAN,
    STEP_SCATTER,
    STEP_FINISH,
    STEP_COPY,
    STEPS
};

static const char *const kernel_names[STEPS] = {"choose_splitters", "count_bins",
                                                "plan_buckets",     "scatter_pairs",
                                                "finish_buckets",   "copy_home"};

/* The kernels' arguments, in order. The kind of key and the seed follow them. */
enum table {
    HOME_KEYS,
    AWAY_KEYS,
    HOME_VALUES,
    AWAY_VALUES,
    BUCKETS,
    NEXT_BUCKETS,
    SPLITTERS,
    HISTOGRAMS,
    STRIPS,
    EQUAL_STRIPS,
    SMALL_BUCKETS,
    TALLY,
    TABLES
};

/* What small transfers read and write. It is pinned, since a driver may wait in the call that
 * queues a transfer of other memory. */
struct mailbox {
    struct large_bucket whole;
    struct sort_tally tally;
};

/* After a call fails, as the worker's status shows, the later ones do nothing. */
struct device_sort {
    struct gpu_worker *worker;
    const struct cl_api *cl;
    const struct pairs *pairs;
    size_t group_size, tile;
    cl_uint seed; /* decides which keys are sampled */
    cl_kernel kernels[STEPS];
    cl_mem tables[TABLES];
    struct loan *loans[TABLES];
    struct loan *mailbox_loan;
    struct mailbox *mailbox;
};

size_t csvjet_opencl_sort_capacity(struct worker *worker, const struct pairs *pairs)
{
    const struct gpu *gpu = ((struct gpu_worker *)worker)->gpu;
    /* The pairs are held twice. The margins are for the tables, the slack in a loan, and whatever
     * else the device is used for. */
    const uint64_t in_all = gpu->memory_size / 3 / (pairs->key_size + pairs->value_size),
                   in_one = gpu->largest_buffer / 8 * 7 / MAX(pairs->key_size, pairs->value_size);
    return (size_t)MIN(MIN(in_all, in_one), MOST_DEVICE_PAIRS);
}

/* Larger tiles make longer runs of writes and fewer passes. The counts are the fastest on an H100
 * or H200 that fit its 48 KiB of local memory, and the most that fit the 32 KiB of any usable
 * device. */
static size_t choose_keys_an_item(const struct device_sort *sort)
{
    const bool is_wide = MAX(sort->pairs->key_size, sort->pairs->value_size) == 8;
    cl_ulong local_memory = 0;
    sort->cl->GetDeviceInfo(sort->worker->gpu->id, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_memory,
                            &local_memory, NULL);
    if (local_memory >= 48 << 10)
        return is_wide ? 16 : 24;
    return is_wide ? 8 : 16;
}

static int make_kernels(struct device_sort *sort, csvjet_error *error)
{
    const size_t keys_an_item = choose_keys_an_item(sort);
    char sizes[96];
    snprintf(sizes, sizeof sizes,
             "#define KEY_BYTES %zu\n#define VALUE_BYTES %zu\n#define KEYS_AN_ITEM %zu\n",
             sort->pairs->key_size, sort->pairs->value_size, keys_an_item);
    const char *lines[1 + COUNT_OF(source_lines)] = {sizes};
    memcpy(lines + 1, source_lines, sizeof source_lines);
    const struct program_source source = {lines, COUNT_OF(lines), kernel_names, STEPS};
    TRY(csvjet_gpu_kernels(sort->worker->gpu, source, sort->kernels, &sort->group_size, error));
    sort->tile = sort->group_size * keys_an_item;
    return 0;
}

static void borrow_tables(struct device_sort *sort)
{
    const struct pairs *pairs = sort->pairs;
    /* Bounds for the tables. A large bucket has more than a tile of keys, so there are at most
     * `large` of them, and with a partial last strip each, at most twice as many strips. Two
     * neighbouring small buckets have more than a tile together, unless the end of their parent, a
     * large bucket or a bin that is done lies between them. */
    const size_t count = pairs->count, large = count / sort->tile + 1,
                 small = (4 + DONE_BINS_A_TILE) * large, bins = large * sort->group_size,
                 moved = count > sort->tile ? count : 0;
    const size_t sizes[TABLES] = {[HOME_KEYS] = count * pairs->key_size,
                                  [AWAY_KEYS] = moved * pairs->key_size,
                                  [HOME_VALUES] = count * pairs->value_size,
                                  [AWAY_VALUES] = moved * pairs->value_size,
                                  [BUCKETS] = large * sizeof(struct large_bucket),
                                  [NEXT_BUCKETS] = large * sizeof(struct large_bucket),
                                  [SPLITTERS] = bins * pairs->key_size,
                                  [HISTOGRAMS] = bins * sizeof(uint32_t),
                                  [STRIPS] = 2 * large * sizeof(struct strip),
                                  [EQUAL_STRIPS] = 2 * large * sizeof(struct strip),
                                  [SMALL_BUCKETS] = small * sizeof(struct small_bucket),
                                  [TALLY] = sizeof(struct sort_tally)};
    for (size_t i = 0; !sort->worker->status && i < TABLES; i++) {
        cl_int status = CL_SUCCESS;
        if (!sort->tables[i])
            sort->loans[i] = csvjet_gpu_borrow(sort->worker->gpu, sizes[i], false, &status);
        if (sort->loans[i])
            sort->tables[i] = sort->loans[i]->buffer;
        csvjet_gpu_note(sort->worker, "allocating", status);
    }
    sort->mailbox =
        csvjet_gpu_reserve_pinned(sort->worker, &sort->mailbox_loan, sizeof *sort->mailbox);
}

static void write_table(struct device_sort *sort, enum table table, const void *bytes, size_t size)
{
    if (!sort->worker->status && size)
        csvjet_gpu_note(sort->worker, "uploading",
                        sort->cl->EnqueueWriteBuffer(sort->worker->queue, sort->tables[table],
                                                     CL_FALSE, 0, size, bytes, 0, NULL, NULL));
}

/* Returns an event for `await`. */
static cl_event read_table(struct device_sort *sort, enum table table, void *out, size_t size)
{
    cl_event event = NULL;
    if (!sort->worker->status && size)
        csvjet_gpu_note(sort->worker, "reading the sort's results",
                        sort->cl->EnqueueReadBuffer(sort->worker->queue, sort->tables[table],
                                                    CL_FALSE, 0, size, out, 0, NULL, &event));
    return event;
}

static void await(struct device_sort *sort, cl_event event)
{
    if (!event)
        return;
    csvjet_gpu_note(sort->worker, "sorting", sort->cl->Flush(sort->worker->queue));
    csvjet_gpu_note(sort->worker, "sorting", sort->cl->WaitForEvents(1, &event));
    sort->cl->ReleaseEvent(event);
}

static void launch(struct device_sort *sort, enum step step, size_t groups)
{
    struct gpu_worker *worker = sort->worker;
    const cl_uint kind = sort->pairs->kind;
    if (worker->status || !groups)
        return;
    struct argument arguments[TABLES + 2] = {[TABLES] = {sizeof kind, &kind},
                                             {sizeof sort->seed, &sort->seed}};
    for (size_t i = 0; i < TABLES; i++)
        arguments[i] = (struct argument){sizeof(cl_mem), &sort->tables[i]};
    const struct launch_shape shape = {sort->group_size, groups, 1};
    csvjet_gpu_note(worker, kernel_names[step],
                    csvjet_cl_launch(sort->cl, worker->queue, sort->kernels[step], shape, arguments,
                                     COUNT_OF(arguments)));
    if (worker->on_launch)
        worker->on_launch(worker, kernel_names[step]);
}

/* Splits the large buckets that `before` counts. */
static void run_pass(struct device_sort *sort, struct sort_tally before)
{
    launch(sort, STEP_CHOOSE, before.large);
    launch(sort, STEP_COUNT, before.strips);
    launch(sort, STEP_PLAN, before.large);
    cl_event planned = read_table(sort, TALLY, &sort->mailbox->tally, sizeof(struct sort_tally));
    launch(sort, STEP_SCATTER, (size_t)before.strips * TILES_A_STRIP);
    await(sort, planned);
    cl_mem done = sort->tables[BUCKETS];
    sort->tables[BUCKETS] = sort->tables[NEXT_BUCKETS];
    sort->tables[NEXT_BUCKETS] = done;
}

static void run_kernels(struct device_sort *sort)
{
    if (sort->worker->status)
        return;
    const size_t count = sort->pairs->count;
    const bool is_large = count > sort->tile;
    struct sort_tally *tally = &sort->mailbox->tally;
    /* The whole array is the first bucket. A large_bucket begins with the members of a
     * small_bucket, so `whole` can serve as either. */
    sort->mailbox->whole = (struct large_bucket){.count = (uint32_t)count, .side = SIDE_HOME};
    *tally =
        (struct sort_tally){.large = is_large,
                            .strips = (uint32_t)((count - 1) / (sort->tile * TILES_A_STRIP) + 1),
                            .small = !is_large};
    write_table(sort, is_large ? BUCKETS : SMALL_BUCKETS, &sort->mailbox->whole,
                is_large ? sizeof(struct large_bucket) : sizeof(struct small_bucket));
    launch(sort, STEP_FINISH, tally->small);
    while (!sort->worker->status && tally->large) {
        run_pass(sort, *tally);
        launch(sort, STEP_FINISH, tally->small);
        launch(sort, STEP_COPY, tally->equal_strips);
    }
}

static int sort_on(struct worker *base, const struct pairs *pairs, bool is_on_host,
                   csvjet_error *error)
{
    struct gpu_worker *worker = (struct gpu_worker *)base;
    /* The seed differs from sort to sort, so that no input is slow every time. */
    struct device_sort sort = {
        .worker = worker, .cl = worker->gpu->cl, .pairs = pairs, .seed = (cl_uint)csvjet_now()};
    const size_t key_bytes = is_on_host ? pairs->count * pairs->key_size : 0,
                 value_bytes = is_on_host ? pairs->count * pairs->value_size : 0;
    if (pairs->count < 2)
        return 0;
    if (!is_on_host) {
        sort.tables[HOME_KEYS] = pairs->keys;
        sort.tables[HOME_VALUES] = pairs->value_size ? pairs->values : NULL;
    }
    TRY(make_kernels(&sort, error));
    borrow_tables(&sort);
    write_table(&sort, HOME_KEYS, pairs->keys, key_bytes);
    write_table(&sort, HOME_VALUES, pairs->values, value_bytes);
    run_kernels(&sort);
    await(&sort, read_table(&sort, HOME_KEYS, pairs->keys, key_bytes));
    await(&sort, read_table(&sort, HOME_VALUES, pairs->values, value_bytes));
    csvjet_gpu_note(worker, "sorting", sort.cl->Finish(worker->queue));

    for (size_t i = 0; i < STEPS && sort.kernels[i]; i++)
        sort.cl->ReleaseKernel(sort.kernels[i]);
    csvjet_gpu_return(sort.mailbox_loan);
    /* In reverse order, so that the next sort borrows each buffer for the same table. */
    for (size_t i = TABLES; i--;)
        csvjet_gpu_return(sort.loans[i]);
    return csvjet_gpu_check(worker, error);
}

static bool is_writable(const struct cl_api *cl, cl_mem buffer)
{
    cl_mem_flags flags = 0;
    cl->GetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    return !(flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY));
}

int csvjet_opencl_sort_buffers(struct worker *worker, const struct pairs *pairs,
                               csvjet_error *error)
{
    const struct cl_api *cl = ((struct gpu_worker *)worker)->gpu->cl;
    if (!is_writable(cl, pairs->keys) || (pairs->value_size && !is_writable(cl, pairs->values)))
        return fail_usage(error, "a buffer to be sorted must be CL_MEM_READ_WRITE");
    return sort_on(worker, pairs, false, error);
}

int csvjet_opencl_sort_arrays(struct worker *worker, const struct pairs *pairs, csvjet_error *error)
{
    return sort_on(worker, pairs, true, error);
}
