/* A query for one version of its inputs' types: a graph of operations, and the steps that compute
 * them. plan/pipelines.h says how the steps are strung together. */
#ifndef CSVJET_QUERY_QUERY_H
#define CSVJET_QUERY_QUERY_H

#include "query/expr/operations.h"
#include "query/sql/statement.h"

#define NO_NODE UINT32_MAX

static inline struct type plain_type(enum type_id id)
{
    return (struct type){.id = id};
}

static inline bool holds_text(struct type type)
{
    return is_verbatim_type(type.id);
}

static inline enum value_form form_of(struct type type)
{
    return holds_text(type)                                    ? FORM_text
           : is_float_type(type.id)                            ? FORM_real
           : type.id == TYPE_DECIMAL || type.id == TYPE_UINT64 ? FORM_wide
                                                               : FORM_integer;
}

static inline size_t value_size(struct type type)
{
    const enum value_form form = form_of(type);
    return form == FORM_text   ? sizeof(text_form)
           : form == FORM_wide ? sizeof(wide_form)
                               : sizeof(uint64_t);
}

enum operation {
    OP_COLUMN,    /* number `a` of the plan's variables; only a step's input can give it */
    OP_CONSTANT,  /* `b` bytes at `a` in the query's constants */
    OP_POSITION,  /* of the row in its chunk */
    OP_AGGREGATE, /* node `a` under fold `b` */
    OP_AND,       /* from here on, `a` and `b` are nodes */
    OP_OR,
    OP_IS_NULL,
#define NUMBER_OPERATION(name, ...) OP_##name,
    OPERATIONS(NUMBER_OPERATION)
#undef NUMBER_OPERATION
};

enum fold_kind {
#define NUMBER_FOLD(name, ...) FOLD_##name,
    FOLDS(NUMBER_FOLD)
#undef NUMBER_FOLD
};

/* Nodes come after their operands, and no two are alike. */
struct node {
    enum operation operation;
    uint32_t a, b;
    struct type type;
    bool is_null;                  /* of a constant */
    bool is_vacant;                /* it has no value, so it may pass for a null of any type */
    const struct term *term;       /* its first mention */
    const struct term *ordered_by; /* the first that depends on the order of its values, or NULL */
};

/* The columns that a step gives. If it groups, those after the keys are folded. The arrays have one
 * element more, for a serial number. */
struct layout {
    size_t count, key_count;
    struct type *types;
    enum fold_kind *folds;
};

enum need {
    NEEDED_BY_FILTER = 1,
    NEEDED_BY_OUTPUT = 2,
    NEEDED_BY_KEY_FILTER = 4
};

/* Drops rows whose key is certainly not in a column of a join's table, which is complete before the
 * step runs. It only saves work, so it may let any row through, and must let through one whose key
 * has overflowed. */
struct key_filter_use {
    struct query_join *join;
    uint32_t column; /* one of the join's keys */
    uint32_t key;    /* a node */
};

/* What becomes of a step's outputs on their way to the next step. */
enum step_link {
    THEN_PASS,
    THEN_PROBE,
    THEN_REPEAT /* each row as often as its first column says */
};

/* A step takes rows, keeps those that pass its filter and then its key filters, and computes its
 * outputs for them. */
struct query_step {
    size_t input_count; /* the columns of what the step is given */
    uint32_t *inputs;   /* the node that each of those is, or NO_NODE */
    uint32_t filter;    /* or NO_NODE */
    const struct term *filter_term;
    struct key_filter_use *key_filters;
    size_t key_filter_count;
    bool groups;
    struct layout layout;
    struct output {
        uint32_t node;
        const struct term *term;
    } * outputs;
    uint32_t *input_of_node; /* the reverse of `inputs` */
    uint8_t *needs;          /* by node */

    struct query_step *next; /* NULL if the outputs go to the pipeline's sink */
    enum step_link link;
    struct query_join *join; /* for THEN_PROBE */
};

static inline bool reads_input_column(const struct query_step *step, size_t column)
{
    return step->inputs[column] != NO_NODE && step->needs[step->inputs[column]];
}

/* Starts as {0}. It does not change once it is built, so all lanes share it. */
struct query {
    const struct statement *statement;
    const struct syntax *syntax; /* the statement's */
    uint64_t serial;             /* differs between any two in a process */
    struct node *nodes;
    size_t node_count, node_capacity;
    struct text constants;
    const char **variable_names; /* by the `a` of an OP_COLUMN; NULL for one that is computed */

    struct planned_input {
        uint64_t type_version;
        const struct term **ordered_by; /* by column: as for a node */
    } * inputs;                         /* as the statement lists them */

    struct pipeline **pipelines; /* in the order in which they run; the last gives the result */
    size_t pipeline_count, join_count;
    struct schema result;
    struct type *result_types;
    uint64_t limit;
    bool stops_early; /* so the first step's last column is the row's position */

    struct plan_memory *memory; /* has all the parts of the plan */
};

/* Unless `fuses`, each operator's whole result is held before the next one starts. The query is the
 * caller's to free, even after a failure. It points into the statement and the schemas' names. */
int csvjet_query_build(struct query *query, const struct statement *statement,
                       const struct query_input *inputs, bool fuses, csvjet_error *error);
void csvjet_query_free(struct query *query);

/* Appends the plan, as text for a person. */
void csvjet_query_explain(const struct query *query, struct text *out);

#endif
