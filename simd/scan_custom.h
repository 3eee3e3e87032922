/* Scan for a grammar file. A byte shuffle takes one step of the automaton in a cycle, where a table
 * in memory takes five. The steps are stored as bytes, and those become masks a vector at a time.
 */

enum {
    /* A vector cannot be loaded from narrower stores still in flight, so many are made first. */
    STEP_BYTES = 2 << 10
};

/* Takes a multiple of 64 steps, and writes three more bytes. */
INLINE void take_steps(const struct custom *custom, const uint8_t *text, size_t size,
                       uint32_t state, uint8_t *steps)
{
    bytes step = (bytes){0} + (uint8_t)state;
    for (size_t at = 0; at < size; at += 16) {
#pragma GCC unroll 16
        for (size_t i = at; i < at + 16; i++) {
            step = look_up(custom->steps[text[i]], step);
            const uint32_t first = ((positions)step)[0];
            memcpy(steps + i, &first, sizeof first);
        }
    }
}

struct step_masks {
    uint64_t field_ends, record_ends, dropped, between_records;
    uint64_t line_feeds, returns, non_ascii;
};

INLINE struct step_masks classify_steps(const uint8_t *text, const uint8_t *steps)
{
    struct step_masks found = {0};
#pragma GCC unroll 4
    for (int at = 0; at < MASK_BITS; at += VECTOR_BYTES) {
        const bytes vector = load(text + at), step = load(steps + at);
        found.field_ends |= high_mask((bytes)((words)step << 3)) << at;
        found.record_ends |= high_mask((bytes)((words)step << 2)) << at;
        found.dropped |= high_mask((bytes)((words)step << 1)) << at;
        found.between_records |= equal_mask(step, AT_RECORD_START | IS_DROPPED << STEP_ACTION_SHIFT)
                                 << at;
        found.line_feeds |= equal_mask(vector, '\n') << at;
        found.returns |= equal_mask(vector, '\r') << at;
        found.non_ascii |= high_mask(vector) << at;
    }
    return found;
}

static void scan_custom(const struct grammar *grammar, const uint8_t *text, size_t size,
                        struct scan *scan, struct masks out)
{
    uint8_t steps[STEP_BYTES + sizeof(uint32_t)];
    uint64_t after_return = scan->after_cr, empty_lines = 0, returns = 0, non_ascii = 0,
             invalid = 0;
    uint32_t line_ends = 0;
    for (size_t count; size; text += count, size -= count) {
        count = size < STEP_BYTES ? size : STEP_BYTES;
        take_steps(&grammar->custom, text, mask_count(count) * MASK_BITS, scan->state, steps);
        scan->state = steps[count - 1] % STATE_LIMIT;
        for (size_t at = 0; at < count; at += MASK_BITS) {
            const struct step_masks found = classify_steps(text + at, steps + at);
            const uint64_t present = low_bits(count - at);
            const uint64_t counted =
                (found.returns | (found.line_feeds & ~(found.returns << 1 | after_return))) &
                present;
            *out.field_ends++ = found.field_ends & present;
            *out.record_ends++ = found.record_ends & present;
            *out.dropped++ = found.dropped & ~found.record_ends & present;
            invalid |= *out.invalid++ = found.dropped & found.record_ends & present;
            line_ends += (uint32_t)__builtin_popcountll(counted);
            empty_lines |= found.between_records & counted;
            returns |= found.returns & present;
            non_ascii |= found.non_ascii & present;
            after_return = found.returns >> 63;
        }
        scan->after_cr = text[count - 1] == '\r';
    }
    scan->line_ends += line_ends;
    scan->sightings |= (invalid ? SAW_STRAY_TEXT : 0) | (empty_lines ? SAW_EMPTY_LINE : 0) |
                       (returns ? SAW_RETURN : 0) | (non_ascii ? SAW_NON_ASCII : 0);
}

static void strip(const uint8_t *text, size_t first, size_t end, const struct stripping *stripping)
{
    const struct stripping out = *stripping;
    size_t kept = 0;
    for (size_t mask = first; mask < end; mask++) {
        const uint64_t keep = ~out.dropped[mask];
        out.kept_before[mask] = (uint32_t)kept;
#pragma GCC unroll 4
        for (int at = 0; at < MASK_BITS; at += VECTOR_BYTES)
            kept += copy_kept(out.text + kept, text + mask * MASK_BITS + at,
                              keep >> at & low_bits(VECTOR_BYTES));
    }
}
