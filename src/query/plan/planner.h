/* The inside of csvjet_query_build, which has four stages:
 *
 *     binding      a statement becomes relations (relations.h), and filters move down to the scans
 *     ordering     inner joins get an order, and every relation an estimate of its rows
 *     lowering     relations become pipelines (pipelines.h), with key filters
 *     scheduling   pipelines get an order in which each input is read once
 *
 * All that they allocate belongs to the query. So a failure has nothing to undo: it jumps straight
 * back to csvjet_query_build, and no function here returns a status. */
#ifndef CSVJET_QUERY_PLAN_PLANNER_H
#define CSVJET_QUERY_PLAN_PLANNER_H

#include <setjmp.h>

#include "query/plan/pipelines.h"
#include "query/sql/expressions.h"

/* Of nodes. Starts as {0}. A copy may be read, but only one of the two may grow. */
struct node_list {
    uint32_t *items;
    uint32_t count, capacity;
};

/* A column of a relation, which expressions know as an OP_COLUMN node. */
struct variable {
    uint32_t node;
    const char *name;       /* if it is a column of an input */
    struct relation *owner; /* that makes it */
    uint32_t position;      /* among the owner's */
};

struct planner {
    struct binder binder;
    struct query *query;
    const struct statement *statement;
    const struct query_input *inputs;
    bool fuses;
    jmp_buf failure;

    struct variable *variables;
    size_t variable_count, variable_capacity;

    /* By node, for walks of the graph. A note counts only if its walk is the current one. */
    struct node_note {
        uint32_t walk, value;
    } * notes;
    size_t note_capacity;
    uint32_t walk;

    /* For binding. */
    bool *is_bound; /* by term */
    bool *is_list;  /* by term: it is the subquery of an IN */
    struct term_list terms;
    struct node_list *columns_of_table;   /* by table; NULL_NODE for a column that is not used */
    struct bound_select **shared_selects; /* by select, for those that several tables name */

    /* For lowering. */
    struct relation *newest_shared;
    struct pipeline **pipelines; /* in the order in which they were made */
    size_t pipeline_count, pipeline_capacity;
};

static inline const struct node *node_at(const struct planner *planner, uint32_t node)
{
    return &planner->query->nodes[node];
}

static inline bool is_variable(const struct planner *planner, uint32_t node)
{
    return node_at(planner, node)->operation == OP_COLUMN;
}

static inline struct variable *variable_of(const struct planner *planner, uint32_t node)
{
    return &planner->variables[node_at(planner, node)->a];
}

static inline const struct term *written_term(const struct planner *planner, uint32_t term)
{
    return &planner->statement->syntax.terms[term];
}

/* memory.c */

_Noreturn void csvjet_abandon_plan(struct planner *planner, int status);

#define refuse_plan(planner, term, ...)                                                            \
    csvjet_abandon_plan(planner, csvjet_fail_in_term((planner)->binder.error, CSVJET_ERROR_USAGE,  \
                                                     term, __VA_ARGS__))

/* Abandons the plan if the binder has failed. */
void csvjet_check_binder(struct planner *planner);

/* Zeroed memory that lasts as long as the query. */
void *csvjet_plan_allocate(struct planner *planner, size_t count, size_t size);
#define PLAN_NEW(planner, type, count) ((type *)csvjet_plan_allocate(planner, count, sizeof(type)))

/* As csvjet_grow, in that memory. */
void csvjet_plan_grow(struct planner *planner, void *items, size_t *capacity, size_t count,
                      size_t size);
void csvjet_plan_memory_free(struct plan_memory *memory);

void csvjet_append(struct planner *planner, struct node_list *list, uint32_t node);
struct node_list csvjet_concatenated(struct planner *planner, struct node_list a,
                                     struct node_list b);

/* graph.c */

/* A list to be read only, which lasts as long as `*node`. */
static inline struct node_list only(uint32_t *node)
{
    return (struct node_list){node, 1, 1};
}

static inline struct node_list part_of(struct node_list list, uint32_t first, uint32_t count)
{
    return (struct node_list){count ? list.items + first : NULL, count, count};
}

/* Forgets all notes. Any other function of this file may do so too. */
void csvjet_begin_walk(struct planner *planner);

static inline void set_note(struct planner *planner, uint32_t node, uint32_t value)
{
    planner->notes[node] = (struct node_note){planner->walk, value};
}

/* NO_NODE if it has none. */
static inline uint32_t note_of(const struct planner *planner, uint32_t node)
{
    return node < planner->note_capacity && planner->notes[node].walk == planner->walk
               ? planner->notes[node].value
               : NO_NODE;
}

/* The nodes and all that they are computed from, operands first. An aggregate ends the search. */
struct node_list csvjet_nodes_within(struct planner *planner, struct node_list roots);

/* Those among them that have this operation. */
struct node_list csvjet_find_within(struct planner *planner, struct node_list roots,
                                    enum operation operation);

static inline struct node_list variables_in(struct planner *planner, struct node_list roots)
{
    return csvjet_find_within(planner, roots, OP_COLUMN);
}

/* The roots, with each of `from` replaced within them by the node at the same place of `to`. */
struct node_list csvjet_substitute(struct planner *planner, struct node_list roots,
                                   struct node_list from, struct node_list to);

/* The operands of a chain of OP_AND or OP_OR, each once. */
struct node_list csvjet_split(struct planner *planner, uint32_t node, enum operation connective);

/* The reverse. NO_NODE for an empty list. */
uint32_t csvjet_connect(struct planner *planner, struct node_list truths,
                        enum operation connective);

/* Whether a condition only says that two nodes of one form are equal, and which two. */
bool csvjet_is_equality(const struct planner *planner, uint32_t condition, uint32_t sides[2]);

/* Whether an operation is known not to overflow. Each such one but `and`, `or` and `is null` makes
 * a null of a null. */
bool csvjet_never_fails(enum operation operation);

/* Whether the nodes may be computed for more rows or for fewer, with no change to the errors. */
bool csvjet_cannot_fail(struct planner *planner, struct node_list roots);

uint32_t csvjet_whole_number(struct planner *planner, enum type_id id, int64_t value);
uint32_t csvjet_negation(struct planner *planner, uint32_t truth);
uint32_t csvjet_null_test(struct planner *planner, uint32_t node);

/* False where the truth is null. */
uint32_t csvjet_is_true(struct planner *planner, uint32_t truth);

/* steps.c */

/* A step that is given these nodes, and so far has no filter and no outputs. */
struct query_step *csvjet_new_step(struct planner *planner, struct node_list inputs);
void csvjet_set_outputs(struct planner *planner, struct query_step *step, struct node_list nodes);

/* Finds what the step needs. No node may be made between this and the step's use. */
void csvjet_finish_step(struct planner *planner, struct query_step *step);

/* A pipeline of one new step. */
struct pipeline *csvjet_new_pipeline(struct planner *planner, enum pipeline_source source,
                                     struct node_list inputs);

/* The same, for reading what another has kept. */
struct pipeline *csvjet_pipeline_after(struct planner *planner, struct pipeline *feeder,
                                       struct node_list inputs);

void csvjet_feed_from(struct planner *planner, struct pipeline *pipeline, struct pipeline *feeder);

/* schedule.c: lists in the query the pipelines that `last` depends on, and then that. */
void csvjet_schedule(struct planner *planner, struct pipeline *last);

#endif
