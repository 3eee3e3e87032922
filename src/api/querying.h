/* The driver of a reader's query, whether that is SQL over many tables or the keys of one load. */
#ifndef CSVJET_API_QUERYING_H
#define CSVJET_API_QUERYING_H

#include "load/feeder.h"
#include "query/ops/execution.h"

/* Starts as {0}, and is made anew for each attempt at the query. */
struct querying {
    struct query query;
    struct execution *execution; /* NULL until there is a plan, and under explain */
    struct schema explanation;   /* the result's schema under explain */
    struct consumer *output;     /* that the execution knows */

    /* What is giving rows to the execution, if anything: a load's pass, or a held table. */
    csvjet_reader *scanned;
    struct feeder *feeder;
    bool has_fed_input; /* the waiting chain has all its rows, so the execution must advance */
    uint64_t bytes_scanned;

    bool has_started_output;
    bool is_typed; /* the plan is for the final types */
    bool is_done;
};

/* querying.c */

/* Makes the types final, and plans the query. This may already do much of the query's work, where
 * types can be inferred in the same passes: see `start` in load/consumer.h. */
int csvjet_begin_query(csvjet_reader *reader, csvjet_error *error);

/* Does some of the query's work, which gives the reader's output at most one parcel. */
int csvjet_advance_query(csvjet_reader *reader, bool *is_done, csvjet_error *error);

/* All the work for the reader's output, in place of those two. */
int csvjet_run_query(csvjet_reader *reader, csvjet_error *error);

/* Ends the query's threads. After that it can only be freed. */
void csvjet_querying_stop(struct querying *querying);
void csvjet_querying_free(struct querying *querying);

/* planning.c */

/* Gives the statement's names their meaning, and drops the columns that it does not use. */
int csvjet_resolve_query(csvjet_reader *reader, csvjet_error *error);

/* Builds `reader->querying.query` for the types as they now are. */
int csvjet_plan_query(csvjet_reader *reader, csvjet_error *error);

/* Whether no table's types have changed since then. */
bool csvjet_plan_holds(csvjet_reader *reader);

/* The bytes of text in a load, as far as is known before it is read. */
uint64_t csvjet_likely_size(const struct load *load);

/* explaining.c: the plan as the result. The first makes its schema, and the second gives the
 * reader's output its rows, and finishes it. */
int csvjet_begin_explaining(csvjet_reader *reader, csvjet_error *error);
int csvjet_give_explanation(csvjet_reader *reader, csvjet_error *error);

/* ordering.c: once the types are final, fails if the plan orders a column that is mostly numbers or
 * dates but stayed text. It makes the plan if there is none. */
int csvjet_check_ordering(csvjet_reader *reader, csvjet_error *error);

#endif
