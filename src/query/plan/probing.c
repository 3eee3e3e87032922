/* Lowering a join: which side is built, and which key filters each side gets.
 *
 * A filter on one side's key holds for the other side's too. So in
 *
 *     part join lineitem on p_partkey = l_partkey
 *          left join (select l_partkey, avg(...) from lineitem group by l_partkey) on ...
 *
 * the keys of the few parts also reach the scan below the grouping. */
#include "query/plan/lowering.h"

enum {
    LEFT,
    RIGHT
};

/* By type, and then by the side that is built. Two types can only build the right. */
static const enum join_kind kinds[][2] = {[INNER_JOIN] = {JOIN_INNER, JOIN_INNER},
                                          [LEFT_JOIN] = {JOIN_BUILD_OUTER, JOIN_PROBE_OUTER},
                                          [FULL_JOIN] = {JOIN_FULL, JOIN_FULL},
                                          [SCALAR_JOIN] = {[RIGHT] = JOIN_SINGLE},
                                          [SEMI_JOIN] = {JOIN_BUILD_SEMI, JOIN_PROBE_SEMI},
                                          [ANTI_JOIN] = {JOIN_BUILD_ANTI, JOIN_PROBE_ANTI},
                                          [EXISTS_JOIN] = {JOIN_BUILD_MARK, JOIN_PROBE_MARK},
                                          [IN_JOIN] = {[RIGHT] = JOIN_IN}};

static size_t side_to_build(const struct relation *join)
{
    const bool is_left_smaller = join->children[LEFT]->rows < join->children[RIGHT]->rows;
    return is_left_smaller && join->join != SCALAR_JOIN && join->join != IN_JOIN ? LEFT : RIGHT;
}

/* Whether the join has no use for a row of that side that has no match. */
static bool needs_match(const struct relation *join, size_t side)
{
    return join->join == INNER_JOIN || join->join == SEMI_JOIN ||
           (side == RIGHT && join->join != FULL_JOIN && join->join != IN_JOIN);
}

/* Whether each row of the result has a row of that side, unchanged. */
static bool is_never_missing(const struct relation *join, size_t side)
{
    return join->join == INNER_JOIN || (side == LEFT && join->join != FULL_JOIN);
}

/* Adds the filters on the other side's keys, as filters on this side's. */
static void transfer(const struct relation *join, size_t side, const struct key_filters *from,
                     struct key_filters *to)
{
    for (size_t i = 0; needs_match(join, side) && i < from->count; i++)
        for (uint32_t key = 0; key < join->keys[side].count; key++)
            if (join->keys[!side].items[key] == from->items[i].key)
                add_key_filter(to,
                               (struct key_filter_use){from->items[i].join, from->items[i].column,
                                                       join->keys[side].items[key]});
}

static void divide_filters(struct planner *planner, const struct relation *join,
                           struct key_filters *filters, struct key_filters by_side[2])
{
    const struct key_filters all = *filters;
    struct key_filters own[2] = {{0}, {0}};
    filters->count = 0;
    for (size_t i = 0; i < all.count; i++) {
        size_t side = LEFT;
        while (side <= RIGHT && !(is_never_missing(join, side) &&
                                  csvjet_provides(planner, join->children[side], all.items[i].key)))
            side++;
        add_key_filter(side <= RIGHT ? &own[side] : filters, all.items[i]);
    }
    for (size_t side = LEFT; side <= RIGHT; side++) {
        by_side[side] = own[side];
        transfer(join, side, &own[!side], &by_side[side]);
    }
}

/* A side's keys, and then the other variables of `wanted` that it provides. */
static struct node_list columns_of_side(struct planner *planner, const struct relation *join,
                                        size_t side, struct node_list wanted)
{
    struct node_list columns =
        csvjet_concatenated(planner, join->keys[side], (struct node_list){0});
    csvjet_begin_walk(planner);
    for (uint32_t i = 0; i < columns.count; i++)
        set_note(planner, columns.items[i], i);
    for (uint32_t i = 0; i < wanted.count; i++)
        if (note_of(planner, wanted.items[i]) == NO_NODE &&
            csvjet_provides_variable(planner, join->children[side], wanted.items[i]))
            csvjet_append(planner, &columns, wanted.items[i]);
    return columns;
}

