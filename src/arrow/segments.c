#include "arrow/segments.h"

#include <string.h>

#include "arrow/views.h"
#include "base/crew.h"

enum {
    /* So many bits fit a word, wherever in a byte they start. */
    STEP_BITS = 56,
    /* Starting a thread costs as much as copying a good part of this. */
    BYTES_FOR_A_THREAD = 1 << 20
};

/* Up to STEP_BITS bits. It reads no byte that has none of them. */
static uint64_t read_step(const uint8_t *bitmap, size_t first, size_t count)
{
    uint64_t word = UINT64_MAX;
    const size_t bytes = (first % 8 + count + 7) / 8;
    if (bitmap && bytes == sizeof word)
        memcpy(&word, bitmap + first / 8, sizeof word);
    else if (bitmap)
        memcpy(&word, bitmap + first / 8, bytes);
    return word >> first % 8 & (((uint64_t)1 << count) - 1);
}

size_t csvjet_append_bitmap(uint8_t *to, size_t position, const uint8_t *from, size_t first,
                            size_t count)
{
    const size_t shift = position % 8;
    size_t clear = count;
    to += position / 8;
    uint64_t carry = shift ? *to & ((1U << shift) - 1) : 0;
    for (size_t done = 0; done < count; done += STEP_BITS, to += STEP_BITS / 8) {
        const uint64_t bits = read_step(from, first + done, MIN(count - done, STEP_BITS));
        const uint64_t word = carry | bits << shift;
        memcpy(to, &word, sizeof word);
        carry = word >> STEP_BITS;
        clear -= (size_t)__builtin_popcountll(bits);
    }
    return clear;
}

size_t csvjet_next_clear_bit(const uint8_t *bitmap, size_t start, size_t end)
{
    for (; bitmap && start < end; start += STEP_BITS) {
        const size_t count = MIN(end - start, STEP_BITS);
        const size_t ones = (size_t)__builtin_ctzll(~read_step(bitmap, start, count));
        if (ones < count)
            return start + ones;
    }
    return end;
}

void csvjet_spread_bitmap(uint8_t *to, const uint8_t *from, size_t first, size_t count)
{
    size_t done = 0;
    for (; done + STEP_BITS <= count; done += STEP_BITS) {
        uint64_t bits = read_step(from, first + done, STEP_BITS);
        for (size_t i = 0; i < STEP_BITS; i += 8, bits >>= 8) {
            /* Byte n gets a copy of all eight bits, and keeps only bit n. Adding 0x7f then carries
             * that bit to the top of the byte. */
            const uint64_t kept = (bits & 0xff) * 0x0101010101010101 & 0x8040201008040201;
            const uint64_t bytes = (kept + 0x7f7f7f7f7f7f7f7f) >> 7 & 0x0101010101010101;
            memcpy(to + done + i, &bytes, sizeof bytes);
        }
    }
    for (; done < count; done++)
        to[done] = is_bit_set(from, first + done);
}

static struct cursor text_between(const struct ArrowArray *column, size_t first, size_t end)
{
    const int32_t *offsets = column->buffers[1];
    /* A column with no text may have no buffer for it. */
    const uint8_t *data = column->buffers[2] ? column->buffers[2] : "";
    return (struct cursor){data + offsets[first], data + offsets[end]};
}

struct cursor csvjet_text_at(const struct ArrowArray *column, bool is_view, size_t row)
{
    return is_view ? text_of_view((const struct view *)column->buffers[1] + row, column->buffers[2])
                   : text_between(column, row, row + 1);
}

struct cursor csvjet_segment_text(const struct segment *segment, size_t column)
{
    return text_between(segment->batch->children[column], segment->first,
                        segment->first + segment->count);
}

size_t csvjet_copy_segment_text(void *offsets, size_t width, uint8_t *text, size_t base,
                                const struct segment *segment, size_t column)
{
    const struct cursor bytes = csvjet_segment_text(segment, column);
    const int32_t *from = (const int32_t *)segment_buffer(segment, column, 1) + segment->first;
    const int64_t shift = (int64_t)base - from[0];
    const size_t position = segment->position, count = segment->count;
    if (text)
        memcpy(text + base, bytes.at, (size_t)(bytes.end - bytes.at));
    if (offsets && width == sizeof(int32_t))
        for (size_t row = 1; row <= count; row++)
            ((int32_t *)offsets)[position + row] = (int32_t)(from[row] + shift);
    else if (offsets)
        for (size_t row = 1; row <= count; row++)
            ((int64_t *)offsets)[position + row] = from[row] + shift;
    return base + (size_t)(bytes.end - bytes.at);
}

void csvjet_share_copying(size_t threads, size_t bytes, size_t count,
                          void (*copy)(void *state, size_t index), void *state)
{
    struct crew crew;
    const size_t worth = bytes / BYTES_FOR_A_THREAD + 1;
    csvjet_crew_init(&crew, worth > 1 ? MIN(threads, MOST_THREADS) : 1, NULL, NULL);
    crew.size = MIN(crew.size, worth);
    (void)csvjet_crew_for_each(&crew, count, copy, state, NULL);
    csvjet_crew_stop(&crew);
}
