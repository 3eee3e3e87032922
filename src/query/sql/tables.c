/* The grammar of FROM. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "query/sql/grammar.h"

uint32_t csvjet_keep_table(struct parser *parser, struct table table)
{
    if (parser->status) {
        free(table.name);
        return NO_TABLE;
    }
    const uint32_t number = csvjet_add_table(statement_of(parser), table);
    return number == NO_TABLE ? csvjet_parser_stop(parser, fail_memory(parser->error)) : number;
}

static bool is_same_input(const struct named_input *a, const struct named_input *b)
{
    if (a->is_path != b->is_path || a->is_quoted != b->is_quoted)
        return false;
    return (a->is_path || a->is_quoted ? strcmp : strcasecmp)(a->name, b->name) == 0;
}

/* Copies the name if the input is new. */
static uint32_t find_or_add_input(struct parser *parser, struct named_input input)
{
    struct statement *statement = statement_of(parser);
    for (uint32_t i = 0; i < statement->input_count; i++)
        if (is_same_input(&statement->inputs[i], &input))
            return i;
    if (!csvjet_grow(&statement->inputs, &statement->input_capacity, statement->input_count + 1,
                     sizeof input) ||
        !(input.name = strdup(input.name)))
        return csvjet_parser_stop(parser, fail_memory(parser->error));
    statement->inputs[statement->input_count] = input;
    return (uint32_t)statement->input_count++;
}

/* The columns of 'data/orders.csv.gz' may be qualified by orders. */
static void cut_to_stem(char *path)
{
    const char *slash = strrchr(path, '/'), *stem = slash ? slash + 1 : path;
    const size_t size = strcspn(stem, ".");
    memmove(path, stem, size);
    path[size] = '\0';
}

static struct table parse_named_table(struct parser *parser)
{
    static const char *const unsupported[] = {"lateral", "values", "unnest", NULL};
    const struct token token = parser->token, next = csvjet_next_token(token.end);
    struct named_input input = {.is_path = token.kind == TOKEN_STRING,
                                .is_quoted = token.kind == TOKEN_QUOTED_NAME,
                                .mention = csvjet_mention_here(parser)};
    csvjet_refuse_words(parser, unsupported);
    if (!input.is_path && !input.is_quoted &&
        (token.kind != TOKEN_WORD || csvjet_is_reserved(parser, token)))
        csvjet_parser_refuse(parser, "expected a table's name, or a path in single quotes");
    if (csvjet_token_is(next, "(") || csvjet_token_is(next, ".") || csvjet_token_is(next, "/"))
        csvjet_parser_refuse(parser, "table functions and schemas are not supported; a file's path "
                                     "goes in single quotes");
    struct table table = {.kind = TABLE_INPUT, .name = csvjet_take_text(parser)};
    if (parser->status)
        return table;
    const struct clause *with_tables = &state_of(parser)->with_tables;
    for (size_t i = with_tables->count; !input.is_path && i--;)
        if ((input.is_quoted ? strcmp : strcasecmp)(table.name, with_tables->items[i].name) == 0)
            return (struct table){TABLE_SELECT, with_tables->items[i].term, true,
                                  .name = table.name};
    input.name = table.name;
    table.source = find_or_add_input(parser, input);
    if (input.is_path)
        cut_to_stem(table.name);
    return table;
}

static struct token token_after_parentheses(struct token token)
{
    for (size_t depth = 0; token.kind != TOKEN_END;) {
        depth += csvjet_token_is(token, "(");
        depth -= csvjet_token_is(token, ")");
        token = csvjet_next_token(token.end);
        if (!depth)
            break;
    }
    return token;
}

/* Tells ((select ...) union ...) from ((select ...) a join ...), after the first parenthesis. */
static bool is_at_query(struct token token)
{
    static const char *const continuations[] = {"union", "intersect", "except", "order",
                                                "limit", ")",         NULL};
    if (csvjet_token_is(token, "(") &&
        !csvjet_token_is_among(token_after_parentheses(token), continuations))
        return false;
    while (csvjet_token_is(token, "("))
        token = csvjet_next_token(token.end);
    return csvjet_token_is(token, "select") || csvjet_token_is(token, "with");
}

