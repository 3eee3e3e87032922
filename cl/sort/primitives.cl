/* The sort's small operations that PTX does better, each with its portable twin. */

/* `sum`, plus `step` if `one` is below `other`. The compiler's own code has an instruction more. */
INLINE uint add_if_below(uint sum, uint step, KEY one, KEY other)
{
#if !defined(HAS_PTX)
    sum += one < other ? step : 0;
#elif KEY_BYTES == 4
    asm("{ .reg .pred p; setp.lt.u32 p, %2, %3; @p add.u32 %0, %0, %1; }"
        : "+r"(sum)
        : "r"(step), "r"(one), "r"(other));
#else
    asm("{ .reg .pred p; setp.lt.u64 p, %2, %3; @p add.u32 %0, %0, %1; }"
        : "+r"(sum)
        : "r"(step), "l"(one), "l"(other));
#endif
    return sum;
}

/* `number`, less 1 if `one` comes before `other`: by key, and between equal keys by place. In PTX,
 * that is the borrow out of one long subtraction. */
INLINE uint less_if_before(uint number, KEY one, uint one_place, KEY other, uint other_place)
{
#if !defined(HAS_PTX)
    number -= one < other || (one == other && one_place < other_place);
#elif KEY_BYTES == 4
    asm("{ .reg .b32 t; sub.cc.u32 t, %1, %2; subc.cc.u32 t, %3, %4; subc.u32 %0, %0, 0; }"
        : "+r"(number)
        : "r"(one_place), "r"(other_place), "r"(one), "r"(other));
#else
    asm("{ .reg .b32 t; sub.cc.u32 t, %1, %2; subc.cc.u32 t, %3, %4; subc.cc.u32 t, %5, %6;"
        " subc.u32 %0, %0, 0; }"
        : "+r"(number)
        : "r"(one_place), "r"(other_place), "r"((uint)one), "r"((uint)other),
          "r"((uint)(one >> 32)), "r"((uint)(other >> 32)));
#endif
    return number;
}

/* The low halves of two words in one. The compiler would see through the twin, and keep a register
 * for each half; with fewer registers, more groups run at once. */
INLINE uint join_halves(uint low, uint high)
{
#ifdef HAS_PTX
    uint both;
    asm volatile("prmt.b32 %0, %1, %2, 0x5410;" : "=r"(both) : "r"(low), "r"(high));
    return both;
#else
    return upsample((ushort)high, (ushort)low);
#endif
}

#ifdef HAS_PTX
INLINE uint word_across(uint word, uint mask)
{
    asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(word) : "r"(mask));
    return word;
}
#endif

/* The key of the work-item whose number is this one's XOR `mask`. Every work-item must call it.
 * `scratch` has room for two keys of each; its halves take turns, which saves a barrier. */
INLINE KEY key_across(KEY key, uint mask, __local KEY *scratch, uint *turn)
{
#ifdef HAS_PTX
    if (mask < LANES)
        return (KEY)upsample(KEY_BYTES == 8 ? word_across((uint)((ulong)key >> 32), mask) : 0,
                             word_across((uint)key, mask));
#endif
    *turn ^= 1;
    scratch[*turn * GROUP_SIZE + get_local_id(0)] = key;
    barrier(CLK_LOCAL_MEM_FENCE);
    return scratch[*turn * GROUP_SIZE + (get_local_id(0) ^ mask)];
}

/* The sum of the values of the work-items before this one. Every work-item must call it. */
INLINE uint sum_of_earlier(uint value, __local uint *slots)
{
    uint sum = value;
#ifdef HAS_PTX
    const uint item = get_local_id(0);
    UNROLLED
    for (uint distance = 1; distance < LANES; distance *= 2)
        asm volatile("{ .reg .pred p; .reg .b32 t; shfl.sync.up.b32 t|p, %0, %1, 0, 0xffffffff;"
                     " @p add.u32 %0, %0, t; }"
                     : "+r"(sum)
                     : "r"(distance));
    if (item % LANES == LANES - 1)
        slots[item / LANES] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED
    for (uint i = 0; i + 1 < GROUP_SIZE / LANES; i++)
        sum += i < item / LANES ? slots[i] : 0;
    return sum - value;
#else
    return sum_before(slots, value, &sum, 0);
#endif
}
