/* A query as it was written, before any type is known. */
#ifndef CSVJET_QUERY_SQL_SYNTAX_H
#define CSVJET_QUERY_SQL_SYNTAX_H

#include "query/sql/terms.h"
#include "schema/schema.h"

struct clause {
    struct clause_item {
        uint32_t term;
        char *name; /* in select */
        bool is_descending;
    } * items;
    size_t count, capacity;
};

/* Starts as {0}, and points into the settings. */
struct syntax {
    struct term *terms;
    size_t term_count, term_capacity;
    struct clause select, where, group_by, sort_by;
    bool is_query; /* an option other than limit asks for a query */
    bool is_grouped, is_distinct;
};

/* The syntax is the caller's to free, even after a failure. */
int csvjet_syntax_parse(struct syntax *syntax, const struct settings *settings,
                        csvjet_error *error);
void csvjet_syntax_free(struct syntax *syntax);

/* Each takes ownership of the strings in its argument. NO_TERM or false if memory ran out. */
uint32_t csvjet_add_term(struct syntax *syntax, struct term term);
bool csvjet_add_item(struct clause *clause, struct clause_item item);

/* names.c: resolves each name to a column or an alias, and drops from the schema the columns that
 * the query does not use. */
int csvjet_resolve_names(struct syntax *syntax, struct schema *schema, struct input *inputs,
                         size_t input_count, csvjet_error *error);

#endif
