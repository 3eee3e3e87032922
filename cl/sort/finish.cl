/* The two ways in which pairs reach their final places at home. */

/* A group for each small bucket, which it sorts in local memory. */
SORT_KERNEL(finish_buckets)
{
    __local struct tile_memory memory;
    __local KEY *staged_keys = (__local KEY *)memory.stage;
    __local VALUE *staged_values = (__local VALUE *)memory.stage;
    const struct small_bucket bucket = small_buckets[get_group_id(0)];
    const uint count = bucket.count;
    __global const KEY *from = KEYS_ON(bucket.side) + bucket.start;
    KEY keys[KEYS_AN_ITEM];
    VALUE values[KEYS_AN_ITEM];
    uint places[KEYS_AN_ITEM];
    const KEY sample = sample_own_share(from, count, seed + bucket.start);
    load_keys(keys, from, count);
    stage_by_cell(places, &memory, keys, sample, count, kind);
    /* Only now, so that the values can have the keys' registers. */
    load_values(values, VALUES_ON(bucket.side) + bucket.start, count);
    link_cells(&memory, places, count);

    FOR_EACH_OWN (k, count) {
        const uint target = sorted_place(&memory, PLACE_OF(k));
        home_keys[bucket.start + target] = restored(staged_keys[PLACE_OF(k)], kind);
        places[k] = join_halves(places[k], target);
    }
    stage_values(staged_values, values, places, count);
    FOR_EACH_OWN (k, count)
        if (VALUE_BYTES)
            home_values[bucket.start + (places[k] >> 16)] = staged_values[PLACE_OF(k)];
}

/* A group for each strip of equal keys that a pass has left away from home. */
SORT_KERNEL(copy_home)
{
    const struct strip strip = equal_strips[get_group_id(0)];
    const KEY key = away_keys[strip.start];
    for (uint done = 0; done < strip.count; done += TILE) {
        const uint start = strip.start + done, count = min(strip.count - done, (uint)TILE);
        VALUE values[KEYS_AN_ITEM];
        load_values(values, away_values + start, count);
        FOR_EACH_OWN (k, count) {
            home_keys[start + PLACE_OF(k)] = key;
            if (VALUE_BYTES)
                home_values[start + PLACE_OF(k)] = values[k];
        }
    }
}
