/* Two ways to find the groups of one integer key without hashing each row. Both start the groups
 * that are new, for which the table must have room, and set each row's entry in `found`. */
#ifndef CSVJET_QUERY_OPS_INTEGER_KEYS_H
#define CSVJET_QUERY_OPS_INTEGER_KEYS_H

#include "query/ops/groups.h"

static inline bool has_one_integer_key(const struct layout *layout)
{
    return layout->key_count == 1 && form_of(layout->types[0]) == FORM_integer;
}

/* For keys as csvjet_groups_add_rising takes them. */
void csvjet_find_rising_groups(struct groups *groups, const int64_t *keys, size_t rows,
                               uint8_t **found);

/* Makes the table's `dense` array, if its keys so far lie close enough together. False if memory
 * ran out. */
bool csvjet_try_dense_keys(struct groups *groups);

/* False if some key is outside that array; then nothing has changed. */
bool csvjet_find_dense_groups(struct groups *groups, struct vector keys, size_t rows,
                              uint8_t **found);

#endif
