/* Lists set bits without a step for each, for the x86 levels that cannot compress a vector.
 *
 * Every 16 bytes of a vector serve one mask. Byte k finds bit number k, by a binary search of the
 * counts of bits below each of the mask's 16 nibbles. */
#include "simd/bit_positions.h"

enum {
    /* With fewer set bits in the mean mask than this, a step for each costs less. */
    LEAST_DENSE_BITS = 2,
    LEAST_CROWDED_BITS = 15,
    RANKS = 16, /* found at a time */
    /* A search ends at node 16 + nibble, and a nibble is four bits. */
    LISTED_BIAS = 16 * 4
};

/* A byte for each nibble. */
struct nibbles {
    bytes bits_below;
    bytes places; /* where its bits' positions start in `in_nibble` */
};

INLINE bytes find_ranks(struct nibbles nibbles, int first_rank)
{
    /* Node n of the search has the children 2n and 2n + 1. */
    static const uint8_t nodes[16] = {0, 8, 4, 12, 2, 6, 10, 14, 1, 3, 5, 7, 9, 11, 13, 15};
    /* The positions of any nibble's bits stand in a row somewhere in this. */
    static const uint8_t in_nibble[16] = {0, 1, 2, 3, 0, 1, 3, 0, 2, 3, 0, 3};
    const bytes ranks = repeat_table(counting_bytes) + (uint8_t)first_rank;
    const bytes tree = pick_bytes(nibbles.bits_below, repeat_table(nodes));
    bytes node = (bytes){0} + 1;
#pragma GCC unroll 4
    for (int level = 0; level < 4; level++)
        node += node - (bytes)((signed_bytes)(ranks + 1) > (signed_bytes)pick_bytes(tree, node));
    return (bytes)((words)node << 2) +
           look_up(in_nibble, pick_wrapping(nibbles.places - nibbles.bits_below, node) + ranks);
}

typedef uint8_t listed_ranks[MASK_BITS / RANKS][MASK_BITS * RANKS];

/* The even masks of a vector come first in `listed`, and then the odd ones. */
INLINE void rank_masks(bytes masks, listed_ranks listed, size_t at)
{
    static const uint8_t bit_counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    static const uint8_t places[16] = {0, 0, 1, 0, 2, 7, 1, 0, 3, 10, 5, 4, 2, 7, 1, 0};
    const bytes low = masks & 15, high = masks >> 4;
    const bytes high_counts = look_up(bit_counts, high);
    words through = (words)(look_up(bit_counts, low) + high_counts);
#pragma GCC unroll 3
    for (int shift = 8; shift < 64; shift *= 2)
        through += through << shift;
    const struct nibbles lows = {(bytes)(through << 8), look_up(places, low)},
                         highs = {(bytes)through - high_counts, look_up(places, high)};
    const struct nibbles even = {interleave_low(lows.bits_below, highs.bits_below),
                                 interleave_low(lows.places, highs.places)},
                         odd = {interleave_high(lows.bits_below, highs.bits_below),
                                interleave_high(lows.places, highs.places)};
#pragma GCC unroll 4
    for (int rank = 0; rank < MASK_BITS; rank += RANKS) {
        store(listed[rank / RANKS] + at, find_ranks(even, rank));
        store(listed[rank / RANKS] + at + VECTOR_BYTES, find_ranks(odd, rank));
        if (__builtin_expect(!has_high_byte((bytes)through + (uint8_t)(127 - RANKS - rank)), 1))
            break;
    }
}

INLINE void widen_ranks(uint32_t *out, const uint8_t *listed, positions base)
{
#pragma GCC unroll 4
    for (int rank = 0; rank < RANKS; rank += POSITION_LANES)
        store(out + rank, (bytes)(widen_bytes(listed + rank) + base));
}

/* Past RANKS bits in many masks, a table of each byte's bits costs less than a second search. */
static uint32_t *list_crowded(const uint64_t *masks, size_t count, uint32_t base, uint32_t *out)
{
    static const uint64_t listed[256] = {FOR_EACH_BYTE(BIT_POSITIONS)};
    positions bases = (positions){0} + base;
    for (const uint64_t *end = masks + count; masks < end; masks++) {
        uint64_t mask = *masks;
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++, mask >>= 8, bases += 8) {
            const size_t some = mask & 0xff;
#pragma GCC unroll 2
            for (size_t at = 0; at < 8; at += POSITION_LANES)
                store(out + at, (bytes)(widen_bytes((const uint8_t *)&listed[some] + at) + bases));
            out += __builtin_popcountll(some);
        }
    }
    return out;
}

/* `count` is a multiple of LANES, up to MASK_BITS. */
static uint32_t *list_dense(const uint64_t *masks, size_t count, uint32_t base, uint32_t *out,
                            size_t mean_bits)
{
    if (mean_bits >= LEAST_CROWDED_BITS)
        return list_crowded(masks, count, base, out);
    listed_ranks listed;
    for (size_t i = 0; i < count; i += LANES)
        rank_masks(load(masks + i), listed, i * RANKS);
    positions bases = (positions){0} + (base - LISTED_BIAS);
    for (size_t i = 0; i < count; i += LANES) {
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++, bases += MASK_BITS) {
            const size_t at = i * RANKS + lane % 2 * VECTOR_BYTES + lane / 2 * RANKS;
            const size_t bits = (size_t)__builtin_popcountll(masks[i + lane]);
            widen_ranks(out, listed[0] + at, bases);
            for (size_t rank = RANKS; __builtin_expect(rank < bits, 0); rank += RANKS)
                widen_ranks(out + rank, listed[rank / RANKS] + at, bases);
            out += bits;
        }
    }
    return out;
}
