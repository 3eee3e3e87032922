/* What the host tells the kernels of compose.cl. This is C11 as well as OpenCL C. */
#ifndef CSVJET_CL_RECIPE_H
#define CSVJET_CL_RECIPE_H

#include "values/column.h"

#define NO_PLACE (~(uint64_t)0)

enum {
    /* A work-item copies this many neighbouring words of text for each search of the offsets. */
    COMPOSED_WORDS = 4
};

/* Where a column's values come from. */
enum origin {
    FROM_NOWHERE, /* every row is null */
    FROM_ARENA,   /* a batch, in Arrow's layout */
    /* A query's output: a byte for each row that is not 0 for a null, and values of 8 or 16 bytes.
     * Those of text are its offset from `data` and its size, in 8 bytes each. */
    FROM_QUERY
};

enum value_kind {
    KIND_BOOL,
    KIND_NUMBER, /* little-endian, so a wider one is narrowed by dropping its last bytes */
    KIND_FLOAT32,
    KIND_PADDED, /* text of a fixed width */
    KIND_TEXT
};

/* How to make one column. All places are offsets in bytes. */
struct column_recipe {
    uint64_t validity, values, data; /* in the origin */
    uint64_t to_validity, to_values, to_data;
    uint64_t fill; /* in the list of recipes: the value that replaces nulls; or NO_PLACE */
    struct type type;
    uint32_t fill_size;
    uint32_t origin, kind;
    uint32_t width;      /* of a value; 0 for bool and text */
    uint32_t from_width; /* of a value in a query's output */
    uint32_t text_size;  /* of all its rows, for text of either kind */
    uint32_t of_line;    /* in element n: which recipe is the nth of those two kinds */
    uint32_t column;     /* the first that is made by it */
};

#endif
