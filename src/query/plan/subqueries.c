/* A subquery within an expression becomes a join to the rows of the outer select. The conditions in
 * it that use outer columns, its *correlations*, become the conditions of that join.
 *
 * A subquery that groups is computed once for all outer rows, with the inner side of each
 * correlation as a further key:
 *
 *     (select avg(x) from b where b.k = a.k)     is     select k, avg(x) from b group by k
 *
 * That needs equalities. For any other correlation, the subquery is first joined to the different
 * values that the outer columns have, and those are the further keys. */
#include "query/plan/binding.h"

struct subquery {
    struct bound_select *outer;
    struct bound_select inner;
    const struct term *term;
    uint32_t sought; /* the left operand of IN, or NO_NODE */
};

static _Noreturn void refuse_correlation(struct planner *planner, const struct subquery *subquery)
{
    refuse_plan(
        planner, subquery->term,
        "this subquery may use only columns of the select directly round it, which must be "
        "keys if that is grouped; in the `on` of an outer join, only those of the side that "
        "may be missing");
}

/* Puts the nodes in terms of the outer select's groups, and checks that the two sides of the join
 * provide all their variables. */
static struct node_list settle_across(struct planner *planner, const struct subquery *subquery,
                                      struct node_list nodes)
{
    const struct bound_select *outer = subquery->outer;
    nodes = csvjet_substitute(planner, nodes, outer->grouped, outer->grouped_as);
    const struct node_list variables = variables_in(planner, nodes);
    for (uint32_t i = 0; i < variables.count; i++)
        if (!csvjet_provides_variable(planner, outer->relation, variables.items[i]) &&
            !csvjet_provides_variable(planner, subquery->inner.relation, variables.items[i]))
            refuse_correlation(planner, subquery);
    return nodes;
}

/* Sets `*inner` to the inner side of an equality whose other side is outer. */
static bool find_inner_side(struct planner *planner, const struct subquery *subquery,
                            uint32_t correlation, uint32_t *inner)
{
    uint32_t sides[2];
    for (size_t i = 0; csvjet_is_equality(planner, correlation, sides) && i < 2; i++) {
        *inner = sides[i];
        if (csvjet_provides(planner, subquery->inner.relation, sides[i]) &&
            csvjet_provides(planner, subquery->outer->relation, sides[!i]))
            return true;
    }
    return false;
}

static uint32_t equal_or_both_null(struct planner *planner, uint32_t a, uint32_t b)
{
    uint32_t nulls[] = {csvjet_null_test(planner, a), csvjet_null_test(planner, b)};
    uint32_t cases[] = {csvjet_compare(&planner->binder, TERM_EQUAL, a, b),
                        csvjet_connect(planner, (struct node_list){nulls, 2, 2}, OP_AND)};
    return csvjet_connect(planner, (struct node_list){cases, 2, 2}, OP_OR);
}

/* Whether a null in the outer variable keeps every inner row from matching. */
static bool must_have_value(const struct planner *planner, struct node_list correlations,
                            uint32_t variable)
{
    for (uint32_t i = 0; i < correlations.count; i++) {
        const struct node *node = node_at(planner, correlations.items[i]);
        if (node->operation <= OP_IS_NULL || !csvjet_never_fails(node->operation))
            continue;
        const struct node *a = node_at(planner, node->a), *b = node_at(planner, node->b);
        if (node->a == variable || node->b == variable ||
            (a->operation > OP_IS_NULL && csvjet_never_fails(a->operation) &&
             (a->a == variable || a->b == variable)) ||
            (b->operation > OP_IS_NULL && csvjet_never_fails(b->operation) && b->a == variable))
            return true;
    }
    return false;
}

/* Joins the subquery to the different values of the outer columns, which it returns. Its
 * correlations then only say that those are the values of the outer row. */
static struct node_list join_outer_values(struct planner *planner, struct subquery *subquery)
{
    struct bound_select *outer = subquery->outer, *inner = &subquery->inner;
    const struct node_list correlations = inner->correlations,
                           variables = variables_in(planner, correlations);
    struct node_list used = {0};
    for (uint32_t i = 0; i < variables.count; i++)
        if (csvjet_provides_variable(planner, outer->relation, variables.items[i]))
            csvjet_append(planner, &used, variables.items[i]);
    struct relation *shared = csvjet_new_relation(planner, RELATION_SHARED, outer->relation, NULL);
    struct relation *values = csvjet_group_by(planner, csvjet_read_shared(planner, shared), used);
    outer->relation = csvjet_read_shared(planner, shared);
    inner->relation = csvjet_product(planner, inner->relation, values);
    const struct node_list joining =
        csvjet_substitute(planner, correlations, used, values->variables);
    for (uint32_t i = 0; i < joining.count; i++)
        csvjet_push_condition(planner, inner->relation, joining.items[i], subquery->term);
    inner->correlations = (struct node_list){0};
    for (uint32_t i = 0; i < used.count; i++) {
        const uint32_t a = used.items[i], b = values->variables.items[i];
        csvjet_append(planner, &inner->correlations,
                      must_have_value(planner, correlations, a)
                          ? csvjet_compare(&planner->binder, TERM_EQUAL, a, b)
                          : equal_or_both_null(planner, a, b));
    }
    return values->variables;
}

