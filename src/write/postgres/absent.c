/* For a build without libpq. No database can be opened, so the other calls are never reached. */
#include "write/postgres/database.h"

static int fail_without_libpq(csvjet_error *error)
{
    return fail(error, CSVJET_ERROR_IO,
                "loading into PostgreSQL needs libpq, and this csvjet was built without it "
                "(Debian: libpq-dev)");
}

int csvjet_database_open(struct database **database, const char *url,
                         const struct settings *settings, struct crew *crew, csvjet_error *error)
{
    (void)url, (void)settings, (void)crew;
    *database = NULL;
    return fail_without_libpq(error);
}

const char *csvjet_database_label(const struct database *database)
{
    (void)database;
    return "";
}

const struct kept_columns *csvjet_database_kept_columns(const struct database *database)
{
    (void)database;
    return NULL;
}

int csvjet_database_start(struct database *database, const struct write_table *table,
                          csvjet_error *error)
{
    (void)database, (void)table;
    return fail_without_libpq(error);
}

const struct postgres_field *csvjet_database_fields(const struct database *database)
{
    (void)database;
    return NULL;
}

int csvjet_database_send(struct database *database, const void *data, size_t size,
                         csvjet_error *error)
{
    (void)database, (void)data, (void)size;
    return fail_without_libpq(error);
}

int csvjet_database_commit(struct database *database, uint64_t rows, struct notices *notices,
                           csvjet_error *error)
{
    (void)database, (void)rows, (void)notices;
    return fail_without_libpq(error);
}

void csvjet_database_close(struct database *database)
{
    (void)database;
}
