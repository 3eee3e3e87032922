/* What a work-group does with a tile of pairs. The host defines KEY_BYTES, 4 or 8, and VALUE_BYTES,
 * which may also be 0.
 *
 * A work-item holds every GROUP_SIZE-th pair of the tile, so that loads and stores coalesce. Loops
 * over them are unrolled, so that its arrays stay in registers. */

#if KEY_BYTES == 8
#define KEY ulong
#else
#define KEY uint
#endif

#if VALUE_BYTES == 8
#define VALUE ulong
#else
#define VALUE uint
#endif

#define KEY_BITS (8 * KEY_BYTES)
#define TILE (GROUP_SIZE * KEYS_AN_ITEM)
/* The words of local memory that hold a tile's keys, and after them its values. */
#define STAGE_WORDS (TILE * (KEY_BYTES == 8 || VALUE_BYTES == 8 ? 8 : 4) / 8)

/* pocl would take over twice as long to build the program. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define UNROLLED _Pragma("nounroll")
#else
#define UNROLLED _Pragma("unroll")
#endif
#define FOR_EACH_OWN(k) UNROLLED for (uint k = 0; k < KEYS_AN_ITEM; k++)
#define PLACE_OF(k) ((k)*GROUP_SIZE + (uint)get_local_id(0))

/* Every kernel takes the same arguments. */
#define SORT_KERNEL(name)                                                                          \
    KERNEL name(__global KEY *home_keys, __global KEY *away_keys, __global VALUE *home_values,     \
                __global VALUE *away_values, __global struct large_bucket *buckets,                \
                __global struct large_bucket *next_buckets, __global uint *histograms,             \
                __global struct key_tile *tiles, __global struct small_bucket *small_buckets,      \
                __global struct small_bucket *stubborn_buckets, __global struct sort_tally *tally, \
                uint kind)
#define KEYS_ON(side) ((side) == SIDE_HOME ? home_keys : away_keys)
#define VALUES_ON(side) ((side) == SIDE_HOME ? home_values : away_values)

INLINE KEY ordered(KEY key, uint kind)
{
    return (KEY)to_ordered(key, KEY_BITS, kind);
}

INLINE KEY restored(KEY key, uint kind)
{
    return (KEY)from_ordered(key, KEY_BITS, kind);
}

INLINE uint digit_at(KEY key, uint shift)
{
    return (uint)(key >> shift) % DIGITS;
}

/* The shift that leaves `value` with at most `bits` bits. */
INLINE uint shift_to_fit(KEY value, uint bits)
{
    return max(KEY_BITS - (uint)clz(value), bits) - bits;
}

INLINE void load_keys(KEY *keys, __global const KEY *from, uint count, uint kind)
{
    FOR_EACH_OWN (k)
        keys[k] = PLACE_OF(k) < count ? from[PLACE_OF(k)] : 0;
    FOR_EACH_OWN (k)
        keys[k] = ordered(keys[k], kind);
}

INLINE void load_values(VALUE *values, __global const VALUE *from, uint count)
{
    FOR_EACH_OWN (k)
        values[k] = VALUE_BYTES && PLACE_OF(k) < count ? from[PLACE_OF(k)] : 0;
}

INLINE void stage_keys(__local KEY *stage, const KEY *keys, const uint *places, uint count)
{
    FOR_EACH_OWN (k)
        if (PLACE_OF(k) < count)
            stage[places[k]] = keys[k];
}

/* Waits until the keys have left the stage, and then until the values are on it. */
INLINE void stage_values(__local VALUE *stage, const VALUE *values, const uint *places, uint count)
{
#if VALUE_BYTES
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_OWN (k)
        if (PLACE_OF(k) < count)
            stage[places[k]] = values[k];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

INLINE void clear_counters(__local uint *counters, uint count)
{
    for (uint i = get_local_id(0); i < count; i += GROUP_SIZE)
        counters[i] = 0;
}

/* Counts each key in its bin, and ranks it among those of that bin. Atomics on one counter queue
 * up, so a work-item claims all its places in the `likely` bin at once. That is the bin of some key
 * of the tile: the greater the skew, the surer it is to be the crowded one. */
INLINE void rank_in_bins(uint *ranks, __local uint *counters, const uint *bins, uint likely,
                         uint count)
{
    uint own = 0;
    FOR_EACH_OWN (k)
        own += PLACE_OF(k) < count && bins[k] == likely;
    uint next = own ? atomic_add(counters + likely, own) : 0;
    FOR_EACH_OWN (k) {
        ranks[k] = 0;
        if (PLACE_OF(k) < count)
            ranks[k] = bins[k] == likely ? next++ : atomic_inc(counters + bins[k]);
    }
}

/* Replaces each of `each` * GROUP_SIZE counters by the sum of those before it, and adds the total
 * after them. Every work-item must call it. */
INLINE void scan_counters(__local uint *counters, uint each, __local uint *slots)
{
    __local uint *own = counters + get_local_id(0) * each;
    uint sum = 0, total;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < each; i++)
        sum += own[i];
    sum = sum_before(slots, sum, &total, 0);
    for (uint i = 0; i < each; i++) {
        const uint size = own[i];
        own[i] = sum;
        sum += size;
    }
    if (get_local_id(0) == 0)
        counters[each * GROUP_SIZE] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
}
