/* Builds a query: binds its terms, and divides the nodes among its steps. The first step reads the
 * input and applies the filter; group-by and distinct each add a step after it. */
#include <stdlib.h>
#include <string.h>

#include "query/sql/binder.h"

static void add_output(struct query *query, struct output output, enum fold_kind fold)
{
    struct query_step *step = &query->steps[query->step_count - 1];
    struct layout *layout = &step->layout;
    step->outputs[layout->count] = output;
    layout->types[layout->count] = query->nodes[output.known_as].type;
    layout->folds[layout->count++] = fold;
}

static struct output output_for(const struct binder *binder, uint32_t term)
{
    const uint32_t node = binder->node_of_term[term];
    return (struct output){node, node, &binder->query->syntax->terms[term]};
}

static int begin_step(struct binder *binder, const struct clause *clause, bool groups)
{
    struct query *query = binder->query;
    const size_t most = clause->count + query->syntax->sort_by.count + query->node_count + 2;
    struct query_step *step = &query->steps[query->step_count++];
    *step =
        (struct query_step){.filter = NO_NODE,
                            .groups = groups,
                            .layout = {.key_count = groups ? clause->count : 0,
                                       .types = calloc(most, sizeof(struct type)),
                                       .folds = calloc(most, sizeof(enum fold_kind))},
                            .outputs = calloc(most, sizeof *step->outputs),
                            .input_of_node = calloc(query->node_count, sizeof *step->input_of_node),
                            .needs = calloc(query->node_count, 1)};
    if (!step->layout.types || !step->layout.folds || !step->outputs || !step->input_of_node ||
        !step->needs)
        return fail_memory(binder->error);
    for (size_t i = 0; i < clause->count; i++)
        add_output(query, output_for(binder, clause->items[i].term), 0);
    return 0;
}

static int add_sort_keys(struct binder *binder)
{
    struct query *query = binder->query;
    const struct clause *keys = &query->syntax->sort_by;
    const struct query_step *step = &query->steps[query->step_count - 1];
    size_t *columns = calloc(query->node_count, sizeof *columns); /* by node, from 1; 0 for none */
    query->sort_keys = columns ? calloc(keys->count + 1, sizeof *query->sort_keys) : NULL;
    for (size_t i = step->layout.count; columns && i; i--)
        columns[step->outputs[i - 1].node] = i;
    for (size_t i = 0; query->sort_keys && i < keys->count; i++) {
        const struct output key = output_for(binder, keys->items[i].term);
        note_ordering(binder, key.node, key.term);
        if (!columns[key.node]) {
            add_output(query, key, 0);
            columns[key.node] = step->layout.count;
        }
        query->sort_keys[i] =
            (struct sort_key){columns[key.node] - 1, keys->items[i].is_descending};
    }
    free(columns);
    return query->sort_keys ? 0 : fail_memory(binder->error);
}

/* For each node, finds an obstacle: a node that it depends on, and that this step can neither read
 * nor compute, such as a column that is not in group-by. NO_NODE if there is none. */
static void find_obstacles(const struct query *query, const struct query_step *step,
                           uint32_t *obstacles)
{
    for (uint32_t i = 0; i < query->node_count; i++) {
        const struct node *node = &query->nodes[i];
        if (step->input_of_node[i] != NO_NODE || node->operation == OP_CONSTANT ||
            node->operation == OP_POSITION)
            obstacles[i] = NO_NODE;
        else
            obstacles[i] =
                node->operation < OP_AND ? i : MIN(obstacles[node->a], obstacles[node->b]);
    }
}

static int check_reach(const struct binder *binder, const struct query_step *step,
                       uint32_t obstacle, const struct term *term)
{
    const struct query *query = binder->query;
    if (obstacle == NO_NODE)
        return 0;
    if (step == query->steps)
        return csvjet_fail_in_term(
            binder->error, CSVJET_ERROR_USAGE, term,
            "an aggregate may stand only in select or sort-by, and not within another");
    if (query->syntax->is_distinct && !step->groups)
        return csvjet_fail_in_term(binder->error, CSVJET_ERROR_USAGE, term,
                                   "with distinct, rows sort only by what is selected");
    return csvjet_fail_in_term(binder->error, CSVJET_ERROR_USAGE, term,
                               "\"%s\" must be in group-by, or within an aggregate",
                               binder->schema->names.items[query->nodes[obstacle].a]);
}

static int finish_step(const struct binder *binder, struct query_step *step, uint32_t *obstacles)
{
    const struct query *query = binder->query;
    const struct syntax *syntax = query->syntax;
    const bool is_first = step == query->steps;
    for (size_t i = 0; i < query->node_count; i++)
        step->input_of_node[i] =
            is_first && query->nodes[i].operation == OP_COLUMN ? query->nodes[i].a : NO_NODE;
    for (uint32_t i = 0; !is_first && i < step[-1].layout.count; i++)
        step->input_of_node[step[-1].outputs[i].known_as] = i;
    step->input_count = is_first ? binder->schema->names.count : step[-1].layout.count;
    step->layout.types[step->layout.count] = plain_type(TYPE_INT64);
    step->layout.folds[step->layout.count] = FOLD_least_integer;

    find_obstacles(query, step, obstacles);
    if (step->filter != NO_NODE) {
        step->filter_term = &syntax->terms[syntax->where.items->term];
        TRY(check_reach(binder, step, obstacles[step->filter], step->filter_term));
        step->needs[step->filter] = NEEDED_BY_FILTER;
    }
    for (const struct output *output = step->outputs; output < step->outputs + step->layout.count;
         output++) {
        TRY(check_reach(binder, step, obstacles[output->node], output->term));
        step->needs[output->node] |= NEEDED_BY_OUTPUT;
    }
    for (size_t i = query->node_count; i--;) {
        if (query->nodes[i].operation >= OP_AND && step->input_of_node[i] == NO_NODE) {
            step->needs[query->nodes[i].a] |= step->needs[i];
            step->needs[query->nodes[i].b] |= step->needs[i];
        }
    }
    return 0;
}

