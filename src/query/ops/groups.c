#include "query/ops/groups.h"

#include <stdlib.h>
#include <string.h>

#include "query/ops/folding.h"
#include "query/ops/group_text.h"
#include "query/ops/integer_keys.h"

enum {
    SHORTCUT_BITS = 11,
    SHORTCUTS = 1 << SHORTCUT_BITS,
    /* With a block of new groups more, half the shortcuts are still free. */
    MOST_GROUPS_FOR_SHORTCUTS = SHORTCUTS / 2 - MOST_BLOCK_ROWS,
    /* About the most that stays in a core's cache beside the chunk that it is parsing. */
    CACHED_BYTES = 256 << 10,
    /* Entries are copied in and out a column at a time, as many as stay in the first-level cache.
     */
    COPIED_BYTES = 16 << 10,
    /* Nearly every group is among this many slots from where its search starts. So that those can
     * be read anywhere, as many empty slots follow the last. */
    GUESSED_SLOTS = 4
};

struct groups csvjet_empty_groups(struct layout layout, enum extra_column extra, uint64_t seed,
                                  struct pool *pool)
{
    return (struct groups){.shape = csvjet_entry_shape(layout, extra == SERIAL_COLUMN),
                           .seed = seed,
                           .text.pool = pool};
}

static size_t bytes_a_group(const struct groups *groups)
{
    return groups->shape.size + sizeof *groups->hashes;
}

/* The pool's huge pages make a large table cheaper both to fill and to probe. */
bool csvjet_groups_reserve(struct groups *groups, size_t count)
{
    if (count <= groups->capacity)
        return true;
    const size_t capacity = MAX(count, 2 * groups->capacity), size = groups->shape.size;
    const struct block larger =
        csvjet_pool_take(groups->text.pool, capacity * bytes_a_group(groups));
    if (!larger.data)
        return false;
    uint64_t *hashes = (uint64_t *)(larger.data + capacity * size);
    if (groups->count) {
        memcpy(larger.data, groups->memory.data, groups->count * size);
        memcpy(hashes, groups->hashes, groups->count * sizeof *hashes);
    }
    csvjet_block_free(&groups->memory);
    groups->memory = larger;
    groups->hashes = hashes;
    groups->capacity = capacity;
    return true;
}

/* ---- Slots ----------------------------------------------------------------------------------- */

/* A slot is 32 bits, and 0 if it is empty. Among 2^n slots, the low n bits of a hash say where its
 * search starts. Those bits of the slot hold the group's number, from 1, and the bits above them
 * are the hash's own, which tell most other groups apart without a look at their keys. */
static inline uint32_t *slots_of(const struct groups *groups)
{
    return (uint32_t *)groups->slots.data;
}

static inline uint32_t make_slot(uint32_t hash, size_t group, uint32_t mask)
{
    return (hash & ~mask) | (uint32_t)(group + 1);
}

/* At most half the slots are in use, and a quarter while they are few, for shorter searches. */
static size_t slots_for(const struct groups *groups, size_t count)
{
    size_t slot_count = MAX(groups->slot_count, 1);
    while (slot_count < (slot_count * sizeof(uint32_t) < CACHED_BYTES ? 4 : 2) * count)
        slot_count *= 2;
    return slot_count;
}

static bool reserve_slots(struct groups *groups, size_t count)
{
    const size_t slot_count = slots_for(groups, count);
    if (slot_count == groups->slot_count)
        return true;
    csvjet_block_free(&groups->slots);
    groups->slot_count = 0;
    groups->slots =
        csvjet_pool_take(groups->text.pool, (slot_count + GUESSED_SLOTS) * sizeof(uint32_t));
    if (!groups->slots.data)
        return false;
    groups->slot_count = slot_count;
    uint32_t *slots = memset(groups->slots.data, 0, groups->slots.size);
    const uint32_t mask = (uint32_t)(slot_count - 1);
    const size_t ahead = 16;
    for (size_t group = 0; group < groups->count; group++) {
        if (group + ahead < groups->count)
            __builtin_prefetch(&slots[groups->hashes[group + ahead] & mask]);
        const uint32_t hash = (uint32_t)groups->hashes[group];
        uint32_t at = hash & mask;
        while (slots[at])
            at = (at + 1) & mask;
        slots[at] = make_slot(hash, group, mask);
    }
    return true;
}

