/* An export is a view: new Arrow structs that point at the table's buffers and names. A consumer
 * may move a child out of its parent, so every struct of a view counts as a user. */
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "python/native/native.h"

/* Each has its own count, so that a consumer who keeps one batch does not keep them all. */
struct shared {
    atomic_size_t users;
    struct ArrowSchema schema; /* one of these two is set */
    struct ArrowArray array;
};

struct held_table {
    atomic_size_t users;
    struct shared *schema, **batches;
    size_t count, capacity;
    int64_t rows;
};

/* The pointers to the children are followed by their structs, and by those of dictionaries. */
struct table_view {
    atomic_size_t users;
    struct shared *original;
    void *children[];
};

static void release_shared(struct shared *shared)
{
    if (atomic_fetch_sub(&shared->users, 1) > 1)
        return;
    if (shared->schema.release)
        shared->schema.release(&shared->schema);
    if (shared->array.release)
        shared->array.release(&shared->array);
    free(shared);
}

struct held_table *csvjet_python_table_new(struct ArrowSchema *schema)
{
    struct held_table *table = malloc(sizeof *table);
    struct shared *shared = malloc(sizeof *shared);
    if (!table || !shared) {
        free(table);
        free(shared);
        if (schema->release)
            schema->release(schema);
        return NULL;
    }
    *shared = (struct shared){.users = 1, .schema = *schema};
    *table = (struct held_table){.users = 1, .schema = shared};
    schema->release = NULL;
    return table;
}

static int make_room(struct held_table *table)
{
    if (table->count < table->capacity)
        return 0;
    size_t capacity = 2 * table->capacity + 1;
    struct shared **batches = realloc(table->batches, capacity * sizeof(struct shared *));
    if (!batches)
        return ENOMEM;
    table->batches = batches;
    table->capacity = capacity;
    return 0;
}

int csvjet_python_table_append(struct held_table *table, struct ArrowArray *batch)
{
    struct shared *shared = make_room(table) ? NULL : malloc(sizeof *shared);
    if (!shared) {
        batch->release(batch);
        return ENOMEM;
    }
    *shared = (struct shared){.users = 1, .array = *batch};
    batch->release = NULL;
    table->batches[table->count++] = shared;
    table->rows += shared->array.length;
    return 0;
}

int csvjet_python_table_drain(struct held_table *table, struct ArrowArrayStream *stream)
{
    struct ArrowArray batch;
    int status = 0;
    while (!status && !(status = stream->get_next(stream, &batch)) && batch.release)
        status = csvjet_python_table_append(table, &batch);
    return status;
}

struct held_table *csvjet_python_table_share(struct held_table *table)
{
    atomic_fetch_add(&table->users, 1);
    return table;
}

void csvjet_python_table_release(struct held_table *table)
{
    if (atomic_fetch_sub(&table->users, 1) > 1)
        return;
    for (size_t i = 0; i < table->count; i++)
        release_shared(table->batches[i]);
    release_shared(table->schema);
    free(table->batches);
    free(table);
}

const struct ArrowSchema *csvjet_python_table_schema(const struct held_table *table)
{
    return &table->schema->schema;
}

const struct ArrowArray *csvjet_python_table_batch(const struct held_table *table, size_t index)
{
    return index < table->count ? &table->batches[index]->array : NULL;
}

int64_t csvjet_python_table_rows(const struct held_table *table)
{
    return table->rows;
}

PyObject *csvjet_python_column_names(const struct held_table *table)
{
    const struct ArrowSchema *schema = csvjet_python_table_schema(table);
    PyObject *names = PyList_New((ssize_t)schema->n_children);
    for (ssize_t i = 0; names && i < schema->n_children; i++) {
        const char *text = schema->children[i]->name;
        PyObject *name = PyUnicode_DecodeUTF8(text, (ssize_t)strlen(text), "replace");
        if (!name) {
            Py_DecRef(names);
            return NULL;
        }
        PyList_SetItem(names, i, name);
    }
    return names;
}

