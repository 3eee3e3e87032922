#include "query/join/building.h"

#include <stdlib.h>

#include "load/budget.h"

struct table_filling {
    struct join_table *table;
    struct join_side side;
    const struct row_store *store;
    size_t first;
    atomic_bool has_failed;
    int status;
    csvjet_error error;
};

static void fill_slice(void *state, size_t index)
{
    struct table_filling *self = state;
    const struct join_table *table = self->table;
    const struct row_slice *first = csvjet_slices(self->store) + self->first;
    struct unpacking to = {self->side.types, self->side.count, table->columns,
                           .row = first[index].row - first->row,
                           .text = (uint8_t *)table->text.at + (first[index].text - first->text)};
    struct text buffer = {0};
    csvjet_error error;
    if (atomic_load(&self->has_failed))
        return;
    const size_t rows = first[index + 1].row - first[index].row;
    if (table->findings)
        memset(table->findings + to.row, 0, rows);
    if (table->skips)
        memset(table->skips + to.row, 0, rows * sizeof *table->skips);
    const int status = csvjet_unpack_slice(self->store, self->first + index, &to, &buffer, &error);
    csvjet_text_free(&buffer);
    if (status && !atomic_exchange(&self->has_failed, true)) {
        self->status = status;
        self->error = error;
    }
}

static void touch_huge_page(void *memory, size_t page)
{
    ((uint8_t *)memory)[page * HUGE_PAGE] = 0;
}

/* Threads that fill neighbouring rows would all wait for the kernel to clear the same huge page,
 * one page after another. So each page is first touched by one thread. If the crew is cancelled
 * meanwhile, its next task says so. */
struct block csvjet_take_table_memory(const struct built_table *built, size_t size,
                                      struct crew *crew)
{
    const struct block block = csvjet_pool_take(built->pool, size);
    if (block.data && size > HUGE_PAGE)
        csvjet_crew_for_each(crew, (size - 1) / HUGE_PAGE + 1, touch_huge_page, block.data, NULL);
    return block;
}

/* Cuts `size` bytes from the front of `*rest`. */
static void *cut(uint8_t **rest, size_t size)
{
    *rest += align_block(size);
    return *rest - align_block(size);
}

static bool place_columns(struct built_table *built, const struct join_goal *goal,
                          const struct row_store *store, size_t text, struct crew *crew)
{
    struct join_table *table = &built->table;
    const struct join_side side = goal->build;
    const size_t rows = table->row_count;
    size_t size = align_block(side.count * sizeof *table->columns) + align_block(text);
    size += settles_build_rows(goal->kind) ? align_block(rows) : 0;
    size += gives_only_build_rows(goal->kind) ? align_block(rows * sizeof *table->skips) : 0;
    for (size_t i = 0; i < side.count; i++)
        size += align_block(rows * value_size(side.types[i])) +
                (csvjet_stored_marks(store, i) ? align_block(rows) : 0);
    built->columns = csvjet_take_table_memory(built, size, crew);
    uint8_t *rest = built->columns.data;
    if (!rest)
        return false;
    table->columns = cut(&rest, side.count * sizeof *table->columns);
    for (size_t i = 0; i < side.count; i++) {
        table->columns[i].values = cut(&rest, rows * value_size(side.types[i]));
        table->columns[i].marks = csvjet_stored_marks(store, i) ? cut(&rest, rows) : NULL;
    }
    table->findings = settles_build_rows(goal->kind) ? cut(&rest, rows) : NULL;
    table->skips =
        gives_only_build_rows(goal->kind) ? cut(&rest, rows * sizeof *table->skips) : NULL;
    table->text = (struct cursor){rest, rest + text};
    return true;
}

int csvjet_fill_table(struct built_table *built, const struct join_goal *goal,
                      const struct row_store *store, size_t first, size_t end, struct crew *crew,
                      csvjet_error *error)
{
    const struct row_slice *slices = csvjet_slices(store);
    built->table.row_count = slices[end].row - slices[first].row;
    if (!(built->pool = csvjet_pool_new()))
        return fail_memory(error);
    csvjet_pool_limit_slabs(built->pool, memory_for_a_slab(goal->memory));
    if (!place_columns(built, goal, store, slices[end].text - slices[first].text, crew))
        return fail_memory(error);
    struct table_filling self = {&built->table, goal->build, store, .first = first};
    TRY(csvjet_crew_for_each(crew, end - first, fill_slice, &self, error));
    return status_of_task(self.status, &self.error, error);
}

void csvjet_built_table_free(struct built_table *built)
{
    csvjet_pool_close(built->pool);
    csvjet_block_free(&built->columns);
    csvjet_block_free(&built->ranks);
    csvjet_block_free(&built->starts);
    csvjet_block_free(&built->rows);
    csvjet_block_free(&built->hashes);
    *built = (struct built_table){0};
}
