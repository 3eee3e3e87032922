/* Buffered writing to a file descriptor. The first failure is kept in `error` and later
 * output is dropped, so callers check once per row or batch, not once per call. */
#ifndef CSVJET_SINKS_WRITER_H
#define CSVJET_SINKS_WRITER_H

#include <stdint.h>
#include <string.h>
#include <sys/uio.h>

enum {
    WRITER_CAPACITY = 256 * 1024,
    WRITER_COPY_MAX = 16 * 1024, /* copying more than this costs more than a system call */
    WRITER_PARTS_MAX = 128
};

struct writer {
    int fd;
    int error;           /* an errno value, or 0 */
    uint64_t passed;     /* bytes that are written, or lent */
    size_t used, listed; /* of `buffer`; `parts` has the bytes before `listed` */
    int part_count;
    struct iovec parts[WRITER_PARTS_MAX];
    char buffer[WRITER_CAPACITY];
};

void writer_flush(struct writer *writer);

/* As writer_put, for data that stays as it is until the next flush. Much can then go out uncopied
 * in one call, which a file system takes faster than the same bytes in several. */
void writer_lend(struct writer *writer, const void *data, size_t size);

static inline uint64_t writer_position(const struct writer *writer)
{
    return writer->passed + writer->used;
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

/* For `size` <= WRITER_CAPACITY. */
static inline void writer_copy(struct writer *writer, const void *data, size_t size)
{
    if (size) {
        memcpy(writer_reserve(writer, size), data, size);
        writer->used += size;
    }
}

static inline void writer_put(struct writer *writer, const void *data, size_t size)
{
    if (size > WRITER_COPY_MAX) {
        writer_lend(writer, data, size);
        writer_flush(writer);
    } else {
        writer_copy(writer, data, size);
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
