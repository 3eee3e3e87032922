/* The inner loop of inflating: the words of a coded block become text. */
#ifndef CSVJET_SOURCE_DECODE_DEFLATE_WORDS_H
#define CSVJET_SOURCE_DECODE_DEFLATE_WORDS_H

#include "source/decode/deflate/tables.h"

enum {
    /* The symbols that may be written from `out_limit` on. */
    OUTPUT_MARGIN = 1 + QUICK_MATCH + LONGEST_MATCH + COPY_BYTES
};

struct word_run {
    const struct block_tables *tables;
    struct bit_input input;
    size_t input_limit;  /* in bytes; the calls set it */
    const uint8_t *text; /* the first that a match may copy */
    uint8_t *out;        /* has a window's worth of memory before it */
    const uint8_t *out_limit;
};

enum word_result {
    WORD_DECODED, /* and the input or the room has run out */
    WORD_ENDS_BLOCK,
    WORD_INVALID,
    WORD_TOO_FAR
};

/* Stops before a word that is not whole, so that it can go on once there is more input. */
enum word_result csvjet_words_to_bytes(struct word_run *run);

/* Writes 16-bit symbols, and may read on past the end of the input before it stops. */
enum word_result csvjet_words_to_symbols(struct word_run *run);

#endif
