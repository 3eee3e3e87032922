/* A whole table in memory. Types are inferred while it loads. Batches that were parsed before a
 * later value changed a type are stale, and are read again at the end. */
#include <stdlib.h>

#include "api/cuda_table.h"
#include "api/cutting.h"
#include "arrow/structs.h"
#include "device/batch.h"

struct loaded_table {
    struct collector batches;
    struct collector redone; /* replacements for the stale batches; these are handed out first */
    struct schema schema;    /* a copy */
    csvjet_reader *reader;   /* only while it loads */
};

static int read_again(struct load *load, struct pass_goal goal, uint64_t rows, csvjet_error *error)
{
    struct pass *pass;
    struct result *result;
    int status;
    TRY(csvjet_pass_start(&pass, load, goal, error));
    while (!(status = csvjet_pass_next(pass, &result, error)) && result) {
        if (result->status || result->sequel == SEQUEL_FAILURE) {
            *error = result->error;
            status = error->code;
            break;
        }
        rows -= result->rows;
        status = csvjet_commit(goal.consumer, &result->parcel, error);
        if (status)
            break;
    }
    csvjet_pass_stop(pass);
    return !status && rows ? fail(error, CSVJET_ERROR_IO, "an input changed while it was read")
                           : status;
}

static int redo_stale_batches(struct loaded_table *table, struct load *load, csvjet_error *error)
{
    struct collector *batches = &table->batches;
    size_t stale = batches->count;
    while (stale && batches->items[stale - 1].type_version == load->schema.type_version)
        stale--;
    if (!stale)
        return 0;
    const struct kept_batch *last = &batches->items[stale - 1];
    /* The parts of text that a lost quote had swallowed (load/lost_quotes.c) share one `end`, so
     * they can only be read again together. */
    while (stale < batches->count && batches->items[stale].input == last->input &&
           batches->items[stale].end == last->end)
        stale++;
    uint64_t *ends = malloc((last->input + 1) * sizeof *ends);
    if (!ends)
        return fail_memory(error);
    for (size_t i = 0; i <= last->input; i++)
        ends[i] = i < last->input ? UINT64_MAX : last->end;
    struct pass_goal goal = {.input_count = last->input + 1,
                             .ends = ends,
                             .on_error = load->settings.on_error,
                             .consumer = &table->redone.consumer,
                             .is_last = true};
    int status = read_again(load, goal, csvjet_collector_drop(batches, stale), error);
    free(ends);
    return status;
}

static int copy_schema(struct schema *copy, const struct schema *schema, csvjet_error *error)
{
    size_t count = schema->names.count;
    copy->columns = calloc(count + 1, sizeof *copy->columns);
    for (size_t i = 0; i < count; i++) {
        if (!copy->columns || csvjet_names_add(&copy->names, schema->names.items[i]) == NOT_FOUND)
            return fail_memory(error);
        copy->columns[i].type = schema->columns[i].type;
    }
    return 0;
}

static int finish(struct consumer *consumer, csvjet_error *error)
{
    struct loaded_table *table = (struct loaded_table *)consumer;
    csvjet_reader *reader = table->reader;
    if (!reader->statement.is_query)
        TRY(redo_stale_batches(table, &reader->load, error));
    TRY(csvjet_collector_complete(&table->redone, reader->load.run, error));
    TRY(csvjet_collector_complete(&table->batches, reader->load.run, error));
    /* The table of a query is only that query's input. */
    if (reader->load.settings.batch_rows && consumer->destination == TO_TABLE && !reader->is_table)
        TRY(csvjet_cut_table(reader, &table->redone, &table->batches, error));
    return copy_schema(&table->schema, result_schema(reader), error);
}

static int start(struct consumer *consumer, csvjet_error *error)
{
    struct loaded_table *table = (struct loaded_table *)consumer;
    struct categories *categories = &table->reader->categories;
    csvjet_collector_clear(&table->batches);
    TRY(csvjet_categories_start(categories, result_schema(table->reader), error));
    csvjet_collector_use_categories(&table->batches, categories);
    csvjet_collector_use_categories(&table->redone, categories);
    return 0;
}

