/* Batches as Arrow device arrays. Inside the library each Arrow buffer is a struct device_span.
 * OpenCL 1.2 has no pointers to device memory, so a batch that goes to the user gets a cl_mem for
 * each instead. Those take the driver some microseconds each, which adds up in a wide table. */
#include "arrow/structs.h"
#include "device/opencl/compose.h"
#include "device/opencl/opencl.h"
#include "options/type_names.h"

static void release_span(const struct block *arena, const void *buffer)
{
    (void)arena;
    const struct device_span *span = buffer;
    if (span->is_whole && !csvjet_cl_is_forked())
        span->gpu->cl->ReleaseMemObject(span->memory);
}

/* An array whose children have no buffers yet, but room for the spans that add_buffer makes. The
 * caller fills in `*types`. */
static int new_untyped_array(struct ArrowArray *array, size_t columns, size_t rows,
                             struct block *arena, struct type **types, csvjet_error *error)
{
    TRY(csvjet_array_new(array, columns, rows, arena, error));
    struct device_span *spans =
        csvjet_array_allocate(array, columns * MOST_BUFFERS * sizeof *spans);
    *types = csvjet_array_allocate(array, columns * sizeof **types);
    if (!spans || !*types) {
        release_array(array);
        return fail_memory(error);
    }
    csvjet_array_hold_handles(array, release_span);
    csvjet_array_set_types(array, *types);
    for (size_t i = 0; i < columns; i++) {
        array->children[i]->n_buffers = 0;
        for (size_t buffer = 0; buffer < MOST_BUFFERS; buffer++)
            array->children[i]->buffers[buffer] = spans++;
    }
    return 0;
}

static int new_device_array(struct ArrowArray *array, const struct parse_plan *plan, size_t rows,
                            struct block *arena, csvjet_error *error)
{
    struct type *types;
    TRY(new_untyped_array(array, plan->table_count, rows, arena, &types, error));
    for (size_t i = 0; i < plan->table_count; i++)
        types[i] = plan->table[i].type;
    return 0;
}

/* Gives the child its next buffer: a part of `arena`, or if that is NULL, a new buffer. */
static const struct device_span *add_buffer(struct gpu_worker *worker, struct ArrowArray *child,
                                            cl_mem arena, size_t offset, size_t size)
{
    struct gpu *gpu = worker->gpu;
    struct device_span *span = (struct device_span *)child->buffers[child->n_buffers++];
    *span = (struct device_span){.gpu = gpu, .memory = arena, .offset = offset, .size = size};
    if (arena || worker->status)
        return span;
    cl_int status;
    span->memory = gpu->cl->CreateBuffer(gpu->context, CL_MEM_READ_WRITE,
                                         gpu_with_margin(gpu, align_block(size), 0), NULL, &status);
    span->is_whole = !status;
    csvjet_gpu_note(worker, "exporting a column", status);
    return span;
}

static int finish(struct gpu_worker *worker, struct ArrowArray *array, csvjet_error *error)
{
    int status = csvjet_gpu_check(worker, error);
    if (status)
        release_array(array);
    return status;
}

int csvjet_opencl_export(struct worker *base, const struct parse_plan *plan, struct parsed *parsed,
                         struct ArrowArray *array, csvjet_error *error)
{
    struct gpu_worker *worker = (struct gpu_worker *)base;
    cl_mem arena = ((struct loan *)parsed->arena.lender)->buffer;
    TRY(new_device_array(array, plan, parsed->rows, &parsed->arena, error));
    for (size_t i = 0; i < plan->column_count; i++) {
        struct ArrowArray *child = array->children[table_position(plan, i)];
        const struct batch_column *placed = &parsed->columns[i];
        child->null_count = -1;
        add_buffer(worker, child, arena, placed->validity, bitmap_size(parsed->rows));
        add_buffer(worker, child, arena, placed->values,
                   values_size(&plan->columns[i], parsed->rows));
        if (is_text_type(plan->columns[i].type.id))
            add_buffer(worker, child, arena, placed->data, csvjet_gpu_text_size(worker, i));
    }
    return finish(worker, array, error);
}

static void share_column(struct gpu_worker *worker, const struct ArrowArray *original,
                         struct ArrowArray *to)
{
    for (int64_t i = 0; !worker->status && i < original->n_buffers; i++) {
        struct device_span *span = (struct device_span *)original->buffers[i];
        span->is_shared = true;
        if (span->is_whole)
            csvjet_gpu_note(worker, "exporting a column",
                            worker->gpu->cl->RetainMemObject(span->memory));
        if (!worker->status)
            to->buffers[to->n_buffers++] = span;
    }
}

int csvjet_gpu_export_composed(struct gpu_worker *worker, struct composition *batch,
                               struct ArrowArray *array, csvjet_error *error)
{
    struct block arena = csvjet_gpu_lend(batch->made);
    struct type *types;
    batch->made = NULL;
    const int status =
        new_untyped_array(array, batch->column_count, batch->rows, &arena, &types, error);
    csvjet_block_free(&arena);
    TRY(status);
    for (size_t i = 0; i < batch->column_count; i++) {
        const struct column_recipe *made = recipe_of(batch, i);
        struct ArrowArray *child = array->children[i];
        const struct column column = {.type = types[i] = made->type, .width = made->width};
        child->null_count = -1;
        if (made->column < i) {
            share_column(worker, array->children[made->column], child);
            continue;
        }
        add_buffer(worker, child, batch->arena, made->validity, bitmap_size(batch->rows));
        add_buffer(worker, child, batch->arena, made->values, values_size(&column, batch->rows));
        if (made->kind == KIND_TEXT)
            add_buffer(worker, child, batch->arena, made->data, made->text_size);
    }
    return 0;
}

