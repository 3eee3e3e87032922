/* Whole columns become one row-major matrix: see cl/matrix/. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device/cuda/column.h"
#include "device/cuda/sharing.h"
#include "device/dense/matrix_rules.h"

static const char *const shared_lines[] = {
#include "matrix_kernels.inc"
};

struct matrix {
    const struct dtype *dtype;
    const struct ArrowSchema *schema;
    const struct ArrowArray *table;
    const size_t *chosen; /* NULL for all */
    size_t count;
    struct matrix_column *columns;
    const struct cuda_column **sources;
    struct cuda_column result;
    cl_mem *shared; /* each different allocation */
    size_t shared_count;
    cl_kernel kernel;
    size_t group_size;
};

static size_t index_of(const struct matrix *matrix, size_t column)
{
    return matrix->chosen ? matrix->chosen[column] : column;
}

static const struct ArrowSchema *field_of(const struct matrix *matrix, size_t column)
{
    return matrix->schema->children[index_of(matrix, column)];
}

static int describe_column(struct matrix *matrix, size_t number, csvjet_error *error)
{
    const size_t index = index_of(matrix, number);
    if (index >= (size_t)matrix->table->n_children)
        return fail_usage(error, "the table has no column number %zu", index);
    TRY(csvjet_cuda_column_of(matrix->table->children[index], matrix, &matrix->sources[number],
                              error));
    const struct cuda_column *source = matrix->sources[number], *first = matrix->sources[0];
    if (source->rows != first->rows || source->memory->bridge.gpu != first->memory->bridge.gpu)
        return fail_usage(error, "the columns must be those of one table");
    struct matrix_column *column = &matrix->columns[number];
    const struct ArrowSchema *field = field_of(matrix, number);
    column->validity = source->nulls ? source->places[VALIDITY] : NO_NULLS;
    column->values = source->places[VALUES];
    TRY(csvjet_matrix_admit(column, field, source->nulls, matrix->dtype, error));
    if (source->form != (column->stored_as == AS_BITS ? FORM_BITS : FORM_FIXED) ||
        source->width != column->width)
        return fail_at(error, CSVJET_ERROR_USAGE, (struct place){.column = field->name},
                       "the schema is not that of the table");
    return 0;
}

/* The position of `memory` in the list, to which it is added if need be. If the list has its `most`
 * already, that is returned. */
static size_t find_or_add(cl_mem *list, size_t *count, size_t most, cl_mem memory)
{
    size_t at = 0;
    while (at < *count && list[at] != memory)
        at++;
    if (at == *count && at < most)
        list[(*count)++] = memory;
    return at;
}

/* Takes as many columns from `first` as one launch can reach, and lists their allocations. */
static struct matrix_shape plan_launch(const struct matrix *matrix, size_t first,
                                       cl_mem memories[MOST_MEMORIES])
{
    size_t end = first, used = 0;
    for (; end < matrix->count; end++) {
        const size_t at =
            find_or_add(memories, &used, MOST_MEMORIES, matrix->sources[end]->memory->buffer);
        if (at == MOST_MEMORIES)
            break;
        matrix->columns[end].memory = (uint32_t)at;
    }
    while (used < MOST_MEMORIES)
        memories[used++] = memories[0];
    const uint32_t count = (uint32_t)(end - first);
    const uint32_t fewest_tiles = (count - 1) / MOST_TILE_COLUMNS + 1;
    struct matrix_shape shape = {.rows = matrix->sources[0]->rows,
                                 .columns = (uint32_t)matrix->count,
                                 .first_column = (uint32_t)first,
                                 .end_column = (uint32_t)end,
                                 .tile_columns = (count - 1) / fewest_tiles + 1};
    shape.tiles_across = (count - 1) / shape.tile_columns + 1;
    while ((shape.tile_columns | 1) << (shape.row_shift + 1) <= TILE_SLOTS(matrix->dtype->width))
        shape.row_shift++;
    return shape;
}

static cl_int launch_all(const struct matrix *matrix, const struct gpu *gpu, cl_mem columns)
{
    cl_int status = CL_SUCCESS;
    for (size_t first = 0; !status && first < matrix->count;) {
        cl_mem memories[MOST_MEMORIES];
        const struct matrix_shape shape = plan_launch(matrix, first, memories);
        struct argument arguments[3 + MOST_MEMORIES] = {
            {sizeof shape, &shape},
            {sizeof(cl_mem), &columns},
            {sizeof(cl_mem), &matrix->result.memory->buffer}};
        for (size_t i = 0; i < MOST_MEMORIES; i++)
            arguments[3 + i] = (struct argument){sizeof(cl_mem), &memories[i]};
        status = gpu->cl->EnqueueWriteBuffer(gpu->queue, columns, CL_FALSE,
                                             first * sizeof *matrix->columns,
                                             (shape.end_column - first) * sizeof *matrix->columns,
                                             matrix->columns + first, 0, NULL, NULL);
        const size_t tiles_down = (size_t)((shape.rows - 1) >> shape.row_shift) + 1;
        const struct launch_shape groups = {matrix->group_size, tiles_down * shape.tiles_across, 1};
        if (!status)
            status = csvjet_cl_launch(gpu->cl, gpu->queue, matrix->kernel, groups, arguments,
                                      COUNT_OF(arguments));
        first = shape.end_column;
    }
    return status;
}

