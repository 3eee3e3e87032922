#include "device/opencl/inlet.h"

#include <stdlib.h>

#include "device/opencl/gpu.h"

struct sender {
    struct loan *pinned;
    size_t side;     /* the half of that which no upload is reading */
    cl_event upload; /* the latest, unless it has been waited for */
};

/* Each segment is a buffer of its own, so that no driver sees a buffer that one queue writes while
 * another reads it. */
struct inlet {
    struct gpu *gpu;
    struct inlet_shape shape;
    struct sender *senders;
    struct loan *segments[];
};

int csvjet_inlet_new(struct inlet **out, const struct worker *worker, struct inlet_shape shape,
                     csvjet_error *error)
{
    struct inlet *inlet = *out = calloc(1, sizeof *inlet + shape.segments * sizeof(struct loan *));
    if (!inlet || !(inlet->senders = calloc(shape.senders, sizeof *inlet->senders)))
        return fail_memory(error);
    inlet->gpu = ((const struct gpu_worker *)worker)->gpu;
    inlet->shape = shape;
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; !status && i < shape.segments; i++)
        inlet->segments[i] = csvjet_gpu_borrow(inlet->gpu, shape.segment_size, false, &status);
    return status ? csvjet_cl_fail(error, inlet->gpu->name, "allocating", status) : 0;
}

void csvjet_inlet_free(struct inlet *inlet)
{
    if (!inlet)
        return;
    for (size_t i = 0; i < inlet->shape.segments; i++)
        csvjet_gpu_return(inlet->segments[i]);
    for (size_t i = 0; i < inlet->shape.senders; i++)
        csvjet_gpu_return(inlet->senders[i].pinned);
    free(inlet->senders);
    free(inlet);
}

int csvjet_inlet_room(struct inlet *inlet, size_t number, uint8_t **room, csvjet_error *error)
{
    struct sender *sender = &inlet->senders[number];
    cl_int status = CL_SUCCESS;
    if (!sender->pinned)
        sender->pinned = csvjet_gpu_borrow(inlet->gpu, 2 * inlet->shape.piece_size, true, &status);
    if (!sender->pinned)
        return csvjet_cl_fail(error, inlet->gpu->name, "pinning memory", status);
    *room = sender->pinned->host + sender->side * inlet->shape.piece_size;
    return 0;
}

int csvjet_inlet_settle(struct inlet *inlet, size_t number, csvjet_error *error)
{
    struct sender *sender = &inlet->senders[number];
    if (!sender->upload)
        return 0;
    const cl_int status = inlet->gpu->cl->WaitForEvents(1, &sender->upload);
    inlet->gpu->cl->ReleaseEvent(sender->upload);
    sender->upload = NULL;
    return status ? csvjet_cl_fail(error, inlet->gpu->name, "uploading", status) : 0;
}

int csvjet_inlet_send(struct inlet *inlet, size_t number, size_t segment, size_t offset,
                      size_t size, csvjet_error *error)
{
    const struct gpu *gpu = inlet->gpu;
    struct sender *sender = &inlet->senders[number];
    cl_event upload = NULL;
    cl_int status = gpu->cl->EnqueueWriteBuffer(
        gpu->uploads, inlet->segments[segment]->buffer, CL_FALSE, offset, size,
        sender->pinned->host + sender->side * inlet->shape.piece_size, 0, NULL, &upload);
    if (!status)
        status = gpu->cl->Flush(gpu->uploads);
    const int settled = csvjet_inlet_settle(inlet, number, error);
    sender->upload = upload;
    sender->side ^= 1;
    return status ? csvjet_cl_fail(error, gpu->name, "uploading", status) : settled;
}

int csvjet_inlet_take_records(const struct inlet *inlet, struct worker *base,
                              const struct grammar *grammar, const struct inlet_text parts[2],
                              size_t *size, csvjet_error *error)
{
    struct gpu_worker *worker = (struct gpu_worker *)base;
    csvjet_gpu_send_grammar(worker, grammar);
    csvjet_gpu_reserve(worker, BUFFER_TEXT, parts[0].size + parts[1].size + TEXT_PADDING);
    *size = 0;
    for (size_t i = 0; i < 2 && parts[i].size && !worker->status; *size += parts[i++].size)
        csvjet_gpu_note(worker, "copying the input",
                        inlet->gpu->cl->EnqueueCopyBuffer(
                            worker->queue, inlet->segments[parts[i].segment]->buffer,
                            worker->buffers[BUFFER_TEXT].memory, parts[i].offset, *size,
                            parts[i].size, 0, NULL, NULL));
    *size = csvjet_gpu_find_last_cut(worker, grammar, *size);
    return csvjet_gpu_check(worker, error);
}
