#include "detect/dialect.h"

#include <inttypes.h>
#include <string.h>

#include "plan/automaton.h"
#include "plan/evidence.h"
#include "values/number.h"

enum {
    MOST_TITLES = 20
};

/* In the order that breaks ties. */
static const char usual_delimiters[] = "\t;,|", other_delimiters[] = "\x01\x1f ~^:";

struct detector {
    const struct settings *settings;
    struct cursor sample;
    bool ended;
    struct grammar grammar;
    struct record record;
};

/* How the sample reads under one dialect. */
struct reading {
    struct dialect dialect;
    size_t width;  /* of the header */
    size_t titles; /* the records above it */
    const uint8_t *header;
    size_t matches, mismatches;   /* the records from the header on, by their width */
    size_t quoted_fields, strays; /* fields that open with a quote; others that hold one */
    size_t unclean;               /* records with text after a closing quote, or an open one */
    size_t quoted_line_breaks;
    uint8_t rival; /* another delimiter that fits as well, or 0 */
};

static bool next_sampled(struct detector *detector, struct cursor *rest)
{
    while (next_whole_record(&detector->grammar, rest, detector->ended, &detector->record))
        if (!is_spaces(&detector->record))
            return true;
    return false;
}

static bool is_empty_field(const struct grammar *grammar, struct cursor field)
{
    field = without_spaces(field);
    return !cursor_size(field) || (cursor_size(field) == 2 && is_quoted(grammar, field));
}

static bool is_title(const struct detector *detector)
{
    const struct record *record = &detector->record;
    for (size_t i = 1; i < record->kept; i++)
        if (!is_empty_field(&detector->grammar, record->fields[i]))
            return false;
    /* A quote that swallowed lines is a fault to report, not a title. */
    return record->ending < ENDS_IN_QUOTES && record->stray_text != STRAY_TEXT_AFTER_LINE_BREAK;
}

static bool is_typed(const struct detector *detector, struct cursor text)
{
    uint32_t evidence = csvjet_value_evidence(&detector->settings->rules, text);
    return (evidence & SAW_VALUE) && (~evidence & ALL_FAMILIES);
}

static bool is_full_header(const struct detector *detector)
{
    const struct record *record = &detector->record;
    for (size_t i = 0; i < record->kept; i++)
        if (is_empty_field(&detector->grammar, record->fields[i]) ||
            is_typed(detector, record->fields[i]))
            return false;
    return record->field_count >= 3;
}

static bool is_split_number(const struct detector *detector)
{
    struct number number;
    return detector->grammar.dialect.delimiter[0] == ',' && detector->record.field_count == 2 &&
           !(scan_number(&detector->settings->rules, detector->record.text, true, &number) &
             NOT_NUMBER);
}

static void find_header(struct detector *detector, bool allows_titles, struct reading *reading)
{
    const struct record *record = &detector->record;
    struct cursor rest = detector->sample;
    size_t widths[MOST_TITLES + 1], count = 0, chosen = 0;
    const uint8_t *starts[MOST_TITLES + 1];
    bool found = false;
    while (!found && count <= MOST_TITLES && next_sampled(detector, &rest)) {
        widths[count] = record->field_count;
        starts[count++] = record->text.at;
        found = !allows_titles || !is_title(detector);
    }
    if (!count)
        return;
    /* A padded record is a title only above a full header; otherwise it is the header. */
    bool is_full = found && is_full_header(detector);
    while (chosen + 1 < count &&
           (is_full || widths[chosen] == 1 || (found && widths[chosen] + 1 < widths[count - 1])))
        chosen++;
    /* A lone name above 1,5 or 12,500 is the header of one column. */
    if (widths[chosen] == 1 ||
        (chosen + 1 == count && detector->settings->header && is_split_number(detector)))
        chosen = 0;
    reading->titles = chosen;
    reading->width = widths[chosen];
    reading->header = starts[chosen];
}

static void count_quotes(const struct detector *detector, struct reading *reading)
{
    const struct record *record = &detector->record;
    uint32_t quote = reading->dialect.quote;
    if (!holds(record->text.at, cursor_size(record->text), quote))
        return;
    for (size_t i = 0; i < record->kept; i++) {
        struct cursor field = record->fields[i];
        if (is_quoted(&detector->grammar, field))
            reading->quoted_fields++;
        else
            reading->strays += holds(field.at, cursor_size(field), quote);
    }
    reading->unclean += record->stray_text || record->ending >= ENDS_IN_QUOTES;
    reading->quoted_line_breaks += quote == '\'' && csvjet_count_line_ends(record->text);
}

