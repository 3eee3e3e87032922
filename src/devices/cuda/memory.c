#include "devices/cuda/memory.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool imports_memory(const struct gpu *gpu)
{
    size_t size = 0;
    gpu->cl->GetDeviceInfo(gpu->id, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    char *names = calloc(size + 1, 1);
    if (names)
        gpu->cl->GetDeviceInfo(gpu->id, CL_DEVICE_EXTENSIONS, size, names, NULL);
    bool is_listed = names && strstr(names, "cl_khr_external_memory");
    free(names);
    return is_listed;
}

int csvjet_cuda_bridge(struct opencl *opencl, int ordinal, struct bridge *bridge,
                       csvjet_error *error)
{
    TRY(csvjet_cuda_device(ordinal, &bridge->cuda, error));
    TRY(csvjet_opencl_find(opencl, bridge->cuda->uuid.bytes, &bridge->gpu, error));
    struct gpu *gpu = bridge->gpu;
    if (!gpu)
        return fail(error, CSVJET_ERROR_DEVICE,
                    "cuda:%d is not among the OpenCL devices that `csvjet devices` lists; if "
                    "NVIDIA's are missing, set OCL_ICD_VENDORS to a folder with a file nvidia.icd "
                    "that holds libnvidia-opencl.so.1",
                    ordinal);
    if (!imports_memory(gpu) || !gpu->cl->CreateBufferWithProperties)
        return fail(error, CSVJET_ERROR_DEVICE,
                    "%s: sharing memory with CUDA needs an OpenCL 3.0 loader, and a driver with "
                    "cl_khr_external_memory",
                    gpu->name);
    bridge->opencl_number = gpu->number;
    pthread_mutex_lock(&gpu->lock);
    int status = csvjet_gpu_open(gpu, error);
    pthread_mutex_unlock(&gpu->lock);
    return status;
}

/* With the device's context current. */
static cuda_result create_and_map(struct cuda_memory *memory, size_t size, int *descriptor)
{
    const struct cuda_device *device = memory->bridge.cuda;
    const struct cuda_api *cu = device->cu;
    const struct cuda_location location = {CUDA_ON_DEVICE, device->ordinal};
    const cuda_properties properties = {.type = CUDA_PINNED_ALLOCATION,
                                        .handle_types = CUDA_POSIX_DESCRIPTOR,
                                        .location = location};
    size_t granule = 0;
    cuda_result result =
        cu->MemGetAllocationGranularity(&granule, &properties, CUDA_LEAST_GRANULARITY);
    if (result)
        return result;
    memory->size = (MAX(size, 1) + granule - 1) / granule * granule;
    result = cu->MemCreate(&memory->handle, memory->size, &properties, 0);
    memory->is_created = !result;
    if (!result)
        result = cu->MemAddressReserve(&memory->address, memory->size, 0, 0, 0);
    if (!result)
        result = cu->MemMap(memory->address, memory->size, 0, memory->handle, 0);
    memory->is_mapped = !result;
    if (!result)
        result = cu->MemSetAccess(memory->address, memory->size,
                                  &(cuda_access){location, CUDA_READ_WRITE}, 1);
    return result ? result
                  : cu->MemExportToShareableHandle(descriptor, memory->handle,
                                                   CUDA_POSIX_DESCRIPTOR, 0);
}

static int create_and_import(struct cuda_memory *memory, size_t size, csvjet_error *error)
{
    const struct cuda_device *device = memory->bridge.cuda;
    const struct gpu *gpu = memory->bridge.gpu;
    int descriptor = -1;
    cuda_result result = device->cu->CtxPushCurrent_v2(device->context);
    if (!result) {
        result = create_and_map(memory, size, &descriptor);
        device->cu->CtxPopCurrent_v2(&(cuda_context){0});
    }
    if (result)
        return csvjet_cuda_fail(error, device, "allocating columns", result);

    const cl_ulong properties[] = {MEMORY_FROM_DESCRIPTOR_KHR, (cl_ulong)descriptor, 0};
    cl_int status;
    memory->buffer = gpu->cl->CreateBufferWithProperties(
        gpu->context, properties, CL_MEM_READ_WRITE, memory->size, NULL, &status);
    if (!status)
        return 0; /* the descriptor is OpenCL's now */
    close(descriptor);
    return csvjet_cl_fail(error, gpu->name, "importing CUDA's memory", status);
}

int csvjet_cuda_allocate(struct bridge bridge, size_t size, struct cuda_memory **out,
                         csvjet_error *error)
{
    if (csvjet_cl_is_forked())
        return fail(error, CSVJET_ERROR_DEVICE, "a GPU's columns cannot be used after a fork");
    struct cuda_memory *memory = malloc(sizeof *memory);
    if (!memory)
        return fail_memory(error);
    *memory = (struct cuda_memory){.users = 1, .bridge = bridge};
    csvjet_opencl_share(bridge.gpu->registry);
    int status = create_and_import(memory, size, error);
    if (status)
        csvjet_cuda_release(memory);
    else
        *out = memory;
    return status;
}

struct cuda_memory *csvjet_cuda_share(struct cuda_memory *memory)
{
    atomic_fetch_add(&memory->users, 1);
    return memory;
}

static void give_back(const struct cuda_memory *memory)
{
    const struct cuda_device *device = memory->bridge.cuda;
    const struct cuda_api *cu = device->cu;
    bool is_current = !cu->CtxPushCurrent_v2(device->context);
    /* PyTorch lets go of a tensor as soon as the last kernel that reads it is queued. */
    if (is_current && memory->buffer)
        cu->CtxSynchronize();
    if (memory->buffer)
        memory->bridge.gpu->cl->ReleaseMemObject(memory->buffer);
    if (memory->is_mapped)
        cu->MemUnmap(memory->address, memory->size);
    if (memory->address)
        cu->MemAddressFree(memory->address, memory->size);
    if (memory->is_created)
        cu->MemRelease(memory->handle);
    if (is_current)
        cu->CtxPopCurrent_v2(&(cuda_context){0});
}

void csvjet_cuda_release(struct cuda_memory *memory)
{
    if (!memory || atomic_fetch_sub(&memory->users, 1) > 1)
        return;
    if (!csvjet_cl_is_forked())
        give_back(memory);
    csvjet_opencl_free(memory->bridge.gpu->registry);
    free(memory);
}

/* The extension asks for these calls, but what makes the memory coherent is the clFinish after
 * them, and a buffer that is really unusable fails its kernel. So their results are not checked. */
void csvjet_cuda_hand_over(const struct cuda_memory *memory, bool to_opencl)
{
    const struct gpu *gpu = memory->bridge.gpu;
    cl_hand_over_fn *enqueue;
    void *symbol = gpu->cl->GetExtensionFunctionAddressForPlatform(
        gpu->platform, to_opencl ? "clEnqueueAcquireExternalMemObjectsKHR"
                                 : "clEnqueueReleaseExternalMemObjectsKHR");
    memcpy(&enqueue, &symbol, sizeof symbol);
    if (enqueue)
        enqueue(gpu->queue, 1, &memory->buffer, 0, NULL, NULL);
}
