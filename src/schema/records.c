#include "schema/records.h"

#include <stdlib.h>
#include <string.h>

#include "schema/automaton.h"
#include "schema/escapes.h"

typedef uint8_t byte_vector __attribute__((vector_size(16)));
typedef uint64_t vector_halves __attribute__((vector_size(16)));

static inline void add_field(struct record *record, size_t most_fields, struct cursor field)
{
    if (record->field_count++ >= most_fields || record->out_of_memory)
        return;
    if (record->kept < record->capacity ||
        csvjet_grow(&record->fields, &record->capacity, record->kept + 1, sizeof field))
        record->fields[record->kept++] = field;
    else
        record->out_of_memory = true;
}

static struct cursor first_line(const struct dialect *dialect, struct cursor text)
{
    if (!keeps_returns(dialect))
        return csvjet_first_line(text);
    const uint8_t *end = memchr(text.at, '\n', cursor_size(text));
    return (struct cursor){text.at, end ? end : text.end};
}

/* Returns the flaw of the comment at which it stopped, if it did. */
static uint32_t skip_to_record(const struct grammar *grammar, struct cursor *rest)
{
    for (;;) {
        while (!grammar->dialect.database && rest->at < rest->end && is_line_end(*rest->at))
            rest->at++;
        if (!is_comment(&grammar->dialect, *rest))
            return NO_FLAW;
        const struct cursor comment = first_line(&grammar->dialect, *rest);
        const uint32_t flaw = find_comment_flaw(grammar, comment);
        if (flaw)
            return flaw;
        rest->at = comment.end;
        take_line_end(rest);
    }
}

/* Strips the fields that were stored, and finds the first invalid byte. */
static void strip_record(const struct grammar *grammar, struct record *record)
{
    const size_t size = cursor_size(record->text);
    uint8_t *out = record->kept ? (uint8_t *)csvjet_text_reserve(&record->values, size) : NULL;
    if (record->kept && (!out || !csvjet_grow(&record->written, &record->written_capacity,
                                              record->kept, sizeof *record->written))) {
        record->out_of_memory = true;
        record->kept = 0;
    }
    for (size_t field = 0; field < record->kept; field++)
        record->written[field] = record->fields[field];

    uint32_t state = AT_RECORD_START;
    size_t field = 0;
    const uint8_t *value = out;
    record->invalid_at = size;
    for (size_t at = 0; at <= size; at++) {
        const uint32_t byte = at < size ? record->text.at[at] : '\n';
        const uint32_t action = at < size ? for_state(grammar->actions[byte], state) : ENDS_FIELD;
        state = for_state(grammar->next[byte], state);
        if (state == grammar->custom.invalid_state)
            record->invalid_at = MIN(record->invalid_at, at);
        if (field < record->kept && (action & ENDS_FIELD)) {
            record->fields[field++] = (struct cursor){value, out};
            value = out;
        } else if (field < record->kept && !(action & IS_DROPPED)) {
            *out++ = (uint8_t)byte;
        }
    }
}

/* `state` is that before the line end, which the end of the text stands in for if need be. */
static void finish_custom(const struct grammar *grammar, struct record *record, uint32_t state,
                          bool has_line_end)
{
    const uint32_t action =
        for_state(grammar->actions[has_line_end ? *record->text.end : '\n'], state);
    record->ending = has_line_end           ? ENDS_WITH_LINE
                     : action & ENDS_RECORD ? ENDS_WITH_TEXT
                                            : ENDS_IN_QUOTES;
    record->flaw = action & IS_INVALID ? INVALID_BYTE : NO_FLAW;
    strip_record(grammar, record);
}

static void finish_dialect(const struct grammar *grammar, struct record *record, uint32_t state,
                           uint32_t actions, bool has_line_end)
{
    record->flaw = find_flaw(grammar, record->text, actions & IS_STRAY, record->has_line_break);
    record->is_blank = is_blank_text(&grammar->dialect, record->text);
    record->ending = has_line_end                                            ? ENDS_WITH_LINE
                     : state == IN_QUOTES || state == AFTER_ESCAPE_IN_QUOTES ? ENDS_IN_QUOTES
                     : state == AFTER_ESCAPE                                 ? ENDS_IN_ESCAPE
                                                                             : ENDS_WITH_TEXT;
}

