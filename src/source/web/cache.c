#include "source/web/cache.h"

#include <stdlib.h>
#include <string.h>

enum {
    WINDOW_PER_THREAD = 16 << 20,
    SMALLEST_WINDOW = 64 << 20, /* what a gigabyte a second brings in the time that S3 takes */
    LARGEST_WINDOW = 256 << 20,
    SLAB_SIZE = 16 * BLOCK_SIZE,
    LIGHTEST_BLOCK = 16 << 10 /* so that the lists stay short */
};

struct cache *csvjet_cache_new(struct source_commons *commons, size_t threads)
{
    struct cache *cache = calloc(1, sizeof *cache);
    if (!cache || !(cache->pool = csvjet_pool_new())) {
        free(cache);
        return NULL;
    }
    cache->commons = commons;
    cache->window =
        MIN(MAX((uint64_t)threads * WINDOW_PER_THREAD, SMALLEST_WINDOW), LARGEST_WINDOW);
    if (commons->memory_limit) {
        cache->window = MIN(cache->window, MAX(commons->memory_limit / 8, 8 * BLOCK_SIZE));
        csvjet_pool_limit_slabs(cache->pool, SLAB_SIZE);
    }
    cache->room_behind = cache->window / 4;
    /* Keeping downloads only saves time, so it leaves half to inputs that cannot do without. */
    cache->spool_share.limit = commons->spool.space.limit / 2;
    return cache;
}

void csvjet_cache_free(struct cache *cache)
{
    if (!cache)
        return;
    while (cache->slab_count)
        csvjet_block_free(&cache->slabs[--cache->slab_count]);
    free(cache->slabs);
    csvjet_pool_close(cache->pool);
    free(cache);
}

static void unlist(struct web_block *block)
{
    struct block_list *list = block->list;
    if (!list)
        return;
    *(block->previous ? &block->previous->next : &list->first) = block->next;
    *(block->next ? &block->next->previous : &list->last) = block->previous;
    list->weight -= block->weight;
    block->list = NULL;
}

void csvjet_block_move(struct web_block *block, struct block_list *list)
{
    const struct cache *cache = block->object->client->cache;
    unlist(block);
    block->list = list;
    block->previous = list->last;
    block->next = NULL;
    *(list->last ? &list->last->next : &list->first) = block;
    list->last = block;
    list->weight += block->weight;
    block->due_by = cache->read_weight + 2 * cache->window;
}

bool csvjet_block_add(struct object *object, uint64_t index, struct block_list *list)
{
    struct web_block *block = malloc(sizeof *block);
    if (!block)
        return false;
    *block = (struct web_block){.object = object,
                                .index = index,
                                .weight = MAX(size_of_block(object, index), LIGHTEST_BLOCK),
                                .users = 1,
                                .is_wanted_later = true};
    object->slots[index].block = block;
    object->held_blocks++;
    csvjet_block_move(block, list);
    return true;
}

static void add_spare(struct cache *cache, uint8_t *memory)
{
    memcpy(memory, &cache->spare, sizeof cache->spare);
    cache->spare = memory;
}

static void add_slab(struct cache *cache)
{
    if (!csvjet_grow(&cache->slabs, &cache->slab_capacity, cache->slab_count + 1,
                     sizeof *cache->slabs))
        return;
    const struct block slab = csvjet_pool_take(cache->pool, SLAB_SIZE);
    if (!slab.data)
        return;
    cache->slabs[cache->slab_count++] = slab;
    for (size_t end = SLAB_SIZE; end; end -= BLOCK_SIZE)
        add_spare(cache, slab.data + end - BLOCK_SIZE);
}

bool csvjet_block_allocate(struct web_block *block)
{
    struct cache *cache = block->object->client->cache;
    const size_t size = size_of_block(block->object, block->index);
    if (size < BLOCK_SIZE)
        return (block->data = malloc(size));
    if (!cache->spare)
        add_slab(cache);
    if (!(block->data = cache->spare))
        return false;
    memcpy(&cache->spare, block->data, sizeof cache->spare);
    return block->is_pooled = true;
}

static void release(struct web_block *block)
{
    if (--block->users)
        return;
    if (block->is_pooled)
        add_spare(block->object->client->cache, block->data);
    else
        free(block->data);
    block->object->held_blocks--;
    free(block);
}

void csvjet_block_remove(struct web_block *block)
{
    unlist(block);
    block->object->slots[block->index].block = NULL;
    release(block);
}

int csvjet_cache_read(struct object *object, uint64_t offset, void *out, size_t size,
                      csvjet_error *error)
{
    struct web_client *client = object->client;
    struct cache *cache = client->cache;
    const uint64_t index = offset / BLOCK_SIZE, within = offset % BLOCK_SIZE;
    const struct slot slot = object->slots[index];
    struct web_block *block = slot.block;
    if (block) {
        block->users++;
        block->is_awaited = false;
        block->is_wanted_later = atomic_load(&cache->commons->purpose) != READING_FINALLY;
        if (object->wished_end)
            object->slots[index].read_in_round = object->round;
        cache->read_weight += block->list == &cache->ahead ? block->weight : 0;
        if (block->list)
            csvjet_block_move(block, &cache->behind);
    }
    const uint64_t spooled_at = slot.spooled_end - size_of_block(object, index) + within;
    pthread_mutex_unlock(&client->lock);
    const int status =
        block ? 0 : csvjet_tape_read(&cache->commons->spool.file, spooled_at, out, size, error);
    if (block)
        memcpy(out, block->data + within, size);
    pthread_mutex_lock(&client->lock);
    if (block)
        release(block);
    return status;
}

/* Returns where the bytes end in the spool, or 0 if there is no room for them. */
static uint64_t spool(struct cache *cache, const uint8_t *bytes, size_t size)
{
    uint64_t offset;
    return take_quota(&cache->spool_share, size) &&
                   csvjet_spool_offer(&cache->commons->spool, bytes, size, &offset)
               ? offset + size
               : 0;
}

void csvjet_cache_trim(struct web_client *client)
{
    struct cache *cache = client->cache;
    while (cache->ahead.first && cache->ahead.first->due_by < cache->read_weight)
        csvjet_block_move(cache->ahead.first, &cache->behind);
    while (cache->behind.weight > cache->room_behind) {
        struct web_block *block = cache->behind.first;
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a block leaves its list as it is removed */
        while (block && (!block->is_ready || block->is_awaited))
            block = block->next;
        if (!block)
            return;
        if (block->is_wanted_later) {
            const size_t size = size_of_block(block->object, block->index);
            unlist(block);
            pthread_mutex_unlock(&client->lock);
            const uint64_t end = spool(cache, block->data, size);
            pthread_mutex_lock(&client->lock);
            block->object->slots[block->index].spooled_end = end;
        }
        csvjet_block_remove(block);
    }
}

static void remove_listed(const struct object *object, const struct block_list *list)
{
    for (struct web_block *block = list->first, *next; block && object->held_blocks; block = next) {
        next = block->next;
        if (block->object == object)
            csvjet_block_remove(block);
    }
}

void csvjet_cache_forget(struct object *object)
{
    const struct cache *cache = object->client->cache;
    remove_listed(object, &cache->ahead);
    remove_listed(object, &cache->behind);
    while (object->held_blocks) /* the reader of another object is spooling one */
        csvjet_client_wait(object->client);
}
