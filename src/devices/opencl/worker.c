/* The device interface for OpenCL: upload, parse, download. */
#include <stdlib.h>
#include <string.h>

#include "devices/opencl/gpu.h"

enum {
    /* Beyond a claim's own bytes, for the end of its last record. */
    UPLOAD_MARGIN = 256 << 10,
    LARGEST_PINNED = 64 << 20
};

static void unpin(struct gpu_worker *worker, struct pinned *pinned)
{
    const struct cl_api *cl = worker->gpu->cl;
    if (pinned->data) {
        cl->EnqueueUnmapMemObject(worker->queue, pinned->buffer, pinned->data, 0, NULL, NULL);
        cl->Finish(worker->queue);
    }
    if (pinned->buffer)
        cl->ReleaseMemObject(pinned->buffer);
    *pinned = (struct pinned){0};
}

static void pin(struct gpu_worker *worker, struct pinned *pinned, size_t size)
{
    const struct cl_api *cl = worker->gpu->cl;
    size = MIN(size, LARGEST_PINNED);
    if (worker->status || size <= pinned->size)
        return;
    unpin(worker, pinned);
    cl_int status;
    pinned->buffer =
        cl->CreateBuffer(worker->gpu->context, CL_MEM_ALLOC_HOST_PTR, size, NULL, &status);
    if (!status)
        pinned->data =
            cl->EnqueueMapBuffer(worker->queue, pinned->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                 0, size, 0, NULL, NULL, &status);
    pinned->size = status ? 0 : size;
    csvjet_gpu_note(worker, "pinning memory", status);
}

/* Through pinned memory, since a copy from there beats the driver's own way to ordinary memory. */
static void download(struct gpu_worker *worker, uint8_t *out, size_t size)
{
    const struct pinned *pinned = &worker->download;
    if (!pinned->data) {
        csvjet_gpu_read(worker, BUFFER_ARENA, 0, out, size);
        return;
    }
    for (size_t done = 0; done < size && !worker->status; done += pinned->size) {
        size_t count = MIN(size - done, pinned->size);
        csvjet_gpu_read(worker, BUFFER_ARENA, done, pinned->data, count);
        memcpy(out + done, pinned->data, count);
    }
}

static int parse(struct worker *base, const struct plan *plan, const uint8_t *text, size_t size,
                 struct parsed *parsed, csvjet_error *error)
{
    struct gpu_worker *worker = (struct gpu_worker *)base;
    if (csvjet_cl_is_forked())
        return fail(error, CSVJET_ERROR_DEVICE, "OpenCL cannot be used after a fork");
    csvjet_gpu_reserve(worker, BUFFER_TEXT, size + TEXT_PADDING);
    csvjet_gpu_write(worker, BUFFER_TEXT, text, size);
    TRY(csvjet_gpu_parse(worker, plan, size, parsed, error));
    if (!parsed->rows || !parsed->wants_batch)
        return 0;
    csvjet_block_free(&parsed->arena);
    parsed->arena = csvjet_pool_take(worker->gpu->pool, worker->arena_size);
    if (!parsed->arena.data)
        return fail_memory(error);
    download(worker, parsed->arena.data, worker->arena_size);
    return csvjet_gpu_check(worker, error);
}

void csvjet_gpu_worker_free(struct gpu_worker *worker)
{
    const struct cl_api *cl = worker->gpu->cl;
    unpin(worker, &worker->upload);
    unpin(worker, &worker->download);
    for (size_t i = 0; i < BUFFER_COUNT; i++)
        if (worker->buffers[i])
            cl->ReleaseMemObject(worker->buffers[i]);
    for (size_t i = 0; i < KERNEL_COUNT; i++)
        if (worker->kernels[i])
            cl->ReleaseKernel(worker->kernels[i]);
    if (worker->queue)
        cl->ReleaseCommandQueue(worker->queue);
    free(worker->summary);
    free(worker->placements);
    free(worker->text_placements);
    free(worker);
}

static void release(struct worker *base)
{
    struct gpu_worker *worker = (struct gpu_worker *)base;
    struct gpu *gpu = worker->gpu;
    if (csvjet_cl_is_forked())
        return;
    if (worker->status) {
        csvjet_gpu_worker_free(worker);
        return;
    }
    pthread_mutex_lock(&gpu->lock);
    worker->next_idle = gpu->idle;
    gpu->idle = worker;
    pthread_mutex_unlock(&gpu->lock);
}

static struct gpu_worker *new_worker(struct gpu *gpu)
{
    struct gpu_worker *worker = malloc(sizeof *worker);
    if (!worker)
        return NULL;
    *worker = (struct gpu_worker){.worker = {.parse = parse, .release = release}, .gpu = gpu};
    cl_int status;
    worker->queue = gpu->cl->CreateCommandQueue(gpu->context, gpu->id, 0, &status);
    for (size_t i = 0; !status && i < KERNEL_COUNT; i++)
        worker->kernels[i] = gpu->cl->CreateKernel(gpu->program, csvjet_kernel_names[i], &status);
    csvjet_gpu_note(worker, "making a queue", status);
    return worker;
}

int csvjet_gpu_worker(struct gpu *gpu, size_t chunk_size, struct worker **out, csvjet_error *error)
{
    pthread_mutex_lock(&gpu->lock);
    int status = csvjet_gpu_open(gpu, error);
    struct gpu_worker *worker = gpu->idle;
    if (worker)
        gpu->idle = worker->next_idle;
    else if (!status)
        worker = new_worker(gpu);
    pthread_mutex_unlock(&gpu->lock);
    if (!worker)
        return status ? status : fail_memory(error);

    if (chunk_size && !gpu->shares_host_memory) {
        pin(worker, &worker->upload, chunk_size + UPLOAD_MARGIN);
        pin(worker, &worker->download, 2 * chunk_size + UPLOAD_MARGIN);
    }
    status = csvjet_gpu_check(worker, error);
    if (status) {
        release(&worker->worker);
        return status;
    }
    worker->worker.staging = worker->upload.data;
    worker->worker.staging_size = worker->upload.size;
    worker->expects_trouble = false;
    *out = &worker->worker;
    return 0;
}
