/* An OpenCL device of the benchmark's own, on which it can pin memory. */
#ifndef CSVJET_BENCH_GPU_H
#define CSVJET_BENCH_GPU_H

#include "bench/timing.h"
#include "device/opencl/loader.h"

struct bench_gpu {
    const struct cl_api *cl;
    cl_context context;
    cl_command_queue queue;
};

static inline void require_cl(cl_int status)
{
    require(status ? csvjet_cl_fail(&error, "benchmark", "setting up", status) : 0);
}

/* The first GPU, or else the first device. It becomes the only one of `context`. */
static inline struct bench_gpu open_first_gpu(csvjet_context *context)
{
    const char *why;
    const struct cl_api *cl = csvjet_cl_load(&why);
    require(cl ? 0 : fail(&error, CSVJET_ERROR_DEVICE, "%s", why));
    cl_platform_id platforms[16];
    cl_device_id device = NULL;
    cl_uint count = 0;
    cl_int status;
    require_cl(cl->GetPlatformIDs(COUNT_OF(platforms), platforms, &count));
    for (cl_uint i = 0; !device && i < MIN(count, COUNT_OF(platforms)); i++)
        cl->GetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL);
    if (!device)
        require_cl(cl->GetDeviceIDs(platforms[0], CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    struct bench_gpu gpu = {cl, cl->CreateContext(NULL, 1, &device, NULL, NULL, &status), NULL};
    require_cl(status);
    gpu.queue = cl->CreateCommandQueue(gpu.context, device, 0, &status);
    require_cl(status);
    require(csvjet_context_use_opencl(context, gpu.context, device, &error));
    return gpu;
}

/* It lasts as long as the process. */
static inline uint8_t *pin_memory(struct bench_gpu gpu, size_t size)
{
    cl_int status;
    cl_mem buffer = gpu.cl->CreateBuffer(gpu.context, CL_MEM_ALLOC_HOST_PTR, size, NULL, &status);
    require_cl(status);
    uint8_t *memory = gpu.cl->EnqueueMapBuffer(gpu.queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, size, 0,
                                               NULL, NULL, &status);
    require_cl(status);
    return memory;
}

#endif
