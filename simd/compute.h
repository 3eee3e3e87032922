/* A query's operations over a block of rows. */
#ifndef CSVJET_SIMD_COMPUTE_H
#define CSVJET_SIMD_COMPUTE_H

#include "query/vectors.h"
#include "simd/stages.h"

/* For OP_AND and later. Except on text, it works on whole strides, so all of those must be set. */
typedef void compute_fn(enum operation operation, const struct vector *a, const struct vector *b,
                        const struct vector *out, size_t rows);

/* The version for the same instruction set. */
compute_fn *csvjet_compute_for(const struct stages *stages);

#endif
