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

static struct field read_field(struct cursor *cursor, const struct dialect *dialect, bool *fault)
{
    size_t start = cursor->at;
    struct text text = {0};
    bool quoted = accept(cursor, dialect->quote);
    bool inside = quoted, held_line_break = false;

    while (!at_end(cursor)) {
        if (!inside && (sees_line_break(cursor) || sees(cursor, dialect->delimiter)))
            break;
        if (inside && accept(cursor, dialect->quote)) {
            inside = accept(cursor, dialect->quote);
            if (inside)
                text_byte(&text, dialect->quote[0]);
            continue;
        }
        if (!inside && held_line_break)
            *fault = true;
        if (accept(cursor, dialect->escape) && at_end(cursor)) {
            *fault = true;
            break;
        }
        if (inside && sees_line_break(cursor))
            held_line_break = true;
        text_byte(&text, take(cursor));
    }
    if (inside)
        *fault = true;
    struct slice raw = since(cursor, start);
    bool is_null_mark = raw.size == 2 && memcmp(raw.data, "\\N", 2) == 0;
    return (struct field){raw, is_null_mark ? raw : text_slice(&text), quoted};
}

static struct record read_record(struct cursor *cursor, const struct dialect *dialect)
{
    size_t start = cursor->at;
    struct record record = {.line = cursor->line};
    do {
        struct field field = read_field(cursor, dialect, &record.quoting_fault);
        PUSH(record.fields, record.field_count, field);
    } while (accept(cursor, dialect->delimiter));
    record.raw = since(cursor, start);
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

struct records split_records(const struct scenario *scenario)
{
    struct records records = {0};
    struct cursor cursor = {.input = scenario->input, .line = 1};
    accept(&cursor, "\xef\xbb\xbf");
    for (size_t i = 0; i < scenario->skip_rows; i++)
        finish_line(&cursor);
    while (!at_end(&cursor)) {
        if (!sees_line_break(&cursor) && !sees(&cursor, scenario->dialect.comment)) {
            struct record record = scenario->grammar.count
                                       ? read_by_grammar(&cursor, &scenario->grammar)
                                       : read_record(&cursor, &scenario->dialect);
            PUSH(records.items, records.count, record);
        }
        finish_line(&cursor);
    }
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
