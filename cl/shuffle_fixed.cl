/* Writes fixed columns from the sizes and sources that shuffle noted, and checks their limits. A
 * work-group takes GROUP_SIZE rows of one column, and each work-item fills whole words. */

KERNEL pack_fixed(TABLE_ARGUMENTS, __global uchar *statuses,
                  __global const struct fixed_placement *fixed_placements, uint fixed_columns)
{
    __local uint sizes[GROUP_SIZE], starts[GROUP_SIZE];
    text += text_start;
    const uint item = get_local_id(0), row = get_global_id(0), first_row = row - item;
    const bool is_column = launch_line() < fixed_columns;
    const struct fixed_placement own = fixed_placements[is_column ? launch_line() : 0];
    const struct type type = columns[own.column].type;
    uint size = 0, start = 0;
    if (is_column && row < shape.rows) {
        size =
            ((__global const uint *)strip_at(arena, shape, placements[own.column].values))[row + 1];
        start = sources[(size_t)text_placements[own.column].number * shape.rows + row];
    }
    const struct cursor value = {text + start, text + start + size};
    if (size > type.bytes || fixed_fault(type, value)) {
        size = 0;
        atomic_and(bitmap_at(arena, shape, placements[own.column].validity) + row / BITMAP_ROWS,
                   ~(1U << row % BITMAP_ROWS));
        note_bad_value(shape, rows, row, statuses, summary);
    }
    sizes[item] = size;
    starts[item] = start;
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint width = type.bytes;
    const uint end = is_column ? min(shape.rows - first_row, (uint)GROUP_SIZE) * width : 0;
    __global ulong *words =
        (__global ulong *)(strip_at(arena, shape, own.values) + (size_t)first_row * width);
    for (uint at = item * 8; at < end; at += GROUP_SIZE * 8) {
        uint index = at / width, offset = at - index * width;
        ulong bytes = 0;
        for (uint filled = 0; filled < 8; filled += width - offset, offset = 0, index++)
            if (offset < sizes[index])
                bytes |= (load_unaligned(text, starts[index] + offset) &
                          low_bits(8 * (sizes[index] - offset)))
                         << 8 * filled;
        words[at / 8] = bytes;
    }
}
