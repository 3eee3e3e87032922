/* PostgreSQL's types: the one that a new table gives a column, and what an existing one takes. */
#ifndef CSVJET_WRITE_POSTGRES_TYPES_H
#define CSVJET_WRITE_POSTGRES_TYPES_H

#include "base/text.h"
#include "write/column.h"

/* Types that have the same binary form share a kind. */
enum postgres_kind {
    POSTGRES_OTHER, /* takes only nulls */
    POSTGRES_BOOL,
    POSTGRES_INT,
    POSTGRES_FLOAT,
    POSTGRES_NUMERIC,
    POSTGRES_DATE,
    POSTGRES_TIME,
    POSTGRES_TIMESTAMP,
    POSTGRES_TIMESTAMP_TZ,
    POSTGRES_INTERVAL,
    POSTGRES_BYTEA,
    POSTGRES_TEXT, /* this and the kinds below are made from text */
    POSTGRES_JSONB,
    POSTGRES_UUID,
    POSTGRES_KINDS
};

struct postgres_type {
    char name[96]; /* as the server spells it, for messages */
    enum postgres_kind kind;
    unsigned width; /* in bytes, of an integer or a float */
    /* The digits of a numeric, or the characters of text; 0 if the type sets no limit. */
    int length;
    int scale; /* the digits that it keeps after the point: of such a numeric, or of seconds */
};

/* Appends the SQL of the smallest type that holds the column's values. */
void csvjet_postgres_add_type(struct text *sql, const struct write_column *column);

/* `receiver` names the server's function that reads the type's binary form, and `modifier` is the
 * column's atttypmod. */
struct postgres_type csvjet_postgres_type(const char *name, const char *receiver, int modifier);

#endif
