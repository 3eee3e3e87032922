#include "api/collector.h"

#include <stdlib.h>

#include "arrow/structs.h"

int csvjet_collector_keep(struct collector *collector, struct parcel *parcel, csvjet_error *error)
{
    if (collector->first == collector->count) /* reuse an emptied queue, so that it does not grow */
        collector->first = collector->count = 0;
    if (!csvjet_grow(&collector->items, &collector->capacity, collector->count + 1,
                     sizeof *collector->items))
        return fail_memory(error);
    collector->items[collector->count++] = (struct kept_batch){
        parcel->batch, parcel->input, parcel->holder, parcel->end, parcel->type_version};
    parcel->batch.release = NULL;
    return 0;
}

static int keep(struct consumer *consumer, struct parcel *parcel, csvjet_error *error)
{
    return csvjet_collector_keep((struct collector *)consumer, parcel, error);
}

void csvjet_collector_init(struct collector *collector, enum destination destination)
{
    *collector = (struct collector){.consumer = {.commit = keep, .destination = destination}};
}

const struct kept_batch *csvjet_collector_pop(struct collector *collector)
{
    return collector->first < collector->count ? &collector->items[collector->first++] : NULL;
}

uint64_t csvjet_collector_drop(struct collector *collector, size_t end)
{
    uint64_t rows = 0;
    for (; collector->first < end; collector->first++) {
        rows += (uint64_t)collector->items[collector->first].array.length;
        release_array(&collector->items[collector->first].array);
    }
    return rows;
}

void csvjet_collector_clear(struct collector *collector)
{
    csvjet_collector_drop(collector, collector->count);
    free(collector->items);
    collector->items = NULL;
    collector->first = collector->count = collector->capacity = 0;
}
