#include "support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_SIZE = 1 << 16,
    ALIGNMENT = 16,
    FIRST_CAPACITY = 4
};

struct block {
    struct block *older;
    size_t used, size;
    _Alignas(ALIGNMENT) char bytes[];
};

static struct block *newest;
static uint64_t random_state;

void give_up(const char *why)
{
    fprintf(stderr, "differential: %s\n", why);
    exit(99); /* Automake's hard error */
}

static void add_block(size_t size)
{
    struct block *block = malloc(sizeof *block + size);
    if (!block)
        give_up("out of memory");
    *block = (struct block){.older = newest, .size = size};
    newest = block;
}

void *scratch(size_t size)
{
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!newest || newest->size - newest->used < size)
        add_block(size > BLOCK_SIZE ? size : BLOCK_SIZE);
    newest->used += size;
    return memset(newest->bytes + newest->used - size, 0, size);
}

void *scratch_mark(void)
{
    struct block *mark = newest;
    add_block(BLOCK_SIZE);
    return mark;
}

void scratch_release(void *mark)
{
    while (newest != mark) {
        struct block *older = newest->older;
        free(newest);
        newest = older;
    }
}

void *scratch_grow(void *items, size_t count, size_t item_size)
{
    if (count == 0)
        return scratch(FIRST_CAPACITY * item_size);
    /* Capacities are powers of two, so the count alone shows when one is reached. */
    if (count < FIRST_CAPACITY || (count & (count - 1)))
        return items;
    return memcpy(scratch(2 * count * item_size), items, count * item_size);
}

struct slice slice_of(const char *string)
{
    return (struct slice){string, strlen(string)};
}

struct slice slice_copy(const void *data, size_t size)
{
    return size ? (struct slice){memcpy(scratch(size + 1), data, size), size} : slice_of("");
}

struct slice slice_trim(struct slice text)
{
    while (text.size && text.data[0] == ' ')
        text = (struct slice){text.data + 1, text.size - 1};
    while (text.size && text.data[text.size - 1] == ' ')
        text.size--;
    return text;
}

bool slice_equal(struct slice a, struct slice b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

bool slice_has(struct slice text, int byte)
{
    return text.size && memchr(text.data, byte, text.size);
}

bool slice_matches(struct slice text, size_t at, const char *part)
{
    size_t size = 0;
    for (; part[size]; size++)
        if (at + size >= text.size || text.data[at + size] != part[size])
            return false;
    return size > 0;
}

/* Lengthens the text and returns its new, zeroed, end. */
static char *text_extend(struct text *text, size_t size)
{
    if (!text->data || text->size + size >= text->capacity) {
        text->capacity = 2 * (text->size + size) + ALIGNMENT - 2;
        char *data = scratch(text->capacity);
        text->data = text->data ? memcpy(data, text->data, text->size) : data;
    }
    text->size += size;
    return text->data + text->size - size;
}

void text_add(struct text *text, struct slice bytes)
{
    memcpy(text_extend(text, bytes.size), bytes.data, bytes.size);
}

void text_byte(struct text *text, int byte)
{
    *text_extend(text, 1) = (char)byte;
}

__attribute__((format(printf, 2, 0))) static void
text_vformat(struct text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    vsnprintf(text_extend(text, size), size + 1, format, again);
    va_end(again);
}

void text_format(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

struct slice text_slice(const struct text *text)
{
    return (struct slice){text->data ? text->data : "", text->size};
}

const char *formatted(const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    return text.data;
}

const char *excerpt(struct slice bytes, size_t most)
{
    struct text out = {0};
    for (size_t i = 0; i < bytes.size && i < most; i++) {
        unsigned char byte = (unsigned char)bytes.data[i];
        if (byte == '\n' || byte == '\r' || byte == '\\')
            text_format(&out, "\\%c", byte == '\n' ? 'n' : byte == '\r' ? 'r' : '\\');
        else
            text_format(&out, byte < ' ' || byte > '~' ? "\\x%02x" : "%c", byte);
    }
    if (bytes.size > most)
        text_format(&out, "... (%zu bytes)", bytes.size);
    return text_slice(&out).data;
}

void random_start(uint64_t seed, uint64_t case_number, uint64_t stream)
{
    random_state = seed;
    random_state = random_bits() ^ case_number;
    random_state = random_bits() ^ stream;
}

/* SplitMix64 */
uint64_t random_bits(void)
{
    uint64_t bits = random_state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return bits ^ bits >> 31;
}

size_t random_below(size_t bound)
{
    return bound ? random_bits() % bound : 0;
}

int random_between(int low, int high)
{
    return low + (int)random_below((size_t)(high - low) + 1);
}

size_t random_size(size_t most)
{
    size_t powers = 1;
    while (most >> powers)
        powers++;
    size_t low = (size_t)1 << random_below(powers);
    size_t size = low + random_below(low);
    return size <= most ? size : 1 + random_below(most);
}

bool one_in(size_t odds)
{
    return odds && random_below(odds) == 0;
}

char random_byte_of(const char *alphabet)
{
    return alphabet[random_below(strlen(alphabet))];
}
