/* Shuffle: what the conversions share. */
#ifndef CSVJET_SIMD_SHUFFLE_H
#define CSVJET_SIMD_SHUFFLE_H

/* For up to MASK_BITS fields. */
INLINE uint64_t non_empty_mask(const uint32_t *starts, const uint32_t *ends, size_t count)
{
    uint64_t empty = 0;
    for (size_t i = 0; i < count; i += POSITION_LANES)
        empty |= zero_positions((positions)(load(ends + i) ^ load(starts + i))) << i;
    return ~empty & low_bits(count);
}

INLINE void fetch_bytes(volatile uint8_t *to, const uint8_t *from, const uint32_t *at)
{
    /* Without `volatile`, GCC joins the bytes with more instructions than the stores take. */
#pragma GCC unroll 16
    for (size_t i = 0; i < POSITION_LANES; i++)
        to[i] = from[at[i]];
}

INLINE words less_than(words a, words b)
{
    return (words)((signed_words)a < (signed_words)b);
}

/* A batch goes to memory that no cache holds, in more streams than the hardware follows. */
INLINE void prepare_to_write(const uint8_t *to)
{
    __builtin_prefetch(to + 1536, 1);
}

enum {
    ROWS_IN_LINE = 8 /* of the cache, at 8 bytes each */
};

INLINE void put_lanes(void *values, size_t row, words vector, uint32_t width)
{
    typedef uint32_t narrowed __attribute__((vector_size(VECTOR_BYTES / 2)));
    uint8_t *to = (uint8_t *)values + row * width;
    if (width == 8) {
        store(to, (bytes)vector);
    } else if (width == 4) {
        narrowed low = __builtin_convertvector(vector, narrowed);
        memcpy(to, &low, sizeof low);
    } else {
        uint64_t wide[LANES];
        store(wide, (bytes)vector);
        for (size_t i = 0; i < LANES; i++) {
            const int64_t extended[2] = {(int64_t)wide[i], (int64_t)wide[i] < 0 ? -1 : 0};
            if (width == 16)
                memcpy(to + i * 16, extended, 16);
            else if (width == 2)
                memcpy(to + i * 2, extended, 2);
            else
                to[i] = (uint8_t)wide[i];
        }
    }
}

INLINE void store_lanes(void *values, size_t row, words vector, uint32_t width)
{
    prepare_to_write((uint8_t *)values + row * width);
    put_lanes(values, row, vector, width);
}

/* Up to MASK_BITS fields, and where their values go. The spans after them are empty, up to
 * MASK_BITS, and the values have room for those too. */
struct group {
    const uint8_t *text;
    const uint32_t *starts, *ends;
    size_t count;
    uint8_t *values;
    uint32_t width;
};

#endif
