/* Stands in for the rest of this folder in a build without OpenCL. */
#include <stdlib.h>

#include "devices/opencl/opencl.h"

#define REASON "this csvjet was built with --without-opencl"

struct opencl {
    char unused;
};

struct opencl *csvjet_opencl_new(struct pool *pool)
{
    (void)pool;
    return malloc(sizeof(struct opencl));
}

void csvjet_opencl_free(struct opencl *opencl)
{
    free(opencl);
}

const char *csvjet_opencl_describe(struct opencl *opencl, size_t index)
{
    (void)opencl;
    return index ? NULL : "opencl: none: " REASON;
}

bool csvjet_opencl_is_open(struct opencl *opencl, struct device_choice choice)
{
    (void)opencl;
    (void)choice;
    return false;
}

int csvjet_opencl_worker(struct opencl *opencl, struct device_choice choice, size_t lane,
                         size_t chunk_size, struct worker **worker, csvjet_error *error)
{
    (void)opencl;
    (void)choice;
    (void)lane;
    (void)chunk_size;
    *worker = NULL;
    return fail(error, CSVJET_ERROR_DEVICE, "no OpenCL device: " REASON);
}
