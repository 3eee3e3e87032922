/* Expressions, by recursive descent from the loosest operator to the tightest. */
#include "query/sql/calls.h"

#define LONE_INTERVAL "an interval may only be added to a date or a time, or taken from one"

struct spelling {
    const char *text;
    enum term_kind kind;
};

/* The list ends with a NULL text. */
static const struct spelling *accept_any(struct parser *parser, const struct spelling *spellings)
{
    while (spellings->text && !csvjet_accept(parser, spellings->text))
        spellings++;
    return spellings->text ? spellings : NULL;
}

static uint32_t negate_if(struct parser *parser, const char *start, bool is_negated, uint32_t term)
{
    return is_negated ? combine_terms(parser, start, TERM_NOT, term, term) : term;
}

static bool is_name(struct token token)
{
    return token.kind == TOKEN_WORD || token.kind == TOKEN_QUOTED_NAME;
}

/* Only a statement has tables to name. */
static bool is_at_qualifier(const struct parser *parser)
{
    return parser->parse_subquery && is_name(parser->token) &&
           csvjet_token_is(csvjet_next_token(parser->token.end), ".");
}

/* A name or a star, perhaps after a table's name and a point. */
static uint32_t parse_name(struct parser *parser)
{
    const char *start = parser->token.start;
    struct term term = {.kind = TERM_STAR};
    if (is_at_qualifier(parser)) {
        term.is_qualifier_quoted = parser->token.kind == TOKEN_QUOTED_NAME;
        term.qualifier = csvjet_take_text(parser);
        csvjet_skip_token(parser);
    }
    if (is_name(parser->token)) {
        term.kind = parser->token.kind == TOKEN_WORD ? TERM_NAME : TERM_QUOTED_NAME;
        term.text = csvjet_take_text(parser);
    } else {
        csvjet_expect(parser, "*", "expected a column's name");
    }
    return csvjet_make_term(parser, start, term);
}

static bool is_at_star(const struct parser *parser)
{
    struct token token = parser->token;
    if (is_at_qualifier(parser))
        token = csvjet_next_token(csvjet_next_token(token.end).end);
    return csvjet_token_is(token, "*");
}

uint32_t csvjet_parse_star(struct parser *parser)
{
    return is_at_star(parser) ? parse_name(parser) : NO_TERM;
}

/* In an option, (select) is a column of that name. */
static bool is_at_subquery(const struct parser *parser)
{
    const struct token next = csvjet_next_token(parser->token.end);
    return parser->parse_subquery && csvjet_token_is(parser->token, "(") &&
           (csvjet_token_is(next, "select") || csvjet_token_is(next, "with"));
}

static uint32_t parse_subquery(struct parser *parser, const char *start, enum term_kind kind)
{
    const enum key key = parser->key;
    csvjet_expect(parser, "(", "expected a subquery in parentheses");
    const uint32_t number = csvjet_parse_nested(parser, parser->parse_subquery);
    parser->key = key;
    csvjet_expect(parser, ")", "expected the ) that ends the subquery");
    return combine_terms(parser, start, kind, number, number);
}

static uint32_t parse_word(struct parser *parser)
{
    static const struct {
        const char *word;
        enum type_id id;
    } types[] = {{"date", TYPE_DATE}, {"time", TYPE_TIME}, {"timestamp", TYPE_TIMESTAMP}};
    const struct token word = parser->token, next = csvjet_next_token(word.end);
    if (csvjet_accept(parser, "case"))
        return csvjet_parse_case(parser, word.start);
    if (csvjet_is_at_interval(parser))
        return csvjet_parser_refuse(parser, LONE_INTERVAL);
    if (csvjet_is_reserved(parser, word))
        return csvjet_parser_refuse(parser,
                                    "expected a value; a column of this name needs double quotes");
    if (parser->parse_subquery && csvjet_token_is(next, "(") && csvjet_accept(parser, "exists"))
        return parse_subquery(parser, word.start, TERM_EXISTS);
    if (csvjet_token_is(next, "("))
        return csvjet_parse_call(parser);
    if (csvjet_accept(parser, "null"))
        return csvjet_make_term(parser, word.start, (struct term){.kind = TERM_NULL});
    struct term term = {.kind = TERM_NAME};
    if (csvjet_token_is(word, "true") || csvjet_token_is(word, "false"))
        term = (struct term){.kind = TERM_TYPED, .a = TYPE_BOOL};
    for (size_t i = 0; next.kind == TOKEN_STRING && i < COUNT_OF(types); i++)
        if (csvjet_accept(parser, types[i].word))
            term = (struct term){.kind = TERM_TYPED, .a = types[i].id};
    term.text = csvjet_take_text(parser);
    return csvjet_make_term(parser, word.start, term);
}

