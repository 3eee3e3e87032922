/* The stages in plain C, for any processor. Every value goes through read_cell. */
#include <string.h>

#include "simd/stages.h"
#include "values/cell.h"

#include "simd/relocate.h"

void csvjet_scan_block(const struct grammar *grammar, const uint8_t *text, size_t size,
                       struct scan *scan, uint64_t *field_ends, uint64_t *record_ends)
{
    uint64_t fields = 0, records = 0;
    uint32_t state = scan->state, actions = 0, states = 0, bytes = 0;
    for (size_t i = 0; i < size; i++) {
        uint32_t byte = text[i], action = for_state(grammar->actions[byte], state);
        fields |= (uint64_t)(action & ENDS_FIELD) << i;
        records |= (uint64_t)((action & ENDS_RECORD) != 0) << i;
        if (byte <= '\r' && is_line_end(byte) &&
            !(byte == '\n' && (i ? text[i - 1] == '\r' : scan->after_cr))) {
            scan->line_ends++;
            scan->sightings |=
                (state == AT_RECORD_START && (action & IS_DROPPED) ? SAW_EMPTY_LINE : 0) |
                (byte == '\r' ? SAW_RETURN : 0);
        }
        state = for_state(grammar->next[byte], state);
        states |= 1U << state;
        actions |= action;
        bytes |= byte;
    }
    scan->state = state;
    scan->after_cr = text[size - 1] == '\r';
    scan->sightings |=
        (states & 1 << IN_QUOTES ? SAW_QUOTES : 0) |
        (states & (1 << AFTER_ESCAPE | 1 << AFTER_ESCAPE_IN_QUOTES) ? SAW_ESCAPES : 0) |
        (actions & IS_STRAY ? SAW_STRAY_TEXT : 0) | (bytes & 0x80 ? SAW_NON_ASCII : 0);
    *field_ends = fields;
    *record_ends = records;
}

static void scan_text(const struct grammar *grammar, const uint8_t *text, size_t size,
                      struct scan *scan, uint64_t *field_ends, uint64_t *record_ends)
{
    for (size_t at = 0; at < size; at += MASK_BITS)
        csvjet_scan_block(grammar, text + at, size - at < MASK_BITS ? size - at : MASK_BITS, scan,
                          field_ends++, record_ends++);
}

static void scan_custom(const struct grammar *grammar, const uint8_t *text, size_t size,
                        struct scan *scan, struct masks out)
{
    struct scan own = *scan;
    own.sightings |= SAW_INNER_DROP;
    for (size_t mask = 0; mask < mask_count(size); mask++) {
        uint64_t fields = 0, records = 0, dropped = 0, invalid = 0;
        for (size_t i = 0; i < MASK_BITS && mask * MASK_BITS + i < size; i++) {
            const uint32_t byte = *text++, action = for_state(grammar->actions[byte], own.state);
            const uint64_t bit = (uint64_t)1 << i;
            if (action) {
                fields |= action & ENDS_FIELD ? bit : 0;
                records |= action & ENDS_RECORD ? bit : 0;
                dropped |= action & IS_DROPPED ? bit : 0;
                invalid |= action & IS_INVALID ? bit : 0;
            }
            if (is_line_end(byte) && !(byte == '\n' && own.after_cr)) {
                own.line_ends++;
                own.sightings |= (own.state == AT_RECORD_START ? SAW_EMPTY_LINE : 0) |
                                 (byte == '\r' ? SAW_RETURN : 0);
            }
            own.sightings |= byte & 0x80 ? SAW_NON_ASCII : 0;
            own.after_cr = byte == '\r';
            own.state = for_state(grammar->next[byte], own.state);
        }
        own.sightings |= invalid ? SAW_STRAY_TEXT : 0;
        out.field_ends[mask] = fields;
        out.record_ends[mask] = records;
        out.dropped[mask] = dropped;
        out.invalid[mask] = invalid;
    }
    *scan = own;
}

static void strip(const uint8_t *text, size_t first, size_t end, const struct stripping *out)
{
    uint32_t kept = 0;
    for (size_t mask = first; mask < end; mask++) {
        const uint64_t dropped = out->dropped[mask];
        out->kept_before[mask] = kept;
        for (size_t i = 0; i < MASK_BITS; i++) {
            out->text[kept] = text[mask * MASK_BITS + i];
            kept += !(dropped >> i & 1);
        }
    }
}

static void empty_nulls(const struct spans *spans, uint8_t token)
{
    const struct spans in = *spans;
    for (size_t row = 0; row < in.count; row++) {
        const uint32_t start = in.starts[row];
        in.starts[row] = start + ((start + 1 == in.ends[row]) & (in.text[start] == token));
    }
}

static struct cursor span_at(const struct spans *spans, size_t row)
{
    return (struct cursor){spans->text + spans->starts[row], spans->text + spans->ends[row]};
}

