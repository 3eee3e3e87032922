/* Finds the files that a folder, a pattern or a URL stands for. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "api/reader.h"
#include "api/verdicts.h"
#include "source/fabric/remote.h"
#include "source/folder.h"
#include "source/patterns.h"
#include "source/selection.h"
#include "source/web/web.h"

static void free_spelling(struct source *source)
{
    free(source->state);
}

/* Its `state` is the name as the user spelled it, which may hold a secret. */
static const struct source_kind unlisted_kind = {.close = free_spelling};

/* ---- Where a name goes into an archive ---- */

static bool is_url(const char *name)
{
    return csvjet_is_web_url(name) || csvjet_is_remote(name);
}

/* The length of the name without the query and the fragment of an HTTP URL. */
static size_t path_end(const char *name)
{
    return is_url(name) && strncasecmp(name, "http", 4) == 0 ? strcspn(name, "?#") : strlen(name);
}

/* A server cannot be asked which part of a name is a file, nor can a pattern, so there the archive
 * must be named like one. Returns the position of the slash after it, or 0. */
static size_t end_of_archive_name(const char *name)
{
    const char *start = is_url(name) ? strchr(strstr(name, "//") + 2, '/') : name;
    const size_t end = path_end(name);
    for (size_t at = start ? (size_t)(start - name) + 1 : end; at < end; at++)
        if (name[at] == '/' && csvjet_meaning_of_name(name, at).class == NAMED_AS_ARCHIVE)
            return at;
    return 0;
}

/* On this machine, any file can be the archive. Cuts `path` after it, or returns false. */
static bool cut_after_file(char *path)
{
    struct stat status;
    for (char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        const bool exists = stat(path, &status) == 0;
        if (exists && !S_ISDIR(status.st_mode))
            return true;
        *slash = '/';
        if (!exists)
            break;
    }
    return false;
}

static int set_picks(struct source_list *list, const char *pick, size_t length, csvjet_error *error)
{
    for (size_t i = 0; i < list->count; i++)
        if (!(list->items[i].pick = strndup(pick, length)))
            return fail_memory(error);
    return 0;
}

/* ---- Listing ---- */

static int connect_to_fabric(struct source *source, const struct load *load, csvjet_error *error)
{
    TRY(csvjet_source_from_fabric(source, error));
    for (size_t i = load->input_count; i--;)
        if (csvjet_source_share_fabric(source, &load->inputs[i].source))
            break;
    return 0;
}

static int add_file(struct source_list *list, struct load *load, const char *name,
                    csvjet_error *error)
{
    struct source *source = csvjet_source_list_add(list, &load->commons, "", name);
    if (!source)
        return fail_memory(error);
    return csvjet_is_remote(name) ? connect_to_fabric(source, load, error)
                                  : csvjet_source_from_path(source, error);
}

static int add_from_web(void *user, struct source *source, csvjet_error *error)
{
    struct source_list *list = user;
    const bool fits = csvjet_grow(&list->items, &list->capacity, list->count + 1, sizeof *source);
    if (fits)
        list->items[list->count++] = *source;
    else
        csvjet_source_close(source);
    free(source);
    return fits ? 0 : fail_memory(error);
}

/* Keeps the data files among the objects of a bucket's folder, as for a folder on a disk. */
static int select_objects(struct source_list *list, const char *url, csvjet_error *error)
{
    const size_t found_at = list->items->found_at;
    const char *pattern = url + MIN(found_at, strlen(url));
    char *folder = strndup(list->items->name, found_at);
    if (!folder)
        return fail_memory(error);
    struct file_selection selection = {.folder = folder, .pattern = pattern};
    int status = 0;
    size_t kept = 0;
    for (struct source *source = list->items; source < list->items + list->count; source++) {
        source->is_found = true;
        if (status || !csvjet_selection_wants(&selection, source->name + found_at)) {
            csvjet_source_close(source);
        } else {
            status = csvjet_selection_take(&selection, source->name + found_at, error);
            list->items[kept++] = *source;
        }
    }
    list->count = kept;
    status = csvjet_selection_end(&selection, status, &list->notices, error);
    free(folder);
    return status;
}

/* Remembers where inputs were sought, for csvjet_check_feedback: the first `fixed` bytes of the
 * name as a folder, and the rest as a pattern. */
static int add_scope(csvjet_reader *reader, const char *name, size_t fixed, csvjet_error *error)
{
    struct text *scopes = &reader->search.scopes;
    csvjet_text_printf(scopes, "%.*s%s%c%s%c", (int)fixed, name,
                       fixed && name[fixed - 1] != '/' ? "/" : "", 0, name + fixed, 0);
    return scopes->failed ? fail_memory(error) : 0;
}

static int search(struct source_list *list, csvjet_reader *reader, const char *name, bool is_folder,
                  csvjet_error *error)
{
    const size_t start = reader->search.scopes.size;
    const size_t fixed = is_folder ? strlen(name) : csvjet_fixed_folders(name);
    TRY(add_scope(reader, name, fixed, error));
    return csvjet_list_folder(list, &reader->load.commons, reader->search.scopes.data + start,
                              name + fixed, error);
}

