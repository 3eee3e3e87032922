/* A reader of one range: to summarise it, or to deliver its rows. */
#include <stdlib.h>
#include <string.h>

#include "api/ranges/ranges.h"
#include "schema/evidence.h"

/* Detects the input, and binds the columns as the coordinator did with all the inputs. */
static int prepare(csvjet_reader *reader, const struct range_summary *summary, csvjet_error *error)
{
    struct load *load = &reader->load;
    TRY(csvjet_check_options(&load->settings, summary, error));
    const char *name = summary->names;
    for (size_t i = 0; i < summary->head.field_count; i++, name += strlen(name) + 1) {
        const struct field_summary *field = &summary->fields[i];
        struct folder_key *key = field->is_key ? csvjet_add_key(&load->keys, name) : NULL;
        if (csvjet_names_add(&load->schema.fields, name) != i || (field->is_key && !key))
            return fail_memory(error);
        if (key)
            key->evidence = field->key_evidence;
    }
    load->confinement.input_name = summary->input_name;
    load->confinement.found_at = (size_t)summary->head.found_at;
    load->confinement.is_range = reader->keeps_dialects = true;
    TRY(csvjet_prepare(reader, error));
    csvjet_names_free(&reader->run.report->notices.lines);
    struct identity identity;
    TRY(csvjet_identify_input(load->inputs, &identity, error));
    return csvjet_check_input(load->inputs, identity, summary, error);
}

static int check_columns(const struct schema *schema, const struct range_summary *summary,
                         bool is_reading, csvjet_error *error)
{
    for (size_t i = 0; i < schema->fields.count; i++) {
        bool was_read = i < summary->head.field_count && summary->fields[i].is_read;
        bool is_read = column_of(schema, i) != NOT_FOUND;
        const char *name = schema->fields.items[i];
        if (is_read && !was_read)
            return fail_usage(error, "columns: \"%s\" was left out when the range was cut", name);
        if (was_read && !is_read && !is_reading)
            return fail_usage(error, "columns: the summary needs \"%s\" too", name);
        if (was_read && !is_read && summary->head.sighted.rejects_for_values)
            return fail_usage(error,
                              "columns: this range needs \"%s\" too, since bad values reject some "
                              "of its rows",
                              name);
    }
    return 0;
}

static void adopt_types(struct schema *schema, const struct range_summary *summary, bool is_reading)
{
    for (size_t i = 0; i < summary->head.field_count; i++) {
        const struct field_summary *field = &summary->fields[i];
        size_t position = column_of(schema, i);
        if (position == NOT_FOUND || field->is_key)
            continue;
        struct schema_column *column = &schema->columns[position];
        column->evidence = is_reading ? field->evidence : field->sample_evidence;
        column->sample_varies = places_vary(field->sample_evidence);
        column->watched = is_reading ? 0 : (uint32_t)field->watched;
        if (column->typing == DECLARED)
            column->type.modifiers = (uint8_t)field->declared_modifiers;
        else
            column->type = csvjet_infer_type(column->evidence, summary->head.has_decimal_commas);
    }
    if (!is_reading)
        csvjet_schema_retype(schema);
    if (is_reading || summary->head.types_are_fixed)
        csvjet_schema_freeze(schema);
}

static int adopt(csvjet_reader *reader, const struct range_summary *summary, bool is_reading,
                 csvjet_error *error)
{
    TRY(prepare(reader, summary, error));
    TRY(check_columns(&reader->load.schema, summary, is_reading, error));
    adopt_types(&reader->load.schema, summary, is_reading);
    return 0;
}

static void confine(struct input *input, const struct summary_head *head)
{
    bool is_empty = input->source.is_direct ? head->sighted.start >= within_data(input, head->end)
                                            : head->begin == head->end;
    if (is_empty) {
        input->text_size = 0;
    } else if (input->source.is_direct) {
        input->data_start = head->sighted.start;
        input->data_end = head->end;
    }
}

/* ---- Summarising ----------------------------------------------------------------------------- */

static bool is_rejected_for_a_value(const struct text *stored)
{
    struct bad_record record;
    struct fault fault;
    for (size_t at = 0; at < stored->size; at += stored_size(&record)) {
        memcpy(&record, stored->data + at, sizeof record);
        memcpy(&fault, stored->data + at + sizeof record, sizeof fault);
        if (!record.kept && fault.cause == CAUSE_VALUE)
            return true;
    }
    return false;
}

static void add_result(struct range_summary *summary, const struct schema *schema,
                       const struct result *result)
{
    struct sighted *sighted = &summary->head.sighted;
    if (result->has_stray_text && !sighted->has_stray_text)
        sighted->stray_text_line = sighted->line_ends + result->stray_text_line;
    sighted->has_stray_text |= result->has_stray_text;
    sighted->saw_empty_line |= result->saw_empty_line;
    sighted->saw_dump_escapes |= result->saw_dump_escapes;
    sighted->rejects_for_values |= is_rejected_for_a_value(&result->bad_records);
    for (size_t at = 0; at < result->remarks.size; at += sizeof(struct remark)) {
        struct remark remark;
        memcpy(&remark, result->remarks.data + at, sizeof remark);
        struct field_summary *field =
            &summary
                 ->fields[csvjet_names_find(&schema->fields, schema->names.items[remark.column])];
        if (!field->misfits) {
            field->first_misfit_line = sighted->line_ends + remark.first_misfit_line;
            memcpy(field->first_misfit, remark.first_misfit, sizeof field->first_misfit);
        }
        field->misfits += remark.misfits;
        field->out_of_range |= remark.out_of_range;
    }
    sighted->size += result->size;
    sighted->line_ends += result->line_ends;
}

