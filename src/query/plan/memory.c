/* The planner's memory, and its one way to fail. */
#include <stdlib.h>
#include <string.h>

#include "query/plan/planner.h"

enum {
    BLOCK_UNITS = 1024
};

struct plan_memory {
    struct plan_memory *older;
    size_t used, capacity;
    max_align_t units[];
};

_Noreturn void csvjet_abandon_plan(struct planner *planner, int status)
{
    planner->binder.status = status;
    longjmp(planner->failure, 1);
}

void csvjet_check_binder(struct planner *planner)
{
    if (planner->binder.status)
        csvjet_abandon_plan(planner, planner->binder.status);
}

void *csvjet_plan_allocate(struct planner *planner, size_t count, size_t size)
{
    const size_t units = count * size / sizeof(max_align_t) + 1;
    struct plan_memory *block = planner->query->memory;
    if (!block || block->capacity - block->used < units) {
        const size_t capacity = MAX(units, BLOCK_UNITS);
        if (!(block = calloc(1, sizeof *block + capacity * sizeof(max_align_t))))
            csvjet_abandon_plan(planner, fail_memory(planner->binder.error));
        block->older = planner->query->memory;
        block->capacity = capacity;
        planner->query->memory = block;
    }
    block->used += units;
    return &block->units[block->used - units];
}

void csvjet_plan_grow(struct planner *planner, void *items, size_t *capacity, size_t count,
                      size_t size)
{
    if (count <= *capacity)
        return;
    void *old, *grown = csvjet_plan_allocate(planner, 2 * count, size);
    memcpy(&old, items, sizeof old);
    if (*capacity)
        memcpy(grown, old, *capacity * size);
    memcpy(items, &grown, sizeof grown);
    *capacity = 2 * count;
}

void csvjet_plan_memory_free(struct plan_memory *memory)
{
    for (struct plan_memory *older; memory; memory = older) {
        older = memory->older;
        free(memory);
    }
}

void csvjet_append(struct planner *planner, struct node_list *list, uint32_t node)
{
    size_t capacity = list->capacity;
    csvjet_plan_grow(planner, &list->items, &capacity, list->count + (size_t)1, sizeof node);
    list->capacity = (uint32_t)capacity;
    list->items[list->count++] = node;
}

struct node_list csvjet_concatenated(struct planner *planner, struct node_list a,
                                     struct node_list b)
{
    const uint32_t count = a.count + b.count;
    const struct node_list both = {PLAN_NEW(planner, uint32_t, count), count, count};
    for (uint32_t i = 0; i < count; i++)
        both.items[i] = i < a.count ? a.items[i] : b.items[i - a.count];
    return both;
}
