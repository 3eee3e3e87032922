/* The public calls of a reader. */
#include "config.h"

#include "api/reader.h"

#include <stdlib.h>

#include "api/cuda_table.h"
#include "api/cutting.h"
#include "api/profile.h"
#include "api/verdicts.h"
#include "arrow/structs.h"
#include "base/threads.h"
#include "device/batch.h"

const char *csvjet_version(void)
{
    return PACKAGE_VERSION;
}

/* To ignore one of these would give other rows than were asked for. */
static int refuse_keys_beside_sql(const struct settings *settings, csvjet_error *error)
{
    for (enum key key = KEY_SELECT; key <= KEY_DISTINCT; key++)
        if (settings->given[key])
            return fail_usage(error, "%s cannot be combined with sql; write it in the statement",
                              csvjet_key_info(key)->key);
    return 0;
}

int csvjet_parse_statement(csvjet_reader *reader, csvjet_error *error)
{
    const struct settings *settings = &reader->load.settings;
    struct statement *statement = &reader->statement;
    csvjet_statement_free(statement);
    *statement = (struct statement){0};
    if (!has_sql(reader))
        return csvjet_statement_of_keys(statement, settings, error);
    TRY(refuse_keys_beside_sql(settings, error));
    return csvjet_statement_parse(statement, settings->given[KEY_SQL], settings->limit, error);
}

static int set_up_load(csvjet_reader *reader, struct run *run, const csvjet_options *options,
                       csvjet_error *error)
{
    struct load *load = &reader->load;
    atomic_init(&reader->users, 1);
    load->run = run;
    reader->destination = TO_STREAM;
    TRY(csvjet_settings_parse(&load->settings, options, error));
    TRY(csvjet_parse_statement(reader, error));
    reader->querier = reader->statement.is_query ? reader : NULL;
    if (load->settings.explain && !reader->querier)
        return fail_usage(error, "explain needs a query: sql, or a key such as where");
    load->report = csvjet_report_new();
    return load->report ? 0 : fail_memory(error);
}

static void open_commons(struct load *load)
{
    csvjet_commons_init(&load->commons, &load->settings, &load->run->interrupted,
                        load->run->context->pool);
}

static int set_up(csvjet_reader *reader, const csvjet_options *options, csvjet_error *error)
{
    struct run *run = &reader->run;
    const struct settings *settings = &reader->load.settings;
    TRY(set_up_load(reader, run, options, error));
    run->report = reader->load.report;
    run->stages = csvjet_stages(settings->isa);
    if (!run->stages)
        return fail_usage(error, "isa: this processor lacks %s", settings->given[KEY_ISA]);
    TRY(csvjet_run_begin(run, settings, options, error));
    open_commons(&reader->load);
    return 0;
}

int csvjet_table_reader_new(csvjet_reader **out, csvjet_reader *query,
                            const csvjet_options *options, csvjet_error *error)
{
    csvjet_reader *table = *out = calloc(1, sizeof *table);
    if (!table)
        return fail_memory(error);
    table->is_table = true;
    TRY(set_up_load(table, &query->run, options, error));
    open_commons(&table->load);
    if (!table->querier && table->load.settings.limit == UNLIMITED)
        table->querier = query;
    return 0;
}

int csvjet_reader_new(csvjet_reader **reader, const csvjet_options *options, csvjet_error *error)
{
    if (!reader)
        return fail_usage(error, "csvjet_reader_new needs a place for the reader");
    *reader = calloc(1, sizeof **reader);
    int status = *reader ? set_up(*reader, options, error) : fail_memory(error);
    if (status) {
        csvjet_reader_close(*reader);
        *reader = NULL;
    }
    return status;
}

static bool has_read(csvjet_reader *reader)
{
    const csvjet_reader *table;
    for (size_t at = 0; (table = csvjet_next_load(reader, &at));)
        if (table->load.ledger.report)
            return true;
    return reader->querying.is_done;
}

/* Makes the stats and writes the rejects and the trace, once the load is over. */
static int write_files_once(csvjet_reader *reader, csvjet_error *error)
{
    const struct settings *settings = &reader->load.settings;
    if (reader->files_written || !has_read(reader))
        return 0;
    reader->files_written = true;
    if (settings->stats)
        csvjet_describe_stats(reader, &reader->load.report->stats);
    if (settings->rejects.data)
        TRY(csvjet_write_rejects(reader->load.report, settings->rejects.data, error));
    return settings->trace.data ? csvjet_write_trace(reader, error) : 0;
}

