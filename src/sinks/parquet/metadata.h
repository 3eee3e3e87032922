/* The Thrift structs that describe pages, row groups and the file. */
#ifndef CSVJET_SINKS_PARQUET_METADATA_H
#define CSVJET_SINKS_PARQUET_METADATA_H

#include "sinks/parquet/chunk.h"

enum {
    PAGE_HEADER_MAX = 48
};

/* `count` is of a dictionary's entries, or else of rows. */
void metadata_put_page_header(struct buffer *out, enum page_kind kind, size_t count,
                              size_t uncompressed_size, size_t compressed_size);

/* What the footer will say of the row groups so far. */
struct footer {
    const struct column *columns;
    size_t column_count;
    struct buffer groups;
    size_t group_count;
    uint64_t rows;
};

/* The pages of `chunks`, one chunk to a column, lie in the file in order from `offset`. */
void metadata_add_group(struct footer *footer, const struct chunk *chunks, uint64_t offset);

void metadata_put_footer(struct buffer *out, const struct footer *footer);

#endif