/* Within a field of a dialect, only a few bytes can change the state. Returns the first of them, or
 * a position near the end, which is left to the automaton. */
static const uint8_t *skip_ordinary(const struct dialect *dialect, uint32_t state,
                                    struct cursor text)
{
    const uint8_t closer = state == IN_QUOTES ? (uint8_t)dialect->quote : dialect->delimiter[0];
    const uint8_t escape = (uint8_t)dialect->escape;
    for (byte_vector bytes; cursor_size(text) >= sizeof bytes; text.at += sizeof bytes) {
        memcpy(&bytes, text.at, sizeof bytes);
        /* Line ends and tabs are among the bytes up to CR. */
        const vector_halves found =
            (vector_halves)((bytes == closer) | (bytes == escape) | (bytes <= '\r'));
        if (found[0] | found[1])
            return text.at +
                   (found[0] ? __builtin_ctzll(found[0]) : 64 + __builtin_ctzll(found[1])) / 8;
    }
    return text.at;
}

/* Outside quotes, and where a delimiter is one byte that spaces do not follow: adds the fields that
 * end before the next byte which the automaton must see, and returns that byte's position. */
static const uint8_t *take_plain_fields(const struct dialect *dialect, struct cursor text,
                                        const uint8_t **field, size_t most_fields,
                                        struct record *record)
{
    const uint8_t delimiter = dialect->delimiter[0], quote = (uint8_t)dialect->quote,
                  escape = (uint8_t)dialect->escape;
    for (byte_vector bytes; cursor_size(text) >= sizeof bytes;) {
        memcpy(&bytes, text.at, sizeof bytes);
        const vector_halves ends = (vector_halves)(bytes == delimiter);
        const vector_halves stops =
            (vector_halves)((bytes == quote) | (bytes == escape) | (bytes <= '\r')) & ~ends;
        for (int half = 0; half < 2; half++, text.at += 8) {
            /* A match sets all 8 bits of its byte. This keeps one bit of each, below any stop. */
            const uint64_t before_stop = (stops[half] - 1) & ~stops[half];
            for (uint64_t bits = ends[half] & before_stop & 0x0101010101010101; bits;
                 bits &= bits - 1) {
                const uint8_t *end = text.at + __builtin_ctzll(bits) / 8;
                add_field(record, most_fields, (struct cursor){*field, end});
                *field = end + 1;
            }
            if (stops[half])
                return text.at + __builtin_ctzll(stops[half]) / 8;
        }
    }
    return text.at;
}

