/* Gives a query's execution its tables, one at a time, as it asks for them.
 *
 * As far as no row can yet reach the caller, the query runs on the samples' types, and the same
 * passes infer the real ones. If those differ, the query is planned and run again. */
#include "api/reader.h"

enum {
    /* After this many late changes of type, the remaining tables are inferred by passes of their
     * own. Starting over for each would take time quadratic in their number. */
    MOST_WRONG_GUESSES = 2
};

void csvjet_querying_stop(struct querying *querying)
{
    if (querying->scanned)
        csvjet_end_pass(querying->scanned);
    csvjet_feeder_free(querying->feeder);
    querying->scanned = NULL;
    querying->feeder = NULL;
    if (querying->execution)
        csvjet_execution_stop(querying->execution);
}

void csvjet_querying_free(struct querying *querying)
{
    csvjet_querying_stop(querying);
    csvjet_execution_free(querying->execution);
    csvjet_query_free(&querying->query);
    csvjet_schema_free(&querying->explanation);
    *querying = (struct querying){0};
}

/* ---- One step of the work ---- */

static int begin_scan(csvjet_reader *reader, csvjet_reader *table, struct consumer *chain,
                      csvjet_error *error)
{
    struct querying *querying = &reader->querying;
    struct run *run = reader->load.run;
    uint64_t others = 0;
    csvjet_reader *other;
    for (size_t at = 0; (other = csvjet_next_scanned(reader, &at));)
        others += other == table ? 0 : csvjet_likely_size(&other->load);
    run->bytes_in_earlier_loads = querying->bytes_scanned;
    run->bytes_in_other_loads = others;
    querying->scanned = table;
    return csvjet_begin_reading(table, chain, querying->is_typed, error);
}

static int scan_some(csvjet_reader *reader, csvjet_reader *table, struct consumer *chain,
                     csvjet_error *error)
{
    struct querying *querying = &reader->querying;
    struct result *result;
    if (!querying->scanned)
        TRY(begin_scan(reader, table, chain, error));
    TRY(csvjet_read_result(table, &result, error));
    if (result)
        return 0;
    querying->scanned = NULL;
    querying->has_fed_input = true;
    querying->bytes_scanned += csvjet_likely_size(&table->load);
    reader->load.run->bytes_in_earlier_loads = reader->load.run->bytes_in_other_loads = 0;
    /* A pass that a limit has ended has not seen all the evidence. */
    if (table->stage < STAGE_TYPED && !table->load.ledger.is_full)
        csvjet_accept_inferred_types(table);
    return 0;
}

static int feed_some(csvjet_reader *reader, struct held_table *table, struct consumer *chain,
                     csvjet_error *error)
{
    struct querying *querying = &reader->querying;
    struct run *run = reader->load.run;
    if (!querying->feeder)
        querying->feeder = csvjet_feeder_new(run, csvjet_run_row_memory(run),
                                             csvjet_held_table_producer(table), chain);
    if (!querying->feeder)
        return fail_memory(error);
    TRY(csvjet_feeder_step(querying->feeder, &querying->has_fed_input, error));
    if (querying->has_fed_input) {
        csvjet_feeder_free(querying->feeder);
        querying->feeder = NULL;
    }
    return 0;
}

static struct consumer *waiting_chain(const struct querying *querying, size_t *input)
{
    return querying->has_fed_input ? NULL : csvjet_execution_input(querying->execution, input);
}

static int step(csvjet_reader *reader, csvjet_error *error)
{
    struct querying *querying = &reader->querying;
    if (querying->output != reader->output)
        csvjet_execution_set_output(querying->execution, querying->output = reader->output);
    size_t input;
    struct consumer *chain = waiting_chain(querying, &input);
    if (!chain) {
        querying->has_fed_input = false;
        return csvjet_execution_advance(querying->execution, &querying->is_done, error);
    }
    const struct named_table table = csvjet_table_of(reader, input);
    return table.held ? feed_some(reader, table.held, chain, error)
                      : scan_some(reader, table.reader, chain, error);
}

/* ---- Until the types are final ---- */

static bool may_start_over(const csvjet_reader *reader)
{
    return reader->output && reader->output->may_start_over;
}

/* Whether the caller will get rows while there is still input to read. */
static bool is_stream(const csvjet_reader *reader)
{
    return !may_start_over(reader) && !csvjet_needs_all_rows(&reader->statement);
}

static bool has_guessed_types(csvjet_reader *reader)
{
    const csvjet_reader *table;
    for (size_t at = 0; (table = csvjet_next_scanned(reader, &at));)
        if (table->stage < STAGE_TYPED)
            return true;
    return false;
}

