#include "query/plan/lowering.h"

enum {
    /* Each step of a pipeline takes some of a thread's stack, and of its cache. */
    MOST_FUSED_STEPS = 16
};

static void close_flow(struct planner *planner, const struct flow *flow, struct node_list outputs,
                       enum sink_kind sink)
{
    csvjet_set_outputs(planner, flow->pipeline->last, outputs);
    flow->pipeline->sink = sink;
}

void csvjet_link_step(struct planner *planner, struct flow *flow, struct node_list outputs,
                      enum step_link link, struct node_list inputs)
{
    struct query_step *step = flow->pipeline->last;
    csvjet_set_outputs(planner, step, outputs);
    step->link = link;
    flow->pipeline->last = step->next = csvjet_new_step(planner, inputs);
}

static void hold_and_read(struct planner *planner, struct flow *flow, struct node_list outputs,
                          struct node_list inputs)
{
    close_flow(planner, flow, outputs, INTO_HELD);
    flow->pipeline = csvjet_pipeline_after(planner, flow->pipeline, inputs);
}

/* Takes out of `filters` those that can be put in terms of the child, and returns them so. */
static struct key_filters filters_for_child(struct planner *planner,
                                            const struct relation *relation, size_t child,
                                            struct key_filters *filters)
{
    const struct key_filters all = *filters;
    struct key_filters below = {0};
    filters->count = 0;
    for (size_t i = 0; i < all.count; i++) {
        struct key_filter_use filter = all.items[i];
        filter.key = csvjet_in_terms_of_child(planner, relation, child, filter.key);
        if (filter.key == NO_NODE)
            add_key_filter(filters, all.items[i]);
        else
            add_key_filter(&below, filter);
    }
    return below;
}

/* What the needed variables are made of in one child. One that it provides itself stays. */
static struct node_list definitions_of(struct planner *planner, const struct relation *relation,
                                       size_t child, struct node_list needed)
{
    return csvjet_substitute(planner, needed, relation->variables, relation->definitions[child]);
}

static struct flow lower_child(struct planner *planner, const struct relation *relation,
                               size_t child, struct node_list nodes, struct key_filters *filters)
{
    const struct key_filters below = filters_for_child(planner, relation, child, filters);
    return csvjet_lower_relation(planner, relation->children[child], variables_in(planner, nodes),
                                 &below);
}

/* Also for a union of one child. */
static struct flow lower_extension(struct planner *planner, const struct relation *relation,
                                   struct node_list needed, struct key_filters *filters)
{
    const struct node_list outputs = definitions_of(planner, relation, 0, needed);
    struct flow flow = lower_child(planner, relation, 0, outputs, filters);
    if (relation->variables.count)
        csvjet_link_step(planner, &flow, outputs, THEN_PASS, needed);
    if (relation->kind == RELATION_UNION)
        flow.passed.count = 0;
    return flow;
}

static struct flow lower_union(struct planner *planner, const struct relation *relation,
                               struct node_list needed, struct key_filters *filters)
{
    struct pipeline **feeders = PLAN_NEW(planner, struct pipeline *, relation->child_count);
    const struct key_filters all = *filters;
    struct flow united = {0};
    for (size_t i = 0; i < relation->child_count; i++) {
        const struct node_list outputs = definitions_of(planner, relation, i, needed);
        *filters = all;
        const struct flow flow = lower_child(planner, relation, i, outputs, filters);
        close_flow(planner, &flow, outputs, INTO_HELD);
        feeders[i] = flow.pipeline;
        united.is_reduced |= flow.is_reduced;
    }
    united.pipeline = csvjet_new_pipeline(planner, FROM_FEEDERS, needed);
    united.pipeline->feeders = feeders;
    united.pipeline->feeder_count = relation->child_count;
    return united;
}

/* Where a limit can end the reading, it must be known which row was the last one wanted. */
static struct node_list with_position(struct planner *planner, struct node_list outputs)
{
    uint32_t position = csvjet_node(&planner->binder, OP_POSITION, plain_type(TYPE_INT64), 0, 0);
    return csvjet_concatenated(planner, outputs, only(&position));
}

static struct flow lower_group(struct planner *planner, const struct relation *group,
                               struct key_filters *filters)
{
    struct node_list outputs = *group->definitions;
    struct flow flow = lower_child(planner, group, 0, outputs, filters);
    if (!planner->fuses)
        hold_and_read(planner, &flow, outputs, outputs);
    close_flow(planner, &flow,
               planner->query->stops_early ? with_position(planner, outputs) : outputs,
               INTO_GROUPS);
    struct query_step *step = flow.pipeline->last;
    step->groups = true;
    step->layout.key_count = group->key_count;
    for (size_t i = group->key_count; i < step->layout.count; i++)
        step->layout.folds[i] = FOLD_least_integer;
    for (size_t i = group->key_count; i < outputs.count; i++) {
        const struct node *aggregate = node_at(planner, group->variables.items[i]);
        step->layout.folds[i] = group->folds.items[i - group->key_count];
        step->layout.types[i] = aggregate->type;
        step->outputs[i].term = aggregate->term;
    }
    return (struct flow){csvjet_pipeline_after(planner, flow.pipeline, group->variables),
                         .is_reduced = flow.is_reduced};
}

