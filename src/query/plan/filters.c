/* Moves each condition as close to the scans as it can go. */
#include "query/plan/relations.h"

static void keep_condition(struct planner *planner, struct relation *relation, uint32_t condition,
                           const struct term *term)
{
    /* The term is for the message about an overflow. */
    if (!relation->condition_term || !csvjet_cannot_fail(planner, only(&condition)))
        relation->condition_term = term;
    csvjet_append(planner, &relation->conditions, condition);
}

static void push_all(struct planner *planner, struct relation *relation, uint32_t conjunction,
                     const struct term *term)
{
    const struct node_list parts = csvjet_split(planner, conjunction, OP_AND);
    for (uint32_t i = 0; i < parts.count; i++)
        csvjet_push_condition(planner, relation, parts.items[i], term);
}

/* Takes out of each branch the conditions that all of them have, and returns those. */
static struct node_list take_common(struct planner *planner, struct node_list *branches,
                                    uint32_t count)
{
    struct node_list common = {0};
    csvjet_begin_walk(planner);
    for (uint32_t branch = 0; branch < count; branch++) {
        for (uint32_t i = 0; i < branches[branch].count; i++) {
            const uint32_t part = branches[branch].items[i], seen = note_of(planner, part);
            set_note(planner, part, seen == NO_NODE ? 1 : seen + 1);
            if (note_of(planner, part) == count)
                csvjet_append(planner, &common, part);
        }
    }
    for (struct node_list *branch = branches; branch < branches + count; branch++) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < branch->count; i++)
            if (note_of(planner, branch->items[i]) != count)
                branch->items[kept++] = branch->items[i];
        branch->count = kept;
    }
    return common;
}

/* The OR of what each branch asks of one table. NO_NODE if a branch asks nothing of it. */
static uint32_t implied_for(struct planner *planner, const struct relation *table,
                            const struct node_list *branches, uint32_t count)
{
    struct node_list alternatives = {0};
    for (const struct node_list *branch = branches; branch < branches + count; branch++) {
        struct node_list own = {0};
        for (uint32_t i = 0; i < branch->count; i++)
            if (csvjet_provides(planner, table, branch->items[i]) &&
                csvjet_cannot_fail(planner, only(&branch->items[i])))
                csvjet_append(planner, &own, branch->items[i]);
        if (!own.count)
            return NO_NODE;
        csvjet_append(planner, &alternatives, csvjet_connect(planner, own, OP_AND));
    }
    return csvjet_connect(planner, alternatives, OP_OR);
}

/* From (a.k = b.k and a.x = 1 and b.y = 2) or (a.k = b.k and a.x = 3 and b.y = 4) follow a.k = b.k,
 * which joins the tables, and (a.x = 1 or a.x = 3) and (b.y = 2 or b.y = 4), which filter them. */
static void push_implications(struct planner *planner, struct relation *product,
                              uint32_t disjunction, const struct term *term)
{
    const struct node_list alternatives = csvjet_split(planner, disjunction, OP_OR);
    struct node_list *branches = PLAN_NEW(planner, struct node_list, alternatives.count);
    for (uint32_t i = 0; i < alternatives.count; i++)
        branches[i] = csvjet_split(planner, alternatives.items[i], OP_AND);
    const struct node_list common = take_common(planner, branches, alternatives.count);
    for (uint32_t i = 0; i < common.count; i++)
        if (node_at(planner, common.items[i])->operation != OP_OR) /* which could nest deeply */
            csvjet_push_condition(planner, product, common.items[i], term);
    for (size_t i = 0; i < product->child_count; i++) {
        const uint32_t implied =
            implied_for(planner, product->children[i], branches, alternatives.count);
        if (implied != NO_NODE)
            push_all(planner, product->children[i], implied, term);
    }
}

static bool push_into_product(struct planner *planner, struct relation *product, uint32_t condition,
                              const struct term *term)
{
    for (size_t i = 0; i < product->child_count; i++) {
        if (csvjet_provides(planner, product->children[i], condition)) {
            csvjet_push_condition(planner, product->children[i], condition, term);
            return true;
        }
    }
    if (node_at(planner, condition)->operation == OP_OR)
        push_implications(planner, product, condition, term);
    return false;
}

static bool push_through_definitions(struct planner *planner, struct relation *relation,
                                     uint32_t condition, const struct term *term)
{
    /* A grouping with no keys has a row even if it is given none. */
    if (relation->children[0]->kind == RELATION_SHARED ||
        (relation->kind == RELATION_GROUP && !relation->key_count))
        return false;
    for (size_t i = 0; i < relation->child_count; i++) {
        const uint32_t below = csvjet_in_terms_of_child(planner, relation, i, condition);
        if (below == NO_NODE)
            return false;
        push_all(planner, relation->children[i], below, term);
    }
    return true;
}

static bool push_to_first_child(struct planner *planner, struct relation *relation,
                                uint32_t condition, const struct term *term)
{
    if (!csvjet_provides(planner, relation->children[0], condition))
        return false;
    csvjet_push_condition(planner, relation->children[0], condition, term);
    return true;
}

static bool push_down(struct planner *planner, struct relation *relation, uint32_t condition,
                      const struct term *term)
{
    switch (relation->kind) {
    case RELATION_PRODUCT:
        return push_into_product(planner, relation, condition, term);
    case RELATION_GROUP:
    case RELATION_UNION:
    case RELATION_EXTEND:
        return push_through_definitions(planner, relation, condition, term);
    case RELATION_JOIN:
        return relation->join != FULL_JOIN &&
               push_to_first_child(planner, relation, condition, term);
    case RELATION_SORT:
        return relation->limit == UNLIMITED &&
               push_to_first_child(planner, relation, condition, term);
    case RELATION_REPEAT:
        return push_to_first_child(planner, relation, condition, term);
    default:
        return false;
    }
}

void csvjet_push_condition(struct planner *planner, struct relation *relation, uint32_t condition,
                           const struct term *term)
{
    if (!push_down(planner, relation, condition, term))
        keep_condition(planner, relation, condition, term);
}
