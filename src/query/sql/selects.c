/* The grammar of a statement, but for FROM (tables.c) and for expressions. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "query/sql/grammar.h"

/* Takes what the select holds. */
static uint32_t keep_select(struct parser *parser, struct select *select)
{
    struct statement *statement = statement_of(parser);
    if (statement->select_count == MOST_SELECTS)
        csvjet_parser_refuse(parser, "a statement may have only 512 selects and set operators");
    if (parser->status) {
        csvjet_select_free(select);
        return 0;
    }
    if (!csvjet_add_select(statement, select))
        return csvjet_parser_stop(parser, fail_memory(parser->error));
    return (uint32_t)statement->select_count - 1;
}

struct clause csvjet_parse_renames(struct parser *parser)
{
    struct clause names = {0};
    if (!csvjet_accept(parser, "("))
        return names;
    do
        csvjet_keep_item(parser, &names, (struct clause_item){.name = csvjet_parse_name(parser)});
    while (csvjet_accept(parser, ","));
    csvjet_expect(parser, ")", "expected a comma or )");
    return names;
}

uint32_t csvjet_select_all(struct parser *parser, struct table table, struct term mention,
                           struct clause renames)
{
    struct select select = empty_select();
    select.mention = mention;
    select.renames = renames;
    select.from = csvjet_keep_table(parser, table);
    const uint32_t star = csvjet_make_term(parser, mention.start, (struct term){.kind = TERM_STAR});
    csvjet_keep_item(parser, &select.items, (struct clause_item){.term = star});
    return keep_select(parser, &select);
}

static uint32_t parse_condition(struct parser *parser, const char *keyword)
{
    parser->key = KEY_WHERE;
    return csvjet_accept(parser, keyword) ? csvjet_parse_expression(parser) : NO_TERM;
}

static bool accept_by(struct parser *parser, const char *keyword)
{
    static const char *const unsupported[] = {"all", NULL};
    if (!csvjet_accept(parser, keyword))
        return false;
    csvjet_expect(parser, "by", "expected by");
    csvjet_refuse_words(parser, unsupported);
    return true;
}

static uint32_t parse_select(struct parser *parser)
{
    static const char *const other_statements[] = {
        "alter",  "copy",  "create", "delete", "describe", "drop",   "explain",
        "insert", "pivot", "show",   "table",  "update",   "values", NULL};
    static const char *const after_items[] = {"into", NULL};
    static const char *const after_having[] = {"window", "qualify", NULL};
    if (csvjet_accept(parser, "(")) {
        const uint32_t inner = csvjet_parse_nested(parser, csvjet_parse_query);
        csvjet_expect(parser, ")", "expected )");
        return inner;
    }
    struct select select = empty_select();
    select.mention = csvjet_mention_here(parser);
    csvjet_refuse_words(parser, other_statements);
    csvjet_expect(parser, "select", "expected select");
    select.is_distinct = !csvjet_accept(parser, "all") && csvjet_accept(parser, "distinct");
    if (select.is_distinct && csvjet_token_is(parser->token, "on"))
        csvjet_parser_refuse(parser, "`distinct on` is not supported");
    parser->syntax->is_grouped = false;
    csvjet_parse_list(parser, KEY_SELECT, &select.items);
    csvjet_refuse_words(parser, after_items);
    if (csvjet_accept(parser, "from"))
        select.from = csvjet_parse_from(parser);
    select.where = parse_condition(parser, "where");
    if (accept_by(parser, "group"))
        csvjet_parse_list(parser, KEY_GROUP_BY, &select.group_by);
    select.having = parse_condition(parser, "having");
    csvjet_refuse_words(parser, after_having);
    select.is_grouped =
        parser->syntax->is_grouped || select.group_by.count || select.having != NO_TERM;
    return keep_select(parser, &select);
}

/* At the operator's keyword. */
static uint32_t parse_operation(struct parser *parser, enum select_kind kind, uint32_t left,
                                uint32_t (*parse_operand)(struct parser *))
{
    struct select select = empty_select();
    select.kind = kind;
    select.mention = csvjet_mention_here(parser);
    csvjet_skip_token(parser);
    select.is_distinct = csvjet_accept(parser, "distinct") || !csvjet_accept(parser, "all");
    if (csvjet_token_is(parser->token, "by"))
        csvjet_parser_refuse(parser, "`by name` is not supported");
    select.left = left;
    select.right = parse_operand(parser);
    return keep_select(parser, &select);
}

static uint32_t parse_intersection(struct parser *parser)
{
    uint32_t left = parse_select(parser);
    while (csvjet_token_is(parser->token, "intersect"))
        left = parse_operation(parser, SELECT_INTERSECT, left, parse_select);
    return left;
}

static uint32_t parse_union(struct parser *parser)
{
    uint32_t left = parse_intersection(parser);
    for (;;) {
        const bool is_union = csvjet_token_is(parser->token, "union");
        if (!is_union && !csvjet_token_is(parser->token, "except"))
            return left;
        left = parse_operation(parser, is_union ? SELECT_UNION : SELECT_EXCEPT, left,
                               parse_intersection);
    }
}

