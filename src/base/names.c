#include "base/names.h"

#include <stdlib.h>
#include <string.h>

uint64_t csvjet_hash(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
    return hash;
}

static uint32_t *slot_for(const struct names *names, const char *name)
{
    uint64_t hash = csvjet_hash(HASH_START, name, strlen(name));
    for (size_t i = (size_t)(hash ^ hash >> 32);; i++) {
        uint32_t *slot = &names->slots[i & (names->slot_count - 1)];
        if (!*slot || strcmp(names->items[*slot - 1], name) == 0)
            return slot;
    }
}

size_t csvjet_names_find(const struct names *names, const char *name)
{
    return names->count ? (size_t)*slot_for(names, name) - 1 : NOT_FOUND;
}

static bool double_slots(struct names *names)
{
    size_t count = MAX(16, names->slot_count * 2);
    uint32_t *slots = calloc(count, sizeof *slots);
    if (!slots)
        return false;
    free(names->slots);
    names->slots = slots;
    names->slot_count = count;
    for (size_t i = 0; i < names->count; i++)
        *slot_for(names, names->items[i]) = (uint32_t)i + 1;
    return true;
}

size_t csvjet_names_add(struct names *names, const char *name)
{
    if (names->count * 2 >= names->slot_count && !double_slots(names))
        return NOT_FOUND;
    uint32_t *slot = slot_for(names, name);
    if (!*slot) {
        if (!csvjet_grow(&names->items, &names->capacity, names->count + 1, sizeof(char *)))
            return NOT_FOUND;
        names->items[names->count] = strdup(name);
        if (!names->items[names->count])
            return NOT_FOUND;
        *slot = (uint32_t)++names->count;
    }
    return *slot - 1;
}

void csvjet_names_free(struct names *names)
{
    for (size_t i = 0; i < names->count; i++)
        free(names->items[i]);
    free(names->items);
    free(names->slots);
    *names = (struct names){0};
}

size_t csvjet_edit_distance(const char *a, const char *b)
{
    enum {
        LONGEST = 64
    };
    size_t a_size = strnlen(a, LONGEST), b_size = strnlen(b, LONGEST), row[LONGEST + 1];
    for (size_t j = 0; j <= b_size; j++)
        row[j] = j;
    for (size_t i = 0; i < a_size; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b_size; j++) {
            size_t replace = diagonal + ((a[i] | 0x20) != (b[j] | 0x20));
            diagonal = row[j + 1];
            row[j + 1] = MIN(replace, MIN(row[j], diagonal) + 1);
        }
    }
    return row[b_size];
}

const char *csvjet_nearest_name(const struct names *names, const char *name)
{
    size_t nearest = 0, least = SIZE_MAX;
    for (size_t i = 0; i < names->count; i++) {
        size_t distance = csvjet_edit_distance(name, names->items[i]);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return names->items[nearest];
}
