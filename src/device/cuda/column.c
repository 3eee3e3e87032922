#include "device/cuda/column.h"

#include <inttypes.h>
#include <stdlib.h>

#include "arrow/structs.h"
#include "device/cuda/pieces.h"

struct exported_column {
    struct cuda_column column;
    const void *buffers[BUFFERS_OF_A_COLUMN];
    struct ArrowArray dictionary; /* of a category, in CUDA's memory */
    struct dictionary categories; /* the same texts on the host */
};

static void release_column(struct ArrowArray *array)
{
    struct exported_column *exported = array->private_data;
    release_array(&exported->dictionary);
    csvjet_dictionary_free(&exported->categories);
    csvjet_cuda_release(exported->column.memory);
    free(exported);
    array->release = NULL;
}

static int export_column(const struct cuda_column *column, struct ArrowArray *array,
                         csvjet_error *error)
{
    struct exported_column *exported = malloc(sizeof *exported);
    if (!exported)
        return fail_memory(error);
    *exported = (struct exported_column){.column = *column};
    *array = (struct ArrowArray){.length = (int64_t)column->rows,
                                 .null_count = (int64_t)column->nulls,
                                 .n_buffers = column->form == FORM_TEXT ? 3 : 2,
                                 .buffers = exported->buffers,
                                 .release = release_column,
                                 .private_data = exported};
    const cuda_address start = csvjet_cuda_share(column->memory)->address;
    for (int64_t i = 0; i < array->n_buffers; i++)
        if (column->places[i] != NO_BUFFER) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
            exported->buffers[i] = (const void *)(uintptr_t)(start + column->places[i]);
    return 0;
}

static struct ArrowDeviceArray nothing_on(int ordinal)
{
    return (struct ArrowDeviceArray){.device_id = ordinal, .device_type = ARROW_DEVICE_CUDA};
}

/* One allocation: this struct, the children, and then the array of pointers to the children. */
struct exported_table {
    const void *no_validity;
    struct ArrowArray children[];
};

static void release_table(struct ArrowArray *array)
{
    for (int64_t i = 0; i < array->n_children; i++)
        release_array(array->children[i]);
    free(array->private_data);
    array->release = NULL;
}

int csvjet_cuda_table_array(const struct cuda_column *columns, size_t count, uint64_t rows,
                            int ordinal, struct ArrowDeviceArray *table, csvjet_error *error)
{
    struct exported_table *exported =
        calloc(1, sizeof *exported + count * (sizeof(struct ArrowArray) + sizeof(void *)));
    if (!exported)
        return fail_memory(error);
    *table = nothing_on(ordinal);
    struct ArrowArray *array = &table->array;
    *array = (struct ArrowArray){.length = (int64_t)rows,
                                 .n_buffers = 1,
                                 .buffers = &exported->no_validity,
                                 .children = (struct ArrowArray **)(exported->children + count),
                                 .release = release_table,
                                 .private_data = exported};
    int status = 0;
    for (size_t i = 0; !status && i < count; i++) {
        array->children[array->n_children++] = &exported->children[i];
        status = export_column(&columns[i], &exported->children[i], error);
    }
    if (status)
        release_table(array);
    return status;
}

int csvjet_cuda_give_dictionary(struct ArrowArray *array, const struct cuda_column *copy,
                                const struct dictionary *original, csvjet_error *error)
{
    struct exported_column *exported = array->private_data;
    TRY(export_column(copy, &exported->dictionary, error));
    exported->categories = csvjet_dictionary_keep_texts(original);
    array->dictionary = &exported->dictionary;
    return 0;
}

int csvjet_cuda_column_of(const struct ArrowArray *array, const void *out,
                          const struct cuda_column **column, csvjet_error *error)
{
    if (!array || array->release != release_column || !out)
        return fail_usage(error, "expected a column from csvjet_reader_cuda_table, and a place "
                                 "for the result");
    *column = &((const struct exported_column *)array->private_data)->column;
    return (uint64_t)array->length == (*column)->rows && !array->offset
               ? 0
               : fail_usage(error, "expected a whole column, not a slice of one");
}

