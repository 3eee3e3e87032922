#include "query/sql/calls.h"

#include <stdlib.h>
#include <string.h>

#include "query/expr/operations.h"

static uint32_t parse_argument(struct parser *parser)
{
    return csvjet_parse_nested(parser, csvjet_parse_expression);
}

static void add_to_list(struct parser *parser, struct term_list *list, uint32_t term)
{
    if (csvjet_grow(&list->items, &list->capacity, list->count + 1, sizeof term))
        list->items[list->count++] = term;
    else
        csvjet_parser_stop(parser, fail_memory(parser->error));
}

/* Makes kind(first, pair(second, pair(..., last))), and frees the list. */
static uint32_t join_list(struct parser *parser, const char *start, enum term_kind kind,
                          struct term_list *list, uint32_t last)
{
    for (size_t i = list->count; i--;)
        last = combine_terms(parser, start, i ? TERM_PAIR : kind, list->items[i], last);
    free(list->items);
    return last;
}

uint32_t csvjet_parse_case(struct parser *parser, const char *start)
{
    const uint32_t subject =
        csvjet_token_is(parser->token, "when") ? NO_TERM : parse_argument(parser);
    struct term_list branches = {0};
    csvjet_expect(parser, "when", "expected when");
    do {
        const char *branch = parser->token.start;
        uint32_t condition = parse_argument(parser);
        if (subject != NO_TERM)
            condition = combine_terms(parser, branch, TERM_EQUAL, subject, condition);
        csvjet_expect(parser, "then", "expected then");
        add_to_list(parser, &branches,
                    combine_terms(parser, branch, TERM_PAIR, condition, parse_argument(parser)));
    } while (csvjet_accept(parser, "when"));
    const uint32_t otherwise =
        csvjet_accept(parser, "else")
            ? parse_argument(parser)
            : csvjet_make_term(parser, start, (struct term){.kind = TERM_NULL});
    csvjet_expect(parser, "end", "expected when, else or end");
    return join_list(parser, start, TERM_CASE, &branches, otherwise);
}

/* ---- Units of time ---- */

/* The unit that a word names, perhaps in the plural; UNIT_COUNT if none. */
static enum time_unit unit_named(struct token word)
{
    static const char *const names[UNIT_COUNT] = {
        "year",        "quarter",     "month", "week",   "day", "hour",    "minute", "second",
        "millisecond", "microsecond", "dow",   "isodow", "doy", "isoyear", "epoch"};
    enum time_unit unit = 0;
    if (word.kind != TOKEN_WORD)
        return UNIT_COUNT;
    word.end -= (word.end[-1] | 0x20) == 's';
    while (unit < UNIT_COUNT && !csvjet_token_is(word, names[unit]))
        unit++;
    return unit;
}

bool csvjet_is_at_interval(const struct parser *parser)
{
    if (!csvjet_token_is(parser->token, "interval"))
        return false;
    const struct token next = csvjet_next_token(parser->token.end);
    return next.kind == TOKEN_STRING || next.kind == TOKEN_NUMBER || csvjet_token_is(next, "(");
}

/* Takes the unit off the end of a text such as '3 days', if it has one. */
static enum time_unit cut_unit(char *text)
{
    char *word = text + strspn(text, " +-.0123456789");
    const struct token token = csvjet_next_token(word);
    const enum time_unit unit = token.end[strspn(token.end, " ")] ? UNIT_COUNT : unit_named(token);
    if (unit != UNIT_COUNT)
        *word = '\0';
    return unit;
}

uint32_t csvjet_parse_interval(struct parser *parser)
{
    const char *start = parser->token.start;
    struct term interval = {.kind = TERM_INTERVAL, .unit = UNIT_COUNT};
    csvjet_skip_token(parser);
    const struct token amount = parser->token;
    if (csvjet_accept(parser, "(")) {
        interval.a = parse_argument(parser);
        csvjet_expect(parser, ")", "expected an operator or )");
    } else {
        char *text = csvjet_take_text(parser);
        interval.unit = text ? cut_unit(text) : UNIT_COUNT;
        interval.a = csvjet_make_term(
            parser, amount.start,
            (struct term){amount.kind == TOKEN_STRING ? TERM_STRING : TERM_NUMBER, .text = text});
    }
    if (interval.unit == UNIT_COUNT && (interval.unit = unit_named(parser->token)) != UNIT_COUNT) {
        csvjet_skip_token(parser);
        if (csvjet_accept(parser, "(")) { /* the standard's limit on the digits */
            if (parser->token.kind == TOKEN_NUMBER)
                csvjet_skip_token(parser);
            csvjet_expect(parser, ")", "expected a number of digits, and )");
        }
    }
    if (interval.unit > UNIT_MICROSECOND && !parser->status) {
        parser->token = amount;
        return csvjet_parser_refuse(
            parser, "an interval is a whole number of one unit: year, quarter, month, week, day, "
                    "hour, minute, second, millisecond or microsecond");
    }
    interval.b = interval.a;
    return csvjet_make_term(parser, start, interval);
}

/* ---- The arguments of each function. Each fills in `call`, whose kind is set. ---- */

static void parse_one(struct parser *parser, struct term *call)
{
    call->a = call->b = parse_argument(parser);
}

static void parse_one_or_two(struct parser *parser, struct term *call)
{
    parse_one(parser, call);
    if (csvjet_accept(parser, ","))
        call->b = parse_argument(parser);
}

static void parse_two(struct parser *parser, struct term *call)
{
    call->a = parse_argument(parser);
    csvjet_expect(parser, ",", "expected a comma and a second argument");
    call->b = parse_argument(parser);
}

