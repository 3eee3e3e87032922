/* The steps of the calling thread. Those of any thread are in encode.c. */
#include "write/writer.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "options/settings.h"
#include "source/web/upload.h"
#include "source/web/url.h"
#include "source/web/web.h"
#include "write/file_steps.h"
#include "write/postgres/database.h"
#include "write/state.h"

static int cannot_write(const struct writer *writer, int code, const char *reason,
                        csvjet_error *error)
{
    csvjet_error_set(error, code, (struct place){0}, "cannot write %s: %s", writer->goal.name,
                     reason);
    if (error)
        csvjet_copy_whole_characters(error->file, sizeof error->file, writer->goal.name);
    return code;
}

static int fail_with_errno(const struct writer *writer, int number, csvjet_error *error)
{
    char buffer[REASON_SIZE];
    return !number ? 0
           : number == ENOMEM
               ? fail_memory(error)
               : cannot_write(writer, CSVJET_ERROR_IO, csvjet_reason_for(number, buffer), error);
}

/* `row` counts from 1, and is 0 for the header. */
static int refuse(const struct writer *writer, const struct write_refusal *refusal, uint64_t row,
                  csvjet_error *error)
{
    const char *name = writer->job.table.columns[refusal->column].name;
    char where[32] = "the header", column[128], reason[512];
    if (row)
        snprintf(where, sizeof where, "row %" PRIu64, row);
    snprintf(reason, sizeof reason, "%s, column \"%s\": %s", where,
             csvjet_printable(column, sizeof column, name, strlen(name)), refusal->reason);
    if (error) {
        cannot_write(writer, CSVJET_ERROR_DATA, reason, error);
        csvjet_copy_whole_characters(error->column, sizeof error->column, name);
    }
    return CSVJET_ERROR_DATA;
}

static int status_of_job(const struct writer *writer, csvjet_error *error)
{
    const struct write_refusal *refusal = &writer->job.encoder->refusal;
    const csvjet_error *remote_error = &writer->output.remote_error;
    return refusal->is_set      ? refuse(writer, refusal, refusal->row, error)
           : remote_error->code ? status_of_task(remote_error->code, remote_error, error)
                                : fail_with_errno(writer, writer->output.error, error);
}

static int open_folder(struct writer *writer, csvjet_error *error)
{
    const char *name = writer->goal.name;
    if (writer->goal.fd >= 0)
        return fail_usage(error, "partition-by writes a folder, so the output needs a name");
    const int number = csvjet_folder_open(&writer->folder, name);
    if (number == ENOTEMPTY)
        return fail_usage(error,
                          "%s holds other things than csvjet's partitions, and would be replaced; "
                          "name another folder, or remove it first",
                          name);
    TRY(fail_with_errno(writer, number, error));
    csvjet_output_init(&writer->output, OUTPUT_FOLDER, writer->folder.fd, &writer->crew);
    return 0;
}

static int open_file(struct writer *writer, csvjet_error *error)
{
    const struct write_goal *goal = &writer->goal;
    if (goal->fd < 0)
        TRY(fail_with_errno(writer, csvjet_atomic_file_open(goal->file, goal->name, MODE_SHARED),
                            error));
    const bool is_new = goal->fd < 0 && goal->file->has_temporary;
    csvjet_output_init(&writer->output, is_new ? OUTPUT_FILE : OUTPUT_IN_ORDER,
                       goal->fd < 0 ? goal->file->fd : goal->fd, &writer->crew);
    return 0;
}

static int open_upload(struct writer *writer, csvjet_error *error)
{
    if (writer->goal.settings->partition_by.count)
        return fail_in(error, CSVJET_ERROR_USAGE, writer->goal.name,
                       "partition-by writes many files, and S3 cannot make those appear all "
                       "together or not at all; write to a local folder, and copy that");
    csvjet_output_init(&writer->output, OUTPUT_UPLOAD, -1, &writer->crew);
    writer->output.upload = writer->upload;
    return 0;
}

static int open_database(struct writer *writer, csvjet_error *error)
{
    const struct settings *settings = writer->goal.settings;
    TRY(csvjet_make_postgres_choices(&writer->job.table.choices, settings, error));
    TRY(csvjet_database_open(&writer->database, writer->goal.name, settings, &writer->crew, error));
    writer->goal.name = csvjet_database_label(writer->database);
    csvjet_output_init(&writer->output, OUTPUT_DATABASE, -1, &writer->crew);
    writer->output.database = writer->database;
    writer->is_open = true;
    return 0;
}

/* The name may be a mistaken way to reach a database, with its password, so it is not shown. */
static int refuse_other_databases(const struct write_goal *goal, csvjet_error *error)
{
    const char *scheme_end = goal->fd < 0 ? strstr(goal->name, "://") : NULL;
    if (scheme_end && !csvjet_is_web_url(goal->name))
        return fail_usage(error,
                          "%.*s:// cannot be written; a URL starts with s3:// or postgresql://",
                          (int)MIN(scheme_end - goal->name, 40), goal->name);
    for (enum key key = KEY_INTO; key <= KEY_IF_EXISTS; key++)
        if (goal->settings->given[key])
            return fail_usage(error, "%s is for an output that starts with postgresql://",
                              csvjet_key_info(key)->key);
    return 0;
}

