/* Reads one member of a zip archive, apart from the others. */
#include <pthread.h>
#include <string.h>

#include "base/names.h"
#include "source/archive/feed.h"
#include "source/archive/zip.h"
#include "source/patterns.h"

enum {
    STORED = 0,
    DEFLATED = 8,
    DEFLATE64 = 9,
    BZIP2_METHOD = 12,
    LZMA_METHOD = 14,
    ZSTD_METHOD = 93,
    XZ_METHOD = 95,
    PPMD_METHOD = 98
};

static int check_method(const struct source *source, unsigned method, csvjet_error *error)
{
    switch (method) {
    case STORED:
    case DEFLATED:
        return 0;
    case BZIP2_METHOD:
    case LZMA_METHOD:
    case ZSTD_METHOD:
    case XZ_METHOD:
    case PPMD_METHOD:
        return csvjet_need_libarchive(source->name, "zipped by a method other than deflate", error);
    default:
        return fail_in(error, CSVJET_ERROR_DATA, source->name,
                       "this is zipped by method %u%s, which csvjet cannot decode; unzip it into a "
                       "file or a pipe",
                       method, method == DEFLATE64 ? " (Deflate64)" : "");
    }
}

uint64_t csvjet_zip_name_hash(const uint8_t *name, size_t length)
{
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < length; i++)
        hash = csvjet_hash(hash, name[i] == '\\' ? (const uint8_t *)"/" : name + i, 1);
    return hash;
}

/* Only the member's own header says how long that header is. Its copy of the name is the only check
 * on the directory's, which no checksum covers, and which may give columns their values. */
static int open_member(struct source *source, bool keep_open, csvjet_error *error)
{
    (void)keep_open;
    struct member *member = source->state;
    const struct member_entry *entry = &member->entry;
    uint8_t header[LOCAL_HEADER_BYTES + LONGEST_SEGMENT];
    const size_t length = MIN(entry->name_length, LONGEST_SEGMENT);
    TRY(check_method(source, entry->method, error));
    TRY(csvjet_container_read(member->container, entry->start, header, LOCAL_HEADER_BYTES + length,
                              error));
    if (memcmp(header, LOCAL_SIGNATURE, 4) != 0)
        return fail_in(error, CSVJET_ERROR_DATA, source->name,
                       "the archive is corrupt: this member has no header");
    if (zip_number(header + 26, 2) != length ||
        csvjet_zip_name_hash(header + LOCAL_HEADER_BYTES, length) != entry->name_hash)
        return fail_in(error, CSVJET_ERROR_DATA, source->name,
                       "the archive is corrupt: this member's own header gives it another name");
    member->data_start = entry->start + LOCAL_HEADER_BYTES + length + zip_number(header + 28, 2);
    return member->data_start + entry->packed_size <= entry->end
               ? 0
               : fail_in(error, CSVJET_ERROR_DATA, source->name, OVERLAP_CAUSE);
}

#ifdef HAVE_LIBARCHIVE
/* For the rarer methods, libarchive is shown an archive of this one member. It gets a header made
 * from the directory, since the member's own may lack the sizes. */
struct library_stream {
    struct stream stream;
    struct feed feed;
    uint8_t header[LOCAL_HEADER_BYTES + 1 + 20];
};

static uint8_t *put_number(uint8_t *out, uint64_t number, size_t size)
{
    for (; size--; number >>= 8)
        *out++ = (uint8_t)number;
    return out;
}

static void make_header(uint8_t *out, const struct member_entry *entry)
{
    const unsigned version_needed = 63;
    out = mempcpy(out, LOCAL_SIGNATURE, 4);
    out = put_number(out, version_needed, 2);
    out = put_number(out, entry->flags & ~FLAG_SIZES_FOLLOW, 2);
    out = put_number(out, entry->method, 2);
    out = put_number(out, 0, 4); /* the time and date */
    out = put_number(out, entry->crc, 4);
    out = put_number(out, UINT64_MAX, 8); /* both sizes are in the zip64 field */
    out = put_number(out, 1, 2);          /* the lengths of the name and of that field */
    out = put_number(out, 20, 2);
    *out++ = 'm';
    out = put_number(out, ZIP64_FIELD, 2);
    out = put_number(out, 16, 2);
    out = put_number(out, entry->size, 8);
    put_number(out, entry->packed_size, 8);
}

static int read_decoded(struct stream *stream, uint8_t *out, size_t size, size_t *count,
                        csvjet_error *error)
{
    struct library_stream *self = (struct library_stream *)stream;
    return csvjet_feed_read_data(&self->feed, stream->name, out, size, count, error);
}

static void finish_decoding(struct stream *stream)
{
    csvjet_feed_close(&((struct library_stream *)stream)->feed);
}

static int decode_by_library(struct stream **stream, const struct member *member,
                             csvjet_error *error)
{
    struct library_stream *self = csvjet_stream_wrap(
        stream, sizeof *self, (struct stream){.read = read_decoded, .finish = finish_decoding});
    if (!self)
        return fail_memory(error);
    struct feed *feed = &self->feed;
    make_header(self->header, &member->entry);
    feed->stream = self->stream.inner;
    feed->preface = self->header;
    feed->preface_size = sizeof self->header;
    TRY(csvjet_feed_open(feed, csvjet_libarchive.read_support_format_zip_streamable,
                         self->stream.name, error));
    /* libarchive calls mktime here. glibc guards the time zone with a lock that ThreadSanitizer
     * cannot see, so it is given one that it can. The header is in memory, so nobody waits long. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct archive_entry *header;
    pthread_mutex_lock(&lock);
    const int result = csvjet_libarchive.read_next_header(feed->reader, &header);
    pthread_mutex_unlock(&lock);
    return result == ARCHIVE_OK ? 0 : csvjet_fail_feed(feed, self->stream.name, error);
}
#endif

static int stream_member(struct source *source, struct stream **stream, csvjet_error *error)
{
    const struct member *member = source->state;
    const struct member_entry *entry = &member->entry;
    TRY(csvjet_container_stream(member->container, member->data_start,
                                member->data_start + entry->packed_size, source->name, stream,
                                error));
#ifdef HAVE_LIBARCHIVE
    if (entry->method != STORED && entry->method != DEFLATED)
        TRY(decode_by_library(stream, member, error));
#endif
    return csvjet_stream_unzip(stream, entry->method == DEFLATED, entry->crc, entry->size, error);
}

void csvjet_zip_member_kind(struct source_kind *kind)
{
    kind->open = open_member;
    kind->stream = stream_member;
}
