/* The terms of a query as it was written, before any type is known. */
#ifndef CSVJET_QUERY_SQL_SYNTAX_H
#define CSVJET_QUERY_SQL_SYNTAX_H

#include "query/sql/terms.h"
#include "schema/schema.h"

/* Starts as {0}, and points into the query's text. */
struct syntax {
    struct term *terms;
    size_t term_count, term_capacity;
    bool is_grouped; /* the select that is being parsed has an aggregate */
};

/* Takes ownership of the term's strings. NO_TERM if memory ran out. */
uint32_t csvjet_add_term(struct syntax *syntax, struct term term);
void csvjet_syntax_free(struct syntax *syntax);

/* Some terms, by their indexes. Starts as {0}, and the caller frees `items`. */
struct term_list {
    uint32_t *items;
    size_t count, capacity;
};

/* Appends `root` and the terms within it, operands first, but none that is within a subquery. It
 * leaves out those for which `is_listed` is set, and sets that for the others. False if memory ran
 * out. */
bool csvjet_list_terms(const struct syntax *syntax, uint32_t root, bool *is_listed,
                       struct term_list *list);

/* For qsort, on uint32_t. */
int csvjet_compare_indexes(const void *a, const void *b);

#endif
