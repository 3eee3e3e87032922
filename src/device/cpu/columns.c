/* Converts a run of rows a column at a time: a fast path first, then read_cell for what it left. */
#include <stdlib.h>
#include <string.h>

#include "device/cpu/cpu.h"
#include "simd/time_layouts.h"
#include "values/cell.h"

/* The index lists field ends row by row, but conversion needs them column by column. So they are
 * transposed TRANSPOSED_FIELDS columns at a time, into a window. This holds the current window, and
 * the spans of one column's raw fields. */
struct selection {
    struct spans spans;
    /* The fields of the window whose spans are ready, and not yet changed by a conversion. */
    uint32_t next_field, end_field;
};

static void move_window(struct cpu_worker *cpu, uint32_t field, struct selection *selection)
{
    const struct row_run *run = &cpu->run;
    /* A field's start is the end of the one before, which the last window may have. If not, that
     * field comes first in this one. */
    const bool follows = field && field == selection->end_field;
    const uint32_t first = follows || !field ? field : field - 1;
    struct window window;
    memcpy(window.starts, run->arrays + WINDOW_STARTS, sizeof window.starts);
    memcpy(window.ends, run->arrays + WINDOW_ENDS, sizeof window.ends);
    cpu->stages->transpose(
        &(struct indexed_rows){cpu->field_ends + first, run->first_fields, run->count, run->stride,
                               follows ? window.ends[TRANSPOSED_FIELDS - 1] : run->value_starts,
                               follows},
        &window);
    selection->end_field = first + TRANSPOSED_FIELDS;
}

/* For dialects in which a field is not all that lies between two ends of the index. */
static void drop_separators(struct cpu_worker *cpu, uint32_t field, struct spans *spans)
{
    const struct dialect *dialect = &cpu->plan->grammar.dialect;
    /* The index points at the last byte of each delimiter, but a field ends at the first. */
    const uint32_t overshoot = dialect->delimiter_size - 1;
    if (overshoot && field + 1 < cpu->plan->field_count) {
        const uint32_t *indexed = spans->ends;
        spans->ends = cpu->run.arrays[SPAN_ENDS];
        for (size_t row = 0; row < spans->count; row++) {
            spans->ends[row] = indexed[row] - overshoot;
            spans->starts[row] = MIN(spans->starts[row], spans->ends[row]);
        }
        memset(spans->ends + spans->count, 0, 16 * sizeof(uint32_t));
    }
    for (size_t row = 0; dialect->spacing && row < spans->count; row++) {
        const struct cursor raw = {spans->text + spans->starts[row],
                                   spans->text + spans->ends[row]};
        spans->starts[row] = (uint32_t)(after_skipped_spaces(dialect, raw).at - spans->text);
    }
}

static inline void select_column(struct cpu_worker *cpu, uint32_t field,
                                 struct selection *selection)
{
    const struct row_run *run = &cpu->run;
    const struct dialect *dialect = &cpu->plan->grammar.dialect;
    if (field < selection->next_field || field >= selection->end_field)
        move_window(cpu, field, selection);
    selection->next_field = field + 1;
    const size_t place = field + TRANSPOSED_FIELDS - selection->end_field;
    selection->spans = (struct spans){run->values, run->arrays[WINDOW_STARTS + place],
                                      run->arrays[WINDOW_ENDS + place], run->count};
    if (dialect->delimiter_size > 1 || dialect->spacing)
        drop_separators(cpu, field, &selection->spans);
}

/* For a grammar file: narrows each field's span to its value, without dropped bytes at either
 * end. */
static void narrow_to_values(struct cpu_worker *cpu, struct spans *spans)
{
    if (!(cpu->run.sightings & SAW_INNER_DROP)) {
        cpu->stages->trim(cpu->custom.dropped, spans, cpu->run.arrays[SPAN_ENDS]);
        spans->ends = cpu->run.arrays[SPAN_ENDS];
    }
    if (has_null_byte(cpu->plan))
        cpu->stages->empty_nulls(spans, cpu->plan->rules.tokens[1]);
}

