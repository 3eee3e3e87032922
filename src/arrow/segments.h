/* Copying the rows of several host batches into buffers that hold them end to end. */
#ifndef CSVJET_ARROW_SEGMENTS_H
#define CSVJET_ARROW_SEGMENTS_H

#include "base/error.h"
#include "values/portable.h"

/* Some consecutive rows of a batch, whose columns have no offset. */
struct segment {
    const struct ArrowArray *batch;
    size_t first, count;
    size_t position; /* of its first row among the rows of all the segments */
};

static inline const uint8_t *segment_buffer(const struct segment *segment, size_t column,
                                            size_t buffer)
{
    return segment->batch->children[column]->buffers[buffer];
}

/* NULL if the batch has no nulls in that column. */
static inline const uint8_t *segment_validity(const struct segment *segment, size_t column)
{
    return segment->batch->children[column]->null_count ? segment_buffer(segment, column, 0) : NULL;
}

/* A bitmap that is NULL has every bit set. */
static inline bool is_bit_set(const uint8_t *bitmap, size_t index)
{
    return !bitmap || bitmap[index / 8] >> index % 8 & 1;
}

/* Appends `count` bits of a bitmap, from bit `first`, to the `position` that `to` has. It may clear
 * the 8 bytes after the last that it needs. Returns how many of them are clear. */
size_t csvjet_append_bitmap(uint8_t *to, size_t position, const uint8_t *from, size_t first,
                            size_t count);

/* The first clear bit from `start`, or `end` if there is none before that. */
size_t csvjet_next_clear_bit(const uint8_t *bitmap, size_t start, size_t end);

/* Makes a byte, 0 or 1, of each bit. */
void csvjet_spread_bitmap(uint8_t *to, const uint8_t *from, size_t first, size_t count);

/* The text of a row of the batch, in a column of strings, binary or views. Not for a null. */
struct cursor csvjet_text_at(const struct ArrowArray *column, bool is_view, size_t row);

/* The bytes of a column that has offsets. */
struct cursor csvjet_segment_text(const struct segment *segment, size_t column);

/* Copies those bytes to `base` in `text`, and writes where each row ends into the column's
 * `offsets`, which have `width` bytes each. Either may be NULL. Returns the last end. */
size_t csvjet_copy_segment_text(void *offsets, size_t width, uint8_t *text, size_t base,
                                const struct segment *segment, size_t column);

/* Calls `copy` for each index below `count`, on as many of `threads` as `bytes` in all are worth.
 */
void csvjet_share_copying(size_t threads, size_t bytes, size_t count,
                          void (*copy)(void *state, size_t index), void *state);

#endif
