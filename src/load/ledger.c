#include "load/ledger.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "detect/advice.h"
#include "detect/witnesses.h"
#include "schema/escapes.h"
#include "schema/evidence.h"

int csvjet_ledger_open(struct load *load, csvjet_error *error)
{
    struct ledger *ledger = &load->ledger;
    csvjet_report *report = load->report;
    csvjet_ledger_free(ledger);
    *ledger = (struct ledger){.load = load, .report = report, .input = SIZE_MAX};
    ledger->most_rows = load->settings.limit;
    ledger->is_full = !ledger->most_rows;
    memset(report->counts, 0, sizeof report->counts);
    for (size_t i = 0; !load->confinement.is_range && i < load->input_count; i++)
        report->counts[CSVJET_BYTES_READ] += load->inputs[i].data_start;
    csvjet_tape_free(&report->bad_records);
    ledger->misfits = calloc(load->schema.names.count + 1, sizeof *ledger->misfits);
    return ledger->misfits ? 0 : fail_memory(error);
}

void csvjet_ledger_free(struct ledger *ledger)
{
    free(ledger->misfits);
    ledger->misfits = NULL;
}

static struct place place_of(const struct ledger *ledger, uint64_t line)
{
    return (struct place){.file = ledger->load->inputs[ledger->input].source.name,
                          .line = ledger->line + line};
}

static int fail_on_record(const struct ledger *ledger, const struct bad_record *record,
                          const char *faults, csvjet_error *error)
{
    const struct settings *settings = &ledger->load->settings;
    struct fault fault;
    memcpy(&fault, faults, sizeof fault);
    struct place place = place_of(ledger, record->line - ledger->line);
    if (fault.cause == CAUSE_VALUE)
        place.column = ledger->load->schema.names.items[fault.column];
    struct text cause = {0};
    const struct input *input = &ledger->load->inputs[ledger->input];
    const char *raw = faults + record->fault_count * sizeof fault;
    csvjet_describe_fault(&cause, &fault, raw, place.column);
    csvjet_advise(&cause, input, settings, &fault,
                  (struct cursor){(const uint8_t *)raw, (const uint8_t *)raw + record->raw_size});
    if (!record->is_fatal && settings->on_error != ON_ERROR_FAIL)
        csvjet_text_printf(&cause,
                           "; this bad record is one more than max-errors=%" PRIu64 " allows",
                           settings->max_errors);
    else if (!record->is_fatal && is_same_type(fault.type, fault.wider) &&
             input->facts.is_mostly_sound && !(fault.evidence & INVALID_TEXT))
        csvjet_text_add(&cause, "; on-error=skip leaves such records out");
    int status = fail_at(error, CSVJET_ERROR_DATA, place, "%s", text_string(&cause));
    csvjet_text_free(&cause);
    return status;
}

/* The chunk's first copy of the header that is some column's first misfit in the whole load, since
 * whether a later one is seen depends on the chunks. With none, the line is UINT64_MAX. */
static struct remark find_header_copy(const struct ledger *ledger, const struct result *result)
{
    struct remark copy = {.first_misfit_line = UINT64_MAX}, remark;
    for (size_t at = 0; at < result->remarks.size; at += sizeof remark) {
        memcpy(&remark, result->remarks.data + at, sizeof remark);
        if (remark.repeats_header && !ledger->misfits[remark.column].count &&
            remark.first_misfit_line < copy.first_misfit_line)
            copy = remark;
    }
    return copy;
}

/* Enters those before `end_line` of the chunk. Lowers `*rows` to where a record ends the load, if
 * one does. */
static int enter_bad_records(struct ledger *ledger, struct text *stored, uint64_t room,
                             uint64_t end_line, uint64_t *rows, csvjet_error *error)
{
    const struct load *load = ledger->load;
    uint64_t *counts = ledger->report->counts;
    size_t entered = 0;
    int status = 0;
    while (!status && entered < stored->size) {
        struct bad_record record;
        memcpy(&record, stored->data + entered, sizeof record);
        if (record.rows_before >= room || record.line >= end_line)
            break;
        record.line += ledger->line;
        uint64_t errors = counts[CSVJET_ROWS_REJECTED] + counts[CSVJET_ROWS_REPAIRED];
        if (load->settings.on_error == ON_ERROR_FAIL || record.is_fatal ||
            errors >= load->settings.max_errors) {
            status = fail_on_record(ledger, &record, stored->data + entered + sizeof record, error);
            *rows = record.rows_before;
            record.kept = false;
        }
        counts[record.kept ? CSVJET_ROWS_REPAIRED : CSVJET_ROWS_REJECTED]++;
        memcpy(stored->data + entered, &record, sizeof record);
        entered += stored_size(&record);
    }
    csvjet_keep_witnesses(&load->inputs[ledger->input], stored->data, entered, 0);
    if (entered && !ledger->report->forgoes_bad_records) {
        TRY(csvjet_report_name_things(ledger->report, load->inputs, load->input_count,
                                      &load->schema, error));
        TRY(csvjet_tape_append(&ledger->report->bad_records, stored->data, entered, error));
    }
    return status;
}

