/* Computes a step's nodes on the CPU, for a cache-sized block of rows at a time. A node is computed
 * when it is first asked for, and only for the rows that are still kept by then. */
#ifndef CSVJET_QUERY_EXPR_EVALUATOR_H
#define CSVJET_QUERY_EXPR_EVALUATOR_H

#include "query/expr/text_pages.h"
#include "simd/stages.h"

struct evaluator {
    const struct node *nodes;
    const uint32_t *input_of_node;
    const struct stages *stages;
    size_t block_rows;
    uint32_t *conditions; /* as csvjet_list_conditions gives them */
    size_t condition_count;

    /* For the user to set: the inputs are `given` if that is not NULL. */
    struct arrow_column *inputs;
    const struct vectors *given;

    uint32_t rows[MOST_BLOCK_ROWS + ARRAY_PADDING]; /* those that are kept, of the inputs */
    size_t count;                                   /* of those; the user may lower it */
    struct text_pages texts; /* what operations have made; the user frees it between blocks */
    bool is_out_of_memory;   /* so no value can be trusted */

    struct node_state *states; /* by node */
    uint64_t version;          /* of `rows` */
    uint32_t *pending;         /* a stack of nodes */
    uint8_t *memory;
    struct text_pages constant_texts;
};

/* The operands of the `and`s at the top of a step's filter. A row for which any is false or null is
 * dropped, whatever the others are. The list is the caller's to free; NULL if memory ran out. */
uint32_t *csvjet_list_conditions(const struct query *query, const struct query_step *step,
                                 size_t *count);

/* False if memory ran out. The evaluator is the caller's to free either way, as is one of {0}. */
bool csvjet_evaluator_init(struct evaluator *evaluator, const struct query *query,
                           const struct query_step *step, const struct stages *stages,
                           struct pool *pool);
void csvjet_evaluator_free(struct evaluator *evaluator);

/* While an input is known to hold only nulls, it is not read. */
void csvjet_assume_null(struct evaluator *evaluator, uint32_t node, bool is_null);

/* Keeps `count` rows of the inputs, from `first` on. */
void csvjet_begin_block(struct evaluator *evaluator, size_t first, size_t count);

/* The node's value for each row that is kept, until those change. */
struct vector csvjet_evaluate(struct evaluator *evaluator, uint32_t node);

/* Keeps only the rows at these places of `rows`, which ascend. */
void csvjet_keep_rows(struct evaluator *evaluator, const uint32_t *places, size_t count);

/* Drops the rows for which a condition is false or null. Returns whether one may have overflowed in
 * a row that is left. */
bool csvjet_apply_conditions(struct evaluator *evaluator);

/* For a node that has just overflowed at that place of `rows`: the cast that failed, or if there is
 * none, `term`. */
const struct term *csvjet_term_at_fault(const struct evaluator *evaluator, uint32_t node,
                                        size_t place, const struct term *term);

/* Fills in the error for such a term, and returns its code. */
int csvjet_fail_in_value(const struct term *term, csvjet_error *error);

#endif