static struct reading read_sample(struct detector *detector, struct dialect dialect,
                                  bool allows_titles)
{
    struct reading reading = {.dialect = dialect};
    if (csvjet_dialect_conflict(&dialect))
        return reading;
    csvjet_grammar_build(&detector->grammar, &dialect);
    find_header(detector, allows_titles, &reading);
    if (!reading.header)
        return reading;
    struct cursor rest = {reading.header, detector->sample.end};
    for (size_t count = reading.titles; count < SAMPLE_RECORDS && next_sampled(detector, &rest);
         count++) {
        const struct record *record = &detector->record;
        bool matches = record->field_count == reading.width ||
                       (reading.width > 1 && has_trailing_delimiter(record, reading.width));
        reading.matches += matches;
        reading.mismatches += !matches;
        count_quotes(detector, &reading);
    }
    /* Titles that outnumber the table are more likely the rows of one column. */
    bool is_certain =
        detector->settings->given[KEY_DELIMITER] && !reading.mismatches && reading.matches > 1;
    return reading.titles > reading.matches && !is_certain ? read_sample(detector, dialect, false)
                                                           : reading;
}

static bool sample_holds(const struct detector *detector, const void *text, size_t size)
{
    return memmem(detector->sample.at, cursor_size(detector->sample), text, size);
}

/* Reads the sample with one delimiter, and with the quote and escape that suit it. */
static struct reading try_delimiter(struct detector *detector, struct dialect dialect,
                                    bool allows_titles)
{
    const struct settings *settings = detector->settings;
    struct reading best = read_sample(detector, dialect, allows_titles);
    struct dialect other = dialect;
    other.quote = '\'';
    if (!settings->given[KEY_QUOTE] && !best.quoted_fields && sample_holds(detector, "'", 1)) {
        struct reading single = read_sample(detector, other, allows_titles);
        bool is_no_worse = single.quoted_line_breaks ? single.mismatches < best.mismatches
                                                     : single.mismatches <= best.mismatches;
        if (single.quoted_fields && !single.unclean && is_no_worse)
            best = single;
        else if (single.unclean && !settings->given[KEY_ESCAPE] && sample_holds(detector, "\\'", 2))
            dialect = other;
    }
    other = dialect.quote == '\'' ? dialect : best.dialect;
    other.escape = '\\';
    if (!settings->given[KEY_ESCAPE] && (best.unclean || other.quote != best.dialect.quote) &&
        sample_holds(detector, "\\", 1)) {
        struct reading escaped = read_sample(detector, other, allows_titles);
        if (escaped.quoted_fields && !escaped.unclean && escaped.mismatches <= best.mismatches)
            best = escaped;
    }
    return best;
}

static int64_t score(const struct reading *reading)
{
    return reading->width < 2 ? INT64_MIN : (int64_t)reading->matches - (int64_t)reading->titles;
}

static bool is_better(const struct reading *a, const struct reading *b, size_t names)
{
    if (score(a) != score(b) || a->width < 2)
        return score(a) > score(b);
    if ((a->width == names) != (b->width == names))
        return a->width == names;
    if (a->strays + a->unclean != b->strays + b->unclean)
        return a->strays + a->unclean < b->strays + b->unclean;
    return a->width > b->width;
}

/* Spaces and colons are common in one column of text or times, so the others must fit throughout.
 */
static bool other_fits(const struct detector *detector, const struct reading *reading)
{
    struct cursor line = {reading->header, reading->header};
    while (line.end && line.end < detector->sample.end && !is_line_end(*line.end))
        line.end++;
    return reading->width > 1 && reading->matches > 1 + 10 * reading->mismatches &&
           !is_typed(detector, line);
}

static struct reading choose_delimiter(struct detector *detector, struct dialect dialect)
{
    bool allows_titles = !detector->settings->given[KEY_SKIP_ROWS];
    if (dialect.delimiter_size)
        return try_delimiter(detector, dialect, allows_titles);
    const struct rules *rules = &detector->settings->rules;
    const bool commas_are_in_numbers = rules->point == ',' || rules->thousands[0] == ',';
    dialect.delimiter_size = 1;
    struct reading best = {0};
    for (const char *byte = usual_delimiters; *byte; byte++) {
        dialect.delimiter[0] = (uint8_t)*byte;
        if (!sample_holds(detector, byte, 1))
            continue;
        struct reading reading = try_delimiter(
            detector, dialect, allows_titles && !(*byte == ',' && commas_are_in_numbers));
        bool is_tie = reading.width > 1 && score(&reading) == score(&best) && !reading.mismatches &&
                      reading.strays + reading.unclean == best.strays + best.unclean &&
                      !detector->settings->names.count;
        if (is_better(&reading, &best, detector->settings->names.count)) {
            reading.rival = is_tie ? best.dialect.delimiter[0] : 0;
            best = reading;
        } else if (is_tie) {
            best.rival = (uint8_t)*byte;
        }
    }
    for (const char *byte = other_delimiters; best.width < 2 && *byte; byte++) {
        dialect.delimiter[0] = (uint8_t)*byte;
        if (!sample_holds(detector, byte, 1))
            continue;
        struct reading reading = try_delimiter(detector, dialect, false);
        if (other_fits(detector, &reading))
            best = reading;
    }
    dialect.delimiter[0] = commas_are_in_numbers ? ';' : ','; /* for one column */
    return best.width < 2 ? try_delimiter(detector, dialect, false) : best;
}

