/* A pass of the sample sort: four launches split every large bucket into bins, by splitters of its
 * own. Nothing needs to be stable, so atomics hand out the places. */

INLINE uint count_strips(uint count)
{
    return (count + STRIP - 1) / STRIP;
}

INLINE struct strip strip_of(struct large_bucket bucket, uint index, uint strip)
{
    return (struct strip){bucket.start + strip * STRIP,
                          min(bucket.count - strip * STRIP, (uint)STRIP), bucket.side, index};
}

/* Leaves `count` keys at random from the bucket on the stage, in order. */
INLINE void stage_sorted_sample(__local struct tile_memory *memory, __global const KEY *from,
                                uint bucket_size, uint count, uint kind, uint seed)
{
    __local KEY *staged = (__local KEY *)memory->stage;
    KEY keys[KEYS_AN_ITEM];
    uint places[KEYS_AN_ITEM];
    FOR_ALL_OWN (k)
        keys[k] = HAS(k, count) ? from[random_below(bucket_size, seed + PLACE_OF(k))] : 0;
    stage_by_cell(places, memory, keys, sample_own_share(from, bucket_size, seed + TILE), count,
                  kind);
    link_cells(memory, places, count);
    FOR_EACH_OWN (k, count) {
        keys[k] = staged[PLACE_OF(k)];
        places[k] = sorted_place(memory, PLACE_OF(k));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_OWN (k, count)
        staged[places[k]] = keys[k];
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* A group for each large bucket. It also lists the bucket's strips, and clears what the pass
 * counts. */
SORT_KERNEL(choose_splitters)
{
    __local struct tile_memory memory;
    const uint index = get_group_id(0), bin = get_local_id(0);
    const struct large_bucket bucket = buckets[index];
    for (uint strip = bin; strip < count_strips(bucket.count); strip += GROUP_SIZE)
        strips[bucket.first_strip + strip] = strip_of(bucket, index, strip);
    histograms[(size_t)index * BINS + bin] = 0;
    if (get_global_id(0) == 0)
        *tally = (struct sort_tally){0};

    /* A smaller bucket needs less even bins, since they will all fit a tile anyway. */
    const uint each = min(bucket.count / TILE, (uint)KEYS_AN_ITEM);
    stage_sorted_sample(&memory, KEYS_ON(bucket.side) + bucket.start, bucket.count, each * BINS,
                        kind, seed + bucket.start + bucket.count);
    all_splitters[(size_t)index * BINS + bin] =
        splitter_from((__local KEY *)memory.stage, each, bin);
}

/* Places past a tile's end are counted too, which spares a branch for each key. They go to these
 * extra bins, one for each lane so that the atomics do not queue up. */
#define COUNTERS (BINS + LANES)

INLINE void start_counting(__local uint *counters, __local KEY *splitters,
                           __global const KEY *all_splitters, uint bucket)
{
    set_splitter(splitters, all_splitters[(size_t)bucket * BINS + get_local_id(0)]);
    counters[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void find_bins(uint *bins, __local const KEY *splitters, const KEY *keys, uint count,
                      uint kind)
{
    FOR_ALL_OWN (k)
        bins[k] = find_bin(splitters, ordered(keys[k], kind));
    FOR_ALL_OWN (k)
        bins[k] = HAS(k, count) ? bins[k] : BINS + (uint)get_local_id(0) % LANES;
}

/* A group for each strip. */
SORT_KERNEL(count_bins)
{
    __local KEY splitters[SPLITTER_SLOTS];
    __local uint counters[COUNTERS];
    const struct strip strip = strips[get_group_id(0)];
    const uint bin = get_local_id(0);
    start_counting(counters, splitters, all_splitters, strip.bucket);
    for (uint done = 0; done < strip.count; done += TILE) {
        const uint count = min(strip.count - done, (uint)TILE);
        KEY keys[KEYS_AN_ITEM];
        uint bins[KEYS_AN_ITEM];
        load_keys(keys, KEYS_ON(strip.side) + strip.start + done, count);
        find_bins(bins, splitters, keys, count, kind);
        FOR_ALL_OWN (k)
            atomic_inc(counters + bins[k]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (counters[bin])
        atomic_add(histograms + (size_t)strip.bucket * BINS + bin, counters[bin]);
}

/* Joins neighbouring bins while they fit a tile, so that tiny ones do not take a group each. The
 * first bin of each new bucket gets its size in `joined`, and the others keep their 0. */
INLINE void join_neighbours(__local uint *restrict joined, __local const uint *restrict sizes)
{
    uint first = 0, total = 0;
    for (uint bin = 0; bin < BINS; bin++) {
        const bool is_first = !total || total + sizes[bin] > TILE;
        first = is_first ? bin : first;
        total = sizes[bin] + (is_first ? 0 : total);
        joined[first] = total;
    }
}

/* A group for each large bucket. It lists the work that each bin will need after the scatter, and
 * turns the histogram into the next free place for each bin. */
SORT_KERNEL(plan_buckets)
{
    __local uint sizes[BINS], joined[BINS], slots[SCAN_SLOTS], is_sorted;
    const uint index = get_group_id(0), bin = get_local_id(0);
    const struct large_bucket parent = buckets[index];
    __global const KEY *splitters = all_splitters + (size_t)index * BINS;
    __global uint *histogram = histograms + (size_t)index * BINS;
    if (bin == 0)
        is_sorted = false;
    const uint size = histogram[bin], start = parent.start + sum_of_earlier(size, slots),
               side = !parent.side;
    /* Equal keys need nothing more if they are at home now and all that there is, or if the scatter
     * takes them home. But a few are cheaper to sort again than to part their neighbours. */
    const bool is_one_key = splitters[bin] == (bin ? splitters[bin - 1] + 1 : 0),
               stays = is_one_key && size == parent.count && parent.side == SIDE_HOME,
               is_done =
                   stays || (is_one_key && side == SIDE_HOME && size > TILE / DONE_BINS_A_TILE);
    histogram[bin] = start;
    sizes[bin] = is_done ? TILE + 1 : size; /* too large to join */
    joined[bin] = 0;
    if (stays)
        is_sorted = true;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (bin == 0)
        join_neighbours(joined, sizes);
    barrier(CLK_LOCAL_MEM_FENCE);

    /* The scatter passes over empty strips. */
    for (uint strip = bin; is_sorted && strip < count_strips(parent.count); strip += GROUP_SIZE)
        strips[parent.first_strip + strip].count = 0;
    struct large_bucket child = {start, is_done ? 0 : joined[bin], side, 0};
    const uint strip_count = count_strips(child.count);
    if (child.count > TILE && is_one_key) {
        const uint first = atomic_add(&tally->equal_strips, strip_count);
        for (uint strip = 0; strip < strip_count; strip++)
            equal_strips[first + strip] = strip_of(child, index, strip);
    } else if (child.count > TILE) {
        child.first_strip = atomic_add(&tally->strips, strip_count);
        next_buckets[atomic_inc(&tally->large)] = child;
    } else if (child.count) {
        small_buckets[atomic_inc(&tally->small)] = (struct small_bucket){start, child.count, side};
    }
}

/* A group for each tile of each strip. It orders the tile by bin in local memory, so that each
 * bin's pairs leave in one run. */
SORT_KERNEL(scatter_pairs)
{
    __local ulong stage[STAGE_WORDS];
    __local uchar staged_bins[TILE];
    __local KEY splitters[SPLITTER_SLOTS];
    __local uint starts[COUNTERS], moves_by[BINS], slots[SCAN_SLOTS];
    __local KEY *staged_keys = (__local KEY *)stage;
    __local VALUE *staged_values = (__local VALUE *)stage;
    const struct strip strip = strips[get_group_id(0) / TILES_A_STRIP];
    const uint bin = get_local_id(0), skipped = get_group_id(0) % TILES_A_STRIP * TILE;
    if (skipped >= strip.count)
        return;
    const uint start = strip.start + skipped, count = min(strip.count - skipped, (uint)TILE);
    KEY keys[KEYS_AN_ITEM];
    VALUE values[KEYS_AN_ITEM];
    uint bins[KEYS_AN_ITEM], places[KEYS_AN_ITEM];
    load_keys(keys, KEYS_ON(strip.side) + start, count);
    start_counting(starts, splitters, all_splitters, strip.bucket);
    find_bins(bins, splitters, keys, count, kind);
    /* The high half is the key's rank in its bin. */
    FOR_ALL_OWN (k)
        bins[k] |= atomic_add(starts + bins[k], 1) << 16;
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint size = starts[bin],
               target = size ? atomic_add(histograms + (size_t)strip.bucket * BINS + bin, size) : 0,
               before = sum_of_earlier(size, slots);
    starts[bin] = before;
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_ALL_OWN (k)
        places[k] = starts[(ushort)bins[k]] + (bins[k] >> 16);
    FOR_EACH_OWN (k, count) {
        staged_keys[places[k]] = keys[k];
        staged_bins[places[k]] = (uchar)bins[k];
    }
    load_values(values, VALUES_ON(strip.side) + start, count);
    /* Only now is the global atomic's result needed, so its long wait has overlapped the staging.
     */
    moves_by[bin] = target - before;
    barrier(CLK_LOCAL_MEM_FENCE);

    /* Each target is worked out twice. Keeping them would take so many registers that fewer groups
     * could run at once. */
#define TARGET_OF(k) (moves_by[staged_bins[PLACE_OF(k)] % BINS] + PLACE_OF(k))
    FOR_EACH_OWN (k, count)
        KEYS_ON(!strip.side)[TARGET_OF(k)] = staged_keys[PLACE_OF(k)];
    stage_values(staged_values, values, places, count);
    FOR_EACH_OWN (k, count)
        if (VALUE_BYTES)
            VALUES_ON(!strip.side)[TARGET_OF(k)] = staged_values[PLACE_OF(k)];
}
