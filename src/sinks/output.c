#include "sinks/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LINK_DEPTH_MAX = 40,
    NAME_ATTEMPTS = 100,
    PERMISSION_BITS = 0777
};

/* Static, so that a signal handler can reach them. */
static char temporary_path[PATH_MAX];
static atomic_bool temporary_exists;

/* Replaces the last component of `path` with `name`, or all of it if `name` is absolute. */
static int replace_name(char path[PATH_MAX], const char *name)
{
    const char *slash = strrchr(path, '/');
    size_t kept = slash && name[0] != '/' ? slash + 1 - path : 0;
    size_t room = PATH_MAX - kept;
    return (size_t)snprintf(path + kept, room, "%s", name) < room ? 0 : ENAMETOOLONG;
}

/* Renaming onto a symbolic link would replace the link, not the file that it names.
 * realpath is no help, because that file need not exist yet. */
static int follow_links(char target[PATH_MAX], const char *path)
{
    target[0] = '\0';
    int error = replace_name(target, path);
    for (int depth = 0; !error && depth < LINK_DEPTH_MAX; depth++) {
        char link[PATH_MAX];
        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            return 0;
        link[length] = '\0';
        error = replace_name(target, link);
    }
    return error ? error : ELOOP;
}

static int create_temporary(struct output *output, mode_t mode)
{
    memcpy(temporary_path, output->target, sizeof temporary_path);
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".csvjet-%ld-%d.tmp", (long)getpid(), attempt);
        int error = replace_name(temporary_path, name);
        if (error)
            return error;
        output->fd = open(temporary_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (output->fd >= 0) {
            temporary_exists = true;
            return 0;
        }
        if (errno != EEXIST)
            return errno;
    }
    return EEXIST;
}

/* Gives the new file the old one's group and permissions, as far as the system allows. */
static void inherit_access(int fd, const struct stat *old)
{
    bool same_group = fchown(fd, old->st_uid, old->st_gid) == 0 || fchown(fd, -1, old->st_gid) == 0;
    fchmod(fd, old->st_mode & PERMISSION_BITS & (same_group ? ~0 : ~S_IRWXG));
}

int output_open(struct output *output, const char *path)
{
    output->fd = STDOUT_FILENO;
    output->target[0] = '\0';
    if (!path)
        return 0;

    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT)
        return errno;
    if (exists && !S_ISREG(old.st_mode)) {
        output->fd = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
        return output->fd < 0 ? errno : 0;
    }
    /* A rename would get round the file's write protection. */
    if (exists && access(path, W_OK) != 0)
        return errno;

    int error = follow_links(output->target, path);
    if (!error)
        error = create_temporary(output, exists ? 0600 : 0666);
    if (!error && exists)
        inherit_access(output->fd, &old);
    return error;
}

int output_commit(struct output *output)
{
    /* Network file systems may not report a full disk before close. */
    if (close(output->fd) != 0 ||
        (output->target[0] && rename(temporary_path, output->target) != 0)) {
        int error = errno;
        output_remove_temporary();
        return error;
    }
    temporary_exists = false;
    return 0;
}

void output_discard(struct output *output)
{
    close(output->fd);
    output_remove_temporary();
}

void output_remove_temporary(void)
{
    if (temporary_exists)
        unlink(temporary_path);
    temporary_exists = false;
}
