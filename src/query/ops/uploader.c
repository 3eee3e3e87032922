#include "query/ops/uploader.h"

#include <stdlib.h>

#include "arrow/structs.h"
#include "query/expr/vectors.h"

static void load_column(const struct vectors *vectors, size_t column,
                        const struct ArrowArray *child)
{
    uint32_t rows[MOST_BLOCK_ROWS];
    for (size_t first = 0; first < vectors->rows; first += MOST_BLOCK_ROWS) {
        const size_t count = MIN(MOST_BLOCK_ROWS, vectors->rows - first);
        for (size_t i = 0; i < count; i++)
            rows[i] = (uint32_t)(first + i);
        csvjet_vector_load(vector_from(vectors, column, first), vectors->types[column],
                           csvjet_arrow_column(child), rows, count);
    }
}

/* Replaces `batch`, which has at least two rows, by a copy of its first half, and makes `second` a
 * copy of the rest. After a failure both are released. */
static int halve_batch(struct ArrowArray *batch, const struct type *types, struct pool *pool,
                       struct ArrowArray *second, csvjet_error *error)
{
    struct ArrowArray whole = *batch;
    const size_t count = (size_t)whole.n_children, rows = (size_t)whole.length, half = rows / 2;
    bool *are_null = calloc(count + 1, sizeof *are_null);
    struct vectors vectors = {count, types, rows, .is_all_null = are_null};
    batch->release = second->release = NULL;
    for (size_t i = 0; are_null && i < count; i++)
        are_null[i] = is_all_null(whole.children[i]);
    int status = are_null && csvjet_vectors_reserve(&vectors, rows) ? 0 : fail_memory(error);
    for (size_t i = 0; !status && i < count; i++)
        if (is_stored(&vectors, i))
            load_column(&vectors, i, whole.children[i]);
    if (!status)
        status = csvjet_vectors_export(&vectors, count, 0, half, pool, batch, error);
    if (!status)
        status = csvjet_vectors_export(&vectors, count, half, rows - half, pool, second, error);
    if (status)
        release_array(batch);
    csvjet_vectors_free(&vectors);
    free(are_null);
    release_array(&whole);
    return status;
}

/* A batch that is too large for the device's buffers goes down the chain as two halves. */
static int upload(struct consumer *consumer, struct parcel *parcel, csvjet_error *error)
{
    struct uploader *uploader = (struct uploader *)consumer;
    const struct run *run = uploader->run;
    if (csvjet_array_holds_handles(&parcel->batch))
        return 0;
    const struct device_choice choice = {.allowed = run->devices, .only_one = true};
    if (!uploader->worker)
        TRY(csvjet_opencl_worker(run->context->opencl, choice, 0, 0, &uploader->worker, error));
    parcel->holder = uploader->worker->device;
    if (parcel->batch.length == 1 ||
        csvjet_opencl_can_hold(uploader->worker, &uploader->plan, &parcel->batch))
        return csvjet_opencl_upload(uploader->worker, &uploader->plan, &parcel->batch, error);
    struct parcel second = {.number = parcel->number};
    TRY(halve_batch(&parcel->batch, uploader->types, run->context->pool, &second.batch, error));
    int status = csvjet_commit(consumer, parcel, error);
    if (!status)
        status = csvjet_commit(consumer, &second, error);
    csvjet_parcel_clear(parcel);
    csvjet_parcel_clear(&second);
    return status;
}

void csvjet_uploader_init(struct uploader *uploader, struct run *run, const struct schema *schema,
                          const struct type *types)
{
    *uploader =
        (struct uploader){.consumer.commit = upload,
                          .run = run,
                          .plan = {.table = schema->columns, .table_count = schema->names.count},
                          .types = types};
}

void csvjet_uploader_free(struct uploader *uploader)
{
    if (uploader->worker)
        uploader->worker->release(uploader->worker);
}
