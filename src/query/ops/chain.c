#include "query/ops/chain.h"

#include <stdlib.h>

#include "base/float_mode.h"
#include "device/batch.h"
#include "query/expr/evaluator.h"

enum {
    /* A join may make any number of rows of one parcel. So the groups' memory is checked after this
     * many rows, and a batch takes no more once it has this many bytes. */
    ROWS_BETWEEN_CHECKS = 1 << 15,
    MOST_BATCH_BYTES = 16 << 20,
    BATCHES_IN_MEMORY = 64
};

/* A step, and the way from it to the next. */
struct link {
    struct chain *chain;
    const struct query_step *step;
    struct runner *runner;
    struct filter_record *records; /* by key filter */

    struct join *join;
    struct prober *prober;
    struct evaluator test;
    struct type *types;      /* of the next step's inputs */
    struct vectors gathered; /* memory for those that it reads */
    bool *is_unread;
    struct vectors block; /* what it is given: some of `gathered`, and some where they were */
};

struct chain {
    const struct plan_state *plan;
    const struct pipeline *pipeline;
    const struct sink *sink;
    size_t thread;

    /* For the parcel that is being run. */
    const struct chain_input *input;
    struct answer *answer;
    bool is_stopped; /* by a failure, an overflow or the limit */
    int status;
    csvjet_error *error;
    csvjet_error step_error; /* a runner that has been stopped says that memory ran out */
    uint64_t rows_given;     /* to the sink */
    struct partial_groups *groups;
    struct vectors batch;
    struct text_pages batch_text;

    size_t link_count;
    struct link links[];
};

static bool stop(struct chain *chain, int status)
{
    chain->is_stopped = true;
    chain->status = status;
    return false;
}

static bool goes_on_after(struct chain *chain, int status)
{
    return !status || stop(chain, status);
}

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
    struct chain *chain = ((struct link *)state)->chain;
    chain->rows_given += rows;
    if (!goes_on_after(chain, add_to_sink(chain, columns, rows)))
        return false;
    return chain->pipeline->sink != INTO_OUTPUT || chain->rows_given < chain->plan->query->limit ||
           stop(chain, 0);
}

/* ---- From one step to the next --------------------------------------------------------------- */

static bool stop_at(struct chain *chain, const struct term *term, bool is_second_match)
{
    chain->answer->overflow = term;
    chain->answer->is_second_match = is_second_match;
    return stop(chain, 0);
}

/* Takes the outcome of a runner's call. False if the chain has stopped. */
static bool ran(struct chain *chain, int status, const struct answer *answer)
{
    if (chain->is_stopped)
        return false;
    if (status) {
        *chain->error = chain->step_error;
        return stop(chain, status);
    }
    *chain->answer = *answer;
    return !answer->overflow || stop(chain, 0);
}

static bool run_next_step(struct link *link, size_t rows)
{
    struct chain *chain = link->chain;
    struct answer answer;
    if (atomic_load_explicit(&chain->plan->run->cancelled, memory_order_relaxed))
        return stop(chain, fail_cancelled(chain->error));
    link->block.rows = rows;
    return ran(chain,
               csvjet_runner_run_groups(link[1].runner, &link->block, &answer, &chain->step_error),
               &answer);
}

static bool take_to_pass(void *state, const struct vector *columns, size_t rows)
{
    struct link *link = state;
    memcpy(link->block.columns, columns, link->block.count * sizeof *columns);
    return run_next_step(link, rows);
}

static bool is_read(const struct query_step *reader, size_t input)
{
    return reader && reads_input_column(reader, input);
}

static void gather_input(struct link *link, size_t input, struct vector from, const uint32_t *rows,
                         size_t count)
{
    link->block.columns[input] = link->gathered.columns[input];
    csvjet_gather(link->block.columns[input], link->types[input], from, rows, count);
}

