/* The inside of a dictionary: its texts, and a hash table of them with linear probing. */
#ifndef CSVJET_ARROW_DICTIONARY_INDEX_H
#define CSVJET_ARROW_DICTIONARY_INDEX_H

#include <stdatomic.h>
#include <string.h>

#include "arrow/dictionary.h"
#include "base/hash.h"

enum {
    /* A text of up to SHORT_KEY_BYTES is its own key, in two words: a *head*, with its size and its
     * first HEAD_BYTES, and a *tail*. So "AER" is {0x0300000000524541, 0}. */
    HEAD_BYTES = 7,
    SHORT_KEY_BYTES = 15,
    /* In place of the size. The head then has a hash, and the tail the size. */
    LONG_KEY_MARK = 0xff,
    /* The slots of a larger index are seldom in a core's own cache. */
    MOST_CACHED_SLOTS = 1 << 17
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

/* A slot has a code plus 1, or 0 if it is empty, and the keys are listed by code. So the index of a
 * few thousand texts stays in a core's cache beside the rows that stream through it. In a large
 * index, the bits of a slot that codes do not need have more of the hash, which spares the look at
 * most wrong keys. */
struct dictionary_index {
    atomic_size_t users;
    uint64_t seed;           /* odd */
    unsigned bits;           /* of a slot's number */
    uint64_t *heads, *tails; /* they follow the slots, with room for half as many */
    _Atomic uint32_t slots[];
};

struct dictionary_key {
    const uint8_t *text;
    uint64_t head, tail, hash;
    uint32_t size;
};

static inline uint64_t word_at(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* The top bits of a hash pick its slot, since those of a product depend on all of its factors. */
static inline uint64_t hash_key(uint64_t seed, uint64_t head, uint64_t tail)
{
    return (head ^ seed) * 0x9e3779b97f4a7c15 + tail * seed;
}

static inline uint64_t first_bytes(uint64_t word, uint32_t count)
{
    static const uint8_t ones_then_zeros[2 * sizeof word] = {255, 255, 255, 255,
                                                             255, 255, 255, 255};
    return word & word_at(ones_then_zeros + sizeof word - count);
}

/* SHORT_KEY_BYTES must be readable at `text`, for this and the next. */
static inline uint64_t head_of(const uint8_t *text, uint32_t size)
{
    return first_bytes(word_at(text), MIN(size, HEAD_BYTES)) | (uint64_t)size << 8 * HEAD_BYTES;
}

static inline struct dictionary_key short_key(const uint8_t *text, uint32_t size, uint64_t seed)
{
    const uint64_t head = head_of(text, size);
    const uint64_t tail = first_bytes(word_at(text + HEAD_BYTES), size - MIN(size, HEAD_BYTES));
    return (struct dictionary_key){text, head, tail, hash_key(seed, head, tail), size};
}

static inline struct dictionary_key long_key(const uint8_t *text, uint32_t size, uint64_t seed)
{
    const size_t step = 2 * sizeof(uint64_t);
    const uint8_t *last = text + size - step;
    uint64_t hash = seed;
    for (const uint8_t *at = text; at < last; at += step)
        hash = mix_hash(mix_hash(hash, word_at(at)), word_at(at + 8));
    hash = mix_hash(mix_hash(hash, word_at(last)), word_at(last + 8));
    const uint64_t head = hash >> 8 | (uint64_t)LONG_KEY_MARK << 8 * HEAD_BYTES;
    return (struct dictionary_key){text, head, size, hash_key(seed, head, size), size};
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
    _Atomic uint32_t *slots;
    const uint64_t *heads, *tails;
    const struct dictionary_texts *texts;
    uint64_t seed;
    uint32_t count;
    uint32_t shift;    /* a hash shifted right by this is a slot's number */
    uint32_t mask;     /* the number of slots, less 1 */
    uint32_t tag_mask; /* the bits of a slot that come from the hash */
};

static inline struct dictionary_view view_of(const struct dictionary *dictionary)
{
    struct dictionary_index *index = dictionary->index;
    const uint32_t mask = UINT32_MAX >> (32 - index->bits);
    return (struct dictionary_view){
        index->slots,      index->heads, index->tails,
        dictionary->texts, index->seed,  dictionary->count,
        64 - index->bits,  mask,         mask < MOST_CACHED_SLOTS ? 0 : ~mask};
}

static inline uint32_t read_slot(struct dictionary_view view, size_t at)
{
    return atomic_load_explicit(&view.slots[at], memory_order_relaxed);
}

/* An empty slot gives more than any count. */
static inline uint32_t code_in(struct dictionary_view view, uint32_t slot)
{
    return (slot & view.mask) - 1;
}

/* The bits of the hash that follow those of the slot's number. */
static inline uint32_t tag_of(struct dictionary_view view, uint64_t hash)
{
    return (uint32_t)(hash >> 32 << (64 - view.shift)) & view.tag_mask;
}

static inline void write_slot(struct dictionary_view view, size_t at, uint64_t hash, uint32_t code)
{
    atomic_store_explicit(&view.slots[at], tag_of(view, hash) | (code + 1), memory_order_relaxed);
}

/* Returns the key's code. If it has none, returns at least the count, and sets `*place` to the slot
 * where it belongs.
 *
 * A slot that was filled after a snapshot was taken counts as empty to that snapshot. That hides no
 * earlier key: the slot was empty when those found their places. */
static inline uint32_t find_key(struct dictionary_view view, struct dictionary_key key,
                                size_t *place)
{
    const uint32_t tag = tag_of(view, key.hash);
    for (*place = key.hash >> view.shift;; *place = (*place + 1) & view.mask) {
        const uint32_t slot = read_slot(view, *place), code = code_in(view, slot);
        if (code >= view.count)
            return code;
        if ((slot & view.tag_mask) == tag && view.heads[code] == key.head &&
            view.tails[code] == key.tail &&
            (key.size <= SHORT_KEY_BYTES ||
             same_long_text(view.texts->data + view.texts->offsets[code], key.text, key.size)))
            return code;
    }
}

/* Makes room for that many more texts, of that many bytes in all. False if memory ran out. */
bool csvjet_dictionary_reserve(struct dictionary *dictionary, size_t count, size_t bytes);

/* For a dictionary with room, and a key that find_key has not found. Returns its code. */
static inline uint32_t append_key(struct dictionary *dictionary, struct dictionary_view view,
                                  struct dictionary_key key, size_t place)
{
    struct dictionary_texts *texts = dictionary->texts;
    const uint32_t code = dictionary->count++, start = (uint32_t)texts->offsets[code];
    if (key.size <= SHORT_KEY_BYTES) {
        memcpy(texts->data + start, &key.head, sizeof key.head);
        memcpy(texts->data + start + HEAD_BYTES, &key.tail, sizeof key.tail);
    } else {
        memcpy(texts->data + start, key.text, key.size);
    }
    texts->offsets[code + 1] = (int32_t)(start + key.size);
    dictionary->index->heads[code] = key.head;
    dictionary->index->tails[code] = key.tail;
    write_slot(view, place, key.hash, code);
    return code;
}

#endif
