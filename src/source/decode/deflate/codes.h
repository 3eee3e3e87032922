/* The Huffman codes of a deflate block (RFC 1951). This accepts no header that zlib refuses. */
#ifndef CSVJET_SOURCE_DECODE_DEFLATE_CODES_H
#define CSVJET_SOURCE_DECODE_DEFLATE_CODES_H

#include "source/decode/bits.h"

enum {
    DEFLATE_WINDOW = 32 << 10, /* the farthest that a match reaches back */
    LONGEST_CODE = 15,
    END_OF_BLOCK = 256, /* symbols below it are literals, and those above it lengths */
    LITERAL_SYMBOLS = 286,
    DISTANCE_SYMBOLS = 30,
    MOST_SYMBOLS = 288, /* the fixed code has two that must not be used */
    BAD_SYMBOL = MOST_SYMBOLS
};

enum block_type {
    STORED_BLOCK,
    FIXED_BLOCK,
    DYNAMIC_BLOCK
};

/* A canonical code: shorter words come first, and those of one length are in their symbols' order.
 */
struct huffman_code {
    uint16_t count_of_length[LONGEST_CODE + 1];
    /* For the words of each length: the first, and where their symbols start. */
    uint16_t first_word[LONGEST_CODE + 1], first_index[LONGEST_CODE + 2];
    uint16_t symbols[MOST_SYMBOLS];
};

struct block_codes {
    struct huffman_code literals, distances;
};

/* Words are numbered from their first bit down, but lie in the input from their first bit up. */
static inline unsigned reverse_word(unsigned word, unsigned length)
{
    word = (word & 0x5555) << 1 | (word >> 1 & 0x5555);
    word = (word & 0x3333) << 2 | (word >> 2 & 0x3333);
    word = (word & 0x0f0f) << 4 | (word >> 4 & 0x0f0f);
    return (unsigned)__builtin_bswap16((uint16_t)word) >> (16 - length);
}

/* The symbol whose word starts `bits`, or BAD_SYMBOL. `*length` is the least that the word's length
 * can be, and is set to what it is. */
static inline unsigned decode_symbol(const struct huffman_code *code, uint64_t bits,
                                     unsigned *length)
{
    const unsigned longest = reverse_word((unsigned)bits, LONGEST_CODE);
    for (; *length <= LONGEST_CODE; ++*length) {
        const unsigned rank = (longest >> (LONGEST_CODE - *length)) - code->first_word[*length];
        if (rank < code->count_of_length[*length])
            return code->symbols[code->first_index[*length] + rank];
    }
    return BAD_SYMBOL;
}

/* Reads what follows the first three bits of a stored block. False if it is not valid. */
static inline bool take_stored_size(struct bit_input *input, size_t *size)
{
    input->at += -input->at % 8;
    *size = take_bits(input, 16);
    return *size + take_bits(input, 16) == 0xffff;
}

void csvjet_fixed_codes(struct block_codes *codes);

/* Reads what follows the first three bits of a dynamic block. False if it is not valid. */
bool csvjet_read_codes(struct bit_input *input, struct block_codes *codes);

#endif