static struct table_view *new_view(struct shared *original, size_t children, size_t dictionaries,
                                   size_t node_size)
{
    struct table_view *view =
        malloc(sizeof *view + children * sizeof(void *) + (children + dictionaries) * node_size);
    if (!view)
        return NULL;
    atomic_init(&view->users, children + dictionaries + 1);
    atomic_fetch_add(&original->users, 1);
    view->original = original;
    return view;
}

static void leave_view(struct table_view *view)
{
    if (atomic_fetch_sub(&view->users, 1) > 1)
        return;
    release_shared(view->original);
    free(view);
}

/* Schemas and arrays name their tree's members alike. csvjet's trees have one level, and below that
 * only dictionaries. */
#define VIEW_OF(member, type)                                                                      \
    static void release_##member##_view(struct type *node)                                         \
    {                                                                                              \
        for (int64_t i = 0; i < node->n_children; i++)                                             \
            if (node->children[i]->release)                                                        \
                node->children[i]->release(node->children[i]);                                     \
        if (node->dictionary && node->dictionary->release)                                         \
            node->dictionary->release(node->dictionary);                                           \
        node->release = NULL;                                                                      \
        leave_view(node->private_data);                                                            \
    }                                                                                              \
    static void copy_##member(struct type *node, const struct type *original,                      \
                              struct table_view *view, struct type **unused)                       \
    {                                                                                              \
        *node = *original;                                                                         \
        node->release = release_##member##_view;                                                   \
        node->private_data = view;                                                                 \
        if (original->dictionary)                                                                  \
            copy_##member(node->dictionary = (*unused)++, original->dictionary, view, unused);     \
    }                                                                                              \
    static int view_##member(struct shared *shared, struct type *out)                              \
    {                                                                                              \
        const struct type *original = &shared->member;                                             \
        const size_t children = (size_t)original->n_children;                                      \
        size_t dictionaries = original->dictionary != NULL;                                        \
        for (size_t i = 0; i < children; i++)                                                      \
            dictionaries += original->children[i]->dictionary != NULL;                             \
        struct table_view *view = new_view(shared, children, dictionaries, sizeof *out);           \
        if (!view)                                                                                 \
            return ENOMEM;                                                                         \
        struct type *unused = (struct type *)(view->children + children);                          \
        copy_##member(out, original, view, &unused);                                               \
        out->children = (struct type **)view->children;                                            \
        for (size_t i = 0; i < children; i++) {                                                    \
            out->children[i] = unused++;                                                           \
            copy_##member(out->children[i], original->children[i], view, &unused);                 \
        }                                                                                          \
        return 0;                                                                                  \
    }

VIEW_OF(schema, ArrowSchema)
VIEW_OF(array, ArrowArray)

int csvjet_python_export_schema(const struct held_table *table, struct ArrowSchema *out)
{
    return view_schema(table->schema, out);
}

int csvjet_python_export_batch(const struct held_table *table, size_t index, struct ArrowArray *out)
{
    *out = (struct ArrowArray){0};
    return index < table->count ? view_array(table->batches[index], out) : 0;
}

struct table_cursor {
    struct held_table *table;
    size_t next;
};

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out)
{
    return csvjet_python_export_schema(((struct table_cursor *)stream->private_data)->table, out);
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out)
{
    struct table_cursor *cursor = stream->private_data;
    int status = csvjet_python_export_batch(cursor->table, cursor->next, out);
    cursor->next += out->release != NULL;
    return status;
}

static const char *get_last_error(struct ArrowArrayStream *stream)
{
    (void)stream;
    return "out of memory"; /* nothing else can go wrong */
}

static void release_stream(struct ArrowArrayStream *stream)
{
    struct table_cursor *cursor = stream->private_data;
    csvjet_python_table_release(cursor->table);
    free(cursor);
    stream->release = NULL;
}

int csvjet_python_export_stream(struct held_table *table, struct ArrowArrayStream *out)
{
    struct table_cursor *cursor = malloc(sizeof *cursor);
    if (!cursor)
        return ENOMEM;
    *cursor = (struct table_cursor){.table = csvjet_python_table_share(table)};
    *out = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, cursor};
    return 0;
}
