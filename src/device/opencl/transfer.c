/* Moving text to the device, and batches off it or out to the caller. */
#include <string.h>

#include "device/opencl/gpu.h"

void csvjet_gpu_reserve_text(struct gpu_worker *worker, size_t kept, size_t size)
{
    const struct device_buffer *buffers = worker->buffers;
    cl_event event = NULL;
    if (!kept || size <= buffers[BUFFER_TEXT].capacity) {
        csvjet_gpu_reserve(worker, BUFFER_TEXT, size);
        return;
    }
    csvjet_gpu_swap(worker, BUFFER_TEXT, BUFFER_STRIPPED);
    csvjet_gpu_reserve(worker, BUFFER_TEXT, size);
    if (worker->status)
        return;
    cl_int status = worker->gpu->cl->EnqueueCopyBuffer(
        worker->gpu->uploads, buffers[BUFFER_STRIPPED].memory, buffers[BUFFER_TEXT].memory, 0, 0,
        kept, 0, NULL, &event);
    csvjet_gpu_await(worker, "copying", status, event);
}

/* This uploads on another queue than the worker's. That is safe because the worker's queue is idle
 * between chunks, so no kernel is reading the text. */
void csvjet_gpu_send(struct worker *base, const uint8_t *text, size_t size, size_t offset,
                     size_t expected_total)
{
    struct gpu_worker *worker = (struct gpu_worker *)base;
    const struct cl_api *cl = worker->gpu->cl;
    const size_t room = MAX(offset + size, expected_total) + TEXT_PADDING;
    cl_event previous = worker->upload, event = NULL;
    if (csvjet_cl_is_forked())
        return;
    worker->cut_scan.last_cut = 0;
    worker->borrowed_text = (struct device_text){0};
    if (size && !offset)
        csvjet_gpu_reserve(worker, BUFFER_TEXT, room);
    else if (size && offset + size + TEXT_PADDING > worker->buffers[BUFFER_TEXT].capacity)
        csvjet_gpu_reserve_text(worker, offset, gpu_with_margin(worker->gpu, room, expected_total));
    if (size && !worker->status) {
        csvjet_gpu_note(worker, "uploading",
                        cl->EnqueueWriteBuffer(worker->gpu->uploads,
                                               worker->buffers[BUFFER_TEXT].memory, CL_FALSE,
                                               offset, size, text, 0, NULL, &event));
        csvjet_gpu_note(worker, "uploading", cl->Flush(worker->gpu->uploads));
    }
    if (previous)
        csvjet_gpu_await(worker, "uploading", CL_SUCCESS, previous);
    const bool is_staged = (uintptr_t)text - (uintptr_t)base->staging < base->staging_size;
    worker->upload = is_staged ? event : NULL;
    if (event && !is_staged)
        csvjet_gpu_await(worker, "uploading", CL_SUCCESS, event);
}

/* Downloads the batch into ordinary memory by way of pinned memory. Even with the extra copy, that
 * is faster than letting the driver write to ordinary memory. */
static void copy_down(struct gpu_worker *worker, uint8_t *out, size_t size)
{
    const size_t largest_piece = 32 << 20;
    cl_int status;
    struct loan *pinned =
        worker->gpu->shares_host_memory
            ? NULL
            : csvjet_gpu_borrow(worker->gpu, MIN(size, largest_piece), true, &status);
    if (!pinned)
        csvjet_gpu_read(worker, BUFFER_ARENA, 0, out, size);
    for (size_t done = 0; pinned && done < size && !worker->status; done += pinned->size) {
        size_t count = MIN(size - done, pinned->size);
        csvjet_gpu_read(worker, BUFFER_ARENA, done, pinned->host, count);
        csvjet_spent(worker->timeline, DOING_DOWNLOAD);
        memcpy(out + done, pinned->host, count);
        csvjet_spent(worker->timeline, DOING_EXPORT);
    }
    csvjet_gpu_return(pinned);
}

int csvjet_gpu_deliver(struct gpu_worker *worker, struct parsed *parsed, csvjet_error *error)
{
    struct gpu *gpu = worker->gpu;
    const size_t size = worker->arena_size;
    csvjet_block_free(&parsed->arena);
    if (parsed->destination == TO_DEVICE) {
        parsed->arena = csvjet_gpu_lend(worker->buffers[BUFFER_ARENA].loan);
        worker->buffers[BUFFER_ARENA] = (struct device_buffer){0};
        return 0;
    }
    cl_int status;
    bool pins = parsed->destination == TO_STREAM && !gpu->shares_host_memory &&
                csvjet_gpu_may_lend_pinned(gpu, size);
    struct loan *pinned = pins ? csvjet_gpu_borrow(gpu, size, true, &status) : NULL;
    parsed->arena = pinned ? csvjet_gpu_lend(pinned) : csvjet_pool_take(gpu->pool, size);
    if (!parsed->arena.data)
        return fail_memory(error);
    if (pinned)
        csvjet_gpu_read(worker, BUFFER_ARENA, 0, pinned->host, size);
    else
        copy_down(worker, parsed->arena.data, size);
    csvjet_spent(worker->timeline, DOING_DOWNLOAD);
    return csvjet_gpu_check(worker, error);
}
