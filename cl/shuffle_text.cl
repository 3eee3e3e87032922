/* Packs text columns: sizes become offsets, and the values are copied side by side. A work-group
 * takes GROUP_SIZE rows of one text column, whose number is the line of the launch. */

INLINE __global uint *offsets_of(struct table_shape shape,
                                 __global const struct placement *placements,
                                 __global const struct text_placement *text_placements,
                                 __global uchar *arena, uint number)
{
    return (__global uint *)strip_at(arena, shape,
                                     placements[text_placements[number].column].values);
}

/* Loads have so little to do here that their latency would set the pace. So a work-item adds up
 * MEASURED_TILES rows, and a group measures as many tiles. */
KERNEL measure_text(struct table_shape shape, uint text_columns,
                    __global const struct placement *placements,
                    __global const struct text_placement *text_placements, __global uchar *arena,
                    __global uint *tile_sizes, uint pitch)
{
    __local uint sums[GROUP_SIZE];
    const uint number = min(launch_line(), text_columns - 1), item = get_local_id(0);
    __global const uint *sizes = offsets_of(shape, placements, text_placements, arena, number) + 1;
    const uint first = get_global_id(0) * MEASURED_TILES;
    uint sum = 0;
#pragma unroll
    for (uint i = 0; i < MEASURED_TILES; i++)
        sum += first + i < shape.rows ? sizes[first + i] : 0;
    sums[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint tile = get_group_id(0) * MEASURED_TILES + item, count = GROUP_SIZE / MEASURED_TILES;
    if (item >= MEASURED_TILES || tile * GROUP_SIZE >= shape.rows || number != launch_line())
        return;
    sum = 0;
    for (uint i = 0; i < count; i++)
        sum += sums[item * count + i];
    tile_sizes[number * pitch + tile] = sum;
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

/* The four bytes that eight hex digits spell. The low four bits of a digit are its value, and those
 * of a letter, which has bit 6, are 9 less. */
INLINE uint decode_digits(ulong digits)
{
    const ulong values = (digits & 0x0f0f0f0f0f0f0f0f) + (digits >> 6 & 0x0101010101010101) * 9;
    ulong bytes = (values << 4 | values >> 8) & 0x00ff00ff00ff00ff;
    bytes = (bytes | bytes >> 8) & 0x0000ffff0000ffff;
    return (uint)(bytes | bytes >> 16);
}

/* The first `count` of the eight bytes are those of a value, from this position of the text. */
INLINE ulong load_bytes(__global const uchar *text, uint position, uint count, uint is_bytea)
{
    const ulong first = load_unaligned(text, position);
    if (!is_bytea)
        return first;
    return upsample(count > 4 ? decode_digits(load_unaligned(text, position + 8)) : 0U,
                    decode_digits(first));
}

/* A group's values: where each ends in the output, and how far it lies from there in the text. For
 * bytea, whose text is twice as long, that is from twice the position. */
struct values {
    __local const uint *ends, *displacements;
    uint first, end;
    uint is_bytea; /* 1 or 0 */
};

/* Each work-item fills whole words of the output, from however many values meet in them. So a long
 * value is shared, and short ones cost no more than their bytes. */
INLINE void copy_values(struct values values, __global const uchar *text, __global uchar *data,
                        uint worker, uint workers)
{
    for (uint word = (values.first & ~7U) + worker * 8; word < values.end; word += workers * 8) {
        const uint from = max(word, values.first), to = min(word + 8, values.end);
        uint value = 0;
#pragma unroll
        for (uint step = GROUP_SIZE / 2; step; step /= 2)
            value += values.ends[value + step - 1] <= from ? step : 0;
        ulong bytes = 0;
        for (uint at = from; at < to; value++) {
            const uint count = min(values.ends[value], to) - at;
            if (count)
                bytes |= (load_bytes(text, (at << values.is_bytea) + values.displacements[value],
                                     count, values.is_bytea) &
                          low_bits(8 * count))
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

#define PACK_ARGUMENTS                                                                             \
    struct table_shape shape, __global const struct placement *placements,                         \
        __global const struct text_placement *text_placements, __global uchar *arena,              \
        TEXT_ARGUMENTS, __global const uint *sources, __global uint2 *long_tiles,                  \
        __global struct summary *summary
#define DATA_OF(number)                                                                            \
    at_unit(arena, shape.first_text_unit +                                                         \
                       column_summaries(summary)[text_placements[number].column].text_unit)

#define IS_BYTEA_COLUMN(number) ((placements[text_placements[number].column].flags & IS_BYTEA) != 0)

/* A group with more than LONG_TILE_BYTES to copy only lists its column and tile. */
KERNEL pack_text(PACK_ARGUMENTS, uint text_columns, __global const uint *tile_starts, uint pitch)
{
    __local uint slots[SCAN_SLOTS], ends[GROUP_SIZE], displacements[GROUP_SIZE];
    text += text_start;
    const uint number = launch_line(), item = get_local_id(0), row = get_global_id(0);
    if (number >= text_columns)
        return;
    __global uint *offsets = offsets_of(shape, placements, text_placements, arena, number);
    const uint size = row < shape.rows ? offsets[row + 1] : 0;
    const uint source = row < shape.rows ? sources[(size_t)number * shape.rows + row] : 0;
    const uint first = tile_starts[number * pitch + get_group_id(0)];
    __global uchar *data = DATA_OF(number);
    uint total, start = first + sum_before(slots, size, &total, 0);
    ends[item] = start + size;
    const uint is_bytea = IS_BYTEA_COLUMN(number);
    displacements[item] = source - (start << is_bytea);
    if (row < shape.rows)
        offsets[row + 1] = start + size;
    if (row == 0)
        offsets[0] = 0;
    /* With values this short, most work-items would have no word to fill. */
    const bool is_tiny = total <= 4 * GROUP_SIZE && !is_bytea;
    for (uint i = 0; i < (is_tiny ? size : 0); i++)
        data[start + i] = text[source + i];
    barrier(CLK_LOCAL_MEM_FENCE);

    if (total <= LONG_TILE_BYTES && !is_tiny)
        copy_values((struct values){ends, displacements, first, first + total, is_bytea}, text,
                    data, item, GROUP_SIZE);
    else if (item == 0 && !is_tiny)
        long_tiles[atomic_inc(&summary->long_tiles)] = (uint2)(number, get_group_id(0));
}

/* A line of the launch for each listed tile, which all the groups in that line share. */
KERNEL pack_long_text(PACK_ARGUMENTS)
{
    __local uint ends[GROUP_SIZE], displacements[GROUP_SIZE];
    text += text_start;
    const uint number = long_tiles[launch_line()].x, item = get_local_id(0);
    const uint first_row = long_tiles[launch_line()].y * GROUP_SIZE, row = first_row + item;
    __global const uint *offsets = offsets_of(shape, placements, text_placements, arena, number);
    ends[item] = offsets[min(row + 1, shape.rows)];
    const uint is_bytea = IS_BYTEA_COLUMN(number);
    displacements[item] =
        row < shape.rows ? sources[(size_t)number * shape.rows + row] - (offsets[row] << is_bytea)
                         : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    copy_values(
        (struct values){ends, displacements, offsets[first_row], ends[GROUP_SIZE - 1], is_bytea},
        text, DATA_OF(number), get_global_id(0), get_global_size(0));
}
