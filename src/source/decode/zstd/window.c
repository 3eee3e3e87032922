#include "source/decode/zstd/window.h"

enum {
    QUICK_LITERALS = 16
};

/* The bits of a sequence's word that are clear if a single copy does for each of its lengths. */
static const uint64_t long_lengths =
    (((uint64_t)1 << OFFSET_SHIFT) - 1) &
    ~((QUICK_LITERALS - 1) | (uint64_t)(COPY_BYTES - 1) << LENGTH_BITS);

/* For the start of a frame, where there is less text than the window allows. */
static bool stays_within_text(const struct sequence_list *list, uint64_t total)
{
    for (const uint64_t *word = list->words; word < list->words + list->count; word++) {
        total += low_bits(*word, LENGTH_BITS);
        if (*word >> OFFSET_SHIFT > total)
            return false;
        total += low_bits(*word >> LENGTH_BITS, LENGTH_BITS);
    }
    return true;
}

ALWAYS_INLINE void copy_apart(uint8_t *to, const uint8_t *from, size_t size)
{
    for (size_t i = 0; i < size; i += COPY_BYTES)
        copy_vector(to + i, from + i);
}

struct copy_work {
    const struct zstd_window *window;
    const struct zstd_block *block;
};

/* Nearly every sequence takes two copies of fixed size and no branch. So the processor runs far
 * ahead, and waits for many matches from outside its cache at once. */
ALWAYS_INLINE size_t copy_block_inline(const struct copy_work *work)
{
    const struct zstd_block *block = work->block;
    uint8_t *const text = work->window->text;
    const ptrdiff_t last_lap = (ptrdiff_t)work->window->last_lap;
    const uint8_t *literals = block->literals;
    size_t at = work->window->at;
    for (const uint64_t *next = block->sequences.words, *end = next + block->sequences.count;
         next < end; next++) {
        const uint64_t word = *next;
        const size_t literal_length = low_bits(word, LENGTH_BITS),
                     length = low_bits(word >> LENGTH_BITS, LENGTH_BITS),
                     offset = word >> OFFSET_SHIFT;
        if (RARELY(word & long_lengths || offset < length)) {
            copy_apart(text + at, literals, literal_length);
            at += literal_length;
            const size_t earlier = offset > at ? MIN(offset - at, length) : 0;
            if (earlier)
                copy_apart(text + at, text + last_lap - (offset - at), earlier);
            if (earlier < length)
                copy_match(text + at + earlier, offset, length - earlier);
        } else {
            memcpy(text + at, literals, QUICK_LITERALS);
            at += literal_length;
            /* The end of the last lap is also just before `text`, so no copy needs both laps. */
            const ptrdiff_t from = (ptrdiff_t)(at - offset);
            copy_vector(text + at, text + from + ((from + COPY_BYTES) >> 63 & last_lap));
        }
        literals += literal_length;
        at += length;
    }
    const size_t rest = (size_t)(block->literals + block->literal_section.count - literals);
    memcpy(text + at, literals, rest);
    return at + rest;
}

DEFINE_FOR_EACH_PROCESSOR(size_t, copy_block, const struct copy_work *)

bool csvjet_window_add(struct zstd_window *window, struct zstd_block *block)
{
    struct sequence_list *list = &block->sequences;
    csvjet_resolve_offsets(list, &window->recent);
    if (list->leaves_window ||
        (window->total < list->reach && !stays_within_text(list, window->total)))
        return false;
    if (window->at + block->text_size + COPY_BYTES > window->capacity) {
        memcpy(window->text - COPY_BYTES, window->text + window->at - COPY_BYTES, COPY_BYTES);
        window->last_lap = window->at;
        window->at = 0;
    }
    window->at = copy_block(&(struct copy_work){window, block});
    window->total += block->text_size;
    return true;
}
