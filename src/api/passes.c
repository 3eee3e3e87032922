/* The passes that a load takes over its input, and which of them infer types. */
#include <stdlib.h>
#include <string.h>

#include "api/reader.h"
#include "api/verdicts.h"
#include "detect/detect.h"
#include "detect/witnesses.h"

static bool wants_few_rows(const csvjet_reader *reader)
{
    const struct settings *settings = &reader->load.settings;
    return !reader->querier && settings->limit <= SAMPLE_RECORDS &&
           settings->on_error != ON_ERROR_SKIP;
}

/* In a query of several tables, the limit that spares one leaves the others to be read in full. */
static bool stops_early(const csvjet_reader *reader)
{
    const struct statement *statement = reader->querier ? &reader->querier->statement : NULL;
    return statement ? statement->input_count == 1 && csvjet_stops_early(statement)
                     : reader->load.settings.limit != UNLIMITED;
}

bool csvjet_infers_everything(const csvjet_reader *reader, bool is_stream)
{
    const struct load *load = &reader->load;
    if (stops_early(reader) || reader->sample_bytes)
        return false;
    if (load->settings.given[KEY_INFER_ROWS])
        return load->settings.infer_rows == UNLIMITED;
    for (size_t i = 0; is_stream && i < load->input_count; i++)
        if (load->inputs[i].source.is_pipe)
            return false;
    return true;
}

/* `goal` lacks what every pass that counts rows has in common. */
static int begin_counted_pass(csvjet_reader *reader, struct pass_goal goal, csvjet_error *error)
{
    struct load *load = &reader->load;
    TRY(csvjet_ledger_open(load, error));
    if (reader->querier) /* a query's limit counts result rows, not input rows */
        load->ledger.most_rows = UNLIMITED;
    goal.input_count = load->ledger.is_full ? 0 : load->input_count;
    goal.on_error = load->settings.on_error;
    goal.explains = true;
    goal.wants_few_rows = wants_few_rows(reader);
    reader->pass_consumer = goal.consumer;
    csvjet_verdicts_begin_pass(reader, &goal);
    return csvjet_pass_start(&reader->pass, load, goal, error);
}

int csvjet_begin_reading(csvjet_reader *reader, struct consumer *consumer, bool is_last,
                         csvjet_error *error)
{
    struct load *load = &reader->load;
    /* Lanes work ahead, so a pipe that follows a bad input may have to be read again. */
    for (size_t i = 1; load->gives_verdicts && i < load->input_count; i++)
        is_last &= !load->inputs[i].source.is_pipe;
    for (size_t i = 0; is_last && i < load->input_count; i++)
        load->inputs[i].source.is_recording = false;
    return begin_counted_pass(reader, (struct pass_goal){.consumer = consumer, .is_last = is_last},
                              error);
}

/* For a consumer that has replaced the chunk's rows by its own, as a filter does. The consumer says
 * where the load ends. Its rows cannot be cut at a bad record, so a chunk that fails commits
 * none. */
static int admit_and_commit(struct ledger *ledger, struct consumer *consumer, struct result *result,
                            csvjet_error *error)
{
    uint64_t rows_needed = UNLIMITED;
    if (!result->status)
        TRY(consumer->admit(consumer, &result->parcel, &rows_needed, error));
    if (rows_needed != UNLIMITED)
        ledger->most_rows = ledger->report->counts[CSVJET_ROWS_KEPT] + rows_needed;
    TRY(csvjet_ledger_enter(ledger, result, error));
    return csvjet_commit(consumer, &result->parcel, error);
}

static int enter_and_commit(struct ledger *ledger, struct consumer *consumer, struct result *result,
                            csvjet_error *error)
{
    if (consumer && consumer->admit)
        return admit_and_commit(ledger, consumer, result, error);
    const int status = csvjet_ledger_enter(ledger, result, error);
    csvjet_parcel_shorten(&result->parcel, result->rows_entered);
    TRY(csvjet_commit(consumer, &result->parcel, error));
    return status;
}

int csvjet_read_result(csvjet_reader *reader, struct result **result, csvjet_error *error)
{
    struct ledger *ledger = &reader->load.ledger;
    *result = NULL;
    if (!ledger->is_full)
        TRY(csvjet_pass_next(reader->pass, result, error));
    if (*result && reader->load.inputs[(*result)->input].failure)
        return 0;
    if (*result) {
        uint64_t before[COUNTER_COUNT];
        memcpy(before, ledger->report->counts, sizeof before);
        const int status = enter_and_commit(ledger, reader->pass_consumer, *result, error);
        return csvjet_judge_result(reader, *result, before, status, error);
    }
    csvjet_end_pass(reader);
    return csvjet_ledger_close(ledger, error);
}

int csvjet_read_to_end(csvjet_reader *reader, csvjet_error *error)
{
    struct result *result;
    do
        TRY(csvjet_read_result(reader, &result, error));
    while (result);
    return 0;
}