bool csvjet_next_record(const struct grammar *grammar, struct cursor *rest, size_t most_fields,
                        struct record *record)
{
    const struct dialect *dialect = &grammar->dialect;
    const uint32_t comment_flaw = skip_to_record(grammar, rest);
    if (rest->at == rest->end)
        return false;
    record->field_count = record->kept = 0;
    record->has_line_break = record->is_blank = false;
    const uint32_t skipping_states = grammar->is_custom ? 0 : 1 << IN_FIELD | 1 << IN_QUOTES;
    const bool is_plain = !grammar->is_custom && !dialect->spacing && dialect->delimiter_size == 1;
    const uint32_t plain_states = is_plain ? 1 << AT_FIELD_START | 1 << IN_FIELD : 0;
    uint32_t state = AT_RECORD_START, actions = 0;
    const uint8_t *at = rest->at, *field = at;
    const bool is_empty_line = ends_line(dialect, *at);
    while (!is_empty_line && at < rest->end) {
        const uint32_t action = for_state(grammar->actions[*at], state);
        if (action & ENDS_RECORD)
            break;
        if (action & ENDS_FIELD) {
            add_field(record, most_fields,
                      (struct cursor){field, at + 1 - dialect->delimiter_size});
            field = at + 1;
        }
        actions |= action;
        record->has_line_break |= is_line_end(*at);
        state = for_state(grammar->next[*at++], state);
        if (plain_states >> state & 1) {
            at = take_plain_fields(dialect, (struct cursor){at, rest->end}, &field, most_fields,
                                   record);
            state = at == field ? AT_FIELD_START : IN_FIELD;
        } else if (skipping_states >> state & 1) {
            at = skip_ordinary(dialect, state, (struct cursor){at, rest->end});
        }
    }
    if (dialect->spacing != WHITESPACE || state != AT_FIELD_START || !record->field_count)
        add_field(record, most_fields, (struct cursor){field, at});
    for (size_t i = 0; dialect->spacing && i < record->kept; i++)
        record->fields[i] = after_skipped_spaces(dialect, record->fields[i]);
    record->text = (struct cursor){rest->at, at};
    if (grammar->is_custom)
        finish_custom(grammar, record, state, at < rest->end);
    else
        finish_dialect(grammar, record, state, actions, at < rest->end);
    if (comment_flaw)
        record->flaw = comment_flaw;
    rest->at = at;
    take_line_end(rest);
    return true;
}

void csvjet_record_free(struct record *record)
{
    free(record->fields);
    free(record->written);
    csvjet_text_free(&record->values);
    *record = (struct record){0};
}

struct cursor csvjet_up_to_lost_quote(const struct grammar *grammar, struct cursor record)
{
    const uint8_t *first_break = NULL; /* within the quotes of the field at hand */
    uint32_t state = AT_RECORD_START;
    for (struct cursor rest = record; rest.at < rest.end; rest.at++) {
        const uint32_t action = for_state(grammar->actions[*rest.at], state);
        if (first_break && (action & IS_STRAY) && !starts_with_delimiter(&grammar->dialect, rest))
            break;
        if (action & ENDS_FIELD)
            first_break = NULL;
        else if (!first_break && is_line_end(*rest.at) &&
                 (state == IN_QUOTES || state == AFTER_ESCAPE_IN_QUOTES))
            first_break = rest.at;
        state = for_state(grammar->next[*rest.at], state);
    }
    return (struct cursor){record.at, first_break ? first_break : record.end};
}

struct cursor csvjet_field_value(const struct grammar *grammar, struct cursor field,
                                 struct text *scratch)
{
    const struct dialect *dialect = &grammar->dialect;
    size_t size = cursor_size(field);
    bool has_escape = holds(field.at, size,
                            is_quoted(grammar, field) ? dialect->escape : unquoted_escape(dialect));
    if (has_escape ? size == 2 && is_null_mark(field.at[0], field.at[1])
                   : !is_quoted(grammar, field))
        return field;
    if (!has_escape && memchr(field.at + 1, (int)dialect->quote, size - 1) == field.end - 1)
        return (struct cursor){field.at + 1, field.end - 1};

    uint8_t *value = (uint8_t *)csvjet_text_reserve(scratch, size), *end = value;
    if (!value)
        return (struct cursor){field.at, field.at};
    uint32_t state = AT_FIELD_START;
    const uint32_t decoding_states =
        has_escape_codes(dialect) ? 1 << AFTER_ESCAPE | 1 << AFTER_ESCAPE_IN_QUOTES : 0;
    for (struct cursor rest = field; rest.at < rest.end;) {
        const uint8_t byte = *rest.at;
        if (decoding_states >> state & 1) {
            *end++ = csvjet_take_escape_code(dialect->database, &rest);
        } else {
            *end = *rest.at++;
            end += !(for_state(grammar->actions[byte], state) & IS_DROPPED) ||
                   (rest.at < rest.end && is_plain_escape(dialect, byte, *rest.at));
        }
        state = for_state(grammar->next[byte], state);
    }
    return (struct cursor){value + is_marker(dialect, *field.at), end};
}
