#include "query/ops/group_text.h"

enum {
    /* Less text than this is not worth compacting. */
    SMALLEST_COMPACTED = 64 << 10
};

static inline struct text_key *text_key_of(const struct groups *groups, size_t group,
                                           struct entry_column column)
{
    return &IN_ENTRY(entry_of(groups, group), column, struct text_key);
}

/* Texts that came from one Arrow column often lie end to end, and are then copied as one. */
static bool keep_long_texts(struct groups *groups, struct entry_column column, size_t first,
                            size_t end)
{
    while (first < end) {
        if (!(text_key_of(groups, first, column)->tail & LONG_TEXT)) {
            first++;
            continue;
        }
        struct cursor all = text_of_key(text_key_of(groups, first, column));
        size_t next = first + 1, longest = cursor_size(all);
        for (; next < end; next++) {
            const struct text_key *key = text_key_of(groups, next, column);
            if (!(key->tail & LONG_TEXT) || key->long_text != all.end)
                break;
            all.end = text_of_key(key).end;
            longest = MAX(longest, cursor_size(text_of_key(key)));
        }
        const uint8_t *copy = csvjet_keep_text(&groups->text, all, longest);
        if (!copy)
            return false;
        for (; first < next; first++) {
            struct text_key *key = text_key_of(groups, first, column);
            key->long_text = copy + (key->long_text - all.at);
        }
    }
    return true;
}

bool csvjet_keep_long_keys(struct groups *groups, size_t first, size_t end)
{
    const struct entry_shape *shape = &groups->shape;
    EACH_KEY (column, shape)
        if (is_text_key(shape, column) && !keep_long_texts(groups, column, first, end))
            return false;
    return true;
}

static bool keep_extreme(struct groups *groups, uint8_t *entry, struct entry_column column)
{
    struct cursor *text = &IN_ENTRY(entry, column, struct cursor);
    if (entry[column.mark])
        return true;
    const uint8_t *copy = csvjet_keep_text(&groups->text, *text, cursor_size(*text));
    if (copy)
        *text = (struct cursor){copy, copy + cursor_size(*text)};
    return copy;
}

bool csvjet_keep_extremes(struct groups *groups, size_t first)
{
    const struct entry_shape *shape = &groups->shape;
    EACH_STATE (column, shape)
        for (size_t i = first; holds_text(shape->layout.types[column.index]) && i < groups->count;
             i++)
            if (!keep_extreme(groups, entry_of(groups, i), column))
                return false;
    return true;
}

/* Each new least or greatest text leaves the old one behind in the pages. Copying the live text
 * whenever the pages have doubled bounds that waste, in linear time. */
static bool compact_text(struct groups *groups)
{
    if (groups->text.size < 2 * MAX(groups->live_text, SMALLEST_COMPACTED) ||
        groups->text.size < groups->count)
        return true;
    struct text_pages old = groups->text;
    groups->text = (struct text_pages){.pool = old.pool};
    const bool has_memory =
        csvjet_keep_long_keys(groups, 0, groups->count) && csvjet_keep_extremes(groups, 0);
    csvjet_text_pages_free(&old);
    groups->live_text = groups->text.size;
    return has_memory;
}

bool csvjet_keep_new_extremes(struct groups *groups, uint8_t *const *found,
                              const struct vector *columns, size_t rows)
{
    const struct entry_shape *shape = &groups->shape;
    bool folds_text = false;
    EACH_STATE (column, shape) {
        if (!holds_text(shape->layout.types[column.index]))
            continue;
        folds_text = true;
        const struct vector in = columns[column.index];
        for (size_t row = 0; row < rows; row++)
            if (!in.marks[row] &&
                IN_ENTRY(found[row], column, struct cursor).at == AT(in, text, row).at &&
                !keep_extreme(groups, found[row], column))
                return false;
    }
    return !folds_text || compact_text(groups);
}
