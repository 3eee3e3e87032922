/* Fixed columns: whole vectors are masked and stored, and the next row overwrites the excess. */
#include "simd/shuffle_text.h"

/* A vector whose first `count` bytes are set. */
INLINE bytes leading_bytes(uint32_t count)
{
    static const int64_t edge[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    return load((const uint8_t *)(edge + 8) - count);
}

INLINE void copy_padded(uint8_t *to, const uint8_t *from, uint32_t size, uint32_t width)
{
    uint32_t at = 0;
    __builtin_prefetch(to + 1024, 1);
    for (; size - at > VECTOR_BYTES; at += VECTOR_BYTES)
        store(to + at, load(from + at));
    store(to + at, load(from + at) & leading_bytes(size - at));
    while ((at += VECTOR_BYTES) < width)
        store(to + at, (bytes){0});
}

INLINE uint32_t count_continuations(const uint8_t *text, uint32_t size)
{
    uint32_t count = 0;
    for (uint32_t at = 0; at < size; at += VECTOR_BYTES) {
        bytes vector = load(text + at);
        count += (uint32_t)__builtin_popcountll(high_mask(vector & ~(vector + vector)) &
                                                low_bits(size - at));
    }
    return count;
}

INLINE size_t pad_rows(const struct spans *spans, size_t row, const struct fixed_column *column,
                       bool is_plain)
{
    const struct spans in = *spans;
    const struct text_column out = column->text;
    const uint32_t quote = out.dialect->quote, width = column->type.bytes;
    const uint32_t characters = column->type.characters ? column->type.characters : width;
    for (; row < in.count; row++) {
        const uint8_t *field = in.text + in.starts[row];
        uint32_t size = in.ends[row] - in.starts[row];
        if (!is_plain && needs_read_cell(&out, field, size))
            break;
        if (!is_plain && size && *field == quote) {
            /* Doubled quotes, and text after a closing one, both leave a quote within. */
            size -= 2;
            if (holds_byte(++field, size, (uint8_t)quote))
                break;
        }
        if (size > width || (!(field + size)[-1] && size) ||
            (size > characters && size - count_continuations(field, size) > characters))
            break;
        copy_padded(out.data + row * width, field, size, width);
    }
    return row;
}

static size_t pack_fixed(const struct spans *spans, size_t row, const struct fixed_column *out)
{
    return is_plain_column(&out->text) ? pad_rows(spans, row, out, true)
                                       : pad_rows(spans, row, out, false);
}
