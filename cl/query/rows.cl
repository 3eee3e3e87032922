/* One row of a chain of steps. The host defines GROUPS, OUTPUTS, KEYS, FORMS, PROBES and WAITS
 * before this text, and the three functions that it only declares after it.
 *
 * The kernels that follow a probe work on *items*. An item is a row of the chunk, and the row of
 * each join's table that it has matched. In a chain with no probe, it is just a row. */

#define NO_ROW 0xffffffffU

struct sources {
    __global const uchar *arena, *constants;
    __global const struct node_place *places;
    __global const uchar *joins; /* starts with a struct device_joins */
    __global uchar *findings;
    __global uint *items; /* 1 + PROBES numbers for each */
};

union value {
    integer_form integer;
    real_form real;
    wide_form wide;
    text_form text;
};

/* Every loop over these is unrolled, which keeps them in registers. */
struct outputs {
    union value values[OUTPUTS];
    uchar marks[OUTPUTS];
};

__constant uchar forms[OUTPUTS] = {FORMS};

/* Takes a row through all the filters and probes, trying at most `budget` build rows. Returns how
 * many items it gives, and lists them unless `items` is null. */
INLINE uint walk_chain(struct sources in, uint row, uint budget, __global uint *items,
                       uint *faults);
INLINE void evaluate_outputs(struct sources in, uint item, struct outputs *out);
INLINE void fold_output(uint output, union value *state, union value value);

#define SOURCE_PARAMETERS                                                                          \
    __global const uchar *arena, __global const uchar *constants,                                  \
        __global const struct node_place *places, __global const uchar *joins,                     \
        __global uchar *findings, __global uint *items, uint rows,                                 \
        __global struct query_report *report
#define SOURCES                                                                                    \
    {                                                                                              \
        arena, constants, places, joins, findings, items                                           \
    }

#define VALUES_OF(type, node) ((__global const type *)(in.arena + in.places[node].values))
#define CONSTANT(type, node) (*(__global const type *)(in.constants + in.places[node].values))

INLINE uint bit_at(__global const uchar *bitmap, uint row)
{
    return bitmap[row / 8] >> row % 8 & 1;
}

INLINE uchar load_mark(struct sources in, uint node, uint row)
{
    return bit_at(in.arena + in.places[node].validity, row) ? 0 : MARK_NULL;
}

/* A device may take a denormal float32 for zero, but must keep a double exact. A denormal has no
 * exponent bits, and the rest of its magnitude counts units of 2^-149. */
INLINE double widen_float(uint bits)
{
    const uint exponent = 0x7f800000, fraction = 0x007fffff;
    if (bits & exponent)
        return as_float(bits);
    return (bits & fraction) * (bits >> 31 ? -0x1p-149 : 0x1p-149);
}

INLINE struct cursor text_at(__global const uchar *start, ulong size)
{
    const struct cursor text = {start, start + size};
    return text;
}

INLINE union value blank(struct sources in, uint form)
{
    union value value;
    if (form == FORM_text)
        value.text = text_at(in.arena, 0);
    else
        value.wide = wide_of(0);
    return value;
}

INLINE struct cursor load_text(struct sources in, uint node, uint row)
{
    __global const uint *offsets = VALUES_OF(uint, node) + row;
    return text_at(in.arena + in.places[node].data + offsets[0], offsets[1] - offsets[0]);
}

INLINE struct cursor load_fixed(struct sources in, uint node, uint row)
{
    const ulong width = in.places[node].size;
    struct cursor text = text_at(VALUES_OF(uchar, node) + row * width, width);
    while (text.end > text.at && !text.end[-1])
        text.end--;
    return text;
}

INLINE struct cursor constant_text(struct sources in, uint node)
{
    return text_at(&CONSTANT(uchar, node), in.places[node].size);
}

