/* The logical plan: a tree of relations. A relation *provides* the variables that it makes, and if
 * it is transparent, those that its children provide. Every expression is computed from variables
 * alone, so it means the same wherever they are provided. */
#ifndef CSVJET_QUERY_PLAN_RELATIONS_H
#define CSVJET_QUERY_PLAN_RELATIONS_H

#include "query/plan/planner.h"

enum relation_kind {
    RELATION_SCAN,    /* its variables are the columns of an input */
    RELATION_ONE_ROW, /* for a select without FROM */
    RELATION_GROUP,   /* its variables are the keys, and then the aggregates */
    RELATION_UNION,   /* the rows of each child in turn; with one child, it only renames */

    /* The others are transparent. */
    RELATION_EXTEND,  /* adds variables to each row */
    RELATION_PRODUCT, /* inner joins that have no order yet */
    RELATION_JOIN,
    RELATION_SORT,
    RELATION_REPEAT, /* gives each row as often as its one definition says */
    RELATION_SHARED  /* has several parents, and is computed once; it has no conditions */
};

/* What a join gives, whichever side is built. */
enum join_type {
    INNER_JOIN,
    LEFT_JOIN,
    FULL_JOIN,
    SCALAR_JOIN, /* as LEFT_JOIN, but a second match is an error */
    SEMI_JOIN,
    ANTI_JOIN,
    EXISTS_JOIN, /* each left row, and a variable that says whether it has a match */
    IN_JOIN      /* the same, but the variable is the OR of `membership` over the matches */
};

struct relation {
    enum relation_kind kind;
    struct relation **children;
    size_t child_count;
    struct node_list variables;
    struct node_list *definitions; /* for each child: what each variable is made of */

    /* Only the rows for which all of these are true are given. */
    struct node_list conditions;
    const struct term *condition_term;

    uint32_t input;         /* of a scan */
    size_t key_count;       /* of a grouping */
    struct node_list folds; /* likewise: an enum fold_kind for each aggregate */

    enum join_type join;
    const struct term *term;  /* of a join's subquery */
    bool has_keys;            /* which ordering takes out of the tests */
    struct node_list keys[2]; /* equal in a match */
    struct node_list tests;   /* the other conditions for a match */
    uint32_t membership;

    struct node_list sort_nodes;
    const struct clause *sort_by; /* has their directions */
    uint64_t limit;

    double rows; /* an estimate; 0 until it has been ordered */

    /* Of a shared relation. `readers` are numbers of pipelines. */
    struct relation *older_shared;
    struct node_list held_columns, readers;
};

/* relations.c */

/* `left` and `right` may be NULL. */
struct relation *csvjet_new_relation(struct planner *planner, enum relation_kind kind,
                                     struct relation *left, struct relation *right);

/* `owner` may be NULL, for a variable that is to be substituted. */
uint32_t csvjet_new_variable(struct planner *planner, struct relation *owner, struct type type);

/* Adds a variable that has the value of an expression of the first child. */
uint32_t csvjet_define(struct planner *planner, struct relation *owner, uint32_t expression);

/* Puts a relation of that kind on top, with a variable for each of `*nodes`, which it replaces. */
struct relation *csvjet_define_all(struct planner *planner, enum relation_kind kind,
                                   struct relation *child, struct node_list *nodes);

struct relation *csvjet_product(struct planner *planner, struct relation *left,
                                struct relation *right);

/* `tests` are the conditions for a match. */
struct relation *csvjet_join_relations(struct planner *planner, enum join_type type,
                                       struct relation *left, struct relation *right,
                                       struct node_list tests, const struct term *term);

/* A new reader of a RELATION_SHARED. It provides the same variables, so of all the readers that a
 * relation has below it, only one may be left in view. */
struct relation *csvjet_read_shared(struct planner *planner, struct relation *shared);

bool csvjet_provides_variable(const struct planner *planner, const struct relation *relation,
                              uint32_t variable);

/* Whether it provides all the variables of an expression. */
bool csvjet_provides(struct planner *planner, const struct relation *relation, uint32_t node);

/* The expression in terms of one child, with the relation's variables replaced by what they are
 * made of. NO_NODE if it has an aggregate, or would not have the same value for each row there. */
uint32_t csvjet_in_terms_of_child(struct planner *planner, const struct relation *relation,
                                  size_t child, uint32_t node);

/* filters.c: applies a condition to the relation, as far down in it as that can be done. */
void csvjet_push_condition(struct planner *planner, struct relation *relation, uint32_t condition,
                           const struct term *term);

/* join_order.c: returns an equal relation that has no products, and estimates throughout. */
struct relation *csvjet_order_joins(struct planner *planner, struct relation *relation);

/* estimates.c */

/* Sets the relation's `rows` from its children's. Not for an inner join. */
void csvjet_estimate_rows(struct planner *planner, struct relation *relation);

/* At most how many different values an expression has, before any filter. */
double csvjet_estimate_values(struct planner *planner, uint32_t node);

/* About how many it has, if it is a column whose sample repeats values. Otherwise infinity. */
double csvjet_sampled_values(const struct planner *planner, uint32_t node);

/* The share of a join's left rows that have a match. Only the right child needs an estimate. */
double csvjet_share_matched(struct planner *planner, const struct relation *join);

/* The share of rows that pass, by the look of the conditions alone. */
double csvjet_guess_selectivity(const struct planner *planner, struct node_list conditions);

/* lowering.c: makes the pipelines. Returns the last, which outputs `nodes`. */
struct pipeline *csvjet_lower(struct planner *planner, struct relation *root,
                              struct node_list nodes);

#endif