static bool take_to_repeat(void *state, const struct vector *columns, size_t rows)
{
    struct link *link = state;
    struct repetition at = {0};
    uint32_t listed[MOST_BLOCK_ROWS];
    for (size_t count;
         (count = csvjet_repeat_rows(&at, columns->values, rows, listed, MOST_BLOCK_ROWS));) {
        for (size_t i = 0; i < link->block.count; i++)
            if (!link->is_unread[i])
                gather_input(link, i, columns[i], listed, count);
        if (!run_next_step(link, count))
            return false;
    }
    return true;
}

static void gather_matches(struct link *link, const struct query_step *reader,
                           const struct matches *matches)
{
    const size_t probe_count = link->step->layout.count, truth = link->block.count - 1;
    /* A device's vectors do not fill their last stride. */
    const bool is_in_place = matches->is_whole_block && !link->chain->input->computed;
    for (size_t i = 0; i < truth; i++) {
        if (!is_read(reader, i))
            continue;
        if (i >= probe_count)
            gather_input(link, i, matches->build[i - probe_count], matches->build_rows,
                         matches->count);
        else if (is_in_place)
            link->block.columns[i] = matches->probe[i];
        else
            gather_input(link, i, matches->probe[i], matches->probe_rows, matches->count);
    }
    link->block.columns[truth] = link->gathered.columns[truth];
    if (is_read(reader, truth))
        copy_rows(link->block.columns[truth], link->types[truth], matches->truths, matches->count);
}

static struct vector test_pairs(void *state, const struct matches *pairs)
{
    struct link *link = state;
    const struct query_step *test = link->step->join->test;
    const struct vector truths = link->gathered.columns[link->block.count - 1];
    gather_matches(link, test, pairs);
    for (size_t first = 0; first < pairs->count; first += link->test.block_rows) {
        const size_t count = MIN(link->test.block_rows, pairs->count - first);
        csvjet_text_pages_free(&link->test.texts);
        csvjet_begin_block(&link->test, first, count);
        copy_rows(rows_from(truths, *test->layout.types, first), *test->layout.types,
                  csvjet_evaluate(&link->test, test->outputs->node), count);
    }
    return truths;
}

static bool hand_on_matches(struct link *link)
{
    struct chain *chain = link->chain;
    for (;;) {
        const struct matches *matches = csvjet_prober_next(link->prober);
        if (link->test.is_out_of_memory)
            return stop(chain, fail_memory(chain->error));
        if (!matches)
            return true;
        if (matches->fault)
            return stop_at(chain, link->step->join->term, matches->fault == JOIN_SECOND_MATCH);
        gather_matches(link, link->step->next, matches);
        if (!run_next_step(link, matches->count))
            return false;
    }
}

static bool take_to_probe(void *state, const struct vector *columns, size_t rows)
{
    struct link *link = state;
    struct chain *chain = link->chain;
    if (csvjet_join_has_spilled(link->join))
        return goes_on_after(chain,
                             csvjet_join_defer(link->join, chain->thread, chain->input->number,
                                               columns, rows, chain->error));
    csvjet_prober_begin(link->prober, columns, rows);
    return hand_on_matches(link);
}

static size_t filter_keys(void *state, size_t use, struct evaluator *evaluator, uint32_t *kept)
{
    const struct link *link = state;
    const struct key_filter_use *goal = &link->step->key_filters[use];
    const struct key_filter *filter =
        sink_of(link->chain->plan, goal->join->builder)->key_filters[goal->column];
    if (!filter || !is_filter_worth_applying(&link->records[use]))
        return evaluator->count;
    const struct vector keys = csvjet_evaluate(evaluator, goal->key);
    return csvjet_key_filter_apply(filter, &link->records[use], &keys, evaluator->count, kept);
}

/* ---- The whole chain ------------------------------------------------------------------------- */

