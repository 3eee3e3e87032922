/* The operations that need no version for each instruction set, over a block of rows. */
#ifndef CSVJET_QUERY_EXPR_ROW_LOOPS_H
#define CSVJET_QUERY_EXPR_ROW_LOOPS_H

#include "query/expr/text_pages.h"

#define FIRST_ROW_OPERATION OP_require_at_least
#define FIRST_CHOICE OP_when
#define FIRST_HOST_OPERATION OP_concatenate

struct operands {
    struct vector a, b;
    size_t rows; /* at least one */
    struct type type_of_a;
    bool is_b_constant;
};

/* row_loops.c: for ROW_OPERATIONS and CHOICES. */
void csvjet_compute_by_row(const struct node *node, const struct operands *in, struct vector out);

/* quick_tests.c: `=`, `in` and `like` with a constant. False if it has no faster way than the plain
 * operation's, and so has done nothing. */
bool csvjet_test_quickly(enum operation operation, const struct operands *in, struct vector out);

/* new_text.c: for HOST_OPERATIONS. False if memory ran out. */
bool csvjet_compute_on_host(const struct node *node, const struct operands *in, struct vector out,
                            struct text_pages *texts);

/* Whether the C library has the tables for OP_lower and OP_upper. Call it before those run. */
bool csvjet_load_case_tables(void);

/* read_text.c: converts one text to `type`, whose form `value` has. Returns its mark. */
uint8_t csvjet_read_text(struct cursor text, struct type type, void *value);

#endif
