/* Takes one chunk through a chain's kernels. */
#include <stdlib.h>

#include "query/opencl/lane.h"
#include "query/opencl/selection.h"
#include "query/opencl/tables.h"

enum {
    /* The host has quicker ways with a key that has more pairs, and can be cancelled. */
    MOST_PAIRS_A_ROW = 1024,
    /* A chunk's result is held whole, which bounds how far a join may multiply its rows. */
    MOST_ITEMS_A_ROW = 8,
    ITEMS_ALWAYS_ALLOWED = 1 << 20,
    OUTPUTS_IN_MEMORY = 16,
    BYTES_ALWAYS_ALLOWED = 4 << 20
};

#define TOO_MANY_PAIRS "joins that give a row many pairs"
#define TOO_LARGE "chunks whose result is too large for the device"

static void place_nodes(struct device_lane *lane, const struct composition *input)
{
    const struct device_chain *chain = &lane->share->chain;
    const struct query *query = chain->query;
    const struct query_step *first = chain->steps->step;
    const size_t size = query->node_count * sizeof(struct node_place);
    const struct loan *pinned = csvjet_lane_reserve(lane, PINNED_PLACES, size);
    if (!pinned)
        return;
    struct node_place *places = (struct node_place *)pinned->host;
    for (uint32_t i = 0; i < query->node_count; i++) {
        const struct column_recipe *column =
            is_input(query, first, i) ? recipe_of(input, first->input_of_node[i]) : NULL;
        places[i] =
            column
                ? (struct node_place){column->validity, column->values, column->data, column->width}
                : (struct node_place){.values = query->nodes[i].a, .size = query->nodes[i].b};
    }
    csvjet_lane_upload(lane, PLACES, places, size);
}

/* Waits for the report. Returns why the host must run the chunk, or NULL; after a failure, which
 * the worker has noted, the report is empty. */
static const char *fetch_report(struct device_lane *lane, struct query_report *report)
{
    const struct query_report *fetched =
        csvjet_lane_download(lane, REPORT, PINNED_REPORT, sizeof *report);
    *report = fetched ? *fetched : (struct query_report){0};
    lane->has_too_many_pairs = report->faults & FAULT_TOO_MANY_PAIRS;
    return lane->has_too_many_pairs          ? TOO_MANY_PAIRS
           : report->faults & FAULT_IN_A_ROW ? "chunks in which a value fails"
           : report->faults                  ? TOO_LARGE
                                             : NULL;
}

#define SOURCE_ARGUMENTS                                                                           \
    {sizeof(cl_mem), &input->arena}, MEMORY(CONSTANTS), MEMORY(PLACES),                            \
        BUFFER(lane->share->joins), MEMORY(FINDINGS), MEMORY(ITEMS), NUMBER(rows), MEMORY(REPORT)

/* This and the next return why the host must run the chunk, or NULL. */
static const char *list_items(struct device_lane *lane, const struct composition *input,
                              uint32_t *items)
{
    const uint32_t rows = (uint32_t)input->rows, groups = work_groups_for(lane, rows), no = false,
                   yes = true;
    const uint32_t budget =
        MIN(MOST_PAIRS_A_ROW, UINT32_MAX / rows - 1); /* so the count has 32 bits */
    struct query_report report;
    csvjet_lane_reserve(lane, STARTS, rows * sizeof(uint32_t));
#define MATCH_ARGUMENTS SOURCE_ARGUMENTS, MEMORY(STARTS), MEMORY(SUMS), NUMBER(budget)
    LAUNCH(MATCH_ROWS, groups, MATCH_ARGUMENTS, NUMBER(no));
    csvjet_lane_sum(lane, groups, 1, offsetof(struct query_report, matches));
    const char *obstacle = fetch_report(lane, &report);
    const uint64_t size =
        (uint64_t)report.matches * (1 + lane->share->chain.probe_count) * sizeof(uint32_t);
    *items = report.matches;
    if (obstacle || !report.matches)
        return obstacle;
    if (report.matches > MAX((uint64_t)rows * MOST_ITEMS_A_ROW, ITEMS_ALWAYS_ALLOWED))
        return TOO_MANY_PAIRS;
    if (size > lane->share->gpu->largest_buffer)
        return TOO_LARGE;
    csvjet_lane_reserve(lane, ITEMS, (size_t)size);
    LAUNCH(MATCH_ROWS, groups, MATCH_ARGUMENTS, NUMBER(yes));
    return NULL;
}

