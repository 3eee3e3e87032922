/* Finite State Entropy, the code of zstd's sequences and Huffman weights (RFC 8878, 4.1), and the
 * backward bit streams that it shares with the Huffman code. */
#ifndef CSVJET_SOURCE_DECODE_ZSTD_FSE_H
#define CSVJET_SOURCE_DECODE_ZSTD_FSE_H

#include "source/decode/bits.h"

enum {
    FSE_MOST_SYMBOLS = 53,
    FSE_MOST_ACCURACY = 9,
    /* Readable bytes on each side of a block, so that its loops check their bounds less often. */
    BLOCK_PADDING = 64
};

/* A part of a block, and so followed and preceded by BLOCK_PADDING. */
struct block_part {
    const uint8_t *at, *end;
};

/* How many of the 2^accuracy states each symbol has. -1 stands for a rare symbol's single one. */
struct fse_distribution {
    int16_t accuracy, symbol_count;
    int16_t states[FSE_MOST_SYMBOLS];
};

/* Reads one from the start of `part`, and moves past it. False if it is not valid. */
bool csvjet_fse_read(struct block_part *part, unsigned most_accuracy, unsigned most_symbols,
                     struct fse_distribution *distribution);

/* A state stands for `symbol`. The next is `base` plus the number in the next `bits` of input. */
struct fse_state {
    uint8_t symbol, bits;
    uint16_t base;
};

void csvjet_fse_build(const struct fse_distribution *distribution, struct fse_state *table);

/* A stream that is read from the highest bit of its last byte down. */
struct backward_bits {
    const uint8_t *bytes;
    ptrdiff_t left; /* below zero once more bits were taken than it has */
};

/* False unless the last byte has the set bit that marks where the stream starts. */
static inline bool start_backward(struct backward_bits *input, struct block_part part)
{
    if (part.at >= part.end || !part.end[-1])
        return false;
    *input =
        (struct backward_bits){part.at, 8 * (part.end - 1 - part.at) + highest_bit(part.end[-1])};
    return true;
}

enum {
    PEEKED_BITS = 56
};

/* The next PEEKED_BITS or more, from the highest bit of the result down. */
ALWAYS_INLINE uint64_t peek_backward(struct backward_bits input)
{
    const ptrdiff_t next = input.left - 1;
    return load_bits(input.bytes + (next >> 3) - 7) << (~next & 7);
}

ALWAYS_INLINE uint64_t take_backward(struct backward_bits *input, unsigned count)
{
    const uint64_t bits = peek_backward(*input) >> 1 >> (63 - count);
    input->left -= count;
    return bits;
}

#endif
