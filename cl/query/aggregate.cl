/* Groups a span of rows in local memory. A slot of the hash table holds only its group's first row,
 * from which the keys are computed again. Then the work-items share out the groups, and each folds
 * some of one group's rows in its own registers: that needs no atomics wider than 32 bits, serves
 * every type alike, and does not slow down when all rows fall in one group. */

#define SPAN (SPAN_ROUNDS * GROUP_SIZE)
#define NO_SLOT GROUP_SIZE
#define MOST_PROBES 8
/* In place of a slot or a group's number, for a row that found no room. It goes on as a partial
 * group of its own. */
#define ALONE 0xffff

INLINE ulong hash_keys(ulong hash, const struct outputs *row)
{
#pragma unroll
    for (int i = 0; i < KEYS; i++)
        hash = row->marks[i] ? hash_integer(hash, 0x5555555555555555L)
                             : hash_value(hash, forms[i], row->values[i]);
    return hash;
}

INLINE bool have_same_keys(const struct outputs *a, const struct outputs *b)
{
    bool is_same = true;
#pragma unroll
    for (int i = 0; i < KEYS; i++)
        is_same &= a->marks[i] | b->marks[i]
                       ? a->marks[i] == b->marks[i]
                       : are_same_values(forms[i], a->values[i], b->values[i]);
    return is_same;
}

/* A slot has 16 bits of its group's hash, and then the place in the span of the group's first row.
 */
INLINE uint find_slot(struct sources in, uint first, uint at, __local uint *slots,
                      __global struct query_report *report)
{
    struct outputs own, other;
    if (!take_item(in, first + at, &own, report))
        return NO_SLOT;
    const uint hash = (uint)(hash_keys(0, &own) >> 32), claim = hash << 16 | at;
    for (uint probe = 0; probe < MOST_PROBES; probe++) {
        const uint slot = ((hash >> 16) + probe) % GROUP_SIZE,
                   member = atomic_cmpxchg(slots + slot, NO_ROW, claim);
        if (member == NO_ROW)
            return slot;
        if ((member ^ claim) >> 16)
            continue;
        evaluate_outputs(in, first + (member & 0xffff), &other);
        if (have_same_keys(&own, &other)) {
            if (claim < member)
                atomic_min(slots + slot, claim);
            return slot;
        }
    }
    return ALONE;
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
KERNEL aggregate_rows(SOURCE_PARAMETERS, __global ushort *picks, __global struct partial *partials)
{
    __local uint first_rows[GROUP_SIZE], scan_slots[SCAN_SLOTS];
    __local ushort slot_of_row[SPAN], slot_of_group[GROUP_SIZE];
    __local union value shared_values[GROUP_SIZE];
    __local uchar shared_marks[GROUP_SIZE];
    const struct sources in = SOURCES;
    const uint item = get_local_id(0), first = get_group_id(0) * SPAN,
               count = min(rows - first, (uint)SPAN);
    first_rows[item] = NO_ROW;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint at = item; at < count; at += GROUP_SIZE) {
        slot_of_row[at] = (ushort)find_slot(in, first, at, first_rows, report);
        picks[first + at] = slot_of_row[at] == ALONE ? ALONE : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    uint groups;
    const uint first_row = first_rows[item],
               number = sum_before(scan_slots, first_row != NO_ROW, &groups, 0);
    if (first_row != NO_ROW) {
        slot_of_group[number] = (ushort)item;
        picks[first + (first_row & 0xffff)] = (ushort)(number + 1);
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
