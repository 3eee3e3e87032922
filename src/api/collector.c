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

int csvjet_collector_number(struct collector *collector, struct parcel *parcel, csvjet_error *error)
{
    const enum destination destination = collector->consumer.destination;
    if (!collector->categories)
        return 0;
    if (destination == TO_DEVICE)
        return csvjet_categories_number_on_device(collector->categories, &parcel->batch, error);
    TRY(csvjet_categories_number(collector->categories, &parcel->batch, error));
    if (destination == TO_STREAM)
        csvjet_categories_complete(collector->categories, &parcel->batch);
    return 0;
}

static int keep(struct consumer *consumer, struct parcel *parcel, csvjet_error *error)
{
    TRY(csvjet_collector_number((struct collector *)consumer, parcel, error));
    return csvjet_collector_keep((struct collector *)consumer, parcel, error);
}

/* A query's rows that are bound for a device but still on the host wait until they are uploaded. */
static int look_up(struct consumer *consumer, void *local, struct parcel *parcel,
                   csvjet_error *error)
{
    (void)local;
    struct categories *categories = ((struct collector *)consumer)->categories;
    if (consumer->destination != TO_DEVICE)
        return csvjet_categories_look_up(categories, &parcel->batch, error);
    return csvjet_array_holds_handles(&parcel->batch)
               ? csvjet_categories_look_up_on_device(categories, parcel->holding_worker,
                                                     &parcel->batch, error)
               : 0;
}

void csvjet_collector_use_categories(struct collector *collector, struct categories *categories)
{
    collector->categories = categories->count ? categories : NULL;
    collector->consumer.consume = categories->count ? look_up : NULL;
    collector->consumer.makes_codes = categories->count;
}

static void complete_batch(void *state, size_t index)
{
    struct collector *collector = state;
    csvjet_categories_complete(collector->categories,
                               &collector->items[collector->first + index].array);
}

int csvjet_collector_complete(struct collector *collector, struct run *run, csvjet_error *error)
{
    if (!collector->categories || collector->consumer.destination != TO_TABLE)
        return 0;
    struct crew crew;
    csvjet_run_init_crew(run, &crew, csvjet_run_row_memory(run));
    const int status = csvjet_crew_for_each(&crew, collector->count - collector->first,
                                            complete_batch, collector, error);
    csvjet_crew_stop(&crew);
    return status;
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
