/* Writes out the items that the chain keeps, or the groups that aggregate_rows has made, in the
 * order of the rows. One kernel counts them, and after a prefix sum another places them. */

#define EMIT_PARAMETERS                                                                            \
    SOURCE_PARAMETERS, __global const ushort *picks, __global const struct partial *partials,      \
        __global uint *sums, uint pitch

INLINE bool take_group(struct sources in, uint row, uint pick,
                       __global const struct partial *partials, struct outputs *out)
{
    if (!pick)
        return false;
    evaluate_outputs(in, row, out);
    if (pick == ALONE)
        return true;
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
                            struct outputs *out)
{
    const uint row = get_global_id(0);
    if (row >= rows || !(GROUPS ? take_group(in, row, picks[row], partials, out)
                                : take_item(in, row, out, report)))
        return 0;
    ulong size = 0;
#pragma unroll
    for (uint i = 0; i < OUTPUTS; i++)
        if (forms[i] == FORM_text && !out->marks[i])
            size += (ulong)(out->values[i].text.end - out->values[i].text.at);
    if (size > UINT_MAX / GROUP_SIZE)
        report_faults(report, FAULT_TOO_MUCH_TEXT);
    return size << 32 | 1;
}

KERNEL count_output(EMIT_PARAMETERS)
{
    __local ulong slots[SCAN_SLOTS];
    const struct sources in = SOURCES;
    struct outputs own;
    ulong total;
    packed_sums_before(slots, measure_output(in, rows, report, picks, partials, &own), &total, 0);
    if (get_local_id(0) == 0) {
        sums[get_group_id(0)] = (uint)total;
        sums[pitch + get_group_id(0)] = (uint)(total >> 32);
        if (total >> 32 > UINT_MAX / get_num_groups(0)) /* so the sum of all has 32 bits */
            report_faults(report, FAULT_TOO_MUCH_TEXT);
    }
}

KERNEL emit_output(EMIT_PARAMETERS, uint output_rows, __global uchar *output)
{
    __local ulong slots[SCAN_SLOTS];
    const struct sources in = SOURCES;
    struct outputs own;
    ulong total;
    const ulong size = measure_output(in, rows, report, picks, partials, &own),
                before = packed_sums_before(slots, size, &total, 0);
    if (!size)
        return;
    const struct columns columns = output_columns(output, output_rows);
    __global uchar *text = columns.text + sums[pitch + get_group_id(0)] + (uint)(before >> 32);
#pragma unroll
    for (uint i = 0; i < OUTPUTS; i++) {
        if (forms[i] == FORM_text && !own.marks[i]) {
            own.values[i].text = copy_text(text, own.values[i].text);
            text += own.values[i].text.end - own.values[i].text.at;
        }
    }
    store_row(columns, sums[get_group_id(0)] + (uint)before, &own);
}
