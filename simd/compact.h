/* Compact: masks become lists of positions, and those the spans of one column. */

static uint32_t *compact(const uint64_t *masks, size_t count, uint32_t base, uint32_t *out)
{
    for (size_t i = 0; i < count; i++, base += MASK_BITS) {
        uint64_t mask = masks[i];
        list_bits(mask, base, out);
        out += __builtin_popcountll(mask);
    }
    return out;
}

static size_t select_field(const uint32_t *field_ends, const uint32_t *first_fields, uint32_t field,
                           const uint32_t *starts, uint32_t gap, const struct spans *spans)
{
    enum {
        STEP = VECTOR_BYTES / sizeof(uint32_t)
    };
    const size_t count = spans->count;
    uint32_t *ends = spans->ends;
    field_ends += field;
#pragma GCC unroll 8
    for (size_t row = 0; row < count; row++)
        ends[row] = field_ends[first_fields[row]];
    store(ends + count, (bytes){0}); /* which makes the spans past the last one empty */
    if (!starts)
        return 0;

    positions sizes = {0};
    for (size_t row = 0; row < count; row += STEP) {
        positions end = (positions)load(ends + row), start = (positions)load(starts + row) + gap;
        positions size = (end - start) & (positions)(start < end);
        store(spans->starts + row, (bytes)(end - size));
        sizes += size;
    }
    size_t total = 0;
    for (int i = 0; i < STEP; i++)
        total += sizes[i];
    return total;
}
