/* The life of a join: gathering its build side, and the rounds that follow the probe side.
 *
 * If the table would not fit, both sides are stored and then split by a hash of their keys, again
 * and again until each part's table fits. Half of the memory is for a table, and a quarter for the
 * stored rows of each side. */
#include <stdlib.h>

#include "query/join/state.h"

enum {
    FEWEST_PARTITIONS = 8
};

static int next_build_parcel(struct producer *producer, struct parcel *parcel, bool *exists,
                             csvjet_error *error)
{
    (void)error;
    *exists =
        parcel->number * BUILD_ROWS_A_PARCEL < ((struct join *)producer)->built.table.row_count;
    return 0;
}

/* The parcel's number says which rows it stands for. A feeder passes on only one with `vectors`. */
static int fill_build_parcel(struct producer *producer, size_t thread, struct parcel *parcel,
                             csvjet_error *error)
{
    (void)producer, (void)thread, (void)error;
    static const struct vectors none;
    parcel->vectors = &none;
    return 0;
}

struct join *csvjet_join_new(const struct join_goal *goal)
{
    struct join *join = calloc(1, sizeof *join);
    if (!join)
        return NULL;
    join->build_rows = (struct producer){.next = next_build_parcel, .fill = fill_build_parcel};
    join->goal = *goal;
    join->part.build = csvjet_row_store_new(goal->build.types, goal->build.count, goal->memory / 4);
    if (join->part.build)
        return join;
    free(join);
    return NULL;
}

static void free_part(struct join_part *part)
{
    csvjet_row_store_free(part->build);
    csvjet_row_store_free(part->probe);
    *part = (struct join_part){0};
}

static void end_part(struct join *join)
{
    free_part(&join->part);
    free(join->probe_findings);
    join->probe_findings = NULL;
    join->next_slice = 0;
}

void csvjet_join_free(struct join *join)
{
    if (!join)
        return;
    end_part(join);
    while (join->waiting_count)
        free_part(&join->waiting[--join->waiting_count]);
    free(join->waiting);
    csvjet_built_table_free(&join->built);
    free(join);
}

int csvjet_join_add(struct join *join, size_t thread, uint64_t parcel, const struct vector *columns,
                    size_t rows, csvjet_error *error)
{
    return csvjet_row_store_add(join->part.build, thread, parcel, columns, rows, error);
}

int csvjet_join_defer(struct join *join, size_t thread, uint64_t parcel,
                      const struct vector *columns, size_t rows, csvjet_error *error)
{
    return csvjet_row_store_add(join->part.probe, thread, parcel, columns, rows, error);
}

bool csvjet_join_has_spilled(const struct join *join)
{
    return join->has_spilled;
}

const struct join_table *csvjet_join_table(const struct join *join)
{
    return join->has_spilled ? NULL : &join->built.table;
}

/* ---- Tables ---------------------------------------------------------------------------------- */

/* The most that a table would take of the part's build rows from `next_slice` up to `end`. */
static uint64_t table_size(const struct join *join, size_t end)
{
    const struct row_slice *slices = csvjet_slices(join->part.build);
    const struct row_slice *first = &slices[join->next_slice];
    const struct vectors shape = {.count = join->goal.build.count, .types = join->goal.build.types};
    return (slices[end].row - first->row) * (csvjet_row_size(&shape) + INDEX_BYTES_A_ROW) +
           slices[end].text - first->text;
}

/* The slice after the last that the next table has room for. It has at least one, if any is left.
 */
static size_t end_of_next_table(const struct join *join)
{
    const size_t count = csvjet_slice_count(join->part.build);
    const struct row_slice *slices = csvjet_slices(join->part.build);
    size_t end = MIN(join->next_slice + 1, count);
    while (end < count && table_size(join, end + 1) <= join->goal.memory / 2 &&
           slices[end + 1].row - slices[join->next_slice].row <= MOST_TABLE_ROWS)
        end++;
    return end;
}

static bool fits_one_table(const struct join *join)
{
    return end_of_next_table(join) == csvjet_slice_count(join->part.build);
}

static int make_next_table(struct join *join, csvjet_error *error)
{
    const struct join_goal *goal = &join->goal;
    const size_t first = join->next_slice, end = end_of_next_table(join);
    struct crew crew;
    csvjet_run_init_crew(goal->run, &crew, goal->memory);
    int status = csvjet_fill_table(&join->built, goal, join->part.build, first, end, &crew, error);
    join->next_slice = end;
    if (!join->has_spilled)
        end_part(join);
    if (!status)
        status = csvjet_index_table(&join->built, keys_of_table(goal, &join->built.table),
                                    goal->memory, &crew, error);
    csvjet_crew_stop(&crew);
    return status;
}

