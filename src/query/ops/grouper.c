#include "query/ops/grouper.h"

#include <stdlib.h>

#include "arrow/structs.h"
#include "base/float_mode.h"
#include "load/budget.h"
#include "query/ops/duplicates.h"
#include "query/ops/regrouping.h"

struct thread_groups {
    struct partial_groups groups;
    uint64_t counted; /* its part of the grouper's `memory_used` */
    int status;       /* of its last spill */
    csvjet_error error;
};

struct grouper {
    struct layout layout;
    struct run *run;
    uint64_t memory, seed;
    /* Pools of its own, since groups last long: among batches they would keep whole slabs from
     * reuse. The tables' slabs are the smallest, so what a large table outgrows is freed at once.
     */
    struct pool *table_pool, *append_pool;

    struct thread_groups *threads[MOST_THREADS];
    atomic_size_t thread_count;
    _Atomic uint64_t memory_used;
    struct vectors block; /* for batches that come in order */

    struct group_file file;
    struct spilled_partitions partitions;
    atomic_bool has_spilled;

    /* The result: the sorter's after a spill, and otherwise the list's. */
    struct sorter *sorter;
    struct group_list list;
    struct list_producer listed;
};

struct grouper *csvjet_grouper_new(struct layout layout, struct run *run, uint64_t memory)
{
    struct grouper *grouper = calloc(1, sizeof *grouper);
    if (!grouper)
        return NULL;
    grouper->layout = layout;
    grouper->run = run;
    grouper->memory = memory;
    grouper->seed = csvjet_hash_seed();
    grouper->partitions.seed = csvjet_hash_seed();
    grouper->block = (struct vectors){.count = layout.count, .types = layout.types};
    csvjet_group_file_init(&grouper->file);
    grouper->table_pool = csvjet_pool_new();
    grouper->append_pool = csvjet_pool_new();
    if (!grouper->table_pool || !grouper->append_pool) {
        csvjet_grouper_free(grouper);
        return NULL;
    }
    csvjet_pool_limit_slabs(grouper->table_pool, 0);
    csvjet_pool_limit_slabs(grouper->append_pool, memory_for_a_slab(memory));
    return grouper;
}

/* From here on, each slab goes back to the system as soon as the last group in it is freed. */
static void stop_adding(struct grouper *grouper)
{
    for (size_t i = 0; i < MOST_THREADS; i++) {
        if (grouper->threads[i])
            csvjet_partial_groups_clear(&grouper->threads[i]->groups);
        free(grouper->threads[i]);
        grouper->threads[i] = NULL;
    }
    csvjet_vectors_free(&grouper->block);
    csvjet_pool_close(grouper->table_pool);
    csvjet_pool_close(grouper->append_pool);
    grouper->table_pool = grouper->append_pool = NULL;
}

void csvjet_grouper_free(struct grouper *grouper)
{
    if (!grouper)
        return;
    stop_adding(grouper);
    csvjet_list_producer_free(&grouper->listed);
    csvjet_group_list_free(&grouper->list);
    csvjet_sorter_free(grouper->sorter);
    csvjet_group_file_free(&grouper->file);
    free(grouper);
}

/* ---- Adding ---------------------------------------------------------------------------------- */

int csvjet_grouper_begin_parcel(struct grouper *grouper, size_t thread, uint64_t number,
                                struct partial_groups **groups, csvjet_error *error)
{
    struct thread_groups **own = &grouper->threads[thread];
    if (number > INT64_MAX >> SERIAL_BITS_IN_PARCEL)
        return fail_usage(error, "groups can be made of at most 2^31 chunks; raise chunk-size");
    if (!*own) {
        if (!(*own = calloc(1, sizeof **own)))
            return fail_memory(error);
        (*own)->groups = (struct partial_groups){.layout = grouper->layout,
                                                 .table_pool = grouper->table_pool,
                                                 .append_pool = grouper->append_pool,
                                                 .seed = grouper->seed};
        atomic_fetch_add(&grouper->thread_count, 1);
    }
    *groups = &(*own)->groups;
    csvjet_partial_groups_begin(*groups, number);
    return 0;
}

