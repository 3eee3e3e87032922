/* The order of the kernels for one chunk.
 *
 * The clean path assumes that every record is a good row with the same number of fields, which the
 * compact kernel checks on the way. It waits for the device only twice: for the counts that size
 * the buffers, and at the end. If the assumption fails, each record is judged and the good rows are
 * listed before they are converted. They are listed again if bad values remove some of them. */
#include <stdlib.h>
#include <string.h>

#include "device/opencl/opencl.h"
#include "device/opencl/pipeline.h"

enum {
    /* Each excerpt has to count the lines before it in its tile. With more bad records than this
     * for each tile, the device sends only their positions, and the host reads the text again. */
    MOST_EXCERPTS_A_TILE = 16
};

static void compact(struct gpu_worker *worker, const struct parse_job *job, uint32_t stride)
{
    const uint32_t *counts = worker->summary->counts;
    const size_t pitch = job->pitch;
    csvjet_gpu_reserve(worker, BUFFER_FIELD_ENDS, counts[COUNT_FIELDS] * sizeof(uint32_t));
    LAUNCH(KERNEL_compact_fields, job->tiles, 1, BUFFER(MASKS), BUFFER(TILE_COUNTS), NUMBER(pitch),
           NUMBER(stride), NUMBER(stride > job->plan->field_count), BUFFER(FIELD_ENDS),
           BUFFER(SUMMARY));
    if (!counts[COUNT_DROPPED])
        return;
    csvjet_gpu_reserve(worker, BUFFER_STRIPPED, job->size + TEXT_PADDING);
    LAUNCH(KERNEL_compact_text, job->tiles, 1, BUFFER(MASKS), BUFFER(TILE_COUNTS), NUMBER(pitch),
           TEXT_IN(BUFFER_TEXT), NUMBER(job->size), BUFFER(STRIPPED));
    const struct dialect *dialect = &job->plan->grammar.dialect;
    if (has_escape_codes(dialect))
        LAUNCH(KERNEL_decode_escapes, job->tiles, 1, BUFFER(MASKS), BUFFER(TILE_COUNTS),
               NUMBER(pitch), TEXT_IN(BUFFER_TEXT), NUMBER(dialect->database), BUFFER(STRIPPED),
               BUFFER(SUMMARY));
}

static void judge_records(struct gpu_worker *worker, const struct parse_job *job)
{
    const struct parse_plan *plan = job->plan;
    const size_t records = worker->summary->counts[COUNT_RECORDS];
    csvjet_gpu_reserve(worker, BUFFER_RECORDS, records * 2 * sizeof(uint32_t));
    csvjet_gpu_reserve(worker, BUFFER_STATUSES, records);
    LAUNCH(KERNEL_compact_records, job->tiles, 1, BUFFER(MASKS), BUFFER(TILE_COUNTS),
           NUMBER(job->pitch), BUFFER(RECORDS));
    LAUNCH(KERNEL_judge_records, divide_up(records, worker->gpu->group_size), 1,
           TEXT_IN(BUFFER_TEXT), BUFFER(GRAMMAR), BUFFER(RECORDS), BUFFER(FIELD_ENDS),
           NUMBER(plan->field_count), NUMBER(plan->trailing_delimiter),
           NUMBER(plan->on_error == ON_ERROR_NULL), BUFFER(INVALID), BUFFER(TILE_COUNTS),
           NUMBER(job->pitch), NUMBER(job->tiles), BUFFER(STATUSES), BUFFER(SUMMARY));
}

static void list_rows(struct gpu_worker *worker, struct parse_job *job)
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

/* The number of fields in each record, if the scan's counts allow the clean path; otherwise 0. */
static uint32_t usual_stride(const struct gpu_worker *worker, const struct parse_plan *plan)
{
    const uint32_t *counts = worker->summary->counts;
    uint32_t stride = plan->field_count + plan->trailing_delimiter;
    bool needs_list = worker->expects_trouble || may_have_flaws(worker->summary) ||
                      (stride == 1 && plan->grammar.dialect.comment_size);
    for (size_t i = 0; i < plan->column_count; i++)
        needs_list |= plan->columns[i].watched != 0;
    return !needs_list && (uint64_t)counts[COUNT_RECORDS] * stride == counts[COUNT_FIELDS] ? stride
                                                                                           : 0;
}

static void read_findings(struct gpu_worker *worker, const struct parse_job *job)
{
    csvjet_gpu_read(worker, BUFFER_SUMMARY, 0, worker->summary, summary_size(job->plan));
}

