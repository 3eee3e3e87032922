/* From one of a reader's arrays to blocks of its values that are not null, with their hashes. */
#ifndef CSVJET_PROFILE_BLOCKS_H
#define CSVJET_PROFILE_BLOCKS_H

#include "profile/spread.h"

/* Fills the block from the rows that start at `first`, and returns the row after them. */
size_t csvjet_fill_block(struct value_block *block, const struct profiled_column *column,
                         const struct ArrowArray *array, size_t first, size_t rows);

/* The row after the first `count` values, from `first` on, that are not null. */
size_t csvjet_row_after_values(const struct ArrowArray *array, size_t first, size_t count);

/* What csvjet_fill_block gives a value of FORM_INTEGER. */
uint64_t csvjet_hash_of_integer(int64_t value);

static inline int64_t integer_of_slot(enum column_kind kind, unsigned width, const void *values,
                                      int64_t slot)
{
    return kind == COLUMN_BOOL   ? bitmap_get(values, slot)
           : kind == COLUMN_UINT ? (int64_t)load_unsigned(values, width, slot)
                                 : load_signed(values, width, slot);
}

#endif
