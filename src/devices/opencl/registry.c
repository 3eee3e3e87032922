/* Finds the OpenCL devices, and chooses among them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "devices/opencl/gpu.h"
#include "devices/opencl/opencl.h"

enum {
    MOST_PLATFORMS = 16,
    MOST_DEVICES = 64,
    LARGEST_GROUP = 256,
    SMALLEST_LOCAL_MEMORY = 32 << 10,
    /* From cl_nv_device_attribute_query. */
    COMPUTE_CAPABILITY_MAJOR_NV = 0x4000
};

struct opencl {
    struct pool *pool;
    atomic_bool is_listed; /* after which the rest stays as it is */
    struct gpu *gpus;
    size_t count;
    char why_none[256];
};

struct opencl *csvjet_opencl_new(struct pool *pool)
{
    struct opencl *opencl = calloc(1, sizeof *opencl);
    if (opencl) {
        opencl->pool = pool;
    }
    return opencl;
}

void csvjet_opencl_free(struct opencl *opencl)
{
    if (!opencl)
        return;
    for (size_t i = 0; i < opencl->count && !csvjet_cl_is_forked(); i++) {
        struct gpu *gpu = &opencl->gpus[i];
        while (gpu->idle) {
            struct gpu_worker *worker = gpu->idle;
            gpu->idle = worker->next_idle;
            csvjet_gpu_worker_free(worker);
        }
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

static void describe(struct gpu *gpu, size_t number)
{
    char name[256] = "", platform[256] = "", printable[96];
    gpu->cl->GetDeviceInfo(gpu->id, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    gpu->cl->GetPlatformInfo(gpu->platform, CL_PLATFORM_NAME, sizeof platform - 1, platform, NULL);
    csvjet_printable(gpu->name, sizeof gpu->name, name, strlen(name));
    gpu->is_gpu = !(device_number(gpu, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU);
    gpu->shares_host_memory = device_number(gpu, CL_DEVICE_HOST_UNIFIED_MEMORY);
    gpu->has_ptx =
        strstr(platform, "NVIDIA CUDA") && device_number(gpu, COMPUTE_CAPABILITY_MAJOR_NV) >= 5;
    gpu->group_size = LARGEST_GROUP;
    for (uint64_t most = device_number(gpu, CL_DEVICE_MAX_WORK_GROUP_SIZE); gpu->group_size > most;)
        gpu->group_size /= 2;
    if (gpu->group_size < BITMAP_ROWS || !device_number(gpu, CL_DEVICE_ENDIAN_LITTLE) ||
        device_number(gpu, CL_DEVICE_LOCAL_MEM_SIZE) < SMALLEST_LOCAL_MEMORY)
        gpu->group_size = 0;

    snprintf(gpu->description, sizeof gpu->description,
             "opencl %zu: %s (%s), %u compute units, %u MiB%s", number, gpu->name,
             csvjet_printable(printable, sizeof printable, platform, strlen(platform)),
             (unsigned)device_number(gpu, CL_DEVICE_MAX_COMPUTE_UNITS),
             (unsigned)(device_number(gpu, CL_DEVICE_GLOBAL_MEM_SIZE) >> 20),
             !gpu->group_size ? "; unusable: too small, or big-endian"
             : gpu->is_gpu    ? ""
                              : "; a CPU, so backend=auto leaves it alone");
}

static const char *find_devices(struct opencl *opencl)
{
    const char *why;
    const struct cl_api *cl = csvjet_cl_load(&why);
    if (!cl)
        return why;
    opencl->gpus = calloc(MOST_DEVICES, sizeof *opencl->gpus);
    if (!opencl->gpus)
        return "out of memory";
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0;
    if (cl->GetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    for (cl_uint i = 0; i < MIN(platform_count, MOST_PLATFORMS); i++) {
        cl_device_id ids[MOST_DEVICES];
        cl_uint count = 0;
        if (cl->GetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count) !=
            CL_SUCCESS)
            continue;
        for (cl_uint j = 0; j < count && opencl->count < MOST_DEVICES; j++) {
            struct gpu *gpu = &opencl->gpus[opencl->count];
            *gpu = (struct gpu){
                .cl = cl, .pool = opencl->pool, .platform = platforms[i], .id = ids[j]};
            pthread_mutex_init(&gpu->lock, NULL);
            describe(gpu, opencl->count++);
        }
    }
    return platform_count ? "no platform has a device"
                          : "no platform is registered in /etc/OpenCL/vendors or OCL_ICD_VENDORS";
}

static void list_devices(struct opencl *opencl)
{
    /* Some platforms initialise themselves on the first call, and not safely on two threads. */
    static pthread_mutex_t first_call = PTHREAD_MUTEX_INITIALIZER;
    if (atomic_load(&opencl->is_listed))
        return;
    pthread_mutex_lock(&first_call);
    if (!atomic_load(&opencl->is_listed))
        snprintf(opencl->why_none, sizeof opencl->why_none, "opencl: none: %s",
                 find_devices(opencl));
    atomic_store(&opencl->is_listed, true);
    pthread_mutex_unlock(&first_call);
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
        usable |= (uint64_t)(opencl->gpus[i].group_size != 0) << i;
        gpus |= (uint64_t)opencl->gpus[i].is_gpu << i;
    }
    if (choice.gpus_only || (!choice.allowed && (usable & gpus)))
        usable &= gpus;
    else if (!choice.allowed)
        usable &= -usable;
    return choice.allowed ? usable & choice.allowed : usable;
}

bool csvjet_opencl_is_open(struct opencl *opencl, struct device_choice choice)
{
    if (!atomic_load(&opencl->is_listed) || csvjet_cl_is_forked())
        return false;
    for (uint64_t left = choose(opencl, choice); left; left &= left - 1)
        if (atomic_load(&opencl->gpus[__builtin_ctzll(left)].is_open))
            return true;
    return false;
}

int csvjet_opencl_worker(struct opencl *opencl, struct device_choice choice, size_t lane,
                         size_t chunk_size, struct worker **worker, csvjet_error *error)
{
    const char *why;
    *worker = NULL;
    if (!csvjet_cl_load(&why))
        return fail(error, CSVJET_ERROR_DEVICE, "no OpenCL device: %s", why);
    list_devices(opencl);
    if (!opencl->count)
        return fail(error, CSVJET_ERROR_DEVICE, "no OpenCL device: %s",
                    opencl->why_none + strlen("opencl: none: "));
    uint64_t chosen = choose(opencl, choice);
    if (!chosen || (!choice.gpus_only && (choice.allowed & ~chosen)))
        return fail(error, CSVJET_ERROR_DEVICE, "%s; `csvjet devices` lists them",
                    choice.allowed ? "devices: no such usable OpenCL device"
                                   : "no usable OpenCL device");
    for (size_t skipped = lane % (size_t)__builtin_popcountll(chosen); skipped; skipped--)
        chosen &= chosen - 1;
    return csvjet_gpu_worker(&opencl->gpus[__builtin_ctzll(chosen)], chunk_size, worker, error);
}
