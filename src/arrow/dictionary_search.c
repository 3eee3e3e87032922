/* Finds the codes of a column's texts, 64 rows at a time: as many as a word of validity has. */
#include <stdlib.h>

#include "arrow/dictionary_index.h"

enum {
    GROUP_ROWS = 64,
    CACHE_LINE = 64,
    ROWS_AHEAD = 4 * GROUP_ROWS,
    /* The slots that are used of a larger index are seldom in a core's own cache. */
    MOST_CACHED_KEYS = 1 << 14
};

/* It has a copy of its offsets, since its codes may take their place. */
struct text_group {
    int32_t offsets[GROUP_ROWS + 1];
    const uint8_t *data, *limit; /* all the column's text */
    bool has_padding;            /* a short key can be read at any row */
    int32_t *codes;
};

/* Returns a bit for each row of the group that is not null. */
static uint64_t load_group(struct text_group *group, struct text_rows rows, size_t first)
{
    const size_t count = MIN(rows.count - first, GROUP_ROWS);
    uint64_t valid = UINT64_MAX;
    if (count == GROUP_ROWS) { /* short copies of a known size become a few vector moves */
        for (size_t row = 0; row < GROUP_ROWS; row += CACHE_LINE / sizeof *rows.offsets) {
            memcpy(group->offsets + row, rows.offsets + first + row, CACHE_LINE);
            __builtin_prefetch(rows.offsets + MIN(first + ROWS_AHEAD + row, rows.count));
        }
        group->offsets[GROUP_ROWS] = rows.offsets[first + GROUP_ROWS];
        valid = rows.validity ? word_at(rows.validity + first / 8) : valid;
    } else {
        memcpy(group->offsets, rows.offsets + first, (count + 1) * sizeof *group->offsets);
        if (rows.validity)
            memcpy(&valid, rows.validity + first / 8, (count + 7) / 8);
    }
    group->has_padding = group->limit - (group->data + group->offsets[count]) >= SHORT_KEY_BYTES;
    if (~valid)
        memset(group->codes, 0, count * sizeof *group->codes);
    return valid & UINT64_MAX >> (GROUP_ROWS - count);
}

static inline struct dictionary_key key_at(const struct text_group *group, size_t row,
                                           uint64_t seed)
{
    const int32_t start = group->offsets[row];
    return key_of(group->data + start, (uint32_t)(group->offsets[row + 1] - start), group->limit,
                  seed);
}

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* find_key for a short text, in some 20 instructions. With `is_narrow`, no text in the dictionary
 * has over 8 bytes, so one word tells them apart, and a longer text fails by its size whatever mask
 * it gets. */
ALWAYS_INLINE bool find_short_text(struct dictionary_view view, const uint8_t *data,
                                   const int32_t *offsets, int32_t *code, bool is_narrow)
{
    const uint32_t start = (uint32_t)offsets[0], size = (uint32_t)offsets[1] - start;
    if (!is_narrow && size > SHORT_KEY_BYTES)
        return false;
    const uint8_t *mask = mask_for(is_narrow ? size % SHORT_KEY_BYTES : size);
    const uint64_t first = word_at(data + start) & word_at(mask);
    const uint64_t second = is_narrow ? 0 : word_at(data + start + 8) & word_at(mask + 8);
    for (size_t at = hash_short_text(view.seed, first, second) >> view.shift;;
         at = (at + 1) & view.mask) {
        const struct dictionary_slot *slot = &view.slots[at];
        const uint64_t found = read_tag(slot) - tag_of(size, 0);
        if (__builtin_expect(found < view.count && slot->words[0] == first &&
                                 (is_narrow || slot->words[1] == second),
                             1)) {
            *code = (int32_t)found;
            return true;
        }
        if ((uint32_t)found >= view.count)
            return false;
    }
}

ALWAYS_INLINE uint64_t find_short_rows(struct dictionary_view view, const struct text_group *group,
                                       uint64_t wanted, bool is_narrow)
{
    const uint8_t *data = group->data;
    int32_t *codes = group->codes;
    uint64_t left = 0;
    if (wanted == UINT64_MAX) {
        for (size_t row = 0; row < GROUP_ROWS; row++)
            if (__builtin_expect(
                    !find_short_text(view, data, group->offsets + row, codes + row, is_narrow), 0))
                left |= (uint64_t)1 << row;
        return left;
    }
    for (; wanted; wanted &= wanted - 1) {
        const size_t row = (unsigned)__builtin_ctzll(wanted);
        if (__builtin_expect(
                !find_short_text(view, data, group->offsets + row, codes + row, is_narrow), 0))
            left |= wanted & -wanted;
    }
    return left;
}

/* This and search_group find codes for the rows that have a bit in `wanted`, and return the bits of
 * the rest. This one stays a function of its own, so that its loops have the registers to
 * themselves. */
