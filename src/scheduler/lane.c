/* A lane takes one claim after another through split, a device, and export. */
#include <stdlib.h>
#include <string.h>

#include "arrow/batch.h"
#include "scheduler/lanes.h"
#include "sources/encoding.h"

static void borrow_staging(struct lane *lane)
{
    if (lane->opencl && lane->opencl->staging)
        csvjet_buffer_borrow(&lane->splitter.buffer, lane->opencl->staging,
                             lane->opencl->staging_size);
    else
        csvjet_buffer_free(&lane->splitter.buffer);
}

void csvjet_lane_start(struct lane *lane)
{
    const struct pass *pass = lane->pass;
    const struct load *load = pass->load;
    const struct settings *settings = &load->settings;
    size_t columns = load->schema.names.count + 1;
    lane->splitter = (struct splitter){.scanner = {load->stages, &lane->grammar},
                                       .max_record_size = settings->max_record_size};
    lane->cpu = csvjet_cpu_worker(load->stages, load->context->pool);
    lane->parsed.columns = calloc(columns, sizeof *lane->parsed.columns);
    lane->parsed.findings = calloc(columns, sizeof *lane->parsed.findings);
    if (!lane->cpu || !lane->parsed.columns || !lane->parsed.findings) {
        lane->status = fail_memory(&lane->error);
    } else if (lane->index < pass->policy.opencl_lanes) {
        int status =
            csvjet_opencl_worker(load->context->opencl, device_choice_of(settings), lane->index,
                                 pass->policy.opencl_claim, &lane->opencl, &lane->error);
        /* Under auto, a machine without a GPU is nothing to remark on. */
        lane->status = settings->backend == BACKEND_OPENCL ? status : 0;
        borrow_staging(lane);
    }
}

void csvjet_lane_finish(struct lane *lane)
{
    csvjet_buffer_free(&lane->splitter.buffer);
    csvjet_buffer_free(&lane->transcoded);
    if (lane->cpu)
        lane->cpu->release(lane->cpu);
    if (lane->opencl)
        lane->opencl->release(lane->opencl);
    csvjet_plan_free(&lane->plan);
    csvjet_block_free(&lane->parsed.arena);
    free(lane->parsed.columns);
    free(lane->parsed.findings);
    free(lane->parsed.flagged);
    csvjet_record_free(&lane->record);
    csvjet_text_free(&lane->scratch);
}

static int split(struct lane *lane, const struct claim *claim, csvjet_error *error)
{
    struct splitter *splitter = &lane->splitter;
    uint64_t effect = NO_EFFECT;
    if (claim->kind != CLAIM_RANGE) {
        csvjet_fold_effect(lane->pass, claim, effect, NULL);
        if (claim->kind == CLAIM_WHOLE_INPUT) {
            struct sequence sequence = {0};
            csvjet_cut_next(splitter, &sequence, (size_t)(claim->end - claim->begin), &lane->chunk);
            csvjet_sequence_close(&sequence);
        }
        return 0;
    }
    int status = csvjet_read_range(splitter, claim->begin, claim->end, &effect, error);
    uint32_t state = AT_RECORD_START;
    if (claim->begin == splitter->input->data_start)
        csvjet_fold_effect(lane->pass, claim, effect_ending_in(for_state(effect, state)), NULL);
    else
        csvjet_fold_effect(lane->pass, claim, effect, &state);
    if (!status)
        csvjet_cut_range(splitter, claim->begin, claim->end, state, effect, &lane->chunk);
    return status;
}

static int transcode_chunk(struct lane *lane, csvjet_error *error)
{
    struct chunk *chunk = &lane->chunk;
    if (!csvjet_buffer_reserve(&lane->transcoded,
                               (chunk->size + chunk->sequel_size) * WINDOWS_1252_GROWTH, 0))
        return fail_memory(error);
    uint8_t *text = lane->transcoded.data;
    size_t size = csvjet_windows_1252_to_utf8(text, chunk->text, chunk->size);
    chunk->sequel_size =
        csvjet_windows_1252_to_utf8(text + size, chunk->text + chunk->size, chunk->sequel_size);
    chunk->text = text;
    chunk->size = size;
    return size <= LARGEST_RECORD + LARGEST_CLAIM
               ? 0
               : fail_in(error, CSVJET_ERROR_DATA, lane->splitter.input->source.name,
                         "a record is too long once it is in UTF-8");
}

static int run_worker(struct lane *lane, struct worker *worker, csvjet_error *error)
{
    struct parsed *parsed = &lane->parsed;
    parsed->rows = parsed->line_ends = parsed->sightings = 0;
    parsed->wants_batch = lane->pass->goal.keeps_batches;
    parsed->flagged_count = 0;
    parsed->first_stray_text = NOWHERE;
    memset(parsed->findings, 0, lane->plan.column_count * sizeof *parsed->findings);
    return lane->chunk.size ? worker->parse(worker, &lane->plan, lane->chunk.text, lane->chunk.size,
                                            parsed, error)
                            : 0;
}

