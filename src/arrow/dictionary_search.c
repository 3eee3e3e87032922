/* Finds the codes of a column's texts, 64 rows at a time: as many as a word of validity has. */
#include <stdlib.h>

#include "arrow/dictionary_index.h"

enum {
    GROUP_ROWS = 64,
    CACHE_LINE = 64,
    ROWS_AHEAD = 4 * GROUP_ROWS
};

/* It has a copy of its offsets, since its codes may take their place. */
struct text_group {
    int32_t offsets[GROUP_ROWS + 1];
    const uint8_t *data, *limit; /* all the column's text */
    bool has_padding;            /* a short key can be read at any row */
    size_t bytes;                /* of its texts */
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
    group->bytes = (size_t)(group->offsets[count] - group->offsets[0]);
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

/* Whether the text is in its first slot of a small index, as most are. With `is_narrow`, only a
 * text that is all head is found. */
ALWAYS_INLINE bool find_short_text(struct dictionary_view view, const uint8_t *text, uint32_t size,
                                   int32_t *out, bool is_narrow)
{
    if (size > (is_narrow ? HEAD_BYTES : SHORT_KEY_BYTES))
        return false;
    const struct dictionary_key key = short_key(text, size, view.seed);
    const uint32_t code = read_slot(view, key.hash >> view.shift) - 1;
    *out = (int32_t)code;
    return code < view.count && view.heads[code] == key.head &&
           (is_narrow || view.tails[code] == key.tail);
}

ALWAYS_INLINE bool misses_row(struct dictionary_view view, const uint8_t *data,
                              const int32_t *offsets, int32_t *code, bool is_narrow)
{
    const uint32_t start = (uint32_t)offsets[0], size = (uint32_t)offsets[1] - start;
    return __builtin_expect(!find_short_text(view, data + start, size, code, is_narrow), 0);
}

ALWAYS_INLINE uint64_t find_short_rows(struct dictionary_view view, const struct text_group *group,
                                       uint64_t wanted, bool is_narrow)
{
    const uint8_t *data = group->data;
    int32_t *codes = group->codes;
    uint64_t left = 0;
    if (wanted == UINT64_MAX) {
        for (size_t row = 0; row < GROUP_ROWS; row++)
            if (misses_row(view, data, group->offsets + row, codes + row, is_narrow))
                left |= (uint64_t)1 << row;
        return left;
    }
    for (; wanted; wanted &= wanted - 1) {
        const size_t row = (unsigned)__builtin_ctzll(wanted);
        if (misses_row(view, data, group->offsets + row, codes + row, is_narrow))
            left |= wanted & -wanted;
    }
    return left;
}

static bool has_one_size(const struct text_group *group)
{
    const int32_t *offsets = group->offsets;
    int32_t difference = 0;
    if (group->bytes != GROUP_ROWS * (size_t)(offsets[1] - offsets[0]))
        return false;
    for (size_t row = 0; row < GROUP_ROWS; row++)
        difference |= (offsets[row + 1] - offsets[row]) ^ (offsets[1] - offsets[0]);
    return !difference;
}

/* Codes for airports, countries or currencies have one size, so a whole group of them needs no
 * offsets, and one mask. */
ALWAYS_INLINE uint64_t find_rows_of_one_size(struct dictionary_view view, const uint8_t *text,
                                             uint32_t size, int32_t *codes)
{
    uint64_t left = 0;
#pragma GCC unroll 4
    for (size_t row = 0; row < GROUP_ROWS; row++, text += size)
        if (__builtin_expect(!find_short_text(view, text, size, codes + row, true), 0))
            left |= (uint64_t)1 << row;
    return left;
}

/* A file that is sorted by a column has whole groups of one text. Then the group's bytes equal
 * themselves moved by one row. False unless that is so, and the text has a code. */
static bool find_run(const struct dictionary *dictionary, const struct text_group *group,
                     uint32_t size)
{
    const uint8_t *text = group->data + group->offsets[0];
    if (memcmp(text, text + size, group->bytes - size) != 0)
        return false;
    const struct dictionary_view view = view_of(dictionary);
    const uint32_t code = find_key(view, key_of(text, size, group->limit, view.seed), &(size_t){0});
    for (size_t row = 0; row < GROUP_ROWS; row++)
        group->codes[row] = (int32_t)code;
    return code < view.count;
}

/* This and search_group find codes for the rows that have a bit in `wanted`, and return the bits of
 * the rest. This one stays a function of its own, so that its loops have the registers to
 * themselves. */
__attribute__((noinline)) static uint64_t find_short_texts(const struct dictionary *dictionary,
                                                           const struct text_group *group,
                                                           uint64_t wanted)
{
    if (!group->has_padding || !dictionary->count || view_of(dictionary).tag_mask)
        return wanted;
    const int32_t *offsets = group->offsets;
    const uint32_t size = (uint32_t)(offsets[1] - offsets[0]);
    const bool is_even = wanted == UINT64_MAX && has_one_size(group);
    if (is_even && find_run(dictionary, group, size))
        return 0;
    if (is_even && size <= HEAD_BYTES)
        return find_rows_of_one_size(view_of(dictionary), group->data + offsets[0], size,
                                     group->codes);
    /* Where texts average well under a head, the few longer ones can take the slower way. */
    return group->bytes < (size_t)__builtin_popcountll(wanted) * (HEAD_BYTES - 2)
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
    /* A large index has its keys outside the cache too. Asked for together, their waits overlap. */
    for (uint64_t left = view.tag_mask ? wanted : 0; left; left &= left - 1) {
        const uint64_t hash = keys[__builtin_ctzll(left)].hash;
        const uint32_t code = MIN(code_in(view, read_slot(view, hash >> view.shift)), view.count);
        __builtin_prefetch(view.heads + code);
        __builtin_prefetch(view.tails + code);
    }
    for (; wanted; wanted &= wanted - 1) {
        const size_t row = (unsigned)__builtin_ctzll(wanted);
        size_t place;
        const uint32_t code = find_key(view, keys[row], &place);
        group->codes[row] = (int32_t)code;
        missing |= (uint64_t)(code >= view.count) << row;
    }
    return missing;
}

/* Gives the wanted rows their codes, adding the texts that are new. */
static int add_group(struct dictionary *dictionary, const struct text_group *group, uint64_t wanted,
                     const char *column, csvjet_error *error)
{
    struct dictionary_key keys[GROUP_ROWS];
    if (!(wanted = find_short_texts(dictionary, group, wanted)))
        return 0;
    if (!csvjet_dictionary_reserve(dictionary, (size_t)__builtin_popcountll(wanted), group->bytes))
        return fail_memory(error);
    struct dictionary_view view = view_of(dictionary);
    make_keys(keys, view, group, wanted);
    for (; wanted; wanted &= wanted - 1) {
        const size_t row = (size_t)__builtin_ctzll(wanted);
        size_t place;
        uint32_t code = find_key(view, keys[row], &place);
        if (code >= view.count) {
            if (keys[row].size > (uint32_t)(INT32_MAX - dictionary->texts->offsets[view.count]))
                return fail_at(
                    error, CSVJET_ERROR_DATA, (struct place){.column = column},
                    "its categories have over 2 GiB of text; declare it string in types");
            code = append_key(dictionary, view, keys[row], place);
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
