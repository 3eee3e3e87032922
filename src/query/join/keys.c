#include "query/join/keys.h"

#include "base/float_mode.h"
#include "schema/records.h"

/* ---- Hashing and comparing ------------------------------------------------------------------- */

static void hash_column(struct hashed_block *restrict out, enum value_form form, struct vector key,
                        size_t first, size_t count)
{
    uint64_t *hashes = out->hashes;
    if (key.marks && csvjet_merge_marks(key.marks + first, count))
        for (size_t i = 0; i < count; i++)
            out->marks[i] |= key.marks[first + i];
    if (form == FORM_integer) {
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            hashes[i] = hash_integer(hashes[i], AT(key, integer, first + i));
    } else if (form == FORM_wide) {
        for (size_t i = 0; i < count; i++)
            hashes[i] = hash_wide(hashes[i], AT(key, wide, first + i));
    } else if (form == FORM_text) {
        for (size_t i = 0; i < count; i++)
            hashes[i] = out->marks[i] ? 0 : hash_text(hashes[i], AT(key, text, first + i));
    } else {
        const unsigned host_mode = swap_float_mode(NEAREST_WITHOUT_TRAPS);
        for (size_t i = 0; i < count; i++)
            hashes[i] = hash_integer(hashes[i], rank_of(AT(key, real, first + i)));
        swap_float_mode(host_mode);
    }
}

void csvjet_hash_keys(struct hashed_block *out, struct key_columns keys, uint64_t seed,
                      size_t first, size_t count)
{
    memset(out->marks, 0, count);
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        out->hashes[i] = seed;
    for (size_t i = 0; i < keys.count; i++)
        hash_column(out, form_of(keys.types[i]), keys.columns[i], first, count);
}

#define KEEP_PAIRS(form, is_equal)                                                                 \
    for (size_t i = 0; i < pairs->count; i++) {                                                    \
        const form##_form a = AT(probe, form, pairs->probe[kept] = pairs->probe[i]);               \
        const form##_form b = AT(build, form, pairs->build[kept] = pairs->build[i]);               \
        if (__builtin_expect(is_equal, 1))                                                         \
            kept++;                                                                                \
    }

static void keep_equal(struct row_pairs *pairs, enum value_form form, struct vector probe,
                       struct vector build)
{
    size_t kept = 0;
    if (form == FORM_integer) {
        KEEP_PAIRS(integer, a == b)
    } else if (form == FORM_wide) {
        KEEP_PAIRS(wide, a.low == b.low && a.high == b.high)
    } else if (form == FORM_text) {
        for (size_t i = 0; i < pairs->count; i++)
            __builtin_prefetch(AT(build, text, pairs->build[i]).at);
        KEEP_PAIRS(text, is_same_text(a, b))
    } else {
        const unsigned host_mode = swap_float_mode(NEAREST_WITHOUT_TRAPS);
        KEEP_PAIRS(real, rank_of(a) == rank_of(b))
        swap_float_mode(host_mode);
    }
    pairs->count = kept;
}

void csvjet_keep_equal_keys(struct row_pairs *pairs, struct key_columns probe,
                            const struct vector *build)
{
    for (size_t i = 0; i < probe.count; i++) {
        /* If the keys before it are equal, so is a last one of 64 bits: the hash tells. */
        if (i + 1 < probe.count || value_size(probe.types[i]) != sizeof(uint64_t))
            keep_equal(pairs, form_of(probe.types[i]), probe.columns[i], build[i]);
    }
}

/* ---- Whole columns --------------------------------------------------------------------------- */

struct surveying {
    struct vector keys;
    size_t rows;
    struct range_survey {
        size_t count;
        int64_t least, greatest;
        bool falls;
    } ranges[MOST_RANGES];
};

