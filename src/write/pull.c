/* Drives the two steps for a plain source of batches. Each batch is cut into slices that suit a
 * core's cache, the crew encodes a window of those, and the oldest is committed to make room. */
#include <stdlib.h>

#include "options/settings.h"
#include "write/state.h"

enum {
    SLICE_BYTES = 2 << 20,
    SHARED_SLICE_BYTES_MIN = 128 << 10, /* less does not repay waking a thread */
    PIECE_BYTES_MAX = 16 << 20,
    SLICES_PER_THREAD = 2,
    SAMPLE_ROWS = 32,
    BYTES_PER_CELL_MIN = 4 /* as text, even a bit takes about this */
};

struct pulled_slice {
    struct task task;
    struct stream_puller *puller;
    struct pulled_batch *batch;
    size_t first, count;
    struct write_piece *piece;
};

struct pulled_batch {
    struct ArrowArray array;
    size_t users;
};

struct stream_puller {
    struct writer *writer;
    struct write_encoder **encoders; /* by member of the crew */
    struct pulled_slice *window;
    size_t window_size, submitted, retired;
};

static void let_go(struct pulled_batch *batch)
{
    if (--batch->users)
        return;
    if (batch->array.release)
        batch->array.release(&batch->array);
    free(batch);
}

static void encode_slice(struct task *task, size_t item, size_t member)
{
    (void)item;
    struct pulled_slice *slice = (struct pulled_slice *)task;
    struct write_encoder **encoder = &slice->puller->encoders[member];
    if (!*encoder)
        *encoder = csvjet_encoder_new();
    slice->piece = csvjet_writer_encode(slice->puller->writer, *encoder, &slice->batch->array,
                                        slice->first, slice->count);
}

/* Commits the oldest slice, or discards it if `status` is a failure. Returns the new status. */
static int retire(struct stream_puller *puller, int status, csvjet_error *error)
{
    struct writer *writer = puller->writer;
    struct pulled_slice *slice = &puller->window[puller->retired++ % puller->window_size];
    csvjet_crew_wait(&writer->crew, &slice->task);
    let_go(slice->batch);
    if (!status)
        status = csvjet_crew_poll(&writer->crew, error);
    if (!status)
        return csvjet_writer_commit(writer, slice->piece, error);
    csvjet_writer_discard(writer, slice->piece);
    return status;
}

static int retire_all(struct stream_puller *puller, int status, csvjet_error *error)
{
    while (puller->retired < puller->submitted)
        status = retire(puller, status, error);
    return status;
}

/* The text of some rows of a column: exact where offsets tell it, and otherwise from a sample. */
static uint64_t estimate_text(const struct write_source *source, const struct ArrowArray *array,
                              int64_t slot, size_t rows)
{
    const struct write_column *values = &source->values, *indices = &source->indices;
    if (!indices->width && !column_has_views(values))
        return load_unsigned(array->buffers[1], values->width, slot + rows) -
               load_unsigned(array->buffers[1], values->width, slot);
    const size_t step = rows / SAMPLE_ROWS + 1;
    const struct ArrowArray *holder = indices->width ? array->dictionary : array;
    uint64_t size = 0;
    for (size_t row = 0; row < rows; row += step) {
        uint64_t index = slot + row - array->offset;
        if (slot_is_null(array, slot + row))
            continue;
        if (indices->width)
            index = load_unsigned(array->buffers[1], indices->width, slot + row);
        if (index < (uint64_t)holder->length && !slot_is_null(holder, holder->offset + index))
            size += slot_text(values, holder, holder->offset + index).size;
    }
    return size * step;
}

static uint64_t estimate(const struct write_table *table, const struct ArrowArray *batch,
                         size_t first, size_t rows)
{
    uint64_t size = 0;
    for (size_t i = 0; i < table->column_count + table->key_count; i++) {
        const struct write_source *source = &table->sources[i];
        const struct ArrowArray *array = batch->children[source->child];
        size += (uint64_t)rows * MAX(source->values.width, BYTES_PER_CELL_MIN);
        if (column_has_lengths(&source->values) && array->null_count != array->length)
            size += estimate_text(source, array, array->offset + batch->offset + first, rows);
    }
    return size;
}

bool csvjet_writer_suits_one_piece(const struct writer *writer, const struct ArrowArray *batch)
{
    return estimate(&writer->job.table, batch, 0, (size_t)batch->length) <= PIECE_BYTES_MAX;
}

