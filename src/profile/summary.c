#include "profile/summary.h"

#include <stdlib.h>

#include "profile/blocks.h"

enum {
    CACHED_SLOTS = 512 /* a smaller table comes back with few misses */
};

/* Adds the counted values to the spread. */
static bool spread_counted(struct column_summary *summary, const struct profiled_column *column,
                           struct value_block *block)
{
    uint64_t weights[PROFILE_BLOCK];
    for (size_t first = 0; first < summary->distinct.count; first += PROFILE_BLOCK) {
        block->count = MIN(summary->distinct.count - first, PROFILE_BLOCK);
        for (size_t i = 0; i < block->count; i++) {
            const struct counted_value *value = &summary->counted[first + i];
            block->numbers[i] = value->number;
            block->highs[i] = value->high;
            block->texts[i] = column->form == FORM_TEXT ? counted_text(summary, value).data : NULL;
            weights[i] = occurrences_of(summary, value);
        }
        if (!csvjet_spread_add(&summary->spread, column, block, weights))
            return false;
    }
    return true;
}

static void forget_counted(struct column_summary *summary)
{
    free(summary->counted);
    summary->counted = NULL;
    summary->counted_capacity = 0;
    csvjet_text_free(&summary->texts);
}

/* Call it only once it is certain that the column has too many values for level 0. */
static bool stop_counting(struct column_summary *summary, const struct profiled_column *column,
                          struct value_block *block)
{
    if (summary->distinct.level)
        return true;
    const bool fits = spread_counted(summary, column, block);
    forget_counted(summary);
    return fits && csvjet_distinct_raise(&summary->distinct, 1);
}

/* `text` is NULL for a number. */
static bool count_new(struct column_summary *summary, struct counted_value value, const char *text,
                      uint64_t occurrences)
{
    const size_t position = summary->distinct.count;
    if (text) {
        value.text_start = summary->texts.size;
        csvjet_text_append(&summary->texts, text, MIN((size_t)value.number, KEPT_TEXT_MAX));
    }
    if (summary->texts.failed ||
        !csvjet_grow(&summary->counted, &summary->counted_capacity, position + 1, sizeof value))
        return false;
    summary->counted[position] = value;
    return csvjet_distinct_insert(&summary->distinct, value.hash, occurrences);
}

/* Moves the window's counts to the table, which has room for them all. */
static bool open_table(struct column_summary *summary)
{
    const struct count_window window = summary->window;
    summary->window = (struct count_window){0};
    bool fits = csvjet_distinct_open(&summary->distinct);
    for (size_t i = 0; fits && i < window.size; i++) {
        const int64_t number = (int64_t)(window.first + i);
        const struct counted_value value = {.hash = csvjet_hash_of_integer(number),
                                            .number = number};
        const uint64_t count = count_at(&window, i);
        summary->values += count;
        fits = !count || count_new(summary, value, NULL, count);
    }
    free(window.counts);
    return fits;
}

/* Sets `*done` to the number of values that it has counted, which is all unless the table is full.
 */
static bool count_block(struct column_summary *summary, const struct profiled_column *column,
                        const struct value_block *block, size_t *done)
{
    struct distinct_slot *slots = summary->distinct.slots;
    size_t mask = summary->distinct.mask, i = 0;
    /* With many columns, the table has left the cache since the last chunk. */
    for (size_t ahead = 0; mask >= CACHED_SLOTS && ahead < block->count; ahead++)
        __builtin_prefetch(&slots[first_slot(block->hashes[ahead], mask)]);
    for (const size_t count = block->count; i < count; i++) {
        const uint64_t hash = block->hashes[i];
        struct distinct_slot *slot = find_distinct(slots, mask, hash);
        if (__builtin_expect(slot->hash == hash, 1)) {
            slot->count++;
            continue;
        }
        if (summary->distinct.count == DISTINCT_KEPT_MAX)
            break;
        const struct counted_value value = {
            hash, block->numbers[i], {column->form == FORM_WIDE ? block->highs[i] : 0}};
        if (!count_new(summary, value, column->form == FORM_TEXT ? block->texts[i] : NULL, 1))
            return false;
        slots = summary->distinct.slots;
        mask = summary->distinct.mask;
    }
    *done = i;
    return true;
}

