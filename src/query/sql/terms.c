#include "query/sql/terms.h"

#include <stdio.h>
#include <string.h>

#include "base/printable.h"

/* The line is named only in a text of several. */
static void describe_place(char *out, size_t size, const struct term *term)
{
    size_t line = 1, character = 1;
    for (const char *at = term->source; at < term->start; at++) {
        line += *at == '\n';
        character = *at == '\n' ? 1 : character + ((*at & 0xc0) != 0x80);
    }
    if (strchr(term->source, '\n'))
        snprintf(out, size, "line %zu, character %zu", line, character);
    else
        snprintf(out, size, "character %zu", character);
}

int csvjet_fail_in_term(csvjet_error *error, int code, const struct term *term, const char *format,
                        ...)
{
    const char *key = term->is_in_statement ? "SQL" : csvjet_key_info(term->key)->key;
    char cause[1024], place[64], excerpt[80];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (!*term->start)
        return fail(error, code, "%s: at the end: %s", key, cause);
    describe_place(place, sizeof place, term);
    csvjet_printable(excerpt, sizeof excerpt, term->start, (size_t)(term->end - term->start));
    return fail(error, code, "%s: at %s, `%s`: %s", key, place, excerpt, cause);
}
