#include "source/web/read_ahead.h"

#include <stdlib.h>

#include "source/web/cache.h"
#include "source/web/fetch.h"

struct wish {
    struct wish *next;
    struct object *object;
    uint64_t begin, end; /* what has not been granted yet */
};

void csvjet_add_wish(struct object *object, uint64_t begin, uint64_t end)
{
    struct cache *cache = object->client->cache;
    struct wish *last = cache->last_wish;
    if (end - begin > BLOCK_SIZE)
        object->wished_end = MAX(object->wished_end, end);
    /* The members of an archive follow each other, and can share requests. */
    if (last && last->object == object && begin >= last->begin &&
        begin - MIN(begin, BLOCK_SIZE) <= last->end) {
        last->end = MAX(last->end, end);
        return;
    }
    struct wish *wish = malloc(sizeof *wish);
    if (!wish) {
        csvjet_object_fail(object, NULL);
        return;
    }
    *wish = (struct wish){NULL, object, begin - begin % BLOCK_SIZE, end};
    *(last ? &last->next : &cache->first_wish) = wish;
    cache->last_wish = wish;
    object->wish_count++;
}

static void remove_wish_after(struct cache *cache, struct wish *previous)
{
    struct wish **link = previous ? &previous->next : &cache->first_wish, *wish = *link;
    *link = wish->next;
    if (cache->last_wish == wish)
        cache->last_wish = previous;
    wish->object->wish_count--;
    free(wish);
}

void csvjet_forget_wishes(struct object *object)
{
    struct cache *cache = object->client->cache;
    for (struct wish *previous = NULL; object->wish_count;) {
        struct wish *wish = previous ? previous->next : cache->first_wish;
        if (wish->object == object)
            remove_wish_after(cache, previous);
        else
            previous = wish;
    }
    size_t left = object->held_blocks;
    for (struct web_block *block = cache->ahead.first, *next; block && left; block = next) {
        next = block->next;
        if (block->object == object) {
            csvjet_block_move(block, &cache->behind);
            left--;
        }
    }
    object->wished_end = 0;
    object->round++;
}

static bool has_room(const struct cache *cache)
{
    const uint64_t overdue = cache->behind.weight - MIN(cache->behind.weight, cache->room_behind);
    return cache->fetch_count < MOST_REQUESTS &&
           cache->ahead.weight + overdue + csvjet_fetch_limit(cache) <= cache->window;
}

/* Takes one step. False if that must wait for the object's first reply. */
static bool grant_some(struct cache *cache, struct wish *wish)
{
    struct object *object = wish->object;
    const bool is_glance = wish->end <= BLOCK_SIZE;
    if (is_glance || object->mode == OBJECT_UNSEEN)
        csvjet_fetch_ends(object);
    if (object->mode == OBJECT_UNSEEN && !is_glance && !object->has_failed)
        return false;
    const uint64_t end = MIN(wish->end, object->size);
    if (object->mode != OBJECT_RANGED || object->has_failed || wish->begin >= end) {
        remove_wish_after(cache, NULL);
        return true;
    }
    /* A reader may have overtaken the wish, and be done with some of it. */
    const uint64_t first = wish->begin, most = MIN(end, first + csvjet_fetch_limit(cache));
    while (wish->begin < most &&
           object->slots[wish->begin / BLOCK_SIZE].read_in_round != object->round)
        wish->begin += BLOCK_SIZE;
    if (wish->begin == first)
        wish->begin += BLOCK_SIZE;
    else
        csvjet_fetch_range(object, first, wish->begin, FOR_READER);
    return true;
}

void csvjet_read_ahead(struct web_client *client)
{
    struct cache *cache = client->cache;
    while (cache->first_wish && has_room(cache) && grant_some(cache, cache->first_wish))
        ;
}

/* Lanes read neighbouring ranges in no fixed order, so a streak allows for gaps. */
static void extend_streak(struct object *object, uint64_t begin, uint64_t end)
{
    const uint64_t length = object->streak_end - object->streak_begin;
    if (begin >= object->streak_begin && begin <= object->streak_end + length + BLOCK_SIZE) {
        object->streak_end = MAX(object->streak_end, end);
    } else if (end < object->size) {
        object->streak_begin = begin;
        object->streak_end = end;
    }
}

/* How far beyond `end` to ask, if no wish has got there. */
static uint64_t lead_after(const struct object *object, uint64_t end)
{
    const struct cache *cache = object->client->cache;
    /* This reader is ahead of its turn, as when several lanes each decode a file. */
    if (object->wished_end > end)
        return object->wish_count ? MIN(2 * csvjet_fetch_limit(cache), object->wished_end - end)
                                  : 0;
    const uint64_t length = object->streak_end - object->streak_begin;
    const bool is_unannounced =
        !object->wished_end || atomic_load(&cache->commons->purpose) == READING_TO_DETECT;
    return is_unannounced && length > BLOCK_SIZE && end <= object->streak_end && has_room(cache)
               ? MIN(length, cache->window / 2)
               : 0;
}

void csvjet_note_read(struct object *object, uint64_t begin, uint64_t end)
{
    if (!begin && !object->streak_end)
        csvjet_fetch_ends(object);
    extend_streak(object, begin, end);
    /* Waiting until half of the lead is missing makes for few large requests. */
    const uint64_t lead = MIN(lead_after(object, end), object->size - end);
    const struct slot *middle = &object->slots[(end + lead / 2) / BLOCK_SIZE];
    const bool is_due = is_absent(middle) && middle->read_in_round != object->round;
    csvjet_fetch_range(object, begin, is_due ? end + lead : end, FOR_READER);
}
