#include "source/decode/deflate/markers.h"

enum {
    COPY_SYMBOLS = COPY_BYTES / sizeof(uint16_t),
    /* The most that one turn of the loop writes. */
    OUTPUT_MARGIN = 2 + LONGEST_MATCH + COPY_SYMBOLS
};

/* The input's next bits, in a register. */
struct bit_buffer {
    const uint8_t *next;
    uint64_t bits;
    /* Only its low six bits are the count. Whole entries are subtracted from it, to save masking
     * them, and their other fields fall into the bits above. */
    uint32_t count;
};

/* Tops it up to at least 56 bits, with no branch. Bits above the count are loaded again next time.
 */
ALWAYS_INLINE void refill(struct bit_buffer *buffer)
{
    buffer->bits |= load_bits(buffer->next) << (buffer->count & 63);
    buffer->next += ~buffer->count >> 3 & 7;
    buffer->count |= 56;
}

ALWAYS_INLINE void drop(struct bit_buffer *buffer, uint32_t entry)
{
    buffer->bits >>= entry & 63;
    buffer->count -= entry;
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

ALWAYS_INLINE void copy_symbols(uint16_t *out, size_t distance, size_t length)
{
    copy_match((uint8_t *)out, distance * sizeof *out, length * sizeof *out);
}

ALWAYS_INLINE size_t take_distance(struct bit_buffer *buffer, uint32_t entry)
{
    const size_t extra = (size_t)(low_bits(buffer->bits, entry & 0xff) >> (entry >> 8 & 63));
    drop(buffer, entry);
    return extra + (size_t)(IDLE_DISTANCE - (ptrdiff_t)((int32_t)entry >> 16));
}

/* Reads any distance, and copies a match of any length. False if the distance is not valid. */
ALWAYS_INLINE bool finish_match(struct bit_buffer *buffer, const struct block_tables *tables,
                                size_t length, uint16_t **out)
{
    refill(buffer);
    const uint32_t entry = tables->distances[low_bits(buffer->bits, DISTANCE_INDEX_BITS)];
    size_t distance;
    if (entry & IS_UNUSUAL) {
        const unsigned symbol =
            take_symbol(buffer, &tables->codes.distances, DISTANCE_INDEX_BITS + 1);
        if (symbol >= DISTANCE_SYMBOLS)
            return false;
        distance = take_in_range(buffer, distance_range(symbol));
    } else {
        distance = take_distance(buffer, entry);
    }
    copy_symbols(*out, distance, length);
    *out += length;
    return true;
}

/* In CSV, literals and matches alternate at random, and a branch between them would be mispredicted
 * every few bytes. So each turn does the same: it stores two literals, looks up a distance and
 * copies QUICK_MATCH symbols. The entry only says how much of that counts. */
ALWAYS_INLINE enum block_result decode_words_inline(struct marker_decoder *self)
{
    const struct block_tables *tables = &self->tables;
    const uint8_t *const input_limit = self->input.bytes + self->input.end / 8 + 8;
    const uint16_t *const output_limit = self->out_end - OUTPUT_MARGIN;
    uint16_t *out = self->out;
    struct bit_buffer buffer = {.next = self->input.bytes + self->input.at / 8};
    refill(&buffer);
    drop(&buffer, self->input.at % 8);
    for (;;) {
        /* A turn leaves at least 22 of the 56 bits, so this need not wait for the refill. */
        const uint32_t entry = tables->literals[low_bits(buffer.bits, LITERAL_INDEX_BITS)];
        if (RARELY(buffer.next > input_limit))
            return BLOCK_INVALID;
        if (RARELY(out > output_limit))
            return BLOCK_TOO_LARGE;
        refill(&buffer);
        if (RARELY(entry & IS_UNUSUAL)) {
            const unsigned symbol = take_symbol(&buffer, &tables->codes.literals, entry >> 8);
            if (symbol == END_OF_BLOCK)
                break;
            if (symbol < END_OF_BLOCK)
                *out++ = (uint16_t)symbol;
            else if (symbol >= LITERAL_SYMBOLS ||
                     !finish_match(&buffer, tables, take_in_range(&buffer, length_range(symbol)),
                                   &out))
                return BLOCK_INVALID;
            continue;
        }
        drop(&buffer, entry);
        out[0] = entry >> 16 & 0xff;
        out[1] = (uint16_t)(entry >> 24);
        out += entry >> 8 & 3;

        /* A mask, since compilers turn a condition here into a branch. */
        const uint32_t length = entry >> 10 & 63, has_match = (uint32_t)(-(int32_t)length >> 31),
                       match = tables->distances[low_bits(buffer.bits, DISTANCE_INDEX_BITS)] &
                               has_match;
        if (RARELY(match & IS_UNUSUAL)) {
            if (!finish_match(&buffer, tables, length, &out))
                return BLOCK_INVALID;
            continue;
        }
        const size_t distance = take_distance(&buffer, match);
        if (RARELY(distance < length)) {
            copy_symbols(out, distance, length);
        } else {
            const uint16_t *from = out - distance;
#pragma GCC unroll 4
            for (size_t i = 0; i < QUICK_MATCH; i += COPY_SYMBOLS)
                copy_vector((uint8_t *)(out + i), (const uint8_t *)(from + i));
        }
        out += length;
    }
    self->input.at = 8 * (size_t)(buffer.next - self->input.bytes) - (buffer.count & 63);
    self->out = out;
    return BLOCK_DECODED;
}

DEFINE_FOR_EACH_PROCESSOR(enum block_result, decode_words, struct marker_decoder *)

static enum block_result copy_stored_block(struct marker_decoder *self)
{
    struct bit_input *input = &self->input;
    input->at += -input->at % 8;
    const size_t size = take_bits(input, 16), complement = take_bits(input, 16);
    if (size + complement != 0xffff || input->at + 8 * size > input->end)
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

static bool prepare_tables(struct marker_decoder *self, unsigned type)
{
    if (type == FIXED_BLOCK && self->has_fixed_tables)
        return true;
    self->has_fixed_tables = type == FIXED_BLOCK;
    if (type == FIXED_BLOCK)
        csvjet_fixed_codes(&self->tables.codes);
    else if (type != DYNAMIC_BLOCK || !csvjet_read_codes(&self->input, &self->tables.codes))
        return false;
    csvjet_build_tables(&self->tables);
    return true;
}

enum block_result csvjet_markers_decode_block(struct marker_decoder *self)
{
    const bool is_last = take_bits(&self->input, 1);
    const unsigned type = take_bits(&self->input, 2);
    const enum block_result result = type == STORED_BLOCK         ? copy_stored_block(self)
                                     : prepare_tables(self, type) ? decode_words(self)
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
    self->has_fixed_tables = false;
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
