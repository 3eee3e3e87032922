/* An entry is one group in a table: its keys and its aggregates side by side. A row that finds its
 * group in a large table then waits for one cache line, not for one in each column.
 *
 *     keys' values | a mark for each column, and one more | padding | aggregates' values
 *
 * Keys compare as groups and distinct rows need: nulls are equal, NaN equals itself, and -0 equals
 * 0. Floats need the mode NEAREST_WITHOUT_TRAPS of base/float_mode.h. */
#ifndef CSVJET_QUERY_OPS_ENTRIES_H
#define CSVJET_QUERY_OPS_ENTRIES_H

#include "base/hash.h"
#include "query/ops/short_keys.h"
#include "schema/records.h"

enum {
    LONGEST_INLINE_TEXT = 15
};

/* Short text is in the key itself, padded with zeros, and the last byte is its size. Longer text
 * stays elsewhere: the key has its address, and its size plus LONG_TEXT. */
struct text_key {
    union {
        uint64_t head;
        const uint8_t *long_text;
    };
    uint64_t tail;
};

#define LONG_TEXT ((uint64_t)1 << 63)

struct entry_shape {
    struct layout layout;
    size_t columns;             /* the layout's, and perhaps a serial number */
    size_t marks, states, size; /* where the marks and the aggregates start, and where they end */
    /* The keys and their marks take this many 64-bit words, but only these bits of the last. */
    size_t key_words;
    uint64_t last_key_bits;
};

struct entry_shape csvjet_entry_shape(struct layout layout, bool has_serials);

/* Where one column lies in every entry. */
struct entry_column {
    size_t index, mark, value;
};

struct entry_column csvjet_entry_column(const struct entry_shape *shape, size_t index);

#define IN_ENTRY(entry, column, type) (*(type *)((entry) + (column).value))

static inline size_t size_in_entry(struct type type)
{
    return holds_text(type) ? sizeof(struct text_key) : value_size(type);
}

static inline struct entry_column first_state(const struct entry_shape *shape)
{
    const size_t index = shape->layout.key_count;
    return (struct entry_column){index, shape->marks + index, shape->states};
}

static inline struct entry_column first_column(const struct entry_shape *shape)
{
    return shape->layout.key_count ? (struct entry_column){0, shape->marks, 0} : first_state(shape);
}

static inline struct entry_column next_column(const struct entry_shape *shape,
                                              struct entry_column column)
{
    if (column.index + 1 == shape->layout.key_count)
        return first_state(shape);
    return (struct entry_column){column.index + 1, column.mark + 1,
                                 column.value + size_in_entry(shape->layout.types[column.index])};
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `column` is declared */
#define EACH_COLUMN(column, shape, first, end)                                                     \
    for (struct entry_column column = first(shape); column.index < (end);                          \
         column = next_column(shape, column))
/* NOLINTEND(bugprone-macro-parentheses) */
#define EACH_KEY(column, shape) EACH_COLUMN (column, shape, first_column, (shape)->layout.key_count)
#define EACH_STATE(column, shape) EACH_COLUMN (column, shape, first_state, (shape)->columns)

/* The mark after those of the layout's columns. It is set in a group that has been folded into
 * another. A serial number, which is never null, shares it. */
static inline size_t struck_mark(const struct entry_shape *shape)
{
    return shape->marks + shape->layout.count;
}

/* Of an entry whose first key is an integer. */
static inline int64_t integer_key_of(const uint8_t *entry)
{
    return (int64_t)load_word(entry, sizeof(int64_t));
}

static inline bool is_text_key(const struct entry_shape *shape, struct entry_column column)
{
    return column.index < shape->layout.key_count && holds_text(shape->layout.types[column.index]);
}

static inline struct cursor text_of_key(const struct text_key *key)
{
    if (key->tail & LONG_TEXT)
        return (struct cursor){key->long_text, key->long_text + (key->tail - LONG_TEXT)};
    return (struct cursor){(const uint8_t *)key, (const uint8_t *)key + (key->tail >> 56)};
}

/* Entries, or only their keys, that lie `stride` bytes apart. */
struct entry_range {
    uint8_t *first;
    size_t stride, count;
};

/* Writes the keys of the rows from `first_row` on, and their hashes. A null's value is all zeros.
 * Returns whether any text is long, and so still points at the caller's memory. */
bool csvjet_store_keys(const struct entry_shape *shape, struct entry_range entries,
                       const struct vector *keys, size_t first_row, uint64_t seed,
                       uint64_t *hashes);

/* Writes the aggregates of each of those rows, as those of a group of its own. */
void csvjet_store_states(const struct entry_shape *shape, struct entry_range entries,
                         const struct vector *columns, size_t first_row);

/* Copies the listed entries' values of one column. Text points into the entries, or as they do. */
void csvjet_load_column(const struct entry_shape *shape, struct entry_column column,
                        const uint8_t *const *entries, size_t count, struct vector out);

/* The same for a text key, but short text is copied end to end into `room`, which has the size of a
 * text_key for each entry. */
void csvjet_unpack_text_keys(struct entry_column column, const uint8_t *const *entries,
                             size_t count, struct vector out, uint8_t *room);

/* Keys with the same bits are equal. So may others be, if they have floats or long text.
 * `key_words` is the shape's, and at least 1; a constant there unrolls the loop. */
static inline __attribute__((always_inline)) bool
have_same_key_bits(const uint8_t *a, const uint8_t *b, size_t key_words, uint64_t last_key_bits)
{
    const size_t last = 8 * (key_words - 1);
    uint64_t differences = (load_word(a + last, 8) ^ load_word(b + last, 8)) & last_key_bits;
#pragma GCC unroll 4
    for (size_t at = 0; at < last; at += 8)
        differences |= load_word(a + at, 8) ^ load_word(b + at, 8);
    return !differences;
}

bool csvjet_have_same_keys(const struct entry_shape *shape, const uint8_t *a, const uint8_t *b);

/* Asks the second-level cache for an entry, which may cross from one line into the next. */
static inline __attribute__((always_inline)) void prefetch_entry(const uint8_t *entry, size_t size)
{
    __builtin_prefetch(entry, 0, 2);
    __builtin_prefetch(entry + size - 1, 0, 2);
}

/* Two appearances of what may be one group. */
struct group_pair {
    uint8_t *first, *later;
};

/* Sets for each pair whether its keys differ. It goes a column at a time, so that the cache misses
 * of long text overlap. */
void csvjet_compare_keys(const struct entry_shape *shape, const struct group_pair *pairs,
                         size_t count, bool *differ);

#endif
