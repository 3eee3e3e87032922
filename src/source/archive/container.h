/* An archive as the code for its format sees it: its bytes, and the list of its entries. */
#ifndef CSVJET_SOURCE_ARCHIVE_CONTAINER_H
#define CSVJET_SOURCE_ARCHIVE_CONTAINER_H

#include "source/archive/archive.h"
#include "source/archive/shelf.h"

enum entry_type {
    ENTRY_FILE,
    ENTRY_SPECIAL, /* a symbolic link, a FIFO or a device */
    ENTRY_HARD_LINK,
    ENTRY_SPARSE,
    ENTRY_ENCRYPTED
};

struct member_entry {
    char *name; /* relative, with no segment that is empty, "." or ".." */
    enum entry_type type;
    uint64_t start, end;  /* in the container's bytes; in a zip, these include a header */
    uint64_t size;        /* of the plain bytes */
    uint64_t packed_size; /* this and the rest are a zip's */
    uint64_t name_hash;   /* of the name as the directory stores it */
    uint32_t crc;
    uint16_t method, flags, name_length;
};

struct container {
    struct source source;
    struct shelved_copy copy; /* once it is begun, it is read in place of the source */
    size_t users;
    struct source_kind member_kind;

    /* Only until the members are chosen. */
    struct member_entry *entries;
    size_t entry_count, entry_capacity, name_bytes;
};

/* A member's source has this as its `state`. */
struct member {
    struct container *container;
    struct member_entry entry; /* without its name */
    uint64_t data_start;
};

/* ---- container.c ---- */

/* Appends a zeroed entry, whose name is the tidy form of `name`. */
int csvjet_add_entry(struct container *container, const char *name, size_t length,
                     struct member_entry **entry, csvjet_error *error);
void csvjet_drop_entries(struct container *container);
void csvjet_container_release(struct container *container);

uint64_t csvjet_container_size(const struct container *container);
int csvjet_container_read(const struct container *container, uint64_t offset, void *out,
                          size_t size, csvjet_error *error);

/* The bytes from `begin` to `end`, as the innermost of a new stream. */
int csvjet_container_stream(const struct container *container, uint64_t begin, uint64_t end,
                            const char *name, struct stream **stream, csvjet_error *error);

/* The whole source in sequence, decompressed, for filling the container's copy, which this begins.
 * The stream is the caller's to close, even after a failure. */
int csvjet_begin_unpacking(struct container *container, const struct unpacking *unpacking,
                           struct stream **stream, csvjet_error *error);

/* Whether a member of this name can be among those that the source's `pick` selects. */
bool csvjet_may_be_picked(const struct container *container, const char *name);

/* Fails with a message about the member `name`, which has no source yet. */
int csvjet_fail_member(const struct container *container, const char *name, const char *cause,
                       csvjet_error *error);

/* ---- The formats. Each lists the entries, and sets how members are read in `member_kind`. ---- */

int csvjet_list_zip(struct container *container, const struct unpacking *unpacking,
                    csvjet_error *error);
int csvjet_list_tar(struct container *container, const struct unpacking *unpacking,
                    csvjet_error *error);

#endif