static void enter_remarks(struct ledger *ledger, struct result *result)
{
    struct input *input = &ledger->load->inputs[result->input];
    struct notices *notices = &ledger->report->notices;
    struct place file = {.file = input->source.name};
    csvjet_notices_move(notices, &result->notices);
    if (ledger->load->confinement.is_range)
        return;
    if (result->has_stray_text && !input->saw_stray_text)
        csvjet_notice(notices, place_of(ledger, result->stray_text_line), STRAY_TEXT_NOTICE);
    input->saw_stray_text |= result->has_stray_text;
    if (result->saw_empty_line && input->names.count == 1 && !input->dialect.database)
        csvjet_notice(notices, file,
                      "empty lines are skipped, though with one column they may mean nulls, as "
                      "dialect=postgres-csv reads them");
    if (result->saw_dump_escapes)
        csvjet_note_dump(notices, input);

    for (size_t at = 0; at < result->remarks.size; at += sizeof(struct remark)) {
        struct remark remark;
        memcpy(&remark, result->remarks.data + at, sizeof remark);
        file.column = ledger->load->schema.names.items[remark.column];
        enter_misfits(&ledger->misfits[remark.column], &remark,
                      (struct place){file.file, ledger->line, file.column});
        if (remark.out_of_range)
            csvjet_notice(notices, file,
                          "values beyond the range of its type became infinity or zero");
    }
}

int csvjet_ledger_enter(struct ledger *ledger, struct result *result, csvjet_error *error)
{
    const struct settings *settings = &ledger->load->settings;
    uint64_t *counts = ledger->report->counts;
    if (result->status) {
        *error = result->error;
        return result->status;
    }
    if (ledger->input != result->input) {
        ledger->input = result->input;
        ledger->line = ledger->load->inputs[result->input].data_line;
    }
    uint64_t room = ledger->most_rows - counts[CSVJET_ROWS_KEPT], rows = MIN(result->rows, room);
    const uint64_t rejected_before = counts[CSVJET_ROWS_REJECTED];
    const struct remark copy = find_header_copy(ledger, result);
    int status =
        enter_bad_records(ledger, &result->bad_records, room, copy.first_misfit_line, &rows, error);
    const uint64_t rows_before_copy =
        copy.records_before - (counts[CSVJET_ROWS_REJECTED] - rejected_before);
    if (!status && copy.repeats_header && rows_before_copy < room) {
        rows = rows_before_copy;
        status = csvjet_fail_on_header_copy(error, place_of(ledger, copy.first_misfit_line));
    }
    if (rows == room &&
        result->records_before_stray_text >= rows + counts[CSVJET_ROWS_REJECTED] - rejected_before)
        result->has_stray_text = false;
    enter_remarks(ledger, result);
    result->rows_entered = rows;
    counts[CSVJET_ROWS_KEPT] += rows;
    counts[CSVJET_BYTES_READ] += result->size;
    counts[CSVJET_BYTES_ON_OPENCL] += result->parser ? result->size : 0;
    ledger->line += result->line_ends;
    ledger->is_full = rows == room;

    if (status || ledger->is_full)
        return status;
    if (result->sequel == SEQUEL_OVERSIZE)
        return csvjet_fail_oversize(error, place_of(ledger, 0), result->oversize_in_quotes,
                                    settings->max_record_size);
    if (result->sequel == SEQUEL_FAILURE)
        *error = result->error;
    return result->sequel == SEQUEL_FAILURE ? error->code : 0;
}

#define EXACT_REFUSAL "exact does not take %s%s%s for a number, since %s"

/* Fails if inference would have kept a guarded column as text. Where `limit` has ended the load,
 * the rest of the input might have removed the doubt, so that is only a notice. */
static int check_guard(const struct ledger *ledger, size_t column, csvjet_error *error)
{
    const struct schema *schema = &ledger->load->schema;
    const struct obstacle *doubt = csvjet_schema_doubt(schema, column);
    if (!doubt)
        return 0;
    const struct misfits *example = csvjet_schema_example(schema, column, doubt);
    const char *file = ledger->load->input_count == 1 ? schema->inputs->source.name : NULL;
    const struct place place =
        example ? example->first : (struct place){file, 0, schema->names.items[column]};
    const char *quote = example ? "\"" : "",
               *value = example ? example->first_value : "every value";
    const char *reason = doubt->shown_by == SAW_BARE_EXPONENT
                             ? "an E among whole numbers may be part of a code; string keeps it, "
                               "and exact=false reads it as an exponent"
                             : doubt->reason;
    if (!ledger->is_full)
        return fail_at(error, CSVJET_ERROR_DATA, place, EXACT_REFUSAL, quote, value, quote, reason);
    csvjet_notice(&ledger->report->notices, place, "in the rows read so far, " EXACT_REFUSAL, quote,
                  value, quote, reason);
    return 0;
}

int csvjet_ledger_close(struct ledger *ledger, csvjet_error *error)
{
    const struct load *load = ledger->load;
    const struct confinement *range = &load->confinement;
    const uint64_t *counts = ledger->report->counts;
    for (size_t i = 0; !range->is_range && i < load->schema.names.count; i++)
        if (is_guarded(&load->schema.columns[i]))
            TRY(check_guard(ledger, i, error));
    if (!range->is_range)
        csvjet_note_types(&load->schema, ledger, &ledger->report->notices);
    if (!range->is_summarised || ledger->is_full)
        return 0;
    return counts[CSVJET_BYTES_READ] == range->size &&
                   counts[CSVJET_ROWS_REJECTED] == range->rejected &&
                   (!range->size || ledger->line - load->inputs->data_line == range->line_ends)
               ? 0
               : fail_in(error, CSVJET_ERROR_IO, load->inputs->source.name,
                         "the input has changed since it was summarised");
}