static uint32_t parse_value(struct parser *parser)
{
    const struct token token = parser->token;
    if (is_at_star(parser))
        return csvjet_parser_refuse(parser, "expected a value");
    if (is_at_qualifier(parser) || token.kind == TOKEN_QUOTED_NAME)
        return parse_name(parser);
    if (is_at_subquery(parser))
        return parse_subquery(parser, token.start, TERM_SUBQUERY);
    if (token.kind == TOKEN_WORD)
        return parse_word(parser);
    if (csvjet_accept(parser, "(")) {
        const uint32_t inner = csvjet_parse_nested(parser, csvjet_parse_expression);
        csvjet_expect(parser, ")",
                      csvjet_token_is(parser->token, ",")
                          ? "a row of several values is not supported"
                          : "expected an operator or )");
        return combine_terms(parser, token.start, TERM_ALIAS, inner, inner);
    }
    if (token.kind != TOKEN_NUMBER && token.kind != TOKEN_STRING)
        return csvjet_parser_refuse(parser, "expected a value");
    const struct term term = {.kind = token.kind == TOKEN_NUMBER ? TERM_NUMBER : TERM_STRING,
                              .text = csvjet_take_text(parser)};
    /* The rest of 1_000 or 0x10 would pass for the name of a select's item. */
    if (parser->parse_subquery && token.kind == TOKEN_NUMBER && parser->token.kind == TOKEN_WORD &&
        parser->token.start == token.end)
        csvjet_parser_refuse(
            parser,
            "a number has only digits, a point and an exponent; a word after it needs a space");
    return csvjet_make_term(parser, token.start, term);
}

static uint32_t parse_casts(struct parser *parser)
{
    const char *start = parser->token.start;
    uint32_t term = parse_value(parser);
    while (csvjet_accept(parser, "::"))
        term = csvjet_make_term(
            parser, start, (struct term){TERM_CAST, term, term, .type = csvjet_parse_type(parser)});
    return term;
}

static uint32_t parse_signed(struct parser *parser)
{
    const char *start = parser->token.start;
    if (csvjet_accept(parser, "+"))
        return csvjet_parse_nested(parser, parse_signed);
    if (!csvjet_accept(parser, "-"))
        return parse_casts(parser);
    /* A minus directly before a number is part of it, or -9223372036854775808 would not be an
     * int64. */
    if (parser->token.kind == TOKEN_NUMBER && parser->token.start == start + 1) {
        parser->token.start = start;
        return parse_casts(parser);
    }
    const uint32_t operand = csvjet_parse_nested(parser, parse_signed);
    return combine_terms(parser, start, TERM_NEGATE, operand, operand);
}

static uint32_t parse_chain(struct parser *parser, const struct spelling *operators,
                            uint32_t (*parse_operand)(struct parser *))
{
    const char *start = parser->token.start;
    uint32_t left = parse_operand(parser);
    for (const struct spelling *found; (found = accept_any(parser, operators));)
        left = combine_terms(parser, start, found->kind, left, parse_operand(parser));
    return left;
}

static uint32_t parse_product(struct parser *parser)
{
    static const struct spelling operators[] = {
        {"*", TERM_MULTIPLY}, {"/", TERM_DIVIDE}, {"%", TERM_REMAINDER}, {0}};
    return parse_chain(parser, operators, parse_signed);
}

static uint32_t parse_addend(struct parser *parser)
{
    return csvjet_is_at_interval(parser) ? csvjet_parse_interval(parser) : parse_product(parser);
}

/* An interval always ends up as the second operand. */
static uint32_t parse_sum(struct parser *parser)
{
    static const struct spelling operators[] = {{"+", TERM_ADD}, {"-", TERM_SUBTRACT}, {0}};
    const char *start = parser->token.start;
    const bool starts_with_interval = csvjet_is_at_interval(parser);
    uint32_t sum = parse_addend(parser);
    if (starts_with_interval) {
        csvjet_expect(parser, "+", LONE_INTERVAL);
        sum = combine_terms(parser, start, TERM_ADD, parse_product(parser), sum);
    }
    for (const struct spelling *found; (found = accept_any(parser, operators));)
        sum = combine_terms(parser, start, found->kind, sum, parse_addend(parser));
    return sum;
}

static uint32_t parse_concatenation(struct parser *parser)
{
    static const struct spelling operators[] = {{"||", TERM_CONCATENATE}, {0}};
    return parse_chain(parser, operators, parse_sum);
}

static uint32_t parse_between(struct parser *parser, const char *start, uint32_t value)
{
    const uint32_t least = parse_concatenation(parser);
    csvjet_expect(parser, "and", "expected the `and` of `between`");
    const uint32_t most = parse_concatenation(parser),
                   above = combine_terms(parser, start, TERM_AT_MOST, least, value);
    return combine_terms(parser, start, TERM_AND, above,
                         combine_terms(parser, start, TERM_AT_MOST, value, most));
}

