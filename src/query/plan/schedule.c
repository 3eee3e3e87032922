/* Orders the pipelines so that each input is read once.
 *
 * A pipeline must wait for its feeders and for the tables that it probes, and had better wait for
 * those of its key filters. All the pipelines that start from one input run together, though one
 * may depend on another. Such a one is cut in two where it would have to wait: the first part holds
 * its rows, and the second reads them later. */
#include "query/plan/planner.h"

struct scheduler {
    struct planner *planner;
    bool *is_reading;    /* by input: its pipelines are being scheduled, and cannot be waited for */
    size_t *scan_counts; /* by input */
    struct pipeline_state {
        bool is_scheduled, is_blocked;
        size_t judged; /* the `version` at which `is_blocked` was found */
    } * states;        /* by pipeline */
    size_t version;    /* changes with `is_reading`, and with each cut */
};

static struct pipeline_state *state_of(const struct scheduler *scheduler,
                                       const struct pipeline *pipeline)
{
    return &scheduler->states[pipeline->number];
}

/* Whether it needs an input that is being scheduled. */
static bool is_blocked(const struct scheduler *scheduler, const struct pipeline *pipeline)
{
    struct pipeline_state *state = state_of(scheduler, pipeline);
    if (state->is_scheduled || state->judged == scheduler->version)
        return !state->is_scheduled && state->is_blocked;
    bool waits = pipeline->source == FROM_INPUT && scheduler->is_reading[pipeline->input];
    for (size_t i = 0; !waits && i < pipeline->feeder_count; i++)
        waits = is_blocked(scheduler, pipeline->feeders[i]);
    for (const struct query_step *step = pipeline->first; !waits && step; step = step->next)
        waits = step->join && is_blocked(scheduler, step->join->builder);
    state->judged = scheduler->version;
    return state->is_blocked = waits;
}

static void schedule(struct scheduler *scheduler, struct pipeline *pipeline);

static void schedule_unless_blocked(struct scheduler *scheduler, struct pipeline *pipeline)
{
    if (!is_blocked(scheduler, pipeline))
        schedule(scheduler, pipeline);
}

/* Tables come before feeders, since the feeders' key filters may use them. */
static void schedule_needs(struct scheduler *scheduler, const struct pipeline *pipeline)
{
    for (const struct query_step *step = pipeline->first; step; step = step->next) {
        for (size_t i = 0; i < step->key_filter_count; i++)
            schedule_unless_blocked(scheduler, step->key_filters[i].join->builder);
        if (step->join)
            schedule_unless_blocked(scheduler, step->join->builder);
    }
    for (size_t i = 0; i < pipeline->feeder_count; i++)
        schedule_unless_blocked(scheduler, pipeline->feeders[i]);
}

static bool is_built(const struct scheduler *scheduler, const struct query_join *join)
{
    return state_of(scheduler, join->builder)->is_scheduled;
}

static void drop_early_key_filters(const struct scheduler *scheduler, struct pipeline *pipeline)
{
    for (struct query_step *step = pipeline->first; step; step = step->next) {
        size_t kept = 0;
        for (size_t i = 0; i < step->key_filter_count; i++)
            if (is_built(scheduler, step->key_filters[i].join))
                step->key_filters[kept++] = step->key_filters[i];
        step->key_filter_count = kept;
    }
}

static void append(struct scheduler *scheduler, struct pipeline *pipeline)
{
    struct query *query = scheduler->planner->query;
    state_of(scheduler, pipeline)->is_scheduled = true;
    query->pipelines[query->pipeline_count++] = pipeline;
}

/* Gives `reader` the key filters of `head` that come too early there, if it has their keys. */
static void postpone_key_filters(const struct scheduler *scheduler, const struct pipeline *head,
                                 struct query_step *reader)
{
    size_t capacity = 0;
    for (const struct query_step *step = head->first; step; step = step->next) {
        for (size_t i = 0; i < step->key_filter_count; i++) {
            const struct key_filter_use filter = step->key_filters[i];
            size_t column = 0;
            while (column < reader->input_count && reader->inputs[column] != filter.key)
                column++;
            if (step->next || is_built(scheduler, filter.join) || column == reader->input_count)
                continue;
            csvjet_plan_grow(scheduler->planner, &reader->key_filters, &capacity,
                             reader->key_filter_count + 1, sizeof filter);
            reader->key_filters[reader->key_filter_count++] = filter;
        }
    }
}

/* Returns a new pipeline with the steps up to `last`. The old one reads what that holds. */
static struct pipeline *cut_after(struct scheduler *scheduler, struct pipeline *pipeline,
                                  struct query_step *last)
{
    struct planner *planner = scheduler->planner;
    struct node_list columns = {0};
    for (size_t i = 0; i < last->layout.count; i++)
        csvjet_append(planner, &columns, last->outputs[i].node);
    struct pipeline *head = csvjet_new_pipeline(planner, FROM_INPUT, columns);
    struct query_step *reader = head->first;
    csvjet_set_outputs(planner, reader, columns);
    reader->next = last->next;
    reader->link = last->link;
    reader->join = last->join;
    if (reader->join)
        reader->join->prober = reader;
    last->next = NULL;
    last->join = NULL;

