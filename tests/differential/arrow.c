#include "product.h"

#include <stdlib.h>
#include <string.h>

enum {
    VIEW_SIZE = 16,
    LONGEST_INLINE_VIEW = 12
};

const char stream_failed[] = "get_schema or get_next failed";

/* Bytes in a value of a fixed-width format; 0 for bits and strings. */
static size_t value_width(const char *format)
{
    if (format[0] == 't')
        return format[1] == 'd' ? 4 : 8;
    if (format[0] == 'd')
        return 16;
    if (format[0] == 'w')
        return strtoul(format + strlen("w:"), NULL, 10);
    static const char *const by_width[] = {"cC", "sS", "iIf", "lLg"};
    for (size_t i = 0; i < COUNT_OF(by_width); i++)
        if (strchr(by_width[i], format[0]))
            return (size_t)1 << i;
    return 0;
}

static bool bit_at(const void *bits, int64_t index)
{
    return ((const uint8_t *)bits)[index / 8] >> index % 8 & 1;
}

static bool is_valid(const struct ArrowArray *array, int64_t index)
{
    return !array->buffers[0] || bit_at(array->buffers[0], index);
}

static const char *read_view(const struct ArrowArray *array, int64_t index, struct slice *value)
{
    static const char zeros[LONGEST_INLINE_VIEW];
    const char *bytes = (const char *)array->buffers[1] + index * VIEW_SIZE;
    const char *prefix = bytes + sizeof(int32_t);
    struct {
        int32_t size, prefix, buffer, offset;
    } view;
    memcpy(&view, bytes, sizeof view);
    if (view.size < 0)
        return "a view of negative size";
    *value = (struct slice){prefix, (size_t)view.size};
    if (view.size <= LONGEST_INLINE_VIEW)
        return memcmp(prefix + view.size, zeros, sizeof zeros - value->size) != 0
                   ? "a short view that is not padded with zeros"
                   : NULL;

    const int64_t *buffer_sizes = array->buffers[array->n_buffers - 1];
    if (view.buffer < 0 || view.buffer >= array->n_buffers - 3 || view.offset < 0 ||
        (int64_t)view.offset + view.size > buffer_sizes[view.buffer])
        return "a view outside its buffers";
    value->data = (const char *)array->buffers[2 + view.buffer] + view.offset;
    return memcmp(prefix, value->data, 4) != 0 ? "a view with the wrong prefix" : NULL;
}

static const char *read_cell(const struct ArrowArray *array, const char *format, size_t width,
                             int64_t index, struct slice *cell)
{
    const char *values = array->buffers[1];
    const char *fault = NULL;
    struct slice value = slice_of("");
    if (!is_valid(array, index)) {
        *cell = NULL_CELL;
        for (size_t i = 0; format[0] == 'w' && i < width; i++)
            if (values[(size_t)index * width + i])
                return "a null that is not all zeros";
        return NULL;
    }
    if (width) {
        value = (struct slice){values + (size_t)index * width, width};
    } else if (format[0] == 'b') {
        value = (struct slice){bit_at(values, index) ? "\1" : "\0", 1};
    } else if (format[0] == 'v') {
        fault = read_view(array, index, &value);
    } else {
        const int32_t *offsets = (const int32_t *)array->buffers[1] + index;
        if (offsets[1] > offsets[0])
            value = (struct slice){(const char *)array->buffers[2] + offsets[0],
                                   (size_t)(offsets[1] - offsets[0])};
    }
    if (!fault)
        *cell = slice_copy(value.data, value.size);
    return fault;
}

static const char *check_array(const struct ArrowArray *array, const char *format, int64_t needed)
{
    bool has_offsets = format[0] == 'u' || format[0] == 'z';
    size_t width = value_width(format);
    if (!width && !strchr("buzv", format[0]))
        return "an unknown format";
    if (!array->release || array->offset < 0 || array->length < needed || array->n_children)
        return "a child that is released, too short or nested";
    if (format[0] == 'v' ? array->n_buffers < 3 : array->n_buffers != 2 + has_offsets)
        return "the wrong number of buffers";
    if (array->length == 0)
        return NULL;
    size_t alignment = has_offsets ? 4 : !width || format[0] == 'w' ? 1 : width > 8 ? 8 : width;
    if (!array->buffers[1] || (uintptr_t)array->buffers[1] % alignment)
        return "a missing or misaligned buffer";

    const int32_t *offsets = array->buffers[1];
    int64_t nulls = 0;
    for (int64_t i = array->offset; i < array->offset + array->length; i++) {
        nulls += !is_valid(array, i);
        if (has_offsets && (offsets[i] < 0 || offsets[i + 1] < offsets[i]))
            return "offsets that are negative or go backwards";
    }
    return nulls == array->null_count ? NULL : "a null_count that disagrees with the bitmap";
}

static const char *read_batch(struct table *table, const struct ArrowArray *batch)
{
    if (batch->n_children != (int64_t)table->column_count || batch->n_buffers != 1 ||
        batch->null_count != 0 || batch->length < 0 || batch->offset < 0)
        return "a batch that is not a struct of the schema's columns, without nulls";
    size_t first = table->cell_count;
    for (size_t i = 0; i < (size_t)batch->length * table->column_count; i++)
        table_add_cell(table, NULL_CELL);

    for (size_t i = 0; i < table->column_count; i++) {
        const struct ArrowArray *array = batch->children[i];
        const char *format = table->columns[i].format;
        const char *fault = check_array(array, format, batch->offset + batch->length);
        size_t width = value_width(format);
        for (int64_t row = 0; row < batch->length && !fault; row++)
            fault = read_cell(array, format, width, array->offset + batch->offset + row,
                              &table->cells[first + (size_t)row * table->column_count + i]);
        if (fault)
            return formatted("column %zu (%s) has %s", i + 1, format, fault);
    }
    return NULL;
}

