/* csvjet: load CSV and other delimited text into Arrow columns.
 *
 * This header reads from the simplest use to the fullest:
 *
 *   1. csvjet_read_table    a whole file in one call
 *   2. csvjet_options       dialect, types and everything else, set by key
 *   3. csvjet_report        notices, row counts and rejected records
 *   4. csvjet_reader        batches in bounded memory, from files, pipes, memory or callbacks
 *   5. csvjet_context       memory and GPU state, kept between loads
 *   6. On the GPU           columns that stay there, and text that is there already
 *   7. csvjet_range         one load, shared among processes or machines
 *   8. csvjet_sort_pairs    the radix sort on its own, for building indexes
 *   9. csvjet_write         any Arrow stream, or a reader's table, as Parquet, Arrow or text
 *  10. SQL                  joins and the rest, over any number of tables
 *
 * A call that can fail returns 0 or an enum csvjet_code, and fills in its
 * csvjet_error unless that is NULL. The library never prints or exits.
 *
 * Results are Arrow C structs, which the caller frees through their `release`
 * member. They outlive the reader, options and context that made them, and may
 * be released on any thread.
 *
 * SPDX-License-Identifier: MIT */
#ifndef CSVJET_H
#define CSVJET_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define CSVJET_API __attribute__((visibility("default")))
#else
#define CSVJET_API
#endif

/* The Arrow C data and stream interfaces. Their layout and guards are fixed by
 * https://arrow.apache.org/docs/format/CDataInterface.html */
#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
    const char *format;
    const char *name;
    const char *metadata;
    int64_t flags;
    int64_t n_children;
    struct ArrowSchema **children;
    struct ArrowSchema *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length;
    int64_t null_count;
    int64_t offset;
    int64_t n_buffers;
    int64_t n_children;
    const void **buffers;
    struct ArrowArray **children;
    struct ArrowArray *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};
#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream *, struct ArrowSchema *out);
    int (*get_next)(struct ArrowArrayStream *, struct ArrowArray *out);
    const char *(*get_last_error)(struct ArrowArrayStream *);
    void (*release)(struct ArrowArrayStream *);
    void *private_data;
};
#endif

/* https://arrow.apache.org/docs/format/CDeviceDataInterface.html */
#ifndef ARROW_C_DEVICE_DATA_INTERFACE
#define ARROW_C_DEVICE_DATA_INTERFACE

typedef int32_t ArrowDeviceType;
#define ARROW_DEVICE_CPU 1
#define ARROW_DEVICE_CUDA 2
#define ARROW_DEVICE_CUDA_HOST 3
#define ARROW_DEVICE_OPENCL 4
#define ARROW_DEVICE_VULKAN 7
#define ARROW_DEVICE_METAL 8
#define ARROW_DEVICE_VPI 9
#define ARROW_DEVICE_ROCM 10
#define ARROW_DEVICE_ROCM_HOST 11
#define ARROW_DEVICE_EXT_DEV 12
#define ARROW_DEVICE_CUDA_MANAGED 13
#define ARROW_DEVICE_ONEAPI 14
#define ARROW_DEVICE_WEBGPU 15
#define ARROW_DEVICE_HEXAGON 16

struct ArrowDeviceArray {
    struct ArrowArray array;
    int64_t device_id;
    ArrowDeviceType device_type;
    void *sync_event;
    int64_t reserved[3];
};
#endif

#ifndef ARROW_C_DEVICE_STREAM_INTERFACE
#define ARROW_C_DEVICE_STREAM_INTERFACE

struct ArrowDeviceArrayStream {
    ArrowDeviceType device_type;
    int (*get_schema)(struct ArrowDeviceArrayStream *, struct ArrowSchema *out);
    int (*get_next)(struct ArrowDeviceArrayStream *, struct ArrowDeviceArray *out);
    const char *(*get_last_error)(struct ArrowDeviceArrayStream *);
    void (*release)(struct ArrowDeviceArrayStream *);
    void *private_data;
};
#endif

typedef struct csvjet_options csvjet_options;
typedef struct csvjet_report csvjet_report;
typedef struct csvjet_reader csvjet_reader;
typedef struct csvjet_context csvjet_context;