/* The next pipeline is given `kept`. A limit alone is a sort by a constant, which keeps the order.
 */
static struct flow lower_sort(struct planner *planner, const struct relation *sort,
                              struct node_list kept)
{
    uint32_t zero = csvjet_whole_number(planner, TYPE_INT64, 0);
    const struct node_list keys = sort->sort_nodes.count ? sort->sort_nodes : only(&zero);
    if (!kept.count)
        kept = only(&zero);
    struct node_list outputs = csvjet_concatenated(planner, kept, (struct node_list){0});
    struct sort_key *sort_keys = PLAN_NEW(planner, struct sort_key, keys.count);
    csvjet_begin_walk(planner);
    for (uint32_t i = kept.count; i--;)
        set_note(planner, kept.items[i], i);
    for (uint32_t i = 0; i < keys.count; i++) {
        if (note_of(planner, keys.items[i]) == NO_NODE) {
            set_note(planner, keys.items[i], outputs.count);
            csvjet_append(planner, &outputs, keys.items[i]);
        }
        sort_keys[i] =
            (struct sort_key){note_of(planner, keys.items[i]),
                              sort->sort_nodes.count && sort->sort_by->items[i].is_descending};
    }
    const struct flow flow = csvjet_lower_relation(
        planner, sort->children[0], variables_in(planner, outputs), &(struct key_filters){0});
    close_flow(planner, &flow, outputs, INTO_SORT);
    flow.pipeline->sort.keys = sort_keys;
    flow.pipeline->sort.key_count = keys.count;
    flow.pipeline->sort.kept = kept.count;
    flow.pipeline->sort.limit = sort->limit;
    return (struct flow){
        csvjet_pipeline_after(planner, flow.pipeline, part_of(outputs, 0, kept.count)),
        .is_reduced = flow.is_reduced || sort->limit != UNLIMITED};
}

static struct flow lower_repeat(struct planner *planner, const struct relation *repeat,
                                struct node_list needed, struct key_filters *filters)
{
    const struct node_list outputs = csvjet_concatenated(planner, *repeat->definitions, needed);
    struct flow flow = lower_child(planner, repeat, 0, outputs, filters);
    csvjet_link_step(planner, &flow, outputs, THEN_REPEAT,
                     csvjet_concatenated(planner, only(&(uint32_t){NO_NODE}), needed));
    return flow;
}

/* What is held depends on all the readers, so the relation itself is lowered after them. */
static struct flow read_shared(struct planner *planner, struct relation *shared,
                               struct node_list needed)
{
    csvjet_begin_walk(planner);
    for (uint32_t i = 0; i < shared->held_columns.count; i++)
        set_note(planner, shared->held_columns.items[i], i);
    for (uint32_t i = 0; i < needed.count; i++)
        if (note_of(planner, needed.items[i]) == NO_NODE)
            csvjet_append(planner, &shared->held_columns, needed.items[i]);
    struct pipeline *reader = csvjet_pipeline_after(planner, NULL, shared->held_columns);
    csvjet_append(planner, &shared->readers, (uint32_t)reader->number);
    return (struct flow){reader, .is_reduced = true};
}

static struct flow lower_by_kind(struct planner *planner, struct relation *relation,
                                 struct node_list needed, struct key_filters *filters)
{
    struct flow flow = {0};
    switch (relation->kind) {
    case RELATION_SCAN:
        flow.pipeline = csvjet_new_pipeline(planner, FROM_INPUT, relation->variables);
        flow.pipeline->input = relation->input;
        return flow;
    case RELATION_ONE_ROW:
        flow.pipeline = csvjet_new_pipeline(planner, FROM_NOTHING, relation->variables);
        return flow;
    case RELATION_GROUP:
        return lower_group(planner, relation, filters);
    case RELATION_JOIN:
        return csvjet_lower_join(planner, relation, needed, filters);
    case RELATION_SORT:
        return lower_sort(planner, relation, needed);
    case RELATION_REPEAT:
        return lower_repeat(planner, relation, needed, filters);
    case RELATION_SHARED:
        return read_shared(planner, relation, needed);
    default:
        return (relation->child_count > 1 ? lower_union : lower_extension)(planner, relation,
                                                                           needed, filters);
    }
}

