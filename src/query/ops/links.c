#include "query/ops/links.h"

#include <stdlib.h>

static bool stop_at(struct chain *chain, const struct term *term, bool is_second_match)
{
    chain->answer->overflow = term;
    chain->answer->is_second_match = is_second_match;
    return stop_chain(chain, 0);
}

bool csvjet_chain_ran(struct chain *chain, int status, const struct answer *answer)
{
    if (chain->is_stopped)
        return false;
    if (status) {
        *chain->error = chain->step_error;
        return stop_chain(chain, status);
    }
    *chain->answer = *answer;
    return !answer->overflow || stop_chain(chain, 0);
}

static bool run_next_step(struct link *link, size_t rows)
{
    struct chain *chain = link->chain;
    struct answer answer;
    if (atomic_load_explicit(&chain->plan->run->cancelled, memory_order_relaxed))
        return stop_chain(chain, fail_cancelled(chain->error));
    link->block.rows = rows;
    return csvjet_chain_ran(
        chain, csvjet_runner_run_groups(link[1].runner, &link->block, &answer, &chain->step_error),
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

bool csvjet_hand_on_matches(struct link *link)
{
    struct chain *chain = link->chain;
    for (;;) {
        const struct matches *matches = csvjet_prober_next(link->prober);
        if (link->test.is_out_of_memory)
            return stop_chain(chain, fail_memory(chain->error));
        if (!matches)
            return true;
        if (matches->fault == JOIN_CANCELLED)
            return stop_chain(chain, fail_cancelled(chain->error));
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
    return csvjet_hand_on_matches(link);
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

bool csvjet_link_init(struct link *link, struct chain *chain, const struct query_step *step)
{
    static block_taker_fn *const takers[] = {
        [THEN_PASS] = take_to_pass, [THEN_PROBE] = take_to_probe, [THEN_REPEAT] = take_to_repeat};
    const struct plan_state *plan = chain->plan;
    *link = (struct link){
        .chain = chain,
        .step = step,
        .runner = csvjet_runner_new(plan->query, step, plan->run->stages, plan->run->context->pool),
        .records = calloc(step->key_filter_count + 1, sizeof *link->records)};
    if (!link->runner || !link->records)
        return false;
    csvjet_runner_filter_keys(link->runner, filter_keys, link);
    if (!step->next)
        return true;
    csvjet_runner_send_to(link->runner, takers[step->link], link);
    return prepare_block(link) && (!step->join || prepare_probe(link));
}

void csvjet_link_free(struct link *link)
{
    csvjet_runner_free(link->runner);
    csvjet_prober_free(link->prober);
    csvjet_evaluator_free(&link->test);
    csvjet_vectors_free(&link->gathered);
    free(link->records);
    free(link->types);
    free(link->is_unread);
    free(link->block.columns);
}
