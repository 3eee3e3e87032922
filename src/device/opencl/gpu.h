/* One OpenCL device and its workers. "GPU" stands for any such device. */
#ifndef CSVJET_DEVICE_OPENCL_GPU_H
#define CSVJET_DEVICE_OPENCL_GPU_H

#include <pthread.h>

#include "cl/layout.h"
#include "device/device.h"
#include "device/opencl/loader.h"

struct gpu {
    const struct cl_api *cl;
    struct opencl *registry;
    struct pool *pool; /* in use only while there are workers */
    size_t number;
    cl_platform_id platform;
    cl_device_id id;
    char name[128], description[384];
    bool is_usable, is_gpu, has_ptx, shares_host_memory;
    uint64_t memory_size;
    size_t largest_buffer;
    size_t group_size;         /* of the parser's kernels; opening the device may lower it */
    size_t alignment;          /* of a sub-buffer, and so of everything in an arena */
    atomic_size_t pinned_lent; /* bytes of pinned memory that batches hold now */

    pthread_mutex_t lock; /* guards the members below */
    atomic_bool is_open;
    const char *defect; /* what it got wrong in the self-test, or NULL */
    cl_context context;
    cl_program program; /* the parser's */
    struct recent_program {
        uint64_t hash;
        cl_program program;
    } recent[32];           /* built programs, most recently used first */
    cl_command_queue queue; /* for calls that belong to no worker */
    /* All workers upload text and download batches on these queues, so that a transfer never waits
     * behind a kernel. */
    cl_command_queue uploads, downloads;
    struct gpu_worker *idle;
    struct loan *spares[2]; /* unused loans: [0] in device memory, [1] in pinned host memory */
    /* CUDA's memory that is held until the device closes; see cuda/memory.c. */
    _Atomic(struct cuda_memory *) anchor;
    void (*free_anchor)(struct cuda_memory *anchor);
};

static inline size_t gpu_aligned(const struct gpu *gpu, size_t size)
{
    return (size + gpu->alignment - 1) / gpu->alignment * gpu->alignment;
}

/* `size` plus a margin for later growth. The margin is cut to fit the device's largest buffer. */
static inline size_t gpu_with_margin(const struct gpu *gpu, size_t size, size_t margin)
{
    return MAX(MIN(align_block(size + margin + 1), gpu->largest_buffer), size);
}

/* lending.c: a loan is a buffer borrowed from the device's pool of spares, to which it returns
 * after use. A batch can take one with it as its memory. A pinned loan is page-locked host memory,
 * which the device reads and writes at the full rate of its link; any other is device memory. */
struct loan {
    struct gpu *gpu;
    struct loan *next;
    cl_mem buffer;
    uint8_t *host; /* if pinned */
    size_t size;
};

/* NULL after a failure. */
struct loan *csvjet_gpu_borrow(struct gpu *gpu, size_t size, bool is_pinned, cl_int *status);
void csvjet_gpu_return(struct loan *loan); /* NULL is ignored */
void csvjet_gpu_free_loan(struct loan *loan);

/* Wraps a loan as a block for a batch to own. Freeing the block returns the loan, and the device
 * stays open until then. */
struct block csvjet_gpu_lend(struct loan *loan);
bool csvjet_gpu_may_lend_pinned(struct gpu *gpu, size_t size);

/* What each Arrow buffer of a batch on a device points to, until csvjet_opencl_publish. The `size`
 * is what the rows use, exactly so for text. */
struct device_span {
    struct gpu *gpu;
    cl_mem memory;
    size_t offset, size;
    bool is_whole;  /* `memory` is no arena, and each column that has this span holds a reference */
    bool is_shared; /* among columns */
    cl_mem handle;  /* these two are for publishing */
    uint32_t references;
};

static inline const struct device_span *span_of(const struct ArrowArray *column, size_t buffer)
{
    return column->buffers[buffer];
}

