/* A reader as an Arrow stream, of batches on the host or on a device. */
#include <stdlib.h>

#include "api/cutting.h"
#include "arrow/structs.h"
#include "device/opencl/opencl.h"

static int get_schema(void *reader, struct ArrowSchema *schema, csvjet_error *error)
{
    return csvjet_reader_schema(reader, schema, error);
}

static int get_next(void *reader, struct ArrowArray *batch, csvjet_error *error)
{
    return csvjet_next_cut_batch(reader, batch, error);
}

static void release(void *reader)
{
    csvjet_reader_close(reader);
}

static const struct stream_source source = {get_schema, get_next, release};

int csvjet_reader_stream(csvjet_reader *reader, struct ArrowArrayStream *stream,
                         csvjet_error *error)
{
    TRY(csvjet_share_with_stream(reader, stream, TO_STREAM, error));
    return csvjet_arrow_stream_new(stream, &source, reader, error);
}

/* A device stream is a plain one whose arrays hold handles. */
static int get_handles(void *state, struct ArrowArray *batch, csvjet_error *error)
{
    csvjet_reader *reader = state;
    TRY(csvjet_next_batch(reader, batch, error));
    if (!batch->release)
        return 0;
    int status = csvjet_categories_attach_opencl(&reader->categories, batch, error);
    if (status)
        release_array(batch);
    else
        status = csvjet_opencl_publish(batch, error);
    if (status) /* the batch is lost, so the stream must not go on without it */
        reader->error = *error;
    return status;
}

static const struct stream_source device_source = {get_schema, get_handles, release};

struct device_stream {
    struct ArrowArrayStream plain;
    const csvjet_reader *reader;
};

static struct ArrowArrayStream *plain_of(struct ArrowDeviceArrayStream *stream)
{
    return &((struct device_stream *)stream->private_data)->plain;
}

static int get_device_schema(struct ArrowDeviceArrayStream *stream, struct ArrowSchema *schema)
{
    return plain_of(stream)->get_schema(plain_of(stream), schema);
}

static int get_device_next(struct ArrowDeviceArrayStream *stream, struct ArrowDeviceArray *batch)
{
    *batch = (struct ArrowDeviceArray){.device_type = ARROW_DEVICE_OPENCL};
    int status = plain_of(stream)->get_next(plain_of(stream), &batch->array);
    batch->device_id = (int64_t)((struct device_stream *)stream->private_data)->reader->holder - 1;
    return status;
}

static const char *get_device_error(struct ArrowDeviceArrayStream *stream)
{
    return plain_of(stream)->get_last_error(plain_of(stream));
}

static void release_device_stream(struct ArrowDeviceArrayStream *stream)
{
    plain_of(stream)->release(plain_of(stream));
    free(stream->private_data);
    stream->release = NULL;
}

int csvjet_reader_device_stream(csvjet_reader *reader, struct ArrowDeviceArrayStream *stream,
                                csvjet_error *error)
{
    if (reader && reader->load.settings.batch_rows)
        return fail_usage(error, "batch-rows works on the host and with CUDA, but not for batches "
                                 "that stay in OpenCL's buffers");
    struct device_stream *state = malloc(sizeof *state);
    int status =
        state ? csvjet_share_with_stream(reader, stream, TO_DEVICE, error) : fail_memory(error);
    if (!status)
        status = csvjet_arrow_stream_new(&state->plain, &device_source, reader, error);
    if (status) {
        free(state);
        return status;
    }
    state->reader = reader;
    *stream =
        (struct ArrowDeviceArrayStream){ARROW_DEVICE_OPENCL, get_device_schema,     get_device_next,
                                        get_device_error,    release_device_stream, state};
    return 0;
}
