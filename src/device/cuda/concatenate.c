/* The end of a load for CUDA: completes the whole columns, and exports them. */
#include <stdlib.h>
#include <string.h>

#include "arrow/structs.h"
#include "device/cuda/builder.h"
#include "device/cuda/parts.h"
#include "options/type_names.h"

/* So that a count of nulls fits its 32-bit counter. It is a whole number of a bitmap's words. */
#define ROWS_A_COUNTER ((uint64_t)1 << 31)

int csvjet_cuda_check_schema(const struct ArrowSchema *schema, csvjet_error *error)
{
    for (int64_t i = 0; i < schema->n_children; i++)
        if (*schema->children[i]->format == 'v')
            return fail_at(
                error, CSVJET_ERROR_USAGE, (struct place){.column = schema->children[i]->name},
                "string_view has no contiguous form for CUDA; use string or fixed(bytes)");
    return 0;
}

/* A builder that has had no rows gets its columns here. */
static int read_forms(struct builder *builder, const struct ArrowSchema *given, csvjet_error *error)
{
    TRY(csvjet_cuda_check_schema(given, error));
    if (builder->columns)
        return 0;
    TRY(csvjet_builder_add_columns(builder, (size_t)given->n_children, error));
    for (size_t i = 0; i < builder->column_count; i++) {
        const char *format = given->children[i]->format;
        const bool is_text = strcmp(format, "u") == 0 || strcmp(format, "z") == 0;
        builder->columns[i] = csvjet_empty_column(is_text                    ? FORM_TEXT
                                                  : strcmp(format, "b") == 0 ? FORM_BITS
                                                                             : FORM_FIXED,
                                                  csvjet_format_width(format));
    }
    return 0;
}

/* The first array becomes `whole` if it is a builder, so that its columns need not move. */
static int gather(struct bridge bridge, struct ArrowArrayStream *batches, struct ArrowArray *whole,
                  csvjet_error *error)
{
    const struct forecast waits = {.least_copied = UINT64_MAX};
    for (;;) {
        struct ArrowArray next;
        if (batches->get_next(batches, &next))
            return fail(error, CSVJET_ERROR_IO, "%s", batches->get_last_error(batches));
        if (!whole->release && csvjet_builder_of(&next)) {
            *whole = next;
            continue;
        }
        int status = whole->release ? 0 : csvjet_cuda_builder_new(bridge, whole, error);
        if (!next.release)
            return status;
        if (!status)
            status = csvjet_cuda_append(whole, &next, waits, error);
        release_array(&next);
        TRY(status);
        struct builder *builder = csvjet_builder_of(whole);
        if (builder->waiting_count > MOST_WAITING_BATCHES)
            TRY(csvjet_builder_flush(builder, 2, error));
    }
}

/* Each column has `stride` words in `results`: its last offset, and then counts of nulls. */
static void list_measurements(const struct builder *builder, cl_mem results, size_t stride,
                              struct pieces *pieces)
{
    for (size_t i = 0; i < builder->column_count; i++) {
        const struct cuda_column *column = &builder->columns[i];
        cl_mem memory = column->memory->buffer;
        uint64_t place = i * stride * sizeof(uint64_t);
        csvjet_pieces_share(pieces, memory);
        if (column->form == FORM_TEXT)
            csvjet_pieces_add(
                pieces, memory, results,
                (struct piece){.kind = PIECE_BYTES,
                               .from = column->places[VALUES] + column->rows * column->width,
                               .to = place,
                               .count = column->width});
        for (uint64_t row = 0; row < column->rows; row += ROWS_A_COUNTER)
            csvjet_pieces_add(pieces, memory, results,
                              (struct piece){.kind = PIECE_COUNT_NULLS,
                                             .from = column->places[VALIDITY] + row / 8,
                                             .to = place += sizeof(uint64_t),
                                             .count = MIN(column->rows - row, ROWS_A_COUNTER)});
    }
}

/* Counts the nulls. It also reads the size of the text, since a last batch that a limit has
 * shortened brought more text than its rows use. `words` and `results` have `stride` words for each
 * column. */
