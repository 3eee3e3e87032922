/* The logic of simd/scan.h on a whole vector of masks at a time. It serves plain CSV in which every
 * quote counts; on meeting one that is plain text, it leaves the text to that file. */
#include "simd/scan.h"
#include "simd/scan_escapes.h"

enum {
    WIDE_BLOCKS = 64, /* at a time */
    WIDE_STEP = LANES * MASK_BITS
};

/* Element 0 stands for the text before the first block. */
struct class_arrays {
    uint64_t delimiters[1 + WIDE_BLOCKS], quotes[1 + WIDE_BLOCKS];
    uint64_t line_feeds[1 + WIDE_BLOCKS], returns[1 + WIDE_BLOCKS];
};

INLINE words quoted_lanes(words quotes, uint64_t *inside)
{
    static const uint64_t lane_bits[8] = {1, 2, 4, 8, 16, 32, 64, 128};
#pragma GCC unroll 6
    for (int shift = 1; shift < 64; shift *= 2)
        quotes ^= quotes << shift;
    uint64_t odd = ~zero_lanes(quotes >> 63) & low_bits(LANES);
#pragma GCC unroll 3
    for (int shift = 1; shift < LANES; shift *= 2)
        odd ^= odd << shift;
    uint64_t starts_inside = odd << 1 ^ *inside;
    *inside = -(starts_inside >> LANES & 1);
    return quotes ^ (words)((splat(starts_inside) & (words)load(lane_bits)) != 0);
}

/* False, with `scan` unchanged, if a quote is plain text. `count` is a multiple of LANES. */
INLINE bool scan_classes(const struct class_arrays *found, size_t count, bool has_quotes,
                         bool has_returns, struct scan *scan, uint64_t *field_ends,
                         uint64_t *record_ends)
{
    uint64_t inside = scan->state == IN_QUOTES ? UINT64_MAX : 0, counted_masks[WIDE_BLOCKS];
    words plain = {0}, strays = {0}, empty_lines = {0}, returns = {0};
    for (size_t i = 1; i <= count; i += LANES) {
        words line_feeds = (words)load(found->line_feeds + i);
        words own_returns = has_returns ? (words)load(found->returns + i) : splat(0);
        words line_ends = line_feeds | own_returns;
        words separators = line_ends | (words)load(found->delimiters + i);
        words after_return = has_returns ? previous_bits(found->returns + i) : splat(0);
        words after_line_end = after_return | previous_bits(found->line_feeds + i);
        words counted = line_ends & ~(line_feeds & after_return);
        if (has_quotes) {
            words quotes = (words)load(found->quotes + i), quoted = quoted_lanes(quotes, &inside);
            words after_quote = previous_bits(found->quotes + i), was_outside = ~(quoted ^ quotes);
            plain |= quotes & quoted &
                     ~(after_quote | after_line_end | previous_bits(found->delimiters + i));
            strays |= after_quote & was_outside & ~(separators | quotes);
            separators &= ~quoted;
            line_ends &= ~quoted;
        }
        words repeated = line_ends & after_line_end;
        empty_lines |= repeated & counted;
        returns |= own_returns;
        store(counted_masks + i - 1, (bytes)counted);
        store(record_ends + i - 1, (bytes)(line_ends ^ repeated));
        store(field_ends + i - 1, (bytes)(separators ^ repeated));
    }
    if (!is_zero(plain))
        return false;

    scan->line_ends += count_bits(counted_masks, count);
    scan->sightings |= (has_quotes ? SAW_QUOTES : 0) | (is_zero(strays) ? 0 : SAW_STRAY_TEXT) |
                       (is_zero(empty_lines) ? 0 : SAW_EMPTY_LINE) |
                       (is_zero(returns) ? 0 : SAW_RETURN);
    uint64_t line_ends = found->line_feeds[count] | found->returns[count];
    store_carry(scan, (struct carry){.quoted = inside,
                                     .after_separator = found->delimiters[count] >> 63,
                                     .after_line_end = line_ends >> 63,
                                     .after_closing = found->quotes[count] >> 63,
                                     .after_return = found->returns[count] >> 63});
    return true;
}

/* Masks cost more than a search, so `only_searches` makes none for quotes and returns. It then
 * tells whether there are any. */
INLINE bool classify_wide(const struct dialect *dialect, const uint8_t *text, size_t count,
                          bool only_searches, struct class_arrays *found, struct scan *scan)
{
    const uint8_t quote = dialect->quote == NO_BYTE ? '\r' : (uint8_t)dialect->quote;
    const uint8_t delimiter = dialect->delimiter[0];
    bytes all_bits = {0}, searched = {0};
    for (size_t i = 1; i <= count; i += LANES, text += WIDE_STEP) {
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++) {
            const struct block block = load_block(text + lane * MASK_BITS);
            __builtin_prefetch(text + lane * MASK_BITS + READ_AHEAD);
            store_equal_mask(found->delimiters + i + lane, block, delimiter);
            store_equal_mask(found->line_feeds + i + lane, block, '\n');
            all_bits |= or_of_parts(block);
            if (only_searches) {
#pragma GCC unroll 4
                for (size_t part = 0; part < BLOCK_PARTS; part++)
                    searched |= (bytes)((block.parts[part] == quote) | (block.parts[part] == '\r'));
                KEEP_IN_REGISTER(searched);
            } else {
                store_equal_mask(found->quotes + i + lane, block, quote);
                store_equal_mask(found->returns + i + lane, block, '\r');
            }
            /* Or GCC puts off the ORs, and spills the vectors meanwhile. */
            KEEP_IN_REGISTER(all_bits);
        }
    }
    scan->sightings |= has_high_byte(all_bits) ? SAW_NON_ASCII : 0;
    return has_high_byte(searched);
}

