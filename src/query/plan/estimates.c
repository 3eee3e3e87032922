/* How many rows each relation has. The figures only choose among plans with the same result. */
#include <math.h>
#include <stdlib.h>

#include "query/expr/evaluator.h"
#include "query/join/keys.h"
#include "query/plan/relations.h"

/* An input of unknown size, such as a pipe, is taken to be large, so that it is not held. */
static const double rows_if_unknown = 1e9;

/* The shares of rows that are taken to pass an equality, and any other test. */
static const double share_of_equality = 0.1, share_of_other = 0.3;

/* A test of an aggregate usually looks for the few groups that stand out. */
static const double share_of_groups = 0.05;

static double rows_of_input(const struct planner *planner, uint32_t input)
{
    return planner->inputs[input].rows ? (double)planner->inputs[input].rows : rows_if_unknown;
}

double csvjet_guess_selectivity(const struct planner *planner, struct node_list conditions)
{
    double share = 1;
    for (uint32_t i = 0; i < conditions.count; i++) {
        const struct node *node = node_at(planner, conditions.items[i]);
        const bool is_negated = node->operation == OP_invert;
        uint32_t sides[2];
        const double own =
            csvjet_is_equality(planner, is_negated ? node->a : conditions.items[i], sides)
                ? share_of_equality
                : share_of_other;
        share *= is_negated ? 1 - own : own;
    }
    return share;
}

static size_t count_passing(struct planner *planner, const struct relation *scan,
                            const struct ArrowArray *sample)
{
    struct query_step *step = csvjet_new_step(planner, scan->variables);
    struct evaluator evaluator = {0};
    size_t passing = 0;
    step->filter = csvjet_connect(planner, scan->conditions, OP_AND);
    csvjet_finish_step(planner, step);
    struct pool *pool = csvjet_pool_new();
    const bool has_memory = pool && csvjet_evaluator_init(&evaluator, planner->query, step,
                                                          &csvjet_stages_scalar, pool);
    for (size_t i = 0; has_memory && i < step->input_count; i++)
        evaluator.inputs[i] = csvjet_arrow_column(sample->children[i]);
    for (size_t first = 0; has_memory && first < (size_t)sample->length;
         first += evaluator.block_rows) {
        csvjet_begin_block(&evaluator, first,
                           MIN(evaluator.block_rows, (size_t)sample->length - first));
        csvjet_apply_conditions(&evaluator);
        passing += evaluator.count;
    }
    const bool has_failed = !has_memory || evaluator.is_out_of_memory;
    csvjet_evaluator_free(&evaluator);
    csvjet_pool_close(pool);
    if (has_failed)
        csvjet_abandon_plan(planner, fail_memory(planner->binder.error));
    return passing;
}

/* The sample is from the start of the input, so in a sorted one it may have none of the rows that
 * pass. Then the guess has some say. */
static double selectivity_of_scan(struct planner *planner, const struct relation *scan)
{
    const struct ArrowArray *sample = planner->inputs[scan->input].sample;
    const double guess = csvjet_guess_selectivity(planner, scan->conditions);
    if (!sample || !sample->length || !scan->conditions.count)
        return guess;
    const size_t passing = count_passing(planner, scan, sample);
    return passing ? (double)passing / (double)sample->length : guess * share_of_equality;
}

/* The variable of which this one is only a copy, or else itself. */
static const struct variable *origin_of(const struct planner *planner, uint32_t node)
{
    const struct variable *variable = variable_of(planner, node);
    while (variable->owner->kind == RELATION_GROUP ||
           (variable->owner->kind == RELATION_UNION && variable->owner->child_count == 1)) {
        node = variable->owner->definitions->items[variable->position];
        if (!is_variable(planner, node))
            break;
        variable = variable_of(planner, node);
    }
    return variable;
}

static double values_of_variable(const struct planner *planner, uint32_t node)
{
    const struct relation *owner = origin_of(planner, node)->owner;
    return owner->kind == RELATION_SCAN ? rows_of_input(planner, owner->input)
                                        : MAX(owner->rows, 1);
}

/* Hashes a column's first values, and returns their count. A stretch of equal ones counts once,
 * since a file in the order of a key repeats it however many keys there are. */
