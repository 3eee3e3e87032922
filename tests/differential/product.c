#include "product.h"

static int make_reader(csvjet_reader **reader, csvjet_context *context, struct settings settings,
                       csvjet_error *error)
{
    csvjet_options *options = csvjet_options_new();
    if (!options)
        give_up("out of memory");
    csvjet_options_set_context(options, context);
    int code = 0;
    for (size_t i = 0; i < settings.count && !code; i++)
        code = csvjet_options_set(options, settings.items[i].key, settings.items[i].value, error);
    if (!code)
        code = csvjet_reader_new(reader, options, error);
    csvjet_options_free(options);
    return code;
}

static int read_batches(csvjet_reader *reader, struct outcome *outcome, csvjet_error *error)
{
    struct ArrowSchema schema;
    struct ArrowArray batch;
    int code = csvjet_reader_schema(reader, &schema, error);
    if (!code)
        outcome->malformed = take_schema(&outcome->rows, &schema);
    while (!code && !outcome->malformed) {
        code = csvjet_reader_next(reader, &batch, error);
        if (code || !batch.release)
            break;
        bool empty = batch.length == 0;
        outcome->malformed = take_batch(&outcome->rows, &batch);
        if (empty)
            outcome->malformed = "csvjet_reader_next gave an empty batch";
    }
    return code;
}

static int read_table(csvjet_reader *reader, struct outcome *outcome, csvjet_error *error)
{
    struct ArrowArrayStream table;
    int code = csvjet_reader_table(reader, &table, error);
    if (!code)
        outcome->malformed = take_stream(&outcome->rows, &table);
    return code;
}

static int read_device_stream(csvjet_reader *reader, struct outcome *outcome, csvjet_error *error)
{
    return take_from_device(reader, &outcome->rows, &outcome->malformed, error);
}

static int read_report(const csvjet_report *report, struct outcome *outcome, csvjet_error *error)
{
    struct ArrowArrayStream rejects;
    outcome->kept = csvjet_report_count(report, CSVJET_ROWS_KEPT);
    outcome->rejected = csvjet_report_count(report, CSVJET_ROWS_REJECTED);
    outcome->repaired = csvjet_report_count(report, CSVJET_ROWS_REPAIRED);
    outcome->bytes_on_opencl = csvjet_report_count(report, CSVJET_BYTES_ON_OPENCL);
    int code = csvjet_report_rejects(report, &rejects, error);
    if (!code)
        outcome->malformed = take_stream(&outcome->rejects, &rejects);
    return code;
}

struct outcome product_load(csvjet_context *context, struct slice input, struct settings settings,
                            struct route route)
{
    static int (*const read_rows[])(csvjet_reader *, struct outcome *,
                                    csvjet_error *) = {[AS_TABLE] = read_table,
                                                       [AS_BATCHES] = read_batches,
                                                       [AS_DEVICE_STREAM] = read_device_stream};
    struct feed feed = {0};
    struct outcome outcome = {0};
    csvjet_error error = {0};
    csvjet_reader *reader = NULL;
    int code = make_reader(&reader, context, settings, &error);
    if (!code)
        code = feed_start(&feed, input, route.supply, reader, &error);
    if (!code)
        code = read_rows[route.delivery](reader, &outcome, &error);
    if (!code && !outcome.malformed)
        code = read_report(csvjet_reader_report(reader), &outcome, &error);
    csvjet_reader_close(reader);
    feed_stop(&feed);

    outcome.code = code;
    outcome.error_line = error.line;
    outcome.error_column = formatted("%s", error.column);
    outcome.error_message = formatted("%s", error.message);
    return outcome;
}
