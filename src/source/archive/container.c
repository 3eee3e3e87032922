#include "source/archive/container.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "source/patterns.h"
#include "source/selection.h"

/* A small archive can list any number of empty members, and each takes memory. */
enum {
    MOST_ENTRIES = 1000000,
    MOST_NAME_MIB = 128
};

/* A name is only ever a label, so "../a.csv" and "/a.csv" do no harm. They become "a.csv" so that
 * patterns match them, and so that their dots do not hide them. */
static void tidy_name(char *out, const char *name, size_t length)
{
    char *at = out;
    for (const char *end = name + length, *slash; name < end; name = slash + (slash < end)) {
        slash = memchr(name, '/', (size_t)(end - name));
        slash = slash ? slash : end;
        const size_t size = (size_t)(slash - name);
        if (size <= 2 && memcmp(name, "..", size) == 0)
            continue;
        if (at > out)
            *at++ = '/';
        at = mempcpy(at, name, size);
    }
    *at = '\0';
}

int csvjet_add_entry(struct container *container, const char *name, size_t length,
                     struct member_entry **entry, csvjet_error *error)
{
    const char *archive = container->source.name;
    container->name_bytes += length;
    if (container->entry_count == MOST_ENTRIES || container->name_bytes > MOST_NAME_MIB << 20)
        return fail_in(error, CSVJET_ERROR_DATA, archive,
                       "an archive may have at most %d members, and %d MiB of names", MOST_ENTRIES,
                       MOST_NAME_MIB);
    if (length > LONGEST_SEGMENT || memchr(name, '\0', length))
        return fail_in(error, CSVJET_ERROR_DATA, archive,
                       "the name of its member \"%.*s\" has a zero byte or more than %d bytes",
                       (int)MIN(length, 100), name, LONGEST_SEGMENT);
    char *tidy = malloc(length + 1);
    if (!tidy || !csvjet_grow(&container->entries, &container->entry_capacity,
                              container->entry_count + 1, sizeof *container->entries)) {
        free(tidy);
        return fail_memory(error);
    }
    tidy_name(tidy, name, length);
    *entry = &container->entries[container->entry_count++];
    **entry = (struct member_entry){.name = tidy};
    return *tidy ? 0 : fail_in(error, CSVJET_ERROR_DATA, archive, "one of its files has no name");
}

void csvjet_drop_entries(struct container *container)
{
    while (container->entry_count)
        free(container->entries[--container->entry_count].name);
    free(container->entries);
    container->entries = NULL;
    container->entry_capacity = container->name_bytes = 0;
}

void csvjet_container_release(struct container *container)
{
    if (--container->users)
        return;
    csvjet_source_close(&container->source);
    csvjet_copy_free(&container->copy);
    free(container);
}

uint64_t csvjet_container_size(const struct container *container)
{
    return container->copy.commons ? container->copy.size : container->source.raw_size;
}

int csvjet_container_read(const struct container *container, uint64_t offset, void *out,
                          size_t size, csvjet_error *error)
{
    const uint64_t whole = csvjet_container_size(container);
    if (offset > whole || size > whole - offset)
        return fail_in(error, CSVJET_ERROR_DATA, container->source.name,
                       "the archive is corrupt: it points past its own end");
    return container->copy.commons
               ? csvjet_copy_read(&container->copy, offset, out, size, error)
               : csvjet_source_read_at(&container->source, offset, out, size, error);
}

struct range_stream {
    struct stream stream;
    const struct container *container;
    uint64_t position, end;
};

static int read_range(struct stream *stream, uint8_t *out, size_t size, size_t *count,
                      csvjet_error *error)
{
    struct range_stream *self = (struct range_stream *)stream;
    size = (size_t)MIN(size, self->end - self->position);
    *count = 0;
    TRY(csvjet_container_read(self->container, self->position, out, size, error));
    self->position += *count = size;
    return 0;
}

int csvjet_container_stream(const struct container *container, uint64_t begin, uint64_t end,
                            const char *name, struct stream **stream, csvjet_error *error)
{
    *stream = NULL;
    struct range_stream *range = csvjet_stream_wrap(
        stream, sizeof *range, (struct stream){.read = read_range, .name = name});
    if (!range)
        return fail_memory(error);
    range->container = container;
    range->position = begin;
    range->end = end;
    return 0;
}

int csvjet_begin_unpacking(struct container *container, const struct unpacking *unpacking,
                           struct stream **stream, csvjet_error *error)
{
    struct source *source = &container->source;
    source->is_recording = false;
    csvjet_source_expect(source, 0, UINT64_MAX);
    TRY(csvjet_source_raw_stream(source, stream, error));
    if (source->compression)
        TRY(csvjet_stream_decompress(stream, source->compression, error));
    csvjet_stream_spread(*stream, unpacking->threads, unpacking->memory);
    return csvjet_copy_begin(&container->copy, source->commons, error);
}

bool csvjet_may_be_picked(const struct container *container, const char *name)
{
    const char *pick = container->source.pick ? container->source.pick : "";
    return csvjet_pattern_takes(pick, name) || (*pick && strncmp(name, pick, strlen(pick)) == 0);
}

int csvjet_fail_member(const struct container *container, const char *name, const char *cause,
                       csvjet_error *error)
{
    char whole[sizeof error->file];
    snprintf(whole, sizeof whole, "%s/%s", container->source.name, name);
    return fail_in(error, CSVJET_ERROR_DATA, whole, "%s", cause);
}