/* Words that would pass for an alias, and so change the meaning of what follows. */
static void refuse_other_joins(struct parser *parser)
{
    static const char *const words[] = {"natural",     "semi",  "anti",    "asof", "positional",
                                        "tablesample", "pivot", "unpivot", NULL};
    csvjet_refuse_words(parser, words);
}

static uint32_t parse_joins(struct parser *parser);

static uint32_t parse_table(struct parser *parser)
{
    struct statement_parser *state = state_of(parser);
    const struct term mention = csvjet_mention_here(parser);
    struct table table = {.kind = TABLE_SELECT};
    const bool is_nested = csvjet_accept(parser, "(");
    if (is_nested && !is_at_query(parser->token)) {
        const uint32_t joined = csvjet_parse_nested(parser, parse_joins);
        csvjet_expect(parser, ")", "expected a join or )");
        return joined;
    }
    if (++state->table_count > MOST_TABLES)
        csvjet_parser_refuse(parser, "a statement may name only 256 tables");
    if (++state->joined_count > MOST_JOINED_TABLES)
        csvjet_parser_refuse(parser, "one `from` may join only 64 tables");
    if (is_nested) {
        table.source = csvjet_parse_nested(parser, csvjet_parse_query);
        csvjet_expect(parser, ")", "expected the ) that ends the subquery");
    } else {
        table = parse_named_table(parser);
    }
    refuse_other_joins(parser);
    char *alias = csvjet_parse_alias(parser);
    if (alias && csvjet_token_is(parser->token, "("))
        table = (struct table){
            .kind = TABLE_SELECT,
            .source = csvjet_select_all(parser, table, mention, csvjet_parse_renames(parser))};
    if (alias) {
        free(table.name);
        table.name = alias;
    }
    return csvjet_keep_table(parser, table);
}

static uint32_t parse_on(struct parser *parser)
{
    if (csvjet_token_is(parser->token, "using"))
        csvjet_parser_refuse(parser, "`using` is not supported; write `on a.key = b.key`");
    csvjet_expect(parser, "on", "expected `on` and a condition");
    parser->key = KEY_WHERE;
    return csvjet_parse_expression(parser);
}

static uint32_t parse_joins(struct parser *parser)
{
    for (uint32_t left = parse_table(parser);;) {
        refuse_other_joins(parser);
        struct table join = {.kind = csvjet_accept(parser, "left")    ? TABLE_LEFT_JOIN
                                     : csvjet_accept(parser, "right") ? TABLE_RIGHT_JOIN
                                     : csvjet_accept(parser, "full")  ? TABLE_FULL_JOIN
                                                                      : TABLE_INNER_JOIN,
                             .left = left};
        const bool is_outer = join.kind != TABLE_INNER_JOIN;
        const bool is_cross = !is_outer && csvjet_accept(parser, "cross");
        if (is_outer)
            csvjet_accept(parser, "outer");
        else if (!is_cross && !csvjet_accept(parser, "inner") &&
                 !csvjet_token_is(parser->token, "join"))
            return left;
        refuse_other_joins(parser);
        csvjet_expect(parser, "join", "expected join");
        join.right = parse_table(parser);
        join.condition = is_cross ? NO_TERM : parse_on(parser);
        left = csvjet_keep_table(parser, join);
    }
}

uint32_t csvjet_parse_from(struct parser *parser)
{
    struct statement_parser *state = state_of(parser);
    const size_t outer_count = state->joined_count;
    state->joined_count = 0;
    uint32_t left = parse_joins(parser);
    while (csvjet_accept(parser, ","))
        left = csvjet_keep_table(parser, (struct table){.kind = TABLE_INNER_JOIN,
                                                        .left = left,
                                                        .right = parse_joins(parser),
                                                        .condition = NO_TERM});
    state->joined_count = outer_count;
    return left;
}