/* Fills OUTPUT from that many items, and sets the counts of its rows and text. */
static const char *make_output(struct device_lane *lane, const struct composition *input,
                               uint32_t rows)
{
    const struct device_chain *chain = &lane->share->chain;
    const size_t largest = lane->share->gpu->largest_buffer;
    const uint32_t groups = work_groups_for(lane, rows), pitch = pitch_for(groups);
    struct query_report report;
    if (chain->groups) {
        const size_t spans = (groups + SPAN_ROUNDS - 1) / SPAN_ROUNDS,
                     folds = chain->output_count - last_step(chain)->layout.key_count,
                     size = spans * lane->group_size * folds * sizeof(struct partial);
        if (size > largest)
            return TOO_LARGE;
        csvjet_lane_reserve(lane, PICKS, rows * sizeof(uint16_t));
        csvjet_lane_reserve(lane, PARTIALS, size);
        LAUNCH(AGGREGATE_ROWS, spans, SOURCE_ARGUMENTS, MEMORY(PICKS), MEMORY(PARTIALS));
    }
    csvjet_lane_reserve(lane, SUMS, 2 * sizeof(uint32_t) * pitch);
#define EMIT_ARGUMENTS                                                                             \
    SOURCE_ARGUMENTS, MEMORY(PICKS), MEMORY(PARTIALS), MEMORY(SUMS), NUMBER(pitch)
    LAUNCH(COUNT_OUTPUT, groups, EMIT_ARGUMENTS);
    csvjet_lane_sum(lane, groups, 2, offsetof(struct query_report, rows));
    const char *obstacle = fetch_report(lane, &report);
    const uint64_t size = csvjet_columns_size(chain, report.rows) + report.text_size;
    /* Only a join can make an output far larger than its chunk. */
    const uint64_t allowed =
        chain->probe_count
            ? MAX(lane->pipeline->goal.plan->memory / OUTPUTS_IN_MEMORY, BYTES_ALWAYS_ALLOWED)
            : largest;
    if (obstacle || !report.rows || size > MIN(largest, allowed))
        return obstacle || !report.rows ? obstacle : TOO_LARGE;
    csvjet_lane_reserve(lane, OUTPUT, (size_t)size);
    LAUNCH(EMIT_OUTPUT, groups, EMIT_ARGUMENTS, NUMBER(report.rows), MEMORY(OUTPUT));
    lane->rows.rows = report.rows;
    lane->text_size = report.text_size;
    return NULL;
}

static const char *run_kernels(struct device_lane *lane, const struct composition *input)
{
    const struct device_chain *chain = &lane->share->chain;
    uint32_t items = (uint32_t)input->rows;
    if (input->is_for_host)
        return "inputs whose columns only the host completes";
    place_nodes(lane, input);
    csvjet_lane_fill(lane, REPORT, 0, sizeof(struct query_report));
    if (chain->probe_count) {
        /* SUMS must not move between the two parts, while the first may still be running. */
        const uint64_t most = MAX((uint64_t)items * MOST_ITEMS_A_ROW, ITEMS_ALWAYS_ALLOWED);
        csvjet_lane_reserve(lane, SUMS,
                            2 * sizeof(uint32_t) * pitch_for(work_groups_for(lane, (size_t)most)));
    }
    const char *obstacle = chain->probe_count ? list_items(lane, input, &items) : NULL;
    return obstacle || !items ? obstacle : make_output(lane, input, items);
}

static int give_output(struct device_lane *lane, const struct composition *input,
                       struct device_answer *answer, csvjet_error *error)
{
    const struct device_chain *chain = &lane->share->chain;
    const size_t rows = lane->rows.rows, size = (size_t)csvjet_columns_size(chain, rows);
    if (chain->is_selection) {
        const struct selected selected = {lane->memory[OUTPUT]->buffer, rows, lane->text_size};
        TRY(csvjet_selection_export(lane->worker, chain, input, selected, &answer->batch, error));
        answer->is_for_host = !answer->batch.release;
        return 0;
    }
    if (csvjet_groups_can_keep(lane) || csvjet_output_can_wait(lane)) {
        /* The input's memory may go to another lane once this call returns. */
        csvjet_gpu_note(lane->worker, "waiting for results",
                        lane->share->gpu->cl->Finish(lane->worker->queue));
        lane->keeps_output = true;
        return csvjet_gpu_check(lane->worker, error);
    }
    uint8_t *output = csvjet_lane_download(lane, OUTPUT, PINNED_OUTPUT, size + lane->text_size);
    csvjet_spent(lane->worker->timeline, DOING_DOWNLOAD);
    if (!output)
        return csvjet_gpu_check(lane->worker, error);
    csvjet_unpack_output(&lane->rows, output, output + size);
    answer->step = last_step(chain);
    answer->rows = &lane->rows;
    return 0;
}

