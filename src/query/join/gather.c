#include "query/join/gather.h"

/* A constant size makes each copy one move. */
static inline __attribute__((always_inline)) void gather_values(uint8_t *restrict out,
                                                                const uint8_t *in,
                                                                const uint32_t *rows, size_t count,
                                                                size_t size)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        if (__builtin_expect(rows[i] == NO_ROW, 0))
            memset(out + i * size, 0, size);
        else
            memcpy(out + i * size, in + rows[i] * size, size);
    }
}

static void gather_marks(uint8_t *restrict out, const uint8_t *in, const uint32_t *restrict rows,
                         size_t count)
{
    enum {
        AT_ONCE = 16 /* a constant count, which the compiler makes vector code of */
    };
    size_t i = 0;
    for (; !in && i + AT_ONCE <= count; i += AT_ONCE)
        for (size_t lane = 0; lane < AT_ONCE; lane++)
            out[i + lane] = rows[i + lane] == NO_ROW ? MARK_NULL : 0;
#pragma GCC unroll 4
    for (; i < count; i++)
        out[i] = rows[i] == NO_ROW ? MARK_NULL : in ? in[rows[i]] : 0;
}

void csvjet_gather(struct vector out, struct type type, struct vector in, const uint32_t *rows,
                   size_t count)
{
    if (value_size(type) == sizeof(integer_form))
        gather_values(out.values, in.values, rows, count, sizeof(integer_form));
    else
        gather_values(out.values, in.values, rows, count, sizeof(wide_form));
    gather_marks(out.marks, in.marks, rows, count);
}

size_t csvjet_repeat_rows(struct repetition *at, const int64_t *counts, size_t rows,
                          uint32_t *listed, size_t most)
{
    size_t count = 0;
    while (count < most && at->row < rows) {
        if (at->given++ < counts[at->row])
            listed[count++] = (uint32_t)at->row;
        else
            *at = (struct repetition){.row = at->row + 1};
    }
    return count;
}
