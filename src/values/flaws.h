/* What can be wrong with a record, besides its number of fields and its values. Most of it is
 * evidence against something that detection guessed. Detection, both backends and the explaining of
 * bad records all judge by this file, so a record counts the same wherever it stands in the input.
 */
#ifndef CSVJET_VALUES_FLAWS_H
#define CSVJET_VALUES_FLAWS_H

#include "values/grammar.h"

enum flaw {
    NO_FLAW,
    JOINED_TEXT, /* after a closing quote, which joins its field. The others make a record bad */
    LOST_QUOTE,  /* such text after a quoted line break */

    /* Evidence against a guess. */
    TEXT_AFTER_QUOTE,
    HEADER_COPY,
    COMMENTED_ROW,
    SWALLOWED_ROWS,
    SINGLE_QUOTED_LINES,
    QUOTED_FIELD, /* where quotes were taken to be text */

    END_MARKER, /* PostgreSQL's \. with more lines below it */

    /* Only under a grammar file. */
    INVALID_BYTE,
    OTHER_NAMES
};

static inline bool is_padding(GLOBAL const struct dialect *dialect, struct cursor rest)
{
    while (take(&rest, ' '))
        continue;
    return rest.at == rest.end || starts_with_delimiter(dialect, rest);
}

/* The worst text after a closing quote in one raw record. */
static inline uint32_t find_stray_text(GLOBAL const struct grammar *grammar, struct cursor record)
{
    GLOBAL const struct dialect *dialect = &grammar->dialect;
    uint32_t state = AT_RECORD_START, found = NO_FLAW;
    bool held_line_break = false;
    for (; record.at < record.end; record.at++) {
        uint32_t byte = *record.at, action = for_state(grammar->actions[byte], state);
        if ((action & IS_STRAY) && !starts_with_delimiter(dialect, record)) {
            if (held_line_break)
                return LOST_QUOTE;
            if ((grammar->guesses.kinds & GUESSED_QUOTE) && !is_padding(dialect, record))
                found = TEXT_AFTER_QUOTE;
            else if (!found)
                found = JOINED_TEXT;
        }
        if (action & ENDS_FIELD)
            held_line_break = false;
        else if (is_line_end(byte) && (state == IN_QUOTES || state == AFTER_ESCAPE_IN_QUOTES))
            held_line_break = true;
        state = for_state(grammar->next[byte], state);
    }
    return found;
}

/* A line as it would be read with quote=none. */
struct plain_line {
    uint32_t fields;
    uint32_t spaced_fields; /* those after the first that start with a space, as in prose */
    bool has_quoted_field;
    struct cursor first, last;
};

/* Takes the first line off the text, but not its line end. */
static inline struct plain_line take_plain_line(GLOBAL const struct dialect *dialect,
                                                struct cursor *text)
{
    struct plain_line line = {0, 0, false, *text, *text};
    for (;; text->at += dialect->delimiter_size) {
        *text = after_skipped_spaces(dialect, *text);
        struct cursor field = *text;
        while (text->at < text->end && !is_line_end(*text->at) &&
               !starts_with_delimiter(dialect, *text))
            text->at++;
        field.end = text->at;
        const bool is_last = text->at == text->end || is_line_end(*text->at);
        if (is_last && field.at == field.end && dialect->spacing == WHITESPACE)
            return line;
        line.spaced_fields += line.fields && peek(&field) == ' ';
        line.has_quoted_field |=
            field.end - field.at > 1 && *field.at == '"' && field.end[-1] == '"';
        if (!line.fields++)
            line.first = field;
        line.last = field;
        if (is_last)
            return line;
    }
}

static inline bool is_wordy(struct cursor text)
{
    bool has_letter = false;
    for (; text.at < text.end; text.at++) {
        if (is_digit(*text.at))
            return false;
        has_letter |= (uint32_t)*text.at - 'a' < 26;
    }
    return has_letter;
}

/* Whether each line of a record that has several would be a row if quotes were text. With the
 * header id,note these two lines would be:
 *
 *     2,"Wait here
 *     3,We went home"
 *
 * They would not be if the second were `Kiel, Germany"`: it has a word where the first has a
 * number, and a space after its comma, and either shows that it is part of a value. */
