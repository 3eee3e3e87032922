/* The loops are simple enough for the compiler to vectorise, once for each instruction set. */
#include "simd/compute.h"

#define INLINE static inline __attribute__((always_inline))

/* A function of its own lets `restrict` hold, and a fixed count is what -O2 vectorises. */
#define DEFINE_LOOP(name, first, second, result, mark)                                             \
    INLINE void loop_##name(const first##_form *restrict a, const uint8_t *restrict a_marks,       \
                            const second##_form *restrict b, const uint8_t *restrict b_marks,      \
                            result##_form *restrict out, uint8_t *restrict marks, size_t rows)     \
    {                                                                                              \
        (void)a, (void)b, (void)b_marks;                                                           \
        for (size_t i = 0; FORM_##first == FORM_text && i < rows; i++) {                           \
            marks[i] = a_marks[i] | b_marks[i];                                                    \
            marks[i] = marks[i] ? marks[i] : (mark);                                               \
        }                                                                                          \
        for (size_t stride = 0; FORM_##first != FORM_text && stride < rows; stride += ROW_STRIDE)  \
            for (size_t lane = 0, i = stride; lane < ROW_STRIDE; lane++, i++)                      \
                marks[i] = (mark);                                                                 \
    }
#define DEFINE_PLAIN_LOOP(name, first, second, result)                                             \
    DEFINE_LOOP(name, first, second, result,                                                       \
                first_mark(a_marks[i] | b_marks[i], name(a[i], b[i], &out[i])))

PLAIN_OPERATIONS(DEFINE_PLAIN_LOOP)
DEFINE_LOOP(AND, integer, integer, integer,
            connect_truths(0, a[i], a_marks[i], b[i], b_marks[i], &out[i]))
DEFINE_LOOP(OR, integer, integer, integer,
            connect_truths(1, a[i], a_marks[i], b[i], b_marks[i], &out[i]))
DEFINE_LOOP(IS_NULL, integer, integer, integer, test_null(a_marks[i], &out[i]))

INLINE void compute(enum operation operation, const struct vector *a, const struct vector *b,
                    const struct vector *out, size_t rows)
{
    switch (operation) {
#define RUN_LOOP(name, ...)                                                                        \
    case OP_##name:                                                                                \
        loop_##name(a->values, a->marks, b->values, b->marks, out->values, out->marks, rows);      \
        break;
        PLAIN_OPERATIONS(RUN_LOOP)
        RUN_LOOP(AND, )
        RUN_LOOP(OR, )
        RUN_LOOP(IS_NULL, )
    default:
        break;
    }
}

#define DEFINE_VERSION(name, ...)                                                                  \
    __VA_ARGS__ static void name(enum operation operation, const struct vector *a,                 \
                                 const struct vector *b, const struct vector *out, size_t rows)    \
    {                                                                                              \
        compute(operation, a, b, out, rows);                                                       \
    }

DEFINE_VERSION(compute_portably, )
#ifdef __x86_64__
DEFINE_VERSION(compute_sse42, __attribute__((target("sse4.2"))))
DEFINE_VERSION(compute_avx2, __attribute__((target("avx2,bmi2"))))
#endif

compute_fn *csvjet_compute_for(const struct stages *stages)
{
#ifdef __x86_64__
    if (stages != &csvjet_stages_scalar)
        return stages == &csvjet_stages_sse42 ? compute_sse42 : compute_avx2;
#endif
    (void)stages;
    return compute_portably;
}
