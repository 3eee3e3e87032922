/* The columns of a stream, each as it comes and as it is written. */
#ifndef CSVJET_WRITE_TABLE_H
#define CSVJET_WRITE_TABLE_H

#include "options/list.h"
#include "write/choices.h"

/* A column as the stream has it. */
struct write_source {
    size_t child;
    struct write_column values;  /* those of its dictionary, if it has one */
    struct write_column indices; /* of kind COLUMN_NULL if it has none */
};

/* Nothing in it changes while rows are written, so every thread may read it. */
struct write_table {
    struct write_choices choices;
    size_t column_count; /* in each file */
    size_t key_count;    /* of the columns that name folders, which follow the others below */
    struct write_source *sources;
    struct write_column *columns;
    char *strings; /* the names and zones */
};

/* Call it with `choices` set and the rest zero. The schema is not kept. `is_from_reader` says that
 * fixed-size values are csvjet's `fixed` text, and not bytes whose last zeros count; and that the
 * batches have a category as plain text, though the schema has it as a dictionary. */
int csvjet_write_table_init(struct write_table *table, const struct ArrowSchema *schema,
                            const struct list *keys, bool is_from_reader, csvjet_error *error);

/* Keeps the choices. */
void csvjet_write_table_clear(struct write_table *table);

#endif
