/* Lists a tar archive through libarchive. A plain one is read where it is; any other has the data
 * of its wanted members copied to the shelf as they pass. Either way, a member is a range of bytes.
 */
#include <string.h>

#include "source/archive/feed.h"

#ifdef HAVE_LIBARCHIVE
enum {
    TAR_BLOCK = 512,
    /* Each header on a server costs a round trip, in which about this much could be downloaded. */
    ROUND_TRIP_BYTES = 8 << 20,
    FREE_ROUND_TRIPS = 8
};

struct tar_reading {
    struct stream data; /* of the current entry */
    struct feed feed;
    struct container *container;
    bool is_inside_entry; /* the last of the container's, as opposed to past it */
    bool is_better_unpacked;
};

static int read_member(const struct source *source, uint64_t offset, void *out, size_t size,
                       csvjet_error *error)
{
    const struct member *member = source->state;
    return csvjet_container_read(member->container, member->data_start + offset, out, size, error);
}

static int read_data(struct stream *stream, uint8_t *out, size_t size, size_t *count,
                     csvjet_error *error)
{
    struct tar_reading *tar = (struct tar_reading *)stream;
    return csvjet_feed_read_data(&tar->feed, stream->name, out, size, count, error);
}

static uint64_t bytes_used(const struct tar_reading *tar)
{
    return (uint64_t)csvjet_libarchive.filter_bytes(tar->feed.reader, 0);
}

static enum entry_type type_of(struct archive_entry *header)
{
    if (csvjet_libarchive.entry_hardlink(header))
        return ENTRY_HARD_LINK;
    if (csvjet_libarchive.entry_filetype(header) != AE_IFREG)
        return ENTRY_SPECIAL;
    return csvjet_libarchive.entry_sparse_count(header) ? ENTRY_SPARSE : ENTRY_FILE;
}

static int take_entry(struct tar_reading *tar, struct archive_entry *header, csvjet_error *error)
{
    struct container *container = tar->container;
    if (csvjet_libarchive.entry_filetype(header) == AE_IFDIR)
        return 0;
    const char *name = csvjet_libarchive.entry_pathname(header);
    struct member_entry *entry;
    TRY(csvjet_add_entry(container, name ? name : "", name ? strlen(name) : 0, &entry, error));
    tar->is_inside_entry = true;
    entry->type = type_of(header);
    if (entry->type != ENTRY_FILE)
        return 0;
    entry->size = (uint64_t)csvjet_libarchive.entry_size(header);
    entry->start = tar->feed.stream ? container->copy.size : bytes_used(tar);
    entry->end = entry->start + entry->size;
    return tar->feed.stream && csvjet_may_be_picked(container, entry->name)
               ? csvjet_copy_append(&container->copy, &tar->data, error)
               : 0;
}

/* libarchive takes a missing end mark, and any block of zeros, for the end. The first would hide a
 * cut between two members, and the second a damaged header or a further archive. Reading to the
 * very end also verifies the checksum of any compression. */
static int check_end(struct tar_reading *tar, uint64_t end_of_entries, csvjet_error *error)
{
    struct feed *feed = &tar->feed;
    const char *name = tar->data.name;
    const bool has_end_mark = bytes_used(tar) >= end_of_entries + TAR_BLOCK;
    size_t unused = (size_t)MIN(feed->position - bytes_used(tar), feed->block_size);
    do {
        const uint8_t *rest = feed->block + feed->block_size - unused;
        if (unused && (rest[0] || memcmp(rest, rest + 1, unused - 1) != 0))
            return fail_in(error, CSVJET_ERROR_DATA, name,
                           "the archive is corrupt, or several are joined: data follows its end");
        TRY(csvjet_feed_advance(feed, error));
    } while ((unused = feed->block_size));
    return has_end_mark ? 0 : fail_in(error, CSVJET_ERROR_DATA, name, "the archive is cut short");
}

static bool takes_many_round_trips(const struct tar_reading *tar, uint64_t headers)
{
    const struct source *source = &tar->container->source;
    return !tar->feed.stream && (source->kind->expect || source->kind->makes_lanes_wait) &&
           headers > FREE_ROUND_TRIPS + bytes_used(tar) / ROUND_TRIP_BYTES &&
           source->raw_size <= source->commons->spool.space.limit / 2;
}

static int read_entries(struct tar_reading *tar, csvjet_error *error)
{
    struct feed *feed = &tar->feed;
    const char *name = tar->data.name;
    TRY(csvjet_feed_open(feed, csvjet_libarchive.read_support_format_tar, name, error));
    for (uint64_t headers = 0; !(tar->is_better_unpacked = takes_many_round_trips(tar, headers));
         headers++) {
        struct archive_entry *header;
        const uint64_t start = bytes_used(tar);
        const int result = csvjet_libarchive.read_next_header(feed->reader, &header);
        if (result == ARCHIVE_EOF)
            return check_end(tar, start, error);
        /* A warning is of a name that the locale cannot spell, which then comes as it is stored. */
        if (result != ARCHIVE_OK && result != ARCHIVE_WARN)
            return csvjet_fail_feed(feed, name, error);
        TRY(take_entry(tar, header, error));
        if (csvjet_libarchive.read_data_skip(feed->reader) != ARCHIVE_OK)
            return csvjet_fail_feed(feed, name, error);
        tar->is_inside_entry = false;
    }
    return 0;
}

static void say_where(const struct tar_reading *tar, csvjet_error *error)
{
    const struct container *container = tar->container;
    if (!container->entry_count)
        return;
    const csvjet_error cause = *error;
    csvjet_error_set(error, cause.code, (struct place){0}, "%s, %s its member \"%s\"",
                     cause.message, tar->is_inside_entry ? "in" : "after",
                     container->entries[container->entry_count - 1].name);
    memcpy(error->file, cause.file, sizeof error->file);
}

/* `stream` is NULL to read the container by position. */
static int list_from(struct container *container, struct stream *stream, bool *is_better_unpacked,
                     csvjet_error *error)
{
    struct tar_reading tar = {.data = {.read = read_data, .name = container->source.name},
                              .feed = {.container = container,
                                       .stream = stream,
                                       .interrupted = container->source.commons->interrupted},
                              .container = container};
    const int status = read_entries(&tar, error);
    if (status == CSVJET_ERROR_DATA)
        say_where(&tar, error);
    csvjet_feed_close(&tar.feed);
    *is_better_unpacked = tar.is_better_unpacked;
    return status;
}

static int list_members(struct container *container, const struct unpacking *unpacking,
                        csvjet_error *error)
{
    container->member_kind.read_at = read_member;
    bool needs_unpacking =
        !is_read_by_position(&container->source) || container->source.compression;
    if (!needs_unpacking)
        TRY(list_from(container, NULL, &needs_unpacking, error));
    if (!needs_unpacking)
        return 0;
    csvjet_drop_entries(container);
    struct stream *stream;
    int status = csvjet_begin_unpacking(container, unpacking, &stream, error);
    if (!status)
        status = list_from(container, stream, &needs_unpacking, error);
    csvjet_stream_close(stream);
    return status ? status : csvjet_copy_end(&container->copy, error);
}
#endif

int csvjet_list_tar(struct container *container, const struct unpacking *unpacking,
                    csvjet_error *error)
{
    TRY(csvjet_need_libarchive(container->source.name, "a tar archive", error));
#ifdef HAVE_LIBARCHIVE
    return list_members(container, unpacking, error);
#else
    (void)unpacking;
    return 0;
#endif
}
