/* Text: whole vectors are copied, and the next field overwrites the excess. */
#include "simd/shuffle.h"

static void find_non_empty(const struct spans *spans, uint64_t *masks)
{
    for (size_t first = 0; first < spans->count; first += MASK_BITS)
        *masks++ =
            non_empty_mask(spans->starts + first, spans->ends + first,
                           spans->count - first < MASK_BITS ? spans->count - first : MASK_BITS);
}

INLINE void copy_field(uint8_t *to, const uint8_t *from, uint32_t size)
{
    /* Wider stores would mostly straddle cache lines, for bytes that short fields lack. */
    enum {
        STEP = 32
    };
    __builtin_prefetch(to + 1024, 1);
    memcpy(to, from, STEP);
    for (uint32_t at = STEP; at < size; at += STEP)
        memcpy(to + at, from + at, STEP);
}

/* Copies text in which every quote is doubled, and returns the size that is left. */
INLINE uint32_t copy_unquoting(uint8_t *to, const uint8_t *from, uint32_t size, uint8_t quote)
{
    size_t copied = 0;
    uint64_t mid_pair = 0;
    for (uint32_t at = 0; at < size; at += VECTOR_BYTES) {
        uint32_t count = size - at < VECTOR_BYTES ? size - at : VECTOR_BYTES;
        bytes vector = load(from + at);
        uint64_t quotes = equal_mask(vector, quote) & low_bits(count);
        __builtin_prefetch(to + copied + 2048, 1);
        if (!quotes) {
            store(to + copied, vector);
            copied += count;
            continue;
        }
        uint64_t odd = prefix_xor(quotes) ^ mid_pair;
        copied += copy_kept(to + copied, from + at, low_bits(count) & ~(quotes & odd));
        mid_pair = -(odd >> 63);
    }
    return (uint32_t)copied;
}

INLINE bool holds_byte(const uint8_t *text, uint32_t size, uint8_t byte)
{
    for (uint32_t at = 0; at < size; at += VECTOR_BYTES)
        if (equal_mask(load(text + at), byte) & low_bits(size - at))
            return true;
    return false;
}

INLINE bool is_plain_column(const struct text_column *column)
{
    return !column->deferred_sizes && !(column->sightings & (SAW_QUOTES | SAW_ESCAPES));
}

INLINE bool needs_read_cell(const struct text_column *column, const uint8_t *field, uint32_t size)
{
    return is_deferred_size(column, size) ||
           ((column->sightings & SAW_ESCAPES) &&
            holds_byte(field, size, (uint8_t)column->dialect->escape));
}

INLINE size_t pack_rows(const struct spans *spans, size_t row, const struct text_column *column,
                        bool is_plain)
{
    const struct spans in = *spans;
    const struct text_column out = *column;
    const uint32_t quote = out.dialect->quote;
    int32_t offset = out.offsets[row];
    for (; row < in.count; row++) {
        const uint8_t *field = in.text + in.starts[row];
        uint32_t size = in.ends[row] - in.starts[row];
        if (!is_plain && needs_read_cell(&out, field, size))
            break;
        if (is_plain || *field != quote || !size)
            copy_field(out.data + offset, field, size);
        else if (out.sightings & SAW_STRAY_TEXT)
            break;
        else
            size = copy_unquoting(out.data + offset, field + 1, size - 2, (uint8_t)quote);
        offset += (int32_t)size;
        out.offsets[row + 1] = offset;
    }
    return row;
}

static size_t pack_text(const struct spans *spans, size_t row, const struct text_column *out)
{
    if (!is_plain_column(out))
        return pack_rows(spans, row, out, false);
    return pack_rows(spans, row, out, true);
}
