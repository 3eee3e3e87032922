/* The plan as text: a paragraph for each pipeline, and a line for each operator that it fuses. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "query/plan/pipelines.h"

static void add_name(struct text *out, const char *name)
{
    char printable[256];
    csvjet_printable(printable, sizeof printable, name, strlen(name));
    csvjet_text_add(out, printable);
}

/* The term as it was written, on one line, and cut short if it is long. */
static void add_term(struct text *out, const struct term *term)
{
    char line[160], printable[80];
    size_t size = 0;
    for (const char *at = term->start; at < term->end && size < sizeof line; at++) {
        const bool is_space = strchr(" \t\r\n", *at);
        if (!is_space || !size || line[size - 1] != ' ')
            line[size++] = (char)(is_space ? ' ' : *at);
    }
    csvjet_printable(printable, sizeof printable, line, size);
    csvjet_text_printf(out, "`%s`", printable);
}

/* NULL if the node is not a column of an input. */
static const char *column_name(const struct query *query, uint32_t index)
{
    const struct node *node = &query->nodes[index];
    return node->operation == OP_COLUMN ? query->variable_names[node->a] : NULL;
}

static void add_node(struct text *out, const struct query *query, uint32_t index)
{
    if (column_name(query, index))
        add_name(out, column_name(query, index));
    else if (query->nodes[index].term)
        add_term(out, query->nodes[index].term);
    else
        csvjet_text_add(out, "a value");
}

static void add_outputs(struct text *out, const struct query *query, const struct query_step *step,
                        const char *lead, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        csvjet_text_add(out, i ? ", " : lead);
        add_node(out, query, step->outputs[i].node);
    }
}

/* The columns that the step reads for that need. */
static void add_inputs(struct text *out, const struct query *query, const struct query_step *step,
                       const char *lead, unsigned need)
{
    const struct term *previous = NULL;
    for (size_t i = 0; i < step->input_count; i++) {
        const uint32_t node = step->inputs[i];
        if (node == NO_NODE || !(step->needs[node] & need))
            continue;
        /* One term may be several columns, as a mean is a sum and a count. */
        const struct term *term = column_name(query, node) ? NULL : query->nodes[node].term;
        if (term && term == previous)
            continue;
        previous = term;
        csvjet_text_add(out, lead);
        add_node(out, query, node);
        lead = ", ";
    }
}

static void describe_source(struct text *out, const struct query *query,
                            const struct pipeline *pipeline)
{
    if (pipeline->source == FROM_NOTHING)
        csvjet_text_add(out, "one row");
    for (size_t i = 0; i < pipeline->feeder_count; i++)
        csvjet_text_printf(out, "%s%zu", i ? ", " : "take the result of ",
                           pipeline->feeders[i]->number + 1);
    if (pipeline->source != FROM_INPUT)
        return;
    const char *name = query->statement->inputs[pipeline->input].name;
    const struct pipeline *before =
        pipeline->number ? query->pipelines[pipeline->number - 1] : NULL;
    csvjet_text_add(out, "read ");
    add_name(out, name ? name : "the input");
    if (before && before->source == FROM_INPUT && before->input == pipeline->input)
        csvjet_text_printf(out, " in the same pass as %zu", before->number + 1);
    add_inputs(out, query, pipeline->first, ": ", UINT8_MAX);
}

static void describe_probe(struct text *out, const struct query *query,
                           const struct query_step *step)
{
    static const char *const kinds[] = {[JOIN_INNER] = "inner join",
                                        [JOIN_PROBE_OUTER] = "outer join, keeping these rows,",
                                        [JOIN_BUILD_OUTER] =
                                            "outer join, keeping the table's rows,",
                                        [JOIN_FULL] = "full join",
                                        [JOIN_SINGLE] = "scalar subquery",
                                        [JOIN_PROBE_SEMI] = "semi join, keeping these rows,",
                                        [JOIN_PROBE_ANTI] = "anti join, keeping these rows,",
                                        [JOIN_PROBE_MARK] = "exists, for these rows,",
                                        [JOIN_IN] = "in, for these rows,",
                                        [JOIN_BUILD_SEMI] = "semi join, keeping the table's rows,",
                                        [JOIN_BUILD_ANTI] = "anti join, keeping the table's rows,",
                                        [JOIN_BUILD_MARK] = "exists, for the table's rows,"};
    const struct query_join *join = step->join;
    csvjet_text_printf(out, "\n    %s with the table of %zu", kinds[join->kind],
                       join->builder->number + 1);
    add_outputs(out, query, step, " on ", join->key_count);
    if (join->test)
        add_inputs(out, query, join->test, ", testing ", NEEDED_BY_OUTPUT);
}