size_t csvjet_cpu_column_size(struct cpu_worker *cpu, size_t column)
{
    struct selection selection = {0};
    select_column(cpu, cpu->columns[column].place, &selection);
    return cpu->stages->measure(&selection.spans, cpu->run.deferred).total;
}

/* Reads one raw field the slow way, and notes what it showed. True if the result is a value. */
static bool read_field(struct cpu_worker *cpu, size_t index, const struct spans *spans, size_t row,
                       struct cell *cell)
{
    const bool is_value = csvjet_cpu_read_field(cpu, index, spans, row, cell);
    note_findings(cpu, index, row, cell->evidence);
    return is_value;
}

/* Writes `count` bits at bit `offset`, keeping the bits below it. It also overwrites the next word,
 * which the bitmap must have room for. */
static void append_bits(uint8_t *bitmap, size_t offset, const uint64_t *bits, size_t count)
{
    uint64_t *to = (uint64_t *)bitmap + offset / MASK_BITS;
    size_t shift = offset % MASK_BITS;
    uint64_t carry = shift ? *to & (((uint64_t)1 << shift) - 1) : 0;
    for (size_t i = 0; i < mask_count(count); i++) {
        *to++ = carry | bits[i] << shift;
        /* The bits that did not fit: bits[i] >> (64 - shift), in two steps since shift may be 0. */
        carry = bits[i] >> 1 >> (63 - shift);
    }
    *to = carry;
}

static void convert_typed(struct cpu_worker *cpu, size_t index, const struct spans *spans)
{
    const struct column *column = &cpu->plan->columns[index];
    struct row_run *run = &cpu->run;
    size_t width = column->width, rows_before = cpu->parsed->rows;
    uint8_t *start = cpu->parsed->arena.data + cpu->parsed->columns[index].values;
    uint8_t *values = start + rows_before * width;
    convert_fn *convert = cpu->stages->convert[column->fast_path];
    struct time_layouts **layouts = &cpu->layouts[index % LAYOUT_SETS];
    if (convert && (column->families & (NOT_DATE | NOT_TIME)) && !*layouts &&
        !(*layouts = calloc(1, sizeof **layouts))) {
        cpu->out_of_memory = true;
        return;
    }
    if (!width)
        memset(run->truths, 0, mask_count(run->count) * sizeof(uint64_t));
    if (convert) {
        const struct cpu_column *state = &cpu->columns[index];
        const bool is_bare = !state->has_quotes && !state->has_spaces && !state->tokens &&
                             !column->tokens_like_values;
        struct spans inner;
        if (!is_bare)
            inner = csvjet_cpu_bare_values(cpu, index, spans);
        cpu->columns[index].findings.evidence = convert(
            column, is_bare ? spans : &inner,
            &(struct converted){width ? (void *)values : run->truths, run->valid, run->deferred,
                                &cpu->plan->rules, &cpu->plan->grammar.dialect, *layouts});
    } else {
        cpu->stages->measure(spans, run->deferred);
        memset(values, 0, run->count * width);
        memset(run->valid, 0, mask_count(run->count) * sizeof(uint64_t));
    }

    for (size_t word = 0; word < mask_count(run->count); word++) {
        if (cpu->plan->rules.database)
            run->deferred[word] = run->not_null[word] & ~run->valid[word];
        for (uint64_t left = run->deferred[word]; left; left &= left - 1) {
            size_t row = word * MASK_BITS + (size_t)__builtin_ctzll(left);
            struct cell cell;
            if (!read_field(cpu, index, spans, row, &cell))
                continue;
            run->valid[word] |= left & -left;
            const uint64_t value[2] = {cell.low, cell.high};
            if (width == 8)
                memcpy(values + row * 8, value, 8);
            else if (width)
                memcpy(values + row * width, value, width);
            else
                set_bit(run->truths, row, cell.low);
        }
    }
    if (!width)
        append_bits(start, rows_before, run->truths, run->count);
}

/* Whether a text column's evidence is gathered before its text is copied, which then needs no
 * read_cell for that. Only so are a dump's empty values examined. */
