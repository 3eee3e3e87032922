/* Applies key filters to an output that has waited on the device for them, and which has no text.
 * A launch with no `output_rows` counts the rows that pass, and after a prefix sum another copies
 * them. */

#if WAITS
KERNEL sift_rows(__global const uchar *joins, uint filter_count, __global uchar *input, uint rows,
                 __global uint *sums, uint output_rows, __global uchar *output)
{
    __local uint slots[SCAN_SLOTS];
    const struct sources in = {.joins = joins};
    const uint row = get_global_id(0);
    struct outputs own;
    bool is_kept = row < rows;
    uint total;
    if (is_kept)
        load_row(output_columns(input, rows), row, &own);
    for (uint filter = 0; is_kept && filter < filter_count; filter++) {
#pragma unroll
        for (uint i = 0; i < OUTPUTS; i++)
            if (JOINS->filters[filter].key == i)
                is_kept = passes_key_filter(in, filter, forms[i], own.values[i], own.marks[i]);
    }
    const uint before = sum_before(slots, is_kept, &total, 0);
    if (output_rows && is_kept)
        store_row(output_columns(output, output_rows), sums[get_group_id(0)] + before, &own);
    if (!output_rows && get_local_id(0) == 0)
        sums[get_group_id(0)] = total;
}
#endif