/* A computed key is not known by its node after the join, which may have made it null. */
static struct node_list columns_of_result(struct planner *planner, const struct relation *join,
                                          struct node_list probe, struct node_list build)
{
    struct node_list columns = csvjet_concatenated(planner, probe, build);
    for (uint32_t i = 0; i < columns.count; i++)
        if (!is_variable(planner, columns.items[i]))
            columns.items[i] = NO_NODE;
    csvjet_append(planner, &columns, join->variables.count ? join->variables.items[0] : NO_NODE);
    return columns;
}

/* Adds the filters that say that a side's keys are in the table. */
static void add_own_filters(struct planner *planner, const struct relation *join, size_t side,
                            struct query_join *table, struct key_filters *filters)
{
    for (uint32_t i = 0; planner->fuses && i < join->keys[side].count; i++)
        if (variables_in(planner, only(&join->keys[side].items[i])).count)
            add_key_filter(filters, (struct key_filter_use){table, i, join->keys[side].items[i]});
}

struct flow csvjet_lower_join(struct planner *planner, struct relation *join,
                              struct node_list needed, struct key_filters *filters)
{
    const size_t built = side_to_build(join), probing = !built;
    const struct node_list wanted =
        variables_in(planner, csvjet_concatenated(planner, needed, join->tests));
    struct node_list columns[2];
    struct key_filters by_side[2];
    struct flow flows[2];
    for (size_t side = LEFT; side <= RIGHT; side++)
        columns[side] = columns_of_side(planner, join, side, wanted);
    divide_filters(planner, join, filters, by_side);

    flows[built] = csvjet_lower_relation(planner, join->children[built],
                                         variables_in(planner, columns[built]), &by_side[built]);
    struct query_join *table = PLAN_NEW(planner, struct query_join, 1);
    *table = (struct query_join){.number = planner->query->join_count++,
                                 .kind = kinds[join->join][built],
                                 .key_count = join->keys[built].count,
                                 .builder = flows[built].pipeline,
                                 .term = join->term,
                                 .build_rows = join->children[built]->rows};
    csvjet_set_outputs(planner, table->builder->last, columns[built]);
    table->builder->sink = INTO_JOIN;
    table->builder->join = table;

    if (flows[built].is_reduced && needs_match(join, probing) && !keys_may_fail(planner, join)) {
        add_own_filters(planner, join, probing, table, &by_side[probing]);
        transfer(join, probing, &flows[built].passed, &by_side[probing]);
    }
    flows[probing] =
        csvjet_lower_relation(planner, join->children[probing],
                              variables_in(planner, columns[probing]), &by_side[probing]);

    struct flow flow = {flows[probing].pipeline,
                        .is_reduced = flows[LEFT].is_reduced || flows[RIGHT].is_reduced ||
                                      join->join == SEMI_JOIN || join->join == ANTI_JOIN};
    const struct node_list result =
        columns_of_result(planner, join, columns[probing], columns[built]);
    table->prober = flow.pipeline->last;
    table->prober->join = table;
    csvjet_link_step(planner, &flow, columns[probing], THEN_PROBE, result);
    if (join->tests.count) {
        uint32_t test = csvjet_connect(planner, join->tests, OP_AND);
        table->test = csvjet_new_step(planner, result);
        csvjet_set_outputs(planner, table->test, only(&test));
    }

    for (size_t side = LEFT; side <= RIGHT; side++) {
        for (size_t i = 0; is_never_missing(join, side) && i < flows[side].passed.count; i++)
            add_key_filter(&flow.passed, flows[side].passed.items[i]);
        if (flows[built].is_reduced && is_never_missing(join, side) && needs_match(join, side))
            add_own_filters(planner, join, side, table, &flow.passed);
    }
    return flow;
}
