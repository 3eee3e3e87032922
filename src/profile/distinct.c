#include "profile/distinct.h"

#include <stdlib.h>

enum {
    FIRST_SLOTS = 32,
    /* A value that is not in its first slot costs a mispredicted branch each time that it occurs,
     * so the table is kept this empty. */
    SLOTS_PER_HASH = 4,
    SLOTS_MAX = SLOTS_PER_HASH * DISTINCT_KEPT_MAX
};

static uint64_t largest_kept(const struct distinct_hashes *distinct)
{
    return UINT64_MAX >> distinct->level;
}

static bool rebuild(struct distinct_hashes *distinct, size_t slot_count, unsigned level)
{
    struct distinct_hashes next = {calloc(slot_count, sizeof *next.slots), slot_count - 1, 0,
                                   level};
    if (!next.slots)
        return false;
    for (size_t i = 0; distinct->slots && i <= distinct->mask; i++) {
        const struct distinct_slot slot = distinct->slots[i];
        if (slot.hash && slot.hash <= largest_kept(&next)) {
            *find_distinct(next.slots, next.mask, slot.hash) = slot;
            next.count++;
        }
    }
    free(distinct->slots);
    *distinct = next;
    return true;
}

bool csvjet_distinct_open(struct distinct_hashes *distinct)
{
    return distinct->slots || rebuild(distinct, FIRST_SLOTS, 0);
}

bool csvjet_distinct_raise(struct distinct_hashes *distinct, unsigned level)
{
    return level <= distinct->level || rebuild(distinct, distinct->mask + 1, level);
}

bool csvjet_distinct_insert(struct distinct_hashes *distinct, uint64_t hash, uint64_t count)
{
    const size_t slot_count = distinct->mask + 1;
    *find_distinct(distinct->slots, distinct->mask, hash) = (struct distinct_slot){hash, count};
    if (++distinct->count * SLOTS_PER_HASH > slot_count && slot_count < SLOTS_MAX)
        return rebuild(distinct, 2 * slot_count, distinct->level);
    while (distinct->count > DISTINCT_KEPT_MAX)
        if (!csvjet_distinct_raise(distinct, distinct->level + 1))
            return false;
    return true;
}

bool csvjet_distinct_sample(struct distinct_hashes *distinct, uint64_t *hashes, size_t count)
{
    /* Which hashes pass cannot be predicted, so they are first gathered without a branch. */
    const uint64_t largest = largest_kept(distinct);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t hash = hashes[kept] = hashes[i];
        kept += hash <= largest;
    }
    for (size_t i = 0; i < kept; i++)
        if (!find_distinct(distinct->slots, distinct->mask, hashes[i])->hash &&
            hashes[i] <= largest_kept(distinct) && !csvjet_distinct_insert(distinct, hashes[i], 1))
            return false;
    return true;
}

void csvjet_distinct_free(struct distinct_hashes *distinct)
{
    free(distinct->slots);
    *distinct = (struct distinct_hashes){0};
}
