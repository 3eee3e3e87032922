/* The recent text of a zstd frame. Copying literals and matches into it is the one step that must
 * wait for the block before, and so it sets the pace. */
#ifndef CSVJET_SOURCE_DECODE_ZSTD_WINDOW_H
#define CSVJET_SOURCE_DECODE_ZSTD_WINDOW_H

#include "source/decode/zstd/block.h"

/* Text is written in laps: a block that would pass the end of the memory starts at `text` again. */
struct zstd_window {
    uint8_t *text;
    size_t capacity;
    size_t at, last_lap; /* where the text ends, in this lap and the one before */
    uint64_t total;
    struct recent_offsets recent;
};

/* The memory in which the last `kept` bytes stay as they are while a block is added. */
static inline size_t window_memory(size_t kept, size_t window)
{
    return COPY_BYTES + kept + 2 * (largest_block(window) + COPY_BYTES);
}

static inline struct zstd_window start_window(uint8_t *memory, size_t size)
{
    return (struct zstd_window){.text = memory + COPY_BYTES,
                                .capacity = size - COPY_BYTES,

                                .recent = {1, 4, 8}};
}

/* Adds a decoded block's text. False, with none added, if a match reaches back too far. */
bool csvjet_window_add(struct zstd_window *window, struct zstd_block *block);

/* The text from `*size` bytes before the end. Lowers `*size` to as much as lies together. */
static inline const uint8_t *last_text(const struct zstd_window *window, size_t *size)
{
    if (*size <= window->at)
        return window->text + window->at - *size;
    *size -= window->at;
    return window->text + window->last_lap - *size;
}

#endif
