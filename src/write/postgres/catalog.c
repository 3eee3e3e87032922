#include "write/postgres/catalog.h"

#include <stdlib.h>

/* Reads up to the end or a dot, and returns that place. A part that is all in double quotes loses
 * them, and may hold dots; any other is taken as it is. */
static const char *take_part(struct text *out, const char *text)
{
    const char *end = text + (*text == '"');
    while (*text == '"' && *end && (*end != '"' || end[1] == '"'))
        end += *end == '"' ? 2 : 1;
    if (*text != '"' || !*end || (end[1] && end[1] != '.')) {
        csvjet_text_append(out, text, strcspn(text, "."));
        return text + strcspn(text, ".");
    }
    for (const char *at = text + 1; at < end; at += *at == '"' ? 2 : 1)
        csvjet_text_append(out, at, 1);
    return end + 1;
}

int csvjet_table_name_parse(struct table_name *name, const char *into, csvjet_error *error)
{
    const char *end = take_part(&name->table, into);
    const bool has_schema = *end == '.';
    if (has_schema) {
        name->schema = name->table;
        name->table = (struct text){0};
        end = take_part(&name->table, end + 1);
    }
    if (name->schema.failed || name->table.failed)
        return fail_memory(error);
    if (*end || !name->table.size || (has_schema && !name->schema.size))
        return fail_usage(error,
                          "into: expected TABLE or SCHEMA.TABLE; put a name that holds a dot "
                          "in double quotes");
    if (MAX(name->schema.size, name->table.size) > POSTGRES_NAME_MAX)
        return fail_usage(error, "into: PostgreSQL would cut a name of over %d bytes",
                          POSTGRES_NAME_MAX);
    return 0;
}

void csvjet_table_name_free(struct table_name *name)
{
    csvjet_text_free(&name->schema);
    csvjet_text_free(&name->table);
}

int csvjet_table_name_quote(const struct postgres_session *session, struct text *out,
                            const struct table_name *name, const char *table, csvjet_error *error)
{
    csvjet_text_free(out);
    if (name->schema.size) {
        TRY(csvjet_session_quote(session, out, name->schema.data, error));
        csvjet_text_add(out, ".");
    }
    return csvjet_session_quote(session, out, table ? table : name->table.data, error);
}

int csvjet_catalog_find(struct postgres_session *session, const char *table, bool *exists,
                        struct text *schema, csvjet_error *error)
{
    TRY(csvjet_session_run(session,
                           "SELECT nspname FROM pg_catalog.pg_class c "
                           "JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace "
                           "WHERE c.oid = pg_catalog.to_regclass($1)",
                           table, error));
    *exists = csvjet_pq.ntuples(session->result) > 0;
    if (*exists) {
        csvjet_text_free(schema);
        csvjet_text_add(schema, csvjet_pq.getvalue(session->result, 0, 0));
    }
    return schema->failed ? fail_memory(error) : 0;
}

/* A domain has the binary form of the type that it is based on, which may be another domain. */
static const char columns_sql[] =
    "WITH RECURSIVE columns(number, name, shown, type, modifier) AS ("
    "SELECT attnum, attname, pg_catalog.format_type(atttypid, atttypmod), atttypid, atttypmod "
    "FROM pg_catalog.pg_attribute "
    "WHERE attrelid = $1::pg_catalog.regclass AND attnum > 0 AND NOT attisdropped "
    "UNION ALL "
    "SELECT number, name, shown, typbasetype, greatest(modifier, typtypmod) "
    "FROM columns JOIN pg_catalog.pg_type t ON t.oid = type WHERE typtype = 'd') "
    "SELECT name, shown, (SELECT proname FROM pg_catalog.pg_proc p WHERE p.oid = typreceive), "
    "modifier FROM columns JOIN pg_catalog.pg_type t ON t.oid = type WHERE typtype <> 'd' "
    "ORDER BY number";

int csvjet_catalog_describe(struct postgres_session *session, const char *table,
                            struct table_columns *columns, csvjet_error *error)
{
    csvjet_table_columns_free(columns);
    TRY(csvjet_session_run(session, columns_sql, table, error));
    const PGresult *result = session->result;
    const int count = csvjet_pq.ntuples(result);
    columns->types = calloc((size_t)count + 1, sizeof *columns->types);
    for (int i = 0; i < count; i++) {
        const size_t position = csvjet_names_add(&columns->names, csvjet_pq.getvalue(result, i, 0));
        if (!columns->types || position == NOT_FOUND)
            return fail_memory(error);
        columns->types[position] =
            csvjet_postgres_type(csvjet_pq.getvalue(result, i, 1), csvjet_pq.getvalue(result, i, 2),
                                 (int)strtol(csvjet_pq.getvalue(result, i, 3), NULL, 10));
    }
    return 0;
}

void csvjet_table_columns_free(struct table_columns *columns)
{
    csvjet_names_free(&columns->names);
    free(columns->types);
    *columns = (struct table_columns){0};
}
