/* Polars spends about a microsecond, on one thread, on each column of each batch that it imports.
 * For a wide table that is more than the load took, and more than it takes to copy the columns of
 * many batches together on all threads. */
#include "python/native/joined.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "arrow/segments.h"
#include "arrow/views.h"
#include "options/type_names.h"

enum {
    JOINED_BATCHES = 32,
    /* What a thread copies in half the time of one import. Beyond a few, they wait for memory. */
    BYTES_PER_THREAD = 4 << 10,
    MOST_COPYING_THREADS = 8,
    /* With fewer columns in all batches together, there is too little to gain for a copy. */
    LEAST_IMPORTS = 4000
};

struct joined_column {
    struct ArrowArray array;
    struct block memory;
    /* The validity and the values. Views then have the text of each batch that has long values, and
     * the sizes of those texts. */
    const void *buffers[JOINED_BATCHES + 3];
    int64_t text_sizes[JOINED_BATCHES];
};

/* The pointers to the columns follow them. */
struct joined_batch {
    struct ArrowArray array;
    const void *no_validity;
    struct joined_column columns[];
};

struct joining {
    const struct held_table *table;
    size_t batches, columns;
    struct pool *pool;
    struct joined_batch **joined;
};

/* One column of the batches that become one. */
struct column_parts {
    const struct ArrowArray *items[JOINED_BATCHES];
    size_t count, rows, text_bytes;
    int64_t nulls; /* -1 if not known */
    bool is_string;
    size_t width; /* of a joined value; 0 for a boolean */
};

static bool is_string(const char *format)
{
    return strcmp(format, "u") == 0;
}

static const int32_t *offsets_of(const struct ArrowArray *strings)
{
    return (const int32_t *)strings->buffers[1] + strings->offset;
}

static size_t text_size_of(const struct ArrowArray *strings)
{
    return (size_t)offsets_of(strings)[strings->length];
}

bool csvjet_python_is_worth_joining(const struct held_table *table, size_t batches, size_t threads)
{
    const struct ArrowSchema *schema = csvjet_python_table_schema(table);
    const size_t columns = (size_t)schema->n_children;
    if (batches < 2 || batches * columns < LEAST_IMPORTS)
        return false;
    /* One batch stands for all. Views are written with or without a join, so they do not count. */
    const struct ArrowArray *batch = csvjet_python_table_batch(table, (batches - 1) / 2);
    size_t copied = 0;
    for (size_t i = 0; i < columns; i++) {
        const char *format = schema->children[i]->format;
        const size_t width = csvjet_format_width(format);
        if (is_string(format))
            copied += text_size_of(batch->children[i]);
        else if (width || strcmp(format, "b") == 0)
            copied += width * (size_t)batch->length;
        else
            return false;
    }
    return copied < columns * BYTES_PER_THREAD * MIN(threads, MOST_COPYING_THREADS);
}

static struct column_parts find_parts(const struct joining *joining, size_t joined, size_t column)
{
    const char *format = csvjet_python_table_schema(joining->table)->children[column]->format;
    const size_t first = joined * JOINED_BATCHES;
    struct column_parts parts = {.count = MIN(joining->batches - first, JOINED_BATCHES),
                                 .is_string = is_string(format)};
    parts.width = parts.is_string ? sizeof(struct view) : csvjet_format_width(format);
    for (size_t i = 0; i < parts.count; i++) {
        const struct ArrowArray *part = parts.items[i] =
            csvjet_python_table_batch(joining->table, first + i)->children[column];
        parts.rows += (size_t)part->length;
        parts.nulls = parts.nulls < 0 || part->null_count < 0 ? -1 : parts.nulls + part->null_count;
        parts.text_bytes += parts.is_string ? text_size_of(part) : 0;
    }
    return parts;
}

/* Joins the bitmaps that the parts have as this buffer. `to` has a word to spare. */
static void join_bits(uint8_t *to, const struct column_parts *parts, size_t buffer)
{
    for (size_t i = 0, rows = 0; i < parts->count; i++) {
        const struct ArrowArray *part = parts->items[i];
        csvjet_append_bitmap(to, rows, part->buffers[buffer], (size_t)part->offset,
                             (size_t)part->length);
        rows += (size_t)part->length;
    }
}

static void join_values(uint8_t *to, const struct column_parts *parts)
{
    for (size_t i = 0; i < parts->count; i++) {
        const struct ArrowArray *part = parts->items[i];
        const size_t size = (size_t)part->length * parts->width;
        if (size)
            memcpy(to, (const uint8_t *)part->buffers[1] + (size_t)part->offset * parts->width,
                   size);
        to += size;
    }
}

