/* Public calls, to be moved to the end of csvjet.h. */
#ifndef CSVJET_CUDA_H
#define CSVJET_CUDA_H

#include "csvjet.h"

/* As csvjet_reader_table, but each column becomes one contiguous array in the memory of CUDA's
 * device number `device`, with no trip through the host. This needs NVIDIA's driver and its OpenCL,
 * but no CUDA toolkit, and GPU memory for twice the table.
 *
 * `table` is a struct array, complete when it is returned, so there is no `sync_event`. Null counts
 * are known, and a column with no nulls has no validity. Text over 2 GiB is LargeUtf8 or
 * LargeBinary, so use this `schema`, not the reader's; string_view is refused. A column may be
 * moved out and outlive the rest. Freeing the memory waits for the kernels of the primary context.
 */
CSVJET_API int csvjet_reader_cuda_table(csvjet_reader *reader, int device,
                                        struct ArrowSchema *schema, struct ArrowDeviceArray *table,
                                        csvjet_error *error);

/* A column of that table in the form of a tensor: in `buffers[1]`, values of one width with no
 * nulls, and a byte for each bool. `fill` points at one such value on the host, which replaces the
 * nulls; if it is NULL, a null is an error. Text of varying length gives its bytes, end to end,
 * and `fill` is ignored. The result shares the column's memory if nothing had to change, and is
 * released on its own. */
CSVJET_API int csvjet_cuda_values(const struct ArrowArray *column, const void *fill,
                                  struct ArrowDeviceArray *values, csvjet_error *error);

/* The same for any column's validity: a byte for each row, 0 for a null and otherwise 1. */
CSVJET_API int csvjet_cuda_validity(const struct ArrowArray *column, struct ArrowDeviceArray *mask,
                                    csvjet_error *error);

#endif