/* Writes the segment of which this is the last stretch. The others lie before it in its list. */
static int write_segment(struct grouper *grouper, const struct group_stretch *last,
                         csvjet_error *error)
{
    const struct groups *groups = &last->segment->groups;
    int64_t *serials = malloc(groups->count * sizeof *serials);
    if (!serials)
        return fail_memory(error);
    const struct group_stretch *stretch = last + 1;
    for (size_t left = groups->count; left;) {
        if ((--stretch)->segment != last->segment)
            continue;
        for (uint32_t row = 0; row < stretch->count; row++)
            serials[stretch->first + row] = (int64_t)(stretch->serial + row);
        left -= stretch->count;
    }
    const int status =
        csvjet_group_file_write(&grouper->file, &grouper->partitions, groups, serials, error);
    free(serials);
    return status;
}

static int write_list(struct grouper *grouper, const struct group_list *list, csvjet_error *error)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct group_stretch *stretch = &list->stretches[i];
        if (stretch->first + stretch->count == stretch->segment->groups.count)
            TRY(write_segment(grouper, stretch, error));
    }
    return 0;
}

static int spill(struct grouper *grouper, struct thread_groups *own, csvjet_error *error)
{
    atomic_store(&grouper->has_spilled, true);
    const int status = write_list(grouper, &own->groups.list, error);
    csvjet_partial_groups_clear(&own->groups);
    atomic_fetch_sub(&grouper->memory_used, own->counted);
    own->counted = 0;
    return status;
}

int csvjet_grouper_end_parcel(struct grouper *grouper, size_t thread, csvjet_error *error)
{
    struct thread_groups *own = grouper->threads[thread];
    const uint64_t held = csvjet_partial_groups_memory(&own->groups), more = held - own->counted;
    const uint64_t total = atomic_fetch_add(&grouper->memory_used, more) + more;
    own->counted = held;
    /* A thread that holds little leaves the spilling to those that hold more. Those that hold
     * little have a quarter of the memory at most, so the total stays within three quarters. */
    const bool is_short = total > grouper->memory / 2 &&
                          held > grouper->memory / 4 / atomic_load(&grouper->thread_count);
    const struct group_segment *table = own->groups.table;
    /* A spill would not make one group any smaller. */
    if (own->groups.list.total <= 1 || (!is_short && table->groups.count < MOST_GROUPS))
        return 0;
    return spill(grouper, own, error);
}

static bool add_batch(struct partial_groups *groups, struct vectors *block,
                      const struct ArrowArray *batch)
{
    uint32_t rows[MOST_BLOCK_ROWS];
    if (!csvjet_vectors_reserve(block, csvjet_block_rows(block->count)))
        return false;
    for (size_t first = 0; first < (size_t)batch->length; first += block->capacity) {
        const size_t count = MIN(block->capacity, (size_t)batch->length - first);
        for (size_t row = 0; row < count; row++)
            rows[row] = (uint32_t)(first + row);
        for (size_t i = 0; i < block->count; i++)
            csvjet_vector_load(block->columns[i], block->types[i],
                               csvjet_arrow_column(batch->children[i]), rows, count);
        if (!csvjet_partial_groups_add(groups, block->columns, count))
            return false;
    }
    return true;
}

int csvjet_grouper_add_in_order(struct grouper *grouper, struct ArrowArray *batch, uint64_t enough,
                                const int64_t **last_column, csvjet_error *error)
{
    struct partial_groups *groups;
    int status = csvjet_grouper_begin_parcel(grouper, 0, 0, &groups, error);
    if (!status) {
        const unsigned host_mode = swap_float_mode(NEAREST_WITHOUT_TRAPS);
        groups->always_hashes = true;
        status = add_batch(groups, &grouper->block, batch) ? 0 : fail_memory(error);
        swap_float_mode(host_mode);
    }
    release_array(batch);
    TRY(status);
    if (atomic_load(&grouper->has_spilled) || groups->list.total < enough)
        return csvjet_grouper_end_parcel(grouper, 0, error);
    const struct groups *table = &groups->table->groups;
    const struct entry_column last = csvjet_entry_column(&table->shape, grouper->layout.count - 1);
    *last_column = &IN_ENTRY(entry_of(table, enough - 1), last, int64_t);
    return 0;
}

