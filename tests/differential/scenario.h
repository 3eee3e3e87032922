/* One case of the test: an input, how to read it, and what reading it gives. */
#ifndef DIFFERENTIAL_SCENARIO_H
#define DIFFERENTIAL_SCENARIO_H

#include "support.h"

enum kind {
    KIND_INFERRED,
    KIND_BOOL,
    KIND_INT,
    KIND_UINT,
    KIND_FLOAT,
    KIND_DECIMAL,
    KIND_DATE,
    KIND_TIME,
    KIND_TIMESTAMP,
    KIND_TIMESTAMP_TZ,
    KIND_STRING,
    KIND_STRING_VIEW,
    KIND_BINARY,
    KIND_FIXED
};

/* Bits, so that a value can list the orders that it fits. */
enum order {
    ORDER_OPEN = 0,
    ORDER_DMY = 1,
    ORDER_MDY = 2,
    ORDER_BOTH = 3
};

struct type {
    enum kind kind;
    int bits;                 /* of integers and floats */
    int precision, scale;     /* of decimals */
    size_t bytes, characters; /* of fixed columns; the second is 0 for no limit */
    bool nanoseconds, comma, grouped;
    unsigned order;
};

bool type_is_text(struct type type);
bool type_has_date(struct type type);
bool type_has_time(struct type type);
/* As the `types` option takes it. */
const char *type_spelling(struct type type);
const char *type_arrow_format(struct type type);

enum database {
    NO_DATABASE,
    POSTGRES_CSV,
    POSTGRES_TEXT,
    MYSQL
};

/* An empty string means that the dialect has no such thing. */
struct dialect {
    const char *delimiter, *quote, *escape, *comment;
    bool escapes_in_quotes, skips_spaces;
    enum database database;
    bool is_whitespace; /* then the delimiter is a space, and spaces are skipped */
};

enum verb {
    KEEP,
    DROP,
    END_FIELD,
    END_RECORD,
    INVALID
};

/* Of a grammar file, for the bytes from `first` to `last`; or for `other`, if the first is -1. */
struct rule {
    int state, first, last;
    enum verb verb;
    int next;
};

/* With any rules, it takes the place of the dialect, of which only the comment then counts. */
struct grammar {
    struct rule *rules;
    size_t count;
    const char *path; /* of its file, once that is written */
};

enum on_error {
    ON_ERROR_FAIL,
    ON_ERROR_SKIP,
    ON_ERROR_NULL
};

#define INPUT_NAME "input"
/* The name of a column, by its position from 1, in `names` and in a plain header. */
#define PLAIN_NAME "c%zu"

struct scenario {
    struct slice input;
    struct dialect dialect;
    struct grammar grammar;
    bool header, trim, all_text;
    bool by_name; /* options give columns by PLAIN_NAME, not as #N */
    enum on_error on_error;
    size_t skip_rows;
    size_t limit;       /* 0 for none */
    size_t name_count;  /* 0 for no `names` */
    struct type *types; /* by position; KIND_INFERRED declares nothing */
    size_t type_count;
    size_t *picks; /* `columns`, as positions from 0 */
    size_t pick_count;
    const char **null_values;
    size_t null_value_count;
    const char *formats[2]; /* of timestamps and of dates, or NULL */
};

struct setting {
    const char *key, *value;
};

struct settings {
    struct setting *items;
    size_t count;
};

void settings_add(struct settings *settings, const char *key, const char *value);
/* The options that describe the scenario to csvjet, leaving nothing to detection. */
struct settings scenario_settings(const struct scenario *scenario);

struct column {
    const char *name, *format;
};

/* A cell holds a value's bytes as Arrow stores them, a bool as one byte. */
struct table {
    struct column *columns;
    size_t column_count;
    struct slice *cells; /* row by row */
    size_t cell_count;
};

#define NULL_CELL ((struct slice){NULL, 0})
/* Expected where the documents allow more than one value. */
#define ANY_CELL ((struct slice){NULL, 1})

void table_add_column(struct table *table, const char *name, const char *format);
void table_add_cell(struct table *table, struct slice cell);

struct outcome {
    int code; /* an enum csvjet_code; unless it is 0, only the error counts */
    uint64_t error_line;
    const char *error_column, *error_message;
    struct table rows, rejects;
    uint64_t kept, rejected, repaired, bytes_on_opencl;
    const char *unclear;   /* from the reference: a rule that the documents leave open */
    const char *malformed; /* from the product: a breach of Arrow's layout */
};

#endif
