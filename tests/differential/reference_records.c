#include <string.h>

#include "reference.h"

struct cursor {
    struct slice input;
    size_t at;
    uint64_t line;
};

static bool at_end(const struct cursor *cursor)
{
    return cursor->at == cursor->input.size;
}

static bool sees(const struct cursor *cursor, const char *text)
{
    return slice_matches(cursor->input, cursor->at, text);
}

static bool sees_line_break(const struct cursor *cursor)
{
    return sees(cursor, "\n") || sees(cursor, "\r");
}

/* Outside quotes. */
static bool sees_record_end(const struct cursor *cursor, const struct dialect *dialect)
{
    const bool keeps_returns = dialect->database == MYSQL && !dialect->quote[0];
    return keeps_returns ? sees(cursor, "\n") : sees_line_break(cursor);
}

static char take(struct cursor *cursor)
{
    if (sees_line_break(cursor) && !sees(cursor, "\r\n"))
        cursor->line++;
    return cursor->input.data[cursor->at++];
}

/* Passes `text` if it comes next. */
static bool accept(struct cursor *cursor, const char *text)
{
    if (!sees(cursor, text))
        return false;
    for (; *text; text++)
        take(cursor);
    return true;
}

static struct slice since(const struct cursor *cursor, size_t start)
{
    return (struct slice){cursor->input.data + start, cursor->at - start};
}

static void finish_line(struct cursor *cursor)
{
    while (!at_end(cursor) && !sees_line_break(cursor))
        take(cursor);
    accept(cursor, "\r");
    accept(cursor, "\n");
}

static bool sees_delimiter(const struct cursor *cursor, const struct dialect *dialect)
{
    return sees(cursor, dialect->delimiter) || (dialect->is_whitespace && sees(cursor, "\t"));
}

static void skip_spaces(struct cursor *cursor, const struct dialect *dialect)
{
    while (dialect->skips_spaces &&
           (accept(cursor, " ") || (dialect->is_whitespace && accept(cursor, "\t"))))
        continue;
}

static bool accept_escape(struct cursor *cursor, const struct dialect *dialect, bool inside)
{
    const bool is_text =
        dialect->escapes_in_quotes &&
        !(inside && (sees(cursor, "\\\\") || sees(cursor, formatted("\\%s", dialect->quote))));
    return !is_text && accept(cursor, dialect->escape);
}

static struct field read_field(struct cursor *cursor, const struct dialect *dialect,
                               struct record *record)
{
    size_t start = cursor->at;
    struct text text = {0};
    bool quoted = accept(cursor, dialect->quote);
    bool inside = quoted, is_lost = false;
    const char *line_break = NULL; /* the first within its quotes */

    while (!at_end(cursor)) {
        if (!inside && (sees_record_end(cursor, dialect) || sees_delimiter(cursor, dialect)))
            break;
        if (inside && accept(cursor, dialect->quote)) {
            inside = accept(cursor, dialect->quote);
            if (inside)
                text_byte(&text, dialect->quote[0]);
            continue;
        }
        is_lost |= !inside && line_break;
        const bool is_escaped =
            sees(cursor, dialect->escape) && accept_escape(cursor, dialect, inside);
        if (is_escaped && at_end(cursor)) {
            record->quoting_fault = true;
            break;
        }
        if (inside && !line_break && sees_line_break(cursor))
            line_break = cursor->input.data + cursor->at;
        const struct slice rest = {cursor->input.data + cursor->at,
                                   cursor->input.size - cursor->at};
        char byte = rest.data[0];
        for (size_t size = is_escaped ? read_escape_code(dialect, rest, &byte) : 1; size; size--)
            take(cursor);
        text_byte(&text, byte);
    }
    record->quoting_fault |= is_lost || inside;
    if ((is_lost || inside) && !record->lost_from)
        record->lost_from = line_break;
    struct slice raw = since(cursor, start);
    bool is_null_mark = raw.size == 2 && memcmp(raw.data, "\\N", 2) == 0;
    return (struct field){raw, is_null_mark ? raw : text_slice(&text), quoted};
}

