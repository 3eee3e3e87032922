/* Scan for a grammar file. The automaton's steps are stored as bytes, and those become masks a
 * vector at a time. Most grammars need a step only for a few special bytes. The others take one for
 * every byte, with a byte shuffle, whose result comes in one cycle where a load's takes five. */

enum {
    /* A vector cannot be loaded from narrower stores still in flight, so many are made first. */
    STEP_BYTES = 2 << 10
};

/* Each of the two fills whole blocks of `steps` and three bytes more, and returns the last state.
 */
INLINE uint32_t take_every_step(const struct custom *custom, const uint8_t *text, size_t size,
                                uint32_t state, uint8_t *steps)
{
    bytes step = (bytes){0} + (uint8_t)state;
    for (size_t at = 0; at < mask_count(size) * MASK_BITS; at += 16) {
#pragma GCC unroll 16
        for (size_t i = at; i < at + 16; i++) {
            step = look_up(custom->steps[text[i]], step);
            const uint32_t first = ((positions)step)[0];
            memcpy(steps + i, &first, sizeof first);
        }
    }
    return steps[size - 1] % STATE_LIMIT;
}

/* `by_low_half` has, for each low half of a byte, a bit for each high half that makes it special.
 */
INLINE uint64_t special_mask(const uint8_t *text, const uint8_t *by_low_half)
{
    static const uint8_t high_bits[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    uint64_t ordinary = 0;
#pragma GCC unroll 4
    for (int at = 0; at < MASK_BITS; at += VECTOR_BYTES) {
        const bytes vector = load(text + at);
        ordinary |=
            equal_mask(look_up(by_low_half, vector & 15) & look_up(high_bits, vector >> 4), 0)
            << at;
    }
    return ~ordinary;
}

INLINE uint32_t take_special_steps(const struct custom *custom, const uint8_t *text, size_t size,
                                   uint32_t state, uint8_t *steps)
{
    uint8_t by_low_half[16] = {0};
    for (uint32_t i = 0; i < custom->special_count; i++)
        by_low_half[custom->specials[i] & 15] |= 1 << (custom->specials[i] >> 4);

    size_t after = 0, step = state;
    for (size_t block = 0; block < size; block += MASK_BITS) {
        memset(steps + block, 0, MASK_BITS);
        for (uint64_t left = special_mask(text + block, by_low_half) & low_bits(size - block); left;
             left &= left - 1) {
            const size_t at = block + (size_t)__builtin_ctzll(left);
            const uint8_t *row = custom->steps[text[at]] + (size_t)(at != after) * STATE_LIMIT;
            __asm__("" : "+r"(row)); /* or finding the row joins the chain from step to step */
            step = row[step % STATE_LIMIT];
            steps[at] = (uint8_t)step;
            after = at + 1;
        }
    }
    return (after == size ? step : custom->steps[ORDINARY_BYTE][step % STATE_LIMIT]) % STATE_LIMIT;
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
        scan->state = grammar->custom.special_count
                          ? take_special_steps(&grammar->custom, text, count, scan->state, steps)
                          : take_every_step(&grammar->custom, text, count, scan->state, steps);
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

INLINE void copy_block(uint8_t *to, const uint8_t *from)
{
#pragma GCC unroll 4
    for (int at = 0; at < MASK_BITS; at += VECTOR_BYTES)
        store(to + at, load(from + at));
}

static void strip(const uint8_t *text, size_t first, size_t end, const struct stripping *stripping)
{
    const struct stripping out = *stripping;
    size_t kept = 0;
    for (size_t mask = first; mask < end; mask++) {
        const uint8_t *block = text + mask * MASK_BITS;
        uint8_t *to = out.text + kept;
        out.kept_before[mask] = (uint32_t)kept;
        kept += (size_t)__builtin_popcountll(~out.dropped[mask]);
        /* What follows each dropped byte is copied over it. */
        copy_block(to, block);
        for (uint64_t left = out.dropped[mask]; left; left &= left - 1) {
            const size_t at = (size_t)__builtin_ctzll(left);
            copy_block(to-- + at, block + at + 1);
        }
    }
}