/* Whether the chunk added to what is known about types. A rejected row must not affect the types,
 * and evidence is not kept by row, so such a chunk has to be converted again without its bad
 * rows. */
static bool showed_anything_new(const struct gpu_worker *worker, const struct parse_plan *plan)
{
    const struct column_summary *found = (const struct column_summary *)(worker->summary + 1);
    for (size_t i = 0; i < plan->column_count; i++)
        if (found[i].misfits || csvjet_is_news(plan, i, evidence_in(&found[i])))
            return true;
    return false;
}

static void settle_bad_values(struct gpu_worker *worker, struct parse_job *job)
{
    const struct table_shape draft = job->shape;
    const bool gathers = draft.drops_bad_rows && !showed_anything_new(worker, job->plan);
    if (gathers)
        csvjet_gpu_keep_draft(worker, job);
    list_rows(worker, job);
    if (gathers)
        csvjet_gpu_gather(worker, job, draft);
    else if (draft.drops_bad_rows)
        csvjet_gpu_shuffle(worker, job);
}

static bool has_too_many_records(const struct gpu_worker *worker, const struct parse_job *job)
{
    const size_t records = worker->summary->counts[COUNT_RECORDS];
    return is_mostly_filling(job->plan, records, job->size) ||
           records > csvjet_opencl_most_rows(&worker->worker, job->plan, job->size);
}

static void run_kernels(struct gpu_worker *worker, struct parse_job *job)
{
    const struct parse_plan *plan = job->plan;
    const struct dialect *dialect = &plan->grammar.dialect;
    const struct summary *summary = worker->summary;
    csvjet_gpu_scan(worker, job);
    job->is_refused = !worker->status && job->may_refuse && has_too_many_records(worker, job);
    if (worker->status || job->is_refused)
        return;
    job->shape = (struct table_shape){
        .rows = summary->counts[COUNT_RECORDS],
        .columns = plan->column_count,
        .stride = usual_stride(worker, plan),
        .delimiter_size = dialect->delimiter_size,
        .quote = dialect->quote,
        .escape = unquoted_escape(dialect),
        .has_markers = summary->counts[COUNT_DROPPED] || dialect->escape != NO_BYTE,
        .check_utf8 = summary->has_invalid_utf8 ||
                      (summary->has_non_ascii && plan->grammar.custom.cuts_characters),
        .drops_bad_rows = plan->on_error != ON_ERROR_NULL,
        .is_dump = dialect->database != NO_DATABASE,
        .keeps_empty_text = keeps_empty_text(&plan->rules)};
    if (!job->shape.rows)
        return;
    compact(worker, job, job->shape.stride);
    csvjet_gpu_find_invalid_tiles(worker, job);
    if (job->shape.stride) {
        csvjet_gpu_shuffle(worker, job);
        csvjet_gpu_pack_text(worker, job);
        read_findings(worker, job);
        if (!summary->is_irregular && (!summary->has_bad_values || summary->needs_cpu))
            return;
    }
    judge_records(worker, job);
    list_rows(worker, job);
    if (summary->needs_cpu)
        return;
    csvjet_gpu_shuffle(worker, job);
    read_findings(worker, job);
    if (summary->has_bad_values)
        settle_bad_values(worker, job);
    csvjet_gpu_pack_text(worker, job);
    read_findings(worker, job);
    worker->expects_trouble = summary->flagged != 0;
}

static void report(const struct gpu_worker *worker, const struct parse_job *job,
                   struct parsed *parsed)
{
    const struct summary *summary = worker->summary;
    const struct column_summary *found = (const struct column_summary *)(summary + 1);
    const struct table_shape *shape = &job->shape;
    parsed->rows = shape->rows;
    parsed->line_ends = summary->counts[COUNT_LINE_ENDS];
    /* Kernels store first positions complemented, so that the summary's initial 0 means NOWHERE. */
    parsed->first_stray_text = ~summary->first_stray_text;
    parsed->sightings = (summary->has_non_ascii ? SAW_NON_ASCII : 0) |
                        (summary->has_dump_escapes ? SAW_DUMP_ESCAPES : 0) |
                        (summary->counts[COUNT_EMPTY_LINES] ? SAW_EMPTY_LINE : 0);
    const struct fixed_placement *fixed = worker->plan.fixed_placements;
    for (size_t i = 0; parsed->rows && i < job->plan->column_count; i++) {
        parsed->findings[i] =
            (struct findings){evidence_in(&found[i]), found[i].misfits, ~found[i].first_misfit};
        const struct placement *place = &worker->plan.placements[i];
        const size_t bitmap = bytes_of(shape->bitmap_units), validity = place->validity * bitmap;
        const size_t strip =
            job->plan->columns[i].type.id == TYPE_FIXED ? fixed++->values : place->values;
        parsed->columns[i] = (struct batch_column){
            .validity = validity,
            .values = job->plan->columns[i].type.id == TYPE_BOOL
                          ? validity + bitmap
                          : bytes_of(shape->first_strip_unit + strip * shape->strip_units),
            .data = bytes_of((size_t)shape->first_text_unit + found[i].text_unit)};
    }
}

