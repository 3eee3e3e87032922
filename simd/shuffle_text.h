/* Text: whole vectors are copied, and the next field overwrites the excess. */
#include "simd/shuffle_padding.h"
#include "simd/slices.h"
#include "simd/unquote.h"

static struct sizes measure(const struct spans *spans, uint64_t *masks)
{
    const struct spans in = *spans;
    bytes longest = {0}, shortest_inverted = ~every_byte(LONGEST_SIZE);
    positions totals = {0};
    uint32_t filled = 0;
    size_t first = 0;
    for (; first + MASK_BITS <= in.count; first += MASK_BITS) {
        uint64_t empty = 0;
#pragma GCC unroll 4
        for (size_t i = 0; i < MASK_BITS; i += VECTOR_BYTES) {
            const bytes sizes = load_sizes(in.starts + first + i, in.ends + first + i, &totals);
            longest = larger_bytes_of(longest, sizes);
            shortest_inverted = larger_bytes_of(shortest_inverted, ~sizes);
            empty |= equal_mask(in_order(sizes), 0) << i;
        }
        masks[first / MASK_BITS] = ~empty;
        filled += (uint32_t)__builtin_popcountll(~empty);
    }
    const struct sizes sizes = {spread_last(running_sums(totals))[0], filled,
                                (uint8_t)~greatest_byte(shortest_inverted), greatest_byte(longest)};
    return measure_from(&in, first, sizes, masks);
}

static bool may_hold_null_mark(const struct spans *spans)
{
    const struct spans in = *spans;
    positions found = {0};
    for (size_t row = 0; row < in.count; row += POSITION_LANES) {
        const positions is_pair =
            (positions)((positions)load(in.starts + row) + 2 == (positions)load(in.ends + row));
        if (is_zero((words)is_pair))
            continue;
        positions heads[4];
        gather_transposed(heads, in.text, in.starts + row, 1);
        found |= is_pair & (positions)((heads[0] & 0xff) == '\\');
    }
    return !is_zero((words)found);
}

INLINE void copy_bytes(uint8_t *to, const uint8_t *from, size_t step)
{
    if (step < VECTOR_BYTES)
        memcpy(to, from, step);
#pragma GCC unroll 8
    for (size_t at = 0; at + VECTOR_BYTES <= step; at += VECTOR_BYTES)
        store(to + at, load(from + at));
}

INLINE void copy_step(uint8_t *to, const uint8_t *from, size_t step)
{
#pragma GCC unroll 2
    for (size_t line = 0; line < step; line += 64)
        __builtin_prefetch(to + line + 1024, 1);
    copy_bytes(to, from, step);
}

/* `step` is at most TEXT_PADDING. */
INLINE void copy_field(uint8_t *to, const uint8_t *from, size_t size, size_t step)
{
    copy_step(to, from, step);
    for (size_t at = step; __builtin_expect(at < size, 0); at += step)
        copy_step(to + at, from + at, step);
}

INLINE bool holds_byte(const uint8_t *text, uint32_t size, uint8_t byte)
{
    bytes found = {0};
    for (; size > VECTOR_BYTES; size -= VECTOR_BYTES, text += VECTOR_BYTES)
        found |= (bytes)(load(text) == byte);
    return high_mask(found) | (equal_mask(load(text), byte) & low_bits(size));
}

INLINE bool is_plain_column(const struct text_column *column)
{
    return !column->deferred_sizes && !(column->sightings & (SAW_QUOTES | SAW_ESCAPES));
}

INLINE bool needs_read_cell(const struct text_column *column, const uint8_t *field, uint32_t size)
{
    return is_deferred_size(column, size) ||
           ((column->sightings & SAW_ESCAPES) &&
            holds_byte(field, size, (uint8_t)column->dialect->escape));
}

