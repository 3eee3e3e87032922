#include "query/ops/sinks.h"

#include <stdlib.h>

#include "query/opencl/query.h"

static bool may_multiply_rows(const struct pipeline *pipeline)
{
    for (const struct query_step *step = pipeline->first; step->next; step = step->next)
        if (step->link != THEN_PASS)
            return true;
    return false;
}

static int open_join(const struct plan_state *plan, const struct pipeline *pipeline,
                     csvjet_error *error)
{
    const struct query_join *join = pipeline->join;
    const struct layout *build = &pipeline->last->layout, *probe = &join->prober->layout;
    const struct join_goal goal = {.kind = join->kind,
                                   .key_count = join->key_count,
                                   .build = {build->types, build->count},
                                   .probe = {probe->types, probe->count},
                                   .run = plan->run,
                                   .memory = plan->memory};
    struct sink *sink = sink_of(plan, pipeline);
    sink->key_filters = calloc(join->key_count + 1, sizeof(struct key_filter *));
    sink->join = csvjet_join_new(&goal);
    return sink->key_filters && sink->join ? 0 : fail_memory(error);
}

int csvjet_sink_open(const struct plan_state *plan, const struct pipeline *pipeline,
                     csvjet_error *error)
{
    const struct layout *layout = &pipeline->last->layout;
    struct sink *sink = sink_of(plan, pipeline);
    if (pipeline->sink == INTO_JOIN)
        return open_join(plan, pipeline, error);
    if (pipeline->sink == INTO_GROUPS &&
        !(sink->grouper = csvjet_grouper_new(*layout, plan->run, plan->memory)))
        return fail_memory(error);
    const bool has_surplus = makes_batches(pipeline) && may_multiply_rows(pipeline);
    const uint64_t memory = has_surplus ? plan->memory / 2 : plan->memory;
    if ((pipeline->sink == INTO_HELD || has_surplus) &&
        !(sink->rows = csvjet_row_store_new(layout->types, layout->count, memory)))
        return fail_memory(error);
    const struct sort_goal goal = {.run = plan->run,
                                   .types = layout->types,
                                   .column_count = layout->count,
                                   .kept = pipeline->sort.kept,
                                   .keys = pipeline->sort.keys,
                                   .key_count = pipeline->sort.key_count,
                                   .limit = pipeline->sort.limit,
                                   .memory = memory};
    return pipeline->sink == INTO_SORT ? csvjet_sorter_new(&sink->sorter, &goal, error) : 0;
}

static bool is_filtered_by(const struct query *query, const struct query_join *join,
                           uint32_t column)
{
    for (size_t i = join->builder->number; i < query->pipeline_count; i++)
        for (const struct query_step *step = query->pipelines[i]->first; step; step = step->next)
            for (size_t use = 0; use < step->key_filter_count; use++)
                if (step->key_filters[use].join == join && step->key_filters[use].column == column)
                    return true;
    return false;
}

int csvjet_sink_complete(const struct plan_state *plan, const struct pipeline *pipeline,
                         csvjet_error *error)
{
    struct sink *sink = sink_of(plan, pipeline);
    if (csvjet_device_has_waiting_rows(sink->on_device))
        return 0;
    csvjet_device_pipeline_free(atomic_exchange(&sink->on_device, NULL));
    if (pipeline->sink == INTO_GROUPS)
        return csvjet_grouper_combine(sink->grouper, error);
    if (pipeline->sink == INTO_HELD)
        return csvjet_row_store_seal(sink->rows, error);
    if (pipeline->sink != INTO_JOIN)
        return 0;
    TRY(csvjet_join_build(sink->join, error));
    for (uint32_t i = 0; i < pipeline->join->key_count; i++)
        if (is_filtered_by(plan->query, pipeline->join, i))
            TRY(csvjet_key_filter_new(&sink->key_filters[i], sink->join, i, error));
    return 0;
}

int csvjet_sink_gather_held(const struct plan_state *plan, const struct pipeline *pipeline,
                            csvjet_error *error)
{
    struct sink *sink = sink_of(plan, pipeline);
    if (!sink->on_device)
        return 0;
    TRY(csvjet_device_fetch_waiting_rows(sink->on_device, error));
    csvjet_device_pipeline_free(atomic_exchange(&sink->on_device, NULL));
    return csvjet_row_store_seal(sink->rows, error);
}

void csvjet_sink_free(const struct plan_state *plan, const struct pipeline *pipeline)
{
    struct sink *sink = sink_of(plan, pipeline);
    for (size_t i = 0; sink->key_filters && i < pipeline->join->key_count; i++)
        csvjet_key_filter_free(sink->key_filters[i]);
    free(sink->key_filters);
    csvjet_device_pipeline_free(sink->on_device);
    csvjet_grouper_free(sink->grouper);
    csvjet_sorter_free(sink->sorter);
    csvjet_join_free(sink->join);
    csvjet_row_store_free(sink->rows);
    *sink = (struct sink){0};
}
