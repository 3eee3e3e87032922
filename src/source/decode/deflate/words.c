#include "source/decode/deflate/words.h"

/* The input's next bits, in a register. */
struct bit_buffer {
    const uint8_t *next;
    uint64_t bits;
    unsigned count;
};

/* Fills all 64 bits with no branch, but counts only whole bytes, and so at least 56. The others are
 * loaded again next time. */
ALWAYS_INLINE void refill(struct bit_buffer *buffer)
{
    buffer->bits |= load_bits(buffer->next) << buffer->count;
    buffer->next += (buffer->count ^ 63) / 8;
    buffer->count |= 56;
}

ALWAYS_INLINE void drop(struct bit_buffer *buffer, unsigned count)
{
    buffer->bits >>= count;
    buffer->count -= count;
}

ALWAYS_INLINE unsigned take_in_range(struct bit_buffer *buffer, struct symbol_range range)
{
    const unsigned value = range.least + (unsigned)low_bits(buffer->bits, range.extra_bits);
    drop(buffer, range.extra_bits);
    return value;
}

ALWAYS_INLINE unsigned take_symbol(struct bit_buffer *buffer, const struct huffman_code *code,
                                   unsigned shortest)
{
    const unsigned symbol = decode_symbol(code, buffer->bits, &shortest);
    drop(buffer, shortest);
    return symbol;
}

/* In what follows, `width` is the bytes of a symbol, and a constant. */

ALWAYS_INLINE void put_symbol(uint8_t *out, uint8_t literal, size_t width)
{
    if (width == 1)
        *out = literal;
    else
        memcpy(out, &(uint16_t){literal}, width);
}

/* Reads any distance, and copies a match of any length. */
ALWAYS_INLINE enum word_result finish_match(struct bit_buffer *buffer, const struct word_run *run,
                                            size_t length, uint8_t **out, size_t width)
{
    refill(buffer);
    const unsigned entry = run->tables->distances[low_bits(buffer->bits, DISTANCE_INDEX_BITS)];
    drop(buffer, entry & 15);
    const unsigned symbol =
        entry ? entry >> 4
              : take_symbol(buffer, &run->tables->codes.distances, DISTANCE_INDEX_BITS + 1);
    if (symbol >= DISTANCE_SYMBOLS)
        return WORD_INVALID;
    const size_t distance = take_in_range(buffer, distance_range(symbol));
    if (distance * width > (size_t)(*out - run->text))
        return WORD_TOO_FAR;
    copy_match(*out, distance * width, length * width);
    *out += length * width;
    return WORD_DECODED;
}

/* Decodes a literal, a match or the end of the block, without the table of entries. */
ALWAYS_INLINE enum word_result decode_word(struct bit_buffer *buffer, const struct word_run *run,
                                           unsigned shortest, uint8_t **out, size_t width)
{
    const unsigned symbol = take_symbol(buffer, &run->tables->codes.literals, shortest);
    if (symbol >= LITERAL_SYMBOLS)
        return WORD_INVALID;
    if (symbol > END_OF_BLOCK)
        return finish_match(buffer, run, take_in_range(buffer, length_range(symbol)), out, width);
    if (symbol == END_OF_BLOCK)
        return WORD_ENDS_BLOCK;
    put_symbol(*out, (uint8_t)symbol, width);
    *out += width;
    return WORD_DECODED;
}

ALWAYS_INLINE struct bit_buffer start_buffer(struct bit_input input)
{
    struct bit_buffer buffer = {.next = input.bytes + input.at / 8};
    refill(&buffer);
    drop(&buffer, input.at % 8);
    return buffer;
}

ALWAYS_INLINE size_t position_of(struct bit_buffer buffer, struct bit_input input)
{
    return 8 * (size_t)(buffer.next - input.bytes) - buffer.count;
}

/* In CSV, literals and matches alternate at random, and a branch between them would be mispredicted
 * every few bytes. So each turn does the same: it stores two literals and copies QUICK_MATCH
 * symbols. The entry only says how much of that counts. False, with nothing done, if the entry or
 * its match is not quick. */
