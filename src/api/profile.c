/* The public call that describes a result's columns. It is a consumer: each lane sums up the
 * batches that it makes, and the lanes' summaries are merged at the end. */
#include "api/profile.h"

#include <stdio.h>
#include <stdlib.h>

#include "api/reader.h"
#include "options/type_names.h"
#include "profile/description.h"

struct profiler {
    struct consumer consumer;
    csvjet_reader *reader;
    uint64_t type_version; /* that it was started with */
    size_t column_count;
    struct profiled_column *columns;
    struct summaries *own; /* of the calling thread, and in the end of all */
    struct column_description *descriptions;
    bool is_complete;
};

/* One thread's. */
struct summaries {
    uint64_t rows;
    struct value_block block;
    size_t count;
    struct column_summary of_column[];
};

static void *new_summaries(struct consumer *consumer, size_t thread)
{
    (void)thread;
    const size_t count = ((struct profiler *)consumer)->column_count;
    struct summaries *summaries =
        calloc(1, sizeof *summaries + count * sizeof *summaries->of_column);
    if (summaries)
        summaries->count = count;
    return summaries;
}

static void free_summaries(void *local)
{
    struct summaries *summaries = local;
    for (size_t i = 0; summaries && i < summaries->count; i++)
        csvjet_summary_free(&summaries->of_column[i]);
    free(summaries);
}

static void forget_rows(struct profiler *self)
{
    csvjet_consumer_free_locals(&self->consumer);
    free_summaries(self->own);
    self->own = NULL;
}

static void forget_all(struct profiler *self)
{
    forget_rows(self);
    for (size_t i = 0; self->descriptions && i < self->column_count; i++)
        csvjet_description_free(&self->descriptions[i]);
    free(self->descriptions);
    free(self->columns);
}

static void choose_form(struct profiled_column *profiled, const char *name, struct type type)
{
    struct write_column *column = &profiled->column;
    char format[TYPE_TEXT_BYTES];
    csvjet_describe_column(column, csvjet_type_arrow_format(format, type));
    column->name = name;
    column->zone = NULL;
    column->is_padded_text = true;
    if (is_category(type))
        snprintf(column->type_name, sizeof column->type_name, "category");
    const bool is_uint64 = column->kind == COLUMN_UINT && column->width == 8;
    profiled->form = column_holds_bytes(column)                    ? FORM_TEXT
                     : column->kind == COLUMN_DECIMAL || is_uint64 ? FORM_WIDE
                     : column->kind == COLUMN_FLOAT                ? FORM_FLOAT
                                                                   : FORM_INTEGER;
}

static int start_profile(struct consumer *consumer, csvjet_error *error)
{
    struct profiler *self = (struct profiler *)consumer;
    const struct schema *schema = result_schema(self->reader);
    forget_all(self);
    self->type_version = self->reader->load.schema.type_version;
    self->column_count = schema->names.count;
    self->columns = calloc(self->column_count + 1, sizeof *self->columns);
    self->descriptions = calloc(self->column_count + 1, sizeof *self->descriptions);
    self->own = new_summaries(consumer, 0);
    if (!self->columns || !self->descriptions || !self->own)
        return fail_memory(error);
    for (size_t i = 0; i < self->column_count; i++)
        choose_form(&self->columns[i], schema->names.items[i], schema->columns[i].type);
    return 0;
}

static int sum_up(struct consumer *consumer, void *local, struct parcel *parcel,
                  csvjet_error *error)
{
    const struct profiler *self = (struct profiler *)consumer;
    struct summaries *summaries = local;
    const struct ArrowArray *batch = &parcel->batch;
    /* After a type has changed, the profile is going to start over. A query's own steps drop such
     * chunks. */
    if (!self->reader->statement.is_query && parcel->type_version != self->type_version)
        return 0;
    summaries->rows += (uint64_t)batch->length;
    for (size_t i = 0; i < self->column_count; i++)
        if (!csvjet_summary_add(&summaries->of_column[i], &self->columns[i], batch->children[i],
                                (size_t)batch->length, &summaries->block))
            return fail_memory(error);
    return 0;
}

static int sum_up_on_lane(struct consumer *consumer, void *local, struct parcel *parcel,
                          csvjet_error *error)
{
    const int status = sum_up(consumer, local, parcel, error);
    /* So the batch's memory serves the lane's next chunk while it is in the cache. */
    if (!((struct profiler *)consumer)->reader->statement.is_query)
        csvjet_parcel_clear(parcel);
    return status;
}

static int sum_up_in_order(struct consumer *consumer, struct parcel *parcel, csvjet_error *error)
{
    return parcel->batch.release
               ? sum_up(consumer, ((struct profiler *)consumer)->own, parcel, error)
               : 0;
}

static bool describe_column(struct profiler *self, size_t index)
{
    struct summaries *own = self->own;
    struct column_summary *summary = &own->of_column[index];
    const struct profiled_column *column = &self->columns[index];
    bool fits = true;
    for (size_t thread = 0; fits && thread < MOST_THREADS; thread++) {
        struct summaries *other = self->consumer.locals[thread];
        fits =
            !other || csvjet_summary_merge(summary, column, &other->of_column[index], &own->block);
    }
    return fits && csvjet_summary_finish(summary, column, &own->block) &&
           csvjet_describe_summary(&self->descriptions[index], column, summary, own->rows);
}

static int describe_columns(struct consumer *consumer, csvjet_error *error)
{
    struct profiler *self = (struct profiler *)consumer;
    for (size_t thread = 0; thread < MOST_THREADS; thread++) {
        const struct summaries *other = consumer->locals[thread];
        self->own->rows += other ? other->rows : 0;
    }
    for (size_t i = 0; i < self->column_count; i++) {
        if (atomic_load(&self->reader->run.cancelled))
            return fail_cancelled(error);
        if (!describe_column(self, i))
            return fail_memory(error);
    }
    return 0;
}

/* A lane may make rows that a limit then drops, and a summary cannot give a row back. */
static bool keeps_every_row(const struct settings *settings)
{
    return settings->limit == UNLIMITED && !settings->given[KEY_SQL] && !settings->distinct;
}

static int profile_reader(csvjet_reader *reader, csvjet_error *error)
{
    TRY(csvjet_begin_inspection(reader, "profile", error));
    struct profiler *self = reader->profiler = calloc(1, sizeof *self);
    if (!self)
        return fail_memory(error);
    self->reader = reader;
    self->consumer = (struct consumer){.start = start_profile,
                                       .may_start_over = true,
                                       .finish = describe_columns,
                                       .destination = TO_STREAM};
    if (keeps_every_row(&reader->load.settings)) {
        self->consumer.local_new = new_summaries;
        self->consumer.local_free = free_summaries;
        self->consumer.consume = sum_up_on_lane;
    } else {
        self->consumer.commit = sum_up_in_order;
    }
    const int status = csvjet_reader_feed(reader, &self->consumer, error);
    forget_rows(self);
    self->is_complete = !status;
    return status;
}

int csvjet_reader_profile(csvjet_reader *reader, size_t index, const csvjet_profile **profile,
                          csvjet_error *error)
{
    if (!reader || !profile)
        return fail_usage(error, "csvjet_reader_profile needs a reader and a place for the result");
    *profile = NULL;
    if (!reader->profiler || !reader->profiler->is_complete)
        TRY(profile_reader(reader, error));
    if (index < reader->profiler->column_count)
        *profile = &reader->profiler->descriptions[index].profile;
    return 0;
}

void csvjet_profiler_free(struct profiler *profiler)
{
    if (profiler)
        forget_all(profiler);
    free(profiler);
}