/* Copies the value of any field, and sets its size. False if that takes read_cell. */
INLINE bool copy_value(uint8_t *to, const uint8_t *field, uint32_t *size,
                       const struct text_column *column, bool has_escapes)
{
    const struct dialect *dialect = column->dialect;
    const uint32_t raw_size = *size;
    struct syntax syntax = {
        (uint8_t)dialect->quote, (uint8_t)dialect->escape, .has_escapes = has_escapes,
        .database = has_escapes && has_escape_codes(dialect) ? dialect->database : NO_DATABASE};
    if (*field == dialect->quote && raw_size) {
        if (column->sightings & SAW_STRAY_TEXT)
            return false;
        syntax.doubles_quotes = true;
        syntax.escapes_only_markers = dialect->escapes_in_quotes;
        *size = copy_unquoting(to, field + 1, raw_size - 2, syntax);
    } else if (has_escapes && !dialect->escapes_in_quotes) {
        *size = copy_unquoting(to, field, raw_size, syntax);
    } else {
        copy_field(to, field, raw_size, 32);
    }
    /* Without its escapes a value may be a null token, and \N keeps its backslash. */
    return !has_escapes || *size == raw_size ||
           !(*size == HAS_NUMERIC_CODE || is_deferred_size(column, *size) ||
             (raw_size == 2 && *size));
}

/* Copies a short field that has no quote or escape but the quotes around it, and sets its size.
 * That takes no branch on whether it is quoted. False for any other field. */
INLINE bool copy_short_value(uint8_t *to, const uint8_t *field, uint32_t *size,
                             struct dialect dialect, bool has_escapes)
{
    const size_t quotes = *field == dialect.quote, longest = 32;
    const size_t inner_size = *size - 2 * quotes;
    uint64_t markers = 0;
    if (inner_size > longest)
        return false;
#pragma GCC unroll 2
    for (size_t at = 0; at < longest; at += VECTOR_BYTES) {
        const bytes text = load(field + quotes + at);
        bytes is_marker = (bytes)(text == (uint8_t)dialect.quote);
        if (has_escapes)
            is_marker |= (bytes)(text == (uint8_t)dialect.escape);
        markers |= high_mask(is_marker) << at;
    }
    if (markers & low_bits(inner_size))
        return false;
    copy_step(to, field + quotes, longest);
    *size = (uint32_t)inner_size;
    return true;
}

/* Known at compile time. */
struct packing {
    bool tries_short, has_escapes;
};

/* Appends one value at `offset`, and moves that. False if it takes read_cell. */
INLINE bool pack_value(const struct spans *spans, size_t row, const struct text_column *column,
                       struct dialect dialect, struct packing how, size_t *offset)
{
    const uint8_t *field = spans->text + spans->starts[row];
    uint32_t size = spans->ends[row] - spans->starts[row];
    uint8_t *to = column->data + *offset;
    if (column->deferred_sizes && is_deferred_size(column, size))
        return false;
    if (!(how.tries_short && copy_short_value(to, field, &size, dialect, how.has_escapes)) &&
        !copy_value(to, field, &size, column, how.has_escapes))
        return false;
    *offset += size;
    return true;
}

INLINE size_t pack_rows(const struct spans *spans, size_t row, const struct text_column *column,
                        struct packing how)
{
    const struct spans in = *spans;
    const struct text_column out = *column;
    const struct dialect dialect = *out.dialect;
    size_t offset = (size_t)out.offsets[row];
    for (; row < in.count && pack_value(&in, row, &out, dialect, how, &offset); row++)
        out.offsets[row + 1] = (int32_t)offset;
    return row;
}

/* For a column that is mostly empty: visits only the other fields. Each of them writes its end as
 * the offset of the rows that follow, too, and the next overwrites those that are not its own. */
INLINE size_t pack_sparse_rows(const struct spans *spans, size_t row,
                               const struct text_column *column)
{
    const struct packing how = {.tries_short = true};
    enum {
        AHEAD = 32
    };
    const struct spans in = *spans;
    const struct text_column out = *column;
    const struct dialect dialect = *out.dialect;
    size_t offset = (size_t)out.offsets[row];
    for (size_t count; row < in.count; row += count) {
        count = in.count - row < AHEAD ? in.count - row : AHEAD;
        uint64_t left = non_empty_mask(in.starts + row, in.ends + row, count);
        prepare_to_write((const uint8_t *)(out.offsets + row));
        prepare_to_write((const uint8_t *)(out.offsets + row + AHEAD / 2));
        for (size_t next = row;; left &= left - 1) {
#pragma GCC unroll 8
            for (size_t i = 1; i <= AHEAD; i += POSITION_LANES)
                store(out.offsets + next + i, (bytes)((positions){0} + (uint32_t)offset));
            if (!left)
                break;
            next = row + (size_t)__builtin_ctzll(left);
            if (!pack_value(&in, next, &out, dialect, how, &offset))
                return next;
        }
    }
    return row;
}

