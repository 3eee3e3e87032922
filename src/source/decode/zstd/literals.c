#include "source/decode/zstd/literals.h"

enum {
    /* A code's first byte is the size of its compressed weights, or from here on counts plain ones.
     */
    FIRST_PLAIN_WEIGHTS = 128,
    WEIGHT_ACCURACY = 6,
    MOST_WEIGHTS = 255, /* the last literal's is implied */
    STREAMS = 4,
    STREAM_SIZES_BYTES = 2 * (STREAMS - 1),
    WORDS_PER_PEEK = PEEKED_BITS / LONGEST_LITERAL_WORD
};

static bool take_code(struct block_part *data, struct literal_code *code)
{
    const size_t first = *data->at,
                 size = 1 + (first < FIRST_PLAIN_WEIGHTS ? first
                                                         : (first - FIRST_PLAIN_WEIGHTS) / 2 + 1);
    if (size > (size_t)(data->end - data->at))
        return false;
    *code = (struct literal_code){.size = (uint8_t)size};
    memcpy(code->bytes, data->at, size);
    data->at += size;
    return true;
}

bool csvjet_find_literals(struct block_part *block, struct literal_code *code,
                          struct literal_section *section)
{
    enum {
        NEW_CODE = 2, /* the types below are the first two forms */
        SAME_CODE
    };
    struct bit_input header = {.bytes = block->at};
    const unsigned type = take_bits(&header, 2);
    size_t size;
    if (type < NEW_CODE) {
        section->form = (enum literal_form)type;
        section->count = take_bits(&header, !take_bits(&header, 1)  ? 5
                                            : take_bits(&header, 1) ? 20
                                                                    : 12);
        size = type == PLAIN_LITERALS ? section->count : 1;
    } else {
        const unsigned format = take_bits(&header, 2), bits = 6 + 4 * MAX(format, 1);
        section->form = format ? FOUR_HUFFMAN_STREAMS : ONE_HUFFMAN_STREAM;
        section->count = take_bits(&header, bits);
        size = take_bits(&header, bits);
    }
    if (header.at / 8 + size > (size_t)(block->end - block->at))
        return false;
    section->data.at = block->at + header.at / 8;
    section->data.end = block->at = section->data.at + size;
    return type == NEW_CODE ? take_code(&section->data, code) : type != SAME_CODE || code->size;
}

/* Two states take turns, until one needs more bits than there are. Returns 0 if it is not valid. */
static size_t decode_weights(const struct literal_code *code, uint8_t *weights)
{
    uint8_t padded[sizeof code->bytes + 2 * (size_t)BLOCK_PADDING] = {0};
    memcpy(padded + BLOCK_PADDING, code->bytes, code->size);
    struct block_part part = {padded + BLOCK_PADDING + 1, padded + BLOCK_PADDING + code->size};
    struct fse_distribution distribution;
    struct fse_state table[1 << WEIGHT_ACCURACY];
    struct backward_bits input;
    if (!csvjet_fse_read(&part, WEIGHT_ACCURACY, LONGEST_LITERAL_WORD + 1, &distribution) ||
        !start_backward(&input, part) || input.left < 2 * (ptrdiff_t)distribution.accuracy)
        return 0;
    csvjet_fse_build(&distribution, table);
    struct fse_state states[2];
    for (size_t i = 0; i < 2; i++)
        states[i] = table[take_backward(&input, (unsigned)distribution.accuracy)];
    for (size_t count = 0; count < MOST_WEIGHTS; count++) {
        struct fse_state *state = &states[count % 2];
        weights[count] = state->symbol;
        if (input.left < 0)
            return count + 1;
        *state = table[state->base + take_backward(&input, state->bits)];
    }
    return 0;
}

static size_t read_weights(const struct literal_code *code, uint8_t *weights)
{
    if (code->bytes[0] < FIRST_PLAIN_WEIGHTS)
        return decode_weights(code, weights);
    const size_t count = (size_t)code->bytes[0] - FIRST_PLAIN_WEIGHTS + 1;
    for (size_t i = 0; i < count; i++)
        weights[i] = code->bytes[1 + i / 2] >> (i % 2 ? 0 : 4) & 15;
    return count;
}

/* A literal of weight w > 0 has a share of 2^(w-1) of all words, and the shares add up to a power
 * of two. Words are given out from the lowest weight up. */
static bool build_table(const struct literal_code *code, uint16_t *entries)
{
    uint8_t weights[MOST_WEIGHTS + 1];
    size_t count = read_weights(code, weights);
    uint32_t total = 0, shares[16] = {0};
    for (size_t i = 0; i < count; i++)
        total += 1u << weights[i] >> 1;
    if (!total || total >= 1 << LONGEST_LITERAL_WORD)
        return false;
    const unsigned longest = highest_bit(total) + 1, rest = (1u << longest) - total,
                   scale = LONGEST_LITERAL_WORD - longest;
    weights[count++] = (uint8_t)(highest_bit(rest) + 1);
    for (size_t i = 0; i < count; i++)
        shares[weights[i]] += 1u << weights[i] >> 1;
    if (rest & (rest - 1) || !shares[1])
        return false;

    uint16_t *next[LONGEST_LITERAL_WORD + 1] = {entries};
    for (unsigned weight = 1; weight <= longest; weight++)
        next[weight] = next[weight - 1] + (shares[weight - 1] << scale);
    for (size_t literal = 0; literal < count; literal++) {
        const unsigned weight = weights[literal];
        for (size_t i = (size_t)1 << weight >> 1 << scale; i; i--)
            *next[weight]++ = (uint16_t)((longest + 1 - weight) | literal << 8);
    }
    return true;
}

