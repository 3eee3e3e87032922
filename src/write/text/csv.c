/* RFC 4180 with LF line ends, quoted so that csvjet reads the same values back. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/json.h"
#include "write/text/formula.h"
#include "write/text/rows.h"
#include "write/text/scalar.h"
#include "write/text/search.h"

enum {
    CONTROL_Z = 0x1a
};

struct csv_layout {
    struct text_layout text;
    bool is_telling[256]; /* by first byte: text that starts so needs a closer look */
};

/* Where a field goes. With no header, the first row is the first line too. */
struct csv_position {
    size_t column;
    bool is_first_line, is_first_row;
};

static bool starts_with(struct cell_text text, const char *start)
{
    return text.size >= strlen(start) && memcmp(text.data, start, strlen(start)) == 0;
}

static bool has_any(struct cell_text text, const char *bytes)
{
    for (; *bytes; bytes++)
        if (memchr(text.data, *bytes, text.size))
            return true;
    return false;
}

static bool is_rule(struct cell_text text)
{
    while (text.size && text.data[0] == text.data[text.size - 1])
        text.size--;
    return !text.size && (text.data[0] == '-' || text.data[0] == '=');
}

/* Readers guess the dialect from the top of a file, so the first line must show no other delimiter,
 * no byte-order mark and no "sep=" line, and the first row no rule of dashes. They take spaces for
 * padding only if every delimiter has one, so it is enough that these two lines have none. */
static bool misleads_at_the_top(struct cell_text text, struct csv_position position)
{
    if (text.data[0] == ' ' || (position.is_first_row && is_rule(text)))
        return true;
    return position.is_first_line &&
           (has_any(text, ",\t;|") || text.data[0] == '#' || text.data[text.size - 1] == ' ' ||
            starts_with(text, "\xEF\xBB\xBF") || starts_with(text, "sep="));
}

/* With one column there is no comma to show the delimiter, so another mark could pass for it. Some
 * readers also skip a line of spaces as they do an empty one, and PostgreSQL ends its data at \. */
static bool misleads_alone(struct cell_text text, struct csv_position position)
{
    return text.data[0] == ' ' || (text.size == 2 && starts_with(text, "\\.")) ||
           has_any(text, position.is_first_line ? ": " : ",\t;|");
}

static bool is_null_text(const struct write_choices *choices, struct cell_text text)
{
    return text.size == choices->null.size && memcmp(text.data, choices->null.data, text.size) == 0;
}

static bool needs_quotes(const struct write_table *table, struct cell_text text,
                         struct csv_position position)
{
    /* Bare, empty text and \N would be null, 'this' single-quoted, and # the start of a comment. */
    if (!text.size || text.data[0] == '\'' || (text.data[0] == '#' && !position.column) ||
        (text.size == 2 && starts_with(text, "\\N")) || is_null_text(&table->choices, text))
        return true;
    /* Any byte that starts a longer delimiter counts, since the next delimiter could complete it.
     * Ctrl-Z ends a file for DOS, so readers drop a final one. */
    const char delimiter = *table->choices.delimiter.data, *end = text.data + text.size;
    for (const char *at = text.data; (at = find_special(at, end, delimiter)) < end; at++)
        if (*at == delimiter || *at == '"' || *at == '\n' || *at == '\r' || *at == CONTROL_Z)
            return true;
    return ((position.is_first_line || position.is_first_row) &&
            misleads_at_the_top(text, position)) ||
           (table->column_count == 1 && misleads_alone(text, position));
}

/* Returns the end, or NULL if it refuses the text. */
static char *put_text(char *out, const struct write_table *table, struct cell_text text,
                      struct csv_position position, struct write_refusal *refusal,
                      unsigned *notices)
{
    const enum formulas formulas =
        text.size && may_start_formula(*text.data) ? table->choices.formulas : FORMULAS_KEEP;
    if (formulas == FORMULAS_REFUSE && csvjet_runs_as_formula(text)) {
        char value[64];
        snprintf(
            refusal->reason, sizeof refusal->reason,
            "a spreadsheet would run \"%s\" as a formula; set escape-formulas to true to put ' "
            "before such text, or to false to write it as it is",
            csvjet_printable(value, sizeof value, text.data, text.size));
        return NULL;
    }
    const bool is_escaped = formulas == FORMULAS_ESCAPE && csvjet_looks_like_formula(text);
    if (!is_escaped && !needs_quotes(table, text, position)) {
        memcpy(out, text.data, text.size);
        return out + text.size;
    }
    *out++ = '"';
    if (is_escaped) {
        *out++ = '\'';
        *notices |= NOTICE_FORMULA;
    }
    for (const char *end = text.data + text.size; text.data < end;) {
        const char *quote = memchr(text.data, '"', end - text.data);
        const size_t size = (quote ? quote + 1 : end) - text.data;
        memcpy(out, text.data, size);
        out[size] = '"';
        out += size + (quote != NULL);
        text.data += size;
    }
    *out++ = '"';
    return out;
}

