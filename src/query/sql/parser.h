/* A position in some SQL, which the parsers of expressions and of statements share. After a failure
 * the parser sees only the end of its text, so callers need one check of `status`, at the end. */
#ifndef CSVJET_QUERY_SQL_PARSER_H
#define CSVJET_QUERY_SQL_PARSER_H

#include "query/sql/syntax.h"
#include "query/sql/tokens.h"

struct parser {
    struct syntax *syntax;      /* takes the terms; an aggregate sets its `is_grouped` */
    enum key key;               /* for the terms made from now on */
    const char *source, *taken; /* `taken` is the end of the previous token */
    struct token token;
    unsigned depth;
    int status;
    csvjet_error *error;

    /* Set for a statement, and NULL for an option. It is called at the `select` or `with` after an
     * opening parenthesis, stops at the closing one, and returns a number of its own choice. */
    uint32_t (*parse_subquery)(struct parser *parser);
    void *statement; /* for its use */
};

static inline struct parser parser_at_start(struct syntax *syntax, enum key key, const char *source,
                                            csvjet_error *error)
{
    return (struct parser){syntax, key, source, source, csvjet_next_token(source), .error = error};
}

/* Each of these records a failure, unless there is one already, and returns NO_TERM. A refusal
 * points at the current token. */
uint32_t csvjet_parser_stop(struct parser *parser, int status);
uint32_t csvjet_parser_refuse(struct parser *parser, const char *cause);

void csvjet_skip_token(struct parser *parser);

/* Each takes the token if it is this symbol, or this word, which is given in lower case. */
bool csvjet_accept(struct parser *parser, const char *spelling);
void csvjet_expect(struct parser *parser, const char *spelling, const char *cause);

/* Takes any token, and returns its text without quotes for the caller to free, or NULL. */
char *csvjet_take_text(struct parser *parser);

/* Adds a term whose text runs from `start` to the end of the previous token, and takes ownership of
 * its strings. */
uint32_t csvjet_make_term(struct parser *parser, const char *start, struct term term);

static inline uint32_t combine_terms(struct parser *parser, const char *start, enum term_kind kind,
                                     uint32_t a, uint32_t b)
{
    return csvjet_make_term(parser, start, (struct term){.kind = kind, .a = a, .b = b});
}

/* Calls `parse` one level deeper. All recursion goes through here, which bounds the stack. */
uint32_t csvjet_parse_nested(struct parser *parser, uint32_t (*parse)(struct parser *));

/* Stops at the first token that cannot continue the expression. */
uint32_t csvjet_parse_expression(struct parser *parser);

/* Takes `*` or `t.*` if that comes next; otherwise takes nothing, and returns NO_TERM. */
uint32_t csvjet_parse_star(struct parser *parser);

/* Whether a word needs double quotes to be a name. A statement reserves more than an option. */
bool csvjet_is_reserved(const struct parser *parser, struct token token);

#endif
