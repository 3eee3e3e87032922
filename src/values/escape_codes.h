/* The escapes of databases' dumps that stand for another byte, as \n does for a line feed. */
#ifndef CSVJET_VALUES_ESCAPE_CODES_H
#define CSVJET_VALUES_ESCAPE_CODES_H

#include "values/grammar.h"

static inline bool has_escape_codes(GLOBAL const struct dialect *dialect)
{
    return dialect->database >= POSTGRES_TEXT_DUMP && dialect->escape != NO_BYTE;
}

/* What a backslash and this byte stand for. Most bytes stand for themselves. */
static inline uint32_t escaped_byte(uint32_t database, uint32_t byte)
{
    const bool is_mysql = database == MYSQL_DUMP;
    return byte == 'n'                ? '\n'
           : byte == 't'              ? '\t'
           : byte == 'r'              ? '\r'
           : byte == 'b'              ? '\b'
           : byte == 'f' && !is_mysql ? '\f'
           : byte == 'v' && !is_mysql ? '\v'
           : byte == '0' && is_mysql  ? 0
           : byte == 'Z' && is_mysql  ? 0x1a
                                      : byte;
}

/* Whether, after a backslash, it starts a byte in octal or hex, as in \101 and \x41. PostgreSQL
 * reads these but never writes them, so only the slowest path does: csvjet_field_value. */
static inline bool starts_numeric_code(uint32_t database, uint32_t byte)
{
    return database == POSTGRES_TEXT_DUMP && (byte - '0' < 8 || byte == 'x');
}

static inline bool is_escape_code(uint32_t database, uint32_t byte)
{
    return escaped_byte(database, byte) != byte || starts_numeric_code(database, byte);
}

/* For an input that is read as no dump: whether the backslash at `at`, which some byte follows,
 * would mean something else in one. That is so of \n; and before a backslash, a real tab or a real
 * LF, unless it is an escape here too. */
static inline bool hints_at_dump(GLOBAL const struct dialect *dialect, GLOBAL const uint8_t *text,
                                 uint32_t at)
{
    const uint32_t next = text[at + 1], longest_run = 16;
    if (next == '\\' || next == '\t' || next == '\n')
        return dialect->escape != '\\';
    if (escaped_byte(POSTGRES_TEXT_DUMP, next) == next && escaped_byte(MYSQL_DUMP, next) == next)
        return false;
    uint32_t before = 0;
    while (before < at && before < longest_run && text[at - before - 1] == '\\')
        before++;
    return before % 2 == 0;
}

#endif