/* Those with the smallest tables go first, since they probably drop the most. */
static void apply_key_filters(struct planner *planner, struct query_step *step,
                              const struct key_filters *filters)
{
    const size_t old_count = step->key_filter_count;
    size_t capacity = old_count;
    csvjet_plan_grow(planner, &step->key_filters, &capacity, old_count + filters->count,
                     sizeof *step->key_filters);
    for (size_t i = 0; i < filters->count; i++) {
        struct key_filter_use *place = &step->key_filters[step->key_filter_count++];
        for (; place > step->key_filters &&
               place[-1].join->build_rows > filters->items[i].join->build_rows;
             place--)
            *place = place[-1];
        *place = filters->items[i];
    }
}

static void apply_conditions(struct planner *planner, struct query_step *step,
                             const struct relation *relation)
{
    uint32_t filter = csvjet_connect(planner, relation->conditions, OP_AND);
    if (step->filter == NO_NODE || !csvjet_cannot_fail(planner, only(&filter)))
        step->filter_term = relation->condition_term;
    step->filter =
        step->filter == NO_NODE
            ? filter
            : csvjet_connect(planner, (struct node_list){(uint32_t[]){step->filter, filter}, 2, 2},
                             OP_AND);
}

/* Which rows a key filter drops depends on timing, and whether a query fails must not. So none is
 * applied below a relation that could fail in one of those rows. */
static bool may_fail(struct planner *planner, const struct relation *relation)
{
    bool is_sound = csvjet_cannot_fail(planner, relation->conditions);
    if (relation->kind == RELATION_JOIN)
        return !is_sound || relation->join == SCALAR_JOIN ||
               !csvjet_cannot_fail(planner, relation->tests) || keys_may_fail(planner, relation);
    for (size_t i = 0; is_sound && i < relation->child_count; i++)
        is_sound = csvjet_cannot_fail(planner, relation->definitions[i]);
    return !is_sound;
}

struct flow csvjet_lower_relation(struct planner *planner, struct relation *relation,
                                  struct node_list needed, const struct key_filters *filters)
{
    struct key_filters left_over = *filters;
    const struct node_list all =
        variables_in(planner, csvjet_concatenated(planner, needed, relation->conditions));
    const bool passes_filters = filters->count && !may_fail(planner, relation);
    struct flow flow = lower_by_kind(planner, relation, all,
                                     passes_filters ? &left_over : &(struct key_filters){0});
    const bool is_operator = relation->kind == RELATION_SCAN || relation->kind == RELATION_JOIN;
    if ((is_operator && !planner->fuses) || count_steps(flow.pipeline) >= MOST_FUSED_STEPS)
        hold_and_read(planner, &flow, all, all);
    apply_key_filters(planner, flow.pipeline->last, &left_over);
    flow.is_reduced |= filters->count || relation->conditions.count;
    if (relation->conditions.count) {
        apply_conditions(planner, flow.pipeline->last, relation);
        if (!planner->fuses)
            hold_and_read(planner, &flow, needed, needed);
    }
    return flow;
}

/* A shared relation is made after all that it reads, so the newest has no reader left to lower. */
static void lower_shared(struct planner *planner)
{
    for (struct relation *shared = planner->newest_shared; shared; shared = shared->older_shared) {
        if (!shared->readers.count)
            continue;
        const struct flow flow = csvjet_lower_relation(
            planner, shared->children[0], shared->held_columns, &(struct key_filters){0});
        close_flow(planner, &flow, shared->held_columns, INTO_HELD);
        for (uint32_t i = 0; i < shared->readers.count; i++)
            planner->pipelines[shared->readers.items[i]]->feeders[0] = flow.pipeline;
    }
}

struct pipeline *csvjet_lower(struct planner *planner, struct relation *root,
                              struct node_list nodes)
{
    const struct select *select = &planner->statement->selects[planner->statement->root];
    const bool sorts = select->sort_by.count;
    const struct flow flow =
        sorts ? lower_sort(planner, root, nodes)
              : csvjet_lower_relation(planner, root, variables_in(planner, nodes),
                                      &(struct key_filters){0});
    const bool has_positions = planner->query->stops_early && !select->is_distinct;
    close_flow(planner, &flow, has_positions ? with_position(planner, nodes) : nodes, INTO_OUTPUT);
    flow.pipeline->keeps_batches = sorts;
    const struct query_step *computing = (sorts ? flow.pipeline->feeders[0] : flow.pipeline)->last;
    for (size_t i = 0; select->kind == SELECT_PLAIN && i < nodes.count; i++)
        computing->outputs[i].term = written_term(planner, select->items.items[i].term);
    lower_shared(planner);
    return flow.pipeline;
}