/* Values are never changed or reused; later releases may add some. */
enum csvjet_code {
    CSVJET_OK = 0,
    CSVJET_ERROR_USAGE = 1,  /* a bad option or argument, or a call out of turn */
    CSVJET_ERROR_DATA = 2,   /* the input is malformed, or does not fit its types */
    CSVJET_ERROR_IO = 3,     /* a file could not be opened, read or written */
    CSVJET_ERROR_MEMORY = 4, /* memory or threads ran out */
    CSVJET_ERROR_DEVICE = 5, /* OpenCL was asked for, and is missing or failed */
    CSVJET_ERROR_CANCELLED = 6
};

typedef struct csvjet_error {
    int code;      /* an enum csvjet_code */
    uint64_t line; /* the 1-based physical line where the bad record starts, or 0 */
    /* One line of valid UTF-8 with control characters and direction marks escaped, so safe to
     * print: FILE:LINE: column "name": cause */
    char message[2048];
    char file[1024];  /* the input's name as given, or empty */
    char column[256]; /* the column's name, or empty */
} csvjet_error;

/* The library's release, such as "0.1.0". */
CSVJET_API const char *csvjet_version(void);

/* ---- 1. A whole table in one call ------------------------------------------------------------ */

/* Loads the file at `path` into memory. `table` becomes a stream of its batches,
 * in file order; reading that stream does no more work and cannot meet bad data.
 *
 * `options` may be NULL for the defaults. Unless `report` is NULL, it receives
 * what the load skipped or assumed; free that with csvjet_report_free. After a
 * failure there is nothing to free. */
CSVJET_API int csvjet_read_table(struct ArrowArrayStream *table, csvjet_report **report,
                                 const char *path, const csvjet_options *options,
                                 csvjet_error *error);

/* ---- 2. Options ------------------------------------------------------------------------------ */

/* Returns the defaults, or NULL if memory ran out. A reader takes a copy, so the
 * options may be changed or freed as soon as it exists. */
CSVJET_API csvjet_options *csvjet_options_new(void);
CSVJET_API void csvjet_options_free(csvjet_options *options);

/* Sets one key, replacing its earlier value. Keys and values are those of the
 * command line: ("delimiter", ";"), ("header", "false"), ("types", "id=int32").
 * `_` may stand for `-` in a key. A NULL value restores the default. */
CSVJET_API int csvjet_options_set(csvjet_options *options, const char *key, const char *value,
                                  csvjet_error *error);

/* The value last set for `key`, valid until it is set again; NULL if there is none. */
CSVJET_API const char *csvjet_options_get(const csvjet_options *options, const char *key);

/* Sets every `key = value` line of the job file at `path`. */
CSVJET_API int csvjet_options_read_job(csvjet_options *options, const char *path,
                                       csvjet_error *error);

/* Called between chunks, on the thread that called into the reader. `total` is 0
 * where the size is unknown, and `done` starts over if the input is read again.
 * A non-zero result ends the load with CSVJET_ERROR_CANCELLED. */
typedef int csvjet_progress_fn(void *user, uint64_t done, uint64_t total);
CSVJET_API void csvjet_options_set_progress(csvjet_options *options, csvjet_progress_fn *progress,
                                            void *user);

/* The table of keys, for help text and bindings. Later releases may add members. */
typedef struct csvjet_option_info {
    const char *key;
    const char *value; /* a placeholder such as "SIZE"; NULL for a true/false key */
    const char *group; /* keys of one group are adjacent */
    const char *help;
} csvjet_option_info;

/* The key at `index`, counting from 0; NULL past the last. */
CSVJET_API const csvjet_option_info *csvjet_option_at(size_t index);

/* ---- 3. What a load skipped or assumed ------------------------------------------------------- */

/* The notice at `index`, counting from 0; NULL past the last. A notice is one line,
 * safe to print, and lives as long as the report. */
CSVJET_API const char *csvjet_report_notice(const csvjet_report *report, size_t index);

enum csvjet_counter {
    CSVJET_ROWS_KEPT = 0,      /* rows read = kept + rejected */
    CSVJET_ROWS_REJECTED = 1,  /* records left out by on-error=skip or null */
    CSVJET_ROWS_REPAIRED = 2,  /* kept rows in which on-error=null put a null */
    CSVJET_BYTES_READ = 3,     /* text parsed, after decompression */
    CSVJET_BYTES_ON_OPENCL = 4 /* the part of it that OpenCL devices parsed */
};

