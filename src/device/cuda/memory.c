#include "device/cuda/memory.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "device/cuda/sharing.h"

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
                    "cuda:%d is not among the OpenCL devices that `csvjet devices` lists; it needs "
                    "NVIDIA's OpenCL driver, libnvidia-opencl.so.1, on the library path",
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

void csvjet_cuda_trim_spares(struct bridge bridge, size_t kept)
{
    csvjet_gpu_trim_spares(bridge.gpu, kept);
}

/* Allocates and maps the memory, and exports it as a file descriptor for OpenCL to import. The
 * device's context must be current. */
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

/* Memory that has no users, but that CUDA's kernels may still read: PyTorch lets go of a tensor as
 * soon as the last kernel that reads it is queued. */
static struct cuda_memory *released;
static pthread_mutex_t released_lock = PTHREAD_MUTEX_INITIALIZER;

static void keep_released(struct cuda_memory *memory)
{
    pthread_mutex_lock(&released_lock);
    memory->next_released = released;
    released = memory;
    pthread_mutex_unlock(&released_lock);
}

static struct cuda_memory *take_released(const struct cuda_device *device)
{
    struct cuda_memory *taken = NULL;
    pthread_mutex_lock(&released_lock);
    for (struct cuda_memory **link = &released, *memory; (memory = *link);) {
        if (memory->bridge.cuda != device) {
            link = &memory->next_released;
            continue;
        }
        *link = memory->next_released;
        memory->next_released = taken;
        taken = memory;
    }
    pthread_mutex_unlock(&released_lock);
    return taken;
}

/* Frees the memory in OpenCL and in CUDA. The device's context must be current. */
static void give_back(struct cuda_memory *memory)
{
    const struct cuda_api *cu = memory->bridge.cuda->cu;
    if (memory->buffer)
        memory->bridge.gpu->cl->ReleaseMemObject(memory->buffer);
    if (memory->is_mapped)
        cu->MemUnmap(memory->address, memory->size);
    if (memory->address)
        cu->MemAddressFree(memory->address, memory->size);
    if (memory->is_created)
        cu->MemRelease(memory->handle);
    free(memory);
}

/* Waits for CUDA's kernels, and then frees the device's released memory. The wait can fail while
 * kernels still run, as it does while a stream is being captured in a graph. Unmapping their memory
 * would crash them, so it is kept for a later try. */
static void free_released(const struct cuda_device *device)
{
    struct cuda_memory *memory = take_released(device);
    const bool is_current = memory && !device->cu->CtxPushCurrent_v2(device->context);
    const bool is_idle = is_current && !device->cu->CtxSynchronize();
    for (struct cuda_memory *next; memory; memory = next) {
        next = memory->next_released;
        if (!is_idle) {
            keep_released(memory);
            continue;
        }
        struct opencl *registry = memory->bridge.gpu->registry;
        give_back(memory);
        csvjet_opencl_free(registry);
    }
    if (is_current)
        device->cu->CtxPopCurrent_v2(&(cuda_context){0});
}

static int allocate(struct bridge bridge, size_t size, struct cuda_memory **out,
                    csvjet_error *error)
{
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

/* No kernel of CUDA's has seen an anchor, so there is nothing to wait for. */
static void free_anchor(struct cuda_memory *anchor)
{
    const struct cuda_device *device = anchor->bridge.cuda;
    const bool is_current = !device->cu->CtxPushCurrent_v2(device->context);
    give_back(anchor);
    if (is_current)
        device->cu->CtxPopCurrent_v2(&(cuda_context){0});
}

static int touch(void *buffer, struct gpu *gpu, csvjet_error *error)
{
    const cl_uint zero = 0;
    const cl_int status = gpu->cl->EnqueueFillBuffer(gpu->queue, buffer, &zero, sizeof zero, 0,
                                                     sizeof zero, 0, NULL, NULL);
    return status ? csvjet_cl_fail(error, gpu->name, "writing CUDA's memory", status) : 0;
}

/* NVIDIA's driver takes over 2 ms to share memory while it shares no other, and holds up uploads
 * meanwhile. Every batch of a stream could pay that, so the device keeps one smallest allocation,
 * its anchor. Unlike other memory, that does not keep the device open. */
static int make_anchor(struct bridge bridge, csvjet_error *error)
{
    struct gpu *gpu = bridge.gpu;
    struct cuda_memory *anchor;
    TRY(allocate(bridge, sizeof(cl_uint), &anchor, error));
    const int status =
        csvjet_with_cuda_memory(gpu, &anchor->buffer, 1, touch, anchor->buffer, error);
    if (status ||
        !atomic_compare_exchange_strong(&gpu->anchor, &(struct cuda_memory *){NULL}, anchor)) {
        csvjet_cuda_release(anchor);
        return status;
    }
    gpu->free_anchor = free_anchor;
    csvjet_opencl_free(gpu->registry); /* the caller holds it too */
    return 0;
}

int csvjet_cuda_allocate(struct bridge bridge, size_t size, struct cuda_memory **memory,
                         csvjet_error *error)
{
    if (csvjet_cl_is_forked())
        return fail(error, CSVJET_ERROR_DEVICE, "a GPU's columns cannot be used after a fork");
    free_released(bridge.cuda);
    if (!bridge.gpu->anchor)
        TRY(make_anchor(bridge, error));
    return allocate(bridge, size, memory, error);
}

struct cuda_memory *csvjet_cuda_share(struct cuda_memory *memory)
{
    atomic_fetch_add(&memory->users, 1);
    return memory;
}

void csvjet_cuda_release(struct cuda_memory *memory)
{
    if (!memory || atomic_fetch_sub(&memory->users, 1) > 1)
        return;
    if (csvjet_cl_is_forked()) {
        csvjet_opencl_free(memory->bridge.gpu->registry);
        free(memory);
        return;
    }
    const struct cuda_device *device = memory->bridge.cuda;
    keep_released(memory);
    free_released(device);
}
