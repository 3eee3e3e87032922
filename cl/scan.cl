/* Scan: each work-item turns 64 bytes into masks of field ends, record ends and dropped bytes.
 *
 * It runs twice. The first launch takes every tile to start in state 0, and also finds its effect.
 * Once the effects are folded, the second does again only the tiles that start in another state.
 *
 * The three masks exclude each other but for record ends, so they are stored as two: x has the
 * field ends, and y has the record ends and the dropped bytes. */

struct word {
    ulong field_ends, record_ends, dropped;
    uint line_ends;
    bool has_stray_text, raises_doubt, has_empty_line;
};

/* The top bit of each byte, as four bits. */
INLINE uint gather_top_bits(uint bytes)
{
    return (bytes & 0x80808080) * 0x00204081 >> 28;
}

INLINE ulong equal_mask(const uint *text, uint byte)
{
    uint halves[2] = {0, 0};
#pragma unroll
    for (int i = 0; i < 16; i++) {
        uint difference = text[i] ^ byte * 0x01010101;
        halves[i / 8] |= gather_top_bits(~(((difference & 0x7f7f7f7f) + 0x7f7f7f7f) | difference))
                         << 4 * (i % 8);
    }
    return upsample(halves[1], halves[0]);
}

/* Whether any byte may be this one; much cheaper than its mask. */
INLINE bool may_hold(const uint *text, uint byte)
{
    uint borrows = 0;
#pragma unroll
    for (int i = 0; i < 16; i++) {
        uint difference = text[i] ^ byte * 0x01010101;
        borrows |= (difference - 0x01010101) & ~difference;
    }
    return borrows & 0x80808080;
}

INLINE void load_word(uint *text, __global const uchar *from, uint size)
{
#pragma unroll
    for (int i = 0; i < 4; i++) {
        uint4 four = size ? ((__global const uint4 *)from)[i] : (uint4)(0);
        text[4 * i] = four.x;
        text[4 * i + 1] = four.y;
        text[4 * i + 2] = four.z;
        text[4 * i + 3] = four.w;
    }
}

INLINE ulong non_ascii_mask(const uint *word, uint size)
{
    uint all_bits = 0;
#pragma unroll
    for (int i = 0; i < 16; i++)
        all_bits |= word[i];
    if (!(all_bits & 0x80808080))
        return 0;
    ulong high = 0;
#pragma unroll
    for (int i = 0; i < 16; i++)
        high |= (ulong)gather_top_bits(word[i]) << 4 * i;
    return high & low_bits(size);
}

/* Checks the characters that start in the word at `start`, and that any which ends in it started
 * before. `high` is its non_ascii_mask. */
INLINE bool are_characters(ulong high, __global const uchar *text, uint start, uint text_size)
{
    while (high) {
        uint first = start + lowest_bit(high), lead = first;
        while (first == start && lead && lead + 3 > start && is_continuation(text[lead]))
            lead--;
        struct cursor character = {text + lead, text + text_size};
        uint end = lead + character_size(character);
        if (end <= first)
            return false;
        high &= ~low_bits(end - start);
    }
    return true;
}

INLINE void check_utf8(const uint *word, __global const uchar *text, uint start, uint size,
                       uint text_size, __global struct summary *summary)
{
    const ulong high = non_ascii_mask(word, size);
    if (!high)
        return;
    raise_bits(&summary->has_non_ascii, 1);
    if (!are_characters(high, text, start, text_size))
        raise_bits(&summary->has_invalid_utf8, 1);
}

INLINE void look_for_dump(__global const struct grammar *grammar, const uint *word,
                          __global const uchar *text, uint start, uint text_size,
                          __global struct summary *summary)
{
    if (!(grammar->guesses.kinds & MAY_BE_DUMP) || !may_hold(word, '\\'))
        return;
    const ulong followed = low_bits(sub_sat(text_size, start + 1));
    for (ulong left = equal_mask(word, '\\') & followed; left; left &= left - 1)
        if (hints_at_dump(&grammar->dialect, text, start + lowest_bit(left)))
            raise_bits(&summary->has_dump_escapes, 1);
}

