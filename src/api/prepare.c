/* Prepares a load: finds its inputs, checks its output paths, detects every input's dialect and
 * header in parallel, and makes the first schema from a sample. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/each_input.h"
#include "api/empty_inputs.h"
#include "api/reader.h"
#include "api/side_files.h"
#include "api/verdicts.h"
#include "base/threads.h"
#include "detect/detect.h"

enum {
    /* With this many inputs, detecting each in full would take much of the load's time. */
    MANY_INPUTS = 32
};

/* Shared by the threads that detect inputs. */
struct input_survey {
    struct load *load;
    pthread_mutex_t lock;
    size_t sampled; /* the input that `sample` is from; SIZE_MAX for none */
    struct prefix sample;
    size_t first;              /* of the inputs that are being visited */
    const struct input *model; /* which the others are likely to resemble, or NULL */
};

static int detect_input(void *user, size_t number, csvjet_error *error)
{
    struct input_survey *survey = user;
    struct load *load = survey->load;
    struct input *input = &load->inputs[number += survey->first];
    if (survey->model && csvjet_detect_like(input, survey->model, &load->settings))
        return 0;
    struct prefix prefix = {0};
    const int status = csvjet_detect_input(input, &prefix, &load->settings, true, error);
    pthread_mutex_lock(&survey->lock);
    if (!status && number < survey->sampled && input->names.count &&
        (input->data_start < input->text_size || load->input_count == 1)) {
        struct prefix later = survey->sample;
        survey->sampled = number;
        survey->sample = prefix;
        prefix = later;
    }
    pthread_mutex_unlock(&survey->lock);
    csvjet_prefix_close(&prefix);
    return csvjet_set_aside_detected(load, input, status, error);
}

/* A smaller sample leaves more for the load to find out, so it is taken only if the load reads
 * everything, and can start over, before it gives a row. */
static bool may_sample_briefly(const csvjet_reader *reader)
{
    const struct settings *settings = &reader->load.settings;
    return reader->load.input_count >= MANY_INPUTS && csvjet_infers_everything(reader, true) &&
           !settings->given[KEY_TYPES] && !settings->all_text && !reader->keeps_dialects;
}

static int detect_inputs(csvjet_reader *reader, struct input_survey *survey, size_t *visited,
                         csvjet_error *error)
{
    struct load *load = &reader->load;
    if (may_sample_briefly(reader)) {
        *visited = 1;
        TRY(detect_input(survey, 0, error));
        survey->first = 1;
        survey->model = survey->sampled ? NULL : load->inputs;
    }
    const int status = csvjet_visit_inputs(load, load->input_count - survey->first, detect_input,
                                           survey, visited, error);
    *visited += survey->first;
    return status;
}

/* The file is written only after the load, which may be long, so check its folder now. */
static int check_folder_of(const char *path, csvjet_error *error)
{
    const char *slash = strrchr(path, '/');
    char *folder = slash ? strndup(path, (size_t)(slash - path) + 1) : strdup(".");
    int status = !folder                     ? fail_memory(error)
                 : access(folder, W_OK) != 0 ? fail_errno(error, path, "create", errno)
                                             : 0;
    free(folder);
    return status;
}

static int check_output(const struct load *load, enum key key, const char *path,
                        csvjet_error *error)
{
    struct stat output, input;
    if (!path)
        return 0;
    if (stat(path, &output) != 0)
        return check_folder_of(path, error);
    if (!S_ISREG(output.st_mode))
        return 0;
    for (size_t i = 0; i < load->input_count; i++) {
        const char *input_path;
        const bool exists = csvjet_source_find_file(&load->inputs[i].source, &input, &input_path);
        if (exists && input.st_dev == output.st_dev && input.st_ino == output.st_ino)
            return fail_usage(error, "%s: \"%s\" is an input, and would be overwritten",
                              csvjet_key_info(key)->key, path);
    }
    return 0;
}

/* Even with no records to parse, a device that is asked for must exist. */
static int check_backend(struct load *load, csvjet_error *error)
{
    const struct settings *settings = &load->settings;
    struct worker *worker;
    if (settings->backend != BACKEND_OPENCL)
        return 0;
    TRY(csvjet_opencl_worker(load->run->context->opencl,
                             (struct device_choice){.allowed = load->run->devices}, 0, 0, &worker,
                             error));
    worker->release(worker);
    csvjet_spent(&load->run->usage.timeline, DOING_OPEN);
    return 0;
}

void csvjet_start_clock(csvjet_reader *reader)
{
    const struct settings *settings = &reader->load.settings;
    struct usage *usage = &reader->run.usage;
    if (usage->start)
        return;
    usage->start = csvjet_now();
    usage->timeline = (struct timeline){.is_on = settings->stats || settings->trace.data,
                                        .keeps_spans = settings->trace.data != NULL,
                                        .last = usage->start};
}

static int begin_load(csvjet_reader *reader, csvjet_error *error)
{
    struct load *load = &reader->load;
    TRY(csvjet_list_inputs(reader, error));
    if (!load->input_count)
        return fail_usage(error,
                          reader->is_table ? "a table has no input" : "the reader has no input");
    TRY(check_output(load, KEY_REJECTS, load->settings.rejects.data, error));
    TRY(check_output(load, KEY_TRACE, load->settings.trace.data, error));
    TRY(csvjet_check_rejects_path(load->settings.rejects.data, error));
    TRY(csvjet_check_trace_path(load->settings.trace.data, error));
    TRY(csvjet_check_feedback(reader, load->settings.rejects.data, false, error));
    TRY(csvjet_check_feedback(reader, load->settings.trace.data, false, error));
    TRY(check_backend(load, error));
    return csvjet_open_inputs(reader, error);
}

