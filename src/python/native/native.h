/* The part of the Python package that cannot be Python: callbacks that consumers run on any thread,
 * without the GIL, with an exception pending, or after the interpreter has gone.
 *
 * An int result is 0 or an errno value. Calls that take or give a PyObject need the GIL. */
#ifndef CSVJET_PYTHON_NATIVE_H
#define CSVJET_PYTHON_NATIVE_H

#include "csvjet.h"
#include "python/native/interpreter.h"

/* Batches that can be exported any number of times. Exports share their buffers. */
struct held_table;

/* An empty table that takes over `schema`, even if memory runs out and the result is NULL. */
CSVJET_API struct held_table *csvjet_python_table_new(struct ArrowSchema *schema);
/* Takes over `batch`, even on failure. */
CSVJET_API int csvjet_python_table_append(struct held_table *table, struct ArrowArray *batch);
/* Appends what is left of `stream`. */
CSVJET_API int csvjet_python_table_drain(struct held_table *table, struct ArrowArrayStream *stream);
struct held_table *csvjet_python_table_share(struct held_table *table);
CSVJET_API void csvjet_python_table_release(struct held_table *table);

/* Borrowed from the table. The batch is NULL past the last. */
CSVJET_API const struct ArrowSchema *csvjet_python_table_schema(const struct held_table *table);
CSVJET_API const struct ArrowArray *csvjet_python_table_batch(const struct held_table *table,
                                                              size_t index);
CSVJET_API int64_t csvjet_python_table_rows(const struct held_table *table);

/* A list of str. Making it in Python would take microseconds for each column. */
CSVJET_API PyObject *csvjet_python_column_names(const struct held_table *table);

CSVJET_API int csvjet_python_export_schema(const struct held_table *table, struct ArrowSchema *out);
CSVJET_API int csvjet_python_export_batch(const struct held_table *table, size_t index,
                                          struct ArrowArray *out);
CSVJET_API int csvjet_python_export_stream(struct held_table *table, struct ArrowArrayStream *out);

/* The schema and the batches of a table, with views in place of its strings' offsets. */
CSVJET_API int csvjet_python_export_viewed_schema(const struct held_table *table,
                                                  struct ArrowSchema *out);
CSVJET_API int csvjet_python_table_append_viewed(struct held_table *to,
                                                 const struct held_table *from,
                                                 const csvjet_context *context, size_t threads);

/* A stream with the schema of `table`, whose batches come from the Python function `pull`. That is
 * given the address of an empty ArrowArray, and leaves it so at the end. */
CSVJET_API int csvjet_python_export_pulled(struct held_table *table, PyObject *pull,
                                           struct ArrowArrayStream *out);

/* Capsules of Arrow's PyCapsule interface, each around an empty struct for an export to fill. */
CSVJET_API PyObject *csvjet_python_schema_capsule(void);
CSVJET_API PyObject *csvjet_python_array_capsule(void);
CSVJET_API PyObject *csvjet_python_stream_capsule(void);
CSVJET_API PyObject *csvjet_python_device_array_capsule(void);

/* Writes the strings, one after another, as a rejects file is written. */
CSVJET_API int csvjet_python_write_rejects(const char *path, const char *const *pieces,
                                           size_t count);

/* Whether csvjet_reader_next can cut a batch from rows that have been read already. */
CSVJET_API int csvjet_python_has_batch_waiting(const csvjet_reader *reader);

/* After inference: whether a late record changed a dialect, and whether copies of a header are bad
 * records. The third call, before the first read, makes them so although `types` is given. */
CSVJET_API int csvjet_python_was_revised(const csvjet_reader *reader);
CSVJET_API int csvjet_python_refuses_header_copies(const csvjet_reader *reader);
CSVJET_API void csvjet_python_mark_types_inferred(csvjet_reader *reader);

/* Before the first read: confines inference to so many bytes of each input, unless that is 0. */
CSVJET_API void csvjet_python_set_sample(csvjet_reader *reader, uint64_t bytes);

