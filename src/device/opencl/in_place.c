/* Chunks of text that the caller has on the device, or in pinned memory, and that the device cuts.
 *
 * Copying a chunk out of the caller's buffer takes a fifth as long as parsing it. A sub-buffer
 * needs no copy, but must start at a multiple of the device's alignment, such as 512 bytes. About
 * one record in 512 happens to start there, so chunks are cut at such records where there are any.
 */
#include "device/opencl/gpu.h"

void csvjet_gpu_restore_text(struct gpu_worker *worker)
{
    if (!worker->is_text_borrowed)
        return;
    worker->gpu->cl->ReleaseMemObject(worker->buffers[BUFFER_TEXT].memory);
    worker->buffers[BUFFER_TEXT] = worker->buffers[BUFFER_OWN_TEXT];
    worker->buffers[BUFFER_OWN_TEXT] = (struct device_buffer){0};
    worker->is_text_borrowed = false;
}

/* Makes that much of the source, and the padding after it, the worker's text. False if OpenCL
 * refuses, as it does for a buffer that kernels may not read, or that is itself a sub-buffer. */
static bool borrow_text(struct gpu_worker *worker, const struct source *source, uint64_t start,
                        size_t size)
{
    const struct cl_api *cl = worker->gpu->cl;
    const cl_buffer_region region = {(size_t)start, size + TEXT_PADDING};
    cl_mem_flags flags;
    /* The caller's own memory need not be aligned as the device's is. */
    if (cl->GetMemObjectInfo(source->buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL) ||
        (flags & CL_MEM_USE_HOST_PTR))
        return false;
    cl_int status;
    cl_mem part = cl->CreateSubBuffer(source->buffer, CL_MEM_READ_ONLY,
                                      CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    if (status)
        return false;
    worker->buffers[BUFFER_OWN_TEXT] = worker->buffers[BUFFER_TEXT];
    worker->buffers[BUFFER_TEXT] = (struct device_buffer){
        .memory = part, .capacity = region.size, .version = ++worker->last_version};
    worker->is_text_borrowed = true;
    return true;
}

static void copy_text(struct gpu_worker *worker, const struct source *source, uint64_t offset,
                      size_t size)
{
    const struct cl_api *cl = worker->gpu->cl;
    csvjet_gpu_reserve(worker, BUFFER_TEXT, size + TEXT_PADDING);
    cl_mem text = worker->buffers[BUFFER_TEXT].memory;
    if (!worker->status)
        csvjet_gpu_note(worker, "copying the input",
                        source->is_pinned
                            ? cl->EnqueueWriteBuffer(worker->queue, text, CL_FALSE, 0, size,
                                                     source->memory + offset, 0, NULL, NULL)
                            : cl->EnqueueCopyBuffer(worker->queue, source->buffer, text,
                                                    (size_t)(source->raw_start + offset), 0, size,
                                                    0, NULL, NULL));
}

int csvjet_gpu_take_records(struct worker *base, const struct grammar *grammar,
                            const struct source *source, uint64_t offset, size_t *size,
                            csvjet_error *error)
{
    struct gpu_worker *worker = (struct gpu_worker *)base;
    const size_t step = worker->gpu->alignment;
    const uint64_t start = source->raw_start + offset, left = source->size - offset;
    const bool is_last = *size == left;
    const size_t padded = (size_t)MIN(*size, left - MIN(left, TEXT_PADDING));
    csvjet_gpu_restore_text(worker);
    csvjet_gpu_send_grammar(worker, grammar);
    if (!source->is_pinned && start % step == 0 && padded > *size / 2 &&
        borrow_text(worker, source, start, padded))
        *size = padded;
    else
        copy_text(worker, source, offset, *size);
    const struct cut_preference preference = {source->is_pinned || is_last ? 0 : (uint32_t)step,
                                              (uint32_t)(start % step)};
    *size = csvjet_gpu_find_last_cut(worker, grammar, *size, preference);
    return csvjet_gpu_check(worker, error);
}
