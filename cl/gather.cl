/* Takes the rows with bad values out of a batch whose text is not packed yet. The rows that stay
 * are gathered from the draft: the batch as shuffle left it. */

/* Before the rows are listed again: which row of the draft each record is. */
KERNEL number_rows(__global const uint *rows, uint row_count, __global uint *draft_rows)
{
    if (get_global_id(0) < row_count)
        draft_rows[rows[get_global_id(0)]] = get_global_id(0);
}

/* Text has its size there, one place on, and a bool has nothing. */
INLINE ulong2 load_value(__global const uchar *values, uint row, struct placement place)
{
    if (place.fast_path == FAST_TEXT)
        return (ulong2)(((__global const uint *)values)[row + 1], 0);
    if (place.width == 16)
        return ((__global const ulong2 *)values)[row];
    return (ulong2)(place.width == 8   ? ((__global const ulong *)values)[row]
                    : place.width == 4 ? ((__global const uint *)values)[row]
                    : place.width == 2 ? ((__global const ushort *)values)[row]
                    : place.width == 1 ? values[row]
                                       : 0,
                    0);
}

INLINE bool bit_at(__global const uint *bitmap, uint row)
{
    return bitmap[row / BITMAP_ROWS] >> row % BITMAP_ROWS & 1;
}

/* A work-item for each row, and a line of the launch for each GATHERED_COLUMNS columns. */
KERNEL gather_rows(struct table_shape draft_shape, __global uchar *draft, struct table_shape shape,
                   __global uchar *arena, __global const uint *rows,
                   __global const uint *draft_rows, __global const struct placement *placements,
                   __global const struct text_placement *text_placements,
                   __global const uint *draft_sources, __global uint *sources)
{
    const uint first = launch_line() * GATHERED_COLUMNS, row = get_global_id(0);
    if (first >= shape.columns || row - row % BITMAP_ROWS >= shape.rows)
        return;
    const bool is_row = row < shape.rows;
    const uint source = is_row ? draft_rows[rows[row]] : 0;
    ulong2 values[GATHERED_COLUMNS];
    bool are_valid[GATHERED_COLUMNS];
#pragma unroll
    for (uint i = 0; i < GATHERED_COLUMNS; i++) {
        const struct placement place =
            load_placement(placements + min(first + i, shape.columns - 1));
        values[i] = load_value(strip_at(draft, draft_shape, place.values), source, place);
        are_valid[i] = bit_at(bitmap_at(draft, draft_shape, place.validity), source);
    }
#pragma unroll
    for (uint i = 0; i < GATHERED_COLUMNS; i++) {
        if (first + i >= shape.columns)
            break;
        const struct placement place = load_placement(placements + first + i);
        __global uchar *to = strip_at(arena, shape, place.values);
        publish_bit(bitmap_at(arena, shape, place.validity), row, is_row && are_valid[i]);
        if (place.fast_path == FAST_TEXT) {
            const uint number = text_placements[first + i].number;
            if (is_row)
                store_text(to, sources, shape, number, row,
                           draft_sources[(size_t)number * draft_shape.rows + source],
                           (uint)values[i].x);
        } else if (!place.width) {
            publish_bit(bitmap_at(arena, shape, place.validity + 1), row,
                        is_row &&
                            bit_at(bitmap_at(draft, draft_shape, place.validity + 1), source));
        } else if (is_row) {
            store_value(to, row, place.width, values[i].x, values[i].y);
        }
    }
}
