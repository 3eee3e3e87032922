/* OpenCL's turns at memory that belongs to CUDA. */
#ifndef CSVJET_DEVICE_CUDA_SHARING_H
#define CSVJET_DEVICE_CUDA_SHARING_H

#include "device/opencl/gpu.h"

/* Queues work on the device's own queue. */
typedef int shared_work_fn(void *state, struct gpu *gpu, csvjet_error *error);

/* Acquires the buffers, which OpenCL has imported from CUDA, for as long as `work` needs them.
 * Returns once the device has done that work, even after a failure. */
int csvjet_with_cuda_memory(struct gpu *gpu, const cl_mem *shared, size_t count,
                            shared_work_fn *work, void *state, csvjet_error *error);

#endif
