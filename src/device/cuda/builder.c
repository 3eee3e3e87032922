/* A builder as an array that batches are appended to, and when it copies them. */
#include "device/cuda/builder.h"

#include <stdlib.h>

#include "arrow/structs.h"
#include "device/cuda/parts.h"
#include "options/type_names.h"

enum {
    /* The first batches wait until they are this share of the input, or this large, so that they
     * give a fair forecast. */
    FORECAST_SHARE = 32,
    MOST_WAITING_BYTES = 256 << 20
};

static void free_rows(struct builder *builder)
{
    while (builder->waiting_count)
        release_array(&builder->waiting[--builder->waiting_count]);
    for (size_t i = 0; i < builder->column_count; i++) {
        csvjet_cuda_release(builder->columns[i].memory);
        builder->columns[i].memory = NULL;
    }
}

static void release(struct ArrowArray *array)
{
    struct builder *builder = array->private_data;
    free_rows(builder);
    free(builder->waiting);
    free(builder->columns);
    free(builder);
    array->release = NULL;
}

struct builder *csvjet_builder_of(const struct ArrowArray *array)
{
    return array->release == release ? array->private_data : NULL;
}

int csvjet_cuda_builder_new(struct bridge bridge, struct ArrowArray *array, csvjet_error *error)
{
    struct builder *builder = calloc(1, sizeof *builder);
    if (!builder)
        return fail_memory(error);
    builder->bridge = bridge;
    *array = (struct ArrowArray){.release = release, .private_data = builder};
    return 0;
}

void csvjet_cuda_discard(struct ArrowArray *array)
{
    struct builder *builder = array->private_data;
    free_rows(builder);
    builder->is_discarded = true;
}

int csvjet_builder_add_columns(struct builder *builder, size_t count, csvjet_error *error)
{
    builder->columns = calloc(count + 1, sizeof *builder->columns);
    builder->column_count = builder->columns ? count : 0;
    return builder->columns ? 0 : fail_memory(error);
}

static int take_forms(struct builder *builder, const struct ArrowArray *batch, csvjet_error *error)
{
    const struct type *types = csvjet_array_types(batch);
    TRY(csvjet_builder_add_columns(builder, (size_t)batch->n_children, error));
    for (size_t i = 0; i < builder->column_count; i++) {
        /* That type is refused at the end, when the column's name is at hand. */
        builder->is_discarded |= types[i].id == TYPE_STRING_VIEW;
        const struct type type = is_category(types[i]) ? (struct type){.id = TYPE_INT32} : types[i];
        const enum form form = is_text_type(type.id)  ? FORM_TEXT
                               : type.id == TYPE_BOOL ? FORM_BITS
                                                      : FORM_FIXED;
        builder->columns[i] = csvjet_empty_column(form, csvjet_type_width(type));
    }
    return 0;
}

/* The margin grows fourfold with each forecast that proves too low, so a column moves only a few
 * times however its rows change along the file. */
static double forecast_growth(const struct builder *builder, double share)
{
    const double margin = builder->forecasts < 2 ? (builder->forecasts ? 0.125 : 0.03125) : 0.5;
    if (share <= 0)
        return 1.5;
    return share < 1 ? (1 + margin) / share : 1;
}

int csvjet_cuda_append(struct ArrowArray *array, struct ArrowArray *rows, struct forecast forecast,
                       csvjet_error *error)
{
    struct builder *builder = array->private_data, *other = csvjet_builder_of(rows);
    if (!builder->columns && !other)
        TRY(take_forms(builder, rows, error));
    array->length += rows->length;
    if (builder->is_discarded) {
        release_array(rows);
        return 0;
    }
    if (other)
        TRY(csvjet_builder_flush(other, 1, error));
    if (!csvjet_grow(&builder->waiting, &builder->waiting_capacity, builder->waiting_count + 1,
                     sizeof *builder->waiting))
        return fail_memory(error);
    builder->waiting_bytes += other ? 0 : csvjet_opencl_batch_size(rows);
    builder->waiting[builder->waiting_count++] = *rows;
    rows->release = NULL;

    const bool has_forecast = builder->forecasts || forecast.share * FORECAST_SHARE >= 1 ||
                              builder->waiting_bytes >= MOST_WAITING_BYTES;
    return has_forecast && builder->waiting_bytes >= forecast.least_copied
               ? csvjet_builder_flush(builder, forecast_growth(builder, forecast.share), error)
               : 0;
}
