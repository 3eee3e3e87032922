/* A query's first step, on the chunk that a lane has just parsed. */
#include "arrow/batch.h"
#include "scheduler/lanes.h"

static int run_on_host(struct lane *lane, struct answer *answer, csvjet_error *error)
{
    const struct plan *plan = &lane->plan;
    struct parsed *parsed = &lane->parsed;
    if (!csvjet_batch_is_final(plan)) {
        struct ArrowArray batch;
        TRY(csvjet_export_batch(&batch, plan, parsed, error));
        return csvjet_runner_run_batch(lane->runner, &batch, answer, error);
    }
    /* The arena stays with the lane, and so in its cache. */
    const uint8_t *arena = parsed->arena.data;
    for (size_t i = 0; i < plan->column_count; i++) {
        const struct batch_column *placed = &parsed->columns[i];
        csvjet_runner_inputs(lane->runner)[table_position(plan, i)] = (struct arrow_column){
            arena + placed->validity, arena + placed->values, arena + placed->data};
    }
    return csvjet_runner_run(lane->runner, parsed->rows, answer, error);
}

int csvjet_answer_chunk(struct lane *lane, struct answer *answer, csvjet_error *error)
{
    const struct load *load = lane->pass->load;
    const struct query *query = lane->pass->goal.query;
    const struct vectors *computed = NULL;
    if (!lane->parsed.rows || lane->plan.type_version != query->type_version)
        return 0;
    if (!lane->runner &&
        !(lane->runner = csvjet_runner_new(query, query->steps, load->stages, load->context->pool)))
        return fail_memory(error);
    if (lane->parser->query)
        TRY(lane->parser->query(lane->parser, query, &lane->plan, &lane->parsed, &computed, error));
    const int status = computed ? csvjet_runner_adopt(lane->runner, computed, answer, error)
                                : run_on_host(lane, answer, error);
    csvjet_spent(&lane->timeline, DOING_QUERY);
    return status;
}
