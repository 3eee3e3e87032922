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

struct dialect {
    uint8_t delimiter[DELIMITER_LONGEST];
    uint8_t comment[DELIMITER_LONGEST];
    uint32_t delimiter_size;
    uint32_t comment_size;
    uint32_t quote; /* or NO_BYTE */
    uint32_t escape;
    uint32_t spans_lines; /* under a grammar file: some line ends do not end a record */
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
    struct dialect dialect;
    uint32_t state_count;
    uint32_t is_plain; /* a one-byte delimiter, and no escapes or comments */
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

static inline bool is_marker(GLOBAL const struct dialect *dialect, uint32_t byte)
{
    return byte == dialect->quote || byte == dialect->escape;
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

static inline uint64_t hash_of_names(struct cursor line)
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
           hash_of_names(comment) != custom->names_hash;
}

enum stray_text {
    NO_STRAY_TEXT,
    STRAY_TEXT,
    STRAY_TEXT_AFTER_LINE_BREAK,
    /* Only under a grammar file. */
    INVALID_BYTE,
    OTHER_NAMES
};

/* The worst text after a closing quote in one raw record. */
static inline uint32_t find_stray_text(GLOBAL const struct grammar *grammar, struct cursor record)
{
    uint32_t state = AT_RECORD_START, found = NO_STRAY_TEXT;
    bool held_line_break = false;
    for (; record.at < record.end; record.at++) {
        uint32_t byte = *record.at, action = for_state(grammar->actions[byte], state);
        if ((action & IS_STRAY) &&
            !starts_with(record, grammar->dialect.delimiter, grammar->dialect.delimiter_size)) {
            if (held_line_break)
                return STRAY_TEXT_AFTER_LINE_BREAK;
            found = STRAY_TEXT;
        }
        if (action & ENDS_FIELD)
            held_line_break = false;
        else if (is_line_end(byte) && (state == IN_QUOTES || state == AFTER_ESCAPE_IN_QUOTES))
            held_line_break = true;
        state = for_state(grammar->next[byte], state);
    }
    return found;
}

#endif
