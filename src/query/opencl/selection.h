/* A step that does not group, and whose result stays on the device. Its kernels compute only the
 * outputs that are not plain columns, and list the rows that the filter keeps. The batch is then
 * composed from those outputs and from the input's columns, however many and long they are. */
#ifndef CSVJET_QUERY_OPENCL_SELECTION_H
#define CSVJET_QUERY_OPENCL_SELECTION_H

#include "device/opencl/compose.h"
#include "query/opencl/chain.h"

/* Sets the outputs of a chain of one step, of which the first is the row's position. False, with
 * none set, if they would be too many. */
bool csvjet_choose_selected(struct device_chain *chain);

/* What the kernels of a selection have written, in the layout of cl/query/layout.h. */
struct selected {
    cl_mem output;
    size_t rows, text_size;
};

/* Composes the step's result. `batch` is left released if the device cannot hold it. If the query
 * stops early, the last column, which has the rows' positions, is on the host. */
int csvjet_selection_export(struct gpu_worker *worker, const struct device_chain *chain,
                            const struct composition *input, struct selected selected,
                            struct ArrowArray *batch, csvjet_error *error);

#endif
