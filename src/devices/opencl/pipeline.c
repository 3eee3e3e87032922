/* The order of the kernels for one chunk.
 *
 * A clean chunk waits for the device twice: for the counts that size its buffers, and at the end.
 * Its rows are taken to be its records, and compact checks that on the way. Any other chunk has its
 * rows listed first, and is shuffled again if bad values remove some of them. */
#include <stdlib.h>
#include <string.h>

#include "devices/opencl/gpu.h"

#define BUFFER(name)                                                                               \
    {                                                                                              \
        sizeof(cl_mem), &worker->buffers[BUFFER_##name]                                            \
    }
#define NUMBER(value)                                                                              \
    {                                                                                              \
        sizeof(cl_uint), &(cl_uint)                                                                \
        {                                                                                          \
            (cl_uint)(value)                                                                       \
        }                                                                                          \
    }
#define SHAPE                                                                                      \
    {                                                                                              \
        sizeof job->shape, &job->shape                                                             \
    }
#define LAUNCH(kernel, groups, lines, ...)                                                         \
    do {                                                                                           \
        const struct argument arguments[] = {__VA_ARGS__};                                         \
        _Static_assert(COUNT_OF(arguments) <= MOST_ARGUMENTS, "too many arguments");               \
        csvjet_gpu_launch(worker, kernel, groups, lines, arguments, COUNT_OF(arguments));          \
    } while (0)

enum {
    /* Enough work-groups to fill any device. */
    PLENTY_OF_GROUPS = 4096,
    MOST_TILE_ROWS = 2048
};

struct job {
    const struct plan *plan;
    size_t size, tiles;
    struct table_shape shape;
    size_t alignment; /* of everything in the arena */
};

static size_t divide_up(size_t count, size_t divisor)
{
    return (count + divisor - 1) / divisor;
}

static size_t bytes_of(size_t units)
{
    return units * ARENA_UNIT;
}

static size_t pitch_of(size_t count)
{
    return divide_up(count, 4) * 4;
}

static size_t count_tiles(const struct gpu_worker *worker, size_t size)
{
    return divide_up(size, worker->gpu->group_size * WORD_BYTES);
}

static void scan(struct gpu_worker *worker, const struct grammar *grammar, size_t size)
{
    const size_t tiles = count_tiles(worker, size), pitch = pitch_of(tiles), plain_states = 3;
    csvjet_gpu_reserve(worker, BUFFER_EFFECTS, tiles * sizeof(uint64_t));
    csvjet_gpu_reserve(worker, BUFFER_START_STATES, tiles);
    csvjet_gpu_reserve(worker, BUFFER_MASKS,
                       tiles * worker->gpu->group_size * 2 * sizeof(uint64_t));
    csvjet_gpu_reserve(worker, BUFFER_TILE_COUNTS, COUNT_KINDS * pitch * sizeof(uint32_t));
    for (int is_redo = 0; is_redo <= (tiles > 1); is_redo++) {
        if (is_redo)
            LAUNCH(KERNEL_fold_effects, 1, 1, BUFFER(EFFECTS), NUMBER(tiles),
                   NUMBER(grammar->is_plain ? plain_states : grammar->state_count),
                   BUFFER(START_STATES));
        LAUNCH(grammar->is_plain ? KERNEL_scan_plain : KERNEL_scan_general, tiles, 1, BUFFER(TEXT),
               NUMBER(size), BUFFER(GRAMMAR), BUFFER(START_STATES), NUMBER(is_redo),
               BUFFER(EFFECTS), BUFFER(MASKS), BUFFER(TILE_COUNTS), NUMBER(pitch), BUFFER(SUMMARY));
    }
    LAUNCH(KERNEL_prefix_sum, COUNT_KINDS, 1, BUFFER(TILE_COUNTS), NUMBER(tiles), NUMBER(pitch),
           BUFFER(SUMMARY), NUMBER(0));
}

size_t csvjet_gpu_find_last_cut(struct gpu_worker *worker, const struct grammar *grammar,
                                size_t size)
{
    const size_t tiles = count_tiles(worker, size);
    struct summary summary = {0};
    worker->plan.serial = 0;
    csvjet_gpu_write(worker, BUFFER_GRAMMAR, grammar, sizeof *grammar);
    csvjet_gpu_reserve(worker, BUFFER_SUMMARY, sizeof summary);
    csvjet_gpu_zero(worker, BUFFER_SUMMARY, 0, sizeof summary);
    scan(worker, grammar, size);
    LAUNCH(KERNEL_find_last_cut, tiles, 1, BUFFER(TEXT), NUMBER(size), BUFFER(MASKS),
           BUFFER(TILE_COUNTS), NUMBER(pitch_of(tiles)), BUFFER(SUMMARY));
    csvjet_gpu_read(worker, BUFFER_SUMMARY, 0, &summary, sizeof summary);
    return summary.last_cut;
}

static void compact(struct gpu_worker *worker, const struct job *job, uint32_t stride)
{
    const uint32_t *counts = worker->summary->counts;
    const size_t pitch = pitch_of(job->tiles);
    csvjet_gpu_reserve(worker, BUFFER_FIELD_ENDS, counts[COUNT_FIELDS] * sizeof(uint32_t));
    LAUNCH(KERNEL_compact_fields, job->tiles, 1, BUFFER(MASKS), BUFFER(TILE_COUNTS), NUMBER(pitch),
           NUMBER(stride), NUMBER(stride > job->plan->field_count), BUFFER(FIELD_ENDS),
           BUFFER(SUMMARY));
    if (!counts[COUNT_DROPPED])
        return;
    csvjet_gpu_reserve(worker, BUFFER_STRIPPED, job->size + TEXT_PADDING);
    LAUNCH(KERNEL_compact_text, job->tiles, 1, BUFFER(MASKS), BUFFER(TILE_COUNTS), NUMBER(pitch),
           BUFFER(TEXT), NUMBER(job->size), BUFFER(STRIPPED));
}

static void judge_records(struct gpu_worker *worker, const struct job *job)
{
    const struct plan *plan = job->plan;
    const size_t records = worker->summary->counts[COUNT_RECORDS];
    csvjet_gpu_reserve(worker, BUFFER_RECORDS, records * 2 * sizeof(uint32_t));
    csvjet_gpu_reserve(worker, BUFFER_STATUSES, records);
    LAUNCH(KERNEL_compact_records, job->tiles, 1, BUFFER(MASKS), BUFFER(TILE_COUNTS),
           NUMBER(pitch_of(job->tiles)), BUFFER(RECORDS));
    LAUNCH(KERNEL_judge_records, divide_up(records, worker->gpu->group_size), 1, BUFFER(TEXT),
           BUFFER(GRAMMAR), BUFFER(RECORDS), BUFFER(FIELD_ENDS), NUMBER(plan->field_count),
           NUMBER(plan->trailing_delimiter), NUMBER(plan->on_error == ON_ERROR_NULL),
           BUFFER(STATUSES), BUFFER(SUMMARY));
}

static void list_rows(struct gpu_worker *worker, struct job *job)
{
    const size_t records = worker->summary->counts[COUNT_RECORDS];
    const size_t groups = divide_up(records, worker->gpu->group_size), pitch = pitch_of(groups);
    csvjet_gpu_reserve(worker, BUFFER_SUMS, 2 * pitch * sizeof(uint32_t));
    csvjet_gpu_reserve(worker, BUFFER_ROWS, records * sizeof(uint32_t));
    csvjet_gpu_reserve(worker, BUFFER_FLAGGED, records * sizeof(struct flagged));
    LAUNCH(KERNEL_count_rows, groups, 1, BUFFER(STATUSES), NUMBER(records), BUFFER(SUMS),
           NUMBER(pitch));
    LAUNCH(KERNEL_prefix_sum, 2, 1, BUFFER(SUMS), NUMBER(groups), NUMBER(pitch), BUFFER(SUMMARY),
           NUMBER(offsetof(struct summary, rows) / sizeof(uint32_t)));
    LAUNCH(KERNEL_list_rows, groups, 1, BUFFER(STATUSES), NUMBER(records), BUFFER(SUMS),
           NUMBER(pitch), BUFFER(RECORDS), BUFFER(ROWS), BUFFER(FLAGGED));
    csvjet_gpu_read(worker, BUFFER_SUMMARY, 0, worker->summary, sizeof *worker->summary);
    job->shape.stride = 0;
    job->shape.rows = worker->summary->rows;
}

static void lay_out_arena(const struct gpu_worker *worker, struct job *job)
{
    struct table_shape *shape = &job->shape;
    const size_t unit = job->alignment / ARENA_UNIT;
    shape->bitmap_units = (uint32_t)(divide_up(bitmap_size(shape->rows), job->alignment) * unit);
    /* Text has one offset more than its rows. */
    shape->strip_units = (uint32_t)(divide_up(shape->rows + (size_t)1, job->alignment) * unit);
    shape->first_strip_unit = worker->plan.bitmaps * shape->bitmap_units;
    shape->first_text_unit = shape->first_strip_unit + worker->plan.strips * shape->strip_units;
}

/* Takes as many rows to a tile as nearly always fit in local memory. */
static void choose_tiles(const struct gpu_worker *worker, struct job *job)
{
    const uint32_t *counts = worker->summary->counts;
    size_t staged = job->size - counts[COUNT_DROPPED] + counts[COUNT_FIELDS] * sizeof(uint16_t);
    size_t fitting = (size_t)(0.88 * STAGE_BYTES * job->shape.rows / (double)staged);
    uint32_t rows = BITMAP_ROWS;
    while (rows * 2 <= MIN(fitting, MOST_TILE_ROWS))
        rows *= 2;
    /* Where few of the bytes are converted, copying them all would not pay. */
    job->shape.stages_tiles =
        fitting >= BITMAP_ROWS && job->plan->column_count * 6 >= job->plan->field_count;
    job->shape.tile_rows = job->shape.stages_tiles || job->plan->column_count > 32
                               ? rows
                               : (uint32_t)worker->gpu->group_size;
}

static struct argument stripped_text(const struct gpu_worker *worker)
{
    bool is_stripped = worker->summary->counts[COUNT_DROPPED];
    return (struct argument){sizeof(cl_mem),
                             &worker->buffers[is_stripped ? BUFFER_STRIPPED : BUFFER_TEXT]};
}

static void pack_text(struct gpu_worker *worker, const struct job *job)
{
    const size_t rows = job->shape.rows, columns = worker->plan.text_columns;
    const size_t groups = divide_up(rows, worker->gpu->group_size), pitch = pitch_of(groups);
    csvjet_gpu_reserve(worker, BUFFER_SUMS, columns * pitch * sizeof(uint32_t));
    csvjet_gpu_reserve(worker, BUFFER_TEXT_SIZES, columns * sizeof(uint32_t));
    LAUNCH(KERNEL_measure_text, groups, columns, SHAPE, NUMBER(columns), BUFFER(PLACEMENTS),
           BUFFER(TEXT_PLACEMENTS), BUFFER(ARENA), BUFFER(SUMS), NUMBER(pitch));
    LAUNCH(KERNEL_prefix_sum, columns, 1, BUFFER(SUMS), NUMBER(groups), NUMBER(pitch),
           BUFFER(TEXT_SIZES), NUMBER(0));
    LAUNCH(KERNEL_place_text, 1, 1, BUFFER(TEXT_SIZES), NUMBER(columns), NUMBER(job->alignment),
           BUFFER(TEXT_PLACEMENTS), BUFFER(SUMMARY));
    LAUNCH(KERNEL_pack_text, groups, columns, SHAPE, NUMBER(columns), BUFFER(PLACEMENTS),
           BUFFER(TEXT_PLACEMENTS), BUFFER(ARENA), BUFFER(SUMS), NUMBER(pitch),
           stripped_text(worker), BUFFER(SOURCES), BUFFER(SUMMARY));
}

static void shuffle(struct gpu_worker *worker, struct job *job)
{
    const struct plan *plan = job->plan;
    const size_t rows = job->shape.rows, columns = plan->column_count,
                 group = worker->gpu->group_size;
    const size_t fresh = offsetof(struct summary, has_bad_values);
    const size_t most_text = job->size - worker->summary->counts[COUNT_FIELDS];
    lay_out_arena(worker, job);
    choose_tiles(worker, job);
    const size_t deferred_bytes = columns * bytes_of(job->shape.bitmap_units),
                 tiles = divide_up(rows, job->shape.tile_rows);
    csvjet_gpu_reserve(worker, BUFFER_ARENA,
                       bytes_of(job->shape.first_text_unit) +
                           (worker->plan.text_columns
                                ? most_text + worker->plan.text_columns * job->alignment
                                : 0));
    csvjet_gpu_reserve(worker, BUFFER_DEFERRED, deferred_bytes);
    csvjet_gpu_reserve(worker, BUFFER_SOURCES, worker->plan.text_columns * rows * sizeof(uint32_t));
    if (!worker->gpu->has_ptx) {
        csvjet_gpu_zero(worker, BUFFER_ARENA, 0, bytes_of(job->shape.first_strip_unit));
        csvjet_gpu_zero(worker, BUFFER_DEFERRED, 0, deferred_bytes);
    }
    if (!job->shape.stride)
        csvjet_gpu_zero(worker, BUFFER_SUMMARY, fresh, summary_size(plan) - fresh);

    const struct argument table[] = {
        SHAPE,           stripped_text(worker), BUFFER(FIELD_ENDS),
        BUFFER(RECORDS), BUFFER(ROWS),          BUFFER(RULES),
        BUFFER(COLUMNS), BUFFER(PLACEMENTS),    BUFFER(TEXT_PLACEMENTS),
        BUFFER(ARENA),   BUFFER(DEFERRED),      BUFFER(SOURCES),
        BUFFER(SUMMARY), BUFFER(STATUSES)};
    /* A wide table has few tiles, so its columns are shared out as well. */
    size_t slices = job->shape.stages_tiles || !tiles
                        ? 1
                        : MIN(divide_up(PLENTY_OF_GROUPS, tiles), divide_up(columns, 32));
    csvjet_gpu_launch(worker, KERNEL_shuffle_common, tiles, columns ? slices : 0, table,
                      COUNT_OF(table) - 1);
    csvjet_gpu_launch(worker, KERNEL_shuffle_rest,
                      MIN(divide_up(rows, group), divide_up(4 * PLENTY_OF_GROUPS, columns + 1)),
                      columns, table, COUNT_OF(table));
    if (worker->plan.text_columns && rows)
        pack_text(worker, job);
    csvjet_gpu_read(worker, BUFFER_SUMMARY, 0, worker->summary, summary_size(plan));
}

/* The fields of every record, if the counts allow that all are rows; otherwise 0. */
static uint32_t usual_stride(const struct gpu_worker *worker, const struct plan *plan)
{
    const uint32_t *counts = worker->summary->counts;
    uint32_t stride = plan->field_count + plan->trailing_delimiter;
    bool needs_list = worker->expects_trouble || counts[COUNT_STRAY_TEXT] ||
                      (stride == 1 && plan->grammar.dialect.comment_size);
    for (size_t i = 0; i < plan->column_count; i++)
        needs_list |= plan->columns[i].watched != 0;
    return !needs_list && (uint64_t)counts[COUNT_RECORDS] * stride == counts[COUNT_FIELDS] ? stride
                                                                                           : 0;
}

static void run_kernels(struct gpu_worker *worker, struct job *job)
{
    const struct plan *plan = job->plan;
    const struct dialect *dialect = &plan->grammar.dialect;
    const struct summary *summary = worker->summary;
    csvjet_gpu_zero(worker, BUFFER_SUMMARY, 0, summary_size(plan));
    scan(worker, &plan->grammar, job->size);
    csvjet_gpu_read(worker, BUFFER_SUMMARY, 0, worker->summary, sizeof *summary);
    if (worker->status)
        return;
    job->shape = (struct table_shape){.rows = summary->counts[COUNT_RECORDS],
                                      .columns = plan->column_count,
                                      .stride = usual_stride(worker, plan),
                                      .delimiter_size = dialect->delimiter_size,
                                      .quote = dialect->quote,
                                      .escape = dialect->escape,
                                      .has_markers = summary->counts[COUNT_DROPPED] ||
                                                     dialect->escape != NO_BYTE,
                                      .check_utf8 = summary->has_invalid_utf8,
                                      .drops_bad_rows = plan->on_error != ON_ERROR_NULL};
    if (!job->shape.rows)
        return;
    compact(worker, job, job->shape.stride);
    if (job->shape.stride) {
        shuffle(worker, job);
        if (!summary->is_irregular && !summary->has_bad_values)
            return;
    }
    judge_records(worker, job);
    list_rows(worker, job);
    shuffle(worker, job);
    if (summary->has_bad_values) {
        list_rows(worker, job);
        if (job->shape.drops_bad_rows)
            shuffle(worker, job);
    }
    worker->expects_trouble = summary->flagged != 0;
}

static void report(const struct gpu_worker *worker, const struct job *job, struct parsed *parsed)
{
    const struct summary *summary = worker->summary;
    const struct column_summary *found = (const struct column_summary *)(summary + 1);
    const struct table_shape *shape = &job->shape;
    parsed->rows = shape->rows;
    parsed->line_ends = summary->counts[COUNT_LINE_ENDS];
    parsed->first_stray_text = ~summary->first_stray_text;
    parsed->sightings = (summary->has_non_ascii ? SAW_NON_ASCII : 0) |
                        (summary->counts[COUNT_EMPTY_LINES] ? SAW_EMPTY_LINE : 0);
    for (size_t i = 0; parsed->rows && i < job->plan->column_count; i++) {
        parsed->findings[i] =
            (struct findings){found[i].evidence, found[i].misfits, ~found[i].first_misfit};
        const struct placement *place = &worker->plan.placements[i];
        const size_t bitmap = bytes_of(shape->bitmap_units), validity = place->validity * bitmap;
        parsed->columns[i] = (struct batch_column){
            .validity = validity,
            .values = job->plan->columns[i].type.id == TYPE_BOOL
                          ? validity + bitmap
                          : bytes_of(shape->first_strip_unit +
                                     (size_t)place->values * shape->strip_units),
            .data = bytes_of((size_t)shape->first_text_unit + found[i].text_unit)};
    }
}

int csvjet_gpu_parse(struct gpu_worker *worker, const struct plan *plan, size_t size,
                     struct parsed *parsed, csvjet_error *error)
{
    struct job job = {.plan = plan, .size = size, .tiles = count_tiles(worker, size)};
    job.alignment = parsed->destination == TO_DEVICE ? worker->gpu->alignment : ARENA_UNIT;
    csvjet_gpu_send_plan(worker, plan);
    TRY(csvjet_gpu_check(worker, error));
    run_kernels(worker, &job);
    TRY(csvjet_gpu_check(worker, error));
    report(worker, &job, parsed);
    worker->arena_size =
        bytes_of(job.shape.first_text_unit) + (size_t)worker->summary->text_units * ARENA_UNIT;

    size_t flagged =
        MIN(worker->summary->flagged, plan->on_error == ON_ERROR_FAIL ? 1 : UINT32_MAX);
    if (!csvjet_grow(&parsed->flagged, &parsed->flagged_capacity, flagged, sizeof *parsed->flagged))
        return fail_memory(error);
    csvjet_gpu_read(worker, BUFFER_FLAGGED, 0, parsed->flagged, flagged * sizeof *parsed->flagged);
    parsed->flagged_count = flagged;
    return csvjet_gpu_check(worker, error);
}