struct huffman_work {
    const uint16_t *entries;
    const uint8_t *bytes; /* the streams count their bits from here */
    size_t stream_count;
    struct huffman_stream {
        ptrdiff_t at, end; /* in bits, going down */
        uint8_t *out, *out_end;
    } streams[STREAMS];
};

/* Each look-up waits for the one before it in its stream, so the four streams take turns. This
 * leaves the last few literals of each. */
ALWAYS_INLINE void decode_abreast(struct huffman_work *work)
{
    const uint16_t *const entries = work->entries;
    struct huffman_stream *streams = work->streams;
    const size_t spacing = (size_t)(streams[1].out - streams[0].out);
    uint8_t *out = streams[0].out;
    size_t rounds =
        (size_t)(streams[STREAMS - 1].out_end - streams[STREAMS - 1].out) / WORDS_PER_PEEK;
    for (; rounds && (streams[0].at | streams[1].at | streams[2].at | streams[3].at) >= 0;
         rounds--) {
        /* A set bit below the peeked ones moves up as they are used, and so counts them. */
        uint64_t bits[STREAMS];
#pragma GCC unroll 4
        for (size_t i = 0; i < STREAMS; i++)
            bits[i] = peek_backward((struct backward_bits){work->bytes, streams[i].at}) | 1;
#pragma GCC unroll 5
        for (size_t word = 0; word < WORDS_PER_PEEK; word++, out++)
#pragma GCC unroll 4
            for (size_t i = 0; i < STREAMS; i++) {
                const unsigned entry = entries[bits[i] >> (64 - LONGEST_LITERAL_WORD)];
                bits[i] <<= entry & 63;
                out[i * spacing] = (uint8_t)(entry >> 8);
            }
#pragma GCC unroll 4
        for (size_t i = 0; i < STREAMS; i++)
            streams[i].at -= __builtin_ctzll(bits[i]);
    }
    for (size_t i = 0; i < STREAMS; i++)
        streams[i].out = out + i * spacing;
}

ALWAYS_INLINE bool decode_streams_inline(struct huffman_work *work)
{
    if (work->stream_count == STREAMS)
        decode_abreast(work);
    for (size_t i = 0; i < work->stream_count; i++) {
        struct huffman_stream stream = work->streams[i];
        for (; stream.out < stream.out_end && stream.at > stream.end; stream.out++) {
            const uint64_t bits = peek_backward((struct backward_bits){work->bytes, stream.at});
            const unsigned entry = work->entries[bits >> (64 - LONGEST_LITERAL_WORD)];
            stream.at -= entry & 63;
            *stream.out = (uint8_t)(entry >> 8);
        }
        if (stream.out != stream.out_end || stream.at != stream.end)
            return false;
    }
    return true;
}

DEFINE_FOR_EACH_PROCESSOR(bool, decode_streams, struct huffman_work *)

/* Four streams start with the sizes of the first three, and each has a quarter of the literals. */
static bool find_streams(const struct literal_section *section, uint8_t *out,
                         struct huffman_work *work)
{
    const size_t count = section->form == FOUR_HUFFMAN_STREAMS ? STREAMS : 1,
                 share = (section->count + count - 1) / count,
                 size = (size_t)(section->data.end - section->data.at);
    if (count == STREAMS && section->count < STREAM_SIZES_BYTES)
        return false;
    work->bytes = section->data.at;
    work->stream_count = count;
    for (size_t i = 0, begin = 2 * (count - 1); i < count; i++) {
        const size_t end = i + 1 < count ? begin + little_endian(work->bytes + 2 * i, 2) : size;
        struct backward_bits input;
        if (end > size || begin > size ||
            !start_backward(&input, (struct block_part){work->bytes + begin, work->bytes + end}))
            return false;
        work->streams[i] =
            (struct huffman_stream){8 * (ptrdiff_t)begin + input.left, 8 * (ptrdiff_t)begin,
                                    out + i * share, out + MIN((i + 1) * share, section->count)};
        begin = end;
    }
    return true;
}

const uint8_t *csvjet_decode_literals(const struct literal_section *section,
                                      const struct literal_code *code, struct literal_table *table,
                                      uint8_t *out)
{
    if (section->form == PLAIN_LITERALS)
        return section->data.at;
    if (section->form == ONE_LITERAL_REPEATED)
        return memset(out, *section->data.at, section->count);
    if (memcmp(&table->code, code, sizeof *code) != 0) {
        if (!build_table(code, table->entries))
            return NULL;
        table->code = *code;
    }
    struct huffman_work work = {.entries = table->entries};
    return find_streams(section, out, &work) && decode_streams(&work) ? out : NULL;
}
