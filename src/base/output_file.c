#include "base/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/tape.h"

struct output {
    const char *path;
    contents_fn *contents;
    void *state;
};

/* A pipe whose reader has gone must be an error, not the end of the host. */
static int write_without_signal(int fd, const struct text *bytes)
{
    sigset_t broken_pipe, previous;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &previous);
    int number = csvjet_write_all(fd, bytes->data, bytes->size);
#ifdef __linux__
    if (number == EPIPE && !sigismember(&previous, SIGPIPE))
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
#endif
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return number;
}

static int write_and_close(struct output output, int fd, csvjet_error *error)
{
    struct text bytes = {0};
    int status = 0;
    for (bool has_more = true; !status && has_more;) {
        size_t before = bytes.size;
        status = output.contents(output.state, &bytes, error);
        has_more = bytes.size > before;
        if (!status && (!has_more || bytes.size >= 64 << 10)) {
            int number = bytes.failed ? ENOMEM : write_without_signal(fd, &bytes);
            status = number ? fail_errno(error, output.path, "write", number) : 0;
            bytes.size = 0;
        }
    }
    csvjet_text_free(&bytes);
    if (close(fd) != 0 && !status)
        status = fail_errno(error, output.path, "write", errno);
    return status;
}

static int replace_file(struct output output, const char *target, csvjet_error *error)
{
    static atomic_uint attempts;
    struct text temporary = {0};
    int fd = -1;
    do {
        temporary.size = 0;
        csvjet_text_printf(&temporary, "%s.%ld-%u.partial", target, (long)getpid(),
                           atomic_fetch_add(&attempts, 1));
        if (temporary.failed) {
            csvjet_text_free(&temporary);
            return fail_memory(error);
        }
        fd = open(temporary.data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (fd < 0 && errno == EEXIST);
    int status = fd < 0 ? fail_errno(error, output.path, "create", errno)
                        : write_and_close(output, fd, error);
    if (!status && rename(temporary.data, target) != 0)
        status = fail_errno(error, output.path, "create", errno);
    if (status && fd >= 0)
        unlink(temporary.data);
    csvjet_text_free(&temporary);
    return status;
}

int csvjet_write_file(const char *path, contents_fn *contents, void *state, csvjet_error *error)
{
    struct output output = {path, contents, state};
    struct stat status;
    if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
        return replace_file(output, path, error);
    /* /dev/stderr is a link too, perhaps to a file that its owner is still writing. */
    char *target =
        S_ISLNK(status.st_mode) && strncmp(path, "/dev/", 5) != 0 ? realpath(path, NULL) : NULL;
    int result;
    if (target && stat(target, &status) == 0 && S_ISREG(status.st_mode)) {
        result = replace_file(output, target, error);
    } else {
        int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
        result =
            fd < 0 ? fail_errno(error, path, "open", errno) : write_and_close(output, fd, error);
    }
    free(target);
    return result;
}
