/* How a builder's columns get their room. They move one allocation at a time, so that little of the
 * table is in two places at once. */
#include <stdlib.h>

#include "arrow/structs.h"
#include "device/cuda/builder.h"
#include "device/cuda/parts.h"

enum {
    /* Columns share an allocation up to a quarter of the table, within these bounds. It is freed
     * only with its last column. */
    SMALLEST_SHARED_LIMIT = 256 << 20,
    LARGEST_SHARED_LIMIT = 1 << 30,
    /* Spare room is left alone up to this much in an allocation, or a sixth of it, which is more
     * than the margin of a second forecast. */
    TOLERATED_SPARE = 16 << 20
};

struct extent {
    uint64_t rows, text_size;
};

struct flush {
    struct builder *builder;
    struct extent *needs;      /* by column, with what waits */
    struct cuda_column *moved; /* by column: where it is going */
    struct pieces pieces;
    uint64_t shared_limit;
};

static struct part waiting_part(const struct builder *builder, size_t index, size_t column)
{
    const struct builder *other = csvjet_builder_of(&builder->waiting[index]);
    return other ? csvjet_part_of_column(&other->columns[column])
                 : csvjet_part_of_batch(builder->waiting[index].children[column]);
}

static void find_needs(const struct builder *builder, struct extent *needs)
{
    for (size_t i = 0; i < builder->column_count; i++)
        needs[i] = (struct extent){builder->columns[i].rows, builder->columns[i].text_size};
    for (size_t index = 0; index < builder->waiting_count; index++) {
        for (size_t i = 0; i < builder->column_count; i++) {
            const struct part part = waiting_part(builder, index, i);
            needs[i].rows += part.rows;
            needs[i].text_size += part.text_size;
        }
    }
}

/* Lays a column out afresh in `moved`, and returns its end. Text varies more than the count of rows
 * does, above all where most of it is empty, so it gets a little more room. */
static uint64_t lay_out(const struct flush *flush, size_t column, double growth, uint64_t start)
{
    const struct cuda_column *old = &flush->builder->columns[column];
    const struct extent need = flush->needs[column];
    const uint64_t rows = MAX((uint64_t)((double)need.rows * growth), need.rows);
    uint64_t text_size = MAX((uint64_t)((double)need.text_size * growth), need.text_size);
    if (growth > 1 && old->form == FORM_TEXT)
        text_size += text_size / 64 + rows / 8;
    flush->moved[column] = csvjet_empty_column(old->form, old->width);
    return csvjet_lay_out_column(&flush->moved[column], rows, text_size, start);
}

static uint64_t room_for(const struct flush *flush, size_t first, size_t end, double growth)
{
    uint64_t size = 0;
    for (size_t i = first; i < end; i++)
        size = lay_out(flush, i, growth, size);
    return size;
}

static void append_waiting(struct flush *flush, struct cuda_column *columns, size_t first,
                           size_t end)
{
    for (size_t index = 0; index < flush->builder->waiting_count; index++) {
        flush->pieces.starts_launch = true;
        for (size_t i = first; i < end; i++)
            csvjet_append_part(&flush->pieces, &columns[i], waiting_part(flush->builder, index, i));
    }
}

/* Frees what has been copied to the new place of these columns. */
static void leave(const struct flush *flush, size_t first, size_t end)
{
    const struct builder *builder = flush->builder;
    for (size_t i = first; i < end; i++) {
        csvjet_cuda_release(builder->columns[i].memory);
        builder->columns[i] = flush->moved[i];
        for (size_t index = 0; index < builder->waiting_count; index++) {
            struct builder *other = csvjet_builder_of(&builder->waiting[index]);
            if (other) {
                csvjet_cuda_release(other->columns[i].memory);
                other->columns[i].memory = NULL;
            }
        }
    }
}