/* ---- Finding groups -------------------------------------------------------------------------- */

static bool prepare_blank(struct groups *groups)
{
    if (!groups->blank && (groups->blank = calloc(1, groups->shape.size)))
        csvjet_start_states(&groups->shape, groups->blank);
    return groups->blank;
}

static bool prepare_search(struct groups *groups, size_t rows)
{
    const struct entry_shape *shape = &groups->shape;
    if (!prepare_blank(groups))
        return false;
    if (!shape->layout.key_count)
        return csvjet_groups_reserve(groups, 1);
    if (groups->sought.size <= rows * shape->key_words * 8) {
        csvjet_block_free(&groups->sought);
        groups->sought = csvjet_pool_take(groups->text.pool, (rows * shape->key_words + 1) * 8);
        if (!groups->sought.data)
            return false;
        memset(groups->sought.data, 0, groups->sought.size);
    }
    return csvjet_groups_reserve(groups, groups->count + rows + 1);
}

/* Only the first `key_words` of `keys` are read. */
static uint8_t *start_group(struct groups *groups, const uint8_t *keys, uint64_t hash)
{
    const struct entry_shape *shape = &groups->shape;
    uint8_t *entry = entry_of(groups, groups->count);
    const uint8_t *blank = groups->blank;
    const size_t key_bytes = 8 * shape->key_words, size = shape->size;
    /* Each is zero where the other has something, and they share at most one word. */
    for (size_t at = 0; at < size; at += 8) {
        const uint64_t word =
            load_word(blank + at, 8) | (at < key_bytes ? load_word(keys + at, 8) : 0);
        memcpy(entry + at, &word, sizeof word);
    }
    groups->hashes[groups->count++] = hash;
    return entry;
}

/* Returns the entry, or NULL if memory ran out. */
static uint8_t *find_or_start(struct groups *groups, const uint8_t *keys, uint64_t whole_hash,
                              bool has_long_text)
{
    uint32_t *slots = slots_of(groups);
    const uint32_t mask = (uint32_t)(groups->slot_count - 1), hash = (uint32_t)whole_hash;
    uint32_t at = hash & mask;
    for (; slots[at]; at = (at + 1) & mask) {
        uint8_t *entry = entry_of(groups, (slots[at] & mask) - 1);
        if ((slots[at] ^ hash) <= mask && csvjet_have_same_keys(&groups->shape, entry, keys))
            return entry;
    }
    const size_t group = groups->count;
    slots[at] = make_slot(hash, group, mask);
    uint8_t *entry = start_group(groups, keys, whole_hash);
    return !has_long_text || csvjet_keep_long_keys(groups, group, group + 1) ? entry : NULL;
}

static bool find_by_shortcuts(struct groups *groups, const struct vector *keys, size_t rows,
                              const uint64_t *words, uint8_t **found)
{
    if (!groups->shortcuts && !(groups->shortcuts = calloc(SHORTCUTS, sizeof *groups->shortcuts)))
        return false;
    struct shortcut *shortcuts = groups->shortcuts;
    uint8_t *entries = groups->memory.data;
    const uint64_t odd = groups->seed | 1;
    for (size_t row = 0; row < rows; row++) {
        size_t at = words[row] * odd >> (64 - SHORTCUT_BITS);
        while (__builtin_expect(shortcuts[at].word != words[row], 0)) {
            if (shortcuts[at].word) {
                at = (at + 1) % SHORTCUTS;
                continue;
            }
            uint64_t hash;
            const struct entry_range sought = {groups->sought.data, .count = 1};
            csvjet_store_keys(&groups->shape, sought, keys, row, groups->seed, &hash);
            /* Keys that pack into a word have no long text, so this takes no memory. */
            const uint8_t *entry = find_or_start(groups, sought.first, hash, false);
            shortcuts[at] = (struct shortcut){words[row], (size_t)(entry - entries)};
        }
        found[row] = entries + shortcuts[at].offset;
    }
    return true;
}

