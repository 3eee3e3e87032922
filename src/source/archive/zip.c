/* Lists a zip archive from its central directory. libarchive tells neither where a member lies nor
 * its checksum, and visits every member's header to list them, so the directory is read here: in
 * two reads, after which the members can be decoded side by side. */
#include "source/archive/zip.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "source/patterns.h"
#include "values/utf8.h"

enum {
    END_RECORD_BYTES = 22,
    LOCATOR_BYTES = 20,
    END_RECORD_64_BYTES = 56,
    DIRECTORY_HEADER_BYTES = 46,
    LONGEST_COMMENT = 0xffff,
    TAIL_BYTES = END_RECORD_64_BYTES + LOCATOR_BYTES + END_RECORD_BYTES + LONGEST_COMMENT,
    MOST_DIRECTORY_MIB = 256,
    NAME_BYTES = LONGEST_SEGMENT + 1, /* a name that fills them is refused */

    MADE_ON_DOS = 0,
    MADE_ON_UNIX = 3
};

struct directory {
    uint64_t start, size, count;
};

static int fail_directory(const struct container *container, csvjet_error *error)
{
    if (!container->entry_count)
        return fail_in(error, CSVJET_ERROR_DATA, container->source.name,
                       "the zip archive's directory is corrupt");
    return fail_in(error, CSVJET_ERROR_DATA, container->source.name,
                   "the zip archive's directory is corrupt, at or after its member \"%s\"",
                   container->entries[container->entry_count - 1].name);
}

/* ---- Finding the directory ---- */

/* The last one whose comment ends the archive, or is followed only by padding. A record that merely
 * lies near the end may belong to a zip that is stored in this one. */
static const uint8_t *find_end_record(const uint8_t *tail, size_t size)
{
    size_t unpadded = size;
    while (unpadded && !tail[unpadded - 1])
        unpadded--;
    for (size_t after = size; after >= END_RECORD_BYTES; after--) {
        const uint8_t *record = tail + after - END_RECORD_BYTES;
        const size_t end = after + zip_number(record + 20, 2);
        if (memcmp(record, "PK\5\6", 4) == 0 && end >= unpadded && end <= size)
            return record;
    }
    return NULL;
}

static int read_end_records(const struct container *container, uint8_t *tail, size_t tail_size,
                            struct directory *directory, csvjet_error *error)
{
    const uint64_t tail_start = csvjet_container_size(container) - tail_size;
    TRY(csvjet_container_read(container, tail_start, tail, tail_size, error));
    const uint8_t *record = find_end_record(tail, tail_size);
    if (!record)
        return csvjet_fail_cut_zip(container, error);
    uint64_t end = tail_start + (uint64_t)(record - tail), disk = zip_number(record + 4, 2);
    *directory = (struct directory){zip_number(record + 16, 4), zip_number(record + 12, 4),
                                    zip_number(record + 10, 2)};
    if (record - tail >= LOCATOR_BYTES && memcmp(record - LOCATOR_BYTES, "PK\6\7", 4) == 0) {
        uint8_t wide[END_RECORD_64_BYTES];
        end = zip_number(record - LOCATOR_BYTES + 8, 8);
        if (end >= tail_start && end - tail_start + sizeof wide <= tail_size && end < INT64_MAX)
            memcpy(wide, tail + (end - tail_start), sizeof wide);
        else
            TRY(csvjet_container_read(container, end, wide, sizeof wide, error));
        if (memcmp(wide, "PK\6\6", 4) != 0)
            return fail_directory(container, error);
        disk = zip_number(wide + 16, 4);
        *directory = (struct directory){zip_number(wide + 48, 8), zip_number(wide + 40, 8),
                                        zip_number(wide + 32, 8)};
    }
    if (disk)
        return fail_in(error, CSVJET_ERROR_DATA, container->source.name,
                       "this is one part of a split zip archive; join the parts first");
    /* Two archives end to end fail here too, since the second one's offsets are its own. */
    return directory->size <= end && directory->start == end - directory->size
               ? 0
               : fail_directory(container, error);
}

/* ---- Reading its entries ---- */

/* A name that is not marked as UTF-8 often is so anyway. Otherwise the format says that it is in
 * code page 437. If that cannot be converted here, the bytes stay as they are. */
static int decode_name(char out[NAME_BYTES], const uint8_t *name, size_t *length, bool is_utf8,
                       csvjet_error *error)
{
    char *from = (char *)name, *to = out;
    size_t unread = *length, room = NAME_BYTES;
    *length = MIN(*length, NAME_BYTES);
    memcpy(out, name, *length);
    if (is_utf8 || is_valid_utf8((struct cursor){name, name + unread}))
        return 0;
    iconv_t converter = iconv_open("UTF-8", "CP437");
    if ((intptr_t)converter == -1)
        return errno == ENOMEM ? fail_memory(error) : 0;
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    if (unread)
        memcpy(out, name, *length);
    else
        *length = NAME_BYTES - room;
    return 0;
}

/* Each number that did not fit its 32 bits is in the zip64 field, in this order. */
static bool widen(struct member_entry *entry, const uint8_t *extra, size_t size)
{
    uint64_t *const numbers[] = {&entry->size, &entry->packed_size, &entry->start};
    for (size_t at = 0, end; at + 4 <= size; at = end) {
        end = MIN(at + 4 + zip_number(extra + at + 2, 2), size);
        if (zip_number(extra + at, 2) != ZIP64_FIELD)
            continue;
        at += 4;
        for (size_t i = 0; i < COUNT_OF(numbers); i++) {
            if (*numbers[i] != UINT32_MAX)
                continue;
            if (at + 8 > end)
                return false;
            *numbers[i] = zip_number(extra + at, 8);
            at += 8;
        }
        break;
    }
    return true;
}

