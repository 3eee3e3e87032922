/* Buckets that fit a tile are sorted in local memory, however many digits are left, and go home.
 *
 * Most need one step: their range is cut into about as many bins as there are keys, and each key
 * compares itself with the few in its bin. A bucket with a crowded bin of unequal keys is stubborn,
 * and gets a merge sort, which costs more but the same for any keys. */

#define BINS_AN_ITEM 4
#define BINS (BINS_AN_ITEM * GROUP_SIZE)

/* The lowest and the highest key of the tile. Every work-item must call it. */
INLINE void find_range(KEY *low, KEY *high, __local KEY *lows, const KEY *keys, uint count)
{
    __local KEY *highs = lows + GROUP_SIZE;
    const uint item = get_local_id(0);
    KEY lowest = ~(KEY)0, highest = 0;
    FOR_EACH_OWN (k) {
        lowest = PLACE_OF(k) < count ? min(lowest, keys[k]) : lowest;
        highest = PLACE_OF(k) < count ? max(highest, keys[k]) : highest;
    }
    lows[item] = lowest;
    highs[item] = highest;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < STRETCH) {
        for (uint i = item + STRETCH; i < GROUP_SIZE; i += STRETCH) {
            lowest = min(lowest, lows[i]);
            highest = max(highest, highs[i]);
        }
        lows[item] = lowest;
        highs[item] = highest;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < STRETCH; i++) {
        lowest = min(lowest, lows[i]);
        highest = max(highest, highs[i]);
    }
    *low = lowest;
    *high = highest;
}

/* Where the key at `place` belongs in its bin. Equal keys keep their order, so no two agree. */
INLINE uint place_in_bin(__local const KEY *stage, uint start, uint end, uint place, KEY key)
{
    uint sorted = start;
    for (uint i = start; i < end; i++)
        sorted += stage[i] < key || (stage[i] == key && i < place);
    return sorted;
}

/* A group for each small bucket. */
SORT_KERNEL(finish_by_bins)
{
    __local ulong stage[STAGE_WORDS];
    __local uint starts[BINS + 1], slots[SCAN_SLOTS], is_stubborn;
    __local KEY *staged_keys = (__local KEY *)stage;
    __local VALUE *staged_values = (__local VALUE *)stage;
    const struct small_bucket bucket = small_buckets[get_group_id(0)];
    const uint count = bucket.count;
    const KEY first = ordered(KEYS_ON(bucket.side)[bucket.start], kind);
    KEY keys[KEYS_AN_ITEM], low, high;
    VALUE values[KEYS_AN_ITEM];
    uint bins[KEYS_AN_ITEM], places[KEYS_AN_ITEM];
    load_keys(keys, KEYS_ON(bucket.side) + bucket.start, count, kind);
    load_values(values, VALUES_ON(bucket.side) + bucket.start, count);
    clear_counters(starts, BINS);
    clear_counters(&is_stubborn, 1);
    find_range(&low, &high, staged_keys, keys, count);

    const uint shift = shift_to_fit(high - low, 31 - clz((uint)BINS));
    FOR_EACH_OWN (k)
        bins[k] = (uint)((keys[k] - low) >> shift) % BINS;
    rank_in_bins(places, starts, bins, (uint)((first - low) >> shift), count);
    scan_counters(starts, BINS_AN_ITEM, slots);
    FOR_EACH_OWN (k)
        places[k] += starts[bins[k]];
    stage_keys(staged_keys, keys, places, count);
    barrier(CLK_LOCAL_MEM_FENCE);

    bool is_crowded = false;
    FOR_EACH_OWN (k) {
        if (shift && PLACE_OF(k) < count) {
            const uint start = starts[bins[k]], end = starts[bins[k] + 1];
            if (end - start <= MOST_COMPARED)
                places[k] = place_in_bin(staged_keys, start, end, places[k], keys[k]);
            else
                is_crowded |= staged_keys[start] != keys[k];
        }
    }
    if (is_crowded && !atomic_or(&is_stubborn, 1))
        stubborn_buckets[atomic_inc(&tally->stubborn)] = bucket;
    barrier(CLK_LOCAL_MEM_FENCE);
    stage_keys(staged_keys, keys, places, count);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    FOR_EACH_OWN (k)
        if (PLACE_OF(k) < count)
            home_keys[bucket.start + PLACE_OF(k)] = restored(staged_keys[PLACE_OF(k)], kind);
    stage_values(staged_values, values, places, count);
    FOR_EACH_OWN (k)
        if (VALUE_BYTES && PLACE_OF(k) < count)
            home_values[bucket.start + PLACE_OF(k)] = staged_values[PLACE_OF(k)];
}

