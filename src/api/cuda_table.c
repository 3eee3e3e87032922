/* A load whose batches stay on the GPU, and are appended to whole columns as they come. */
#include "api/cuda_table.h"

#include "api/reader.h"
#include "arrow/structs.h"

enum {
    /* A table below this size is copied once it is all there, when its size is known exactly. */
    LEAST_COPIED = 16 << 20,
    /* Of the arenas that the batches passed through, this many bytes are kept for the next load. */
    SPARE_BYTES_KEPT = 1 << 30
};

/* A builder holds batches of one version of the types, since table.c reads stale ones again. If the
 * last stale batch shares its `end` with the first of the builder, they must be read again
 * together, and the builder takes only batches with that same end. */
static bool goes_on(const struct collector *collector, const struct parcel *parcel)
{
    if (collector->first == collector->count)
        return false;
    const struct kept_batch *last = &collector->items[collector->count - 1];
    const bool shares_end =
        collector->count > 1 && last[-1].input == last->input && last[-1].end == last->end;
    return last->type_version == parcel->type_version &&
           (!shares_end || (parcel->input == last->input && parcel->end == last->end));
}

static int start_builder(struct collector *collector, const struct parcel *parcel,
                         csvjet_error *error)
{
    struct cuda_request *request = collector->cuda;
    struct parcel holder = {.type_version = parcel->type_version};
    const bool is_first = collector->first == collector->count;
    const uint64_t before = is_first ? 0 : collector->items[collector->count - 1].type_version;
    /* Whichever of two versions is stale, all that came before the second is read again. */
    for (size_t i = collector->first; before != parcel->type_version && i < collector->count; i++)
        csvjet_cuda_discard(&collector->items[i].array);
    TRY(csvjet_cuda_builder_new(request->bridge, &holder.batch, error));
    if (before > parcel->type_version)
        csvjet_cuda_discard(&holder.batch);
    request->builder_start = is_first ? 0 : request->progress;
    const int status = csvjet_collector_keep(collector, &holder, error);
    release_array(&holder.batch);
    return status;
}

/* `rows` counts the builder's with those of the new batch. */
static struct forecast forecast_for(const struct cuda_request *request, uint64_t rows)
{
    const struct run *run = request->run;
    const uint64_t start = request->builder_start, done = run->progress_done;
    struct forecast forecast = {.least_copied = run->chunk_size ? run->chunk_size : LEAST_COPIED};
    if (done < run->progress_total)
        forecast.share = MAX((double)(done - start) / (double)(run->progress_total - start),
                             (double)rows / (double)request->limit);
    else if (run->progress_total && done != request->progress)
        forecast.least_copied = UINT64_MAX; /* the input has just ended, so the table is about to */
    return forecast;
}

static int append(struct consumer *consumer, struct parcel *parcel, csvjet_error *error)
{
    struct collector *collector = (struct collector *)consumer;
    struct cuda_request *request = collector->cuda;
    struct timeline *timeline = &request->run->usage.timeline;
    if (!parcel->batch.release)
        return 0;
    timeline->last = csvjet_now();
    TRY(csvjet_collector_number(collector, parcel, error));
    if (!goes_on(collector, parcel))
        TRY(start_builder(collector, parcel, error));
    struct kept_batch *last = &collector->items[collector->count - 1];
    last->input = parcel->input;
    last->end = parcel->end;
    const struct forecast forecast =
        forecast_for(request, (uint64_t)(last->array.length + parcel->batch.length));
    request->progress = request->run->progress_done;
    const int status = csvjet_cuda_append(&last->array, &parcel->batch, forecast, error);
    csvjet_spent(timeline, DOING_EXPORT);
    return status;
}

void csvjet_collect_for_cuda(struct collector *collector, struct cuda_request *request)
{
    collector->consumer.commit = append;
    collector->cuda = request;
}

int csvjet_complete_cuda_table(struct cuda_request *request, struct ArrowArrayStream *builders,
                               csvjet_error *error)
{
    struct timeline *timeline = &request->run->usage.timeline;
    timeline->last = csvjet_now();
    int status =
        csvjet_cuda_concatenate(request->bridge, builders, request->schema, request->table, error);
    request->is_complete = !status;
    if (!status)
        status = csvjet_categories_attach_cuda(request->categories, request->bridge,
                                               &request->table->array, error);
    csvjet_spent(timeline, DOING_EXPORT);
    return status;
}

int csvjet_aim_at_cuda(csvjet_reader *reader, int device, struct bridge *bridge,
                       csvjet_error *error)
{
    const struct settings *settings = &reader->load.settings;
    if (reader->stage > STAGE_TYPED || reader->has_stream)
        return fail_usage(error, "the reader is used up");
    csvjet_start_clock(reader);
    reader->run.usage.timeline.last = csvjet_now();
    TRY(csvjet_cuda_bridge(reader->run.context->opencl, device, bridge, error));
    csvjet_spent(&reader->run.usage.timeline, DOING_OPEN);
    const uint64_t chosen = (uint64_t)1 << bridge->opencl_number;
    if (settings->devices && !(settings->devices & chosen))
        return fail_usage(error, "devices: cuda:%d is OpenCL device %zu, which is left out", device,
                          bridge->opencl_number);
    reader->run.devices = chosen;
    reader->destination = TO_DEVICE;
    return 0;
}

int csvjet_reader_cuda_table(csvjet_reader *reader, int device, struct ArrowSchema *schema,
                             struct ArrowDeviceArray *table, csvjet_error *error)
{
    if (!reader || !schema || !table)
        return fail_usage(error, "a reader or a place for the result is missing");
    struct cuda_request request = {.run = &reader->run,
                                   .categories = &reader->categories,
                                   .limit = reader->load.settings.limit,
                                   .schema = schema,
                                   .table = table};
    if (!reader->error.code) /* an earlier error is reported by csvjet_reader_table below */
        TRY(csvjet_aim_at_cuda(reader, device, &request.bridge, error));
    struct ArrowArrayStream builders;
    reader->cuda = &request;
    const int status = csvjet_reader_table(reader, &builders, error);
    reader->cuda = NULL;
    if (!status)
        builders.release(&builders);
    if (status && request.is_complete) {
        release_array(&table->array);
        schema->release(schema);
    }
    if (request.bridge.gpu)
        csvjet_cuda_trim_spares(request.bridge, status ? 0 : SPARE_BYTES_KEPT);
    return status;
}
