#include "sinks/parquet/buffer.h"

#include <stdlib.h>

uint8_t *buffer_reserve(struct buffer *buffer, size_t size)
{
    if (!buffer->failed && (!buffer->data || buffer->capacity - buffer->size < size)) {
        size_t capacity = 2 * buffer->size + size;
        uint8_t *data = realloc(buffer->data, capacity + BUFFER_SLACK);
        buffer->failed = !data;
        if (data) {
            buffer->data = data;
            buffer->capacity = capacity;
        }
    }
    return buffer->failed ? NULL : buffer->data + buffer->size;
}

void buffer_put(struct buffer *buffer, const void *data, size_t size)
{
    uint8_t *out = size ? buffer_reserve(buffer, size) : NULL;
    if (out) {
        memcpy(out, data, size);
        buffer->size += size;
    }
}

void buffer_put_byte(struct buffer *buffer, uint8_t byte)
{
    buffer_put(buffer, &byte, 1);
}

void buffer_put_varint(struct buffer *buffer, uint64_t value)
{
    uint8_t *out = buffer_reserve(buffer, VARINT_MAX);
    if (!out)
        return;
    for (; value >= 0x80; value >>= 7)
        *out++ = value | 0x80;
    *out++ = value;
    buffer_advance(buffer, out);
}

void buffer_put_zigzag(struct buffer *buffer, int64_t value)
{
    buffer_put_varint(buffer, (uint64_t)value << 1 ^ (uint64_t)(value >> 63));
}

void buffer_recycle(struct buffer *buffer)
{
    /* Or a table whose bulk moves from column to column would keep the peak of each. */
    if (buffer->size < buffer->capacity / 4)
        buffer_free(buffer);
    buffer->size = 0;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
