/* Chunks of text that the caller has on the device, or in pinned memory, and that the device cuts.
 *
 * Copying a chunk out of the caller's buffer takes a fifth as long as parsing it, so kernels read
 * it where it is. They load whole aligned words, so it must start at a multiple of TEXT_ALIGNMENT.
 * One record in that many happens to start there, and chunks are cut at such records where there
 * are any.
 *
 * Kernels get the start as an argument. A sub-buffer would be simpler, but NVIDIA's driver crashed
 * in releasing those of a large buffer that two lanes were reading. */
#include "device/opencl/gpu.h"

enum {
    TEXT_ALIGNMENT = 128, /* a line of a GPU's cache */
    /* Copying this much takes less time than the launches for one more chunk. */
    CHEAP_COPY = 8 << 20
};

/* Kernels may not read a write-only buffer, and the caller's own memory need not be aligned. */
static bool suits_kernels(const struct cl_api *cl, cl_mem buffer)
{
    cl_mem_flags flags;
    return !cl->GetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL) &&
           !(flags & (CL_MEM_WRITE_ONLY | CL_MEM_USE_HOST_PTR));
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
    const size_t step = TEXT_ALIGNMENT;
    const uint64_t start = source->raw_start + offset, left = source->size - offset;
    const bool is_last = *size == left;
    const size_t padded = (size_t)MIN(*size, left - MIN(left, TEXT_PADDING));
    /* Kernels read past the end of a chunk, so the input's last records are always copied. */
    const bool may_borrow = !source->is_pinned && padded > *size / 2 &&
                            (!is_last || padded > CHEAP_COPY) &&
                            suits_kernels(worker->gpu->cl, source->buffer);
    worker->borrowed_text = (struct device_text){0};
    csvjet_gpu_send_grammar(worker, grammar);
    if (may_borrow && start % step == 0) {
        worker->borrowed_text = (struct device_text){source->buffer, start};
        *size = padded;
    } else {
        /* After the header, a short chunk is enough to reach a record that is aligned. */
        *size = may_borrow && offset < CHEAP_COPY / 2 ? MIN(*size, CHEAP_COPY) : *size;
        copy_text(worker, source, offset, *size);
    }
    const struct cut_preference preference = {
        .step = source->is_pinned || left - *size <= TEXT_PADDING ? 0 : (uint32_t)step,
        .phase = (uint32_t)(start % step),
        .ends_input = *size == left};
    *size = csvjet_gpu_find_last_cut(worker, grammar, *size, preference);
    return csvjet_gpu_check(worker, error);
}
