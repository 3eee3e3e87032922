/* A piece is one copy or conversion for the concatenating kernel to do. Pieces are listed first,
 * and then go to the device together. */
#ifndef CSVJET_DEVICE_CUDA_PIECES_H
#define CSVJET_DEVICE_CUDA_PIECES_H

#include "cl/concatenate/piece.h"
#include "device/opencl/gpu.h"

/* Starts as {0}. Running out of memory is reported when they are run. */
struct pieces {
    struct text table, launches;
    struct text shared; /* the cl_mem of each of CUDA's allocations that they use */
    bool starts_launch; /* set this where later pieces depend on earlier ones */
};

void csvjet_pieces_add(struct pieces *pieces, cl_mem from, cl_mem to, struct piece piece);

/* Says that some piece uses this buffer, which is imported from CUDA. May be repeated. */
void csvjet_pieces_share(struct pieces *pieces, cl_mem buffer);

/* Runs the pieces, waits for them, and empties the list. `fill` is the value that replaces nulls,
 * and may be NULL. */
int csvjet_pieces_run(struct pieces *pieces, struct gpu *gpu, const void *fill, size_t fill_size,
                      csvjet_error *error);

/* Empties the list without running it. */
void csvjet_pieces_free(struct pieces *pieces);

#endif
