/* The step between a kernel that reduces each tile and one that needs what came before its tile.
 * Work-groups cannot wait for each other on every device, so this is a launch of its own. */

/* The part of `count` elements that this work-item walks, in whole fours. */
INLINE uint2 own_part(uint count)
{
    uint each = (count + 4 * GROUP_SIZE - 1) / (4 * GROUP_SIZE) * 4;
    uint first = min((uint)get_local_id(0) * each, count);
    return (uint2)(first, min(first + each, count));
}

/* A work-group replaces each element of one line of the matrix by the sum of those before it, and
 * writes the line's total to element `first_total` + line of `totals`. `pitch` is a
 * multiple of four. */
KERNEL prefix_sum(__global uint *matrix, uint count, uint pitch, __global uint *totals,
                  uint first_total)
{
    __local uint slots[SCAN_SLOTS];
    const uint line = get_group_id(0);
    __global uint *values = matrix + (size_t)line * pitch;
    __global uint4 *fours = (__global uint4 *)values;
    const uint2 part = own_part(count);
    uint sum = 0, total, at = part.x;
#pragma unroll 4
    for (; at + 4 <= part.y; at += 4) {
        uint4 four = fours[at / 4];
        sum += four.x + four.y + four.z + four.w;
    }
    for (; at < part.y; at++)
        sum += values[at];

    sum = sum_before(slots, sum, &total, 0);
#pragma unroll 4
    for (at = part.x; at + 4 <= part.y; at += 4) {
        uint4 four = fours[at / 4];
        fours[at / 4] = sum + (uint4)(0, four.x, four.x + four.y, four.x + four.y + four.z);
        sum += four.x + four.y + four.z + four.w;
    }
    for (; at < part.y; at++) {
        uint value = values[at];
        values[at] = sum;
        sum += value;
    }
    if (get_local_id(0) == 0)
        totals[first_total + line] = total;
}

/* One work-group finds the state at the start of each tile. */
KERNEL fold_effects(__global const ulong *effects, uint count, uint state_count,
                    __global uchar *start_states)
{
    __local ulong slots[SCAN_SLOTS];
    const uint2 part = own_part(count);
    ulong effect = NO_EFFECT, total;
#pragma unroll 8
    for (uint at = part.x; at < part.y; at++)
        effect = compose(effect, effects[at], state_count);
    uint state = for_state(effect_before(slots, effect, &total, state_count), 0);
#pragma unroll 8
    for (uint at = part.x; at < part.y; at++) {
        start_states[at] = (uchar)state;
        state = for_state(effects[at], state);
    }
}
