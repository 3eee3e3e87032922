/* A batch is written in place, so its size is guessed: from the worker's last chunk, or else from
 * the first run. A guess that falls short costs a move to a larger arena. */
#include <stdlib.h>
#include <string.h>

#include "device/cpu/cpu.h"

static size_t text_used(const struct cpu_worker *cpu, size_t column)
{
    const struct parsed *parsed = cpu->parsed;
    const int32_t *offsets = (const int32_t *)(parsed->arena.data + parsed->columns[column].values);
    return (size_t)offsets[parsed->rows];
}

static bool is_text_column(const struct cpu_worker *cpu, size_t column)
{
    return is_text_type(cpu->plan->columns[column].type.id);
}

struct memory_ends {
    size_t arena, passing_text;
};

/* Places one column at the ends, and moves those past it. */
static struct batch_column place_column(const struct cpu_worker *cpu, size_t column,
                                        struct memory_ends *ends)
{
    const struct column *planned = &cpu->plan->columns[column];
    size_t rows = cpu->row_capacity + ARRAY_PADDING;
    struct batch_column placed = {.validity = ends->arena};
    placed.values = placed.validity + bitmap_size(rows);
    ends->arena = placed.values + values_size(planned, rows);
    size_t *end = is_passing_text(cpu->parsed, planned->type) ? &ends->passing_text : &ends->arena;
    placed.data = *end;
    if (is_text_column(cpu, column))
        *end += align_block(cpu->columns[column].data_capacity + TEXT_PADDING);
    return placed;
}

/* Gives `parsed` new blocks, but for old ones that will do and hold no rows. False if memory ran
 * out. The passing text is not from the pool, where it would keep a slab from being used again. */
static bool take_memory(struct cpu_worker *cpu, struct memory_ends sizes, bool has_rows)
{
    struct parsed *parsed = cpu->parsed;
    if (has_rows || !parsed->arena.data || parsed->arena.size < sizes.arena)
        parsed->arena = csvjet_pool_take(cpu->pool, sizes.arena);
    if (sizes.passing_text && (has_rows || parsed->passing_text.size < sizes.passing_text)) {
        const size_t size = align_block(sizes.passing_text + sizes.passing_text / 8);
        parsed->passing_text =
            (struct block){.data = aligned_alloc(BLOCK_ALIGNMENT, size), .size = size};
    }
    return parsed->arena.data && (!sizes.passing_text || parsed->passing_text.data);
}

/* Frees the blocks of `parsed` that `kept` does not have too. */
static void free_others(struct parsed *parsed, const struct parsed *kept)
{
    if (parsed->arena.data != kept->arena.data)
        csvjet_block_free(&parsed->arena);
    if (parsed->passing_text.data != kept->passing_text.data)
        csvjet_block_free(&parsed->passing_text);
}

/* Lays the batch out for the current capacities, and copies in the rows of earlier runs. `old_rows`
 * is the previous row capacity, or 0 for a new batch. */
static void move_batch(struct cpu_worker *cpu, size_t old_rows)
{
    struct parsed *parsed = cpu->parsed, old = *parsed;
    struct memory_ends sizes = {0}, ends = {0};
    for (size_t i = 0; i < cpu->plan->column_count; i++)
        place_column(cpu, i, &sizes);
    if (!take_memory(cpu, sizes, old_rows)) {
        free_others(parsed, &old);
        *parsed = old;
        cpu->out_of_memory = true;
        return;
    }
    uint8_t *arena = parsed->arena.data;
    for (size_t i = 0; i < cpu->plan->column_count; i++) {
        const struct column *column = &cpu->plan->columns[i];
        struct batch_column from = parsed->columns[i], to = place_column(cpu, i, &ends);
        parsed->columns[i] = to;
        memset(arena + to.values, 0, sizeof(int32_t));
        if (!old_rows)
            continue;
        size_t rows = parsed->rows;
        memcpy(arena + to.validity, old.arena.data + from.validity, bitmap_size(rows));
        memcpy(arena + to.values, old.arena.data + from.values, values_size(column, rows));
        if (is_text_column(cpu, i))
            memcpy(text_memory(parsed, column->type) + to.data,
                   text_memory(&old, column->type) + from.data,
                   (size_t)((const int32_t *)(arena + to.values))[rows]);
    }
    free_others(&old, parsed);
}

/* What `needed` becomes by the end of the chunk if the rest is like the start, with a margin. */
static size_t projected(const struct cpu_worker *cpu, size_t needed)
{
    size_t rest = cursor_size(cpu->text) - cpu->indexed;
    return needed +
           MIN((size_t)(1.25 * (double)needed * (double)rest / (double)cpu->indexed), rest);
}

static void plan_first_arena(struct cpu_worker *cpu)
{
    size_t size = cursor_size(cpu->text);
    bool has_history = cpu->rows_per_byte > 0;
    const double margin = cpu->has_uneven_rows ? 1.12 : 1.03;
    cpu->row_capacity = has_history ? (size_t)(cpu->rows_per_byte * (double)size * margin) + 16 : 0;
    if (cpu->row_capacity < cpu->run.count)
        cpu->row_capacity = projected(cpu, cpu->run.count);
    size_t text_columns = 0;
    for (size_t i = 0; i < cpu->plan->column_count; i++)
        text_columns += is_text_column(cpu, i);
    for (size_t i = 0; i < cpu->plan->column_count; i++) {
        struct cpu_column *column = &cpu->columns[i];
        if (!is_text_column(cpu, i))
            continue;
        column->data_capacity = has_history ? (size_t)(column->data_per_byte * (double)size * 1.07)
                                            : projected(cpu, csvjet_cpu_column_size(cpu, i));
        /* A margin for a column that has been mostly empty and then fills up. */
        column->data_capacity += size / 32 / text_columns;
    }
}

void csvjet_cpu_reserve_rows(struct cpu_worker *cpu)
{
    size_t old_rows = cpu->row_capacity, needed = cpu->parsed->rows + cpu->run.count;
    if (needed <= old_rows)
        return;
    cpu->has_uneven_rows |= old_rows != 0;
    if (old_rows)
        cpu->row_capacity = projected(cpu, needed);
    else
        plan_first_arena(cpu);
    move_batch(cpu, old_rows);
}

void csvjet_cpu_grow_text(struct cpu_worker *cpu)
{
    for (size_t i = 0; i < cpu->plan->column_count; i++) {
        if (!is_text_column(cpu, i))
            continue;
        size_t wanted = projected(cpu, text_used(cpu, i) + csvjet_cpu_column_size(cpu, i));
        cpu->columns[i].data_capacity = MAX(cpu->columns[i].data_capacity, wanted);
    }
    move_batch(cpu, cpu->row_capacity);
}

void csvjet_cpu_remember_sizes(struct cpu_worker *cpu)
{
    if (!cpu->parsed->rows)
        return;
    /* A slowly fading maximum, so that ordinary variation causes no move. */
    const double fade = 0.995, size = (double)cpu->indexed;
    cpu->rows_per_byte = MAX(cpu->rows_per_byte * fade, cpu->parsed->rows / size);
    for (size_t i = 0; i < cpu->plan->column_count; i++)
        if (is_text_column(cpu, i))
            cpu->columns[i].data_per_byte =
                MAX(cpu->columns[i].data_per_byte * fade, (double)text_used(cpu, i) / size);
}
