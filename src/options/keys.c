/* The one table of keys, behind the C interface, the command line and job files. */
#include "options/settings.h"

static const csvjet_option_info keys[KEY_COUNT] = {
    [KEY_INPUT] = {"input", "FILE", "Job",
                   "The file, folder, pattern or URL to read, unless others are given."},
    [KEY_OUTPUT] = {"output", "FILE", "Job", "Where convert writes; -o overrides a job file's."},

    [KEY_INTO] =
        {"into", "TABLE", "Writing",
         "The table to load, perhaps as SCHEMA.TABLE, where the output is a postgresql:// URL."},
    [KEY_IF_EXISTS] = {"if-exists", "fail|append|replace", "Writing",
                       "What to do if that table exists. Default: fail."},
    [KEY_TO] = {"to", "csv|tsv|jsonl|ndjson|parquet|arrow|feather|arrows", "Writing",
                "The format; arrow is an IPC file, and arrows an IPC stream. Default: the output's "
                "extension, or csv on a pipe."},
    [KEY_COMPRESSION] = {"compression", "CODEC[:LEVEL]", "Writing",
                         "Compress the output with zstd, gzip or none. Default: zstd for Parquet, "
                         "and for text what a last .zst or .gz says."},
    [KEY_PARTITION_BY] =
        {"partition-by", "LIST", "Writing",
         "Write a folder with a key=value folder for each value of these columns."},
    [KEY_OUT_DIALECT] = {"out-dialect", "postgres-csv", "Writing",
                         "Write CSV as PostgreSQL's COPY FROM takes it, with no header unless "
                         "out-header is set."},
    [KEY_OUT_DELIMITER] = {"out-delimiter", "TEXT", "Writing",
                           "What separates fields in CSV output. Default: a comma."},
    [KEY_OUT_NULL] = {"out-null", "TEXT", "Writing",
                      "What stands for a null in CSV output. Default: an empty field."},
    [KEY_OUT_HEADER] = {"out-header", NULL, "Writing",
                        "CSV output starts with the names of the columns. Default: true."},
    [KEY_ESCAPE_FORMULAS] = {"escape-formulas", NULL, "Writing",
                             "In CSV output, put ' before text that looks like a formula, or write "
                             "it as it is. Default: a formula is an error in a file."},

    [KEY_DIALECT] =
        {"dialect", "postgres-csv|postgres-text|mysql", "Dialect",
         "Read a database's dump, with its quoting, escapes, nulls and booleans, and no "
         "header unless header is set."},
    [KEY_DELIMITER] = {"delimiter", "TEXT", "Dialect",
                       "What separates fields: 1 to 8 bytes, where \\t is a tab, or whitespace for "
                       "runs of spaces. Default: detected."},
    [KEY_QUOTE] = {"quote", "CHAR", "Dialect",
                   "The quote character, or none. Default: detected, and usually \"."},
    [KEY_ESCAPE] = {"escape", "CHAR", "Dialect",
                    "Makes the next byte plain; or in-quotes, which undoes only \\\" and \\\\ in "
                    "quotes; or none. Default: none, or in-quotes where detected."},
    [KEY_COMMENT] = {"comment", "TEXT", "Dialect",
                     "Skip lines that start with this, or none. Default: none, or # where "
                     "detected."},
    [KEY_SKIP_SPACES] = {"skip-spaces", NULL, "Dialect",
                         "Pass over spaces before a field, and before its quote. Default: detected "
                         "with the delimiter."},
    [KEY_HEADER] = {"header", NULL, "Dialect",
                    "The first record names the columns. Default: true, unless names is set or "
                    "that record is plainly a row."},
    [KEY_HEADER_ROWS] = {"header-rows", "N", "Dialect",
                         "The header takes N records; a column's parts are joined by spaces. "
                         "Default: 1. If this is set, the header is taken exactly as written."},
    [KEY_ROW_NAMES] = {"row-names", NULL, "Dialect",
                       "Records start with a field that the header does not name, as R writes "
                       "them. Default: detected."},
    [KEY_SKIP_ROWS] = {"skip-rows", "N", "Dialect",
                       "Drop N lines from the top. Default: titles are detected."},
    [KEY_SKIP_FOOTER] = {"skip-footer", "N", "Dialect", "Drop N lines from the bottom."},
    [KEY_ENCODING] = {"encoding", "NAME", "Dialect",
                      "Any name that iconv knows. Default: UTF-8, or what a byte-order mark says."},
    [KEY_TRIM] = {"trim", NULL, "Dialect", "Remove the spaces around text values."},
    [KEY_PADDED_VALUES] = {"padded-values", NULL, "Dialect",
                           "Spaces may surround a typed value or a null. Default: true; without "
                           "it, such a field is text."},
    [KEY_GRAMMAR] =
        {"grammar", "NAME|FILE", "Dialect",
         "Read a log: common-log, combined-log, w3c-log, or the format that a file defines."},

    [KEY_COLUMNS] = {"columns", "LIST", "Columns",
                     "Read only these, in this order, by name or as #N by position."},
    [KEY_NAMES] = {"names", "LIST", "Columns", "The names of all the columns in the input."},
    [KEY_TYPES] = {"types", "LIST", "Columns",
                   "Declare types, as in a=int32,b=decimal(12,2). Also bool, int8 to int64, uint8 "
                   "to uint64, float32, float64, date, time, timestamp, timestamp_tz, string, "
                   "string_view, category, binary, fixed(BYTES)."},
    [KEY_ALL_TEXT] = {"all-text", NULL, "Columns", "Columns that types leaves out are strings."},
    [KEY_EXACT] = {"exact", NULL, "Columns",
                   "Declared numbers refuse what inference would not give their type, as 01234."},
    [KEY_INFER_ROWS] = {"infer-rows", "N|all", "Columns",
                        "Infer types from the first N records only, or from all even of a pipe."},
    [KEY_NULL_VALUES] = {"null-values", "LIST", "Columns",
                         "Null in every column. Default: \\N, and outside text columns "
                         "NA,N/A,n/a,NULL,null,#N/A."},
    [KEY_TRUE_VALUES] = {"true-values", "LIST", "Columns",
                         "More spellings of true, as in Y,yes. Letter case counts."},
    [KEY_FALSE_VALUES] = {"false-values", "LIST", "Columns", "The same for false."},
    [KEY_DEFAULTS] = {"defaults", "LIST", "Columns", "Fill nulls, as in a=0,b=none."},
    [KEY_DECIMAL] = {"decimal", "CHAR", "Columns",
                     "The decimal mark. Default: a point, or a comma where inferred."},
    [KEY_THOUSANDS] = {"thousands", "CHAR", "Columns",
                       "What separates groups of three digits, or none. Default: inferred."},
    [KEY_DATE_FORMAT] = {"date-format", "FORMAT", "Columns",
                         "How dates are spelled, as for strptime: %d/%m/%Y."},
    [KEY_TIMESTAMP_FORMAT] = {"timestamp-format", "FORMAT", "Columns",
                              "How timestamps are spelled, as for strptime: %d/%m/%Y %H:%M."},
    [KEY_FILENAME_COLUMN] = {"filename-column", "NAME", "Columns",
                             "Add a column that holds the name of each row's input."},

    [KEY_ON_ERROR] = {"on-error", "fail|skip|null", "Bad rows",
                      "Fail, skip the record, or put nulls for its bad and missing values. "
                      "Default: fail."},
    [KEY_REJECTS] = {"rejects", "FILE", "Bad rows", "Write the bad records there, as JSON Lines."},
    [KEY_MAX_ERRORS] = {"max-errors", "N", "Bad rows",
                        "With skip or null, fail if more than N records are bad."},

    [KEY_SQL] = {"sql", "SELECT", "Query", "A whole SELECT statement, over any number of tables."},
    [KEY_SQL_INPUTS] = {"sql-inputs", NULL, "Query",
                        "SQL may name files and URLs itself, as in FROM 'a.csv'. Default: true; "
                        "turn it off for SQL that others write."},
    [KEY_EXPLAIN] = {"explain", NULL, "Query",
                     "Give the query's plan, a line to a row, in place of its result."},
    [KEY_SELECT] =
        {"select", "SQL", "Query",
         "The result's columns, as in a, b * 2 as c, sum(d). Default: all, or the groups."},
    [KEY_WHERE] = {"where", "SQL", "Query", "Keep the rows for which this is true."},
    [KEY_GROUP_BY] = {"group-by", "SQL", "Query",
                      "Give one row for each value of these, in order of first appearance."},
    [KEY_SORT_BY] = {"sort-by", "SQL", "Query",
                     "Sort by these, as in a desc, b. Nulls go last, and ties keep their order."},
    [KEY_DISTINCT] = {"distinct", NULL, "Query", "Leave out rows that repeat an earlier one."},
    [KEY_LIMIT] = {"limit", "N", "Query", "Stop after N rows."},

    [KEY_BACKEND] = {"backend", "auto|cpu|opencl", "Running",
                     "Where to parse. Default: auto, which adds a GPU for large inputs."},
    [KEY_DEVICES] = {"devices", "LIST", "Running",
                     "The OpenCL devices to use, by number. Default: every GPU, else the first."},
    [KEY_ISA] = {"isa", "scalar|sse4.2|avx2|avx512|neon", "Running",
                 "The CPU's instruction set. Default: the best that it has."},
    [KEY_THREADS] = {"threads", "N", "Running", "Default: the cores that this process may use."},
    [KEY_CHUNK_SIZE] = {"chunk-size", "SIZE", "Running",
                        "Bytes of text to a batch; sizes take K, M and G. Default: 1M, or more on "
                        "a GPU."},
    [KEY_BATCH_ROWS] = {"batch-rows", "N", "Running",
                        "The rows in every batch but the last, of a stream or of Arrow output. "
                        "Default: those of a chunk."},
    [KEY_MEMORY_LIMIT] = {"memory-limit", "SIZE", "Running",
                          "Sorts, groups and joins spill to temporary files to stay under this. "
                          "Default: half the memory that this process may use."},
    [KEY_SPOOL_LIMIT] = {"spool-limit", "SIZE", "Running",
                         "The most input to keep in temporary files, so as not to fetch or unpack "
                         "it twice. Default: 16G."},
    [KEY_MAX_RECORD_SIZE] = {"max-record-size", "SIZE", "Running",
                             "Refuse longer records; up to 1G. Default: 256M."},
    [KEY_FUSE] = {"fuse", NULL, "Running",
                  "Run a query's operators together on each chunk. Default: true; without it they "
                  "run one by one, for comparison."},
    [KEY_STATS] = {"stats", NULL, "Running",
                   "Report which backend took how many bytes, why, and the time in each stage."},
    [KEY_TRACE] = {"trace", "FILE", "Running",
                   "Write a timeline of every thread there, for ui.perfetto.dev."},
};

const csvjet_option_info *csvjet_key_info(enum key key)
{
    return &keys[key];
}

const csvjet_option_info *csvjet_option_at(size_t index)
{
    return index < KEY_COUNT ? &keys[index] : NULL;
}