/* Returns 0 for a counter that this release does not know. */
CSVJET_API uint64_t csvjet_report_count(const csvjet_report *report, enum csvjet_counter counter);

/* The bad records so far, in file order, as a table: file (string), line and
 * last_line (int64), column (string, null if the record as a whole is at fault),
 * reason (string), raw (binary) and kept (bool: repaired, not rejected).
 * May be called again; do not read the stream while its reader is in a call. */
CSVJET_API int csvjet_report_rejects(const csvjet_report *report, struct ArrowArrayStream *rejects,
                                     csvjet_error *error);

/* With the `stats` option, once the load is over: lines for people to read, on which backend took
 * how many bytes, why, and the time in each stage. Otherwise NULL. Their wording may change. */
CSVJET_API const char *csvjet_report_stats(const csvjet_report *report);

/* Only for a report that csvjet_read_table returned. NULL is ignored. */
CSVJET_API void csvjet_report_free(csvjet_report *report);

/* ---- 4. Readers ------------------------------------------------------------------------------ */

/* A reader makes one table from one or more inputs, whose columns are matched by
 * name. It is used up by one of csvjet_reader_next, _stream, _device_stream, _table, _check
 * and _write.
 * After a failed read, every later call fails the same way. One thread may use a
 * reader at a time; separate readers are independent. */

/* A reader of the file at `path`: csvjet_reader_new, then csvjet_reader_add_path. */
CSVJET_API int csvjet_reader_open(csvjet_reader **reader, const char *path,
                                  const csvjet_options *options, csvjet_error *error);

/* A reader with no inputs yet. Add them all before the first read. */
CSVJET_API int csvjet_reader_new(csvjet_reader **reader, const csvjet_options *options,
                                 csvjet_error *error);

/* Here and wherever else an input is named, `path` may be a file, a folder, a pattern with *, ?,
 * [...] and **, a zip or tar archive, some members of one as in "data.zip/a*.csv", or a URL of
 * http, https, s3 or fabric (which `csvjet serve` offers). A missing file fails here. Folders are
 * listed, archives opened and servers contacted by the first read. */
CSVJET_API int csvjet_reader_add_path(csvjet_reader *reader, const char *path, csvjet_error *error);

/* Reads from the current position of `fd`, a file or a pipe, which stays the
 * caller's to close, after the reader. `name` labels the input in messages. */
CSVJET_API int csvjet_reader_add_fd(csvjet_reader *reader, int fd, const char *name,
                                    csvjet_error *error);

/* The bytes must stay unchanged until the reader and its stream are both gone.
 * Batches never point into them. */
CSVJET_API int csvjet_reader_add_memory(csvjet_reader *reader, const void *data, size_t size,
                                        const char *name, csvjet_error *error);

/* An input whose bytes come from the caller's functions. Set `struct_size` to
 * sizeof(csvjet_source), one of `read_at` and `read`, and whatever is not used to zero; later
 * releases may add members.
 *
 * The functions run on the library's threads or the caller's, and must not call into the reader,
 * except to cancel it. To fail, one returns any value but 0, and may write the cause into `message`
 * as a string of under `capacity` bytes. The load then fails with CSVJET_ERROR_IO and that text.
 * Cancelling and closing wait for a call in progress, so one that can block needs its own way out.
 */
typedef struct csvjet_source {
    size_t struct_size;
    void *user; /* given to each function */

    /* By position, as a file is read: exactly `size` bytes, within the first `size` of the input.
     * Any number of threads may call it at once, and may ask for the same bytes again. */
    int (*read_at)(void *user, uint64_t offset, void *out, size_t size, char *message,
                   size_t capacity);
    uint64_t size;
    uint64_t version; /* optional: ranges are refused between readers that differ in it */

    /* In sequence, as a pipe is read: sets `*count` to between 1 and `size`, or to 0 at the end.
     * One thread calls it at a time, and none does after the end. */
    int (*read)(void *user, void *out, size_t size, size_t *count, char *message, size_t capacity);

    /* Optional. Called once, after every read: when the reader and its stream are both gone, or at
     * once if adding the source fails for any reason but its `struct_size`. */
    void (*close)(void *user);
} csvjet_source;

