/* Copies a chunk out of a caller's buffer, where it starts at any byte, to the aligned start that the
 * scan needs. Drivers copy far slower when the two ends are not aligned alike. A work-item writes 16
 * bytes, from the three aligned words that hold them. */
KERNEL align_text(__global const uchar *source, ulong offset, uint size, __global uchar *text)
{
    const uint start = get_global_id(0) * ALIGNED_BYTES, shift = 8 * (uint)(offset % 8);
    if (start + ALIGNED_BYTES + 8 > size) { /* the last word might lie past the buffer's end */
        for (uint at = start; at < min(start + ALIGNED_BYTES, size); at++)
            text[at] = source[offset + at];
        return;
    }
    __global const ulong *words = (__global const ulong *)source + (offset + start) / 8;
    const ulong2 low = (ulong2)(words[0], words[1]), high = (ulong2)(low.y, words[2]);
    *(__global ulong2 *)(text + start) = low >> shift | high << 1 << (63 - shift);
}
