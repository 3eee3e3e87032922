/* A hash table of groups, in order of first appearance. It takes rows and other groups alike, so
 * the same code serves a lane's chunk and the merging of all chunks. */
#ifndef CSVJET_QUERY_GROUPS_H
#define CSVJET_QUERY_GROUPS_H

#include "query/vectors.h"

enum {
    MOST_GROUPS = 1 << 30
};

struct groups {
    struct layout layout;
    struct vectors table; /* a row for each */
    struct group_slot {
        uint32_t hash, number; /* the latter counts from 1 */
    } * slots;
    size_t slot_count;
    uint64_t seed;
    /* While the groups are few and their keys short: recent ones, by a hash of the packed keys. */
    struct shortcut {
        uint64_t word; /* 0 for none */
        uint32_t group;
    } * shortcuts;
    bool has_long_keys;
    struct text_page *pages; /* that the table's text points into, the newest first */
    size_t text_size;
};

static inline struct groups empty_groups(struct layout layout)
{
    return (struct groups){.layout = layout,
                           .table = {.count = layout.count, .types = layout.types}};
}

/* Takes a block of rows, which have no overflow. With no keys there is one group, even after no
 * rows. False if memory ran out. */
bool csvjet_groups_add(struct groups *groups, const struct vector *columns, size_t rows);

size_t csvjet_groups_memory(const struct groups *groups);
void csvjet_groups_clear(struct groups *groups);
void csvjet_groups_free(struct groups *groups);

#endif
