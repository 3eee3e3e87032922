/* Expressions as they were written, before any type is known. */
#ifndef CSVJET_QUERY_SQL_TERMS_H
#define CSVJET_QUERY_SQL_TERMS_H

#include "options/settings.h"

#define NO_TERM UINT32_MAX

enum term_kind {
    TERM_NAME, /* these three may have a `qualifier` */
    TERM_QUOTED_NAME,
    TERM_STAR,
    TERM_COLUMN,   /* a resolved name: column `a` of the schema */
    TERM_ALIAS,    /* an alias or parentheses: the same as term `a` */
    TERM_SUBQUERY, /* `a` is the number that the parser's `parse_subquery` gave */
    TERM_EXISTS,   /* the same */

    TERM_NULL,
    TERM_NUMBER,
    TERM_STRING,
    TERM_TYPED, /* true, or date '2024-05-01': `a` is the type's id */

    /* From here on `a` and `b` are terms; they are the same if there is one operand. */
    TERM_NEGATE,
    TERM_NOT,
    TERM_IS_NULL,
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_REMAINDER,
    TERM_EQUAL,
    TERM_LESS,
    TERM_AT_MOST,
    TERM_AND,
    TERM_OR,
    TERM_LIKE,        /* `text` is its escape character, if it has one */
    TERM_IN,          /* `b` is the first term of the list, and `next` links the others */
    TERM_IN_SUBQUERY, /* `b` is a TERM_SUBQUERY, which may then have any number of rows */

    /* A pair holds two operands of a term that has more than two, and has no value of its own. */
    TERM_PAIR,
    TERM_CASE,     /* case(pair(condition, value), pair(pair(condition, value), ... otherwise)) */
    TERM_COALESCE, /* coalesce(first, pair(second, ... last)) */
    TERM_NULLIF,
    TERM_CAST,     /* to `type` */
    TERM_EXTRACT,  /* `unit` of `a` */
    TERM_INTERVAL, /* `a` times `unit`; it has a value only as an operand of + or - */
    TERM_ABS,
    TERM_ROUND, /* to `b` places, unless that is `a` */
    TERM_CONCATENATE,
    TERM_SUBSTRING, /* `b` is the start, or pairs the start with the length */
    TERM_LOWER,
    TERM_UPPER,
    TERM_TRIM, /* for these three, `b` has the characters to remove, unless it is `a` */
    TERM_TRIM_START,
    TERM_TRIM_END,
    TERM_LENGTH,

    /* Aggregates come last. In count(*), `a` and `b` are NO_TERM. */
    TERM_COUNT,
    TERM_SUM,
    TERM_MIN,
    TERM_MAX,
    TERM_AVG
};

/* One node of the syntax tree. Terms refer to each other by index, and two may share an operand. */
struct term {
    enum term_kind kind;
    uint32_t a, b;   /* its operands, which have lower indexes, so no later step recurses */
    uint32_t next;   /* in a list */
    char *text;      /* of a name or a literal */
    char *qualifier; /* the `t` of t.x or t.*, or NULL */
    bool is_qualifier_quoted;
    bool is_distinct; /* of an aggregate */
    uint8_t unit;     /* an enum time_unit */
    struct type type;

    enum key key;         /* the option, or the like clause of a statement, that it stands in */
    bool is_in_statement; /* so `source` is all of the SQL, not the value of `key` */
    const char *source, *start, *end; /* the whole text, and this term's part of it */
};

/* Fills in an error that points at the term, and returns `code`. */
int csvjet_fail_in_term(csvjet_error *error, int code, const struct term *term, const char *format,
                        ...) PRINTF_LIKE(4);

#endif
