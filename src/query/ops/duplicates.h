/* Combines the groups that appear more than once in a list, in parallel and in place. */
#ifndef CSVJET_QUERY_OPS_DUPLICATES_H
#define CSVJET_QUERY_OPS_DUPLICATES_H

#include "query/ops/folding.h"
#include "query/ops/group_list.h"

/* Where a group is. */
struct group_place {
    uint8_t *entry;
    uint64_t hash; /* of its keys */
};

enum {
    /* What the call below takes for each group, while it runs. */
    COMBINING_BYTES_A_GROUP = sizeof(struct group_place)
};

/* Folds each later appearance into the first, and strikes it out. The list is in order, and its
 * tables all have one seed and one shape. */
int csvjet_combine_duplicates(const struct group_list *list, struct crew *crew, struct pool *pool,
                              csvjet_error *error);

/* The same, for a list in each of whose stretches one integer key rises and is never null. False if
 * the keys fall from some stretch to the next; then nothing has changed. */
bool csvjet_combine_neighbours(const struct group_list *list);

#endif