/* Copies what a step left of a field, and nothing after it. */
INLINE void copy_remainder(uint8_t *to, const uint8_t *from, size_t size, size_t step)
{
    for (size_t at = step; at + step < size; at += step)
        copy_step(to + at, from + at, step);
    copy_step(to + size - step, from + size - step, step);
}

/* The offsets of MASK_BITS rows come first, by vectors. Each field is then copied with one
 * step, whose excess the next overwrites, and last come the few that are longer. So no branch
 * depends on a single field. */
INLINE void pack_plain_group(const struct spans *in, int32_t *offsets, uint8_t *data, size_t step,
                             bool may_be_longer)
{
    positions before = every_position((uint32_t)offsets[0]);
    uint64_t fitting = 0;
    for (size_t row = 0; row < MASK_BITS; row += POSITION_LANES) {
        const positions sizes = load_positions(in->ends + row) - load_positions(in->starts + row);
        const positions sums = running_sums(sizes);
        prepare_to_write((const uint8_t *)(offsets + row));
        store(offsets + row, (bytes)(sums - sizes + before));
        before += spread_last(sums);
        if (may_be_longer)
            fitting |= zero_positions(above_value(sizes, (int32_t)step)) << row;
    }
    offsets[MASK_BITS] = (int32_t)before[0];
    for (size_t at = (uint32_t)offsets[0]; step < 32 && at < before[0]; at += 64)
        __builtin_prefetch(data + at + 1024, 1);
    for (size_t row = 0; row < MASK_BITS; row += 4) {
        /* Loads that follow a store to an unknown address may have to wait for it. */
        size_t from[4], to[4];
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++) {
            from[i] = in->starts[row + i];
            to[i] = (uint32_t)offsets[row + i];
        }
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++)
            (step < 32 ? copy_bytes : copy_step)(data + to[i], in->text + from[i], step);
    }
    for (uint64_t left = may_be_longer ? ~fitting : 0; left; left &= left - 1) {
        const size_t row = (size_t)__builtin_ctzll(left);
        copy_remainder(data + offsets[row], in->text + in->starts[row],
                       in->ends[row] - in->starts[row], step);
    }
}

INLINE void pack_plain_rows(const struct spans *spans, size_t row, const struct text_column *column,
                            size_t step, bool may_be_longer)
{
    const struct spans in = *spans;
    int32_t *const offsets = column->offsets;
    uint8_t *const data = column->data;
    for (; row + MASK_BITS <= in.count; row += MASK_BITS)
        pack_plain_group(&(struct spans){in.text, in.starts + row, in.ends + row, MASK_BITS},
                         offsets + row, data, step, may_be_longer);
    for (; row < in.count; row++) {
        const uint32_t size = in.ends[row] - in.starts[row];
        copy_field(data + offsets[row], in.text + in.starts[row], size, step);
        offsets[row + 1] = offsets[row] + (int32_t)size;
    }
}

/* Codes and flags: whole vectors of fields that are all of this size, up to 8. Returns the next
 * row. */
INLINE size_t pack_equal_rows(const struct spans *spans, size_t row,
                              const struct text_column *column, size_t size, size_t step)
{
    const struct spans in = *spans;
    int32_t *const offsets = column->offsets;
    uint8_t *to = column->data + offsets[row];
    positions starts = widen_bytes(counting_bytes) * (uint32_t)size + (uint32_t)offsets[row];
    for (; row + POSITION_LANES <= in.count; row += POSITION_LANES) {
        prepare_to_write((const uint8_t *)(offsets + row));
        __builtin_prefetch(to + 1024, 1);
        store(offsets + row, (bytes)starts);
        starts += (uint32_t)size * POSITION_LANES;
#pragma GCC unroll 16
        for (size_t i = 0; i < POSITION_LANES; i++, to += size)
            copy_bytes(to, in.text + in.starts[row + i], step);
    }
    offsets[row] = (int32_t)starts[0];
    return row;
}

/* A step of twice the mean size takes most fields whole. A longer one would mostly straddle cache
 * lines, for bytes that they lack. */
INLINE size_t step_for(const struct text_column *column, size_t count)
{
    return 2 * (size_t)column->sizes.total / count;
}

