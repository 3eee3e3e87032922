/* A stream of tables in CUDA's memory. Each joins several of the reader's batches, since an
 * allocation that CUDA and OpenCL share takes a millisecond or so to make and to free. The lanes go
 * on reading meanwhile, and while the caller uses the table. */
#include "api/cuda_table.h"
#include "api/reader.h"
#include "arrow/structs.h"
#include "device/batch.h"

enum {
    /* A table has at least this many bytes, if the input lasts. */
    USUAL_TABLE_BYTES = 256 << 20,
    /* And no more batches than this, each of which holds an arena until the table is made. */
    MOST_JOINED = 64
};

/* The batches of one table. */
struct joined {
    csvjet_reader *reader;
    struct ArrowArray first;
    size_t count;
    uint64_t bytes, enough;
};

static int get_schema(void *state, struct ArrowSchema *schema, csvjet_error *error)
{
    return csvjet_export_schema(schema, result_schema(((struct joined *)state)->reader), error);
}

/* Undoes csvjet_next_batch. */
static void put_back(csvjet_reader *reader, struct ArrowArray *batch)
{
    reader->streamed.items[--reader->streamed.first].array = *batch;
    batch->release = NULL;
}

/* An error ends the table, whose rows came before it. The reader repeats it at the next call. */
static int get_next(void *state, struct ArrowArray *batch, csvjet_error *error)
{
    (void)error;
    struct joined *joined = state;
    *batch = joined->first;
    joined->first.release = NULL;
    if (!batch->release && joined->bytes < joined->enough && joined->count < MOST_JOINED)
        (void)csvjet_next_batch(joined->reader, batch, NULL);
    if (!batch->release)
        return 0;
    joined->bytes += csvjet_opencl_batch_size(batch);
    /* More text would need wider offsets than the schema has. */
    if (joined->count++ && joined->bytes > INT32_MAX)
        put_back(joined->reader, batch);
    return 0;
}

static void release(void *state)
{
    release_array(&((struct joined *)state)->first);
}

static uint64_t bytes_of_a_table(const struct run *run)
{
    const uint64_t usual = run->chunk_size ? run->chunk_size : USUAL_TABLE_BYTES;
    return run->memory_limit ? MIN(usual, run->memory_limit / 4) : usual;
}

/* Takes `first`. */
static int join(csvjet_reader *reader, struct bridge bridge, struct ArrowArray first,
                struct ArrowDeviceArray *table, csvjet_error *error)
{
    static const struct stream_source source = {get_schema, get_next, release};
    struct joined joined = {reader, first, .enough = bytes_of_a_table(&reader->run)};
    struct ArrowArrayStream batches;
    struct ArrowSchema schema;
    TRY(csvjet_arrow_stream_new(&batches, &source, &joined, error));
    const int status = csvjet_cuda_concatenate(bridge, &batches, &schema, table, error);
    batches.release(&batches);
    if (!status)
        schema.release(&schema);
    return status;
}

static int aim(csvjet_reader *reader, int device, struct bridge *bridge, csvjet_error *error)
{
    if (reader->error.code) /* which the caller's next step repeats */
        return 0;
    if (reader->destination != TO_DEVICE || reader->has_stream)
        return csvjet_aim_at_cuda(reader, device, bridge, error);
    TRY(csvjet_cuda_bridge(reader->run.context->opencl, device, bridge, error));
    return reader->run.devices == (uint64_t)1 << bridge->opencl_number
               ? 0
               : fail_usage(error, "the reader's batches go to another device than cuda:%d",
                            device);
}

int csvjet_reader_cuda_schema(csvjet_reader *reader, int device, struct ArrowSchema *schema,
                              csvjet_error *error)
{
    if (!reader || !schema)
        return fail_usage(error, "a reader or a place for the result is missing");
    TRY(aim(reader, device, &(struct bridge){0}, error));
    TRY(csvjet_reader_schema(reader, schema, error));
    const int status = csvjet_cuda_check_schema(schema, error);
    if (status)
        schema->release(schema);
    return status;
}

int csvjet_reader_cuda_next(csvjet_reader *reader, int device, struct ArrowDeviceArray *table,
                            csvjet_error *error)
{
    if (!reader || !table)
        return fail_usage(error, "a reader or a place for the result is missing");
    *table = (struct ArrowDeviceArray){0};
    struct bridge bridge = {0};
    struct ArrowArray first;
    TRY(aim(reader, device, &bridge, error));
    TRY(csvjet_next_batch(reader, &first, error));
    if (!first.release)
        return 0;
    csvjet_error failure;
    if (!join(reader, bridge, first, table, &failure))
        return 0;
    /* Rows have been lost, so the reader must not go on. */
    reader->error = failure;
    return csvjet_next_batch(reader, &first, error);
}
