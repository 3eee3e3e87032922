/* The public calls that write a reader's result. The writer is a consumer: each lane encodes the
 * batch that it has just made, and the calling thread only puts the pieces in order. */
#include <stdlib.h>
#include <string.h>

#include "api/clashes.h"
#include "api/cutting.h"
#include "device/batch.h"
#include "write/writer.h"

struct writing_consumer {
    struct consumer consumer;
    csvjet_reader *reader;
    struct writer *writer;
    uint64_t type_version; /* that the writer was started with */
    struct cutter cutter;  /* with batch-rows: the rows that do not fill a batch yet */
    uint64_t fewest_rows;  /* that it gives the writer as a batch */
    /* What the writer refuses under guessed types, it may accept under the final ones. So the
     * refusal waits here, and nothing more is written unless the output starts over. */
    csvjet_error refusal;
    atomic_bool is_refused;
};

struct encoded_batch {
    struct parcel_note note;
    struct writer *writer;
    struct write_piece *piece;
};

static int postpone_refusal(struct writing_consumer *self, int status, csvjet_error *error)
{
    if ((status != CSVJET_ERROR_DATA && status != CSVJET_ERROR_USAGE) ||
        self->reader->stage >= STAGE_TYPED)
        return status;
    self->refusal = *error;
    atomic_store(&self->is_refused, true);
    return 0;
}

static int start(struct consumer *consumer, csvjet_error *error)
{
    struct writing_consumer *self = (struct writing_consumer *)consumer;
    const struct schema *result = result_schema(self->reader);
    struct ArrowSchema schema;
    TRY(csvjet_export_schema(&schema, result, error));
    self->type_version = self->reader->load.schema.type_version;
    atomic_store(&self->is_refused, false);
    csvjet_cutter_clear(&self->cutter);
    const int status = csvjet_writer_start(self->writer, &schema, error);
    schema.release(&schema);
    return postpone_refusal(self, status, error);
}

/* A query's own steps drop the chunks that were parsed with other types than its own. */
static bool is_in_vain(const struct writing_consumer *self, const struct parcel *parcel)
{
    return atomic_load(&self->is_refused) ||
           (!self->reader->statement.is_query && parcel->type_version != self->type_version);
}

static void *new_encoder(struct consumer *consumer, size_t thread)
{
    (void)consumer;
    (void)thread;
    return csvjet_encoder_new();
}

static void free_encoder(void *encoder)
{
    csvjet_encoder_free(encoder);
}

static void discard(struct parcel_note *note)
{
    struct encoded_batch *encoded = (struct encoded_batch *)note;
    csvjet_writer_discard(encoded->writer, encoded->piece);
    free(encoded);
}

static int encode(struct consumer *consumer, void *encoder, struct parcel *parcel,
                  csvjet_error *error)
{
    struct writing_consumer *self = (struct writing_consumer *)consumer;
    if (is_in_vain(self, parcel)) {
        csvjet_parcel_clear(parcel);
        return 0;
    }
    if (self->reader->load.settings.batch_rows ||
        !csvjet_writer_suits_one_piece(self->writer, &parcel->batch))
        return 0;
    struct encoded_batch *encoded = malloc(sizeof *encoded);
    if (!encoded)
        return fail_memory(error);
    *encoded = (struct encoded_batch){{.author = consumer, .release = discard},
                                      self->writer,
                                      csvjet_writer_encode(self->writer, encoder, &parcel->batch, 0,
                                                           (size_t)parcel->batch.length)};
    csvjet_parcel_add_note(parcel, &encoded->note);
    return 0;
}

static int take_batch(void *parcel, struct ArrowArray *batch, csvjet_error *error)
{
    (void)error;
    struct ArrowArray *own = &((struct parcel *)parcel)->batch;
    *batch = *own;
    own->release = NULL;
    return 0;
}

static int take_cut_batch(void *state, struct ArrowArray *batch, csvjet_error *error)
{
    struct writing_consumer *self = state;
    *batch = (struct ArrowArray){0};
    return self->cutter.rows < self->fewest_rows
               ? 0
               : csvjet_cutter_take(&self->cutter, csvjet_cut_of(self->reader), batch, error);
}

static int write_cut_batches(struct writing_consumer *self, uint64_t fewest_rows,
                             csvjet_error *error)
{
    self->fewest_rows = fewest_rows;
    return self->cutter.rows < fewest_rows
               ? 0
               : postpone_refusal(
                     self, csvjet_writer_pull(self->writer, take_cut_batch, self, error), error);
}

