#include "query/ops/runner.h"

#include <stdlib.h>
#include <string.h>

#include "arrow/structs.h"
#include "base/float_mode.h"
#include "query/ops/groups.h"

struct runner {
    const struct query_step *step;
    struct pool *pool;
    struct evaluator evaluator;
    struct vector *outputs;
    bool *is_unstored; /* by output: it repeats an input that has no values, or a given vector */
    key_filter_fn *filter_keys;
    void *filter_state;

    /* The outputs go to `take` if that is set, or else to `grouped` or to `made`. */
    block_taker_fn *take;
    void *take_state;
    struct groups grouped;
    struct vectors made;
};

struct runner *csvjet_runner_new(const struct query *query, const struct query_step *step,
                                 const struct stages *stages, struct pool *pool)
{
    struct runner *runner = malloc(sizeof *runner);
    if (!runner)
        return NULL;
    *runner = (struct runner){
        step,
        pool,
        .outputs = calloc(step->layout.count + 1, sizeof *runner->outputs),
        .is_unstored = calloc(step->layout.count + 1, sizeof *runner->is_unstored),
        .grouped = csvjet_empty_groups(step->layout, NO_EXTRA_COLUMN, csvjet_hash_seed(), pool),
        .made = {.count = step->layout.count, .types = step->layout.types}};
    if (runner->outputs && runner->is_unstored &&
        csvjet_evaluator_init(&runner->evaluator, query, step, stages, pool))
        return runner;
    csvjet_runner_free(runner);
    return NULL;
}

void csvjet_runner_free(struct runner *runner)
{
    if (!runner)
        return;
    csvjet_groups_free(&runner->grouped);
    csvjet_vectors_free(&runner->made);
    csvjet_evaluator_free(&runner->evaluator);
    free(runner->is_unstored);
    free(runner->outputs);
    free(runner);
}

void csvjet_runner_filter_keys(struct runner *runner, key_filter_fn *filter, void *state)
{
    runner->filter_keys = filter;
    runner->filter_state = state;
}

void csvjet_runner_send_to(struct runner *runner, block_taker_fn *taker, void *state)
{
    runner->take = taker;
    runner->take_state = state;
}

struct arrow_column *csvjet_runner_inputs(struct runner *runner)
{
    return runner->evaluator.inputs;
}

/* Computes the node. If it overflows, notes the first such row, and ends the block before it. */
static struct vector evaluate_soundly(struct evaluator *evaluator, uint32_t node,
                                      const struct term *term, struct answer *answer)
{
    const struct vector values = csvjet_evaluate(evaluator, node);
    if (csvjet_merge_marks(values.marks, evaluator->count) & MARK_OVERFLOW) {
        size_t row = 0;
        while (!(values.marks[row] & MARK_OVERFLOW))
            row++;
        answer->overflow = csvjet_term_at_fault(evaluator, node, row, term);
        answer->overflow_row = evaluator->rows[row];
        evaluator->count = row;
    }
    return values;
}

static void apply_key_filters(struct runner *runner)
{
    struct evaluator *evaluator = &runner->evaluator;
    for (size_t use = 0; evaluator->count && use < runner->step->key_filter_count; use++) {
        uint32_t kept[MOST_BLOCK_ROWS];
        csvjet_keep_rows(evaluator, kept,
                         runner->filter_keys(runner->filter_state, use, evaluator, kept));
    }
}

static bool hand_on(struct runner *runner, const struct vector *outputs, size_t count)
{
    return runner->take ? runner->take(runner->take_state, outputs, count)
                        : csvjet_groups_add(&runner->grouped, outputs, count);
}

static bool keep_outputs(struct runner *runner, const struct vector *outputs, size_t count)
{
    struct vectors *table = &runner->made;
    if (runner->take || runner->step->groups)
        return hand_on(runner, outputs, count);
    if (!csvjet_vectors_reserve(table, table->rows + count))
        return false;
    for (size_t i = 0; i < table->count; i++)
        if (is_stored(table, i))
            copy_rows(vector_from(table, i, table->rows), table->types[i], outputs[i], count);
    table->rows += count;
    return true;
}

static bool run_block(struct runner *runner, size_t first, size_t count, struct answer *answer)
{
    const struct query_step *step = runner->step;
    struct evaluator *evaluator = &runner->evaluator;
    csvjet_begin_block(evaluator, first, count);
    const bool may_overflow = csvjet_apply_conditions(evaluator);
    for (size_t i = 0; may_overflow && i < evaluator->condition_count; i++)
        evaluate_soundly(evaluator, evaluator->conditions[i], step->filter_term, answer);
    if (runner->filter_keys)
        apply_key_filters(runner);
    for (size_t i = 0; evaluator->count && i < step->layout.count; i++)
        runner->outputs[i] =
            runner->is_unstored[i]
                ? csvjet_evaluate(evaluator, step->outputs[i].node)
                : evaluate_soundly(evaluator, step->outputs[i].node, step->outputs[i].term, answer);
    return !evaluator->is_out_of_memory &&
           (!evaluator->count || keep_outputs(runner, runner->outputs, evaluator->count));
}

static int export_all(const struct runner *runner, const struct vectors *made,
                      struct answer *answer, csvjet_error *error)
{
    return made->rows ? csvjet_vectors_export(made, made->count, 0, made->rows, runner->pool,
                                              &answer->batch, error)
                      : 0;
}