/* A tile has at most 2^14 of anything, so four counts add up in one word. */
INLINE ulong pack_counts(struct word word)
{
    return count_bits(word.field_ends) | count_bits(word.record_ends) << 16 |
           (ulong)(count_bits(word.dropped) | word.line_ends << 16) << 32;
}

INLINE void store_word(struct word word, __global ulong2 *masks, __global uint *counts, uint pitch,
                       __local ulong *slots)
{
    masks[get_global_id(0)] = (ulong2)(word.field_ends, word.record_ends | word.dropped);
    __global uint *own = counts + get_group_id(0);
    if (get_local_id(0) == 0)
        own[COUNT_STRAY_TEXT * pitch] = own[COUNT_DOUBTS * pitch] = own[COUNT_EMPTY_LINES * pitch] =
            0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (word.has_stray_text)
        atomic_or(own + COUNT_STRAY_TEXT * pitch, 1);
    if (word.raises_doubt)
        atomic_or(own + COUNT_DOUBTS * pitch, 1);
    if (word.has_empty_line)
        atomic_or(own + COUNT_EMPTY_LINES * pitch, 1);
    ulong total;
    packed_sums_before(slots, pack_counts(word), &total, 0);
    if (get_local_id(0) <= COUNT_LINE_ENDS)
        own[get_local_id(0) * pitch] = (uint)(total >> 16 * get_local_id(0)) & 0xffff;
}

/* Notes whether judge_records must look at the records for evidence against the guesses.
 * `line_ends` are all the word's, quoted or not. */
INLINE void note_doubts(__global const struct grammar *grammar, const uint *bytes,
                        struct word *word, ulong line_ends, __global const uchar *text, uint start)
{
    const uint kinds = grammar->guesses.kinds, size = grammar->guesses.header_size;
    word->raises_doubt |=
        (kinds & GUESSED_ONE_LINE_QUOTES) && (line_ends & ~(word->record_ends | word->dropped));
    word->has_stray_text |= (kinds & GUESSED_NO_QUOTE) && may_hold(bytes, '"');
    for (ulong left = size ? word->record_ends : 0; left; left &= left - 1) {
        const uint end = start + lowest_bit(left);
        if (end < size || text[end - 1] != grammar->guesses.header_last_byte)
            continue;
        /* The record would start after a line end, or the last byte of a byte-order mark. */
        const uint before = end > size ? text[end - size - 1] : '\n';
        const struct cursor record = {text + end - size, text + end};
        word->raises_doubt |= (is_line_end(before) || before == 0xbf) &&
                              (size > LONGEST_WALK || is_header_copy(&grammar->guesses, record));
    }
}

/* ---- Plain CSV, by the same mask logic as simd/scan.h ---- */

/* With the byte before a word in view, these tell the automaton's states apart. */
enum plain_state {
    OUTSIDE,
    INSIDE,
    AFTER_CLOSING,
    PLAIN_STATES
};

INLINE ulong prefix_xor(ulong mask)
{
#pragma unroll
    for (int shift = 1; shift < 64; shift *= 2)
        mask ^= mask << shift;
    return mask;
}

/* Strikes the quotes that are plain text from `quotes`. */
INLINE ulong find_quoted(ulong *quotes, ulong separators, bool after_separator, uint state)
{
    for (;;) {
        ulong quoted = prefix_xor(*quotes) ^ (state == INSIDE ? ~(ulong)0 : 0);
        ulong may_open =
            ((separators | *quotes) & ~quoted) << 1 | (after_separator || state == AFTER_CLOSING);
        ulong plain = *quotes & quoted & ~may_open;
        if (!plain)
            return quoted;
        *quotes ^= plain & (0 - plain);
    }
}