static int read_measurements(struct builder *builder, uint64_t *words, cl_mem results,
                             size_t stride, csvjet_error *error)
{
    struct gpu *gpu = builder->bridge.gpu;
    const size_t size = builder->column_count * stride * sizeof *words;
    const cl_uint zero = 0;
    cl_int status =
        gpu->cl->EnqueueFillBuffer(gpu->queue, results, &zero, sizeof zero, 0, size, 0, NULL, NULL);
    if (!status) {
        struct pieces pieces = {0};
        list_measurements(builder, results, stride, &pieces);
        TRY(csvjet_pieces_run(&pieces, gpu, NULL, 0, error));
        status =
            gpu->cl->EnqueueReadBuffer(gpu->queue, results, CL_TRUE, 0, size, words, 0, NULL, NULL);
    }
    if (status)
        return csvjet_cl_fail(error, gpu->name, "measuring columns", status);
    for (size_t i = 0; i < builder->column_count; i++, words += stride) {
        builder->columns[i].text_size = words[0];
        for (size_t counter = 1; counter < stride; counter++)
            builder->columns[i].nulls += words[counter];
    }
    return 0;
}

static int measure(struct builder *builder, uint64_t rows, csvjet_error *error)
{
    struct gpu *gpu = builder->bridge.gpu;
    const size_t stride = 2 + (size_t)(rows / ROWS_A_COUNTER);
    const size_t size = builder->column_count * stride * sizeof(uint64_t);
    if (!rows || !size)
        return 0;
    cl_int status;
    struct loan *results = csvjet_gpu_borrow(gpu, size, false, &status);
    uint64_t *words = malloc(size);
    const int code = !results ? csvjet_cl_fail(error, gpu->name, "measuring columns", status)
                     : words  ? read_measurements(builder, words, results->buffer, stride, error)
                              : fail_memory(error);
    if (code && results) /* the clearing may still be queued */
        gpu->cl->Finish(gpu->queue);
    csvjet_gpu_return(results);
    free(words);
    return code;
}

static int export_schema(const struct builder *builder, const struct ArrowSchema *given,
                         struct ArrowSchema *schema, csvjet_error *error)
{
    TRY(csvjet_arrow_schema_new(schema, builder->column_count, error));
    for (size_t i = 0; i < builder->column_count; i++) {
        const char *format = given->children[i]->format;
        if (builder->columns[i].text_size > INT32_MAX)
            format = *format == 'u' ? "U" : "Z";
        TRY(csvjet_arrow_schema_set(schema, i, given->children[i]->name, format, error));
        if (given->children[i]->dictionary)
            TRY(csvjet_arrow_schema_make_category(schema, i, error));
    }
    return 0;
}

static int complete(struct ArrowArray *whole, const struct ArrowSchema *given,
                    struct ArrowSchema *schema, struct ArrowDeviceArray *table, csvjet_error *error)
{
    struct builder *builder = csvjet_builder_of(whole);
    const uint64_t rows = (uint64_t)whole->length;
    TRY(read_forms(builder, given, error));
    TRY(csvjet_builder_flush(builder, 1, error));
    TRY(measure(builder, rows, error));
    TRY(csvjet_builder_trim(builder, error));
    for (size_t i = 0; i < builder->column_count; i++)
        if (!builder->columns[i].nulls)
            builder->columns[i].places[VALIDITY] = NO_BUFFER;
    TRY(csvjet_cuda_table_array(builder->columns, builder->column_count, rows,
                                builder->bridge.cuda->ordinal, table, error));
    const int status = export_schema(builder, given, schema, error);
    if (status)
        release_array(&table->array);
    return status;
}

int csvjet_cuda_concatenate(struct bridge bridge, struct ArrowArrayStream *batches,
                            struct ArrowSchema *schema, struct ArrowDeviceArray *table,
                            csvjet_error *error)
{
    struct ArrowSchema given;
    struct ArrowArray whole = {0};
    if (batches->get_schema(batches, &given))
        return fail_memory(error);
    int status = gather(bridge, batches, &whole, error);
    if (!status)
        status = complete(&whole, &given, schema, table, error);
    release_array(&whole);
    given.release(&given);
    return status;
}
