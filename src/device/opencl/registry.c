/* Finds the OpenCL devices, and chooses among them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cl/self_test.h"
#include "device/opencl/gpu.h"
#include "device/opencl/nvidia.h"
#include "device/opencl/opencl.h"

enum {
    MOST_PLATFORMS = 16,
    MOST_DEVICES = 64,
    SMALLEST_LOCAL_MEMORY = 32 << 10,
    /* Before Volta, vote.sync needs all of a warp at the same instruction, which nothing promises
     * once its work-items have taken different branches. */
    LEAST_CAPABILITY_FOR_PTX = 7,
    /* What OpenCL 1.2 promises, for a device that does not say. */
    USUAL_LARGEST_BUFFER = 128 << 20,
    /* From cl_nv_device_attribute_query. */
    COMPUTE_CAPABILITY_MAJOR_NV = 0x4000
};

struct opencl {
    atomic_size_t users;
    bool is_adopted;
    struct pool *pool;
    atomic_bool is_listed; /* once this is set, the members below do not change */
    struct gpu *gpus;
    size_t count;
    char why_none[256];
};

struct opencl *csvjet_opencl_new(struct pool *pool)
{
    struct opencl *opencl = calloc(1, sizeof *opencl);
    if (opencl) {
        atomic_init(&opencl->users, 1);
        opencl->pool = pool;
    }
    return opencl;
}

void csvjet_opencl_share(struct opencl *opencl)
{
    atomic_fetch_add(&opencl->users, 1);
}

void csvjet_opencl_free(struct opencl *opencl)
{
    if (!opencl || atomic_fetch_sub(&opencl->users, 1) > 1)
        return;
    for (size_t i = 0; i < opencl->count && !csvjet_cl_is_forked(); i++) {
        struct gpu *gpu = &opencl->gpus[i];
        if (gpu->anchor)
            gpu->free_anchor(gpu->anchor);
        while (gpu->idle) {
            struct gpu_worker *worker = gpu->idle;
            gpu->idle = worker->next_idle;
            csvjet_gpu_worker_free(worker);
        }
        for (size_t kind = 0; kind < COUNT_OF(gpu->spares); kind++)
            csvjet_gpu_free_loans(gpu->spares[kind]);
        cl_command_queue queues[] = {gpu->queue, gpu->uploads, gpu->downloads};
        for (size_t j = 0; j < COUNT_OF(queues) && queues[j]; j++)
            gpu->cl->ReleaseCommandQueue(queues[j]);
        for (size_t age = 0; age < COUNT_OF(gpu->recent) && gpu->recent[age].program; age++)
            gpu->cl->ReleaseProgram(gpu->recent[age].program);
        if (gpu->program)
            gpu->cl->ReleaseProgram(gpu->program);
        if (gpu->context)
            gpu->cl->ReleaseContext(gpu->context);
        pthread_mutex_destroy(&gpu->lock);
    }
    free(opencl->gpus);
    free(opencl);
}

/* A number of up to 64 bits; 0 if the device does not say. */
static uint64_t device_number(const struct gpu *gpu, cl_device_info key)
{
    uint64_t value = 0;
    return gpu->cl->GetDeviceInfo(gpu->id, key, sizeof value, &value, NULL) == CL_SUCCESS ? value
                                                                                          : 0;
}

