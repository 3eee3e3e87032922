/* A load into one table of PostgreSQL, in one transaction, by binary COPY. It is all for the owner
 * of the crew, but for csvjet_database_fields. No message quotes the URL. */
#ifndef CSVJET_WRITE_POSTGRES_DATABASE_H
#define CSVJET_WRITE_POSTGRES_DATABASE_H

#include "base/crew.h"
#include "base/notices.h"
#include "write/kept_columns.h"

struct database;
struct postgres_field;
struct settings;
struct write_table;

/* Connects, and fails at once if `into` and `if-exists` cannot be followed. Close `*database` even
 * after a failure. The settings and the crew must outlive it. */
int csvjet_database_open(struct database **database, const char *url,
                         const struct settings *settings, struct crew *crew, csvjet_error *error);

/* What messages call the output. */
const char *csvjet_database_label(const struct database *database);

/* NULL unless rows are to be added to a table that exists. */
const struct kept_columns *csvjet_database_kept_columns(const struct database *database);

/* Drops whatever was sent so far, begins the transaction, makes the table if need be, and begins
 * the COPY. `table` must stay as it is until the next start. */
int csvjet_database_start(struct database *database, const struct write_table *table,
                          csvjet_error *error);

/* After a start, for any thread: one for each of the table's columns. */
const struct postgres_field *csvjet_database_fields(const struct database *database);

int csvjet_database_send(struct database *database, const void *data, size_t size,
                         csvjet_error *error);

/* Ends the COPY of `rows` rows, and commits. `notices` may be NULL. */
int csvjet_database_commit(struct database *database, uint64_t rows, struct notices *notices,
                           csvjet_error *error);

/* Unless that has succeeded, the database stays as it was. NULL is ignored. */
void csvjet_database_close(struct database *database);

#endif
