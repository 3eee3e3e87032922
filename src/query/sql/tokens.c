#include "query/sql/tokens.h"

#include <string.h>

#include "base/text.h"
#include "values/portable.h"

static bool is_word_byte(char byte)
{
    const uint32_t code = (uint8_t)byte;
    return code >= 0x80 || code == '_' || is_digit(code) || (code | 0x20) - 'a' < 26;
}

static const char *skip_digits(const char *at)
{
    return at + strspn(at, "0123456789");
}

static const char *number_end(const char *at)
{
    at = skip_digits(at);
    if (*at == '.')
        at = skip_digits(at + 1);
    if ((*at | 0x20) != 'e')
        return at;
    const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
    return is_digit((uint8_t)*exponent) ? skip_digits(exponent) : at;
}

static struct token quoted_token(const char *start)
{
    const char *at = start;
    do {
        at = strchr(at + 1, *start);
        if (!at)
            return (struct token){TOKEN_UNCLOSED, start, start + strlen(start)};
    } while (*++at == *start);
    return (struct token){*start == '"' ? TOKEN_QUOTED_NAME : TOKEN_STRING, start, at};
}

/* Comments in brackets nest, as the standard says. NULL if this one is never closed. */
static const char *comment_end(const char *at)
{
    for (size_t depth = 0; *at;) {
        const bool opens = at[0] == '/' && at[1] == '*', closes = at[0] == '*' && at[1] == '/';
        at += opens || closes ? 2 : 1;
        depth += opens;
        if (closes && !--depth)
            return at;
    }
    return NULL;
}

static const char *skip_spaces_and_comments(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\n\f");
        const char *end = at[0] == '-' && at[1] == '-'   ? at + strcspn(at, "\n")
                          : at[0] == '/' && at[1] == '*' ? comment_end(at)
                                                         : NULL;
        if (!end)
            return at;
        at = end;
    }
}

struct token csvjet_next_token(const char *at)
{
    static const char *const pairs[] = {"<=", ">=", "<>", "!=", "==", "||", "::"};
    at = skip_spaces_and_comments(at);
    if (at[0] == '/' && at[1] == '*')
        return (struct token){TOKEN_UNCLOSED, at, at + strlen(at)};
    if (!*at)
        return (struct token){TOKEN_END, at, at};
    if (*at == '"' || *at == '\'')
        return quoted_token(at);
    if (is_digit((uint8_t)at[*at == '.']))
        return (struct token){TOKEN_NUMBER, at, number_end(at)};
    const char *end = at;
    while (is_word_byte(*end))
        end++;
    if (end != at)
        return (struct token){TOKEN_WORD, at, end};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (strncmp(at, pairs[i], 2) == 0)
            return (struct token){TOKEN_SYMBOL, at, at + 2};
    return (struct token){TOKEN_SYMBOL, at, at + 1};
}

bool csvjet_token_is(struct token token, const char *spelling)
{
    const size_t size = (size_t)(token.end - token.start);
    if (size != strlen(spelling))
        return false;
    for (size_t i = 0; token.kind == TOKEN_WORD && i < size; i++)
        if (token.start[i] != spelling[i] && (token.start[i] | 0x20) != spelling[i])
            return false;
    return token.kind == TOKEN_WORD || memcmp(token.start, spelling, size) == 0;
}

bool csvjet_token_is_among(struct token token, const char *const *spellings)
{
    while (*spellings && !csvjet_token_is(token, *spellings))
        spellings++;
    return *spellings;
}

char *csvjet_token_text(struct token token)
{
    char *text = strndup(token.start, (size_t)(token.end - token.start)), *out = text;
    if (!text || (token.kind != TOKEN_STRING && token.kind != TOKEN_QUOTED_NAME))
        return text;
    for (const char *at = token.start + 1; at < token.end - 1; at += 1 + (*at == *token.start))
        *out++ = *at;
    *out = '\0';
    return text;
}
