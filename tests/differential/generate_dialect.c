#include "generate.h"

#include <string.h>

#include "reference.h"

static const char *generate_delimiter(void)
{
    static const char *const single[] = {",", ",", ",", ",", ";", ";", "\t", "|", " ", ":", "\x01"};
    static const char *const longer[] = {"||",  "||",    "::",  ", ",       "|~|",     "aba",
                                         "aab", "\t|\t", "<=>", "\xc2\xa7", "abababab"};
    if (!one_in(4))
        return PICK(single);
    if (!one_in(3))
        return PICK(longer);
    /* Two letters give every pattern of overlap between a delimiter and itself. */
    struct text delimiter = {0};
    for (int size = random_between(2, 8); size; size--)
        text_byte(&delimiter, random_byte_of("|~"));
    return text_slice(&delimiter).data;
}

struct dialect generate_dialect(void)
{
    static const char *const quotes[] = {"\"", "\"", "\"", "\"", "\"", "\"", "'", ""};
    static const char *const escapes[] = {"\\", "\\", "\\", "^"};
    static const char *const comments[] = {"#", "#", "%", "//", "#!", "--", "~"};
    struct dialect dialect = {.delimiter = generate_delimiter()};
    dialect.quote = PICK(quotes);
    dialect.escape = one_in(5) ? PICK(escapes) : "";
    dialect.comment = one_in(5) ? PICK(comments) : "";
    if (strchr(dialect.comment, dialect.delimiter[0]))
        dialect.comment = "#";
    dialect.escapes_in_quotes = dialect.escape[0] == '\\' && one_in(3);
    dialect.is_whitespace = dialect.delimiter[0] == ' ' && one_in(2);
    dialect.skips_spaces = dialect.is_whitespace || (dialect.delimiter[0] != ' ' && one_in(10));
    return dialect;
}

struct dialect generate_dump_dialect(void)
{
    struct dialect dialect = {.delimiter = ",", .quote = "\"", .escape = "", .comment = ""};
    if (one_in(4))
        dialect = generate_dialect();
    else if (one_in(2))
        dialect.delimiter = "\t";
    dialect.database = (enum database)random_between(POSTGRES_CSV, MYSQL);
    dialect.escapes_in_quotes = dialect.database == POSTGRES_CSV && one_in(6);
    const bool has_codes = dialect.database != POSTGRES_CSV && !one_in(10);
    dialect.escape = has_codes || dialect.escapes_in_quotes ? "\\" : "";
    if (dialect.database != POSTGRES_CSV && !one_in(3))
        dialect.quote = "";
    return dialect;
}

void add_special(struct text *out, const struct dialect *dialect)
{
    const char *pieces[] = {dialect->delimiter,
                            dialect->delimiter,
                            dialect->delimiter,
                            dialect->quote[0] ? dialect->quote : "\"",
                            dialect->quote,
                            dialect->quote,
                            dialect->escape,
                            dialect->comment,
                            "\n",
                            "\n",
                            "\r",
                            "\r\n",
                            dialect->is_whitespace ? "\t" : " ",
                            " "};
    static const char *const of_dumps[] = {"\\N", "\\n", "\\t",  "\\0",   "\\Z",  "\\v",  "\\\\",
                                           "\\x", "4e",  "\\13", "\\377", "\n\n", "\r\r", "\b"};
    struct slice piece = slice_of(dialect->database && one_in(3) ? PICK(of_dumps) : PICK(pieces));
    if (piece.size > 1 && (unsigned char)piece.data[0] < 0x80 && one_in(2))
        piece.size = random_size(piece.size);
    text_add(out, piece);
}

/* Whether the byte at `at` would not read as itself in an unquoted field. `followed` is the
 * value and then a delimiter, since a match may start in one and end in the other. */
static bool acts_unquoted(struct slice followed, size_t at, const struct dialect *dialect)
{
    if (at == 0 && (slice_matches(followed, 0, dialect->quote) ||
                    slice_matches(followed, 0, dialect->comment)))
        return true;
    const bool keeps_returns = dialect->database == MYSQL && !dialect->quote[0];
    return followed.data[at] == '\n' || (followed.data[at] == '\r' && !keeps_returns) ||
           slice_matches(followed, at, dialect->delimiter) ||
           slice_matches(followed, at, dialect->escape);
}

/* Perhaps writes the byte as a code that the dialect has for it. */
static bool write_code(struct text *out, char byte, const struct dialect *dialect)
{
    if (dialect->database < POSTGRES_TEXT || !dialect->escape[0])
        return false;
    for (const char *code = "bfnrtvZ0"; (unsigned char)byte < ' ' && *code; code++) {
        char meaning;
        read_escape_code(dialect, (struct slice){code, 1}, &meaning);
        if (meaning == byte && !one_in(4)) {
            text_format(out, "\\%c", *code);
            return true;
        }
    }
    if (dialect->database != POSTGRES_TEXT || !one_in(2000))
        return false;
    text_format(out, one_in(2) ? "\\%03o" : "\\x%02x", (unsigned char)byte);
    return true;
}

static void write_quoted(struct text *out, struct slice value, const struct dialect *dialect)
{
    text_byte(out, dialect->quote[0]);
    for (size_t at = 0; at < value.size; at++) {
        if (write_code(out, value.data[at], dialect))
            continue;
        if (slice_matches(value, at, dialect->quote))
            text_byte(out, dialect->escape[0] && !one_in(3) ? dialect->escape[0] : value.data[at]);
        else if (slice_matches(value, at, dialect->escape))
            text_byte(out, dialect->escape[0]);
        text_byte(out, value.data[at]);
    }
    text_byte(out, dialect->quote[0]);
}

void write_field(struct text *out, struct slice value, const struct dialect *dialect, bool quoted)
{
    struct text joined = {0};
    text_add(&joined, value);
    text_add(&joined, slice_of(dialect->delimiter));
    struct slice followed = text_slice(&joined);

    const char *escape = dialect->escapes_in_quotes ? "" : dialect->escape;
    if (dialect->skips_spaces && one_in(2))
        text_format(out, "%*s", (int)random_size(one_in(20) ? 150 : 3), "");
    quoted |= dialect->is_whitespace && !value.size;
    if (!escape[0] || one_in(2))
        for (size_t at = 0; at < value.size && !quoted; at++)
            quoted = acts_unquoted(followed, at, dialect);
    if (quoted && dialect->quote[0]) {
        write_quoted(out, value, dialect);
        return;
    }
    for (size_t at = 0; at < value.size; at++) {
        if (write_code(out, value.data[at], dialect))
            continue;
        bool acts = acts_unquoted(followed, at, dialect);
        bool starts_character = (value.data[at] & 0xc0) != 0x80;
        if (escape[0] && (acts || (starts_character && !dialect->database && one_in(200))))
            text_byte(out, escape[0]);
        text_byte(out, acts && !escape[0] ? '_' : value.data[at]);
    }
}
