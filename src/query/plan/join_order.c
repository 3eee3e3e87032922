/* Orders inner joins greedily: of all the pairs of parts that an equality connects, it joins the
 * one with the fewest estimated rows, until one part is left.
 *
 * Keys that equalities connect form a *class*. A class is taken to have as many different values as
 * the smallest input among its members has rows, which is right if that member is a primary key.
 * Two keys whose samples both show fewer, such as the countries of buyers and of sellers, multiply
 * their rows, and so are joined late. */
#include "query/plan/relations.h"

enum {
    /* Further equalities are applied as filters, which keeps the search quick. */
    MOST_KEYS = 256
};

/* Each bit stands for one child of the product. */
typedef uint64_t table_set;

struct join_key {
    uint32_t node;
    table_set tables;
    size_t class_number; /* the number of one of its class's keys */
    double values, sampled_values;
};

struct join_search {
    struct planner *planner;
    struct relation *product;
    struct join_key keys[MOST_KEYS];
    size_t key_count;
    table_set *tables_of_condition; /* 0 once it has been applied */
    struct part {
        struct relation *relation;
        table_set tables;
    } parts[MOST_JOINED_TABLES];
    size_t part_count;
};

static bool is_within(table_set some, table_set all)
{
    return !(some & ~all);
}

static table_set tables_of(const struct join_search *search, uint32_t node)
{
    const struct node_list variables = variables_in(search->planner, only(&node));
    table_set tables = 0;
    for (size_t child = 0; child < search->product->child_count; child++)
        for (uint32_t i = 0; i < variables.count; i++)
            if (csvjet_provides_variable(search->planner, search->product->children[child],
                                         variables.items[i]))
                tables |= (table_set)1 << child;
    return tables;
}

static size_t class_of(struct join_search *search, uint32_t node, table_set tables)
{
    for (size_t i = 0; i < search->key_count; i++)
        if (search->keys[i].node == node)
            return search->keys[i].class_number;
    search->keys[search->key_count] = (struct join_key){node, tables, search->key_count, 0, 0};
    return search->key_count++;
}

static void find_classes(struct join_search *search)
{
    const struct node_list conditions = search->product->conditions;
    for (uint32_t i = 0; i < conditions.count; i++) {
        uint32_t sides[2];
        search->tables_of_condition[i] = tables_of(search, conditions.items[i]);
        if (search->key_count + 2 > MOST_KEYS ||
            !csvjet_is_equality(search->planner, conditions.items[i], sides))
            continue;
        const table_set left = tables_of(search, sides[0]), right = tables_of(search, sides[1]);
        if (!left || !right || (left & right))
            continue;
        const size_t kept = class_of(search, sides[0], left),
                     gone = class_of(search, sides[1], right);
        for (struct join_key *key = search->keys; key < search->keys + search->key_count; key++)
            key->class_number = key->class_number == gone ? kept : key->class_number;
    }
}

static bool is_one_table(table_set tables)
{
    return !(tables & (tables - 1));
}

/* From a.k = b.k and a.k < 9 follows b.k < 9. */
static void copy_conditions(struct join_search *search, const struct join_key *from,
                            struct node_list conditions)
{
    struct planner *planner = search->planner;
    uint32_t source = from->node;
    for (uint32_t i = 0; i < conditions.count; i++) {
        const struct node_list condition = only(&conditions.items[i]),
                               variables = variables_in(planner, condition);
        if (variables.count != 1 || variables.items[0] != source ||
            !csvjet_cannot_fail(planner, only(&conditions.items[i])))
            continue;
        for (struct join_key *to = search->keys; to < search->keys + search->key_count; to++)
            if (to != from && to->class_number == from->class_number && is_one_table(to->tables) &&
                is_variable(planner, to->node) &&
                node_at(planner, to->node)->type.id == node_at(planner, source)->type.id)
                csvjet_push_condition(
                    planner, search->product->children[__builtin_ctzll(to->tables)],
                    csvjet_substitute(planner, condition, only(&source), only(&to->node)).items[0],
                    search->product->condition_term);
    }
}

static void share_conditions(struct join_search *search)
{
    struct node_list written[MOST_JOINED_TABLES];
    for (size_t i = 0; i < search->product->child_count; i++)
        written[i] = search->product->children[i]->conditions;
    for (struct join_key *key = search->keys; key < search->keys + search->key_count; key++)
        if (is_variable(search->planner, key->node))
            copy_conditions(search, key, written[__builtin_ctzll(key->tables)]);
}

/* By class: a key that each of two parts can compute, or NULL. */
struct meeting {
    const struct join_key *keys[MOST_KEYS][2];
};

static void find_meeting(const struct join_search *search, const struct part *parts[2],
                         struct meeting *meeting)
{
    for (size_t i = 0; i < search->key_count; i++)
        meeting->keys[i][0] = meeting->keys[i][1] = NULL;
    for (const struct join_key *key = search->keys; key < search->keys + search->key_count; key++)
        for (size_t side = 0; side < 2; side++)
            if (is_within(key->tables, parts[side]->tables) &&
                !meeting->keys[key->class_number][side])
                meeting->keys[key->class_number][side] = key;
}

