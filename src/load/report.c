#include "load/report.h"

#include <stdlib.h>
#include <string.h>

csvjet_report *csvjet_report_new(void)
{
    csvjet_report *report = calloc(1, sizeof *report);
    if (report)
        atomic_init(&report->users, 1);
    return report;
}

csvjet_report *csvjet_report_share(const csvjet_report *report)
{
    csvjet_report *shared = (csvjet_report *)report;
    atomic_fetch_add(&shared->users, 1);
    return shared;
}

static void release(csvjet_report *report)
{
    csvjet_names_free(&report->notices.lines);
    csvjet_text_free(&report->stats);
    csvjet_tape_free(&report->bad_records);
    csvjet_names_free(&report->columns);
    for (size_t i = 0; i < report->file_count; i++)
        free(report->files[i]);
    free(report->files);
    free(report->parts);
    free(report);
}

void csvjet_report_free(csvjet_report *report)
{
    if (!report || atomic_fetch_sub(&report->users, 1) > 1)
        return;
    for (size_t i = 0; i < report->part_count; i++)
        if (atomic_fetch_sub(&report->parts[i]->users, 1) == 1)
            release(report->parts[i]);
    release(report);
}

int csvjet_report_add_part(csvjet_report *report, const csvjet_report *part, csvjet_error *error)
{
    if (!csvjet_grow(&report->parts, &report->part_capacity, report->part_count + 1,
                     sizeof(csvjet_report *)))
        return fail_memory(error);
    report->parts[report->part_count++] = csvjet_report_share(part);
    return 0;
}

const char *csvjet_report_notice(const csvjet_report *report, size_t index)
{
    return report && index < report->notices.lines.count ? report->notices.lines.items[index]
                                                         : NULL;
}

uint64_t csvjet_report_count(const csvjet_report *report, enum csvjet_counter counter)
{
    return report && (unsigned)counter < COUNTER_COUNT ? report->counts[counter] : 0;
}

const char *csvjet_report_stats(const csvjet_report *report)
{
    return report ? report->stats.data : NULL;
}

int csvjet_report_name_things(csvjet_report *report, const struct input *inputs, size_t input_count,
                              const struct schema *schema, csvjet_error *error)
{
    if (!report->files)
        report->files = calloc(input_count, sizeof *report->files);
    for (; report->file_count < input_count; report->file_count++)
        if (!report->files ||
            !(report->files[report->file_count] = strdup(inputs[report->file_count].source.name)))
            return fail_memory(error);
    while (report->columns.count < schema->names.count)
        if (csvjet_names_add(&report->columns, schema->names.items[report->columns.count]) ==
            NOT_FOUND)
            return fail_memory(error);
    return 0;
}

static const csvjet_report *part_at(const struct reject_cursor *cursor)
{
    return cursor->report->part_count ? cursor->report->parts[cursor->part] : cursor->report;
}

/* Moves on to a part that has records left, if there is one. */
static bool has_more(struct reject_cursor *cursor)
{
    while (cursor->position + cursor->record >= part_at(cursor)->bad_records.size) {
        if (cursor->part + 1 >= cursor->report->part_count)
            return false;
        cursor->part++;
        cursor->position = cursor->record = cursor->window.size = 0;
    }
    return true;
}

/* Makes the window hold `size` bytes from the next record on. */
static int widen_window(struct reject_cursor *cursor, size_t size, csvjet_error *error)
{
    const struct tape *tape = &part_at(cursor)->bad_records;
    if (cursor->record + size <= cursor->window.size)
        return 0;
    cursor->position += cursor->record;
    cursor->record = cursor->window.size = 0;
    size = (size_t)MIN(MAX(size, 64 << 10), tape->size - cursor->position);
    if (!csvjet_text_reserve(&cursor->window, size))
        return fail_memory(error);
    TRY(csvjet_tape_read(tape, cursor->position, cursor->window.data, size, error));
    cursor->window.size = size;
    return 0;
}

int csvjet_next_reject(struct reject_cursor *cursor, struct reject *reject, csvjet_error *error)
{
    struct bad_record record;
    struct fault fault;
    reject->raw = NULL;
    if (!has_more(cursor))
        return 0;
    const csvjet_report *report = part_at(cursor);
    TRY(widen_window(cursor, sizeof record, error));
    memcpy(&record, cursor->window.data + cursor->record, sizeof record);
    TRY(widen_window(cursor, stored_size(&record), error));
    const char *faults = cursor->window.data + cursor->record + sizeof record;
    memcpy(&fault, faults + cursor->fault * sizeof fault, sizeof fault);
    if (++cursor->fault == record.fault_count) {
        cursor->fault = 0;
        cursor->record += stored_size(&record);
    }

    *reject = (struct reject){
        .file = report->files[record.input],
        .column = fault.cause == CAUSE_VALUE ? report->columns.items[fault.column] : NULL,
        .raw = faults + record.fault_count * sizeof fault,
        .raw_size = record.raw_size,
        .line = record.line,
        .last_line = record.line + record.line_breaks,
        .kept = record.kept};
    cursor->reason.size = 0;
    csvjet_describe_fault(&cursor->reason, &fault, reject->raw, reject->column);
    reject->reason = cursor->reason.data;
    return cursor->reason.failed ? fail_memory(error) : 0;
}

void csvjet_reject_cursor_free(struct reject_cursor *cursor)
{
    csvjet_text_free(&cursor->window);
    csvjet_text_free(&cursor->reason);
}
