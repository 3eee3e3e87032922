/* Opening a device, and building programs for it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/names.h"
#include "devices/opencl/gpu.h"

static const char *const source_lines[] = {
#include "kernels.inc"
};

static int fail_build(const struct gpu *gpu, cl_program program, cl_int status, csvjet_error *error)
{
    size_t size = 0;
    gpu->cl->GetProgramBuildInfo(program, gpu->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        gpu->cl->GetProgramBuildInfo(program, gpu->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    int code =
        fail(error, CSVJET_ERROR_DEVICE, "%s: OpenCL error %d while building the kernels: %s",
             gpu->name, (int)status, log ? log : "");
    free(log);
    return code;
}

struct recipe {
    const char *const *lines;
    size_t count;
    char options[128];
    uint64_t hash;
};

static struct recipe recipe_for(const struct gpu *gpu, const char *const *lines, size_t count)
{
    struct recipe recipe = {.lines = lines, .count = count};
    /* -w, because some drivers print the count of their warnings. */
    snprintf(recipe.options, sizeof recipe.options, "-cl-std=CL1.2 -w -DGROUP_SIZE=%zu%s",
             gpu->group_size, gpu->has_ptx ? " -DHAS_PTX" : "");
    recipe.hash = csvjet_hash(HASH_START, recipe.options, strlen(recipe.options));
    for (size_t i = 0; i < count; i++)
        recipe.hash = csvjet_hash(recipe.hash, lines[i], strlen(lines[i]));
    return recipe;
}

static int build_program(const struct gpu *gpu, struct recipe recipe, cl_program *program,
                         csvjet_error *error)
{
    const struct cl_api *cl = gpu->cl;
    *program = csvjet_cached_program(gpu, recipe.hash, recipe.options);
    if (*program)
        return 0;

    cl_int status;
    *program = cl->CreateProgramWithSource(gpu->context, (cl_uint)recipe.count,
                                           (const char **)recipe.lines, NULL, &status);
    if (status)
        return csvjet_cl_fail(error, gpu->name, "loading the kernels", status);
    status = cl->BuildProgram(*program, 1, &gpu->id, recipe.options, NULL, NULL);
    if (!status) {
        csvjet_cache_program(gpu, *program, recipe.hash);
        return 0;
    }
    int code = fail_build(gpu, *program, status, error);
    cl->ReleaseProgram(*program);
    *program = NULL;
    return code;
}

int csvjet_gpu_program(struct gpu *gpu, const char *const *lines, size_t count, cl_program *program,
                       csvjet_error *error)
{
    const struct recipe recipe = recipe_for(gpu, lines, count);
    struct recent_program *recent = gpu->recent, wanted = {.hash = recipe.hash};
    size_t place = 0;
    int status = 0;
    pthread_mutex_lock(&gpu->lock);
    while (place + 1 < COUNT_OF(gpu->recent) && recent[place].program &&
           recent[place].hash != recipe.hash)
        place++;
    if (recent[place].program && recent[place].hash == recipe.hash)
        wanted = recent[place];
    else if (!(status = build_program(gpu, recipe, &wanted.program, error)) &&
             recent[place].program)
        gpu->cl->ReleaseProgram(recent[place].program);
    if (!status) {
        memmove(recent + 1, recent, place * sizeof *recent);
        recent[0] = wanted;
        const cl_int retained = gpu->cl->RetainProgram(wanted.program);
        status = retained ? csvjet_cl_fail(error, gpu->name, "loading the kernels", retained) : 0;
    }
    pthread_mutex_unlock(&gpu->lock);
    *program = wanted.program;
    return status;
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
        TRY(build_program(gpu, recipe_for(gpu, source_lines, COUNT_OF(source_lines)), &gpu->program,
                          error));
    atomic_store(&gpu->is_open, true);
    return 0;
}
