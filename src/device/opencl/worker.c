/* The device interface for OpenCL, and the workers that a device keeps between loads. */
#include <stdlib.h>

#include "device/opencl/gpu.h"

enum {
    /* Beyond a claim's own bytes, for the end of its last record. */
    STAGING_MARGIN = 64 << 10,
    LARGEST_STAGING = 64 << 20
};

static int parse(struct worker *base, const struct parse_plan *plan, const uint8_t *text,
                 size_t size, struct parsed *parsed, csvjet_error *error)
{
    struct gpu_worker *worker = (struct gpu_worker *)base;
    if (csvjet_cl_is_forked())
        return fail(error, CSVJET_ERROR_DEVICE, "OpenCL cannot be used after a fork");
    worker->timeline = parsed->timeline;
    if (text) {
        csvjet_gpu_send(base, text, size, 0, size);
        csvjet_gpu_send(base, NULL, 0, size, size);
    }
    csvjet_spent(worker->timeline, DOING_UPLOAD);
    TRY(csvjet_gpu_parse(worker, plan, size, parsed, error));
    csvjet_spent(worker->timeline, DOING_KERNELS);
    return parsed->rows && parsed->destination != TO_NOWHERE
               ? csvjet_gpu_deliver(worker, parsed, error)
               : 0;
}

void csvjet_gpu_worker_free(struct gpu_worker *worker)
{
    const struct cl_api *cl = worker->gpu->cl;
    struct loan *loans[] = {worker->staging, worker->summary_memory, worker->excerpt_memory};
    for (size_t i = 0; i < COUNT_OF(loans); i++)
        if (loans[i])
            csvjet_gpu_free_loan(loans[i]);
    for (size_t i = 0; i < BUFFER_COUNT; i++) {
        if (worker->buffers[i].loan)
            csvjet_gpu_free_loan(worker->buffers[i].loan);
        else if (worker->buffers[i].memory)
            cl->ReleaseMemObject(worker->buffers[i].memory);
    }
    for (size_t i = 0; i < KERNEL_COUNT; i++)
        if (worker->kernels[i])
            cl->ReleaseKernel(worker->kernels[i]);
    if (worker->queue)
        cl->ReleaseCommandQueue(worker->queue);
    free(worker->plan.placements);
    free(worker->plan.text_placements);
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
    worker->timeline = NULL;
    worker->borrowed_text = (struct device_text){0};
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
    *worker = (struct gpu_worker){.worker = {.parse = parse,
                                             .send = csvjet_gpu_send,
                                             .take_records = csvjet_gpu_take_records,
                                             .release = release,
                                             .name = gpu->name,
                                             .device = gpu->number + 1,
                                             .memory_size = gpu->memory_size},
                                  .gpu = gpu};
    cl_int status;
    worker->queue = gpu->cl->CreateCommandQueue(gpu->context, gpu->id, 0, &status);
    for (size_t i = 0; !status && i < KERNEL_COUNT; i++)
        worker->kernels[i] = gpu->cl->CreateKernel(gpu->program, csvjet_kernel_names[i], &status);
    csvjet_gpu_note(worker, "making a queue", status);
    return worker;
}

/* Gives the worker pinned memory to upload from. A failure is ignored: uploads are only slower. */
static void find_staging(struct gpu_worker *worker, size_t chunk_size)
{
    size_t size = MIN(chunk_size + STAGING_MARGIN, LARGEST_STAGING);
    cl_int status;
    if (!chunk_size || worker->gpu->shares_host_memory ||
        (worker->staging && worker->staging->size >= size))
        return;
    csvjet_gpu_return(worker->staging);
    worker->staging = csvjet_gpu_borrow(worker->gpu, size, true, &status);
    worker->worker.staging = worker->staging ? worker->staging->host : NULL;
    worker->worker.staging_size = worker->staging ? worker->staging->size : 0;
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
    status = csvjet_gpu_check(worker, error);
    if (status) {
        release(&worker->worker);
        return status;
    }
    find_staging(worker, chunk_size);
    worker->expects_trouble = false;
    *out = &worker->worker;
    return 0;
}
