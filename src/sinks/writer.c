#include "sinks/writer.h"

#include <errno.h>
#include <poll.h>

static void list_part(struct writer *writer, const void *data, size_t size)
{
    if (size)
        writer->parts[writer->part_count++] = (struct iovec){(void *)data, size};
}

static void list_buffered(struct writer *writer)
{
    list_part(writer, writer->buffer + writer->listed, writer->used - writer->listed);
    writer->listed = writer->used;
}

/* Returns the first part that is not wholly written. */
static struct iovec *consume(struct iovec *part, size_t written)
{
    while (written && written >= part->iov_len)
        written -= part++->iov_len;
    if (written)
        *part = (struct iovec){(char *)part->iov_base + written, part->iov_len - written};
    return part;
}

void writer_flush(struct writer *writer)
{
    list_buffered(writer);
    struct iovec *part = writer->parts, *end = part + writer->part_count;
    writer->passed += writer->used;
    writer->used = writer->listed = writer->part_count = 0;

    while (!writer->error && part < end) {
        ssize_t written = writev(writer->fd, part, end - part);
        if (written > 0) {
            part = consume(part, written);
        } else if (written == 0) {
            writer->error = EIO;
        } else if (errno == EAGAIN) {
            /* The parent process left the descriptor non-blocking. */
            poll(&(struct pollfd){.fd = writer->fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            writer->error = errno;
        }
    }
}

void writer_lend(struct writer *writer, const void *data, size_t size)
{
    if (size <= WRITER_COPY_MAX) {
        writer_copy(writer, data, size);
        return;
    }
    /* What is buffered before it and after it each take a part too. */
    if (writer->part_count + 3 > WRITER_PARTS_MAX)
        writer_flush(writer);
    list_buffered(writer);
    list_part(writer, data, size);
    writer->passed += size;
}