    head->input = pipeline->input;
    head->first = pipeline->first;
    head->last = last;
    head->sink = INTO_HELD;
    pipeline->first = reader;
    if (!reader->next)
        pipeline->last = reader;
    csvjet_feed_from(planner, pipeline, head);
    postpone_key_filters(scheduler, head, reader);
    return head;
}

/* The part of a pipeline that can run while its input is read for others too. */
static struct pipeline *part_for_shared_scan(struct scheduler *scheduler, struct pipeline *pipeline)
{
    struct query_step *step = pipeline->first;
    while (step->next && (!step->join || is_built(scheduler, step->join)))
        step = step->next;
    return step->next || makes_batches(pipeline) ? cut_after(scheduler, pipeline, step) : pipeline;
}

static bool reads(const struct pipeline *pipeline, uint32_t input)
{
    return pipeline->source == FROM_INPUT && pipeline->input == input;
}

static void schedule_shared_scan(struct scheduler *scheduler, uint32_t input)
{
    struct planner *planner = scheduler->planner;
    struct pipeline **scans = PLAN_NEW(planner, struct pipeline *, scheduler->scan_counts[input]);
    size_t count = 0;
    for (size_t i = 0; i < planner->pipeline_count; i++)
        if (reads(planner->pipelines[i], input))
            scans[count++] = planner->pipelines[i];
    scheduler->is_reading[input] = true;
    scheduler->version++;
    for (size_t i = 0; i < count; i++)
        schedule_needs(scheduler, scans[i]);
    for (size_t i = 0; i < count; i++) {
        scans[i] = part_for_shared_scan(scheduler, scans[i]);
        drop_early_key_filters(scheduler, scans[i]);
    }
    for (size_t i = 0; i < count; i++)
        append(scheduler, scans[i]);
    scheduler->is_reading[input] = false;
    scheduler->version++;
}

static void schedule(struct scheduler *scheduler, struct pipeline *pipeline)
{
    const struct pipeline_state *state = state_of(scheduler, pipeline);
    if (!state->is_scheduled && pipeline->source == FROM_INPUT &&
        scheduler->scan_counts[pipeline->input] > 1)
        schedule_shared_scan(scheduler, pipeline->input);
    if (!state->is_scheduled)
        schedule_needs(scheduler, pipeline);
    /* A shared scan for one of its key filters may have needed the pipeline itself. */
    if (state->is_scheduled)
        return;
    drop_early_key_filters(scheduler, pipeline);
    append(scheduler, pipeline);
}

static bool applies_filter(const struct pipeline *pipeline, struct key_filter_use filter)
{
    for (const struct query_step *step = pipeline->first; step; step = step->next)
        for (size_t i = 0; i < step->key_filter_count; i++)
            if (step->key_filters[i].join == filter.join &&
                step->key_filters[i].column == filter.column)
                return true;
    return false;
}

/* A filter adds little beside one on the same key whose table has been through it already. It was
 * there in case that table would come too late. */
static void drop_weaker_key_filters(struct query_step *step)
{
    struct key_filter_use *filters = step->key_filters;
    for (size_t i = step->key_filter_count; i--;) {
        bool is_weaker = false;
        for (size_t other = 0; other < step->key_filter_count; other++)
            is_weaker |= filters[other].key == filters[i].key &&
                         applies_filter(filters[other].join->builder, filters[i]);
        if (is_weaker)
            memmove(filters + i, filters + i + 1, (--step->key_filter_count - i) * sizeof *filters);
    }
}

void csvjet_schedule(struct planner *planner, struct pipeline *last)
{
    struct query *query = planner->query;
    const size_t inputs = planner->statement->input_count, most = 2 * planner->pipeline_count;
    struct scheduler scheduler = {planner, PLAN_NEW(planner, bool, inputs),
                                  PLAN_NEW(planner, size_t, inputs),
                                  PLAN_NEW(planner, struct pipeline_state, most), 1};
    query->pipelines = PLAN_NEW(planner, struct pipeline *, most);
    for (size_t i = 0; i < planner->pipeline_count; i++)
        if (planner->pipelines[i]->source == FROM_INPUT)
            scheduler.scan_counts[planner->pipelines[i]->input]++;
    schedule(&scheduler, last);
    /* From the last, so that each is judged by the earlier ones' filters before any of those go. */
    for (size_t i = query->pipeline_count; i--;) {
        query->pipelines[i]->number = i;
        for (struct query_step *step = query->pipelines[i]->first; step; step = step->next)
            drop_weaker_key_filters(step);
    }
}
