/* Writes out the rows that the filter keeps, or the groups that aggregate_rows has made, in the
 * order of the rows. One kernel counts them, and after a prefix sum another places them. */

#define EMIT_PARAMETERS                                                                            \
    SOURCE_PARAMETERS, uint rows, __global struct query_report *report,                            \
        __global const ushort *picks, __global const struct partial *partials, uint is_aggregated, \
        __global uint *sums, uint pitch

INLINE bool take_group(struct sources in, uint row, uint pick,
                       __global const struct partial *partials, struct outputs *out)
{
    if (!pick)
        return false;
    evaluate_outputs(in, row, out);
    partials += (size_t)(row / SPAN * GROUP_SIZE + pick - 1) * (OUTPUTS - KEYS);
#pragma unroll
    for (uint i = KEYS; i < OUTPUTS; i++) {
        const struct partial partial = partials[i - KEYS];
        out->marks[i] = (uchar)partial.mark;
        if (forms[i] == FORM_text)
            out->values[i].text = text_at(in.arena + partial.value.low, partial.value.high);
        else
            out->values[i].wide = partial.value;
    }
    return true;
}

/* This work-item's row, counted in the low half, and its text in the high half. */
INLINE ulong measure_output(struct sources in, uint rows, __global struct query_report *report,
                            __global const ushort *picks, __global const struct partial *partials,
                            uint is_aggregated, struct outputs *out)
{
    const uint row = get_global_id(0);
    if (row >= rows || !(is_aggregated ? take_group(in, row, picks[row], partials, out)
                                       : take_row(in, row, out, report)))
        return 0;
    ulong size = 0;
#pragma unroll
    for (uint i = 0; i < OUTPUTS; i++)
        if (forms[i] == FORM_text && !out->marks[i])
            size += (ulong)(out->values[i].text.end - out->values[i].text.at);
    return size << 32 | 1;
}

KERNEL count_output(EMIT_PARAMETERS)
{
    __local ulong slots[SCAN_SLOTS];
    const struct sources in = {arena, constants, places};
    struct outputs own;
    ulong total;
    packed_sums_before(
        slots, measure_output(in, rows, report, picks, partials, is_aggregated, &own), &total, 0);
    if (get_local_id(0) == 0) {
        sums[get_group_id(0)] = (uint)total;
        sums[pitch + get_group_id(0)] = (uint)(total >> 32);
    }
}

KERNEL emit_output(EMIT_PARAMETERS, uint output_rows, __global uchar *output)
{
    __local ulong slots[SCAN_SLOTS];
    const struct sources in = {arena, constants, places};
    struct outputs own;
    ulong total;
    const ulong size = measure_output(in, rows, report, picks, partials, is_aggregated, &own),
                before = packed_sums_before(slots, size, &total, 0);
    if (!size)
        return;
    const uint row = sums[get_group_id(0)] + (uint)before;
    uint text_end = sums[pitch + get_group_id(0)] + (uint)(before >> 32);
    __global uchar *text = output;
#pragma unroll
    for (uint i = 0; i < OUTPUTS; i++)
        text += output_column_size(forms[i], output_rows);
#pragma unroll
    for (uint i = 0; i < OUTPUTS; i++) {
        const union value value = own.values[i];
        const uint text_start = text_end;
        if (forms[i] == FORM_text && !own.marks[i])
            for (__global const uchar *at = value.text.at; at < value.text.end; at++)
                text[text_end++] = *at;
        if (forms[i] == FORM_text || forms[i] == FORM_wide)
            ((__global struct wide *)output)[row] =
                forms[i] == FORM_wide ? value.wide : make_wide(text_start, text_end - text_start);
        else
            ((__global long *)output)[row] = value.integer;
        output[output_values_size(forms[i], output_rows) + row] = own.marks[i];
        output += output_column_size(forms[i], output_rows);
    }
}
