#include "query/ops/entries.h"

struct entry_shape csvjet_entry_shape(struct layout layout, bool has_serials)
{
    struct entry_shape shape = {.layout = layout, .columns = layout.count + has_serials};
    for (size_t i = 0; i < layout.key_count; i++)
        shape.marks += size_in_entry(layout.types[i]);
    shape.key_words = (shape.marks + layout.key_count + 7) / 8;
    shape.last_key_bits = UINT64_MAX >> 8 * (-layout.key_count % 8);
    shape.size = shape.states = shape.marks + (layout.count + 1 + 7) / 8 * 8;
    for (size_t i = layout.key_count; i < shape.columns; i++)
        shape.size += size_in_entry(layout.types[i]);
    /* One word of padding is worth it if no entry then crosses into a further cache line. */
    if ((shape.size + 8) % BLOCK_ALIGNMENT == 0)
        shape.size += 8;
    return shape;
}

struct entry_column csvjet_entry_column(const struct entry_shape *shape, size_t index)
{
    struct entry_column column = first_column(shape);
    while (column.index < index)
        column = next_column(shape, column);
    return column;
}

/* ---- Storing --------------------------------------------------------------------------------- */

/* No byte outside the text is read. Two loads that overlap cover it: of "abcdef", "abcd" and "cdef"
 * moved up by two bytes. */
static inline struct text_key key_of_text(struct cursor text)
{
    const size_t size = cursor_size(text);
    struct text_key key = {.head = 0, .tail = (uint64_t)size << 56};
    if (size > LONGEST_INLINE_TEXT) {
        key.long_text = text.at;
        key.tail = LONG_TEXT + size;
    } else if (size >= 8) {
        key.head = load_word(text.at, 8);
        /* In two steps, since a shift by all 64 bits is undefined. */
        key.tail |= load_word(text.end - 8, 8) >> 8 >> 8 * (LONGEST_INLINE_TEXT - size);
    } else if (size >= 4) {
        key.head = load_word(text.at, 4) | load_word(text.end - 4, 4) << 8 * (size - 4);
    } else if (size) {
        key.head = text.at[0] | (uint64_t)text.at[size / 2] << 8 * (size / 2) |
                   (uint64_t)text.end[-1] << 8 * (size - 1);
    }
    return key;
}

static inline uint64_t mix_text(uint64_t hash, struct text_key key)
{
    if (!(key.tail & LONG_TEXT))
        return mix_hash(mix_hash(hash, key.head), key.tail);
    struct cursor text = text_of_key(&key);
    hash = mix_hash(hash, key.tail);
    for (; cursor_size(text) > 8; text.at += 8)
        hash = mix_hash(hash, load_word(text.at, 8));
    return mix_hash(hash, load_word(text.end - 8, 8));
}

/* `mixed` is made of `hash` and `value`. */
#define STORE_KEYS(type, loaded, mixed)                                                            \
    for (size_t row = 0; row < entries.count; row++, entry += entries.stride) {                    \
        const uint64_t hash = hashes[row];                                                         \
        const uint8_t mark = key.marks[row];                                                       \
        entry[column.mark] = mark;                                                                 \
        if (__builtin_expect(mark, 0)) {                                                           \
            memset(entry + column.value, 0, sizeof(type));                                         \
            hashes[row] = mix_hash(hash, UINT64_MAX / 3);                                          \
            continue;                                                                              \
        }                                                                                          \
        const type value = (loaded);                                                               \
        IN_ENTRY(entry, column, type) = value;                                                     \
        hashes[row] = (mixed);                                                                     \
    }                                                                                              \
    break;

static bool store_key(struct entry_range entries, struct entry_column column, enum value_form form,
                      struct vector key, uint64_t *restrict hashes)
{
    uint8_t *entry = entries.first;
    uint64_t tails = 0;
    switch (form) {
    case FORM_integer:
        STORE_KEYS(int64_t, AT(key, integer, row), mix_hash(hash, (uint64_t)value))
    case FORM_real:
        STORE_KEYS(double, AT(key, real, row), mix_hash(hash, (uint64_t)rank_of(value)))
    case FORM_wide:
        STORE_KEYS(struct wide, AT(key, wide, row), mix_hash(mix_hash(hash, value.low), value.high))
    case FORM_text:
        STORE_KEYS(struct text_key, key_of_text(AT(key, text, row)),
                   (tails |= value.tail, mix_text(hash, value)))
    }
    return tails & LONG_TEXT;
}

bool csvjet_store_keys(const struct entry_shape *shape, struct entry_range entries,
                       const struct vector *keys, size_t first_row, uint64_t seed, uint64_t *hashes)
{
    bool has_long_text = false;
#pragma GCC unroll 8
    for (size_t row = 0; row < entries.count; row++)
        hashes[row] = seed;
    EACH_KEY (column, shape) {
        const struct type type = shape->layout.types[column.index];
        has_long_text |= store_key(entries, column, form_of(type),
                                   rows_from(keys[column.index], type, first_row), hashes);
    }
    return has_long_text;
}