uint64_t csvjet_opencl_batch_size(const struct ArrowArray *batch)
{
    uint64_t size = 0;
    for (int64_t i = 0; i < batch->n_children; i++)
        for (size_t buffer = 0; buffer < (size_t)batch->children[i]->n_buffers; buffer++)
            size += span_of(batch->children[i], buffer)->size;
    return size;
}

/* The bytes that one buffer of a column on the host uses. */
static size_t used_size(const struct ArrowArray *child, struct type type, int64_t buffer)
{
    const size_t rows = (size_t)child->length, view_size = 16, width = csvjet_type_width(type);
    if (buffer == 0 || type.id == TYPE_BOOL)
        return (rows + 7) / 8;
    if (type.id == TYPE_STRING_VIEW)
        return buffer == 1   ? rows * view_size
               : buffer == 2 ? (size_t) * (const int64_t *)child->buffers[3]
                             : sizeof(int64_t);
    if (!is_text_type(type.id))
        return rows * width;
    return buffer == 1 ? (rows + 1) * sizeof(int32_t)
                       : (size_t)((const int32_t *)child->buffers[1])[rows];
}

bool csvjet_opencl_can_hold(const struct worker *worker, const struct parse_plan *plan,
                            const struct ArrowArray *array)
{
    const size_t largest = ((const struct gpu_worker *)worker)->gpu->largest_buffer;
    for (int64_t i = 0; i < array->n_children; i++)
        for (int64_t buffer = 0; buffer < array->children[i]->n_buffers; buffer++)
            if (used_size(array->children[i], plan->table[i].type, buffer) > largest)
                return false;
    return true;
}

static size_t room_for(const struct gpu *gpu, size_t size)
{
    return gpu_aligned(gpu, size + 1);
}

static size_t arena_size(const struct gpu *gpu, const struct parse_plan *plan,
                         const struct ArrowArray *batch)
{
    size_t size = 0;
    for (size_t i = 0; i < (size_t)batch->n_children; i++)
        for (int64_t buffer = 0;
             csvjet_array_original(batch, i) == i && buffer < batch->children[i]->n_buffers;
             buffer++)
            size += room_for(gpu, used_size(batch->children[i], plan->table[i].type, buffer));
    return size;
}

/* Puts the column at `*end` in the arena, and moves that past it. */
static void upload_column(struct gpu_worker *worker, struct type type,
                          const struct ArrowArray *from, struct ArrowArray *to, cl_mem arena,
                          size_t *end)
{
    const struct cl_api *cl = worker->gpu->cl;
    const uint8_t all_valid = 0xff;
    for (int64_t buffer = 0; buffer < from->n_buffers; buffer++) {
        const void *bytes = from->buffers[buffer];
        const size_t offset = arena ? *end : 0, size = used_size(from, type, buffer);
        *end += room_for(worker->gpu, size);
        /* A column without nulls gets an all-valid bitmap, so that kernels need not test for
         * one. */
        cl_mem memory = add_buffer(worker, to, arena, offset, size)->memory;
        if (size && !worker->status)
            csvjet_gpu_note(worker, "uploading a column",
                            bytes ? cl->EnqueueWriteBuffer(worker->queue, memory, CL_FALSE, offset,
                                                           size, bytes, 0, NULL, NULL)
                                  : cl->EnqueueFillBuffer(worker->queue, memory, &all_valid, 1,
                                                          offset, size, 0, NULL, NULL));
    }
}

/* Columns that share their buffers on the host do so on the device. */
static void upload_columns(struct gpu_worker *worker, const struct parse_plan *plan,
                           const struct ArrowArray *from, struct ArrowArray *to, cl_mem arena)
{
    size_t end = 0;
    for (size_t i = 0; i < (size_t)from->n_children; i++) {
        const size_t original = csvjet_array_original(from, i);
        to->children[i]->null_count = from->children[i]->null_count;
        if (original == i)
            upload_column(worker, plan->table[i].type, from->children[i], to->children[i], arena,
                          &end);
        else
            share_column(worker, to->children[original], to->children[i]);
    }
}

int csvjet_opencl_upload(struct worker *base, const struct parse_plan *plan,
                         struct ArrowArray *array, csvjet_error *error)
{
    struct gpu_worker *worker = (struct gpu_worker *)base;
    struct ArrowArray on_host = *array;
    cl_int status;
    array->release = NULL;
    const size_t size = arena_size(worker->gpu, plan, &on_host);
    const bool fits = size <= worker->gpu->largest_buffer;
    /* Even an empty loan keeps the device open for as long as the batch lasts. */
    struct loan *loan = csvjet_gpu_borrow(worker->gpu, fits ? size : 0, false, &status);
    csvjet_gpu_note(worker, "allocating", status);
    struct block arena = loan ? csvjet_gpu_lend(loan) : (struct block){0};
    int result = loan ? new_device_array(array, plan, (size_t)on_host.length, &arena, error) : 0;
    if (array->release) {
        upload_columns(worker, plan, &on_host, array, fits ? loan->buffer : NULL);
        csvjet_gpu_note(worker, "uploading a column", worker->gpu->cl->Finish(worker->queue));
    }
    csvjet_spent(worker->timeline, DOING_UPLOAD);
    csvjet_block_free(&arena);
    release_array(&on_host);
    return result ? result : finish(worker, array, error);
}
