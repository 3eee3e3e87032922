/* The options select, where, group-by and sort-by. */
#include "query/sql/parser.h"

static struct clause_item parse_item(struct parser *parser)
{
    const uint32_t star = parser->key == KEY_SELECT ? csvjet_parse_star(parser) : NO_TERM;
    if (star != NO_TERM)
        return (struct clause_item){.term = star};
    struct clause_item item = {.term = csvjet_parse_expression(parser)};
    if (parser->key == KEY_SELECT && csvjet_accept(parser, "as")) {
        if (parser->token.kind == TOKEN_WORD || parser->token.kind == TOKEN_QUOTED_NAME)
            item.name = csvjet_take_text(parser);
        else
            csvjet_parser_refuse(parser, "expected a name");
    } else if (parser->key == KEY_SORT_BY) {
        item.is_descending = !csvjet_accept(parser, "asc") && csvjet_accept(parser, "desc");
        if (csvjet_accept(parser, "nulls"))
            csvjet_expect(parser, "last",
                          "nulls always go last; sort by `x is not null` first instead");
    }
    return item;
}

static int parse_clause(struct syntax *syntax, struct clause *clause, enum key key,
                        const char *source, csvjet_error *error)
{
    if (!source)
        return 0;
    struct parser parser = parser_at_start(syntax, key, source, error);
    syntax->is_query = true;
    do
        if (!csvjet_add_item(clause, parse_item(&parser)) && !parser.status)
            csvjet_parser_stop(&parser, fail_memory(error));
    while (key != KEY_WHERE && csvjet_accept(&parser, ","));
    if (parser.token.kind != TOKEN_END)
        csvjet_parser_refuse(
            &parser,
            key == KEY_WHERE ? "expected an operator; a name with spaces needs double quotes"
            : key == KEY_SELECT
                ? "expected an operator, `as` or a comma; a name with spaces needs double quotes"
                : "expected an operator or a comma; a name with spaces needs double quotes");
    return parser.status;
}

int csvjet_syntax_parse(struct syntax *syntax, const struct settings *settings, csvjet_error *error)
{
    syntax->is_query = syntax->is_distinct = settings->distinct;
    syntax->is_grouped = settings->given[KEY_GROUP_BY] != NULL;
    /* Select comes first, since the other clauses may use its aliases. */
    TRY(parse_clause(syntax, &syntax->select, KEY_SELECT, settings->given[KEY_SELECT], error));
    TRY(parse_clause(syntax, &syntax->where, KEY_WHERE, settings->given[KEY_WHERE], error));
    TRY(parse_clause(syntax, &syntax->group_by, KEY_GROUP_BY, settings->given[KEY_GROUP_BY],
                     error));
    TRY(parse_clause(syntax, &syntax->sort_by, KEY_SORT_BY, settings->given[KEY_SORT_BY], error));
    if (!syntax->is_query || syntax->select.count || syntax->group_by.count)
        return 0;
    return parse_clause(syntax, &syntax->select, KEY_SELECT, "*", error);
}
