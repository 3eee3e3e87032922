#include "cli/destination.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/message.h"

/* A NULL or "-" `path` stands for the descriptor `standard`. */
static bool identify(struct stat *file, const char *path, int standard)
{
    return (path && strcmp(path, "-") != 0 ? stat(path, file) : fstat(standard, file)) == 0;
}

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool identify_folder(struct stat *folder, const char *path, const char **name)
{
    const char *slash = strrchr(path, '/');
    *name = slash ? slash + 1 : path;
    char *prefix = slash ? strndup(path, *name - path) : strdup(".");
    bool found = prefix && stat(prefix, folder) == 0;
    free(prefix);
    return found;
}

/* For files that do not exist yet, and so have no inode to compare. */
static bool same_entry(const char *a, const char *b)
{
    struct stat folder_a, folder_b;
    const char *name_a, *name_b;
    return identify_folder(&folder_a, a, &name_a) && identify_folder(&folder_b, b, &name_b) &&
           same_file(&folder_a, &folder_b) && strcmp(name_a, name_b) == 0;
}

static enum status refuse_clashes(const struct request *request, const struct stat *output)
{
    const char *name = request->output ? request->output : "standard output";
    const char *rejects = csvjet_options_get(request->options, "rejects");
    struct stat other;

    if (output && !S_ISREG(output->st_mode))
        return STATUS_OK;
    for (size_t i = 0; output && i < request->input_count; i++) {
        if (identify(&other, request->inputs[i], STDIN_FILENO) && same_file(output, &other))
            return usage_error("%s is also an input; write to another file", name);
    }
    if (rejects && (output ? stat(rejects, &other) == 0 && same_file(output, &other)
                           : same_entry(rejects, name)))
        return usage_error("%s is also the rejects file; write to another file", name);
    return STATUS_OK;
}

static enum status refuse_format(const char *problem, const char *argument)
{
    char names[128];
    size_t length = 0;
    const struct sink_format *format;

    names[0] = '\0';
    for (size_t i = 0; length < sizeof names && (format = sink_format_at(i)); i++)
        length += snprintf(names + length, sizeof names - length, i ? ", %s" : "%s", format->name);
    return usage_error("%s '%s'; --to takes one of: %s", problem, argument, names);
}

enum status destination_choose(struct destination *destination, const struct request *request)
{
    const char *path = request->output;
    struct stat output, standard;

    if (path && !*path)
        return usage_error("-o needs a file name");
    bool exists = identify(&output, path, STDOUT_FILENO);
    /* /dev/stdout may stand for a file opened for appending, which must not be replaced. */
    bool is_standard =
        !path || strcmp(path, "-") == 0 ||
        (exists && identify(&standard, NULL, STDOUT_FILENO) && same_file(&output, &standard));
    destination->path = is_standard ? NULL : path;

    if (request->format) {
        destination->format = sink_format_named(request->format);
        if (!destination->format)
            return refuse_format("unknown format", request->format);
    } else {
        destination->format = path ? sink_format_for_path(path) : NULL;
        if (!destination->format && (is_standard || (exists && !S_ISREG(output.st_mode))))
            destination->format = &sink_csv;
        if (!destination->format)
            return refuse_format("no known format has the extension of", path);
    }
    return refuse_clashes(request, exists ? &output : NULL);
}
