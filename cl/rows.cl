/* For a chunk in which not every record is a row: judges each record, then lists the rows and the
 * records that the host must explain. The rules are those of src/device/cpu/rows.c. */

INLINE uint2 previous_record(__global const uint2 *records, uint record)
{
    return record ? records[record - 1] : (uint2)(0);
}

/* A record's text may start with the line ends of empty lines before it. */
INLINE struct cursor after_empty_lines(__global const struct dialect *dialect,
                                       __global const uchar *text, struct cursor raw,
                                       __global struct summary *summary)
{
    struct cursor start = first_bytes(raw, LONGEST_WALK);
    start.at = text + start_of_record(dialect, text, start.at - text, start.end - text);
    if (start.at == start.end && is_long(raw))
        leave_to_cpu(summary);
    raw.at = start.at;
    return raw;
}

INLINE uint status_of_comment(__global const struct grammar *grammar, struct cursor comment,
                              __global struct summary *summary)
{
    if (!is_long(comment))
        return find_comment_flaw(grammar, comment) ? IS_FLAGGED : 0;
    if (grammar->custom.names_line_size || (grammar->guesses.kinds & GUESSED_COMMENT))
        leave_to_cpu(summary);
    return 0;
}

INLINE bool is_blank_record(__global const struct dialect *dialect, struct cursor raw,
                            __global struct summary *summary)
{
    const bool is_blank =
        is_all_spaces(after_skipped_spaces(dialect, first_bytes(raw, LONGEST_WALK)));
    if (is_blank && is_long(raw))
        leave_to_cpu(summary);
    return is_blank;
}

KERNEL judge_records(TEXT_ARGUMENTS, __global const struct grammar *grammar,
                     __global const uint2 *records, __global const uint *field_ends,
                     uint field_count, uint has_trailing_delimiter, uint repairs,
                     __global const ulong *invalid, __global const uint *counts, uint pitch,
                     uint tiles, __global uchar *statuses, __global struct summary *summary)
{
    text += text_start;
    const uint record = get_global_id(0);
    if (record >= summary->counts[COUNT_RECORDS])
        return;
    const uint2 first = previous_record(records, record), end = records[record];
    const bool ends_empty =
        end.x - first.x > 1 && field_ends[end.x - 2] + 1 == field_ends[end.x - 1];
    const uint count = end.x - first.x - (ends_empty && grammar->dialect.spacing == WHITESPACE);
    struct cursor raw = {text + first.y, text + end.y - 1};
    const bool seeks_flaws = may_have_flaws(summary);
    if (count == 1 || seeks_flaws)
        raw = after_empty_lines(&grammar->dialect, text, raw, summary);
    if (count == 1 && is_comment(&grammar->dialect, raw)) {
        statuses[record] = (uchar)status_of_comment(grammar, raw, summary);
        return;
    }
    uint flaw = NO_FLAW;
    if (seeks_flaws && grammar->is_custom) {
        if (invalid[(end.y - 1) / WORD_BYTES] >> (end.y - 1) % WORD_BYTES & 1)
            flaw = INVALID_BYTE;
    } else if (seeks_flaws && is_long(raw)) {
        const struct tile_counts scanned = {counts, pitch, tiles, summary->counts};
        if (!is_flawless(grammar, text, scanned, raw))
            leave_to_cpu(summary);
    } else if (seeks_flaws) {
        flaw = find_flaw(grammar, raw, true,
                         (grammar->guesses.kinds & GUESSED_ONE_LINE_QUOTES) && holds_line_end(raw));
    }
    if (flaw == JOINED_TEXT)
        note_first(&summary->first_stray_text, first.y);

    uint status = IS_FLAGGED | (repairs && count < field_count ? IS_KEPT : 0);
    if (flaw > JOINED_TEXT) {
        status = IS_FLAGGED;
    } else if (count == field_count ||
               (has_trailing_delimiter && count == field_count + 1 && ends_empty)) {
        status = IS_KEPT;
    } else if (count == 1 && !grammar->is_custom &&
               is_blank_record(&grammar->dialect, raw, summary)) {
        status = 0;
    }
    statuses[record] = (uchar)status;
}

/* The kept records before this one in its group, with the flagged ones in the upper half. */
INLINE uint statuses_before(uint status, __local uint *slots, uint *total)
{
    return sum_before(slots, (status & IS_KEPT) | (status & IS_FLAGGED) << 15, total, 0);
}

KERNEL count_rows(__global const uchar *statuses, uint record_count, __global uint *counts,
                  uint pitch)
{
    __local uint slots[SCAN_SLOTS];
    uint total;
    statuses_before(get_global_id(0) < record_count ? statuses[get_global_id(0)] : 0, slots,
                    &total);
    if (get_local_id(0) < 2)
        counts[get_local_id(0) * pitch + get_group_id(0)] = total >> 16 * get_local_id(0) & 0xffff;
}

/* `flagged` receives the host's struct flagged. */
KERNEL list_rows(__global const uchar *statuses, uint record_count, __global const uint *counts,
                 uint pitch, __global const uint2 *records, __global uint *rows,
                 __global uint2 *flagged)
{
    __local uint slots[SCAN_SLOTS];
    const uint record = get_global_id(0), status = record < record_count ? statuses[record] : 0;
    uint total, before = statuses_before(status, slots, &total);
    const uint row = before_tile(counts, pitch, 0) + (before & 0xffff);
    if (status & IS_KEPT)
        rows[row] = record;
    if (status & IS_FLAGGED)
        flagged[before_tile(counts, pitch, 1) + (before >> 16)] =
            (uint2)(previous_record(records, record).y, row);
}
