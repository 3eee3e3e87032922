#include "device/opencl/compose.h"

#include <stdlib.h>
#include <string.h>

#include "device/opencl/pipeline.h"
#include "options/type_names.h"

enum {
    FILL_ALIGNMENT = 16, /* of the widest value */
    MOST_GROUPS_A_TEXT = 4096
};

int csvjet_composition_init(struct composition *batch, cl_mem arena, size_t rows, size_t columns,
                            csvjet_error *error)
{
    *batch = (struct composition){.rows = rows,
                                  .arena = arena,
                                  .computed = arena,
                                  .kept_rows = NO_PLACE,
                                  .recipe_numbers = calloc(columns + 1, sizeof(uint32_t)),
                                  .recipes = calloc(columns + 1, sizeof *batch->recipes)};
    return batch->recipe_numbers && batch->recipes ? 0 : fail_memory(error);
}

void csvjet_composition_free(struct composition *batch)
{
    csvjet_gpu_return(batch->made);
    free(batch->recipe_numbers);
    free(batch->recipes);
    csvjet_text_free(&batch->fills);
}

static enum value_kind kind_of(struct type type)
{
    return is_text_type(type.id)     ? KIND_TEXT
           : type.id == TYPE_FIXED   ? KIND_PADDED
           : type.id == TYPE_BOOL    ? KIND_BOOL
           : type.id == TYPE_FLOAT32 ? KIND_FLOAT32
                                     : KIND_NUMBER;
}

/* Sets the column's recipe number, and returns whether an earlier column has that recipe. */
static bool shares_constant(struct composition *batch, struct constant constant)
{
    const size_t known = batch->constants.count;
    const struct constant *equal = csvjet_constants_match(&batch->constants, constant);
    if (equal)
        batch->recipe_numbers[batch->column_count - 1] =
            batch->recipe_of_constant[equal - batch->constants.known];
    else if (batch->constants.count > known)
        batch->recipe_of_constant[known] = (uint32_t)batch->recipe_count;
    return equal;
}

static void add_fill(struct composition *batch, struct column_recipe *recipe,
                     const struct constant *fill)
{
    static const char zeros[FILL_ALIGNMENT];
    const bool is_text = recipe->kind >= KIND_PADDED;
    const size_t size = is_text ? fill->size : MAX(recipe->width, 1);
    recipe->fill = batch->fills.size;
    recipe->fill_size = (uint32_t)size;
    csvjet_text_append(&batch->fills, is_text ? (const void *)fill->text : fill->value, size);
    csvjet_text_append(&batch->fills, zeros, FILL_ALIGNMENT - size % FILL_ALIGNMENT);
}

void csvjet_composition_add(struct composition *batch, struct type type, struct column_recipe from,
                            const struct constant *fill)
{
    /* Its `value` tells it from a constant of empty text. */
    const struct constant nulls = {type, "", .value = {0, 1}};
    batch->recipe_numbers[batch->column_count++] = (uint32_t)batch->recipe_count;
    if (from.origin == FROM_NOWHERE && shares_constant(batch, fill ? *fill : nulls))
        return;
    struct column_recipe *recipe = &batch->recipes[batch->recipe_count++];
    *recipe = from;
    recipe->column = (uint32_t)batch->column_count - 1;
    recipe->type = type;
    recipe->kind = kind_of(type);
    recipe->width = csvjet_type_width(type);
    recipe->fill = NO_PLACE;
    recipe->fill_size = 0;
    if (fill)
        add_fill(batch, recipe, fill);
    const uint64_t most_text =
        from.text_size + (uint64_t)MAX(recipe->width, recipe->fill_size) * batch->rows;
    batch->is_for_host |=
        type.id == TYPE_STRING_VIEW || (recipe->kind >= KIND_PADDED && most_text > INT32_MAX);
}

void csvjet_composition_repeat(struct composition *batch, size_t column)
{
    batch->recipe_numbers[batch->column_count++] = batch->recipe_numbers[column];
}

/* Numbers the columns of text, and returns their count. */
static uint32_t list_text_lines(struct composition *batch)
{
    uint32_t lines = 0;
    for (uint32_t i = 0; i < batch->recipe_count; i++)
        if (batch->recipes[i].kind >= KIND_PADDED)
            batch->recipes[lines++].of_line = i;
    return lines;
}

/* Uploads the recipes, followed by their fills, from pinned memory. */
static void send_recipes(struct gpu_worker *worker, const struct composition *batch,
                         struct loan **pinned)
{
    const size_t start = align_block(batch->recipe_count * sizeof *batch->recipes);
    struct column_recipe *sent =
        csvjet_gpu_reserve_pinned(worker, pinned, start + batch->fills.size);
    if (!sent)
        return;
    for (size_t i = 0; i < batch->recipe_count; i++) {
        sent[i] = batch->recipes[i];
        sent[i].fill += sent[i].fill == NO_PLACE ? 0 : start;
    }
    if (batch->fills.size)
        memcpy((uint8_t *)sent + start, batch->fills.data, batch->fills.size);
    csvjet_gpu_write(worker, BUFFER_RECIPES, sent, start + batch->fills.size);
}

#define ORIGINS(lines)                                                                             \
    BUFFER(RECIPES), NUMBER(lines), NUMBER(batch->rows), HANDLE(batch->arena),                     \
        HANDLE(batch->computed),                                                                   \
    {                                                                                              \
        sizeof batch->kept_rows, &batch->kept_rows                                                 \
    }

static size_t groups_of(const struct gpu_worker *worker, const struct composition *batch)
{
    return divide_up(batch->rows, worker->gpu->group_size);
}

