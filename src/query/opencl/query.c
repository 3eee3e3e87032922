/* Runs a query's kernels on the batch that the shuffle has left on the device, and brings back only
 * what they keep, or leaves that on the device. Whatever they cannot do, the host does with the
 * whole batch: a step that is too large, a result beyond the largest buffer, a device without fp64,
 * and the rare chunk with an overflow, whose row must be found. */
#include "query/opencl/query.h"

#include <stdlib.h>
#include <string.h>

#include "cl/query/layout.h"
#include "options/type_names.h"
#include "query/opencl/selection.h"

enum query_kernel {
    COUNT_OUTPUT,
    SUM_COUNTS,
    EMIT_OUTPUT,
    AGGREGATE_ROWS, /* only if the step groups */
    QUERY_KERNELS
};

static const char *const kernel_names[QUERY_KERNELS] = {"count_output", "prefix_sum", "emit_output",
                                                        "aggregate_rows"};

enum query_memory {
    CONSTANTS,
    PLACES,
    REPORT,
    PICKS,
    PARTIALS,
    SUMS,
    OUTPUT,
    PINNED_REPORT, /* from here on, on the host */
    PINNED_OUTPUT,
    PINNED_PLACES,
    QUERY_MEMORIES
};

struct gpu_query {
    uint64_t serial;
    bool stays_on_device;
    struct query selection;           /* what the kernels run if it does */
    cl_kernel kernels[QUERY_KERNELS]; /* NULL if the host must run this query */
    size_t group_size;
    struct loan *memory[QUERY_MEMORIES];
    struct vectors computed;
    bool is_crowded; /* an earlier chunk had too many groups, so rows go to the host ungrouped */
};

static void free_query(struct gpu_worker *worker)
{
    struct gpu_query *state = worker->query;
    if (!state)
        return;
    for (size_t i = 0; i < QUERY_KERNELS && state->kernels[i]; i++)
        worker->gpu->cl->ReleaseKernel(state->kernels[i]);
    for (size_t i = 0; i < QUERY_MEMORIES; i++)
        csvjet_gpu_return(state->memory[i]);
    csvjet_selection_free(&state->selection);
    free(state->computed.columns);
    free(state);
    worker->query = NULL;
}

/* NULL after a failure. */
static struct loan *reserve(struct gpu_worker *worker, enum query_memory which, size_t size)
{
    struct loan **loan = &worker->query->memory[which];
    cl_int status;
    if (!worker->status && (!*loan || (*loan)->size < size)) {
        csvjet_gpu_return(*loan);
        *loan = csvjet_gpu_borrow(worker->gpu, gpu_with_margin(worker->gpu, size, size / 8),
                                  which >= PINNED_REPORT, &status);
        csvjet_gpu_note(worker, "allocating", status);
    }
    return worker->status ? NULL : *loan;
}

/* `bytes` must stay unchanged until the next download. */
static void upload(struct gpu_worker *worker, enum query_memory to, const void *bytes, size_t size)
{
    const struct loan *loan = reserve(worker, to, size);
    if (loan)
        csvjet_gpu_note(worker, "uploading",
                        worker->gpu->cl->EnqueueWriteBuffer(worker->queue, loan->buffer, CL_FALSE,
                                                            0, size, bytes, 0, NULL, NULL));
}

/* NULL after a failure. */
static uint8_t *download(struct gpu_worker *worker, enum query_memory from, enum query_memory to,
                         size_t size)
{
    const struct cl_api *cl = worker->gpu->cl;
    const struct loan *pinned = reserve(worker, to, size);
    cl_event event = NULL;
    if (!pinned)
        return NULL;
    cl_int status = cl->EnqueueReadBuffer(worker->queue, worker->query->memory[from]->buffer,
                                          CL_FALSE, 0, size, pinned->host, 0, NULL, &event);
    csvjet_gpu_await(worker, "waiting for results", status, event);
    return worker->status ? NULL : pinned->host;
}

static void launch(struct gpu_worker *worker, enum query_kernel which, size_t groups,
                   const struct argument *arguments, size_t count)
{
    const struct launch_shape shape = {worker->query->group_size, groups, 1};
    if (!worker->status)
        csvjet_gpu_note(worker, kernel_names[which],
                        csvjet_cl_launch(worker->gpu->cl, worker->queue,
                                         worker->query->kernels[which], shape, arguments, count));
}

static struct argument memory_argument(const struct gpu_worker *worker, enum query_memory which)
{
    const struct loan *loan = worker->query->memory[which];
    return (struct argument){sizeof(cl_mem), loan ? &loan->buffer : NULL};
}

static int make_kernels(struct gpu_worker *worker, const struct query *query, csvjet_error *error)
{
    struct gpu_query *state = worker->query;
    struct text text = {0};
    csvjet_query_source(&text, query);
    const struct program_source source = {(const char *[]){text.data}, 1, kernel_names,
                                          query->steps->groups ? QUERY_KERNELS : AGGREGATE_ROWS};
    const int status = text.failed ? fail_memory(error)
                                   : csvjet_gpu_kernels(worker->gpu, source, state->kernels,
                                                        &state->group_size, error);
    csvjet_text_free(&text);
    return status;
}