static uint32_t parse_in(struct parser *parser, const char *start, uint32_t value)
{
    if (is_at_subquery(parser))
        return combine_terms(parser, start, TERM_IN_SUBQUERY, value,
                             parse_subquery(parser, parser->token.start, TERM_SUBQUERY));
    csvjet_expect(parser, "(", "expected a list in parentheses");
    const uint32_t first = csvjet_parse_nested(parser, csvjet_parse_expression);
    for (uint32_t last = first; csvjet_accept(parser, ",");) {
        const uint32_t next = csvjet_parse_nested(parser, csvjet_parse_expression);
        if (!parser->status)
            last = parser->syntax->terms[last].next = next;
    }
    csvjet_expect(parser, ")", "expected a comma or )");
    if (parser->status)
        return NO_TERM;
    /* As in DuckDB, more parentheses round a subquery do not make it a list of one value. */
    const struct term *terms = parser->syntax->terms;
    uint32_t inner = first;
    while (terms[inner].kind == TERM_ALIAS)
        inner = terms[inner].a;
    return terms[first].next == NO_TERM && terms[inner].kind == TERM_SUBQUERY
               ? combine_terms(parser, start, TERM_IN_SUBQUERY, value, inner)
               : combine_terms(parser, start, TERM_IN, value, first);
}

static uint32_t parse_like(struct parser *parser, const char *start, uint32_t value)
{
    struct term term = {.kind = TERM_LIKE, .a = value, .b = parse_concatenation(parser)};
    if (csvjet_accept(parser, "escape")) {
        term.text =
            parser->token.kind == TOKEN_STRING && parser->token.end - parser->token.start == 3
                ? csvjet_take_text(parser)
                : NULL;
        if (!term.text)
            csvjet_parser_refuse(parser, "expected one ASCII character in single quotes");
    }
    return csvjet_make_term(parser, start, term);
}

static void refuse_quantifier(struct parser *parser)
{
    static const char *const quantifiers[] = {"any", "some", "all", NULL};
    if (csvjet_token_is_among(parser->token, quantifiers) &&
        csvjet_token_is(csvjet_next_token(parser->token.end), "("))
        csvjet_parser_refuse(parser, "any, some and all are not supported; use in or exists");
}

static uint32_t parse_comparison(struct parser *parser)
{
    static const struct {
        const char *symbol;
        enum term_kind kind;
        bool is_swapped, is_negated;
    } comparisons[] = {{"=", TERM_EQUAL, 0, 0},  {"==", TERM_EQUAL, 0, 0},
                       {"<>", TERM_EQUAL, 0, 1}, {"!=", TERM_EQUAL, 0, 1},
                       {"<", TERM_LESS, 0, 0},   {"<=", TERM_AT_MOST, 0, 0},
                       {">", TERM_LESS, 1, 0},   {">=", TERM_AT_MOST, 1, 0}};
    static const char *const absent[] = {"ilike",  "similar", "glob", "collate",
                                         "isnull", "notnull", NULL};
    const char *start = parser->token.start;
    const uint32_t left = parse_concatenation(parser);
    for (size_t i = 0; i < COUNT_OF(comparisons); i++) {
        if (!csvjet_accept(parser, comparisons[i].symbol))
            continue;
        refuse_quantifier(parser);
        const uint32_t sides[] = {left, parse_concatenation(parser)},
                       first = comparisons[i].is_swapped;
        return negate_if(
            parser, start, comparisons[i].is_negated,
            combine_terms(parser, start, comparisons[i].kind, sides[first], sides[!first]));
    }
    const bool is_negated = csvjet_accept(parser, "not");
    if (csvjet_token_is_among(parser->token, absent))
        return csvjet_parser_refuse(parser, "there is no such operator here");
    return negate_if(parser, start, is_negated,
                     csvjet_accept(parser, "between") ? parse_between(parser, start, left)
                     : csvjet_accept(parser, "in")    ? parse_in(parser, start, left)
                     : csvjet_accept(parser, "like")  ? parse_like(parser, start, left)
                     : is_negated ? csvjet_parser_refuse(parser, "expected between, in or like")
                                  : left);
}

static uint32_t parse_not(struct parser *parser)
{
    const char *start = parser->token.start;
    if (csvjet_accept(parser, "not"))
        return negate_if(parser, start, true, csvjet_parse_nested(parser, parse_not));
    uint32_t term = parse_comparison(parser);
    while (csvjet_accept(parser, "is")) {
        const bool is_negated = csvjet_accept(parser, "not");
        csvjet_expect(parser, "null", "`is` takes only null or not null");
        term = negate_if(parser, start, is_negated,
                         combine_terms(parser, start, TERM_IS_NULL, term, term));
    }
    return term;
}

static uint32_t parse_and(struct parser *parser)
{
    static const struct spelling operators[] = {{"and", TERM_AND}, {0}};
    return parse_chain(parser, operators, parse_not);
}

uint32_t csvjet_parse_expression(struct parser *parser)
{
    static const struct spelling operators[] = {{"or", TERM_OR}, {0}};
    return parse_chain(parser, operators, parse_and);
}
