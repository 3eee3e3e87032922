/* The tables that SQL may name: those that the caller has added, and those that FROM opens. */
#ifndef CSVJET_API_TABLES_H
#define CSVJET_API_TABLES_H

#include "api/held_table.h"
#include "query/sql/statement.h"

struct named_table {
    char *name;
    bool is_path; /* FROM named its input */
    /* A reader that shares the query's run, or rows in memory. A table whose options make a query
     * of their own has both, since that query's result is held. */
    csvjet_reader *reader;
    struct held_table *held;
};

/* Starts as {0}. */
struct tables {
    struct named_table *items;
    size_t count, capacity;
    size_t *of_input; /* for each input of the statement, its item; NULL until they are found */
};

/* Finds the table for each input of the reader's statement, and opens those that FROM names. It
 * does nothing the second time, or for a reader without SQL. */
int csvjet_find_tables(csvjet_reader *reader, csvjet_error *error);

/* For a walk through the readers whose inputs a reader reads: itself, or those of its SQL's tables
 * once they are found. Start `*cursor` at 0. NULL after the last. */
csvjet_reader *csvjet_next_load(csvjet_reader *reader, size_t *cursor);

/* The same, without the tables that run a query of their own first. */
csvjet_reader *csvjet_next_scanned(csvjet_reader *reader, size_t *cursor);

/* An input of the reader's statement, once the tables are found. For the keys it is the reader. */
struct named_table csvjet_table_of(csvjet_reader *reader, size_t input);

/* Brings the tables' notices, counts and bad records into the query's report. */
int csvjet_gather_reports(csvjet_reader *reader, csvjet_error *error);

void csvjet_tables_free(struct tables *tables);

#endif
