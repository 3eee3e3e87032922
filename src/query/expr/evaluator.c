#include "query/expr/evaluator.h"

#include <stdlib.h>

#include "base/float_mode.h"
#include "options/type_names.h"
#include "query/expr/row_loops.h"
#include "simd/compute.h"

/* The version of a value that is the same in every block. */
#define EVERY_VERSION UINT64_MAX

struct node_state {
    struct vector own;
    struct vector values; /* `own`, or a part of a given vector */
    uint64_t version;     /* of the rows that the values are for */
};

uint32_t *csvjet_list_conditions(const struct query *query, const struct query_step *step,
                                 size_t *count)
{
    const size_t end = step->filter == NO_NODE ? 0 : step->filter + (size_t)1;
    uint32_t *list = calloc(end + 1, sizeof *list); /* at first, a flag for each node */
    *count = 0;
    if (!list || !end)
        return list;
    list[step->filter] = true;
    for (size_t i = end; i--;) {
        const struct node *node = &query->nodes[i];
        if (list[i] && node->operation == OP_AND && step->input_of_node[i] == NO_NODE) {
            list[node->a] = list[node->b] = true;
            list[i] = false;
        }
    }
    for (uint32_t i = 0; i < end; i++)
        if (list[i])
            list[(*count)++] = i;
    return list;
}

static bool is_computed(const struct evaluator *evaluator, uint32_t node)
{
    return evaluator->nodes[node].operation >= OP_AND && evaluator->input_of_node[node] == NO_NODE;
}

static void compute(struct evaluator *evaluator, uint32_t index, size_t rows,
                    struct text_pages *texts)
{
    const struct node *node = &evaluator->nodes[index];
    const struct node_state *states = evaluator->states;
    const struct operands in = {.a = states[node->a].values,
                                .b = states[node->b].values,
                                .rows = rows,
                                .type_of_a = evaluator->nodes[node->a].type,
                                .is_b_constant = states[node->b].version == EVERY_VERSION};
    if (csvjet_test_quickly(node->operation, &in, states[index].own))
        return;
    if (node->operation < FIRST_ROW_OPERATION)
        csvjet_computer_for(evaluator->stages)
            ->compute(node->operation, &in.a, &in.b, &states[index].own, rows);
    else if (node->operation < FIRST_HOST_OPERATION)
        csvjet_compute_by_row(node, &in, states[index].own);
    else if (!csvjet_compute_on_host(node, &in, states[index].own, texts))
        evaluator->is_out_of_memory = true;
}

static void spread_constant(const struct query *query, const struct node *node, struct vector out,
                            size_t rows)
{
    const uint8_t *bytes = (const uint8_t *)query->constants.data + node->a;
    const struct cursor text = {bytes, bytes + node->b};
    const size_t size = value_size(node->type);
    memset(out.marks, node->is_null ? MARK_NULL : 0, rows);
    for (size_t row = 0; !node->is_null && row < rows; row++)
        memcpy((uint8_t *)out.values + row * size,
               holds_text(node->type) ? (const void *)&text : bytes, size);
}

static void fill_constants(struct evaluator *evaluator, const struct query *query,
                           const uint8_t *needs)
{
    const unsigned host_mode = swap_float_mode(NEAREST_WITHOUT_TRAPS);
    struct node_state *states = evaluator->states;
    for (uint32_t i = 0; i < query->node_count; i++) {
        const struct node *node = &query->nodes[i];
        if (needs[i] && node->operation == OP_CONSTANT)
            spread_constant(query, node, states[i].own, evaluator->block_rows);
        else if (needs[i] && is_computed(evaluator, i) && states[node->a].version &&
                 states[node->b].version)
            compute(evaluator, i, evaluator->block_rows, &evaluator->constant_texts);
        else
            continue;
        states[i].version = EVERY_VERSION;
    }
    swap_float_mode(host_mode);
}

