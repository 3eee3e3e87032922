#include "base/tape.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/pool.h"

/* The bytes kept in memory. This is more than a stream infers its types from, so that streaming
 * from a pipe needs no disk. */
enum {
    HEAD_BYTES = 32 << 20,
    /* Past this, all of them are reserved at once, since growing would copy them again and again.
     */
    SMALL_HEAD_BYTES = 1 << 20
};

int csvjet_read_at(int fd, uint64_t offset, void *out, size_t size, size_t *count)
{
    for (*count = 0; *count < size;) {
        ssize_t got = pread(fd, (char *)out + *count, size - *count, (off_t)(offset + *count));
        if (got == 0)
            break;
        if (got > 0)
            *count += (size_t)got;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

int csvjet_write_all(int fd, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(fd, (const char *)bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

/* Says where else the file could go, since the user never named this place. */
static int fail_file(csvjet_error *error, const char *action, int number)
{
    csvjet_error_set_errno(error, temporary_folder(), action, number);
    if (error) {
        const size_t size = strlen(error->message);
        snprintf(error->message + size, sizeof error->message - size,
                 "; TMPDIR chooses the folder");
    }
    return CSVJET_ERROR_IO;
}

static int open_file(struct tape *tape, csvjet_error *error)
{
#ifdef O_TMPFILE
    /* Such a file never has a name, so not even a kill can leave it behind. */
    tape->fd = open(temporary_folder(), O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0600);
    tape->has_file = tape->fd >= 0;
    if (tape->has_file)
        return 0;
#endif
    struct text path = {0};
    csvjet_text_printf(&path, "%s/csvjet-XXXXXX", temporary_folder());
    if (path.failed)
        return fail_memory(error);
    tape->fd = mkostemp(path.data, O_CLOEXEC);
    tape->has_file = tape->fd >= 0;
    int number = errno;
    if (tape->has_file)
        unlink(path.data);
    csvjet_text_free(&path);
    return tape->has_file ? 0 : fail_file(error, "create a temporary file", number);
}

int csvjet_tape_append(struct tape *tape, const void *bytes, size_t size, csvjet_error *error)
{
    if (!tape->has_file && !tape->skips_memory && tape->size + size <= HEAD_BYTES) {
        if (tape->size + size > SMALL_HEAD_BYTES && tape->head.capacity < HEAD_BYTES &&
            csvjet_text_reserve(&tape->head, HEAD_BYTES - tape->head.size))
            csvjet_prefer_huge_pages(tape->head.data, HEAD_BYTES);
        csvjet_text_append(&tape->head, bytes, size);
        if (tape->head.failed)
            return fail_memory(error);
    } else {
        if (!tape->has_file)
            TRY(open_file(tape, error));
        int number = csvjet_write_all(tape->fd, bytes, size);
        if (number)
            return fail_file(error, "write a temporary file", number);
    }
    tape->size += size;
    return 0;
}

int csvjet_tape_read(const struct tape *tape, uint64_t offset, void *out, size_t size,
                     csvjet_error *error)
{
    size_t from_head = offset < tape->head.size ? MIN(size, tape->head.size - (size_t)offset) : 0;
    if (from_head)
        memcpy(out, tape->head.data + offset, from_head);
    size_t wanted = size - from_head, count;
    int number = csvjet_read_at(tape->fd, offset + from_head - tape->head.size,
                                (char *)out + from_head, wanted, &count);
    if (number || count != wanted)
        return fail_file(error, "read a temporary file", number ? number : EIO);
    return 0;
}

void csvjet_tape_free(struct tape *tape)
{
    csvjet_text_free(&tape->head);
    if (tape->has_file)
        close(tape->fd);
    *tape = (struct tape){0};
}
