/* A dialect, or a grammar file, as an automaton over bytes. It defines the structure of records;
 * the mask logic that serves plain CSV on each backend is a faster way to the same result. */
#ifndef CSVJET_VALUES_GRAMMAR_H
#define CSVJET_VALUES_GRAMMAR_H

#include "values/portable.h"

enum state {
    AT_RECORD_START,
    AT_FIELD_START,
    IN_FIELD,
    IN_QUOTES,
    AFTER_QUOTE, /* a closing quote, or the first of a doubled pair */
    AFTER_ESCAPE,
    AFTER_ESCAPE_IN_QUOTES,
    IN_COMMENT,
    FIRST_PARTIAL_STATE, /* partway through a longer delimiter, then a longer comment prefix */
    STATE_LIMIT = 16     /* so that a state for every start state packs into 64 bits */
};

/* What a byte is, given the state before it. */
enum action {
    ENDS_FIELD = 1 << 0,  /* the last byte of a delimiter, or the line end of a record */
    ENDS_RECORD = 1 << 1, /* comment lines are records too, and are skipped by their prefix */
    IS_DROPPED = 1 << 2,  /* syntax: it is no part of a value, and no field end */
    IS_STRAY = 1 << 3,    /* after a closing quote; may yet turn out to start a longer delimiter */
    /* A grammar file has no quotes of that kind, and marks the end of an invalid record so. */
    IS_INVALID = IS_STRAY
};

enum {
    DELIMITER_LONGEST = 8,
    NO_BYTE = 256,
    ORDINARY_BYTE = 0x80,
    STEP_ACTION_SHIFT = 4,
    MOST_SPECIALS = 12,
    NAMES_LINE_LONGEST = 32
};

enum spacing {
    SPACES_KEPT,
    SPACES_SKIPPED, /* at the start of a field, so that a quote after them still opens it */
    /* The same with a space as the delimiter, so a run of spaces is one. Tabs count as spaces, and
     * those at the end of a line start no field. */
    WHITESPACE
};

struct dialect {
    uint8_t delimiter[DELIMITER_LONGEST];
    uint8_t comment[DELIMITER_LONGEST];
    uint32_t delimiter_size;
    uint32_t comment_size;
    uint32_t quote; /* or NO_BYTE */
    uint32_t escape;
    uint32_t escapes_in_quotes; /* only there, and only a quote or itself */
    uint32_t spacing;           /* an enum spacing */
    uint32_t spans_lines;       /* under a grammar file: some line ends do not end a record */
    uint32_t database;          /* an enum database_kind */
};

/* The parts of a dialect that detection chose, which every record must bear out. */
enum guess {
    GUESSED_QUOTE = 1 << 0,
    GUESSED_ONE_LINE_QUOTES = 1 << 1, /* nothing has shown that this input quotes line breaks */
    GUESSED_NO_QUOTE = 1 << 2,
    GUESSED_COMMENT = 1 << 3,
    MAY_BE_DUMP = 1 << 4 /* so escapes such as \n earn a notice, though their records are sound */
};

struct guesses {
    uint32_t kinds; /* enum guess */
    uint32_t width; /* of the table */
    /* Enough of the header to know a copy of it; the size is 0 if a copy would be a row. */
    uint32_t header_size, header_last_byte;
    uint64_t header_hash;
};

/* What an automaton from a grammar file has besides. Of enum state it shares only AT_RECORD_START,
 * which drops line ends, and which only the end of a record leads to. Its dialect has no quote or
 * escape, and a delimiter of one byte, since that is what ends a field. */
struct custom {
    /* By byte and state: the next state, with the first three bits of the action above it. An
     * invalid record's end has all three. The second half of each is for when ordinary bytes came
     * between. */
    uint8_t steps[256][2 * STATE_LIMIT] __attribute__((aligned(16)));
    uint32_t invalid_state;
    uint32_t cuts_characters; /* so valid text may give invalid values */
    /* All but these few ASCII bytes are ordinary: they are kept, and a run of them does what one
     * does. With no such list, the count is 0. */
    uint32_t special_count;
    uint8_t specials[MOST_SPECIALS];
    /* What starts a comment that names the columns, and the hash of the one in force, or 0. */
    uint32_t names_line_size;
    uint8_t names_line[NAMES_LINE_LONGEST];
    uint64_t names_hash;
};

/* A quote or escape that starts a field is not IS_DROPPED. It stays as a marker, so that text with
 * its dropped bytes removed still tells "" from an empty field. */
