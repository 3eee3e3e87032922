#include "query/groups.h"

#include <stdlib.h>
#include <string.h>

#include "base/float_mode.h"
#include "base/timeline.h"
#include "plan/records.h"
#include "query/folding.h"
#include "query/short_keys.h"

#define NO_GROUP UINT32_MAX

enum {
    PAGE_BYTES = 64 << 10,
    SHORTCUT_BITS = 9,
    SHORTCUTS = 1 << SHORTCUT_BITS
};

struct text_page {
    struct text_page *next;
    size_t size, used;
    uint8_t bytes[];
};

/* Points the text at a copy. */
static bool keep_text(struct groups *groups, struct cursor *text)
{
    const size_t size = cursor_size(*text);
    struct text_page *page = groups->pages;
    if (!page || page->size - page->used < size) {
        if (!(page = malloc(sizeof *page + MAX(size, PAGE_BYTES))))
            return false;
        *page = (struct text_page){groups->pages, MAX(size, PAGE_BYTES), 0};
        groups->pages = page;
        groups->text_size += page->size;
    }
    text->at = memcpy(page->bytes + page->used, text->at, size);
    text->end = text->at + size;
    page->used += size;
    return true;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    const uint64_t odd = 0x9e3779b97f4a7c15;
    return (hash ^ word) * odd ^ multiply_high(hash ^ word, odd);
}

/* Among texts of one size, up to 8, this differs for any two. */
static inline uint64_t short_text_word(const uint8_t *at, size_t size)
{
    if (size >= 4)
        return load_word(at, 4) | load_word(at + size - 4, 4) << 32;
    return size ? at[0] | (uint64_t)at[size / 2] << 8 | (uint64_t)at[size - 1] << 16 : 0;
}

static inline uint64_t mix_text(uint64_t hash, struct cursor text)
{
    hash += cursor_size(text) << 56;
    for (; cursor_size(text) > 8; text.at += 8)
        hash = mix(hash, load_word(text.at, 8));
    return mix(hash, short_text_word(text.at, cursor_size(text)));
}

#define MIX_ROWS(form, mixed)                                                                      \
    for (size_t row = 0; row < rows; row++) {                                                      \
        const form##_form value = ((const form##_form *)key.values)[row];                          \
        const uint64_t hash = hashes[row];                                                         \
        hashes[row] = key.marks[row] ? mix(hash, UINT64_MAX / 3) : (mixed);                        \
    }                                                                                              \
    break;

static void mix_key(uint64_t *restrict hashes, enum value_form form, struct vector key, size_t rows)
{
    switch (form) {
    case FORM_integer:
        MIX_ROWS(integer, mix(hash, (uint64_t)value))
    case FORM_real:
        MIX_ROWS(real, mix(hash, (uint64_t)rank_of(value)))
    case FORM_wide:
        MIX_ROWS(wide, mix(mix(hash, value.low), value.high))
    case FORM_text:
        MIX_ROWS(text, mix_text(hash, value))
    }
}

static inline bool is_same_text(struct cursor a, struct cursor b)
{
    const size_t size = cursor_size(a);
    return size == cursor_size(b) &&
           (size <= 8 ? short_text_word(a.at, size) == short_text_word(b.at, size)
                      : memcmp(a.at, b.at, size) == 0);
}

static inline bool is_same_key(enum value_form form, struct vector a, size_t a_row, struct vector b,
                               size_t b_row)
{
    if (a.marks[a_row] | b.marks[b_row])
        return a.marks[a_row] == b.marks[b_row];
    return form == FORM_integer ? AT(a, integer, a_row) == AT(b, integer, b_row)
           : form == FORM_text  ? is_same_text(AT(a, text, a_row), AT(b, text, b_row))
           : form == FORM_real  ? rank_of(AT(a, real, a_row)) == rank_of(AT(b, real, b_row))
                                : compare_wides(AT(a, wide, a_row), AT(b, wide, b_row)) == 0;
}

static inline bool belongs_to(const struct groups *groups, size_t group, const struct vector *keys,
                              size_t row)
{
    for (size_t i = 0; i < groups->layout.key_count; i++)
        if (!is_same_key(form_of(groups->layout.types[i]), groups->table.columns[i], group, keys[i],
                         row))
            return false;
    return true;
}

