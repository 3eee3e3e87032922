#include "query/opencl/selection.h"

#include <stdlib.h>

#include "arrow/structs.h"

enum {
    POSITIONS = 0 /* where the first output starts */
};

/* The column of the input that an output repeats, or NO_NODE. */
static uint32_t repeated_column(const struct device_chain *chain, size_t output)
{
    const struct query_step *step = last_step(chain);
    const uint32_t node = step->outputs[output].node;
    return is_input(chain->query, step, node) ? step->input_of_node[node] : NO_NODE;
}

static bool is_computed(const struct device_chain *chain, size_t output)
{
    return repeated_column(chain, output) == NO_NODE &&
           chain->query->nodes[last_step(chain)->outputs[output].node].operation != OP_POSITION;
}

bool csvjet_choose_selected(struct device_chain *chain)
{
    const struct query_step *step = last_step(chain);
    csvjet_add_chain_output(chain, POSITION_OF_ROW);
    for (size_t i = 0; i < step->layout.count; i++) {
        if (!is_computed(chain, i))
            continue;
        if (chain->output_count == MOST_CHAIN_OUTPUTS) {
            chain->output_count = 0;
            return false;
        }
        csvjet_add_chain_output(chain, step->outputs[i].node);
    }
    return true;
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
static int add_columns(struct composition *result, const struct device_chain *chain,
                       const struct composition *input, struct selected selected,
                       csvjet_error *error)
{
    const struct layout *layout = &last_step(chain)->layout;
    size_t *made_as = calloc(input->recipe_count + 1, sizeof *made_as); /* a column, plus 1 */
    if (!made_as)
        return fail_memory(error);
    uint64_t start = output_column_size(FORM_integer, selected.rows), text_start = start;
    for (size_t i = 0; i < layout->count; i++)
        if (is_computed(chain, i))
            text_start += output_column_size(form_of(layout->types[i]), selected.rows);
    for (size_t i = 0; i < layout->count; i++) {
        const uint32_t column = repeated_column(chain, i);
        const struct type type = layout->types[i];
        size_t *made = column != NO_NODE ? &made_as[input->recipe_numbers[column]] : NULL;
        if (made && *made) {
            csvjet_composition_repeat(result, *made - 1);
        } else if (made) {
            csvjet_composition_add(result, type, *recipe_of(input, column), NULL);
            *made = i + 1;
        } else {
            const uint64_t place = is_computed(chain, i) ? start : POSITIONS;
            csvjet_composition_add(
                result, type, computed_column(form_of(type), place, text_start, selected), NULL);
            start += is_computed(chain, i) ? output_column_size(form_of(type), selected.rows) : 0;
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

int csvjet_selection_export(struct gpu_worker *worker, const struct device_chain *chain,
                            const struct composition *input, struct selected selected,
                            struct ArrowArray *batch, csvjet_error *error)
{
    struct composition result;
    *batch = (struct ArrowArray){0};
    int status = csvjet_composition_init(&result, input->arena, selected.rows,
                                         last_step(chain)->layout.count, error);
    if (!status) {
        result.computed = selected.output;
        result.kept_rows = POSITIONS;
        status = add_columns(&result, chain, input, selected, error);
    }
    if (!status)
        status = csvjet_gpu_compose(worker, &result, error);
    if (!status && !result.is_for_host)
        status = csvjet_gpu_export_composed(worker, &result, batch, error);
    csvjet_composition_free(&result);
    if (!status && batch->release && chain->query->stops_early)
        status = fetch_positions(worker, selected, batch, error);
    if (status)
        release_array(batch);
    return status;
}
