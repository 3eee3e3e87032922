/* Making steps and pipelines. */
#include "query/plan/planner.h"

struct query_step *csvjet_new_step(struct planner *planner, struct node_list inputs)
{
    struct query_step *step = PLAN_NEW(planner, struct query_step, 1);
    *step = (struct query_step){inputs.count, inputs.items, .filter = NO_NODE};
    return step;
}

void csvjet_set_outputs(struct planner *planner, struct query_step *step, struct node_list nodes)
{
    const size_t count = nodes.count;
    step->outputs = PLAN_NEW(planner, struct output, count);
    step->layout = (struct layout){count, 0, PLAN_NEW(planner, struct type, count + 1),
                                   PLAN_NEW(planner, enum fold_kind, count + 1)};
    for (size_t i = 0; i < count; i++) {
        const struct node *node = node_at(planner, nodes.items[i]);
        step->outputs[i] = (struct output){nodes.items[i], node->term};
        step->layout.types[i] = node->type;
    }
    step->layout.types[count] = plain_type(TYPE_INT64);
    step->layout.folds[count] = FOLD_least_integer;
}

void csvjet_finish_step(struct planner *planner, struct query_step *step)
{
    const size_t count = planner->query->node_count;
    csvjet_check_binder(planner);
    step->input_of_node = PLAN_NEW(planner, uint32_t, count);
    step->needs = PLAN_NEW(planner, uint8_t, count);
    for (size_t i = 0; i < count; i++)
        step->input_of_node[i] = NO_NODE;
    for (uint32_t i = 0; i < step->input_count; i++)
        if (step->inputs[i] != NO_NODE)
            step->input_of_node[step->inputs[i]] = i;
    if (step->filter != NO_NODE)
        step->needs[step->filter] = NEEDED_BY_FILTER;
    for (size_t i = 0; i < step->key_filter_count; i++)
        step->needs[step->key_filters[i].key] |= NEEDED_BY_KEY_FILTER;
    for (size_t i = 0; i < step->layout.count; i++)
        step->needs[step->outputs[i].node] |= NEEDED_BY_OUTPUT;
    for (size_t i = count; i--;) {
        const struct node *node = node_at(planner, (uint32_t)i);
        if (node->operation >= OP_AND && step->input_of_node[i] == NO_NODE) {
            step->needs[node->a] |= step->needs[i];
            step->needs[node->b] |= step->needs[i];
        }
    }
}

struct pipeline *csvjet_new_pipeline(struct planner *planner, enum pipeline_source source,
                                     struct node_list inputs)
{
    struct pipeline *pipeline = PLAN_NEW(planner, struct pipeline, 1);
    pipeline->number = planner->pipeline_count;
    pipeline->source = source;
    pipeline->first = pipeline->last = csvjet_new_step(planner, inputs);
    csvjet_plan_grow(planner, &planner->pipelines, &planner->pipeline_capacity,
                     planner->pipeline_count + 1, sizeof(struct pipeline *));
    return planner->pipelines[planner->pipeline_count++] = pipeline;
}

void csvjet_feed_from(struct planner *planner, struct pipeline *pipeline, struct pipeline *feeder)
{
    pipeline->source = FROM_FEEDERS;
    pipeline->feeders = PLAN_NEW(planner, struct pipeline *, 1);
    pipeline->feeders[0] = feeder;
    pipeline->feeder_count = 1;
}

struct pipeline *csvjet_pipeline_after(struct planner *planner, struct pipeline *feeder,
                                       struct node_list inputs)
{
    struct pipeline *pipeline = csvjet_new_pipeline(planner, FROM_FEEDERS, inputs);
    csvjet_feed_from(planner, pipeline, feeder);
    return pipeline;
}
