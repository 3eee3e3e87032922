/* Some rows of a batch on the device, for a builder. Nothing is copied until the builder does so.
 */
#include "arrow/dictionary.h"
#include "arrow/structs.h"
#include "device/cuda/cuda.h"
#include "device/cuda/parts.h"

/* Narrows the text of a column to that of its rows, whose first and last offsets are read back. */
static int slice_text(struct gpu *gpu, struct ArrowArray *column, csvjet_error *error)
{
    const struct device_span *offsets = span_of(column, VALUES);
    const int64_t rows[] = {column->offset, column->offset + column->length};
    int32_t ends[COUNT_OF(rows)];
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const cl_int status = gpu->cl->EnqueueReadBuffer(
            gpu->queue, offsets->memory, CL_TRUE, offsets->offset + (size_t)rows[i] * sizeof *ends,
            sizeof *ends, &ends[i], 0, NULL, NULL);
        if (status)
            return csvjet_cl_fail(error, gpu->name, "cutting a batch", status);
    }
    struct device_span *text = csvjet_array_allocate(column, sizeof *text);
    if (!text)
        return fail_memory(error);
    *text = *span_of(column, TEXT);
    text->offset += (size_t)ends[0];
    text->size = (size_t)(ends[1] - ends[0]);
    column->buffers[TEXT] = text;
    return 0;
}

int csvjet_cuda_slice(struct bridge bridge, const struct segment *segment, struct block *hold,
                      struct ArrowArray *slice, csvjet_error *error)
{
    const struct ArrowArray *batch = segment->batch;
    int status = csvjet_array_new(slice, (size_t)batch->n_children, segment->count, hold, error);
    if (status) {
        csvjet_block_free(hold);
        return status;
    }
    csvjet_array_set_types(slice, csvjet_array_types(batch));
    for (int64_t i = 0; !status && i < batch->n_children; i++) {
        struct ArrowArray *column = slice->children[i];
        column->offset = (int64_t)segment->first;
        column->n_buffers = batch->children[i]->n_buffers;
        for (int64_t buffer = 0; buffer < column->n_buffers; buffer++)
            column->buffers[buffer] = batch->children[i]->buffers[buffer];
        status = csvjet_array_copy_dictionary(column, batch->children[i], error);
        if (!status && column->n_buffers == BUFFERS_OF_A_COLUMN && slice->length < batch->length)
            status = slice_text(bridge.gpu, column, error);
    }
    if (status)
        release_array(slice);
    return status;
}
