/* A change of dialect is suggested only after it has been tried on the record. */
#include "detect/advice.h"

#include <inttypes.h>

#include "detect/prefix.h"
#include "schema/automaton.h"

struct adviser {
    struct text *out;
    const struct input *input;
    const struct settings *settings;
    const struct fault *fault;
    struct cursor record;
};

/* Under another dialect the text may be several records, or the start of one if `may_go_on`. */
static bool is_sound_under(const struct adviser *adviser, struct dialect dialect,
                           bool allows_joined_text, bool may_go_on)
{
    const struct input *input = adviser->input;
    const size_t width = input->names.count; /* 0 if this is the header */
    struct grammar grammar = {0};
    struct record record = {0};
    struct cursor rest = adviser->record;
    bool is_sound = !csvjet_dialect_conflict(&dialect);
    if (is_sound)
        csvjet_grammar_build(&grammar, &dialect);
    while (is_sound && csvjet_next_record(&grammar, &rest, MOST_FIELDS_KEPT, &record))
        is_sound = record.flaw <= (allows_joined_text ? JOINED_TEXT : NO_FLAW) &&
                   (record.ending >= ENDS_IN_QUOTES ? may_go_on && record.field_count <= width
                                                    : !width || record.field_count == width ||
                                                          (input->trailing_delimiter &&
                                                           has_trailing_delimiter(&record, width)));
    csvjet_record_free(&record);
    return is_sound;
}

static bool suggest(const struct adviser *adviser, bool helps, const char *advice)
{
    if (helps)
        csvjet_text_printf(adviser->out, "; %s", advice);
    return helps;
}

static bool record_holds(const struct adviser *adviser, uint32_t byte)
{
    return holds(adviser->record.at, cursor_size(adviser->record), byte);
}

static bool suggest_escape(const struct adviser *adviser)
{
    struct dialect dialect = adviser->input->dialect;
    if (adviser->fault->cause == CAUSE_OPEN_ESCAPE)
        return suggest(adviser, true, "if it is text, set escape=none");
    if (unquoted_escape(&dialect) != NO_BYTE || !record_holds(adviser, '\\') ||
        adviser->fault->cause == SINGLE_QUOTED_LINES)
        return false;
    const bool had_none = dialect.escape == NO_BYTE;
    dialect.escape = '\\';
    dialect.escapes_in_quotes = true;
    const uint8_t escaped_quote[] = {'\\', (uint8_t)dialect.quote};
    const bool escapes_quote =
        memmem(adviser->record.at, cursor_size(adviser->record), escaped_quote, 2);
    if (suggest(
            adviser,
            had_none && escapes_quote &&
                is_sound_under(adviser, dialect, false, adviser->fault->cause != SWALLOWED_ROWS),
            "if a backslash escapes the quote after it, set escape=" IN_QUOTES_NAME))
        return true;
    dialect.escapes_in_quotes = false;
    return suggest(adviser,
                   is_sound_under(adviser, dialect, false, adviser->record.end[-1] == '\\'),
                   "if MySQL wrote the file, set dialect=mysql, and if a backslash only makes the "
                   "next byte plain, set escape=\\");
}

static bool suggest_spacing(const struct adviser *adviser)
{
    struct dialect dialect = adviser->input->dialect;
    const bool is_blank = dialect.delimiter[0] == ' ' || dialect.delimiter[0] == '\t';
    if (dialect.spacing || adviser->fault->cause != CAUSE_FIELD_COUNT)
        return false;
    dialect.spacing = SPACES_SKIPPED;
    if (suggest(adviser, is_sound_under(adviser, dialect, false, false),
                "if quotes may follow spaces, set skip-spaces"))
        return true;
    dialect.spacing = WHITESPACE;
    dialect.delimiter[0] = ' ';
    dialect.delimiter_size = 1;
    return suggest(
        adviser, is_blank && is_sound_under(adviser, dialect, false, false),
        "if any run of spaces and tabs parts the fields, set delimiter=" WHITESPACE_NAME);
}

