/* Holds what must be unpacked before it can be read: compressed tars, and archives on pipes. All of
 * a load's archives share some memory and then its spool, so that a thousand take no more memory or
 * descriptors than one. */
#ifndef CSVJET_SOURCE_ARCHIVE_SHELF_H
#define CSVJET_SOURCE_ARCHIVE_SHELF_H

#include "source/source.h"

/* The unpacked bytes of one archive. Threads may fill several copies at once, so each lies in the
 * spool in blocks. Starts as {0}. */
struct shelved_copy {
    struct source_commons *commons; /* NULL until it is begun */
    uint64_t size;
    struct kept_bytes *blocks;
    size_t block_count, block_capacity;
    uint8_t *open_block;
};

int csvjet_copy_begin(struct shelved_copy *copy, struct source_commons *commons,
                      csvjet_error *error);

/* Appends the rest of the stream, within spool-limit. */
int csvjet_copy_append(struct shelved_copy *copy, struct stream *stream, csvjet_error *error);

/* After this, any thread may read the copy. */
int csvjet_copy_end(struct shelved_copy *copy, csvjet_error *error);
int csvjet_copy_read(const struct shelved_copy *copy, uint64_t offset, uint8_t *out, size_t size,
                     csvjet_error *error);
void csvjet_copy_free(struct shelved_copy *copy);

#endif