static int parse(struct lane *lane, struct result *result, csvjet_error *error)
{
    result->on_opencl = lane->opencl && !lane->opencl_failed;
    if (result->on_opencl) {
        int status = run_worker(lane, lane->opencl, error);
        if (!status || lane->pass->load->settings.backend == BACKEND_OPENCL)
            return status;
        csvjet_notice(&result->notices, (struct place){0}, "the CPU took over from a GPU: %s",
                      error->message);
        lane->opencl_failed = true;
        result->on_opencl = false;
    }
    return run_worker(lane, lane->cpu, error);
}

/* Shares what the last parse showed, if asked, and takes the newest plan. */
static int exchange_evidence(struct lane *lane, bool shares, const char **late_encoding,
                             csvjet_error *error)
{
    struct pass *pass = lane->pass;
    struct load *load = pass->load;
    pthread_mutex_lock(&pass->lock);
    bool learned = false;
    for (size_t i = 0; shares && i < lane->plan.column_count; i++)
        learned |= csvjet_schema_learn(&load->schema, table_position(&lane->plan, i),
                                       lane->parsed.findings[i].evidence);
    if (learned)
        csvjet_schema_retype(&load->schema);
    *late_encoding = lane->splitter.input->late_encoding;
    int status = csvjet_plan_update(&lane->plan, lane->splitter.input, &load->schema,
                                    &load->settings, pass->goal.on_error, error);
    pthread_mutex_unlock(&pass->lock);
    return status;
}

static bool is_windows_1252(const char *encoding)
{
    return encoding && strcmp(encoding, WINDOWS_1252) == 0;
}

/* The first parse of a chunk. While an input has been all ASCII, it is taken to be UTF-8, and the
 * first chunk that is not ASCII settles whether it is. */
static int parse_first(struct lane *lane, const struct claim *claim, struct result *result,
                       csvjet_error *error)
{
    const struct chunk *chunk = &lane->chunk;
    const char *encoding;
    TRY(exchange_evidence(lane, false, &encoding, error));
    if (!encoding && !lane->splitter.input->source.encoding) {
        TRY(parse(lane, result, error));
        const char *suggested = lane->parsed.sightings & SAW_NON_ASCII
                                    ? csvjet_encoding_of_text(chunk->text, chunk->size, false)
                                    : NULL;
        encoding = csvjet_agree_encoding(lane->pass, claim, suggested);
        if (!suggested || !is_windows_1252(encoding))
            return 0;
    }
    if (is_windows_1252(encoding) && chunk->text) {
        result->is_windows_1252 = true;
        TRY(transcode_chunk(lane, error));
    }
    return parse(lane, result, error);
}

static int work(struct lane *lane, const struct claim *claim, struct result *result,
                csvjet_error *error)
{
    const struct pass_goal *goal = &lane->pass->goal;
    if (lane->status) {
        csvjet_fold_effect(lane->pass, claim, NO_EFFECT, NULL);
        *error = lane->error;
        return lane->status;
    }
    TRY(split(lane, claim, error));
    result->end = lane->chunk.end;
    result->size = lane->chunk.input_size;
    TRY(parse_first(lane, claim, result, error));
    for (;;) {
        const char *encoding;
        result->type_version = lane->plan.type_version;
        TRY(exchange_evidence(lane, true, &encoding, error));
        if (lane->plan.type_version == result->type_version)
            break;
        TRY(parse(lane, result, error));
    }

    result->rows = lane->parsed.rows;
    result->line_ends = lane->parsed.line_ends;
    result->saw_empty_line = lane->parsed.sightings & SAW_EMPTY_LINE;
    if (goal->explains)
        TRY(csvjet_explain_chunk(lane, result, error));
    if (goal->keeps_batches && result->rows)
        TRY(csvjet_export_batch(&result->batch, &lane->plan, &lane->parsed, error));
    result->sequel = lane->chunk.sequel;
    if (result->sequel == SEQUEL_FAILURE)
        *error = lane->chunk.failure;
    return 0;
}

bool csvjet_lane_step(struct lane *lane)
{
    const struct policy *policy = &lane->pass->policy;
    size_t size = lane->opencl && !lane->opencl_failed ? policy->opencl_claim : policy->cpu_claim;
    struct claim claim;
    if (!csvjet_claim(lane, size, &claim))
        return false;
    struct result *result = &slot_of(lane->pass, claim.number)->result;
    result->input = claim.input;
    result->status = work(lane, &claim, result, &result->error);
    csvjet_publish_result(lane->pass, &claim);

    /* A long record's memory goes back at once. */
    if (!lane->splitter.buffer.is_borrowed &&
        lane->splitter.buffer.capacity > 2 * size + (4 << 20)) {
        borrow_staging(lane);
        csvjet_buffer_free(&lane->transcoded);
        csvjet_block_free(&lane->parsed.arena);
    }
    return true;
}