bool csvjet_evaluator_init(struct evaluator *evaluator, const struct query *query,
                           const struct query_step *step, const struct stages *stages,
                           struct pool *pool)
{
    size_t needed = 0, row_size = 1;
    for (size_t i = 0; i < query->node_count; i++) {
        needed += step->needs[i] != 0;
        row_size += step->needs[i] ? 1 + value_size(query->nodes[i].type) : 0;
    }
    const size_t rows = csvjet_block_rows(needed);
    *evaluator =
        (struct evaluator){query->nodes,
                           step->input_of_node,
                           stages,
                           rows,
                           .inputs = calloc(step->input_count + 1, sizeof *evaluator->inputs),
                           .texts = {.pool = pool},
                           .states = calloc(query->node_count + 1, sizeof *evaluator->states),
                           .pending = calloc(needed + 1, sizeof *evaluator->pending),
                           .memory = aligned_alloc(BLOCK_ALIGNMENT, row_size * rows),
                           .constant_texts = {.pool = pool}};
    evaluator->conditions = csvjet_list_conditions(query, step, &evaluator->condition_count);
    if (!evaluator->inputs || !evaluator->states || !evaluator->pending || !evaluator->memory ||
        !evaluator->conditions)
        return false;
    uint8_t *unused = memset(evaluator->memory, 0, row_size * rows);
    for (size_t i = 0; i < query->node_count; i++) {
        if (!step->needs[i])
            continue;
        evaluator->states[i].own = evaluator->states[i].values =
            (struct vector){unused, unused + rows};
        unused += (1 + value_size(query->nodes[i].type)) * rows;
    }
    fill_constants(evaluator, query, step->needs);
    return !evaluator->is_out_of_memory;
}

void csvjet_evaluator_free(struct evaluator *evaluator)
{
    csvjet_text_pages_free(&evaluator->texts);
    csvjet_text_pages_free(&evaluator->constant_texts);
    free(evaluator->conditions);
    free(evaluator->inputs);
    free(evaluator->states);
    free(evaluator->pending);
    free(evaluator->memory);
}

void csvjet_assume_null(struct evaluator *evaluator, uint32_t node, bool is_null)
{
    struct node_state *state = &evaluator->states[node];
    state->version = is_null ? EVERY_VERSION : 0;
    memset(state->own.marks, MARK_NULL, evaluator->block_rows);
    memset(state->own.values, 0, evaluator->block_rows * value_size(evaluator->nodes[node].type));
}

void csvjet_begin_block(struct evaluator *evaluator, size_t first, size_t count)
{
    for (uint32_t stride = 0; stride < count; stride += ROW_STRIDE)
#pragma GCC unroll 16
        for (uint32_t lane = 0; lane < ROW_STRIDE; lane++)
            evaluator->rows[(size_t)stride + lane] = (uint32_t)first + stride + lane;
    evaluator->count = count;
    evaluator->version++;
}

static void load_given(const struct evaluator *evaluator, struct node_state *state, uint32_t input)
{
    const uint32_t *rows = evaluator->rows;
    const size_t count = evaluator->count;
    /* From any other row, the last stride could pass the end of the vector. */
    if (rows[0] % ROW_STRIDE == 0 && rows[count - 1] - rows[0] == count - 1) {
        state->values = vector_from(evaluator->given, input, rows[0]);
        return;
    }
    const struct vector in = evaluator->given->columns[input], out = state->values = state->own;
    const size_t size = value_size(evaluator->given->types[input]);
    for (size_t i = 0; i < count; i++) {
        out.marks[i] = in.marks[rows[i]];
        memcpy((uint8_t *)out.values + i * size, (uint8_t *)in.values + rows[i] * size, size);
    }
}

static void refresh(struct evaluator *evaluator, uint32_t node)
{
    struct node_state *state = &evaluator->states[node];
    const uint32_t input = evaluator->input_of_node[node];
    if (input != NO_NODE && evaluator->given)
        load_given(evaluator, state, input);
    else if (input != NO_NODE)
        csvjet_vector_load(state->own, evaluator->nodes[node].type, evaluator->inputs[input],
                           evaluator->rows, evaluator->count);
    else if (evaluator->nodes[node].operation != OP_POSITION)
        compute(evaluator, node, evaluator->count, &evaluator->texts);
    else
        for (size_t i = 0; i < evaluator->count; i++)
            AT(state->own, integer, i) = evaluator->rows[i];
    state->version = evaluator->version;
}

static bool is_stale(const struct evaluator *evaluator, uint32_t node)
{
    return evaluator->states[node].version < evaluator->version;
}

