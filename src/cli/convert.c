#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/interrupt.h"
#include "cli/load.h"
#include "cli/message.h"
#include "cli/progress.h"

/* /dev/stdout may stand for a file opened for appending, which must not be replaced. */
static bool is_standard_output(const char *path)
{
    struct stat named, standard;
    return stat(path, &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
           named.st_dev == standard.st_dev && named.st_ino == standard.st_ino;
}

static enum status run(struct request *request)
{
    const char *path =
        request->output && strcmp(request->output, "-") != 0 ? request->output : NULL;
    if (path && !*path)
        return usage_error("-o needs a file name");
    const bool is_standard = !path || is_standard_output(path);
    if (!is_standard || !isatty(STDOUT_FILENO))
        progress_enable(request->options);
    if (csvjet_options_get(request->options, "partition-by") ||
        (path && strncasecmp(path, "s3://", 5) == 0))
        interrupt_wait_for_cleanup();

    struct command_load load = {0};
    int code = load_open(&load, request);
    if (!code && is_standard)
        code = csvjet_reader_write_fd(load.reader, STDOUT_FILENO, path ? path : "standard output",
                                      &load.error);
    else if (!code)
        code = csvjet_reader_write(load.reader, path, &load.error);
    if (!code)
        load_say_counts(&load, request);
    return load_close(&load);
}

const struct command command_convert = {
    .name = "convert",
    .summary = "Write the table as Arrow, Parquet, CSV, TSV or JSON Lines, or to PostgreSQL.",
    .description = "The extension of OUT, or --to, picks the format; standard output gets csv by "
                   "default. An output file appears whole or not at all. So does the table of "
                   "--into, where OUT is a postgresql:// URL. Types are inferred from "
                   "the whole input, unless --infer-rows or --limit is given.",
    .example = "january.csv february.csv.gz -o sales.arrow",
    .flags = 1 << FLAG_OUTPUT,
    .reads_input = true,
    .run = run,
};
