#include "product.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* An input behind a file descriptor. */
struct feed {
    struct slice input;
    size_t write_size;
    int read_fd, write_fd;
    pthread_t writer;
};

const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && folder[0] ? folder : "/tmp";
}

static bool write_input(const struct feed *feed)
{
    for (size_t at = 0; at < feed->input.size;) {
        size_t left = feed->input.size - at;
        ssize_t written = write(feed->write_fd, feed->input.data + at,
                                left < feed->write_size ? left : feed->write_size);
        if (written < 0 && errno != EINTR)
            return false;
        at += written > 0 ? (size_t)written : 0;
    }
    return true;
}

static void *fill_pipe(void *argument)
{
    struct feed *feed = argument;
    write_input(feed); /* fails, harmlessly, when the reader stops at an error or a limit */
    close(feed->write_fd);
    return NULL;
}

static void open_pipe(struct feed *feed)
{
    int ends[2];
    if (pipe(ends) != 0)
        give_up("cannot make a pipe");
    feed->read_fd = ends[0];
    feed->write_fd = ends[1];
    if (pthread_create(&feed->writer, NULL, fill_pipe, feed) != 0)
        give_up("cannot start a thread");
}

static void open_file(struct feed *feed)
{
    struct text path = {0};
    text_format(&path, "%s/differential-XXXXXX", temporary_folder());
    feed->read_fd = feed->write_fd = mkstemp(path.data);
    if (feed->read_fd < 0 || unlink(path.data) != 0 || !write_input(feed) ||
        lseek(feed->read_fd, 0, SEEK_SET) != 0)
        give_up(formatted("%s: %s", path.data, strerror(errno)));
}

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
    struct feed feed = {.input = input, .write_size = route.write_size};
    if (route.source == SOURCE_PIPE)
        open_pipe(&feed);
    else if (route.source == SOURCE_FILE)
        open_file(&feed);

    /* A block of the exact size, so that a sanitizer sees any read past the input. */
    char *copy = malloc(input.size ? input.size : 1);
    if (!copy)
        give_up("out of memory");
    memcpy(copy, input.data, input.size);

    struct outcome outcome = {0};
    csvjet_error error = {0};
    csvjet_reader *reader = NULL;
    int code = make_reader(&reader, context, settings, &error);
    if (!code && route.source == SOURCE_MEMORY)
        code = csvjet_reader_add_memory(reader, copy, input.size, INPUT_NAME, &error);
    else if (!code)
        code = csvjet_reader_add_fd(reader, feed.read_fd, INPUT_NAME, &error);
    if (!code)
        code = (route.batch_by_batch ? read_batches : read_table)(reader, &outcome, &error);
    if (!code && !outcome.malformed)
        code = read_report(csvjet_reader_report(reader), &outcome, &error);
    csvjet_reader_close(reader);

    free(copy);
    if (route.source != SOURCE_MEMORY)
        close(feed.read_fd);
    if (route.source == SOURCE_PIPE)
        pthread_join(feed.writer, NULL);

    outcome.code = code;
    outcome.error_line = error.line;
    outcome.error_column = formatted("%s", error.column);
    outcome.error_message = formatted("%s", error.message);
    return outcome;
}
