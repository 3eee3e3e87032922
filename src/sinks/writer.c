#include "sinks/writer.h"

#include <errno.h>
#include <poll.h>
#include <sys/uio.h>

static size_t consume(struct iovec *part, size_t written)
{
    size_t taken = written < part->iov_len ? written : part->iov_len;
    if (taken) {
        part->iov_base = (char *)part->iov_base + taken;
        part->iov_len -= taken;
    }
    return written - taken;
}

void writer_flush_with(struct writer *writer, const void *data, size_t size)
{
    struct iovec parts[2] = {{writer->buffer, writer->used}, {(void *)data, size}};
    writer->flushed += writer->used + size;
    writer->used = 0;

    while (!writer->error && (parts[0].iov_len || parts[1].iov_len)) {
        ssize_t written = writev(writer->fd, parts, 2);
        if (written > 0) {
            consume(&parts[1], consume(&parts[0], written));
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
