/* The literals of a zstd block, and their Huffman code (RFC 8878, 3.1.1.3.1 and 4.2). */
#ifndef CSVJET_SOURCE_DECODE_ZSTD_LITERALS_H
#define CSVJET_SOURCE_DECODE_ZSTD_LITERALS_H

#include "source/decode/zstd/fse.h"

enum {
    LONGEST_LITERAL_WORD = 11
};

/* A code as a block describes it. Later blocks may use it again. */
struct literal_code {
    uint8_t size; /* 0 if there is none yet */
    uint8_t bytes[128];
};

struct literal_section {
    enum literal_form {
        PLAIN_LITERALS,
        ONE_LITERAL_REPEATED,
        ONE_HUFFMAN_STREAM,
        FOUR_HUFFMAN_STREAMS
    } form;
    size_t count;
    struct block_part data;
};

/* Reads the section's header from the start of `block`, and moves past the section. Replaces `code`
 * if the section has a new one. False if it is not valid. */
bool csvjet_find_literals(struct block_part *block, struct literal_code *code,
                          struct literal_section *section);

/* Starts as {0}, and is rebuilt only when the code changes. */
struct literal_table {
    struct literal_code code;
    uint16_t entries[1 << LONGEST_LITERAL_WORD]; /* a word's length, and above that its literal */
};

/* Returns the literals, which are in `out` unless they were plain. NULL if they are not valid. */
const uint8_t *csvjet_decode_literals(const struct literal_section *section,
                                      const struct literal_code *code, struct literal_table *table,
                                      uint8_t *out);

#endif
