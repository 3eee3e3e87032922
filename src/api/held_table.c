#include "api/held_table.h"

#include <stdlib.h>

#include "api/foreign_column.h"
#include "arrow/structs.h"

enum {
    SLICE_ROWS = 8192, /* so that a few columns of them stay in a core's cache */
    SAMPLE_ROWS = 1024
};

/* The rows of one parcel. */
struct slice {
    size_t batch, first, rows;
};

struct held_table {
    struct producer producer;
    const char *name;
    struct ArrowArrayStream stream; /* released once it has given every batch */
    struct ArrowSchema fields;
    struct names field_names;
    struct ArrowArray *batches;
    size_t batch_count, batch_capacity;
    struct slice *slices;
    size_t slice_count, slice_capacity;
    uint64_t rows;

    struct schema schema;
    struct foreign_column *columns; /* by position in the narrowed schema, as are the types */
    struct type *types;
    struct pool *pool;
};

static int fail_in_stream(struct held_table *table, csvjet_error *error)
{
    const char *cause = table->stream.get_last_error(&table->stream);
    return fail_in(error, CSVJET_ERROR_IO, table->name, "the table's stream failed: %s",
                   cause ? cause : "it gave no reason");
}

static int name_fields(struct held_table *table, csvjet_error *error)
{
    if (strcmp(table->fields.format, "+s") != 0 || table->fields.n_children > MOST_COLUMNS)
        return fail_in(error, CSVJET_ERROR_USAGE, table->name,
                       "a table's batches must be structs, of up to %d columns", MOST_COLUMNS);
    for (size_t i = 0; i < (size_t)table->fields.n_children; i++) {
        const char *name = table->fields.children[i]->name;
        const size_t position = csvjet_names_add(&table->field_names, name ? name : "");
        if (position == NOT_FOUND)
            return fail_memory(error);
        if (position != i)
            return fail_in(error, CSVJET_ERROR_USAGE, table->name, "two columns are named \"%s\"",
                           table->field_names.items[position]);
    }
    return 0;
}

int csvjet_held_table_new(struct held_table **out, struct ArrowArrayStream *stream,
                          const char *name, csvjet_error *error)
{
    struct held_table *table = *out = calloc(1, sizeof *table);
    if (!table)
        return fail_memory(error);
    table->name = name;
    table->stream = *stream;
    stream->release = NULL;
    struct ArrowSchema fields;
    if (table->stream.get_schema(&table->stream, &fields))
        return fail_in_stream(table, error);
    table->fields = fields;
    return name_fields(table, error);
}

void csvjet_held_table_free(struct held_table *table)
{
    if (!table)
        return;
    for (size_t i = 0; i < table->batch_count; i++)
        release_array(&table->batches[i]);
    if (table->fields.release)
        table->fields.release(&table->fields);
    if (table->stream.release)
        table->stream.release(&table->stream);
    csvjet_names_free(&table->field_names);
    csvjet_schema_free(&table->schema);
    free(table->batches);
    free(table->slices);
    free(table->columns);
    free(table->types);
    free(table);
}

static bool fits_schema(const struct ArrowArray *batch, const struct ArrowSchema *fields)
{
    bool fits = batch->n_children == fields->n_children && batch->length >= 0;
    for (int64_t i = 0; fits && i < batch->n_children; i++)
        fits = batch->children[i]->length >= batch->offset + batch->length &&
               !batch->children[i]->dictionary == !fields->children[i]->dictionary;
    return fits;
}

static int take_batch(struct held_table *table, csvjet_error *error)
{
    if (!csvjet_grow(&table->batches, &table->batch_capacity, table->batch_count + 1,
                     sizeof *table->batches))
        return fail_memory(error);
    struct ArrowArray *batch = &table->batches[table->batch_count];
    if (table->stream.get_next(&table->stream, batch))
        return fail_in_stream(table, error);
    if (!batch->release) {
        table->stream.release(&table->stream);
        return 0;
    }
    table->batch_count++;
    if (!fits_schema(batch, &table->fields))
        return fail_in(error, CSVJET_ERROR_DATA, table->name, "a batch does not fit its schema");
    const size_t rows = (size_t)batch->length;
    if (!csvjet_grow(&table->slices, &table->slice_capacity,
                     table->slice_count + rows / SLICE_ROWS + 1, sizeof *table->slices))
        return fail_memory(error);
    for (size_t first = 0; first < rows; first += SLICE_ROWS)
        table->slices[table->slice_count++] =
            (struct slice){table->batch_count - 1, first, MIN(rows - first, SLICE_ROWS)};
    table->rows += rows;
    return 0;
}

