/* Uploads a parse plan, in the form that the kernels read. */
#include <stdlib.h>
#include <string.h>

#include "device/opencl/gpu.h"

static void number_as_text(struct sent_plan *sent, const struct parse_plan *plan, uint32_t column,
                           uint32_t number)
{
    const struct column *own = &plan->columns[column];
    /* The kernels defer no null, so an empty field that they ask about is a dump's empty text. */
    sent->text_placements[column].deferred_sizes =
        csvjet_deferred_sizes(plan, own, false, 1) | (own->families || own->is_bytea);
    sent->text_placements[column].number = number;
    sent->text_placements[number].column = column;
}

/* The kernels have fewer fast paths than the CPU, and theirs do not look for null tokens. */
static uint8_t fast_path_on_device(const struct column *column)
{
    const uint8_t path = column->fast_path;
    return path == FAST_OTHER_NUMBER || path == FAST_OTHER_TIME || path == FAST_BOOL ||
                   column->tokens_like_values
               ? FAST_NONE
               : path;
}

static void place_columns(struct sent_plan *sent, const struct parse_plan *plan)
{
    sent->strips = sent->bitmaps = sent->text_columns = sent->fixed_columns = 0;
    for (uint32_t i = 0; i < plan->column_count; i++) {
        const struct column *column = &plan->columns[i];
        sent->placements[i] = (struct placement){
            .fast_path = fast_path_on_device(column),
            .width = (uint8_t)column->width,
            .point = column->point,
            .flags = (column->point_may_group ? POINT_MAY_GROUP : 0) |
                     (column->declared ? IS_DECLARED : 0) | (column->is_bytea ? IS_BYTEA : 0) |
                     (column->type.id == TYPE_BINARY ? 0 : MUST_BE_UTF8),
            .field = column->field,
            .values = (uint32_t)sent->strips,
            .validity = sent->bitmaps};
        sent->bitmaps += column->type.id == TYPE_BOOL ? 2 : 1;
        sent->strips += column->fast_path == FAST_TEXT ? sizeof(int32_t) : column->width;
        if (column->fast_path == FAST_TEXT)
            number_as_text(sent, plan, i, sent->text_columns++);
    }
}

static void place_fixed_columns(struct sent_plan *sent, const struct parse_plan *plan)
{
    for (uint32_t i = 0; i < plan->column_count; i++) {
        struct placement *place = &sent->placements[i];
        if (place->fast_path != FAST_FIXED)
            continue;
        const uint32_t number = sent->fixed_columns++;
        sent->fixed_placements[number] = (struct fixed_placement){i, place->values};
        place->fast_path = FAST_TEXT;
        place->values = (uint32_t)(sent->strips + number * sizeof(uint32_t));
        number_as_text(sent, plan, i, sent->text_columns + number);
    }
}

static void reserve_summary(struct gpu_worker *worker, size_t size)
{
    csvjet_gpu_reserve(worker, BUFFER_SUMMARY, size);
    worker->summary = csvjet_gpu_reserve_pinned(worker, &worker->summary_memory, size);
}

void csvjet_gpu_send_grammar(struct gpu_worker *worker, const struct grammar *grammar)
{
    struct grammar *sent = &worker->plan.grammar;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): other padding only costs an upload */
    if (worker->buffers[BUFFER_GRAMMAR].memory && memcmp(sent, grammar, sizeof *sent) == 0)
        return;
    memcpy(sent, grammar, sizeof *sent);
    worker->plan.serial = 0;
    worker->cut_scan.last_cut = 0;
    reserve_summary(worker, sizeof *worker->summary);
    csvjet_gpu_write(worker, BUFFER_GRAMMAR, sent, sizeof *sent);
}

void csvjet_gpu_send_plan(struct gpu_worker *worker, const struct parse_plan *plan)
{
    struct sent_plan *sent = &worker->plan;
    const size_t count = plan->column_count;
    if (sent->serial == plan->serial)
        return;
    free(sent->placements);
    free(sent->text_placements);
    sent->placements = calloc(count + 1, sizeof *sent->placements);
    sent->text_placements =
        calloc(count + 1, sizeof *sent->text_placements + sizeof *sent->fixed_placements);
    if (!sent->placements || !sent->text_placements) {
        csvjet_gpu_note(worker, "allocating", CL_OUT_OF_HOST_MEMORY);
        return;
    }
    sent->fixed_placements = (struct fixed_placement *)(sent->text_placements + count);
    place_columns(sent, plan);
    place_fixed_columns(sent, plan);
    reserve_summary(worker, summary_size(plan));
    csvjet_gpu_send_grammar(worker, &plan->grammar);
    sent->serial = plan->serial;
    csvjet_gpu_write(worker, BUFFER_RULES, &plan->rules, sizeof plan->rules);
    csvjet_gpu_write(worker, BUFFER_COLUMNS, plan->columns, count * sizeof *plan->columns);
    csvjet_gpu_write(worker, BUFFER_PLACEMENTS, sent->placements, count * sizeof *sent->placements);
    csvjet_gpu_write(worker, BUFFER_TEXT_PLACEMENTS, sent->text_placements,
                     count * sizeof *sent->text_placements);
    if (sent->fixed_columns)
        csvjet_gpu_write(worker, BUFFER_FIXED_PLACEMENTS, sent->fixed_placements,
                         sent->fixed_columns * sizeof *sent->fixed_placements);
}
