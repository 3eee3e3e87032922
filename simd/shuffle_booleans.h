/* Booleans: true and false in any case, and the spellings that options add. */
#include "simd/compact.h"
#include "simd/shuffle_calendar.h"
#include "values/digit_counts.h"

/* A spelling of up to 8 bytes, as two halves and the bits of each that count. */
struct short_word {
    uint32_t halves[2], masks[2];
    uint32_t size;
    bool truth;
    uint64_t evidence;
};

INLINE struct short_word short_word_of(const void *text, uint32_t size, bool ignores_case)
{
    const uint64_t case_bits = 0x2020202020202020;
    const uint64_t mask = low_bits(8 * (size_t)size) & ~(ignores_case ? case_bits : 0);
    uint64_t word = 0;
    memcpy(&word, text, size);
    word &= mask;
    return (struct short_word){.halves = {(uint32_t)word, (uint32_t)(word >> 32)},
                               .masks = {(uint32_t)mask, (uint32_t)(mask >> 32)},
                               .size = size};
}

/* A longer spelling is left to read_cell, as is one whose quotes or escapes would be undone. */
static size_t list_short_words(const struct column *column, const struct converted *out,
                               struct short_word *listed)
{
    size_t count = 0;
    for (; count < 2; count++) {
        listed[count] = count ? short_word_of("true", 4, true) : short_word_of("false", 5, true);
        listed[count].truth = count;
        listed[count].evidence = SAW_VALUE | (column->families & ~(uint32_t)NOT_BOOL);
    }
    for (uint32_t i = 0; i < out->rules->bool_word_count; i++) {
        const struct bool_word *word = &out->rules->bool_words[i];
        if (word->size > 8 || memchr(word->text, (int)out->dialect->quote, word->size) ||
            memchr(word->text, (int)out->dialect->escape, word->size))
            continue;
        listed[count] = short_word_of(word->text, word->size, false);
        listed[count].truth = word->truth;
        listed[count++].evidence = column->families == NOT_BOOL ? SAW_VALUE : word->evidence;
    }
    return count;
}

static uint64_t convert_booleans(const struct column *column, const struct spans *spans,
                                 const struct converted *out)
{
    enum {
        VECTORS = MASK_BITS / POSITION_LANES
    };
    const struct spans in = *spans;
    struct short_word listed[2 + MOST_BOOL_WORDS];
    const size_t word_count = list_short_words(column, out, listed);
    uint64_t *truths = out->values, seen_words = 0, evidence = 0;
    for (size_t first = 0; first < in.count; first += MASK_BITS) {
        const size_t count = in.count - first < MASK_BITS ? in.count - first : MASK_BITS;
        const uint32_t *starts = in.starts + first, *ends = in.ends + first;
        positions heads[VECTORS], tails[VECTORS], sizes[VECTORS];
        for (size_t i = 0, row = 0; row < count; i++, row += POSITION_LANES) {
            positions quads[4];
            gather_transposed(quads, in.text, starts + row, 1);
            heads[i] = quads[0];
            tails[i] = quads[1];
            sizes[i] = (positions)load(ends + row) - (positions)load(starts + row);
        }
        uint64_t trues = 0, others = low_bits(count);
        /* The added spellings come first, since whoever gives them expects them. */
        for (size_t index = word_count; others && index--;) {
            const struct short_word word = listed[index];
            uint64_t same = 0;
            for (size_t i = 0, row = 0; row < count; i++, row += POSITION_LANES)
                same |= zero_positions(((heads[i] & word.masks[0]) ^ word.halves[0]) |
                                       ((tails[i] & word.masks[1]) ^ word.halves[1]) |
                                       (sizes[i] ^ word.size))
                        << row;
            same &= others;
            others ^= same;
            trues |= word.truth ? same : 0;
            seen_words |= (uint64_t)(same != 0) << index;
        }
        truths[first / MASK_BITS] = trues;
        out->valid[first / MASK_BITS] = others ^ low_bits(count);
        out->deferred[first / MASK_BITS] =
            others ? others & non_empty_mask(starts, ends, count) : 0;
    }
    for (; seen_words; seen_words &= seen_words - 1)
        evidence = join_evidence(evidence, listed[__builtin_ctzll(seen_words)].evidence);
    return evidence;
}
