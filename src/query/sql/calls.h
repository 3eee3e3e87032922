/* The parts of the expression parser that have keywords or arguments of their own. */
#ifndef CSVJET_QUERY_SQL_CALLS_H
#define CSVJET_QUERY_SQL_CALLS_H

#include "query/sql/parser.h"

/* At a function's name, which a parenthesis follows. */
uint32_t csvjet_parse_call(struct parser *parser);

/* After `case`, which is at `start`. */
uint32_t csvjet_parse_case(struct parser *parser, const char *start);

bool csvjet_is_at_interval(const struct parser *parser);
uint32_t csvjet_parse_interval(struct parser *parser);

/* sql_types.c: at the name of a type. */
struct type csvjet_parse_type(struct parser *parser);

#endif
