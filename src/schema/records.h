/* Walks records one at a time, for the few that need a close look: samples, headers and bad rows.
 */
#ifndef CSVJET_SCHEMA_RECORDS_H
#define CSVJET_SCHEMA_RECORDS_H

#include <string.h>

#include "base/lines.h"
#include "base/text.h"
#include "values/flaws.h"

static inline bool is_same_text(struct cursor a, struct cursor b)
{
    return cursor_size(a) == cursor_size(b) && memcmp(a.at, b.at, cursor_size(a)) == 0;
}

enum record_ending {
    ENDS_WITH_LINE,
    ENDS_WITH_TEXT, /* the text ran out */
    ENDS_IN_QUOTES, /* or wherever a grammar file lets a record go on past a line end */
    ENDS_IN_ESCAPE
};

/* Starts as {0}, and is reused from record to record. */
struct record {
    struct cursor text;    /* without its line end */
    struct cursor *fields; /* raw; only the first `kept` are stored */
    size_t field_count, kept, capacity;
    enum record_ending ending;
    uint32_t flaw; /* an enum flaw */
    bool has_line_break;
    bool is_blank; /* see is_spaces */
    bool out_of_memory;

    /* Under a grammar file, a field's raw text says too little without the state before it. So
     * `fields` point into `values`, which lacks the dropped bytes, and `written` into the text. */
    struct text values;
    struct cursor *written;
    size_t written_capacity;
    size_t invalid_at; /* in the text, for INVALID_BYTE; its size for the line end */
};

/* Takes the next record off `rest`, passing over empty lines (but in a dump) and comments (but for
 * one with a flaw), and storing at most `most_fields` fields. False if there is none. */
bool csvjet_next_record(const struct grammar *grammar, struct cursor *rest, size_t most_fields,
                        struct record *record);
void csvjet_record_free(struct record *record);

/* The text from the record at or after a position that a device gave. */
static inline struct cursor from_record_at(const struct grammar *grammar, struct cursor text,
                                           size_t position)
{
    text.at += start_of_record(&grammar->dialect, text.at, (uint32_t)position,
                               (uint32_t)cursor_size(text));
    return text;
}

static inline bool is_quoted(const struct grammar *grammar, struct cursor field)
{
    return field.at < field.end && *field.at == grammar->dialect.quote;
}

/* Whether the record is a line of only spaces. A grammar file has its own rules for those. */
static inline bool is_spaces(const struct record *record)
{
    return record->field_count == 1 && record->is_blank;
}

static inline bool is_blank_text(const struct dialect *dialect, struct cursor text)
{
    return !cursor_size(without_spaces(after_skipped_spaces(dialect, text)));
}

/* Whether the record is `field_count` fields and then a delimiter. */
static inline bool has_trailing_delimiter(const struct record *record, size_t field_count)
{
    return record->field_count == field_count + 1 && record->kept > field_count &&
           !cursor_size(record->fields[field_count]);
}

/* Whether a quote in the record seems to lack its partner, and so has swallowed the lines below. */
static inline bool has_lost_quote(const struct record *record)
{
    return record->flaw == LOST_QUOTE ||
           (record->ending == ENDS_IN_QUOTES && record->has_line_break);
}

/* The start of such a record, up to the end of the line on which that quote opens. */
struct cursor csvjet_up_to_lost_quote(const struct grammar *grammar, struct cursor record);

/* A raw field without its quotes and escapes, in `scratch` if need be. If that cannot grow, it is
 * marked as failed and the value is empty. */
struct cursor csvjet_field_value(const struct grammar *grammar, struct cursor field,
                                 struct text *scratch);

#endif