static void empty_token(const struct spans *spans, struct cursor token)
{
    const uint32_t size = (uint32_t)(token.end - token.at);
    for (size_t row = 0; row < spans->count; row++)
        if (spans->starts[row] + size == spans->ends[row] &&
            starts_with(span_at(spans, row), token.at, size))
            spans->starts[row] += size;
}

static void strip_quotes(const struct spans *spans, uint8_t quote, const struct spans *inner)
{
    for (size_t row = 0; row < spans->count; row++) {
        const uint32_t start = spans->starts[row], end = spans->ends[row];
        const bool is_quoted = end - start > 1 && spans->text[start] == quote;
        inner->starts[row] = start + is_quoted;
        inner->ends[row] = end - is_quoted;
    }
}

static bool strip_spaces(const struct spans *spans, const struct spans *inner)
{
    bool had_spaces = false;
    for (size_t row = 0; row < spans->count; row++) {
        const struct cursor field = span_at(spans, row), bare = without_spaces(field);
        had_spaces |= bare.at != field.at || bare.end != field.end;
        inner->starts[row] = (uint32_t)(bare.at - spans->text);
        inner->ends[row] = (uint32_t)(bare.end - spans->text);
    }
    return had_spaces;
}

static void thin(struct thinning *thinning, uint64_t *field_ends, const uint64_t *record_ends,
                 size_t count)
{
    for (size_t i = 0; i < count; i++)
        field_ends[i] = thin_singly(thinning, field_ends[i], record_ends[i]);
}

static uint32_t *compact(const uint64_t *masks, size_t count, uint32_t base, uint32_t *out)
{
    for (size_t i = 0; i < count; i++, base += MASK_BITS)
        for (uint64_t mask = masks[i]; mask; mask &= mask - 1)
            *out++ = base + (uint32_t)__builtin_ctzll(mask);
    return out;
}

static bool is_utf8(const uint8_t *text, size_t size)
{
    return is_valid_utf8((struct cursor){text, text + size});
}

static struct sizes measure(const struct spans *spans, uint64_t *masks)
{
    return measure_from(spans, 0, (struct sizes){.shortest = LONGEST_SIZE}, masks);
}

static bool may_hold_null_mark(const struct spans *spans)
{
    for (size_t row = 0; row < spans->count; row++)
        if (spans->starts[row] + 2 == spans->ends[row] && spans->text[spans->starts[row]] == '\\')
            return true;
    return false;
}

static bool is_its_own_value(const struct text_column *column, const uint8_t *field, uint32_t size)
{
    return !size || !(is_deferred_size(column, size) || *field == column->dialect->quote ||
                      (column->sightings & SAW_ESCAPES));
}

static size_t pack_text(const struct spans *spans, size_t row, const struct text_column *out)
{
    for (; row < spans->count; row++) {
        const uint8_t *field = spans->text + spans->starts[row];
        uint32_t size = spans->ends[row] - spans->starts[row];
        if (!is_its_own_value(out, field, size))
            break;
        memcpy(out->data + out->offsets[row], field, size);
        out->offsets[row + 1] = out->offsets[row] + (int32_t)size;
    }
    return row;
}

static size_t pack_fixed(const struct spans *spans, size_t row, const struct fixed_column *out)
{
    for (; row < spans->count; row++) {
        struct cursor field = span_at(spans, row);
        uint32_t size = spans->ends[row] - spans->starts[row];
        if (!is_its_own_value(&out->text, field.at, size) || fixed_fault(out->type, field))
            break;
        pad_value(out, row, field.at, size);
    }
    return row;
}

static size_t list_regular(const struct regular_rows *rows)
{
    return list_regular_from(rows, 0);
}

static void transpose(const struct indexed_rows *rows, const struct window *out)
{
    for (size_t row = 0; row < rows->count; row++) {
        uint32_t start = rows->before[row] + rows->gap;
        for (size_t field = 0; field < TRANSPOSED_FIELDS; field++) {
            const uint32_t end = rows->field_ends[rows->first_fields[row] + field];
            out->starts[field][row] = start < end ? start : end;
            out->ends[field][row] = end;
            start = end + 1;
        }
    }
}

const struct stages csvjet_stages_scalar = {
    .name = "scalar",
    .scan = scan_text,
    .scan_custom = scan_custom,
    .strip = strip,
    .relocate = relocate,
    .empty_nulls = empty_nulls,
    .empty_token = empty_token,
    .strip_quotes = strip_quotes,
    .strip_spaces = strip_spaces,
    .thin = thin,
    .compact = compact,
    .is_utf8 = is_utf8,
    .measure = measure,
    .may_hold_null_mark = may_hold_null_mark,
    .pack_text = pack_text,
    .pack_fixed = pack_fixed,
    .list_regular = list_regular,
    .transpose = transpose,
};
