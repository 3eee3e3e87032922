#include "query/opencl/selection.h"

#include <stdlib.h>
#include <string.h>

#include "arrow/structs.h"
#include "cl/query/layout.h"

enum {
    POSITIONS = 0 /* where the first output starts */
};

static const struct node *node_of_output(const struct query *query, size_t output)
{
    return &query->nodes[query->steps->outputs[output].node];
}

static bool is_computed(const struct node *node)
{
    return node->operation != OP_COLUMN && node->operation != OP_POSITION;
}

static void add_output(struct query *selection, uint32_t node)
{
    struct query_step *step = selection->steps;
    step->outputs[step->layout.count].node = node;
    step->layout.types[step->layout.count++] = selection->nodes[node].type;
}

int csvjet_selection_new(struct query *selection, const struct query *query, csvjet_error *error)
{
    const struct query_step *whole = query->steps;
    const size_t position = query->node_count, outputs = whole->layout.count + 1;
    struct query_step *step = selection->steps;
    selection->constants = query->constants;
    selection->node_count = position + 1;
    selection->nodes = calloc(position + 1, sizeof *selection->nodes);
    *step = (struct query_step){.filter = whole->filter,
                                .layout.types = calloc(outputs, sizeof(struct type)),
                                .outputs = calloc(outputs, sizeof *step->outputs),
                                .needs = calloc(position + 1, sizeof *step->needs)};
    if (!selection->nodes || !step->layout.types || !step->outputs || !step->needs)
        return fail_memory(error);
    memcpy(selection->nodes, query->nodes, position * sizeof *query->nodes);
    selection->nodes[position] = (struct node){OP_POSITION, .type.id = TYPE_INT64};
    add_output(selection, (uint32_t)position);
    for (size_t i = 0; i < whole->layout.count; i++)
        if (is_computed(node_of_output(query, i)))
            add_output(selection, whole->outputs[i].node);

    for (size_t i = 0; i < position; i++)
        step->needs[i] = whole->needs[i] & NEEDED_BY_FILTER;
    for (size_t i = 0; i < step->layout.count; i++)
        step->needs[step->outputs[i].node] |= NEEDED_BY_OUTPUT;
    for (size_t i = position; i--;) {
        const struct node *node = &query->nodes[i];
        if ((step->needs[i] & NEEDED_BY_OUTPUT) && node->operation >= OP_AND) {
            step->needs[node->a] |= NEEDED_BY_OUTPUT;
            step->needs[node->b] |= NEEDED_BY_OUTPUT;
        }
    }
    return 0;
}

void csvjet_selection_free(struct query *selection)
{
    free(selection->nodes);
    free(selection->steps->layout.types);
    free(selection->steps->outputs);
    free(selection->steps->needs);
}

/* The output that starts at that place. */
static struct column_recipe computed_column(enum value_form form, uint64_t start,
                                            uint64_t text_start, struct selected selected)
{
    return (struct column_recipe){.origin = FROM_QUERY,
                                  .validity = start + output_values_size(form, selected.rows),
                                  .values = start,
                                  .data = text_start,
                                  .from_width = (uint32_t)output_values_size(form, 1),
                                  .text_size = (uint32_t)selected.text_size};
}

/* Columns that share their buffers in the input, as absent ones do, share them in the result. */
static int add_columns(struct composition *result, const struct query *query,
                       const struct composition *input, struct selected selected,
                       csvjet_error *error)
{
    const struct layout *layout = &query->steps->layout;
    size_t *made_as = calloc(input->recipe_count + 1, sizeof *made_as); /* a column, plus 1 */
    if (!made_as)
        return fail_memory(error);
    uint64_t start = output_column_size(FORM_integer, selected.rows), text_start = start;
    for (size_t i = 0; i < layout->count; i++)
        if (is_computed(node_of_output(query, i)))
            text_start += output_column_size(form_of(layout->types[i]), selected.rows);
    for (size_t i = 0; i < layout->count; i++) {
        const struct node *node = node_of_output(query, i);
        const struct type type = layout->types[i];
        size_t *made =
            node->operation == OP_COLUMN ? &made_as[input->recipe_numbers[node->a]] : NULL;
        if (made && *made) {
            csvjet_composition_repeat(result, *made - 1);
        } else if (made) {
            csvjet_composition_add(result, type, *recipe_of(input, node->a), NULL);
            *made = i + 1;
        } else {
            const uint64_t place = is_computed(node) ? start : POSITIONS;
            csvjet_composition_add(
                result, type, computed_column(form_of(type), place, text_start, selected), NULL);
            start += is_computed(node) ? output_column_size(form_of(type), selected.rows) : 0;
        }
    }
    free(made_as);
    return 0;
}

/* Replaces the last column of the batch by the positions, on the host. */
static int fetch_positions(struct gpu_worker *worker, struct selected selected,
                           struct ArrowArray *batch, csvjet_error *error)
{
    const size_t size = selected.rows * sizeof(int64_t);
    struct ArrowArray host, *last = batch->children[batch->n_children - 1];
    TRY(csvjet_array_new(&host, 1, selected.rows, &(struct block){0}, error));
    release_array(last);
    *last = *host.children[0];
    host.children[0]->release = NULL;
    release_array(&host);
    void *positions = csvjet_array_allocate(last, size);
    if (!positions)
        return fail_memory(error);
    last->buffers[last->n_buffers++] = positions;
    csvjet_gpu_note(worker, "waiting for results",
                    worker->gpu->cl->EnqueueReadBuffer(worker->queue, selected.output, CL_TRUE,
                                                       POSITIONS, size, positions, 0, NULL, NULL));
    return csvjet_gpu_check(worker, error);
}

int csvjet_selection_export(struct gpu_worker *worker, const struct query *query,
                            const struct composition *input, struct selected selected,
                            struct ArrowArray *batch, csvjet_error *error)
{
    struct composition result;
    *batch = (struct ArrowArray){0};
    int status = csvjet_composition_init(&result, input->arena, selected.rows,
                                         query->steps->layout.count, error);
    if (!status) {
        result.computed = selected.output;
        result.kept_rows = POSITIONS;
        status = add_columns(&result, query, input, selected, error);
    }
    if (!status)
        status = csvjet_gpu_compose(worker, &result, error);
    if (!status && !result.is_for_host)
        status = csvjet_gpu_export_composed(worker, &result, batch, error);
    csvjet_composition_free(&result);
    if (!status && batch->release && query->stops_early)
        status = fetch_positions(worker, selected, batch, error);
    if (status)
        release_array(batch);
    return status;
}
