/* A held table's columns as tensors, and its text as Python's objects. */
#include <stdlib.h>
#include <string.h>

#include "arrow/structs.h"
#include "device/dense/dense.h"
#include "load/context.h"
#include "python/native/native.h"

enum {
    /* Short values tend to repeat, and rows that share an object save both time and memory. */
    LONGEST_REMEMBERED = 64,
    MOST_REMEMBERED_BITS = 14
};

static int list_batches(struct dense_table *dense, const struct held_table *table,
                        csvjet_error *error)
{
    dense->schema = csvjet_python_table_schema(table);
    const struct ArrowArray *batch;
    for (size_t i = 0; (batch = csvjet_python_table_batch(table, i)); i++)
        TRY(csvjet_dense_add(dense, batch, error));
    return 0;
}

int64_t csvjet_python_null_count(const struct held_table *table, size_t column)
{
    int64_t nulls = 0;
    const struct ArrowArray *batch;
    for (size_t i = 0; (batch = csvjet_python_table_batch(table, i)); i++)
        nulls += batch->children[column]->null_count;
    return nulls;
}

/* Takes the block. */
static int hold(struct block *block, struct host_tensor *tensor, csvjet_error *error)
{
    struct ArrowArray array;
    tensor->data = block->data;
    tensor->owner = csvjet_python_table_new(&(struct ArrowSchema){0});
    if (tensor->owner && !csvjet_array_new(&array, 0, 0, block, NULL) &&
        !csvjet_python_table_append(tensor->owner, &array))
        return 0;
    csvjet_block_free(block);
    if (tensor->owner)
        csvjet_python_table_release(tensor->owner);
    return fail_memory(error);
}

int csvjet_python_column(const struct held_table *table, const csvjet_context *context,
                         size_t threads, size_t column, int form, const void *fill,
                         struct host_tensor *tensor, csvjet_error *error)
{
    struct dense_table dense = {.pool = context->pool, .threads = threads};
    struct block block;
    int status = list_batches(&dense, table, error);
    if (!status)
        status = csvjet_dense_column(&dense, column, (enum dense_form)form, fill, &block, error);
    if (!status && form >= DENSE_OFFSETS)
        tensor->text_size = csvjet_dense_text_size(&dense, column);
    free(dense.segments);
    return status ? status : hold(&block, tensor, error);
}

int csvjet_python_matrix(const struct held_table *table, const csvjet_context *context,
                         size_t threads, const size_t *columns, size_t count, const char *dtype,
                         struct host_tensor *tensor, csvjet_error *error)
{
    struct dense_table dense = {.pool = context->pool, .threads = threads};
    struct block block;
    int status = list_batches(&dense, table, error);
    if (!status)
        status = csvjet_dense_matrix(&dense, columns, count, dtype, &block, error);
    free(dense.segments);
    return status ? status : hold(&block, tensor, error);
}

int csvjet_python_copy(const csvjet_context *context, const void *data, size_t size,
                       struct host_tensor *tensor, csvjet_error *error)
{
    struct block block = csvjet_pool_take(context->pool, size);
    if (!block.data)
        return fail_memory(error);
    memcpy(block.data, data, size);
    return hold(&block, tensor, error);
}

/* The latest value that had each hash. The slots that were filled keep its object alive. */
struct remembered {
    const uint8_t *text;
    size_t size;
    PyObject *object;
};

struct object_maker {
    bool is_view, is_binary;
    struct remembered *recent;
    unsigned bits; /* there are 2 to this many of them */
};

/* A value that collides only loses its place, so nothing is gained by preparing such values. */
static uint64_t hash_of_text(const uint8_t *text, size_t size)
{
    const uint64_t odd = 0x9e3779b97f4a7c15;
    uint64_t hash = size, word;
    for (; size >= sizeof word; text += sizeof word, size -= sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * odd;
    }
    for (word = 0; size; size--)
        word = word << 8 | *text++;
    return (hash ^ hash >> 32 ^ word) * odd;
}

static PyObject *object_of(const struct object_maker *maker, struct cursor text)
{
    const size_t size = (size_t)(text.end - text.at);
    struct remembered *known =
        size <= LONGEST_REMEMBERED
            ? &maker->recent[hash_of_text(text.at, size) >> (64 - maker->bits)]
            : NULL;
    if (known && known->object && known->size == size && !memcmp(known->text, text.at, size)) {
        Py_IncRef(known->object);
        return known->object;
    }
    PyObject *object = maker->is_binary
                           ? PyBytes_FromStringAndSize((const char *)text.at, (ssize_t)size)
                           : PyUnicode_DecodeUTF8((const char *)text.at, (ssize_t)size, NULL);
    if (known)
        *known = (struct remembered){text.at, size, object};
    return object;
}

/* False with an exception set. */
static bool fill_slots(const struct object_maker *maker, const struct ArrowArray *column,
                       PyObject **slots)
{
    const uint8_t *validity = column->null_count ? column->buffers[0] : NULL;
    for (size_t row = 0; row < (size_t)column->length; row++) {
        if (!is_bit_set(validity, row))
            continue;
        PyObject *object = object_of(maker, csvjet_text_at(column, maker->is_view, row));
        if (!object)
            return false;
        Py_DecRef(slots[row]);
        slots[row] = object;
    }
    return !PyErr_CheckSignals();
}

void csvjet_python_text_objects(const struct held_table *table, size_t column, PyObject **slots)
{
    const char *format = csvjet_python_table_schema(table)->children[column]->format;
    struct object_maker maker = {*format == 'v', *format == 'z', .bits = 1};
    while (maker.bits < MOST_REMEMBERED_BITS && csvjet_python_table_rows(table) >> maker.bits)
        maker.bits++;
    maker.recent = calloc((size_t)1 << maker.bits, sizeof *maker.recent);
    if (!maker.recent) {
        PyErr_NoMemory();
        return;
    }
    const struct ArrowArray *batch;
    for (size_t i = 0; (batch = csvjet_python_table_batch(table, i)) &&
                       fill_slots(&maker, batch->children[column], slots);
         i++)
        slots += batch->length;
    free(maker.recent);
}