/* The keys that the correlations add to a grouping of the subquery. */
static struct node_list correlation_keys(struct planner *planner, struct subquery *subquery)
{
    struct bound_select *inner = &subquery->inner;
    struct node_list keys = {0};
    inner->correlations = settle_across(planner, subquery, inner->correlations);
    for (uint32_t i = 0; i < inner->correlations.count; i++) {
        uint32_t key;
        if (find_inner_side(planner, subquery, inner->correlations.items[i], &key))
            csvjet_append(planner, &keys, key);
        else if (!csvjet_provides(planner, subquery->outer->relation, inner->correlations.items[i]))
            return join_outer_values(planner, subquery);
    }
    return keys;
}

static void group_subquery(struct planner *planner, struct subquery *subquery)
{
    struct bound_select *inner = &subquery->inner;
    const struct node_list keys = correlation_keys(planner, subquery);
    const struct node_list variables = csvjet_group_select(planner, inner, keys);
    inner->correlations = csvjet_substitute(planner, inner->correlations, keys, variables);
}

static void make_subquery_distinct(struct planner *planner, struct subquery *subquery)
{
    struct bound_select *inner = &subquery->inner;
    const struct node_list keys = correlation_keys(planner, subquery);
    if (!csvjet_provides(planner, inner->relation, inner->items.items[0]))
        refuse_plan(planner, subquery->term,
                    "selecting a column of an outer select with distinct is not supported");
    inner->relation =
        csvjet_group_by(planner, inner->relation, csvjet_concatenated(planner, keys, inner->items));
    inner->correlations =
        csvjet_substitute(planner, inner->correlations, keys, inner->relation->variables);
    inner->items = part_of(inner->relation->variables, keys.count, 1);
}

/* Aggregates with no GROUP BY give one row for each outer row, even one that nothing matches: there
 * a count is 0, and the other aggregates are null. So the groups are joined first, and the rest of
 * the subquery is computed on the result. Returns the value of the term. */
static uint32_t join_one_group(struct planner *planner, struct subquery *subquery)
{
    struct bound_select *outer = subquery->outer, *inner = &subquery->inner;
    struct binder *binder = &planner->binder;
    const bool may_lack_group = inner->correlations.count;
    group_subquery(planner, subquery);
    inner->grouped_as = csvjet_concatenated(planner, inner->grouped_as, (struct node_list){0});
    for (uint32_t i = 0; may_lack_group && i < inner->grouped.count; i++) {
        uint32_t *value = &inner->grouped_as.items[i];
        if (node_at(planner, inner->grouped.items[i])->b == FOLD_count_integers)
            *value = csvjet_choose(binder, csvjet_null_test(planner, *value),
                                   csvjet_whole_number(planner, TYPE_INT64, 0), *value);
    }
    inner->relation = csvjet_join_relations(planner, LEFT_JOIN, outer->relation, inner->relation,
                                            inner->correlations, subquery->term);
    const uint32_t having = inner->select->having,
                   has_row = having == NO_TERM
                                 ? csvjet_whole_number(planner, TYPE_BOOL, true)
                                 : csvjet_is_true(planner, csvjet_bind_condition(planner, inner,
                                                                                 having, true));
    uint32_t value = csvjet_bind_clause(planner, inner, &inner->select->items, true).items[0];
    outer->relation = inner->relation;
    binder->term = subquery->term;
    if (subquery->term->kind == TERM_EXISTS)
        return has_row;
    if (subquery->sought != NO_NODE)
        value = csvjet_equality(planner, subquery->sought, value);
    if (having == NO_TERM)
        return value;
    return csvjet_choose(
        binder, has_row, value,
        subquery->sought != NO_NODE ? csvjet_whole_number(planner, TYPE_BOOL, false) : NULL_NODE);
}