/* Copies the table, and reads nothing yet. The bytes may be compressed, or an archive, as a file's
 * may. `name` labels the input in messages. */
CSVJET_API int csvjet_reader_add_source(csvjet_reader *reader, const csvjet_source *source,
                                        const char *name, csvjet_error *error);

/* The schema of every batch: a struct with one child per column. Where types are
 * left to inference, the first call reads all of a file, or 16 MiB of a pipe. */
CSVJET_API int csvjet_reader_schema(csvjet_reader *reader, struct ArrowSchema *schema,
                                    csvjet_error *error);

/* The next batch, never empty; at the end `batch->release` is NULL. The rows before
 * a bad record may be delivered ahead of its error. */
CSVJET_API int csvjet_reader_next(csvjet_reader *reader, struct ArrowArray *batch,
                                  csvjet_error *error);

/* csvjet_reader_schema and _next as an Arrow stream. The stream keeps the reader
 * alive, so the two may be closed in either order. */
CSVJET_API int csvjet_reader_stream(csvjet_reader *reader, struct ArrowArrayStream *stream,
                                    csvjet_error *error);

/* Loads everything into memory, as csvjet_read_table does. Types are inferred on
 * the way, over the whole input, a pipe included. */
CSVJET_API int csvjet_reader_table(csvjet_reader *reader, struct ArrowArrayStream *table,
                                   csvjet_error *error);

/* Parses and converts everything, keeping only the report and the schema. */
CSVJET_API int csvjet_reader_check(csvjet_reader *reader, csvjet_error *error);

/* The dialect and types as the text of a job file, which repeats this load with no
 * detection. It reads as much as csvjet_reader_schema; the reader owns the text. */
CSVJET_API int csvjet_reader_job(csvjet_reader *reader, const char **text, csvjet_error *error);

/* The reader's own report. It grows as the load goes on, and ends with the reader. */
CSVJET_API const csvjet_report *csvjet_reader_report(const csvjet_reader *reader);

/* Promises that csvjet_report_rejects will not be called. Unless the `rejects` option names a file
 * for them, bad records are then only counted, and take no memory or room in TMPDIR. */
CSVJET_API void csvjet_reader_forgo_rejects(csvjet_reader *reader);

/* How many threads the reader may keep busy: the `threads` option, or else the cores that this
 * process may use. A consumer of its batches can size its own work by this. */
CSVJET_API size_t csvjet_reader_threads(const csvjet_reader *reader);

/* Makes the call in progress, and any later one, fail with CSVJET_ERROR_CANCELLED.
 * Safe from any thread and from a signal handler. */
CSVJET_API void csvjet_reader_cancel(csvjet_reader *reader);

/* NULL is ignored. */
CSVJET_API void csvjet_reader_close(csvjet_reader *reader);

/* ---- 5. Contexts ----------------------------------------------------------------------------- */

/* A context keeps what is costly to make: the memory of released batches, open GPUs,
 * built kernels and pinned buffers. Without one, each reader makes its own. Readers
 * on any number of threads may share a context. Returns NULL if memory ran out. */
CSVJET_API csvjet_context *csvjet_context_new(void);

/* Options, readers and batches that use the context stay valid. NULL is ignored. */
CSVJET_API void csvjet_context_free(csvjet_context *context);

/* Readers made from these options use `context`; NULL restores the default. */
CSVJET_API void csvjet_options_set_context(csvjet_options *options, csvjet_context *context);

/* One printable line about a device, owned by the context; NULL past the last.
 * Index 0 is the CPU. Each OpenCL device follows, or the reason why there is none. */
CSVJET_API const char *csvjet_context_device(csvjet_context *context, size_t index);

/* ---- 6. On the GPU --------------------------------------------------------------------------- */

/* OpenCL's handles pass as `void *`, so that this header needs none of OpenCL's. */

/* Makes the caller's cl_device_id, in its cl_context, the context's only OpenCL device, so that the
 * caller's kernels and buffers work with csvjet's. Call it before the context is used. */
CSVJET_API int csvjet_context_use_opencl(csvjet_context *context, void *opencl_context,
                                         void *device, csvjet_error *error);

