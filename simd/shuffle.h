/* Shuffle: what the conversions share. Each takes one field to a 64-bit lane. */
#ifndef CSVJET_SIMD_SHUFFLE_H
#define CSVJET_SIMD_SHUFFLE_H

/* A vector of fields, and what became of them. */
struct fields {
    const uint8_t *text;
    const uint32_t *starts, *ends;
    words sizes;
};

struct lanes {
    words values;
    words faults; /* non-zero where a field lacks the common spelling */
};

INLINE words less_than(words a, words b)
{
    return (words)((signed_words)a < (signed_words)b);
}

INLINE words equal_bytes(words vector, uint8_t byte)
{
    return (words)((bytes)vector == byte);
}

/* Eight digits, each 0 to 9 and the first in the lowest byte, as a number. */
INLINE words digits_value(words digits)
{
    words pairs = weigh_pairs(digits, splat(0x010a010a010a010a));
    words halves = weigh_quads(pairs, splat(0x0001006400010064));
    return multiply_low(halves, splat(10000)) + (halves >> 32);
}

INLINE void store_lanes(void *values, size_t row, words vector, uint32_t width)
{
    typedef uint32_t narrowed __attribute__((vector_size(VECTOR_BYTES / 2)));
    uint8_t *to = (uint8_t *)values + row * width;
    /* A batch goes to memory that no cache holds, in more streams than the hardware follows. */
    __builtin_prefetch(to + 512, 1);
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

/* `state` is the conversion's own. */
typedef struct lanes lanes_fn(struct fields fields, void *state);

INLINE void convert_all(const struct spans *spans, const struct converted *out, uint32_t width,
                        lanes_fn *convert, void *state)
{
    const struct spans in = *spans;
    void *values = out->values;
    for (size_t first = 0; first < in.count; first += MASK_BITS) {
        size_t count = in.count - first < MASK_BITS ? in.count - first : MASK_BITS;
        uint64_t valid = 0, empty = 0;
        for (size_t i = 0; i < count; i += LANES) {
            struct fields fields = {in.text, in.starts + first + i, in.ends + first + i, {0}};
            fields.sizes = widen(fields.ends) - widen(fields.starts);
            struct lanes lanes = convert(fields, state);
            store_lanes(values, first + i, lanes.values & (words)(lanes.faults == 0), width);
            valid |= zero_lanes(lanes.faults) << i;
            empty |= zero_lanes(fields.sizes) << i;
        }
        out->valid[first / MASK_BITS] = valid & low_bits(count);
        out->deferred[first / MASK_BITS] = ~(valid | empty) & low_bits(count);
    }
}

#endif