INLINE ulong plain_effect(ulong quotes, ulong separators, bool after_separator, bool after_quote)
{
    if (!quotes && !after_quote)
        return NO_EFFECT;
    uint effect = 0;
    for (uint state = 0; state < (after_quote ? PLAIN_STATES : AFTER_CLOSING); state++) {
        ulong counted = quotes, quoted = find_quoted(&counted, separators, after_separator, state);
        effect |= (quoted >> 63 ? INSIDE : counted >> 63 ? AFTER_CLOSING : OUTSIDE) << 4 * state;
    }
    return effect;
}

KERNEL scan_plain(TEXT_ARGUMENTS, uint text_size, __global const struct grammar *grammar,
                  __global const uchar *start_states, uint is_redo, __global ulong *effects,
                  __global ulong2 *masks, __global uint *counts, uint pitch,
                  __global struct summary *summary)
{
    __local ulong slots[SCAN_SLOTS];
    text += text_start;
    const uint tile_state = is_redo ? start_states[get_group_id(0)] : OUTSIDE;
    if (is_redo && tile_state == OUTSIDE)
        return;
    const uint start = get_global_id(0) * WORD_BYTES, size = min(sub_sat(text_size, start), 64U);
    const uint delimiter = grammar->dialect.delimiter[0], quote = grammar->dialect.quote;
    const uint before = start && size ? text[start - 1] : '\n';
    const ulong present = low_bits(size);
    uint bytes[16];
    load_word(bytes, text + start, size);
    ulong returns = may_hold(bytes, '\r') ? equal_mask(bytes, '\r') & present : 0;
    ulong quotes =
        quote != NO_BYTE && may_hold(bytes, quote) ? equal_mask(bytes, quote) & present : 0;
    ulong line_feeds = equal_mask(bytes, '\n') & present, line_ends = line_feeds | returns;
    ulong separators = (equal_mask(bytes, delimiter) & present) | line_ends;
    if (!is_redo) {
        check_utf8(bytes, text, start, size, text_size, summary);
        look_for_dump(grammar, bytes, text, start, text_size, summary);
    }

    const bool after_separator = before == delimiter || is_line_end(before);
    ulong effect = plain_effect(quotes, separators, after_separator, before == quote), tile_effect;
    uint state = for_state(effect_before(slots, effect, &tile_effect, PLAIN_STATES), tile_state);
    if (get_local_id(0) == 0)
        effects[get_group_id(0)] = tile_effect;

    struct word word = {0};
    ulong counted = line_ends & ~(line_feeds & (returns << 1 | (before == '\r')));
    word.line_ends = count_bits(counted);
    if (quotes || state != OUTSIDE) {
        ulong quoted = find_quoted(&quotes, separators, after_separator, state);
        word.dropped = quotes & ~quoted;
        word.has_stray_text = ((word.dropped << 1 | (state == AFTER_CLOSING)) &
                               ~(separators | quotes) & present) != 0;
        separators &= ~quoted;
        line_ends &= ~quoted;
    }
    ulong repeated = line_ends & (line_ends << 1 | (state == OUTSIDE && is_line_end(before)));
    if (grammar->dialect.database)
        repeated &= ~counted;
    word.has_empty_line = (repeated & counted) != 0;
    word.dropped |= repeated;
    word.record_ends = line_ends ^ repeated;
    word.field_ends = separators ^ repeated;
    note_doubts(grammar, bytes, &word, line_feeds | returns, text, start);
    store_word(word, masks, counts, pitch, slots);
}

/* ---- Any dialect, by running the automaton from every state ---- */