static struct record read_record(struct cursor *cursor, const struct dialect *dialect)
{
    size_t start = cursor->at;
    struct record record = {.line = cursor->line};
    skip_spaces(cursor, dialect);
    const size_t first_field = cursor->at;
    for (;;) {
        struct field field = read_field(cursor, dialect, &record);
        PUSH(record.fields, record.field_count, field);
        if (!sees_delimiter(cursor, dialect))
            break;
        if (!accept(cursor, dialect->delimiter))
            take(cursor);
        skip_spaces(cursor, dialect);
        if (dialect->is_whitespace && (at_end(cursor) || sees_record_end(cursor, dialect)))
            break;
    }
    record.raw = since(cursor, start);
    record.is_blank = !slice_trim(since(cursor, first_field)).size;
    record.is_end_marker = is_end_marker(dialect, record.raw);
    record.last_line = cursor->line;
    return record;
}

static struct rule find_rule(const struct grammar *grammar, int state, unsigned char byte)
{
    for (const struct rule *rule = grammar->rules; rule < grammar->rules + grammar->count; rule++)
        if (rule->state == state && (rule->first < 0 ? byte != '\n' && byte != '\r'
                                                     : byte >= rule->first && byte <= rule->last))
            return *rule;
    return (struct rule){.verb = INVALID};
}

/* As docs/logs.md has it: the end of the input is an LF, and an invalid record ends with its line.
 */
static struct record read_by_grammar(struct cursor *cursor, const struct grammar *grammar)
{
    size_t start = cursor->at;
    struct record record = {.line = cursor->line};
    struct text text = {0};
    for (struct rule rule = {0};; take(cursor)) {
        char byte = (char)(at_end(cursor) ? '\n' : cursor->input.data[cursor->at]);
        rule = find_rule(grammar, rule.next, (unsigned char)byte);
        if (rule.verb == KEEP)
            text_byte(&text, byte);
        if (rule.verb >= END_FIELD || at_end(cursor)) {
            PUSH(record.fields, record.field_count,
                 ((struct field){text_slice(&text), text_slice(&text), false}));
            text = (struct text){0};
        }
        if (rule.verb >= END_RECORD || at_end(cursor)) {
            record.quoting_fault = rule.verb != END_RECORD;
            break;
        }
    }
    while (!at_end(cursor) && !sees_line_break(cursor))
        take(cursor);
    record.raw = since(cursor, start);
    record.last_line = cursor->line;
    return record;
}

static void add_records(struct records *records, struct cursor cursor,
                        const struct scenario *scenario)
{
    for (; !at_end(&cursor); finish_line(&cursor)) {
        if (sees(&cursor, scenario->dialect.comment)) {
            while (!at_end(&cursor) && !sees_record_end(&cursor, &scenario->dialect))
                take(&cursor);
            continue;
        }
        if (sees_line_break(&cursor) && !scenario->dialect.database)
            continue;
        struct cursor swallowed = cursor;
        struct record record = scenario->grammar.count
                                   ? read_by_grammar(&cursor, &scenario->grammar)
                                   : read_record(&cursor, &scenario->dialect);
        if (!record.lost_from || scenario->on_error == ON_ERROR_FAIL) {
            PUSH(records->items, records->count, record);
            continue;
        }
        /* Only the line of a lost quote is rejected; what it swallowed is read again on its own. */
        while (swallowed.input.data + swallowed.at < record.lost_from)
            take(&swallowed);
        record.raw.size = (size_t)(record.lost_from - record.raw.data);
        record.last_line = swallowed.line;
        PUSH(records->items, records->count, record);
        swallowed.input.size = cursor.at;
        finish_line(&swallowed);
        add_records(records, swallowed, scenario);
    }
}

struct records split_records(const struct scenario *scenario)
{
    struct records records = {0};
    struct cursor cursor = {.input = scenario->input, .line = 1};
    cursor.input.size -= cursor.input.size && cursor.input.data[cursor.input.size - 1] == '\x1a';
    cursor.input = without_end_marker(&scenario->dialect, cursor.input);
    accept(&cursor, "\xef\xbb\xbf");
    for (size_t i = 0; i < scenario->skip_rows; i++)
        finish_line(&cursor);
    add_records(&records, cursor, scenario);
    return records;
}

bool is_utf8(struct slice text)
{
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text.data;
    for (size_t at = 0; at < text.size;) {
        unsigned lead = bytes[at++];
        if (lead < 0x80)
            continue;
        if (lead < 0xc0 || lead >= 0xf8)
            return false;
        int more = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
        uint32_t point = lead & (0x3fu >> more);
        for (int i = 0; i < more; i++) {
            if (at == text.size || (bytes[at] & 0xc0) != 0x80)
                return false;
            point = point << 6 | (bytes[at++] & 0x3f);
        }
        if (point < smallest[more] || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff))
            return false;
    }
    return true;
}
