#include "write/file_steps.h"

#include <errno.h>
#include <stdlib.h>

/* A file begins as late as it can, so that a load which fails before its rows writes nothing. */
static bool begin(struct write_job *job, struct write_file *file)
{
    const struct write_format *format = job->table.choices.format;
    if (!file->has_begun && !job_has_failed(job)) {
        file->state = calloc(1, MAX(format->file_state_size, 1));
        file->has_begun = file->state;
        if (!file->has_begun)
            output_fail(job->output, ENOMEM);
        else if (format->begin)
            format->begin(job, file);
    }
    return !job_has_failed(job);
}

void csvjet_file_commit(struct write_job *job, struct write_file *file, struct write_piece *piece)
{
    if (begin(job, file))
        job->table.choices.format->commit(job, file, piece);
    file->rows += piece->rows;
}

void csvjet_file_pass_on(struct write_job *job, struct write_file *file)
{
    if (begin(job, file) && job->table.choices.format->pass_on)
        job->table.choices.format->pass_on(job, file);
}

void csvjet_files_settle(struct write_job *job)
{
    if (job->table.choices.format->settle)
        job->table.choices.format->settle(job);
}

void csvjet_file_end(struct write_job *job, struct write_file *file)
{
    if (!begin(job, file))
        return;
    job->table.choices.format->end(job, file);
    csvjet_output_flush(job->output, file);
}

void csvjet_file_free(struct write_job *job, struct write_file *file)
{
    if (file->has_begun && job->table.choices.format->release_file)
        job->table.choices.format->release_file(job, file);
    free(file->state);
    free(file->name);
    csvjet_bytes_free(&file->pending);
    *file = (struct write_file){0};
}