static int run_chain(struct device_lane *lane, const struct composition *input,
                     struct device_answer *answer, csvjet_error *error)
{
    const struct device_chain *chain = &lane->share->chain;
    struct usage *usage = usage_of(lane);
    const char *obstacle = run_kernels(lane, input);
    csvjet_spent(lane->worker->timeline, DOING_KERNELS);
    TRY(csvjet_gpu_check(lane->worker, error));
    answer->is_for_host = obstacle != NULL;
    if (!obstacle && lane->rows.rows)
        TRY(give_output(lane, input, answer, error));
    if (answer->is_for_host) {
        csvjet_note_left_to_cpu(usage, obstacle ? obstacle : TOO_LARGE);
        return 0;
    }
    atomic_fetch_add(&usage->device_steps, chain->step_count);
    atomic_fetch_add(&usage->device_probes, chain->probe_count);
    atomic_fetch_add(&usage->rows_returned, answer->rows ? answer->rows->rows : 0);
    return 0;
}

int csvjet_device_run(struct device_lane *lane, const struct parcel *parcel,
                      struct device_answer *answer, csvjet_error *error)
{
    struct composition input;
    *answer = (struct device_answer){.is_for_host = true};
    lane->worker = (struct gpu_worker *)parcel->parser;
    lane->keeps_output = false;
    lane->rows.rows = 0;
    TRY(csvjet_prepare_lane(lane, error));
    const struct device_chain *chain = &lane->share->chain;
    if (chain->obstacle)
        csvjet_note_left_to_cpu(usage_of(lane), chain->obstacle);
    if (!chain->step_count || lane->has_too_many_pairs)
        return 0;
    int status = csvjet_gpu_complete(lane->worker, parcel->plan, parcel->parsed, &input, error);
    if (!status)
        status = run_chain(lane, &input, answer, error);
    csvjet_composition_free(&input);
    return status;
}

int csvjet_device_deliver(const struct parcel *parcel, csvjet_error *error)
{
    parcel->parsed->destination = TO_STREAM;
    return csvjet_gpu_deliver((struct gpu_worker *)parcel->parser, parcel->parsed, error);
}

/* After a failure here the groups are no longer whole, so the chunk cannot be tried again. */
static int lose_groups_if(struct device_lane *lane, int status, csvjet_error *error)
{
    if (status)
        lane->loss = *error;
    else if (lane->loss.code)
        *error = lane->loss;
    return lane->loss.code;
}

int csvjet_device_commit(struct device_lane *lane, const struct parcel *parcel,
                         const struct device_answer *answer, csvjet_error *error)
{
    TRY(lose_groups_if(lane, 0, error));
    if (!answer->is_for_host && lane->keeps_output && lane->share->chain.reader)
        return csvjet_leave_output_waiting(lane, parcel->number, error);
    if (!answer->is_for_host && lane->keeps_output)
        return lose_groups_if(lane, csvjet_merge_output(lane, parcel->number, error), error);
    return answer->is_for_host || answer->rows
               ? lose_groups_if(lane, csvjet_hand_over_groups(lane, error), error)
               : 0;
}

int csvjet_device_finish(struct device_lane *lane, csvjet_error *error)
{
    TRY(lose_groups_if(lane, 0, error));
    TRY(lose_groups_if(lane, csvjet_hand_over_groups(lane, error), error));
    if (!lane->memory[FINDINGS])
        return 0;
    const struct device_chain *chain = &lane->share->chain;
    const size_t size = (size_t)csvjet_findings_before(chain, chain->step_count);
    uint8_t *findings = malloc(size);
    const int status =
        findings ? csvjet_lane_read(lane, FINDINGS, 0, findings, size, error) : fail_memory(error);
    if (!status)
        csvjet_add_findings(chain, findings);
    free(findings);
    return status;
}