/* Unless `settles_all`, leaves out the tables whose types the query's own pass can infer. */
static int settle_tables(csvjet_reader *reader, bool settles_all, csvjet_error *error)
{
    csvjet_reader *table;
    for (size_t at = 0; (table = csvjet_next_scanned(reader, &at));)
        if (settles_all || !csvjet_schema_is_inferring(&table->load.schema) ||
            !csvjet_infers_everything(table, is_stream(reader)))
            TRY(csvjet_settle_load(table, is_stream(reader), error));
    if (!has_guessed_types(reader))
        reader->stage = MAX(reader->stage, STAGE_TYPED);
    return 0;
}

static int plan(csvjet_reader *reader, csvjet_error *error)
{
    csvjet_querying_free(&reader->querying);
    const int status = csvjet_plan_query(reader, error);
    if (status != CSVJET_ERROR_USAGE || !has_guessed_types(reader))
        return status;
    /* The query may yet be valid for the final types. */
    csvjet_querying_free(&reader->querying);
    TRY(settle_tables(reader, true, error));
    return csvjet_plan_query(reader, error);
}

/* An output that can start over may be given rows on a guess, but it may not be finished. */
static bool may_step_on_guess(const csvjet_reader *reader)
{
    const struct querying *querying = &reader->querying;
    size_t input;
    return csvjet_execution_is_before_output(querying->execution) ||
           (may_start_over(reader) && waiting_chain(querying, &input));
}

static int run_on_guess(csvjet_reader *reader, csvjet_error *error)
{
    const struct querying *querying = &reader->querying;
    while (has_guessed_types(reader) && csvjet_plan_holds(reader) && may_step_on_guess(reader)) {
        do
            TRY(step(reader, error));
        while (querying->scanned || querying->feeder);
    }
    return 0;
}

/* For an error that is the query's own, such as an overflow, and so names no file. It stands only
 * if the types that led to it are the final ones. */
static int confirm_error(csvjet_reader *reader, int status, csvjet_error *error)
{
    if ((status != CSVJET_ERROR_DATA && status != CSVJET_ERROR_USAGE) || error->file[0])
        return status;
    csvjet_querying_stop(&reader->querying);
    TRY(settle_tables(reader, true, error));
    return csvjet_plan_holds(reader) ? status : 0;
}

static int try_types(csvjet_reader *reader, csvjet_error *error)
{
    struct querying *querying = &reader->querying;
    TRY(plan(reader, error));
    TRY(csvjet_execution_new(&querying->execution, &querying->query, reader->load.run, error));
    querying->has_started_output = may_start_over(reader);
    if (querying->has_started_output)
        TRY(csvjet_start_output(reader, error));
    const int status = run_on_guess(reader, error);
    if (status)
        return confirm_error(reader, status, error);
    if (csvjet_plan_holds(reader))
        TRY(settle_tables(reader, true, error));
    querying->is_typed = csvjet_plan_holds(reader);
    return 0;
}

static int begin(csvjet_reader *reader, csvjet_error *error)
{
    TRY(csvjet_prepare(reader, error));
    if (reader->load.settings.explain) {
        TRY(plan(reader, error));
        return csvjet_begin_explaining(reader, error);
    }
    for (unsigned wrong_guesses = 0; !reader->querying.is_typed; wrong_guesses++) {
        TRY(settle_tables(reader, wrong_guesses >= MOST_WRONG_GUESSES, error));
        TRY(try_types(reader, error));
    }
    return csvjet_check_ordering(reader, error);
}

int csvjet_begin_query(csvjet_reader *reader, csvjet_error *error)
{
    if (reader->querying.is_typed)
        return 0;
    const bool may_revise = reader->stage < STAGE_TYPED;
    int status;
    do
        status = begin(reader, error);
    while (may_revise && csvjet_revise(reader, &status, error));
    return status;
}

/* ---- With the final types ---- */

int csvjet_advance_query(csvjet_reader *reader, bool *is_done, csvjet_error *error)
{
    struct querying *querying = &reader->querying;
    const int status =
        querying->execution ? step(reader, error) : csvjet_give_explanation(reader, error);
    *is_done = querying->is_done;
    return status;
}

/* Groupings, sorts and the builds of joins hand nothing out. So whatever the output, that part of
 * the work can start over under a better dialect. */
static int run_up_to_output(csvjet_reader *reader, csvjet_error *error)
{
    const struct querying *querying = &reader->querying;
    int status;
    do {
        status = csvjet_begin_query(reader, error);
        while (!status && querying->execution &&
               csvjet_execution_is_before_output(querying->execution))
            status = step(reader, error);
    } while (csvjet_revise(reader, &status, error));
    return status;
}

int csvjet_run_query(csvjet_reader *reader, csvjet_error *error)
{
    TRY(run_up_to_output(reader, error));
    if (!reader->querying.has_started_output)
        TRY(csvjet_start_output(reader, error));
    for (bool is_done = false; !is_done;)
        TRY(csvjet_advance_query(reader, &is_done, error));
    return 0;
}
