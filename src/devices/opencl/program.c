/* Opening a device. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/names.h"
#include "devices/opencl/gpu.h"

static const char *const source_lines[] = {
#include "kernels.inc"
};

static int fail_build(const struct gpu *gpu, cl_int status, csvjet_error *error)
{
    size_t size = 0;
    gpu->cl->GetProgramBuildInfo(gpu->program, gpu->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        gpu->cl->GetProgramBuildInfo(gpu->program, gpu->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    int code =
        fail(error, CSVJET_ERROR_DEVICE, "%s: OpenCL error %d while building the kernels: %s",
             gpu->name, (int)status, log ? log : "");
    free(log);
    return code;
}

static int build_program(struct gpu *gpu, csvjet_error *error)
{
    const struct cl_api *cl = gpu->cl;
    char options[128];
    /* -w, because some drivers print the count of their warnings. */
    snprintf(options, sizeof options, "-cl-std=CL1.2 -w -DGROUP_SIZE=%zu%s", gpu->group_size,
             gpu->has_ptx ? " -DHAS_PTX" : "");
    uint64_t hash = csvjet_hash(HASH_START, options, strlen(options));
    for (size_t i = 0; i < COUNT_OF(source_lines); i++)
        hash = csvjet_hash(hash, source_lines[i], strlen(source_lines[i]));
    gpu->program = csvjet_cached_program(gpu, hash, options);
    if (gpu->program)
        return 0;

    cl_int status;
    gpu->program = cl->CreateProgramWithSource(gpu->context, COUNT_OF(source_lines),
                                               (const char **)source_lines, NULL, &status);
    if (status)
        return csvjet_cl_fail(error, gpu->name, "loading the kernels", status);
    status = cl->BuildProgram(gpu->program, 1, &gpu->id, options, NULL, NULL);
    if (!status) {
        csvjet_cache_program(gpu, hash);
        return 0;
    }
    int code = fail_build(gpu, status, error);
    cl->ReleaseProgram(gpu->program);
    gpu->program = NULL;
    return code;
}

int csvjet_gpu_open(struct gpu *gpu, csvjet_error *error)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)gpu->platform, 0};
    cl_int status = CL_SUCCESS;
    if (!gpu->context)
        gpu->context = gpu->cl->CreateContext(properties, 1, &gpu->id, NULL, NULL, &status);
    cl_command_queue *queues[] = {&gpu->queue, &gpu->uploads, &gpu->downloads};
    for (size_t i = 0; !status && i < COUNT_OF(queues); i++)
        if (!*queues[i])
            *queues[i] = gpu->cl->CreateCommandQueue(gpu->context, gpu->id, 0, &status);
    if (status)
        return csvjet_cl_fail(error, gpu->name, "opening the device", status);
    if (!gpu->program)
        TRY(build_program(gpu, error));
    atomic_store(&gpu->is_open, true);
    return 0;
}