static inline bool swallows_rows(GLOBAL const struct dialect *dialect, struct cursor record,
                                 uint32_t width)
{
    struct plain_line first = take_plain_line(dialect, &record), line = first;
    bool later_starts_are_words = true, earlier_ends_are_words = true;
    for (;;) {
        if (line.fields != width && (line.fields != width + 1 || line.last.at != line.last.end))
            return false;
        if (line.spaced_fields + 1 == line.fields && !first.spaced_fields)
            return false;
        while (record.at < record.end && is_line_end(*record.at))
            record.at++;
        if (record.at == record.end)
            break;
        earlier_ends_are_words &= is_wordy(line.last);
        line = take_plain_line(dialect, &record);
        later_starts_are_words &= is_wordy(line.first);
    }
    const bool ends_in_number = is_digit(peek(&line.last)) && line.last.end[-1] != dialect->quote;
    return !(is_digit(peek(&first.first)) && later_starts_are_words) &&
           !(ends_in_number && earlier_ends_are_words);
}

/* Files that were joined may each have had a byte-order mark. */
static inline bool is_header_copy(GLOBAL const struct guesses *guesses, struct cursor record)
{
    if (record.end - record.at == guesses->header_size + 3 && record.at[0] == 0xef &&
        record.at[1] == 0xbb && record.at[2] == 0xbf)
        record.at += 3;
    return guesses->header_size && record.end - record.at == guesses->header_size &&
           record.end[-1] == guesses->header_last_byte &&
           hash_of_line(record) == guesses->header_hash;
}

/* What a record that is no comment shows against the guesses, apart from text after a quote. */
static inline uint32_t find_doubt(GLOBAL const struct grammar *grammar, struct cursor record,
                                  bool has_line_break)
{
    GLOBAL const struct guesses *guesses = &grammar->guesses;
    if (is_header_copy(guesses, record))
        return grammar->dialect.database ? END_MARKER : HEADER_COPY;
    if (guesses->kinds & GUESSED_NO_QUOTE)
        return take_plain_line(&grammar->dialect, &record).has_quoted_field ? QUOTED_FIELD
                                                                            : NO_FLAW;
    if (!has_line_break || !(guesses->kinds & GUESSED_ONE_LINE_QUOTES))
        return NO_FLAW;
    if (grammar->dialect.quote == '\'')
        return SINGLE_QUOTED_LINES;
    return swallows_rows(&grammar->dialect, record, guesses->width) ? SWALLOWED_ROWS : NO_FLAW;
}

/* `may_have_strays` is false if the scan saw no text after a closing quote. */
static inline uint32_t find_flaw(GLOBAL const struct grammar *grammar, struct cursor record,
                                 bool may_have_strays, bool has_line_break)
{
    const uint32_t stray = may_have_strays ? find_stray_text(grammar, record) : NO_FLAW;
    const uint32_t doubt =
        stray > JOINED_TEXT ? NO_FLAW : find_doubt(grammar, record, has_line_break);
    return doubt ? doubt : stray;
}

/* Whether a comment, without its line end, would have `width` fields if it were a row. Between
 * spaces, a comment mark that stands alone is not taken for a value. */
static inline bool could_be_row(GLOBAL const struct grammar *grammar, struct cursor comment,
                                uint32_t width)
{
    GLOBAL const struct dialect *dialect = &grammar->dialect;
    uint32_t state = IN_FIELD, fields = 1;
    comment.at++;
    if (peek(&comment) == ' ' && dialect->delimiter[0] == ' ')
        return false;
    for (; comment.at < comment.end; comment.at++) {
        fields += for_state(grammar->actions[*comment.at], state) & ENDS_FIELD;
        state = for_state(grammar->next[*comment.at], state);
    }
    return fields == width || (fields == width + 1 && state == AT_FIELD_START);
}

/* Why a comment, without its line end, cannot be passed over. */
static inline uint32_t find_comment_flaw(GLOBAL const struct grammar *grammar,
                                         struct cursor comment)
{
    if (renames_columns(&grammar->custom, comment))
        return OTHER_NAMES;
    return (grammar->guesses.kinds & GUESSED_COMMENT) &&
                   could_be_row(grammar, comment, grammar->guesses.width)
               ? COMMENTED_ROW
               : NO_FLAW;
}

#endif