int csvjet_writer_open(struct writer **opened, const struct write_goal *goal, csvjet_error *error)
{
    struct writer *writer = *opened = calloc(1, sizeof *writer);
    if (!writer)
        return fail_memory(error);
    const struct settings *settings = goal->settings;
    writer->goal = *goal;
    writer->job.output = &writer->output;
    csvjet_crew_init(&writer->crew, settings->threads, goal->is_cancelled, goal->cancel_context);
    if (!(writer->job.encoder = csvjet_encoder_new()))
        return fail_memory(error);
    if (goal->fd < 0 && !*goal->name)
        return fail_usage(error, "the output needs a file name");
    if (goal->fd < 0 && (csvjet_url_has_scheme(goal->name, "postgresql") ||
                         csvjet_url_has_scheme(goal->name, "postgres")))
        return open_database(writer, error);
    TRY(refuse_other_databases(goal, error));
    /* This refuses every URL that could hold a secret, so later messages may quote the name. */
    if (goal->fd < 0 && csvjet_is_web_url(goal->name))
        TRY(csvjet_upload_open(&writer->upload, goal->name, &writer->crew, settings->memory_limit,
                               error));

    struct stat old;
    const bool is_special = (goal->fd < 0 ? stat(goal->name, &old) : fstat(goal->fd, &old)) == 0 &&
                            !S_ISREG(old.st_mode) && !S_ISDIR(old.st_mode);
    writer->leads_to_program = is_special;
    struct write_choices *choices = &writer->job.table.choices;
    TRY(csvjet_make_write_choices(choices, settings, goal->name, is_special,
                                  is_special || goal->fd >= 0, error));
    TRY(writer->upload                 ? open_upload(writer, error)
        : settings->partition_by.count ? open_folder(writer, error)
                                       : open_file(writer, error));
    writer->is_open = true;
    const bool is_text = choices->format->family == FAMILY_TEXT;
    if ((!is_text || choices->codec.kind) && isatty(writer->output.fd))
        return fail_usage(error,
                          "%s is binary, so it is not written to a terminal; use -o or a pipe",
                          is_text ? "compressed text" : choices->format->name);
    return 0;
}

bool csvjet_writer_can_start_over(const struct writer *writer)
{
    return writer->output.kind != OUTPUT_IN_ORDER && !csvjet_writer_kept_columns(writer);
}

const struct kept_columns *csvjet_writer_kept_columns(const struct writer *writer)
{
    return writer->database ? csvjet_database_kept_columns(writer->database) : NULL;
}

/* Frees all that depends on the schema, once the crew is done with it. */
static void forget_table(struct writer *writer)
{
    struct write_job *job = &writer->job;
    if (job->state && job->table.choices.format->release_job)
        job->table.choices.format->release_job(job);
    csvjet_output_drain(&writer->output);
    csvjet_file_free(job, &writer->file);
    csvjet_partitions_free(&writer->partitions, job);
    free(job->state);
    job->state = NULL;
    csvjet_write_table_clear(&job->table);
}

static int empty_output(struct writer *writer, csvjet_error *error)
{
    if (!csvjet_writer_can_start_over(writer))
        return fail_usage(error, "%s cannot be written a second time", writer->goal.name);
    forget_table(writer);
    writer->rows = writer->job.notices = 0;
    writer->job.encoder->refusal = (struct write_refusal){0};
    if (writer->upload)
        csvjet_upload_discard(writer->upload);
    writer->output.remote_error.code = 0;
    writer->output.error = writer->upload || writer->database ? 0
                           : writer->output.kind == OUTPUT_FOLDER
                               ? csvjet_folder_empty(&writer->folder)
                               : csvjet_placing_cut(&writer->output.placing, 0);
    return status_of_job(writer, error);
}

int csvjet_writer_start(struct writer *writer, const struct ArrowSchema *schema,
                        csvjet_error *error)
{
    struct write_job *job = &writer->job;
    const struct write_format *format = job->table.choices.format;
    const struct settings *settings = writer->goal.settings;
    if (writer->has_started)
        TRY(empty_output(writer, error));
    writer->has_started = true;

    /* A table with no columns must not take the place of a real one. As text on a descriptor it is
     * no bytes at all, so the next program still sees that the input was empty. */
    if (!schema->n_children && strcmp(schema->format, "+s") == 0 &&
        (writer->goal.fd < 0 || format->family != FAMILY_TEXT))
        return cannot_write(writer, CSVJET_ERROR_DATA,
                            writer->goal.is_from_reader ? "the input is empty, so there is no table"
                                                        : "the table has no columns",
                            error);
    TRY(csvjet_write_table_init(&job->table, schema, &settings->partition_by,
                                writer->goal.is_from_reader, error));
    csvjet_partitions_init(&writer->partitions, &writer->folder, settings->memory_limit);
    if (!(job->state = calloc(1, MAX(format->job_state_size, 1))))
        return fail_memory(error);
    if (writer->database)
        TRY(csvjet_database_start(writer->database, &job->table, error));
    if (format->prepare)
        format->prepare(job);
    return status_of_job(writer, error);
}

