/* Shuffle: fields become column values. Neighbouring work-items take neighbouring rows of one
 * column, so they take the same branches and write side by side.
 *
 * shuffle_common converts the usual spellings from a copy of its rows in local memory. shuffle_rest
 * gives what is left to read_cell; as a kernel of its own, it costs the first no registers.
 *
 * For a text column, both only note each value's size, in place of its end offset, and its position
 * in `sources`. shuffle_text.cl does the rest. */

#define TABLE_ARGUMENTS                                                                            \
    struct table_shape shape, TEXT_ARGUMENTS, __global const uint *field_ends,                     \
        __global const uint2 *records, __global const uint *rows,                                  \
        __global const struct rules *rules, __global const struct column *columns,                 \
        __global const struct placement *placements,                                               \
        __global const struct text_placement *text_placements, __global uchar *arena,              \
        __global uchar *deferred, __global uint *sources, __global struct summary *summary

/* A row's first field in the index, and the one after its last. */
INLINE uint2 fields_of_row(struct table_shape shape, __global const uint2 *records,
                           __global const uint *rows, uint row)
{
    if (shape.stride)
        return (uint2)(row, row + 1) * shape.stride;
    return (uint2)(previous_record(records, rows[row]).x, records[rows[row]].x);
}

/* Where the field with this place in the index starts; also where the one before it ends, plus 1.
 */
INLINE uint field_start(__global const uint *field_ends, uint entry)
{
    return entry ? field_ends[entry - 1] + 1 : 0;
}

/* Skips a slot in every 64, or rows of 16 or 32 fields would all meet in the same memory banks. */
INLINE uint skewed(uint entry)
{
    return entry + entry / 64 * 2;
}

struct field_span {
    uint start, end;
    bool is_quoted;
    bool is_marked; /* by a quote or an escaped backslash at its start */
};

/* From the start of a field and that of the next, to its value. Until the host has seen that the
 * rows are irregular, `is_last` may be wrong; the span must still not run backwards. */
INLINE struct field_span value_span(struct text_view view, struct table_shape shape, uint start,
                                    uint next, bool is_last)
{
    struct field_span span = {start, next - min(is_last ? 1 : shape.delimiter_size, next - start),
                              false, false};
    if (shape.has_markers && span.start < span.end) {
        uint first = byte_at(view, start);
        span.is_quoted = first == shape.quote;
        const uint second = first == shape.escape ? byte_at(view, start + 1) : 0;
        span.is_marked = span.is_quoted || (second == '\\' && span.end - start > 1);
        span.start += span.is_quoted || (first == shape.escape &&
                                         !(span.end - start == 2 && is_null_mark(first, second)));
    }
    return span;
}

INLINE __global uchar *at_unit(__global uchar *arena, uint unit)
{
    return arena + (size_t)unit * ARENA_UNIT;
}

INLINE __global uint *bitmap_at(__global uchar *bitmaps, struct table_shape shape, uint index)
{
    return (__global uint *)at_unit(bitmaps, index * shape.bitmap_units);
}

INLINE __global uchar *strip_at(__global uchar *arena, struct table_shape shape, uint index)
{
    return at_unit(arena, shape.first_strip_unit + index * shape.strip_units);
}

INLINE void store_value(__global uchar *values, uint row, uint width, ulong low, ulong high)
{
    if (width == 8)
        ((__global ulong *)values)[row] = low;
    else if (width == 4)
        ((__global uint *)values)[row] = (uint)low;
    else if (width == 16)
        ((__global ulong2 *)values)[row] = (ulong2)(low, high);
    else if (width == 2)
        ((__global ushort *)values)[row] = (ushort)low;
    else if (width == 1)
        values[row] = (uchar)low;
}

INLINE void store_text(__global uchar *values, __global uint *sources, struct table_shape shape,
                       uint number, uint row, uint start, uint size)
{
    ((__global uint *)values)[row + 1] = size;
    sources[(size_t)number * shape.rows + row] = start;
}

INLINE struct placement load_placement(__global const struct placement *from)
{
    const uint4 words = *(__global const uint4 *)from;
    const struct placement place = {(uchar)words.x,
                                    (uchar)(words.x >> 8),
                                    (uchar)(words.x >> 16),
                                    (uchar)(words.x >> 24),
                                    words.y,
                                    words.z,
                                    words.w};
    return place;
}

