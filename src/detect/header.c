#include "detect/header.h"

#include <stdlib.h>
#include <string.h>

#include "detect/advice.h"
#include "schema/automaton.h"
#include "schema/faults.h"
#include "values/utf8.h"

struct header_reader {
    struct input *input;
    struct prefix *prefix;
    const struct settings *settings;
    struct grammar grammar;
    struct record record;
    const uint8_t *after;
    struct text *written; /* each name as the input spells it */
    size_t count;
    bool has_names;
    struct text scratch;
};

static struct place record_place(const struct header_reader *reader)
{
    struct cursor before = {prefix_text(reader->prefix).at, reader->record.text.at};
    return (struct place){.file = reader->input->source.name,
                          .line = reader->prefix->line + csvjet_count_line_ends(before)};
}

static void free_names(struct header_reader *reader)
{
    for (size_t i = 0; reader->written && i < reader->count; i++)
        csvjet_text_free(&reader->written[i]);
    free(reader->written);
}

static int start_names(struct header_reader *reader, size_t count, csvjet_error *error)
{
    free_names(reader);
    reader->count = count;
    reader->written = calloc(count + 1, sizeof *reader->written);
    return reader->written ? 0 : fail_memory(error);
}

static int check_width(const struct header_reader *reader, csvjet_error *error)
{
    if (reader->record.field_count <= MOST_COLUMNS)
        return 0;
    return fail_at(error, CSVJET_ERROR_DATA, record_place(reader),
                   "%zu fields are more than the %d columns that csvjet reads",
                   reader->record.field_count, MOST_COLUMNS);
}

static int peek_record(struct header_reader *reader, bool skips_spaces, csvjet_error *error)
{
    /* Once the names are known, a record that is still in quotes this far on is left to the load.
     */
    if (reader->has_names) {
        TRY(csvjet_prefix_peek_record(reader->prefix, &reader->grammar, skips_spaces,
                                      LARGEST_SAMPLE, &reader->record, &reader->after, error));
        if (reader->record.ending != ENDS_WITH_TEXT)
            return 0;
    }
    return csvjet_prefix_peek_record(reader->prefix, &reader->grammar, skips_spaces,
                                     reader->settings->max_record_size, &reader->record,
                                     &reader->after, error);
}

/* Lines of spaces above a table of several columns are blank; in one column they are values. */
static int peek_first_record(struct header_reader *reader, csvjet_error *error)
{
    TRY(peek_record(reader, true, error));
    if (reader->record.field_count < 2 && !reader->input->layout.has_header)
        TRY(peek_record(reader, false, error));
    return check_width(reader, error);
}

/* The columns that a record of the header with this many fields stands for. */
static size_t columns_of_header(const struct header_layout *layout, size_t fields)
{
    return fields ? fields + layout->has_row_names - layout->starts_with_mark -
                        layout->has_closing_delimiter
                  : 0;
}

static int check_header_record(struct header_reader *reader, csvjet_error *error)
{
    const struct record *record = &reader->record;
    struct place place = record_place(reader);
    struct fault fault;
    if (cursor_size(record->text) > reader->settings->max_record_size)
        return csvjet_fail_oversize(error, place, record->ending == ENDS_IN_QUOTES,
                                    reader->settings->max_record_size);
    if (csvjet_quoting_fault(&reader->grammar, record, &fault)) {
        reader->scratch.size = 0;
        csvjet_describe_fault(&reader->scratch, &fault, (const char *)record->text.at, NULL);
        csvjet_advise(&reader->scratch, reader->input, reader->settings, &fault, record->text);
        return fail_at(error, CSVJET_ERROR_DATA, place, "%s", text_string(&reader->scratch));
    }
    if (record->flaw)
        csvjet_notice(&reader->input->notices, place, STRAY_TEXT_NOTICE);
    reader->input->saw_stray_text |= record->flaw != NO_FLAW;
    if (columns_of_header(&reader->input->layout, record->field_count) != reader->count)
        return fail_at(error, CSVJET_ERROR_DATA, place,
                       "the header has %zu fields, not the %zu of %s", record->field_count,
                       reader->count, reader->settings->names.count ? "names" : "its first row");
    return 0;
}

