/* One integer column in a narrow range gets a bit for each value, which is exact. Other keys get a
 * Bloom filter that puts all of a key's bits in one word, so a test costs one cache miss at most.
 */
#include "query/join/key_filter.h"

#include <stdlib.h>

#include "query/join/state.h"
#include "query/ops/entries.h"

enum {
    BITMAP_SPAN_A_ROW = 128,
    /* Keys that are in order are likely to be sought in order, which no cache has to hold. */
    BITMAP_SPAN_A_ROW_IN_ORDER = 2048,
    SPAN_ALWAYS_A_BITMAP = 16 << 20, /* which fills one huge page */
    /* With four bits set for each, about one absent key in 200 passes. */
    KEYS_A_BLOOM_WORD = 4,
    FEWEST_BLOOM_WORDS = 512,
    /* A filter is judged by this many rows, and then rests for this many blocks if it fails. */
    ROWS_A_TRIAL = 4096,
    BLOCKS_A_REST = 256
};

/* ---- Making ---------------------------------------------------------------------------------- */

struct bloom_filling {
    const struct key_filter *filter;
    struct key_columns keys;
    size_t rows;
};

static void fill_bloom(void *state, size_t range)
{
    const struct bloom_filling *self = state;
    const uint32_t word_count = self->filter->word_count;
    _Atomic uint64_t *words = (_Atomic uint64_t *)self->filter->memory.data;
    const size_t end = range_start(self->rows, range + 1);
    struct hashed_block block;
    for (size_t first = range_start(self->rows, range); first < end; first += MOST_BLOCK_ROWS) {
        const size_t count = MIN(end - first, MOST_BLOCK_ROWS);
        csvjet_hash_keys(&block, self->keys, self->filter->seed, first, count);
        for (size_t i = 0; i < count; i++)
            __builtin_prefetch(&words[hashed_bucket(block.hashes[i], word_count)], 1);
        for (size_t i = 0; i < count; i++) {
            _Atomic uint64_t *word = &words[hashed_bucket(block.hashes[i], word_count)];
            const uint64_t bits = block.marks[i] ? 0 : bloom_bits(block.hashes[i]);
            if (bits & ~atomic_load_explicit(word, memory_order_relaxed))
                atomic_fetch_or_explicit(word, bits, memory_order_relaxed);
        }
    }
}

static bool suits_bitmap(const struct key_survey *survey, uint64_t memory)
{
    const uint64_t count = survey->count;
    const uint64_t widest =
        survey->never_falls ? count * BITMAP_SPAN_A_ROW_IN_ORDER : count * BITMAP_SPAN_A_ROW;
    /* A span of as many bits as the memory has bytes takes an eighth of it. */
    return survey->span < MIN(MAX(widest, SPAN_ALWAYS_A_BITMAP), memory);
}

struct bit_copying {
    uint32_t *words;
    const struct rank_word *ranks;
    size_t count;
};

static void copy_bits(void *state, size_t range)
{
    const struct bit_copying self = *(const struct bit_copying *)state;
    const size_t end = range_start(self.count, range + 1);
    for (size_t at = range_start(self.count, range); at < end; at++)
        self.words[at] = self.ranks[at].bits;
}

/* A table whose one key is ranked has the bitmap already. */
static int copy_bitmap(struct key_filter *filter, const struct built_table *built,
                       struct crew *crew, csvjet_error *error)
{
    const size_t count = (size_t)(built->table.span / 32 + 1);
    filter->is_bitmap = true;
    filter->least = built->table.least;
    filter->span = built->table.span;
    filter->memory = csvjet_take_table_memory(built, count * sizeof(uint32_t), crew);
    if (!filter->memory.data)
        return fail_memory(error);
    struct bit_copying copying = {(uint32_t *)filter->memory.data, built->table.ranks, count};
    return csvjet_crew_for_each(crew, range_count(count), copy_bits, &copying, error);
}

