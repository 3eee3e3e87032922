#include "query/plan/relations.h"

struct relation *csvjet_new_relation(struct planner *planner, enum relation_kind kind,
                                     struct relation *left, struct relation *right)
{
    struct relation *relation = PLAN_NEW(planner, struct relation, 1);
    *relation = (struct relation){.kind = kind,
                                  .children = PLAN_NEW(planner, struct relation *, 2),
                                  .child_count = (size_t)(left != NULL) + (right != NULL),
                                  .definitions = PLAN_NEW(planner, struct node_list, 2)};
    relation->children[0] = left;
    relation->children[1] = right;
    if (kind == RELATION_SHARED) {
        relation->older_shared = planner->newest_shared;
        planner->newest_shared = relation;
    }
    return relation;
}

uint32_t csvjet_new_variable(struct planner *planner, struct relation *owner, struct type type)
{
    const size_t number = planner->variable_count;
    const uint32_t node = csvjet_node(&planner->binder, OP_COLUMN, type, (uint32_t)number, 0);
    csvjet_check_binder(planner);
    csvjet_plan_grow(planner, &planner->variables, &planner->variable_capacity, number + 1,
                     sizeof *planner->variables);
    planner->variables[planner->variable_count++] =
        (struct variable){node, NULL, owner, owner ? owner->variables.count : 0};
    if (owner)
        csvjet_append(planner, &owner->variables, node);
    return node;
}

uint32_t csvjet_define(struct planner *planner, struct relation *owner, uint32_t expression)
{
    const uint32_t node = csvjet_new_variable(planner, owner, node_at(planner, expression)->type);
    if (node_at(planner, expression)->term)
        planner->query->nodes[node].term = node_at(planner, expression)->term;
    planner->query->nodes[node].is_vacant = node_at(planner, expression)->is_vacant;
    if (is_variable(planner, expression))
        variable_of(planner, node)->name = variable_of(planner, expression)->name;
    csvjet_append(planner, owner->definitions, expression);
    return node;
}

struct relation *csvjet_define_all(struct planner *planner, enum relation_kind kind,
                                   struct relation *child, struct node_list *nodes)
{
    struct relation *relation = csvjet_new_relation(planner, kind, child, NULL);
    struct node_list variables = {0};
    for (uint32_t i = 0; i < nodes->count; i++) {
        const uint32_t node = nodes->items[i];
        const bool stays =
            kind == RELATION_EXTEND && (node == NULL_NODE || is_variable(planner, node));
        csvjet_append(planner, &variables, stays ? node : csvjet_define(planner, relation, node));
    }
    *nodes = variables;
    return kind == RELATION_EXTEND && !relation->variables.count ? child : relation;
}

struct relation *csvjet_product(struct planner *planner, struct relation *left,
                                struct relation *right)
{
    struct relation *sides[] = {left, right};
    struct relation *product = csvjet_new_relation(planner, RELATION_PRODUCT, NULL, NULL);
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        count += sides[i]->kind == RELATION_PRODUCT ? sides[i]->child_count : 1;
    product->children = PLAN_NEW(planner, struct relation *, count);
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        struct relation *side = sides[i];
        if (side->kind != RELATION_PRODUCT || count > MOST_JOINED_TABLES) {
            product->children[product->child_count++] = side;
            continue;
        }
        for (size_t child = 0; child < side->child_count; child++)
            product->children[product->child_count++] = side->children[child];
        product->conditions = csvjet_concatenated(planner, product->conditions, side->conditions);
        if (side->condition_term)
            product->condition_term = side->condition_term;
    }
    return product;
}

struct relation *csvjet_join_relations(struct planner *planner, enum join_type type,
                                       struct relation *left, struct relation *right,
                                       struct node_list tests, const struct term *term)
{
    struct relation *join = csvjet_new_relation(planner, RELATION_JOIN, left, right);
    join->join = type;
    join->term = term;
    for (uint32_t i = 0; i < tests.count; i++) {
        if (type != FULL_JOIN && csvjet_provides(planner, right, tests.items[i]))
            csvjet_push_condition(planner, right, tests.items[i], term);
        else
            csvjet_append(planner, &join->tests, tests.items[i]);
    }
    return join;
}

struct relation *csvjet_read_shared(struct planner *planner, struct relation *shared)
{
    return csvjet_new_relation(planner, RELATION_EXTEND, shared, NULL);
}

/* A shared relation has its variables in view by one path only, so this visits none twice. */
static bool has_in_view(const struct relation *relation, const struct relation *owner)
{
    for (size_t i = 0;
         relation != owner && relation->kind >= RELATION_EXTEND && i < relation->child_count; i++)
        if (has_in_view(relation->children[i], owner))
            return true;
    return relation == owner;
}

bool csvjet_provides_variable(const struct planner *planner, const struct relation *relation,
                              uint32_t variable)
{
    return has_in_view(relation, variable_of(planner, variable)->owner);
}

bool csvjet_provides(struct planner *planner, const struct relation *relation, uint32_t node)
{
    if (is_variable(planner, node))
        return csvjet_provides_variable(planner, relation, node);
    const struct node_list variables = variables_in(planner, only(&node));
    for (uint32_t i = 0; i < variables.count; i++)
        if (!csvjet_provides_variable(planner, relation, variables.items[i]))
            return false;
    return true;
}

uint32_t csvjet_in_terms_of_child(struct planner *planner, const struct relation *relation,
                                  size_t child, uint32_t node)
{
    const struct node_list variables = variables_in(planner, only(&node));
    struct node_list from = {0}, to = {0};
    for (uint32_t i = 0; i < variables.count; i++) {
        const struct variable *variable = variable_of(planner, variables.items[i]);
        if (variable->owner != relation)
            continue;
        /* One group has both 0 and -0. */
        if (relation->kind == RELATION_GROUP &&
            (variable->position >= relation->key_count ||
             form_of(node_at(planner, variable->node)->type) == FORM_real))
            return NO_NODE;
        csvjet_append(planner, &from, variable->node);
        csvjet_append(planner, &to, relation->definitions[child].items[variable->position]);
    }
    return csvjet_substitute(planner, only(&node), from, to).items[0];
}