static struct reading choose_comment(struct detector *detector, struct dialect dialect)
{
    struct cursor text = detector->sample;
    while (is_line_end(peek(&text)))
        text.at++;
    struct reading plain = choose_delimiter(detector, dialect);
    if (detector->settings->given[KEY_COMMENT] || peek(&text) != '#')
        return plain;
    dialect.comment[0] = '#';
    dialect.comment_size = 1;
    struct reading commented = choose_delimiter(detector, dialect);
    if (!commented.width)
        return plain;
    dialect = commented.dialect;
    dialect.comment[0] = 0;
    dialect.comment_size = 0;
    csvjet_grammar_build(&detector->grammar, &dialect);
    bool is_in_table =
        next_sampled(detector, &text) && detector->record.field_count == commented.width;
    return is_in_table ? plain : commented;
}

/* Excel's sep=; line, which it also writes in quotes. Returns the delimiter, or NO_BYTE. */
static uint32_t take_separator_line(struct cursor *text)
{
    bool quoted = take(text, '"');
    if (!take_word(text, "sep", 3) || !take(text, '=') || text->at == text->end)
        return NO_BYTE;
    uint32_t byte = *text->at++;
    if (is_line_end(byte) || byte >= 0x80 || (quoted && !take(text, '"')))
        return NO_BYTE;
    bool ends_line = take(text, '\r');
    return take(text, '\n') || ends_line || text->at == text->end ? byte : NO_BYTE;
}

static void announce(struct input *input, const struct settings *settings, bool from_sample)
{
    const struct dialect *dialect = &input->dialect;
    struct place place = {.file = input->source.name};
    if (from_sample && !memchr(usual_delimiters, dialect->delimiter[0], sizeof usual_delimiters))
        csvjet_notice(&input->notices, place,
                      "\"%c\" looks like the delimiter; delimiter=, reads whole lines instead",
                      dialect->delimiter[0]);
    if (dialect->quote != settings->dialect.quote)
        csvjet_notice(&input->notices, place,
                      "single quotes look like quoting; quote=none keeps them as text");
    if (dialect->escape != settings->dialect.escape)
        csvjet_notice(
            &input->notices, place,
            "backslashes look like escapes, so \\n reads as n; escape=none keeps them as text");
    if (dialect->comment_size != settings->dialect.comment_size)
        csvjet_notice(&input->notices, place,
                      "lines that start with # are skipped as comments; comment=none reads them");
}

static void skip_titles(struct input *input, struct prefix *prefix, const struct reading *reading)
{
    struct place place = {.file = input->source.name, .line = prefix->line};
    csvjet_prefix_consume(prefix, reading->header);
    csvjet_notice(&input->notices, place,
                  "skipped %zu title line%s above the table, which starts at line %" PRIu64
                  "; skip-rows=0 reads from the top, and delimiter says if this is one column",
                  reading->titles, reading->titles == 1 ? "" : "s", prefix->line);
}

int csvjet_detect_dialect(struct input *input, struct prefix *prefix,
                          const struct settings *settings, csvjet_error *error)
{
    char *const *given = settings->given;
    struct dialect dialect = settings->dialect;
    struct cursor text = prefix_text(prefix);
    uint32_t separator = take_separator_line(&text);
    if (separator != NO_BYTE && !(given[KEY_DELIMITER] && given[KEY_SKIP_ROWS])) {
        csvjet_prefix_consume(prefix, text.at);
        if (!dialect.delimiter_size)
            dialect.delimiter[dialect.delimiter_size++] = (uint8_t)separator;
    }
    input->dialect = dialect;

    if (!dialect.delimiter_size || !given[KEY_QUOTE] || !given[KEY_ESCAPE] || !given[KEY_COMMENT] ||
        !given[KEY_SKIP_ROWS]) {
        struct detector detector = {.settings = settings,
                                    .sample = prefix_text(prefix),
                                    .ended =
                                        prefix->ended || !csvjet_has_lines(prefix_text(prefix), 1)};
        struct reading reading = choose_comment(&detector, dialect);
        bool out_of_memory = detector.record.out_of_memory;
        csvjet_record_free(&detector.record);
        if (out_of_memory)
            return fail_memory(error);
        input->dialect = reading.dialect;
        announce(input, settings, !dialect.delimiter_size);
        if (reading.rival)
            csvjet_notice(&input->notices, (struct place){.file = input->source.name},
                          "\"%c\" is taken as the delimiter, but \"%c\" fits every record too; "
                          "delimiter says which",
                          reading.dialect.delimiter[0], reading.rival);
        if (reading.titles)
            skip_titles(input, prefix, &reading);
    }
    const char *conflict = csvjet_dialect_conflict(&input->dialect);
    return conflict ? fail_usage(error, "%s", conflict) : 0;
}
