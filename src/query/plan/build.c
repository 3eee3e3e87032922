/* Takes a statement through the stages that planner.h lists. */
#include <stdlib.h>

#include "base/float_mode.h"
#include "query/plan/binding.h"

enum {
    /* Each step has tables by node, of 5 bytes an entry. */
    MOST_NODES_TIMES_STEPS = 1 << 26
};

static void prepare_to_bind(struct planner *planner)
{
    const struct statement *statement = planner->statement;
    const size_t terms = statement->syntax.term_count;
    planner->binder.node_of_term = PLAN_NEW(planner, uint32_t, terms);
    planner->is_bound = PLAN_NEW(planner, bool, terms);
    planner->is_list = PLAN_NEW(planner, bool, terms);
    planner->columns_of_table = PLAN_NEW(planner, struct node_list, statement->table_count);
    planner->shared_selects = PLAN_NEW(planner, struct bound_select *, statement->select_count);
    for (uint32_t i = 0; i < terms; i++)
        if (written_term(planner, i)->kind == TERM_IN_SUBQUERY)
            planner->is_list[written_term(planner, i)->b] = true;
    csvjet_constant(&planner->binder, plain_type(TYPE_STRING), NULL, 0); /* NULL_NODE */
    csvjet_check_binder(planner);
}

/* A variable is made after what it is made of, so this goes from the result back to the inputs. */
static void describe_inputs(struct planner *planner)
{
    struct query *query = planner->query;
    query->inputs = PLAN_NEW(planner, struct planned_input, planner->statement->input_count);
    query->variable_names = PLAN_NEW(planner, const char *, planner->variable_count);
    for (size_t i = 0; i < planner->statement->input_count; i++) {
        const struct schema *schema = planner->inputs[i].schema;
        query->inputs[i] = (struct planned_input){
            schema->type_version, PLAN_NEW(planner, const struct term *, schema->names.count)};
    }
    for (size_t i = planner->variable_count; i--;) {
        const struct variable *variable = &planner->variables[i];
        const struct relation *owner = variable->owner;
        const struct term *term = node_at(planner, variable->node)->ordered_by;
        query->variable_names[i] = variable->name;
        if (!term || !owner || owner->kind == RELATION_JOIN)
            continue;
        if (owner->kind == RELATION_SCAN)
            query->inputs[owner->input].ordered_by[variable->position] = term;
        for (size_t child = 0; child < owner->child_count; child++)
            note_ordering(&planner->binder, owner->definitions[child].items[variable->position],
                          term);
    }
}

static void describe_result(struct planner *planner, const struct pipeline *last)
{
    const struct names *names = &planner->statement->selects[planner->statement->root].names;
    struct query *query = planner->query;
    query->result_types = last->last->layout.types;
    query->result.columns = calloc(names->count + 1, sizeof *query->result.columns);
    for (size_t i = 0; query->result.columns && i < names->count; i++) {
        if (csvjet_names_add(&query->result.names, names->items[i]) == NOT_FOUND)
            break;
        query->result.columns[i].type = query->result_types[i];
    }
    if (!query->result.columns || query->result.names.count < names->count)
        csvjet_abandon_plan(planner, fail_memory(planner->binder.error));
}

static bool changes_nothing(const struct query_step *step)
{
    for (size_t i = 0; i < step->layout.count; i++)
        if (step->input_of_node[step->outputs[i].node] != i)
            return false;
    return step->layout.count == step->input_count && step->filter == NO_NODE &&
           !step->key_filter_count && !step->next;
}

static void finish_pipelines(struct planner *planner)
{
    const struct query *query = planner->query;
    size_t steps = 0;
    for (size_t i = 0; i < query->pipeline_count; i++) {
        struct pipeline *pipeline = query->pipelines[i];
        for (struct query_step *step = pipeline->first; step; step = step->next) {
            if (++steps * query->node_count > MOST_NODES_TIMES_STEPS)
                csvjet_abandon_plan(
                    planner, fail_usage(planner->binder.error,
                                        "the query is too large: its operations times its "
                                        "operators may be at most 2^26; select fewer columns"));
            csvjet_finish_step(planner, step);
            if (step->join && step->join->test)
                csvjet_finish_step(planner, step->join->test);
        }
        pipeline->keeps_batches |= pipeline->source == FROM_INPUT && makes_batches(pipeline) &&
                                   pipeline->first && changes_nothing(pipeline->first);
    }
}

static void plan(struct planner *planner)
{
    prepare_to_bind(planner);
    const struct bound_select root = csvjet_bind_select(planner, planner->statement->root);
    describe_inputs(planner);
    struct pipeline *last =
        csvjet_lower(planner, csvjet_order_joins(planner, root.relation), root.items);
    csvjet_schedule(planner, last);
    finish_pipelines(planner);
    describe_result(planner, last);
}

/* The planner lives outside the function that a failure jumps to, so its values stay defined. */
static void try_to_plan(struct planner *planner)
{
    if (!setjmp(planner->failure))
        plan(planner);
}

int csvjet_query_build(struct query *query, const struct statement *statement,
                       const struct query_input *inputs, bool fuses, csvjet_error *error)
{
    static atomic_uint_fast64_t builds;
    const uint64_t limit = statement->selects[statement->root].limit;
    *query = (struct query){.statement = statement,
                            .syntax = &statement->syntax,
                            .serial = atomic_fetch_add(&builds, 1) + 1,
                            .limit = limit,
                            .stops_early = limit && csvjet_stops_early(statement)};
    struct settings defaults;
    struct planner planner = {{.query = query, .rules = &defaults.rules, .error = error},
                              .query = query,
                              .statement = statement,
                              .inputs = inputs,
                              .fuses = fuses || query->stops_early};
    const unsigned host_mode = swap_float_mode(NEAREST_WITHOUT_TRAPS);
    planner.binder.status = csvjet_settings_parse(&defaults, NULL, error);
    if (!planner.binder.status)
        try_to_plan(&planner);
    swap_float_mode(host_mode);
    free(planner.terms.items);
    csvjet_names_free(&planner.binder.known);
    csvjet_settings_free(&defaults);
    return planner.binder.status;
}

void csvjet_query_free(struct query *query)
{
    csvjet_plan_memory_free(query->memory);
    free(query->nodes);
    csvjet_text_free(&query->constants);
    csvjet_schema_free(&query->result);
    *query = (struct query){0};
}
