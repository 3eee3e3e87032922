/* Memory that CUDA allocates and OpenCL imports, so that each sees what the other wrote. */
#ifndef CSVJET_DEVICES_CUDA_MEMORY_H
#define CSVJET_DEVICES_CUDA_MEMORY_H

#include "devices/cuda/cuda.h"
#include "devices/cuda/driver.h"
#include "devices/opencl/gpu.h"

/* It keeps its OpenCL device open. */
struct cuda_memory {
    atomic_size_t users;
    struct bridge bridge;
    size_t size;
    cuda_handle handle;
    cuda_address address;
    bool is_created, is_mapped;
    cl_mem buffer;
};

/* At least `size` bytes, not cleared, with one user. */
int csvjet_cuda_allocate(struct bridge bridge, size_t size, struct cuda_memory **memory,
                         csvjet_error *error);
struct cuda_memory *csvjet_cuda_share(struct cuda_memory *memory);

/* The last user's call waits for CUDA's kernels, which may still be reading. NULL is ignored. */
void csvjet_cuda_release(struct cuda_memory *memory);

/* Tells the device's queue that OpenCL's turn with an imported buffer starts, or ends. */
void csvjet_cuda_hand_over(const struct cuda_memory *memory, bool to_opencl);

#endif
