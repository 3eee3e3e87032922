#include "query/sort/store.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/pool.h"

enum {
    SMALLEST_REGION = 64 << 10
};

bool csvjet_region_reserve(struct region *region, size_t size)
{
    if (region->data && size <= region->size)
        return true;
    csvjet_region_free(region);
    size = MAX(size, 1);
    uint8_t *data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
        return false;
#ifdef MADV_HUGEPAGE
    if (size >= HUGE_PAGE)
        madvise(data, size, MADV_HUGEPAGE);
#endif
    *region = (struct region){data, size};
    return true;
}

void csvjet_region_free(struct region *region)
{
    if (region->data)
        munmap(region->data, region->size);
    *region = (struct region){0};
}

void csvjet_store_init(struct store *store, size_t largest_region)
{
    *store = (struct store){.largest_region = largest_region};
    pthread_mutex_init(&store->lock, NULL);
}

/* Regions grow with the store, so that a small sort clears no huge page. */
static bool open_region(struct store *store, size_t size)
{
    if (store->opened == store->count) {
        if (!csvjet_grow(&store->regions, &store->capacity, store->count + 1,
                         sizeof *store->regions))
            return false;
        store->regions[store->count++] = (struct region){0};
    }
    size_t filled = store->filled + (store->opened ? store->regions[store->opened - 1].size : 0);
    size_t usual = MIN(MAX(4 * filled, SMALLEST_REGION), store->largest_region);
    struct region *region = &store->regions[store->opened];
    if (region->size < size && !csvjet_region_reserve(region, MAX(size, usual)))
        return false;
    store->opened++;
    store->filled = filled;
    store->used = 0;
    return true;
}

uint8_t *csvjet_store_take(struct store *store, size_t size)
{
    uint8_t *piece = NULL;
    pthread_mutex_lock(&store->lock);
    bool has_room =
        store->opened && store->regions[store->opened - 1].size - store->used >= size + OVERRUN;
    if (has_room || open_region(store, size + OVERRUN)) {
        piece = (uint8_t *)store->regions[store->opened - 1].data + store->used;
        store->used += size;
    }
    pthread_mutex_unlock(&store->lock);
    return piece;
}

size_t csvjet_store_size(struct store *store)
{
    pthread_mutex_lock(&store->lock);
    size_t size = store->filled + store->used;
    pthread_mutex_unlock(&store->lock);
    return size;
}

void csvjet_store_reset(struct store *store)
{
    store->opened = store->used = store->filled = 0;
}

void csvjet_store_trim(struct store *store)
{
    while (store->count > store->opened)
        csvjet_region_free(&store->regions[--store->count]);
}

void csvjet_store_free(struct store *store)
{
    csvjet_store_reset(store);
    csvjet_store_trim(store);
    free(store->regions);
    pthread_mutex_destroy(&store->lock);
}