/* As csvjet_reader_stream, but the batches stay on one OpenCL device, whose number is their
 * `device_id`. Each buffer of a column is a cl_mem with Arrow's layout. The validity buffer is
 * always there, and `null_count` may be -1, for unknown. A batch is complete when it is returned,
 * so there is no `sync_event`. Its memory is reused once it is released: finish any kernels that
 * read it first. A category's `dictionary` is on the device too, and has no validity buffer. */
CSVJET_API int csvjet_reader_device_stream(csvjet_reader *reader,
                                           struct ArrowDeviceArrayStream *stream,
                                           csvjet_error *error);

/* As csvjet_reader_add_memory, for `size` bytes at `offset` in a cl_mem of the context given to
 * csvjet_context_use_opencl. Work that writes them must have finished. */
CSVJET_API int csvjet_reader_add_opencl_buffer(csvjet_reader *reader, void *buffer, size_t offset,
                                               size_t size, const char *name, csvjet_error *error);

/* As csvjet_reader_add_memory, for memory that the GPU's driver has pinned, such as a mapped
 * CL_MEM_ALLOC_HOST_PTR buffer. It is uploaded with no copy; other memory works too, but slowly. */
CSVJET_API int csvjet_reader_add_pinned_memory(csvjet_reader *reader, const void *data, size_t size,
                                               const char *name, csvjet_error *error);

/* As csvjet_reader_table, but each column becomes one contiguous array in the memory of CUDA's
 * device number `device`, with no trip through the host. This needs NVIDIA's driver and its OpenCL,
 * but no CUDA toolkit, and GPU memory for the table and a few chunks.
 *
 * `table` is a struct array, complete when it is returned, so there is no `sync_event`. Null counts
 * are known, and a column with no nulls has no validity. Text over 2 GiB is LargeUtf8 or
 * LargeBinary, so use this `schema`, not the reader's; string_view is refused. A column may be
 * moved out and outlive the rest. Freeing the memory waits for the kernels of the primary context.
 */
CSVJET_API int csvjet_reader_cuda_table(csvjet_reader *reader, int device,
                                        struct ArrowSchema *schema, struct ArrowDeviceArray *table,
                                        csvjet_error *error);

/* A column of that table in the form of a tensor: in `buffers[1]`, values of one width with no
 * nulls, and a byte for each bool. `fill` points at one such value on the host, which replaces the
 * nulls; if it is NULL, a null is an error. Text of varying length gives its bytes, end to end,
 * and `fill` is ignored. The result shares the column's memory if nothing had to change, and is
 * released on its own. */
CSVJET_API int csvjet_cuda_values(const struct ArrowArray *column, const void *fill,
                                  struct ArrowDeviceArray *values, csvjet_error *error);

/* The texts of a category column's codes, as a Utf8 array on the host, which is released on its
 * own. The column's `dictionary` has the same texts in CUDA's memory. */
CSVJET_API int csvjet_cuda_categories(const struct ArrowArray *column,
                                      struct ArrowArray *categories, csvjet_error *error);

/* As csvjet_cuda_values, for any column's validity: a byte for each row, 0 for a null and
 * otherwise 1. */
CSVJET_API int csvjet_cuda_validity(const struct ArrowArray *column, struct ArrowDeviceArray *mask,
                                    csvjet_error *error);

/* A copy of `buffers[1]`, the values or offsets, of a column that has no bits there, or of a result
 * of the two calls above. It is in `buffers[1]` of `copy`, in new memory on the same device. */
CSVJET_API int csvjet_cuda_copy(const struct ArrowArray *column, struct ArrowDeviceArray *copy,
                                csvjet_error *error);

/* One row-major matrix, made on the device from `count` columns of such a table, which `columns`
 * numbers from 0; or from all, if that is NULL. It is in `buffers[1]` of `matrix`, whose length is
 * the count of its elements. `dtype` is "float32", "float64", "float16", "bfloat16", "int64",
 * "int32" or "uint8". Values are rounded to the nearest float, and a null becomes NaN. It is an
 * error if a value would become infinite, or if an integer type cannot hold a value or a null. Text
 * is refused, and so are dates and times in a float of under 64 bits. */
CSVJET_API int csvjet_cuda_matrix(const struct ArrowSchema *schema, const struct ArrowArray *table,
                                  const size_t *columns, size_t count, const char *dtype,
                                  struct ArrowDeviceArray *matrix, csvjet_error *error);

