/* What the code for a zip's directory and for its members shares. The layout of the records is that
 * of PKWARE's APPNOTE.TXT, section 4.3; all numbers are little-endian. */
#ifndef CSVJET_SOURCE_ARCHIVE_ZIP_H
#define CSVJET_SOURCE_ARCHIVE_ZIP_H

#include "source/archive/container.h"

enum {
    LOCAL_HEADER_BYTES = 30,
    ZIP64_FIELD = 1, /* the id of the extra field that holds 64-bit sizes */

    FLAG_ENCRYPTED = 1 << 0,
    FLAG_SIZES_FOLLOW = 1 << 3, /* the data, so the local header lacks them */
    FLAG_UTF8 = 1 << 11
};

#define LOCAL_SIGNATURE "PK\3\4"
#define OVERLAP_CAUSE "the archive is corrupt: this member overlaps the next, or the directory"

static inline uint64_t zip_number(const uint8_t *bytes, size_t size)
{
    uint64_t number = 0;
    while (size--)
        number = number << 8 | bytes[size];
    return number;
}

/* zip_cut.c: for an archive that has no end record. */
int csvjet_fail_cut_zip(const struct container *container, csvjet_error *error);

/* zip_member.c: sets the functions that read a member. */
void csvjet_zip_member_kind(struct source_kind *kind);

/* zip_member.c: for comparing the two copies of a name, whose slashes may lean either way. */
uint64_t csvjet_zip_name_hash(const uint8_t *name, size_t length);

#endif
