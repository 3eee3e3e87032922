/* What a format provides, and what it works with. The formats are listed in choices.c. */
#ifndef CSVJET_WRITE_FORMAT_H
#define CSVJET_WRITE_FORMAT_H

#include "write/cells.h"
#include "write/output.h"

enum write_family {
    FAMILY_TEXT,
    FAMILY_PARQUET,
    FAMILY_ARROW,
    FAMILY_POSTGRES
};

/* Each says that the format did not keep some value as it was. */
enum write_notice {
    NOTICE_LONE_NULL = 1,
    NOTICE_FORMULA = 2
};

/* A value that cannot be written. */
struct write_refusal {
    bool is_set;
    size_t row, column; /* the row counts from the first of those that were encoded */
    char reason[256];
};

/* Some rows of one file, encoded. It points into no batch, and does not depend on where in the file
 * it will lie. */
struct write_piece {
    struct write_piece *next; /* from the same call of encode */
    char *folder;             /* of its partition, as in "a=1/b=x"; NULL if there are none */
    size_t rows;
    struct write_buffer bytes;
    bool is_compressed; /* for text: `bytes` are whole frames of the codec already */
    /* CSV quotes a file's first row with more care. Where that changes this piece's first row, the
     * row is left out of `bytes`, and is here twice: `top_size` bytes for the top, then as usual.
     */
    struct write_buffer first_row;
    size_t top_size;
    /* For Arrow IPC: see arrow/ipc_codes.h; and where the metadata has the size of the body. */
    struct write_buffer codes;
    size_t body_size_place;
    unsigned notices;              /* a set of enum write_notice */
    struct write_refusal *refusal; /* or NULL */
};

/* What one thread encodes with. Starts as {0}. */
struct write_encoder {
    struct write_cells *cells;
    struct cells_memory *memory;
    size_t column_capacity;
    struct write_buffer slots;
    struct write_buffer scratch[3]; /* for the format's `encode` */
    struct write_codec codec;
    struct write_refusal refusal;
};

/* What all the files of one table share. */
struct write_job {
    struct write_table table;
    struct write_output *output;
    void *state; /* the format's own: `job_state_size` bytes, zeroed */
    /* The rest is the committing thread's. */
    struct write_encoder *encoder;
    unsigned notices;
};

/* The hooks other than `encode` run on the committing thread, and leave a failure in the output, or
 * in the `refusal` of the job's encoder. */
struct write_format {
    const char *name;  /* for `to`, and the file extension */
    const char *alias; /* another such name, or NULL */
    enum write_family family;
    const char *delimiter;  /* the usual one, if the format has the options of CSV */
    const char *broken_end; /* for text: the start of a record, which `break_off` adds */
    size_t job_state_size, file_state_size;

    /* Fills `job->state`, which `encode` may then only read. Optional. */
    void (*prepare)(struct write_job *job);

    /* For any thread: makes `piece->bytes` of `piece->rows` > 0 rows of `encoder->cells`. */
    void (*encode)(const struct write_job *job, struct write_encoder *encoder,
                   struct write_piece *piece);

    void (*begin)(struct write_job *job, struct write_file *file); /* optional */
    /* May take the piece's bytes, and leave it an empty buffer. */
    void (*commit)(struct write_job *job, struct write_file *file, struct write_piece *piece);
    /* Starts to write the rows that it has held back. Optional. */
    void (*pass_on)(struct write_job *job, struct write_file *file);
    /* Waits until the rows that were passed on are in their files. Optional. */
    void (*settle)(struct write_job *job);
    /* Follows those two. */
    void (*end)(struct write_job *job, struct write_file *file);
    /* In place of `end` on a pipe, for a format with no mark at its end: adds the start of a
     * record, so that a reader fails. Optional. */
    void (*break_off)(struct write_job *job, struct write_file *file);

    /* Each frees what a state points to, and is optional. The job's goes first. */
    void (*release_job)(struct write_job *job);
    void (*release_file)(struct write_job *job, struct write_file *file);
};

extern const struct write_format csvjet_csv_format, csvjet_tsv_format, csvjet_jsonl_format,
    csvjet_parquet_format, csvjet_arrow_file_format, csvjet_arrow_stream_format,
    csvjet_postgres_format;

#endif