struct vector csvjet_evaluate(struct evaluator *evaluator, uint32_t node)
{
    /* A chain such as a + b + c + ... can be too deep for recursion. */
    uint32_t *pending = evaluator->pending;
    size_t depth = evaluator->count && is_stale(evaluator, node);
    for (pending[0] = node; depth;) {
        const uint32_t top = pending[depth - 1];
        const struct node *operands = &evaluator->nodes[top];
        if (is_computed(evaluator, top) && is_stale(evaluator, operands->a))
            pending[depth++] = operands->a;
        else if (is_computed(evaluator, top) && is_stale(evaluator, operands->b))
            pending[depth++] = operands->b;
        else
            refresh(evaluator, pending[--depth]);
    }
    return evaluator->states[node].values;
}

void csvjet_keep_rows(struct evaluator *evaluator, const uint32_t *places, size_t count)
{
    if (count == evaluator->count)
        return;
    for (size_t i = 0; i < count; i++)
        evaluator->rows[i] = evaluator->rows[places[i]];
    evaluator->count = count;
    evaluator->version++;
}

/* Clears the bit of each row that is false or null. Returns whether any has overflowed. */
static bool narrow_masks(struct evaluator *evaluator, uint32_t condition, uint64_t *masks)
{
    const struct vector truths = csvjet_evaluate(evaluator, condition);
    const size_t count = evaluator->count;
    const bool has_overflow = csvjet_merge_marks(truths.marks, count) & MARK_OVERFLOW;
    uint64_t passed[MOST_BLOCK_ROWS / MASK_BITS];
    csvjet_computer_for(evaluator->stages)->find_true(&truths, count, passed);
    for (size_t i = 0; has_overflow && i < count; i++)
        passed[i / MASK_BITS] |= (uint64_t)(truths.marks[i] >= MARK_OVERFLOW) << i % MASK_BITS;
    for (size_t i = 0; i < mask_count(count); i++)
        masks[i] &= passed[i];
    return has_overflow;
}

bool csvjet_apply_conditions(struct evaluator *evaluator)
{
    uint64_t masks[MOST_BLOCK_ROWS / MASK_BITS];
    uint32_t places[MOST_BLOCK_ROWS + ARRAY_PADDING];
    bool has_overflow = false;
    memset(masks, 0xff, sizeof masks);
    for (size_t i = 0; evaluator->count && i < evaluator->condition_count; i++) {
        has_overflow |= narrow_masks(evaluator, evaluator->conditions[i], masks);
        size_t kept = 0;
        for (size_t word = 0; word < mask_count(evaluator->count); word++)
            kept += (size_t)__builtin_popcountll(masks[word]);
        /* Dropping rows means loading the columns again, so it waits until most can go. */
        if (kept == evaluator->count ||
            (2 * kept > evaluator->count && i + 1 < evaluator->condition_count))
            continue;
        evaluator->stages->compact(masks, mask_count(evaluator->count), 0, places);
        csvjet_keep_rows(evaluator, places, kept);
        memset(masks, 0xff, sizeof masks);
    }
    return has_overflow;
}

static bool has_overflowed(const struct evaluator *evaluator, uint32_t node, size_t place)
{
    return evaluator->states[node].values.marks[place] & MARK_OVERFLOW;
}

const struct term *csvjet_term_at_fault(const struct evaluator *evaluator, uint32_t node,
                                        size_t place, const struct term *term)
{
    while (is_computed(evaluator, node)) {
        const struct node *own = &evaluator->nodes[node];
        if (has_overflowed(evaluator, own->a, place))
            node = own->a;
        else if (has_overflowed(evaluator, own->b, place))
            node = own->b;
        else if (own->term && (own->term->kind == TERM_CAST || (term && term->kind == TERM_CAST)))
            return own->term; /* a cast is not at fault for its operand */
        else
            break;
    }
    return term;
}

int csvjet_fail_in_value(const struct term *term, csvjet_error *error)
{
    char name[TYPE_TEXT_BYTES];
    if (term->kind == TERM_CAST)
        return csvjet_fail_in_term(
            error, CSVJET_ERROR_DATA, term,
            "a value does not convert to %s; case or nullif can leave it out",
            csvjet_type_name(name, term->type));
    return csvjet_fail_in_term(
        error, CSVJET_ERROR_DATA, term,
        "overflow: a value is beyond int64, 38 decimal digits or the calendar; a cast or types can "
        "make a column a wider decimal or a float");
}
