/* A table of a query that is in memory already, as Arrow batches from any producer. */
#ifndef CSVJET_API_HELD_TABLE_H
#define CSVJET_API_HELD_TABLE_H

#include "load/feeder.h"
#include "schema/schema.h"

struct held_table;

/* Takes the stream over, unless memory runs out, and reads only its schema. `name` labels it in
 * messages, and must outlive it. Free the table even after a failure. */
int csvjet_held_table_new(struct held_table **table, struct ArrowArrayStream *stream,
                          const char *name, csvjet_error *error);

/* NULL is ignored. */
void csvjet_held_table_free(struct held_table *table);

/* Takes all the batches from the stream. Only this and the first call use the stream. */
int csvjet_held_table_take_rows(struct held_table *table, struct run *run, csvjet_error *error);

/* Gives the schema all the columns, for a query to narrow. */
int csvjet_held_table_prepare(struct held_table *table, csvjet_error *error);

struct schema *csvjet_held_table_schema(struct held_table *table);
uint64_t csvjet_held_table_rows(const struct held_table *table);

/* After the narrowing: fails if a column that is left has a type that queries lack. */
int csvjet_held_table_choose_columns(struct held_table *table, csvjet_error *error);

/* Some of the first rows, with the chosen columns. With no rows, `sample` stays as it is. */
int csvjet_held_table_sample(struct held_table *table, struct ArrowArray *sample,
                             csvjet_error *error);

/* All the rows from the first, for one feeder at a time. */
struct producer *csvjet_held_table_producer(struct held_table *table);

#endif