/* As csvjet_reader_schema and csvjet_reader_next, for an input that need not fit the GPU. Each
 * batch is a table like that of csvjet_reader_cuda_table, of about 256 MiB, and outlives the
 * reader. All the calls on one reader must name the same device. At the end, `table->array` is
 * released. */
CSVJET_API int csvjet_reader_cuda_schema(csvjet_reader *reader, int device,
                                         struct ArrowSchema *schema, csvjet_error *error);
CSVJET_API int csvjet_reader_cuda_next(csvjet_reader *reader, int device,
                                       struct ArrowDeviceArray *table, csvjet_error *error);

/* ---- 7. Byte ranges, for engines that run on many machines ----------------------------------- */

/* A load can be shared among processes, and still give exactly the table of a single reader:
 *
 *   1. A coordinator, with a reader of all the inputs, cuts them anywhere   csvjet_reader_cut
 *   2. Workers summarise the ranges, independently                          csvjet_reader_summarise
 *   3. The coordinator folds the summaries, and may send some back to 2     csvjet_reader_fold
 *   4. Workers read the records that start in each range                    csvjet_reader_set_range
 *
 * A worker makes a new reader for each step, and adds the range's input under the same name. It may
 * instead add a folder, pattern or archive that holds it, and then only that input is read. All
 * readers take the same options, apart from rejects, threads and the others that only affect speed.
 * limit and max-errors hold for the whole load. A query applies to each range on its own, and
 * cannot be combined with limit. Inputs must not be pipes. */
typedef struct csvjet_range {
    /* All that must travel between processes. Its size never changes, and it is refused if it is
     * damaged, or was made by another release, or for other inputs or options. */
    void *data;
    size_t size;

    /* What the coordinator may want to know of it. Both csvjet_reader_cut and _fold set these. */
    size_t input;
    uint64_t begin, end;
    uint64_t rows, bad_records; /* once the fold is complete, and before any query */
    int needs_summary;
    int needs_all_columns; /* bad values reject some of its rows, so `columns` cannot be narrowed */
} csvjet_range;

/* The inputs to cut, counted from 0: folders, patterns and archives have given way to their files,
 * and those that `where` rules out by their key=value folders are gone. `*name` lasts as long as
 * the reader, and is NULL past the last. A URL's name lacks its password and query, so a worker
 * needs what was added: unless `origin` is NULL, it gets the number of that csvjet_reader_add call,
 * from 0. This reads as much as csvjet_reader_cut. */
CSVJET_API int csvjet_reader_input(csvjet_reader *reader, size_t index, const char **name,
                                   size_t *origin, csvjet_error *error);

/* The bytes from `begin` up to `end` of an input, as csvjet_reader_input counts them. Reads only
 * the start and the last few bytes of each input. A position beyond the input's end stands for that
 * end; so does any but 0 in a compressed or transcoded input, which is thus one range. After a
 * success, free the range with csvjet_range_free. */
CSVJET_API int csvjet_reader_cut(csvjet_reader *reader, size_t input, uint64_t begin, uint64_t end,
                                 csvjet_range *range, csvjet_error *error);
CSVJET_API void csvjet_range_free(csvjet_range *range);

/* Parses a range, and writes into its `data` the effect on quoting, the lines and rows, and what
 * they show of the types. This uses up the reader. Bad input is only noted at first: the
 * fold sends back the range with the load's first error, and then this fails with it. */
CSVJET_API int csvjet_reader_summarise(csvjet_reader *reader, void *data, size_t size,
                                       csvjet_error *error);

/* Takes ranges that cover every input exactly, in order, and updates them. It needs only their
 * `data` and `size`. `*unsettled` is the number that have `needs_summary` set, because they have no
 * summary or one whose assumptions were wrong; summarise those, and call again.
 *
 * At 0 the fold is complete, and uses up the reader. Its schema, job, notices and counts are then
 * those of the whole load. The bad records themselves come from reading the ranges. */
CSVJET_API int csvjet_reader_fold(csvjet_reader *reader, csvjet_range *ranges, size_t count,
                                  size_t *unsettled, csvjet_error *error);

/* Confines a reader to a range from a complete fold; then read it in any of the usual ways. Its
 * report, and its rejects file, have the range's own counts and bad records, with true lines, and
 * repeat none of the fold's notices. `columns` may pick fewer than the coordinator did. */