/* Ends a call whose work gave `status`, with the details in the reader's own error. */
static int conclude(csvjet_reader *reader, int status, csvjet_error *error)
{
    const int gathered = csvjet_gather_reports(reader, NULL);
    if (!status && (gathered || reader->load.report->notices.out_of_memory))
        status = fail_memory(&reader->error);
    if (status)
        csvjet_detach_output(reader);
    if (status == CSVJET_ERROR_DATA && !reader->has_sought_damage) {
        reader->has_sought_damage = true;
        csvjet_reader *table;
        for (size_t at = 0; (table = csvjet_next_load(reader, &at));)
            csvjet_blame_damage(&table->load, &reader->error);
    }
    /* After a data error, the bad records that led up to it are still worth writing. */
    if (status == CSVJET_ERROR_DATA)
        write_files_once(reader, NULL);
    else if (!status && reader->stage >= STAGE_ENDED)
        status = write_files_once(reader, &reader->error);
    reader->error.code = status;
    if (status && error)
        *error = reader->error;
    return status;
}

/* The opening checks of a public call. Fails if `out` is NULL, if the reader has failed or been
 * cancelled, or if it is past the stage `latest`. */
static int begin(csvjet_reader *reader, const void *out, enum stage latest, csvjet_error *error)
{
    if (!reader || !out)
        return fail_usage(error, "a reader or a place for the result is missing");
    if (reader->is_table)
        return fail_usage(error, "a table's reader only takes inputs; read its query's");
    if (!reader->error.code && atomic_load(&reader->run.cancelled))
        (void)fail_cancelled(&reader->error);
    if (reader->error.code)
        return conclude(reader, reader->error.code, error);
    return reader->stage > latest ? fail_usage(error, "the reader is used up") : 0;
}

int csvjet_reader_schema(csvjet_reader *reader, struct ArrowSchema *schema, csvjet_error *error)
{
    TRY(begin(reader, schema, STAGE_USED, error));
    TRY(conclude(reader, csvjet_begin_stream(reader, &reader->error), error));
    return csvjet_export_schema(schema, result_schema(reader), error);
}

int csvjet_reader_job(csvjet_reader *reader, const char **text, csvjet_error *error)
{
    TRY(begin(reader, text, STAGE_USED, error));
    if (has_sql(reader) || reader->load.settings.explain)
        return fail_usage(error, "a job describes one load, so it cannot be made with %s",
                          has_sql(reader) ? "sql" : "explain");
    reader->wants_only_types = true;
    const int status = csvjet_settle_types(reader, true, &reader->error);
    reader->wants_only_types = false;
    TRY(conclude(reader, status, error));
    if (!reader->job.size || reader->job.failed)
        TRY(csvjet_describe_job(reader, &reader->job, error));
    *text = reader->job.data;
    return 0;
}

static int next_batch(csvjet_reader *reader, struct ArrowArray *batch, csvjet_error *error)
{
    struct collector *streamed = &reader->streamed;
    const bool is_first = !reader->output;
    if (is_first) {
        csvjet_collector_init(streamed, reader->destination);
        reader->output = &streamed->consumer;
    }
    int status = csvjet_begin_stream(reader, error);
    if (!status && is_first) {
        status = csvjet_categories_start(&reader->categories, result_schema(reader), error);
        csvjet_collector_use_categories(streamed, &reader->categories);
    }
    while (!status && streamed->first == streamed->count && reader->stage < STAGE_ENDED)
        status = csvjet_advance(reader, error);
    const struct kept_batch *next = csvjet_collector_pop(streamed);
    if (next) {
        *batch = next->array;
        reader->holder = next->holder;
    }
    return status;
}

int csvjet_next_batch(csvjet_reader *reader, struct ArrowArray *batch, csvjet_error *error)
{
    if (batch)
        *batch = (struct ArrowArray){0};
    TRY(begin(reader, batch, STAGE_ENDED, error));
    int status = conclude(reader, next_batch(reader, batch, &reader->error), NULL);
    /* Rows that came with an error go first; the next call repeats the error. */
    return batch->release || !status ? 0 : conclude(reader, status, error);
}

int csvjet_reader_next(csvjet_reader *reader, struct ArrowArray *batch, csvjet_error *error)
{
    if (reader && reader->destination == TO_DEVICE && !reader->error.code)
        return fail_usage(error, "the reader is used up");
    return csvjet_next_cut_batch(reader, batch, error);
}

int csvjet_begin_whole(csvjet_reader *reader, const void *out, csvjet_error *error)
{
    TRY(begin(reader, out, STAGE_TYPED, error));
    return reader->has_stream ? fail_usage(error, "the reader is used up") : 0;
}

int csvjet_begin_inspection(csvjet_reader *reader, const char *verb, csvjet_error *error)
{
    TRY(csvjet_begin_whole(reader, reader, error));
    if (reader->load.settings.explain)
        return fail_usage(error, "explain reads no rows, so there is nothing to %s", verb);
    return 0;
}