/* Finds an entry whose slot agrees with each hash, or else any entry, and asks the cache for it.
 * Nothing here branches on what it reads, so many cache misses are on their way at once. */
static void guess_entries(const struct groups *groups, const uint64_t *hashes, size_t rows,
                          uint8_t **found)
{
    const uint32_t *slots = slots_of(groups), mask = (uint32_t)(groups->slot_count - 1);
    uint8_t *entries = groups->memory.data;
    const size_t size = groups->shape.size, count = groups->count;
    for (size_t row = 0; groups->slots.size > CACHED_BYTES && row < rows; row++)
        __builtin_prefetch(&slots[hashes[row] & mask], 0, 2);
    for (size_t row = 0; row < rows; row++) {
        const uint32_t *near = &slots[hashes[row] & mask], high = (uint32_t)hashes[row] & ~mask;
        /* Where the high bits agree they cancel, and leave the group. Any other slot, empty or not,
         * gives more than there are groups. */
        uint32_t group = UINT32_MAX;
#pragma GCC unroll 4
        for (size_t i = 0; i < GUESSED_SLOTS; i++)
            group = MIN(group, (near[i] ^ high) - 1);
        found[row] = entries + MIN(group, count - 1) * size;
        prefetch_entry(found[row], size);
    }
}

static inline __attribute__((always_inline)) size_t list_differing(const struct groups *groups,
                                                                   uint8_t *const *found,
                                                                   size_t rows, size_t key_words,
                                                                   uint16_t *listed)
{
    const uint64_t last_key_bits = groups->shape.last_key_bits;
    const uint8_t *sought = groups->sought.data;
    size_t count = 0;
    for (size_t row = 0; row < rows; row++, sought += 8 * key_words) {
        listed[count] = (uint16_t)row;
        count += !have_same_key_bits(found[row], sought, key_words, last_key_bits);
    }
    return count;
}

/* Lists the rows whose keys are not, bit for bit, those of the entry that was guessed. */
static size_t list_doubtful(const struct groups *groups, uint8_t *const *found, size_t rows,
                            uint16_t *listed)
{
    switch (groups->shape.key_words) {
    case 2: /* a number */
        return list_differing(groups, found, rows, 2, listed);
    case 3: /* a text, or two numbers */
        return list_differing(groups, found, rows, 3, listed);
    case 4:
        return list_differing(groups, found, rows, 4, listed);
    case 5:
        return list_differing(groups, found, rows, 5, listed);
    default:
        return list_differing(groups, found, rows, groups->shape.key_words, listed);
    }
}

/* Equal texts that are long have different addresses, so their bits say nothing. */
static size_t list_wrong(const struct entry_shape *shape, uint8_t *const *found,
                         struct entry_range sought, uint16_t *listed)
{
    struct group_pair pairs[MOST_BLOCK_ROWS];
    bool differ[MOST_BLOCK_ROWS];
    for (size_t row = 0; row < sought.count; row++)
        pairs[row] = (struct group_pair){found[row], sought.first + row * sought.stride};
    csvjet_compare_keys(shape, pairs, sought.count, differ);
    size_t count = 0;
    for (size_t row = 0; row < sought.count; row++) {
        listed[count] = (uint16_t)row;
        count += differ[row];
    }
    return count;
}

/* Dense keys are tried only when the slots would have to be made anew, so a table that goes back
 * and forth still takes linear time. */
