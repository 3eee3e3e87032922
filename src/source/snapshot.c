#include "source/snapshot.h"

#include <time.h>

#include "base/tape.h"
#include "source/decode/xxh64.h"

enum {
    END_BYTES = 2 << 10,
    /* An append updates a file's time before its size, so for a moment it looks like a rewrite. A
     * changed time is given this long to turn into growth. */
    APPEND_MILLISECONDS = 50
};

static int hash_ends(int fd, off_t size, uint64_t *hash)
{
    uint8_t bytes[END_BYTES];
    const size_t wanted = (size_t)MIN(size, END_BYTES);
    struct xxh64 state;
    csvjet_xxh64_start(&state);
    for (int is_last = 0; is_last <= (size > END_BYTES); is_last++) {
        size_t count;
        TRY(csvjet_read_at(fd, is_last ? (uint64_t)size - wanted : 0, bytes, wanted, &count));
        csvjet_xxh64_add(&state, bytes, count);
    }
    *hash = csvjet_xxh64_result(&state);
    return 0;
}

int csvjet_snapshot_take(struct snapshot *snapshot, int fd, const struct stat *status)
{
    *snapshot =
        (struct snapshot){status->st_dev, status->st_ino, status->st_size, status->st_mtim, 0};
    return hash_ends(fd, snapshot->size, &snapshot->ends);
}

bool csvjet_snapshot_holds(const struct snapshot *snapshot, int fd)
{
    for (int waited = 0; waited <= APPEND_MILLISECONDS; waited++) {
        struct stat now;
        uint64_t ends;
        if (fstat(fd, &now) != 0 || now.st_dev != snapshot->device ||
            now.st_ino != snapshot->inode || now.st_size < snapshot->size)
            return false;
        /* The file has grown. If it was appended to and not overwritten, the bytes that were its
         * first and last are still the same. */
        if (now.st_size > snapshot->size)
            return !hash_ends(fd, snapshot->size, &ends) && ends == snapshot->ends;
        if (now.st_mtim.tv_sec == snapshot->modified.tv_sec &&
            now.st_mtim.tv_nsec == snapshot->modified.tv_nsec)
            return true;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return false;
}