static int commit(struct consumer *consumer, struct parcel *parcel, csvjet_error *error)
{
    struct writing_consumer *self = (struct writing_consumer *)consumer;
    if (is_in_vain(self, parcel))
        return 0;
    if (self->reader->load.settings.batch_rows && parcel->batch.release) {
        TRY(csvjet_cutter_add(&self->cutter, &parcel->batch, error));
        return write_cut_batches(self, self->reader->load.settings.batch_rows, error);
    }
    struct encoded_batch *encoded =
        (struct encoded_batch *)csvjet_parcel_take_note(parcel, consumer);
    /* A batch that was shortened, or is too large for one piece, is left to the writer's crew. */
    const int status = encoded ? csvjet_writer_commit(self->writer, encoded->piece, error)
                               : csvjet_writer_pull(self->writer, take_batch, parcel, error);
    free(encoded);
    return postpone_refusal(self, status, error);
}

static int finish(struct consumer *consumer, csvjet_error *error)
{
    struct writing_consumer *self = (struct writing_consumer *)consumer;
    if (!atomic_load(&self->is_refused))
        TRY(write_cut_batches(self, 1, error));
    if (!atomic_load(&self->is_refused))
        return 0;
    *error = self->refusal;
    return error->code;
}

/* The load calls the progress function itself. */
static bool is_cancelled(void *run, bool may_report)
{
    (void)may_report;
    return atomic_load(&((struct run *)run)->cancelled);
}

static int convert(struct writing_consumer *self, const char *name, int fd, csvjet_error *error)
{
    csvjet_reader *reader = self->reader;
    const struct write_goal goal = {.settings = &reader->load.settings,
                                    .name = name,
                                    .fd = fd,
                                    .file = &reader->written,
                                    .is_from_reader = true,
                                    .is_cancelled = is_cancelled,
                                    .cancel_context = &reader->run};
    /* This comes first, so that a bad path is not found out after a long inference. */
    TRY(csvjet_writer_open(&self->writer, &goal, error));
    if (reader->load.settings.batch_rows && !csvjet_writer_keeps_batches(self->writer))
        return fail_usage(error, "batch-rows: only the formats arrow and arrows have batches, and "
                                 "only without partition-by");
    self->consumer = (struct consumer){.start = start,
                                       .may_start_over = csvjet_writer_can_start_over(self->writer),
                                       .local_new = new_encoder,
                                       .local_free = free_encoder,
                                       .consume = encode,
                                       .commit = commit,
                                       .finish = finish,
                                       .destination = TO_STREAM};
    if (!reader->statement.is_query)
        reader->kept_columns = csvjet_writer_kept_columns(self->writer);
    TRY(csvjet_reader_feed(reader, &self->consumer, error));
    return csvjet_writer_finish(self->writer, &reader->load.report->notices, error);
}

static int ready_load(csvjet_reader *table, bool has_limit, const char *name, int fd,
                      csvjet_error *error)
{
    TRY(csvjet_list_inputs(table, error));
    TRY(csvjet_refuse_clashes(&table->load, name, fd, error));
    if (fd < 0)
        TRY(csvjet_check_feedback(table, name, table->load.settings.partition_by.count, error));
    /* A stream would infer from only the start of a pipe, and fail on a late value. */
    char **given = table->load.settings.given;
    if (table->stage == STAGE_ADDING && !given[KEY_INFER_ROWS] && !has_limit &&
        !(given[KEY_INFER_ROWS] = strdup("all")))
        return fail_memory(error);
    return 0;
}

static int write_reader(csvjet_reader *reader, const char *name, int fd, csvjet_error *error)
{
    TRY(csvjet_begin_whole(reader, name, error));
    /* Whoever adds explain to a command that works does not mean to lose its last result. */
    if (fd < 0 && reader->load.settings.explain)
        return fail_usage(error, "explain would write the plan in place of the output's rows; "
                                 "leave the output out to see it");
    TRY(csvjet_find_tables(reader, error));
    csvjet_reader *table;
    for (size_t at = 0; (table = csvjet_next_load(reader, &at));)
        TRY(ready_load(table, reader->load.settings.given[KEY_LIMIT], name, fd, error));
    struct writing_consumer *self = calloc(1, sizeof *self);
    if (!self)
        return fail_memory(error);
    self->reader = reader;
    const int status = convert(self, name, fd, error);
    reader->kept_columns = NULL;
    csvjet_consumer_free_locals(&self->consumer);
    csvjet_cutter_clear(&self->cutter);
    csvjet_writer_close(self->writer);
    free(self);
    return status;
}

int csvjet_reader_write(csvjet_reader *reader, const char *path, csvjet_error *error)
{
    return write_reader(reader, path, -1, error);
}

int csvjet_reader_write_fd(csvjet_reader *reader, int fd, const char *name, csvjet_error *error)
{
    return fd < 0 ? fail_usage(error, "csvjet_reader_write_fd needs an open descriptor")
                  : write_reader(reader, name, fd, error);
}

void csvjet_reader_remove_output(csvjet_reader *reader)
{
    if (reader)
        csvjet_atomic_file_remove_temporary(&reader->written);
}
