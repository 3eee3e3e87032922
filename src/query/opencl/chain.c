#include "query/opencl/chain.h"

#include "query/expr/row_loops.h"
#include "query/opencl/selection.h"
#include "query/opencl/tables.h"

uint32_t csvjet_probe_rules(const struct query_join *join)
{
    enum {
        PAIRS = SEEKS_EVERY_MATCH | KEEPS_MATCHED,
        EACH_ROW = KEEPS_MATCHED | KEEPS_UNMATCHED,
        ONLY_MARKS = SEEKS_EVERY_MATCH | MARKS_BUILD_ROWS
    };
    static const uint32_t rules[] = {[JOIN_INNER] = PAIRS,
                                     [JOIN_PROBE_OUTER] = PAIRS | KEEPS_UNMATCHED,
                                     [JOIN_BUILD_OUTER] = PAIRS | MARKS_BUILD_ROWS,
                                     [JOIN_FULL] = PAIRS | KEEPS_UNMATCHED | MARKS_BUILD_ROWS,
                                     [JOIN_SINGLE] = PAIRS | KEEPS_UNMATCHED | ALLOWS_ONE_MATCH,
                                     [JOIN_PROBE_SEMI] = KEEPS_MATCHED,
                                     [JOIN_PROBE_ANTI] = KEEPS_UNMATCHED,
                                     [JOIN_PROBE_MARK] = EACH_ROW,
                                     [JOIN_IN] = EACH_ROW,
                                     [JOIN_BUILD_SEMI] = ONLY_MARKS,
                                     [JOIN_BUILD_ANTI] = ONLY_MARKS,
                                     [JOIN_BUILD_MARK] = ONLY_MARKS};
    return rules[join->kind] | (join->kind != JOIN_IN ? 0
                                : join->test          ? NULL_TEST_IS_UNKNOWN
                                                      : NULL_KEY_IS_UNKNOWN);
}

bool csvjet_compares_keys(const struct query_join *join)
{
    return join->key_count != 1 || value_size(join->prober->layout.types[0]) != sizeof(uint64_t);
}

bool csvjet_reads_build_column(const struct query_step *step, size_t column)
{
    const size_t input = step->layout.count + column;
    return (column < step->join->key_count && csvjet_compares_keys(step->join)) ||
           reads_input_column(step->next, input) ||
           (step->join->test && reads_input_column(step->join->test, input));
}

/* Adds the step's nodes to `*nodes`, and returns why no kernel can compute them, or NULL. `step`
 * may be NULL. */
static const char *obstacle_in_nodes(const struct query *query, const struct query_step *step,
                                     size_t *nodes)
{
    for (uint32_t i = 0; step && i < query->node_count; i++) {
        if (!step->needs[i] || is_input(query, step, i))
            continue;
        if (query->nodes[i].operation >= FIRST_HOST_OPERATION)
            return "||, lower, upper, and casts to and from text";
        if (++*nodes > MOST_CHAIN_NODES)
            return "steps of over 400 operations";
    }
    return NULL;
}

bool csvjet_add_chain_filter(struct device_chain *chain, const struct plan_state *plan,
                             const struct key_filter_use *use, uint32_t key, uint64_t *room)
{
    const struct key_filter *filter = sink_of(plan, use->join->builder)->key_filters[use->column];
    if (!filter || chain->filter_count == MOST_CHAIN_FILTERS || csvjet_filter_size(filter) > *room)
        return false;
    *room -= csvjet_filter_size(filter);
    chain->filters[chain->filter_count++] = (struct chain_filter){.key = key, .filter = filter};
    return true;
}

/* A filter on the keys that the step itself probes with would only repeat that probe. */
static void add_filters(struct device_chain *chain, const struct plan_state *plan, size_t index,
                        uint64_t *room)
{
    const struct chain_step *own = &chain->steps[index];
    for (size_t i = 0; i < own->step->key_filter_count; i++) {
        const struct key_filter_use *use = &own->step->key_filters[i];
        if ((!own->table || use->join != own->step->join) &&
            csvjet_add_chain_filter(chain, plan, use, use->key, room))
            chain->filters[chain->filter_count - 1].step = index;
    }
}

/* A probe whose matches all cross back, to be built into another table, drops hardly more rows than
 * its key filter does. Then copying a large table to the device only holds up the pass, while the
 * lanes can probe it as they wait for text. */
static bool is_better_left_to_host(const struct device_goal *goal, const struct query_step *step,
                                   uint64_t table_size)
{
    const uint64_t large_table = 32 << 20;
    const struct query_join *join = step->join;
    bool is_filtered = false;
    for (size_t i = 0; i < step->key_filter_count; i++)
        is_filtered |= step->key_filters[i].join == join;
    return table_size > large_table && is_filtered && join->kind == JOIN_INNER &&
           join->key_count == 1 && goal->pipeline->sink == INTO_JOIN && !step->next->next &&
           step->next->filter == NO_NODE;
}

/* Sets `last->table` if the chain can go on to the next step. Otherwise returns why not. */
static const char *cross_link(struct chain_step *last, const struct device_goal *goal,
                              size_t *nodes, uint64_t *room)
{
    const struct query_step *step = last->step;
    const char *obstacle = obstacle_in_nodes(goal->plan->query, step->next, nodes);
    if (obstacle || step->link == THEN_PASS)
        return obstacle;
    if (step->link != THEN_PROBE)
        return "repeated rows";
    const struct join_table *table =
        csvjet_join_table(sink_of(goal->plan, step->join->builder)->join);
    if (!table)
        return "joins that have spilled";
    const uint64_t size = csvjet_table_size(step, table);
    if (size > *room || sizeof(struct cursor) != sizeof(struct wide))
        return "join tables too large for the device";
    if (is_better_left_to_host(goal, step, size))
        return "probes of large tables, whose matches all come back";
    obstacle = obstacle_in_nodes(goal->plan->query, step->join->test, nodes);
    last->table = obstacle ? NULL : table;
    *room -= obstacle ? 0 : size;
    return obstacle;
}