static int summarize(struct key_filter *filter, struct key_columns keys, const struct join *join,
                     struct crew *crew, csvjet_error *error)
{
    const size_t rows = join->built.table.row_count;
    struct key_survey survey = {.count = rows, .span = UINT64_MAX};
    if (is_one_integer(keys))
        TRY(csvjet_survey_keys(&survey, keys.columns[0], rows, crew, error));
    filter->least = survey.least;
    filter->span = survey.span;
    filter->is_bitmap = suits_bitmap(&survey, join->goal.memory);
    filter->word_count = (uint32_t)MAX(survey.count / KEYS_A_BLOOM_WORD, FEWEST_BLOOM_WORDS);
    filter->seed = csvjet_hash_seed();
    const size_t size = filter->is_bitmap ? (survey.span / 32 + 1) * sizeof(uint32_t)
                                          : filter->word_count * sizeof(uint64_t);
    filter->memory = csvjet_pool_take(join->built.pool, size);
    if (!filter->memory.data)
        return fail_memory(error);
    if (filter->is_bitmap)
        return csvjet_set_key_bits((uint32_t *)filter->memory.data, 1, &survey, keys.columns[0],
                                   rows, crew, error);
    struct bloom_filling filling = {filter, keys, rows};
    TRY(csvjet_clear_in_parallel(filter->memory.data, size, crew, error));
    return csvjet_crew_for_each(crew, range_count(rows), fill_bloom, &filling, error);
}

int csvjet_key_filter_new(struct key_filter **out, struct join *join, uint32_t column,
                          csvjet_error *error)
{
    *out = NULL;
    if (join->has_spilled)
        return 0;
    struct key_filter *filter = calloc(1, sizeof *filter);
    if (!filter)
        return fail_memory(error);
    filter->type = join->goal.build.types[column];
    const struct key_columns keys = {&filter->type, &join->built.table.columns[column], 1};
    struct crew crew;
    csvjet_run_init_crew(join->goal.run, &crew, join->goal.memory);
    const int status = join->built.table.ranks ? copy_bitmap(filter, &join->built, &crew, error)
                                               : summarize(filter, keys, join, &crew, error);
    csvjet_crew_stop(&crew);
    if (status)
        csvjet_key_filter_free(filter);
    else
        *out = filter;
    return status;
}

void csvjet_key_filter_free(struct key_filter *filter)
{
    if (filter)
        csvjet_block_free(&filter->memory);
    free(filter);
}

/* ---- Applying -------------------------------------------------------------------------------- */

/* `marks` is NULL if there are none, which the compiler makes a loop of its own for. */
static inline __attribute__((always_inline)) size_t apply_bitmap(const struct key_filter *filter,
                                                                 const int64_t *keys,
                                                                 const uint8_t *marks, size_t rows,
                                                                 uint32_t *restrict kept)
{
    const uint32_t *words = (const uint32_t *)filter->memory.data;
    const uint64_t least = (uint64_t)filter->least, span = filter->span;
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t row = 0; row < rows; row++) {
        const uint64_t place = (uint64_t)keys[row] - least;
        const uint32_t is_set = words[MIN(place, span) / 32] >> place % 32 & (place <= span);
        kept[count] = (uint32_t)row;
        count += marks && marks[row] ? marks[row] != MARK_NULL : is_set;
    }
    return count;
}

static size_t apply_bloom(const struct key_filter *filter, struct key_columns keys, size_t rows,
                          uint32_t *restrict kept)
{
    const uint64_t *words = (const uint64_t *)filter->memory.data;
    const int64_t *bounded = is_one_integer(keys) ? keys.columns->values : NULL;
    struct hashed_block block;
    size_t count = 0;
    csvjet_hash_keys(&block, keys, filter->seed, 0, rows);
    for (size_t row = 0; row < rows; row++) {
        const uint64_t hash = block.hashes[row];
        bool is_set = !(bloom_bits(hash) & ~words[hashed_bucket(hash, filter->word_count)]);
        if (bounded)
            is_set &= (uint64_t)bounded[row] - (uint64_t)filter->least <= filter->span;
        kept[count] = (uint32_t)row;
        count += __builtin_expect(block.marks[row], 0) ? block.marks[row] != MARK_NULL : is_set;
    }
    return count;
}

size_t csvjet_key_filter_apply(const struct key_filter *filter, struct filter_record *record,
                               const struct vector *keys, size_t rows, uint32_t *kept)
{
    const struct key_columns columns = {&filter->type, keys, 1};
    const size_t count = !filter->is_bitmap ? apply_bloom(filter, columns, rows, kept)
                         : csvjet_merge_marks(keys->marks, rows)
                             ? apply_bitmap(filter, keys->values, keys->marks, rows, kept)
                             : apply_bitmap(filter, keys->values, NULL, rows, kept);
    record->seen += (uint32_t)rows;
    record->kept += (uint32_t)count;
    if (record->seen >= ROWS_A_TRIAL) {
        const bool drops_too_little = record->kept > record->seen / 4 * 3;
        *record = (struct filter_record){.blocks_to_skip = drops_too_little ? BLOCKS_A_REST : 0};
    }
    return count;
}
