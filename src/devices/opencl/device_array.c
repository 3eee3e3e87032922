/* Batches as Arrow device arrays. OpenCL 1.2 has no pointers to device memory, so each Arrow buffer
 * is a cl_mem: a sub-buffer of the batch's arena. */
#include "arrow/structs.h"
#include "devices/opencl/gpu.h"
#include "devices/opencl/opencl.h"
#include "options/type_names.h"

static void release_buffer(const void *buffer)
{
    const char *why;
    const struct cl_api *cl = csvjet_cl_load(&why);
    if (cl)
        cl->ReleaseMemObject((cl_mem)buffer);
}

static void add_buffer(struct gpu_worker *worker, struct ArrowArray *child, cl_mem arena,
                       size_t offset, size_t size)
{
    /* OpenCL has no empty buffers; every place in an arena has room for this much. */
    const cl_buffer_region region = {offset, MAX(size, 1)};
    cl_int status = worker->status;
    if (!status)
        child->buffers[child->n_buffers] = worker->gpu->cl->CreateSubBuffer(
            arena, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    child->n_buffers++;
    csvjet_gpu_note(worker, "exporting a column", status);
}

static int finish(struct gpu_worker *worker, struct ArrowArray *array, csvjet_error *error)
{
    int status = csvjet_gpu_check(worker, error);
    if (status)
        release_array(array);
    return status;
}

int csvjet_opencl_export(struct worker *base, const struct plan *plan, struct parsed *parsed,
                         struct ArrowArray *array, csvjet_error *error)
{
    struct gpu_worker *worker = (struct gpu_worker *)base;
    cl_mem arena = ((struct loan *)parsed->arena.lender)->buffer;
    TRY(csvjet_array_new(array, plan->table_count, parsed->rows, &parsed->arena, error));
    csvjet_array_hold_handles(array, release_buffer);
    for (size_t i = 0; i < plan->column_count; i++) {
        struct ArrowArray *child = array->children[table_position(plan, i)];
        const struct batch_column *placed = &parsed->columns[i];
        child->n_buffers = 0;
        child->null_count = -1;
        add_buffer(worker, child, arena, placed->validity, bitmap_size(parsed->rows));
        add_buffer(worker, child, arena, placed->values,
                   values_size(&plan->columns[i], parsed->rows));
        if (is_text_type(plan->columns[i].type.id))
            add_buffer(worker, child, arena, placed->data, csvjet_gpu_text_size(worker, i));
    }
    return finish(worker, array, error);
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

/* With no `to`, only measures. Returns the arena's size. */
static size_t upload_columns(struct gpu_worker *worker, const struct plan *plan,
                             const struct ArrowArray *from, struct ArrowArray *to, cl_mem arena)
{
    const struct cl_api *cl = worker->gpu->cl;
    const uint8_t all_valid = 0xff;
    size_t end = 0;
    for (int64_t i = 0; i < from->n_children; i++) {
        const struct ArrowArray *child = from->children[i];
        if (to) {
            to->children[i]->n_buffers = 0;
            to->children[i]->null_count = child->null_count;
        }
        for (int64_t buffer = 0; buffer < child->n_buffers; buffer++) {
            const void *bytes = child->buffers[buffer];
            size_t offset = end, size = used_size(child, plan->table[i].type, buffer);
            end += gpu_aligned(worker->gpu, size + 1);
            if (!to)
                continue;
            /* Every column on a device has its validity, so that a kernel needs one form only. */
            add_buffer(worker, to->children[i], arena, offset, align_block(size));
            if (size && !worker->status)
                csvjet_gpu_note(worker, "uploading a column",
                                bytes ? cl->EnqueueWriteBuffer(worker->queue, arena, CL_FALSE,
                                                               offset, size, bytes, 0, NULL, NULL)
                                      : cl->EnqueueFillBuffer(worker->queue, arena, &all_valid, 1,
                                                              offset, size, 0, NULL, NULL));
        }
    }
    return end;
}

int csvjet_opencl_upload(struct worker *base, const struct plan *plan, struct ArrowArray *array,
                         csvjet_error *error)
{
    struct gpu_worker *worker = (struct gpu_worker *)base;
    struct ArrowArray on_host = *array;
    cl_int status;
    array->release = NULL;
    struct loan *loan = csvjet_gpu_borrow(
        worker->gpu, upload_columns(worker, plan, &on_host, NULL, NULL), false, &status);
    csvjet_gpu_note(worker, "allocating", status);
    struct block arena = loan ? csvjet_gpu_lend(loan) : (struct block){0};
    int result =
        loan ? csvjet_array_new(array, plan->table_count, (size_t)on_host.length, &arena, error)
             : 0;
    if (array->release) {
        csvjet_array_hold_handles(array, release_buffer);
        upload_columns(worker, plan, &on_host, array, loan->buffer);
        csvjet_gpu_note(worker, "uploading a column", worker->gpu->cl->Finish(worker->queue));
    }
    csvjet_spent(worker->timeline, DOING_UPLOAD);
    csvjet_block_free(&arena);
    release_array(&on_host);
    return result ? result : finish(worker, array, error);
}