static double values_of_class(const struct join_search *search, size_t class_number)
{
    double least = search->keys[class_number].values;
    for (const struct join_key *key = search->keys; key < search->keys + search->key_count; key++)
        if (key->class_number == class_number)
            least = MIN(least, key->values);
    return least;
}

/* Several keys together are taken to have no more values than the smaller input has rows. */
static double estimate_join(const struct join_search *search, const struct part *parts[2],
                            bool *is_connected)
{
    struct meeting meeting;
    double values = 1, most[2] = {1, 1};
    find_meeting(search, parts, &meeting);
    *is_connected = false;
    for (size_t class_number = 0; class_number < search->key_count; class_number++) {
        if (!meeting.keys[class_number][0] || !meeting.keys[class_number][1])
            continue;
        *is_connected = true;
        double sampled = 1;
        for (size_t side = 0; side < 2; side++) {
            most[side] = MAX(most[side], meeting.keys[class_number][side]->values);
            sampled = MAX(sampled, meeting.keys[class_number][side]->sampled_values);
        }
        values *= MIN(values_of_class(search, class_number), sampled);
        values = MIN(values, MIN(most[0], most[1]));
    }
    const double largest = 1e100; /* so that a product of 64 tables stays finite */
    const double rows = parts[0]->relation->rows * parts[1]->relation->rows / values;
    return MIN(rows, largest);
}

/* Makes a key of an equality that has a side in each child. */
static bool add_key(struct planner *planner, struct relation *join, uint32_t condition)
{
    uint32_t sides[2];
    for (size_t left = 0; csvjet_is_equality(planner, condition, sides) && left < 2; left++) {
        if (csvjet_provides(planner, join->children[0], sides[left]) &&
            csvjet_provides(planner, join->children[1], sides[!left])) {
            csvjet_append(planner, &join->keys[0], sides[left]);
            csvjet_append(planner, &join->keys[1], sides[!left]);
            return true;
        }
    }
    return false;
}

/* From a.k = b.k and b.k = c.k follows a.k = c.k, so a and c can be joined first. */
static void add_implied_keys(const struct join_search *search, const struct part *parts[2],
                             struct relation *join)
{
    struct meeting meeting;
    find_meeting(search, parts, &meeting);
    for (const struct join_key *key = search->keys; key < search->keys + search->key_count; key++)
        for (uint32_t i = 0; i < join->keys[0].count; i++)
            if (join->keys[0].items[i] == key->node)
                meeting.keys[key->class_number][0] = NULL;
    for (size_t class_number = 0; class_number < search->key_count; class_number++)
        for (size_t side = 0;
             meeting.keys[class_number][0] && meeting.keys[class_number][1] && side < 2; side++)
            csvjet_append(search->planner, &join->keys[side],
                          meeting.keys[class_number][side]->node);
}

/* Whether the condition equates two keys of a class that has at most one key in each table. Within
 * a part all of those are equal already, so one pair of them is enough for a join. */
static bool is_of_plain_class(const struct join_search *search, uint32_t condition)
{
    const struct join_key *found[2] = {NULL, NULL}, *end = search->keys + search->key_count;
    uint32_t sides[2];
    if (!csvjet_is_equality(search->planner, condition, sides))
        return false;
    for (const struct join_key *key = search->keys; key < end; key++)
        if (key->node == sides[0] || key->node == sides[1])
            found[key->node == sides[1]] = key;
    if (!found[0] || !found[1] || found[0]->class_number != found[1]->class_number)
        return false;
    table_set tables = 0;
    for (const struct join_key *key = search->keys; key < end; key++) {
        if (key->class_number != found[0]->class_number)
            continue;
        if (!is_one_table(key->tables) || (tables & key->tables))
            return false;
        tables |= key->tables;
    }
    return true;
}

static struct part join_parts(struct join_search *search, const struct part *parts[2], double rows)
{
    struct planner *planner = search->planner;
    const struct node_list conditions = search->product->conditions;
    struct relation *join =
        csvjet_new_relation(planner, RELATION_JOIN, parts[0]->relation, parts[1]->relation);
    const table_set tables = parts[0]->tables | parts[1]->tables;
    join->join = INNER_JOIN;
    join->term = join->condition_term = search->product->condition_term;
    for (uint32_t i = 0; i < conditions.count; i++) {
        if (!search->tables_of_condition[i] || !is_within(search->tables_of_condition[i], tables))
            continue;
        search->tables_of_condition[i] = 0;
        if (!is_of_plain_class(search, conditions.items[i]) &&
            !add_key(planner, join, conditions.items[i]))
            csvjet_append(planner, &join->conditions, conditions.items[i]);
    }
    add_implied_keys(search, parts, join);
    rows *= csvjet_guess_selectivity(planner, join->conditions);
    join->rows = MAX(rows, 1);
    return (struct part){join, tables};
}

