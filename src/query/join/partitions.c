/* Splits one side of a join that has spilled, so that rows with equal keys land in one part. */
#include <stdlib.h>

#include "query/join/state.h"

struct dealer {
    struct consumer consumer;
    struct row_store **parts;
    size_t part_count, key_count;
    uint64_t seed;
};

struct dealer_local {
    size_t thread;
    struct vectors block;
    struct hashed_block hashed;
    size_t counts[MOST_PARTITIONS];
    uint32_t *rows; /* MOST_BLOCK_ROWS for each part: those that it is yet to be given */
};

static void free_local(void *state)
{
    struct dealer_local *local = state;
    csvjet_vectors_free(&local->block);
    free(local->rows);
    free(local);
}

static void *new_local(struct consumer *consumer, size_t thread)
{
    const size_t part_count = ((struct dealer *)consumer)->part_count;
    struct dealer_local *local = calloc(1, sizeof *local);
    if (!local || !(local->rows = malloc(part_count * MOST_BLOCK_ROWS * sizeof *local->rows))) {
        free(local);
        return NULL;
    }
    local->thread = thread;
    return local;
}

static int give_rows(const struct dealer *self, struct dealer_local *local, size_t part,
                     const struct parcel *parcel, csvjet_error *error)
{
    const struct vectors *block = &local->block;
    const size_t count = local->counts[part];
    local->counts[part] = 0;
    for (size_t i = 0; i < block->count; i++)
        csvjet_gather(block->columns[i], block->types[i], parcel->vectors->columns[i],
                      local->rows + part * MOST_BLOCK_ROWS, count);
    return csvjet_row_store_add(self->parts[part], local->thread, parcel->number, block->columns,
                                count, error);
}

static int deal(struct consumer *consumer, void *state, struct parcel *parcel, csvjet_error *error)
{
    const struct dealer *self = (struct dealer *)consumer;
    struct dealer_local *local = state;
    const struct vectors *given = parcel->vectors;
    const struct key_columns keys = {given->types, given->columns, self->key_count};
    const size_t block_rows = MIN(csvjet_block_rows(given->count), given->rows);
    local->block.count = given->count;
    local->block.types = given->types;
    if (!csvjet_vectors_reserve(&local->block, block_rows))
        return fail_memory(error);
    for (size_t row = 0; row < given->rows; row++) {
        const size_t at = row % MOST_BLOCK_ROWS;
        if (!at)
            csvjet_hash_keys(&local->hashed, keys, self->seed, row,
                             MIN(given->rows - row, MOST_BLOCK_ROWS));
        /* Null keys match nothing, so they can be spread evenly. */
        const size_t part = local->hashed.marks[at] ? (parcel->number + row) % self->part_count
                                                    : hashed_bucket(local->hashed.hashes[at],
                                                                    (uint32_t)self->part_count);
        local->rows[part * MOST_BLOCK_ROWS + local->counts[part]++] = (uint32_t)row;
        if (local->counts[part] == block_rows)
            TRY(give_rows(self, local, part, parcel, error));
    }
    for (size_t part = 0; part < self->part_count; part++)
        TRY(give_rows(self, local, part, parcel, error));
    return 0;
}

int csvjet_partition_rows(struct row_store **parts, size_t count, struct row_store *whole,
                          const struct join_goal *goal, uint64_t seed, csvjet_error *error)
{
    struct dealer self = {{.local_new = new_local, .local_free = free_local, .consume = deal},
                          parts,
                          count,
                          goal->key_count,
                          seed};
    for (size_t i = 0; i < count; i++)
        if (!(parts[i] = csvjet_row_store_new_part(whole)))
            return fail_memory(error);
    struct feeder *feeder = csvjet_feeder_new(
        goal->run, goal->memory, csvjet_row_store_producer(whole, NULL), &self.consumer);
    int status = feeder ? 0 : fail_memory(error);
    for (bool is_done = false; !status && !is_done;)
        status = csvjet_feeder_step(feeder, &is_done, error);
    csvjet_feeder_free(feeder);
    csvjet_consumer_free_locals(&self.consumer);
    for (size_t i = 0; !status && i < count; i++)
        status = csvjet_row_store_seal(parts[i], error);
    return status;
}
