/* Under a grammar file, spans lose their dropped ends and their null token before conversion. The
 * bytes that decide this are fetched one by one, and then tested a vector at a time. */
#include "simd/shuffle.h"

INLINE positions is_bit_set(const uint8_t *fetched, positions at)
{
    static const uint8_t bits[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    return (positions)((widen_bytes(fetched) & (positions)look_up(bits, (bytes)(at & 7))) != 0);
}

static void trim(const uint64_t *dropped, const struct spans *spans, uint32_t *ends)
{
    const struct spans in = *spans;
    const uint8_t *bits = (const uint8_t *)dropped;
    for (size_t first = 0; first < in.count; first += MASK_BITS) {
        const size_t count = in.count - first < MASK_BITS ? in.count - first : MASK_BITS;
        uint32_t *starts = in.starts + first, heads[MASK_BITS], tails[MASK_BITS];
        uint8_t head_bits[MASK_BITS], tail_bits[MASK_BITS];
        for (size_t i = 0; i < count; i += POSITION_LANES) {
            const positions end = (positions)load(in.ends + first + i);
            store(heads + i, (bytes)((positions)load(starts + i) / 8));
            store(tails + i, (bytes)((end + (positions)(end != 0)) / 8));
        }
        for (size_t i = 0; i < count; i += POSITION_LANES) {
            fetch_bytes(head_bits + i, bits, heads + i);
            fetch_bytes(tail_bits + i, bits, tails + i);
        }
        for (size_t i = 0; i < count; i += POSITION_LANES) {
            positions start = (positions)load(starts + i),
                      end = (positions)load(in.ends + first + i);
            start -= is_bit_set(head_bits + i, start) & (positions)(start != end);
            end += is_bit_set(tail_bits + i, end - 1) & (positions)(start != end);
            store(starts + i, (bytes)start);
            store(ends + first + i, (bytes)end);
        }
    }
}

static void empty_nulls(const struct spans *spans, uint8_t token)
{
    const struct spans in = *spans;
    for (size_t first = 0; first < in.count; first += MASK_BITS) {
        const size_t count = in.count - first < MASK_BITS ? in.count - first : MASK_BITS;
        uint32_t *starts = in.starts + first;
        positions is_one_byte[MASK_BITS / POSITION_LANES], any = {0};
        for (size_t i = 0; i < count; i += POSITION_LANES)
            any |= is_one_byte[i / POSITION_LANES] =
                (positions)((positions)load(starts + i) + 1 ==
                            (positions)load(in.ends + first + i));
        if (is_zero((words)any))
            continue;
        uint8_t heads[MASK_BITS];
        for (size_t i = 0; i < count; i += POSITION_LANES)
            fetch_bytes(heads + i, in.text, starts + i);
        for (size_t i = 0; i < count; i += POSITION_LANES) {
            const positions is_token = (positions)(widen_bytes(heads + i) == token);
            store(starts + i, (bytes)((positions)load(starts + i) -
                                      (is_token & is_one_byte[i / POSITION_LANES])));
        }
    }
}
