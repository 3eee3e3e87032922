#include "cli/load.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/interrupt.h"
#include "cli/message.h"
#include "cli/progress.h"

enum {
    MOST_NOTICES = 200 /* thousands of files or columns may each have the same to say */
};

int load_set_default(struct command_load *load, struct request *request, const char *key,
                     const char *value)
{
    if (csvjet_options_get(request->options, key))
        return 0;
    return csvjet_options_set(request->options, key, value, &load->error);
}

int load_infer_from_everything(struct command_load *load, struct request *request)
{
    if (csvjet_options_get(request->options, "limit"))
        return 0;
    return load_set_default(load, request, "infer-rows", "all");
}

int load_add_input(csvjet_reader *reader, const char *path, csvjet_error *error)
{
    return strcmp(path, "-") == 0 ? csvjet_reader_add_fd(reader, STDIN_FILENO, "stdin", error)
                                  : csvjet_reader_add_path(reader, path, error);
}

/* The first --table of each name adds the table, with the inputs of all that have this name. */
static int add_table(csvjet_reader *reader, const struct request *request, size_t first,
                     csvjet_error *error)
{
    const char *argument = request->tables[first];
    const size_t prefix = strcspn(argument, "=") + 1;
    for (size_t i = 0; i < first; i++)
        if (strncmp(request->tables[i], argument, prefix) == 0)
            return 0;
    char *name = strndup(argument, prefix - 1);
    if (!name) {
        *error = (csvjet_error){.code = CSVJET_ERROR_MEMORY, .message = "out of memory"};
        return error->code;
    }
    /* Only this call takes a job file, and it takes no descriptor. */
    const char *path = strcmp(argument + prefix, "-") == 0 ? NULL : argument + prefix;
    csvjet_reader *table;
    int code = csvjet_reader_add_table(reader, name, path, NULL, &table, error);
    free(name);
    for (size_t i = path ? first + 1 : first; !code && i < request->table_count; i++)
        if (strncmp(request->tables[i], argument, prefix) == 0)
            code = load_add_input(table, request->tables[i] + prefix, error);
    return code;
}

int load_open(struct command_load *load, const struct request *request)
{
    csvjet_reader *reader;
    int code = csvjet_reader_new(&reader, request->options, &load->error);
    if (code)
        return code;
    load->reader = reader;
    interrupt_watch(reader);
    csvjet_reader_forgo_rejects(reader);

    for (size_t i = 0; !code && i < request->input_count; i++)
        code = load_add_input(reader, request->inputs[i], &load->error);
    for (size_t i = 0; !code && i < request->table_count; i++)
        code = add_table(reader, request, i, &load->error);
    return code;
}

void load_say_notices(struct command_load *load)
{
    const csvjet_report *report = csvjet_reader_report(load->reader);

    progress_clear();
    for (const char *notice; (notice = csvjet_report_notice(report, load->notices_said));) {
        if (load->notices_said++ < MOST_NOTICES)
            say("notice: %s", notice);
    }
}

uint64_t load_count(const struct command_load *load, enum csvjet_counter counter)
{
    return csvjet_report_count(csvjet_reader_report(load->reader), counter);
}

void load_say_counts(struct command_load *load, const struct request *request)
{
    load_say_notices(load);
    const char *on_error = csvjet_options_get(request->options, "on-error");
    uint64_t kept = load_count(load, CSVJET_ROWS_KEPT);
    uint64_t rejected = load_count(load, CSVJET_ROWS_REJECTED);
    uint64_t repaired = load_count(load, CSVJET_ROWS_REPAIRED);
    /* A table's job may have an on-error of its own. */
    if ((!on_error || strcasecmp(on_error, "fail") == 0) && !rejected && !repaired)
        return;

    char repairs[48] = "";
    if (repaired)
        snprintf(repairs, sizeof repairs, ", %" PRIu64 " repaired", repaired);
    say("rows: %" PRIu64 " read, %" PRIu64 " kept, %" PRIu64 " rejected%s", kept + rejected, kept,
        rejected, repairs);
}

static void say_stats(const char *lines)
{
    for (const char *end; lines && (end = strchr(lines, '\n')); lines = end + 1)
        say("stats: %.*s", (int)(end - lines), lines);
}

enum status load_close(struct command_load *load)
{
    if (load->reader) {
        load_say_notices(load);
        if (load->notices_said > MOST_NOTICES)
            say("notice: and %zu more", load->notices_said - MOST_NOTICES);
        say_stats(csvjet_report_stats(csvjet_reader_report(load->reader)));
        interrupt_watch(NULL);
        csvjet_reader_close(load->reader);
    }
    return load->error.code ? library_error(&load->error) : STATUS_OK;
}