/* For a reader whose types are settled: the size of its inputs as they are stored, or UINT64_MAX if
 * that is unknown; and whether a column is text only for as long as later values show no type. */
CSVJET_API uint64_t csvjet_python_stored_bytes(const csvjet_reader *reader);
CSVJET_API int csvjet_python_is_undecided(const csvjet_reader *reader, size_t index);
/* Whether the column is a key of folders, by which `where` could skip every file that has some
 * other column. */
CSVJET_API int csvjet_python_may_hide_columns(const csvjet_reader *reader, size_t index);

/* Where the library's threads ask for bytes of a reader's file objects. */
struct mailbox;

struct read_request {
    uint64_t ticket, file, offset, size;
};

/* Each new request sends a byte into the socket `bell`. NULL if memory ran out. */
CSVJET_API struct mailbox *csvjet_python_mailbox_new(int bell);
/* Gives the reader an input, whose requests have the number `file`. Returns an enum csvjet_code. */
CSVJET_API int csvjet_python_mailbox_add(struct mailbox *mailbox, csvjet_reader *reader,
                                         uint64_t file, uint64_t size, const char *name,
                                         csvjet_error *error);
/* Returns whether there is a request. It stays until it is answered. */
CSVJET_API int csvjet_python_mailbox_peek(struct mailbox *mailbox, struct read_request *request);
/* Copies the request's size in bytes, unless the mailbox has been shut in the meantime. */
CSVJET_API void csvjet_python_mailbox_answer(struct mailbox *mailbox, uint64_t ticket,
                                             const void *bytes);
/* Fails the requests that are waiting, and all later ones. For any thread. */
CSVJET_API void csvjet_python_mailbox_shut(struct mailbox *mailbox);
/* After the reader has been closed. */
CSVJET_API void csvjet_python_mailbox_free(struct mailbox *mailbox);

/* Some new memory on the host. Release `owner` to free it. */
struct host_tensor {
    struct held_table *owner;
    void *data;
    uint64_t text_size; /* of the column, if its offsets or text were asked for */
};

/* These three return an enum csvjet_code; device/dense/dense.h explains the first two. */
CSVJET_API int csvjet_python_column(const struct held_table *table, const csvjet_context *context,
                                    size_t threads, size_t column, int form, const void *fill,
                                    struct host_tensor *tensor, csvjet_error *error);
CSVJET_API int csvjet_python_matrix(const struct held_table *table, const csvjet_context *context,
                                    size_t threads, const size_t *columns, size_t count,
                                    const char *dtype, struct host_tensor *tensor,
                                    csvjet_error *error);
CSVJET_API int csvjet_python_copy(const csvjet_context *context, const void *data, size_t size,
                                  struct host_tensor *tensor, csvjet_error *error);

CSVJET_API int64_t csvjet_python_null_count(const struct held_table *table, size_t column);

/* Replaces the object in each row's slot by a str, or bytes for binary, unless the row is null. It
 * may leave an exception set. */
CSVJET_API void csvjet_python_text_objects(const struct held_table *table, size_t column,
                                           PyObject **slots);

/* A contiguous array, on the host or in CUDA's memory. */
struct tensor {
    void *data;
    int64_t rows, columns;       /* no columns for one dimension */
    int32_t device_type, device; /* as in DLPack */
    int32_t code, bits;          /* DLPack's type */
    int32_t is_copy;             /* made for this one consumer */
};

/* A capsule for __dlpack__. The tensor keeps `owner` until its consumer is done. */
CSVJET_API PyObject *csvjet_python_dlpack_capsule(struct held_table *owner,
                                                  const struct tensor *tensor, int is_versioned);

/* csvjet_write, called with the GIL, which it lets go of. A signal handler's exception cancels it,
 * and is left set. */
CSVJET_API int csvjet_python_write(struct ArrowArrayStream *stream, const char *path,
                                   csvjet_options *options, csvjet_error *error);

#endif
