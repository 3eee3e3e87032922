/* What a join needs of a row store beyond row_store.h: its rows a slice at a time, in any order. */
#ifndef CSVJET_QUERY_JOIN_SLICES_H
#define CSVJET_QUERY_JOIN_SLICES_H

#include "query/join/packing.h"
#include "query/join/row_store.h"

/* Where a slice starts. The store's producer makes one parcel of each slice. */
struct row_slice {
    size_t stretch;
    uint64_t row, text; /* the rows before it, and the size of their text */
};

/* A store that keeps no rows in memory, for a part of the rows of `whole`. All the parts of a store
 * share one file. NULL if memory ran out. */
struct row_store *csvjet_row_store_new_part(struct row_store *whole);

/* The rest are for a store that is sealed. */

size_t csvjet_slice_count(const struct row_store *store);

/* There is one more than the count, at the end of the rows. */
const struct row_slice *csvjet_slices(const struct row_store *store);

/* The OR of a column's marks. */
uint8_t csvjet_stored_marks(const struct row_store *store, size_t column);

/* For any thread. Rows that are in the file pass through `buffer`, where their text may stay. */
int csvjet_unpack_slice(const struct row_store *store, size_t slice, struct unpacking *to,
                        struct text *buffer, csvjet_error *error);

#endif
