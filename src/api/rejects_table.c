/* The bad records as an Arrow stream. */
#include <stdlib.h>
#include <string.h>

#include "api/reader.h"
#include "arrow/structs.h"

enum {
    FILE_NAME,
    LINE,
    LAST_LINE,
    COLUMN,
    REASON,
    RAW,
    KEPT,
    FIELD_COUNT,
    BATCH_ROWS = 4096,
    BATCH_BYTES = 4 << 20
};

static const struct {
    const char *name, *format;
} fields[FIELD_COUNT] = {{"file", "u"},   {"line", "l"}, {"last_line", "l"}, {"column", "u"},
                         {"reason", "u"}, {"raw", "z"},  {"kept", "b"}};

struct builder {
    uint64_t validity[BATCH_ROWS / 64];
    union {
        int32_t offsets[BATCH_ROWS + 1];
        uint64_t numbers[BATCH_ROWS];
    } values;
};

static int get_schema(void *state, struct ArrowSchema *schema, csvjet_error *error)
{
    (void)state;
    TRY(csvjet_arrow_schema_new(schema, FIELD_COUNT, error));
    for (size_t i = 0; i < FIELD_COUNT; i++)
        TRY(csvjet_arrow_schema_set(schema, i, fields[i].name, fields[i].format, error));
    return 0;
}

static void add_row(struct builder *builders, struct text *data, size_t row, struct reject reject)
{
    char escaped[4096];
    csvjet_text_add(&data[FILE_NAME], csvjet_utf8_name(escaped, sizeof escaped, reject.file));
    csvjet_text_add(&data[COLUMN], reject.column ? reject.column : "");
    csvjet_text_add(&data[REASON], reject.reason);
    csvjet_text_append(&data[RAW], reject.raw, reject.raw_size);
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        builders[i].validity[row / 64] |= (uint64_t)(i != COLUMN || reject.column) << row % 64;
        if (data[i].data)
            builders[i].values.offsets[row + 1] = (int32_t)data[i].size;
    }
    builders[LINE].values.numbers[row] = reject.line;
    builders[LAST_LINE].values.numbers[row] = reject.last_line;
    builders[KEPT].values.numbers[row / 64] |= (uint64_t)reject.kept << row % 64;
}

static int fill_batch(struct reject_cursor *cursor, struct ArrowArray *batch, struct text *data,
                      csvjet_error *error)
{
    struct builder *builders = csvjet_array_allocate(batch, FIELD_COUNT * sizeof *builders);
    if (!builders)
        return fail_memory(error);
    size_t rows = 0;
    for (struct reject reject; rows < BATCH_ROWS && data[RAW].size < BATCH_BYTES; rows++) {
        TRY(csvjet_next_reject(cursor, &reject, error));
        if (!reject.raw)
            break;
        add_row(builders, data, rows, reject);
    }
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        struct ArrowArray *child = batch->children[i];
        void *copy = csvjet_array_allocate(batch, data[i].size);
        if (!copy || data[i].failed)
            return fail_memory(error);
        child->n_buffers = data[i].data ? 3 : 2;
        child->buffers[0] = builders[i].validity;
        child->buffers[1] = &builders[i].values;
        child->buffers[2] = memcpy(copy, text_string(&data[i]), data[i].size);
    }
    csvjet_array_truncate(batch, rows);
    return 0;
}

static int get_next(void *state, struct ArrowArray *batch, csvjet_error *error)
{
    struct text data[FIELD_COUNT] = {{0}};
    TRY(csvjet_array_new(batch, FIELD_COUNT, 0, &(struct block){0}, error));
    int status = fill_batch(state, batch, data, error);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        csvjet_text_free(&data[i]);
    if (status || !batch->length)
        release_array(batch);
    return status;
}

static void release(void *state)
{
    struct reject_cursor *cursor = state;
    csvjet_reject_cursor_free(cursor);
    csvjet_report_free((csvjet_report *)cursor->report);
    free(cursor);
}

int csvjet_report_rejects(const csvjet_report *report, struct ArrowArrayStream *rejects,
                          csvjet_error *error)
{
    static const struct stream_source source = {get_schema, get_next, release};
    if (!report || !rejects)
        return fail_usage(error, "csvjet_report_rejects needs a report and a stream");
    if (report->forgoes_bad_records)
        return fail_usage(error,
                          "the bad records were not kept, after csvjet_reader_forgo_rejects");
    struct reject_cursor *cursor = calloc(1, sizeof *cursor);
    if (!cursor)
        return fail_memory(error);
    cursor->report = csvjet_report_share(report);
    return csvjet_arrow_stream_new(rejects, &source, cursor, error);
}

void csvjet_reader_forgo_rejects(csvjet_reader *reader)
{
    if (reader)
        reader->load.report->forgoes_bad_records = !reader->load.settings.rejects.data;
}
