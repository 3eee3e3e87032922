/* What the parsers of a statement's parts share. As in parser.h, after a failure they see only the
 * end of the text, and the numbers that they return mean nothing. */
#ifndef CSVJET_QUERY_SQL_GRAMMAR_H
#define CSVJET_QUERY_SQL_GRAMMAR_H

#include "query/sql/parser.h"
#include "query/sql/statement.h"

/* A parser's `statement` points to this. */
struct statement_parser {
    struct statement *statement;
    /* The tables of WITH that are in scope, the innermost last. Each `term` is a select's number.
     */
    struct clause with_tables;
    size_t table_count;  /* not counting joins */
    size_t joined_count; /* in the FROM that is being parsed */
};

static inline struct statement_parser *state_of(const struct parser *parser)
{
    return parser->statement;
}

static inline struct statement *statement_of(const struct parser *parser)
{
    return state_of(parser)->statement;
}

/* clauses.c */

/* A term that only points at the current token. */
struct term csvjet_mention_here(const struct parser *parser);

/* Refuses the current token by name if it is one of these words, which end with NULL. */
void csvjet_refuse_words(struct parser *parser, const char *const *words);

/* Takes a name, or fails and returns NULL. */
char *csvjet_parse_name(struct parser *parser);

/* Takes `as NAME`, or in SQL a name alone. NULL if neither comes next. */
char *csvjet_parse_alias(struct parser *parser);

void csvjet_keep_item(struct parser *parser, struct clause *clause, struct clause_item item);

/* The items of select, group-by or sort-by, as `key` says. */
void csvjet_parse_list(struct parser *parser, enum key key, struct clause *clause);

/* selects.c */

/* Perhaps WITH, then selects and set operators, then perhaps ORDER BY and LIMIT. */
uint32_t csvjet_parse_query(struct parser *parser);

/* The names in parentheses after a table's name, if there are any. */
struct clause csvjet_parse_renames(struct parser *parser);

/* Adds `select *` from a table, with these names, which it takes, for its first columns. */
uint32_t csvjet_select_all(struct parser *parser, struct table table, struct term mention,
                           struct clause renames);

/* tables.c */
uint32_t csvjet_keep_table(struct parser *parser, struct table table);
uint32_t csvjet_parse_from(struct parser *parser);

#endif
