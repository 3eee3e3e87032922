/* The kernels that turn a chunk's rows into columns, and the arena that they fill.
 *
 * The arena holds all the bitmaps, then all the values and offsets, and then the text. Positions in
 * it are counted in units of ARENA_UNIT bytes. A strip is the room for one byte of every row, so an
 * int64 column takes eight strips. */
#include "device/opencl/pipeline.h"

enum {
    /* Enough work-groups to fill any device. */
    PLENTY_OF_GROUPS = 4096,
    MOST_TILE_ROWS = 2048
};

/* The end of the scratch strips that hold the value sizes of fixed(n) columns. They lie where the
 * text will later go. */
static uint64_t last_unit(const struct gpu_worker *worker, const struct table_shape *shape)
{
    return shape->first_strip_unit +
           (worker->plan.strips + worker->plan.fixed_columns * sizeof(uint32_t)) *
               shape->strip_units;
}

static size_t sources_size(const struct gpu_worker *worker, const struct parse_job *job)
{
    return (worker->plan.text_columns + worker->plan.fixed_columns) * sizeof(uint32_t) *
           job->shape.rows;
}

static void lay_out_arena(struct gpu_worker *worker, struct parse_job *job)
{
    struct table_shape *shape = &job->shape;
    const size_t unit = job->alignment / ARENA_UNIT;
    shape->bitmap_units = (uint32_t)(divide_up(bitmap_size(shape->rows), job->alignment) * unit);
    /* Text has one offset more than its rows. */
    shape->strip_units = (uint32_t)(divide_up(shape->rows + (size_t)1, job->alignment) * unit);
    shape->first_strip_unit = worker->plan.bitmaps * shape->bitmap_units;
    shape->first_text_unit =
        (uint32_t)(shape->first_strip_unit + worker->plan.strips * shape->strip_units);
    /* Wide fixed columns can outgrow what the kernels address; the other half is left for text. */
    if (last_unit(worker, shape) > INT32_MAX)
        csvjet_gpu_note(worker, "allocating", CL_INVALID_BUFFER_SIZE);

    const size_t most_text = job->size - worker->summary->counts[COUNT_FIELDS];
    const size_t text_room =
        worker->plan.text_columns ? most_text + worker->plan.text_columns * job->alignment : 0;
    csvjet_gpu_reserve(
        worker, BUFFER_ARENA,
        MAX(bytes_of(shape->first_text_unit) + text_room, bytes_of(last_unit(worker, shape))));
    csvjet_gpu_reserve(worker, BUFFER_SOURCES, sources_size(worker, job));
    if (!worker->gpu->has_ptx)
        csvjet_gpu_zero(worker, BUFFER_ARENA, 0, bytes_of(shape->first_strip_unit));
}

/* Chooses the rows for each work-group: as many as nearly always fit in its local memory. */
static void choose_tiles(const struct gpu_worker *worker, struct parse_job *job)
{
    const uint32_t *counts = worker->summary->counts;
    size_t staged = job->size - counts[COUNT_DROPPED] + counts[COUNT_FIELDS] * sizeof(uint16_t);
    size_t fitting = (size_t)(0.88 * STAGE_BYTES * job->shape.rows / (double)staged);
    uint32_t rows = BITMAP_ROWS;
    while (rows * 2 <= MIN(fitting, MOST_TILE_ROWS))
        rows *= 2;
    /* If few of the fields are converted, copying a whole tile to local memory would not pay. */
    job->shape.stages_tiles =
        fitting >= BITMAP_ROWS && job->plan->column_count * 6 >= job->plan->field_count;
    job->shape.tile_rows = job->shape.stages_tiles || job->plan->column_count > 32
                               ? rows
                               : (uint32_t)worker->gpu->group_size;
}

#define STRIPPED_TEXT                                                                              \
    TEXT_IN(worker->summary->counts[COUNT_DROPPED] ? BUFFER_STRIPPED : BUFFER_TEXT)

void csvjet_gpu_find_invalid_tiles(struct gpu_worker *worker, const struct parse_job *job)
{
    const size_t size = job->size - worker->summary->counts[COUNT_DROPPED];
    const size_t tiles = count_tiles(worker, size);
    if (!job->shape.check_utf8 || size <= LONGEST_WALK)
        return;
    csvjet_gpu_reserve(worker, BUFFER_INVALID_TILES, (tiles + 1) * sizeof(uint32_t));
    LAUNCH(KERNEL_find_invalid_tiles, tiles, 1, STRIPPED_TEXT, NUMBER(size), BUFFER(INVALID_TILES));
    /* The total follows the sums. */
    LAUNCH(KERNEL_prefix_sum, 1, 1, BUFFER(INVALID_TILES), NUMBER(tiles), NUMBER(pitch_of(tiles)),
           BUFFER(INVALID_TILES), NUMBER(tiles));
}

#define PACK                                                                                       \
    SHAPE, BUFFER(PLACEMENTS), BUFFER(TEXT_PLACEMENTS), BUFFER(ARENA), STRIPPED_TEXT,              \
        BUFFER(SOURCES), BUFFER(LONG_TILES), BUFFER(SUMMARY)

