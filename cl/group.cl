/* What the work-items of a group do together. The host sets GROUP_SIZE, a power of two from 32.
 *
 * A prefix scan has a few work-items each walk a stretch of local memory. That needs no sub-groups,
 * and takes few barriers, which are slow on CPU devices. */

#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
#define INLINE static inline __attribute__((always_inline))

/* A chunk may lie within the caller's buffer, so a kernel first adds `text_start` to `text`. */
#define TEXT_ARGUMENTS __global const uchar *text, ulong text_start

#define STRETCH 16
#define STRETCHES (GROUP_SIZE / STRETCH)
/* A stretch's total follows it, which also spreads the stretches over the memory banks. */
#define SCAN_SLOTS (GROUP_SIZE + STRETCHES + 1)

/* Defines `name`, which returns the combination of the values of the work-items before this one,
 * and leaves that of all in `*total`. Every work-item must call it. */
#define DEFINE_GROUP_SCAN(name, type, identity, combine)                                           \
    INLINE type name(__local type *slots, type value, type *total, uint parameter)                 \
    {                                                                                              \
        const uint item = get_local_id(0), stretch = item / STRETCH;                               \
        slots[item + stretch] = value;                                                             \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        if (item < STRETCHES) {                                                                    \
            __local type *own = slots + item * (STRETCH + 1);                                      \
            type so_far = identity;                                                                \
            for (int i = 0; i < STRETCH; i++) {                                                    \
                type next = own[i];                                                                \
                own[i] = so_far;                                                                   \
                so_far = combine(so_far, next, parameter);                                         \
            }                                                                                      \
            own[STRETCH] = so_far;                                                                 \
        }                                                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        if (item == 0) {                                                                           \
            type so_far = identity;                                                                \
            for (int i = 0; i < STRETCHES; i++) {                                                  \
                type next = slots[i * (STRETCH + 1) + STRETCH];                                    \
                slots[i * (STRETCH + 1) + STRETCH] = so_far;                                       \
                so_far = combine(so_far, next, parameter);                                         \
            }                                                                                      \
            slots[SCAN_SLOTS - 1] = so_far;                                                        \
        }                                                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        *total = slots[SCAN_SLOTS - 1];                                                            \
        return combine(slots[stretch * (STRETCH + 1) + STRETCH], slots[item + stretch],            \
                       parameter);                                                                 \
    }

#define ADD(a, b, unused) ((a) + (b))
DEFINE_GROUP_SCAN(sum_before, uint, 0, ADD)
DEFINE_GROUP_SCAN(packed_sums_before, ulong, 0, ADD)

/* Effects are as in the CPU's split: the state after some text, for each state before it. */
#define NO_EFFECT 0xfedcba9876543210UL

INLINE ulong compose(ulong first, ulong second, uint state_count)
{
    if (second == NO_EFFECT)
        return first;
    ulong both = 0;
    for (uint state = 0; state < state_count; state++)
        both |= (ulong)for_state(second, for_state(first, state)) << 4 * state;
    return both;
}

DEFINE_GROUP_SCAN(effect_before, ulong, NO_EFFECT, compose)

/* Which of a launch's lines this group is in. The last plane may go beyond those asked for. */
INLINE uint launch_line(void)
{
    return get_group_id(2) * LINES_A_PLANE + get_group_id(1);
}

INLINE uint lowest_bit(ulong mask)
{
    return 63 - (uint)clz(mask & (0 - mask));
}

INLINE uint count_bits(ulong mask)
{
    return (uint)popcount(mask);
}

INLINE ulong low_bits(uint count)
{
    return count < 64 ? ((ulong)1 << count) - 1 : ~(ulong)0;
}

/* Writes bit `row` of a bitmap, which must start zeroed unless HAS_PTX. BITMAP_ROWS neighbouring
 * work-items call it together, with neighbouring rows. */
INLINE void publish_bit(__global uint *bitmap, uint row, bool value)
{
#ifdef HAS_PTX
    uint word;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                 : "=r"(word)
                 : "r"((uint)value));
    if (row % BITMAP_ROWS == 0)
        bitmap[row / BITMAP_ROWS] = word;
#else
    if (value)
        atomic_or(bitmap + row / BITMAP_ROWS, 1U << row % BITMAP_ROWS);
#endif
}

/* These two look first, since thousands of work-items may have the same thing to say. The word only
 * grows, so a stale look costs an atomic at worst; but a race detector must not see it. */
#ifdef DETECTING_RACES
#define PEEK(word) 0
#else
#define PEEK(word) (*(word))
#endif

INLINE void raise_bits(volatile __global uint *word, uint bits)
{
    if (bits & ~PEEK(word))
        atomic_or(word, bits);
}

INLINE void note_first(volatile __global uint *complement, uint position)
{
    if (~position > PEEK(complement))
        atomic_max(complement, ~position);
}

INLINE __global struct column_summary *column_summaries(__global struct summary *summary)
{
    return (__global struct column_summary *)(summary + 1);
}
