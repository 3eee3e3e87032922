/* Compact: masks become lists of positions, and those the spans of one column. */
#ifndef CSVJET_SIMD_COMPACT_H
#define CSVJET_SIMD_COMPACT_H

/* Lists the bits of up to MASK_BITS masks. */
INLINE uint32_t *list_sparse(const uint64_t *masks, size_t count, uint32_t base, uint32_t *out)
{
    /* In long fields most masks are zero, and a branch on each would often be mispredicted. */
    uint64_t zeros = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i += LANES)
        zeros |= zero_lanes((words)load(masks + i)) << i;
    for (uint64_t left = ~zeros & low_bits(count); left; left &= left - 1) {
        const size_t i = (size_t)__builtin_ctzll(left);
        out = list_bits(masks[i], base + (uint32_t)i * MASK_BITS, out);
    }
    return out;
}

static uint32_t *compact(const uint64_t *masks, size_t count, uint32_t base, uint32_t *out)
{
    for (size_t some; count; count -= some, masks += some, base += (uint32_t)some * MASK_BITS) {
        some = count < MASK_BITS ? count : MASK_BITS;
        /* The first few masks stand for the rest. */
        const size_t sampled = 16,
                     mean_bits = some < sampled ? 0 : count_bits(masks, sampled) / sampled;
        if (mean_bits >= LEAST_DENSE_BITS) {
            some -= some % LANES;
            out = list_dense(masks, some, base, out, mean_bits);
            continue;
        }
        out = list_sparse(masks, some, base, out);
    }
    return out;
}

/* Of the 16 bytes at each of POSITION_LANES places, the first four to `quads[0]`, and so on. */
INLINE void gather_transposed(positions quads[4], const void *base, const uint32_t *at,
                              size_t scale)
{
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        quads[i] = gather_quads(base, at + i, scale);
    transpose_quads(quads);
}

static size_t list_regular(const struct regular_rows *rows)
{
    const struct regular_rows in = *rows;
    positions firsts = widen_bytes(counting_bytes) * in.width + in.first;
    size_t row = 0;
    for (; row + POSITION_LANES <= in.most; row += POSITION_LANES) {
        const positions ends = (positions)load(in.record_ends + row);
        positions quads[4];
        store(in.first_fields + row, (bytes)firsts);
        gather_transposed(quads, in.field_ends + in.width - 1, in.first_fields + row,
                          sizeof *in.field_ends);
        if (!is_zero((words)(quads[0] ^ ends)))
            break;
        store(in.starts + row + 1, (bytes)(ends + 1));
        firsts += POSITION_LANES * in.width;
    }
    return list_regular_from(rows, row);
}

/* Stores a vector of rows, of which each 16 bytes of `ends` hold one, as gather_quads has them. */
INLINE void store_window(const struct indexed_rows *in, const struct window *out, size_t row,
                         positions ends[4], bool clamps)
{
    positions start = (positions)load(in->before + row) + in->gap;
    transpose_quads(ends);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        store(out->starts[i] + row, (bytes)(clamps ? least(start, ends[i]) : start));
        store(out->ends[i] + row, (bytes)ends[i]);
        start = ends[i] + 1;
    }
}

static void transpose(const struct indexed_rows *rows, const struct window *window)
{
    const struct indexed_rows in = *rows;
    const struct window out = *window;
    const size_t row_bytes = in.stride * sizeof *in.field_ends;
    const uint8_t *first = (const uint8_t *)(in.field_ends + in.first_fields[0]);
    positions ends[4];
    size_t row = 0;
    for (; in.stride && row + POSITION_LANES <= in.count; row += POSITION_LANES) {
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++, first += row_bytes)
            ends[i] = strided_quads(first, 4 * row_bytes);
        first += (POSITION_LANES - 4) * row_bytes;
        KEEP_ADDRESS(first);
        store_window(&in, &out, row, ends, false);
    }
    for (; row < in.count; row += POSITION_LANES) {
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++)
            ends[i] = gather_quads(in.field_ends, in.first_fields + row + i, sizeof *in.field_ends);
        store_window(&in, &out, row, ends, true);
    }
    /* This makes the spans past the last one empty. */
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        store(out.starts[i] + in.count, (bytes){0});
        store(out.ends[i] + in.count, (bytes){0});
    }
}

#endif