static int list_as_spelled(struct source_list *list, csvjet_reader *reader, const char *name,
                           csvjet_error *error)
{
    struct load *load = &reader->load;
    if (csvjet_is_web_url(name)) {
        TRY(csvjet_web_expand(&load->commons, name, add_from_web, list, error));
        if (!list->items->found_at)
            return 0;
        TRY(add_scope(reader, name, MIN(list->items->found_at, strlen(name)), error));
        return select_objects(list, name, error);
    }
    struct stat status;
    if (csvjet_is_remote(name))
        return add_file(list, load, name, error);
    if (stat(name, &status) == 0)
        return S_ISDIR(status.st_mode) ? search(list, reader, name, true, error)
                                       : add_file(list, load, name, error);
    char *archive = strdup(name);
    if (!archive)
        return fail_memory(error);
    const bool is_in_file = cut_after_file(archive);
    const char *pick = name + strlen(archive) + is_in_file;
    const int code = is_in_file ? add_file(list, load, archive, error)
                                : search(list, reader, name, false, error);
    free(archive);
    return !code && is_in_file ? set_picks(list, pick, strlen(pick), error) : code;
}

/* Whether a single URL names anything is known only once it is opened. */
static int list_and_confirm(struct source_list *list, csvjet_reader *reader, const char *name,
                            csvjet_error *error)
{
    int status = list_as_spelled(list, reader, name, error);
    if (!status && is_url(name) && !list->items->is_found)
        status = csvjet_source_open(list->items, true, error);
    if (status)
        csvjet_source_list_free(list);
    return status;
}

static int list_archives(struct source_list *list, csvjet_reader *reader, const char *name,
                         size_t slash, csvjet_error *error)
{
    const size_t end = path_end(name);
    struct text archive = {0};
    csvjet_text_printf(&archive, "%.*s%s", (int)slash, name, name + end);
    const int status =
        archive.failed ? fail_memory(error) : list_and_confirm(list, reader, archive.data, error);
    csvjet_text_free(&archive);
    return status ? status : set_picks(list, name + slash + 1, end - slash - 1, error);
}

static bool is_fatal(int status)
{
    return status == CSVJET_ERROR_MEMORY || status == CSVJET_ERROR_CANCELLED;
}

/* https://host/data.zip/content may be a download, and logs.tar/ a folder. So a name is first tried
 * as it is spelled, and only then as that of an archive and a pattern. */
static int list_name(struct source_list *list, csvjet_reader *reader, const char *name,
                     csvjet_error *error)
{
    const size_t slash = end_of_archive_name(name);
    if (!slash || (!is_url(name) && slash < csvjet_fixed_folders(name)))
        return list_as_spelled(list, reader, name, error);
    const int status = list_and_confirm(list, reader, name, error);
    if (!status || is_fatal(status))
        return status;
    csvjet_error second;
    const int second_status = list_archives(list, reader, name, slash, &second);
    if (!is_fatal(second_status))
        return second_status ? status : 0;
    *error = second;
    return second_status;
}

int csvjet_list_inputs(csvjet_reader *reader, csvjet_error *error)
{
    struct load *load = &reader->load;
    if (!load->input_count && load->settings.input.data)
        TRY(csvjet_reader_add_path(reader, load->settings.input.data, error));
    size_t first = 0;
    while (first < load->input_count && load->inputs[first].source.kind != &unlisted_kind)
        first++;
    if (first == load->input_count)
        return 0;
    struct source_list *lists = calloc(load->input_count, sizeof *lists);
    if (!lists)
        return fail_memory(error);
    int status = 0;
    for (size_t i = first; !status && i < load->input_count; i++) {
        if (load->inputs[i].source.kind == &unlisted_kind)
            status = list_name(&lists[i], reader, load->inputs[i].source.state, &reader->error);
        if (csvjet_is_inputs_fault(load, status))
            csvjet_source_list_free(&lists[i]);
        status = csvjet_set_aside(load, &load->inputs[i], status, &reader->error);
    }
    reader->error.code = csvjet_replace_inputs(reader, lists, status, &reader->error);
    if (reader->error.code && error)
        *error = reader->error;
    return reader->error.code;
}

/* ---- What can be said of a name at once ---- */

static int leave_unlisted(struct source *source, const char *name, csvjet_error *error)
{
    if (csvjet_is_web_url(name)) {
        free(source->name);
        source->name = csvjet_web_public_name(name);
    }
    source->kind = &unlisted_kind;
    source->state = strdup(name);
    return source->name && source->state ? 0 : fail_memory(error);
}

int csvjet_source_from_name(struct source *source, const char *name, const struct load *load,
                            csvjet_error *error)
{
    if (csvjet_is_remote(name) && !end_of_archive_name(name))
        return connect_to_fabric(source, load, error);
    if (is_url(name))
        return leave_unlisted(source, name, error);
    struct stat status;
    if (stat(name, &status) == 0) {
        if (S_ISDIR(status.st_mode))
            return leave_unlisted(source, name, error);
        /* Thousands of files may be named, so the second call is spared where all may read. */
        const mode_t all = S_IRUSR | S_IRGRP | S_IROTH;
        return (status.st_mode & all) == all || access(name, R_OK) == 0
                   ? csvjet_source_from_path(source, error)
                   : fail_errno(error, name, "open", errno);
    }
    const int number = errno;
    /* Only the scheme is shown, since the rest may hold a password or a signature. */
    const char *scheme_end = strstr(name, "://");
    if (scheme_end)
        return fail(
            error, CSVJET_ERROR_IO,
            "%.*s:// cannot be read; a URL starts with http://, https://, s3:// or fabric://",
            (int)MIN(scheme_end - name, 40), name);
    const bool is_pattern = csvjet_has_wildcards(name) && lstat(name, &status) != 0;
    return is_pattern || number == ENOTDIR ? leave_unlisted(source, name, error)
                                           : fail_errno(error, name, "open", number);
}
