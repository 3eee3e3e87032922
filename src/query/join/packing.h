/* A block of rows as bytes that hold no address, so that they can lie in memory or in a file.
 * Integers are stored as differences from the block's first, in as few bytes as the largest needs,
 * since fresh memory costs more than the packing does. */
#ifndef CSVJET_QUERY_JOIN_PACKING_H
#define CSVJET_QUERY_JOIN_PACKING_H

#include "query/expr/vectors.h"

/* Appends at most MOST_BLOCK_ROWS rows to `out`, as a multiple of 8 bytes. Adds the size of their
 * text to `*text_size`, and ORs each column's marks into `marks`. False if memory ran out. */
bool csvjet_pack_block(struct text *out, const struct vectors *block, uint64_t *text_size,
                       uint8_t *marks);

/* Where unpacked rows go. Each block moves `row` and `text` on. */
struct unpacking {
    const struct type *types;
    size_t count;
    const struct vector *columns; /* `marks` may be NULL for a column that has none */
    const bool *is_wanted;        /* by column, or NULL for all */
    size_t row;
    uint8_t *text; /* if NULL, text is not copied, and points into the packed bytes */
};

/* Unpacks all the blocks in `packed`, which is aligned to 8 bytes. */
void csvjet_unpack_blocks(struct unpacking *to, struct cursor packed);

#endif