int csvjet_cuda_export_alone(const struct cuda_column *column, struct ArrowDeviceArray *out,
                             csvjet_error *error)
{
    *out = nothing_on(column->memory->bridge.cuda->ordinal);
    return export_column(column, &out->array, error);
}

/* A new column with no nulls, which `piece` writes. */
static int derive(const struct cuda_column *from, struct piece piece, const void *fill,
                  struct ArrowDeviceArray *out, csvjet_error *error)
{
    const struct bridge bridge = from->memory->bridge;
    struct cuda_column column = {
        .form = FORM_FIXED, .width = piece.width, .rows = from->rows, .places = {NO_BUFFER, 0}};
    TRY(csvjet_cuda_allocate(bridge, column.rows * column.width, &column.memory, error));
    struct pieces pieces = {0};
    piece.count = column.rows;
    csvjet_pieces_add(&pieces, from->memory->buffer, column.memory->buffer, piece);
    csvjet_pieces_share(&pieces, from->memory->buffer);
    csvjet_pieces_share(&pieces, column.memory->buffer);
    int status = csvjet_pieces_run(&pieces, bridge.gpu, fill, column.width, error);
    if (!status)
        status = csvjet_cuda_export_alone(&column, out, error);
    csvjet_cuda_release(column.memory);
    return status;
}

int csvjet_cuda_values(const struct ArrowArray *array, const void *fill,
                       struct ArrowDeviceArray *values, csvjet_error *error)
{
    const struct cuda_column *column;
    TRY(csvjet_cuda_column_of(array, values, &column, error));
    if (column->form == FORM_TEXT) {
        const struct cuda_column bytes = {.form = FORM_FIXED,
                                          .width = 1,
                                          .rows = column->text_size,
                                          .memory = column->memory,
                                          .places = {NO_BUFFER, column->places[TEXT]}};
        return csvjet_cuda_export_alone(&bytes, values, error);
    }
    if (column->nulls && !fill)
        return fail_usage(error, "the column has %" PRIu64 " nulls, and no value to fill them",
                          column->nulls);
    if (column->form == FORM_FIXED && !column->nulls)
        return csvjet_cuda_export_alone(column, values, error);
    const bool is_bits = column->form == FORM_BITS;
    const struct piece piece = {.kind = is_bits ? PIECE_SPREAD : PIECE_FILL,
                                .from = column->places[VALUES],
                                .validity = column->places[VALIDITY],
                                .width = is_bits ? 1 : column->width};
    return derive(column, piece, fill ? fill : "", values, error);
}

int csvjet_cuda_validity(const struct ArrowArray *array, struct ArrowDeviceArray *mask,
                         csvjet_error *error)
{
    const struct cuda_column *column;
    TRY(csvjet_cuda_column_of(array, mask, &column, error));
    const struct piece piece = {
        .kind = PIECE_SPREAD, .from = column->places[VALIDITY], .validity = NO_BUFFER, .width = 1};
    return derive(column, piece, "", mask, error);
}

int csvjet_cuda_copy(const struct ArrowArray *array, struct ArrowDeviceArray *copy,
                     csvjet_error *error)
{
    const struct cuda_column *column;
    TRY(csvjet_cuda_column_of(array, copy, &column, error));
    if (column->form == FORM_BITS)
        return fail_usage(error, "the column holds bits; csvjet_cuda_values makes bytes of them");
    struct cuda_column values = *column;
    values.rows += column->form == FORM_TEXT; /* the offset of the end */
    const struct piece piece = {.kind = PIECE_FILL,
                                .from = column->places[VALUES],
                                .validity = NO_BUFFER,
                                .width = column->width};
    return derive(&values, piece, NULL, copy, error);
}

int csvjet_cuda_categories(const struct ArrowArray *array, struct ArrowArray *categories,
                           csvjet_error *error)
{
    const struct cuda_column *column;
    TRY(csvjet_cuda_column_of(array, categories, &column, error));
    if (!array->dictionary)
        return fail_usage(error, "the column is no category");
    csvjet_dictionary_export(&((const struct exported_column *)array->private_data)->categories,
                             categories);
    return 0;
}
