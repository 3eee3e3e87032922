/* The inside of a writer, for the files that make it up. */
#ifndef CSVJET_WRITE_STATE_H
#define CSVJET_WRITE_STATE_H

#include "write/folder.h"
#include "write/format.h"
#include "write/partitions.h"
#include "write/writer.h"

struct writer {
    struct write_goal goal;
    struct crew crew;
    struct write_output output;
    struct write_job job;
    struct write_file file; /* unless there are partitions */
    struct write_folder folder;
    struct upload *upload;     /* if the output is in S3 */
    struct database *database; /* if it is in PostgreSQL; `goal.name` is then its label */
    struct write_partitions partitions;
    uint64_t rows;         /* committed */
    bool leads_to_program; /* the output is a pipe or a device */
    bool is_open, has_started, has_finished;
};

#endif