static size_t hash_stretches(struct hashed_block *out, struct type type,
                             const struct ArrowArray *column)
{
    uint32_t rows[MOST_BLOCK_ROWS];
    uint8_t marks[MOST_BLOCK_ROWS];
    wide_form values[MOST_BLOCK_ROWS]; /* no form is larger */
    const struct vector keys = {marks, values};
    const size_t count = MIN((size_t)column->length, MOST_BLOCK_ROWS);
    size_t kept = 0;
    for (uint32_t row = 0; row < MOST_BLOCK_ROWS; row++)
        rows[row] = row;
    csvjet_vector_load(keys, type, csvjet_arrow_column(column), rows, count);
    csvjet_hash_keys(out, (struct key_columns){&type, &keys, 1}, 0, 0, count);
    for (size_t row = 0; row < count; row++)
        if (!marks[row] && (!kept || out->hashes[kept - 1] != out->hashes[row]))
            out->hashes[kept++] = out->hashes[row];
    return kept;
}

static int compare_hashes(const void *first, const void *second)
{
    const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* Among n equally common values, one pair of rows in n has the same. */
double csvjet_sampled_values(const struct planner *planner, uint32_t node)
{
    const size_t fewest_telling_pairs = 8;
    const struct variable *variable = is_variable(planner, node) ? origin_of(planner, node) : NULL;
    const struct ArrowArray *sample = variable && variable->owner->kind == RELATION_SCAN
                                          ? planner->inputs[variable->owner->input].sample
                                          : NULL;
    if (!sample || !sample->length)
        return INFINITY;
    struct hashed_block block;
    const size_t count = hash_stretches(&block, node_at(planner, variable->node)->type,
                                        sample->children[variable->position]);
    qsort(block.hashes, count, sizeof *block.hashes, compare_hashes);
    size_t equal_pairs = 0;
    for (size_t i = 1, equal_before = 0; i < count; i++) {
        equal_before = block.hashes[i] == block.hashes[i - 1] ? equal_before + 1 : 0;
        equal_pairs += equal_before;
    }
    return equal_pairs < fewest_telling_pairs
               ? INFINITY
               : (double)(count * (count - 1)) / 2 / (double)equal_pairs;
}

double csvjet_estimate_values(struct planner *planner, uint32_t node)
{
    const struct node_list variables = variables_in(planner, only(&node));
    double most = 1;
    for (uint32_t i = 0; i < variables.count; i++) {
        const double values = values_of_variable(planner, variables.items[i]);
        most = MAX(most, values);
    }
    return most;
}

double csvjet_share_matched(struct planner *planner, const struct relation *join)
{
    double share = 1;
    for (uint32_t i = 0; i < join->keys[0].count; i++) {
        const double left = csvjet_estimate_values(planner, join->keys[0].items[i]),
                     right = csvjet_estimate_values(planner, join->keys[1].items[i]);
        share = MIN(share, join->children[1]->rows / MIN(left, right));
    }
    return share;
}

static double rows_of_join(struct planner *planner, const struct relation *join)
{
    const double left = join->children[0]->rows, right = join->children[1]->rows;
    switch (join->join) {
    case LEFT_JOIN:
        return join->children[1]->kind == RELATION_GROUP ? left : MAX(left, right);
    case FULL_JOIN:
        return left + right;
    case SEMI_JOIN:
        return left * csvjet_share_matched(planner, join);
    case ANTI_JOIN:
        return left * (1 - csvjet_share_matched(planner, join) / 2);
    default:
        return left;
    }
}

void csvjet_estimate_rows(struct planner *planner, struct relation *relation)
{
    double rows = 0;
    for (size_t i = 0; i < relation->child_count; i++)
        rows += relation->children[i]->rows;
    if (relation->kind == RELATION_JOIN)
        rows = rows_of_join(planner, relation);
    else if (relation->kind == RELATION_GROUP)
        rows = relation->key_count ? rows * share_of_other : 1;
    else if (relation->kind == RELATION_SORT)
        rows = MIN(rows, (double)relation->limit);
    if (relation->kind == RELATION_SCAN)
        rows = rows_of_input(planner, relation->input) * selectivity_of_scan(planner, relation);
    else if (relation->kind == RELATION_GROUP && relation->conditions.count)
        rows *= share_of_groups;
    else
        rows *= csvjet_guess_selectivity(planner, relation->conditions);
    relation->rows = MAX(rows, 1);
}