/* The columns come back with their misfits. */
static int queue_kernels(void *state, struct gpu *gpu, csvjet_error *error)
{
    const struct matrix *matrix = state;
    const size_t size = matrix->count * sizeof *matrix->columns;
    cl_int status;
    cl_mem columns = gpu->cl->CreateBuffer(gpu->context, CL_MEM_READ_WRITE, size, NULL, &status);
    if (!status) {
        status = launch_all(matrix, gpu, columns);
        if (!status)
            status = gpu->cl->EnqueueReadBuffer(gpu->queue, columns, CL_FALSE, 0, size,
                                                matrix->columns, 0, NULL, NULL);
        gpu->cl->ReleaseMemObject(columns); /* OpenCL keeps it until what is queued is done */
    }
    return status ? csvjet_cl_fail(error, gpu->name, "making a matrix", status) : 0;
}

static int fill(struct matrix *matrix, struct gpu *gpu, csvjet_error *error)
{
    const struct dtype *dtype = matrix->dtype;
    char definitions[192];
    snprintf(definitions, sizeof definitions,
             "#define ELEMENT uint%" PRIu32 "_t\n#define FRACTION_BITS %" PRIu32 "\n"
             "#define MOST_NEGATIVE %" PRIu64 "UL\n#define MOST_POSITIVE %" PRIu64 "UL\n",
             8 * dtype->width, dtype->fraction_bits, dtype->most_negative, dtype->most_positive);
    const char *lines[1 + COUNT_OF(shared_lines)] = {definitions};
    memcpy(lines + 1, shared_lines, sizeof shared_lines);
    const struct program_source source = {lines, COUNT_OF(lines), (const char *[]){"fill_matrix"},
                                          1};
    matrix->shared[matrix->shared_count++] = matrix->result.memory->buffer;
    for (size_t i = 0; i < matrix->count; i++)
        find_or_add(matrix->shared, &matrix->shared_count, SIZE_MAX,
                    matrix->sources[i]->memory->buffer);
    TRY(csvjet_gpu_kernels(gpu, source, &matrix->kernel, &matrix->group_size, error));
    const int status = csvjet_with_cuda_memory(gpu, matrix->shared, matrix->shared_count,
                                               queue_kernels, matrix, error);
    gpu->cl->ReleaseKernel(matrix->kernel);
    return status;
}

static int check_misfits(const struct matrix *matrix, csvjet_error *error)
{
    for (size_t i = 0; i < matrix->count; i++) {
        const uint32_t misfit = matrix->columns[i].misfit;
        if (misfit)
            return csvjet_matrix_misfit(field_of(matrix, i), (uint32_t)~misfit, misfit == 1,
                                        matrix->dtype, error);
    }
    return 0;
}

static int make_matrix(struct matrix *matrix, struct ArrowDeviceArray *out, csvjet_error *error)
{
    for (size_t i = 0; i < matrix->count; i++)
        TRY(describe_column(matrix, i, error));
    const struct bridge bridge = matrix->sources[0]->memory->bridge;
    const uint64_t rows = matrix->sources[0]->rows;
    struct cuda_column *result = &matrix->result;
    if (rows > SIZE_MAX / 2 / matrix->count / matrix->dtype->width)
        return fail_memory(error);
    *result = (struct cuda_column){.form = FORM_FIXED,
                                   .width = matrix->dtype->width,
                                   .rows = rows * matrix->count,
                                   .places = {NO_BUFFER, 0}};
    TRY(csvjet_cuda_allocate(bridge, (size_t)result->rows * result->width, &result->memory, error));
    if (rows)
        TRY(fill(matrix, bridge.gpu, error));
    TRY(check_misfits(matrix, error));
    return csvjet_cuda_export_alone(result, out, error);
}

int csvjet_cuda_matrix(const struct ArrowSchema *schema, const struct ArrowArray *table,
                       const size_t *columns, size_t count, const char *dtype,
                       struct ArrowDeviceArray *out, csvjet_error *error)
{
    if (!schema || !table || !table->release || !out || schema->n_children != table->n_children)
        return fail_usage(error, "expected a table on a CUDA device, its schema, and a place for "
                                 "the result");
    struct matrix matrix = {.schema = schema,
                            .table = table,
                            .chosen = columns,
                            .count = columns ? count : (size_t)table->n_children};
    TRY(csvjet_matrix_dtype(&matrix.dtype, dtype, error));
    TRY(check_matrix_columns(matrix.count, error));
    matrix.columns = calloc(matrix.count + 1, sizeof *matrix.columns);
    matrix.sources = calloc(matrix.count + 1, sizeof(const struct cuda_column *));
    matrix.shared = calloc(matrix.count + 1, sizeof(cl_mem));
    const int status = matrix.columns && matrix.sources && matrix.shared
                           ? make_matrix(&matrix, out, error)
                           : fail_memory(error);
    csvjet_cuda_release(matrix.result.memory);
    free(matrix.columns);
    free(matrix.sources);
    free(matrix.shared);
    return status;
}
