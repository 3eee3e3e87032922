/* A dictionary's memory: how it grows, and how it is shared. */
#include <stdlib.h>

#include "arrow/dictionary_index.h"
#include "arrow/structs.h"

enum {
    /* A key that is not in its first slot takes a slower way, so an index is kept sparse
     * for as long as that takes little memory. */
    SPARSE_SLOTS_PER_KEY = 16,
    DENSE_SLOTS_PER_KEY = 2,
    KEYS_AHEAD = 16 /* whose slots are asked for while an index is rebuilt */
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
                               dictionary->count};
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

/* Each slot comes with half a key. */
static size_t index_size(unsigned bits)
{
    return (sizeof(uint32_t) + sizeof(uint64_t)) << bits;
}

size_t csvjet_dictionary_memory(const struct dictionary *dictionary)
{
    const struct dictionary_texts *texts = dictionary->texts;
    const struct dictionary_index *index = dictionary->index;
    return (texts ? texts->capacity * sizeof *texts->offsets + texts->text_capacity : 0) +
           (index ? index_size(index->bits) : 0);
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

static void fill_slots(struct dictionary_view view)
{
    for (uint32_t code = 0; code < view.count; code++) {
        const uint32_t ahead = MIN(code + KEYS_AHEAD, view.count - 1);
        __builtin_prefetch(
            &view.slots[hash_key(view.seed, view.heads[ahead], view.tails[ahead]) >> view.shift]);
        const uint64_t hash = hash_key(view.seed, view.heads[code], view.tails[code]);
        size_t at = hash >> view.shift;
        while (read_slot(view, at))
            at = (at + 1) & view.mask;
        write_slot(view, at, hash, code);
    }
}

static bool reserve_slots(struct dictionary *dictionary, size_t keys)
{
    struct dictionary_index *old = dictionary->index;
    const size_t needed =
        MAX(MIN(keys * SPARSE_SLOTS_PER_KEY, MOST_CACHED_SLOTS), keys * DENSE_SLOTS_PER_KEY);
    unsigned bits = old ? old->bits : 1;
    if (old && (size_t)1 << bits >= needed)
        return true;
    while ((size_t)1 << bits < needed)
        bits++;
    const size_t slots = (size_t)1 << bits;
    struct dictionary_index *index = malloc(sizeof *index + index_size(bits));
    if (!index)
        return false;
    csvjet_prefer_huge_pages(index, index_size(bits));
    uint64_t *heads = (uint64_t *)(index->slots + slots);
    *index = (struct dictionary_index){1, old ? old->seed : csvjet_hash_seed() | 1, bits, heads,
                                       heads + slots / 2};
    memset((void *)index->slots, 0, slots * sizeof *index->slots);
    if (old) {
        memcpy(index->heads, old->heads, dictionary->count * sizeof *heads);
        memcpy(index->tails, old->tails, dictionary->count * sizeof *heads);
    }
    leave(old);
    dictionary->index = index;
    fill_slots(view_of(dictionary));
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
