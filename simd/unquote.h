/* Copies a field without the bytes that only protect another: escapes, and the first of each two
 * quotes. */
#ifndef CSVJET_SIMD_UNQUOTE_H
#define CSVJET_SIMD_UNQUOTE_H

#include "simd/bit_positions.h"
#include "simd/escapes.h"
#include "values/escape_codes.h"

/* Copies the bytes of 64 whose bits are set, and may write 64 in any case. It has no branch, since
 * nothing predicts where the quotes of JSON fall. */
INLINE void squeeze_block(uint8_t *to, const uint8_t *from, uint64_t keep)
{
#if VECTOR_BYTES == 64
    copy_kept(to, from, keep);
#else
    static const uint64_t kept_positions[256] = {FOR_EACH_BYTE(BIT_POSITIONS)};
#pragma GCC unroll 8
    for (size_t at = 0; at < MASK_BITS; at += 8, keep >>= 8) {
        const bytes kept =
            pick_bytes(repeat_table(from + at), (bytes)splat(kept_positions[keep & 255]));
        const uint64_t word = ((words)kept)[0];
        memcpy(to, &word, sizeof word);
        to += __builtin_popcountll(keep & 255);
    }
#endif
}

/* Which bytes of a field are syntax. */
struct syntax {
    uint8_t quote, escape;
    bool doubles_quotes; /* so the text is what lies between a field's quotes */
    bool has_escapes;
    bool escapes_only_markers; /* before any other byte, an escape is text */
    uint32_t database;         /* whose escape codes to decode, or NO_DATABASE */
};

#define HAS_NUMERIC_CODE UINT32_MAX

/* Decodes the `escaped` bytes of a block that has been squeezed. False at a numeric code. */
INLINE bool decode_block(uint8_t *to, uint64_t keep, uint64_t escaped, uint32_t database)
{
    for (; escaped; escaped &= escaped - 1) {
        uint8_t *byte = to + __builtin_popcountll(keep & (escaped - 1) & ~escaped);
        if (starts_numeric_code(database, *byte))
            return false;
        *byte = (uint8_t)escaped_byte(database, *byte);
    }
    return true;
}

/* Returns the size that is left, or HAS_NUMERIC_CODE. */
INLINE uint32_t copy_unquoting(uint8_t *to, const uint8_t *from, uint32_t size,
                               struct syntax syntax)
{
    uint8_t *const start = to;
    uint64_t mid_pair = 0, is_first_escaped = 0;
    for (const uint8_t *end = from + size; from < end; from += MASK_BITS) {
        const uint64_t present = low_bits((size_t)(end - from));
        const uint64_t all_quotes = block_mask(from, syntax.quote);
        uint64_t quotes = syntax.doubles_quotes ? all_quotes & present : 0, dropped = 0,
                 escaped = 0;
        if (syntax.has_escapes) {
            const uint64_t escapes = block_mask(from, syntax.escape);
            dropped = acting_escapes(escapes & present, is_first_escaped);
            escaped = dropped << 1 | is_first_escaped;
            quotes &= ~escaped;
            is_first_escaped = dropped >> 63;
            if (syntax.escapes_only_markers) {
                const uint8_t next = from[MASK_BITS];
                dropped &= (all_quotes | escapes) >> 1 |
                           (uint64_t)(next == syntax.quote || next == syntax.escape) << 63;
            }
        }
        __builtin_prefetch(to + 2048, 1);
        if (!(quotes | dropped | escaped)) {
#pragma GCC unroll 4
            for (size_t at = 0; at < MASK_BITS; at += VECTOR_BYTES)
                store(to + at, load(from + at));
            to += __builtin_popcountll(present);
            continue;
        }
        /* Where there are escapes, quotes are seldom doubled as well. */
        const uint64_t odd = (syntax.has_escapes && !quotes ? 0 : prefix_xor(quotes)) ^ mid_pair;
        const uint64_t keep = present & ~(dropped | (quotes & odd));
        mid_pair = -(odd >> 63);
        squeeze_block(to, from, keep);
        if (syntax.database && !decode_block(to, keep, escaped & keep, syntax.database))
            return HAS_NUMERIC_CODE;
        to += __builtin_popcountll(keep);
    }
    return (uint32_t)(to - start);
}

#endif