/* Partitions take their rows out of order, so the first refusal may be in any of their pieces. */
static int check_pieces(const struct writer *writer, const struct write_piece *piece,
                        csvjet_error *error)
{
    const struct write_refusal *first = NULL;
    for (; piece; piece = piece->next) {
        if (piece->refusal && (!first || piece->refusal->row < first->row))
            first = piece->refusal;
    }
    return first ? refuse(writer, first, writer->rows + first->row + 1, error) : 0;
}

int csvjet_writer_commit(struct writer *writer, struct write_piece *pieces, csvjet_error *error)
{
    struct write_job *job = &writer->job;
    const int status = pieces ? check_pieces(writer, pieces, error) : fail_memory(error);
    for (struct write_piece *piece = pieces; !status && piece; piece = piece->next) {
        if (!piece->rows || job_has_failed(job))
            continue;
        writer->rows += piece->rows;
        job->notices |= piece->notices;
        if (piece->folder)
            csvjet_partitions_commit(&writer->partitions, job, piece);
        else
            csvjet_file_commit(job, &writer->file, piece);
    }
    csvjet_writer_discard(writer, pieces);
    /* Whoever reads a pipe gets each batch whole, without waiting for the next. */
    if (!status && writer->output.kind == OUTPUT_IN_ORDER && writer->file.has_begun) {
        if (job->table.choices.format->family == FAMILY_TEXT)
            csvjet_file_pass_on(job, &writer->file);
        csvjet_output_flush(&writer->output, &writer->file);
    }
    return status ? status : status_of_job(writer, error);
}

static void add_notices(struct notices *notices, unsigned set)
{
    if (set & NOTICE_LONE_NULL)
        csvjet_notice(
            notices, (struct place){0},
            "nulls in the only column were written as \\N, because readers skip empty "
            "lines; csvjet reads that as null, and for PostgreSQL, set out-dialect=postgres-csv");
    if (set & NOTICE_FORMULA)
        csvjet_notice(notices, (struct place){0},
                      "text that looks like a formula now starts with '");
}

int csvjet_writer_finish(struct writer *writer, struct notices *notices, csvjet_error *error)
{
    struct write_job *job = &writer->job;
    struct write_output *output = &writer->output;
    /* Ctrl-C also ends the program that feeds a pipe, which then looks like a complete input. */
    TRY(csvjet_crew_poll(&writer->crew, error));
    if (output->kind == OUTPUT_FOLDER) {
        csvjet_partitions_end(&writer->partitions, job);
    } else {
        csvjet_file_pass_on(job, &writer->file);
        csvjet_files_settle(job);
        csvjet_file_end(job, &writer->file);
    }
    csvjet_output_drain(output);
    if (output->kind == OUTPUT_FILE && output->placing.mapping)
        output_fail(output, csvjet_placing_cut(&output->placing, writer->file.passed));
    TRY(status_of_job(writer, error));
    if (notices)
        add_notices(notices, job->notices);
    if (notices && notices->out_of_memory)
        return fail_memory(error);
    if (output->kind != OUTPUT_IN_ORDER)
        TRY(csvjet_crew_poll(&writer->crew, error));

    writer->has_finished = true;
    if (writer->upload)
        return csvjet_upload_finish(writer->upload, error);
    if (writer->database)
        return csvjet_database_commit(writer->database, writer->rows, notices, error);
    return fail_with_errno(writer,
                           output->kind == OUTPUT_FOLDER ? csvjet_folder_commit(&writer->folder)
                           : writer->goal.fd < 0 ? csvjet_atomic_file_commit(writer->goal.file)
                                                 : 0,
                           error);
}

static void abandon(struct writer *writer)
{
    const struct write_format *format = writer->job.table.choices.format;
    struct write_output *output = &writer->output;
    if (output->kind == OUTPUT_IN_ORDER && writer->file.passed && format->break_off &&
        !isatty(output->fd)) {
        if (output->error == ENOMEM) /* the pipe itself is sound */
            output->error = 0;
        format->break_off(&writer->job, &writer->file);
        csvjet_output_flush(output, &writer->file);
    }
    forget_table(writer);
    if (output->kind == OUTPUT_FOLDER)
        csvjet_folder_discard(&writer->folder);
    else if (writer->goal.fd < 0 && !writer->upload && !writer->database)
        csvjet_atomic_file_discard(writer->goal.file);
}

void csvjet_writer_close(struct writer *writer)
{
    if (!writer)
        return;
    if (writer->is_open) {
        if (writer->has_finished)
            forget_table(writer);
        else
            abandon(writer);
        csvjet_output_free(&writer->output);
    }
    csvjet_upload_close(writer->upload);
    csvjet_database_close(writer->database);
    csvjet_crew_stop(&writer->crew);
    csvjet_encoder_free(writer->job.encoder);
    free(writer);
}
