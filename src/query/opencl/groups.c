/* The host's side of a lane's groups on the device: see cl/query/groups.cl. */
#include <stdlib.h>

#include "base/float_mode.h"
#include "query/opencl/lane.h"

enum {
    FEWEST_GROUPS = 1024,
    /* All the lanes may hand over their groups at once, into a grouper that has memory in use. */
    LANES_IN_MEMORY = 64,
    MOST_DEVICE_GROUPS = 1 << 28,
    /* Each group has two slots, and each slot the head of a list. */
    SLOT_BYTES_A_GROUP = 4 * sizeof(uint32_t)
};

static uint32_t capacity_for(uint64_t count)
{
    uint32_t capacity = FEWEST_GROUPS;
    while (capacity < count)
        capacity *= 2;
    return capacity;
}

/* Whether the output fits beside that many groups, even if all its rows are new. They must fit in
 * the host's memory too, when they are handed over. */
static bool has_room(const struct device_lane *lane, uint64_t count, uint64_t text_size)
{
    const struct gpu *gpu = lane->share->gpu;
    const struct device_chain *chain = &lane->share->chain;
    count += lane->rows.rows;
    text_size += lane->text_size;
    if (count > MOST_DEVICE_GROUPS || text_size > INT32_MAX ||
        csvjet_columns_size(chain, (size_t)count) + text_size >
            lane->pipeline->goal.plan->memory / LANES_IN_MEMORY)
        return false;
    const uint64_t capacity = capacity_for(count),
                   size = csvjet_columns_size(chain, (size_t)capacity) +
                          capacity * SLOT_BYTES_A_GROUP + 2 * text_size;
    return size <= MIN(gpu->largest_buffer, gpu->memory_size / 64);
}

bool csvjet_groups_can_keep(const struct device_lane *lane)
{
    return lane->share->chain.groups && lane->pipeline->goal.keeps_groups && has_room(lane, 0, 0);
}

#define GROUP_ARGUMENTS                                                                            \
    MEMORY(GROUP_ENTRIES), MEMORY(GROUP_TEXT), NUMBER(groups->capacity), MEMORY(GROUP_SLOTS),      \
        NUMBER(groups->seed)

/* Returns the old memory, which the caller must keep until the device has finished with it. */
static struct loan *take_memory(struct device_lane *lane, enum query_memory which)
{
    struct loan *old = lane->memory[which];
    lane->memory[which] = NULL;
    return old;
}

static void finish_with(struct device_lane *lane, struct loan *old)
{
    struct gpu_worker *worker = lane->worker;
    if (old)
        csvjet_gpu_note(worker, "moving groups", worker->gpu->cl->Finish(worker->queue));
    csvjet_gpu_return(old);
}

static void grow_text(struct device_lane *lane, size_t size)
{
    struct gpu_worker *worker = lane->worker;
    if (lane->memory[GROUP_TEXT] && lane->memory[GROUP_TEXT]->size >= size)
        return;
    struct loan *old = take_memory(lane, GROUP_TEXT);
    const struct loan *text = csvjet_lane_reserve(lane, GROUP_TEXT, 2 * size);
    if (text && lane->groups.text_size)
        csvjet_gpu_note(worker, "moving groups",
                        worker->gpu->cl->EnqueueCopyBuffer(worker->queue, old->buffer, text->buffer,
                                                           0, 0, lane->groups.text_size, 0, NULL,
                                                           NULL));
    finish_with(lane, old);
}

static void grow_table(struct device_lane *lane, size_t count)
{
    struct device_groups *groups = &lane->groups;
    const uint32_t old_capacity = groups->capacity;
    if (count <= old_capacity)
        return;
    struct loan *old = take_memory(lane, GROUP_ENTRIES),
                *old_slots = take_memory(lane, GROUP_SLOTS);
    groups->capacity = capacity_for(count);
    groups->seed = csvjet_hash_seed();
    csvjet_lane_reserve(lane, GROUP_ENTRIES,
                        (size_t)csvjet_columns_size(&lane->share->chain, groups->capacity));
    csvjet_lane_fill(lane, GROUP_SLOTS, 0xff, (size_t)groups->capacity * SLOT_BYTES_A_GROUP);
    if (groups->count)
        LAUNCH(MOVE_GROUPS, work_groups_for(lane, groups->count), GROUP_ARGUMENTS, BUFFER(old),
               NUMBER(old_capacity), NUMBER(groups->count));
    finish_with(lane, old);
    csvjet_gpu_return(old_slots);
}