static bool start_group(struct groups *groups, const struct vector *keys, size_t row)
{
    const struct layout *layout = &groups->layout;
    const size_t group = groups->table.rows++;
    for (size_t i = 0; i < layout->count; i++) {
        const struct vector column = groups->table.columns[i];
        const bool is_key = i < layout->key_count;
        column.marks[group] = is_key                                    ? keys[i].marks[row]
                              : layout->folds[i] == FOLD_count_integers ? 0
                                                                        : MARK_NULL;
        const bool has_value = is_key && !column.marks[group];
        const enum value_form form = form_of(layout->types[i]);
        if (form == FORM_text) {
            AT(column, text, group) = has_value ? AT(keys[i], text, row) : (struct cursor){0};
            if (has_value && !keep_text(groups, &AT(column, text, group)))
                return false;
        } else if (form == FORM_wide) {
            AT(column, wide, group) = has_value ? AT(keys[i], wide, row) : wide_of(0);
        } else {
            AT(column, integer, group) = has_value ? AT(keys[i], integer, row) : 0;
        }
    }
    return true;
}

/* At most half the slots are in use. */
static bool reserve_slots(struct groups *groups, size_t count)
{
    size_t slot_count = MAX(groups->slot_count, 1);
    while (slot_count < 2 * count)
        slot_count *= 2;
    if (slot_count == groups->slot_count)
        return true;
    struct group_slot *slots = calloc(slot_count, sizeof *slots);
    if (!slots)
        return false;
    for (size_t i = 0; i < groups->slot_count; i++) {
        size_t at = groups->slots[i].hash & (slot_count - 1);
        while (groups->slots[i].number && slots[at].number)
            at = (at + 1) & (slot_count - 1);
        if (groups->slots[i].number)
            slots[at] = groups->slots[i];
    }
    /* So that no input can be made to collide. The order of groups does not depend on it. */
    if (!groups->slots)
        groups->seed = mix(csvjet_now(), (uintptr_t)slots);
    free(groups->slots);
    groups->slots = slots;
    groups->slot_count = slot_count;
    return true;
}

#define CHECK_ROWS(form)                                                                           \
    for (size_t row = 0; row < rows; row++)                                                        \
        if (found[row] != NO_GROUP && !is_same_key(form, known, found[row], key, row))             \
            found[row] = NO_GROUP;                                                                 \
    break;

static void check_key(uint32_t *restrict found, enum value_form form, struct vector known,
                      struct vector key, size_t rows)
{
    switch (form) {
    case FORM_integer:
        CHECK_ROWS(FORM_integer)
    case FORM_text:
        CHECK_ROWS(FORM_text)
    default:
        CHECK_ROWS(form)
    }
}

static bool find_or_start(struct groups *groups, const struct vector *keys, size_t row,
                          uint32_t hash, uint32_t *found)
{
    struct group_slot *slots = groups->slots;
    const size_t mask = groups->slot_count - 1;
    size_t at = hash & mask;
    while (slots[at].number &&
           !(slots[at].hash == hash && belongs_to(groups, slots[at].number - 1, keys, row)))
        at = (at + 1) & mask;
    if (!slots[at].number) {
        if (!start_group(groups, keys, row))
            return false;
        slots[at] = (struct group_slot){hash, (uint32_t)groups->table.rows};
    }
    *found = slots[at].number - 1;
    return true;
}

static void hash_keys(const struct groups *groups, const struct vector *keys, size_t first,
                      size_t rows, uint64_t *hashes)
{
    for (size_t row = 0; row < rows; row++)
        hashes[row] = groups->seed;
    for (size_t i = 0; i < groups->layout.key_count; i++) {
        const struct type type = groups->layout.types[i];
        mix_key(hashes, form_of(type), rows_from(keys[i], type, first), rows);
    }
}

static bool find_by_shortcuts(struct groups *groups, const struct vector *keys, size_t rows,
                              const uint64_t *words, uint32_t *found)
{
    if (!groups->shortcuts && !(groups->shortcuts = calloc(SHORTCUTS, sizeof *groups->shortcuts)))
        return false;
    struct shortcut *shortcuts = groups->shortcuts;
    const uint64_t odd = groups->seed | 1;
    for (size_t row = 0; row < rows; row++) {
        struct shortcut *shortcut = &shortcuts[words[row] * odd >> (64 - SHORTCUT_BITS)];
        if (__builtin_expect(shortcut->word != words[row], 0)) {
            uint64_t hash;
            hash_keys(groups, keys, row, 1, &hash);
            if (!find_or_start(groups, keys, row, (uint32_t)hash, &shortcut->group))
                return false;
            shortcut->word = words[row];
        }
        found[row] = shortcut->group;
    }
    return true;
}

