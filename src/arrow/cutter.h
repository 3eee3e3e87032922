/* Cuts a series of batches anew, for `batch-rows`. Rows that lie in one batch share its memory;
 * only those that span several are copied. Either way the result is like any other batch: its
 * columns have no offset, and its text starts at 0. */
#ifndef CSVJET_ARROW_CUTTER_H
#define CSVJET_ARROW_CUTTER_H

#include "arrow/segments.h"
#include "base/pool.h"
#include "schema/schema.h"

/* A queue of batches. Starts as {0}. */
struct cutter {
    struct segment *segments; /* the rows that are left of each */
    size_t first, count, capacity;
    uint64_t rows;
};

/* Takes the batch, even after a failure. It may be on a device. */
int csvjet_cutter_add(struct cutter *cutter, struct ArrowArray *batch, csvjet_error *error);

/* Removes up to `most` rows of the first batch, of which there must be one. They stay valid until
 * `hold` is freed. */
struct segment csvjet_cutter_pop(struct cutter *cutter, uint64_t most, struct block *hold);

/* Leaves the cutter empty, and fit for use. */
void csvjet_cutter_clear(struct cutter *cutter);

#define TOO_MUCH_TEXT_FOR_A_BATCH "a batch would have over 2 GiB of its text; lower batch-rows"

struct cut {
    const struct schema *schema;
    uint64_t rows;
    struct pool *pool;
    size_t threads; /* 0 for every core */
};

/* Removes that many rows on the host, or all if there are fewer, and makes a batch of them. With no
 * rows, `batch->release` is NULL. */
int csvjet_cutter_take(struct cutter *cutter, struct cut cut, struct ArrowArray *batch,
                       csvjet_error *error);

/* The two ways to make that batch. The first takes `hold`, even after a failure. */
int csvjet_slice_batch(const struct segment *segment, const struct schema *schema,
                       struct block *hold, struct ArrowArray *batch, csvjet_error *error);
int csvjet_join_batches(const struct segment *segments, size_t count, struct cut cut,
                        struct ArrowArray *batch, csvjet_error *error);

#endif