static void describe_step(struct text *out, const struct query *query,
                          const struct query_step *step)
{
    if (step->filter != NO_NODE)
        csvjet_text_add(out, "\n    filter");
    add_inputs(out, query, step, " on ", NEEDED_BY_FILTER);
    for (size_t i = 0; i < step->key_filter_count; i++) {
        csvjet_text_add(out, "\n    key filter on ");
        add_node(out, query, step->key_filters[i].key);
        csvjet_text_printf(out, " from the table of %zu",
                           step->key_filters[i].join->builder->number + 1);
    }
    size_t computed = 0;
    for (size_t i = 0; i < step->layout.count; i++)
        computed += step->input_of_node[step->outputs[i].node] == NO_NODE &&
                    query->nodes[step->outputs[i].node].operation >= OP_AND;
    if (computed)
        csvjet_text_printf(out, "\n    compute %zu value%s", computed, computed == 1 ? "" : "s");
    if (step->join)
        describe_probe(out, query, step);
    else if (step->next && step->link == THEN_REPEAT)
        csvjet_text_add(out, "\n    repeat each row");
}

static void add_limit(struct text *out, uint64_t limit)
{
    if (limit != UNLIMITED)
        csvjet_text_printf(out, ", up to %" PRIu64 " row%s", limit, limit == 1 ? "" : "s");
}

static void describe_sink(struct text *out, const struct query *query,
                          const struct pipeline *pipeline)
{
    static const char *const verbs[] = {[INTO_GROUPS] = "group",
                                        [INTO_JOIN] = "build a table",
                                        [INTO_HELD] = "hold",
                                        [INTO_SORT] = "sort",
                                        [INTO_OUTPUT] = "output"};
    const struct query_step *step = pipeline->last;
    csvjet_text_printf(out, "\n    %s", verbs[pipeline->sink]);
    if (pipeline->sink == INTO_GROUPS)
        add_outputs(out, query, step, " by ", step->layout.key_count);
    if (pipeline->sink == INTO_HELD)
        add_outputs(out, query, step, " ", step->layout.count);
    if (pipeline->sink == INTO_JOIN) {
        add_outputs(out, query, step, " on ", pipeline->join->key_count);
        csvjet_text_printf(out, ", of an estimated %.0f row%s", pipeline->join->build_rows,
                           pipeline->join->build_rows < 1.5 ? "" : "s");
    }
    for (size_t i = 0; i < pipeline->sort.key_count; i++) {
        csvjet_text_add(out, i ? ", " : " by ");
        add_node(out, query, step->outputs[pipeline->sort.keys[i].column].node);
    }
    if (makes_batches(pipeline))
        add_limit(out, pipeline->sink == INTO_SORT ? pipeline->sort.limit : query->limit);
}

void csvjet_query_explain(const struct query *query, struct text *out)
{
    csvjet_text_add(out, "The operators of each pipeline are fused into one pass over its rows.\n");
    for (size_t i = 0; i < query->pipeline_count; i++) {
        const struct pipeline *pipeline = query->pipelines[i];
        csvjet_text_printf(out, "pipeline %zu: ", i + 1);
        describe_source(out, query, pipeline);
        for (const struct query_step *step = pipeline->first; step; step = step->next)
            describe_step(out, query, step);
        describe_sink(out, query, pipeline);
        csvjet_text_add(out, "\n");
    }
}