static int read_load(csvjet_reader *reader, bool keeps_rows, csvjet_error *error)
{
    struct load *load = &reader->load;
    TRY(csvjet_prepare(reader, error));
    if (!csvjet_infers_everything(reader, false))
        TRY(csvjet_settle_types(reader, false, error));
    /* Such fields are compared with their folders as a batch is made, which a check then drops. */
    if (!keeps_rows && csvjet_files_repeat_keys(load))
        reader->output->destination = TO_STREAM;
    const bool may_redo = keeps_rows && csvjet_schema_is_inferring(&load->schema);
    TRY(csvjet_start_output(reader, error));
    TRY(csvjet_begin_reading(reader, reader->output, !may_redo, error));
    TRY(csvjet_read_to_end(reader, error));
    csvjet_schema_freeze(&load->schema);
    return csvjet_combine_and_finish(reader->output, error);
}

static int read_everything(csvjet_reader *reader, struct consumer *output, csvjet_error *error)
{
    const bool keeps_rows = output->destination != TO_NOWHERE;
    reader->output = output;
    const int status = reader->statement.is_query ? csvjet_run_query(reader, error)
                                                  : read_load(reader, keeps_rows, error);
    csvjet_detach_output(reader);
    return status;
}

static int get_schema(void *state, struct ArrowSchema *schema, csvjet_error *error)
{
    return csvjet_export_schema(schema, &((struct loaded_table *)state)->schema, error);
}

static int get_next(void *state, struct ArrowArray *batch, csvjet_error *error)
{
    (void)error;
    struct loaded_table *table = state;
    const struct kept_batch *next = csvjet_collector_pop(&table->redone);
    if (next || (next = csvjet_collector_pop(&table->batches)))
        *batch = next->array;
    return 0;
}

static void release(void *state)
{
    struct loaded_table *table = state;
    csvjet_collector_clear(&table->redone);
    csvjet_collector_clear(&table->batches);
    csvjet_schema_free(&table->schema);
    free(table);
}

static int load_once(csvjet_reader *reader, struct ArrowArrayStream *stream, csvjet_error *error)
{
    static const struct stream_source source = {get_schema, get_next, release};
    if (!stream) /* a check is a consumer that does nothing with its rows */
        return read_everything(
            reader, &(struct consumer){.may_start_over = true, .destination = TO_NOWHERE}, error);
    struct loaded_table *table = calloc(1, sizeof *table);
    if (!table)
        return fail_memory(error);
    const enum destination destination = reader->destination == TO_DEVICE ? TO_DEVICE : TO_TABLE;
    csvjet_collector_init(&table->batches, destination);
    csvjet_collector_init(&table->redone, destination);
    if (reader->cuda) {
        csvjet_collect_for_cuda(&table->batches, reader->cuda);
        csvjet_collect_for_cuda(&table->redone, reader->cuda);
    }
    table->batches.consumer.finish = finish;
    table->batches.consumer.start = start;
    table->batches.consumer.may_start_over = true;
    table->reader = reader;
    int status = read_everything(reader, &table->batches.consumer, error);
    if (!status)
        return csvjet_arrow_stream_new(stream, &source, table, error);
    release(table);
    return status;
}

int csvjet_load_table(csvjet_reader *reader, struct ArrowArrayStream *table, csvjet_error *error)
{
    reader->keeps_dialects |= reader->stage >= STAGE_TYPED;
    int status;
    for (bool goes_on = true; goes_on;) {
        const int loaded = status = load_once(reader, table, error);
        goes_on = csvjet_revise(reader, &status, error);
        if (table && !loaded && (goes_on || status))
            table->release(table);
    }
    reader->stage = STAGE_USED;
    return status;
}