/* NULL after a failure. */
static const struct query_report *run_merge(struct device_lane *lane)
{
    const struct device_groups *groups = &lane->groups;
    const uint32_t rows = (uint32_t)lane->rows.rows, work_groups = work_groups_for(lane, rows);
    grow_text(lane, (size_t)groups->text_size + lane->text_size);
    grow_table(lane, (size_t)groups->count + rows);
    csvjet_lane_reserve(lane, LINKS, rows * sizeof(struct group_link));
#define MERGE_ARGUMENTS GROUP_ARGUMENTS, MEMORY(OUTPUT), NUMBER(rows), MEMORY(LINKS), MEMORY(SUMS)
    LAUNCH(LINK_PARTIALS, work_groups, MERGE_ARGUMENTS);
    LAUNCH(CHOOSE_FOLDERS, work_groups, MERGE_ARGUMENTS);
    csvjet_lane_sum(lane, work_groups, 1, offsetof(struct query_report, new_groups));
    LAUNCH(FOLD_PARTIALS, work_groups, MERGE_ARGUMENTS, NUMBER(groups->count),
           NUMBER(groups->text_size), MEMORY(REPORT));
    return csvjet_lane_download(lane, REPORT, PINNED_REPORT, sizeof(struct query_report));
}

int csvjet_merge_output(struct device_lane *lane, uint64_t parcel, csvjet_error *error)
{
    struct device_groups *groups = &lane->groups;
    if (!has_room(lane, groups->count, groups->text_size))
        TRY(csvjet_hand_over_groups(lane, error));
    if (!csvjet_grow(&groups->chunks, &groups->chunk_capacity, groups->chunk_count + 1,
                     sizeof *groups->chunks))
        return fail_memory(error);
    const struct query_report *report = run_merge(lane);
    csvjet_spent(lane->worker->timeline, DOING_KERNELS);
    if (!report)
        return csvjet_gpu_check(lane->worker, error);
    groups->count += report->new_groups;
    groups->text_size += report->new_text_size;
    if (report->new_groups)
        groups->chunks[groups->chunk_count++] = (struct chunk_groups){parcel, report->new_groups};
    return 0;
}

/* ---- Handing over ---- */

static int fetch_groups(struct device_lane *lane, uint8_t *columns, uint8_t *text,
                        csvjet_error *error)
{
    const struct device_chain *chain = &lane->share->chain;
    const size_t count = lane->groups.count, capacity = lane->groups.capacity;
    for (size_t i = 0, from = 0, to = 0; i < chain->output_count; i++) {
        const enum value_form form = form_of(chain->types[i]);
        const size_t values = (size_t)output_values_size(form, count);
        TRY(csvjet_lane_read(lane, GROUP_ENTRIES, from, columns + to, values, error));
        TRY(csvjet_lane_read(lane, GROUP_ENTRIES, from + (size_t)output_values_size(form, capacity),
                             columns + to + values, count, error));
        from += (size_t)output_column_size(form, capacity);
        to += (size_t)output_column_size(form, count);
    }
    return csvjet_lane_read(lane, GROUP_TEXT, 0, text, lane->groups.text_size, error);
}

static int add_chunk(const struct device_lane *lane, const struct vectors *fetched,
                     struct chunk_groups chunk, size_t first, csvjet_error *error)
{
    struct grouper *grouper =
        sink_of(lane->pipeline->goal.plan, lane->pipeline->goal.pipeline)->grouper;
    struct partial_groups *partials;
    struct vector block[MOST_CHAIN_OUTPUTS];
    TRY(csvjet_grouper_begin_parcel(grouper, lane->thread, chunk.parcel, &partials, error));
    for (size_t done = 0; done < chunk.count; done += MOST_BLOCK_ROWS) {
        for (size_t i = 0; i < fetched->count; i++)
            block[i] = vector_from(fetched, i, first + done);
        if (!csvjet_partial_groups_add(partials, block, MIN(MOST_BLOCK_ROWS, chunk.count - done)))
            return fail_memory(error);
    }
    return csvjet_grouper_end_parcel(grouper, lane->thread, error);
}

int csvjet_hand_over_groups(struct device_lane *lane, csvjet_error *error)
{
    struct device_groups *groups = &lane->groups;
    if (!groups->count)
        return 0;
    const size_t size = (size_t)csvjet_columns_size(&lane->share->chain, groups->count);
    uint8_t *columns = calloc(size + groups->text_size + ROW_STRIDE * sizeof(struct wide), 1);
    int status = columns ? fetch_groups(lane, columns, columns + size, error) : fail_memory(error);
    struct vector vectors[MOST_CHAIN_OUTPUTS];
    const struct vectors fetched = {lane->rows.count, lane->rows.types, groups->count,
                                    .columns = vectors};
    if (!status)
        csvjet_unpack_output(&fetched, columns, columns + size);
    atomic_fetch_add(&usage_of(lane)->groups_returned, groups->count);
    const unsigned host_mode = swap_float_mode(NEAREST_WITHOUT_TRAPS);
    for (size_t i = 0, first = 0; !status && i < groups->chunk_count;
         first += groups->chunks[i++].count)
        status = add_chunk(lane, &fetched, groups->chunks[i], first, error);
    swap_float_mode(host_mode);
    free(columns);
    *groups =
        (struct device_groups){.chunks = groups->chunks, .chunk_capacity = groups->chunk_capacity};
    return status;
}