static bool is_examined_apart(const struct cpu_worker *cpu, size_t index)
{
    return cpu->plan->columns[index].families &&
           (!cpu->run.check_utf8 || cpu->plan->rules.database);
}

/* This may narrow the spans. It sets the run's `valid` for those that may be values. */
static struct text_column text_column_at(struct cpu_worker *cpu, size_t index, struct spans *spans,
                                         size_t data)
{
    static const struct column examined = {.type.id = TYPE_STRING};
    const struct column *column =
        is_examined_apart(cpu, index) ? &examined : &cpu->plan->columns[index];
    uint64_t sizes = csvjet_deferred_sizes(cpu->plan, column, cpu->run.check_utf8, 2);
    const bool only_tokens_defer = !(sizes >> 63);
    const struct rules *rules = &cpu->plan->rules;
    /* In a dump, only an escape can hide a token from csvjet_cpu_find_dump_nulls. */
    if (rules->database ? only_tokens_defer && !(cpu->run.sightings & SAW_ESCAPES)
                        : (only_tokens_defer && has_null_byte(cpu->plan)) ||
                              (sizes && !cpu->run.check_utf8 && csvjet_cpu_settle_text(cpu, spans)))
        sizes = 0;
    const struct sizes measured = cpu->stages->measure(spans, cpu->run.valid);
    if (rules->database)
        memcpy(cpu->run.valid, cpu->run.not_null, mask_count(spans->count) * sizeof(uint64_t));
    /* Where ^ is the escape, \^N becomes the null mark too. An escaped backslash never does. */
    const bool may_hide_mark =
        (cpu->run.sightings & SAW_ESCAPES) && cpu->plan->grammar.dialect.escape != '\\';
    if (rules->null_mark_in_text &&
        (may_hide_mark || (measured.shortest <= 2 && measured.longest >= 2 &&
                           cpu->stages->may_hold_null_mark(spans))))
        sizes |= 1 << 2;
    return (struct text_column){.data =
                                    text_memory(cpu->parsed, cpu->plan->columns[index].type) + data,
                                .dialect = &cpu->plan->grammar.dialect,
                                .sightings = cpu->run.sightings,
                                .sizes = measured,
                                .deferred_sizes = sizes};
}

static void convert_fixed(struct cpu_worker *cpu, size_t index, struct spans *spans)
{
    const struct parsed *parsed = cpu->parsed;
    const struct type type = cpu->plan->columns[index].type;
    const struct fixed_column out = {
        text_column_at(cpu, index, spans,
                       parsed->columns[index].values + (size_t)parsed->rows * type.bytes),
        type};
    for (size_t row = 0; (row = cpu->stages->pack_fixed(spans, row, &out)) < spans->count; row++) {
        struct cell cell;
        bool is_value = read_field(cpu, index, spans, row, &cell);
        pad_value(&out, row, cell.text.at, is_value ? cursor_size(cell.text) : 0);
        set_bit(cpu->run.valid, row, is_value);
    }
}

/* Gives empty values to `count` rows, and to as many as 3 more. */
static void repeat_offset(int32_t *offsets, size_t count)
{
    const int32_t four[4] = {offsets[0], offsets[0], offsets[0], offsets[0]};
    for (size_t row = 0; row < count; row += 4)
        memcpy(offsets + 1 + row, four, sizeof four);
}

