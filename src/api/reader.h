/* The inside of a reader. The `error` of the functions here must not be NULL, and is usually the
 * reader's own. */
#ifndef CSVJET_API_READER_H
#define CSVJET_API_READER_H

#include "api/collector.h"
#include "api/finding.h"
#include "api/querying.h"
#include "api/tables.h"
#include "arrow/cutter.h"
#include "base/atomic_file.h"
#include "detect/prefix.h"
#include "load/ledger.h"

enum stage {
    STAGE_ADDING,   /* inputs may still be added */
    STAGE_PREPARED, /* the columns are known */
    STAGE_TYPED,    /* and their types are final */
    STAGE_READING,
    STAGE_ENDED, /* every batch has been handed out */
    STAGE_USED   /* a table or a check has used the reader up */
};

/* A reader with SQL has no inputs of its own. Each of its tables is another reader, which it owns
 * and drives, and whose `load.run` is the query's. */
struct csvjet_reader {
    atomic_size_t users;
    struct run run; /* unused in a table */
    struct load load;
    size_t input_capacity;
    struct input_search search;
    enum stage stage;
    struct pass *pass;
    struct consumer *pass_consumer; /* the head of the running pass's chain, or NULL */
    struct consumer *output;        /* gets the result; NULL until a call has asked for one */
    struct collector streamed;      /* the output of a stream */
    struct categories categories;   /* of a table or a stream */
    struct cutter cutter;           /* what follows that output, if its batches are cut anew */
    struct profiler *profiler;      /* these two are NULL until their calls are made */
    struct verdicts *verdicts;
    struct statement statement;
    struct querying querying;
    struct tables tables;
    /* The reader whose query gets this load's rows: this one for the keys; NULL for a plain load.
     */
    csvjet_reader *querier;
    bool is_table;
    bool shares_types, shares_defaults; /* those options are the query's, for all its tables */
    /* Of the table that the rows are added to; or NULL. */
    const struct kept_columns *kept_columns;
    /* Between the two halves of preparing: the start of an input, and that input or NULL. */
    struct prefix sample;
    const struct input *sampled;
    enum destination destination; /* of a stream's batches */
    struct cuda_request *cuda;    /* during csvjet_reader_cuda_table */
    size_t holder; /* the `device` number of the worker that holds the latest batch */
    bool has_stream, files_written;
    unsigned revisions; /* how often the load has started over; see revise.c */
    /* The dialects may not be revised, since the caller or the readers of ranges rely on them. */
    bool keeps_dialects;
    bool has_sought_damage;
    bool wants_only_types; /* the running call reads no rows afterwards */
    bool has_all_evidence; /* inference has seen every row */
    /* If not 0, inference sees only the records that start in so many bytes of each input. Unlike
     * infer-rows, that needs no walk through them on one thread. */
    uint64_t sample_bytes;
    struct text job;
    struct atomic_file written; /* by csvjet_reader_write, where a signal handler can reach it */
    csvjet_error error;         /* once its code is set, every call repeats it */
};

static inline const struct schema *result_schema(const csvjet_reader *reader)
{
    return reader->load.settings.explain ? &reader->querying.explanation
           : reader->statement.is_query  ? &reader->querying.query.result
                                         : &reader->load.schema;
}

static inline bool has_sql(const csvjet_reader *reader)
{
    return reader->load.settings.given[KEY_SQL] && !reader->is_table;
}

/* reader.c: a reader for one of a query's tables. Free it even after a failure. */
int csvjet_table_reader_new(csvjet_reader **table, csvjet_reader *query,
                            const csvjet_options *options, csvjet_error *error);

/* reader.c: frees all but a reader's tables. NULL is ignored. */
void csvjet_reader_free(csvjet_reader *reader);

/* reader.c: parses the reader's SQL or its keys, in place of any earlier statement. */
int csvjet_parse_statement(csvjet_reader *reader, csvjet_error *error);

/* inputs.c: the first makes room for one more input, and gives its source, which has only its name
 * so far. The second counts the input if giving its source a kind went well. */
int csvjet_begin_input(csvjet_reader *reader, const char *name, struct source **source,
                       csvjet_error *error);
int csvjet_end_input(csvjet_reader *reader, struct source *source, int status);

/* partitions.c: finds the keys of key=value folders, and skips the inputs that the load need not
 * read. Call it before the inputs are opened, and with `is_final` once archives have given way to
 * their members. */
int csvjet_apply_partitions(struct load *load, bool is_final, csvjet_error *error);
/* Once the inputs are detected: whether any has a column of a key's name. */
bool csvjet_files_repeat_keys(const struct load *load);

/* prepare.c: starts the time of the stats and the trace, unless it is running. */
void csvjet_start_clock(csvjet_reader *reader);

/* prepare.c: detection for every input, and the first schema. */
int csvjet_prepare(csvjet_reader *reader, csvjet_error *error);

/* shared_columns.c: the first makes the load's schema from its inputs' names. The second is for a
 * reader with SQL, once its tables have theirs. */
int csvjet_bind_columns(csvjet_reader *reader, csvjet_error *error);
int csvjet_check_shared_columns(csvjet_reader *reader, csvjet_error *error);