/* If the range `is_placed`, the ledger starts from the counts that the earlier ranges left, so that
 * limits and line numbers apply as in a whole load. */
static int parse_range(csvjet_reader *reader, struct range_summary *summary, uint64_t first_line,
                       csvjet_error *error)
{
    struct summary_head *head = &summary->head;
    const struct legacy before = head->is_placed ? head->legacy : (struct legacy){0};
    uint64_t *counts = reader->run.report->counts;
    TRY(csvjet_begin_reading(reader, NULL, true, error));
    reader->load.ledger.input = 0;
    reader->load.ledger.line = first_line + before.lines;
    counts[CSVJET_ROWS_KEPT] = before.rows;
    counts[CSVJET_ROWS_REPAIRED] = before.bad_records;
    struct result *result;
    int status;
    while (!(status = csvjet_read_result(reader, &result, error)) && result)
        add_result(summary, &reader->load.schema, result);
    csvjet_end_pass(reader);

    head->sighted.rows = counts[CSVJET_ROWS_KEPT] -= before.rows;
    head->sighted.repaired = counts[CSVJET_ROWS_REPAIRED] -= before.bad_records;
    head->sighted.rejected = counts[CSVJET_ROWS_REJECTED];
    head->sighted.failed = status != 0;
    return status == CSVJET_ERROR_DATA && !head->is_placed ? 0 : status;
}

static int summarise(csvjet_reader *reader, struct range_summary *summary, csvjet_error *error)
{
    struct summary_head *head = &summary->head;
    struct load *load = &reader->load;
    reader->files_written = true; /* write no rejects yet: they may rest on a wrong guess */
    TRY(adopt(reader, summary, false, error));
    reader->stage = STAGE_USED;
    struct input *input = load->inputs;
    head->sighted = (struct sighted){.start = input->data_start};
    for (struct field_summary *field = summary->fields; field < summary->fields + head->field_count;
         field++)
        field->misfits = field->first_misfit_line = field->out_of_range = 0;
    if (input->source.is_direct)
        TRY(csvjet_find_boundary(load, head, error));
    confine(input, head);
    TRY(parse_range(reader, summary, input->data_line, error));

    for (size_t i = 0; i < head->field_count; i++) {
        size_t column = column_of(&load->schema, i);
        if (column == NOT_FOUND)
            continue;
        summary->fields[i].evidence =
            csvjet_column_for_input(&load->schema, column, input).evidence;
        summary->fields[i].watched = load->schema.columns[column].watched;
    }
    head->stage = RANGE_SUMMARISED;
    return 0;
}

int csvjet_reader_summarise(csvjet_reader *reader, void *data, size_t size, csvjet_error *error)
{
    struct range_summary summary;
    TRY(csvjet_begin_range_call(reader, data, STAGE_ADDING, error));
    TRY(csvjet_summary_decode(&summary, data, size, error));
    int status = csvjet_end_range_call(reader, summarise(reader, &summary, &reader->error), error);
    if (!status)
        csvjet_summary_update(&summary, data, size);
    free(summary.fields);
    return status;
}

/* ---- Reading --------------------------------------------------------------------------------- */

static int set_range(csvjet_reader *reader, const struct range_summary *summary,
                     csvjet_error *error)
{
    const struct summary_head *head = &summary->head;
    struct load *load = &reader->load;
    if (head->stage != RANGE_READY)
        return fail_usage(error, "a range can be read only after a complete fold");
    TRY(adopt(reader, summary, true, error));
    struct input *input = load->inputs;
    confine(input, head);
    input->data_line += head->legacy.lines;
    if (load->settings.limit != UNLIMITED)
        load->settings.limit -= MIN(head->legacy.rows, load->settings.limit);
    load->confinement = (struct confinement){.is_range = true,
                                             .is_summarised = true,
                                             .size = head->sighted.size,
                                             .line_ends = head->sighted.line_ends,
                                             .rejected = head->sighted.rejected};
    reader->has_all_evidence = head->has_all_evidence;
    reader->stage = STAGE_TYPED;
    return 0;
}

int csvjet_reader_set_range(csvjet_reader *reader, const void *data, size_t size,
                            csvjet_error *error)
{
    struct range_summary summary;
    TRY(csvjet_begin_range_call(reader, data, STAGE_ADDING, error));
    int status = csvjet_summary_decode(&summary, data, size, &reader->error);
    if (!status)
        status = set_range(reader, &summary, &reader->error);
    free(summary.fields);
    /* A failure must stick, or the next read would deliver the whole input. */
    return csvjet_end_range_call(reader, status, error);
}