static void parse_aggregate(struct parser *parser, struct term *call)
{
    call->is_distinct = csvjet_accept(parser, "distinct");
    if (call->kind == TERM_COUNT && !call->is_distinct && csvjet_accept(parser, "*"))
        call->a = call->b = NO_TERM;
    else
        parse_one(parser, call);
    parser->syntax->is_grouped = true;
}

static void parse_coalesce(struct parser *parser, struct term *call)
{
    struct term_list others = {0};
    parse_one(parser, call);
    for (bool is_first = true; csvjet_accept(parser, ","); is_first = false) {
        if (!is_first)
            add_to_list(parser, &others, call->b);
        call->b = parse_argument(parser);
    }
    call->b = join_list(parser, call->start, TERM_PAIR, &others, call->b);
}

static void parse_cast(struct parser *parser, struct term *call)
{
    parse_one(parser, call);
    csvjet_expect(parser, "as", "expected `as` and a type");
    call->type = csvjet_parse_type(parser);
}

static void parse_extract(struct parser *parser, struct term *call)
{
    struct token word = parser->token;
    if (word.kind == TOKEN_STRING)
        word = (struct token){TOKEN_WORD, word.start + 1, word.end - 1};
    call->unit = unit_named(word);
    if (call->unit == UNIT_COUNT)
        csvjet_parser_refuse(parser,
                             "extract takes year, quarter, month, week, day, hour, minute, second, "
                             "millisecond, microsecond, dow, isodow, doy, isoyear or epoch");
    csvjet_skip_token(parser);
    csvjet_expect(parser, "from", "expected from");
    parse_one(parser, call);
}

static char *one_as_text(struct parser *parser)
{
    char *text = strdup("1");
    if (!text)
        csvjet_parser_stop(parser, fail_memory(parser->error));
    return text;
}

static void parse_substring(struct parser *parser, struct term *call)
{
    call->a = parse_argument(parser);
    const bool has_commas = csvjet_accept(parser, ",");
    if (has_commas || csvjet_accept(parser, "from"))
        call->b = parse_argument(parser);
    else if (csvjet_token_is(parser->token, "for"))
        call->b = csvjet_make_term(parser, call->start,
                                   (struct term){TERM_NUMBER, .text = one_as_text(parser)});
    else
        csvjet_parser_refuse(parser, "expected a comma, from or for");
    if (csvjet_accept(parser, has_commas ? "," : "for"))
        call->b = combine_terms(parser, call->start, TERM_PAIR, call->b, parse_argument(parser));
}

/* trim([both | leading | trailing] [characters] from text), or trim(text[, characters]). */
static void parse_trim(struct parser *parser, struct term *call)
{
    static const char *const sides[] = {"both", "leading", "trailing", NULL}, *const ends[] = {
                                                                                  ",", ")", NULL};
    if (csvjet_token_is_among(parser->token, sides) &&
        !csvjet_token_is_among(csvjet_next_token(parser->token.end), ends)) {
        call->kind = csvjet_token_is(parser->token, "leading")    ? TERM_TRIM_START
                     : csvjet_token_is(parser->token, "trailing") ? TERM_TRIM_END
                                                                  : TERM_TRIM;
        csvjet_skip_token(parser);
    }
    csvjet_accept(parser, "from");
    parse_one_or_two(parser, call);
    if (call->a == call->b && csvjet_accept(parser, "from"))
        call->a = parse_argument(parser);
}

uint32_t csvjet_parse_call(struct parser *parser)
{
    static const struct function {
        const char *const names[4];
        enum term_kind kind;
        void (*parse_arguments)(struct parser *parser, struct term *call);
    } functions[] = {{{"count"}, TERM_COUNT, parse_aggregate},
                     {{"sum"}, TERM_SUM, parse_aggregate},
                     {{"min"}, TERM_MIN, parse_aggregate},
                     {{"max"}, TERM_MAX, parse_aggregate},
                     {{"avg"}, TERM_AVG, parse_aggregate},
                     {{"coalesce"}, TERM_COALESCE, parse_coalesce},
                     {{"nullif"}, TERM_NULLIF, parse_two},
                     {{"cast"}, TERM_CAST, parse_cast},
                     {{"extract"}, TERM_EXTRACT, parse_extract},
                     {{"abs"}, TERM_ABS, parse_one},
                     {{"round"}, TERM_ROUND, parse_one_or_two},
                     {{"substring", "substr"}, TERM_SUBSTRING, parse_substring},
                     {{"lower"}, TERM_LOWER, parse_one},
                     {{"upper"}, TERM_UPPER, parse_one},
                     {{"trim"}, TERM_TRIM, parse_trim},
                     {{"ltrim"}, TERM_TRIM_START, parse_one_or_two},
                     {{"rtrim"}, TERM_TRIM_END, parse_one_or_two},
                     {{"length", "char_length", "character_length"}, TERM_LENGTH, parse_one}};
    const struct function *function = functions;
    while (!csvjet_token_is_among(parser->token, function->names))
        if (++function == functions + COUNT_OF(functions))
            return csvjet_parser_refuse(
                parser,
                "the only functions are count, sum, min, max, avg, cast, coalesce, nullif, "
                "extract, substring, lower, upper, trim, ltrim, rtrim, length, abs and round");
    struct term call = {.kind = function->kind, .start = parser->token.start};
    csvjet_skip_token(parser);
    csvjet_skip_token(parser);
    function->parse_arguments(parser, &call);
    csvjet_expect(parser, ")", "expected )");
    if (csvjet_token_is(parser->token, "over"))
        csvjet_parser_refuse(parser, "there are no window functions");
    if (csvjet_token_is(parser->token, "filter") &&
        csvjet_token_is(csvjet_next_token(parser->token.end), "("))
        csvjet_parser_refuse(parser, "an aggregate takes no filter; put a case in its argument");
    return csvjet_make_term(parser, call.start, call);
}
