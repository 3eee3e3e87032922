/* Splits both sides of a join that has spilled, so that rows with equal keys land in one part. */
#include <stdlib.h>

#include "query/join/state.h"
#include "query/ops/entries.h"

/* The bits that are 1 in some hash, and those that are 0 in some. If no bit is both, all the hashes
 * are the same. */
struct hash_bits {
    uint64_t ones, zeros;
};

struct dealer {
    struct consumer consumer;
    struct row_store *parts[MOST_PARTITIONS]; /* of the side that is being dealt */
    struct hash_bits bits[MOST_PARTITIONS];
    size_t part_count, key_count;
    uint64_t seed;
};

struct dealer_local {
    size_t thread;
    struct vectors block;
    struct hashed_block hashed;
    struct hash_bits bits[MOST_PARTITIONS];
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
        const uint64_t hash = local->hashed.marks[at]
                                  ? hash_integer(self->seed, (int64_t)(parcel->number << 32 | row))
                                  : local->hashed.hashes[at];
        const size_t part = hashed_bucket(hash, (uint32_t)self->part_count);
        local->bits[part].ones |= hash;
        local->bits[part].zeros |= ~hash;
        local->rows[part * MOST_BLOCK_ROWS + local->counts[part]++] = (uint32_t)row;
        if (local->counts[part] == block_rows)
            TRY(give_rows(self, local, part, parcel, error));
    }
    for (size_t part = 0; part < self->part_count; part++)
        TRY(give_rows(self, local, part, parcel, error));
    return 0;
}

static int deal_side(struct dealer *self, struct row_store *whole, const struct join_goal *goal,
                     csvjet_error *error)
{
    struct feeder *feeder = csvjet_feeder_new(
        goal->run, goal->memory, csvjet_row_store_producer(whole, NULL), &self->consumer);
    int status = feeder ? 0 : fail_memory(error);
    for (bool is_done = false; !status && !is_done;)
        status = csvjet_feeder_step(feeder, &is_done, error);
    csvjet_feeder_free(feeder);
    for (size_t thread = 0; thread < MOST_THREADS; thread++) {
        const struct dealer_local *local = self->consumer.locals[thread];
        for (size_t i = 0; local && i < self->part_count; i++) {
            self->bits[i].ones |= local->bits[i].ones;
            self->bits[i].zeros |= local->bits[i].zeros;
        }
    }
    csvjet_consumer_free_locals(&self->consumer);
    for (size_t i = 0; !status && i < self->part_count; i++)
        status = csvjet_row_store_seal(self->parts[i], error);
    return status;
}

int csvjet_split_part(struct join_part *parts, size_t count, const struct join_part *whole,
                      const struct join_goal *goal, csvjet_error *error)
{
    /* The first seed is fixed, so that most joins give one order in every run. An input that is
     * made to collide under it only costs one more split. */
    struct dealer self = {{.local_new = new_local, .local_free = free_local, .consume = deal},
                          .part_count = count,
                          .key_count = goal->key_count,
                          .seed = whole->is_split ? csvjet_hash_seed() : 0};
    for (size_t i = 0; i < count; i++)
        if (!(self.parts[i] = parts[i].build = csvjet_row_store_new_part(whole->build)))
            return fail_memory(error);
    TRY(deal_side(&self, whole->build, goal, error));
    for (size_t i = 0; i < count; i++)
        if (!(self.parts[i] = parts[i].probe = csvjet_row_store_new_part(whole->probe)))
            return fail_memory(error);
    TRY(deal_side(&self, whole->probe, goal, error));
    for (size_t i = 0; i < count; i++) {
        parts[i].is_split = true;
        parts[i].has_one_key = whole->is_split && !(self.bits[i].ones & self.bits[i].zeros);
    }
    return 0;
}