/* cache.c: loads a built program from the cache on disk, or returns NULL; and stores one there. */
cl_program csvjet_cached_program(const struct gpu *gpu, uint64_t source_hash, const char *options);
void csvjet_cache_program(const struct gpu *gpu, cl_program program, uint64_t source_hash);

/* program.c: makes the context, builds the kernels and tests the device, unless it is open already.
 * The caller holds `gpu->lock`. */
int csvjet_gpu_open(struct gpu *gpu, csvjet_error *error);

struct program_source {
    const char *const *lines;
    size_t line_count;
    const char *const *kernel_names;
    size_t kernel_count;
};

/* Makes the kernels of a program other than the parser, for an open device. The program is built
 * unless it is in `gpu->recent`. Sets the size of work-group that the kernels must run in. The
 * caller releases them; after a failure there are none. */
int csvjet_gpu_kernels(struct gpu *gpu, struct program_source source, cl_kernel *kernels,
                       size_t *group_size, csvjet_error *error);

/* self_test.c: fails if the device gives wrong results. The caller holds the lock. */
int csvjet_gpu_self_test(struct gpu *gpu, csvjet_error *error);

#define GPU_KERNELS(X)                                                                             \
    X(scan_plain)                                                                                  \
    X(scan_general)                                                                                \
    X(follow_custom)                                                                               \
    X(scan_custom)                                                                                 \
    X(fold_effects)                                                                                \
    X(find_last_cut)                                                                               \
    X(end_scan_at_cut)                                                                             \
    X(prefix_sum)                                                                                  \
    X(compact_fields)                                                                              \
    X(compact_records)                                                                             \
    X(compact_text)                                                                                \
    X(decode_escapes)                                                                              \
    X(find_invalid_tiles)                                                                          \
    X(judge_records)                                                                               \
    X(count_rows)                                                                                  \
    X(list_rows)                                                                                   \
    X(excerpt_flagged)                                                                             \
    X(shuffle_common)                                                                              \
    X(shuffle_rest)                                                                                \
    X(measure_text)                                                                                \
    X(place_text)                                                                                  \
    X(pack_text)                                                                                   \
    X(pack_long_text)                                                                              \
    X(pack_fixed)                                                                                  \
    X(number_rows)                                                                                 \
    X(gather_rows)                                                                                 \
    X(measure_composed)                                                                            \
    X(compose_values)                                                                              \
    X(compose_offsets)                                                                             \
    X(compose_text)                                                                                \
    X(find_equal_texts)                                                                            \
    X(list_first_rows)                                                                             \
    X(write_labels)                                                                                \
    X(replace_labels)

enum kernel {
#define NUMBER_KERNEL(name) KERNEL_##name,
    GPU_KERNELS(NUMBER_KERNEL)
#undef NUMBER_KERNEL
    KERNEL_COUNT
};

enum buffer {
    BUFFER_TEXT,
    BUFFER_STRIPPED,
    BUFFER_GRAMMAR,
    BUFFER_RULES,
    BUFFER_COLUMNS,
    BUFFER_PLACEMENTS,
    BUFFER_TEXT_PLACEMENTS,
    BUFFER_FIXED_PLACEMENTS,
    BUFFER_SUMMARY,
    BUFFER_EFFECTS,
    BUFFER_START_STATES,
    BUFFER_MASKS,
    BUFFER_INVALID,
    BUFFER_INVALID_TILES,
    BUFFER_TILE_COUNTS,
    BUFFER_FIELD_ENDS,
    BUFFER_RECORDS,
    BUFFER_STATUSES,
    BUFFER_ROWS,
    BUFFER_FLAGGED,
    BUFFER_EXCERPTS,
    BUFFER_SUMS, /* a sum for each work-group: first of rows, later of text sizes */
    BUFFER_TEXT_SIZES,
    BUFFER_LONG_TILES,
    BUFFER_DEFERRED,
    BUFFER_SOURCES,
    BUFFER_DRAFT, /* these three hold a batch that still has its bad rows; see cl/gather.cl */
    BUFFER_DRAFT_SOURCES,
    BUFFER_DRAFT_ROWS,
    BUFFER_RECIPES,
    BUFFER_LABELLED_PLACES, /* these six are for cl/labels.cl */
    BUFFER_LABEL_TABLES,
    BUFFER_LABEL_LINKS, /* and later the code of each label */
    BUFFER_LISTED_TOTALS,
    BUFFER_LISTED_TEXTS,
    BUFFER_LISTED_BYTES,
    BUFFER_ARENA,
    BUFFER_COUNT
};

