/* A hash table of groups, in order of first appearance. A row is a group of one, so it takes rows
 * and other groups alike. Floats need the mode NEAREST_WITHOUT_TRAPS of base/float_mode.h. */
#ifndef CSVJET_QUERY_OPS_GROUPS_H
#define CSVJET_QUERY_OPS_GROUPS_H

#include "query/expr/text_pages.h"
#include "query/ops/entries.h"

enum {
    MOST_GROUPS = 1 << 30
};

/* What the table keeps behind the layout's own columns. */
enum extra_column {
    NO_EXTRA_COLUMN,
    /* Serial numbers, for rows that come out of order. Each row brings its place in the input, and
     * a group keeps the least, with that row's spelling of the keys (-0 or 0). */
    SERIAL_COLUMN
};

struct groups {
    struct entry_shape shape;
    size_t count, capacity;
    struct block memory; /* the entries, and behind them the hashes */
    uint64_t *hashes;    /* of each group's keys, by `seed` */
    uint64_t seed;
    struct text_pages text;
    size_t live_text; /* the size of those pages when they last held nothing out of date */

    struct block slots;
    size_t slot_count;
    uint8_t *blank;      /* an entry with no rows, from which each new one is copied */
    struct block sought; /* the keys of the rows that are being looked up */
    /* While the groups are few and their keys short: a second hash table, by the packed keys. */
    struct shortcut {
        uint64_t word; /* 0 for none */
        size_t offset; /* of the entry */
    } * shortcuts;
    bool has_long_keys;
    /* In place of the slots, while one integer key stays within `count` values from `least` on: the
     * 32-bit number of each value's group, from 1, and last that of the null's. */
    struct dense_keys {
        struct block memory;
        uint64_t least, count;
    } dense;
};

static inline uint8_t *entry_of(const struct groups *groups, size_t group)
{
    return groups->memory.data + group * groups->shape.size;
}

/* The layout's arrays and the pool must outlive the table. */
struct groups csvjet_empty_groups(struct layout layout, enum extra_column extra, uint64_t seed,
                                  struct pool *pool);

/* Takes a block of rows, which have no overflow. With no keys there is one group, even after no
 * rows. Here and below, false means that memory ran out. */
bool csvjet_groups_add(struct groups *groups, const struct vector *columns, size_t rows);

/* Makes each row a group, without looking for its keys among the others. A table that takes rows by
 * this call, or by the one below, takes none by the one above. */
bool csvjet_groups_append(struct groups *groups, const struct vector *columns, size_t rows);

/* For one integer key that is never null and never falls, from the table's first row on. Then a row
 * belongs to the latest group or to a new one, so no search is needed. After any other call that
 * adds rows, this one may not be used. */
bool csvjet_groups_add_rising(struct groups *groups, const struct vector *columns, size_t rows);

bool csvjet_groups_reserve(struct groups *groups, size_t count);

/* Adds those of `count` groups from `first` on that are not struck out to `out`, which has room for
 * them. Its text points into the table. But short keys are copied end to end, which makes them
 * quicker to export, if there is `text_room`: shape.marks bytes for each row of the capacity of
 * `out`. */
void csvjet_groups_copy(const struct groups *groups, size_t first, size_t count,
                        struct vectors *out, uint8_t *text_room);

/* What the groups take, not counting room for more. */
size_t csvjet_groups_memory(const struct groups *groups);

/* Forgets the groups, and keeps the memory for new ones. */
void csvjet_groups_clear(struct groups *groups);
void csvjet_groups_free(struct groups *groups);

#endif
