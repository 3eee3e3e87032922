#include "feed.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "scenario.h"

const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && folder[0] ? folder : "/tmp";
}

static bool write_input(const struct feed *feed)
{
    for (size_t at = 0; at < feed->input.size;) {
        size_t left = feed->input.size - at;
        ssize_t written = write(feed->write_fd, feed->input.data + at,
                                left < feed->supply.write_size ? left : feed->supply.write_size);
        if (written < 0 && errno != EINTR)
            return false;
        at += written > 0 ? (size_t)written : 0;
    }
    return true;
}

static void *fill_pipe(void *argument)
{
    struct feed *feed = argument;
    write_input(feed); /* fails, harmlessly, when the reader stops at an error or a limit */
    close(feed->write_fd);
    return NULL;
}

static void open_pipe(struct feed *feed)
{
    int ends[2];
    if (pipe(ends) != 0)
        give_up("cannot make a pipe");
    feed->read_fd = ends[0];
    feed->write_fd = ends[1];
    if (pthread_create(&feed->writer, NULL, fill_pipe, feed) != 0)
        give_up("cannot start a thread");
}

static void open_file(struct feed *feed)
{
    struct text path = {0};
    text_format(&path, "%s/differential-XXXXXX", temporary_folder());
    feed->read_fd = feed->write_fd = mkstemp(path.data);
    if (feed->read_fd < 0 || unlink(path.data) != 0 || !write_input(feed) ||
        lseek(feed->read_fd, 0, SEEK_SET) != 0)
        give_up(formatted("%s: %s", path.data, strerror(errno)));
}

/* A block of the exact size, so that a sanitizer sees any read outside the input. */
static void copy_to_heap(struct feed *feed)
{
    feed->memory = malloc(feed->input.size ? feed->input.size : 1);
    if (!feed->memory)
        give_up("out of memory");
    memcpy(feed->memory, feed->input.data, feed->input.size);
}

/* Any write crashes, and so does a read across the end that touches a guard. */
static void copy_between_guards(struct feed *feed)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), size = feed->input.size;
    size_t inner_size = (size / page + 1) * page;
    feed->mapped_size = inner_size + 2 * page;
    feed->mapped = mmap(NULL, feed->mapped_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (feed->mapped == MAP_FAILED ||
        mprotect(feed->mapped + page, inner_size, PROT_READ | PROT_WRITE) != 0)
        give_up("cannot map memory");
    feed->memory =
        feed->mapped + page + (feed->supply.source == SOURCE_BEFORE_GUARD ? inner_size - size : 0);
    memcpy(feed->memory, feed->input.data, size);
    if (mprotect(feed->mapped + page, inner_size, PROT_READ) != 0)
        give_up("cannot protect memory");
}

int feed_start(struct feed *feed, struct slice input, struct supply supply, csvjet_reader *reader,
               csvjet_error *error)
{
    *feed = (struct feed){.input = input, .supply = supply};
    switch (supply.source) {
    case SOURCE_PIPE:
    case SOURCE_FILE:
        (supply.source == SOURCE_PIPE ? open_pipe : open_file)(feed);
        return csvjet_reader_add_fd(reader, feed->read_fd, INPUT_NAME, error);
    case SOURCE_OPENCL_BUFFER:
        feed->on_device = device_copy(input, supply.offset, false);
        return csvjet_reader_add_opencl_buffer(reader, feed->on_device.buffer, supply.offset,
                                               input.size, INPUT_NAME, error);
    case SOURCE_PINNED:
        feed->on_device = device_copy(input, supply.offset, true);
        return csvjet_reader_add_pinned_memory(reader, feed->on_device.pinned + supply.offset,
                                               input.size, INPUT_NAME, error);
    default:
        (supply.source == SOURCE_HEAP ? copy_to_heap : copy_between_guards)(feed);
        return (supply.passes_as_pinned ? csvjet_reader_add_pinned_memory
                                        : csvjet_reader_add_memory)(reader, feed->memory,
                                                                    input.size, INPUT_NAME, error);
    }
}

void feed_stop(struct feed *feed)
{
    enum source source = feed->supply.source;
    if (source == SOURCE_PIPE || source == SOURCE_FILE)
        close(feed->read_fd);
    if (source == SOURCE_PIPE)
        pthread_join(feed->writer, NULL);
    if (feed->on_device.buffer)
        device_free(feed->on_device);
    if (feed->mapped)
        munmap(feed->mapped, feed->mapped_size);
    else
        free(feed->memory);
}