struct grammar {
    uint64_t next[256];    /* by byte: four bits for each state */
    uint64_t actions[256]; /* likewise */
    struct guesses guesses;
    struct dialect dialect;
    uint32_t state_count;
    uint32_t is_plain; /* a one-byte delimiter, and no escapes, comments or skipped spaces */
    uint32_t is_custom;
    struct custom custom;
};

static inline uint32_t for_state(uint64_t by_state, uint32_t state)
{
    return (uint32_t)(by_state >> state * 4) & 15;
}

struct transition {
    uint32_t state, action;
};

/* The grammar's entries for this byte and state must be zero. */
static inline void set_transition(GLOBAL struct grammar *grammar, uint32_t byte, uint32_t state,
                                  struct transition next)
{
    grammar->next[byte] |= (uint64_t)next.state << 4 * state;
    grammar->actions[byte] |= (uint64_t)next.action << 4 * state;
}

/* The escape that works outside quotes, or NO_BYTE. */
static inline uint32_t unquoted_escape(GLOBAL const struct dialect *dialect)
{
    return dialect->escapes_in_quotes ? NO_BYTE : dialect->escape;
}

/* MySQL escapes LF but not CR. With ENCLOSED BY, a value's CR is in quotes, and needs no care. */
static inline bool keeps_returns(GLOBAL const struct dialect *dialect)
{
    return dialect->database == MYSQL_DUMP && dialect->quote == NO_BYTE;
}

/* Whether the byte ends a record, where it is neither quoted nor escaped. */
static inline bool ends_line(GLOBAL const struct dialect *dialect, uint32_t byte)
{
    return byte == '\n' || (byte == '\r' && !keeps_returns(dialect));
}

/* Where a record starts, given a position after the end of the last, and one that is not before its
 * own end. The automaton drops empty lines, but in a dump each is a record of one field: there,
 * whatever indexes the text turns the dropped line ends into ends, but for the LF of a CRLF. */
static inline uint32_t start_of_record(GLOBAL const struct dialect *dialect,
                                       GLOBAL const uint8_t *text, uint32_t at, uint32_t end)
{
    if (dialect->database)
        return at + (at && at < end && text[at] == '\n' && text[at - 1] == '\r');
    while (at < end && is_line_end(text[at]))
        at++;
    return at;
}

static inline bool is_marker(GLOBAL const struct dialect *dialect, uint32_t byte)
{
    return byte == dialect->quote || byte == unquoted_escape(dialect);
}

/* The automaton drops every escape in quotes, since it cannot see the byte that follows. This says
 * which of them are text after all, as the first backslash of "C:\tmp \"new\"" is. */
static inline bool is_plain_escape(GLOBAL const struct dialect *dialect, uint32_t byte,
                                   uint32_t next)
{
    return dialect->escapes_in_quotes && byte == dialect->escape && next != byte &&
           next != dialect->quote;
}

static inline bool is_skipped_space(GLOBAL const struct dialect *dialect, uint32_t byte)
{
    return dialect->spacing && (byte == ' ' || (byte == '\t' && dialect->spacing == WHITESPACE));
}

static inline struct cursor after_skipped_spaces(GLOBAL const struct dialect *dialect,
                                                 struct cursor text)
{
    while (text.at < text.end && is_skipped_space(dialect, *text.at))
        text.at++;
    return text;
}

static inline bool starts_with_delimiter(GLOBAL const struct dialect *dialect, struct cursor text)
{
    return starts_with(text, dialect->delimiter, dialect->delimiter_size) ||
           (dialect->spacing == WHITESPACE && peek(&text) == '\t');
}

/* A field of just \N is how databases that escape with backslashes write a null, so it keeps its
 * backslash, and meets the null tokens as it is. */
static inline bool is_null_mark(uint32_t first, uint32_t second)
{
    return first == '\\' && second == 'N';
}

static inline bool is_comment(GLOBAL const struct dialect *dialect, struct cursor record)
{
    return dialect->comment_size && starts_with(record, dialect->comment, dialect->comment_size);
}

static inline uint64_t hash_of_line(struct cursor line)
{
    uint64_t hash = 0;
    for (line = without_spaces(line); line.at < line.end; line.at++)
        hash = (hash ^ hash >> 29 ^ *line.at) * 0x9e3779b97f4a7c15UL;
    return hash | 1;
}

/* Whether a comment, without its line end, gives the columns other names than they have. */
static inline bool renames_columns(GLOBAL const struct custom *custom, struct cursor comment)
{
    return custom->names_line_size &&
           starts_with(comment, custom->names_line, custom->names_line_size) &&
           hash_of_line(comment) != custom->names_hash;
}

#endif
