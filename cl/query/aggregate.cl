/* Groups a span of rows in local memory. A slot of the hash table holds only its group's first row,
 * from which the keys are computed again. Then the work-items share out the groups, and each folds
 * some of one group's rows in its own registers: that needs no atomics wider than 32 bits, serves
 * every type alike, and does not slow down when all rows fall in one group. */

#define SPAN (SPAN_ROUNDS * GROUP_SIZE)
#define NO_ROW 0xffffffffU
#define NO_SLOT GROUP_SIZE
#define MOST_PROBES 32

INLINE uint mix_word(uint hash, ulong word)
{
    return (uint)((word ^ word >> 32 ^ hash) * 0x9e3779b97f4a7c15UL >> 32);
}

INLINE uint hash_keys(const struct outputs *row)
{
    uint hash = 0;
#pragma unroll
    for (int i = 0; i < KEYS; i++) {
        const union value key = row->values[i];
        if (row->marks[i])
            hash = mix_word(hash, 0x5555555555555555UL);
        else if (forms[i] == FORM_text)
            for (__global const uchar *at = key.text.at; at < key.text.end; at++)
                hash = mix_word(hash, *at);
        else
            hash = mix_word(hash, forms[i] == FORM_real ? rank_of(key.real) : key.integer);
    }
    return hash;
}

INLINE bool has_same_keys(struct sources in, const struct outputs *row, uint other_row)
{
    struct outputs other;
    bool is_same = true;
    evaluate_outputs(in, other_row, &other);
#pragma unroll
    for (int i = 0; i < KEYS; i++) {
        const union value a = row->values[i], b = other.values[i];
        is_same &= row->marks[i] | other.marks[i] ? row->marks[i] == other.marks[i]
                   : forms[i] == FORM_text        ? are_same_texts(a.text, b.text)
                   : forms[i] == FORM_wide        ? compare_wides(a.wide, b.wide) == 0
                   : forms[i] == FORM_real        ? rank_of(a.real) == rank_of(b.real)
                                                  : a.integer == b.integer;
    }
    return is_same;
}

INLINE uint find_slot(struct sources in, uint row, __local uint *first_rows,
                      __global struct query_report *report)
{
    struct outputs own;
    if (!take_row(in, row, &own, report))
        return NO_SLOT;
    const uint hash = hash_keys(&own);
    for (uint probe = 0; probe < MOST_PROBES; probe++) {
        const uint slot = (hash + probe) % GROUP_SIZE,
                   member = atomic_cmpxchg(first_rows + slot, NO_ROW, row);
        if (member == NO_ROW || has_same_keys(in, &own, member)) {
            if (row < member)
                atomic_min(first_rows + slot, row);
            return slot;
        }
    }
    atomic_or(&report->is_crowded, 1);
    return NO_SLOT;
}

INLINE void fold_in(struct outputs *states, uint output, union value value, uchar mark)
{
    if (mark)
        return;
    if (states->marks[output])
        states->values[output] = value;
    else
        fold_output(output, &states->values[output], value);
    states->marks[output] = 0;
}

#if GROUPS
/* `picks` gets, for the first row of each group, the group's number in its span plus one. */
KERNEL aggregate_rows(SOURCE_PARAMETERS, uint rows, __global struct query_report *report,
                      __global ushort *picks, __global struct partial *partials)
{
    __local uint first_rows[GROUP_SIZE], scan_slots[SCAN_SLOTS];
    __local ushort slot_of_row[SPAN], slot_of_group[GROUP_SIZE];
    __local union value shared_values[GROUP_SIZE];
    __local uchar shared_marks[GROUP_SIZE];
    const struct sources in = {arena, constants, places};
    const uint item = get_local_id(0), first = get_group_id(0) * SPAN,
               count = min(rows - first, (uint)SPAN);
    first_rows[item] = NO_ROW;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint at = item; at < count; at += GROUP_SIZE) {
        slot_of_row[at] = (ushort)find_slot(in, first + at, first_rows, report);
        picks[first + at] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    uint groups;
    const uint first_row = first_rows[item],
               number = sum_before(scan_slots, first_row != NO_ROW, &groups, 0);
    if (first_row != NO_ROW) {
        slot_of_group[number] = (ushort)item;
        picks[first_row] = (ushort)(number + 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    struct outputs states = {0}, row;
#pragma unroll
    for (uint i = KEYS; i < OUTPUTS; i++)
        states.marks[i] = MARK_NULL;
    const uint parts = groups ? GROUP_SIZE / groups : 0;
    if (item < parts * groups) {
        const uint slot = slot_of_group[item % groups];
        for (uint at = item / groups;; at += parts) {
            /* A loop of its own, so that neighbouring work-items then evaluate together. */
            while (at < count && slot_of_row[at] != slot)
                at += parts;
            if (at >= count)
                break;
            evaluate_outputs(in, first + at, &row);
#pragma unroll
            for (uint i = KEYS; i < OUTPUTS; i++)
                fold_in(&states, i, row.values[i], row.marks[i]);
        }
    }

#pragma unroll
    for (uint i = KEYS; i < OUTPUTS; i++) {
        shared_values[item] = states.values[i];
        shared_marks[item] = states.marks[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < groups) {
            for (uint other = item + groups; other < parts * groups; other += groups)
                fold_in(&states, i, shared_values[other], shared_marks[other]);
            __global struct partial *own =
                partials + get_global_id(0) * (OUTPUTS - KEYS) + (i - KEYS);
            own->value =
                states.marks[i] ? wide_of(0) : stored_value(forms[i], states.values[i], arena);
            own->mark = states.marks[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
#endif