/* Returns the term's value if the subquery has been joined already, and otherwise NO_NODE. */
static uint32_t bind_inner(struct planner *planner, struct subquery *subquery)
{
    const struct term *term = subquery->term;
    const uint32_t number =
        (term->kind == TERM_IN_SUBQUERY ? written_term(planner, term->b) : term)->a;
    const struct select *select = &planner->statement->selects[number];
    struct bound_select *inner = &subquery->inner;
    const bool has_one_group = select->is_grouped && !select->group_by.count;
    const bool is_limited = select->limit != UNLIMITED &&
                            (!select->limit || (term->kind != TERM_EXISTS && !has_one_group));
    if (select->kind != SELECT_PLAIN || is_limited) {
        *inner = csvjet_bind_select(planner, number);
        return NO_NODE;
    }
    *inner = csvjet_begin_select(planner, number, true);
    if (has_one_group)
        return join_one_group(planner, subquery);
    if (select->is_grouped)
        group_subquery(planner, subquery);
    csvjet_apply_condition(planner, inner, select->having);
    if (term->kind != TERM_EXISTS)
        inner->items = csvjet_bind_clause(planner, inner, &select->items, true);
    if (term->kind == TERM_SUBQUERY && select->is_distinct)
        make_subquery_distinct(planner, subquery);
    return NO_NODE;
}

static struct subquery begin_subquery(struct planner *planner, struct bound_select *outer,
                                      const struct term *term)
{
    struct subquery subquery = {outer, .term = term, .sought = NO_NODE};
    if (term->kind == TERM_IN_SUBQUERY)
        subquery.sought = csvjet_bind_expression(planner, outer, term->a);
    return subquery;
}

static uint32_t membership_test(struct planner *planner, const struct subquery *subquery)
{
    uint32_t sought = subquery->sought;
    planner->binder.term = subquery->term;
    sought = csvjet_settle(planner, subquery->outer, only(&sought), NULL, true).items[0];
    uint32_t test = csvjet_equality(planner, sought, subquery->inner.items.items[0]);
    return settle_across(planner, subquery, only(&test)).items[0];
}

static struct relation *join_subquery(struct planner *planner, struct subquery *subquery,
                                      enum join_type type)
{
    struct node_list tests = settle_across(planner, subquery, subquery->inner.correlations);
    const uint32_t membership =
        subquery->sought == NO_NODE ? NO_NODE : membership_test(planner, subquery);
    if (type == SEMI_JOIN && membership != NO_NODE)
        csvjet_append(planner, &tests, membership);
    struct relation *join = csvjet_join_relations(planner, type, subquery->outer->relation,
                                                  subquery->inner.relation, tests, subquery->term);
    join->membership = membership;
    return subquery->outer->relation = join;
}

static uint32_t join_scalar(struct planner *planner, struct subquery *subquery)
{
    struct bound_select *inner = &subquery->inner;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a scalar subquery has one item */
    uint32_t value = inner->items.items[0];
    const bool is_inner = csvjet_provides(planner, inner->relation, value);
    /* A value that uses outer columns is computed after the join, where a row has matched. */
    uint32_t marker = is_inner ? value : csvjet_whole_number(planner, TYPE_BOOL, true);
    struct node_list computed = only(&marker);
    inner->relation = csvjet_define_all(planner, RELATION_EXTEND, inner->relation, &computed);
    join_subquery(planner, subquery, SCALAR_JOIN);
    return is_inner ? computed.items[0]
                    : csvjet_choose(&planner->binder, computed.items[0], value, NULL_NODE);
}

static uint32_t join_for_value(struct planner *planner, struct subquery *subquery)
{
    planner->binder.term = subquery->term;
    if (subquery->term->kind == TERM_SUBQUERY)
        return join_scalar(planner, subquery);
    struct relation *join =
        join_subquery(planner, subquery, subquery->sought == NO_NODE ? EXISTS_JOIN : IN_JOIN);
    return csvjet_new_variable(planner, join, plain_type(TYPE_BOOL));
}

uint32_t csvjet_bind_subquery(struct planner *planner, struct bound_select *outer,
                              const struct term *term)
{
    struct subquery subquery = begin_subquery(planner, outer, term);
    const uint32_t value = bind_inner(planner, &subquery);
    return value != NO_NODE ? value : join_for_value(planner, &subquery);
}

uint32_t csvjet_filter_by_subquery(struct planner *planner, struct bound_select *outer,
                                   const struct term *term, bool is_negated)
{
    struct subquery subquery = begin_subquery(planner, outer, term);
    uint32_t value = bind_inner(planner, &subquery);
    /* NOT IN is no anti join, since a null on either side makes it null. */
    if (value == NO_NODE && !(is_negated && term->kind == TERM_IN_SUBQUERY)) {
        join_subquery(planner, &subquery, is_negated ? ANTI_JOIN : SEMI_JOIN);
        return NO_NODE;
    }
    if (value == NO_NODE)
        value = join_for_value(planner, &subquery);
    return is_negated ? csvjet_negation(planner, value) : value;
}