/* Nearly every number has no more digits than are known already, and so touches no shared word. */
INLINE void report_evidence(__global struct column_summary *found,
                            __global const struct column *column, ulong evidence)
{
    const uint counts = (uint)(evidence >> 32), known = (uint)(column->known_counts >> 32);
    if ((uint)evidence)
        raise_bits(&found->evidence, (uint)evidence);
    if (larger_bytes(known, counts) == known)
        return;
    volatile __global uint *word = &found->digit_counts;
    for (uint seen = PEEK(word); larger_bytes(seen, counts) != seen;) {
        const uint before = atomic_cmpxchg(word, seen, larger_bytes(seen, counts));
        seen = before == seen ? larger_bytes(seen, counts) : before;
    }
}

/* A group's rows. Staged positions count from `origin` in the text, and `first_entry` in the index.
 */
struct tile {
    struct text_view view;
    __local const ushort *starts;
    uint origin, first_entry;
    uint first_row, end_row;
};

INLINE void convert_tile(struct tile tile, TABLE_ARGUMENTS)
{
    /* A tile of fewer rows than work-items has several columns under way at once. */
    const uint across = min(shape.tile_rows, (uint)GROUP_SIZE), item = get_local_id(0);
    const uint at_once = GROUP_SIZE / across, column_step = at_once * get_num_groups(1);
    const uint own_row = item & (across - 1);
    for (uint row = tile.first_row + own_row; row - own_row % BITMAP_ROWS < tile.end_row;
         row += across) {
        const bool is_row = row < tile.end_row;
        const uint2 fields = is_row ? fields_of_row(shape, records, rows, row) : (uint2)(0);
        for (uint c = get_group_id(1) * at_once + item / across; c < shape.columns;
             c += column_step) {
            const struct placement place = load_placement(placements + c);
            const uint entry = fields.x + place.field, staged = entry - tile.first_entry;
            struct field_span span = {0, 0, false, false};
            if (entry < fields.y)
                span = tile.view.is_staged
                           ? value_span(tile.view, shape, tile.starts[skewed(staged)],
                                        tile.starts[skewed(staged + 1)], entry + 1 == fields.y)
                           : value_span(tile.view, shape, field_start(field_ends, entry),
                                        field_ends[entry] + 1, entry + 1 == fields.y);

            const uint size = span.end - span.start;
            const bool may_be_value =
                size || span.is_quoted || (shape.keeps_empty_text && entry < fields.y);
            __global uchar *values = strip_at(arena, shape, place.values);
            bool is_valid = false, is_deferred = false;
            if (place.fast_path == FAST_TEXT) {
                const struct text_placement where = text_placements[c];
                is_valid = may_be_value;
                is_deferred =
                    (is_valid && (where.deferred_sizes >> min(size + span.is_quoted, 63U) & 1)) ||
                    (size && shape.check_utf8 && (place.flags & MUST_BE_UTF8)) ||
                    (size == 2 && byte_at(tile.view, span.start) == '\\');
                if (is_row)
                    store_text(values, sources, shape, where.number, row, tile.origin + span.start,
                               size);
            } else {
                ulong value = 0;
                ulong evidence = 0;
                is_valid = size && convert_common(tile.view, span.start, span.end, place,
                                                  columns + c, rules, &value, &evidence);
                is_deferred = (shape.is_dump ? may_be_value : size) && !is_valid;
                value = is_valid ? value : 0;
                if (is_row)
                    store_value(values, row, place.width, value, (ulong)((long)value >> 63));
                if (!place.width)
                    publish_bit(bitmap_at(arena, shape, place.validity + 1), row, false);
                if (evidence && is_valid)
                    report_evidence(column_summaries(summary) + c, columns + c, evidence);
            }
            publish_bit(bitmap_at(arena, shape, place.validity), row, is_valid && !is_deferred);
            publish_bit(bitmap_at(deferred, shape, c), row, is_deferred);
            if (is_deferred)
                raise_bits(&column_summaries(summary)[c].has_deferred, 1);
        }
    }
}

#define PASS_TABLE                                                                                 \
    shape, text, 0, field_ends, records, rows, rules, columns, placements, text_placements, arena, \
        deferred, sources, summary

