/* Starts a load over when a late record has shown that an input's dialect was guessed wrongly. */
#include <stdlib.h>
#include <string.h>

#include "api/reader.h"
#include "api/verdicts.h"
#include "detect/detect.h"

enum {
    MOST_REVISIONS = 8
};

static bool can_be_read_again(const struct load *load)
{
    for (size_t i = 0; i < load->input_count; i++)
        if (load->inputs[i].source.is_pipe && !load->inputs[i].source.is_recording)
            return false;
    return true;
}

static int detect_again(struct input *input, const struct settings *settings, bool *has_changed,
                        csvjet_error *error)
{
    const struct input before = *input;
    struct prefix prefix = {0};
    input->has_new_witness = false;
    const int status = input->witnesses.failed
                           ? fail_memory(error)
                           : csvjet_detect_input(input, &prefix, settings, true, error);
    csvjet_prefix_close(&prefix);
    *has_changed |= memcmp(&input->dialect, &before.dialect, sizeof before.dialect) != 0 ||
                    input->names.count != before.names.count ||
                    input->data_start != before.data_start;
    return status;
}

static void forget_load(csvjet_reader *reader)
{
    struct load *load = &reader->load;
    csvjet_schema_free(&load->schema);
    csvjet_names_free(&reader->load.report->notices.lines);
    csvjet_names_free(&reader->load.report->columns);
    load->schema = (struct schema){0};
    for (struct input *input = load->inputs; input < load->inputs + load->input_count; input++) {
        free(input->column_of_field);
        input->column_of_field = NULL;
        input->saw_stray_text = input->has_new_witness = false;
    }
    reader->has_all_evidence = false;
    reader->stage = STAGE_ADDING;
    reader->revisions++;
}

/* A query has narrowed every table's schema by its statement, so they all start over together. */
static int forget_all(csvjet_reader *reader, csvjet_error *error)
{
    csvjet_querying_free(&reader->querying);
    csvjet_reader *table;
    for (size_t at = 0; (table = csvjet_next_scanned(reader, &at));)
        forget_load(table);
    if (has_sql(reader))
        forget_load(reader);
    return csvjet_parse_statement(reader, error);
}

/* Sets `*changed` to a load whose dialect has changed, if any has. */
static int detect_all_again(csvjet_reader *reader, struct load **changed, csvjet_error *error)
{
    csvjet_reader *table;
    for (size_t at = 0; (table = csvjet_next_scanned(reader, &at));) {
        struct load *load = &table->load;
        bool has_changed = false;
        for (struct input *input = load->inputs; input < load->inputs + load->input_count;
             input++) {
            const int status = input->has_new_witness
                                   ? detect_again(input, &load->settings, &has_changed, error)
                                   : 0;
            TRY(csvjet_set_aside_detected(load, input, status, error));
            has_changed |= status != 0;
        }
        *changed = has_changed ? load : *changed;
    }
    return 0;
}

static int revise(csvjet_reader *reader, bool has_failed, struct load **changed,
                  csvjet_error *error)
{
    TRY(detect_all_again(reader, changed, error));
    if (!*changed)
        return 0;
    TRY(forget_all(reader, error));
    /* Later inputs may need the same revision. Skim them all now, since starting over once for each
     * would take time quadratic in their number. */
    if (has_failed && (*changed)->input_count > 1) {
        TRY(csvjet_prepare(reader, error));
        TRY(csvjet_skim(*changed, NULL, error));
        TRY(forget_all(reader, error));
    }
    return 0;
}

bool csvjet_revise(csvjet_reader *reader, int *status, csvjet_error *error)
{
    if ((*status && *status != CSVJET_ERROR_DATA) || reader->keeps_dialects ||
        reader->revisions >= MOST_REVISIONS)
        return false;
    bool can_start_over = true;
    csvjet_reader *table;
    for (size_t at = 0; (table = csvjet_next_scanned(reader, &at));) {
        csvjet_end_pass(table);
        can_start_over &= can_be_read_again(&table->load);
    }
    struct load *changed = NULL;
    const int own = can_start_over ? revise(reader, *status, &changed, error) : 0;
    if (own)
        *status = own;
    return changed && !own;
}