static int add_name_parts(struct header_reader *reader, csvjet_error *error)
{
    const struct header_layout *layout = &reader->input->layout;
    for (size_t i = layout->has_row_names; i < reader->count; i++) {
        const struct cursor field =
            reader->record.fields[i + layout->starts_with_mark - layout->has_row_names];
        struct cursor part =
            without_spaces(csvjet_field_value(&reader->grammar, field, &reader->scratch));
        if (!is_valid_utf8(part) || memchr(part.at, '\0', cursor_size(part)))
            return fail_at(
                error, CSVJET_ERROR_DATA, record_place(reader), "field %zu of the header %s", i + 1,
                is_valid_utf8(part)
                    ? "holds a zero byte; if the file is UTF-16, set encoding=utf-16le or utf-16be"
                    : INVALID_UTF8_ADVICE);
        struct text *name = &reader->written[i];
        csvjet_text_append(name, " ", name->size && cursor_size(part));
        csvjet_text_append(name, part.at, cursor_size(part));
    }
    return reader->scratch.failed ? fail_memory(error) : 0;
}

static int read_header_rows(struct header_reader *reader, csvjet_error *error)
{
    for (uint64_t row = 0; row < reader->settings->header_rows && reader->record.field_count;
         row++) {
        TRY(check_header_record(reader, error));
        if (!reader->settings->names.count)
            TRY(add_name_parts(reader, error));
        csvjet_prefix_consume(reader->prefix, reader->after);
        reader->has_names = row + 1 == reader->settings->header_rows;
        if (reader->has_names)
            csvjet_input_grammar(&reader->grammar, reader->input);
        TRY(peek_record(reader, reader->count > 1, error));
    }
    if (!reader->input->layout.has_rule)
        return 0;
    csvjet_prefix_consume(reader->prefix, reader->after);
    return peek_record(reader, reader->count > 1, error);
}

/* Nearly every header is so, and a wide one is spared the work of the next function. */
static bool take_distinct_names(struct header_reader *reader)
{
    struct names *names = &reader->input->names;
    for (size_t i = 0; i < reader->count; i++) {
        const struct text *name = &reader->written[i];
        if (!name->size || name->failed || csvjet_names_add(names, name->data) != i) {
            csvjet_names_free(names);
            return false;
        }
    }
    return true;
}

static int make_names_distinct(struct header_reader *reader, csvjet_error *error)
{
    struct names written = {0}, *names = &reader->input->names;
    size_t *suffixes =
        calloc(MAX(reader->count, 1), sizeof *suffixes); /* the last tried, by name */
    struct text name = {0};
    bool failed = !suffixes;
    for (size_t i = 0; !failed && i < reader->count; i++)
        failed = reader->written[i].failed ||
                 csvjet_names_add(&written, text_string(&reader->written[i])) == NOT_FOUND;
    for (size_t i = 0; !failed && i < reader->count; i++) {
        const char *spelled = text_string(&reader->written[i]);
        size_t own_suffix = 0,
               *suffix = *spelled ? &suffixes[csvjet_names_find(&written, spelled)] : &own_suffix;
        name.size = 0;
        if (*spelled)
            csvjet_text_add(&name, spelled);
        else
            csvjet_text_printf(&name, "column_%zu", i + 1);
        size_t stem = name.size;
        while (!name.failed && (csvjet_names_find(names, name.data) != NOT_FOUND ||
                                ((name.size != stem || !*spelled) &&
                                 csvjet_names_find(&written, name.data) != NOT_FOUND))) {
            name.size = stem;
            csvjet_text_printf(&name, "_%zu", ++*suffix + 1);
        }
        failed = name.failed || csvjet_names_add(names, name.data) == NOT_FOUND;
    }
    csvjet_text_free(&name);
    csvjet_names_free(&written);
    free(suffixes);
    return failed ? fail_memory(error) : 0;
}

