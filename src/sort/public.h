/* The public calls for sorting pairs. */
#ifndef CSVJET_SORT_PUBLIC_H
#define CSVJET_SORT_PUBLIC_H

#include "csvjet.h"

/* Floats sort as -0 before 0, and NaNs last. */
enum csvjet_key_type {
    CSVJET_KEY_UINT32 = 0,
    CSVJET_KEY_INT32 = 1,
    CSVJET_KEY_FLOAT32 = 2,
    CSVJET_KEY_UINT64 = 3,
    CSVJET_KEY_INT64 = 4,
    CSVJET_KEY_FLOAT64 = 5
};

/* Sorts `count` keys in place, ascending, and moves their values with them, as in building an
 * index. A value has 4 or 8 bytes; with a `value_size` of 0 there are none. Equal keys end in any
 * order. After a failure other than CSVJET_ERROR_USAGE, both arrays hold unspecified contents.
 *
 * `options` may be NULL; `threads`, `backend`, `devices`, the context and the progress function
 * apply. Only backend=opencl uses a device. Pairs that pass its memory, or `chunk-size` bytes, are
 * sorted there in runs and merged on the CPU. */
CSVJET_API int csvjet_sort_pairs(void *keys, enum csvjet_key_type key_type, void *values,
                                 size_t value_size, size_t count, const csvjet_options *options,
                                 csvjet_error *error);

/* The same for up to 2^31 pairs at the start of two cl_mem, of the context that was given to
 * csvjet_context_use_opencl. Work that uses them must have finished, and the sort has when this
 * returns. It needs as much device memory again, which `context` keeps for the next call. */
CSVJET_API int csvjet_sort_opencl_pairs(void *keys, enum csvjet_key_type key_type, void *values,
                                        size_t value_size, size_t count, csvjet_context *context,
                                        csvjet_error *error);

#endif
