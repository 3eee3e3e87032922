#include "query/sql/parser.h"

#include <stdlib.h>

enum {
    DEEPEST = 200
};

uint32_t csvjet_parser_stop(struct parser *parser, int status)
{
    parser->status = parser->status ? parser->status : status;
    parser->token = csvjet_next_token("");
    return NO_TERM;
}

uint32_t csvjet_parser_refuse(struct parser *parser, const char *cause)
{
    const struct token token = parser->token;
    const struct term here = {.key = parser->key,
                              .is_in_statement = parser->parse_subquery != NULL,
                              .source = parser->source,
                              .start = token.start,
                              .end = token.end};
    if (parser->status)
        return NO_TERM;
    return csvjet_parser_stop(
        parser, csvjet_fail_in_term(parser->error, CSVJET_ERROR_USAGE, &here, "%s",
                                    token.kind != TOKEN_UNCLOSED ? cause
                                    : *token.start == '/'        ? "this comment is never closed"
                                                                 : "this quote is never closed"));
}

void csvjet_skip_token(struct parser *parser)
{
    parser->taken = parser->token.end;
    parser->token = csvjet_next_token(parser->taken);
}

bool csvjet_accept(struct parser *parser, const char *spelling)
{
    const bool matches = csvjet_token_is(parser->token, spelling);
    if (matches)
        csvjet_skip_token(parser);
    return matches;
}

void csvjet_expect(struct parser *parser, const char *spelling, const char *cause)
{
    if (!csvjet_accept(parser, spelling))
        csvjet_parser_refuse(parser, cause);
}

char *csvjet_take_text(struct parser *parser)
{
    char *text = csvjet_token_text(parser->token);
    csvjet_skip_token(parser);
    if (!text)
        csvjet_parser_stop(parser, fail_memory(parser->error));
    return text;
}

uint32_t csvjet_make_term(struct parser *parser, const char *start, struct term term)
{
    if (parser->status) {
        free(term.text);
        free(term.qualifier);
        return NO_TERM;
    }
    term.key = parser->key;
    term.is_in_statement = parser->parse_subquery != NULL;
    term.source = parser->source;
    term.start = start;
    term.end = parser->taken;
    const uint32_t made = csvjet_add_term(parser->syntax, term);
    return made == NO_TERM ? csvjet_parser_stop(parser, fail_memory(parser->error)) : made;
}

uint32_t csvjet_parse_nested(struct parser *parser, uint32_t (*parse)(struct parser *))
{
    const uint32_t term = ++parser->depth > DEEPEST
                              ? csvjet_parser_refuse(parser, "expressions may nest only 200 deep")
                              : parse(parser);
    parser->depth--;
    return term;
}

bool csvjet_is_reserved(const struct parser *parser, struct token token)
{
    static const char *const everywhere[] = {"and",  "or",      "not",  "is",       "in", "as",
                                             "like", "between", "case", "distinct", NULL};
    static const char *const in_statements[] = {
        "all",   "asc",     "cross",   "desc",   "else",    "end",    "except",
        "fetch", "from",    "full",    "group",  "having",  "inner",  "intersect",
        "join",  "lateral", "left",    "limit",  "natural", "offset", "on",
        "order", "outer",   "qualify", "right",  "select",  "then",   "union",
        "using", "when",    "where",   "window", "with",    NULL};
    return csvjet_token_is_among(token, everywhere) ||
           (parser->parse_subquery && csvjet_token_is_among(token, in_statements));
}
