#include "query/ops/integer_keys.h"

enum {
    /* The array then takes about as much memory as the groups do. */
    DENSE_SPAN_A_GROUP = 16,
    /* It reaches this fraction of the span past each end, where further keys are likely. */
    SPANS_A_MARGIN = 8
};

/* Starts `count` groups, with those keys. */
static void start_groups(struct groups *groups, struct vector keys, size_t count)
{
    const struct entry_range added = {entry_of(groups, groups->count), groups->shape.size, count};
    const size_t size = count * added.stride;
    /* Each copy is of all the entries so far, so a few calls fill them all. */
    memcpy(added.first, groups->blank, MIN(added.stride, size));
    for (size_t done = added.stride; done < size; done *= 2)
        memcpy(added.first + done, added.first, MIN(done, size - done));
    csvjet_store_keys(&groups->shape, added, &keys, 0, groups->seed,
                      groups->hashes + groups->count);
    groups->count += count;
}

void csvjet_find_rising_groups(struct groups *groups, const int64_t *keys, size_t rows,
                               uint8_t **found)
{
    int64_t new_keys[MOST_BLOCK_ROWS];
    uint8_t no_marks[MOST_BLOCK_ROWS] = {0}, *end = entry_of(groups, groups->count);
    const size_t size = groups->shape.size;
    int64_t previous = groups->count ? integer_key_of(end - size) : ~keys[0];
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t row = 0; row < rows; previous = keys[row++]) {
        new_keys[count] = keys[row];
        count += keys[row] != previous;
        found[row] = end + count * size - size;
    }
    start_groups(groups, (struct vector){no_marks, new_keys}, count);
}

static inline bool has_null_key(const struct groups *groups, size_t group)
{
    return entry_of(groups, group)[groups->shape.marks];
}

bool csvjet_try_dense_keys(struct groups *groups)
{
    int64_t least = INT64_MAX, greatest = INT64_MIN;
    for (size_t i = 0; i < groups->count; i++) {
        if (has_null_key(groups, i))
            continue;
        least = MIN(least, integer_key_of(entry_of(groups, i)));
        greatest = MAX(greatest, integer_key_of(entry_of(groups, i)));
    }
    const uint64_t span = (uint64_t)greatest - (uint64_t)least, margin = span / SPANS_A_MARGIN;
    if (span > (uint64_t)groups->count * DENSE_SPAN_A_GROUP)
        return true;
    struct dense_keys *dense = &groups->dense;
    dense->least = (uint64_t)least - margin;
    dense->count = span + 2 * margin + 1;
    dense->memory = csvjet_pool_take(groups->text.pool, (dense->count + 1) * sizeof(uint32_t));
    if (!dense->memory.data)
        return false;
    uint32_t *numbers = memset(dense->memory.data, 0, dense->memory.size);
    for (size_t i = 0; i < groups->count; i++) {
        const uint64_t place = (uint64_t)integer_key_of(entry_of(groups, i)) - dense->least;
        numbers[has_null_key(groups, i) ? dense->count : place] = (uint32_t)i + 1;
    }
    return true;
}

bool csvjet_find_dense_groups(struct groups *groups, struct vector keys, size_t rows,
                              uint8_t **found)
{
    const struct dense_keys dense = groups->dense;
    uint32_t *numbers = (uint32_t *)dense.memory.data, *cells[MOST_BLOCK_ROWS];
    for (size_t row = 0; row < rows; row++) {
        const uint64_t place = (uint64_t)AT(keys, integer, row) - dense.least;
        if (!keys.marks[row] && place >= dense.count)
            return false;
        cells[row] = &numbers[keys.marks[row] ? dense.count : place];
        __builtin_prefetch(cells[row], 0, 2);
    }
    int64_t new_keys[MOST_BLOCK_ROWS];
    uint8_t new_marks[MOST_BLOCK_ROWS], *entries = groups->memory.data;
    const size_t size = groups->shape.size;
    const uint32_t before = (uint32_t)groups->count;
    uint32_t count = 0;
    for (size_t row = 0; row < rows; row++) {
        const uint32_t is_new = !*cells[row];
        new_keys[count] = AT(keys, integer, row);
        new_marks[count] = keys.marks[row];
        count += is_new;
        *cells[row] |= (before + count) & -is_new;
        found[row] = entries + (*cells[row] - 1) * size;
        prefetch_entry(found[row], size);
    }
    start_groups(groups, (struct vector){new_marks, new_keys}, count);
    return true;
}