/* How many of `rows` rows from `first` make a slice of at most `most` bytes, or else one. */
static size_t rows_that_fit(const struct write_table *table, const struct ArrowArray *batch,
                            size_t first, size_t rows, uint64_t most)
{
    for (uint64_t size; rows > 1 && (size = estimate(table, batch, first, rows)) > most;) {
        rows = MAX(rows / (size / most + 1), 1);
        if (rows > 8) /* the next slice then starts at a whole byte of validity */
            rows -= rows % 8;
    }
    return rows;
}

static bool has_its_buffers(const struct write_column *column, const struct ArrowArray *array)
{
    const int64_t usual = 2 + column_has_lengths(column);
    return column_has_views(column) ? array->n_buffers >= usual : array->n_buffers == usual;
}

/* A producer's mistake is better an error than a crash, as far as it is cheap to see. */
static bool fits_schema(const struct write_table *table, const struct ArrowArray *batch)
{
    const size_t count = table->column_count + table->key_count;
    if ((size_t)batch->n_children != count || batch->length < 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        const struct write_source *source = &table->sources[i];
        const struct ArrowArray *array = batch->children[source->child];
        const struct ArrowArray *holder = source->indices.width ? array->dictionary : array;
        if (array->length < batch->offset + batch->length || !holder ||
            (source->values.kind != COLUMN_NULL && !has_its_buffers(&source->values, holder)))
            return false;
    }
    return true;
}

bool csvjet_writer_keeps_batches(const struct writer *writer)
{
    return writer->job.table.choices.format->family == FAMILY_ARROW &&
           !writer->goal.settings->partition_by.count;
}

static int take_batch(struct stream_puller *puller, struct pulled_batch *batch, bool drains,
                      csvjet_error *error)
{
    struct writer *writer = puller->writer;
    const struct write_table *table = &writer->job.table;
    if (!fits_schema(table, &batch->array))
        return fail(error, CSVJET_ERROR_DATA, "a batch of the stream does not match its schema");
    const size_t length = batch->array.length;
    uint64_t most = writer->goal.settings->batch_rows ? UINT64_MAX : SLICE_BYTES;
    if (drains && length && table->choices.format->family == FAMILY_TEXT) {
        const uint64_t share = estimate(table, &batch->array, 0, length) / writer->crew.size;
        most = MIN(share + SHARED_SLICE_BYTES_MIN, most);
    }
    for (size_t done = 0; done < length;) {
        if (puller->submitted - puller->retired == puller->window_size)
            TRY(retire(puller, 0, error));
        struct pulled_slice *slice = &puller->window[puller->submitted++ % puller->window_size];
        *slice = (struct pulled_slice){
            .task.run = encode_slice,
            .puller = puller,
            .batch = batch,
            .first = done,
            .count = rows_that_fit(table, &batch->array, done, length - done, most)};
        batch->users++;
        done += slice->count;
        csvjet_crew_submit(&writer->crew, &slice->task, 1);
    }
    return drains ? retire_all(puller, 0, error) : 0;
}

static int pull_all(struct stream_puller *puller, write_next_fn *next, void *source,
                    csvjet_error *error)
{
    /* The next batch may be long in coming, and a pipe's reader should not wait for it too. */
    const bool drains = puller->writer->leads_to_program;
    int status = 0;
    for (bool has_more = true; has_more && !status;) {
        struct pulled_batch *batch = calloc(1, sizeof *batch);
        if (!batch)
            return fail_memory(error);
        batch->users = 1;
        const int source_status = next(source, &batch->array, error);
        has_more = !source_status && batch->array.release;
        if (has_more) {
            status = take_batch(puller, batch, drains, error);
        } else {
            /* A failure among the earlier rows comes first, as it would on one thread. */
            status = retire_all(puller, 0, error);
            status = status ? status : source_status;
        }
        let_go(batch);
    }
    return status;
}

int csvjet_writer_pull(struct writer *writer, write_next_fn *next, void *source,
                       csvjet_error *error)
{
    const size_t threads = writer->crew.size;
    struct stream_puller puller = {.writer = writer,
                                   .window_size = threads > 1 ? SLICES_PER_THREAD * threads : 1};
    puller.encoders = calloc(threads, sizeof(struct write_encoder *));
    puller.window = calloc(puller.window_size, sizeof *puller.window);
    int status = puller.encoders && puller.window ? pull_all(&puller, next, source, error)
                                                  : fail_memory(error);
    status = retire_all(&puller, status, error);
    for (size_t i = 0; puller.encoders && i < threads; i++)
        csvjet_encoder_free(puller.encoders[i]);
    free(puller.encoders);
    free(puller.window);
    return status;
}
