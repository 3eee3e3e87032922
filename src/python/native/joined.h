/* Copies of a table in fewer batches, with strings as views. */
#ifndef CSVJET_PYTHON_NATIVE_JOINED_H
#define CSVJET_PYTHON_NATIVE_JOINED_H

#include "base/crew.h"
#include "base/pool.h"
#include "python/native/native.h"

/* Whether Polars would take longer to import the table's `batches` than `threads` to join them. */
bool csvjet_python_is_worth_joining(const struct held_table *table, size_t batches, size_t threads);

/* Only for a table that is worth it. Returns 0 or ENOMEM. */
int csvjet_python_append_joined(struct held_table *to, const struct held_table *from,
                                size_t batches, struct pool *pool, struct crew *crew);

#endif