const char *take_schema(struct table *table, struct ArrowSchema *schema)
{
    bool is_struct = strcmp(schema->format, "+s") == 0;
    for (int64_t i = 0; i < schema->n_children; i++)
        table_add_column(table, schema->children[i]->name, schema->children[i]->format);
    schema->release(schema);
    if (schema->release)
        return "a released schema is not marked so";
    return is_struct ? NULL : "the schema is not a struct";
}

const char *take_batch(struct table *table, struct ArrowArray *batch)
{
    const char *fault = read_batch(table, batch);
    batch->release(batch);
    return batch->release ? "a released batch is not marked so" : fault;
}

const char *take_stream(struct table *table, struct ArrowArrayStream *stream)
{
    struct ArrowSchema schema;
    struct ArrowArray batch;
    const char *fault =
        stream->get_schema(stream, &schema) ? stream_failed : take_schema(table, &schema);
    while (!fault) {
        if (stream->get_next(stream, &batch))
            fault = stream_failed;
        else if (!batch.release)
            break;
        else
            fault = take_batch(table, &batch);
    }
    stream->release(stream);
    return fault;
}

/* The bytes that a buffer must have, given the ones before it. Views check their own text. */
static size_t needed_size(const struct ArrowArray *array, const char *format, int64_t buffer)
{
    size_t rows = (size_t)(array->offset + array->length);
    if (buffer == 0 || format[0] == 'b')
        return (rows + 7) / 8;
    if (value_width(format))
        return rows * value_width(format);
    if (format[0] == 'v')
        return buffer == 1                      ? rows * VIEW_SIZE
               : buffer == array->n_buffers - 1 ? (size_t)(buffer - 2) * sizeof(int64_t)
                                                : 0;
    return buffer == 1 ? (rows + 1) * sizeof(int32_t)
                       : (size_t)((const int32_t *)array->buffers[1])[rows];
}

/* Points a copy of a device's column at copies of its buffers. */
static const char *download_column(struct ArrowArray *array, const char *format)
{
    const void **handles = array->buffers;
    array->buffers = scratch((size_t)array->n_buffers * sizeof(void *));
    for (int64_t i = 0; i < array->n_buffers; i++) {
        struct slice bytes = device_read(handles[i]);
        if (!bytes.data)
            return "a buffer that OpenCL cannot read";
        if (bytes.size < needed_size(array, format, i))
            return "a buffer that is too small";
        array->buffers[i] = bytes.data;
    }
    if (array->null_count == -1 && array->n_buffers) {
        array->null_count = 0;
        for (int64_t i = array->offset; i < array->offset + array->length; i++)
            array->null_count += !is_valid(array, i);
    }
    return NULL;
}

static const char *read_device_batch(struct table *table, const struct ArrowDeviceArray *batch)
{
    if (batch->device_type != ARROW_DEVICE_OPENCL || batch->device_id < 0 || batch->sync_event)
        return "a batch that is not complete, on an OpenCL device";
    struct ArrowArray copy = batch->array;
    if (copy.length <= 0 || copy.n_children != (int64_t)table->column_count)
        return "a batch that is empty, or lacks the schema's columns";
    copy.children = scratch(table->column_count * sizeof(struct ArrowArray *));
    for (size_t i = 0; i < table->column_count; i++) {
        copy.children[i] = scratch(sizeof(struct ArrowArray));
        *copy.children[i] = *batch->array.children[i];
        const char *fault = download_column(copy.children[i], table->columns[i].format);
        if (fault)
            return formatted("column %zu (%s) has %s", i + 1, table->columns[i].format, fault);
    }
    return read_batch(table, &copy);
}

const char *take_device_batch(struct table *table, struct ArrowDeviceArray *batch)
{
    const char *fault = read_device_batch(table, batch);
    batch->array.release(&batch->array);
    return batch->array.release ? "a released batch is not marked so" : fault;
}

const char *take_device_stream(struct table *table, struct ArrowDeviceArrayStream *stream)
{
    struct ArrowSchema schema;
    struct ArrowDeviceArray batch;
    const char *fault = stream->device_type != ARROW_DEVICE_OPENCL ? "a stream of another device"
                        : stream->get_schema(stream, &schema)      ? stream_failed
                                                                   : take_schema(table, &schema);
    while (!fault) {
        if (stream->get_next(stream, &batch))
            fault = stream_failed;
        else if (!batch.array.release)
            break;
        else
            fault = take_device_batch(table, &batch);
    }
    stream->release(stream);
    return stream->release ? "a released stream is not marked so" : fault;
}

int take_from_device(csvjet_reader *reader, struct table *table, const char **malformed,
                     csvjet_error *error)
{
    struct ArrowDeviceArrayStream stream;
    int code = csvjet_reader_device_stream(reader, &stream, error);
    if (code)
        return code;
    const char *fault = take_device_stream(table, &stream);
    if (fault != stream_failed) {
        *malformed = fault;
        return 0;
    }
    /* A stream has only a message; its reader repeats the whole error. */
    struct ArrowSchema none;
    code = csvjet_reader_schema(reader, &none, error);
    *malformed = code ? NULL : "the stream failed, but its reader did not";
    return code;
}
