/* A table whose strings are views. Polars keeps text only in that form, and would make the views
 * itself on one thread, in fresh memory. Its categories are bare codes, since Polars would hash
 * the whole dictionary again for each batch. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "arrow/views.h"
#include "base/crew.h"
#include "base/pool.h"
#include "load/context.h"
#include "python/native/joined.h"
#include "python/native/native.h"

/* What a column of views needs beside them. */
struct view_buffers {
    const void *buffers[4];
    int64_t data_size;
};

struct viewed_batch {
    struct ArrowArray exported; /* its children are changed in place */
    struct block memory;
};

struct viewing {
    const struct held_table *table;
    struct pool *pool;
    struct ArrowArray *batches; /* one stays empty if memory ran out */
};

static bool is_string(const struct ArrowSchema *column)
{
    return strcmp(column->format, "u") == 0;
}

static size_t size_of_views(const struct ArrowArray *column)
{
    return align_block((size_t)(column->offset + column->length) * sizeof(struct view));
}

static uint8_t *view_column(struct ArrowArray *column, uint8_t *memory)
{
    const int32_t *offsets = column->buffers[1];
    const size_t rows = (size_t)(column->offset + column->length);
    csvjet_fill_views((struct view *)memory, offsets, column->buffers[2], rows, 0);
    struct view_buffers *own = (struct view_buffers *)(memory + size_of_views(column));
    *own = (struct view_buffers){{column->buffers[0], memory, column->buffers[2], &own->data_size},
                                 offsets[rows]};
    column->buffers = own->buffers;
    column->n_buffers = COUNT_OF(own->buffers);
    return (uint8_t *)own + align_block(sizeof *own);
}

static void release_viewed(struct ArrowArray *batch)
{
    struct viewed_batch *viewed = batch->private_data;
    viewed->exported.release(&viewed->exported);
    csvjet_block_free(&viewed->memory);
    free(viewed);
    batch->release = NULL;
}

static void view_batch(void *state, size_t index)
{
    const struct viewing *viewing = state;
    const struct ArrowSchema *schema = csvjet_python_table_schema(viewing->table);
    struct viewed_batch *viewed = calloc(1, sizeof *viewed);
    if (!viewed || csvjet_python_export_batch(viewing->table, index, &viewed->exported)) {
        free(viewed);
        return;
    }
    struct ArrowArray batch = viewed->exported;
    batch.private_data = viewed;
    batch.release = release_viewed;
    size_t size = BLOCK_ALIGNMENT;
    for (int64_t i = 0; i < batch.n_children; i++) {
        struct ArrowArray *column = batch.children[i];
        if (is_string(schema->children[i]))
            size += size_of_views(column) + align_block(sizeof(struct view_buffers));
        if (column->dictionary)
            column->dictionary->release(column->dictionary);
        column->dictionary = NULL;
    }
    viewed->memory = csvjet_pool_take(viewing->pool, size);
    uint8_t *memory = viewed->memory.data;
    for (int64_t i = 0; memory && i < batch.n_children; i++)
        if (is_string(schema->children[i]))
            memory = view_column(batch.children[i], memory);
    if (memory)
        viewing->batches[index] = batch;
    else
        release_viewed(&batch);
}

static int append_each_viewed(struct held_table *to, const struct held_table *from, size_t count,
                              struct pool *pool, struct crew *crew)
{
    struct viewing viewing = {from, pool, calloc(count + 1, sizeof *viewing.batches)};
    if (!viewing.batches)
        return ENOMEM;
    int status = csvjet_crew_for_each(crew, count, view_batch, &viewing, NULL) ? ENOMEM : 0;
    for (struct ArrowArray *batch = viewing.batches; batch < viewing.batches + count; batch++)
        if (!batch->release || csvjet_python_table_append(to, batch))
            status = ENOMEM;
    free(viewing.batches);
    return status;
}

int csvjet_python_table_append_viewed(struct held_table *to, const struct held_table *from,
                                      const csvjet_context *context, size_t threads)
{
    size_t count = 0;
    while (csvjet_python_table_batch(from, count))
        count++;
    struct crew crew;
    csvjet_crew_init(&crew, MIN(threads, MOST_THREADS), NULL, NULL);
    const int status = csvjet_python_is_worth_joining(from, count, crew.size)
                           ? csvjet_python_append_joined(to, from, count, context->pool, &crew)
                           : append_each_viewed(to, from, count, context->pool, &crew);
    csvjet_crew_stop(&crew);
    return status;
}

int csvjet_python_export_viewed_schema(const struct held_table *table, struct ArrowSchema *out)
{
    const int status = csvjet_python_export_schema(table, out);
    for (int64_t i = 0; !status && i < out->n_children; i++) {
        struct ArrowSchema *column = out->children[i];
        if (is_string(column))
            column->format = "vu";
        if (column->dictionary)
            column->dictionary->release(column->dictionary);
        column->dictionary = NULL;
    }
    return status;
}
