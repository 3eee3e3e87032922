/* Bytes on their way into files. The committing thread only gives each run of bytes its offset, and
 * the crew stores the runs in any order. The first failure is kept in `error` and later bytes are
 * dropped, so callers check once per piece. */
#ifndef CSVJET_WRITE_OUTPUT_H
#define CSVJET_WRITE_OUTPUT_H

#include "base/crew.h"
#include "write/buffer.h"
#include "write/placing.h"

enum {
    COPY_MAX = 64 << 10, /* copying more than this costs more than a system call */
    SPARE_BUFFERS_MAX = 512
};

/* Starts as {0}, with `name` set for a file of a folder. */
struct write_file {
    char *name;                  /* below the output's folder, where it exists already */
    uint64_t passed;             /* bytes that have been given their offset */
    struct write_buffer pending; /* small additions, which follow those */
    uint64_t rows;
    bool has_begun;
    void *state; /* the format's own: `file_state_size` bytes, zeroed */
    size_t held; /* bytes of memory that this state holds */
};

enum output_kind {
    OUTPUT_IN_ORDER, /* a descriptor that is not ours alone, written by the committing thread */
    OUTPUT_FILE,     /* a new file */
    OUTPUT_FOLDER,
    OUTPUT_UPLOAD,  /* an object in S3, whose bytes are handed over in order */
    OUTPUT_DATABASE /* a table, likewise */
};

struct write_output {
    enum output_kind kind;
    int fd;    /* of the one file, or of the folder */
    int error; /* an errno value, or 0 */
    struct crew *crew;
    struct write_placing placing;
    struct upload *upload;
    struct database *database;
    csvjet_error remote_error; /* of those two. If it has a code, it says more than `error` */

    struct write_store *oldest, *newest; /* the runs that the crew has */
    size_t store_count, stored_bytes;

    /* A fresh page costs more than formatting into it, so large buffers go round. */
    pthread_mutex_t spare_lock;
    struct write_buffer spares[SPARE_BUFFERS_MAX];
    size_t spare_count, spare_bytes;
};

void csvjet_output_init(struct write_output *output, enum output_kind kind, int fd,
                        struct crew *crew);
void csvjet_output_free(struct write_output *output);

static inline void output_fail(struct write_output *output, int number)
{
    if (!output->error)
        output->error = number;
}

/* For any thread: an empty buffer, with memory if there is some to spare, and the way back. */
struct write_buffer csvjet_output_borrow(struct write_output *output);
void csvjet_output_return(struct write_output *output, struct write_buffer *buffer);

static inline uint64_t file_position(const struct write_file *file)
{
    return file->passed + file->pending.size;
}

/* Each appends to the file. The second may take the buffer's memory, and leaves it empty. */
void csvjet_output_put(struct write_output *output, struct write_file *file, const void *data,
                       size_t size);
void csvjet_output_give(struct write_output *output, struct write_file *file,
                        struct write_buffer *bytes);

/* Passes on the file's pending bytes. */
void csvjet_output_flush(struct write_output *output, struct write_file *file);

/* Waits until all that was passed on is stored. */
void csvjet_output_drain(struct write_output *output);

#endif
