/* Buffered writing to a file descriptor. The first failure is kept in `error` and later
 * output is dropped, so callers check once per row or batch, not once per call. */
#ifndef CSVJET_SINKS_WRITER_H
#define CSVJET_SINKS_WRITER_H

#include <stdint.h>
#include <string.h>

enum {
    WRITER_CAPACITY = 256 * 1024,
    WRITER_COPY_MAX = 16 * 1024 /* copying more than this costs more than a system call */
};

struct writer {
    int fd;
    int error; /* an errno value, or 0 */
    uint64_t flushed;
    size_t used;
    char buffer[WRITER_CAPACITY];
};

/* Writes what is buffered and then `data`, without copying it. */
void writer_flush_with(struct writer *writer, const void *data, size_t size);

static inline void writer_flush(struct writer *writer)
{
    writer_flush_with(writer, NULL, 0);
}

static inline uint64_t writer_position(const struct writer *writer)
{
    return writer->flushed + writer->used;
}

/* Room for `size` <= WRITER_CAPACITY bytes. Pass the end of those used to writer_advance. */
static inline char *writer_reserve(struct writer *writer, size_t size)
{
    if (WRITER_CAPACITY - writer->used < size)
        writer_flush(writer);
    return writer->buffer + writer->used;
}

static inline void writer_advance(struct writer *writer, const char *end)
{
    writer->used = end - writer->buffer;
}

static inline void writer_put(struct writer *writer, const void *data, size_t size)
{
    if (size > WRITER_COPY_MAX) {
        writer_flush_with(writer, data, size);
    } else if (size) {
        memcpy(writer_reserve(writer, size), data, size);
        writer->used += size;
    }
}

static inline void writer_put_char(struct writer *writer, char c)
{
    *writer_reserve(writer, 1) = c;
    writer->used++;
}

static inline void writer_put_text(struct writer *writer, const char *text)
{
    writer_put(writer, text, strlen(text));
}

#endif
