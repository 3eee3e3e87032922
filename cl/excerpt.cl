/* Copies out the flagged records, with their lines, so that the host can explain them without the
 * chunk's text. */

/* The host's struct excerpt. A size of 0 says that the text did not fit. */
struct device_excerpt {
    uint start, rows_before, line, offset, size;
};

INLINE uint end_of_record_at(__global const uint2 *records, uint count, uint position)
{
    uint low = 0, high = count - 1;
    while (low < high) {
        const uint middle = (low + high) / 2;
        if (records[middle].y > position)
            high = middle;
        else
            low = middle + 1;
    }
    return records[low].y;
}

INLINE uint line_at(__global const uchar *text, __global const uint *tile_lines, uint position)
{
    uint line = tile_lines[position / TILE_BYTES], bytes[16];
    for (uint at = position - position % TILE_BYTES; at < position; at += WORD_BYTES) {
        load_word(bytes, text + at, WORD_BYTES);
        const ulong returns = may_hold(bytes, '\r') ? equal_mask(bytes, '\r') : 0;
        const ulong after_returns = returns << 1 | (at && text[at - 1] == '\r');
        line += count_bits((returns | (equal_mask(bytes, '\n') & ~after_returns)) &
                           low_bits(position - at));
    }
    return line;
}

/* A work-item for each record. Their text follows the last excerpt, in `room` bytes. */
KERNEL excerpt_flagged(TEXT_ARGUMENTS, __global const struct grammar *grammar,
                       __global const uint2 *records, __global const uint *counts, uint pitch,
                       __global const uint2 *flagged, uint count,
                       __global struct device_excerpt *excerpts, uint room,
                       __global struct summary *summary)
{
    text += text_start;
    if (get_global_id(0) >= count)
        return;
    const uint2 own = flagged[get_global_id(0)];
    const uint end = end_of_record_at(records, summary->counts[COUNT_RECORDS], own.x);
    const bool fits = end - own.x <= LONGEST_EXCERPT;
    const uint start = fits ? start_of_record(&grammar->dialect, text, own.x, end - 1) : own.x;
    uint size = fits ? end - start : 0;
    const uint place = atomic_add(&summary->excerpt_bytes, size);
    size = place + size <= room ? size : 0;
    const uint offset = count * sizeof(struct device_excerpt) + place;
    for (uint i = 0; i < size; i++)
        ((__global uchar *)excerpts)[offset + i] = text[start + i];
    excerpts[get_global_id(0)] = (struct device_excerpt){
        own.x, own.y, line_at(text, counts + COUNT_LINE_ENDS * pitch, start), offset, size};
}