void csvjet_gpu_pack_text(struct gpu_worker *worker, const struct parse_job *job)
{
    const size_t rows = job->shape.rows, columns = worker->plan.text_columns;
    const size_t groups = divide_up(rows, worker->gpu->group_size), pitch = pitch_of(groups);
    if (!rows || !columns)
        return;
    csvjet_gpu_reserve(worker, BUFFER_SUMS, columns * pitch * sizeof(uint32_t));
    csvjet_gpu_reserve(worker, BUFFER_TEXT_SIZES, columns * sizeof(uint32_t));
    LAUNCH(KERNEL_measure_text, divide_up(groups, MEASURED_TILES), columns, SHAPE, NUMBER(columns),
           BUFFER(PLACEMENTS), BUFFER(TEXT_PLACEMENTS), BUFFER(ARENA), BUFFER(SUMS), NUMBER(pitch));
    LAUNCH(KERNEL_prefix_sum, columns, 1, BUFFER(SUMS), NUMBER(groups), NUMBER(pitch),
           BUFFER(TEXT_SIZES), NUMBER(0));
    LAUNCH(KERNEL_place_text, 1, 1, BUFFER(TEXT_SIZES), NUMBER(columns), NUMBER(job->alignment),
           BUFFER(TEXT_PLACEMENTS), BUFFER(SUMMARY));
    csvjet_gpu_reserve(worker, BUFFER_LONG_TILES,
                       job->size / LONG_TILE_BYTES * 2 * sizeof(uint32_t));
    LAUNCH(KERNEL_pack_text, groups, columns, PACK, NUMBER(columns), BUFFER(SUMS), NUMBER(pitch));
}

void csvjet_gpu_pack_long_text(struct gpu_worker *worker, const struct parse_job *job)
{
    const size_t tiles = worker->summary->long_tiles;
    LAUNCH(KERNEL_pack_long_text, divide_up(PLENTY_OF_GROUPS / 4, tiles), tiles, PACK);
}

#define TABLE                                                                                      \
    SHAPE, STRIPPED_TEXT, BUFFER(FIELD_ENDS), BUFFER(RECORDS), BUFFER(ROWS), BUFFER(RULES),        \
        BUFFER(COLUMNS), BUFFER(PLACEMENTS), BUFFER(TEXT_PLACEMENTS), BUFFER(ARENA),               \
        BUFFER(DEFERRED), BUFFER(SOURCES), BUFFER(SUMMARY)

static void pack_fixed(struct gpu_worker *worker, const struct parse_job *job)
{
    if (worker->plan.fixed_columns)
        LAUNCH(KERNEL_pack_fixed, divide_up(job->shape.rows, worker->gpu->group_size),
               worker->plan.fixed_columns, TABLE, BUFFER(STATUSES), BUFFER(FIXED_PLACEMENTS),
               NUMBER(worker->plan.fixed_columns));
}

void csvjet_gpu_shuffle(struct gpu_worker *worker, struct parse_job *job)
{
    const struct parse_plan *plan = job->plan;
    const size_t rows = job->shape.rows, columns = plan->column_count,
                 group = worker->gpu->group_size;
    const size_t fresh = offsetof(struct summary, has_bad_values);
    lay_out_arena(worker, job);
    choose_tiles(worker, job);
    const size_t deferred_bytes = columns * bytes_of(job->shape.bitmap_units),
                 tiles = divide_up(rows, job->shape.tile_rows);
    csvjet_gpu_reserve(worker, BUFFER_DEFERRED, deferred_bytes);
    if (!worker->gpu->has_ptx)
        csvjet_gpu_zero(worker, BUFFER_DEFERRED, 0, deferred_bytes);
    if (!job->shape.stride)
        csvjet_gpu_zero(worker, BUFFER_SUMMARY, fresh, summary_size(plan) - fresh);

    /* A wide table has few tiles, so its columns are shared out as well. */
    size_t slices = job->shape.stages_tiles || !tiles
                        ? 1
                        : MIN(divide_up(PLENTY_OF_GROUPS, tiles), divide_up(columns, 32));
    LAUNCH(KERNEL_shuffle_common, tiles, columns ? slices : 0, TABLE);
    LAUNCH(KERNEL_shuffle_rest,
           MIN(divide_up(rows, group), divide_up(4 * PLENTY_OF_GROUPS, columns + 1)), columns,
           TABLE, BUFFER(STATUSES), BUFFER(INVALID_TILES));
    pack_fixed(worker, job);
}

void csvjet_gpu_keep_draft(struct gpu_worker *worker, const struct parse_job *job)
{
    csvjet_gpu_swap(worker, BUFFER_DRAFT, BUFFER_ARENA);
    csvjet_gpu_swap(worker, BUFFER_DRAFT_SOURCES, BUFFER_SOURCES);
    csvjet_gpu_reserve(worker, BUFFER_DRAFT_ROWS,
                       worker->summary->counts[COUNT_RECORDS] * sizeof(uint32_t));
    LAUNCH(KERNEL_number_rows, divide_up(job->shape.rows, worker->gpu->group_size), 1, BUFFER(ROWS),
           NUMBER(job->shape.rows), BUFFER(DRAFT_ROWS));
}

void csvjet_gpu_gather(struct gpu_worker *worker, struct parse_job *job, struct table_shape draft)
{
    const size_t group = worker->gpu->group_size;
    const struct argument draft_shape = {sizeof draft, &draft};
    lay_out_arena(worker, job);
    LAUNCH(KERNEL_gather_rows, divide_up(job->shape.rows, group),
           divide_up(job->shape.columns, GATHERED_COLUMNS), draft_shape, BUFFER(DRAFT), SHAPE,
           BUFFER(ARENA), BUFFER(ROWS), BUFFER(DRAFT_ROWS), BUFFER(PLACEMENTS),
           BUFFER(TEXT_PLACEMENTS), BUFFER(DRAFT_SOURCES), BUFFER(SOURCES));
    pack_fixed(worker, job);
}