KERNEL shuffle_common(TABLE_ARGUMENTS)
{
    __local uint4 stage[STAGE_BYTES / 16];
    text += text_start;
    struct tile tile = {{(__local const uchar *)stage, text, true}};
    tile.first_row = get_group_id(0) * shape.tile_rows;
    tile.end_row = min(tile.first_row + shape.tile_rows, shape.rows);
    tile.first_entry = fields_of_row(shape, records, rows, tile.first_row).x;
    const uint entries = fields_of_row(shape, records, rows, tile.end_row - 1).y - tile.first_entry;
    tile.origin = field_start(field_ends, tile.first_entry) & ~15U;
    const uint blocks = (field_ends[tile.first_entry + entries - 1] - tile.origin) / 16 + 1;
    const bool fits = shape.stages_tiles && blocks < STAGE_BYTES / 16 && entries < STAGE_BYTES &&
                      blocks * 16 + 2 * (skewed(entries) + 1) <= STAGE_BYTES;

    __local ushort *starts = (__local ushort *)(stage + (fits ? blocks : 0));
    tile.starts = starts;
#pragma unroll 4
    for (uint i = get_local_id(0); i < (fits ? blocks : 0); i += GROUP_SIZE)
        stage[i] = ((__global const uint4 *)(text + tile.origin))[i];
#pragma unroll 4
    for (uint i = get_local_id(0); i < (fits ? entries + 1 : 0); i += GROUP_SIZE)
        starts[skewed(i)] = (ushort)(field_start(field_ends, tile.first_entry + i) - tile.origin);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (fits) {
        convert_tile(tile, PASS_TABLE);
    } else {
        tile.view.is_staged = false;
        tile.origin = 0;
        convert_tile(tile, PASS_TABLE);
    }
}

/* Unless the rows are listed, the host lists them and starts again. */
INLINE void note_bad_value(struct table_shape shape, __global const uint *rows, uint row,
                           __global uchar *statuses, __global struct summary *summary)
{
    raise_bits(&summary->has_bad_values, 1);
    if (!shape.stride)
        statuses[rows[row]] = IS_FLAGGED | (shape.drops_bad_rows ? 0 : IS_KEPT);
}

/* A line of the launch for each column. */
KERNEL shuffle_rest(TABLE_ARGUMENTS, __global uchar *statuses, __global const uint *invalid_before)
{
    text += text_start;
    const uint c = launch_line();
    __global struct column_summary *found = column_summaries(summary) + c;
    if (c >= shape.columns || !found->has_deferred)
        return;
    const struct placement place = placements[c];
    const struct text_view view = {0, text, false};
    __global uchar *values = strip_at(arena, shape, place.values);
    for (uint row = get_global_id(0); row < shape.rows; row += get_global_size(0)) {
        const uint word = row / BITMAP_ROWS, bit = 1U << row % BITMAP_ROWS;
        if (!(bitmap_at(deferred, shape, c)[word] & bit))
            continue;
        const uint2 fields = fields_of_row(shape, records, rows, row);
        const uint entry = fields.x + place.field;
        const struct field_span span = value_span(view, shape, field_start(field_ends, entry),
                                                  field_ends[entry] + 1, entry + 1 == fields.y);
        struct cursor field = {text + span.start, text + span.end};
        const enum long_field verdict = is_long(field)
                                            ? judge_long_field(rules, columns + c, text, field,
                                                               shape.check_utf8, invalid_before)
                                            : MAY_BE_READ;
        if (verdict == IS_FOR_CPU)
            leave_to_cpu(summary);
        struct cell cell = {0, 0, field, 0};
        const uint status = verdict != MAY_BE_READ
                                ? CELL_BAD
                                : read_cell(rules, columns + c, field, span.is_marked,
                                            shape.check_utf8 && !is_long(field), &cell);

        if (place.fast_path == FAST_TEXT)
            store_text(
                values, sources, shape, text_placements[c].number, row, (uint)(cell.text.at - text),
                status == CELL_VALUE ? (uint)(cell.text.end - cell.text.at) >> columns[c].is_bytea
                                     : 0);
        else if (place.width)
            store_value(values, row, place.width, cell.low, cell.high);
        else if (cell.low)
            atomic_or(bitmap_at(arena, shape, place.validity + 1) + word, bit);
        if (status == CELL_VALUE)
            atomic_or(bitmap_at(arena, shape, place.validity) + word, bit);

        if (status == CELL_BAD) {
            note_bad_value(shape, rows, row, statuses, summary);
            continue;
        }
        report_evidence(found, columns + c, cell.evidence);
        /* Rows are listed whenever a column is watched. */
        if (is_misfit(cell.evidence, columns[c].watched)) {
            atomic_inc(&found->misfits);
            note_first(&found->first_misfit, previous_record(records, rows[row]).y);
        }
    }
}
