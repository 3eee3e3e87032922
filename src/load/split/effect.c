/* Following the automaton across text without indexing it. */
#include "load/split/split.h"
#include "schema/automaton.h"

enum {
    SCAN_BYTES = 16 << 10,
    FIRST_SLICE = 64,
    LARGEST_SLICE = 256 << 10,
    TAIL_BYTES = 2 << 10
};

static void find_records(struct scanner scanner, const uint8_t *text, size_t size,
                         struct scan *scan, uint64_t *records)
{
    uint64_t unused[3][SCAN_BYTES / MASK_BITS];
    if (scanner.grammar->is_custom)
        scanner.stages->scan_custom(scanner.grammar, text, size, scan,
                                    (struct masks){unused[0], records, unused[1], unused[2]});
    else
        scanner.stages->scan(scanner.grammar, text, size, scan, unused[0], records);
}

size_t csvjet_find_record_end(struct scanner scanner, const uint8_t *text, size_t size,
                              uint32_t *state)
{
    uint64_t records[SCAN_BYTES / MASK_BITS];
    struct scan scan = {.state = *state};
    for (size_t at = 0, slice = 256; at < size; at += slice, slice *= 2) {
        slice = MIN(MIN(slice, SCAN_BYTES), size - at);
        find_records(scanner, text + at, slice, &scan, records);
        for (size_t i = 0; i < mask_count(slice); i++)
            if (records[i])
                return at + i * MASK_BITS + (size_t)__builtin_ctzll(records[i]);
    }
    *state = scan.state;
    return size;
}

bool csvjet_has_markers(const struct dialect *dialect, const uint8_t *text, size_t size)
{
    return dialect->spans_lines || holds(text, size, dialect->quote) ||
           holds(text, size, dialect->escape);
}

/* For text without quotes or escapes, returns the position after the last line end, or 0. The scan
 * can skip to there: either the text started in quotes and is still in them, or a record starts. */
static size_t shortcut(const struct dialect *dialect, const uint8_t *text, size_t size)
{
    while (size > 1 && !ends_line(dialect, text[size - 1]))
        size--;
    return size > 1 ? size : 0; /* the first byte may be escaped */
}

/* The state after `text`, from `state`. `skipped` is what shortcut returned, or 0. */
static uint32_t advance(struct scanner scanner, uint32_t state, const uint8_t *text, size_t size,
                        size_t skipped)
{
    uint64_t records[SCAN_BYTES / MASK_BITS];
    struct scan scan = {.state = state};
    if (skipped) {
        bool quoted = !scanner.grammar->is_custom &&
                      for_state(scanner.grammar->next[*text], state) == IN_QUOTES;
        scan.state = quoted ? IN_QUOTES : AT_RECORD_START;
    }
    for (size_t at = skipped; at < size; at += SCAN_BYTES)
        find_records(scanner, text + at, MIN(size - at, SCAN_BYTES), &scan, records);
    return scan.state;
}

/* Finds the effect by running the automaton from every start state. The states soon merge into two,
 * inside quotes and outside, so slices start small, and each slice is scanned only once for each
 * state that is still distinct. */
static uint64_t follow_every_state(struct scanner scanner, const uint8_t *text, size_t size,
                                   size_t unmarked)
{
    uint64_t effect = NO_EFFECT;
    for (size_t at = 0, slice = FIRST_SLICE; at < size; at += slice, slice *= 4) {
        slice = MIN(MIN(slice, LARGEST_SLICE), size - at);
        slice = at && at + slice < unmarked ? unmarked - at : slice;
        bool has_markers = at + slice > unmarked &&
                           csvjet_has_markers(&scanner.grammar->dialect, text + at, slice);
        size_t skipped = has_markers ? 0 : shortcut(&scanner.grammar->dialect, text + at, slice);
        uint64_t ends = 0, next = 0;
        uint32_t followed = 0;
        for (uint32_t start = 0; start < STATE_LIMIT; start++) {
            /* State numbers that this grammar does not use are treated as state 0. */
            uint32_t state = for_state(effect, start < scanner.grammar->state_count ? start : 0);
            if (!(followed >> state & 1))
                ends |= (uint64_t)advance(scanner, state, text + at, slice, skipped) << 4 * state;
            followed |= 1U << state;
            next |= (uint64_t)for_state(ends, state) << 4 * start;
        }
        effect = next;
    }
    return effect;
}

uint64_t csvjet_effect_of(struct scanner scanner, const uint8_t *text, size_t size, size_t unmarked)
{
    /* Try the tail alone first. A quote that can only be a closing one leads every start state to
     * the same end state, and then the text before the tail does not matter. */
    for (size_t tail = TAIL_BYTES; unmarked < size && tail < size / 8; tail *= 16) {
        uint64_t effect = follow_every_state(scanner, text + size - tail, tail, 0);
        if (effect == effect_ending_in(for_state(effect, 0)))
            return effect;
    }
    return follow_every_state(scanner, text, size, MIN(unmarked, size));
}
