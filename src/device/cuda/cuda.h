/* Hands a table that OpenCL has parsed over to CUDA. This is the part that the reader calls. */
#ifndef CSVJET_DEVICE_CUDA_CUDA_H
#define CSVJET_DEVICE_CUDA_CUDA_H

#include "arrow/dictionary.h"
#include "arrow/segments.h"
#include "device/opencl/opencl.h"

enum {
    /* Each batch holds an arena until it is copied into whole columns, so no more than this wait.
     */
    MOST_WAITING_BATCHES = 64
};

/* One GPU, as CUDA knows it and as OpenCL knows it. */
struct bridge {
    const struct cuda_device *cuda;
    struct gpu *gpu;
    size_t opencl_number;
};

/* Finds and opens the OpenCL device that is CUDA's device `ordinal`. */
int csvjet_cuda_bridge(struct opencl *opencl, int ordinal, struct bridge *bridge,
                       csvjet_error *error);

/* Frees the device memory that OpenCL keeps for later batches, beyond `kept` bytes, so that the
 * CUDA program can use it. */
void csvjet_cuda_trim_spares(struct bridge bridge, size_t kept);

/* Makes an array that stands for whole columns under construction. It has a length and can be
 * released, but only the calls below can see into it. */
int csvjet_cuda_builder_new(struct bridge bridge, struct ArrowArray *builder, csvjet_error *error);

struct forecast {
    double share;          /* of the builder's final rows, how much has come; 0 if unknown */
    uint64_t least_copied; /* batches wait until they have this many bytes */
};

/* Takes `rows`, which is a batch on the device or another builder, of the same types. After a
 * failure both can only be released. */
int csvjet_cuda_append(struct ArrowArray *builder, struct ArrowArray *rows,
                       struct forecast forecast, csvjet_error *error);

/* Makes an array of some rows of a batch on the device, which is good only for a builder. It takes
 * `hold`, which keeps that batch, even after a failure. */
int csvjet_cuda_slice(struct bridge bridge, const struct segment *segment, struct block *hold,
                      struct ArrowArray *slice, csvjet_error *error);

/* Frees the rows, which are not wanted any more. The builder still counts them, and later ones. */
void csvjet_cuda_discard(struct ArrowArray *builder);

/* Refuses the types that have no contiguous form. */
int csvjet_cuda_check_schema(const struct ArrowSchema *schema, csvjet_error *error);

/* Concatenates all of `batches`, which are builders or batches on that device, into whole columns.
 */
int csvjet_cuda_concatenate(struct bridge bridge, struct ArrowArrayStream *batches,
                            struct ArrowSchema *schema, struct ArrowDeviceArray *table,
                            csvjet_error *error);

struct cuda_category {
    size_t position; /* in the table */
    const struct dictionary *dictionary;
};

/* Copies of growing dictionaries in CUDA's memory. */
struct cuda_dictionaries;

/* Brings `*copies`, which starts as NULL, up to date, and gives them to the columns of a table from
 * csvjet_cuda_concatenate. After a failure they can only be freed. */
int csvjet_cuda_attach_dictionaries(struct cuda_dictionaries **copies, struct bridge bridge,
                                    const struct cuda_category *categories, size_t count,
                                    struct ArrowArray *table, csvjet_error *error);
void csvjet_cuda_dictionaries_free(struct cuda_dictionaries *copies); /* NULL is ignored */

#endif