static bool suggest_quote(const struct adviser *adviser)
{
    const struct input *input = adviser->input;
    const uint32_t cause = adviser->fault->cause;
    struct dialect dialect = input->dialect;
    if (cause == QUOTED_FIELD)
        return suggest(adviser, true, "if all are text, set quote=none, and if not, set quote=\"");
    const bool is_single = dialect.quote == '\'';
    const bool is_ambiguous = cause == SWALLOWED_ROWS || cause == SINGLE_QUOTED_LINES;
    bool found = false;
    if (is_ambiguous || cause == TEXT_AFTER_QUOTE)
        found = suggest(adviser, is_sound_under(adviser, dialect, true, false),
                        !is_ambiguous ? (is_single ? "to join it to its field, set quote='"
                                                   : "to join it to its field, set quote=\"")
                        : is_single   ? "if it encloses one value, set quote='"
                                      : "if they are one value, set quote=\"");
    dialect.quote = NO_BYTE;
    if (record_holds(adviser, input->dialect.quote) &&
        (is_ambiguous || is_single || !input->facts.has_quoted_fields ||
         dialect.delimiter[0] == '\t'))
        found |= suggest(adviser, is_sound_under(adviser, dialect, false, false),
                         "if quotes are text, set quote=none");
    dialect.quote = is_single ? '"' : '\'';
    if (!found && record_holds(adviser, dialect.quote) &&
        (is_single || !input->facts.has_quoted_fields))
        found = suggest(adviser,
                        is_sound_under(adviser, dialect, false, true) ||
                            (adviser->fault->found < adviser->fault->expected &&
                             adviser->record.end[-1] == dialect.quote),
                        is_single ? "if double quotes enclose fields, set quote=\""
                                  : "if single quotes enclose fields, set quote='");
    return found;
}

static bool suggest_comment(const struct adviser *adviser)
{
    if (adviser->fault->cause == COMMENTED_ROW) {
        csvjet_text_printf(
            adviser->out,
            "; if it is a comment, set comment=#, and if it is a row, set comment=none");
        return true;
    }
    return suggest(adviser, !adviser->input->dialect.comment_size && *adviser->record.at == '#',
                   "if this line is a comment, set comment=#");
}

/* For a record whose fields are sound, but too many or too few. */
static void suggest_layout(const struct adviser *adviser)
{
    const struct input *input = adviser->input;
    const struct sample_facts *facts = &input->facts;
    const uint32_t found = adviser->fault->found, expected = adviser->fault->expected;
    if (adviser->settings->names.count && !facts->is_mostly_sound) {
        suggest(adviser, true, "names must list every column");
        return;
    }
    if (suggest(adviser, input->layout.has_closing_delimiter && found == expected + 1,
                "if the header ends in an unnamed column, set header-rows=1"))
        return;
    if (facts->likelier_start && !facts->is_mostly_sound)
        csvjet_text_printf(adviser->out,
                           "; if the table starts at line %" PRIu64 ", set skip-rows=%" PRIu64,
                           facts->likelier_start, facts->likelier_start - 1);
    suggest(adviser,
            !facts->has_sound_rows && input->layout.has_header && !input->layout.has_row_names &&
                found == expected + 1,
            "if the first field of each row is its name, set row-names");
    suggest(adviser,
            expected == 1 && input->dialect.delimiter[0] != '\t' && !record_holds(adviser, '\t'),
            "if each line is one value, set delimiter=\\t");
    suggest(adviser, (found == 1 || facts->likelier_start) && facts->is_mostly_sound,
            "if the table has ended by this line, set skip-footer");
}

void csvjet_advise(struct text *out, const struct input *input, const struct settings *settings,
                   const struct fault *fault, struct cursor record)
{
    const struct adviser adviser = {out, input, settings, fault, record};
    if (fault->cause == CAUSE_VALUE || fault->cause == END_MARKER || !cursor_size(record))
        return;
    if (input->automaton) {
        suggest(&adviser, settings->names.count && fault->found > fault->expected,
                "names must list every column");
        return;
    }
    if (input->dialect.database) {
        suggest(&adviser, true,
                "delimiter, quote and escape must be those of the export, and names must list "
                "every column");
        return;
    }
    if (suggest(&adviser, fault->cause == HEADER_COPY, "if it is a row, set header-rows=1") ||
        suggest_comment(&adviser) || suggest_escape(&adviser) || suggest_spacing(&adviser) ||
        suggest_quote(&adviser))
        return;
    if (fault->cause == CAUSE_FIELD_COUNT)
        suggest_layout(&adviser);
}
