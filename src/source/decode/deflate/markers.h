/* Inflating before the window is known. The text is made of 16-bit symbols: one below 256 is that
 * byte, and FIRST_MARKER + i is a marker, which stands for byte i of the unknown window. The output
 * starts with a window's worth of markers, so matches copy them as they would copy any text. */
#ifndef CSVJET_SOURCE_DECODE_DEFLATE_MARKERS_H
#define CSVJET_SOURCE_DECODE_DEFLATE_MARKERS_H

#include "source/decode/deflate/tables.h"
#include "source/decode/inflater.h"

enum {
    FIRST_MARKER = 256,
    SYMBOL_VALUES = FIRST_MARKER + DEFLATE_WINDOW
};

struct marker_decoder {
    struct bit_input input;
    uint16_t *out, *out_end;

    struct block_tables tables;
};

enum block_result {
    BLOCK_DECODED,
    LAST_BLOCK_DECODED,
    BLOCK_INVALID, /* or it runs past the end of the input */
    BLOCK_TOO_LARGE
};

/* Writes the first markers at `symbols`, which has room for `capacity` in all. */
void csvjet_markers_start(struct marker_decoder *decoder, struct bit_input input, uint16_t *symbols,
                          size_t capacity);

/* Unless the block is decoded, the input and the output are left anywhere. */
enum block_result csvjet_markers_decode_block(struct marker_decoder *decoder);

/* Turns symbols into bytes by a table of SYMBOL_VALUES. `out` may be where the symbols are, or
 * anywhere before them. */
void csvjet_markers_resolve(const uint16_t *symbols, size_t count, const uint8_t *table,
                            uint8_t *out);

#endif
