/* The lists of select, group-by and sort-by, and a statement that is made of the query keys. */
#include <stdio.h>
#include <stdlib.h>

#include "query/sql/grammar.h"

struct term csvjet_mention_here(const struct parser *parser)
{
    return (struct term){.key = parser->key,
                         .is_in_statement = parser->parse_subquery != NULL,
                         .source = parser->source,
                         .start = parser->token.start,
                         .end = parser->token.end};
}

void csvjet_refuse_words(struct parser *parser, const char *const *words)
{
    while (*words && !csvjet_token_is(parser->token, *words))
        words++;
    if (!*words)
        return;
    char cause[64];
    snprintf(cause, sizeof cause, "`%s` is not supported", *words);
    csvjet_parser_refuse(parser, cause);
}

char *csvjet_parse_name(struct parser *parser)
{
    if (parser->token.kind == TOKEN_WORD || parser->token.kind == TOKEN_QUOTED_NAME)
        return csvjet_take_text(parser);
    csvjet_parser_refuse(parser, "expected a name");
    return NULL;
}

char *csvjet_parse_alias(struct parser *parser)
{
    const struct token token = parser->token;
    const bool is_name = token.kind == TOKEN_QUOTED_NAME ||
                         (token.kind == TOKEN_WORD && !csvjet_is_reserved(parser, token));
    return csvjet_accept(parser, "as") || (is_name && parser->parse_subquery)
               ? csvjet_parse_name(parser)
               : NULL;
}

void csvjet_keep_item(struct parser *parser, struct clause *clause, struct clause_item item)
{
    if (!csvjet_add_item(clause, item) && !parser->status)
        csvjet_parser_stop(parser, fail_memory(parser->error));
}

static struct clause_item parse_item(struct parser *parser, enum key key)
{
    static const char *const after_star[] = {"exclude", "replace", "rename", NULL};
    const uint32_t star = key == KEY_SELECT ? csvjet_parse_star(parser) : NO_TERM;
    if (star != NO_TERM) {
        csvjet_refuse_words(parser, after_star);
        return (struct clause_item){.term = star};
    }
    struct clause_item item = {.term = csvjet_parse_expression(parser)};
    if (key == KEY_SELECT) {
        item.name = csvjet_parse_alias(parser);
    } else if (key == KEY_SORT_BY) {
        item.is_descending = !csvjet_accept(parser, "asc") && csvjet_accept(parser, "desc");
        if (csvjet_accept(parser, "nulls"))
            csvjet_expect(parser, "last",
                          "nulls always go last; sort by `x is not null` first instead");
    }
    return item;
}

void csvjet_parse_list(struct parser *parser, enum key key, struct clause *clause)
{
    parser->key = key;
    do
        csvjet_keep_item(parser, clause, parse_item(parser, key));
    while (csvjet_accept(parser, ","));
}

/* `clause` is NULL for `where`. */
static int parse_key(struct statement *statement, struct clause *clause, enum key key,
                     const char *source, csvjet_error *error)
{
    if (!source)
        return 0;
    struct parser parser = parser_at_start(&statement->syntax, key, source, error);
    statement->is_query = true;
    if (clause)
        csvjet_parse_list(&parser, key, clause);
    else
        statement->selects->where = csvjet_parse_expression(&parser);
    if (parser.token.kind != TOKEN_END)
        csvjet_parser_refuse(
            &parser,
            key == KEY_WHERE ? "expected an operator; a name with spaces needs double quotes"
            : key == KEY_SELECT
                ? "expected an operator, `as` or a comma; a name with spaces needs double quotes"
                : "expected an operator or a comma; a name with spaces needs double quotes");
    return parser.status;
}

int csvjet_statement_of_keys(struct statement *statement, const struct settings *settings,
                             csvjet_error *error)
{
    struct select first = empty_select();
    first.is_distinct = statement->is_query = settings->distinct;
    first.limit = settings->limit;
    first.from = csvjet_add_table(statement, (struct table){.kind = TABLE_INPUT});
    statement->inputs = calloc(1, sizeof *statement->inputs);
    if (first.from == NO_TABLE || !statement->inputs || !csvjet_add_select(statement, &first))
        return fail_memory(error);
    statement->input_count = 1;

    struct select *select = statement->selects;
    TRY(parse_key(statement, &select->items, KEY_SELECT, settings->given[KEY_SELECT], error));
    TRY(parse_key(statement, NULL, KEY_WHERE, settings->given[KEY_WHERE], error));
    TRY(parse_key(statement, &select->group_by, KEY_GROUP_BY, settings->given[KEY_GROUP_BY],
                  error));
    TRY(parse_key(statement, &select->sort_by, KEY_SORT_BY, settings->given[KEY_SORT_BY], error));
    select->is_grouped = statement->syntax.is_grouped || select->group_by.count;
    if (!statement->is_query || select->items.count || select->group_by.count)
        return 0;
    return parse_key(statement, &select->items, KEY_SELECT, "*", error);
}
