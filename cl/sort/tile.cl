/* How a work-group holds a tile of pairs. The host defines KEY_BYTES, 4 or 8; VALUE_BYTES, which
 * may also be 0; and KEYS_AN_ITEM, a multiple of 4. */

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
#define HIGHEST_KEY (~(KEY)0)
#define TILE (GROUP_SIZE * KEYS_AN_ITEM)
#define STRIP (TILES_A_STRIP * TILE)

/* The stage is the local memory in which a tile is put in order: first its keys, then its values.
 */
#define STAGE_WORDS (TILE * (KEY_BYTES == 8 || VALUE_BYTES == 8 ? 8 : 4) / 8)

/* Loops over a work-item's keys are unrolled, so that its arrays stay in registers. But pocl would
 * take over twice as long to build the program. */
#define ROLLED _Pragma("nounroll")
#ifdef POCL_DEVICE_ADDRESS_BITS
#define UNROLLED ROLLED
#else
#define UNROLLED _Pragma("unroll")
#endif

/* Neighbouring work-items that a GPU runs as one. Only with HAS_PTX does more than speed rest on
 * it. */
#define LANES 32

/* A work-item holds its keys in quads, whose members are LANES places apart so that loads and
 * stores coalesce. Work-item 33 of 256 has the places 129, 161, 193 and 225, then 1153, 1185 and so
 * on. */
#define QUAD 4
#define FIRST_PLACE ((uint)get_local_id(0) / LANES * LANES * QUAD + (uint)get_local_id(0) % LANES)
#define OFFSET_OF(k) ((k) / QUAD * QUAD * GROUP_SIZE + (k) % QUAD * LANES)
#define PLACE_OF(k) (FIRST_PLACE + OFFSET_OF(k))

/* Whether a tile of `count` keys reaches this work-item's key k. */
#define HAS(k, count) ((int)OFFSET_OF(k) < (int)((count)-FIRST_PLACE))

/* ALL includes places past the tile's end. Without a branch between keys, their waits for local
 * memory overlap. Going by quads keeps some of that, and skips most of a short tile's empty part.
 */
#define FOR_ALL_OWN(k) UNROLLED for (uint k = 0; k < KEYS_AN_ITEM; k++)
#define FOR_EACH_OWN(k, count)                                                                     \
    FOR_ALL_OWN (k)                                                                                \
        if (HAS(k, count))
#define FOR_EACH_QUAD(quad, count)                                                                 \
    UNROLLED for (uint quad = 0; quad < KEYS_AN_ITEM; quad += QUAD) if (HAS(quad, count))
#define FOR_ALL_IN(k, quad) UNROLLED for (uint k = (quad); k < (quad) + QUAD; k++)

/* Every kernel takes the same arguments. */
#define SORT_KERNEL(name)                                                                          \
    KERNEL name(__global KEY *home_keys, __global KEY *away_keys, __global VALUE *home_values,     \
                __global VALUE *away_values, __global struct large_bucket *buckets,                \
                __global struct large_bucket *next_buckets, __global KEY *all_splitters,           \
                __global uint *histograms, __global struct strip *strips,                          \
                __global struct strip *equal_strips, __global struct small_bucket *small_buckets,  \
                __global struct sort_tally *tally, uint kind, uint seed)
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

INLINE void load_keys(KEY *keys, __global const KEY *from, uint count)
{
    __global const KEY *own = from + FIRST_PLACE;
    FOR_ALL_OWN (k)
        keys[k] = HAS(k, count) ? own[OFFSET_OF(k)] : 0;
}

INLINE void load_values(VALUE *values, __global const VALUE *from, uint count)
{
    __global const VALUE *own = from + FIRST_PLACE;
    FOR_ALL_OWN (k)
        values[k] = VALUE_BYTES && HAS(k, count) ? own[OFFSET_OF(k)] : 0;
}

/* Waits until the keys have left the stage, and then until the values are on it. Only the low half
 * of each place counts. */
INLINE void stage_values(__local VALUE *stage, const VALUE *values, const uint *places, uint count)
{
#if VALUE_BYTES
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_OWN (k, count)
        stage[(ushort)places[k]] = values[k];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}
