#include "api/verdicts.h"

#include <stdlib.h>
#include <string.h>

#include "api/reader.h"
#include "base/crew.h"
#include "detect/detect.h"

enum {
    SMALL_INPUT_BYTES = 1 << 20
};

struct verdicts {
    struct pass_goal goal; /* of the running pass */
    uint64_t *ends;
    csvjet_verdict *items; /* by input, from the first pass that counts rows */
    csvjet_error error;    /* of the whole load */
};

bool csvjet_is_inputs_fault(const struct load *load, int status)
{
    return load->gives_verdicts && (status == CSVJET_ERROR_DATA || status == CSVJET_ERROR_IO);
}

/* An input keeps its first failure. */
static int note_failure(struct input *input, csvjet_error *error)
{
    if (input->failure)
        return 0;
    if (!(input->failure = calloc(1, sizeof *input->failure)))
        return fail_memory(error);
    input->failure->error = *error;
    return 0;
}

int csvjet_set_aside(struct load *load, struct input *input, int status, csvjet_error *error)
{
    if (!csvjet_is_inputs_fault(load, status))
        return status;
    TRY(note_failure(input, error));
    if (input->failure->is_set_aside)
        return 0;
    struct source *source = &input->source;
    const struct source empty = {.name = strdup(source->name),
                                 .commons = source->commons,
                                 .found_at = source->found_at,
                                 .is_found = source->is_found};
    if (!empty.name)
        return fail_memory(error);
    input->failure->is_set_aside = true;
    input->failure->source = *source;
    *source = empty;
    csvjet_source_from_memory(source, "", 0);
    TRY(csvjet_source_open(source, true, error));
    return csvjet_source_identify(source, NULL, error);
}

int csvjet_set_aside_detected(struct load *load, struct input *input, int status,
                              csvjet_error *error)
{
    if (!csvjet_is_inputs_fault(load, status))
        return status;
    TRY(csvjet_set_aside(load, input, status, error));
    csvjet_text_free(&input->witnesses);
    struct prefix prefix = {0};
    status = csvjet_detect_input(input, &prefix, &load->settings, true, error);
    csvjet_prefix_close(&prefix);
    input->text_size = 0;
    return csvjet_is_inputs_fault(load, status) ? 0 : status;
}

/* ---- While the inputs are read ---- */

void csvjet_verdicts_begin_pass(csvjet_reader *reader, const struct pass_goal *goal)
{
    struct verdicts *verdicts = reader->verdicts;
    struct load *load = &reader->load;
    if (!load->gives_verdicts)
        return;
    verdicts->goal = *goal;
    free(verdicts->items);
    verdicts->items = NULL;
    for (struct input *input = load->inputs; input < load->inputs + load->input_count; input++) {
        if (input->failure && !input->failure->is_set_aside) {
            free(input->failure);
            input->failure = NULL;
        }
    }
}

int csvjet_resume_after(struct pass **pass, struct load *load, struct pass_goal goal, size_t input,
                        uint64_t **ends, csvjet_error *error)
{
    csvjet_pass_stop(*pass);
    *pass = NULL;
    if (!*ends && !(*ends = malloc(load->input_count * sizeof **ends)))
        return fail_memory(error);
    for (size_t i = 0; i < load->input_count; i++)
        (*ends)[i] = i <= input ? 0 : goal.ends ? goal.ends[i] : UINT64_MAX;
    goal.ends = *ends;
    return csvjet_pass_start(pass, load, goal, error);
}

static int make_items(csvjet_reader *reader, csvjet_error *error)
{
    struct verdicts *verdicts = reader->verdicts;
    if (!verdicts->items)
        verdicts->items = calloc(reader->load.input_count + 1, sizeof *verdicts->items);
    return verdicts->items ? 0 : fail_memory(error);
}