CSVJET_API int csvjet_reader_set_range(csvjet_reader *reader, const void *data, size_t size,
                                       csvjet_error *error);

/* ---- 8. Sorting pairs ------------------------------------------------------------------------ */

/* Floats sort as -0 before 0, and NaNs last. */
enum csvjet_key_type {
    CSVJET_KEY_UINT32 = 0,
    CSVJET_KEY_INT32 = 1,
    CSVJET_KEY_FLOAT32 = 2,
    CSVJET_KEY_UINT64 = 3,
    CSVJET_KEY_INT64 = 4,
    CSVJET_KEY_FLOAT64 = 5
};

/* Sorts `count` keys in place, ascending, and moves their values with them, as in building an
 * index. A value has 4 or 8 bytes; with a `value_size` of 0 there are none. Equal keys end in any
 * order. After a failure other than CSVJET_ERROR_USAGE, both arrays hold unspecified contents.
 *
 * `options` may be NULL; `threads`, `backend`, `devices`, the context and the progress function
 * apply. Only backend=opencl uses a device. Pairs that pass its memory, or `chunk-size` bytes, are
 * sorted there in runs and merged on the CPU. */
CSVJET_API int csvjet_sort_pairs(void *keys, enum csvjet_key_type key_type, void *values,
                                 size_t value_size, size_t count, const csvjet_options *options,
                                 csvjet_error *error);

/* The same for up to 2^31 pairs at the start of two cl_mem, of the context that was given to
 * csvjet_context_use_opencl. Work that uses them must have finished, and the sort has when this
 * returns. It needs as much device memory again, which `context` keeps for the next call. */
CSVJET_API int csvjet_sort_opencl_pairs(void *keys, enum csvjet_key_type key_type, void *values,
                                        size_t value_size, size_t count, csvjet_context *context,
                                        csvjet_error *error);

/* ---- 9. Writing ------------------------------------------------------------------------------ */

/* Writes every batch of `stream` to `path`, as Parquet, Arrow IPC, CSV, TSV or JSON Lines. The `to`
 * option picks the format, or else the extension does; a last .gz or .zst compresses text. The
 * file, or with `partition-by` the folder, appears whole or not at all. A device or a FIFO is
 * written directly, and after a failure is ended so that its reader fails too.
 *
 * If `path` is a postgresql:// URL, the rows are loaded into the table that the `into` option
 * names, in one transaction. No message quotes the URL.
 *
 * The stream is released, even after a failure. It is called, and its batches are released, only on
 * the calling thread. Its columns may be of any flat type, with offsets, dictionaries and views;
 * any other is refused by name with CSVJET_ERROR_USAGE. A value that cannot be written, such as a
 * formula in a CSV file, is CSVJET_ERROR_DATA.
 *
 * `options` may be NULL. The keys of the group "Writing" apply, with `threads`, `isa` and
 * `memory-limit`; the keys for reading are refused. The progress function is called with
 * zeros, and can cancel. */
CSVJET_API int csvjet_write(struct ArrowArrayStream *stream, const char *path,
                            const csvjet_options *options, csvjet_error *error);

/* The same for a reader's table, by the reader's options, in bounded memory. Types are inferred
 * from the whole input, a pipe included, unless `infer-rows` or `limit` is set. It refuses to
 * replace one of the inputs or the rejects file. The writer's notices join the reader's report. */
CSVJET_API int csvjet_reader_write(csvjet_reader *reader, const char *path, csvjet_error *error);

/* Writes at the current position of `fd`, which stays the caller's. `name` labels it in messages,
 * and its extension picks the format as a path's would. The default is CSV. */
CSVJET_API int csvjet_reader_write_fd(csvjet_reader *reader, int fd, const char *name,
                                      csvjet_error *error);

/* For a signal handler that is about to end the process, and cannot wait for csvjet_reader_cancel
 * to take effect: removes the unfinished file of csvjet_reader_write, but no folder. NULL is
 * ignored. */
CSVJET_API void csvjet_reader_remove_output(csvjet_reader *reader);

/* ---- 10. SQL --------------------------------------------------------------------------------- */

