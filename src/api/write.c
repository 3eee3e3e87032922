/* The public call that writes any Arrow stream. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "options/settings.h"
#include "write/writer.h"

static int fail_in_stream(struct ArrowArrayStream *stream, int number, csvjet_error *error)
{
    char buffer[REASON_SIZE];
    const char *message = stream->get_last_error ? stream->get_last_error(stream) : NULL;
    const int code = number == ENOMEM      ? CSVJET_ERROR_MEMORY
                     : number == ECANCELED ? CSVJET_ERROR_CANCELLED
                     : number == EIO       ? CSVJET_ERROR_IO
                                           : CSVJET_ERROR_DATA;
    return fail(error, code, "the stream failed: %s",
                message ? message : csvjet_reason_for(number, buffer));
}

static int get_stream_next(void *state, struct ArrowArray *batch, csvjet_error *error)
{
    struct ArrowArrayStream *stream = state;
    const int number = stream->get_next(stream, batch);
    if (number)
        batch->release = NULL;
    return number ? fail_in_stream(stream, number, error) : 0;
}

/* The output is opened before the schema is asked for, which may run a long inference, so that a
 * bad path fails at once. */
static int pull_stream(const struct write_goal *goal, struct ArrowArrayStream *stream,
                       csvjet_error *error)
{
    struct writer *writer;
    struct ArrowSchema schema = {0};
    int status = csvjet_writer_open(&writer, goal, error);
    const int number = status ? 0 : stream->get_schema(stream, &schema);
    if (number)
        status = fail_in_stream(stream, number, error);
    if (!status) {
        status = csvjet_writer_start(writer, &schema, error);
        schema.release(&schema);
    }
    if (!status)
        status = csvjet_writer_pull(writer, get_stream_next, stream, error);
    if (!status)
        status = csvjet_writer_finish(writer, NULL, error);
    csvjet_writer_close(writer);
    return status;
}

static bool is_stopped_by_progress(void *context, bool may_report)
{
    const csvjet_options *options = context;
    return may_report && options && options->progress &&
           options->progress(options->progress_user, 0, 0);
}

/* To ignore one of these would write other rows, or another dialect, than were asked for. */
static int refuse_reading_keys(const struct settings *settings, csvjet_error *error)
{
    for (enum key key = KEY_DIALECT; key <= KEY_LIMIT; key++) {
        const char *advice = key == KEY_DIALECT       ? "; set out-dialect"
                             : key == KEY_DELIMITER   ? "; set out-delimiter"
                             : key == KEY_HEADER      ? "; set out-header"
                             : key == KEY_NULL_VALUES ? "; set out-null"
                                                      : "";
        if (settings->given[key])
            return fail_usage(error, "%s is for reading, and a stream is written as it is%s",
                              csvjet_key_info(key)->key, advice);
    }
    return settings->batch_rows
               ? fail_usage(error, "batch-rows is for reading, and a stream is written as it is")
               : 0;
}

/* On the heap, since it is too large for a small thread's stack. */
struct stream_writing {
    struct settings settings;
    struct atomic_file file;
};

static int write_stream(struct ArrowArrayStream *stream, const char *path,
                        const csvjet_options *options, csvjet_error *error)
{
    if (!path)
        return fail_usage(error, "csvjet_write needs a path");
    struct stream_writing *writing = calloc(1, sizeof *writing);
    if (!writing)
        return fail_memory(error);
    const struct write_goal goal = {.settings = &writing->settings,
                                    .name = path,
                                    .fd = -1,
                                    .file = &writing->file,
                                    .is_cancelled = is_stopped_by_progress,
                                    .cancel_context = (void *)options};
    int status = csvjet_settings_parse(&writing->settings, options, error);
    if (!status)
        status = refuse_reading_keys(&writing->settings, error);
    if (!status)
        status = pull_stream(&goal, stream, error);
    csvjet_settings_free(&writing->settings);
    free(writing);
    return status;
}

int csvjet_write(struct ArrowArrayStream *stream, const char *path, const csvjet_options *options,
                 csvjet_error *error)
{
    if (!stream || !stream->release)
        return fail_usage(error, "csvjet_write needs a stream that has not been released");
    const int status = write_stream(stream, path, options, error);
    stream->release(stream);
    return status;
}