static bool choose_dense_keys(struct groups *groups, size_t rows)
{
    if (!groups->slot_count || groups->count <= MOST_GROUPS_FOR_SHORTCUTS ||
        !has_one_integer_key(&groups->shape.layout) ||
        slots_for(groups, groups->count + rows + 1) == groups->slot_count)
        return true;
    csvjet_block_free(&groups->slots);
    groups->slot_count = 0;
    return csvjet_try_dense_keys(groups);
}

static bool find_groups(struct groups *groups, const struct vector *keys, size_t rows,
                        uint8_t **found)
{
    const struct entry_shape *shape = &groups->shape;
    uint64_t hashes[MOST_BLOCK_ROWS];
    if (!choose_dense_keys(groups, rows))
        return false;
    if (groups->dense.memory.data && csvjet_find_dense_groups(groups, keys[0], rows, found))
        return true;
    csvjet_block_free(&groups->dense.memory);
    if (!reserve_slots(groups, groups->count + rows + 1))
        return false;
    if (!groups->has_long_keys && groups->count <= MOST_GROUPS_FOR_SHORTCUTS) {
        if (csvjet_pack_keys(&shape->layout, keys, rows, hashes))
            return find_by_shortcuts(groups, keys, rows, hashes, found);
        groups->has_long_keys = true;
    }
    const struct entry_range sought = {groups->sought.data, 8 * shape->key_words, rows};
    const bool has_long_text = csvjet_store_keys(shape, sought, keys, 0, groups->seed, hashes);
    /* The first row starts the first group, so that there is always an entry to guess. */
    if (!groups->count && !find_or_start(groups, sought.first, hashes[0], has_long_text))
        return false;
    guess_entries(groups, hashes, rows, found);
    uint16_t doubtful[MOST_BLOCK_ROWS];
    const size_t count = has_long_text ? list_wrong(shape, found, sought, doubtful)
                                       : list_doubtful(groups, found, rows, doubtful);
    for (size_t i = 0; i < count; i++) {
        const size_t row = doubtful[i];
        found[row] =
            find_or_start(groups, sought.first + row * sought.stride, hashes[row], has_long_text);
        if (!found[row])
            return false;
    }
    return true;
}

/* ---- Adding and copying ---------------------------------------------------------------------- */

/* Only floats can be equal and yet differ. */
static void keep_earliest_spellings(const struct entry_shape *shape, uint8_t *const *found,
                                    const struct vector *in, size_t rows)
{
    const struct entry_column serial = csvjet_entry_column(shape, shape->layout.count);
    EACH_KEY (column, shape) {
        if (form_of(shape->layout.types[column.index]) != FORM_real)
            continue;
        for (size_t row = 0; row < rows; row++)
            if (!in[column.index].marks[row] &&
                AT(in[serial.index], integer, row) == IN_ENTRY(found[row], serial, int64_t))
                IN_ENTRY(found[row], column, double) = AT(in[column.index], real, row);
    }
}

static bool fold_into(struct groups *groups, uint8_t *const *found, const struct vector *columns,
                      size_t rows)
{
    const struct entry_shape *shape = &groups->shape;
    const struct entry_range table = {entry_of(groups, 0), shape->size, groups->count};
    csvjet_fold_rows(shape, table, found, columns, rows);
    if (shape->columns > shape->layout.count)
        keep_earliest_spellings(shape, found, columns, rows);
    return csvjet_keep_new_extremes(groups, found, columns, rows);
}

bool csvjet_groups_add(struct groups *groups, const struct vector *columns, size_t rows)
{
    const struct entry_shape *shape = &groups->shape;
    uint8_t *found[MOST_BLOCK_ROWS];
    if (!prepare_search(groups, rows))
        return false;
    if (!shape->layout.key_count && !groups->count)
        start_group(groups, groups->blank, groups->seed);
    if (!rows)
        return true;
    if (!shape->layout.key_count)
        for (size_t row = 0; row < rows; row++)
            found[row] = entry_of(groups, 0);
    else if (!find_groups(groups, columns, rows, found))
        return false;
    return fold_into(groups, found, columns, rows);
}

