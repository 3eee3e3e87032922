/* Splitters are keys from a sorted sample. They cut the other keys into bins of about equal size,
 * however those are distributed. Bin i has the keys above splitter i - 1, up to splitter i. There
 * is a bin for each work-item of a group. */

#define BINS GROUP_SIZE
#if BINS > 256
#error "a bin's number must fit a byte"
#endif

/* A binary search visits entries that are a power of two apart, and so would share a bank of local
 * memory. The table therefore has a spare slot before each row of banks. It repeats the splitter
 * before it, so that every splitter follows the one before. With rows of 4: - a b c d, d e f g h.
 */
#define ROW (128 / KEY_BYTES)
#define SLOT_OF(bin) (1 + (bin) + (bin) / ROW)
#define SPLITTER_SLOTS SLOT_OF(BINS)
#define AT_BYTE(type, array, offset)                                                               \
    (*(__local const type *)((__local const char *)(array) + (offset)))

/* A number below `count` that looks random. */
INLINE uint random_below(uint count, uint seed)
{
    uint bits = seed * 0x9e3779b1;
    bits = (bits ^ bits >> 15) * 0x85ebca6b;
    return mul_hi((bits ^ bits >> 13) * 0xc2b2ae35, count);
}

/* A key at random from this work-item's share of `count` keys. */
INLINE KEY sample_own_share(__global const KEY *keys, uint count, uint seed)
{
    const uint item = get_local_id(0);
    return keys[((ulong)item * count + random_below(count, seed + item)) / GROUP_SIZE];
}

/* The splitter of `bin`, from a sorted sample with `each` keys for each bin. A key that would be
 * several splitters gets a bin to itself, by lowering the first: 3 7 7 7 9 becomes 3 6 7 7 9. */
INLINE KEY splitter_from(__local const KEY *sample, uint each, uint bin)
{
    if (bin == BINS - 1)
        return HIGHEST_KEY;
    const uint place = (bin + 1) * each - 1;
    const KEY key = sample[place];
    return key - (key && key == sample[place + each] && (!bin || key != sample[place - each]));
}

/* Each work-item sets the splitter of its bin. */
INLINE void set_splitter(__local KEY *splitters, KEY key)
{
    const uint bin = get_local_id(0);
    splitters[SLOT_OF(bin)] = key;
    if (bin % ROW == ROW - 1)
        splitters[SLOT_OF(bin) + 1] = key;
    /* One more than this is 0, the lowest key of the first bin. */
    if (bin == 0)
        splitters[0] = HIGHEST_KEY;
}

/* The offset in bytes of the slot before the splitter of the key's bin. */
INLINE uint search_splitters(__local const KEY *splitters, KEY key)
{
    uint offset = 0;
    UNROLLED
    for (uint step = BINS / 2; step; step /= 2)
        offset = add_if_below(offset, (step + step / ROW) * KEY_BYTES,
                              AT_BYTE(KEY, splitters + SLOT_OF(step - 1), offset), key);
    return offset;
}

INLINE uint find_bin(__local const KEY *splitters, KEY key)
{
    /* Of every ROW + 1 slots, ROW are bins. This is (slot + 1) * ROW / (ROW + 1) in 16-bit fixed
     * point, with the factor rounded up so that a whole number is never just missed. */
    const uint bins_a_byte = 65536 * ROW / (ROW + 1) / KEY_BYTES + 1;
    return (search_splitters(splitters, key) * bins_a_byte + 65536 * ROW / (ROW + 1)) >> 16;
}
