/* What a load skipped or assumed. */
#ifndef CSVJET_LOAD_REPORT_H
#define CSVJET_LOAD_REPORT_H

#include "base/notices.h"
#include "base/tape.h"
#include "schema/faults.h"

enum {
    COUNTER_COUNT = CSVJET_BYTES_ON_OPENCL + 1
};

struct csvjet_report {
    atomic_size_t users;
    struct notices notices;
    uint64_t counts[COUNTER_COUNT];
    struct text stats;

    /* An append-only log. Each entry is a struct bad_record, its faults and its raw text. Entries
     * refer to `columns` and `files` by index. */
    struct tape bad_records;
    bool forgoes_bad_records; /* only count them, since nobody will ask for them */
    struct names columns;
    char **files;
    size_t file_count;

    /* A query with several loads has no bad records but theirs, which follow one another. */
    csvjet_report **parts;
    size_t part_count, part_capacity;
};

csvjet_report *csvjet_report_new(void);
csvjet_report *csvjet_report_share(const csvjet_report *report);

/* Shares the part, which has no parts itself. */
int csvjet_report_add_part(csvjet_report *report, const csvjet_report *part, csvjet_error *error);

/* Copies the file and column names that bad records refer to, if the report lacks them. */
int csvjet_report_name_things(csvjet_report *report, const struct input *inputs, size_t input_count,
                              const struct schema *schema, csvjet_error *error);

/* One line of the rejects table. Its strings last until the next is read. */
struct reject {
    const char *file, *column, *reason, *raw;
    size_t raw_size;
    uint64_t line, last_line;
    bool kept;
};

/* Reads a report's rejects in order, through a buffered window. Starts as {report}. */
struct reject_cursor {
    const csvjet_report *report;
    size_t part;       /* that is being read, if the report has parts */
    uint64_t position; /* where `window` starts in the `bad_records` */
    struct text window, reason;
    /* The next record's offset in `window`, and the index of its next fault. */
    size_t record, fault;
};

/* `reject->raw` is NULL at the end. */
int csvjet_next_reject(struct reject_cursor *cursor, struct reject *reject, csvjet_error *error);
void csvjet_reject_cursor_free(struct reject_cursor *cursor);

/* The file appears whole or not at all. */
int csvjet_write_rejects(const csvjet_report *report, const char *path, csvjet_error *error);

#endif
