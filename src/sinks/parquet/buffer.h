/* Bytes that grow. If memory runs out, `failed` is set and later additions are dropped, so callers
 * check once, at the end. All zeros is an empty buffer. */
#ifndef CSVJET_SINKS_PARQUET_BUFFER_H
#define CSVJET_SINKS_PARQUET_BUFFER_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    /* This much may be read or overwritten past the end of the contents, or of reserved room. */
    BUFFER_SLACK = 32,
    VARINT_MAX = 10
};

struct buffer {
    uint8_t *data;
    size_t size, capacity;
    bool failed;
};

/* Room for `size` more bytes, or NULL. Pass the end of those used to buffer_advance. */
uint8_t *buffer_reserve(struct buffer *buffer, size_t size);

static inline void buffer_advance(struct buffer *buffer, const uint8_t *end)
{
    buffer->size = end - buffer->data;
}

void buffer_put(struct buffer *buffer, const void *data, size_t size);
void buffer_put_byte(struct buffer *buffer, uint8_t byte);
void buffer_put_varint(struct buffer *buffer, uint64_t value);
void buffer_put_zigzag(struct buffer *buffer, int64_t value);

/* Empties it for reuse, and keeps the memory only if that was put to good use. */
void buffer_recycle(struct buffer *buffer);
void buffer_free(struct buffer *buffer);

static inline uint32_t load32(const void *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline uint64_t load64(const void *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline void store32(void *bytes, uint32_t word)
{
    memcpy(bytes, &word, sizeof word);
}

static inline void store64(void *bytes, uint64_t word)
{
    memcpy(bytes, &word, sizeof word);
}

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

#endif