ALWAYS_INLINE bool take_turn(struct bit_buffer *buffer, const struct table_entry *entry,
                             const uint8_t *text, uint8_t **out, size_t width)
{
    const size_t bits = entry->bits;
    const size_t length = entry->length,
                 distance = entry->least_distance +
                            (low_bits(buffer->bits, (unsigned)bits) >> entry->word_bits);
    uint8_t *const to = *out + entry->literal_count * width;
    const uint8_t *const from = to - distance * width;
    if (RARELY(distance < length) || (text && RARELY(from < text)))
        return false;
    drop(buffer, (unsigned)bits);
    if (width == 1) {
        memcpy(*out, entry->literals, 2);
    } else {
        put_symbol(*out, entry->literals[0], width);
        put_symbol(*out + width, entry->literals[1], width);
    }
#pragma GCC unroll 2
    for (size_t i = 0; i < QUICK_MATCH * width; i += COPY_BYTES)
        copy_vector(to + i, from + i);
    *out = to + length * width;
    return true;
}

/* `text` is NULL if there is a whole window of it, so that no distance can be too far. */
ALWAYS_INLINE enum word_result decode_words(struct word_run *run, const uint8_t *text,
                                            const uint8_t *out_limit, size_t width)
{
    const struct table_entry *const entries = run->tables->entries;
    const uint8_t *const input_limit = run->input.bytes + run->input_limit;
    uint8_t *out = run->out;
    struct bit_buffer buffer = start_buffer(run->input);
    enum word_result result = WORD_DECODED;
    while (!RARELY(buffer.next >= input_limit) && !RARELY(out >= out_limit)) {
        /* Two turns leave 16 of the 64 bits, so this need not wait for the refill. */
        const struct table_entry *entry = &entries[low_bits(buffer.bits, INDEX_BITS)];
        refill(&buffer);
        if (take_turn(&buffer, entry, text, &out, width)) {
            entry = &entries[low_bits(buffer.bits, INDEX_BITS)];
            if (take_turn(&buffer, entry, text, &out, width))
                continue;
        }
        if (!entry->bits && entry->lone_length) {
            drop(&buffer, entry->word_bits);
            result = finish_match(&buffer, run, entry->lone_length, &out, width);
        } else {
            result = decode_word(&buffer, run, entry->bits ? 1 : entry->word_bits, &out, width);
        }
        if (result)
            break;
    }
    run->input.at = position_of(buffer, run->input);
    run->out = out;
    return result;
}

ALWAYS_INLINE enum word_result decode_bytes_inline(struct word_run *run)
{
    const enum word_result result =
        decode_words(run, run->text, MIN(run->out_limit, run->text + DEFLATE_WINDOW), 1);
    return result || run->out < run->text + DEFLATE_WINDOW
               ? result
               : decode_words(run, NULL, run->out_limit, 1);
}

ALWAYS_INLINE enum word_result decode_markers_inline(struct word_run *run)
{
    return decode_words(run, NULL, run->out_limit, sizeof(uint16_t));
}

DEFINE_FOR_EACH_PROCESSOR(enum word_result, decode_bytes, struct word_run *)
DEFINE_FOR_EACH_PROCESSOR(enum word_result, decode_markers, struct word_run *)

enum word_result csvjet_words_to_symbols(struct word_run *run)
{
    run->input_limit = run->input.end / 8 + 9;
    return decode_markers(run);
}

enum word_result csvjet_words_to_bytes(struct word_run *run)
{
    enum {
        LONGEST_ROUND = 16 /* more than the bytes of input that the loop takes between its checks */
    };
    run->input_limit = MAX(run->input.end / 8, LONGEST_ROUND) - LONGEST_ROUND;
    enum word_result result = decode_bytes(run);
    /* Near the end of the input, a word counts only if it turns out to have been all there. */
    while (!result && run->out < run->out_limit) {
        struct bit_buffer buffer = start_buffer(run->input);
        uint8_t *out = run->out;
        result = decode_word(&buffer, run, 1, &out, 1);
        if (position_of(buffer, run->input) > run->input.end)
            return WORD_DECODED;
        run->input.at = position_of(buffer, run->input);
        run->out = out;
    }
    return result;
}
