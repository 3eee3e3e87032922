/* Compact: the masks become an index of field ends, and the text loses its dropped bytes.
 *
 * The index holds positions in that stripped text, where a field starts one byte after the last one
 * ends, and every value is a run of plain bytes. So shuffle knows nothing of dialects. */

/* One work-item's masks, and how many of each thing come before them in its tile. */
struct indexed_word {
    ulong field_ends, record_ends, dropped;
    uint fields_before, records_before, dropped_before;
    uint tile_fields, tile_dropped;
};

INLINE struct indexed_word index_word(__global const ulong2 *masks, __local ulong *slots)
{
    ulong2 stored = masks[get_global_id(0)];
    struct indexed_word word = {stored.x, stored.x & stored.y, ~stored.x & stored.y};
    ulong packed = count_bits(word.field_ends) | count_bits(word.record_ends) << 16 |
                   (ulong)count_bits(word.dropped) << 32;
    ulong total, before = packed_sums_before(slots, packed, &total, 0);
    word.fields_before = (uint)before & 0xffff;
    word.records_before = (uint)before >> 16;
    word.dropped_before = (uint)(before >> 32);
    word.tile_fields = (uint)total & 0xffff;
    word.tile_dropped = (uint)(total >> 32);
    return word;
}

INLINE uint before_tile(__global const uint *counts, uint pitch, uint kind)
{
    return counts[kind * pitch + get_group_id(0)];
}

#define TILE_BYTES (GROUP_SIZE * WORD_BYTES)
/* Entries are gathered in local memory, so that they are written side by side. A tile of fields
 * that average under two bytes has more, and writes the rest as they come. */
#define STAGED_ENTRIES (TILE_BYTES / 2)

/* Also checks that each record has `stride` fields, the last empty if `has_trailing_delimiter`. */
KERNEL compact_fields(__global const ulong2 *masks, __global const uint *counts, uint pitch,
                      uint stride, uint has_trailing_delimiter, __global uint *field_ends,
                      __global struct summary *summary)
{
    __local ulong slots[SCAN_SLOTS];
    __local ushort staged[STAGED_ENTRIES];
    const struct indexed_word word = index_word(masks, slots);
    const uint first_field = before_tile(counts, pitch, COUNT_FIELDS);
    const uint tile_start =
        get_group_id(0) * TILE_BYTES - before_tile(counts, pitch, COUNT_DROPPED);

    uint entry = word.fields_before, start = get_local_id(0) * WORD_BYTES - word.dropped_before;
#pragma unroll
    for (int shift = 0; shift < 64; shift += 32) {
        const uint dropped = (uint)(word.dropped >> shift);
        for (uint left = (uint)(word.field_ends >> shift); left; left &= left - 1, entry++) {
            uint position = start + popcount((left - 1) & ~left & ~dropped);
            if (entry < STAGED_ENTRIES)
                staged[entry] = (ushort)position;
            else
                field_ends[first_field + entry] = tile_start + position;
        }
        start += 32 - popcount(dropped);
    }

    uint expected = (before_tile(counts, pitch, COUNT_RECORDS) + word.records_before) * stride;
    bool is_irregular = false;
    for (ulong left = word.record_ends; left; left &= left - 1) {
        expected += stride;
        is_irregular |=
            first_field + word.fields_before + count_bits(word.field_ends & (left ^ (left - 1))) !=
            expected;
    }
    if (has_trailing_delimiter && word.record_ends) {
        ulong carry = get_global_id(0) ? masks[get_global_id(0) - 1].x >> 63 : 0;
        is_irregular |= (word.record_ends & ~(word.field_ends << 1 | carry)) != 0;
    }
    if (is_irregular)
        raise_bits(&summary->is_irregular, 1);

    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < min(word.tile_fields, (uint)STAGED_ENTRIES); i += GROUP_SIZE)
        field_ends[first_field + i] = tile_start + staged[i];
}