/* Most rows belong to the group that their hash suggests, which is checked a column at a time. */
static bool find_groups(struct groups *groups, const struct vector *keys, size_t rows,
                        uint32_t *found)
{
    const struct layout *layout = &groups->layout;
    uint64_t hashes[MOST_BLOCK_ROWS];
    if (!reserve_slots(groups, groups->table.rows + rows))
        return false;
    if (!groups->has_long_keys && groups->table.rows <= SHORTCUTS / 8) {
        if (csvjet_pack_keys(layout, keys, rows, hashes))
            return find_by_shortcuts(groups, keys, rows, hashes, found);
        groups->has_long_keys = true;
    }
    const struct group_slot *slots = groups->slots;
    const size_t mask = groups->slot_count - 1, slots_in_cache = 1 << 15;
    hash_keys(groups, keys, 0, rows, hashes);
    for (size_t row = 0; mask > slots_in_cache && row < rows; row++)
        __builtin_prefetch(&slots[hashes[row] & mask]);
    for (size_t row = 0; row < rows; row++) {
        size_t at = hashes[row] & mask;
        while (slots[at].hash != (uint32_t)hashes[row] && slots[at].number)
            at = (at + 1) & mask;
        found[row] = slots[at].number - 1;
    }
    for (size_t i = 0; i < layout->key_count; i++)
        check_key(found, form_of(layout->types[i]), groups->table.columns[i], keys[i], rows);
    for (size_t row = 0; row < rows; row++)
        if (found[row] == NO_GROUP &&
            !find_or_start(groups, keys, row, (uint32_t)hashes[row], &found[row]))
            return false;
    return true;
}

static bool keep_new_extremes(struct groups *groups, struct vector states, const uint32_t *found,
                              struct vector in, size_t rows)
{
    for (size_t row = 0; row < rows; row++) {
        struct cursor *state = &AT(states, text, found[row]);
        if (!in.marks[row] && state->at == AT(in, text, row).at && !keep_text(groups, state))
            return false;
    }
    return true;
}

static bool add_rows(struct groups *groups, const struct vector *columns, size_t rows)
{
    const struct layout *layout = &groups->layout;
    uint32_t found[MOST_BLOCK_ROWS] = {0};
    if (!csvjet_vectors_reserve(&groups->table, groups->table.rows + rows + 1))
        return false;
    if (layout->key_count ? !find_groups(groups, columns, rows, found)
                          : !groups->table.rows && !start_group(groups, columns, 0))
        return false;
    struct runs runs;
    csvjet_find_runs(&runs, found, rows, groups->table.rows);
    for (size_t i = layout->key_count; rows && i < layout->count; i++) {
        const struct vector states = groups->table.columns[i];
        csvjet_fold_runs(layout->folds[i], states, &runs, columns[i]);
        if (holds_text(layout->types[i]) &&
            !keep_new_extremes(groups, states, found, columns[i], rows))
            return false;
    }
    return true;
}

bool csvjet_groups_add(struct groups *groups, const struct vector *columns, size_t rows)
{
    const unsigned host_mode = swap_float_mode(NEAREST_WITHOUT_TRAPS);
    const bool has_memory = add_rows(groups, columns, rows);
    swap_float_mode(host_mode);
    return has_memory;
}

size_t csvjet_groups_memory(const struct groups *groups)
{
    size_t row_size = 0;
    for (size_t i = 0; i < groups->layout.count; i++)
        row_size += 1 + value_size(groups->layout.types[i]);
    return groups->table.rows * row_size + groups->slot_count * sizeof *groups->slots +
           groups->text_size;
}

void csvjet_groups_clear(struct groups *groups)
{
    for (struct text_page *next; groups->pages; groups->pages = next) {
        next = groups->pages->next;
        free(groups->pages);
    }
    if (groups->slots)
        memset(groups->slots, 0, groups->slot_count * sizeof *groups->slots);
    if (groups->shortcuts)
        memset(groups->shortcuts, 0, SHORTCUTS * sizeof *groups->shortcuts);
    groups->has_long_keys = false;
    groups->table.rows = groups->text_size = 0;
}

void csvjet_groups_free(struct groups *groups)
{
    free(groups->slots);
    free(groups->shortcuts);
    groups->slots = NULL;
    groups->shortcuts = NULL;
    csvjet_groups_clear(groups);
    csvjet_vectors_free(&groups->table);
    *groups = empty_groups(groups->layout);
}