static int set_up(struct gpu_worker *worker, const struct query *query, bool stays_on_device,
                  csvjet_error *error)
{
    const struct cl_api *cl = worker->gpu->cl;
    cl_device_fp_config doubles = 0;
    struct gpu_query *state = worker->query = calloc(1, sizeof *state);
    if (!state)
        return fail_memory(error);
    state->stays_on_device = stays_on_device;
    if (stays_on_device) {
        TRY(csvjet_selection_new(&state->selection, query, error));
        query = &state->selection;
    }
    const struct layout *layout = &query->steps->layout;
    cl->GetDeviceInfo(worker->gpu->id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
    if (!doubles || !csvjet_query_suits_kernels(query))
        return 0;
    state->computed = (struct vectors){layout->count, layout->types,
                                       .columns = calloc(layout->count, sizeof(struct vector))};
    if (!state->computed.columns)
        return fail_memory(error);
    TRY(make_kernels(worker, query, error));
    upload(worker, CONSTANTS, query->constants.data, query->constants.size);
    /* The caller may free the query before any kernel has run. */
    csvjet_gpu_note(worker, "uploading", cl->Finish(worker->queue));
    return csvjet_gpu_check(worker, error);
}

static void place_nodes(struct gpu_worker *worker, const struct query *query,
                        const struct composition *input)
{
    const size_t size = query->node_count * sizeof(struct node_place);
    const struct loan *pinned = reserve(worker, PINNED_PLACES, size);
    if (!pinned)
        return;
    for (size_t i = 0; i < query->node_count; i++) {
        const struct node *node = &query->nodes[i];
        struct node_place *place = (struct node_place *)pinned->host + i;
        *place = node->operation == OP_CONSTANT
                     ? (struct node_place){.values = node->a, .size = node->b}
                     : (struct node_place){0};
        if (node->operation == OP_COLUMN) {
            const struct column_recipe *column = recipe_of(input, node->a);
            *place =
                (struct node_place){column->validity, column->values, column->data, column->width};
        }
    }
    upload(worker, PLACES, pinned->host, size);
}

/* The kernels count the output's text in 32 bits. */
static bool has_countable_text(const struct gpu_worker *worker, const struct query *query,
                               const struct composition *input)
{
    const size_t rows = input->rows,
                 arena_size = input->made ? input->made->size : worker->arena_size;
    const struct query_step *step = query->steps;
    uint64_t most = 0;
    for (size_t i = 0; i < step->layout.count; i++) {
        const struct node *node = &query->nodes[step->outputs[i].node];
        if (holds_text(node->type))
            most += node->operation == OP_CONSTANT ? (uint64_t)node->b * rows : arena_size;
    }
    return most <= UINT32_MAX;
}

/* Points the vectors into the output, and turns its offsets of text into pointers. */
static void unpack(struct vectors *computed, uint8_t *output, const uint8_t *text)
{
    for (size_t i = 0; i < computed->count; i++) {
        const enum value_form form = form_of(computed->types[i]);
        computed->columns[i] =
            (struct vector){output + output_values_size(form, computed->rows), output};
        for (size_t row = 0; form == FORM_text && row < computed->rows; row++) {
            struct wide span;
            memcpy(&span, output + row * sizeof span, sizeof span);
            ((struct cursor *)output)[row] =
                (struct cursor){text + span.low, text + span.low + span.high};
        }
        output += output_column_size(form, computed->rows);
    }
}

#define NUMBER(variable)                                                                           \
    {                                                                                              \
        sizeof(cl_uint), &(variable)                                                               \
    }
#define MEMORY(which) memory_argument(worker, which)

/* Returns the report, or NULL after a failure or if a buffer would be too large. Unless the report
 * has an objection, the output is ready. */
static const struct query_report *run_kernels(struct gpu_worker *worker,
                                              const struct layout *layout,
                                              const struct composition *input, cl_uint aggregates)
{
    const cl_uint rows = (cl_uint)input->rows;
    struct vectors *computed = &worker->query->computed;
    const size_t group_size = worker->query->group_size,
                 groups = (rows + group_size - 1) / group_size,
                 spans = (groups + SPAN_ROUNDS - 1) / SPAN_ROUNDS;
    const cl_uint count = (cl_uint)groups, pitch = (count + 3) / 4 * 4, zero = 0;
    const size_t partials_size =
        aggregates
            ? spans * group_size * (layout->count - layout->key_count) * sizeof(struct partial)
            : 0;
    cl_uint output_rows;
    if (partials_size > worker->gpu->largest_buffer)
        return NULL;
    if (reserve(worker, REPORT, sizeof(struct query_report)))
        csvjet_gpu_note(worker, "clearing memory",
                        worker->gpu->cl->EnqueueFillBuffer(
                            worker->queue, worker->query->memory[REPORT]->buffer, &zero,
                            sizeof zero, 0, sizeof(struct query_report), 0, NULL, NULL));
    reserve(worker, PICKS, aggregates ? rows * sizeof(uint16_t) : 0);
    reserve(worker, PARTIALS, partials_size);
    reserve(worker, SUMS, 2 * pitch * sizeof(uint32_t));
    /* Each kernel takes as many of these as it needs. */
    struct argument all[] = {{sizeof(cl_mem), &input->arena},
                             MEMORY(CONSTANTS),
                             MEMORY(PLACES),
                             NUMBER(rows),
                             MEMORY(REPORT),
                             MEMORY(PICKS),
                             MEMORY(PARTIALS),
                             NUMBER(aggregates),
                             MEMORY(SUMS),
                             NUMBER(pitch),
                             NUMBER(output_rows),
                             {0}};
    const struct argument sums[] = {MEMORY(SUMS), NUMBER(count), NUMBER(pitch), MEMORY(REPORT),
                                    NUMBER(zero)};
    if (aggregates)
        launch(worker, AGGREGATE_ROWS, spans, all, COUNT_OF(all) - 5);
    launch(worker, COUNT_OUTPUT, groups, all, COUNT_OF(all) - 2);
    launch(worker, SUM_COUNTS, 2, sums, COUNT_OF(sums));
    const struct query_report *report =
        (const void *)download(worker, REPORT, PINNED_REPORT, sizeof *report);
    computed->rows = output_rows = report ? report->rows : 0;
    if (!output_rows || report->has_overflow || report->is_crowded)
        return report;

    size_t size = 0;
    for (size_t i = 0; i < layout->count; i++)
        size += output_column_size(form_of(layout->types[i]), output_rows);
    if (size + report->text_size > worker->gpu->largest_buffer)
        return NULL;
    reserve(worker, OUTPUT, size + report->text_size);
    all[COUNT_OF(all) - 1] = MEMORY(OUTPUT);
    launch(worker, EMIT_OUTPUT, groups, all, COUNT_OF(all));
    if (worker->query->stays_on_device)
        return worker->status ? NULL : report;
    uint8_t *output = download(worker, OUTPUT, PINNED_OUTPUT, size + report->text_size);
    if (output)
        unpack(computed, output, output + size);
    return output ? report : NULL;
}

/* Returns the report, or NULL if the host must run the step. */
static const struct query_report *run_step(struct gpu_worker *worker, const struct query *query,
                                           const struct composition *input)
{
    struct gpu_query *state = worker->query;
    const struct query_step *step = query->steps;
    if (input->is_for_host || !has_countable_text(worker, query, input))
        return NULL;
    place_nodes(worker, query, input);
    const struct query_report *report =
        run_kernels(worker, &step->layout, input, step->groups && !state->is_crowded);
    if (report && report->is_crowded) {
        state->is_crowded = true;
        report = run_kernels(worker, &step->layout, input, false);
    }
    csvjet_spent(worker->timeline, DOING_KERNELS);
    return report && !report->has_overflow ? report : NULL;
}

static int answer_from(struct gpu_worker *worker, const struct query *query,
                       const struct composition *input, struct device_answer *answer,
                       csvjet_error *error)
{
    struct gpu_query *state = worker->query;
    const struct query_report *report =
        run_step(worker, state->stays_on_device ? &state->selection : query, input);
    TRY(csvjet_gpu_check(worker, error));
    answer->is_for_host = !report;
    if (report && !state->stays_on_device) {
        answer->computed = &state->computed;
    } else if (report && report->rows) {
        const struct selected selected = {state->memory[OUTPUT]->buffer, report->rows,
                                          report->text_size};
        TRY(csvjet_selection_export(worker, query, input, selected, &answer->batch, error));
        answer->is_for_host = !answer->batch.release;
    }
    return 0;
}

int csvjet_gpu_query(struct worker *base, const struct query *query, bool stays_on_device,
                     const struct parse_plan *plan, struct parsed *parsed,
                     struct device_answer *answer, csvjet_error *error)
{
    struct gpu_worker *worker = (struct gpu_worker *)base;
    *answer = (struct device_answer){.is_for_host = true};
    if (!worker->query || worker->query->serial != query->serial ||
        worker->query->stays_on_device != stays_on_device) {
        free_query(worker);
        worker->free_query = free_query;
        TRY(set_up(worker, query, stays_on_device, error));
        worker->query->serial = query->serial;
        csvjet_spent(worker->timeline, DOING_OPEN);
    }
    if (worker->query->kernels[0]) {
        struct composition input;
        int status = csvjet_gpu_complete(worker, plan, parsed, &input, error);
        if (!status)
            status = answer_from(worker, query, &input, answer, error);
        csvjet_composition_free(&input);
        TRY(status);
    }
    if (!answer->is_for_host)
        return 0;
    parsed->destination = TO_STREAM;
    return csvjet_gpu_deliver(worker, parsed, error);
}