bool csvjet_summary_add(struct column_summary *summary, const struct profiled_column *column,
                        const struct ArrowArray *array, size_t rows, struct value_block *block)
{
    if (array->null_count == array->length)
        return true;
    size_t row = 0;
    if (column->form == FORM_INTEGER && !summary->distinct.slots &&
        !csvjet_count_in_window(&summary->window, DISTINCT_KEPT_MAX, &column->column, array, &row,
                                rows))
        return false;
    if (row < rows && !open_table(summary))
        return false;
    while (row < rows) {
        const size_t end = csvjet_fill_block(block, column, array, row, rows);
        size_t done = block->count;
        if (summary->distinct.level
                ? !csvjet_distinct_sample(&summary->distinct, block->hashes, block->count) ||
                      !csvjet_spread_add(&summary->spread, column, block, NULL)
                : !count_block(summary, column, block, &done))
            return false;
        summary->values += done;
        const bool has_overflowed = done < block->count;
        if (has_overflowed && !stop_counting(summary, column, block))
            return false;
        row = has_overflowed ? csvjet_row_after_values(array, row, done) : end;
    }
    return true;
}

static bool fit_one_table(const struct column_summary *summary, const struct column_summary *other)
{
    const struct distinct_hashes *own = &summary->distinct;
    if (own->level || other->distinct.level)
        return false;
    size_t count = own->count;
    for (size_t i = 0; i < other->distinct.count; i++)
        count += !find_distinct(own->slots, own->mask, other->counted[i].hash)->hash;
    return count <= DISTINCT_KEPT_MAX;
}

static bool merge_counted(struct column_summary *summary, const struct profiled_column *column,
                          const struct column_summary *other)
{
    for (size_t i = 0; i < other->distinct.count; i++) {
        const struct counted_value *value = &other->counted[i];
        const uint64_t occurrences = occurrences_of(other, value);
        const char *text = column->form == FORM_TEXT ? counted_text(other, value).data : NULL;
        struct distinct_slot *slot =
            find_distinct(summary->distinct.slots, summary->distinct.mask, value->hash);
        if (slot->hash)
            slot->count += occurrences;
        else if (!count_new(summary, *value, text, occurrences))
            return false;
    }
    return true;
}

bool csvjet_summary_merge(struct column_summary *summary, const struct profiled_column *column,
                          struct column_summary *other, struct value_block *block)
{
    if (other->window.size && !open_table(other))
        return false;
    if (summary->window.size && !open_table(summary))
        return false;
    if (!summary->values) {
        csvjet_summary_free(summary);
        *summary = *other;
        *other = (struct column_summary){0};
    }
    if (!other->values)
        return true;
    summary->values += other->values;
    if (fit_one_table(summary, other))
        return merge_counted(summary, column, other);
    if (!stop_counting(summary, column, block) || !stop_counting(other, column, block) ||
        !csvjet_distinct_raise(&summary->distinct, other->distinct.level))
        return false;
    for (size_t i = 0; i <= other->distinct.mask; i++) {
        uint64_t hash = other->distinct.slots[i].hash;
        if (hash && !csvjet_distinct_sample(&summary->distinct, &hash, 1))
            return false;
    }
    return csvjet_spread_merge(&summary->spread, column, &other->spread);
}

bool csvjet_summary_finish(struct column_summary *summary, const struct profiled_column *column,
                           struct value_block *block)
{
    return (!summary->window.size || open_table(summary)) &&
           (summary->distinct.level || spread_counted(summary, column, block));
}

void csvjet_summary_free(struct column_summary *summary)
{
    free(summary->window.counts);
    csvjet_distinct_free(&summary->distinct);
    csvjet_spread_free(&summary->spread);
    forget_counted(summary);
    *summary = (struct column_summary){0};
}
