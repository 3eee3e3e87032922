/* The consumer behind tables and streams: a queue of batches in file order. The lanes have made the
 * batches, so all that is left is to keep them. */
#ifndef CSVJET_API_COLLECTOR_H
#define CSVJET_API_COLLECTOR_H

#include "load/categories.h"
#include "load/consumer.h"
#include "load/run.h"

/* The members after `array` are copied from the batch's parcel. */
struct kept_batch {
    struct ArrowArray array;
    size_t input, holder;
    uint64_t end, type_version;
};

struct collector {
    struct consumer consumer;
    struct kept_batch *items;
    size_t first, count, capacity; /* items before `first` have been popped or dropped */
    struct cuda_request *cuda;     /* see cuda_table.h */
    struct categories *categories; /* NULL if the result has none */
};

void csvjet_collector_init(struct collector *collector, enum destination destination);

/* Call it before the first parcel. A stream's batches are then complete when they are kept. Those
 * of a table wait for csvjet_collector_complete, so that they all get the final dictionaries. */
void csvjet_collector_use_categories(struct collector *collector, struct categories *categories);
int csvjet_collector_complete(struct collector *collector, struct run *run, csvjet_error *error);

/* What a commit does for the categories, if there are any, before it keeps a batch. */
int csvjet_collector_number(struct collector *collector, struct parcel *parcel,
                            csvjet_error *error);

/* Takes the parcel's batch. */
int csvjet_collector_keep(struct collector *collector, struct parcel *parcel, csvjet_error *error);

/* Removes the first batch, which is then the caller's. NULL if there is none. */
const struct kept_batch *csvjet_collector_pop(struct collector *collector);

/* Releases the batches before index `end`, and returns the count of their rows. */
uint64_t csvjet_collector_drop(struct collector *collector, size_t end);

/* Leaves the collector empty, and fit for use. */
void csvjet_collector_clear(struct collector *collector);

#endif