/* Whether PostgreSQL refuses this spelling of a date or a duration: ISO 8601's years before 1 and
 * after 9999, and its minus before a duration. */
static bool is_foreign_to_postgres(struct cell_text text)
{
    return starts_with(text, "+") || starts_with(text, "0000") ||
           (starts_with(text, "-") && !starts_with(text, "-i"));
}

/* ISO 8601's year 0 is 1 BC. `out` has room for the text and " BC", and a longer year. */
static struct cell_text respell_for_postgres(char *out, size_t room, struct cell_text text)
{
    char iso[SCALAR_TEXT_MAX + 1], *rest;
    snprintf(iso, sizeof iso, "%.*s", (int)text.size, text.data);
    const long long year = strtoll(iso, &rest, 10);
    const int size = iso[1] == 'P' ? snprintf(out, room, "PT-%s", iso + strlen("-PT"))
                     : year > 0    ? snprintf(out, room, "%lld%s", year, rest)
                                   : snprintf(out, room, "%04lld%s BC", 1 - year, rest);
    return (struct cell_text){out, (size_t)size};
}

/* In quotes, it clashes with no delimiter and no null. */
static char *put_bytea(char *out, struct cell_text bytes)
{
    out = csvjet_hex(stpcpy(out, "\"\\x"), bytes.data, bytes.size);
    *out = '"';
    return out + 1;
}

static char *put_carefully(const struct text_rows *rows, char *out, struct cell_text text,
                           size_t column)
{
    const struct write_table *table = &rows->job->table;
    const struct csv_position position = {column, rows->is_top && !table->choices.has_header,
                                          rows->is_top};
    char respelled[SCALAR_TEXT_MAX + 8];
    if (table->choices.is_for_postgres && table->columns[column].kind == COLUMN_BINARY)
        return put_bytea(out, text);
    if (!column_has_lengths(&table->columns[column]))
        text = respell_for_postgres(respelled, sizeof respelled, text);
    return put_text(out, table, text, position, &rows->encoder->refusal, &rows->piece->notices);
}

/* Whether the text of a number, a time or a boolean may hold this byte. */
static bool is_in_scalars(char byte)
{
    return byte && strchr("0123456789+-.:PSTZaefilnrstu", byte);
}

/* Only an unusual delimiter or null can clash with a number. */
static void mark_scalars(const struct write_choices *choices, const struct field_column *block)
{
    if (!is_in_scalars(*choices->delimiter.data) && !is_in_scalars(*choices->null.data))
        return;
    for (size_t i = 0; i < block->count; i++) {
        struct text_field *field = &block->fields[i * block->stride];
        const struct cell_text text = {field->data, field_size(*field)};
        if (memchr(text.data, *choices->delimiter.data, text.size) || is_null_text(choices, text))
            field->form |= FIELD_QUOTED;
    }
}

static void mark_foreign_scalars(const struct field_column *block)
{
    for (size_t i = 0; i < block->count; i++) {
        struct text_field *field = &block->fields[i * block->stride];
        if (is_foreign_to_postgres((struct cell_text){field->data, field_size(*field)}))
            field->form |= FIELD_CAREFUL;
    }
}

/* Leaves to put_text all that it might treat otherwise than by quotes for a delimiter. */
static void mark(const struct text_rows *rows, const struct field_column *block)
{
    const struct write_table *table = &rows->job->table;
    if (!column_has_lengths(block->column)) {
        mark_scalars(&table->choices, block);
        if (table->choices.is_for_postgres && block->column->kind >= COLUMN_DATE &&
            block->column->kind != COLUMN_TIME)
            mark_foreign_scalars(block);
        return;
    }
    const struct csv_layout *layout = rows->job->state;
    const bool is_all_careful =
        rows->is_top || table->column_count == 1 ||
        (table->choices.is_for_postgres && block->column->kind == COLUMN_BINARY);
    struct text_field *field = block->fields;
    for (size_t left = block->count, stride = block->stride; left; left--, field += stride) {
        if (is_all_careful || !field_size(*field) || layout->is_telling[(uint8_t)*field->data])
            field->form |= FIELD_CAREFUL;
    }
    mark_special_fields(block, *table->choices.delimiter.data, FIELD_QUOTED);
}

