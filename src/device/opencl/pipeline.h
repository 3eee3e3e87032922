/* What the pipeline*.c files share. BUFFER, NUMBER, HANDLE and SHAPE each make one kernel argument
 * for LAUNCH. The macros use the variables `worker` and `job` of the calling function. */
#ifndef CSVJET_DEVICE_OPENCL_PIPELINE_H
#define CSVJET_DEVICE_OPENCL_PIPELINE_H

#include "device/opencl/gpu.h"

#define BUFFER(name)                                                                               \
    {                                                                                              \
        sizeof(cl_mem), &worker->buffers[BUFFER_##name].memory                                     \
    }
#define NUMBER(value)                                                                              \
    {                                                                                              \
        sizeof(cl_uint), &(cl_uint)                                                                \
        {                                                                                          \
            (cl_uint)(value)                                                                       \
        }                                                                                          \
    }
#define HANDLE(memory)                                                                             \
    {                                                                                              \
        sizeof(cl_mem), &(memory)                                                                  \
    }
/* The kernels' TEXT_ARGUMENTS. */
#define TEXT_IN(buffer)                                                                            \
    {sizeof(cl_mem), &(cl_mem){text_in(worker, buffer).memory}},                                   \
    {                                                                                              \
        sizeof(cl_ulong), &(cl_ulong)                                                              \
        {                                                                                          \
            text_in(worker, buffer).start                                                          \
        }                                                                                          \
    }
#define SHAPE                                                                                      \
    {                                                                                              \
        sizeof job->shape, &job->shape                                                             \
    }
#define LAUNCH(kernel, groups, lines, ...)                                                         \
    do {                                                                                           \
        const struct argument arguments[] = {__VA_ARGS__};                                         \
        _Static_assert(COUNT_OF(arguments) <= MOST_ARGUMENTS, "too many arguments");               \
        csvjet_gpu_launch(worker, kernel, groups, lines, arguments, COUNT_OF(arguments));          \
    } while (0)

static inline struct device_text text_in(const struct gpu_worker *worker, enum buffer buffer)
{
    return buffer == BUFFER_TEXT && worker->borrowed_text.memory
               ? worker->borrowed_text
               : (struct device_text){worker->buffers[buffer].memory, 0};
}

struct parse_job {
    const struct parse_plan *plan;
    size_t size, tiles;
    size_t pitch; /* of BUFFER_TILE_COUNTS */
    struct table_shape shape;
    size_t alignment; /* of everything in the arena */
    bool may_refuse, is_refused;
};

static inline size_t divide_up(size_t count, size_t divisor)
{
    return (count + divisor - 1) / divisor;
}

static inline size_t bytes_of(size_t units)
{
    return units * ARENA_UNIT;
}

/* The length of one row in a table of 32-bit counts: `count`, rounded up to a multiple of four. */
static inline size_t pitch_of(size_t count)
{
    return divide_up(count, 4) * 4;
}

/* A tile is the text that one work-group scans: WORD_BYTES for each work-item. */
static inline size_t count_tiles(const struct gpu_worker *worker, size_t size)
{
    return divide_up(size, worker->gpu->group_size * WORD_BYTES);
}

/* pipeline_scan.c: fills BUFFER_MASKS, BUFFER_TILE_COUNTS and the job's pitch. The summary,
 * on the host too, has the counts and nothing else. */
void csvjet_gpu_scan(struct gpu_worker *worker, struct parse_job *job);

/* pipeline_columns.c */

/* If the chunk has invalid UTF-8 and may have a long field, finds the tiles of the stripped text in
 * which that is. */
void csvjet_gpu_find_invalid_tiles(struct gpu_worker *worker, const struct parse_job *job);

/* Lays out the arena for the job's rows, and fills in all of it but the text. */
void csvjet_gpu_shuffle(struct gpu_worker *worker, struct parse_job *job);

/* Sets the batch aside as a draft, which still has its bad rows. Once the good rows have been
 * listed, csvjet_gpu_gather copies them from the draft into a new batch. */
void csvjet_gpu_keep_draft(struct gpu_worker *worker, const struct parse_job *job);
void csvjet_gpu_gather(struct gpu_worker *worker, struct parse_job *job, struct table_shape draft);

void csvjet_gpu_pack_text(struct gpu_worker *worker, const struct parse_job *job);
/* Packs the tiles that csvjet_gpu_pack_text left because their text is long. The summary must have
 * been read since that call. */
void csvjet_gpu_pack_long_text(struct gpu_worker *worker, const struct parse_job *job);

#endif
