/* Folds the ranges' summaries in file order. A summary rests on two assumptions: its guess at the
 * automaton's start state, and that the load does not end within its range, by a limit or an error.
 * Both are checked here, and a range whose assumption was wrong is sent back with the true values,
 * to be summarised again. Effects depend on neither assumption, so one round corrects every start
 * state; finding where the load ends can take one more. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "api/ranges/ranges.h"

struct fold {
    struct load *load;
    uint64_t table;   /* the table's fingerprint */
    size_t unsettled; /* the ranges so far that need a summary */

    /* Where the next range must begin. */
    size_t input;
    struct identity identity;
    uint64_t position;

    struct legacy legacy;
    uint64_t next_record; /* in the text */
    bool knows_state;
    /* By field: 0 until the load's first value is met; then SAW_VALUE, and the `watched` bits that
     * follow from that value. */
    uint32_t *first_watches;
};

static int open_input(struct fold *fold, size_t index, csvjet_error *error)
{
    fold->input = index;
    if (index == fold->load->input_count)
        return 0;
    const struct input *input = &fold->load->inputs[index];
    fold->position = 0;
    fold->legacy = (struct legacy){.state = AT_RECORD_START,
                                   .rows = fold->legacy.rows,
                                   .bad_records = fold->legacy.bad_records};
    fold->next_record = input->data_start;
    fold->knows_state = true;
    return csvjet_identify_input(input, &fold->identity, error);
}

static int fail_gap(const struct fold *fold, uint64_t end, csvjet_error *error)
{
    return fail_in(error, CSVJET_ERROR_USAGE, fold->load->inputs[fold->input].source.name,
                   "the bytes from %" PRIu64 " to %" PRIu64
                   " are in no range, or the ranges are out of order",
                   fold->position, end);
}

static int move_to_input(struct fold *fold, uint64_t input, csvjet_error *error)
{
    while (fold->input < input) {
        if (fold->position < fold->identity.size)
            return fail_gap(fold, fold->identity.size, error);
        TRY(open_input(fold, fold->input + 1, error));
    }
    return 0;
}

static int check_place(struct fold *fold, const struct range_summary *summary, csvjet_error *error)
{
    const struct summary_head *head = &summary->head;
    const struct load *load = fold->load;
    TRY(csvjet_check_options(&load->settings, summary, error));
    if (head->input >= load->input_count)
        return fail_usage(error, "the range was cut by a reader with more inputs");
    const struct input *input = &load->inputs[head->input];
    TRY(move_to_input(fold, head->input, error));
    if (head->input == fold->input)
        TRY(csvjet_check_input(input, fold->identity, summary, error));
    if (head->table != fold->table || head->field_count != load->schema.fields.count)
        return fail_usage(error, "the range was cut by a reader with other inputs or columns");
    if (head->input < fold->input || head->begin < fold->position)
        return fail_in(error, CSVJET_ERROR_USAGE, input->source.name,
                       "the range from byte %" PRIu64 " overlaps another, or is out of order",
                       head->begin);
    return head->begin > fold->position ? fail_gap(fold, head->begin, error) : 0;
}

static bool ends_load(const struct fold *fold, const struct sighted *sighted)
{
    const struct settings *settings = &fold->load->settings;
    return sighted->failed || sighted->rows >= settings->limit - fold->legacy.rows ||
           sighted->rejected + sighted->repaired > settings->max_errors - fold->legacy.bad_records;
}

/* Whether the range needs a summary, given what the fold knows so far. */
static bool review(const struct fold *fold, struct summary_head *head)
{
    bool is_first_unsettled = !fold->unsettled;
    if (is_first_unsettled && fold->legacy.rows == fold->load->settings.limit) {
        head->legacy = fold->legacy;
        head->sighted = (struct sighted){0};
        return false;
    }
    if (head->stage == RANGE_CUT || !fold->knows_state)
        return head->stage < RANGE_SUMMARISED;
    bool is_stale = head->stage == RANGE_STALE || head->legacy.state != fold->legacy.state ||
                    (is_first_unsettled && !head->is_placed && ends_load(fold, &head->sighted));
    head->legacy = fold->legacy;
    if (is_stale) {
        head->stage = RANGE_STALE;
        head->is_placed = is_first_unsettled;
    }
    return is_stale;
}