static void survey_range(void *state, size_t range)
{
    struct surveying *self = state;
    const struct vector keys = self->keys;
    const size_t first = range_start(self->rows, range), end = range_start(self->rows, range + 1);
    struct range_survey found = {.least = INT64_MAX, .greatest = INT64_MIN};
    int64_t previous = first ? AT(keys, integer, first - 1) : INT64_MIN;
    for (size_t row = first; row < end; row++) {
        const int64_t key = AT(keys, integer, row);
        if (keys.marks && keys.marks[row])
            continue;
        found = (struct range_survey){found.count + 1, MIN(found.least, key),
                                      MAX(found.greatest, key), found.falls | (key < previous)};
        previous = key;
    }
    self->ranges[range] = found;
}

int csvjet_survey_keys(struct key_survey *survey, struct vector keys, size_t rows,
                       struct crew *crew, csvjet_error *error)
{
    struct surveying self = {.keys = keys, .rows = rows};
    TRY(csvjet_crew_for_each(crew, range_count(rows), survey_range, &self, error));
    struct range_survey all = self.ranges[0];
    for (size_t i = 1; i < range_count(rows); i++) {
        const struct range_survey *next = &self.ranges[i];
        all = (struct range_survey){all.count + next->count, MIN(all.least, next->least),
                                    MAX(all.greatest, next->greatest), all.falls | next->falls};
    }
    *survey =
        (struct key_survey){.count = all.count, .never_falls = !all.falls && all.count == rows};
    if (all.count) {
        survey->least = all.least;
        survey->span = (uint64_t)all.greatest - (uint64_t)all.least;
    }
    return 0;
}

struct bit_setting {
    _Atomic uint32_t *words;
    size_t stride;
    int64_t least;
    struct vector keys;
    size_t rows;
};

/* Bits that are set already are not written, so threads can share the line that holds them. */
static inline void set_bits(_Atomic uint32_t *word, uint32_t bits)
{
    if (bits & ~atomic_load_explicit(word, memory_order_relaxed))
        atomic_fetch_or_explicit(word, bits, memory_order_relaxed);
}

/* Keys often come in order, so neighbours are gathered before the slow atomic write. */
static void set_bits_of_range(void *state, size_t range)
{
    const struct bit_setting self = *(const struct bit_setting *)state;
    const size_t end = range_start(self.rows, range + 1);
    uint64_t word = 0;
    uint32_t bits = 0;
    for (size_t row = range_start(self.rows, range); row < end; row++) {
        if (self.keys.marks && self.keys.marks[row])
            continue;
        const uint64_t place = (uint64_t)AT(self.keys, integer, row) - (uint64_t)self.least;
        if (place / 32 != word) {
            set_bits(&self.words[word * self.stride], bits);
            word = place / 32;
            bits = 0;
        }
        bits |= 1U << place % 32;
    }
    set_bits(&self.words[word * self.stride], bits);
}

int csvjet_set_key_bits(uint32_t *words, size_t stride, const struct key_survey *survey,
                        struct vector keys, size_t rows, struct crew *crew, csvjet_error *error)
{
    struct bit_setting self = {(_Atomic uint32_t *)words, stride, survey->least, keys, rows};
    TRY(csvjet_clear_in_parallel(words, (survey->span / 32 + 1) * stride * sizeof *words, crew,
                                 error));
    return csvjet_crew_for_each(crew, range_count(rows), set_bits_of_range, &self, error);
}

struct clearing {
    uint8_t *memory;
    size_t size;
};

static void clear_part(void *state, size_t part)
{
    const struct clearing *self = state;
    const size_t start = part * HUGE_PAGE;
    memset(self->memory + start, 0, MIN(self->size - start, HUGE_PAGE));
}

int csvjet_clear_in_parallel(void *memory, size_t size, struct crew *crew, csvjet_error *error)
{
    struct clearing self = {memory, size};
    return csvjet_crew_for_each(crew, (size + HUGE_PAGE - 1) / HUGE_PAGE, clear_part, &self, error);
}