static size_t pack_verbatim(const struct spans *spans, size_t row, const struct text_column *out,
                            size_t step)
{
    const struct sizes sizes = out->sizes;
    if (sizes.shortest == sizes.longest && sizes.longest <= 8)
        row = sizes.longest == 1   ? pack_equal_rows(spans, row, out, 1, 1)
              : sizes.longest <= 4 ? pack_equal_rows(spans, row, out, sizes.longest, 4)
                                   : pack_equal_rows(spans, row, out, sizes.longest, 8);
    if (sizes.longest <= 1)
        pack_plain_rows(spans, row, out, 1, false);
    else if (sizes.longest <= 4)
        pack_plain_rows(spans, row, out, 4, false);
    else if (sizes.longest <= 8)
        pack_plain_rows(spans, row, out, 8, false);
    else if (sizes.longest <= 16)
        pack_plain_rows(spans, row, out, 16, false);
    else if (step <= 16)
        pack_plain_rows(spans, row, out, 16, true);
    else if (step <= 32 || sizes.longest <= 32)
        pack_plain_rows(spans, row, out, 32, true);
    else if (step <= 64 || sizes.longest <= 64)
        pack_plain_rows(spans, row, out, 64, true);
    else
        pack_plain_rows(spans, row, out, TEXT_PADDING, true);
    return spans->count;
}

/* Copies groups of rows with no more care than to drop the quotes around them, and then searches
 * the copy for quotes and escapes, which is cheaper than searching each field. Returns the first
 * row of a group that had any. A column that has shown no quote is not even stripped. */
INLINE size_t pack_hopefully(const struct spans *spans, size_t row,
                             const struct text_column *column, size_t step)
{
    const struct dialect *dialect = column->dialect;
    const uint8_t quote = (uint8_t)dialect->quote;
    ALIGNED uint32_t starts[MASK_BITS + ARRAY_PADDING], ends[MASK_BITS + ARRAY_PADDING];
    struct text_column out = *column;
    bool strips = spans->text[spans->starts[row]] == dialect->quote;
    while (row < spans->count) {
        const size_t count = spans->count - row < MASK_BITS ? spans->count - row : MASK_BITS;
        const struct spans raw = {spans->text, spans->starts + row, spans->ends + row, count};
        const struct spans inner = {spans->text, starts, ends, count};
        if (strips) {
            strip_quotes(&raw, quote, &inner);
            out.sizes.shortest = 0;
        }
        out.offsets = column->offsets + row;
        pack_verbatim(strips ? &inner : &raw, 0, &out, step);

        const uint8_t *copy = out.data + out.offsets[0];
        const uint32_t size = (uint32_t)(out.offsets[count] - out.offsets[0]);
        if ((out.sightings & SAW_ESCAPES) && holds_byte(copy, size, (uint8_t)dialect->escape))
            break;
        if (!(out.sightings & SAW_QUOTES) || !holds_byte(copy, size, quote))
            row += count;
        else if (strips)
            break;
        else
            strips = true;
    }
    return row;
}

static size_t pack_text(const struct spans *spans, size_t row, const struct text_column *out)
{
    const size_t step = step_for(out, spans->count);
    const bool has_escapes = out->sightings & SAW_ESCAPES;
    /* With text after a closing quote, a field that opens with a quote may not end with one. */
    const bool has_strays = out->sightings & SAW_STRAY_TEXT;
    if (row == spans->count)
        return row;
    if (!out->deferred_sizes && !has_strays && !has_escapes && step <= 16 &&
        (size_t)out->sizes.filled * (is_plain_column(out) ? 8 : 4) < spans->count)
        return pack_sparse_rows(spans, row, out);
    if (is_plain_column(out))
        return pack_verbatim(spans, row, out, step);
    /* Not after a stop, since there may be many, and each would waste the copy of a group. */
    if (!out->deferred_sizes && !has_strays && !row && step <= TEXT_PADDING)
        row = pack_hopefully(spans, row, out, step);
    if (step > MASK_BITS || has_strays)
        return has_escapes ? pack_rows(spans, row, out, (struct packing){.has_escapes = true})
                           : pack_rows(spans, row, out, (struct packing){0});
    return has_escapes ? pack_rows(spans, row, out, (struct packing){true, true})
                       : pack_rows(spans, row, out, (struct packing){.tries_short = true});
}