static void join_best_pair(struct join_search *search)
{
    struct {
        size_t first, second;
        bool is_connected;
        double rows;
    } best = {0};
    for (size_t second = 1; second < search->part_count; second++) {
        for (size_t first = 0; first < second; first++) {
            bool is_connected;
            const double rows = estimate_join(
                search, (const struct part *[]){&search->parts[first], &search->parts[second]},
                &is_connected);
            if (best.second &&
                (is_connected == best.is_connected ? rows >= best.rows : best.is_connected))
                continue;
            best.first = first;
            best.second = second;
            best.is_connected = is_connected;
            best.rows = rows;
        }
    }
    search->parts[best.first] = join_parts(
        search, (const struct part *[]){&search->parts[best.first], &search->parts[best.second]},
        best.rows);
    search->parts[best.second] = search->parts[--search->part_count];
}

static struct relation *order_product(struct planner *planner, struct relation *product)
{
    struct join_search *search = PLAN_NEW(planner, struct join_search, 1);
    search->planner = planner;
    search->product = product;
    search->tables_of_condition = PLAN_NEW(planner, table_set, product->conditions.count);
    find_classes(search);
    share_conditions(search);
    for (size_t i = 0; i < product->child_count; i++)
        search->parts[search->part_count++] =
            (struct part){csvjet_order_joins(planner, product->children[i]), (table_set)1 << i};
    for (struct join_key *key = search->keys; key < search->keys + search->key_count; key++) {
        key->values = csvjet_estimate_values(planner, key->node);
        key->sampled_values = csvjet_sampled_values(planner, key->node);
    }
    while (search->part_count > 1)
        join_best_pair(search);
    return search->parts->relation;
}

/* For any join but an inner one. A join for IN has as its key either the sought value alone, or the
 * correlations. In the second case its test is true, null or false as the pair makes the IN. */
static void find_keys(struct planner *planner, struct relation *join)
{
    const struct node_list conditions = join->tests;
    join->tests = (struct node_list){0};
    join->has_keys = true;
    for (uint32_t i = 0; i < conditions.count; i++)
        if (!add_key(planner, join, conditions.items[i]))
            csvjet_append(planner, &join->tests, conditions.items[i]);
    if (join->join != IN_JOIN || (!conditions.count && add_key(planner, join, join->membership)))
        return;
    for (uint32_t i = 0; i < join->tests.count; i++)
        join->tests.items[i] = csvjet_is_true(planner, join->tests.items[i]);
    csvjet_append(planner, &join->tests, join->membership);
}

/* The place, in a product on the left of a semi join, of the one table that the join tests. NULL if
 * there is none. */
static struct relation **find_tested_table(struct planner *planner, const struct relation *join)
{
    const struct node_list nodes = csvjet_concatenated(planner, join->keys[0], join->tests),
                           variables = variables_in(planner, nodes);
    struct relation *product = join->children[0];
    while (product->kind == RELATION_JOIN && product->join != FULL_JOIN)
        product = product->children[0];
    for (size_t child = 0; product->kind == RELATION_PRODUCT && child < product->child_count;
         child++) {
        bool has_all = true;
        for (uint32_t i = 0; has_all && i < variables.count; i++)
            has_all =
                csvjet_provides_variable(planner, product->children[child], variables.items[i]) ||
                csvjet_provides_variable(planner, join->children[1], variables.items[i]);
        if (has_all)
            return csvjet_cannot_fail(planner, nodes) ? &product->children[child] : NULL;
    }
    return NULL;
}

/* A semi join that drops most rows goes before the inner joins, as a filter would. Any other stays
 * after them, where it has fewer rows to test. Returns what takes the join's place. */
static struct relation *place_semi_join(struct planner *planner, struct relation *join)
{
    const double small_share = 0.25;
    struct relation *left = join->children[0], **table = find_tested_table(planner, join);
    if (!table || join->conditions.count || csvjet_share_matched(planner, join) > small_share)
        return join;
    join->children[0] = *table;
    *table = join;
    return left;
}

struct relation *csvjet_order_joins(struct planner *planner, struct relation *relation)
{
    if (relation->rows > 0) /* it has been ordered */
        return relation;
    if (relation->kind == RELATION_PRODUCT)
        return order_product(planner, relation);
    if (relation->kind == RELATION_JOIN && !relation->has_keys) {
        find_keys(planner, relation);
        relation->children[1] = csvjet_order_joins(planner, relation->children[1]);
        if (relation->join == SEMI_JOIN)
            return csvjet_order_joins(planner, place_semi_join(planner, relation));
    }
    for (size_t i = 0; i < relation->child_count; i++)
        relation->children[i] = csvjet_order_joins(planner, relation->children[i]);
    csvjet_estimate_rows(planner, relation);
    return relation;
}
