/* Stands in for the rest of this folder in a build without OpenCL. */
#include "device/cuda/cuda.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static int refuse(csvjet_error *error)
{
    return fail(error, CSVJET_ERROR_DEVICE,
                "no CUDA device: it needs OpenCL, and this csvjet was built with --without-opencl");
}

int csvjet_cuda_bridge(struct opencl *opencl, int ordinal, struct bridge *bridge,
                       csvjet_error *error)
{
    return refuse(error);
}

void csvjet_cuda_trim_spares(struct bridge bridge, size_t kept)
{
}

int csvjet_cuda_builder_new(struct bridge bridge, struct ArrowArray *builder, csvjet_error *error)
{
    return refuse(error);
}

int csvjet_cuda_append(struct ArrowArray *builder, struct ArrowArray *rows,
                       struct forecast forecast, csvjet_error *error)
{
    return refuse(error);
}

int csvjet_cuda_slice(struct bridge bridge, const struct segment *segment, struct block *hold,
                      struct ArrowArray *slice, csvjet_error *error)
{
    return refuse(error);
}

void csvjet_cuda_discard(struct ArrowArray *builder)
{
}

int csvjet_cuda_concatenate(struct bridge bridge, struct ArrowArrayStream *batches,
                            struct ArrowSchema *schema, struct ArrowDeviceArray *table,
                            csvjet_error *error)
{
    return refuse(error);
}

int csvjet_cuda_values(const struct ArrowArray *column, const void *fill,
                       struct ArrowDeviceArray *values, csvjet_error *error)
{
    return refuse(error);
}

int csvjet_cuda_validity(const struct ArrowArray *column, struct ArrowDeviceArray *mask,
                         csvjet_error *error)
{
    return refuse(error);
}

int csvjet_cuda_copy(const struct ArrowArray *column, struct ArrowDeviceArray *copy,
                     csvjet_error *error)
{
    return refuse(error);
}

int csvjet_cuda_check_schema(const struct ArrowSchema *schema, csvjet_error *error)
{
    return refuse(error);
}

int csvjet_cuda_matrix(const struct ArrowSchema *schema, const struct ArrowArray *table,
                       const size_t *columns, size_t count, const char *dtype,
                       struct ArrowDeviceArray *matrix, csvjet_error *error)
{
    return refuse(error);
}

int csvjet_cuda_attach_dictionaries(struct cuda_dictionaries **copies, struct bridge bridge,
                                    const struct cuda_category *categories, size_t count,
                                    struct ArrowArray *table, csvjet_error *error)
{
    return refuse(error);
}

void csvjet_cuda_dictionaries_free(struct cuda_dictionaries *copies)
{
}

int csvjet_cuda_categories(const struct ArrowArray *column, struct ArrowArray *categories,
                           csvjet_error *error)
{
    return refuse(error);
}
