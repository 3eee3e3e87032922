/* Packs text columns: sizes become offsets, and the values are copied side by side. A work-group
 * takes GROUP_SIZE rows of one text column, whose number is the line of the launch. */

INLINE __global uint *offsets_of(struct table_shape shape,
                                 __global const struct placement *placements,
                                 __global const struct text_placement *text_placements,
                                 __global uchar *arena)
{
    return (__global uint *)strip_at(arena, shape,
                                     placements[text_placements[launch_line()].column].values);
}

KERNEL measure_text(struct table_shape shape, uint text_columns,
                    __global const struct placement *placements,
                    __global const struct text_placement *text_placements, __global uchar *arena,
                    __global uint *tile_sizes, uint pitch)
{
    __local uint slots[SCAN_SLOTS];
    if (launch_line() >= text_columns)
        return;
    __global const uint *sizes = offsets_of(shape, placements, text_placements, arena) + 1;
    uint total;
    sum_before(slots, get_global_id(0) < shape.rows ? sizes[get_global_id(0)] : 0, &total, 0);
    if (get_local_id(0) == 0)
        tile_sizes[launch_line() * pitch + get_group_id(0)] = total;
}

/* Even a column without text takes some room, since OpenCL has no empty sub-buffers. */
INLINE uint units_for(uint size, uint alignment)
{
    return (size / alignment + 1) * (alignment / ARENA_UNIT);
}

/* One work-group puts each column's text after the last. */
KERNEL place_text(__global const uint *text_sizes, uint text_columns, uint alignment,
                  __global const struct text_placement *text_placements,
                  __global struct summary *summary)
{
    __local uint slots[SCAN_SLOTS];
    const uint2 part = own_part(text_columns);
    uint units = 0, total;
    for (uint i = part.x; i < part.y; i++)
        units += units_for(text_sizes[i], alignment);
    units = sum_before(slots, units, &total, 0);
    for (uint i = part.x; i < part.y; i++) {
        __global struct column_summary *own = column_summaries(summary) + text_placements[i].column;
        own->text_size = text_sizes[i];
        own->text_unit = units;
        units += units_for(text_sizes[i], alignment);
    }
    if (get_local_id(0) == 0)
        summary->text_units = total;
}

/* The eight bytes at any position; it reads up to 15. */
INLINE ulong load_unaligned(__global const uchar *text, uint position)
{
    __global const ulong *aligned = (__global const ulong *)text + position / 8;
    const uint shift = position % 8 * 8;
    return aligned[0] >> shift | aligned[1] << 1 << (63 - shift);
}

/* Each work-item fills whole words of the output, from however many values meet in them. So a long
 * value is shared by the group, and short ones cost no more than their bytes. */
KERNEL pack_text(struct table_shape shape, uint text_columns,
                 __global const struct placement *placements,
                 __global const struct text_placement *text_placements, __global uchar *arena,
                 __global const uint *tile_starts, uint pitch, __global const uchar *text,
                 __global const uint *sources, __global struct summary *summary)
{
    __local uint slots[SCAN_SLOTS], ends[GROUP_SIZE], displacements[GROUP_SIZE];
    const uint number = launch_line(), item = get_local_id(0), row = get_global_id(0);
    if (number >= text_columns)
        return;
    __global uint *offsets = offsets_of(shape, placements, text_placements, arena);
    const uint size = row < shape.rows ? offsets[row + 1] : 0;
    const uint source = row < shape.rows ? sources[(size_t)number * shape.rows + row] : 0;
    const uint first = tile_starts[number * pitch + get_group_id(0)];
    __global uchar *data =
        at_unit(arena, shape.first_text_unit +
                           column_summaries(summary)[text_placements[number].column].text_unit);
    uint total, start = first + sum_before(slots, size, &total, 0);
    ends[item] = start + size;
    displacements[item] = source - start;
    if (row < shape.rows)
        offsets[row + 1] = start + size;
    if (row == 0)
        offsets[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint end = first + total;
    for (uint word = (first & ~7U) + item * 8; word < end; word += GROUP_SIZE * 8) {
        const uint from = max(word, first), to = min(word + 8, end);
        uint value = 0;
#pragma unroll
        for (uint step = GROUP_SIZE / 2; step; step /= 2)
            value += ends[value + step - 1] <= from ? step : 0;
        ulong bytes = 0;
        for (uint at = from; at < to; value++) {
            const uint count = min(ends[value], to) - at;
            if (count)
                bytes |= (load_unaligned(text, at + displacements[value]) & low_bits(8 * count))
                         << 8 * (at - word);
            at += count;
        }
        if (to - from == 8)
            ((__global ulong *)data)[word / 8] = bytes;
        else /* shared with another group */
            for (uint at = from; at < to; at++)
                data[at] = (uchar)(bytes >> 8 * (at - word));
    }
}