int csvjet_judge_result(csvjet_reader *reader, const struct result *result, const uint64_t *before,
                        int status, csvjet_error *error)
{
    struct verdicts *verdicts = reader->verdicts;
    struct load *load = &reader->load;
    if (!load->gives_verdicts)
        return status;
    TRY(make_items(reader, error));
    const size_t input = result->input;
    csvjet_verdict *verdict = &verdicts->items[input];
    const uint64_t *counts = load->report->counts;
    verdict->kept += counts[CSVJET_ROWS_KEPT] - before[CSVJET_ROWS_KEPT];
    verdict->rejected += counts[CSVJET_ROWS_REJECTED] - before[CSVJET_ROWS_REJECTED];
    verdict->repaired += counts[CSVJET_ROWS_REPAIRED] - before[CSVJET_ROWS_REPAIRED];
    /* A query's step that has failed can take no more rows. */
    if (!csvjet_is_inputs_fault(load, status) || (reader->querier && !*error->file))
        return status;
    TRY(note_failure(&load->inputs[input], error));
    /* To start a pass takes time for each input, so the rest of a small one is only passed over. */
    const struct source *source = &load->inputs[input].source;
    if (!reader->querier && !result->status && result->sequel <= SEQUEL_OPEN_RECORD &&
        !source->is_pipe && source->raw_size <= SMALL_INPUT_BYTES)
        return 0;
    return csvjet_resume_after(&reader->pass, load, verdicts->goal, input, &verdicts->ends, error);
}

/* ---- The public call ---- */

/* If the load ends while its archives are opened, those have lost their names. */
static bool has_verdicts(const struct load *load, int status)
{
    for (size_t i = 0; i < load->input_count; i++)
        if (!load->inputs[i].source.name)
            return false;
    return status != CSVJET_ERROR_MEMORY && status != CSVJET_ERROR_CANCELLED;
}

/* Returns the error of the whole load, less what the verdicts account for. */
static int give_verdicts(csvjet_reader *reader, int status, csvjet_error *error)
{
    struct load *load = &reader->load;
    if (!has_verdicts(load, status)) {
        free(reader->verdicts->items);
        reader->verdicts->items = NULL;
        return status;
    }
    TRY(make_items(reader, error));
    size_t failures = 0;
    for (size_t i = 0; i < load->input_count; i++) {
        struct input *input = &load->inputs[i];
        csvjet_verdict *verdict = &reader->verdicts->items[i];
        verdict->name = input->source.name;
        verdict->origin = input->origin;
        verdict->was_read =
            !status &&
            (!load->ledger.is_full || (load->ledger.input != SIZE_MAX && i <= load->ledger.input));
        if (!input->failure)
            continue;
        const bool is_packed = input->source.compression || input->source.kind->stream;
        if (is_packed && input->failure->error.code == CSVJET_ERROR_DATA)
            csvjet_blame_damage(load, &input->failure->error);
        verdict->error = &input->failure->error;
        failures++;
    }
    /* With only empty inputs left, every column that the options name is missing. */
    const bool is_aftermath = failures && failures == load->input_count &&
                              (status == CSVJET_ERROR_USAGE || status == CSVJET_ERROR_DATA);
    return is_aftermath ? 0 : status;
}

static int check_each(csvjet_reader *reader, csvjet_error *error)
{
    TRY(csvjet_begin_inspection(reader, "check", error));
    struct verdicts *verdicts = reader->verdicts = calloc(1, sizeof *verdicts);
    if (!verdicts)
        return fail_memory(error);
    reader->load.gives_verdicts = !has_sql(reader);
    const int status = csvjet_reader_check(reader, &verdicts->error);
    verdicts->error.code = give_verdicts(reader, status, &verdicts->error);
    return 0;
}

int csvjet_reader_verdict(csvjet_reader *reader, size_t index, const csvjet_verdict **verdict,
                          csvjet_error *error)
{
    if (!reader || !verdict)
        return fail_usage(error, "csvjet_reader_verdict needs a reader and a place for the result");
    *verdict = NULL;
    if (!reader->verdicts)
        TRY(check_each(reader, error));
    const struct verdicts *verdicts = reader->verdicts;
    if (!verdicts->items || index >= reader->load.input_count)
        return status_of_task(verdicts->error.code, &verdicts->error, error);
    *verdict = &verdicts->items[index];
    return 0;
}

void csvjet_verdicts_free(csvjet_reader *reader)
{
    struct input *input;
    for (size_t i = 0; (input = any_input(&reader->load, i)); i++) {
        if (input->failure && input->failure->is_set_aside)
            csvjet_source_close(&input->failure->source);
        free(input->failure);
    }
    if (reader->verdicts) {
        free(reader->verdicts->ends);
        free(reader->verdicts->items);
    }
    free(reader->verdicts);
}
