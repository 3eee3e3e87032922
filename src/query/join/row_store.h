/* Rows that lanes add in parallel, and that can then be read any number of times in input order:
 * a WITH table, a file that a query names twice, or one side of a join. The rows are packed, their
 * text is copied, and those that exceed the store's memory go to a temporary file. */
#ifndef CSVJET_QUERY_JOIN_ROW_STORE_H
#define CSVJET_QUERY_JOIN_ROW_STORE_H

#include "load/feeder.h"
#include "query/expr/vectors.h"

struct row_store;

/* `count` may be 0. The types must outlive the store. NULL if memory ran out. */
struct row_store *csvjet_row_store_new(const struct type *types, size_t count, uint64_t memory);

/* NULL is ignored. */
void csvjet_row_store_free(struct row_store *store);

/* In parallel, each thread under its own number. Adds a block of at most MOST_BLOCK_ROWS. Rows are
 * read in the order of their `parcel` numbers, and within a parcel in the order of these calls. One
 * thread adds all the rows of a parcel. */
int csvjet_row_store_add(struct row_store *store, size_t thread, uint64_t parcel,
                         const struct vector *columns, size_t rows, csvjet_error *error);

/* Ends the adding. Only the calls below may follow. */
int csvjet_row_store_seal(struct row_store *store, csvjet_error *error);

uint64_t csvjet_row_store_rows(const struct row_store *store);

/* Gives the rows as `vectors`, with the rest of their last stride set. Each new feeder starts at
 * the first row, and only one may use the store at a time. If `is_wanted` is not NULL, it says by
 * column which ones to unpack; the others hold nothing. */
struct producer *csvjet_row_store_producer(struct row_store *store, const bool *is_wanted);

#endif