static int add_entry(struct container *container, const uint8_t *header, csvjet_error *error)
{
    const uint8_t *stored_name = header + DIRECTORY_HEADER_BYTES, system = header[5];
    const size_t stored_length = zip_number(header + 28, 2);
    const uint16_t flags = (uint16_t)zip_number(header + 8, 2);
    char name[NAME_BYTES];
    size_t length = stored_length;
    TRY(decode_name(name, stored_name, &length, flags & FLAG_UTF8, error));
    for (size_t i = 0; system == MADE_ON_DOS && i < length; i++)
        if (name[i] == '\\')
            name[i] = '/';
    const char *format = csvjet_format_of_member(name, length);
    if (format)
        return csvjet_refuse_format(&container->source, format, error);

    const bool is_link = system == MADE_ON_UNIX && S_ISLNK(zip_number(header + 40, 2));
    struct member_entry described = {.type = is_link                  ? ENTRY_SPECIAL
                                             : flags & FLAG_ENCRYPTED ? ENTRY_ENCRYPTED
                                                                      : ENTRY_FILE,
                                     .flags = flags,
                                     .name_length = (uint16_t)stored_length,
                                     .name_hash = csvjet_zip_name_hash(stored_name, stored_length),
                                     .method = (uint16_t)zip_number(header + 10, 2),
                                     .crc = (uint32_t)zip_number(header + 16, 4),
                                     .packed_size = zip_number(header + 20, 4),
                                     .size = zip_number(header + 24, 4),
                                     .start = zip_number(header + 42, 4)};
    if (!widen(&described, stored_name + stored_length, zip_number(header + 30, 2)))
        return fail_directory(container, error);
    if (length && name[length - 1] == '/' && !described.size) /* a folder */
        return 0;
    struct member_entry *entry;
    TRY(csvjet_add_entry(container, name, length, &entry, error));
    described.name = entry->name;
    *entry = described;
    return 0;
}

static int read_entries(struct container *container, const struct directory *directory,
                        const uint8_t *bytes, csvjet_error *error)
{
    uint64_t count = 0;
    for (size_t at = 0; at < directory->size; count++) {
        const uint8_t *header = bytes + at;
        if (directory->size - at < DIRECTORY_HEADER_BYTES || memcmp(header, "PK\1\2", 4) != 0)
            return fail_directory(container, error);
        at += DIRECTORY_HEADER_BYTES + zip_number(header + 28, 2) + zip_number(header + 30, 2) +
              zip_number(header + 32, 2);
        TRY(at <= directory->size ? add_entry(container, header, error)
                                  : fail_directory(container, error));
    }
    /* Writers that predate zip64 let the count wrap around. */
    return (uint16_t)count == (uint16_t)directory->count ? 0 : fail_directory(container, error);
}

static int compare_starts(const void *a, const void *b)
{
    const struct member_entry *first = a, *second = b;
    return first->start != second->start ? first->start < second->start ? -1 : 1
                                         : strcmp(first->name, second->name);
}

/* A member may use only the bytes up to the next one. A bomb has thousands share the same bytes. */
static int set_ends(struct container *container, uint64_t directory_start, csvjet_error *error)
{
    struct member_entry *entries = container->entries;
    const size_t count = container->entry_count;
    if (count)
        qsort(entries, count, sizeof *entries, compare_starts);
    for (size_t i = 0; i < count; i++) {
        struct member_entry *entry = &entries[i];
        entry->end = MIN(i + 1 < count ? entry[1].start : UINT64_MAX, directory_start);
        if (entry->start >= entry->end || entry->packed_size > entry->end - entry->start)
            return csvjet_fail_member(container, entry->name, OVERLAP_CAUSE, error);
    }
    return 0;
}

static int read_directory(struct container *container, uint8_t *tail, csvjet_error *error)
{
    const uint64_t size = csvjet_container_size(container);
    const size_t tail_size = (size_t)MIN(size, TAIL_BYTES);
    struct directory directory = {0};
    TRY(read_end_records(container, tail, tail_size, &directory, error));
    if (directory.size > MOST_DIRECTORY_MIB << 20)
        return fail_in(error, CSVJET_ERROR_DATA, container->source.name,
                       "a zip archive's directory may take at most %d MiB", MOST_DIRECTORY_MIB);
    if (directory.start >= size - tail_size) {
        TRY(read_entries(container, &directory, tail + (directory.start - (size - tail_size)),
                         error));
    } else {
        uint8_t *bytes = malloc(directory.size + 1);
        int status =
            bytes ? csvjet_container_read(container, directory.start, bytes, directory.size, error)
                  : fail_memory(error);
        if (!status)
            status = read_entries(container, &directory, bytes, error);
        free(bytes);
        TRY(status);
    }
    return set_ends(container, directory.start, error);
}

static int unpack(struct container *container, const struct unpacking *unpacking,
                  csvjet_error *error)
{
    struct stream *stream;
    int status = csvjet_begin_unpacking(container, unpacking, &stream, error);
    if (!status)
        status = csvjet_copy_append(&container->copy, stream, error);
    csvjet_stream_close(stream);
    return status ? status : csvjet_copy_end(&container->copy, error);
}

int csvjet_list_zip(struct container *container, const struct unpacking *unpacking,
                    csvjet_error *error)
{
    csvjet_zip_member_kind(&container->member_kind);
    if (!is_read_by_position(&container->source) || container->source.compression)
        TRY(unpack(container, unpacking, error));
    uint8_t *tail = malloc(TAIL_BYTES);
    const int status = tail ? read_directory(container, tail, error) : fail_memory(error);
    free(tail);
    return status;
}
