/* A whole query as it was written: SQL, or the query keys of one load. It is run in four stages:
 *
 *     csvjet_statement_parse     says which inputs it names
 *     csvjet_statement_resolve   given their columns' names, drops the columns that it does not use
 *     csvjet_query_build         given their types, sizes and samples, makes the plan (query.h)
 *     csvjet_execution_new       runs the plan, and asks for each input once (ops/execution.h)
 */
#ifndef CSVJET_QUERY_SQL_STATEMENT_H
#define CSVJET_QUERY_SQL_STATEMENT_H

#include "query/sql/syntax.h"

#define NO_TABLE UINT32_MAX

enum {
    /* These bound the depth of every recursion over a statement and its plan. */
    MOST_SELECTS = 512, /* counting each set operator as one */
    MOST_TABLES = 256,
    MOST_JOINED_TABLES = 64, /* in one FROM */
    MOST_SELECTED_COLUMNS = 1 << 22
};

struct clause {
    struct clause_item {
        uint32_t term;
        char *name;       /* the alias of a selected item, or NULL */
        unsigned repeats; /* the numbers that later items of its name have tried */
        bool is_descending;
        bool is_used; /* of a selected item, once resolved: something reads it */
    } * items;
    size_t count, capacity;
};

enum select_kind {
    SELECT_PLAIN,
    SELECT_UNION,
    SELECT_INTERSECT,
    SELECT_EXCEPT
};

/* One SELECT, or a set operator on two. The parser puts a plain `select *` round an operator that
 * has ORDER BY or LIMIT, and round whatever has its columns renamed. */
struct select {
    enum select_kind kind;
    uint32_t left, right; /* of an operator */
    struct term mention;  /* its keyword */
    bool is_distinct, is_grouped;
    uint32_t from;          /* or NO_TABLE */
    uint32_t where, having; /* or NO_TERM */
    struct clause items, group_by, sort_by;
    uint64_t limit;
    struct clause renames; /* new names for its first columns */

    /* Set by resolving, which also expands each `*`. An operator gets items with no terms. */
    bool is_resolved, is_used;
    struct names names; /* of the items; a repeated name gets a number, as in a header */
    size_t readers;     /* the tables in use that name it */
};

static inline struct select empty_select(void)
{
    return (struct select){
        .from = NO_TABLE, .where = NO_TERM, .having = NO_TERM, .limit = UNLIMITED};
}

enum table_kind {
    TABLE_INPUT,
    TABLE_SELECT, /* a subquery, or a table of WITH */
    TABLE_INNER_JOIN,
    TABLE_LEFT_JOIN,
    TABLE_FULL_JOIN,
    TABLE_RIGHT_JOIN
};

/* An item of FROM. A resolved TERM_COLUMN is column `a` of table `b`. */
struct table {
    enum table_kind kind;
    uint32_t source; /* the number of the input or the select */
    bool is_of_with;
    char *name;           /* that qualifies its columns, or NULL */
    uint32_t left, right; /* of a join */
    uint32_t condition;   /* or NO_TERM */
};

/* An input that is named several times is listed once. */
struct named_input {
    char *name;          /* NULL for the one input of the keys */
    bool is_path;        /* as in FROM 'orders.csv'; otherwise the caller has to know the name */
    bool is_quoted;      /* "Orders" matches exactly, and orders in any case */
    struct term mention; /* the first, for csvjet_fail_in_term */
};

/* Starts as {0}, and points into the text or the settings. */
struct statement {
    struct syntax syntax;
    bool is_query; /* false if no key other than limit asks for one */
    bool is_sql;
    struct select *selects;
    size_t select_count, select_capacity;
    uint32_t root;
    struct table *tables;
    size_t table_count, table_capacity;
    struct named_input *inputs;
    size_t input_count, input_capacity;
};

/* What is known of one of the named inputs. */
struct query_input {
    struct schema *schema; /* for a table in memory: names, and columns with DECLARED types */
    struct input *inputs;  /* a load's, whose column_of_field is kept in step; else NULL */
    size_t input_count;

    /* Only for building. */
    bool has_all_evidence;           /* inference has seen every row */
    uint64_t rows;                   /* an estimate; 0 if there is none, as for a pipe */
    const struct ArrowArray *sample; /* NULL, or a batch of some rows, with the schema's types */
};

/* The statement is the caller's to free, even after a failure. `limit` applies on top of any in the
 * SQL. */
int csvjet_statement_parse(struct statement *statement, const char *sql, uint64_t limit,
                           csvjet_error *error);
int csvjet_statement_of_keys(struct statement *statement, const struct settings *settings,
                             csvjet_error *error);
void csvjet_statement_free(struct statement *statement);

/* names.c: once for a statement. Resolves each name to a column or an alias, and narrows each
 * schema to the columns that are used, which may be none. */
int csvjet_statement_resolve(struct statement *statement, const struct query_input *inputs,
                             csvjet_error *error);

/* usage.c: the second half of that. */
int csvjet_drop_unused_columns(struct statement *statement, const struct query_input *inputs,
                               csvjet_error *error);

/* Whether a limit can end the reading. */
bool csvjet_stops_early(const struct statement *statement);

/* Whether the first row of the result waits for the last row of every input. */
bool csvjet_needs_all_rows(const struct statement *statement);

/* Each takes ownership of what its argument holds. False or NO_TABLE if memory ran out. */
bool csvjet_add_item(struct clause *clause, struct clause_item item);
bool csvjet_add_select(struct statement *statement, struct select *select);
uint32_t csvjet_add_table(struct statement *statement, struct table table);

void csvjet_clause_free(struct clause *clause);
void csvjet_select_free(struct select *select);

#endif
