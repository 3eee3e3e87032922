#include "api/cutting.h"

#include "arrow/structs.h"

struct cut csvjet_cut_of(const csvjet_reader *reader)
{
    return (struct cut){result_schema(reader), reader->load.settings.batch_rows,
                        reader->load.run->context->pool, csvjet_reader_threads(reader)};
}

int csvjet_abandon_stream(csvjet_reader *reader, const csvjet_error *failure, csvjet_error *error)
{
    reader->error = *failure;
    csvjet_cutter_clear(&reader->cutter);
    return csvjet_next_batch(reader, &(struct ArrowArray){0}, error);
}

int csvjet_next_cut_batch(csvjet_reader *reader, struct ArrowArray *batch, csvjet_error *error)
{
    if (!reader || !batch || !reader->load.settings.batch_rows || reader->destination == TO_DEVICE)
        return csvjet_next_batch(reader, batch, error);
    struct cutter *cutter = &reader->cutter;
    csvjet_error failure;
    if (atomic_load(&reader->run.cancelled))
        csvjet_cutter_clear(cutter);
    while (cutter->rows < reader->load.settings.batch_rows) {
        /* The rows before an error are the last batch. The reader repeats it at the next call. */
        const int status = csvjet_next_batch(reader, batch, cutter->rows ? NULL : error);
        if (status == CSVJET_ERROR_CANCELLED)
            return csvjet_abandon_stream(reader, &reader->error, error);
        if (!batch->release && !cutter->rows)
            return status;
        if (!batch->release)
            break;
        if (csvjet_cutter_add(cutter, batch, &failure))
            return csvjet_abandon_stream(reader, &failure, error);
    }
    return csvjet_cutter_take(cutter, csvjet_cut_of(reader), batch, &failure)
               ? csvjet_abandon_stream(reader, &failure, error)
               : 0;
}

static int queue_all(struct cutter *cutter, struct collector *collector, csvjet_error *error)
{
    for (const struct kept_batch *kept; (kept = csvjet_collector_pop(collector));) {
        struct ArrowArray batch = kept->array;
        TRY(csvjet_cutter_add(cutter, &batch, error));
    }
    return 0;
}

static int cut_all(const csvjet_reader *reader, struct cutter *cutter, struct collector *collector,
                   csvjet_error *error)
{
    while (cutter->rows) {
        if (atomic_load(&reader->run.cancelled))
            return fail_cancelled(error);
        struct parcel parcel = {0};
        TRY(csvjet_cutter_take(cutter, csvjet_cut_of(reader), &parcel.batch, error));
        const int status = csvjet_collector_keep(collector, &parcel, error);
        release_array(&parcel.batch);
        TRY(status);
    }
    return 0;
}

int csvjet_cut_table(const csvjet_reader *reader, struct collector *earlier,
                     struct collector *later, csvjet_error *error)
{
    struct cutter cutter = {0};
    int status = queue_all(&cutter, earlier, error);
    if (!status)
        status = queue_all(&cutter, later, error);
    if (!status)
        status = cut_all(reader, &cutter, earlier, error);
    csvjet_cutter_clear(&cutter);
    return status;
}
