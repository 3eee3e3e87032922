/* A counting pass of the hybrid radix sort of Stehle and Jacobsen (SIGMOD 2017): four launches
 * split every large bucket by one digit. Sorting from the most significant digit needs no
 * stability, so atomics hand out the places.
 *
 * Unlike the paper's, each bucket chooses its own digit, from the highest bit in which its parent's
 * keys differ. Bytes that are constant cost no pass, and equal keys are read once. */

/* A group for each large bucket. */
SORT_KERNEL(list_tiles)
{
    const uint index = get_group_id(0), item = get_local_id(0);
    const struct large_bucket bucket = buckets[index];
    for (uint tile = item; tile < (bucket.count + TILE - 1) / TILE; tile += GROUP_SIZE)
        tiles[bucket.first_tile + tile] =
            (struct key_tile){.start = bucket.start + tile * TILE,
                              .count = min(bucket.count - tile * TILE, (uint)TILE),
                              .side = bucket.side,
                              .shift = bucket.shift,
                              .bucket = index,
                              .bucket_start = bucket.start};
    for (uint digit = item; digit < DIGITS; digit += GROUP_SIZE)
        histograms[(size_t)index * DIGITS + digit] = 0;
    if (get_global_id(0) == 0)
        tally->large = tally->tiles = tally->small = 0;
}

INLINE void rank_by_digit(uint *ranks, __local uint *counters, const KEY *keys, KEY first,
                          uint shift, uint count)
{
    uint digits[KEYS_AN_ITEM];
    FOR_EACH_OWN (k)
        digits[k] = digit_at(keys[k], shift);
    barrier(CLK_LOCAL_MEM_FENCE);
    rank_in_bins(ranks, counters, digits, digit_at(first, shift), count);
}

/* Work-items that run together each report to a word of their own. */
#define REPORTS 32

/* A group for each tile. */
SORT_KERNEL(count_digits)
{
    __local uint counters[DIGITS], reports[2 * REPORTS];
    const struct key_tile tile = tiles[get_group_id(0)];
    const uint item = get_local_id(0);
    __global const KEY *from = KEYS_ON(tile.side);
    const KEY first = ordered(from[tile.start], kind),
              reference = ordered(from[tile.bucket_start], kind);
    KEY keys[KEYS_AN_ITEM];
    uint ranks[KEYS_AN_ITEM];
    load_keys(keys, from + tile.start, tile.count, kind);
    clear_counters(counters, DIGITS);
    clear_counters(reports, 2 * REPORTS);
    rank_by_digit(ranks, counters, keys, first, tile.shift, tile.count);

    ulong differences = 0;
    FOR_EACH_OWN (k)
        differences |= PLACE_OF(k) < tile.count ? keys[k] ^ reference : 0;
    atomic_or(reports + item % REPORTS, (uint)differences);
    atomic_or(reports + REPORTS + item % REPORTS, (uint)(differences >> 32));
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint digit = item; digit < DIGITS; digit += GROUP_SIZE)
        if (counters[digit])
            atomic_add(histograms + (size_t)tile.bucket * DIGITS + digit, counters[digit]);
    if (item < 2) {
        uint bits = 0;
        for (uint i = 0; i < REPORTS; i++)
            bits |= reports[item * REPORTS + i];
        if (bits)
            atomic_or(&buckets[tile.bucket].differences[item], bits);
    }
}

/* Joins neighbouring digits while they fit a tile, so that tiny buckets do not take a group each.
 * The first digit of each new bucket gets its size, and the others keep 0. */
INLINE void join_neighbours(__local uint *sizes, __local const uint *starts)
{
    uint first = 0, first_start = 0;
    for (uint digit = 1; digit < DIGITS; digit++) {
        if (starts[digit + 1] - first_start > TILE) {
            sizes[first] = starts[digit] - first_start;
            first = digit;
            first_start = starts[digit];
        }
    }
    sizes[first] = starts[DIGITS] - first_start;
}

