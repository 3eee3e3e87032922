/* From one of a reader's arrays to blocks of its values that are not null, with their hashes. */
#ifndef CSVJET_PROFILE_BLOCKS_H
#define CSVJET_PROFILE_BLOCKS_H

#include "profile/spread.h"

/* Fills the block from the rows that start at `first`, and returns the row after them. */
size_t csvjet_fill_block(struct value_block *block, const struct profiled_column *column,
                         const struct ArrowArray *array, size_t first, size_t rows);

/* The row after the first `count` values, from `first` on, that are not null. */
size_t csvjet_row_after_values(const struct ArrowArray *array, size_t first, size_t count);

#endif
