/* The names of tables, and what the server knows of them. */
#ifndef CSVJET_WRITE_POSTGRES_CATALOG_H
#define CSVJET_WRITE_POSTGRES_CATALOG_H

#include "base/names.h"
#include "write/postgres/session.h"
#include "write/postgres/types.h"

enum {
    /* Of a name, in bytes. The server would cut a longer one, and say so only in a notice. */
    POSTGRES_NAME_MAX = 63
};

/* Starts as {0}. Neither part is quoted. */
struct table_name {
    struct text schema; /* empty if the server's search_path is to decide */
    struct text table;
};

/* Reads the value of `into`. */
int csvjet_table_name_parse(struct table_name *name, const char *into, csvjet_error *error);
void csvjet_table_name_free(struct table_name *name);

/* Sets `out` to the SQL for `table`, or for the name's own if that is NULL, in the name's schema.
 */
int csvjet_table_name_quote(const struct postgres_session *session, struct text *out,
                            const struct table_name *name, const char *table, csvjet_error *error);

/* `table` is SQL. If it exists, this sets `schema` to the one that has it. */
int csvjet_catalog_find(struct postgres_session *session, const char *table, bool *exists,
                        struct text *schema, csvjet_error *error);

/* Starts as {0}. */
struct table_columns {
    struct names names;
    struct postgres_type *types;
};

/* Replaces `columns` by those of `table`, which is SQL. */
int csvjet_catalog_describe(struct postgres_session *session, const char *table,
                            struct table_columns *columns, csvjet_error *error);
void csvjet_table_columns_free(struct table_columns *columns);

#endif
