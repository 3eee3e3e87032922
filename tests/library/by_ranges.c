#include "by_ranges.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "spell.h"

/* The inputs from `first` up to `end`. */
static csvjet_reader *reader_for(const struct engine *engine, size_t first, size_t end)
{
    csvjet_reader *reader;
    csvjet_error error;
    int code = csvjet_reader_new(&reader, engine->options, &error);
    for (size_t i = first; !code && i < end && engine->inputs[i].data; i++)
        code = csvjet_reader_add_memory(reader, engine->inputs[i].data, engine->inputs[i].size,
                                        formatted("%c.csv", (int)('a' + i)), &error);
    if (code)
        ck_abort_msg("%s", error.message);
    return reader;
}

csvjet_reader *engine_worker(const struct engine *engine, size_t input)
{
    return reader_for(engine, input, input + 1);
}

int engine_cut(struct engine *engine, size_t first, size_t step, csvjet_error *error)
{
    engine->coordinator = reader_for(engine, 0, MOST_INPUTS);
    for (size_t i = 0; i < MOST_INPUTS && engine->inputs[i].data; i++) {
        for (size_t begin = 0, end = first; begin < engine->inputs[i].size; end += step) {
            csvjet_range range;
            if (csvjet_reader_cut(engine->coordinator, i, begin, end, &range, error))
                return error->code;
            csvjet_range copy = range;
            copy.data = (void *)slice_copy(range.data, range.size).data;
            PUSH(engine->ranges, engine->range_count, copy);
            csvjet_range_free(&range);
            begin = end;
        }
    }
    return 0;
}

int engine_settle(struct engine *engine, csvjet_error *error)
{
    for (size_t unsettled = 1; unsettled; engine->rounds++) {
        /* Backwards, since workers keep no order. */
        for (size_t i = engine->range_count; i--;) {
            const csvjet_range *range = &engine->ranges[i];
            if (!range->needs_summary)
                continue;
            csvjet_reader *worker = engine_worker(engine, range->input);
            int code = csvjet_reader_summarise(worker, range->data, range->size, error);
            csvjet_reader_close(worker);
            engine->summaries++;
            if (code)
                return code;
        }
        if (csvjet_reader_fold(engine->coordinator, engine->ranges, engine->range_count, &unsettled,
                               error))
            return error->code;
    }
    return 0;
}

static const char *heading(struct table table)
{
    table.cell_count = 0;
    return spell_table(&table);
}

static const char *append_stream(struct table *all, struct ArrowArrayStream *stream)
{
    struct table part = {0};
    const char *fault = take_stream(&part, stream);
    if (fault || strcmp(heading(part), heading(*all)) != 0)
        return fault ? fault : formatted("a range has the columns %s", heading(part));
    for (size_t i = 0; i < part.cell_count; i++)
        table_add_cell(all, part.cells[i]);
    return NULL;
}

static const char *read_range(csvjet_reader *worker, const csvjet_range *range, bool as_table,
                              struct load *load)
{
    struct ArrowArrayStream rows, rejects;
    csvjet_error error;
    const csvjet_report *report = csvjet_reader_report(worker);
    if (csvjet_reader_set_range(worker, range->data, range->size, &error) ||
        (as_table ? csvjet_reader_table : csvjet_reader_stream)(worker, &rows, &error))
        return formatted("reading failed: %s", error.message);
    const char *fault = append_stream(&load->rows, &rows);
    if (fault || csvjet_report_rejects(report, &rejects, &error))
        return fault ? fault : "the rejects could not be read";
    fault = append_stream(&load->rejects, &rejects);
    if (csvjet_report_count(report, CSVJET_ROWS_KEPT) != range->rows ||
        csvjet_report_count(report, CSVJET_ROWS_REJECTED) +
                csvjet_report_count(report, CSVJET_ROWS_REPAIRED) !=
            range->bad_records)
        return "a range's counts are not those that the fold gave";
    return csvjet_report_notice(report, 0) ? "a range gave a notice of its own" : fault;
}

static const char *report_difference(const csvjet_report *report, const struct load *whole)
{
    size_t count = 0;
    for (const char *notice; (notice = csvjet_report_notice(report, count)); count++) {
        size_t i = 0;
        while (i < whole->notice_count && strcmp(notice, whole->notices[i]) != 0)
            i++;
        if (i == whole->notice_count)
            return formatted("an extra notice: %s", notice);
    }
    if (count != whole->notice_count)
        return formatted("%zu notices instead of %zu, which end with %s", count,
                         whole->notice_count, whole->notices[whole->notice_count - 1]);
    for (enum csvjet_counter i = CSVJET_ROWS_KEPT; i <= CSVJET_ROWS_REPAIRED; i++)
        if (csvjet_report_count(report, i) != whole->counts[i])
            return formatted("counter %d is %" PRIu64, i, csvjet_report_count(report, i));
    return NULL;
}

static const char *table_difference(const struct table *actual, const struct table *expected)
{
    const char *spelled = spell_table(actual), *wanted = spell_table(expected);
    return strcmp(spelled, wanted) == 0 ? NULL
                                        : formatted("%.600s\ninstead of\n%.600s", spelled, wanted);
}

static const char *result_difference(struct engine *engine, const struct load *whole)
{
    struct load load = {.rejects = {whole->rejects.columns, whole->rejects.column_count, NULL, 0}};
    struct ArrowSchema schema;
    if (csvjet_reader_schema(engine->coordinator, &schema, &load.error))
        return formatted("the coordinator has no schema: %s", load.error.message);
    const char *fault = take_schema(&load.rows, &schema);
    for (size_t i = 0; !fault && i < engine->range_count; i++) {
        csvjet_reader *worker = engine_worker(engine, engine->ranges[i].input);
        fault = read_range(worker, &engine->ranges[i], i % 2, &load);
        csvjet_reader_close(worker);
    }
    fault = fault ? fault : table_difference(&load.rows, &whole->rows);
    fault = fault ? fault : table_difference(&load.rejects, &whole->rejects);
    return fault ? fault : report_difference(csvjet_reader_report(engine->coordinator), whole);
}

const char *engine_difference(struct engine *engine, size_t first, size_t step,
                              const struct load *whole)
{
    csvjet_error error = {0};
    const char *fault = NULL;
    if (!engine_cut(engine, first, step, &error))
        engine_settle(engine, &error);
    if (error.code != whole->error.code || error.line != whole->error.line ||
        strcmp(error.message, whole->error.message) != 0)
        fault = formatted("the error is '%s' instead of '%s'", error.message, whole->error.message);
    else if (!error.code)
        fault = result_difference(engine, whole);
    csvjet_reader_close(engine->coordinator);
    return fault;
}
