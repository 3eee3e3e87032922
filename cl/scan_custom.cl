/* Scan for a grammar file. Hardly any tile starts where a record does, so nothing is guessed: the
 * first kernel finds only effects, and once those are folded, the second follows the one true
 * state.
 *
 * In between, each word's element of `masks` holds the effect of the words before it in its tile,
 * and a bit for each byte that must be stepped. */

INLINE ulong steps_of(__global const struct grammar *grammar, const uint *bytes, ulong line_ends)
{
    ulong special = grammar->custom.special_count ? line_ends : ~(ulong)0;
    for (uint i = 0; i < grammar->custom.special_count; i++)
        if (!is_line_end(grammar->custom.specials[i]))
            special |= equal_mask(bytes, grammar->custom.specials[i]);
    return special | special << 1 | 1;
}

KERNEL follow_custom(TEXT_ARGUMENTS, uint text_size, __global const struct grammar *grammar,
                     __global ulong *effects, __global ulong2 *masks,
                     __global struct summary *summary)
{
    __local ulong slots[SCAN_SLOTS], next[256];
    text += text_start;
    for (uint byte = get_local_id(0); byte < 256; byte += GROUP_SIZE)
        next[byte] = grammar->next[byte];
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint start = get_global_id(0) * WORD_BYTES, size = min(sub_sat(text_size, start), 64U);
    uint bytes[16];
    load_word(bytes, text + start, size);
    check_utf8(bytes, text, start, size, text_size, summary);
    const ulong line_ends =
        (equal_mask(bytes, '\n') | (may_hold(bytes, '\r') ? equal_mask(bytes, '\r') : 0)) &
        low_bits(size);
    const ulong stepped = steps_of(grammar, bytes, line_ends) & low_bits(size);

    /* Each state is a register, as the shift that finds its next. All 16 cost less than a loop. */
    uint shifts[STATE_LIMIT];
#pragma unroll
    for (int state = 0; state < STATE_LIMIT; state++)
        shifts[state] = 4 * state;
    const uint forgotten =
        !grammar->dialect.spans_lines && line_ends ? 63 - (uint)clz(line_ends) : 0;
    for (ulong left = stepped & ~low_bits(forgotten); left; left &= left - 1) {
        const ulong row = next[text[start + lowest_bit(left)]];
#pragma unroll
        for (int state = 0; state < STATE_LIMIT; state++)
            shifts[state] = (uint)(row >> shifts[state]) << 2 & 60;
    }
    ulong effect = 0, tile_effect;
#pragma unroll
    for (int state = 0; state < STATE_LIMIT; state++)
        effect |= (ulong)(shifts[state] / 4) << 4 * state;
    masks[get_global_id(0)] =
        (ulong2)(effect_before(slots, effect, &tile_effect, grammar->state_count), stepped);
    if (get_local_id(0) == 0)
        effects[get_group_id(0)] = tile_effect;
}

/* `invalid` receives a mask for each word, of the ends of invalid records. */
KERNEL scan_custom(TEXT_ARGUMENTS, __global const struct grammar *grammar,
                   __global const uchar *start_states, __global ulong2 *masks,
                   __global ulong *invalid, __global uint *counts, uint pitch)
{
    __local ulong slots[SCAN_SLOTS], next[256], actions[256];
    text += text_start;
    load_automaton(grammar, next, actions);
    const ulong2 followed = masks[get_global_id(0)];
    uint state = for_state(followed.x, start_states[get_group_id(0)]);
    struct word word = {0};
    ulong invalid_ends = 0;
    for (ulong left = followed.y; left; left &= left - 1) {
        const ulong bit = left & (0 - left);
        const uint at = get_global_id(0) * WORD_BYTES + lowest_bit(left), byte = text[at];
        const uint action = for_state(actions[byte], state);
        note_step(&word, bit, action, text, at, byte, state);
        invalid_ends |= action & IS_INVALID ? bit : 0;
        state = for_state(next[byte], state);
    }
    invalid[get_global_id(0)] = invalid_ends;
    word.has_stray_text = invalid_ends != 0;
    store_word(word, masks, counts, pitch, slots);
}