int csvjet_held_table_take_rows(struct held_table *table, struct run *run, csvjet_error *error)
{
    while (table->stream.release)
        TRY(atomic_load(&run->cancelled) ? fail_cancelled(error) : take_batch(table, error));
    table->pool = run->context->pool;
    return 0;
}

int csvjet_held_table_prepare(struct held_table *table, csvjet_error *error)
{
    struct schema *schema = &table->schema;
    csvjet_schema_free(schema);
    *schema =
        (struct schema){.columns = calloc(table->field_names.count + 1, sizeof *schema->columns),
                        .type_version = 1};
    for (size_t i = 0; schema->columns && i < table->field_names.count; i++) {
        struct foreign_column column;
        const bool is_known = csvjet_describe_foreign_column(&column, table->fields.children[i]);
        /* Arrow's null type is like a column in which inference has found no value. */
        const bool has_type = !is_known || column.values.kind != COLUMN_NULL;
        schema->columns[i] =
            (struct schema_column){.type = column.type, .typing = has_type ? DECLARED : INFERRED};
        if (csvjet_names_add(&schema->names, table->field_names.items[i]) == NOT_FOUND)
            return fail_memory(error);
    }
    return schema->columns ? 0 : fail_memory(error);
}

struct schema *csvjet_held_table_schema(struct held_table *table)
{
    return &table->schema;
}

uint64_t csvjet_held_table_rows(const struct held_table *table)
{
    return table->rows;
}

int csvjet_held_table_choose_columns(struct held_table *table, csvjet_error *error)
{
    const struct names *names = &table->schema.names;
    free(table->columns);
    free(table->types);
    table->columns = calloc(names->count + 1, sizeof *table->columns);
    table->types = calloc(names->count + 1, sizeof *table->types);
    if (!table->columns || !table->types)
        return fail_memory(error);
    for (size_t i = 0; i < names->count; i++) {
        const size_t child = csvjet_names_find(&table->field_names, names->items[i]);
        const struct ArrowSchema *field = table->fields.children[child];
        if (!csvjet_describe_foreign_column(&table->columns[i], field))
            return fail_at(error, CSVJET_ERROR_USAGE,
                           ((struct place){.file = table->name, .column = names->items[i]}),
                           "a query has no type for Arrow's format \"%s\"; cast it first",
                           field->dictionary ? field->dictionary->format : field->format);
        table->columns[i].child = child;
        table->types[i] = table->columns[i].type;
    }
    return 0;
}

static int load_slice(struct vectors *vectors, const struct held_table *table, struct slice slice,
                      csvjet_error *error)
{
    if (!csvjet_vectors_reserve(vectors, slice.rows))
        return fail_memory(error);
    vectors->rows = slice.rows;
    for (size_t i = 0; i < vectors->count; i++) {
        const char *fault =
            csvjet_load_foreign_column(vectors->columns[i], &table->columns[i],
                                       &table->batches[slice.batch], slice.first, slice.rows);
        const struct place place = {.file = table->name, .column = table->schema.names.items[i]};
        if (fault)
            return fail_at(error, CSVJET_ERROR_DATA, place, "%s", fault);
    }
    return 0;
}

/* Copies the rows into a batch with the layout of those that csvjet parses. */
static int copy_slice(const struct held_table *table, struct slice slice, struct ArrowArray *batch,
                      csvjet_error *error)
{
    struct vectors vectors = {.count = table->schema.names.count, .types = table->types};
    int status = load_slice(&vectors, table, slice, error);
    if (!status)
        status = csvjet_vectors_export(&vectors, vectors.count, 0, slice.rows, table->pool, batch,
                                       error);
    csvjet_vectors_free(&vectors);
    return status;
}

int csvjet_held_table_sample(struct held_table *table, struct ArrowArray *sample,
                             csvjet_error *error)
{
    if (!table->slice_count)
        return 0;
    struct slice slice = *table->slices;
    slice.rows = MIN(slice.rows, SAMPLE_ROWS);
    return copy_slice(table, slice, sample, error);
}

static int has_slice(struct producer *producer, struct parcel *parcel, bool *exists,
                     csvjet_error *error)
{
    (void)error;
    *exists = parcel->number < ((struct held_table *)producer)->slice_count;
    return 0;
}

static int fill(struct producer *producer, size_t thread, struct parcel *parcel,
                csvjet_error *error)
{
    (void)thread;
    const struct held_table *table = (struct held_table *)producer;
    parcel->type_version = table->schema.type_version;
    return copy_slice(table, table->slices[parcel->number], &parcel->batch, error);
}

struct producer *csvjet_held_table_producer(struct held_table *table)
{
    table->producer = (struct producer){.next = has_slice, .fill = fill};
    return &table->producer;
}