void csvjet_end_pass(csvjet_reader *reader)
{
    csvjet_pass_stop(reader->pass);
    reader->pass = NULL;
}

int csvjet_skim(struct load *load, const uint64_t *ends, csvjet_error *error)
{
    struct pass_goal goal = {.input_count = load->input_count,
                             .ends = ends,
                             .on_error = MAX(load->settings.on_error, ON_ERROR_SKIP),
                             .explains = true,
                             .is_rehearsal = true};
    struct pass *pass;
    struct result *result;
    int status;
    size_t input = SIZE_MAX;
    uint64_t line = 0, *later_ends = NULL;
    TRY(csvjet_pass_start(&pass, load, goal, error));
    while (!(status = csvjet_pass_next(pass, &result, error)) && result) {
        if (result->status) {
            *error = result->error;
            status = result->status;
        }
        if (result->input != input)
            line = load->inputs[input = result->input].data_line;
        csvjet_keep_witnesses(&load->inputs[input], result->bad_records.data,
                              status ? 0 : result->bad_records.size, line);
        line += result->line_ends;
        const bool is_stuck = result->sequel > SEQUEL_OPEN_RECORD;
        if (!status && is_stuck && load->gives_verdicts)
            status = csvjet_resume_after(&pass, load, goal, input, &later_ends, error);
        if (status || (is_stuck && !load->gives_verdicts))
            break;
    }
    csvjet_pass_stop(pass);
    free(later_ends);
    return status;
}

int csvjet_inference_ends(struct load *load, uint64_t **ends, csvjet_error *error)
{
    const struct settings *settings = &load->settings;
    *ends = calloc(load->input_count, sizeof **ends);
    int status = *ends ? 0 : fail_memory(error);
    for (size_t i = 0; !status && i < load->input_count; i++) {
        (*ends)[i] = settings->given[KEY_INFER_ROWS] ? UINT64_MAX : INFERENCE_BYTES;
        if (settings->infer_rows != UNLIMITED)
            status = csvjet_position_after_records(&load->inputs[i], settings, settings->infer_rows,
                                                   &(*ends)[i], error);
        if (csvjet_is_inputs_fault(load, status))
            status = 0; /* the pass that counts rows meets the same fault */
    }
    return status;
}

static int infer_from_starts(csvjet_reader *reader, csvjet_error *error)
{
    struct load *load = &reader->load;
    uint64_t *ends;
    int status = csvjet_inference_ends(load, &ends, error);
    for (size_t i = 0; !status && reader->sample_bytes && i < load->input_count; i++)
        ends[i] = load->inputs[i].data_start + reader->sample_bytes;
    /* A look at the first rows of a file on a server must not download megabytes for its types. */
    const bool is_glance = wants_few_rows(reader) && !load->settings.given[KEY_INFER_ROWS];
    for (size_t i = 0; !status && is_glance && i < load->input_count; i++)
        if (is_downloaded(&load->inputs[i].source))
            status = csvjet_position_after_records(&load->inputs[i], &load->settings,
                                                   load->settings.limit, &ends[i], error);
    if (!status)
        status = csvjet_skim(load, ends, error);
    free(ends);
    return status;
}

static int infer(csvjet_reader *reader, bool is_stream, csvjet_error *error)
{
    struct load *load = &reader->load;
    bool is_inferring = csvjet_schema_is_inferring(&load->schema);
    if (is_inferring && csvjet_infers_everything(reader, is_stream)) {
        TRY(begin_counted_pass(
            reader, (struct pass_goal){.is_rehearsal = !reader->wants_only_types}, error));
        TRY(csvjet_read_to_end(reader, error));
    } else if (is_inferring) {
        TRY(infer_from_starts(reader, error));
    }
    return 0;
}

void csvjet_accept_inferred_types(csvjet_reader *reader)
{
    csvjet_schema_freeze(&reader->load.schema);
    reader->has_all_evidence = true;
    reader->stage = STAGE_TYPED;
}

int csvjet_settle_load(csvjet_reader *reader, bool is_stream, csvjet_error *error)
{
    struct load *load = &reader->load;
    if (reader->stage >= STAGE_TYPED)
        return 0;
    TRY(infer(reader, is_stream, error));
    reader->has_all_evidence = csvjet_infers_everything(reader, is_stream);
    csvjet_note_types(&load->schema, NULL, &load->report->notices);
    csvjet_schema_freeze(&load->schema);
    reader->stage = STAGE_TYPED;
    return 0;
}

int csvjet_settle_types(csvjet_reader *reader, bool is_stream, csvjet_error *error)
{
    int status;
    if (reader->stage >= STAGE_TYPED)
        return 0;
    do {
        status = csvjet_prepare(reader, error);
        if (!status)
            status = csvjet_settle_load(reader, is_stream, error);
    } while (csvjet_revise(reader, &status, error));
    return status;
}
