/* The statements of a load. A table that replaces another is filled under a name of its own, and
 * takes the other's at the end, so that readers of the old one are not kept waiting meanwhile. */
#include "write/postgres/database.h"

#include <inttypes.h>
#include <stdlib.h>

#include "options/settings.h"
#include "write/postgres/catalog.h"
#include "write/postgres/fields.h"

enum table_action {
    CREATING,
    APPENDING,
    REPLACING
};

struct database {
    struct postgres_session session;
    struct text label;
    struct table_name name;
    enum table_action action;
    /* As SQL: the table that was named, and the one that gets the rows. */
    struct text named, filled;
    struct text sql; /* the statement that is being put together */
    struct table_columns columns;
    struct kept_columns kept_columns;
    struct postgres_field *fields;
    bool is_in_transaction;
};

static int run(struct database *database, const char *sql, csvjet_error *error)
{
    return csvjet_session_run(&database->session, sql, NULL, error);
}

/* Starts the next statement with its first words, a table, and some more words. */
static void begin_sql(struct database *database, const char *before, const struct text *table,
                      const char *after)
{
    database->sql.size = 0;
    csvjet_text_printf(&database->sql, "%s %s%s", before, table->data, after);
}

static int run_sql(struct database *database, csvjet_error *error)
{
    return database->sql.failed ? fail_memory(error) : run(database, database->sql.data, error);
}

/* ---- Before the input is read ---- */

/* Finds out now, and not after a long load, that views depend on the table or that it is another
 * role's. If it is in use, that is left to the end, since to wait would hold up other readers. */
static int rehearse_drop(struct database *database, csvjet_error *error)
{
    static const char lock_not_available[] = "55P03";
    TRY(run(database, "BEGIN", error));
    TRY(run(database, "SET LOCAL lock_timeout = 1", error));
    begin_sql(database, "DROP TABLE", &database->named, "");
    csvjet_error own;
    const int status = run_sql(database, &own);
    if (status && !csvjet_session_failed_with(&database->session, lock_not_available))
        return status_of_task(status, &own, error);
    return run(database, "ROLLBACK", error);
}

/* No other session that is alive has this one's process number, and the name is never committed. */
static int name_replacement(struct database *database, csvjet_error *error)
{
    struct postgres_session *session = &database->session;
    TRY(run(database, "SELECT 'csvjet_replacement_' || pg_catalog.pg_backend_pid()", error));
    return csvjet_table_name_quote(session, &database->filled, &database->name,
                                   csvjet_pq.getvalue(session->result, 0, 0), error);
}

static int find_kept_columns(struct database *database, csvjet_error *error)
{
    const struct table_columns *columns = &database->columns;
    TRY(csvjet_catalog_describe(&database->session, database->named.data, &database->columns,
                                error));
    for (size_t i = 0; i < columns->names.count; i++) {
        const enum postgres_kind kind = columns->types[i].kind;
        struct names *kept = kind >= POSTGRES_TEXT      ? &database->kept_columns.as_text
                             : kind == POSTGRES_NUMERIC ? &database->kept_columns.as_exact
                                                        : NULL;
        if (kept && csvjet_names_add(kept, columns->names.items[i]) == NOT_FOUND)
            return fail_memory(error);
    }
    return 0;
}

static int choose_action(struct database *database, enum if_exists if_exists, csvjet_error *error)
{
    struct postgres_session *session = &database->session;
    struct table_name *name = &database->name;
    bool exists;
    TRY(csvjet_table_name_quote(session, &database->named, name, NULL, error));
    TRY(csvjet_catalog_find(session, database->named.data, &exists, &name->schema, error));
    if (exists && if_exists == IF_EXISTS_FAIL)
        return fail_session(session, error, CSVJET_ERROR_IO,
                            "it exists already; set if-exists to append or replace");
    database->action = !exists ? CREATING : if_exists == IF_EXISTS_APPEND ? APPENDING : REPLACING;
    TRY(csvjet_table_name_quote(session, &database->named, name, NULL, error));
    if (database->action == REPLACING) {
        TRY(rehearse_drop(database, error));
        return name_replacement(database, error);
    }
    TRY(csvjet_table_name_quote(session, &database->filled, name, NULL, error));
    return database->action == APPENDING ? find_kept_columns(database, error) : 0;
}

int csvjet_database_open(struct database **opened, const char *url, const struct settings *settings,
                         struct crew *crew, csvjet_error *error)
{
    struct database *database = *opened = calloc(1, sizeof *database);
    if (!database)
        return fail_memory(error);
    TRY(csvjet_table_name_parse(&database->name, settings->given[KEY_INTO], error));
    csvjet_text_printf(&database->label, "the table %s", settings->given[KEY_INTO]);
    if (database->label.failed)
        return fail_memory(error);
    database->session = (struct postgres_session){.crew = crew, .label = database->label.data};
    TRY(csvjet_session_open(&database->session, url, error));
    return choose_action(database, settings->if_exists, error);
}

const char *csvjet_database_label(const struct database *database)
{
    return database->label.data;
}

const struct kept_columns *csvjet_database_kept_columns(const struct database *database)
{
    return database->action == APPENDING ? &database->kept_columns : NULL;
}

/* ---- The transaction ---- */

static int check_names(const struct write_table *table, csvjet_error *error)
{
    for (size_t i = 0; i < table->column_count; i++) {
        const char *name = table->columns[i].name;
        if (!*name)
            return fail_usage(error, "PostgreSQL needs a name for column %zu", i + 1);
        if (strlen(name) > POSTGRES_NAME_MAX)
            return fail_at(error, CSVJET_ERROR_USAGE, (struct place){.column = name},
                           "PostgreSQL would cut a name of over %d bytes; rename the column",
                           POSTGRES_NAME_MAX);
    }
    return 0;
}