static bool changes_nothing(const struct query *query, const struct query_step *step,
                            size_t columns)
{
    for (size_t i = 0; i < step->layout.count; i++)
        if (step->input_of_node[step->outputs[i].node] != i)
            return false;
    return step->layout.count == columns && step->filter == NO_NODE && !step->groups &&
           !query->stops_early;
}

static int lay_out_steps(struct binder *binder, uint32_t filter, uint32_t position)
{
    struct query *query = binder->query;
    const struct syntax *syntax = query->syntax;
    TRY(begin_step(binder, syntax->is_grouped ? &syntax->group_by : &syntax->select,
                   syntax->is_grouped || syntax->is_distinct));
    query->steps->filter = filter;
    for (uint32_t i = 0; i < query->node_count; i++)
        if (query->nodes[i].operation == OP_AGGREGATE)
            add_output(query, (struct output){query->nodes[i].a, i, query->nodes[i].term},
                       query->nodes[i].b);
    if (query->stops_early)
        add_output(query, (struct output){position, position, NULL}, FOLD_least_integer);
    if (syntax->is_grouped)
        TRY(begin_step(binder, &syntax->select, syntax->is_distinct));
    if (syntax->is_distinct)
        TRY(begin_step(binder, &syntax->select, false));
    TRY(add_sort_keys(binder));

    uint32_t *obstacles = calloc(query->node_count + (size_t)1, sizeof *obstacles);
    int status = obstacles ? 0 : fail_memory(binder->error);
    for (size_t i = 0; !status && i < query->step_count; i++)
        status = finish_step(binder, &query->steps[i], obstacles);
    free(obstacles);
    query->keeps_batches =
        !status && changes_nothing(query, query->steps, binder->schema->names.count);
    return status;
}

/* A repeated name gets a number, as in a header. */
static int describe_result(struct query *query, csvjet_error *error)
{
    const struct clause *select = &query->syntax->select;
    struct schema *result = &query->result;
    struct text name = {0};
    result->columns = calloc(select->count + 1, sizeof *result->columns);
    for (size_t i = 0; result->columns && result->names.count == i && i < select->count; i++) {
        size_t added = csvjet_names_add(&result->names, select->items[i].name);
        for (size_t number = 2; added < i; number++) {
            name.size = 0;
            csvjet_text_printf(&name, "%s_%zu", select->items[i].name, number);
            added = name.failed ? NOT_FOUND : csvjet_names_add(&result->names, name.data);
        }
        result->columns[i].type = query->steps[query->step_count - 1].layout.types[i];
    }
    csvjet_text_free(&name);
    return result->columns && result->names.count == select->count ? 0 : fail_memory(error);
}

static int bind_all(struct binder *binder)
{
    const struct syntax *syntax = binder->query->syntax;
    csvjet_constant(binder, plain_type(TYPE_STRING), NULL, 0);
    for (size_t i = 0; !binder->status && i < syntax->term_count; i++) {
        binder->term = &syntax->terms[i];
        binder->node_of_term[i] = csvjet_bind_term(binder);
    }
    TRY(binder->status);
    uint32_t filter = NO_NODE;
    if (syntax->where.count) {
        binder->term = &syntax->terms[syntax->where.items->term];
        filter = csvjet_as_condition(binder, binder->node_of_term[syntax->where.items->term]);
    }
    const uint32_t position = csvjet_node(binder, OP_POSITION, plain_type(TYPE_INT64), 0, 0);
    TRY(binder->status);
    return lay_out_steps(binder, filter, position);
}

int csvjet_query_build(struct query *query, const struct syntax *syntax,
                       const struct schema *schema, bool has_all_evidence, uint64_t limit,
                       csvjet_error *error)
{
    static atomic_uint_fast64_t builds;
    *query = (struct query){.syntax = syntax,
                            .type_version = schema->type_version,
                            .serial = atomic_fetch_add(&builds, 1) + 1,
                            .stops_early = limit && stops_early(syntax, limit)};
    struct settings defaults;
    struct binder binder = {query,
                            schema,
                            has_all_evidence,
                            &defaults.rules,
                            .node_of_term =
                                calloc(syntax->term_count + 1, sizeof *binder.node_of_term),
                            .error = error};
    int status = csvjet_settings_parse(&defaults, NULL, error);
    if (!status)
        status = binder.node_of_term ? bind_all(&binder) : fail_memory(error);
    free(binder.node_of_term);
    csvjet_names_free(&binder.known);
    csvjet_settings_free(&defaults);
    return status ? status : describe_result(query, error);
}

void csvjet_query_free(struct query *query)
{
    for (struct query_step *step = query->steps; step < query->steps + query->step_count; step++) {
        free(step->layout.types);
        free(step->layout.folds);
        free(step->outputs);
        free(step->input_of_node);
        free(step->needs);
    }
    free(query->nodes);
    free(query->sort_keys);
    csvjet_text_free(&query->constants);
    csvjet_schema_free(&query->result);
    *query = (struct query){0};
}