/* Every work-item must call it. */
INLINE void load_automaton(__global const struct grammar *grammar, __local ulong *next,
                           __local ulong *actions)
{
    for (uint byte = get_local_id(0); byte < 256; byte += GROUP_SIZE) {
        next[byte] = grammar->next[byte];
        actions[byte] = grammar->actions[byte];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* `state` is that before the byte. */
INLINE void note_step(struct word *word, ulong bit, uint action, __global const uchar *text,
                      uint at, uint byte, uint state)
{
    word->field_ends |= action & ENDS_FIELD ? bit : 0;
    word->record_ends |= action & ENDS_RECORD ? bit : 0;
    word->dropped |= action & IS_DROPPED ? bit : 0;
    if (is_line_end(byte) && !(byte == '\n' && at && text[at - 1] == '\r')) {
        word->line_ends++;
        word->has_empty_line |= state == AT_RECORD_START;
    }
}

/* What the automaton cannot know of a byte that starts a dump's field, since it depends on a
 * neighbour. */
INLINE uint action_in_dump(__global const struct dialect *dialect, __global const uchar *text,
                           uint at, uint state, uint action)
{
    if (state == AT_RECORD_START && ends_line(dialect, text[at]))
        return start_of_record(dialect, text, at, at + 1) == at ? ENDS_FIELD | ENDS_RECORD : action;
    /* decode_escapes looks at dropped escapes. The byte that it leaves needs no marker. */
    return has_escape_codes(dialect) && text[at] == dialect->escape &&
                   is_escape_code(dialect->database, text[at + 1])
               ? IS_DROPPED
               : action;
}

KERNEL scan_general(TEXT_ARGUMENTS, uint text_size, __global const struct grammar *grammar,
                    __global const uchar *start_states, uint is_redo, __global ulong *effects,
                    __global ulong2 *masks, __global uint *counts, uint pitch,
                    __global struct summary *summary)
{
    __local ulong slots[SCAN_SLOTS], next[256], actions[256];
    text += text_start;
    const uint tile_state = is_redo ? start_states[get_group_id(0)] : AT_RECORD_START;
    if (is_redo && tile_state == AT_RECORD_START)
        return;
    load_automaton(grammar, next, actions);
    const uint start = get_global_id(0) * WORD_BYTES, size = min(sub_sat(text_size, start), 64U);
    const uint state_count = grammar->state_count;
    uint bytes[16];
    load_word(bytes, text + start, size);
    if (!is_redo) {
        check_utf8(bytes, text, start, size, text_size, summary);
        look_for_dump(grammar, bytes, text, start, text_size, summary);
    }

    /* Most bytes have one row in common, and a second of those in succession changes nothing. */
    const ulong line_ends = (equal_mask(bytes, '\n') | equal_mask(bytes, '\r')) & low_bits(size);
    ulong special = line_ends;
    if (grammar->dialect.spacing)
        special |= equal_mask(bytes, ' ') | equal_mask(bytes, '\t');
    special |= equal_mask(bytes, grammar->dialect.quote & 255);
    special |= equal_mask(bytes, grammar->dialect.escape & 255);
    for (uint i = 0; i < grammar->dialect.delimiter_size + grammar->dialect.comment_size; i++) {
        uint past = i - grammar->dialect.delimiter_size;
        special |=
            equal_mask(bytes, i < grammar->dialect.delimiter_size ? grammar->dialect.delimiter[i]
                                                                  : grammar->dialect.comment[past]);
    }
    const ulong stepped = (special | special << 1 | 1) & low_bits(size);
    ulong effect = NO_EFFECT, tile_effect;
    for (ulong left = stepped; left; left &= left - 1)
        effect = compose(effect, next[text[start + lowest_bit(left)]], state_count);
    uint state = for_state(effect_before(slots, effect, &tile_effect, state_count), tile_state);
    if (get_local_id(0) == 0)
        effects[get_group_id(0)] = tile_effect;

    struct word word = {0};
    for (ulong left = stepped; left; left &= left - 1) {
        const ulong bit = left & (0 - left);
        const uint at = start + lowest_bit(left), byte = text[at];
        uint action = for_state(actions[byte], state);
        if ((action & IS_DROPPED) && is_plain_escape(&grammar->dialect, byte, text[at + 1]))
            action = 0;
        if (grammar->dialect.database && state <= AT_FIELD_START)
            action = action_in_dump(&grammar->dialect, text, at, state, action);
        note_step(&word, bit, action, text, at, byte, state);
        if (action & IS_STRAY) {
            struct cursor rest = {text + at, text + text_size};
            word.has_stray_text |= !starts_with_delimiter(&grammar->dialect, rest);
        }
        state = for_state(next[byte], state);
    }
    /* Between spaces, a record's last field may be none, which only judge_records can tell. */
    word.raises_doubt = grammar->dialect.spacing == WHITESPACE;
    note_doubts(grammar, bytes, &word, line_ends, text, start);
    store_word(word, masks, counts, pitch, slots);
}

/* After a scan of text that may end anywhere. Unless the input ends there too, the last byte cannot
 * end a chunk, since an LF may follow it unseen. Only the tiles from the last record end but one do
 * any work, and if cuts are preferred at multiples of `step`, those of the last eighth. */
KERNEL find_last_cut(TEXT_ARGUMENTS, uint text_size, __global const ulong2 *masks,
                     __global const uint *counts, uint pitch, uint step, uint phase,
                     uint ends_input, __global struct summary *summary)
{
    text += text_start;
    const uint start = get_global_id(0) * WORD_BYTES, next_tile = get_group_id(0) + 1;
    const uint records = summary->counts[COUNT_RECORDS];
    const bool may_be_last =
        next_tile == get_num_groups(0) || counts[COUNT_RECORDS * pitch + next_tile] + 1 >= records;
    const bool may_be_preferred = step && start + WORD_BYTES > text_size - text_size / 8;
    if (!may_be_last && !may_be_preferred)
        return;
    const ulong2 stored = masks[get_global_id(0)];
    for (ulong left = stored.x & stored.y & low_bits(sub_sat(text_size - !ends_input, start)); left;
         left &= left - 1) {
        uint cut = start + lowest_bit(left) + 1;
        cut += cut < text_size && text[cut - 1] == '\r' && text[cut] == '\n';
        if (may_be_last)
            atomic_max(&summary->last_cut, cut);
        if (may_be_preferred && (phase + cut) % step == 0)
            atomic_max(&summary->last_aligned_cut, cut);
    }
}

/* One work-group makes the scan that find_last_cut has seen into a scan of the text before the cut,
 * so that it need not be repeated. Only the cut's own tile has to be counted again. What is merely
 * noted as present, such as invalid UTF-8, may still come from after the cut. */
KERNEL end_scan_at_cut(TEXT_ARGUMENTS, __global ulong2 *masks, __global const uint *counts,
                       uint pitch, __global struct summary *summary)
{
    __local ulong slots[SCAN_SLOTS];
    text += text_start;
    const uint cut = summary->last_aligned_cut ? summary->last_aligned_cut : summary->last_cut;
    const uint tile = sub_sat(cut, 1U) / (GROUP_SIZE * WORD_BYTES);
    const uint word = tile * GROUP_SIZE + get_local_id(0), start = word * WORD_BYTES;
    const uint size = min(sub_sat(cut, start), 64U);
    const ulong2 kept = masks[word] & low_bits(size);
    masks[word] = kept;
    uint line_ends = 0;
    for (uint at = start; at < start + size; at++)
        line_ends += is_line_end(text[at]) && !(text[at] == '\n' && at && text[at - 1] == '\r');
    ulong total;
    packed_sums_before(slots,
                       pack_counts((struct word){.field_ends = kept.x,
                                                 .record_ends = kept.x & kept.y,
                                                 .dropped = kept.y & ~kept.x,
                                                 .line_ends = line_ends}),
                       &total, 0);
    const uint kind = get_local_id(0);
    if (kind <= COUNT_LINE_ENDS)
        summary->counts[kind] = counts[kind * pitch + tile] + ((uint)(total >> 16 * kind) & 0xffff);
}
