#include "schema/escapes.h"

#include <string.h>

#include "base/lines.h"

uint8_t csvjet_take_escape_code(uint32_t database, struct cursor *rest)
{
    const uint32_t first = *rest->at++;
    if (!starts_numeric_code(database, first))
        return (uint8_t)escaped_byte(database, first);
    const bool is_hex = first == 'x';
    const uint32_t base = is_hex ? 16 : 8;
    if (is_hex && hex_digit(peek(rest)) >= base)
        return 'x';
    uint32_t value = is_hex ? 0 : first - '0';
    for (int i = 0; i < 2 && hex_digit(peek(rest)) < base; i++)
        value = value * base + hex_digit(*rest->at++);
    return (uint8_t)value;
}

/* Whether one of the 16 bytes is a backslash before anything but a quote. Where a backslash
 * `is_escape`, one of a lone pair does not count either. Some inputs are full of \" and \\. Two
 * bytes before the 16 are read too. */
static bool may_hint(const uint8_t *text, bool is_escape)
{
    typedef uint8_t vector __attribute__((vector_size(16)));
    typedef uint64_t halves __attribute__((vector_size(16)));
    vector earlier, before, here, next;
    memcpy(&earlier, text - 2, sizeof earlier);
    memcpy(&before, text - 1, sizeof before);
    memcpy(&here, text, sizeof here);
    memcpy(&next, text + 1, sizeof next);
    halves found = (halves)((here == '\\') & (next != '"'));
    if (is_escape)
        found &= ~(halves)((next == '\\') | ((before == '\\') & (earlier != '\\')));
    return found[0] | found[1];
}

bool csvjet_has_dump_escapes(const struct dialect *dialect, struct cursor text, size_t start,
                             size_t end)
{
    const size_t step = 16;
    const uint8_t *first = memchr(text.at + start, '\\', end - start);
    if (!first)
        return false;
    end = MIN(end, cursor_size(text) - 1);
    for (size_t at = (size_t)(first - text.at); at < end; at += step) {
        if (at >= 2 && at + step <= end && !may_hint(text.at + at, dialect->escape == '\\'))
            continue;
        for (size_t i = at; i < MIN(at + step, end); i++)
            if (text.at[i] == '\\' && hints_at_dump(dialect, text.at, (uint32_t)i))
                return true;
    }
    return false;
}

void csvjet_note_dump(struct notices *notices, const struct input *input)
{
    csvjet_notice(notices, (struct place){.file = input->source.name},
                  "%s; if a database wrote this file, set dialect=postgres-text or dialect=mysql",
                  unquoted_escape(&input->dialect) == NO_BYTE
                      ? "escapes such as \\n are read as the two characters that they are"
                      : "escape only makes the next byte plain, so \\n is read as n");
}