static bool prepare_block(struct link *link)
{
    const struct query_step *step = link->step, *next = step->next;
    const size_t count = next->input_count;
    link->types = calloc(count + 1, sizeof *link->types);
    link->is_unread = calloc(count + 1, sizeof *link->is_unread);
    link->block =
        (struct vectors){count, link->types, .columns = calloc(count + 1, sizeof(struct vector))};
    link->gathered = (struct vectors){count, link->types, .is_all_null = link->is_unread};
    if (!link->types || !link->is_unread || !link->block.columns)
        return false;
    for (size_t i = 0; i < count; i++) {
        const bool is_truth = step->join && i + 1 == count;
        link->types[i] = next->inputs[i] == NO_NODE
                             ? plain_type(TYPE_BOOL)
                             : link->chain->plan->query->nodes[next->inputs[i]].type;
        link->is_unread[i] =
            step->link == THEN_PASS ||
            !(is_truth || is_read(next, i) || (step->join && is_read(step->join->test, i)));
    }
    if (!csvjet_vectors_reserve(&link->gathered, MOST_BLOCK_ROWS))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (link->is_unread[i])
            continue;
        memset(link->gathered.columns[i].marks, 0, MOST_BLOCK_ROWS);
        memset(link->gathered.columns[i].values, 0, MOST_BLOCK_ROWS * value_size(link->types[i]));
    }
    return true;
}

static bool prepare_probe(struct link *link)
{
    const struct plan_state *plan = link->chain->plan;
    const struct query_join *join = link->step->join;
    if (join->test && !csvjet_evaluator_init(&link->test, plan->query, join->test,
                                             plan->run->stages, plan->run->context->pool))
        return false;
    link->test.given = &link->block;
    link->join = sink_of(plan, join->builder)->join;
    link->prober =
        csvjet_prober_new(link->join, MOST_BLOCK_ROWS, join->test ? test_pairs : NULL, link);
    return link->prober;
}

static bool prepare_link(struct link *link)
{
    static block_taker_fn *const takers[] = {
        [THEN_PASS] = take_to_pass, [THEN_PROBE] = take_to_probe, [THEN_REPEAT] = take_to_repeat};
    const struct chain *chain = link->chain;
    const struct plan_state *plan = chain->plan;
    const struct query_step *step = link->step;
    link->runner =
        csvjet_runner_new(plan->query, step, plan->run->stages, plan->run->context->pool);
    link->records = calloc(step->key_filter_count + 1, sizeof *link->records);
    if (!link->runner || !link->records)
        return false;
    csvjet_runner_filter_keys(link->runner, filter_keys, link);
    /* A runner that is alone makes the batch itself, with no copy of the text on the way. */
    if (chain->link_count == 1 &&
        (makes_batches(chain->pipeline) || groups_in_order(plan->query, chain->pipeline)))
        return true;
    csvjet_runner_send_to(link->runner, step->next ? takers[step->link] : take_for_sink, link);
    return !step->next || (prepare_block(link) && (!step->join || prepare_probe(link)));
}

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
                            .batch = {layout->count, layout->types},
                            .batch_text = {plan->run->context->pool},
                            .link_count = count};
    struct link *link = chain->links;
    for (const struct query_step *step = pipeline->first; step; step = step->next, link++) {
        *link = (struct link){.chain = chain, .step = step};
        if (!prepare_link(link)) {
            csvjet_chain_free(chain);
            return NULL;
        }
    }
    return chain;
}

void csvjet_chain_free(struct chain *chain)
{
    if (!chain)
        return;
    for (struct link *link = chain->links; link < chain->links + chain->link_count; link++) {
        csvjet_runner_free(link->runner);
        csvjet_prober_free(link->prober);
        csvjet_evaluator_free(&link->test);
        csvjet_vectors_free(&link->gathered);
        free(link->records);
        free(link->types);
        free(link->is_unread);
        free(link->block.columns);
    }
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
    ran(chain,
        input->chunk      ? run_on_chunk(runner, input->chunk, &answer, error)
        : input->batch    ? csvjet_runner_run_batch(runner, input->batch, &answer, error)
        : input->computed ? csvjet_runner_adopt(runner, input->computed, &answer, error)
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
    hand_on_matches(link);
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
