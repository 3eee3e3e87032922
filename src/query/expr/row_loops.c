#include "query/expr/row_loops.h"

#include "query/expr/functions.h"

#define DEFINE_LOOP(name, first, second, result)                                                   \
    static void loop_##name(struct vector a, struct vector b, struct vector out, size_t rows)      \
    {                                                                                              \
        for (size_t i = 0; i < rows; i++) {                                                        \
            const uint8_t mark = a.marks[i] | b.marks[i];                                          \
            out.marks[i] =                                                                         \
                mark ? mark : name(AT(a, first, i), AT(b, second, i), &AT(out, result, i));        \
        }                                                                                          \
    }
ROW_OPERATIONS(DEFINE_LOOP)

/* Takes `b` in the rows where `a` has just that mark. A value is one word or two. */
static inline void choose(const struct operands *in, uint8_t missing, size_t words,
                          struct vector out)
{
    const uint8_t *a_marks = in->a.marks, *b_marks = in->b.marks;
    const uint64_t *a = in->a.values, *b = in->b.values;
    uint64_t *values = out.values;
    for (size_t i = 0, rows = in->rows; i < rows; i++) {
        const uint64_t takes_b = 0 - (uint64_t)(a_marks[i] == missing);
        out.marks[i] = (uint8_t)((a_marks[i] & ~takes_b) | (b_marks[i] & takes_b));
        for (size_t at = i * words; at < (i + 1) * words; at++)
            values[at] = (a[at] & ~takes_b) | (b[at] & takes_b);
    }
}

void csvjet_compute_by_row(const struct node *node, const struct operands *in, struct vector out)
{
    const uint8_t missing = node->operation == OP_coalesce ? MARK_NULL : MARK_UNTAKEN;
    switch (node->operation) {
#define RUN_LOOP(name, ...)                                                                        \
    case OP_##name:                                                                                \
        loop_##name(in->a, in->b, out, in->rows);                                                  \
        break;
        ROW_OPERATIONS(RUN_LOOP)
    case OP_when:
        memcpy(out.values, in->b.values, in->rows * value_size(node->type));
        for (size_t i = 0; i < in->rows; i++)
            out.marks[i] = mark_of_when(AT(in->a, integer, i), in->a.marks[i], in->b.marks[i]);
        break;
    default:
        if (value_size(node->type) == sizeof(uint64_t))
            choose(in, missing, 1, out);
        else
            choose(in, missing, 2, out);
    }
}
