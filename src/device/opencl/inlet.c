#include "device/opencl/inlet.h"

#include <stdlib.h>

#include "device/opencl/gpu.h"

struct packet {
    struct loan *pinned;
    cl_event upload; /* unless it has been waited for */
};

/* Each segment is a buffer of its own, so that no driver sees a buffer that one queue writes while
 * another reads it. */
struct inlet {
    struct gpu *gpu;
    struct inlet_shape shape;
    struct packet *packets;
    struct loan *segments[];
};

int csvjet_inlet_new(struct inlet **out, const struct worker *worker, struct inlet_shape shape,
                     csvjet_error *error)
{
    struct inlet *inlet = *out = calloc(1, sizeof *inlet + shape.segments * sizeof(struct loan *));
    if (!inlet || !(inlet->packets = calloc(shape.packets, sizeof *inlet->packets)))
        return fail_memory(error);
    inlet->gpu = ((const struct gpu_worker *)worker)->gpu;
    inlet->shape = shape;
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; !status && i < shape.segments; i++)
        inlet->segments[i] = csvjet_gpu_borrow(inlet->gpu, shape.segment_size, false, &status);
    for (size_t i = 0; !status && i < shape.packets; i++)
        inlet->packets[i].pinned = csvjet_gpu_borrow(inlet->gpu, shape.packet_size, true, &status);
    return status ? csvjet_cl_fail(error, inlet->gpu->name, "allocating", status) : 0;
}

void csvjet_inlet_free(struct inlet *inlet)
{
    if (!inlet)
        return;
    for (size_t i = 0; i < inlet->shape.packets; i++) {
        csvjet_inlet_await(inlet, i, NULL);
        csvjet_gpu_return(inlet->packets[i].pinned);
    }
    for (size_t i = 0; i < inlet->shape.segments; i++)
        csvjet_gpu_return(inlet->segments[i]);
    free(inlet->packets);
    free(inlet);
}

uint8_t *csvjet_inlet_packet(const struct inlet *inlet, size_t packet)
{
    return inlet->packets[packet].pinned->host;
}

int csvjet_inlet_send(struct inlet *inlet, size_t number, struct inlet_text to, csvjet_error *error)
{
    const struct gpu *gpu = inlet->gpu;
    struct packet *packet = &inlet->packets[number];
    cl_int status = gpu->cl->EnqueueWriteBuffer(gpu->uploads, inlet->segments[to.segment]->buffer,
                                                CL_FALSE, to.offset, to.size, packet->pinned->host,
                                                0, NULL, &packet->upload);
    if (!status)
        status = gpu->cl->Flush(gpu->uploads);
    return status ? csvjet_cl_fail(error, gpu->name, "uploading", status) : 0;
}

int csvjet_inlet_await(struct inlet *inlet, size_t number, csvjet_error *error)
{
    struct packet *packet = &inlet->packets[number];
    if (!packet->upload || csvjet_cl_is_forked())
        return 0;
    const cl_int status = inlet->gpu->cl->WaitForEvents(1, &packet->upload);
    inlet->gpu->cl->ReleaseEvent(packet->upload);
    packet->upload = NULL;
    return status ? csvjet_cl_fail(error, inlet->gpu->name, "uploading", status) : 0;
}

int csvjet_inlet_take_records(const struct inlet *inlet, struct worker *base,
                              const struct grammar *grammar, const struct inlet_portion *portion,
                              size_t *size, csvjet_error *error)
{
    struct gpu_worker *worker = (struct gpu_worker *)base;
    const struct inlet_text *parts = portion->parts;
    csvjet_gpu_send_grammar(worker, grammar);
    *size = portion->kept;
    csvjet_gpu_reserve_text(worker, *size, size_of_portion(portion) + TEXT_PADDING);
    for (size_t i = 0; i < INLET_PARTS && parts[i].size && !worker->status;
         *size += parts[i++].size)
        csvjet_gpu_note(worker, "copying the input",
                        inlet->gpu->cl->EnqueueCopyBuffer(
                            worker->queue, inlet->segments[parts[i].segment]->buffer,
                            worker->buffers[BUFFER_TEXT].memory, parts[i].offset, *size,
                            parts[i].size, 0, NULL, NULL));
    *size = csvjet_gpu_find_last_cut(worker, grammar, *size,
                                     (struct cut_preference){.ends_input = portion->ends_input});
    return csvjet_gpu_check(worker, error);
}