enum {
    MOST_ARGUMENTS = 18
};

struct device_buffer {
    cl_mem memory;
    size_t capacity;
    uint64_t version;  /* new with each allocation; see is_unchanged in queue.c */
    struct loan *loan; /* set if `memory` is a loan, so that a batch can take it */
};

/* The parse plan that was last uploaded, and the layout of a batch that follows from it. */
struct sent_plan {
    uint64_t serial;
    struct grammar grammar;
    struct placement *placements;
    struct text_placement *text_placements;
    struct fixed_placement *fixed_placements; /* in the same allocation as `text_placements` */
    uint64_t strips;                          /* the bytes of values and offsets in a row */
    uint32_t bitmaps, text_columns, fixed_columns;
};

/* Each worker has a queue of its own, so one's transfers overlap another's kernels. */
struct device_text {
    cl_mem memory;
    cl_ulong start;
};

struct gpu_worker {
    struct worker worker;
    struct gpu *gpu;
    struct gpu_worker *next_idle;
    cl_command_queue queue;
    cl_kernel kernels[KERNEL_COUNT];
    struct device_buffer buffers[BUFFER_COUNT];
    uint64_t last_version;
    /* What each kernel argument was last set to: a number, a buffer's version, or 0 if unknown. */
    uint64_t last_arguments[KERNEL_COUNT][MOST_ARGUMENTS];
    struct loan *staging;
    cl_event upload; /* the latest upload from `staging`, which may still be under way */
    struct timeline *timeline;

    /* The first failure. Once it is set, the calls in queue.c do nothing, so a sequence of them
     * needs only one check, at its end. */
    cl_int status;
    const char *failed_step;

    /* Called after each launch if set; the benchmark times kernels with it. */
    void (*on_launch)(struct gpu_worker *worker, const char *kernel);

    struct sent_plan plan;
    struct device_text borrowed_text; /* the caller's, in place of BUFFER_TEXT; or {0} */
    bool expects_trouble; /* the last chunk had bad records, so skip the clean path for the next */
    struct summary *summary; /* the counts and findings read back from the device */
    struct loan *summary_memory, *excerpt_memory;
    /* If `last_cut` is not 0, BUFFER_TEXT has been scanned up to there, with this outcome. */
    struct summary cut_scan;
    size_t cut_scan_tiles;
    size_t arena_size; /* what the last batch uses of BUFFER_ARENA */
};

/* worker.c: takes an idle worker or makes one, with pinned memory for chunks of that size. */
int csvjet_gpu_worker(struct gpu *gpu, size_t chunk_size, struct worker **worker,
                      csvjet_error *error);
void csvjet_gpu_worker_free(struct gpu_worker *worker);

static inline size_t summary_size(const struct parse_plan *plan)
{
    return sizeof(struct summary) + plan->column_count * sizeof(struct column_summary);
}

/* send_plan.c: each uploads its argument, unless the device has it already. Sending a grammar also
 * reserves a summary without columns, which is enough for a scan. */
void csvjet_gpu_send_grammar(struct gpu_worker *worker, const struct grammar *grammar);
void csvjet_gpu_send_plan(struct gpu_worker *worker, const struct parse_plan *plan);

/* pipeline.c: parses the first `size` bytes of BUFFER_TEXT, which has TEXT_PADDING more, into
 * BUFFER_ARENA. Fills in all of `parsed` but its arena. */
int csvjet_gpu_parse(struct gpu_worker *worker, const struct parse_plan *plan, size_t size,
                     struct parsed *parsed, csvjet_error *error);