/* A reader whose options set `sql` to a SELECT statement takes no inputs. Read it in any of the
 * ways above, but for ranges and csvjet_reader_job. Its report covers all its tables.
 *
 *     csvjet_options_set(options, "sql", "select * from 'a.csv' join b on x = y", &error);
 *     csvjet_reader_new(&reader, options, &error);
 *     csvjet_reader_add_table(reader, "b", "b-*.csv.gz", NULL, NULL, &error);
 *     csvjet_reader_table(reader, &table, &error);
 *
 * FROM '...' can read any file or URL that the process can. For SQL that others write, set
 * `sql-inputs` to false, so that it reaches only the tables that are added here. */

/* Adds a table, before the first read; one that the statement does not name is never read. `path`
 * is as for csvjet_reader_add_path, or a job file that ends in .job and has an `input`, or NULL.
 *
 * The table is read by the reader's options, less those of the query. Its own `options`, which may
 * be NULL, override the keys for reading, and a job's override both. If these make a query or set a
 * limit, the table is that result, held in memory.
 *
 * Unless `inputs` is NULL, it receives a reader that is good only for the csvjet_reader_add calls
 * that give the table more inputs. That one ends with `reader`, and needs no closing. */
CSVJET_API int csvjet_reader_add_table(csvjet_reader *reader, const char *name, const char *path,
                                       const csvjet_options *options, csvjet_reader **inputs,
                                       csvjet_error *error);

/* Adds a table that is in memory already. The stream is taken over, even after a failure. The first
 * read takes all its batches, on the calling thread, and the reader keeps them until it is closed.
 * Its columns may have offsets, dictionaries and views. One of a type that csvjet lacks, such as a
 * list, is an error only if the statement uses it. */
CSVJET_API int csvjet_reader_add_arrow_table(csvjet_reader *reader, const char *name,
                                             struct ArrowArrayStream *stream, csvjet_error *error);

/* ---- 11. Looking inputs over ----------------------------------------------------------------- */

/* The first call of either function here reads everything, and uses up the reader. The result lasts
 * as long as the reader, and is NULL past the last. Later releases may add members to
 * csvjet_verdict and csvjet_profile. */

typedef struct csvjet_verdict {
    const char *name;
    size_t origin;             /* the number of the csvjet_reader_add call that gave it, from 0 */
    const csvjet_error *error; /* NULL unless the input is bad */
    int was_read;              /* 0 if a limit, or an error of the whole load, came first */
    uint64_t kept, rejected, repaired; /* its share of the report's rows */
} csvjet_verdict;

/* As csvjet_reader_check, but a bad input ends only its own reading, and does not fail this call.
 * `index` counts the files that folders, patterns and archives stand for. An error that is no one
 * input's is returned past the last. A reader with SQL has no verdicts, and so only that. */
CSVJET_API int csvjet_reader_verdict(csvjet_reader *reader, size_t index,
                                     const csvjet_verdict **verdict, csvjet_error *error);

/* A value, spelled as CSV output spells it, but with no quotes. It may hold any bytes, and a NUL
 * follows them. Text of over 256 bytes is cut there, and ends in an ellipsis. */
typedef struct csvjet_value {
    const char *text;
    size_t size;
} csvjet_value;

typedef struct csvjet_tally {
    csvjet_value value;
    uint64_t count;
} csvjet_tally;

typedef struct csvjet_profile {
    const char *name, *type;
    const char *json; /* all of this as one object, on one line that is safe to print */
    int holds_text;   /* or binary */
    uint64_t rows, nulls;
    uint64_t not_finite;          /* NaNs and infinities, which the range and the bins leave out */
    uint64_t distinct;            /* of the values that are not null */
    int is_exact;                 /* else there are over 4096, and `distinct` is off by about 2% */
    csvjet_value least, greatest; /* `text` is NULL if there are no values */
    /* Up to 16 bins, each from its value up to the next one's. For text they are of lengths. */
    const csvjet_tally *bins;
    size_t bin_count;
    const csvjet_tally *commonest; /* up to five, if `is_exact` */
    size_t commonest_count;
} csvjet_profile;

/* Describes the column at `index`. Memory does not grow with the rows, and the threads and chunks
 * do not change the answer. */
CSVJET_API int csvjet_reader_profile(csvjet_reader *reader, size_t index,
                                     const csvjet_profile **profile, csvjet_error *error);

#ifdef __cplusplus
}
#endif

#endif