/* For a column that had only nulls in the sample, each range counted the values that are unlike its
 * own first value. If that value is unlike the first of the whole load, the range must count again.
 * Returns whether the range needs a summary. */
static bool review_watches(struct fold *fold, struct range_summary *summary, bool needs_summary)
{
    bool differs = false;
    for (size_t i = 0; i < summary->head.field_count; i++) {
        struct field_summary *field = &summary->fields[i];
        const uint32_t watched = fold->first_watches[i] & ~(uint32_t)SAW_VALUE;
        const bool has_value =
            !needs_summary && (field->evidence & SAW_VALUE) && summary->head.sighted.size;
        if (field->sample_evidence & SAW_VALUE)
            continue;
        if (has_value && !fold->first_watches[i] && !fold->unsettled)
            fold->first_watches[i] = (uint32_t)field->watched | SAW_VALUE;
        differs |= has_value && watched && watched != field->watched;
        if (needs_summary || watched)
            field->watched = watched;
    }
    if (differs) {
        summary->head.stage = RANGE_STALE;
        summary->head.is_placed = !fold->unsettled;
    }
    return needs_summary || differs;
}

static int pass_over(struct fold *fold, const struct summary_head *head, bool needs_summary,
                     csvjet_error *error)
{
    const struct sighted *sighted = &head->sighted;
    struct legacy *legacy = &fold->legacy;
    fold->position = head->end;
    fold->unsettled += needs_summary;
    fold->knows_state &= head->stage != RANGE_CUT;
    legacy->state = for_state(head->effect, (uint32_t)legacy->state);
    if (fold->unsettled || !sighted->size)
        return 0;
    if (sighted->start != fold->next_record)
        return fail_in(error, CSVJET_ERROR_IO, fold->load->inputs[fold->input].source.name,
                       "the input changed while it was summarised");
    fold->next_record += sighted->size;
    legacy->lines += sighted->line_ends;
    legacy->rows += sighted->rows;
    legacy->bad_records += sighted->rejected + sighted->repaired;
    return 0;
}

static int fold_range(struct fold *fold, csvjet_range *range, struct range_summary *summary,
                      csvjet_error *error)
{
    struct summary_head *head = &summary->head;
    TRY(check_place(fold, summary, error));
    *range = (csvjet_range){.data = range->data,
                            .size = range->size,
                            .input = (size_t)head->input,
                            .begin = head->begin,
                            .end = head->end,
                            .needs_summary = review_watches(fold, summary, review(fold, head))};
    return pass_over(fold, head, range->needs_summary, error);
}

/* If the sample had only nulls, the first range with a value decides what counts as a misfit. */
static void agree_on_watch(struct schema_column *column, const struct field_summary *field)
{
    if ((field->evidence & SAW_VALUE) && awaits_first_value(column)) {
        column->watched = (uint32_t)field->watched;
        column->family = column->watched & ALL_FAMILIES;
    }
}

/* Enters the range as if it were one chunk, so that the ledger gives the usual notices. */
static int enter_range(csvjet_reader *reader, const struct range_summary *summary,
                       csvjet_error *error)
{
    const struct sighted *sighted = &summary->head.sighted;
    struct schema *schema = &reader->load.schema;
    struct result result = {.input = (size_t)summary->head.input,
                            .size = sighted->size,
                            .rows = sighted->rows,
                            .line_ends = sighted->line_ends,
                            .stray_text_line = sighted->stray_text_line,
                            .has_stray_text = sighted->has_stray_text,
                            .saw_empty_line = sighted->saw_empty_line,
                            .saw_dump_escapes = sighted->saw_dump_escapes};
    for (size_t i = 0; sighted->size && i < schema->fields.count; i++) {
        const struct field_summary *field = &summary->fields[i];
        size_t column = column_of(schema, i);
        if (column == NOT_FOUND)
            continue;
        agree_on_watch(&schema->columns[column], field);
        csvjet_schema_learn(schema, column, &reader->load.inputs[result.input], field->evidence);
        struct remark remark = {.column = (uint32_t)column,
                                .first_misfit_line = field->first_misfit_line,
                                .out_of_range = field->out_of_range};
        memcpy(remark.first_misfit, field->first_misfit, sizeof remark.first_misfit - 1);
        /* A chunk's count has 32 bits, and a range's may need more. */
        for (uint64_t left = field->misfits; left || remark.out_of_range; left -= remark.misfits) {
            remark.misfits = (uint32_t)MIN(left, UINT32_MAX);
            csvjet_text_append(&result.remarks, &remark, sizeof remark);
            remark.out_of_range = false;
        }
    }
    reader->run.report->counts[CSVJET_ROWS_REJECTED] += sighted->rejected;
    reader->run.report->counts[CSVJET_ROWS_REPAIRED] += sighted->repaired;
    int status = result.remarks.failed ? fail_memory(error)
                                       : csvjet_ledger_enter(&reader->load.ledger, &result, error);
    csvjet_text_free(&result.remarks);
    return status;
}

