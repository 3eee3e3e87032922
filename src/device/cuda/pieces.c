#include "device/cuda/pieces.h"

#include <string.h>

#include "device/cuda/sharing.h"

static const char *const source_lines[] = {
#include "concatenate_kernels.inc"
};

enum {
    /* A work-item does about this many elements of a launch's largest piece. The groups of smaller
     * pieces have less to do, which costs little. */
    ELEMENTS_PER_ITEM = 32,
    MOST_GROUPS_PER_PIECE = 1024,
    /* So that the tables of most runs can use one loan in turn. */
    LEAST_TABLE_ROOM = 256 << 10
};

struct launch {
    cl_mem from, to;
    cl_ulong first, count, largest;
};

static uint64_t elements_of(struct piece piece)
{
    switch (piece.kind) {
    case PIECE_COUNT_NULLS:
    case PIECE_BITS:
        return piece.count / 32;
    case PIECE_BYTES:
        return piece.count / 8;
    default:
        return piece.count;
    }
}

static struct launch *last_launch(const struct pieces *pieces)
{
    const struct text *launches = &pieces->launches;
    return launches->size ? (struct launch *)(launches->data + launches->size) - 1 : NULL;
}

void csvjet_pieces_add(struct pieces *pieces, cl_mem from, cl_mem to, struct piece piece)
{
    struct launch *launch = last_launch(pieces);
    if (!launch || pieces->starts_launch || launch->from != from || launch->to != to) {
        const struct launch next = {from, to, .first = pieces->table.size / sizeof piece};
        csvjet_text_append(&pieces->launches, &next, sizeof next);
        pieces->starts_launch = false;
        launch = last_launch(pieces);
    }
    csvjet_text_append(&pieces->table, &piece, sizeof piece);
    if (launch) {
        launch->count++;
        launch->largest = MAX(launch->largest, elements_of(piece));
    }
}

static cl_int queue_launch(const struct gpu *gpu, cl_kernel kernel, size_t group_size, cl_mem table,
                           cl_ulong total, const struct launch *launch)
{
    const cl_uint groups =
        (cl_uint)MIN(launch->largest / (group_size * ELEMENTS_PER_ITEM) + 1, MOST_GROUPS_PER_PIECE);
    const struct argument arguments[] = {
        {sizeof(cl_mem), &launch->from}, {sizeof(cl_mem), &launch->to},  {sizeof(cl_mem), &table},
        {sizeof total, &total},          {sizeof total, &launch->first}, {sizeof groups, &groups}};
    const struct launch_shape shape = {group_size, (size_t)launch->count * groups, 1};
    return csvjet_cl_launch(gpu->cl, gpu->queue, kernel, shape, arguments, COUNT_OF(arguments));
}

void csvjet_pieces_share(struct pieces *pieces, cl_mem buffer)
{
    const cl_mem *listed = (const cl_mem *)pieces->shared.data;
    for (size_t i = pieces->shared.size / sizeof(cl_mem); i--;)
        if (listed[i] == buffer)
            return;
    csvjet_text_append(&pieces->shared, &buffer, sizeof(cl_mem));
}

/* The table of pieces goes up through loans, since allocating or freeing a buffer would hold up the
 * lanes that are loading meanwhile. */
struct piece_run {
    const struct pieces *pieces;
    cl_ulong total;
    struct loan *staged, *table;
};

static cl_int upload_table(struct piece_run *run, struct gpu *gpu)
{
    const struct text *table = &run->pieces->table;
    const size_t room = MAX(table->size, LEAST_TABLE_ROOM);
    cl_int status;
    if (!(run->staged = csvjet_gpu_borrow(gpu, room, true, &status)) ||
        !(run->table = csvjet_gpu_borrow(gpu, room, false, &status)))
        return status;
    memcpy(run->staged->host, table->data, table->size);
    return gpu->cl->EnqueueWriteBuffer(gpu->queue, run->table->buffer, CL_FALSE, 0, table->size,
                                       run->staged->host, 0, NULL, NULL);
}

static int queue_launches(void *state, struct gpu *gpu, csvjet_error *error)
{
    struct piece_run *run = state;
    const struct program_source source = {source_lines, COUNT_OF(source_lines),
                                          (const char *[]){"run_pieces"}, 1};
    const struct launch *launches = (const struct launch *)run->pieces->launches.data;
    cl_kernel kernel;
    size_t group_size;
    TRY(csvjet_gpu_kernels(gpu, source, &kernel, &group_size, error));
    cl_int status = upload_table(run, gpu);
    for (size_t i = 0; !status && i < run->pieces->launches.size / sizeof *launches; i++)
        status =
            queue_launch(gpu, kernel, group_size, run->table->buffer, run->total, &launches[i]);
    gpu->cl->ReleaseKernel(kernel); /* OpenCL keeps it until the launches are done */
    return status ? csvjet_cl_fail(error, gpu->name, "concatenating columns", status) : 0;
}

void csvjet_pieces_free(struct pieces *pieces)
{
    csvjet_text_free(&pieces->table);
    csvjet_text_free(&pieces->launches);
    csvjet_text_free(&pieces->shared);
}

int csvjet_pieces_run(struct pieces *pieces, struct gpu *gpu, const void *fill, size_t fill_size,
                      csvjet_error *error)
{
    struct piece_run run = {pieces, pieces->table.size / sizeof(struct piece), NULL, NULL};
    if (fill)
        csvjet_text_append(&pieces->table, fill, fill_size);
    int status = 0;
    if (pieces->table.failed || pieces->launches.failed || pieces->shared.failed)
        status = fail_memory(error);
    else if (run.total)
        status = csvjet_with_cuda_memory(gpu, (const cl_mem *)pieces->shared.data,
                                         pieces->shared.size / sizeof(cl_mem), queue_launches, &run,
                                         error);
    csvjet_gpu_return(run.staged);
    csvjet_gpu_return(run.table);
    csvjet_pieces_free(pieces);
    return status;
}