/* Odd-even transposition, which is stable and indexes only by constants. */
INLINE void sort_own(KEY *keys, uint *origins)
{
    FOR_EACH_OWN (round) {
        FOR_EACH_OWN (k) {
            if (k % 2 == round % 2 && k + 1 < KEYS_AN_ITEM && keys[k] > keys[k + 1]) {
                const KEY key = keys[k];
                const uint origin = origins[k];
                keys[k] = keys[k + 1];
                origins[k] = origins[k + 1];
                keys[k + 1] = key;
                origins[k + 1] = origin;
            }
        }
    }
}

/* Takes this work-item's part of the merge of two neighbouring runs of `width` keys. */
INLINE void merge_own(KEY *keys, uint *origins, __local const KEY *staged_keys,
                      __local const ushort *staged_origins, uint width)
{
    const uint own = get_local_id(0) * KEYS_AN_ITEM, before = own % (2 * width),
               start = own - before, middle = start + width, end = middle + width;
    /* How many of the keys before this part come from the left run. */
    uint low = max(before, width) - width, high = min(before, width);
    while (low < high) {
        const uint taken = (low + high) / 2;
        if (staged_keys[start + taken] <= staged_keys[middle + before - 1 - taken])
            low = taken + 1;
        else
            high = taken;
    }
    uint left = start + low, right = middle + before - low;
    KEY left_key = staged_keys[left], right_key = staged_keys[min(right, end - 1)];
    FOR_EACH_OWN (k) {
        const bool takes_left = right == end || (left < middle && left_key <= right_key);
        const uint taken = takes_left ? left++ : right++;
        const KEY next = staged_keys[min(taken + 1, end - 1)];
        keys[k] = takes_left ? left_key : right_key;
        origins[k] = staged_origins[taken];
        left_key = takes_left ? next : left_key;
        right_key = takes_left ? right_key : next;
    }
}

INLINE void stage_own(__local KEY *staged_keys, __local ushort *staged_origins, const KEY *keys,
                      const uint *origins)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_OWN (k) {
        staged_keys[get_local_id(0) * KEYS_AN_ITEM + k] = keys[k];
        staged_origins[get_local_id(0) * KEYS_AN_ITEM + k] = (ushort)origins[k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* A group for each stubborn bucket, which is at home. The tile is filled up with the highest key,
 * and a stable sort leaves that filling at the end. */
SORT_KERNEL(finish_by_merging)
{
    __local KEY staged_keys[TILE];
    __local ushort staged_origins[TILE];
    const struct small_bucket bucket = stubborn_buckets[get_group_id(0)];
    KEY keys[KEYS_AN_ITEM];
    VALUE values[KEYS_AN_ITEM];
    uint origins[KEYS_AN_ITEM];
    FOR_EACH_OWN (k) {
        origins[k] = get_local_id(0) * KEYS_AN_ITEM + k;
        keys[k] = origins[k] < bucket.count ? ordered(home_keys[bucket.start + origins[k]], kind)
                                            : ~(KEY)0;
    }
    sort_own(keys, origins);
    for (uint width = KEYS_AN_ITEM; width < TILE; width *= 2) {
        stage_own(staged_keys, staged_origins, keys, origins);
        merge_own(keys, origins, staged_keys, staged_origins, width);
    }
    stage_own(staged_keys, staged_origins, keys, origins);

    FOR_EACH_OWN (k)
        values[k] = VALUE_BYTES && PLACE_OF(k) < bucket.count
                        ? home_values[bucket.start + staged_origins[PLACE_OF(k)]]
                        : 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_EACH_OWN (k) {
        if (PLACE_OF(k) < bucket.count)
            home_keys[bucket.start + PLACE_OF(k)] = restored(staged_keys[PLACE_OF(k)], kind);
        if (VALUE_BYTES && PLACE_OF(k) < bucket.count)
            home_values[bucket.start + PLACE_OF(k)] = values[k];
    }
}
