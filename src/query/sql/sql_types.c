/* The names that a cast takes: SQL's, DuckDB's, and those of `types` that mean the same in both. */
#include <stdlib.h>

#include "query/sql/calls.h"
#include "values/digit_counts.h"

static const struct {
    const char *const names[6];
    struct type type;
} types[] = {
    {{"boolean", "bool"}, {.id = TYPE_BOOL}},
    {{"tinyint"}, {.id = TYPE_INT8}},
    {{"smallint", "int16"}, {.id = TYPE_INT16}},
    {{"integer", "int", "int32"}, {.id = TYPE_INT32}},
    {{"bigint", "int64"}, {.id = TYPE_INT64}},
    {{"utinyint", "uint8"}, {.id = TYPE_UINT8}},
    {{"usmallint", "uint16"}, {.id = TYPE_UINT16}},
    {{"uinteger", "uint32"}, {.id = TYPE_UINT32}},
    {{"ubigint", "uint64"}, {.id = TYPE_UINT64}},
    {{"real", "float", "float32"}, {.id = TYPE_FLOAT32}},
    {{"double", "float64"}, {.id = TYPE_FLOAT64}},
    {{"decimal", "numeric"}, {.id = TYPE_DECIMAL, .precision = 18, .scale = 3}},
    {{"date"}, {.id = TYPE_DATE}},
    {{"time"}, {.id = TYPE_TIME}},
    {{"timestamp", "datetime"}, {.id = TYPE_TIMESTAMP}},
    {{"timestamp_ns"}, {.id = TYPE_TIMESTAMP, .modifiers = IN_NANOSECONDS}},
    {{"timestamptz", "timestamp_tz"}, {.id = TYPE_TIMESTAMP_TZ}},
    {{"varchar", "text", "string", "char", "character"}, {.id = TYPE_STRING}},
};

static unsigned long parse_size(struct parser *parser, unsigned long least, unsigned long most,
                                const char *cause)
{
    char *end;
    const unsigned long size = strtoul(parser->token.start, &end, 10);
    if (parser->token.kind != TOKEN_NUMBER || end != parser->token.end || size < least ||
        size > most)
        csvjet_parser_refuse(parser, cause);
    csvjet_skip_token(parser);
    return size;
}

static void parse_arguments(struct parser *parser, struct type *type)
{
    if (type->id == TYPE_STRING) { /* as in DuckDB, the length is not applied */
        parse_size(parser, 1, UINT32_MAX, "expected a length");
    } else {
        type->precision =
            (uint8_t)parse_size(parser, 1, DECIMAL_DIGITS, "expected a precision from 1 to 38");
        type->scale = (uint8_t)(csvjet_accept(parser, ",")
                                    ? parse_size(parser, 0, type->precision,
                                                 "expected a scale from 0 to the precision")
                                    : 0);
    }
    csvjet_expect(parser, ")", "expected )");
}

struct type csvjet_parse_type(struct parser *parser)
{
    size_t found = 0;
    while (found < COUNT_OF(types) && !csvjet_token_is_among(parser->token, types[found].names))
        found++;
    if (found == COUNT_OF(types)) {
        csvjet_parser_refuse(
            parser, csvjet_token_is(parser->token, "int8")
                        ? "SQL's int8 has 8 bytes and csvjet's has 8 bits; write bigint or tinyint"
                        : "a cast takes boolean, tinyint, smallint, integer, bigint, their "
                          "unsigned forms, real, "
                          "double, decimal(p,s), date, time, timestamp, timestamptz or varchar");
        return types[0].type;
    }
    struct type type = types[found].type;
    csvjet_skip_token(parser);
    if (type.id == TYPE_FLOAT64 || type.id == TYPE_STRING)
        csvjet_accept(parser, type.id == TYPE_STRING ? "varying" : "precision");
    if ((type.id == TYPE_DECIMAL || type.id == TYPE_STRING) && csvjet_accept(parser, "("))
        parse_arguments(parser, &type);
    const bool has_zone = type.id == TYPE_TIMESTAMP && csvjet_accept(parser, "with");
    if (has_zone || (type.id == TYPE_TIMESTAMP && csvjet_accept(parser, "without"))) {
        csvjet_expect(parser, "time", "expected time zone");
        csvjet_expect(parser, "zone", "expected zone");
        type.id = has_zone ? TYPE_TIMESTAMP_TZ : TYPE_TIMESTAMP;
    }
    return type;
}
