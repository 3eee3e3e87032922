/* A sequential reader written from docs/formats.md, types.md, logs.md and databases.md. It shares
 * no code with the library, and prefers the obvious way to the fast one throughout. */
#ifndef DIFFERENTIAL_REFERENCE_H
#define DIFFERENTIAL_REFERENCE_H

#include "scenario.h"

/* reference.c: the whole load. */
struct outcome reference_load(const struct scenario *scenario);

/* reference_records.c: records and fields. */

struct field {
    struct slice raw, text; /* as written, and without its quotes and escapes */
    bool quoted;
};

struct record {
    struct slice raw;
    uint64_t line, last_line;
    struct field *fields;
    size_t field_count;
    bool quoting_fault;
    bool is_end_marker;
    bool is_blank;         /* only spaces */
    const char *lost_from; /* the first line end that a lost quote swallowed, or NULL */
};

struct records {
    struct record *items;
    size_t count;
};

/* Every record but empty lines and comments. */
struct records split_records(const struct scenario *scenario);
bool is_utf8(struct slice text);

/* reference_layout.c: the header, and which records and fields are data. */

struct layout {
    const char **names;
    size_t width;
    struct records data;
};

/* A bad header becomes the outcome's error. */
struct layout find_layout(const struct scenario *scenario, struct outcome *outcome);
void fail_at(struct outcome *outcome, const struct record *record, const char *column);

/* reference_values.c: single values, already trimmed. */

struct number {
    bool minus, plus, has_mark, has_exponent;
    bool named; /* nan or inf */
    struct slice whole, fraction;
    bool has_exponent_sign;
    int exponent;
};

struct moment {
    bool has_date, has_time, has_zone, year_last, dotted;
    unsigned orders;             /* those in which the date exists */
    int64_t days[ORDER_MDY + 1]; /* since 1970, by order */
    int64_t seconds;             /* since midnight, less the zone's offset */
    int64_t nanoseconds;
    bool finer; /* than a nanosecond */
};

bool read_number(struct slice text, char mark, struct number *number);
/* The text without the marks that group its digits in threes, which are whichever of "." and ","
 * `mark` is not; the text itself if it is not grouped so. */
struct slice without_groups(struct slice text, char mark);
bool number_is_integer(const struct number *number);
/* Sets the formats that read_moment tries first, and the database whose values are read. */
void use_formats(const struct scenario *scenario);
bool is_reading_dump(void);
bool read_moment(struct slice text, struct moment *moment);
extern const char *const month_names[12], *const weekday_names[7];
/* Removes `word` from the start, in any case. */
bool take_word(struct slice *rest, const char *word);
/* Returns the name's position from 1, or 0. A name may be cut to three letters. */
int take_name(struct slice *rest, const char *const *names, int count);
/* From 1 for Monday, of days since 1970. */
int weekday_of(int64_t days);
int days_in_month(int year, int month);
/* The value's cell, or NULL_CELL if it does not fit the type, which is not a string or binary. */
struct slice read_value(struct slice text, struct type type);

/* reference_formats.c: the ISO spelling of text in a format; empty if it is not in it. */
struct slice respell_formatted(struct slice text, const char *format);

/* reference_types.c: what a column's values, trimmed and without nulls, say together. */

struct values {
    struct slice *items;
    size_t count;
};

/* `allow_comma` says that the delimiter is no comma, and `in_semicolons` that it is a semicolon. */
struct type infer_type(struct values values, bool allow_comma, bool in_semicolons,
                       struct outcome *outcome);

struct orders_seen {
    bool dotted, undotted; /* dates with the year last */
    unsigned fitting;      /* the orders that all the undotted ones fit */
};

struct orders_seen find_orders(struct values values);

struct marks_seen {
    bool any;     /* some number has the mark */
    bool decimal; /* and in some it cannot be digit grouping */
};

struct marks_seen find_marks(struct values values, char mark);

/* reference_dumps.c: what differs in a database's dump. */

/* Sets the byte that the text after an escape stands for, and returns how much of it that takes. */
size_t read_escape_code(const struct dialect *dialect, struct slice rest, char *byte);
bool is_end_marker(const struct dialect *dialect, struct slice line);
struct slice without_end_marker(const struct dialect *dialect, struct slice input);
/* The text to convert, with a boolean in its usual spelling; NULL_CELL for a null. */
struct slice dumped_text(const struct scenario *scenario, const struct field *field,
                         struct type type, struct outcome *outcome);
bool is_bytea(const struct scenario *scenario, struct type type);
/* NULL_CELL if it is no bytea. */
struct slice read_bytea(struct slice text);
struct type infer_dumped_type(const struct scenario *scenario, struct values values,
                              struct outcome *outcome);
/* 1 or -1 for PostgreSQL's infinite dates, and otherwise 0. */
int sign_of_infinity(const struct scenario *scenario, struct slice text);

#endif
