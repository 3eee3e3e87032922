/* The dictionary of a category column in a stream of batches on an OpenCL device. */
#include <stdlib.h>

#include "arrow/structs.h"
#include "device/opencl/gpu.h"
#include "device/opencl/labels.h"
#include "device/opencl/opencl.h"

enum {
    OFFSETS = 1,
    TEXT,
    BUFFERS
};

/* The stream and its batches share one, until it is full and the stream makes a larger one. */
struct device_dictionary {
    atomic_size_t users;
    struct gpu *gpu;
    const void *buffers[BUFFERS]; /* each a cl_mem, but for the validity */
    size_t rooms[BUFFERS], sizes[BUFFERS];
};

void csvjet_device_dictionary_free(struct device_dictionary *copy)
{
    if (!copy || atomic_fetch_sub(&copy->users, 1) > 1)
        return;
    for (size_t i = OFFSETS; i < BUFFERS && copy->buffers[i] && !csvjet_cl_is_forked(); i++)
        copy->gpu->cl->ReleaseMemObject((cl_mem)copy->buffers[i]);
    csvjet_opencl_free(copy->gpu->registry);
    free(copy);
}

static void release_export(struct ArrowArray *array)
{
    csvjet_device_dictionary_free(array->private_data);
    array->release = NULL;
}

static int make_room(struct device_dictionary **place, struct gpu *gpu, const size_t *sizes,
                     csvjet_error *error)
{
    if (*place && sizes[OFFSETS] <= (*place)->rooms[OFFSETS] &&
        sizes[TEXT] <= (*place)->rooms[TEXT])
        return 0;
    csvjet_device_dictionary_free(*place);
    struct device_dictionary *copy = *place = malloc(sizeof *copy);
    if (!copy)
        return fail_memory(error);
    *copy = (struct device_dictionary){.users = 1, .gpu = gpu};
    csvjet_opencl_share(gpu->registry);
    cl_int status = CL_SUCCESS;
    for (size_t i = OFFSETS; !status && i < BUFFERS; i++) {
        copy->rooms[i] = gpu_with_margin(gpu, sizes[i], sizes[i]);
        copy->buffers[i] =
            gpu->cl->CreateBuffer(gpu->context, CL_MEM_READ_WRITE, copy->rooms[i], NULL, &status);
    }
    return status ? csvjet_cl_fail(error, gpu->name, "allocating", status) : 0;
}

static int upload_news(struct device_dictionary *copy, const uint8_t *const *buffers,
                       const size_t *sizes, csvjet_error *error)
{
    const struct gpu *gpu = copy->gpu;
    for (size_t i = OFFSETS; i < BUFFERS; i++) {
        const size_t done = copy->sizes[i];
        const cl_int status =
            sizes[i] > done
                ? gpu->cl->EnqueueWriteBuffer(gpu->queue, (cl_mem)copy->buffers[i], CL_FALSE, done,
                                              sizes[i] - done, buffers[i] + done, 0, NULL, NULL)
                : CL_SUCCESS;
        const cl_int waited = sizes[i] > done ? gpu->cl->Finish(gpu->queue) : CL_SUCCESS;
        if (status || waited)
            return csvjet_cl_fail(error, gpu->name, "uploading categories",
                                  status ? status : waited);
        copy->sizes[i] = sizes[i];
    }
    return 0;
}

int csvjet_opencl_attach_dictionary(struct device_dictionary **copy,
                                    const struct dictionary *dictionary, struct ArrowArray *column,
                                    csvjet_error *error)
{
    const struct text_rows texts = csvjet_dictionary_rows(dictionary);
    const uint8_t *const buffers[BUFFERS] = {NULL, (const uint8_t *)texts.offsets, texts.data};
    const size_t sizes[BUFFERS] = {0, (texts.count + 1) * sizeof *texts.offsets,
                                   (size_t)texts.offsets[texts.count]};
    TRY(make_room(copy, span_of(column, 0)->gpu, sizes, error));
    TRY(upload_news(*copy, buffers, sizes, error));
    if (!(column->dictionary = csvjet_array_allocate(column, sizeof *column->dictionary)))
        return fail_memory(error);
    atomic_fetch_add(&(*copy)->users, 1);
    *column->dictionary = (struct ArrowArray){.length = (int64_t)texts.count,
                                              .n_buffers = BUFFERS,
                                              .buffers = (*copy)->buffers,
                                              .release = release_export,
                                              .private_data = *copy};
    return 0;
}