/* Moves the columns to one new allocation, and appends what waits for them. */
static int move_together(struct flush *flush, size_t first, size_t end, double growth,
                         csvjet_error *error)
{
    const struct builder *builder = flush->builder;
    struct cuda_memory *memory;
    int status =
        csvjet_cuda_allocate(builder->bridge, room_for(flush, first, end, growth), &memory, error);
    /* A forecast that was far too high must not fail a table that fits. */
    while (status && growth > 1) {
        growth = growth > 1.25 ? (1 + growth) / 2 : 1;
        status = csvjet_cuda_allocate(builder->bridge, room_for(flush, first, end, growth), &memory,
                                      error);
    }
    TRY(status);
    flush->pieces.starts_launch = true;
    for (size_t i = first; i < end; i++) {
        flush->moved[i].memory = csvjet_cuda_share(memory);
        flush->moved[i].nulls = builder->columns[i].nulls;
        if (builder->columns[i].rows || !builder->waiting_count)
            csvjet_append_part(&flush->pieces, &flush->moved[i],
                               csvjet_part_of_column(&builder->columns[i]));
    }
    csvjet_cuda_release(memory);
    append_waiting(flush, flush->moved, first, end);
    status = csvjet_pieces_run(&flush->pieces, builder->bridge.gpu, NULL, 0, error);
    leave(flush, first, end);
    return status;
}

static int move(struct flush *flush, size_t first, size_t end, double growth, csvjet_error *error)
{
    for (size_t stop; first < end; first = stop) {
        uint64_t size = lay_out(flush, first, growth, 0);
        for (stop = first + 1;
             stop < end && (size = lay_out(flush, stop, growth, size)) <= flush->shared_limit;)
            stop++;
        TRY(move_together(flush, first, stop, growth, error));
    }
    return 0;
}

/* Whether the columns of one allocation must move. */
typedef bool move_test_fn(const struct flush *flush, size_t first, size_t end);

static bool is_too_small(const struct flush *flush, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        const struct cuda_column *column = &flush->builder->columns[i];
        if (!column->memory || flush->needs[i].rows > column->row_room ||
            flush->needs[i].text_size > column->text_room)
            return true;
    }
    return false;
}

static bool is_too_large(const struct flush *flush, size_t first, size_t end)
{
    const struct cuda_column *columns = flush->builder->columns;
    const uint64_t needed = room_for(flush, first, end, 1);
    for (size_t i = first; i < end; i++)
        if (columns[i].width != flush->moved[i].width)
            return true;
    return columns[first].memory->size > needed + MAX(needed / 6, TOLERATED_SPARE);
}

static int work_allocations(struct flush *flush, move_test_fn *must_move, double growth,
                            csvjet_error *error)
{
    struct builder *builder = flush->builder;
    struct cuda_column *columns = builder->columns;
    const uint64_t quarter = room_for(flush, 0, builder->column_count, growth) / 4;
    flush->shared_limit =
        MIN(MIN(MAX(quarter + quarter / 8, SMALLEST_SHARED_LIMIT), LARGEST_SHARED_LIMIT),
            builder->bridge.gpu->largest_buffer);
    for (size_t first = 0, end; first < builder->column_count; first = end) {
        for (end = first + 1;
             end < builder->column_count && columns[end].memory == columns[first].memory;)
            end++;
        if (must_move(flush, first, end))
            TRY(move(flush, first, end, growth, error));
        else
            append_waiting(flush, columns, first, end);
    }
    return csvjet_pieces_run(&flush->pieces, builder->bridge.gpu, NULL, 0, error);
}

static int work(struct builder *builder, move_test_fn *must_move, double growth,
                csvjet_error *error)
{
    struct flush flush = {.builder = builder,
                          .needs = calloc(builder->column_count + 1, sizeof *flush.needs),
                          .moved = calloc(builder->column_count + 1, sizeof *flush.moved)};
    int status = flush.needs && flush.moved ? 0 : fail_memory(error);
    if (!status) {
        find_needs(builder, flush.needs);
        builder->forecasts += growth > 1 && is_too_small(&flush, 0, builder->column_count);
        status = work_allocations(&flush, must_move, growth, error);
    }
    csvjet_pieces_free(&flush.pieces);
    free(flush.needs);
    free(flush.moved);
    while (builder->waiting_count)
        release_array(&builder->waiting[--builder->waiting_count]);
    builder->waiting_bytes = 0;
    return status;
}

int csvjet_builder_flush(struct builder *builder, double growth, csvjet_error *error)
{
    return work(builder, is_too_small, growth, error);
}

int csvjet_builder_trim(struct builder *builder, csvjet_error *error)
{
    return work(builder, is_too_large, 1, error);
}