struct cut_preference {
    /* Cuts at multiples of `step`, counted from `phase` bytes before the text. None if it is 0. */
    uint32_t step, phase;
    bool ends_input; /* nothing follows the text, so a cut after its last byte is safe */
};

/* The position after the last whole record in the first `size` bytes of BUFFER_TEXT, or 0. A
 * preferred cut is taken instead if one is near. A parse of the text up to there then needs no
 * scan. */
size_t csvjet_gpu_find_last_cut(struct gpu_worker *worker, const struct grammar *grammar,
                                size_t size, struct cut_preference preference);

static inline size_t csvjet_gpu_text_size(const struct gpu_worker *worker, size_t column)
{
    return ((const struct column_summary *)(worker->summary + 1))[column].text_size;
}

/* transfer.c */

/* Makes room for `size` bytes in BUFFER_TEXT, and keeps the first `kept`, which no queue may still
 * be writing, except `uploads`. */
void csvjet_gpu_reserve_text(struct gpu_worker *worker, size_t kept, size_t size);
void csvjet_gpu_send(struct worker *worker, const uint8_t *text, size_t size, size_t offset,
                     size_t expected_total);
int csvjet_gpu_deliver(struct gpu_worker *worker, struct parsed *parsed, csvjet_error *error);

/* in_place.c */
int csvjet_gpu_take_records(struct worker *worker, const struct grammar *grammar,
                            const struct source *source, uint64_t offset, size_t *size,
                            csvjet_error *error);

/* queue.c */

/* A buffer that must grow loses its contents. */
void csvjet_gpu_reserve(struct gpu_worker *worker, enum buffer buffer, size_t size);
void csvjet_gpu_zero(struct gpu_worker *worker, enum buffer buffer, size_t offset, size_t size);

void csvjet_gpu_swap(struct gpu_worker *worker, enum buffer one, enum buffer other);

/* `bytes` must stay unchanged until the next read or check. */
void csvjet_gpu_write(struct gpu_worker *worker, enum buffer buffer, const void *bytes,
                      size_t size);

/* Takes the `status` and `event` of a queued call. If the call succeeded, waits for the event and
 * releases it. Any failure is noted under the name `step`. */
void csvjet_gpu_await(struct gpu_worker *worker, const char *step, cl_int status, cl_event event);

/* Makes `*loan` pinned memory of at least that size, and returns it; or NULL after a failure. */
void *csvjet_gpu_reserve_pinned(struct gpu_worker *worker, struct loan **loan, size_t size);

/* Reads from a buffer, after everything that the worker has queued. BUFFER_ARENA is read on the
 * `downloads` queue, so an earlier read of another buffer must have waited for the kernels. */
void csvjet_gpu_read(struct gpu_worker *worker, enum buffer buffer, size_t offset, void *out,
                     size_t size);

struct argument {
    size_t size;
    const void *value;
};

/* A launch is a grid of `lines` lines of `groups` work-groups each. Kernels that work on several
 * columns at once use a line for each. */
struct launch_shape {
    size_t group_size, groups, lines;
};

/* Every kernel is launched through this. An argument of size 0 keeps the value that it had. */
cl_int csvjet_cl_launch(const struct cl_api *cl, cl_command_queue queue, cl_kernel kernel,
                        struct launch_shape shape, const struct argument *arguments, size_t count);

/* The same for one of the parser's kernels, with any failure noted. */
void csvjet_gpu_launch(struct gpu_worker *worker, enum kernel kernel, size_t groups, size_t lines,
                       const struct argument *arguments, size_t count);

/* Records the status of any other OpenCL call in the worker, if it is the first failure. */
void csvjet_gpu_note(struct gpu_worker *worker, const char *step, cl_int status);

/* Reports the first failure, if there was one, once the queue is idle. */
int csvjet_gpu_check(struct gpu_worker *worker, csvjet_error *error);

extern const char *const csvjet_kernel_names[KERNEL_COUNT];

#endif
