/* The tokenizer for SQL. */
#ifndef CSVJET_QUERY_SQL_TOKENS_H
#define CSVJET_QUERY_SQL_TOKENS_H

#include <stdbool.h>

enum token_kind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_QUOTED_NAME,
    TOKEN_STRING,
    TOKEN_NUMBER,
    TOKEN_SYMBOL,
    TOKEN_UNCLOSED /* a string, a quoted name or a comment */
};

struct token {
    enum token_kind kind;
    const char *start, *end;
};

/* The first token at or after `at`. */
struct token csvjet_next_token(const char *at);

/* Whether the token is this symbol or word. A word matches in any case, if `spelling` is in lower
 * case. */
bool csvjet_token_is(struct token token, const char *spelling);

/* The list ends with NULL. */
bool csvjet_token_is_among(struct token token, const char *const *spellings);

/* A copy without any quotes, for the caller to free; NULL if memory ran out. */
char *csvjet_token_text(struct token token);

#endif
