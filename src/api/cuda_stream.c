/* A stream of tables in CUDA's memory. Each joins several of the reader's batches, since an
 * allocation that CUDA and OpenCL share takes a millisecond or so to make and to free. The lanes go
 * on reading meanwhile, and while the caller uses the table. */
#include "api/cuda_table.h"
#include "api/cutting.h"
#include "arrow/structs.h"
#include "device/batch.h"

enum {
    /* A table has at least this many bytes, if the input lasts. */
    USUAL_TABLE_BYTES = 256 << 20
};

/* The batches of one table. They pass through the reader's cutter, which keeps what is left over.
 */
struct joined {
    csvjet_reader *reader;
    struct bridge bridge;
    size_t count;
    uint64_t rows, bytes, enough;
    csvjet_error failure; /* of cutting, since an Arrow stream would carry only its text */
};

static int get_schema(void *state, struct ArrowSchema *schema, csvjet_error *error)
{
    return csvjet_export_schema(schema, result_schema(((struct joined *)state)->reader), error);
}

/* Leaves the cutter empty only at the end, or after an error. The reader repeats that at its next
 * call, so `error` may be NULL. */
static int refill(csvjet_reader *reader, csvjet_error *error)
{
    struct ArrowArray batch;
    csvjet_error failure;
    if (atomic_load(&reader->run.cancelled))
        csvjet_cutter_clear(&reader->cutter);
    if (reader->cutter.rows)
        return 0;
    TRY(csvjet_next_batch(reader, &batch, error));
    return batch.release && csvjet_cutter_add(&reader->cutter, &batch, &failure)
               ? csvjet_abandon_stream(reader, &failure, error)
               : 0;
}

/* An error of the reader's ends the table, whose rows came before it. */
static int get_next(void *state, struct ArrowArray *batch, csvjet_error *error)
{
    struct joined *joined = state;
    struct cutter *cutter = &joined->reader->cutter;
    const uint64_t wanted = joined->reader->load.settings.batch_rows;
    *batch = (struct ArrowArray){0};
    const bool is_full =
        wanted ? joined->rows == wanted
               : joined->bytes >= joined->enough || joined->count == MOST_WAITING_BATCHES;
    if (joined->count && (is_full || refill(joined->reader, NULL) || !cutter->rows))
        return 0;
    joined->bytes += csvjet_opencl_batch_size(cutter->segments[cutter->first].batch);
    /* More text would need wider offsets than the schema has. */
    if (joined->count++ && !wanted && joined->bytes > INT32_MAX)
        return 0;
    struct block hold;
    const struct segment segment =
        csvjet_cutter_pop(cutter, wanted ? wanted - joined->rows : UINT64_MAX, &hold);
    joined->rows += segment.count;
    const int status = csvjet_cuda_slice(joined->bridge, &segment, &hold, batch, &joined->failure);
    return status_of_task(status, &joined->failure, error);
}

static void release(void *state)
{
    (void)state;
}

static uint64_t bytes_of_a_table(const struct run *run)
{
    const uint64_t usual = run->chunk_size ? run->chunk_size : USUAL_TABLE_BYTES;
    return run->memory_limit ? MIN(usual, run->memory_limit / 4) : usual;
}

static int check_offsets(const struct ArrowSchema *schema, csvjet_error *error)
{
    for (int64_t i = 0; i < schema->n_children; i++)
        if (*schema->children[i]->format == 'U' || *schema->children[i]->format == 'Z')
            return fail_at(error, CSVJET_ERROR_USAGE,
                           (struct place){.column = schema->children[i]->name},
                           TOO_MUCH_TEXT_FOR_A_BATCH);
    return 0;
}

/* The cutter has rows. */
static int join(csvjet_reader *reader, struct bridge bridge, struct ArrowDeviceArray *table,
                csvjet_error *error)
{
    static const struct stream_source source = {get_schema, get_next, release};
    struct joined joined = {reader, bridge, .enough = bytes_of_a_table(&reader->run)};
    struct ArrowArrayStream batches;
    struct ArrowSchema schema;
    TRY(csvjet_arrow_stream_new(&batches, &source, &joined, error));
    int status = csvjet_cuda_concatenate(bridge, &batches, &schema, table, error);
    batches.release(&batches);
    TRY(status_of_task(joined.failure.code, &joined.failure, error));
    TRY(status);
    if ((status = check_offsets(&schema, error)) ||
        (status = csvjet_categories_attach_cuda(&reader->categories, bridge, &table->array, error)))
        release_array(&table->array);
    schema.release(&schema);
    return status;
}

static int aim(csvjet_reader *reader, int device, struct bridge *bridge, csvjet_error *error)
{
    if (reader->error.code && !reader->cutter.rows) /* which the caller's next step repeats */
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
    TRY(aim(reader, device, &bridge, error));
    TRY(refill(reader, error));
    csvjet_error failure;
    return reader->cutter.rows && join(reader, bridge, table, &failure)
               ? csvjet_abandon_stream(reader, &failure, error)
               : 0;
}
