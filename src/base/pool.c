#include "base/pool.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/text.h"

enum {
    SLAB_BYTES = 32 << 20,
    /* Below this, malloc is quicker than clearing a huge page. */
    SMALLEST_POOLED = 256 << 10,
    /* Unless there are many such blocks, as when each of a thousand small files makes a batch.
     * Blocks of at least this size are pooled too, once they have added up to SMALL_BYTES_FIRST. */
    SMALL_BLOCK = 32 << 10,
    SMALL_BYTES_FIRST = 4 << 20,
    /* Idle slabs beyond these are the kernel's to take back when it needs memory. */
    SLABS_KEPT_FIRMLY = 4
};

struct slab {
    struct pool *pool;
    struct slab *next_idle;
    uint8_t *mapping, *data;
    size_t size, used, blocks;
};

struct pool {
    pthread_mutex_t lock;
    /* Large and small blocks are cut from one of these each, so that a small one that is kept holds
     * no slab that large ones have passed through. Being current counts as one of a slab's blocks.
     */
    struct slab *current[2];
    struct slab *idle;
    size_t idle_count, slab_count, slab_size, small_bytes;
    bool closed;
};

struct pool *csvjet_pool_new(void)
{
    struct pool *pool = calloc(1, sizeof *pool);
    if (pool) {
        pthread_mutex_init(&pool->lock, NULL);
        pool->slab_size = SLAB_BYTES;
    }
    return pool;
}

void csvjet_pool_limit_slabs(struct pool *pool, uint64_t size)
{
    pool->slab_size = (size_t)MAX(MIN(size, SLAB_BYTES) / HUGE_PAGE, 1) * HUGE_PAGE;
}

void csvjet_prefer_huge_pages(void *memory, size_t size)
{
#ifdef MADV_HUGEPAGE
    const size_t skipped = -(uintptr_t)memory & (HUGE_PAGE - 1);
    if (size >= skipped + HUGE_PAGE)
        madvise((uint8_t *)memory + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE,
                MADV_HUGEPAGE);
#else
    (void)memory;
    (void)size;
#endif
}

static struct slab *map_slab(struct pool *pool, size_t size)
{
    struct slab *slab = malloc(sizeof *slab);
    uint8_t *mapping = slab ? mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                            : MAP_FAILED;
    if (mapping == MAP_FAILED) {
        free(slab);
        return NULL;
    }
    uint8_t *data = mapping + (-(uintptr_t)mapping & (HUGE_PAGE - 1));
    csvjet_prefer_huge_pages(data, size);
    *slab = (struct slab){.pool = pool, .mapping = mapping, .data = data, .size = size};
    pool->slab_count++;
    return slab;
}

static void unmap_slab(struct slab *slab)
{
    slab->pool->slab_count--;
    munmap(slab->mapping, slab->size + HUGE_PAGE);
    free(slab);
}

static void drop_block(struct slab *slab)
{
    struct pool *pool = slab->pool;
    if (--slab->blocks)
        return;
    if (pool->closed || slab->size != pool->slab_size) {
        unmap_slab(slab);
        return;
    }
#ifdef MADV_FREE
    if (pool->idle_count >= SLABS_KEPT_FIRMLY)
        madvise(slab->data, slab->size, MADV_FREE);
#endif
    slab->used = 0;
    slab->next_idle = pool->idle;
    pool->idle = slab;
    pool->idle_count++;
}

static void unlock_or_destroy(struct pool *pool)
{
    bool is_finished = pool->closed && !pool->slab_count;
    pthread_mutex_unlock(&pool->lock);
    if (is_finished) {
        pthread_mutex_destroy(&pool->lock);
        free(pool);
    }
}

void csvjet_pool_close(struct pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closed = true;
    for (size_t i = 0; i < COUNT_OF(pool->current); i++)
        if (pool->current[i])
            drop_block(pool->current[i]);
    while (pool->idle) {
        struct slab *slab = pool->idle;
        pool->idle = slab->next_idle;
        unmap_slab(slab);
    }
    unlock_or_destroy(pool);
}

static struct slab *slab_with_room(struct pool *pool, size_t size)
{
    if (size > pool->slab_size)
        return map_slab(pool, (size + HUGE_PAGE - 1) & ~(size_t)(HUGE_PAGE - 1));
    struct slab **current = &pool->current[size < SMALLEST_POOLED], *slab = *current;
    if (slab && slab->blocks == 1)
        slab->used = 0; /* a stream that keeps up reuses memory that is still in cache */
    if (slab && slab->size - slab->used >= size)
        return slab;
    if (slab)
        drop_block(slab);
    slab = pool->idle;
    if (slab) {
        pool->idle = slab->next_idle;
        pool->idle_count--;
    } else {
        slab = map_slab(pool, pool->slab_size);
    }
    if (slab)
        slab->blocks = 1;
    return *current = slab;
}

static void give_back(void *lender)
{
    struct slab *slab = lender;
    struct pool *pool = slab->pool;
    pthread_mutex_lock(&pool->lock);
    drop_block(slab);
    unlock_or_destroy(pool);
}

static bool has_many_small(struct pool *pool, size_t size)
{
    if (size < SMALL_BLOCK)
        return false;
    pthread_mutex_lock(&pool->lock);
    pool->small_bytes = MIN(pool->small_bytes + size, SMALL_BYTES_FIRST);
    const bool has_many = pool->small_bytes == SMALL_BYTES_FIRST;
    pthread_mutex_unlock(&pool->lock);
    return has_many;
}

struct block csvjet_pool_take(struct pool *pool, size_t size)
{
    struct block block = {.size = align_block(MAX(size, 1))};
    if (block.size < SMALLEST_POOLED && !has_many_small(pool, block.size)) {
        block.data = aligned_alloc(BLOCK_ALIGNMENT, block.size);
        return block;
    }
    pthread_mutex_lock(&pool->lock);
    struct slab *slab = slab_with_room(pool, block.size);
    if (slab) {
        block = (struct block){slab->data + slab->used, block.size, slab, give_back};
        slab->used += block.size;
        slab->blocks++;
    }
    pthread_mutex_unlock(&pool->lock);
    return block;
}

void csvjet_block_free(struct block *block)
{
    if (block->lender)
        block->give_back(block->lender);
    else
        free(block->data);
    *block = (struct block){0};
}
