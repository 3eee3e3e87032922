/* Escapes in the scan of simd/scan_wide.h. An escaped byte is ordinary text, so it is struck from
 * the masks of quotes, delimiters and line feeds, and the rest of the scan need not know of it. */
#ifndef CSVJET_SIMD_SCAN_ESCAPES_H
#define CSVJET_SIMD_SCAN_ESCAPES_H

#include "simd/escapes.h"

struct escapes {
    uint64_t is_next_escaped; /* 1 or 0 */
    uint64_t any;
    uint64_t returns;    /* escaped CRs, which are left to the automaton */
    uint32_t line_feeds; /* that were struck, but still count as lines */
    bool has_struck_returns, ends_in_return;
};

INLINE bool is_after_escape(uint32_t state)
{
    return state == AFTER_ESCAPE || state == AFTER_ESCAPE_IN_QUOTES;
}

/* Returns the escaped bytes of the next block. */
INLINE uint64_t next_escaped(struct escapes *escapes, const uint8_t *block, uint8_t escape)
{
    const uint64_t acting = acting_escapes(block_mask(block, escape), escapes->is_next_escaped);
    const uint64_t escaped = acting << 1 | escapes->is_next_escaped;
    escapes->is_next_escaped = acting >> 63;
    escapes->any |= acting | escaped;
    return escaped;
}

/* Completes a scan whose masks were struck. */
INLINE void note_escapes(const struct dialect *dialect, const struct escapes *escapes,
                         struct scan *scan)
{
    scan->line_ends += escapes->line_feeds;
    scan->after_cr |= escapes->ends_in_return;
    scan->sightings |=
        (escapes->any ? SAW_ESCAPES : 0) | (escapes->has_struck_returns ? SAW_RETURN : 0);
    if (escapes->is_next_escaped && scan->state == IN_QUOTES)
        scan->state = AFTER_ESCAPE_IN_QUOTES;
    else if (escapes->is_next_escaped && !dialect->escapes_in_quotes)
        scan->state = AFTER_ESCAPE;
}

#endif
