/* Options are text by key; settings are the same, parsed. */
#ifndef CSVJET_OPTIONS_SETTINGS_H
#define CSVJET_OPTIONS_SETTINGS_H

#include "options/list.h"
#include "values/column.h"
#include "values/grammar.h"

enum key {
    KEY_INPUT,
    KEY_OUTPUT,
    KEY_INTO,
    KEY_IF_EXISTS,
    KEY_TO,
    KEY_COMPRESSION,
    KEY_PARTITION_BY,
    KEY_OUT_DIALECT,
    KEY_OUT_DELIMITER,
    KEY_OUT_NULL,
    KEY_OUT_HEADER,
    KEY_ESCAPE_FORMULAS,
    KEY_DIALECT,
    KEY_DELIMITER,
    KEY_QUOTE,
    KEY_ESCAPE,
    KEY_COMMENT,
    KEY_SKIP_SPACES,
    KEY_HEADER,
    KEY_HEADER_ROWS,
    KEY_ROW_NAMES,
    KEY_SKIP_ROWS,
    KEY_SKIP_FOOTER,
    KEY_ENCODING,
    KEY_TRIM,
    KEY_PADDED_VALUES,
    KEY_GRAMMAR,
    KEY_COLUMNS,
    KEY_NAMES,
    KEY_TYPES,
    KEY_ALL_TEXT,
    KEY_EXACT,
    KEY_INFER_ROWS,
    KEY_NULL_VALUES,
    KEY_TRUE_VALUES,
    KEY_FALSE_VALUES,
    KEY_DEFAULTS,
    KEY_DECIMAL,
    KEY_THOUSANDS,
    KEY_DATE_FORMAT,
    KEY_TIMESTAMP_FORMAT,
    KEY_FILENAME_COLUMN,
    KEY_ON_ERROR,
    KEY_REJECTS,
    KEY_MAX_ERRORS,
    KEY_SQL,
    KEY_SQL_INPUTS,
    KEY_EXPLAIN,
    KEY_SELECT,
    KEY_WHERE,
    KEY_GROUP_BY,
    KEY_SORT_BY,
    KEY_DISTINCT,
    KEY_LIMIT,
    KEY_BACKEND,
    KEY_DEVICES,
    KEY_ISA,
    KEY_THREADS,
    KEY_CHUNK_SIZE,
    KEY_BATCH_ROWS,
    KEY_MEMORY_LIMIT,
    KEY_SPOOL_LIMIT,
    KEY_MAX_RECORD_SIZE,
    KEY_FUSE,
    KEY_STATS,
    KEY_TRACE,
    KEY_COUNT
};

/* These follow the order of the choices in the table of keys. */
enum if_exists {
    IF_EXISTS_FAIL,
    IF_EXISTS_APPEND,
    IF_EXISTS_REPLACE
};

enum on_error {
    ON_ERROR_FAIL,
    ON_ERROR_SKIP,
    ON_ERROR_NULL
};

enum backend {
    BACKEND_AUTO,
    BACKEND_CPU,
    BACKEND_OPENCL
};

enum isa {
    ISA_SCALAR,
    ISA_SSE42,
    ISA_AVX2,
    ISA_AVX512,
    ISA_NEON,
    ISA_BEST
};

/* Values of `delimiter` and `escape` that are words. */
#define WHITESPACE_NAME "whitespace"
#define IN_QUOTES_NAME "in-quotes"

#define UNLIMITED UINT64_MAX

enum {
    MOST_COLUMNS = 100000,
    LARGEST_RECORD = 1 << 30,
    LARGEST_CLAIM = 1 << 29
};

/* Arrow's text offsets and a chunk's own are 32-bit, and unquoting never lengthens a field. */
_Static_assert((int64_t)LARGEST_RECORD + LARGEST_CLAIM < INT32_MAX, "a chunk must fit one array");

struct csvjet_options {
    char *values[KEY_COUNT];
    csvjet_progress_fn *progress;
    void *progress_user;
    csvjet_context *context;
};

struct settings {
    char *given[KEY_COUNT]; /* the text of each key that is set, or NULL */
    struct dialect dialect;
    struct grammar_file *grammar_file; /* NULL without `grammar` */
    struct rules rules;
    bool header, row_names, all_text, exact, distinct, stats;
    bool has_inferred_types; /* `types` is what an earlier reader inferred, not what a user says */
    bool escape_formulas, out_header;
    bool sql_inputs, explain, fuse;
    struct text out_delimiter, out_null;
    struct list partition_by;
    struct list columns, names, types, defaults;
    struct text input, output, encoding, grammar, filename_column, rejects, trace;
    uint64_t header_rows, skip_rows, skip_footer, infer_rows, max_errors, limit;
    uint64_t threads, chunk_size, memory_limit; /* each 0 to choose */
    uint64_t batch_rows;                        /* 0 to leave batches as they come */
    uint64_t spool_limit;
    uint64_t max_record_size;
    uint64_t devices; /* bit n: OpenCL device n may be used */
    unsigned if_exists, on_error, backend, isa;
};

/* Whether the first record is a header only if it looks like one. */
static inline bool guesses_header(const struct settings *settings)
{
    return settings->header && !settings->given[KEY_HEADER] && !settings->given[KEY_HEADER_ROWS] &&
           !settings->row_names;
}

const csvjet_option_info *csvjet_key_info(enum key key);

/* Checks one value on its own. */
int csvjet_settings_check(enum key key, const char *value, csvjet_error *error);

/* `options` may be NULL. The settings are the caller's to free, even after a failure. */
int csvjet_settings_parse(struct settings *settings, const csvjet_options *options,
                          csvjet_error *error);
void csvjet_settings_free(struct settings *settings);

#endif
