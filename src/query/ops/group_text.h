/* Copies into a table's own pages the text that its groups still borrow from a block of rows. False
 * means that memory ran out. */
#ifndef CSVJET_QUERY_OPS_GROUP_TEXT_H
#define CSVJET_QUERY_OPS_GROUP_TEXT_H

#include "query/ops/groups.h"

/* The keys that do not fit in their entries, of the groups from `first` up to `end`. */
bool csvjet_keep_long_keys(struct groups *groups, size_t first, size_t end);

/* The least and greatest texts of the groups from `first` on. */
bool csvjet_keep_extremes(struct groups *groups, size_t first);

/* The least and greatest texts that folding these rows into the entries `found` has replaced. */
bool csvjet_keep_new_extremes(struct groups *groups, uint8_t *const *found,
                              const struct vector *columns, size_t rows);

#endif