/* ---- Combining ------------------------------------------------------------------------------- */

static void spill_rest(void *state, size_t thread)
{
    struct grouper *grouper = state;
    struct thread_groups *own = grouper->threads[thread];
    if (own)
        own->status = spill(grouper, own, &own->error);
}

static int combine_spilled(struct grouper *grouper, struct crew *crew, csvjet_error *error)
{
    TRY(csvjet_crew_for_each(crew, MOST_THREADS, spill_rest, grouper, error));
    for (size_t i = 0; i < MOST_THREADS; i++)
        if (grouper->threads[i])
            TRY(status_of_task(grouper->threads[i]->status, &grouper->threads[i]->error, error));
    stop_adding(grouper);
    const struct regrouping_goal goal = {grouper->layout, &grouper->file, &grouper->partitions,
                                         crew, grouper->memory};
    return csvjet_regroup(&goal, &grouper->sorter, error);
}

/* With no keys there is one group, even of no rows. */
static int start_only_group(struct grouper *grouper, csvjet_error *error)
{
    struct partial_groups *groups;
    TRY(csvjet_grouper_begin_parcel(grouper, 0, 0, &groups, error));
    return csvjet_vectors_reserve(&grouper->block, 1) &&
                   csvjet_partial_groups_add(groups, grouper->block.columns, 0)
               ? 0
               : fail_memory(error);
}

static bool join_lists(struct grouper *grouper)
{
    for (size_t i = 0; i < MOST_THREADS; i++) {
        const struct thread_groups *own = grouper->threads[i];
        for (size_t at = 0; own && at < own->groups.list.count; at++)
            if (!csvjet_group_list_add(&grouper->list, own->groups.list.stretches[at]))
                return false;
    }
    csvjet_group_list_order(&grouper->list);
    return true;
}

static bool have_keys_fallen(const struct grouper *grouper)
{
    for (size_t i = 0; i < MOST_THREADS; i++)
        if (grouper->threads[i] && grouper->threads[i]->groups.has_fallen)
            return true;
    return !grouper->layout.key_count;
}

static int combine_in_memory(struct grouper *grouper, struct crew *crew, csvjet_error *error)
{
    const struct layout *layout = &grouper->layout;
    struct group_list *list = &grouper->list;
    if (!layout->key_count && !atomic_load(&grouper->memory_used))
        TRY(start_only_group(grouper, error));
    if (!join_lists(grouper))
        return fail_memory(error);
    /* If one segment has them all, it is a hash table, which has no duplicates. */
    if (list->count && list->stretches->segment->groups.count < list->total &&
        (have_keys_fallen(grouper) || !csvjet_combine_neighbours(list)))
        TRY(csvjet_combine_duplicates(list, crew, grouper->append_pool, error));
    stop_adding(grouper);
    return csvjet_list_producer_init(&grouper->listed, list, layout->types, layout->count,
                                     grouper->memory)
               ? 0
               : fail_memory(error);
}

int csvjet_grouper_combine(struct grouper *grouper, csvjet_error *error)
{
    struct crew crew;
    csvjet_run_init_crew(grouper->run, &crew, grouper->memory);
    const int status = atomic_load(&grouper->has_spilled)
                           ? combine_spilled(grouper, &crew, error)
                           : combine_in_memory(grouper, &crew, error);
    csvjet_crew_stop(&crew);
    return status;
}

struct producer *csvjet_grouper_producer(struct grouper *grouper)
{
    return grouper->sorter ? csvjet_sorter_producer(grouper->sorter) : &grouper->listed.producer;
}
