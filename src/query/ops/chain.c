#include "query/ops/chain.h"

#include <stdlib.h>

#include "base/float_mode.h"
#include "device/batch.h"
#include "query/ops/links.h"

enum {
    /* A join may make any number of rows of one parcel. So the groups' memory is checked after this
     * many rows, and a batch takes no more once it has this many bytes. */
    ROWS_BETWEEN_CHECKS = 1 << 15,
    MOST_BATCH_BYTES = 16 << 20,
    BATCHES_IN_MEMORY = 64
};

/* ---- Sinks ----------------------------------------------------------------------------------- */

static int begin_groups(struct chain *chain)
{
    return csvjet_grouper_begin_parcel(chain->sink->grouper, chain->thread, chain->input->number,
                                       &chain->groups, chain->error);
}

static int add_to_groups(struct chain *chain, const struct vector *columns, size_t rows)
{
    if (!csvjet_partial_groups_add(chain->groups, columns, rows))
        return fail_memory(chain->error);
    if (chain->link_count == 1 || chain->rows_given < ROWS_BETWEEN_CHECKS)
        return 0;
    chain->rows_given = 0;
    TRY(csvjet_grouper_end_parcel(chain->sink->grouper, chain->thread, chain->error));
    return begin_groups(chain);
}

/* The text of a block may not outlast the step that made it. */
static bool keep_texts(struct text_pages *pages, struct vector texts, size_t rows)
{
    for (size_t row = 0; row < rows; row++) {
        struct cursor *text = &AT(texts, text, row);
        const size_t size = texts.marks[row] ? 0 : (size_t)(text->end - text->at);
        const uint8_t *kept = size ? csvjet_keep_text(pages, *text, size) : (const uint8_t *)"";
        if (!kept)
            return false;
        *text = (struct cursor){kept, kept + size};
    }
    return true;
}

static int add_to_batch(struct chain *chain, const struct vector *columns, size_t rows)
{
    struct vectors *batch = &chain->batch;
    if (!csvjet_vectors_reserve(batch, batch->rows + rows))
        return fail_memory(chain->error);
    for (size_t i = 0; i < batch->count; i++) {
        const struct vector end = vector_from(batch, i, batch->rows);
        copy_rows(end, batch->types[i], columns[i], rows);
        if (holds_text(batch->types[i]) && !keep_texts(&chain->batch_text, end, rows))
            return fail_memory(chain->error);
    }
    batch->rows += rows;
    return 0;
}

static bool has_room_in_batch(const struct chain *chain)
{
    const uint64_t bytes =
        chain->batch.rows * csvjet_row_size(&chain->batch) + chain->batch_text.size;
    return !chain->sink->rows ||
           bytes <= MIN(MOST_BATCH_BYTES, chain->plan->memory / BATCHES_IN_MEMORY);
}

static int add_to_sink(struct chain *chain, const struct vector *columns, size_t rows)
{
    const struct sink *sink = chain->sink;
    const uint64_t number = chain->input->number;
    if (sink->grouper)
        return add_to_groups(chain, columns, rows);
    if (sink->join)
        return csvjet_join_add(sink->join, chain->thread, number, columns, rows, chain->error);
    if (makes_batches(chain->pipeline) && has_room_in_batch(chain))
        return add_to_batch(chain, columns, rows);
    return csvjet_row_store_add(sink->rows, chain->thread, number, columns, rows, chain->error);
}

static bool take_for_sink(void *state, const struct vector *columns, size_t rows)
{
    struct chain *chain = state;
    chain->rows_given += rows;
    if (!goes_on_after(chain, add_to_sink(chain, columns, rows)))
        return false;
    return chain->pipeline->sink != INTO_OUTPUT || chain->rows_given < chain->plan->query->limit ||
           stop_chain(chain, 0);
}

/* ---- The whole chain ------------------------------------------------------------------------- */

