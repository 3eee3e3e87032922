#include "detect/dump.h"

#include "schema/automaton.h"
#include "schema/escapes.h"

enum {
    RECORDS_EXAMINED = 20
};

/* What each of the first records shows of an option of the export that was not passed on. */
struct habits {
    size_t records;
    bool has_quoted_field, ends_in_return, has_other_delimiter;
};

static bool has_quoted_field(const struct record *record)
{
    for (size_t i = 0; i < record->kept; i++) {
        const struct cursor field = record->fields[i];
        if (cursor_size(field) > 1 && *field.at == '"' && field.end[-1] == '"')
            return true;
    }
    return false;
}

static bool has_other_delimiter(const struct record *record)
{
    for (const char *mark = "\t;,|"; record->field_count == 1 && *mark; mark++)
        if (holds(record->text.at, cursor_size(record->text), (uint8_t)*mark))
            return true;
    return false;
}

static struct cursor top_of(const struct prefix *prefix)
{
    const struct cursor text = prefix_text(prefix);
    return (struct cursor){text.at, text.at + MIN(cursor_size(text), DIALECT_BYTES)};
}

static int find_habits(const struct input *input, const struct prefix *prefix,
                       struct habits *habits, csvjet_error *error)
{
    struct grammar grammar = {0};
    struct record record = {0};
    struct cursor rest = top_of(prefix);
    const bool is_whole = prefix->ended && rest.end == prefix_text(prefix).end;
    csvjet_grammar_build(&grammar, &input->dialect);
    *habits = (struct habits){0, true, true, true};
    for (; habits->records < RECORDS_EXAMINED &&
           next_whole_record(&grammar, &rest, is_whole, &record);
         habits->records++) {
        habits->has_quoted_field &= has_quoted_field(&record);
        habits->ends_in_return &= cursor_size(record.text) && record.text.end[-1] == '\r';
        habits->has_other_delimiter &= has_other_delimiter(&record);
    }
    const int status = record.out_of_memory ? fail_memory(error) : 0;
    csvjet_record_free(&record);
    return status;
}

static void hint_at_habits(struct input *input, struct habits habits, char *const *given)
{
    const struct place file = {.file = input->source.name};
    const bool may_be_enclosed = input->dialect.database == MYSQL_DUMP && !given[KEY_QUOTE];
    if (habits.has_other_delimiter && !given[KEY_DELIMITER])
        csvjet_notice(&input->notices, file,
                      "read as one column; if the export chose another delimiter, set delimiter");
    if (habits.has_quoted_field && may_be_enclosed)
        csvjet_notice(&input->notices, file,
                      "quotes are read as text; if the export had ENCLOSED BY, set quote=\"");
    if (habits.ends_in_return && may_be_enclosed)
        csvjet_notice(&input->notices, file,
                      "the CR that ends each line is read as text; if the export had LINES "
                      "TERMINATED BY '\\r\\n', set quote=\", with which CR ends a line");
}

int csvjet_adopt_dump(struct input *input, const struct prefix *prefix,
                      const struct settings *settings, csvjet_error *error)
{
    static const uint8_t end_marker[] = {'\\', '.'};
    const char *conflict = csvjet_dialect_conflict(&settings->dialect);
    if (conflict)
        return fail_usage(error, "%s", conflict);
    input->dialect = settings->dialect;
    input->layout.has_row_names = settings->row_names;
    input->facts.has_sound_rows = true;
    /* The source drops a last end marker. Any other is found as a copy of a header would be. */
    if (is_postgres(input->dialect.database))
        input->guesses = (struct guesses){
            .header_size = sizeof end_marker,
            .header_last_byte = '.',
            .header_hash = hash_of_line((struct cursor){end_marker, end_marker + 2})};
    struct habits habits;
    TRY(find_habits(input, prefix, &habits, error));
    if (habits.records)
        hint_at_habits(input, habits, settings->given);
    return 0;
}

static bool has_null_mark(struct cursor text, const struct dialect *dialect)
{
    for (const uint8_t *start = text.at;
         (text.at = memmem(text.at, cursor_size(text), "\\N", 2));) {
        const bool starts_field = text.at == start || is_line_end(text.at[-1]) ||
                                  text.at[-1] == dialect->delimiter[dialect->delimiter_size - 1];
        text.at += 2;
        if (starts_field && (is_line_end(peek(&text)) || starts_with_delimiter(dialect, text)))
            return true;
    }
    return false;
}

void csvjet_suspect_dump(struct input *input, const struct prefix *prefix,
                         const struct settings *settings)
{
    const struct dialect *dialect = &input->dialect;
    const struct cursor top = top_of(prefix);
    if (!input->guesses.width)
        return;
    if (settings->given[KEY_ESCAPE] ? unquoted_escape(dialect) != '\\'
                                    : dialect->delimiter[0] != '\t' && input->guesses.width > 1 &&
                                          !has_null_mark(top, dialect))
        return;
    input->guesses.kinds |= MAY_BE_DUMP;
    /* The load does not see the header, which may well be a dump's first row. */
    const struct cursor first = csvjet_first_line(top);
    if (input->layout.has_header && csvjet_has_dump_escapes(dialect, first, 0, cursor_size(first)))
        csvjet_note_dump(&input->notices, input);
}