static void join_strings(struct joined_column *column, struct view *views, uint8_t *text,
                         const struct column_parts *parts)
{
    int32_t texts = 0;
    for (size_t i = 0; i < parts->count; i++) {
        const struct ArrowArray *part = parts->items[i];
        const size_t rows = (size_t)part->length, size = text_size_of(part);
        if (csvjet_fill_views(views, offsets_of(part), part->buffers[2], rows, texts)) {
            column->buffers[2 + texts] = memcpy(text, part->buffers[2], size);
            column->text_sizes[texts++] = (int64_t)size;
            text += size;
        }
        views += rows;
    }
    column->buffers[2 + texts] = column->text_sizes;
    column->array.n_buffers = 3 + texts;
}

static void release_column(struct ArrowArray *array)
{
    csvjet_block_free(array->private_data);
    array->release = NULL;
}

/* The column keeps no `release` if memory runs out. */
static void join_column(void *state, size_t item)
{
    const struct joining *joining = state;
    const size_t joined = item / joining->columns, index = item % joining->columns;
    const struct column_parts parts = find_parts(joining, joined, index);
    const size_t bitmap = align_block(parts.rows / 8 + sizeof(uint64_t));
    const size_t validity = parts.nulls ? bitmap : 0;
    const size_t values = parts.width ? parts.rows * parts.width : bitmap;
    struct joined_column *column = &joining->joined[joined]->columns[index];
    column->memory = csvjet_pool_take(joining->pool, validity + values + parts.text_bytes);
    uint8_t *memory = column->memory.data;
    if (!memory)
        return;
    column->array = (struct ArrowArray){.length = (int64_t)parts.rows,
                                        .null_count = parts.nulls,
                                        .n_buffers = 2,
                                        .buffers = column->buffers,
                                        .release = release_column,
                                        .private_data = &column->memory};
    column->buffers[0] = parts.nulls ? memory : NULL;
    column->buffers[1] = memory + validity;
    if (parts.nulls)
        join_bits(memory, &parts, 0);
    if (parts.is_string)
        join_strings(column, (struct view *)(memory + validity), memory + validity + values,
                     &parts);
    else if (parts.width)
        join_values(memory + validity, &parts);
    else
        join_bits(memory + validity, &parts, 1);
}

/* A held table exports only views of its batches, so no child is ever moved out of this one. */
static void release_batch(struct ArrowArray *array)
{
    void *joined = array->private_data;
    for (int64_t i = 0; i < array->n_children; i++)
        if (array->children[i]->release)
            release_column(array->children[i]);
    array->release = NULL;
    free(joined);
}

static struct joined_batch *new_batch(size_t columns)
{
    struct joined_batch *batch =
        calloc(1, sizeof *batch + columns * (sizeof *batch->columns + sizeof(struct ArrowArray *)));
    if (!batch)
        return NULL;
    batch->array = (struct ArrowArray){.n_buffers = 1,
                                       .n_children = (int64_t)columns,
                                       .buffers = &batch->no_validity,
                                       .children = (struct ArrowArray **)(batch->columns + columns),
                                       .release = release_batch,
                                       .private_data = batch};
    for (size_t i = 0; i < columns; i++)
        batch->array.children[i] = &batch->columns[i].array;
    return batch;
}

/* Hands the batch to the table, or frees it if `status` or a column tells of a failure. */
static int append_batch(struct held_table *to, struct joined_batch *batch, int status)
{
    struct ArrowArray array = batch->array;
    for (int64_t i = 0; i < array.n_children; i++)
        status = array.children[i]->release ? status : ENOMEM;
    array.length = array.children[0]->length;
    if (!status)
        return csvjet_python_table_append(to, &array);
    release_batch(&array);
    return status;
}

int csvjet_python_append_joined(struct held_table *to, const struct held_table *from,
                                size_t batches, struct pool *pool, struct crew *crew)
{
    const size_t count = (batches + JOINED_BATCHES - 1) / JOINED_BATCHES;
    const size_t columns = (size_t)csvjet_python_table_schema(from)->n_children;
    struct joining joining = {from, batches, columns, pool,
                              calloc(count, sizeof(struct joined_batch *))};
    size_t made = 0;
    while (joining.joined && made < count && (joining.joined[made] = new_batch(columns)))
        made++;
    int status =
        made < count || csvjet_crew_for_each(crew, count * columns, join_column, &joining, NULL)
            ? ENOMEM
            : 0;
    for (size_t i = 0; i < made; i++)
        status = append_batch(to, joining.joined[i], status);
    free(joining.joined);
    return status;
}