static void describe(struct gpu *gpu)
{
    char name[256] = "", platform[256] = "", printable[96];
    gpu->cl->GetDeviceInfo(gpu->id, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    gpu->cl->GetPlatformInfo(gpu->platform, CL_PLATFORM_NAME, sizeof platform - 1, platform, NULL);
    csvjet_printable(gpu->name, sizeof gpu->name, name, strlen(name));
    gpu->is_gpu = !(device_number(gpu, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU);
    gpu->shares_host_memory = device_number(gpu, CL_DEVICE_HOST_UNIFIED_MEMORY);
    gpu->has_ptx = strstr(platform, "NVIDIA CUDA") &&
                   device_number(gpu, COMPUTE_CAPABILITY_MAJOR_NV) >= LEAST_CAPABILITY_FOR_PTX;
    const uint64_t alignment = device_number(gpu, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    gpu->alignment = MAX(alignment, ARENA_UNIT);
    gpu->memory_size = device_number(gpu, CL_DEVICE_GLOBAL_MEM_SIZE);
    const uint64_t largest = device_number(gpu, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    gpu->largest_buffer =
        largest ? (size_t)MIN(largest, SIZE_MAX) / ARENA_UNIT * ARENA_UNIT : USUAL_LARGEST_BUFFER;
    gpu->group_size = LARGEST_GROUP;
    for (uint64_t most = device_number(gpu, CL_DEVICE_MAX_WORK_GROUP_SIZE); gpu->group_size > most;)
        gpu->group_size /= 2;
    gpu->is_usable = gpu->group_size >= BITMAP_ROWS &&
                     device_number(gpu, CL_DEVICE_ENDIAN_LITTLE) &&
                     device_number(gpu, CL_DEVICE_LOCAL_MEM_SIZE) >= SMALLEST_LOCAL_MEMORY;

    snprintf(gpu->description, sizeof gpu->description,
             "opencl %zu: %s (%s), %u compute units, %u MiB%s", gpu->number, gpu->name,
             csvjet_printable(printable, sizeof printable, platform, strlen(platform)),
             (unsigned)device_number(gpu, CL_DEVICE_MAX_COMPUTE_UNITS),
             (unsigned)(gpu->memory_size >> 20),
             !gpu->is_usable ? "; unusable: too small, or big-endian"
             : gpu->is_gpu   ? ""
                             : "; a CPU, so backend=auto leaves it alone");
}

static struct gpu *add_device(struct opencl *opencl, const struct cl_api *cl,
                              cl_platform_id platform, cl_device_id id)
{
    struct gpu *gpu = &opencl->gpus[opencl->count];
    *gpu = (struct gpu){.cl = cl,
                        .registry = opencl,
                        .pool = opencl->pool,
                        .number = opencl->count++,
                        .platform = platform,
                        .id = id};
    pthread_mutex_init(&gpu->lock, NULL);
    describe(gpu);
    return gpu;
}

static void add_platform(struct opencl *opencl, const struct cl_api *cl, cl_platform_id platform)
{
    cl_device_id ids[MOST_DEVICES];
    cl_uint count = 0;
    if (cl->GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && opencl->count < MOST_DEVICES; i++)
        add_device(opencl, cl, platform, ids[i]);
}

/* Lists the devices. Returns the reason to report in case there are none. */
static const char *find_devices(struct opencl *opencl)
{
    const char *why;
    const struct cl_api *cl = csvjet_cl_load(&why);
    if (csvjet_cl_is_forked())
        return why;
    free(opencl->gpus);
    opencl->gpus = calloc(MOST_DEVICES, sizeof *opencl->gpus);
    if (!opencl->gpus)
        return "out of memory";
    cl_platform_id platforms[MOST_PLATFORMS], nvidia;
    cl_uint platform_count = 0;
    if (cl && cl->GetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    const struct cl_api *unregistered = csvjet_cl_nvidia(&nvidia);
    for (cl_uint i = 0; i < MIN(platform_count, MOST_PLATFORMS); i++) {
        add_platform(opencl, cl, platforms[i]);
        if (platforms[i] == nvidia)
            unregistered = NULL;
    }
    /* Added last, so that the other devices keep the numbers that any OpenCL program sees. */
    if (unregistered)
        add_platform(opencl, unregistered, nvidia);
    if (platform_count || unregistered)
        return "no platform has a device";
    return cl ? "no platform is registered in /etc/OpenCL/vendors or OCL_ICD_VENDORS" : why;
}

/* Some platforms initialise themselves on the first call, and not safely on two threads. */
static pthread_mutex_t first_call = PTHREAD_MUTEX_INITIALIZER;

static void list_devices(struct opencl *opencl)
{
    if (atomic_load(&opencl->is_listed))
        return;
    pthread_mutex_lock(&first_call);
    if (!atomic_load(&opencl->is_listed))
        snprintf(opencl->why_none, sizeof opencl->why_none, "opencl: none: %s",
                 find_devices(opencl));
    atomic_store(&opencl->is_listed, true);
    pthread_mutex_unlock(&first_call);
}

static int adopt(struct opencl *opencl, cl_context context, cl_device_id id, csvjet_error *error)
{
    const char *why;
    const struct cl_api *cl = csvjet_cl_load(&why);
    cl_platform_id platform;
    if (!cl)
        return fail(error, CSVJET_ERROR_DEVICE, "no OpenCL device: %s", why);
    if (atomic_load(&opencl->is_listed))
        return fail_usage(error, "this context has its OpenCL devices already");
    opencl->gpus = opencl->gpus ? opencl->gpus : calloc(1, sizeof *opencl->gpus);
    if (!opencl->gpus)
        return fail_memory(error);
    if (cl->GetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL) ||
        cl->RetainContext(context))
        return fail_usage(error, "OpenCL does not know that context or device");
    add_device(opencl, cl, platform, id)->context = context;
    opencl->is_adopted = true;
    atomic_store(&opencl->is_listed, true);
    return 0;
}

int csvjet_opencl_adopt(struct opencl *opencl, void *context, void *device, csvjet_error *error)
{
    pthread_mutex_lock(&first_call);
    int status = adopt(opencl, context, device, error);
    pthread_mutex_unlock(&first_call);
    return status;
}

int csvjet_opencl_check_buffer(struct opencl *opencl, void *buffer, uint64_t offset, uint64_t size,
                               csvjet_error *error)
{
    if (!atomic_load(&opencl->is_listed) || !opencl->is_adopted || csvjet_cl_is_forked())
        return fail_usage(
            error, "an OpenCL buffer needs a context that csvjet_context_use_opencl has set up");
    const struct gpu *gpu = opencl->gpus;
    cl_context context = NULL;
    size_t whole = 0;
    gpu->cl->GetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL);
    gpu->cl->GetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof whole, &whole, NULL);
    if (context != gpu->context)
        return fail_usage(error, "the buffer belongs to another OpenCL context");
    return offset <= whole && size <= whole - offset
               ? 0
               : fail_usage(error, "the range goes beyond the OpenCL buffer");
}

int csvjet_opencl_read_buffer(void *opencl, void *buffer, uint64_t offset, void *out, size_t size,
                              csvjet_error *error)
{
    struct gpu *gpu = ((struct opencl *)opencl)->gpus;
    const char *why;
    if (!csvjet_cl_load(&why))
        return fail(error, CSVJET_ERROR_DEVICE, "%s", why);
    pthread_mutex_lock(&gpu->lock);
    int opened = csvjet_gpu_open(gpu, error);
    pthread_mutex_unlock(&gpu->lock);
    TRY(opened);
    /* Detection makes several small reads, each of which is far quicker into pinned memory. */
    const size_t most_staged = 1 << 20;
    cl_int status;
    struct loan *pinned = size <= most_staged && !gpu->shares_host_memory
                              ? csvjet_gpu_borrow(gpu, most_staged, true, &status)
                              : NULL;
    status = gpu->cl->EnqueueReadBuffer(gpu->queue, buffer, CL_TRUE, (size_t)offset, size,
                                        pinned ? pinned->host : out, 0, NULL, NULL);
    if (pinned && !status)
        memcpy(out, pinned->host, size);
    csvjet_gpu_return(pinned);
    return status ? csvjet_cl_fail(error, gpu->name, "reading the input", status) : 0;
}

const char *csvjet_opencl_describe(struct opencl *opencl, size_t index)
{
    list_devices(opencl);
    return index < opencl->count ? opencl->gpus[index].description
           : index               ? NULL
                                 : opencl->why_none;
}

/* The chosen devices, a bit each. */
static uint64_t choose(const struct opencl *opencl, struct device_choice choice)
{
    uint64_t usable = 0, gpus = 0;
    for (size_t i = 0; i < opencl->count; i++) {
        usable |= (uint64_t)opencl->gpus[i].is_usable << i;
        gpus |= (uint64_t)opencl->gpus[i].is_gpu << i;
    }
    if (choice.gpus_only || (!choice.allowed && (usable & gpus)))
        usable &= gpus;
    else if (!choice.allowed)
        usable &= -usable; /* keep only the lowest set bit: the first device */
    return choice.allowed ? usable & choice.allowed : usable;
}

bool csvjet_opencl_has_device(struct opencl *opencl, struct device_choice choice)
{
    return atomic_load(&opencl->is_listed) && !csvjet_cl_is_forked() && choose(opencl, choice);
}

bool csvjet_opencl_is_open(struct opencl *opencl, struct device_choice choice)
{
    if (!csvjet_opencl_has_device(opencl, choice))
        return false;
    for (uint64_t left = choose(opencl, choice); left; left &= left - 1)
        if (atomic_load(&opencl->gpus[__builtin_ctzll(left)].is_open))
            return true;
    return false;
}

static int require_devices(struct opencl *opencl, csvjet_error *error)
{
    if (csvjet_cl_is_forked())
        return fail(error, CSVJET_ERROR_DEVICE, "no OpenCL device: " FORKED_REASON);
    list_devices(opencl);
    if (!opencl->count)
        return fail(error, CSVJET_ERROR_DEVICE, "no OpenCL device: %s",
                    opencl->why_none + strlen("opencl: none: "));
    return 0;
}

bool csvjet_opencl_has_several(struct opencl *opencl, struct device_choice choice)
{
    return !choice.only_one && !require_devices(opencl, NULL) &&
           __builtin_popcountll(choose(opencl, choice)) > 1;
}

int csvjet_opencl_find(struct opencl *opencl, const void *uuid, struct gpu **found,
                       csvjet_error *error)
{
    *found = NULL;
    TRY(require_devices(opencl, error));
    for (struct gpu *gpu = opencl->gpus; !*found && gpu < opencl->gpus + opencl->count; gpu++) {
        uint8_t own[UUID_BYTES];
        if (gpu->is_usable &&
            !gpu->cl->GetDeviceInfo(gpu->id, DEVICE_UUID_KHR, sizeof own, own, NULL) &&
            memcmp(own, uuid, sizeof own) == 0)
            *found = gpu;
    }
    return 0;
}

int csvjet_opencl_worker(struct opencl *opencl, struct device_choice choice, size_t lane,
                         size_t chunk_size, struct worker **worker, csvjet_error *error)
{
    *worker = NULL;
    TRY(require_devices(opencl, error));
    uint64_t chosen = choose(opencl, choice);
    if (!chosen || (!choice.gpus_only && (choice.allowed & ~chosen)))
        return fail(error, CSVJET_ERROR_DEVICE, "%s; `csvjet devices` lists them",
                    choice.allowed ? "devices: no such usable OpenCL device"
                                   : "no usable OpenCL device");
    for (size_t skipped = choice.only_one ? 0 : lane % (size_t)__builtin_popcountll(chosen);
         skipped; skipped--)
        chosen &= chosen - 1;
    return csvjet_gpu_worker(&opencl->gpus[__builtin_ctzll(chosen)], chunk_size, worker, error);
}