/* What follows the prefix of a comment that names the columns is read as a record. */
static int take_names_line(struct header_reader *reader, csvjet_error *error)
{
    struct custom *custom = &reader->grammar.custom;
    struct cursor line = reader->record.text;
    custom->names_hash = reader->input->names_hash = hash_of_line(line);
    line.at += custom->names_line_size;
    while (take(&line, ' ') || take(&line, '\t'))
        continue;
    line = without_spaces(line);
    if (!csvjet_next_record(&reader->grammar, &line, MOST_FIELDS_KEPT, &reader->record))
        return fail_at(error, CSVJET_ERROR_DATA, record_place(reader),
                       "this line names no columns");
    if (reader->record.out_of_memory)
        return fail_memory(error);
    TRY(check_width(reader, error));
    TRY(start_names(reader, reader->record.field_count, error));
    TRY(check_header_record(reader, error));
    TRY(add_name_parts(reader, error));
    csvjet_prefix_consume(reader->prefix, reader->after);
    return 0;
}

/* The last such line above the first record counts. */
static int read_names_lines(struct header_reader *reader, csvjet_error *error)
{
    const struct custom *custom = &reader->grammar.custom;
    TRY(peek_record(reader, false, error));
    while (reader->record.field_count && reader->record.flaw == OTHER_NAMES) {
        TRY(take_names_line(reader, error));
        TRY(peek_record(reader, false, error));
    }
    if (reader->record.field_count && !reader->count)
        return fail_at(error, CSVJET_ERROR_DATA, record_place(reader),
                       "no \"%.*s\" line above this record names the columns; set names",
                       (int)custom->names_line_size, custom->names_line);
    return 0;
}

static int read_names(struct header_reader *reader, csvjet_error *error)
{
    const struct list *names = &reader->settings->names;
    TRY(peek_first_record(reader, error));
    TRY(start_names(reader,
                    names->count
                        ? names->count
                        : columns_of_header(&reader->input->layout, reader->record.field_count),
                    error));
    for (size_t i = 0; i < names->count; i++) {
        const uint8_t *name = (const uint8_t *)names->items[i].name;
        if (!is_valid_utf8((struct cursor){name, name + strlen(names->items[i].name)}))
            return fail_usage(error, "names: \"%s\" is not valid UTF-8", names->items[i].name);
        csvjet_text_add(&reader->written[i], names->items[i].name);
    }
    if (reader->input->layout.has_header)
        TRY(read_header_rows(reader, error));
    else if (reader->count > 1)
        TRY(peek_record(reader, true, error));
    return 0;
}

static int read_header(struct header_reader *reader, csvjet_error *error)
{
    TRY(reader->grammar.custom.names_line_size ? read_names_lines(reader, error)
                                               : read_names(reader, error));
    reader->input->trailing_delimiter = reader->input->layout.has_closing_delimiter ||
                                        (!reader->input->dialect.database &&
                                         has_trailing_delimiter(&reader->record, reader->count));
    return take_distinct_names(reader) ? 0 : make_names_distinct(reader, error);
}

int csvjet_read_header(struct input *input, struct prefix *prefix, const struct settings *settings,
                       csvjet_error *error)
{
    struct header_reader reader = {.input = input, .prefix = prefix, .settings = settings};
    csvjet_input_grammar(&reader.grammar, input);
    /* The header is no copy of itself, and may be a comment. */
    reader.grammar.guesses.header_size = 0;
    reader.grammar.guesses.kinds &= ~(uint32_t)GUESSED_COMMENT;
    if (input->layout.header_is_comment) {
        struct dialect dialect = input->dialect;
        dialect.comment[0] = dialect.comment_size = 0;
        csvjet_grammar_build(&reader.grammar, &dialect);
    }
    int status = read_header(&reader, error);
    free_names(&reader);
    csvjet_text_free(&reader.scratch);
    csvjet_record_free(&reader.record);
    return status;
}
