#include "source/archive/archive.h"

#include <stdlib.h>
#include <string.h>

#include "base/names.h"
#include "source/archive/container.h"
#include "source/patterns.h"
#include "source/selection.h"

/* ---- What the members of every format have in common ---- */

static void expect_member(struct source *source, uint64_t begin, uint64_t end)
{
    const struct member *member = source->state;
    const struct member_entry *entry = &member->entry;
    const uint64_t size = entry->end - entry->start;
    if (begin >= end)
        csvjet_source_expect(&member->container->source, 0, 0);
    else if (begin < size)
        csvjet_source_expect(&member->container->source, entry->start + begin,
                             end >= entry->size ? entry->end : entry->start + MIN(end, size));
}

static bool find_archive_file(const struct source *source, struct stat *status, const char **path)
{
    const struct member *member = source->state;
    return csvjet_source_find_file(&member->container->source, status, path);
}

static void close_member(struct source *source)
{
    struct member *member = source->state;
    csvjet_container_release(member->container);
    free(member);
}

static void complete_kind(struct container *container)
{
    struct source_kind *kind = &container->member_kind;
    const struct source_kind *outer = container->source.kind;
    const bool is_read_in_place = !container->copy.commons;
    kind->expect = is_read_in_place && outer->expect ? expect_member : NULL;
    kind->makes_lanes_wait = is_read_in_place && outer->makes_lanes_wait;
    kind->find_file = find_archive_file;
    kind->close = close_member;
}

static int add_member(struct source_list *members, struct container *container, const char *folder,
                      const struct member_entry *entry, csvjet_error *error)
{
    static const char *const refusals[] = {
        [ENTRY_HARD_LINK] = "this is a hard link to another member; name that one instead",
        [ENTRY_SPARSE] = "this is a sparse file, which csvjet does not read from an archive",
        [ENTRY_ENCRYPTED] = "this member is encrypted; decrypt it into a file or a pipe"};
    if (entry->type != ENTRY_FILE)
        return csvjet_fail_member(container, entry->name, refusals[entry->type], error);
    struct source *source =
        csvjet_source_list_add(members, container->source.commons, folder, entry->name);
    struct member *member = source ? malloc(sizeof *member) : NULL;
    if (!member)
        return fail_memory(error);
    *member = (struct member){container, *entry, .data_start = entry->start};
    member->entry.name = NULL;
    container->users++;
    source->kind = &container->member_kind;
    source->state = member;
    source->raw_size = entry->size;
    source->version = csvjet_hash(container->source.version, &entry->crc, sizeof entry->crc);
    source->is_found = container->source.is_found;
    source->found_at = container->source.found_at;
    return 0;
}

/* ---- Choosing the members ---- */

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct member_entry *)a)->name, ((const struct member_entry *)b)->name);
}

/* The entries are sorted, so one of the same name would be next. */
static int check_unique(const struct container *container, const struct member_entry *entry,
                        csvjet_error *error)
{
    if (entry + 1 < container->entries + container->entry_count && !compare_names(entry, entry + 1))
        return csvjet_fail_member(container, entry->name,
                                  "the archive has two members of this name", error);
    return 0;
}

/* The selection's folder is `prefix`, and then perhaps a folder inside the archive. */
static int select_members(struct source_list *members, struct container *container,
                          const char *prefix, struct file_selection *selection, csvjet_error *error)
{
    const char *inner = selection->folder + strlen(prefix);
    const size_t inner_length = strlen(inner);
    for (size_t i = 0; i < container->entry_count; i++) {
        const struct member_entry *entry = &container->entries[i];
        if (strncmp(entry->name, inner, inner_length) != 0)
            continue;
        const char *name = entry->name + inner_length;
        if (!csvjet_selection_wants(selection, name))
            continue;
        if (entry->type == ENTRY_SPECIAL) {
            csvjet_selection_pass_over(selection, name, PASSED_AS_SPECIAL);
            continue;
        }
        TRY(check_unique(container, entry, error));
        TRY(csvjet_selection_take(selection, name, error));
        TRY(add_member(members, container, prefix, entry, error));
        struct source *source = &members->items[members->count - 1];
        if (!source->is_found)
            source->found_at = strlen(selection->folder);
        source->is_found = true;
    }
    return 0;
}

/* As on a disk, a name that exists as it is spelled is no pattern. Returns the member of that name,
 * if there is one. Otherwise, `*is_folder` says whether members lie below it. */
static const struct member_entry *find_as_spelled(const struct container *container,
                                                  const char *pick, bool *is_folder)
{
    const size_t length = strlen(pick);
    *is_folder = false;
    for (size_t i = 0; length && i < container->entry_count; i++) {
        const char *name = container->entries[i].name;
        if (strncmp(name, pick, length) != 0)
            continue;
        if (!name[length])
            return &container->entries[i];
        *is_folder |= name[length] == '/' || pick[length - 1] == '/';
    }
    return NULL;
}

/* `prefix` is the archive's name and a slash. */
static int choose_members(struct source_list *members, struct container *container,
                          const char *prefix, csvjet_error *error)
{
    const char *pick = container->source.pick ? container->source.pick : "";
    bool is_folder;
    const struct member_entry *named = find_as_spelled(container, pick, &is_folder);
    if (named && named->type == ENTRY_SPECIAL)
        return csvjet_fail_member(container, pick, "this member is not a regular file", error);
    if (named) {
        TRY(check_unique(container, named, error));
        return add_member(members, container, prefix, named, error);
    }
    const size_t fixed = is_folder ? strlen(pick) : csvjet_fixed_folders(pick);
    struct text folder = {0};
    csvjet_text_printf(&folder, "%s%.*s%s", prefix, (int)fixed, pick,
                       fixed && pick[fixed - 1] != '/' ? "/" : "");
    if (folder.failed)
        return fail_memory(error);
    struct file_selection selection = {.folder = folder.data, .pattern = pick + fixed};
    int status = select_members(members, container, prefix, &selection, error);
    status = csvjet_selection_end(&selection, status, &members->notices, error);
    csvjet_text_free(&folder);
    return status;
}

static int list_members(struct source_list *members, struct container *container,
                        const struct unpacking *unpacking, csvjet_error *error)
{
    TRY(container->source.archive_format == ZIP_ARCHIVE
            ? csvjet_list_zip(container, unpacking, error)
            : csvjet_list_tar(container, unpacking, error));
    complete_kind(container);
    if (container->entry_count)
        qsort(container->entries, container->entry_count, sizeof *container->entries,
              compare_names);
    struct text prefix = {0};
    csvjet_text_printf(&prefix, "%s/", container->source.name);
    const int status =
        prefix.failed ? fail_memory(error) : choose_members(members, container, prefix.data, error);
    csvjet_text_free(&prefix);
    return status;
}

int csvjet_open_archive(struct source_list *members, struct source *source,
                        const struct unpacking *unpacking, csvjet_error *error)
{
    struct container *container = malloc(sizeof *container);
    if (!container)
        return fail_memory(error);
    *container = (struct container){.source = *source, .users = 1};
    *source = (struct source){0};
    const int status = list_members(members, container, unpacking, error);
    for (size_t i = 0; container->copy.commons && i < members->count; i++)
        members->items[i].unpacked_together = members->count;
    csvjet_drop_entries(container);
    csvjet_container_release(container);
    return status;
}
