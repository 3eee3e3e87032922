/* Makes the arrays that lead from a table's keys to its rows. In general that is a counting sort of
 * the rows by bucket, in two passes: threads spread their ranges of rows among *groups* of
 * neighbouring buckets, and then each group is sorted within one core's cache. Both passes keep the
 * rows' order, so the table is the same with any number of threads. */
#include <stdlib.h>

#include "query/join/building.h"
#include "query/ops/entries.h"

enum {
    /* Ranking takes a quarter of a byte for each integer in the keys' range. */
    RANKED_SPAN_A_ROW = 64,
    /* Keys in order need no sorting if they are ranked, and are likely to be sought in order. */
    RANKED_SPAN_A_ROW_IN_ORDER = 256,
    SPAN_ALWAYS_RANKED = 1 << 18,
    /* A small table gets more buckets, so that a key which it lacks mostly finds an empty one. */
    SPARSE_BUCKETS_A_ROW = 8,
    MOST_SPARSE_BUCKETS = 16 << 10,
    MOST_BUCKET_GROUPS = 512,
    ROWS_A_BUCKET_GROUP = 8 << 10
};

struct indexing {
    struct built_table *built;
    struct join_table *table;
    struct key_columns keys;
    struct crew *crew;
    uint32_t ranks_before[MOST_RANGES + 1]; /* by range of rank words */

    unsigned group_shift; /* from a bucket to its group */
    size_t group_count;
    uint32_t *places; /* by range and group: first a count, and then the next entry to write */
    uint32_t group_starts[MOST_BUCKET_GROUPS + 1];
    uint64_t *codes; /* by entry: the hash, or for ranked keys the bucket */
    atomic_bool lacks_memory;
};

static void *take_array(const struct indexing *self, struct block *block, size_t count, size_t size)
{
    *block = csvjet_take_table_memory(self->built, count * size, self->crew);
    return block->data;
}

static int for_each_range(struct indexing *self, void (*run)(void *, size_t), csvjet_error *error)
{
    return csvjet_crew_for_each(self->crew, range_count(self->table->row_count), run, self, error);
}

/* ---- The counting sort ----------------------------------------------------------------------- */

static inline uint32_t bucket_of_row(const struct join_table *table, size_t row)
{
    return ranked_bucket(table->ranks, table->least, table->span,
                         AT(table->columns[0], integer, row));
}

