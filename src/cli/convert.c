#include <unistd.h>

#include "cli/destination.h"
#include "cli/interrupt.h"
#include "cli/load.h"
#include "cli/message.h"
#include "cli/progress.h"
#include "sinks/output.h"

/* Returns the sink's errno value, or 0. A failed read is left in `load`. */
static int write_table(struct load *load, const struct sink_format *format, int fd,
                       bool escape_formulas)
{
    struct ArrowSchema schema;
    struct sink *sink;

    if (csvjet_reader_schema(load->reader, &schema, &load->error))
        return 0;
    load_say_notices(load);

    const struct sink_options options = {csvjet_reader_threads(load->reader), escape_formulas};
    int error = sink_open(&sink, format, fd, &schema, options);
    for (struct ArrowArray batch; !error;) {
        if (csvjet_reader_next(load->reader, &batch, &load->error))
            break;
        if (!batch.release) {
            error = sink_finish(sink);
            for (size_t i = 0; !error && i < SINK_NOTICES; i++)
                if (sink->notices[i])
                    say("notice: %s", sink->notices[i]);
            break;
        }
        error = sink_write(sink, &batch);
        batch.release(&batch);
    }
    sink_free(sink);
    schema.release(&schema);
    return error;
}

static enum status convert(struct request *request, const struct destination *destination, int fd)
{
    struct load load = {0};
    const bool escape_formulas = request->flag_values[FLAG_ESCAPE_FORMULAS];
    int error = 0;

    if (escape_formulas && destination->format != &sink_csv)
        return usage_error("--escape-formulas is for csv, not %s", destination->format->name);
    if (!isatty(fd))
        progress_enable(request->options);
    else if (destination->format->binary)
        return usage_error("%s is binary, so it is not written to a terminal; use -o or a pipe",
                           destination->format->name);

    if (!load_infer_from_everything(&load, request) && !load_open(&load, request))
        error = write_table(&load, destination->format, fd, escape_formulas);
    if (!error && !load.error.code)
        load_say_counts(&load, request);
    enum status status = load_close(&load);
    return error ? write_error(destination->path, error) : status;
}

static enum status run(struct request *request)
{
    struct destination destination;
    enum status status = destination_choose(&destination, request);
    if (status != STATUS_OK)
        return status;

    /* Opened first, so that a bad path is not found out after a long inference. */
    struct output output;
    int error = output_open(&output, destination.path);
    if (error)
        return write_error(destination.path, error);

    status = convert(request, &destination, output.fd);
    /* Ctrl-C also ends the program that feeds a pipe, which looks like a complete input. */
    if (status != STATUS_OK || interrupted()) {
        output_discard(&output);
        return status;
    }
    error = output_commit(&output);
    return error ? write_error(destination.path, error) : STATUS_OK;
}

const struct command command_convert = {
    .name = "convert",
    .summary = "Write the table as Arrow, Parquet, CSV or JSON Lines.",
    .description = "The extension of OUT, or --to, picks the format; standard output gets csv by "
                   "default. An output file appears whole or not at all. Types are inferred from "
                   "the whole input, unless --infer-rows or --limit is given.",
    .example = "january.csv february.csv.gz -o sales.arrow",
    .flags = 1 << FLAG_OUTPUT | 1 << FLAG_TO | 1 << FLAG_ESCAPE_FORMULAS,
    .reads_input = true,
    .run = run,
};
