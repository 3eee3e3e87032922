/* The inside of a dictionary: its texts, and a hash table of them with linear probing. */
#ifndef CSVJET_ARROW_DICTIONARY_INDEX_H
#define CSVJET_ARROW_DICTIONARY_INDEX_H

#include <stdatomic.h>
#include <string.h>

#include "arrow/dictionary.h"
#include "base/hash.h"

enum {
    SHORT_KEY_BYTES = 16
};

/* Either of these is replaced by a larger copy when it is full, and the old one lasts for as long
 * as it has users. The text follows the offsets in the same allocation. */
struct dictionary_texts {
    atomic_size_t users;
    const void *buffers[3]; /* as Arrow lists them */
    size_t capacity, text_capacity;
    uint8_t *data;
    int32_t offsets[];
};

struct dictionary_index {
    atomic_size_t users;
    uint64_t seed;  /* odd */
    size_t mask;    /* the number of slots, less 1 */
    unsigned shift; /* that leaves of a hash the bits of a slot's number */
    /* A short text is in `words` itself, padded with zeros, so that finding it touches nothing
     * else. Of a longer one they hold the hash, and where it starts among the texts. */
    struct dictionary_slot {
        uint64_t words[2];
        _Atomic uint64_t tag; /* see tag_of; 0 if the slot is empty */
    } slots[];
};

struct dictionary_key {
    const uint8_t *text;
    uint64_t words[2]; /* of a long text, only the first is set */
    uint64_t hash;
    uint32_t size;
};

static inline uint64_t word_at(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* The size in the upper half, and the code plus 1 in the lower. So a slot's tag less that of a size
 * and code 0 is the slot's code if the sizes are equal, and is above any code if they are not. */
static inline uint64_t tag_of(uint32_t size, uint32_t code)
{
    return ((uint64_t)size << 32) + code + 1;
}

static inline uint64_t read_tag(const struct dictionary_slot *slot)
{
    return atomic_load_explicit(&slot->tag, memory_order_relaxed);
}

/* The top bits of a hash pick its slot, since those of a product depend on all of its factors. */
static inline uint64_t hash_short_text(uint64_t seed, uint64_t first, uint64_t second)
{
    return (first ^ seed) * 0x9e3779b97f4a7c15 + second * seed;
}

/* The 16 bytes from here are a mask for the first `size` of 16. */
static inline const uint8_t *mask_for(size_t size)
{
    static const uint8_t ones_then_zeros[2 * SHORT_KEY_BYTES] = {
        255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255};
    return ones_then_zeros + SHORT_KEY_BYTES - size;
}

/* SHORT_KEY_BYTES must be readable at `text`. */
static inline struct dictionary_key short_key(const uint8_t *text, uint32_t size, uint64_t seed)
{
    const uint8_t *mask = mask_for(size);
    const uint64_t first = word_at(text) & word_at(mask);
    const uint64_t second = word_at(text + 8) & word_at(mask + 8);
    return (struct dictionary_key){
        text, {first, second}, hash_short_text(seed, first, second), size};
}

static inline struct dictionary_key long_key(const uint8_t *text, uint32_t size, uint64_t seed)
{
    const uint8_t *last = text + size - SHORT_KEY_BYTES;
    uint64_t hash = seed * size;
    for (const uint8_t *at = text; at < last; at += SHORT_KEY_BYTES)
        hash = mix_hash(mix_hash(hash, word_at(at)), word_at(at + 8));
    hash = mix_hash(mix_hash(hash, word_at(last)), word_at(last + 8));
    return (struct dictionary_key){text, {hash}, hash, size};
}

/* Reads nothing from `limit` on. */
static inline struct dictionary_key key_of(const uint8_t *text, uint32_t size, const uint8_t *limit,
                                           uint64_t seed)
{
    if (size > SHORT_KEY_BYTES)
        return long_key(text, size, seed);
    if (__builtin_expect(limit - text >= SHORT_KEY_BYTES, 1))
        return short_key(text, size, seed);
    uint8_t padded[SHORT_KEY_BYTES] = {0};
    struct dictionary_key key = short_key(memcpy(padded, text, size), size, seed);
    key.text = text;
    return key;
}

static inline bool same_long_text(const uint8_t *a, const uint8_t *b, size_t size)
{
    uint64_t difference = word_at(a + size - 8) ^ word_at(b + size - 8);
    for (size_t at = 0; at < size - 8; at += 8)
        difference |= word_at(a + at) ^ word_at(b + at);
    return !difference;
}

/* What a search needs of a dictionary that is not empty, in a form that stays in registers. */
struct dictionary_view {
    struct dictionary_slot *slots;
    const uint8_t *data;
    size_t mask;
    uint64_t seed;
    uint32_t count, shift;
};

static inline struct dictionary_view view_of(const struct dictionary *dictionary)
{
    struct dictionary_index *index = dictionary->index;
    return (struct dictionary_view){index->slots, dictionary->texts->data, index->mask,
                                    index->seed,  dictionary->count,       index->shift};
}

/* Returns the key's code. If it has none, returns at least the count, and sets `*place` to the slot
 * where it belongs.
 *
 * A slot that was filled after a snapshot was taken counts as empty to that snapshot, which reads
 * only its tag. That hides no earlier key: the slot was empty when those found their places. */
static inline uint32_t find_key(struct dictionary_view view, struct dictionary_key key,
                                struct dictionary_slot **place)
{
    for (size_t at = key.hash >> view.shift;; at++) {
        struct dictionary_slot *slot = *place = &view.slots[at & view.mask];
        const uint64_t tag = read_tag(slot);
        const uint32_t code = (uint32_t)tag - 1;
        if (code >= view.count)
            return code;
        if (slot->words[0] == key.words[0] && tag >> 32 == key.size &&
            (key.size <= SHORT_KEY_BYTES
                 ? slot->words[1] == key.words[1]
                 : same_long_text(view.data + slot->words[1], key.text, key.size)))
            return code;
    }
}

/* Makes room for that many more texts, of that many bytes in all. False if memory ran out. */
bool csvjet_dictionary_reserve(struct dictionary *dictionary, size_t count, size_t bytes);

/* For a dictionary with room, and a key that find_key has not found. Returns its code. */
static inline uint32_t append_key(struct dictionary *dictionary, struct dictionary_key key,
                                  struct dictionary_slot *place)
{
    struct dictionary_texts *texts = dictionary->texts;
    const uint32_t code = dictionary->count++, start = (uint32_t)texts->offsets[code];
    if (key.size <= SHORT_KEY_BYTES)
        memcpy(texts->data + start, key.words, SHORT_KEY_BYTES);
    else
        memcpy(texts->data + start, key.text, key.size);
    texts->offsets[code + 1] = (int32_t)(start + key.size);
    place->words[0] = key.words[0];
    place->words[1] = key.size <= SHORT_KEY_BYTES ? key.words[1] : start;
    atomic_store_explicit(&place->tag, tag_of(key.size, code), memory_order_relaxed);
    dictionary->longest = MAX(dictionary->longest, key.size);
    return code;
}

#endif
