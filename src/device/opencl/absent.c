/* Stands in for the rest of this folder in a build without OpenCL. */
#include <stdlib.h>

#include "device/opencl/labels.h"
#include "device/opencl/opencl.h"

/* Most of these have no use for their arguments. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define REASON "this csvjet was built with --without-opencl"

struct opencl {
    char unused;
};

static int refuse(csvjet_error *error)
{
    return fail(error, CSVJET_ERROR_DEVICE, "no OpenCL device: " REASON);
}

struct opencl *csvjet_opencl_new(struct pool *pool)
{
    return malloc(sizeof(struct opencl));
}

void csvjet_opencl_free(struct opencl *opencl)
{
    free(opencl);
}

const char *csvjet_opencl_describe(struct opencl *opencl, size_t index)
{
    return index ? NULL : "opencl: none: " REASON;
}

bool csvjet_opencl_has_several(struct opencl *opencl, struct device_choice choice)
{
    return false;
}

bool csvjet_opencl_has_device(struct opencl *opencl, struct device_choice choice)
{
    return false;
}

bool csvjet_opencl_is_open(struct opencl *opencl, struct device_choice choice)
{
    return false;
}

int csvjet_opencl_worker(struct opencl *opencl, struct device_choice choice, size_t lane,
                         size_t chunk_size, struct worker **worker, csvjet_error *error)
{
    *worker = NULL;
    return refuse(error);
}

size_t csvjet_opencl_most_text(const struct worker *worker)
{
    return 0;
}

size_t csvjet_opencl_most_rows(const struct worker *worker, const struct parse_plan *plan,
                               size_t size)
{
    return 0;
}

int csvjet_opencl_adopt(struct opencl *opencl, void *context, void *device, csvjet_error *error)
{
    return refuse(error);
}

int csvjet_opencl_check_buffer(struct opencl *opencl, void *buffer, uint64_t offset, uint64_t size,
                               csvjet_error *error)
{
    return refuse(error);
}

int csvjet_opencl_read_buffer(void *opencl, void *buffer, uint64_t offset, void *out, size_t size,
                              csvjet_error *error)
{
    return refuse(error);
}

int csvjet_opencl_export(struct worker *worker, const struct parse_plan *plan,
                         struct parsed *parsed, struct ArrowArray *array, csvjet_error *error)
{
    return refuse(error);
}

int csvjet_opencl_export_completed(struct worker *worker, const struct parse_plan *plan,
                                   struct parsed *parsed, struct ArrowArray *array,
                                   csvjet_error *error)
{
    return refuse(error);
}

uint64_t csvjet_opencl_batch_size(const struct ArrowArray *batch)
{
    return 0;
}

bool csvjet_opencl_can_hold(const struct worker *worker, const struct parse_plan *plan,
                            const struct ArrowArray *array)
{
    return false;
}

int csvjet_opencl_upload(struct worker *worker, const struct parse_plan *plan,
                         struct ArrowArray *array, csvjet_error *error)
{
    return refuse(error);
}

int csvjet_opencl_publish(struct ArrowArray *array, csvjet_error *error)
{
    return refuse(error);
}

int csvjet_opencl_label(struct worker *worker, struct ArrowArray *batch,
                        struct labelled_column *columns, size_t count, csvjet_error *error)
{
    return refuse(error);
}

int csvjet_opencl_replace_labels(struct worker *worker, struct ArrowArray *batch,
                                 const struct labelled_column *columns, size_t count,
                                 csvjet_error *error)
{
    return refuse(error);
}

int csvjet_opencl_worker_beside(const struct ArrowArray *batch, struct worker **worker,
                                csvjet_error *error)
{
    return refuse(error);
}

int csvjet_opencl_attach_dictionary(struct device_dictionary **copy,
                                    const struct dictionary *dictionary, struct ArrowArray *column,
                                    csvjet_error *error)
{
    return refuse(error);
}

void csvjet_device_dictionary_free(struct device_dictionary *copy)
{
}
