#include "source/decode/deflate/markers.h"

#include "source/decode/deflate/words.h"

static enum block_result decode_coded_block(struct marker_decoder *self)
{
    struct word_run run = {.tables = &self->tables,
                           .input = self->input,
                           .text = (const uint8_t *)(self->out - DEFLATE_WINDOW),
                           .out = (uint8_t *)self->out,
                           .out_limit = (const uint8_t *)(self->out_end - OUTPUT_MARGIN)};
    const enum word_result result = csvjet_words_to_symbols(&run);
    self->input = run.input;
    self->out = (uint16_t *)run.out;
    return result == WORD_ENDS_BLOCK             ? BLOCK_DECODED
           : !result && run.out >= run.out_limit ? BLOCK_TOO_LARGE
                                                 : BLOCK_INVALID;
}

static enum block_result copy_stored_block(struct marker_decoder *self)
{
    struct bit_input *input = &self->input;
    size_t size;
    if (!take_stored_size(input, &size) || input->at + 8 * size > input->end)
        return BLOCK_INVALID;
    if (size > (size_t)(self->out_end - self->out))
        return BLOCK_TOO_LARGE;
    const uint8_t *bytes = input->bytes + input->at / 8;
    for (size_t i = 0; i < size; i++)
        self->out[i] = bytes[i];
    self->out += size;
    input->at += 8 * size;
    return BLOCK_DECODED;
}

enum block_result csvjet_markers_decode_block(struct marker_decoder *self)
{
    const bool is_last = take_bits(&self->input, 1);
    const unsigned type = take_bits(&self->input, 2);
    const enum block_result result = type == STORED_BLOCK ? copy_stored_block(self)
                                     : csvjet_prepare_tables(&self->tables, &self->input, type)
                                         ? decode_coded_block(self)
                                         : BLOCK_INVALID;
    if (result != BLOCK_DECODED)
        return result;
    return self->input.at > self->input.end ? BLOCK_INVALID
           : is_last                        ? LAST_BLOCK_DECODED
                                            : BLOCK_DECODED;
}

void csvjet_markers_start(struct marker_decoder *self, struct bit_input input, uint16_t *symbols,
                          size_t capacity)
{
    for (size_t i = 0; i < DEFLATE_WINDOW; i++)
        symbols[i] = (uint16_t)(FIRST_MARKER + i);
    self->input = input;
    self->out = symbols + DEFLATE_WINDOW;
    self->out_end = symbols + capacity;
    self->tables.are_fixed = false;
}

void csvjet_markers_resolve(const uint16_t *symbols, size_t count, const uint8_t *table,
                            uint8_t *out)
{
    /* In CSV most symbols stay markers, so there is no gain in looking for stretches without any.
     * Loads and stores set the pace, and each here serves two symbols. */
    const size_t paired = count - count % 2;
#pragma GCC unroll 8
    for (size_t i = 0; i < paired; i += 2) {
        uint32_t pair;
        memcpy(&pair, symbols + i, sizeof pair);
        const uint16_t bytes = (uint16_t)(table[pair & 0xffff] | table[pair >> 16] << 8);
        memcpy(out + i, &bytes, sizeof bytes);
    }
    if (paired < count)
        out[paired] = table[symbols[paired]];
}
