#include "arrow/cutter.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "arrow/structs.h"

/* A segment's `batch` points at one of these. The queue is one user, and each hold another. */
struct queued_batch {
    struct ArrowArray array;
    atomic_size_t users;
};

static void leave_batch(void *lender)
{
    struct queued_batch *queued = lender;
    if (atomic_fetch_sub(&queued->users, 1) > 1)
        return;
    release_array(&queued->array);
    free(queued);
}

int csvjet_cutter_add(struct cutter *cutter, struct ArrowArray *batch, csvjet_error *error)
{
    /* The queue moves down once half of it is spent, so that it does not grow with the input. */
    if (cutter->first && cutter->first >= cutter->count / 2) {
        cutter->count -= cutter->first;
        memmove(cutter->segments, cutter->segments + cutter->first,
                cutter->count * sizeof *cutter->segments);
        cutter->first = 0;
    }
    struct queued_batch *queued = csvjet_grow(&cutter->segments, &cutter->capacity,
                                              cutter->count + 1, sizeof *cutter->segments)
                                      ? malloc(sizeof *queued)
                                      : NULL;
    if (!queued) {
        release_array(batch);
        return fail_memory(error);
    }
    *queued = (struct queued_batch){*batch, 1};
    batch->release = NULL;
    cutter->segments[cutter->count++] =
        (struct segment){&queued->array, .count = (size_t)queued->array.length};
    cutter->rows += (uint64_t)queued->array.length;
    return 0;
}

struct segment csvjet_cutter_pop(struct cutter *cutter, uint64_t most, struct block *hold)
{
    struct segment *left = &cutter->segments[cutter->first];
    struct queued_batch *queued = (struct queued_batch *)left->batch;
    const struct segment taken = {left->batch, left->first, (size_t)MIN(left->count, most), 0};
    left->first += taken.count;
    left->count -= taken.count;
    cutter->rows -= taken.count;
    if (left->count)
        atomic_fetch_add(&queued->users, 1);
    else
        cutter->first++;
    *hold = (struct block){.lender = queued, .give_back = leave_batch};
    return taken;
}

static void drop_rows(struct cutter *cutter, uint64_t rows)
{
    for (struct block hold; rows; csvjet_block_free(&hold))
        rows -= csvjet_cutter_pop(cutter, rows, &hold).count;
}

void csvjet_cutter_clear(struct cutter *cutter)
{
    drop_rows(cutter, cutter->rows);
    free(cutter->segments);
    *cutter = (struct cutter){0};
}

int csvjet_cutter_take(struct cutter *cutter, struct cut cut, struct ArrowArray *batch,
                       csvjet_error *error)
{
    *batch = (struct ArrowArray){0};
    cut.rows = MIN(cut.rows, cutter->rows);
    if (!cut.rows)
        return 0;
    struct segment *segments = &cutter->segments[cutter->first], *last = segments;
    if (segments->count >= cut.rows) {
        struct block hold;
        const struct segment segment = csvjet_cutter_pop(cutter, cut.rows, &hold);
        return csvjet_slice_batch(&segment, cut.schema, &hold, batch, error);
    }
    for (last->position = 0; last->position + last->count < cut.rows; last++)
        last[1].position = last->position + last->count;
    /* The last is shortened only while it is copied. */
    const size_t whole = last->count;
    last->count = (size_t)cut.rows - last->position;
    const int status =
        csvjet_join_batches(segments, (size_t)(last - segments) + 1, cut, batch, error);
    last->count = whole;
    drop_rows(cutter, cut.rows);
    return status;
}