static void make_ready(const struct schema *schema, csvjet_range *range,
                       struct range_summary *summary)
{
    const struct sighted *sighted = &summary->head.sighted;
    for (size_t i = 0; i < schema->fields.count; i++) {
        size_t column = column_of(schema, i);
        if (column != NOT_FOUND)
            summary->fields[i].evidence =
                csvjet_evidence_for_input(schema, column, &schema->inputs[summary->head.input]);
    }
    summary->head.has_decimal_commas = schema->has_decimal_commas;
    summary->head.stage = RANGE_READY;
    range->rows = sighted->rows;
    range->bad_records = sighted->rejected + sighted->repaired;
    range->needs_all_columns = sighted->rejects_for_values != 0;
}

enum step {
    FOLD,
    ENTER,
    MAKE_READY
};

/* Only one summary is decoded at a time, since each is as large as the table is wide. */
static int visit_ranges(csvjet_reader *reader, struct fold *fold, enum step step,
                        csvjet_range *ranges, size_t count, csvjet_error *error)
{
    for (size_t i = 0; i < count; i++) {
        csvjet_range *range = &ranges[i];
        struct range_summary summary;
        TRY(csvjet_summary_decode(&summary, range->data, range->size, error));
        int status = step == FOLD    ? fold_range(fold, range, &summary, error)
                     : step == ENTER ? enter_range(reader, &summary, error)
                                     : 0;
        if (step == MAKE_READY)
            make_ready(&reader->load.schema, range, &summary);
        if (!status && step != ENTER)
            csvjet_summary_update(&summary, range->data, range->size);
        free(summary.fields);
        TRY(status);
    }
    return 0;
}

static int complete(csvjet_reader *reader, csvjet_range *ranges, size_t count, csvjet_error *error)
{
    struct load *load = &reader->load;
    reader->files_written = true; /* this reader has no bad records to write */
    TRY(csvjet_ledger_open(load, error));
    TRY(visit_ranges(reader, NULL, ENTER, ranges, count, error));
    if (reader->stage < STAGE_TYPED)
        csvjet_schema_retype(&load->schema);
    TRY(csvjet_ledger_close(&reader->load.ledger, error));
    csvjet_schema_freeze(&load->schema);
    reader->has_all_evidence = csvjet_infers_everything(reader, false);
    TRY(csvjet_check_ordering(reader, error));
    reader->stage = STAGE_USED;
    return visit_ranges(reader, NULL, MAKE_READY, ranges, count, error);
}

int csvjet_reader_fold(csvjet_reader *reader, csvjet_range *ranges, size_t count, size_t *unsettled,
                       csvjet_error *error)
{
    if (count && !ranges)
        return fail_usage(error, "the ranges are missing");
    TRY(csvjet_begin_range_call(reader, unsettled, STAGE_TYPED, error));
    TRY(csvjet_end_range_call(reader, csvjet_prepare_to_share(reader, &reader->error), error));
    struct load *load = &reader->load;
    struct fold fold = {.load = load, .table = csvjet_table_fingerprint(&load->schema)};
    TRY(open_input(&fold, 0, error));
    fold.first_watches = calloc(load->schema.fields.count + 1, sizeof *fold.first_watches);
    const int status = fold.first_watches ? visit_ranges(reader, &fold, FOLD, ranges, count, error)
                                          : fail_memory(error);
    free(fold.first_watches);
    TRY(status);
    TRY(move_to_input(&fold, load->input_count, error));
    *unsettled = fold.unsettled;
    return fold.unsettled ? 0
                          : csvjet_end_range_call(
                                reader, complete(reader, ranges, count, &reader->error), error);
}