static void read_excerpts(struct gpu_worker *worker, const struct parse_job *job,
                          struct parsed *parsed)
{
    const size_t count = parsed->flagged_count, heads = count * sizeof(struct excerpt);
    const size_t usual_size = job->size / worker->summary->counts[COUNT_RECORDS] + 1;
    const size_t room =
        MIN(count * MIN(2 * usual_size, LONGEST_EXCERPT) + LONGEST_EXCERPT, job->size);
    struct excerpt *excerpts =
        csvjet_gpu_reserve_pinned(worker, &worker->excerpt_memory, heads + room);
    csvjet_gpu_reserve(worker, BUFFER_EXCERPTS, heads + room);
    LAUNCH(KERNEL_excerpt_flagged, divide_up(count, worker->gpu->group_size), 1,
           TEXT_IN(BUFFER_TEXT), BUFFER(GRAMMAR), BUFFER(RECORDS), BUFFER(TILE_COUNTS),
           NUMBER(job->pitch), BUFFER(FLAGGED), NUMBER(count), BUFFER(EXCERPTS), NUMBER(room),
           BUFFER(SUMMARY));
    csvjet_gpu_read(worker, BUFFER_EXCERPTS, 0, excerpts, heads + room);
    bool has_all = !worker->status;
    for (size_t i = 0; !worker->status && i < count; i++) {
        parsed->flagged[i] = excerpts[i].record;
        has_all &= excerpts[i].size != 0;
    }
    parsed->excerpts = has_all ? excerpts : NULL;
}

int csvjet_gpu_parse(struct gpu_worker *worker, const struct parse_plan *plan, size_t size,
                     struct parsed *parsed, csvjet_error *error)
{
    struct parse_job job = {.plan = plan,
                            .size = size,
                            .tiles = count_tiles(worker, size),
                            .may_refuse = parsed->may_refuse};
    job.alignment = parsed->destination == TO_DEVICE ? worker->gpu->alignment : ARENA_UNIT;
    csvjet_gpu_send_plan(worker, plan);
    TRY(csvjet_gpu_check(worker, error));
    run_kernels(worker, &job);
    if (!worker->status && worker->summary->long_tiles) {
        csvjet_gpu_pack_long_text(worker, &job);
        read_findings(worker, &job); /* only to wait */
    }
    TRY(csvjet_gpu_check(worker, error));
    parsed->is_refused = job.is_refused || (job.may_refuse && plan->on_error != ON_ERROR_FAIL &&
                                            worker->summary->flagged > MOST_FLAGGED);
    parsed->needs_cpu = worker->summary->needs_cpu;
    if (parsed->is_refused || parsed->needs_cpu)
        return 0;
    report(worker, &job, parsed);
    worker->arena_size =
        bytes_of(job.shape.first_text_unit) + (size_t)worker->summary->text_units * ARENA_UNIT;

    parsed->flagged_count =
        MIN(worker->summary->flagged, plan->on_error == ON_ERROR_FAIL ? 1 : UINT32_MAX);
    if (!csvjet_grow(&parsed->flagged, &parsed->flagged_capacity, parsed->flagged_count,
                     sizeof *parsed->flagged))
        return fail_memory(error);
    parsed->excerpts = NULL;
    if (parsed->flagged_count > MOST_EXCERPTS_A_TILE * job.tiles)
        csvjet_gpu_read(worker, BUFFER_FLAGGED, 0, parsed->flagged,
                        parsed->flagged_count * sizeof *parsed->flagged);
    else if (parsed->flagged_count)
        read_excerpts(worker, &job, parsed);
    return csvjet_gpu_check(worker, error);
}
