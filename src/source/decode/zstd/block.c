#include "source/decode/zstd/block.h"

#include <stdlib.h>

static const char invalid_literals[] = "invalid literals",
                  invalid_sequences[] = "invalid sequences",
                  too_much_text[] = "a block has too much text";

struct zstd_block *csvjet_zstd_block_new(void)
{
    struct zstd_block *block = malloc(sizeof *block); /* too large to clear for each small file */
    if (block)
        memset(block, 0, offsetof(struct zstd_block, input) + BLOCK_PADDING);
    return block;
}

const char *csvjet_zstd_outline(struct zstd_block *block, struct block_header header,
                                const uint8_t *input, size_t window, struct zstd_codes *codes)
{
    uint8_t *copy = memcpy(block->input + BLOCK_PADDING, input, header.input_size);
    memset(copy + header.input_size, 0, BLOCK_PADDING);
    struct block_part rest = {copy, copy + header.input_size};
    block->sequences = (struct sequence_list){.words = block->words, .reach = window};
    if (header.type != COMPRESSED_BLOCK) {
        block->literal_section = (struct literal_section){
            header.type == RAW_BLOCK ? PLAIN_LITERALS : ONE_LITERAL_REPEATED, header.size, rest};
        return NULL;
    }
    if (!csvjet_find_literals(&rest, &codes->literals, &block->literal_section))
        return invalid_literals;
    if (!csvjet_find_sequences(&rest, &codes->sequences, &block->sequences.count))
        return invalid_sequences;
    block->sequences.literal_count = block->literal_section.count;
    block->codes = *codes;
    block->sequence_data = rest;
    return block->literal_section.count + SHORTEST_MATCH * block->sequences.count >
                   largest_block(window)
               ? too_much_text
               : NULL;
}

const char *csvjet_zstd_decode(struct zstd_block *block)
{
    const size_t literal_count = block->literal_section.count;
    block->literals = csvjet_decode_literals(&block->literal_section, &block->codes.literals,
                                             &block->literal_table, block->literal_memory);
    if (!block->literals)
        return invalid_literals;
    if (!csvjet_decode_sequences(block->sequence_data, &block->codes.sequences,
                                 &block->sequence_tables, &block->sequences))
        return invalid_sequences;
    if (literal_count + block->sequences.match_total >
        largest_block((size_t)block->sequences.reach))
        return too_much_text;
    block->text_size = literal_count + (size_t)block->sequences.match_total;
    return NULL;
}
