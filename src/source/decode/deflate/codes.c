#include "source/decode/deflate/codes.h"

enum {
    /* The lengths of the two codes' words are themselves coded, with these symbols. */
    LENGTH_SYMBOLS = 19,
    REPEAT_LAST = 16,
    FEW_ZEROS = 17,
    LONGEST_LENGTH_CODE = 7
};

/* Returns the share of all words of LONGEST_CODE bits that the code leaves unused, which is 0 for a
 * complete code, and negative if there are too many words. */
static int build_code(const uint8_t *lengths, size_t count, struct huffman_code *code)
{
    memset(code->count_of_length, 0, sizeof code->count_of_length);
    /* Text leaves most symbols unused, and each count of one would wait for the one before. */
    uint16_t used[MOST_SYMBOLS];
    size_t used_count = 0;
    for (size_t symbol = 0; symbol < count; symbol++) {
        used[used_count] = (uint16_t)symbol;
        used_count += lengths[symbol] != 0;
    }
    for (size_t i = 0; i < used_count; i++)
        code->count_of_length[lengths[used[i]]]++;
    uint16_t next_index[LONGEST_CODE + 1];
    unsigned word = 0, index = 0;
    for (unsigned length = 1; length <= LONGEST_CODE; length++) {
        word <<= 1;
        code->first_word[length] = (uint16_t)word;
        code->first_index[length] = next_index[length] = (uint16_t)index;
        word += code->count_of_length[length];
        index += code->count_of_length[length];
    }
    code->first_index[LONGEST_CODE + 1] = (uint16_t)index;
    for (size_t i = 0; i < used_count; i++)
        code->symbols[next_index[lengths[used[i]]]++] = used[i];
    return (1 << LONGEST_CODE) - (int)word;
}

/* A block's codes must be complete, unless they have no word at all or one word of one bit. */
static bool build_block_code(const uint8_t *lengths, size_t count, struct huffman_code *code)
{
    const int unused = build_code(lengths, count, code);
    return !unused ||
           (unused > 0 && code->first_index[LONGEST_CODE + 1] == code->count_of_length[1]);
}

void csvjet_fixed_codes(struct block_codes *codes)
{
    uint8_t lengths[MOST_SYMBOLS];
    for (unsigned symbol = 0; symbol < MOST_SYMBOLS; symbol++)
        lengths[symbol] = symbol < 144 ? 8 : symbol < 256 ? 9 : symbol < 280 ? 7 : 8;
    build_code(lengths, MOST_SYMBOLS, &codes->literals);
    memset(lengths, 5, 32);
    build_code(lengths, 32, &codes->distances);
}

/* Each entry is a symbol times 8, plus the length of its word. */
static bool read_length_code(struct bit_input *input, uint8_t table[1 << LONGEST_LENGTH_CODE])
{
    static const uint8_t order[LENGTH_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                  11, 4,  12, 3, 13, 2, 14, 1, 15};
    uint8_t lengths[LENGTH_SYMBOLS] = {0};
    for (unsigned i = 0, count = 4 + take_bits(input, 4); i < count; i++)
        lengths[order[i]] = (uint8_t)take_bits(input, 3);
    struct huffman_code code;
    if (build_code(lengths, LENGTH_SYMBOLS, &code) != 0)
        return false;
    for (unsigned length = 1; length <= LONGEST_LENGTH_CODE; length++)
        for (unsigned rank = 0; rank < code.count_of_length[length]; rank++) {
            const unsigned symbol = code.symbols[code.first_index[length] + rank];
            for (unsigned i = reverse_word(code.first_word[length] + rank, length);
                 i < 1 << LONGEST_LENGTH_CODE; i += 1 << length)
                table[i] = (uint8_t)(symbol << 3 | length);
        }
    return true;
}

bool csvjet_read_codes(struct bit_input *input, struct block_codes *codes)
{
    const unsigned literals = END_OF_BLOCK + 1 + take_bits(input, 5),
                   distances = 1 + take_bits(input, 5), total = literals + distances;
    uint8_t table[1 << LONGEST_LENGTH_CODE] = {0},
                       lengths[LITERAL_SYMBOLS + DISTANCE_SYMBOLS] = {0};
    if (literals > LITERAL_SYMBOLS || distances > DISTANCE_SYMBOLS ||
        !read_length_code(input, table))
        return false;

    /* Most of the search's false candidates have too many words for two codes after a few lengths.
     */
    int unused = 2 << LONGEST_CODE;
    for (unsigned filled = 0; filled < total;) {
        if (input->at > input->end || unused < 0)
            return false;
        const unsigned entry = table[low_bits(peek_bits(input), LONGEST_LENGTH_CODE)],
                       symbol = entry >> 3;
        input->at += entry & 7;
        if (symbol < REPEAT_LAST) {
            lengths[filled++] = (uint8_t)symbol;
            unused -= symbol ? 1 << (LONGEST_CODE - symbol) : 0;
            continue;
        }
        const unsigned count = symbol == REPEAT_LAST ? 3 + take_bits(input, 2)
                               : symbol == FEW_ZEROS ? 3 + take_bits(input, 3)
                                                     : 11 + take_bits(input, 7);
        if (count > total - filled || (symbol == REPEAT_LAST && !filled))
            return false;
        if (symbol == REPEAT_LAST)
            memset(lengths + filled, lengths[filled - 1], count);
        filled += count;
    }
    return input->at <= input->end && lengths[END_OF_BLOCK] &&
           build_block_code(lengths, literals, &codes->literals) &&
           build_block_code(lengths + literals, distances, &codes->distances);
}
