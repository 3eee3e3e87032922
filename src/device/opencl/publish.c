/* Gives a batch on a device the form that users get: a cl_mem for each Arrow buffer. */
#include "arrow/structs.h"
#include "device/opencl/gpu.h"
#include "device/opencl/opencl.h"

static void release_handle(const struct block *arena, const void *handle)
{
    if (!csvjet_cl_is_forked())
        ((const struct loan *)arena->lender)->gpu->cl->ReleaseMemObject((cl_mem)handle);
}

/* A span that several columns share gets one sub-buffer, with a reference for each column. */
static cl_int make_handle(struct device_span *span)
{
    const struct cl_api *cl = span->gpu->cl;
    /* OpenCL has no empty buffers; every place in an arena has room for this much. */
    const cl_buffer_region region = {span->offset, align_block(MAX(span->size, 1))};
    cl_int status = CL_SUCCESS;
    if (span->is_whole)
        span->handle = span->memory;
    else if (span->handle)
        status = cl->RetainMemObject(span->handle);
    else
        span->handle = cl->CreateSubBuffer(span->memory, CL_MEM_READ_WRITE,
                                           CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    span->references += !status && !span->is_whole;
    return status;
}

static void drop_handles(const struct ArrowArray *array)
{
    for (int64_t i = 0; i < array->n_children; i++) {
        for (int64_t buffer = 0; buffer < array->children[i]->n_buffers; buffer++) {
            struct device_span *span = (struct device_span *)array->children[i]->buffers[buffer];
            for (; span->references; span->references--)
                span->gpu->cl->ReleaseMemObject(span->handle);
        }
    }
}

int csvjet_opencl_publish(struct ArrowArray *array, csvjet_error *error)
{
    for (int64_t i = 0; i < array->n_children; i++) {
        for (int64_t buffer = 0; buffer < array->children[i]->n_buffers; buffer++) {
            struct device_span *span = (struct device_span *)array->children[i]->buffers[buffer];
            const cl_int status = make_handle(span);
            if (!status)
                continue;
            const int code = csvjet_cl_fail(error, span->gpu->name, "exporting a column", status);
            drop_handles(array);
            release_array(array);
            return code;
        }
    }
    for (int64_t i = 0; i < array->n_children; i++)
        for (int64_t buffer = 0; buffer < array->children[i]->n_buffers; buffer++)
            array->children[i]->buffers[buffer] =
                span_of(array->children[i], (size_t)buffer)->handle;
    csvjet_array_hold_handles(array, release_handle);
    return 0;
}
