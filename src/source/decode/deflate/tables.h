/* Tables that decode the usual words of a block in one look-up each. */
#ifndef CSVJET_SOURCE_DECODE_DEFLATE_TABLES_H
#define CSVJET_SOURCE_DECODE_DEFLATE_TABLES_H

#include "source/decode/deflate/codes.h"

enum {
    /* Larger tables would be pushed out of the first-level cache by the window. */
    INDEX_BITS = 11,
    DISTANCE_INDEX_BITS = 9,
    QUICK_MATCH = 32, /* the longest match that a quick entry holds */
    NOT_QUICK = 255,
    LONGEST_MATCH = 258,
    MOST_LENGTH_EXTRA_BITS = 5,
    /* The distance of an entry that has only literals. It points at text that is in the cache but
     * was not just written. */
    IDLE_DISTANCE = 1024
};

/* Each look-up has to wait for the one before, so an entry holds all that its index spells out: one
 * or two literals, a whole match, or a literal and then a match. Only a distance's extra bits may
 * lie beyond the index. */
struct table_entry {
    uint8_t bits;      /* of input in all */
    uint8_t word_bits; /* those before the extra ones */
    uint8_t literal_count, length;
    union {
        uint8_t literals[2];
        uint16_t lone_length;
    };
    uint16_t least_distance;
};

/* An entry that is not quick takes no bits, and so has a distance of 0. With a length of NOT_QUICK,
 * it fails the check for a match that overlaps itself, and needs none of its own. It stands for the
 * length of a match alone, in `word_bits`, if `lone_length` is set. Otherwise no word that is
 * shorter than `word_bits` fits. */
struct block_tables {
    struct table_entry entries[1 << INDEX_BITS];
    /* A symbol times 16 plus the length of its word, or 0 if that is longer than the index. */
    uint16_t distances[1 << DISTANCE_INDEX_BITS];
    struct block_codes codes; /* for the words that neither table has */
    bool are_fixed;           /* starts as false */
};

/* A symbol stands for `least` plus the number in the `extra_bits` after its word. */
struct symbol_range {
    unsigned least, extra_bits;
};

static inline struct symbol_range length_range(unsigned symbol)
{
    const unsigned code = symbol - END_OF_BLOCK - 1, extra_bits = code < 8 ? 0 : code / 4 - 1;
    if (symbol == LITERAL_SYMBOLS - 1)
        return (struct symbol_range){LONGEST_MATCH, 0};
    return (struct symbol_range){3 + (code < 8 ? code : (4 + code % 4) << extra_bits), extra_bits};
}

static inline struct symbol_range distance_range(unsigned symbol)
{
    const unsigned extra_bits = symbol < 4 ? 0 : symbol / 2 - 1;
    return (struct symbol_range){1 + (symbol < 4 ? symbol : (2 + symbol % 2) << extra_bits),
                                 extra_bits};
}

/* Reads what follows the first three bits of a block that is not stored, and fills the tables.
 * False if it is not valid, or runs past the end of the input. */
bool csvjet_prepare_tables(struct block_tables *tables, struct bit_input *input, unsigned type);

#endif