__attribute__((noinline)) static uint64_t find_short_texts(const struct dictionary *dictionary,
                                                           const struct text_group *group,
                                                           uint64_t wanted)
{
    if (!group->has_padding || !dictionary->count || dictionary->count > MOST_CACHED_KEYS)
        return wanted;
    return dictionary->longest <= sizeof(uint64_t)
               ? find_short_rows(view_of(dictionary), group, wanted, true)
               : find_short_rows(view_of(dictionary), group, wanted, false);
}

/* The slots of all are asked for before the first is used, so that the waits for memory overlap. */
static void make_keys(struct dictionary_key *keys, struct dictionary_view view,
                      const struct text_group *group, uint64_t wanted)
{
    for (; wanted; wanted &= wanted - 1) {
        const size_t row = (unsigned)__builtin_ctzll(wanted);
        keys[row] = key_at(group, row, view.seed);
        __builtin_prefetch(&view.slots[keys[row].hash >> view.shift]);
    }
}

static uint64_t search_group(struct dictionary_view view, const struct text_group *group,
                             uint64_t wanted)
{
    struct dictionary_key keys[GROUP_ROWS];
    uint64_t missing = 0;
    make_keys(keys, view, group, wanted);
    for (; wanted; wanted &= wanted - 1) {
        const size_t row = (unsigned)__builtin_ctzll(wanted);
        struct dictionary_slot *place;
        const uint32_t code = find_key(view, keys[row], &place);
        group->codes[row] = (int32_t)code;
        missing |= (uint64_t)(code >= view.count) << row;
    }
    return missing;
}

static size_t bytes_of(const struct text_group *group, uint64_t rows)
{
    size_t bytes = 0;
    for (; rows; rows &= rows - 1) {
        const int32_t *offsets = group->offsets + __builtin_ctzll(rows);
        bytes += (size_t)(offsets[1] - offsets[0]);
    }
    return bytes;
}

/* Gives the wanted rows their codes, adding the texts that are new. */
static int add_group(struct dictionary *dictionary, const struct text_group *group, uint64_t wanted,
                     const char *column, csvjet_error *error)
{
    struct dictionary_key keys[GROUP_ROWS];
    if (!(wanted = find_short_texts(dictionary, group, wanted)))
        return 0;
    if (!csvjet_dictionary_reserve(dictionary, (size_t)__builtin_popcountll(wanted),
                                   bytes_of(group, wanted)))
        return fail_memory(error);
    struct dictionary_view view = view_of(dictionary);
    make_keys(keys, view, group, wanted);
    for (; wanted; wanted &= wanted - 1) {
        const size_t row = (size_t)__builtin_ctzll(wanted);
        struct dictionary_slot *place;
        uint32_t code = find_key(view, keys[row], &place);
        if (code >= view.count) {
            if (keys[row].size > (uint32_t)(INT32_MAX - dictionary->texts->offsets[view.count]))
                return fail_at(
                    error, CSVJET_ERROR_DATA, (struct place){.column = column},
                    "its categories have over 2 GiB of text; declare it string in types");
            code = append_key(dictionary, keys[row], place);
            view.count++;
        }
        group->codes[row] = (int32_t)code;
    }
    return 0;
}

static struct text_group first_group(struct text_rows rows, int32_t *codes)
{
    const uint8_t *data = rows.data ? rows.data : (const uint8_t *)"";
    return (struct text_group){
        .data = data, .limit = data + rows.offsets[rows.count], .codes = codes};
}

int csvjet_dictionary_add(struct dictionary *dictionary, struct text_rows rows, int32_t *codes,
                          const char *column, csvjet_error *error)
{
    struct text_group group = first_group(rows, codes);
    for (size_t first = 0; first < rows.count; first += GROUP_ROWS) {
        group.codes = codes + first;
        TRY(add_group(dictionary, &group, load_group(&group, rows, first), column, error));
    }
    return 0;
}

static int note_missing(struct new_texts *unknown, const struct text_group *group, size_t first,
                        uint64_t missing, csvjet_error *error)
{
    if (!csvjet_grow(&unknown->rows, &unknown->row_capacity, unknown->row_count + GROUP_ROWS,
                     sizeof *unknown->rows))
        return fail_memory(error);
    for (uint64_t left = missing; left; left &= left - 1)
        unknown->rows[unknown->row_count++] = (uint32_t)first + (uint32_t)__builtin_ctzll(left);
    unknown->distinct.is_brief = true;
    return add_group(&unknown->distinct, group, missing, NULL, error);
}

int csvjet_dictionary_look_up(const struct dictionary *known, struct text_rows rows, int32_t *codes,
                              struct new_texts *unknown, csvjet_error *error)
{
    struct text_group group = first_group(rows, codes);
    for (size_t first = 0; first < rows.count; first += GROUP_ROWS) {
        group.codes = codes + first;
        uint64_t missing = find_short_texts(known, &group, load_group(&group, rows, first));
        if (missing && known->count)
            missing = search_group(view_of(known), &group, missing);
        if (missing)
            TRY(note_missing(unknown, &group, first, missing, error));
    }
    return 0;
}

void csvjet_new_texts_free(struct new_texts *unknown)
{
    csvjet_dictionary_free(&unknown->distinct);
    free(unknown->rows);
    *unknown = (struct new_texts){0};
}