static uint64_t parse_limit(struct parser *parser)
{
    char *end = NULL;
    if (csvjet_accept(parser, "all"))
        return UNLIMITED;
    const uint64_t limit =
        parser->token.kind == TOKEN_NUMBER ? strtoull(parser->token.start, &end, 10) : 0;
    if (end != parser->token.end)
        csvjet_parser_refuse(parser, "expected a whole number of rows");
    csvjet_skip_token(parser);
    return limit;
}

static uint32_t parse_order_and_limit(struct parser *parser, uint32_t number)
{
    struct statement *statement = statement_of(parser);
    if (!csvjet_token_is(parser->token, "order") && !csvjet_token_is(parser->token, "limit"))
        return number;
    const struct select *inner = &statement->selects[number];
    if (inner->kind != SELECT_PLAIN || inner->sort_by.count || inner->limit != UNLIMITED)
        number = csvjet_select_all(parser, (struct table){.kind = TABLE_SELECT, .source = number},
                                   inner->mention, (struct clause){0});
    struct clause sort_by = {0};
    parser->syntax->is_grouped = false;
    if (accept_by(parser, "order"))
        csvjet_parse_list(parser, KEY_SORT_BY, &sort_by);
    const uint64_t limit = csvjet_accept(parser, "limit") ? parse_limit(parser) : UNLIMITED;
    if (parser->status) {
        csvjet_clause_free(&sort_by);
        return 0;
    }
    struct select *select = &statement->selects[number];
    select->sort_by = sort_by;
    select->limit = limit;
    select->is_grouped |= parser->syntax->is_grouped;
    return number;
}

/* Those of the same WITH start at `first`. */
static void parse_with_table(struct parser *parser, size_t first)
{
    static const char *const unsupported[] = {"recursive", NULL};
    struct clause *tables = &state_of(parser)->with_tables;
    const struct term mention = csvjet_mention_here(parser);
    csvjet_refuse_words(parser, unsupported);
    char *name = csvjet_parse_name(parser);
    for (size_t i = first; !parser->status && i < tables->count; i++)
        if (strcasecmp(name, tables->items[i].name) == 0)
            csvjet_parser_stop(parser, csvjet_fail_in_term(parser->error, CSVJET_ERROR_USAGE,
                                                           &mention, "this name is taken"));
    const struct clause renames = csvjet_parse_renames(parser);
    csvjet_expect(parser, "as", "expected as");
    if (csvjet_accept(parser, "not"))
        csvjet_expect(parser, "materialized", "expected materialized");
    else
        csvjet_accept(parser, "materialized");
    csvjet_expect(parser, "(", "expected a select in parentheses");
    uint32_t select = csvjet_parse_nested(parser, csvjet_parse_query);
    csvjet_expect(parser, ")", "expected )");
    if (renames.count)
        select = csvjet_select_all(parser, (struct table){.kind = TABLE_SELECT, .source = select},
                                   mention, renames);
    csvjet_keep_item(parser, tables, (struct clause_item){.term = select, .name = name});
}

uint32_t csvjet_parse_query(struct parser *parser)
{
    static const char *const unsupported[] = {"offset", "fetch", "for", NULL};
    struct clause *with_tables = &state_of(parser)->with_tables;
    const size_t outer_count = with_tables->count;
    const bool is_outer_grouped = parser->syntax->is_grouped;
    if (csvjet_accept(parser, "with")) {
        do
            parse_with_table(parser, outer_count);
        while (csvjet_accept(parser, ","));
    }
    const uint32_t select = parse_order_and_limit(parser, parse_union(parser));
    csvjet_refuse_words(parser, unsupported);
    while (with_tables->count > outer_count)
        free(with_tables->items[--with_tables->count].name);
    parser->syntax->is_grouped = is_outer_grouped;
    return select;
}

int csvjet_statement_parse(struct statement *statement, const char *sql, uint64_t limit,
                           csvjet_error *error)
{
    struct statement_parser state = {.statement = statement};
    struct parser parser = parser_at_start(&statement->syntax, KEY_SELECT, sql, error);
    parser.parse_subquery = csvjet_parse_query;
    parser.statement = &state;
    statement->is_query = statement->is_sql = true;
    statement->root = csvjet_parse_query(&parser);
    const bool has_ended = csvjet_accept(&parser, ";");
    if (parser.token.kind != TOKEN_END)
        csvjet_parser_refuse(&parser, has_ended
                                          ? "there may be only one statement"
                                          : "expected an operator, a comma, the next clause "
                                            "or the end; a name with spaces needs double quotes");
    csvjet_clause_free(&state.with_tables);
    TRY(parser.status);
    struct select *root = &statement->selects[statement->root];
    root->limit = MIN(root->limit, limit);
    return 0;
}