int csvjet_share_with_stream(csvjet_reader *reader, const void *stream,
                             enum destination destination, csvjet_error *error)
{
    TRY(csvjet_begin_whole(reader, stream, error));
    atomic_fetch_add(&reader->users, 1);
    reader->has_stream = true;
    reader->destination = destination;
    return 0;
}

static int read_whole(csvjet_reader *reader, struct ArrowArrayStream *table, csvjet_error *error)
{
    int status = csvjet_load_table(reader, table, &reader->error);
    if (!status && table && reader->cuda &&
        (status = csvjet_complete_cuda_table(reader->cuda, table, &reader->error)))
        table->release(table);
    int concluded = conclude(reader, status, error);
    if (concluded && !status && table)
        table->release(table);
    return concluded;
}

int csvjet_reader_table(csvjet_reader *reader, struct ArrowArrayStream *table, csvjet_error *error)
{
    TRY(csvjet_begin_whole(reader, table, error));
    return read_whole(reader, table, error);
}

int csvjet_reader_check(csvjet_reader *reader, csvjet_error *error)
{
    TRY(csvjet_begin_inspection(reader, "check", error));
    return read_whole(reader, NULL, error);
}

int csvjet_reader_feed(csvjet_reader *reader, struct consumer *chain, csvjet_error *error)
{
    TRY(csvjet_begin_whole(reader, chain, error));
    reader->keeps_dialects |= reader->stage >= STAGE_TYPED;
    int status;
    do {
        reader->output = chain;
        status = csvjet_fill_output(reader, &reader->error);
        csvjet_detach_output(reader);
    } while (chain->may_start_over && csvjet_revise(reader, &status, &reader->error));
    reader->stage = STAGE_USED;
    return conclude(reader, status, error);
}

const csvjet_report *csvjet_reader_report(const csvjet_reader *reader)
{
    return reader ? reader->load.report : NULL;
}

size_t csvjet_reader_threads(const csvjet_reader *reader)
{
    return reader && reader->load.settings.threads ? reader->load.settings.threads
                                                   : csvjet_usable_cores();
}

void csvjet_reader_cancel(csvjet_reader *reader)
{
    if (reader)
        csvjet_run_cancel(reader->load.run);
}

void csvjet_reader_free(csvjet_reader *reader)
{
    if (!reader)
        return;
    struct load *load = &reader->load;
    csvjet_querying_free(&reader->querying);
    csvjet_end_pass(reader);
    csvjet_statement_free(&reader->statement);
    csvjet_prefix_close(&reader->sample);
    csvjet_profiler_free(reader->profiler);
    csvjet_verdicts_free(reader);
    struct input *input;
    for (size_t i = 0; (input = any_input(load, i)); i++) {
        csvjet_source_close(&input->source);
        csvjet_names_free(&input->names);
        csvjet_names_free(&input->notices.lines);
        csvjet_text_free(&input->witnesses);
        free(input->column_of_field);
    }
    free(load->inputs);
    free(load->skipped.items);
    csvjet_folder_keys_free(&load->keys);
    csvjet_commons_free(&load->commons);
    csvjet_names_free(&reader->search.notices.lines);
    csvjet_text_free(&reader->search.scopes);
    csvjet_schema_free(&load->schema);
    csvjet_settings_free(&load->settings);
    csvjet_cutter_clear(&reader->cutter);
    csvjet_collector_clear(&reader->streamed);
    csvjet_categories_free(&reader->categories);
    csvjet_run_end(&reader->run);
    csvjet_ledger_free(&reader->load.ledger);
    csvjet_report_free(reader->load.report);
    csvjet_text_free(&reader->job);
    free(reader);
}

void csvjet_reader_close(csvjet_reader *reader)
{
    if (!reader || reader->is_table || atomic_fetch_sub(&reader->users, 1) > 1)
        return;
    csvjet_detach_output(reader);
    /* A stream that was abandoned early may have rejected rows too, so report them. */
    if (reader->stage == STAGE_READING && !reader->error.code)
        write_files_once(reader, NULL);
    csvjet_querying_free(&reader->querying);
    csvjet_tables_free(&reader->tables);
    csvjet_reader_free(reader);
}

int csvjet_read_table(struct ArrowArrayStream *table, csvjet_report **report, const char *path,
                      const csvjet_options *options, csvjet_error *error)
{
    csvjet_reader *reader = NULL;
    if (report)
        *report = NULL;
    TRY(csvjet_reader_open(&reader, path, options, error));
    int status = csvjet_reader_table(reader, table, error);
    if (!status && report)
        *report = csvjet_report_share(reader->load.report);
    csvjet_reader_close(reader);
    return status;
}