/* revise.c: call this after an attempt at the load that ended with `*status`, and that has handed
 * nothing to the caller. True if the attempt's bad records have changed the guess at a dialect, so
 * that the load must start again from csvjet_prepare. */
bool csvjet_revise(csvjet_reader *reader, int *status, csvjet_error *error);

/* passes.c */

/* A pass that keeps no rows, up to `ends` if that is not NULL. It only gathers evidence about
 * types, and witnesses: samples of bad records, from which detection may revise a dialect. Bad
 * input is left for the real pass to report, since that pass may stop before reaching it. */
int csvjet_skim(struct load *load, const uint64_t *ends, csvjet_error *error);

/* Whether types are inferred from all of the input, by a pass that also reports its errors. */
bool csvjet_infers_everything(const csvjet_reader *reader, bool is_stream);

/* For when types are not inferred from everything: sets, for each input, the position before which
 * a record must start to count for inference. The caller frees `*ends`, even after a failure. */
int csvjet_inference_ends(struct load *load, uint64_t **ends, csvjet_error *error);

/* Makes the types final, after a pass that has read all the input for its rows. */
void csvjet_accept_inferred_types(csvjet_reader *reader);

/* Makes a prepared load's types final, by a pass of their own if need be. */
int csvjet_settle_load(csvjet_reader *reader, bool is_stream, csvjet_error *error);

/* The same from any stage, and again if that revises a dialect. Not for a reader with SQL. */
int csvjet_settle_types(csvjet_reader *reader, bool is_stream, csvjet_error *error);

/* A pass whose results go through the ledger, and then to `consumer`, which may be NULL. Unless
 * `is_last`, pipes are recorded for another pass. */
int csvjet_begin_reading(csvjet_reader *reader, struct consumer *consumer, bool is_last,
                         csvjet_error *error);

/* Takes the pass's next result, enters it in the ledger, commits it, and sets `*result` to it. At
 * the end, sets `*result` to NULL and stops the pass. If a bad record fails the load, the rows
 * before it are still committed. */
int csvjet_read_result(csvjet_reader *reader, struct result **result, csvjet_error *error);

/* Calls csvjet_read_result until no result is left. */
int csvjet_read_to_end(csvjet_reader *reader, csvjet_error *error);

/* Stops the pass, if there is one. */
void csvjet_end_pass(csvjet_reader *reader);

/* output.c */

/* Makes the types of the result final, as they must be before a stream's first batch. */
int csvjet_begin_stream(csvjet_reader *reader, csvjet_error *error);

/* After csvjet_begin_stream: does some work, which commits at most one parcel to the reader's
 * output. The stage becomes STAGE_ENDED once the output is finished. */
int csvjet_advance(csvjet_reader *reader, csvjet_error *error);

/* Tells the output, if there is one, that the result has a schema. */
int csvjet_start_output(csvjet_reader *reader, csvjet_error *error);

/* All the work for the output, in place of csvjet_begin_stream and csvjet_advance. */
int csvjet_fill_output(csvjet_reader *reader, csvjet_error *error);

/* Ends all the threads that use the output, so that its owner may free it. */
void csvjet_detach_output(csvjet_reader *reader);

/* table.c: reads everything into `table`; if that is NULL, only checks the input. It uses the
 * reader up. */
int csvjet_load_table(csvjet_reader *reader, struct ArrowArrayStream *table, csvjet_error *error);

/* reader.c: csvjet_reader_next for any destination; and the call by which a stream takes over a
 * reader, and adds a reference to it. */
int csvjet_next_batch(csvjet_reader *reader, struct ArrowArray *batch, csvjet_error *error);
int csvjet_share_with_stream(csvjet_reader *reader, const void *stream,
                             enum destination destination, csvjet_error *error);

/* reader.c: the opening checks of a public call that reads everything. `out` is that call's place
 * for its result, and must not be NULL. */
int csvjet_begin_whole(csvjet_reader *reader, const void *out, csvjet_error *error);

/* reader.c: the same for a call that only inspects the rows, such as to "check" them. It refuses
 * `explain`, under which an unread file would pass as good. */
int csvjet_begin_inspection(csvjet_reader *reader, const char *verb, csvjet_error *error);

/* reader.c: gives all the batches to a chain of consumers, combines and finishes the chain, and
 * uses the reader up. The chain's owner must then free its per-thread states. Unlike the others
 * here, this acts as a public call: `error` is the caller's, and csvjet_reader_schema may have come
 * before it. */
int csvjet_reader_feed(csvjet_reader *reader, struct consumer *chain, csvjet_error *error);

/* stats.c */
void csvjet_describe_stats(const csvjet_reader *reader, struct text *out);
int csvjet_write_trace(const csvjet_reader *reader, csvjet_error *error);

/* job.c */
int csvjet_describe_job(const csvjet_reader *reader, struct text *job, csvjet_error *error);

/* damage.c: if the input that a data error names is corrupt, makes that the error. No pass may be
 * running. */
void csvjet_blame_damage(struct load *load, csvjet_error *error);

#endif
