/* What the host and the kernels of labels.cl tell each other. This is C11 as well as OpenCL C. */
#ifndef CSVJET_CL_LABELS_H
#define CSVJET_CL_LABELS_H

#include "values/portable.h"

/* Where a column's buffers start, in bytes. The codes may take the place of the offsets. */
struct labelled_places {
    uint64_t validity, offsets, text, codes;
};

/* One distinct text of a column. A cell is a column's line times the count of rows, plus a row. */
struct listed_text {
    uint32_t first_cell;
    uint32_t start, size; /* of its copy */
};

struct listed_totals {
    uint32_t texts, bytes;
};

#endif