/* No probe row passes a join that only marks build rows, so the step after that is the last. */
static bool is_dead_end(const struct device_chain *chain)
{
    const struct chain_step *before =
        chain->step_count > 1 ? &chain->steps[chain->step_count - 2] : NULL;
    return before && before->table &&
           !(csvjet_probe_rules(before->step->join) & (KEEPS_MATCHED | KEEPS_UNMATCHED));
}

static void add_steps(struct device_chain *chain, const struct device_goal *goal, uint64_t *room)
{
    size_t nodes = 0;
    chain->obstacle = obstacle_in_nodes(goal->plan->query, goal->pipeline->first, &nodes);
    for (const struct query_step *step = goal->pipeline->first; !chain->obstacle;
         step = step->next) {
        struct chain_step *last = &chain->steps[chain->step_count++];
        *last = (struct chain_step){step, .probe = chain->probe_count};
        if (!step->next || is_dead_end(chain))
            return;
        chain->obstacle = chain->step_count == MOST_CHAIN_STEPS
                              ? "steps past the twelfth"
                              : cross_link(last, goal, &nodes, room);
        chain->probe_count += last->table != NULL;
    }
}

/* A partial group's text is kept as its place in the chunk, so it must have one. */
static bool can_group(const struct device_chain *chain)
{
    const struct query_step *step = last_step(chain);
    for (size_t i = step->layout.key_count; i < step->layout.count; i++)
        if (holds_text(step->layout.types[i]) &&
            (chain->step_count > 1 || !is_input(chain->query, step, step->outputs[i].node)))
            return false;
    return true;
}

/* Drops steps from the end until the last has outputs that a kernel can give. */
static void choose_outputs(struct device_chain *chain)
{
    while (chain->step_count && last_step(chain)->layout.count > MOST_CHAIN_OUTPUTS) {
        chain->obstacle = "steps of over 48 outputs";
        if (--chain->step_count) {
            chain->steps[chain->step_count - 1].table = NULL;
            chain->probe_count = chain->steps[chain->step_count - 1].probe;
        }
    }
    if (!chain->step_count)
        return;
    const struct query_step *step = last_step(chain);
    chain->groups = step->groups && step->layout.count && can_group(chain);
    if (step->groups && step->layout.count && !chain->groups)
        chain->obstacle = "min and max of text that is computed or joined";
    for (size_t i = 0; i < step->layout.count; i++)
        csvjet_add_chain_output(chain, step->outputs[i].node);
    if (!chain->output_count) /* OpenCL has no empty arrays */
        csvjet_add_chain_output(chain, POSITION_OF_ROW);
}

void csvjet_add_chain_output(struct device_chain *chain, uint32_t node)
{
    chain->types[chain->output_count] =
        node == POSITION_OF_ROW ? (struct type){.id = TYPE_INT64} : chain->query->nodes[node].type;
    chain->outputs[chain->output_count++] = node;
}

/* The one step that reads the pipeline's held rows, if it starts by dropping some with a key
 * filter. A filter of its own would have to come first, since it might fail. */
static const struct query_step *find_filtering_reader(const struct query *query,
                                                      const struct pipeline *held)
{
    const struct query_step *reader = NULL;
    size_t count = 0;
    for (size_t i = held->number; i < query->pipeline_count; i++) {
        for (size_t feeder = 0; feeder < query->pipelines[i]->feeder_count; feeder++) {
            if (query->pipelines[i]->feeders[feeder] == held) {
                reader = query->pipelines[i]->first;
                count++;
            }
        }
    }
    for (size_t i = 0; count == 1 && reader->filter == NO_NODE && i < reader->key_filter_count; i++)
        if (is_input(query, reader, reader->key_filters[i].key))
            return reader;
    return NULL;
}

static bool can_wait(const struct device_chain *chain, const struct pipeline *pipeline)
{
    for (size_t i = 0; i < chain->output_count; i++)
        if (holds_text(chain->types[i]))
            return false;
    return pipeline->sink == INTO_HELD && chain->step_count && last_step(chain) == pipeline->last;
}

/* Such a chain is not worth a build: the batch crosses as it is. */
static bool only_picks_columns(const struct device_chain *chain)
{
    const struct query_step *step = last_step(chain);
    for (size_t i = 0; i < step->layout.count; i++)
        if (!is_input(chain->query, step, step->outputs[i].node))
            return false;
    return chain->step_count == 1 && step->filter == NO_NODE && !chain->filter_count &&
           !chain->groups;
}

void csvjet_plan_chain(struct device_chain *chain, const struct device_goal *goal, uint64_t room)
{
    const struct query_step *first = goal->pipeline->first;
    *chain = (struct device_chain){.query = goal->plan->query};
    add_steps(chain, goal, &room);
    chain->is_selection = goal->stays_on_device && chain->step_count && !first->next &&
                          !first->groups && csvjet_choose_selected(chain);
    if (!chain->is_selection)
        choose_outputs(chain);
    for (size_t i = 0; i < chain->step_count; i++)
        add_filters(chain, goal->plan, i, &room);
    chain->reader = can_wait(chain, goal->pipeline)
                        ? find_filtering_reader(chain->query, goal->pipeline)
                        : NULL;
    if (chain->step_count && !chain->is_selection && !chain->reader && only_picks_columns(chain))
        chain->step_count = 0;
}