/* A group for each large bucket. Its histogram becomes the next free place for each digit. */
SORT_KERNEL(plan_buckets)
{
    __local uint starts[DIGITS + 1], sizes[DIGITS], slots[SCAN_SLOTS];
    const uint index = get_group_id(0), item = get_local_id(0);
    __global struct large_bucket *bucket = buckets + index;
    __global uint *histogram = histograms + (size_t)index * DIGITS;
    for (uint digit = item; digit < DIGITS; digit += GROUP_SIZE) {
        starts[digit] = histogram[digit];
        sizes[digit] = 0;
    }
    scan_counters(starts, DIGITS / GROUP_SIZE, slots);

    const KEY differences = (KEY)upsample(bucket->differences[1], bucket->differences[0]),
              unsorted = differences & (KEY)low_bits(bucket->shift);
    /* With one digit only, moving is of no use unless it is the way home. */
    const uint moves = differences != unsorted || (!differences && bucket->side == SIDE_AWAY),
               side = bucket->side ^ moves;
    if (item == 0) {
        bucket->moves = moves;
        join_neighbours(sizes, starts);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint digit = item; digit < DIGITS; digit += GROUP_SIZE) {
        const uint start = bucket->start + starts[digit],
                   count = unsorted || side == SIDE_AWAY ? sizes[digit] : 0;
        histogram[digit] = start;
        if (count > TILE) {
            const uint first_tile = atomic_add(&tally->tiles, (count + TILE - 1) / TILE);
            next_buckets[atomic_inc(&tally->large)] =
                (struct large_bucket){.start = start,
                                      .count = count,
                                      .side = side,
                                      .shift = shift_to_fit(unsorted, DIGIT_BITS),
                                      .first_tile = first_tile};
        } else if (count) {
            small_buckets[atomic_inc(&tally->small)] = (struct small_bucket){start, count, side};
        }
    }
}

/* A group for each tile. It orders the tile by digit in local memory, so that each digit's pairs
 * leave in one run. */
SORT_KERNEL(scatter_pairs)
{
    __local ulong stage[STAGE_WORDS];
    __local uint starts[DIGITS + 1], moves_by[DIGITS], slots[SCAN_SLOTS];
    __local KEY *staged_keys = (__local KEY *)stage;
    __local VALUE *staged_values = (__local VALUE *)stage;
    const struct key_tile tile = tiles[get_group_id(0)];
    const uint count = buckets[tile.bucket].moves ? tile.count : 0;
    const KEY first = ordered(KEYS_ON(tile.side)[tile.start], kind);
    KEY keys[KEYS_AN_ITEM];
    VALUE values[KEYS_AN_ITEM];
    uint places[KEYS_AN_ITEM], targets[KEYS_AN_ITEM];
    load_keys(keys, KEYS_ON(tile.side) + tile.start, count, kind);
    load_values(values, VALUES_ON(tile.side) + tile.start, count);
    clear_counters(starts, DIGITS);
    rank_by_digit(places, starts, keys, first, tile.shift, count);
    scan_counters(starts, DIGITS / GROUP_SIZE, slots);

    for (uint digit = get_local_id(0); digit < DIGITS; digit += GROUP_SIZE) {
        const uint size = starts[digit + 1] - starts[digit];
        if (size)
            moves_by[digit] =
                atomic_add(histograms + (size_t)tile.bucket * DIGITS + digit, size) - starts[digit];
    }
    FOR_EACH_OWN (k)
        places[k] += starts[digit_at(keys[k], tile.shift)];
    stage_keys(staged_keys, keys, places, count);
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_OWN (k) {
        targets[k] = 0;
        if (PLACE_OF(k) < count) {
            const KEY key = staged_keys[PLACE_OF(k)];
            targets[k] = moves_by[digit_at(key, tile.shift)] + PLACE_OF(k);
            KEYS_ON(!tile.side)[targets[k]] = restored(key, kind);
        }
    }
    stage_values(staged_values, values, places, count);
    FOR_EACH_OWN (k)
        if (VALUE_BYTES && PLACE_OF(k) < count)
            VALUES_ON(!tile.side)[targets[k]] = staged_values[PLACE_OF(k)];
}