struct chain *csvjet_chain_new(const struct plan_state *plan, const struct pipeline *pipeline,
                               size_t thread)
{
    const struct layout *layout = &pipeline->last->layout;
    const size_t count = count_steps(pipeline);
    struct chain *chain = calloc(1, sizeof *chain + count * sizeof *chain->links);
    if (!chain)
        return NULL;
    *chain = (struct chain){plan,
                            pipeline,
                            sink_of(plan, pipeline),
                            thread,
                            .batch = {.count = layout->count, .types = layout->types},
                            .batch_text = {.pool = plan->run->context->pool},
                            .link_count = count};
    struct link *link = chain->links;
    for (const struct query_step *step = pipeline->first; step; step = step->next, link++) {
        if (!csvjet_link_init(link, chain, step)) {
            csvjet_chain_free(chain);
            return NULL;
        }
    }
    /* A runner that is alone makes the batch itself, with no copy of the text on the way. */
    if (count > 1 || !(makes_batches(pipeline) || groups_in_order(plan->query, pipeline)))
        csvjet_runner_send_to(chain->links[count - 1].runner, take_for_sink, chain);
    return chain;
}

void csvjet_chain_free(struct chain *chain)
{
    if (!chain)
        return;
    for (struct link *link = chain->links; link < chain->links + chain->link_count; link++)
        csvjet_link_free(link);
    csvjet_vectors_free(&chain->batch);
    csvjet_text_pages_free(&chain->batch_text);
    free(chain);
}

/* The columns are read where the parser left them, which is in this core's cache. */
static int run_on_chunk(struct runner *runner, const struct parcel *chunk, struct answer *answer,
                        csvjet_error *error)
{
    const uint8_t *arena = chunk->parsed->arena.data;
    for (size_t i = 0; i < chunk->plan->column_count; i++) {
        const struct batch_column *placed = &chunk->parsed->columns[i];
        csvjet_runner_inputs(runner)[table_position(chunk->plan, i)] = (struct arrow_column){
            arena + placed->validity, arena + placed->values, arena + placed->data};
    }
    return csvjet_runner_run(runner, chunk->parsed->rows, answer, error);
}

static void run_first_step(struct chain *chain, const struct chain_input *input)
{
    const struct link *link = chain->links;
    while (input->computed && link->step != input->step)
        link++;
    struct runner *runner = link->runner;
    csvjet_error *error = &chain->step_error;
    struct answer answer;
    csvjet_chain_ran(chain,
                     input->chunk   ? run_on_chunk(runner, input->chunk, &answer, error)
                     : input->batch ? csvjet_runner_run_batch(runner, input->batch, &answer, error)
                     : input->computed
                         ? csvjet_runner_adopt(runner, input->computed, &answer, error)
                         : csvjet_runner_run_groups(runner, input->vectors, &answer, error),
                     &answer);
}

static void run_round(struct chain *chain, const struct chain_input *input)
{
    struct link *link = chain->links;
    while (link->step->join != input->join)
        link++;
    const unsigned host_mode = swap_float_mode(NEAREST_WITHOUT_TRAPS);
    csvjet_prober_resume(link->prober, input->round);
    csvjet_hand_on_matches(link);
    swap_float_mode(host_mode);
}

int csvjet_chain_run(struct chain *chain, const struct chain_input *input, struct answer *answer,
                     csvjet_error *error)
{
    const bool groups =
        chain->sink->grouper && !groups_in_order(chain->plan->query, chain->pipeline);
    struct vectors *batch = &chain->batch;
    *answer = (struct answer){0};
    chain->input = input;
    chain->answer = answer;
    chain->error = error;
    chain->is_stopped = false;
    chain->status = 0;
    chain->rows_given = batch->rows = 0;
    csvjet_text_pages_free(&chain->batch_text);
    if (groups)
        TRY(begin_groups(chain));
    (input->round ? run_round : run_first_step)(chain, input);
    TRY(chain->status);
    if (groups)
        return csvjet_grouper_end_parcel(chain->sink->grouper, chain->thread, error);
    return batch->rows
               ? csvjet_vectors_export(batch, batch->count, 0, batch->rows,
                                       chain->plan->run->context->pool, &answer->batch, error)
               : 0;
}