static void add_lead(const struct write_table *table, size_t column, struct write_buffer *out)
{
    if (column == table->column_count)
        csvjet_bytes_put(out, "\n", 1);
    else if (column)
        csvjet_bytes_put(out, table->choices.delimiter.data, table->choices.delimiter.size);
}

/* Most readers skip an empty line, and the row with it. To PostgreSQL, only that is a null. */
static bool has_lone_nulls(const struct write_table *table)
{
    return table->column_count == 1 && !table->choices.null.size && !table->choices.is_for_postgres;
}

static void prepare(struct write_job *job)
{
    const struct write_table *table = &job->table;
    struct csv_layout *layout = job->state;
    layout->text = (struct text_layout){.mark = mark, .put_carefully = put_carefully, .growth = 2};
    for (unsigned byte = 0; byte < COUNT_OF(layout->is_telling); byte++)
        layout->is_telling[byte] =
            byte == '\'' || byte == '#' || byte == '\\' ||
            byte == (uint8_t)*table->choices.null.data ||
            (table->choices.formulas != FORMULAS_KEEP && may_start_formula((char)byte));
    /* "" is still null outside text columns. */
    const char *lone_null = column_has_lengths(table->columns) ? "\\N" : "\"\"";
    csvjet_text_prepare(
        job, has_lone_nulls(table) ? (struct cell_text){lone_null, 2} : table->choices.null,
        add_lead);
}

/* Whether the first row would be quoted otherwise at the top of a file. */
static bool differs_at_the_top(const struct write_table *table, const struct write_cells *cells)
{
    for (size_t i = 0; i < table->column_count; i++) {
        if (!column_has_lengths(&table->columns[i]) || cell_is_null(&cells[i], 0))
            continue;
        const struct cell_text text = text_of_cell(&cells[i], 0);
        const struct csv_position top = {i, !table->choices.has_header, true};
        if (needs_quotes(table, text, top) !=
            needs_quotes(table, text, (struct csv_position){.column = i}))
            return true;
    }
    return false;
}

static void encode(const struct write_job *job, struct write_encoder *encoder,
                   struct write_piece *piece)
{
    const struct write_table *table = &job->table;
    if (has_lone_nulls(table) && column_has_lengths(table->columns) && encoder->cells->null_count)
        piece->notices |= NOTICE_LONE_NULL;
    const bool has_two_forms = differs_at_the_top(table, encoder->cells);
    if (has_two_forms) {
        struct text_rows rows = {job, encoder, piece, &piece->first_row, true};
        if (!csvjet_text_put_rows(&rows, 0, 1))
            return;
        piece->top_size = piece->first_row.size;
        rows.is_top = false;
        csvjet_text_put_rows(&rows, 0, 1);
    }
    csvjet_text_encode_from(job, encoder, piece, has_two_forms);
}

static void write_header(struct write_job *job, struct write_file *file)
{
    const struct write_table *table = &job->table;
    if (!table->choices.has_header || !table->column_count)
        return;
    struct write_refusal *refusal = &job->encoder->refusal;
    struct write_buffer *line = &job->encoder->scratch[0];
    line->size = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const struct cell_text name = {table->columns[i].name, strlen(table->columns[i].name)};
        add_lead(table, i, line);
        char *out = (char *)csvjet_bytes_reserve(line, 2 * name.size + strlen("\"'\""));
        if (!out)
            break;
        out = put_text(out, table, name, (struct csv_position){i, true, false}, refusal,
                       &job->notices);
        if (!out) {
            refusal->is_set = true;
            refusal->column = i;
            return;
        }
        buffer_advance(line, (uint8_t *)out);
    }
    add_lead(table, table->column_count, line);
    if (line->failed)
        output_fail(job->output, ENOMEM);
    else
        csvjet_text_file_add(job, file, line->data, line->size);
}

#define CSV_FORMAT(format_name, usual_delimiter)                                                   \
    {                                                                                              \
        .name = (format_name), .delimiter = (usual_delimiter), .broken_end = "\"" BROKEN_END_TEXT, \
        .job_state_size = sizeof(struct csv_layout), .prepare = prepare, .encode = encode,         \
        .begin = write_header, TEXT_FORMAT_HOOKS                                                   \
    }

const struct write_format csvjet_csv_format = CSV_FORMAT("csv", ",");
const struct write_format csvjet_tsv_format = CSV_FORMAT("tsv", "\t");
