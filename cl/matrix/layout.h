/* What the host tells the kernel that makes a matrix. This is C11 as well as OpenCL C. */
#ifndef CSVJET_CL_MATRIX_LAYOUT_H
#define CSVJET_CL_MATRIX_LAYOUT_H

#include "values/portable.h"

enum {
    /* A work-group turns a tile of at most this many columns. Its rows then fill whole lines of the
     * cache, even with small elements. */
    MOST_TILE_COLUMNS = 64,
    /* The columns of one launch may lie in this many allocations. */
    MOST_MEMORIES = 8
};

#define NO_NULLS (~(uint64_t)0)

/* The elements of local memory for a tile: about 16 KiB at most. Its rows are an odd number of
 * elements apart, so that the values of one column fall in different memory banks. */
#define TILE_SLOTS(element_bytes) ((MOST_TILE_COLUMNS + 1) * ((element_bytes) == 8 ? 32 : 64))

enum stored_as {
    AS_BITS,
    AS_SIGNED,
    AS_UNSIGNED,
    AS_FLOAT,
    AS_DECIMAL
};

struct matrix_column {
    uint64_t validity, values;    /* offsets in its allocation; the first may be NO_NULLS */
    uint64_t unit_low, unit_high; /* of a decimal: ten to its scale */
    uint32_t memory;              /* which of the launch's allocations */
    uint32_t stored_as, width;
    /* Starts as 0. The complement of the first row whose value does not fit; 1 for any past 2^32.
     */
    uint32_t misfit;
};

/* The part of a matrix that one launch fills. */
struct matrix_shape {
    uint64_t rows;
    uint32_t columns; /* of the whole matrix */
    uint32_t first_column, end_column;
    uint32_t tile_columns, tiles_across;
    uint32_t row_shift; /* a tile has 2 to this many rows */
};

#endif