int csvjet_join_build(struct join *join, csvjet_error *error)
{
    const struct join_goal *goal = &join->goal;
    TRY(csvjet_row_store_seal(join->part.build, error));
    join->build_row_count = csvjet_row_store_rows(join->part.build);
    join->has_null_key = goal->key_count && csvjet_stored_marks(join->part.build, 0);
    if (fits_one_table(join))
        return make_next_table(join, error);
    join->has_spilled = true;
    join->part.has_one_key = !goal->key_count;
    join->part.probe = csvjet_row_store_new(goal->probe.types, goal->probe.count, goal->memory / 4);
    return join->part.probe ? 0 : fail_memory(error);
}

/* ---- Rounds ---------------------------------------------------------------------------------- */

static int split_part(struct join *join, csvjet_error *error)
{
    const struct join_part *whole = &join->part;
    const uint64_t tables =
        table_size(join, csvjet_slice_count(whole->build)) / (join->goal.memory / 2 + 1) + 1;
    const size_t count = (size_t)MIN(MAX(2 * tables, FEWEST_PARTITIONS), MOST_PARTITIONS);
    if (!csvjet_grow(&join->waiting, &join->waiting_capacity, join->waiting_count + count,
                     sizeof *join->waiting))
        return fail_memory(error);
    struct join_part *parts = memset(join->waiting + join->waiting_count, 0, count * sizeof *parts);
    join->waiting_count += count;
    return csvjet_split_part(parts, count, whole, &join->goal, error);
}

static bool may_give_rows(const struct join *join)
{
    const enum join_kind kind = join->goal.kind;
    const bool has_build = csvjet_row_store_rows(join->part.build);
    const bool has_probe = csvjet_row_store_rows(join->part.probe);
    return (has_build && has_probe) || (has_build && settles_build_rows(kind)) ||
           (has_probe && settles_probe_rows(kind));
}

/* Moves on to the next part that is to be joined as it is. None is left if `part.build` is NULL. */
static int find_next_part(struct join *join, csvjet_error *error)
{
    for (;;) {
        if (join->part.build && may_give_rows(join)) {
            if (fits_one_table(join) || join->part.has_one_key)
                return 0;
            TRY(split_part(join, error));
        }
        end_part(join);
        if (!join->waiting_count)
            return 0;
        join->part = join->waiting[--join->waiting_count];
    }
}

static int start_part(struct join *join, csvjet_error *error)
{
    TRY(find_next_part(join, error));
    if (!join->part.build || fits_one_table(join) || !settles_probe_rows(join->goal.kind))
        return 0;
    join->probe_findings = calloc(csvjet_row_store_rows(join->part.probe) + 1, 1);
    return join->probe_findings ? 0 : fail_memory(error);
}

/* A key may fill any number of tables. Were each to meet all the probe rows, a join that only asks
 * whether rows have a match would take quadratic time. These two end the work once all have one. */

static bool have_all_probe_rows_matched(const struct join *join)
{
    const uint64_t rows = csvjet_row_store_rows(join->part.probe);
    uint64_t row = 0;
    while (row < rows && (join->probe_findings[row] & FOUND_MATCH))
        row++;
    return row == rows;
}

static int next_probe_parcel(struct producer *producer, struct parcel *parcel, bool *exists,
                             csvjet_error *error)
{
    struct probe_producer *self = (struct probe_producer *)producer;
    const struct join_table *table = self->table;
    TRY(self->stored->next(self->stored, parcel, exists, error));
    if (!table->skips)
        return 0;
    while (self->first_unmatched < table->row_count &&
           has_found_match(table, self->first_unmatched))
        self->first_unmatched++;
    *exists &= self->first_unmatched < table->row_count;
    return 0;
}

static int fill_probe_parcel(struct producer *producer, size_t thread, struct parcel *parcel,
                             csvjet_error *error)
{
    struct producer *stored = ((struct probe_producer *)producer)->stored;
    return stored->fill(stored, thread, parcel, error);
}

int csvjet_join_next_round(struct join *join, struct producer **producer, csvjet_error *error)
{
    *producer = NULL;
    if (join->stage == PROBING && join->built.table.findings) {
        join->stage = GIVING_BUILD_ROWS;
        *producer = &join->build_rows;
        return 0;
    }
    const bool had_table = join->built.pool;
    csvjet_built_table_free(&join->built);
    if (!join->part.build)
        return 0;
    if (!had_table)
        TRY(csvjet_row_store_seal(join->part.probe, error));
    else if (is_last_table(join))
        end_part(join);
    if (!join->next_slice)
        TRY(start_part(join, error));
    else if (gives_only_probe_rows(join->goal.kind) && have_all_probe_rows_matched(join))
        join->next_slice = csvjet_slice_count(join->part.build);
    if (!join->part.build)
        return 0;
    TRY(make_next_table(join, error));
    join->stage = PROBING;
    join->probe_rows =
        (struct probe_producer){{.next = next_probe_parcel, .fill = fill_probe_parcel},
                                csvjet_row_store_producer(join->part.probe, NULL),
                                .table = &join->built.table};
    *producer = &join->probe_rows.producer;
    return 0;
}