/* Where escapes work only in quotes, only quotes are struck. Delimiters and line ends mean nothing
 * there anyway, and outside, a quote that follows an escape is plain text as well. */
INLINE void strike_escaped(const struct dialect *dialect, const uint8_t *text, size_t count,
                           struct class_arrays *found, struct escapes *escapes)
{
    for (size_t i = 1; i <= count; i++, text += MASK_BITS) {
        const uint64_t escaped = next_escaped(escapes, text, (uint8_t)dialect->escape);
        found->quotes[i] &= ~escaped;
        if (dialect->escapes_in_quotes)
            continue;
        escapes->returns |= found->returns[i] & escaped;
        escapes->line_feeds += (uint32_t)__builtin_popcountll(found->line_feeds[i] & escaped);
        found->line_feeds[i] &= ~escaped;
        found->delimiters[i] &= ~escaped;
    }
}

/* Where CR is text. It still ends a physical line, and then an LF after it does not. */
INLINE void strike_returns(size_t count, struct class_arrays *found, struct escapes *escapes)
{
    uint64_t before = found->returns[0];
    found->returns[0] = 0;
    for (size_t i = 1; i <= count; i++) {
        const uint64_t returns = found->returns[i];
        const uint64_t paired = found->line_feeds[i] & (returns << 1 | before >> 63);
        escapes->line_feeds +=
            (uint32_t)(__builtin_popcountll(returns) - __builtin_popcountll(paired));
        found->returns[i] = 0;
        escapes->has_struck_returns |= returns != 0;
        before = returns;
    }
    escapes->ends_in_return = before >> 63;
}

/* `escapes` is NULL for a dialect that has none. */
INLINE bool scan_wide(const struct dialect *dialect, const uint8_t *text, size_t count,
                      struct escapes *escapes, struct scan *scan, uint64_t *field_ends,
                      uint64_t *record_ends)
{
    const struct carry carry = carry_of(scan);
    struct class_arrays found;
    found.delimiters[0] = carry.after_separator << 63;
    found.quotes[0] = carry.after_closing << 63;
    found.line_feeds[0] = carry.after_line_end << 63;
    found.returns[0] = carry.after_return << 63;
    /* A comparison of 64 bytes gives a mask anyway. */
    if (VECTOR_BYTES < 64 && !escapes && !scan->needs_all_masks &&
        !(carry.quoted | carry.after_closing | carry.after_return) &&
        !classify_wide(dialect, text, count, true, &found, scan)) {
        found.quotes[count] = found.returns[count] = 0;
        return scan_classes(&found, count, false, false, scan, field_ends, record_ends);
    }
    scan->needs_all_masks = true;
    classify_wide(dialect, text, count, false, &found, scan);
    if (escapes) {
        if (keeps_returns(dialect))
            strike_returns(count, &found, escapes);
        strike_escaped(dialect, text, count, &found, escapes);
        if (escapes->returns)
            return false;
    }

    words quotes = splat(carry.quoted | carry.after_closing);
    for (size_t i = 1; i <= count; i += LANES)
        quotes |= (words)load(found.quotes + i);
    if (dialect->quote != NO_BYTE && !is_zero(quotes))
        return scan_classes(&found, count, true, true, scan, field_ends, record_ends);
    found.quotes[count] = 0;
    return scan_classes(&found, count, false, true, scan, field_ends, record_ends);
}

static bool scan_wide_escaped(const struct dialect *dialect, const uint8_t *text, size_t count,
                              struct scan *scan, uint64_t *field_ends, uint64_t *record_ends)
{
    struct escapes escapes = {.is_next_escaped = is_after_escape(scan->state)};
    struct scan own = *scan;
    if (escapes.is_next_escaped)
        own.state = scan->state == AFTER_ESCAPE ? IN_FIELD : IN_QUOTES;
    if (!scan_wide(dialect, text, count, &escapes, &own, field_ends, record_ends))
        return false;
    note_escapes(dialect, &escapes, &own);
    *scan = own;
    return true;
}

static void scan_text(const struct grammar *grammar, const uint8_t *text, size_t size,
                      struct scan *scan, uint64_t *field_ends, uint64_t *record_ends)
{
    const struct dialect dialect = grammar->dialect;
    const bool is_plain = grammar->is_plain && scan->state <= AFTER_QUOTE;
    const bool only_adds_escapes = dialect.escape != NO_BYTE && dialect.delimiter_size == 1 &&
                                   !dialect.comment_size && !dialect.spacing;
    while ((is_plain || only_adds_escapes) && !scan->met_plain_quotes && size >= WIDE_STEP) {
        size_t count = size / WIDE_STEP * LANES;
        count = count < WIDE_BLOCKS ? count : WIDE_BLOCKS;
        scan->met_plain_quotes =
            is_plain ? !scan_wide(&dialect, text, count, NULL, scan, field_ends, record_ends)
                     : !scan_wide_escaped(&dialect, text, count, scan, field_ends, record_ends);
        if (scan->met_plain_quotes)
            break;
        text += count * MASK_BITS;
        size -= count * MASK_BITS;
        field_ends += count;
        record_ends += count;
    }
    if (is_plain)
        scan_blocks(grammar, text, size, scan, field_ends, record_ends, true);
    else
        scan_blocks(grammar, text, size, scan, field_ends, record_ends, false);
}
