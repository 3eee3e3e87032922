#include "mock.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "devices/opencl/loader.h"

EXPORTED struct mock mock_opencl;
static struct cl_api real;

static bool fails(enum mock_call call)
{
    unsigned number = ++mock_opencl.calls[call], failing = mock_opencl.failing[call];
    bool is_due = failing && (mock_opencl.keeps_failing ? number >= failing : number == failing);
    mock_opencl.failures += is_due;
    return is_due;
}

static void *refuse(cl_int *status)
{
    if (status)
        *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
}

static cl_int answer(const void *bytes, size_t count, size_t size, void *value, size_t *used)
{
    if (used)
        *used = count;
    if (value && size >= count)
        memcpy(value, bytes, count);
    return !value || size >= count ? CL_SUCCESS : CL_INVALID_VALUE;
}

static cl_int get_device_info(cl_device_id device, cl_device_info key, size_t size, void *value,
                              size_t *used)
{
    static const char extensions[] = "cl_khr_device_uuid cl_khr_external_memory";
    if (key == DEVICE_UUID_KHR)
        return answer(MOCK_UUID, UUID_BYTES, size, value, used);
    if (key == CL_DEVICE_EXTENSIONS)
        return answer(extensions, sizeof extensions, size, value, used);
    cl_int status = real.GetDeviceInfo(device, key, size, value, used);
    if (!status && value && key == CL_DEVICE_TYPE)
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (!status && value && key == CL_DEVICE_HOST_UNIFIED_MEMORY)
        *(cl_bool *)value = CL_FALSE;
    return status;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *status)
{
    return fails(MOCK_BUFFER) ? refuse(status)
                              : real.CreateBuffer(context, flags, size, host, status);
}

static cl_mem create_sub_buffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *region, cl_int *status)
{
    return fails(MOCK_SUB_BUFFER) ? refuse(status)
                                  : real.CreateSubBuffer(buffer, flags, type, region, status);
}

static cl_program create_program(cl_context context, cl_uint count, const char **lines,
                                 const size_t *sizes, cl_int *status)
{
    return fails(MOCK_SOURCE_BUILD)
               ? refuse(status)
               : real.CreateProgramWithSource(context, count, lines, sizes, status);
}

#define EVENT_PARAMETERS cl_uint wait_count, const cl_event *wait_for, cl_event *event
#define EVENTS wait_count, wait_for, event

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local,
                     EVENT_PARAMETERS)
{
    return fails(MOCK_LAUNCH) ? CL_OUT_OF_RESOURCES
                              : real.EnqueueNDRangeKernel(queue, kernel, dimensions, offset, global,
                                                          local, EVENTS);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t size, void *out, EVENT_PARAMETERS)
{
    mock_opencl.read_bytes += size;
    return fails(MOCK_READ)
               ? CL_OUT_OF_RESOURCES
               : real.EnqueueReadBuffer(queue, buffer, blocks, offset, size, out, EVENTS);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, const void *bytes, EVENT_PARAMETERS)
{
    return fails(MOCK_WRITE)
               ? CL_OUT_OF_RESOURCES
               : real.EnqueueWriteBuffer(queue, buffer, blocks, offset, size, bytes, EVENTS);
}

struct import {
    void *memory;
    size_t size;
};

static void unmap_import(cl_mem buffer, void *argument)
{
    struct import *import = argument;
    (void)buffer;
    munmap(import->memory, import->size);
    free(import);
    mock_opencl.imports--;
}

/* pocl works directly on a host pointer, so its kernels write to the descriptor's memory. */
EXPORTED cl_import_fn clCreateBufferWithProperties;
cl_mem clCreateBufferWithProperties(cl_context context, const cl_ulong *properties,
                                    cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
    const int descriptor = (int)properties[1];
    struct stat file;
    if (fails(MOCK_IMPORT) || host || properties[0] != MEMORY_FROM_DESCRIPTOR_KHR ||
        properties[2] || fstat(descriptor, &file) != 0 || (size_t)file.st_size != size)
        return refuse(status);
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    cl_mem buffer = real.CreateBuffer(context, flags | CL_MEM_USE_HOST_PTR, size, memory, status);
    struct import *import = malloc(sizeof *import);
    if (memory == MAP_FAILED || !buffer || !import)
        abort();
    *import = (struct import){memory, size};
    __typeof__(clSetMemObjectDestructorCallback) *set_destructor;
    void *symbol = dlsym(mock_opencl.real_loader, "clSetMemObjectDestructorCallback");
    memcpy(&set_destructor, &symbol, sizeof symbol);
    set_destructor(buffer, unmap_import, import);
    mock_opencl.imports++;
    close(descriptor);
    return buffer;
}

#define HAND_OVER(name, change)                                                                    \
    static cl_int name(cl_command_queue queue, cl_uint count, const cl_mem *buffers,               \
                       EVENT_PARAMETERS)                                                           \
    {                                                                                              \
        (void)queue, (void)buffers, (void)wait_count, (void)wait_for, (void)event;                 \
        mock_opencl.acquired += (change) * (int)count;                                             \
        return CL_SUCCESS;                                                                         \
    }
HAND_OVER(acquire, 1)
HAND_OVER(release, -1)

static void *find_extension(cl_platform_id platform, const char *name)
{
    cl_hand_over_fn *function = strcmp(name, "clEnqueueAcquireExternalMemObjectsKHR") == 0 ? acquire
                                : strcmp(name, "clEnqueueReleaseExternalMemObjectsKHR") == 0
                                    ? release
                                    : NULL;
    void *symbol;
    memcpy(&symbol, &function, sizeof symbol);
    return symbol ? symbol : real.GetExtensionFunctionAddressForPlatform(platform, name);
}

static const struct cl_api replacements = {.GetExtensionFunctionAddressForPlatform = find_extension,
                                           .GetDeviceInfo = get_device_info,
                                           .CreateBuffer = create_buffer,
                                           .CreateSubBuffer = create_sub_buffer,
                                           .CreateProgramWithSource = create_program,
                                           .EnqueueNDRangeKernel = launch,
                                           .EnqueueReadBuffer = read_buffer,
                                           .EnqueueWriteBuffer = write_buffer};

/* Indirect functions, chosen when dlsym asks for them, forward whatever the library uses without
 * repeating its parameters. */
#define EXPORT_FUNCTION(name)                                                                      \
    __attribute__((used)) static __typeof__(cl##name) *choose_##name(void)                         \
    {                                                                                              \
        void *symbol = dlsym(mock_opencl.real_loader, "cl" #name);                                 \
        memcpy(&real.name, &symbol, sizeof symbol);                                                \
        return replacements.name ? replacements.name : real.name;                                  \
    }                                                                                              \
    EXPORTED __typeof__(cl##name) cl##name __attribute__((ifunc("choose_" #name)));
OPENCL_FUNCTIONS(EXPORT_FUNCTION)