static void find_codes(const struct indexing *self, struct hashed_block *block, size_t first,
                       size_t count)
{
    const struct join_table table = *self->table;
    if (!table.ranks) {
        csvjet_hash_keys(block, self->keys, table.seed, first, count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        block->marks[i] = table.columns->marks ? table.columns->marks[first + i] : 0;
        block->hashes[i] = bucket_of_row(&table, first + i);
    }
}

static inline uint32_t bucket_of_code(const struct join_table *table, uint64_t code)
{
    return table->ranks ? (uint32_t)code : hashed_bucket(code, table->bucket_count);
}

/* Only counts, until there are entries to write. */
static void spread_range(void *state, size_t range)
{
    const struct indexing *self = state;
    const struct join_table table = *self->table;
    const unsigned shift = self->group_shift;
    const size_t end = range_start(table.row_count, range + 1);
    uint32_t places[MOST_BUCKET_GROUPS], *shared = self->places + range * self->group_count;
    struct hashed_block block;
    memcpy(places, shared, self->group_count * sizeof *places);
    for (size_t first = range_start(table.row_count, range); first < end;
         first += MOST_BLOCK_ROWS) {
        const size_t count = MIN(end - first, MOST_BLOCK_ROWS);
        find_codes(self, &block, first, count);
        for (size_t i = 0; i < count; i++) {
            if (block.marks[i])
                continue;
            const uint32_t entry = places[bucket_of_code(&table, block.hashes[i]) >> shift]++;
            if (table.rows) {
                table.rows[entry] = (uint32_t)(first + i);
                self->codes[entry] = block.hashes[i];
            }
        }
    }
    memcpy(shared, places, self->group_count * sizeof *places);
}

static void turn_counts_into_places(struct indexing *self)
{
    const size_t ranges = range_count(self->table->row_count);
    uint32_t total = 0;
    for (size_t group = 0; group < self->group_count; group++) {
        for (size_t range = 0; range < ranges; range++) {
            uint32_t *place = &self->places[range * self->group_count + group];
            total += *place;
            *place = total - *place;
        }
        self->group_starts[group + 1] = total;
    }
    self->table->entry_count = total;
}

static void sort_group(void *state, size_t group)
{
    struct indexing *self = state;
    const struct join_table table = *self->table;
    const uint32_t first = self->group_starts[group];
    const size_t count = self->group_starts[group + 1] - first;
    const size_t low = group << self->group_shift;
    const size_t high = MIN((group + 1) << self->group_shift, table.bucket_count);
    uint64_t *codes = malloc(count * (sizeof *codes + sizeof *table.rows) + 1);
    if (!codes) {
        atomic_store(&self->lacks_memory, true);
        return;
    }
    const uint32_t *rows = memcpy(codes + count, table.rows + first, count * sizeof *rows);
    memcpy(codes, self->codes + first, count * sizeof *codes);
    memset(table.starts + low, 0, (high - low) * sizeof *table.starts);
    for (size_t i = 0; i < count; i++)
        table.starts[bucket_of_code(&table, codes[i])]++;
    uint32_t end = first;
    for (size_t bucket = low; bucket < high; bucket++)
        table.starts[bucket] = end += table.starts[bucket];
    /* Each bucket is filled from its end, which leaves `starts` at its start. */
    for (size_t i = count; i--;) {
        const uint32_t entry = --table.starts[bucket_of_code(&table, codes[i])];
        table.rows[entry] = rows[i];
        self->codes[entry] = codes[i];
    }
    free(codes);
}

static int sort_by_bucket(struct indexing *self, csvjet_error *error)
{
    struct join_table *table = self->table;
    struct built_table *built = self->built;
    const size_t most_groups = MIN(table->row_count / ROWS_A_BUCKET_GROUP + 1, MOST_BUCKET_GROUPS);
    while ((table->bucket_count - 1) >> self->group_shift >= most_groups)
        self->group_shift++;
    self->group_count = ((table->bucket_count - 1) >> self->group_shift) + 1;
    self->places = calloc(range_count(table->row_count) * self->group_count, sizeof *self->places);
    if (!self->places)
        return fail_memory(error);
    TRY(for_each_range(self, spread_range, error));
    turn_counts_into_places(self);
    table->starts = take_array(self, &built->starts, table->bucket_count + 1, sizeof(uint32_t));
    table->rows = take_array(self, &built->rows, table->entry_count, sizeof *table->rows);
    self->codes = take_array(self, &built->hashes, table->entry_count, sizeof *self->codes);
    if (!table->starts || !table->rows || !self->codes)
        return fail_memory(error);
    table->starts[table->bucket_count] = table->entry_count;
    TRY(for_each_range(self, spread_range, error));
    TRY(csvjet_crew_for_each(self->crew, self->group_count, sort_group, self, error));
    if (table->ranks)
        csvjet_block_free(&built->hashes);
    else
        table->hashes = self->codes;
    return atomic_load(&self->lacks_memory) ? fail_memory(error) : 0;
}

/* ---- Ranked keys ----------------------------------------------------------------------------- */

static size_t rank_word_count(const struct join_table *table)
{
    return (size_t)(table->span / 32 + 1);
}

static void rank_within_range(void *state, size_t range)
{
    struct indexing *self = state;
    const size_t words = rank_word_count(self->table), end = range_start(words, range + 1);
    struct rank_word *ranks = self->table->ranks;
    uint32_t count = 0;
    for (size_t at = range_start(words, range); at < end; at++) {
        ranks[at].rank = count;
        count += count_key_bits(ranks[at].bits);
    }
    self->ranks_before[range + 1] = count;
}

static void add_earlier_ranges(void *state, size_t range)
{
    const struct indexing *self = state;
    const size_t words = rank_word_count(self->table), end = range_start(words, range + 1);
    const uint32_t before = self->ranks_before[range];
    for (size_t at = range_start(words, range); before && at < end; at++)
        self->table->ranks[at].rank += before;
}

static int rank_keys(struct indexing *self, const struct key_survey *survey, csvjet_error *error)
{
    struct join_table *table = self->table;
    table->least = survey->least;
    table->span = survey->span;
    table->entry_count = (uint32_t)survey->count;
    const size_t ranges = range_count(rank_word_count(table));
    table->ranks =
        take_array(self, &self->built->ranks, rank_word_count(table), sizeof *table->ranks);
    if (!table->ranks)
        return fail_memory(error);
    TRY(csvjet_set_key_bits((uint32_t *)table->ranks, sizeof *table->ranks / sizeof(uint32_t),
                            survey, table->columns[0], table->row_count, self->crew, error));
    TRY(csvjet_crew_for_each(self->crew, ranges, rank_within_range, self, error));
    for (size_t i = 0; i < ranges; i++)
        self->ranks_before[i + 1] += self->ranks_before[i];
    table->bucket_count = self->ranks_before[ranges];
    return csvjet_crew_for_each(self->crew, ranges, add_earlier_ranges, self, error);
}

/* For keys that are unique, or that are in order. Either way, the rows need no sorting. */
static void place_range(void *state, size_t range)
{
    const struct join_table table = *((const struct indexing *)state)->table;
    const struct vector keys = table.columns[0];
    const size_t end = range_start(table.row_count, range + 1);
    uint32_t *by_bucket = table.rows ? table.rows : table.starts;
    for (size_t row = range_start(table.row_count, range); row < end; row++)
        if (table.rows ? !keys.marks || !keys.marks[row]
                       : !row || AT(keys, integer, row) != AT(keys, integer, row - 1))
            by_bucket[bucket_of_row(&table, row)] = (uint32_t)row;
}

static int index_ranked(struct indexing *self, const struct key_survey *survey, csvjet_error *error)
{
    struct join_table *table = self->table;
    TRY(rank_keys(self, survey, error));
    const bool is_unique = table->bucket_count == table->entry_count;
    if (is_unique && survey->never_falls)
        return 0;
    if (!is_unique && !survey->never_falls)
        return sort_by_bucket(self, error);
    uint32_t *by_bucket =
        take_array(self, &self->built->rows, table->bucket_count + 1, sizeof *by_bucket);
    if (!by_bucket)
        return fail_memory(error);
    by_bucket[table->bucket_count] = table->entry_count;
    *(is_unique ? &table->rows : &table->starts) = by_bucket;
    return for_each_range(self, place_range, error);
}

/* ---- Choosing -------------------------------------------------------------------------------- */

static int index_without_keys(struct indexing *self, csvjet_error *error)
{
    struct join_table *table = self->table;
    table->bucket_count = 1;
    table->entry_count = (uint32_t)table->row_count;
    if (!(table->starts = take_array(self, &self->built->starts, 2, sizeof *table->starts)))
        return fail_memory(error);
    table->starts[0] = 0;
    table->starts[1] = table->entry_count;
    return 0;
}

static bool suits_ranks(const struct key_survey *survey, uint64_t memory)
{
    const uint64_t count = survey->count;
    /* The table's size allows only for the narrower span. The wider takes 1/16 of the memory at
     * most. */
    const uint64_t wider =
        survey->never_falls ? MIN(count * RANKED_SPAN_A_ROW_IN_ORDER, memory / 4) : 0;
    return survey->span < MAX(MAX(count * RANKED_SPAN_A_ROW, wider), SPAN_ALWAYS_RANKED);
}

static int make_index(struct indexing *self, uint64_t memory, csvjet_error *error)
{
    struct join_table *table = self->table;
    const size_t rows = table->row_count;
    if (!self->keys.count)
        return index_without_keys(self, error);
    if (is_one_integer(self->keys)) {
        struct key_survey survey;
        TRY(csvjet_survey_keys(&survey, table->columns[0], rows, self->crew, error));
        if (suits_ranks(&survey, memory))
            return index_ranked(self, &survey, error);
    }
    table->seed = csvjet_hash_seed();
    table->bucket_count =
        (uint32_t)MAX(2 * rows, MIN(SPARSE_BUCKETS_A_ROW * rows + 1, MOST_SPARSE_BUCKETS));
    return sort_by_bucket(self, error);
}

int csvjet_index_table(struct built_table *built, struct key_columns keys, uint64_t memory,
                       struct crew *crew, csvjet_error *error)
{
    struct indexing self = {built, &built->table, keys, .crew = crew};
    const int status = make_index(&self, memory, error);
    free(self.places);
    return status;
}
