/* Takes the rows with bad values out of a batch whose text is not packed yet. The rows that stay
 * are gathered from the draft: a copy of the batch as shuffle left it. */

/* Before the rows are listed again: which row of the draft each record is. */
KERNEL number_rows(__global const uint *rows, uint row_count, __global uint *draft_rows)
{
    if (get_global_id(0) < row_count)
        draft_rows[rows[get_global_id(0)]] = get_global_id(0);
}

#define GATHER_ARGUMENTS                                                                           \
    struct table_shape draft_shape, __global uchar *draft, struct table_shape shape,               \
        __global uchar *arena, __global const uint *rows, __global const uint *draft_rows

/* A line of the launch for each bitmap, and a work-item for each of its words. */
KERNEL gather_bits(GATHER_ARGUMENTS, uint bitmaps)
{
    const uint word = get_global_id(0), first = word * BITMAP_ROWS;
    if (launch_line() >= bitmaps || word >= shape.bitmap_units * (ARENA_UNIT / 4))
        return;
    __global const uint *from = bitmap_at(draft, draft_shape, launch_line());
    const uint count = min(sub_sat(shape.rows, first), (uint)BITMAP_ROWS);
    const uint start = count ? draft_rows[rows[first]] : 0;
    uint bits = 0;
    if (count == BITMAP_ROWS && draft_rows[rows[first + count - 1]] == start + count - 1) {
        /* No row is missing among these, so their bits are only shifted. */
        bits =
            (uint)(upsample(from[(start + count - 1) / BITMAP_ROWS], from[start / BITMAP_ROWS]) >>
                   start % BITMAP_ROWS);
    } else {
        for (uint i = 0; i < count; i++) {
            const uint source = draft_rows[rows[first + i]];
            bits |= (from[source / BITMAP_ROWS] >> source % BITMAP_ROWS & 1) << i;
        }
    }
    bitmap_at(arena, shape, launch_line())[word] = bits;
}

/* A line of the launch for each column. */
KERNEL gather_values(GATHER_ARGUMENTS, __global const struct placement *placements,
                     __global const struct text_placement *text_placements,
                     __global const uint *draft_sources, __global uint *sources)
{
    const uint c = launch_line(), row = get_global_id(0);
    if (c >= shape.columns || row >= shape.rows)
        return;
    const struct placement place = load_placement(placements + c);
    const uint source = draft_rows[rows[row]];
    __global const uchar *from = strip_at(draft, draft_shape, place.values);
    __global uchar *to = strip_at(arena, shape, place.values);
    if (place.fast_path == FAST_TEXT) {
        const uint number = text_placements[c].number;
        store_text(to, sources, shape, number, row,
                   draft_sources[(size_t)number * draft_shape.rows + source],
                   ((__global const uint *)from)[source + 1]);
    } else if (place.width == 8) {
        ((__global ulong *)to)[row] = ((__global const ulong *)from)[source];
    } else if (place.width == 4) {
        ((__global uint *)to)[row] = ((__global const uint *)from)[source];
    } else if (place.width == 16) {
        ((__global ulong2 *)to)[row] = ((__global const ulong2 *)from)[source];
    } else if (place.width == 2) {
        ((__global ushort *)to)[row] = ((__global const ushort *)from)[source];
    } else if (place.width == 1) {
        to[row] = from[source];
    }
}