/* Whether one of a filter's conditions drops the row. An overflow counts only if none does. */
INLINE bool is_dropped(long truth, uchar mark, uchar *doubts)
{
    *doubts |= mark;
    return mark ? mark == MARK_NULL : !truth;
}

INLINE void report_faults(__global struct query_report *report, uint faults)
{
    if (faults & ~MARK_NULL)
        raise_bits(&report->faults, faults & ~MARK_NULL);
}

/* Whether the chain keeps the item, whose outputs it then computes. */
INLINE bool take_item(struct sources in, uint item, struct outputs *out,
                      __global struct query_report *report)
{
    uint faults = 0;
    const bool is_kept = PROBES || walk_chain(in, item, 0, 0, &faults);
    if (is_kept) {
        evaluate_outputs(in, item, out);
#pragma unroll
        for (uint i = 0; i < OUTPUTS; i++)
            faults |= out->marks[i];
    }
    report_faults(report, faults);
    return is_kept;
}

INLINE ulong hash_value(ulong hash, uint form, union value value)
{
    return form == FORM_text ? hash_text(hash, value.text)
           : form == FORM_wide
               ? hash_wide(hash, value.wide)
               : hash_integer(hash, form == FORM_real ? rank_of(value.real) : value.integer);
}

INLINE bool are_same_values(uint form, union value a, union value b)
{
    return form == FORM_text   ? are_same_texts(a.text, b.text)
           : form == FORM_wide ? compare_wides(a.wide, b.wide) == 0
           : form == FORM_real ? rank_of(a.real) == rank_of(b.real)
                               : a.integer == b.integer;
}

/* A value without pointers, which do not outlast a kernel. */
INLINE struct wide stored_value(uint form, union value value, __global const uchar *base)
{
    return form == FORM_text
               ? make_wide((ulong)(value.text.at - base), (ulong)(value.text.end - value.text.at))
           : form == FORM_wide ? value.wide
                               : wide_of(value.integer);
}

/* Columns in the layout of an output, with room for `rows` rows. */
struct columns {
    __global uchar *start, *text;
    uint rows;
};

INLINE struct columns output_columns(__global uchar *output, uint rows)
{
    struct columns columns = {output, output, rows};
#pragma unroll
    for (uint i = 0; i < OUTPUTS; i++)
        columns.text += output_column_size(forms[i], rows);
    return columns;
}

INLINE void load_row(struct columns from, uint row, struct outputs *out)
{
#pragma unroll
    for (uint i = 0; i < OUTPUTS; i++) {
        if (forms[i] == FORM_text || forms[i] == FORM_wide) {
            const struct wide stored = ((__global const struct wide *)from.start)[row];
            if (forms[i] == FORM_text)
                out->values[i].text = text_at(from.text + stored.low, stored.high);
            else
                out->values[i].wide = stored;
        } else {
            out->values[i].integer = ((__global const long *)from.start)[row];
        }
        out->marks[i] = from.start[output_values_size(forms[i], from.rows) + row];
        from.start += output_column_size(forms[i], from.rows);
    }
}

/* The row's text must lie in `to.text` already. */
INLINE void store_row(struct columns to, uint row, const struct outputs *own)
{
#pragma unroll
    for (uint i = 0; i < OUTPUTS; i++) {
        const struct wide stored =
            own->marks[i] ? wide_of(0) : stored_value(forms[i], own->values[i], to.text);
        if (forms[i] == FORM_text || forms[i] == FORM_wide)
            ((__global struct wide *)to.start)[row] = stored;
        else
            ((__global ulong *)to.start)[row] = stored.low;
        to.start[output_values_size(forms[i], to.rows) + row] = own->marks[i];
        to.start += output_column_size(forms[i], to.rows);
    }
}

INLINE struct cursor copy_text(__global uchar *to, struct cursor text)
{
    const ulong size = (ulong)(text.end - text.at);
    for (ulong i = 0; i < size; i++)
        to[i] = text.at[i];
    return text_at(to, size);
}