/* An input may lack thousands of the table's columns, so outputs that only repeat such a column are
 * neither loaded nor stored for each row. `batch` is NULL if nothing is known of its nulls. */
static void find_null_outputs(struct runner *runner, const struct ArrowArray *batch)
{
    const struct query_step *step = runner->step;
    bool has_changed = false;
    for (size_t i = 0; !step->groups && i < step->layout.count; i++) {
        const uint32_t node = step->outputs[i].node, input = step->input_of_node[node];
        const bool is_null = batch && input != NO_NODE && is_all_null(batch->children[input]);
        if (is_null == runner->is_unstored[i])
            continue;
        has_changed = true;
        runner->is_unstored[i] = is_null;
        csvjet_assume_null(&runner->evaluator, node, is_null);
    }
    if (has_changed) {
        csvjet_vectors_free(&runner->made);
        runner->made.is_all_null = runner->is_unstored;
    }
}

static void forget_outputs(struct runner *runner, struct answer *answer)
{
    *answer = (struct answer){0};
    if (!runner->take)
        csvjet_groups_clear(&runner->grouped);
    csvjet_text_pages_free(&runner->evaluator.texts);
    runner->made.rows = 0;
}

/* Where no row is dropped, outputs that only repeat a given vector are exported from there. */
static bool exports_beside_given(const struct runner *runner)
{
    const struct query_step *step = runner->step;
    return runner->evaluator.given && !runner->take && !step->groups && step->filter == NO_NODE &&
           !step->key_filter_count;
}

static int export_beside_given(const struct runner *runner, struct answer *answer,
                               csvjet_error *error)
{
    const struct query_step *step = runner->step;
    const struct vectors all = {runner->made.count, runner->made.types, runner->made.rows,
                                .columns = runner->outputs};
    for (size_t i = 0; all.rows && i < all.count; i++)
        all.columns[i] =
            runner->is_unstored[i]
                ? runner->evaluator.given->columns[step->input_of_node[step->outputs[i].node]]
                : runner->made.columns[i];
    return export_all(runner, &all, answer, error);
}

static int export_outputs(struct runner *runner, struct answer *answer, csvjet_error *error)
{
    if (runner->take)
        return 0;
    if (exports_beside_given(runner))
        return export_beside_given(runner, answer, error);
    const struct groups *grouped = &runner->grouped;
    if (grouped->count && !csvjet_vectors_reserve(&runner->made, grouped->count))
        return fail_memory(error);
    csvjet_groups_copy(grouped, 0, grouped->count, &runner->made, NULL);
    return export_all(runner, &runner->made, answer, error);
}

static int run(struct runner *runner, size_t rows, struct answer *answer, csvjet_error *error)
{
    const unsigned host_mode = swap_float_mode(NEAREST_WITHOUT_TRAPS);
    bool has_memory = true;
    forget_outputs(runner, answer);
    for (size_t first = 0; has_memory && !answer->overflow && first < rows;
         first += runner->evaluator.block_rows)
        has_memory =
            run_block(runner, first, MIN(runner->evaluator.block_rows, rows - first), answer);
    const int status = has_memory ? export_outputs(runner, answer, error) : fail_memory(error);
    swap_float_mode(host_mode);
    return status;
}

int csvjet_runner_run(struct runner *runner, size_t rows, struct answer *answer,
                      csvjet_error *error)
{
    find_null_outputs(runner, NULL);
    return run(runner, rows, answer, error);
}

int csvjet_runner_run_batch(struct runner *runner, const struct ArrowArray *batch,
                            struct answer *answer, csvjet_error *error)
{
    for (size_t i = 0; i < runner->step->input_count; i++)
        runner->evaluator.inputs[i] = csvjet_arrow_column(batch->children[i]);
    find_null_outputs(runner, batch);
    return run(runner, (size_t)batch->length, answer, error);
}

int csvjet_runner_run_groups(struct runner *runner, const struct vectors *groups,
                             struct answer *answer, csvjet_error *error)
{
    const struct query_step *step = runner->step;
    runner->evaluator.given = groups;
    for (size_t i = 0; exports_beside_given(runner) && i < step->layout.count; i++)
        runner->is_unstored[i] = step->input_of_node[step->outputs[i].node] != NO_NODE;
    runner->made.is_all_null = runner->is_unstored;
    return run(runner, groups->rows, answer, error);
}

int csvjet_runner_adopt(struct runner *runner, const struct vectors *computed,
                        struct answer *answer, csvjet_error *error)
{
    forget_outputs(runner, answer);
    if (!runner->step->groups && !runner->take)
        return export_all(runner, computed, answer, error);
    const unsigned host_mode = swap_float_mode(NEAREST_WITHOUT_TRAPS);
    struct vector *block = calloc(computed->count + 1, sizeof *block);
    bool has_memory = block;
    for (size_t first = 0; has_memory && first < computed->rows; first += MOST_BLOCK_ROWS) {
        for (size_t i = 0; i < computed->count; i++)
            block[i] = vector_from(computed, i, first);
        has_memory = hand_on(runner, block, MIN(MOST_BLOCK_ROWS, computed->rows - first));
    }
    free(block);
    swap_float_mode(host_mode);
    return has_memory ? export_outputs(runner, answer, error) : fail_memory(error);
}
