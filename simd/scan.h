/* Scan: 64 bytes at a time become masks, and integer logic on those finds the field ends.
 *
 * Blocks with an escape, a comment or part of a longer delimiter go through the automaton. */

struct classes {
    uint64_t delimiters, quotes, line_feeds, returns, escapes, comments, spaces;
    bytes all_bits;
};

/* The automaton's state, as the last bit of the previous block's masks. */
struct carry {
    uint64_t quoted; /* all ones, or zero */
    uint64_t after_separator, after_line_end, after_closing, after_return;
};

INLINE struct classes classify(const struct dialect *dialect, const uint8_t *text, bool is_plain)
{
    const struct block block = load_block(text);
    struct classes found = {.delimiters = equal_in_block(block, dialect->delimiter[0]),
                            .quotes = equal_in_block(block, (uint8_t)dialect->quote),
                            .line_feeds = equal_in_block(block, '\n'),
                            .returns = equal_in_block(block, '\r'),
                            .all_bits = or_of_parts(block)};
    if (is_plain)
        return found;
    if (dialect->escape != NO_BYTE)
        found.escapes = equal_in_block(block, (uint8_t)dialect->escape);
    if (dialect->comment_size)
        found.comments = equal_in_block(block, dialect->comment[0]);
    if (dialect->spacing)
        found.spaces = equal_in_block(block, ' ');
    if (dialect->spacing == WHITESPACE)
        found.delimiters = found.spaces |= equal_in_block(block, '\t');
    return found;
}

INLINE struct carry carry_of(const struct scan *scan)
{
    return (struct carry){.quoted = scan->state == IN_QUOTES ? UINT64_MAX : 0,
                          .after_separator = scan->state <= AT_FIELD_START,
                          .after_line_end = scan->state == AT_RECORD_START,
                          .after_closing = scan->state == AFTER_QUOTE,
                          .after_return = scan->after_cr};
}

INLINE void store_carry(struct scan *scan, struct carry carry)
{
    scan->after_cr = (uint32_t)carry.after_return;
    scan->state = carry.quoted            ? IN_QUOTES
                  : carry.after_closing   ? AFTER_QUOTE
                  : carry.after_line_end  ? AT_RECORD_START
                  : carry.after_separator ? AT_FIELD_START
                                          : IN_FIELD;
}

/* The bytes from each opening quote up to its closing one. Counting quotes is right as long as each
 * opening one starts a field or doubles a closing one. The first that does neither is plain text,
 * so it is struck from `quotes` and the rest are counted again. */
INLINE uint64_t find_quoted(uint64_t *quotes, uint64_t separators, struct carry carry)
{
    for (;;) {
        uint64_t quoted = prefix_xor(*quotes) ^ carry.quoted;
        uint64_t may_open =
            ((separators | *quotes) & ~quoted) << 1 | carry.after_separator | carry.after_closing;
        uint64_t plain = *quotes & quoted & ~may_open;
        if (!plain)
            return quoted;
        *quotes ^= plain & -plain;
    }
}

/* What the blocks so far held, as masks to be tested once at the end. */
struct scan_tally {
    uint64_t quotes, strays, empty_lines, returns;
    uint32_t line_ends;
};

/* The runs of spaces that start a field. Adding a run's first bit to it carries through the run and
 * clears it, and leaves other runs as they are:
 *
 *     text     a,  b c
 *     spaces   0011010
 *     first    0010000
 *     skipped  0011000 */
INLINE uint64_t find_skipped(uint64_t spaces, uint64_t separators, struct carry carry)
{
    const uint64_t first = spaces & (separators << 1 | carry.after_separator);
    return (spaces & ~(spaces + first)) | first;
}

INLINE void scan_masks(struct classes found, int last, struct carry *carry,
                       struct scan_tally *tally, uint64_t *field_ends, uint64_t *record_ends)
{
    uint64_t present = UINT64_MAX >> (63 - last);
    uint64_t line_ends = (found.line_feeds | found.returns) & present;
    uint64_t separators = (found.delimiters & present) | line_ends, quotes = found.quotes & present;
    uint64_t counted = line_ends & ~(found.line_feeds & (found.returns << 1 | carry->after_return));
    tally->line_ends += (uint32_t)__builtin_popcountll(counted);
    /* A field starts after a skipped space as after a delimiter, but none ends there. */
    const uint64_t skipped = find_skipped(found.spaces & present, separators, *carry);
    separators |= skipped;

    if (quotes | carry->quoted | carry->after_closing) {
        uint64_t quoted = find_quoted(&quotes, separators, *carry), closing = quotes & ~quoted;
        tally->strays |= (closing << 1 | carry->after_closing) & ~(separators | quotes) & present;
        tally->quotes |= quoted;
        separators &= ~quoted;
        line_ends &= ~quoted;
        carry->quoted = -(quoted >> last & 1);
        carry->after_closing = closing >> last & 1;
    }
    /* The LF of a CRLF, and empty lines. */
    uint64_t repeated = line_ends & (line_ends << 1 | carry->after_line_end);
    tally->empty_lines |= repeated & counted;
    tally->returns |= found.returns & present;
    *record_ends = line_ends ^ repeated;
    *field_ends = separators & ~(repeated | skipped);
    carry->after_separator = separators >> last & 1;
    carry->after_line_end = line_ends >> last & 1;
    carry->after_return = found.returns >> last & 1;
}

INLINE bool needs_automaton(const struct dialect *dialect, const struct classes *found,
                            const struct scan *scan)
{
    uint64_t line_starts = (found->line_feeds | found->returns) << 1 | 1;
    return scan->state > AFTER_QUOTE || found->escapes ||
           (found->returns && keeps_returns(dialect)) || (found->comments & line_starts) ||
           (dialect->delimiter_size > 1 && found->delimiters);
}

INLINE void scan_blocks(const struct grammar *grammar, const uint8_t *text, size_t size,
                        struct scan *scan, uint64_t *field_ends, uint64_t *record_ends,
                        bool is_plain)
{
    const struct dialect dialect = grammar->dialect;
    const uint64_t has_quote = dialect.quote == NO_BYTE ? 0 : UINT64_MAX;
    struct carry carry = carry_of(scan);
    struct scan_tally tally = {0};
    bytes all_bits = {0};
    for (; size; text += MASK_BITS, field_ends++, record_ends++) {
        struct classes found = classify(&dialect, text, is_plain);
        found.quotes &= has_quote;
        if (!is_plain && needs_automaton(&dialect, &found, scan)) {
            size_t count = size < MASK_BITS ? size : MASK_BITS;
            csvjet_scan_block(grammar, text, count, scan, field_ends, record_ends);
            carry = carry_of(scan);
            size -= count;
            continue;
        }
        if (size >= MASK_BITS) {
            scan_masks(found, MASK_BITS - 1, &carry, &tally, field_ends, record_ends);
            all_bits |= found.all_bits;
            size -= MASK_BITS;
        } else {
            scan_masks(found, (int)size - 1, &carry, &tally, field_ends, record_ends);
            while (size)
                all_bits[0] |= text[--size];
        }
        if (!is_plain)
            store_carry(scan, carry);
    }
    if (is_plain)
        store_carry(scan, carry);
    scan->line_ends += tally.line_ends;
    scan->sightings |= (tally.quotes ? SAW_QUOTES : 0) | (tally.strays ? SAW_STRAY_TEXT : 0) |
                       (tally.empty_lines ? SAW_EMPTY_LINE : 0) | (tally.returns ? SAW_RETURN : 0) |
                       (has_high_byte(all_bits) ? SAW_NON_ASCII : 0);
}