/* False if the column has no room. */
static bool convert_text(struct cpu_worker *cpu, size_t index, struct spans *spans)
{
    const struct parsed *parsed = cpu->parsed;
    struct text_column out = text_column_at(cpu, index, spans, parsed->columns[index].data);
    out.offsets = (int32_t *)(parsed->arena.data + parsed->columns[index].values) + parsed->rows;
    if ((size_t)out.offsets[0] + out.sizes.total > cpu->columns[index].data_capacity)
        return false;
    if (cpu->plan->columns[index].is_bytea) {
        csvjet_cpu_pack_bytea(cpu, index, spans, &out);
        return true;
    }
    const bool is_examined = is_examined_apart(cpu, index);
    if (is_examined && (out.sizes.total || cpu->plan->rules.database))
        csvjet_cpu_examine_text(cpu, index, spans);
    if (!out.sizes.total) {
        repeat_offset(out.offsets, spans->count);
        return true;
    }
    for (size_t row = 0; (row = cpu->stages->pack_text(spans, row, &out)) < spans->count; row++) {
        struct cell cell;
        bool is_value = is_examined ? csvjet_cpu_read_field(cpu, index, spans, row, &cell)
                                    : read_field(cpu, index, spans, row, &cell);
        size_t size = is_value ? cursor_size(cell.text) : 0;
        memcpy(out.data + out.offsets[row], cell.text.at, size);
        out.offsets[row + 1] = out.offsets[row] + (int32_t)size;
        set_bit(cpu->run.valid, row, is_value);
    }
    return true;
}

/* Converts every column of the run. False if a text column has no room; the caller may then grow
 * the arena and call again, which overwrites what was converted. */
static bool try_columns(struct cpu_worker *cpu)
{
    struct row_run *run = &cpu->run;
    const struct parsed *parsed = cpu->parsed;
    struct selection selection = {0};
    const bool is_aligned = parsed->rows % MASK_BITS == 0;
    memset(run->bad, 0, mask_count(run->count) * sizeof(uint64_t));
    run->has_bad_rows = false;
    for (size_t i = 0; i < cpu->plan->column_count && run->count && !cpu->out_of_memory; i++) {
        const struct column *column = &cpu->plan->columns[i];
        cpu->columns[i].findings = (struct findings){0};
        uint8_t *validity = parsed->arena.data + parsed->columns[i].validity;
        run->valid = is_aligned ? (uint64_t *)validity + parsed->rows / MASK_BITS : run->own_valid;
        select_column(cpu, cpu->columns[i].place, &selection);
        if (cpu->plan->grammar.is_custom)
            narrow_to_values(cpu, &selection.spans);
        else if (cpu->plan->rules.database)
            csvjet_cpu_find_dump_nulls(cpu, column->field, &selection.spans);
        if (!is_verbatim_type(column->type.id))
            convert_typed(cpu, i, &selection.spans);
        else if (column->type.id == TYPE_FIXED)
            convert_fixed(cpu, i, &selection.spans);
        else if (!convert_text(cpu, i, &selection.spans))
            return false;
        if (!is_aligned)
            append_bits(validity, parsed->rows, run->valid, run->count);
    }
    return true;
}

/* Flags the bad rows, and drops them unless they are repaired. True if the run must be converted
 * again. */
static bool settle_bad_rows(struct cpu_worker *cpu)
{
    struct row_run *run = &cpu->run;
    if (!run->has_bad_rows)
        return false;
    bool drops = cpu->plan->on_error != ON_ERROR_NULL;
    bool is_settled = !drops || csvjet_cpu_remove_bad_rows(cpu);
    size_t kept = 0;
    for (size_t row = 0; row < run->count; row++) {
        bool is_bad = bit_at(run->bad, row);
        if (is_bad)
            flag_record(cpu, run->starts[row]);
        run->first_fields[kept] = run->first_fields[row];
        run->starts[kept] = run->starts[row];
        run->value_starts[kept] = run->value_starts[row];
        kept += !(is_bad && drops);
    }
    run->count = kept;
    run->stride = 0;
    return !is_settled;
}

void csvjet_cpu_convert_run(struct cpu_worker *cpu)
{
    const struct parse_plan *plan = cpu->plan;
    csvjet_cpu_reserve_rows(cpu);
    do {
        while (!try_columns(cpu))
            csvjet_cpu_grow_text(cpu);
    } while (settle_bad_rows(cpu));

    for (size_t i = 0; cpu->run.count && i < plan->column_count; i++) {
        struct findings *all = &cpu->parsed->findings[i], found = cpu->columns[i].findings;
        all->evidence = join_evidence(all->evidence, found.evidence);
        all->first_misfit = all->misfits ? all->first_misfit : found.first_misfit;
        all->misfits += found.misfits;
    }
}
