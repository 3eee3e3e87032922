/* Equal keys have equal hashes, so the top bits of the hash cut the groups into partitions that
 * share no key, and threads that take different partitions never touch the same group. Only the
 * places of groups are partitioned. The groups stay where they are, and one that has no duplicate
 * is not even read. */
#include "query/ops/duplicates.h"

#include <stdlib.h>

#include "base/float_mode.h"

enum {
    /* A partition's hash table then stays in a core's cache, up to some tens of millions of groups.
     */
    GROUPS_A_PARTITION = 2048,
    MOST_PARTITION_BITS = 10,
    /* A partition reads this many places at a time, on average, from each slice. */
    PLACES_A_READ = 64,
    SHARES_A_THREAD = 8,
    MOST_PAIRS = 256
};

/* The places of one slice of the list, by partition, and in the list's order within each. */
struct partitioned_slice {
    struct block memory;
    struct group_place *places;
    uint32_t *ends; /* by partition */
};

struct combining {
    const struct group_list *list;
    const struct entry_shape *shape;
    struct pool *pool;
    unsigned bits;
    size_t partitions, slice_size, slice_count, shares;
    struct partitioned_slice *slices;
    atomic_bool is_out_of_memory;
};

static inline size_t partition_of(uint64_t hash, unsigned bits)
{
    return (size_t)(hash >> 32 >> (32 - bits));
}

/* A counting sort. */
static void partition_slice(void *state, size_t index)
{
    struct combining *combining = state;
    struct partitioned_slice *slice = &combining->slices[index];
    const struct list_walk whole = csvjet_walk_slice(combining->list, index, combining->slice_size);
    const size_t count = (size_t)(whole.end - whole.at), partitions = combining->partitions;
    const unsigned bits = combining->bits;
    slice->memory = csvjet_pool_take(combining->pool, count * sizeof *slice->places +
                                                          partitions * sizeof *slice->ends);
    if (!slice->memory.data) {
        atomic_store(&combining->is_out_of_memory, true);
        return;
    }
    /* Clearing it all brings it into the cache in order, which the scattered writes would not. */
    struct group_place *places = slice->places = memset(slice->memory.data, 0, slice->memory.size);
    uint32_t *next = slice->ends = (uint32_t *)(places + count);
    struct group_stretch piece;
    for (struct list_walk walk = whole; csvjet_walk_on(&walk, &piece);) {
        const uint64_t *hashes = piece.segment->groups.hashes;
        for (uint32_t row = piece.first, end = row + piece.count; row < end; row++)
            next[partition_of(hashes[row], bits)]++;
    }
    for (uint32_t i = 0, start = 0; i < partitions; i++) {
        const uint32_t size = next[i];
        next[i] = start;
        start += size;
    }
    for (struct list_walk walk = whole; csvjet_walk_on(&walk, &piece);) {
        const struct groups *groups = &piece.segment->groups;
        for (uint32_t row = piece.first, end = row + piece.count; row < end; row++) {
            const uint64_t hash = groups->hashes[row];
            places[next[partition_of(hash, bits)]++] =
                (struct group_place){entry_of(groups, row), hash};
        }
    }
}

/* One thread's state while it combines a partition. */
struct partition_table {
    const struct entry_shape *shape;
    struct group_place *firsts; /* open addressing; an empty slot has no entry */
    size_t mask, capacity;

    /* Groups whose hash was already in the table. They wait here while the cache fetches them. */
    struct group_pair pairs[MOST_PAIRS];
    uint64_t hashes[MOST_PAIRS];
    size_t pair_count;
};

/* For the rare pair that shares a hash but not its keys. Finds the later group's true first
 * appearance, or enters it as one and returns false. */
static bool find_by_keys(struct partition_table *table, struct group_pair *pair, uint64_t hash)
{
    size_t at = hash & table->mask;
    for (; table->firsts[at].entry; at = (at + 1) & table->mask) {
        pair->first = table->firsts[at].entry;
        if (table->firsts[at].hash == hash &&
            csvjet_have_same_keys(table->shape, pair->first, pair->later))
            return true;
    }
    table->firsts[at] = (struct group_place){pair->later, hash};
    return false;
}

static void settle_pairs(struct partition_table *table)
{
    const struct entry_shape *shape = table->shape;
    struct group_pair *pairs = table->pairs;
    bool differ[MOST_PAIRS] = {0}, has_same_bits = true;
    for (size_t i = 0; shape->key_words && has_same_bits && i < table->pair_count; i++)
        has_same_bits = have_same_key_bits(pairs[i].first, pairs[i].later, shape->key_words,
                                           shape->last_key_bits);
    if (!has_same_bits)
        csvjet_compare_keys(shape, pairs, table->pair_count, differ);
    size_t count = 0;
    for (size_t i = 0; i < table->pair_count; i++)
        if (!differ[i] || find_by_keys(table, &pairs[i], table->hashes[i]))
            pairs[count++] = pairs[i];
    csvjet_fold_pairs(shape, pairs, count);
    for (size_t i = 0; i < count; i++)
        pairs[i].later[struck_mark(shape)] = MARK_NULL;
    table->pair_count = 0;
}