/* Makes the recipes' text sizes exact, and leaves the start of each group's text in BUFFER_SUMS. */
static void measure_text(struct gpu_worker *worker, struct composition *batch, uint32_t lines,
                         struct loan **pinned)
{
    const size_t groups = groups_of(worker, batch), pitch = pitch_of(groups);
    send_recipes(worker, batch, pinned);
    csvjet_gpu_reserve(worker, BUFFER_SUMS, lines * pitch * sizeof(uint32_t));
    csvjet_gpu_reserve(worker, BUFFER_TEXT_SIZES, lines * sizeof(uint32_t));
    LAUNCH(KERNEL_measure_composed, groups, lines, ORIGINS(lines), BUFFER(SUMS), NUMBER(pitch));
    LAUNCH(KERNEL_prefix_sum, lines, 1, BUFFER(SUMS), NUMBER(groups), NUMBER(pitch),
           BUFFER(TEXT_SIZES), NUMBER(0));
    if (worker->status)
        return;
    uint32_t *sizes = (uint32_t *)(*pinned)->host;
    csvjet_gpu_read(worker, BUFFER_TEXT_SIZES, 0, sizes, lines * sizeof *sizes);
    for (uint32_t line = 0; line < lines; line++)
        batch->recipes[batch->recipes[line].of_line].text_size = sizes[line];
}

/* Even an empty buffer takes some room, since OpenCL has no empty sub-buffers. */
static uint64_t take_room(const struct gpu *gpu, uint64_t *end, size_t size)
{
    const uint64_t start = *end;
    *end += gpu_aligned(gpu, align_block(MAX(size, 1)));
    return start;
}

/* Places the bitmaps first, up to `*bitmaps_end`. Returns the size of the arena. */
static uint64_t lay_out(const struct gpu *gpu, struct composition *batch, uint64_t *bitmaps_end)
{
    struct column_recipe *first = batch->recipes, *last = first + batch->recipe_count;
    uint64_t end = 0;
    for (struct column_recipe *recipe = first; recipe < last; recipe++) {
        recipe->to_validity = take_room(gpu, &end, bitmap_size(batch->rows));
        if (recipe->kind == KIND_BOOL)
            recipe->to_values = take_room(gpu, &end, bitmap_size(batch->rows));
    }
    *bitmaps_end = end;
    for (struct column_recipe *recipe = first; recipe < last; recipe++) {
        const struct column column = {.type = recipe->type, .width = recipe->width};
        if (recipe->kind != KIND_BOOL)
            recipe->to_values = take_room(gpu, &end, values_size(&column, batch->rows));
        recipe->to_data =
            recipe->kind == KIND_TEXT ? take_room(gpu, &end, recipe->text_size) : recipe->to_values;
    }
    return end;
}

static void write_columns(struct gpu_worker *worker, const struct composition *batch,
                          uint32_t lines, uint64_t bitmaps_end)
{
    const struct cl_api *cl = worker->gpu->cl;
    const size_t groups = groups_of(worker, batch);
    const cl_uint zero = 0;
    size_t longest = 0;
    for (uint32_t line = 0; line < lines; line++)
        longest = MAX(longest, batch->recipes[batch->recipes[line].of_line].text_size);
    if (!worker->status && !worker->gpu->has_ptx && bitmaps_end)
        csvjet_gpu_note(worker, "clearing memory",
                        cl->EnqueueFillBuffer(worker->queue, batch->made->buffer, &zero,
                                              sizeof zero, 0, bitmaps_end, 0, NULL, NULL));
    LAUNCH(KERNEL_compose_values, groups, batch->recipe_count, ORIGINS(batch->recipe_count),
           HANDLE(batch->made->buffer));
    if (lines) {
        const size_t shares = divide_up(longest, COMPOSED_WORDS * sizeof(uint64_t));
        LAUNCH(KERNEL_compose_offsets, groups, lines, ORIGINS(lines), HANDLE(batch->made->buffer),
               BUFFER(SUMS), NUMBER(pitch_of(groups)));
        LAUNCH(
            KERNEL_compose_text,
            MIN(divide_up(shares, worker->gpu->group_size), divide_up(MOST_GROUPS_A_TEXT, lines)),
            lines, ORIGINS(lines), HANDLE(batch->made->buffer));
    }
    csvjet_gpu_note(worker, "composing a batch", cl->Finish(worker->queue));
}

static void describe_result(struct composition *batch)
{
    batch->arena = batch->made->buffer;
    for (size_t i = 0; i < batch->recipe_count; i++) {
        struct column_recipe *recipe = &batch->recipes[i];
        recipe->origin = FROM_ARENA;
        recipe->validity = recipe->to_validity;
        recipe->values = recipe->to_values;
        recipe->data = recipe->to_data;
    }
}

int csvjet_gpu_compose(struct gpu_worker *worker, struct composition *batch, csvjet_error *error)
{
    if (batch->is_for_host)
        return 0;
    if (batch->fills.failed)
        return fail_memory(error);
    struct loan *pinned = NULL;
    const uint32_t lines = list_text_lines(batch);
    if (lines)
        measure_text(worker, batch, lines, &pinned);
    uint64_t bitmaps_end;
    const uint64_t size = lay_out(worker->gpu, batch, &bitmaps_end);
    batch->is_for_host = size > worker->gpu->largest_buffer;
    if (!worker->status && !batch->is_for_host) {
        cl_int status;
        batch->made = csvjet_gpu_borrow(worker->gpu, (size_t)size, false, &status);
        csvjet_gpu_note(worker, "allocating", status);
    }
    if (batch->made) {
        send_recipes(worker, batch, &pinned);
        write_columns(worker, batch, lines, bitmaps_end);
        describe_result(batch);
    }
    csvjet_spent(worker->timeline, DOING_KERNELS);
    const int status = csvjet_gpu_check(worker, error);
    csvjet_gpu_return(pinned);
    return status;
}
