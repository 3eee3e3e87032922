/* A dictionary's memory: how it grows, and how it is shared. */
#include <stdlib.h>

#include "arrow/dictionary_index.h"
#include "arrow/structs.h"

enum {
    /* A key that is not in its first slot costs a mispredicted branch, so an index is kept sparse
     * for as long as that takes little memory. */
    SPARSE_SLOTS_PER_KEY = 8,
    MOST_SPARSE_SLOTS = 1 << 16,
    MOST_BRIEF_SPARSE_SLOTS = 1 << 11,
    DENSE_SLOTS_PER_KEY = 2
};

/* Both kinds of shared memory start with the count of their users. */
static void *share(void *memory)
{
    if (memory)
        atomic_fetch_add((atomic_size_t *)memory, 1);
    return memory;
}

static void leave(void *memory)
{
    if (memory && atomic_fetch_sub((atomic_size_t *)memory, 1) == 1)
        free(memory);
}

struct dictionary csvjet_dictionary_snapshot(const struct dictionary *dictionary)
{
    return (struct dictionary){share(dictionary->texts), share(dictionary->index),
                               dictionary->count, dictionary->longest, dictionary->is_brief};
}

struct dictionary csvjet_dictionary_keep_texts(const struct dictionary *dictionary)
{
    return (struct dictionary){.texts = share(dictionary->texts), .count = dictionary->count};
}

void csvjet_dictionary_free(struct dictionary *dictionary)
{
    leave(dictionary->texts);
    leave(dictionary->index);
    *dictionary = (struct dictionary){0};
}

struct text_rows csvjet_dictionary_rows(const struct dictionary *dictionary)
{
    static const int32_t zero = 0;
    const struct dictionary_texts *texts = dictionary->texts;
    return texts ? (struct text_rows){NULL, texts->offsets, texts->data, dictionary->count}
                 : (struct text_rows){NULL, &zero, (const uint8_t *)&zero, 0};
}

size_t csvjet_dictionary_memory(const struct dictionary *dictionary)
{
    const struct dictionary_texts *texts = dictionary->texts;
    const struct dictionary_index *index = dictionary->index;
    return (texts ? texts->capacity * sizeof *texts->offsets + texts->text_capacity : 0) +
           (index ? (index->mask + 1) * sizeof *index->slots : 0);
}

static bool reserve_texts(struct dictionary *dictionary, size_t count, size_t bytes)
{
    const struct text_rows old = csvjet_dictionary_rows(dictionary);
    const size_t used = (size_t)old.offsets[old.count];
    struct dictionary_texts *texts = dictionary->texts;
    if (texts && old.count + count <= texts->capacity && used + bytes <= texts->text_capacity)
        return true;
    const size_t capacity = 2 * old.count + count, text_capacity = 2 * used + bytes;
    const size_t offsets_size = align_block((capacity + 1) * sizeof *texts->offsets);
    /* append_key writes a short text with its padding. */
    if (!(texts = malloc(sizeof *texts + offsets_size + text_capacity + SHORT_KEY_BYTES)))
        return false;
    csvjet_prefer_huge_pages(texts, offsets_size + text_capacity);
    uint8_t *data = (uint8_t *)texts->offsets + offsets_size;
    *texts =
        (struct dictionary_texts){1, {NULL, texts->offsets, data}, capacity, text_capacity, data};
    memcpy(texts->offsets, old.offsets, (old.count + 1) * sizeof *old.offsets);
    memcpy(data, old.data, used);
    leave(dictionary->texts);
    dictionary->texts = texts;
    return true;
}

static void move_slot(struct dictionary_index *to, const struct dictionary_slot *slot)
{
    const uint64_t hash = read_tag(slot) >> 32 > SHORT_KEY_BYTES
                              ? slot->words[0]
                              : hash_short_text(to->seed, slot->words[0], slot->words[1]);
    size_t at = hash >> to->shift;
    while (read_tag(&to->slots[at & to->mask]))
        at++;
    memcpy(&to->slots[at & to->mask], slot, sizeof *slot);
}

static bool reserve_slots(struct dictionary *dictionary, size_t keys)
{
    struct dictionary_index *old = dictionary->index;
    const size_t needed =
        MAX(MIN(keys * SPARSE_SLOTS_PER_KEY,
                dictionary->is_brief ? MOST_BRIEF_SPARSE_SLOTS : MOST_SPARSE_SLOTS),
            keys * DENSE_SLOTS_PER_KEY);
    size_t slots = old ? old->mask + 1 : SPARSE_SLOTS_PER_KEY;
    if (old && slots >= needed)
        return true;
    while (slots < needed)
        slots *= 2;
    struct dictionary_index *index = calloc(1, sizeof *index + slots * sizeof *index->slots);
    if (!index)
        return false;
    csvjet_prefer_huge_pages(index, slots * sizeof *index->slots);
    *index = (struct dictionary_index){1, old ? old->seed : csvjet_hash_seed() | 1, slots - 1,
                                       64 - __builtin_ctzll(slots)};
    for (size_t i = 0; old && i <= old->mask; i++)
        if (read_tag(&old->slots[i]))
            move_slot(index, &old->slots[i]);
    leave(old);
    dictionary->index = index;
    return true;
}

bool csvjet_dictionary_reserve(struct dictionary *dictionary, size_t count, size_t bytes)
{
    return reserve_texts(dictionary, count, bytes) &&
           reserve_slots(dictionary, dictionary->count + count);
}

static void release_export(struct ArrowArray *array)
{
    leave(array->private_data);
    array->release = NULL;
}

void csvjet_dictionary_export(const struct dictionary *dictionary, struct ArrowArray *array)
{
    static const int64_t zero = 0;
    static const void *no_texts[] = {NULL, &zero, &zero};
    *array =
        (struct ArrowArray){.length = dictionary->count,
                            .n_buffers = COUNT_OF(no_texts),
                            .buffers = dictionary->texts ? dictionary->texts->buffers : no_texts,
                            .release = release_export,
                            .private_data = share(dictionary->texts)};
}

int csvjet_array_copy_dictionary(struct ArrowArray *to, const struct ArrowArray *from,
                                 csvjet_error *error)
{
    if (!from->dictionary)
        return 0;
    if (to->dictionary)
        release_array(to->dictionary);
    else if (!(to->dictionary = csvjet_array_allocate(to, sizeof *to->dictionary)))
        return fail_memory(error);
    *to->dictionary = *from->dictionary;
    share(to->dictionary->private_data);
    return 0;
}