bool csvjet_groups_add_rising(struct groups *groups, const struct vector *columns, size_t rows)
{
    uint8_t *found[MOST_BLOCK_ROWS];
    if (!prepare_blank(groups) || !csvjet_groups_reserve(groups, groups->count + rows))
        return false;
    csvjet_find_rising_groups(groups, columns->values, rows, found);
    return fold_into(groups, found, columns, rows);
}

static size_t copied_together(const struct entry_shape *shape)
{
    return MIN(MAX(COPIED_BYTES / shape->size, ROW_STRIDE), MOST_BLOCK_ROWS);
}

bool csvjet_groups_append(struct groups *groups, const struct vector *columns, size_t rows)
{
    const struct entry_shape *shape = &groups->shape;
    const size_t first = groups->count;
    if (!csvjet_groups_reserve(groups, first + rows))
        return false;
    bool has_long_text = false;
    for (size_t row = 0, most = copied_together(shape); row < rows; row += most) {
        const struct entry_range added = {entry_of(groups, first + row), shape->size,
                                          MIN(most, rows - row)};
        /* Clearing them brings them into the cache in order, which a column at a time would not. */
        memset(added.first, 0, added.count * added.stride);
        has_long_text |= csvjet_store_keys(shape, added, columns, row, groups->seed,
                                           groups->hashes + first + row);
        csvjet_store_states(shape, added, columns, row);
    }
    groups->count += rows;
    return (!has_long_text || csvjet_keep_long_keys(groups, first, groups->count)) &&
           csvjet_keep_extremes(groups, first);
}

void csvjet_groups_copy(const struct groups *groups, size_t first, size_t count,
                        struct vectors *out, uint8_t *text_room)
{
    const struct entry_shape *shape = &groups->shape;
    const size_t struck = struck_mark(shape);
    const size_t most = copied_together(shape);
    const uint8_t *entries[MOST_BLOCK_ROWS];
    for (size_t group = first, end = first + count; group < end;) {
        size_t listed = 0;
        for (; group < end && listed < most; group++) {
            entries[listed] = entry_of(groups, group);
            listed += !entry_of(groups, group)[struck];
        }
        EACH_COLUMN (column, shape, first_column, out->count) {
            const struct vector next = vector_from(out, column.index, out->rows);
            if (text_room && is_text_key(shape, column))
                csvjet_unpack_text_keys(column, entries, listed, next,
                                        text_room + column.value * out->capacity +
                                            out->rows * sizeof(struct text_key));
            else
                csvjet_load_column(shape, column, entries, listed, next);
        }
        out->rows += listed;
    }
}

size_t csvjet_groups_memory(const struct groups *groups)
{
    return groups->count * bytes_a_group(groups) + groups->slots.size + groups->dense.memory.size +
           groups->text.size;
}

void csvjet_groups_clear(struct groups *groups)
{
    csvjet_text_pages_free(&groups->text);
    csvjet_block_free(&groups->dense.memory);
    if (groups->slots.data)
        memset(groups->slots.data, 0, groups->slots.size);
    if (groups->shortcuts)
        memset(groups->shortcuts, 0, SHORTCUTS * sizeof *groups->shortcuts);
    groups->has_long_keys = false;
    groups->count = groups->live_text = 0;
}

void csvjet_groups_free(struct groups *groups)
{
    csvjet_text_pages_free(&groups->text);
    csvjet_block_free(&groups->slots);
    csvjet_block_free(&groups->dense.memory);
    csvjet_block_free(&groups->sought);
    csvjet_block_free(&groups->memory);
    free(groups->shortcuts);
    free(groups->blank);
}