/* The first half, after which a query can drop the columns that it does not use. */
static int detect_columns(csvjet_reader *reader, csvjet_error *error)
{
    struct load *load = &reader->load;
    struct notices *notices = &load->report->notices;
    csvjet_report_search(reader);

    struct input_survey survey = {
        .load = load, .lock = PTHREAD_MUTEX_INITIALIZER, .sampled = SIZE_MAX};
    size_t visited;
    const int status = detect_inputs(reader, &survey, &visited, error);
    pthread_mutex_destroy(&survey.lock);
    for (size_t i = 0; i < visited; i++)
        csvjet_notices_move(notices, &load->inputs[i].notices);
    reader->sample = survey.sample;
    reader->sampled = survey.sampled == SIZE_MAX ? NULL : &load->inputs[survey.sampled];
    TRY(status);

    load->schema.keys = &load->keys;
    load->schema.lacks_skipped_files = load->skipped.count && !load->confinement.is_range;
    TRY(csvjet_bind_columns(reader, error));
    return load->confinement.is_range ? 0
                                      : csvjet_check_empty_inputs(load->inputs, load->input_count,
                                                                  &load->settings, notices, error);
}

static int sample_types(csvjet_reader *reader, csvjet_error *error)
{
    struct load *load = &reader->load;
    if (load->confinement.is_range)
        return 0;
    const int status = reader->sampled && csvjet_needs_first_records(&load->settings)
                           ? csvjet_prefix_read_sample(&reader->sample, error)
                           : 0;
    if (status && !csvjet_is_inputs_fault(load, status))
        return status;
    if (status) /* the pass meets the same fault, and infers the types with no sample */
        reader->sampled = NULL;
    return csvjet_sample_types(&load->schema, reader->sampled,
                               reader->sampled ? &reader->sample : NULL, &load->settings,
                               &load->report->notices, error);
}

/* For a table whose options make a query, or set a limit. */
static int hold_result(struct named_table *table, csvjet_error *error)
{
    struct ArrowArrayStream result;
    TRY(csvjet_load_table(table->reader, &result, error));
    const int status = csvjet_held_table_new(&table->held, &result, table->name, error);
    if (result.release)
        result.release(&result);
    return status;
}

static int open_tables(csvjet_reader *reader, csvjet_error *error)
{
    TRY(csvjet_find_tables(reader, error));
    for (size_t i = 0; i < reader->statement.input_count; i++) {
        struct named_table *table = &reader->tables.items[reader->tables.of_input[i]];
        if (table->reader)
            table->reader->load.report->forgoes_bad_records =
                reader->load.report->forgoes_bad_records;
        if (table->reader && !table->held && table->reader->querier != reader)
            TRY(hold_result(table, error));
        if (table->held)
            TRY(csvjet_held_table_take_rows(table->held, &reader->run, error));
        else if (table->reader)
            TRY(begin_load(table->reader, error));
    }
    return 0;
}

static int detect_table(void *reader, size_t input, csvjet_error *error)
{
    const struct named_table table = csvjet_table_of(reader, input);
    return table.held ? csvjet_held_table_prepare(table.held, error)
                      : detect_columns(table.reader, error);
}

static int type_table(void *reader, size_t input, csvjet_error *error)
{
    const struct named_table table = csvjet_table_of(reader, input);
    return table.held ? csvjet_held_table_choose_columns(table.held, error)
                      : sample_types(table.reader, error);
}

/* The tables are detected side by side, unless one has many inputs to share among the threads. */
static int detect_tables(csvjet_reader *reader, size_t count, csvjet_error *error)
{
    bool has_many_inputs = false;
    const csvjet_reader *table;
    for (size_t at = 0; (table = csvjet_next_scanned(reader, &at));)
        has_many_inputs |= table->load.input_count > 1;
    if (!has_many_inputs)
        return csvjet_visit_inputs(&reader->load, count, detect_table, reader, NULL, error);
    for (size_t i = 0; i < count; i++)
        TRY(detect_table(reader, i, error));
    return 0;
}

static int prepare(csvjet_reader *reader, csvjet_error *error)
{
    const size_t count = has_sql(reader) ? reader->statement.input_count : 1;
    if (!reader->revisions)
        TRY(has_sql(reader) ? open_tables(reader, error) : begin_load(reader, error));
    TRY(detect_tables(reader, count, error));
    if (has_sql(reader))
        TRY(csvjet_check_shared_columns(reader, error));
    if (reader->statement.is_query)
        TRY(csvjet_resolve_query(reader, error));
    return csvjet_visit_inputs(&reader->load, count, type_table, reader, NULL, error);
}

int csvjet_prepare(csvjet_reader *reader, csvjet_error *error)
{
    if (reader->stage >= STAGE_PREPARED)
        return 0;
    if (!reader->revisions && !reader->is_table)
        csvjet_start_clock(reader);
    const int status = prepare(reader, error);
    csvjet_reader *table;
    for (size_t at = 0; (table = csvjet_next_scanned(reader, &at));) {
        csvjet_prefix_close(&table->sample);
        table->stage = status ? table->stage : STAGE_PREPARED;
    }
    csvjet_spent(&reader->load.run->usage.timeline, DOING_DETECT);
    reader->stage = status ? reader->stage : STAGE_PREPARED;
    return status;
}