/* For each record: the fields up to its end, and the position after it in the raw text. */
KERNEL compact_records(__global const ulong2 *masks, __global const uint *counts, uint pitch,
                       __global uint2 *records)
{
    __local ulong slots[SCAN_SLOTS];
    const struct indexed_word word = index_word(masks, slots);
    const uint fields = before_tile(counts, pitch, COUNT_FIELDS) + word.fields_before;
    uint record = before_tile(counts, pitch, COUNT_RECORDS) + word.records_before;
    for (ulong left = word.record_ends; left; left &= left - 1)
        records[record++] = (uint2)(fields + count_bits(word.field_ends & (left ^ (left - 1))),
                                    get_global_id(0) * WORD_BYTES + lowest_bit(left) + 1);
}

KERNEL compact_text(__global const ulong2 *masks, __global const uint *counts, uint pitch,
                    TEXT_ARGUMENTS, uint text_size, __global uchar *stripped)
{
    __local ulong slots[SCAN_SLOTS], dropped[GROUP_SIZE];
    __local ushort dropped_before[GROUP_SIZE];
    __local uint4 staged[TILE_BYTES / 16 + 1];
    __local uchar *staged_bytes = (__local uchar *)staged;
    text += text_start;
    const uint item = get_local_id(0), raw_start = get_group_id(0) * TILE_BYTES;
    const uint raw_size = min(text_size - raw_start, (uint)TILE_BYTES);
    const struct indexed_word word = index_word(masks, slots);
    dropped[item] = word.dropped;
    dropped_before[item] = (ushort)word.dropped_before;
    barrier(CLK_LOCAL_MEM_FENCE);

    /* The staged bytes have the alignment of their destination. */
    const uint start = raw_start - before_tile(counts, pitch, COUNT_DROPPED), lead = start % 16;
#pragma unroll 4
    for (uint at = item * 8; at < raw_size; at += GROUP_SIZE * 8) {
        const uint2 eight = ((__global const uint2 *)text)[(raw_start + at) / 8];
        const ulong mask = dropped[at / WORD_BYTES];
        const uint drops = (uint)(mask >> at % WORD_BYTES);
        uint to = lead + at - dropped_before[at / WORD_BYTES] -
                  count_bits(mask & low_bits(at % WORD_BYTES));
#pragma unroll
        for (int i = 0; i < 8; i++)
            if (!(drops >> i & 1))
                staged_bytes[to++] = (uchar)((i < 4 ? eight.x : eight.y) >> 8 * (i % 4));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    /* The first and last 16 bytes may be shared with other tiles. */
    const uint end = lead + raw_size - word.tile_dropped;
    __global uchar *out = stripped + (start - lead);
    for (uint at = item * 16; at < end; at += GROUP_SIZE * 16) {
        if (at >= lead && at + 16 <= end)
            ((__global uint4 *)out)[at / 16] = staged[at / 16];
        else
            for (uint i = max(at, lead); i < min(at + 16, end); i++)
                out[i] = staged_bytes[i];
    }
}

/* After compact_text, for a dump: replaces the n that \n has left with a line feed, and so on. */
KERNEL decode_escapes(__global const ulong2 *masks, __global const uint *counts, uint pitch,
                      TEXT_ARGUMENTS, uint database, __global uchar *stripped,
                      __global struct summary *summary)
{
    __local ulong slots[SCAN_SLOTS];
    text += text_start;
    const struct indexed_word word = index_word(masks, slots);
    uint dropped = before_tile(counts, pitch, COUNT_DROPPED) + word.dropped_before;
    for (ulong left = word.dropped; left; left &= left - 1, dropped++) {
        const uint at = get_global_id(0) * WORD_BYTES + lowest_bit(left);
        if (text[at] != '\\')
            continue;
        if (starts_numeric_code(database, text[at + 1]))
            raise_bits(&summary->needs_cpu, 1);
        stripped[at - dropped] = (uchar)escaped_byte(database, text[at + 1]);
    }
}
