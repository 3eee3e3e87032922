/* A query for one version of the input's types: a graph of operations, and the steps that run it.
 *
 * The first step runs on every chunk, in its lane. A step that groups is followed by another, which
 * runs on the merged groups, and the last step's rows may then be sorted. */
#ifndef CSVJET_QUERY_QUERY_H
#define CSVJET_QUERY_QUERY_H

#include "query/expr/operations.h"
#include "query/sql/syntax.h"

#define NO_NODE UINT32_MAX

enum {
    MOST_STEPS = 3 /* rows, groups, and distinct groups */
};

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
    OP_COLUMN,    /* number `a` of the schema */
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

/* Drops rows whose keys are certainly not among those of a join's table, which is complete before
 * the step runs. It only saves work, so it may let any row through, and must let through one whose
 * key has overflowed. */
struct key_filter_use {
    uint32_t join;
    uint32_t *keys; /* a node for each of the join's keys */
    size_t key_count;
};

/* A step takes rows, keeps those that pass its filter and then its key filters, and computes its
 * outputs for them. */
struct query_step {
    uint32_t filter; /* or NO_NODE */
    const struct term *filter_term;
    struct key_filter_use *key_filters;
    size_t key_filter_count;
    bool groups;
    struct layout layout;
    struct output {
        uint32_t node;
        uint32_t known_as; /* to the next step: the same, or the aggregate of it */
        const struct term *term;
    } * outputs;
    size_t input_count;      /* the columns of what the step is given */
    uint32_t *input_of_node; /* one of those, or NO_NODE */
    uint8_t *needs;          /* by node */
};

/* Starts as {0}. It does not change once it is built, so all lanes share it. */
struct query {
    const struct syntax *syntax;
    uint64_t type_version;
    uint64_t serial; /* differs between any two in a process */
    struct node *nodes;
    size_t node_count, node_capacity;
    struct text constants;

    struct query_step steps[MOST_STEPS];
    size_t step_count;
    struct sort_key *sort_keys;
    struct schema result; /* the last step's first columns; any others are only for sorting */
    bool stops_early;     /* so the first step's last column is the row's position */
    bool keeps_batches;   /* the first step would change nothing */
};

/* Whether `limit` can end the reading. */
static inline bool stops_early(const struct syntax *syntax, uint64_t limit)
{
    return !limit || (limit != UNLIMITED && !syntax->is_grouped && !syntax->sort_by.count);
}

/* Whether the first row of the result may depend on the last of the input. */
static inline bool needs_all_rows(const struct syntax *syntax)
{
    return syntax->is_grouped || syntax->is_distinct || syntax->sort_by.count;
}

/* `has_all_evidence` says that inference has seen every row. The query is the caller's to free,
 * even after a failure. */
int csvjet_query_build(struct query *query, const struct syntax *syntax,
                       const struct schema *schema, bool has_all_evidence, uint64_t limit,
                       csvjet_error *error);
void csvjet_query_free(struct query *query);

#endif