/* A constant size makes each copy one move. */
static inline __attribute__((always_inline)) void
store_values(struct entry_range entries, struct entry_column column, struct vector in, size_t size)
{
    uint8_t *entry = entries.first;
    for (size_t row = 0; row < entries.count; row++, entry += entries.stride) {
        entry[column.mark] = in.marks[row];
        memcpy(entry + column.value, (const uint8_t *)in.values + row * size, size);
    }
}

void csvjet_store_states(const struct entry_shape *shape, struct entry_range entries,
                         const struct vector *columns, size_t first_row)
{
    EACH_STATE (column, shape) {
        const struct type type = shape->layout.types[column.index];
        const struct vector in = rows_from(columns[column.index], type, first_row);
        if (value_size(type) == sizeof(integer_form))
            store_values(entries, column, in, sizeof(integer_form));
        else
            store_values(entries, column, in, sizeof(wide_form));
    }
}

/* ---- Reading --------------------------------------------------------------------------------- */

#define LOAD_ROWS(...)                                                                             \
    for (size_t row = 0; row < count; row++) {                                                     \
        const uint8_t *value = entries[row] + column.value;                                        \
        out.marks[row] = entries[row][column.mark];                                                \
        __VA_ARGS__;                                                                               \
    }

void csvjet_load_column(const struct entry_shape *shape, struct entry_column column,
                        const uint8_t *const *entries, size_t count, struct vector out)
{
    const struct type type = shape->layout.types[column.index];
    if (is_text_key(shape, column))
        LOAD_ROWS(AT(out, text, row) = text_of_key((const struct text_key *)value))
    else if (value_size(type) == sizeof(integer_form))
        LOAD_ROWS(memcpy(&AT(out, integer, row), value, sizeof(integer_form)))
    else
        LOAD_ROWS(memcpy(&AT(out, wide, row), value, sizeof(wide_form)))
}

void csvjet_unpack_text_keys(struct entry_column column, const uint8_t *const *entries,
                             size_t count, struct vector out, uint8_t *room)
{
    for (size_t row = 0; row < count; row++) {
        const struct text_key *key = &IN_ENTRY(entries[row], column, const struct text_key);
        const uint64_t tail = key->tail;
        out.marks[row] = entries[row][column.mark];
        if (tail & LONG_TEXT) {
            AT(out, text, row) = text_of_key(key);
            continue;
        }
        memcpy(room, key, sizeof *key); /* the next text overwrites the padding */
        AT(out, text, row) = (struct cursor){room, room + (tail >> 56)};
        room += tail >> 56;
    }
}

static inline bool is_same_text_key(const struct text_key *a, const struct text_key *b)
{
    if (a->tail != b->tail)
        return false;
    if (!(a->tail & LONG_TEXT))
        return a->head == b->head;
    const uint8_t *first = a->long_text, *second = b->long_text;
    const size_t size = (size_t)(a->tail - LONG_TEXT), part = LONGEST_INLINE_TEXT + 1;
    if (size > 2 * part)
        return memcmp(first, second, size) == 0;
    /* Comparisons of a constant size need no call. These two may overlap. */
    return memcmp(first, second, part) == 0 &&
           memcmp(first + size - part, second + size - part, part) == 0;
}

static inline __attribute__((always_inline)) bool
is_same_key(enum value_form form, struct entry_column column, const uint8_t *a, const uint8_t *b)
{
    if (a[column.mark] != b[column.mark])
        return false;
    const void *first = a + column.value, *second = b + column.value;
    switch (form) {
    case FORM_text:
        return is_same_text_key(first, second);
    case FORM_real:
        return rank_of(*(const double *)first) == rank_of(*(const double *)second);
    case FORM_wide:
        return memcmp(first, second, sizeof(wide_form)) == 0;
    default:
        return memcmp(first, second, sizeof(integer_form)) == 0;
    }
}

bool csvjet_have_same_keys(const struct entry_shape *shape, const uint8_t *a, const uint8_t *b)
{
    EACH_KEY (column, shape)
        if (!is_same_key(form_of(shape->layout.types[column.index]), column, a, b))
            return false;
    return true;
}

void csvjet_compare_keys(const struct entry_shape *shape, const struct group_pair *pairs,
                         size_t count, bool *differ)
{
    memset(differ, 0, count * sizeof *differ);
    EACH_KEY (column, shape) {
        const enum value_form form = form_of(shape->layout.types[column.index]);
        if (form != FORM_text) {
            for (size_t i = 0; i < count; i++)
                differ[i] |= !is_same_key(form, column, pairs[i].first, pairs[i].later);
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            __builtin_prefetch(text_of_key(&IN_ENTRY(pairs[i].first, column, struct text_key)).at);
            __builtin_prefetch(text_of_key(&IN_ENTRY(pairs[i].later, column, struct text_key)).at);
        }
        for (size_t i = 0; i < count; i++)
            differ[i] |= !is_same_key(FORM_text, column, pairs[i].first, pairs[i].later);
    }
}