static void enter_places(struct partition_table *table, const struct group_place *place,
                         const struct group_place *end)
{
    struct group_place *firsts = table->firsts;
    const size_t mask = table->mask, size = table->shape->size;
    for (; place < end; place++) {
        size_t at = place->hash & mask;
        while (firsts[at].entry && firsts[at].hash != place->hash)
            at = (at + 1) & mask;
        if (!firsts[at].entry) {
            firsts[at] = *place;
            continue;
        }
        prefetch_entry(firsts[at].entry, size);
        prefetch_entry(place->entry, size);
        table->hashes[table->pair_count] = place->hash;
        table->pairs[table->pair_count++] = (struct group_pair){firsts[at].entry, place->entry};
        if (table->pair_count == MOST_PAIRS)
            settle_pairs(table);
    }
}

static inline uint32_t start_of(const struct partitioned_slice *slice, size_t partition)
{
    return partition ? slice->ends[partition - 1] : 0;
}

static void prefetch_places(const struct partitioned_slice *slice, size_t partition)
{
    const uint32_t places_a_line = BLOCK_ALIGNMENT / sizeof *slice->places;
    for (uint32_t i = start_of(slice, partition); i < slice->ends[partition]; i += places_a_line)
        __builtin_prefetch(&slice->places[i]);
}

static bool combine_partition(const struct combining *combining, size_t partition,
                              struct partition_table *table)
{
    const struct partitioned_slice *slices = combining->slices;
    size_t count = 0, slot_count = 2;
    for (size_t i = 0; i < combining->slice_count; i++)
        count += slices[i].ends[partition] - start_of(&slices[i], partition);
    while (slot_count < 2 * count)
        slot_count *= 2;
    if (!csvjet_grow(&table->firsts, &table->capacity, slot_count, sizeof *table->firsts))
        return false;
    memset(table->firsts, 0, slot_count * sizeof *table->firsts);
    table->mask = slot_count - 1;
    for (size_t i = 0; i < combining->slice_count; i++) {
        if (i + 1 < combining->slice_count)
            prefetch_places(&slices[i + 1], partition);
        enter_places(table, slices[i].places + start_of(&slices[i], partition),
                     slices[i].places + slices[i].ends[partition]);
    }
    settle_pairs(table);
    return true;
}

/* A share is some partitions in a row, which use one table's memory in turn. */
static void combine_share(void *state, size_t share)
{
    struct combining *combining = state;
    struct partition_table table = {.shape = combining->shape};
    const unsigned host_mode = swap_float_mode(NEAREST_WITHOUT_TRAPS);
    for (size_t i = share * combining->partitions / combining->shares;
         i < (share + 1) * combining->partitions / combining->shares; i++)
        if (!combine_partition(combining, i, &table))
            atomic_store(&combining->is_out_of_memory, true);
    swap_float_mode(host_mode);
    free(table.firsts);
}

static int run_stage(struct combining *combining, struct crew *crew, size_t count,
                     void (*run)(void *state, size_t index), csvjet_error *error)
{
    TRY(csvjet_crew_for_each(crew, count, run, combining, error));
    return atomic_load(&combining->is_out_of_memory) ? fail_memory(error) : 0;
}

int csvjet_combine_duplicates(const struct group_list *list, struct crew *crew, struct pool *pool,
                              csvjet_error *error)
{
    struct combining combining = {
        .list = list, .shape = &list->stretches->segment->groups.shape, .pool = pool};
    while (combining.bits < MOST_PARTITION_BITS &&
           list->total >> combining.bits > GROUPS_A_PARTITION)
        combining.bits++;
    combining.partitions = (size_t)1 << combining.bits;
    combining.shares = MIN(combining.partitions, SHARES_A_THREAD * crew->size);
    combining.slice_size = MAX(PLACES_A_READ * combining.partitions, GROUPS_A_PARTITION);
    combining.slice_count = (size_t)((list->total - 1) / combining.slice_size + 1);
    combining.slices = calloc(combining.slice_count, sizeof *combining.slices);
    if (!combining.slices)
        return fail_memory(error);
    int status = run_stage(&combining, crew, combining.slice_count, partition_slice, error);
    if (!status)
        status = run_stage(&combining, crew, combining.shares, combine_share, error);
    for (size_t i = 0; i < combining.slice_count; i++)
        csvjet_block_free(&combining.slices[i].memory);
    free(combining.slices);
    return status;
}

/* ---- Rising keys ----------------------------------------------------------------------------- */

static uint8_t *entry_in(const struct group_stretch *stretch, size_t place)
{
    return entry_of(&stretch->segment->groups, stretch->first + place);
}

bool csvjet_combine_neighbours(const struct group_list *list)
{
    const struct group_stretch *stretches = list->stretches;
    const struct entry_shape *shape = &stretches->segment->groups.shape;
    for (size_t i = 1; i < list->count; i++)
        if (integer_key_of(entry_in(&stretches[i], 0)) <
            integer_key_of(entry_in(&stretches[i - 1], stretches[i - 1].count - 1)))
            return false;
    const unsigned host_mode = swap_float_mode(NEAREST_WITHOUT_TRAPS);
    uint8_t *latest = NULL; /* the first appearance of the greatest key so far */
    for (size_t i = 0; i < list->count; i++) {
        const struct group_pair pair = {latest, entry_in(&stretches[i], 0)};
        const bool is_repeated = latest && integer_key_of(latest) == integer_key_of(pair.later);
        if (is_repeated) {
            csvjet_fold_pairs(shape, &pair, 1);
            pair.later[struck_mark(shape)] = MARK_NULL;
        }
        if (!is_repeated || stretches[i].count > 1)
            latest = entry_in(&stretches[i], stretches[i].count - 1);
    }
    swap_float_mode(host_mode);
    return true;
}
