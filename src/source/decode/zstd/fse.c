#include "source/decode/zstd/fse.h"

/* A number from 0 to `most`. The smaller ones take a bit fewer, as far as the range leaves room. */
static unsigned take_up_to(struct bit_input *input, unsigned most)
{
    const unsigned bits = highest_bit(most), short_values = (2u << bits) - 1 - most,
                   value = take_bits(input, bits);
    return value >= short_values && take_bits(input, 1) ? value + (1u << bits) - short_values
                                                        : value;
}

bool csvjet_fse_read(struct block_part *part, unsigned most_accuracy, unsigned most_symbols,
                     struct fse_distribution *distribution)
{
    struct bit_input input = {part->at, 0, 8 * (size_t)(part->end - part->at)};
    const unsigned accuracy = 5 + take_bits(&input, 4);
    if (accuracy > most_accuracy)
        return false;
    *distribution = (struct fse_distribution){.accuracy = (int16_t)accuracy};
    unsigned symbol = 0;
    for (unsigned left = 1u << accuracy; left;) {
        if (symbol >= most_symbols || input.at > input.end)
            return false;
        const int states = (int)take_up_to(&input, left + 1) - 1;
        distribution->states[symbol++] = (int16_t)states;
        left -= states < 0 ? 1 : (unsigned)states;
        /* An absent symbol is followed by a count of further ones, of which 3 means "and more". */
        for (unsigned absent = states ? 0 : 3; absent == 3 && symbol < most_symbols;
             symbol += absent)
            absent = take_bits(&input, 2);
    }
    distribution->symbol_count = (int16_t)symbol;
    part->at += (input.at + 7) / 8;
    return input.at <= input.end;
}

void csvjet_fse_build(const struct fse_distribution *distribution, struct fse_state *table)
{
    const unsigned accuracy = (unsigned)distribution->accuracy, size = 1u << accuracy,
                   stride = size / 2 + size / 8 + 3;
    unsigned first_rare = size, next_rank[FSE_MOST_SYMBOLS];
    for (int symbol = 0; symbol < distribution->symbol_count; symbol++) {
        const int states = distribution->states[symbol];
        next_rank[symbol] = states < 0 ? 1 : (unsigned)states;
        if (states < 0)
            table[--first_rare].symbol = (uint8_t)symbol;
    }
    unsigned at = 0;
    for (int symbol = 0; symbol < distribution->symbol_count; symbol++)
        for (int i = 0; i < distribution->states[symbol]; i++) {
            table[at].symbol = (uint8_t)symbol;
            do
                at = (at + stride) & (size - 1);
            while (at >= first_rare);
        }
    /* A symbol's n states share out the whole table as their successors. They are ranked from n to
     * 2n - 1, and each takes the bits that bring its rank to between `size` and twice that. */
    for (unsigned i = 0; i < size; i++) {
        const unsigned rank = next_rank[table[i].symbol]++, bits = accuracy - highest_bit(rank);
        table[i].bits = (uint8_t)bits;
        table[i].base = (uint16_t)((rank << bits) - size);
    }
}
