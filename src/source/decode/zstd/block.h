/* A block of a zstd frame goes through three steps. Outlining reads only its headers, and takes the
 * blocks in order, since each may reuse the codes of an earlier one. Decoding, which is most of the
 * work, needs nothing from any other block. window.h has the last step. */
#ifndef CSVJET_SOURCE_DECODE_ZSTD_BLOCK_H
#define CSVJET_SOURCE_DECODE_ZSTD_BLOCK_H

#include "source/decode/zstd/literals.h"
#include "source/decode/zstd/sequences.h"

enum {
    BLOCK_HEADER_BYTES = 3,
    LARGEST_BLOCK = 128 << 10 /* as text, and as input */
};

static inline size_t largest_block(size_t window)
{
    return MIN(window, LARGEST_BLOCK);
}

struct block_header {
    bool is_last;
    enum {
        RAW_BLOCK,
        RUN_BLOCK, /* one byte, `size` times */
        COMPRESSED_BLOCK,
        RESERVED_BLOCK
    } type;
    size_t size, input_size;
};

static inline struct block_header read_block_header(const uint8_t *bytes)
{
    const size_t fields = (size_t)little_endian(bytes, BLOCK_HEADER_BYTES);
    struct block_header header = {fields & 1, fields >> 1 & 3, fields >> 3, fields >> 3};
    if (header.type == RUN_BLOCK)
        header.input_size = 1;
    return header;
}

/* Starts as {0} in each frame. */
struct zstd_codes {
    struct literal_code literals;
    struct sequence_codes sequences;
};

struct zstd_block {
    /* Set by outlining. */

    struct zstd_codes codes;
    struct literal_section literal_section;
    struct block_part sequence_data;

    /* Set by decoding. */
    const uint8_t *literals;
    struct sequence_list sequences;
    size_t text_size;

    struct literal_table literal_table;
    struct sequence_tables sequence_tables;
    uint8_t input[BLOCK_PADDING + LARGEST_BLOCK + BLOCK_PADDING];
    uint8_t literal_memory[LARGEST_BLOCK + COPY_BYTES];
    uint64_t words[LARGEST_BLOCK / SHORTEST_MATCH + WORDS_AT_ONCE];
};

/* Serves for any number of blocks in turn, and is freed by `free`. NULL if memory ran out. */
struct zstd_block *csvjet_zstd_block_new(void);

/* Each returns what is wrong with the block, or NULL. */

/* Copies the block's input, whose size is at most `largest_block`, and brings `codes` up to date.
 */
const char *csvjet_zstd_outline(struct zstd_block *block, struct block_header header,
                                const uint8_t *input, size_t window, struct zstd_codes *codes);
const char *csvjet_zstd_decode(struct zstd_block *block);

#endif
