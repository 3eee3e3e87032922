#include "device.h"

#include <dlfcn.h>
#include <string.h>

#include "config.h"

#define CL_TARGET_OPENCL_VERSION 120
#ifdef HAVE_CL_CL_H
#include <CL/cl.h>
#else
#include <OpenCL/cl.h>
#endif

#define USED_FUNCTIONS(X)                                                                          \
    X(GetPlatformIDs)                                                                              \
    X(GetDeviceIDs)                                                                                \
    X(CreateContext)                                                                               \
    X(GetContextInfo)                                                                              \
    X(ReleaseContext)                                                                              \
    X(CreateCommandQueue)                                                                          \
    X(ReleaseCommandQueue)                                                                         \
    X(CreateBuffer)                                                                                \
    X(GetMemObjectInfo)                                                                            \
    X(ReleaseMemObject)                                                                            \
    X(EnqueueMapBuffer)                                                                            \
    X(EnqueueUnmapMemObject)                                                                       \
    X(EnqueueReadBuffer)                                                                           \
    X(Finish)

enum {
    MOST_PLATFORMS = 16
};

static struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define DECLARE_FUNCTION(name) __typeof__(cl##name) *name;
    USED_FUNCTIONS(DECLARE_FUNCTION)
} cl;

static cl_device_id device;
static cl_context own_context;
static cl_command_queue own_queue;

static void find_function(void *library, const char *name, void *function)
{
    void *symbol = dlsym(library, name);
    if (!symbol)
        give_up(formatted("the OpenCL loader lacks %s", name));
    memcpy(function, &symbol, sizeof symbol);
}

void device_use_loader(void *library)
{
#define FIND_FUNCTION(name) find_function(library, "cl" #name, &cl.name);
    USED_FUNCTIONS(FIND_FUNCTION)
}

static bool open_loader(void)
{
    void *library = cl.Finish ? NULL : dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    if (library)
        device_use_loader(library);
    return cl.Finish != NULL;
}

static void require(cl_int status, const char *doing)
{
    if (status)
        give_up(formatted("OpenCL error %d while %s", (int)status, doing));
}

static bool find_device(cl_device_type type)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    if (cl.GetPlatformIDs(MOST_PLATFORMS, platforms, &count))
        return false;
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++)
        if (!cl.GetDeviceIDs(platforms[i], type, 1, &device, NULL))
            return true;
    return false;
}

static bool open_device(void)
{
    if (!open_loader() || !(find_device(CL_DEVICE_TYPE_GPU) || find_device(CL_DEVICE_TYPE_ALL)))
        return false;
    cl_int status;
    own_context = cl.CreateContext(NULL, 1, &device, NULL, NULL, &status);
    require(status, "making a context");
    own_queue = cl.CreateCommandQueue(own_context, device, 0, &status);
    require(status, "making a queue");
    return true;
}

void device_close(void)
{
    if (!own_context)
        return;
    require(cl.ReleaseCommandQueue(own_queue), "releasing the queue");
    require(cl.ReleaseContext(own_context), "releasing the context");
    own_context = NULL;
}

int device_lend_to(csvjet_context *context, csvjet_error *error)
{
    return csvjet_context_use_opencl(context, own_context, device, error);
}

csvjet_context *device_borrower(void)
{
    csvjet_error error;
    csvjet_context *context = csvjet_context_new();
    if (!context || !open_device())
        give_up("cannot open the OpenCL device that csvjet could");
    if (device_lend_to(context, &error))
        give_up(error.message);
    return context;
}

struct device_memory device_copy(struct slice bytes, size_t offset, bool is_pinned)
{
    static const char noise[] = "\",\n\xff";
    /* With no offset there is no margin either, but OpenCL has no empty buffers. */
    size_t size = offset + bytes.size + offset + !bytes.size;
    char *contents = scratch(size);
    for (size_t i = 0; i < size; i++)
        contents[i] = noise[i % strlen(noise)];
    memcpy(contents + offset, bytes.data, bytes.size);

    cl_int status;
    cl_mem_flags flags = is_pinned ? CL_MEM_ALLOC_HOST_PTR : CL_MEM_READ_ONLY;
    struct device_memory memory = {
        .buffer =
            cl.CreateBuffer(own_context, flags | CL_MEM_COPY_HOST_PTR, size, contents, &status)};
    if (!status && is_pinned)
        memory.pinned = cl.EnqueueMapBuffer(own_queue, memory.buffer, CL_TRUE, CL_MAP_READ, 0, size,
                                            0, NULL, NULL, &status);
    require(status, "making the input's buffer");
    return memory;
}

void device_free(struct device_memory memory)
{
    if (memory.pinned)
        require(cl.EnqueueUnmapMemObject(own_queue, memory.buffer, memory.pinned, 0, NULL, NULL),
                "unmapping the input");
    require(cl.Finish(own_queue), "unmapping the input");
    require(cl.ReleaseMemObject(memory.buffer), "releasing the input");
}

/* For a context that csvjet made, which has one device. */
static cl_command_queue new_queue(cl_context context)
{
    cl_device_id only;
    cl_int status;
    require(cl.GetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), &only, NULL),
            "asking for a context's device");
    cl_command_queue queue = cl.CreateCommandQueue(context, only, 0, &status);
    require(status, "making a queue");
    return queue;
}

struct slice device_read(const void *buffer)
{
    cl_mem memory = (cl_mem)buffer;
    cl_context context;
    size_t size;
    if (!memory || !open_loader() ||
        cl.GetMemObjectInfo(memory, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL) ||
        cl.GetMemObjectInfo(memory, CL_MEM_SIZE, sizeof size, &size, NULL))
        return (struct slice){0};
    char *bytes = scratch(size);
    cl_command_queue queue = context == own_context ? own_queue : new_queue(context);
    cl_int status = cl.EnqueueReadBuffer(queue, memory, CL_TRUE, 0, size, bytes, 0, NULL, NULL);
    if (queue != own_queue)
        cl.ReleaseCommandQueue(queue);
    return status ? (struct slice){0} : (struct slice){bytes, size};
}
