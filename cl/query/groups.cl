/* A lane's groups, which stay in global memory for the whole run. Each chunk's partial groups are
 * merged into them in three launches, so that no work-item ever waits for another:
 *
 *     link_partials    each finds its slot of the hash table, and joins that slot's list
 *     choose_folders   one of each list is chosen: the first row, if the group is new
 *     fold_partials    that one folds its list into the group
 *
 * So only one work-item writes a group, and every type folds without atomics. New groups are
 * numbered by a prefix sum, which keeps them in order of first appearance.
 *
 * A slot is NO_ROW, a group's number, or UNNUMBERED plus a partial that has the new group's keys.
 * The heads of the slots' lists follow the slots, and are all NO_ROW between chunks. */

#if GROUPS
#define UNNUMBERED 0x80000000U

#define GROUP_PARAMETERS                                                                           \
    __global uchar *entries, __global uchar *text, uint capacity, __global uint *slots, ulong seed
#define MERGE_PARAMETERS                                                                           \
    GROUP_PARAMETERS, __global uchar *output, uint rows, __global struct group_link *links,        \
        __global uint *sums

/* The capacity is a power of two, and there are twice as many slots. */
INLINE uint slot_at(ulong hash, uint probe, uint capacity)
{
    return ((uint)(hash >> 32) + probe) & (2 * capacity - 1);
}

KERNEL link_partials(MERGE_PARAMETERS)
{
    const struct columns groups = {entries, text, capacity},
                         partials = output_columns(output, rows);
    const uint row = get_global_id(0), claim = UNNUMBERED | row;
    struct outputs own, other;
    if (row >= rows)
        return;
    load_row(partials, row, &own);
    const ulong hash = hash_keys(seed, &own);
    uint slot;
    for (uint probe = 0;; probe++) {
        slot = slot_at(hash, probe, capacity);
        const uint member = atomic_cmpxchg(slots + slot, NO_ROW, claim);
        if (member == NO_ROW)
            break;
        load_row(member & UNNUMBERED ? partials : groups, member & ~UNNUMBERED, &other);
        if (have_same_keys(&own, &other)) {
            if (claim < member)
                atomic_min(slots + slot, claim);
            break;
        }
    }
    links[row].slot = slot;
    links[row].next = atomic_xchg(slots + 2 * capacity + slot, row);
}

KERNEL choose_folders(MERGE_PARAMETERS)
{
    __local uint scan_slots[SCAN_SLOTS];
    const uint row = get_global_id(0);
    uint starts_group = 0, total;
    if (row < rows) {
        const uint member = slots[links[row].slot];
        links[row].starts_group = starts_group = member == (UNNUMBERED | row);
        links[row].folds_group = member & UNNUMBERED ? starts_group : links[row].next == NO_ROW;
    }
    sum_before(scan_slots, starts_group, &total, 0);
    if (get_local_id(0) == 0)
        sums[get_group_id(0)] = total;
}

KERNEL fold_partials(MERGE_PARAMETERS, uint count, uint text_size,
                     __global struct query_report *report)
{
    __local uint scan_slots[SCAN_SLOTS];
    const struct columns groups = {entries, text, capacity},
                         partials = output_columns(output, rows);
    const uint row = get_global_id(0);
    const bool is_new = row < rows && links[row].starts_group;
    uint total;
    const uint before = sum_before(scan_slots, is_new, &total, 0);
    if (row >= rows || !links[row].folds_group)
        return;
    const uint slot = links[row].slot,
               group = is_new ? count + sums[get_group_id(0)] + before : slots[slot];
    struct outputs states, partial;
    load_row(is_new ? partials : groups, is_new ? row : group, &states);
    const struct outputs earlier = states;
    for (uint at = slots[2 * capacity + slot]; at != NO_ROW; at = links[at].next) {
        load_row(partials, at, &partial);
#pragma unroll
        for (uint i = KEYS; i < OUTPUTS; i++)
            fold_in(&states, i, partial.values[i],
                    is_new && at == row ? MARK_NULL : partial.marks[i]);
    }
#pragma unroll
    for (uint i = 0; i < OUTPUTS; i++) {
        const struct cursor value = states.values[i].text;
        if (forms[i] == FORM_text && !states.marks[i] &&
            (is_new || earlier.marks[i] || value.at != earlier.values[i].text.at))
            states.values[i].text = copy_text(
                text + text_size + atomic_add(&report->new_text_size, (uint)(value.end - value.at)),
                value);
    }
    store_row(groups, group, &states);
    slots[slot] = group;
    slots[2 * capacity + slot] = NO_ROW;
}

/* Copies the groups to a larger table, whose slots are all NO_ROW. */
KERNEL move_groups(GROUP_PARAMETERS, __global uchar *old_entries, uint old_capacity, uint count)
{
    const struct columns old = {old_entries, text, old_capacity},
                         groups = {entries, text, capacity};
    const uint group = get_global_id(0);
    struct outputs own;
    if (group >= count)
        return;
    load_row(old, group, &own);
    store_row(groups, group, &own);
    const ulong hash = hash_keys(seed, &own);
    for (uint probe = 0;
         atomic_cmpxchg(slots + slot_at(hash, probe, capacity), NO_ROW, group) != NO_ROW;)
        probe++;
}
#endif