static int add_columns(struct database *database, const struct write_table *table, bool has_types,
                       csvjet_error *error)
{
    struct text *sql = &database->sql;
    for (size_t i = 0; i < table->column_count; i++) {
        csvjet_text_add(sql, i ? ", " : " (");
        TRY(csvjet_session_quote(&database->session, sql, table->columns[i].name, error));
        if (has_types) {
            csvjet_text_add(sql, " ");
            csvjet_postgres_add_type(sql, &table->columns[i]);
        }
    }
    csvjet_text_add(sql, ")");
    return 0;
}

static int match_columns(struct database *database, const struct write_table *table,
                         csvjet_error *error)
{
    const struct names *names = &database->columns.names;
    TRY(csvjet_catalog_describe(&database->session, database->filled.data, &database->columns,
                                error));
    free(database->fields);
    if (!(database->fields = calloc(table->column_count, sizeof *database->fields)))
        return fail_memory(error);
    for (size_t i = 0; i < table->column_count; i++) {
        const struct write_column *column = &table->columns[i];
        const size_t position = csvjet_names_find_at(names, column->name, i);
        if (position == NOT_FOUND)
            return fail_session(&database->session, error, CSVJET_ERROR_DATA,
                                "it has no column \"%s\", and the nearest is \"%s\"; rename the "
                                "column, or leave it out",
                                column->name,
                                names->count ? csvjet_nearest_name(names, column->name) : "");
        database->fields[i] =
            (struct postgres_field){.from = column, .to = database->columns.types[position]};
        csvjet_postgres_choose_put(&database->fields[i]);
    }
    return 0;
}

int csvjet_database_start(struct database *database, const struct write_table *table,
                          csvjet_error *error)
{
    const bool is_new = database->action != APPENDING;
    if (database->session.is_copying)
        TRY(csvjet_session_end_copy(&database->session, false, error));
    if (database->is_in_transaction)
        TRY(run(database, "ROLLBACK", error));
    database->is_in_transaction = false;
    TRY(check_names(table, error));
    /* At a stricter level the types could be read from before the lock was granted. */
    TRY(run(database, "BEGIN ISOLATION LEVEL READ COMMITTED", error));
    database->is_in_transaction = true;

    /* Binary fields do not name their types, so those must not change once they have been read. */
    begin_sql(database, is_new ? "CREATE TABLE" : "LOCK TABLE", &database->filled,
              is_new ? "" : " IN ROW EXCLUSIVE MODE");
    if (is_new)
        TRY(add_columns(database, table, true, error));
    TRY(run_sql(database, error));
    TRY(match_columns(database, table, error));

    /* FREEZE spares the first reader and the first vacuum from writing every page again. */
    begin_sql(database, "COPY", &database->filled, "");
    TRY(add_columns(database, table, false, error));
    csvjet_text_printf(&database->sql, " FROM STDIN (FORMAT binary%s)", is_new ? ", FREEZE" : "");
    return run_sql(database, error);
}

const struct postgres_field *csvjet_database_fields(const struct database *database)
{
    return database->fields;
}

int csvjet_database_send(struct database *database, const void *data, size_t size,
                         csvjet_error *error)
{
    return csvjet_session_send(&database->session, data, size, error);
}

static int take_place_of_old(struct database *database, csvjet_error *error)
{
    begin_sql(database, "DROP TABLE IF EXISTS", &database->named, "");
    TRY(run_sql(database, error));
    begin_sql(database, "ALTER TABLE", &database->filled, " RENAME TO ");
    TRY(csvjet_session_quote(&database->session, &database->sql, database->name.table.data, error));
    return run_sql(database, error);
}

int csvjet_database_commit(struct database *database, uint64_t rows, struct notices *notices,
                           csvjet_error *error)
{
    struct postgres_session *session = &database->session;
    TRY(csvjet_session_end_copy(session, true, error));
    const uint64_t stored = strtoull(csvjet_pq.cmdTuples(session->result), NULL, 10);
    if (notices && stored != rows)
        csvjet_notice(notices, (struct place){0},
                      "the triggers of %s let %" PRIu64 " of %" PRIu64 " rows into it",
                      session->label, stored, rows);
    if (notices && notices->out_of_memory)
        return fail_memory(error);
    if (database->action == REPLACING)
        TRY(take_place_of_old(database, error));
    /* Deferred checks can take long. Run here, they leave no doubt if they are cancelled. */
    TRY(run(database, "SET CONSTRAINTS ALL IMMEDIATE", error));
    TRY(csvjet_crew_poll(session->crew, error));
    const int status = run(database, "COMMIT", error);
    if (status != CSVJET_ERROR_CANCELLED &&
        (!status || csvjet_pq.status(session->connection) == CONNECTION_OK))
        return status;
    return fail_session(session, error, CSVJET_ERROR_IO,
                        "%s during COMMIT, so the table has either all the rows or none",
                        status == CSVJET_ERROR_CANCELLED ? "cancelled" : "the connection broke");
}

void csvjet_database_close(struct database *database)
{
    if (!database)
        return;
    csvjet_session_close(&database->session);
    csvjet_text_free(&database->label);
    csvjet_table_name_free(&database->name);
    csvjet_text_free(&database->named);
    csvjet_text_free(&database->filled);
    csvjet_text_free(&database->sql);
    csvjet_table_columns_free(&database->columns);
    csvjet_names_free(&database->kept_columns.as_text);
    csvjet_names_free(&database->kept_columns.as_exact);
    free(database->fields);
    free(database);
}
