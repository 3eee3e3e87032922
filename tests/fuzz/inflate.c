/* Any bytes as deflate blocks, after a window of text. The decoder with markers must take exactly
 * the blocks that zlib takes, and give the same text. So must the stream, whether it inflates
 * serially or searches for blocks. */
#include "config.h"

#include <stdlib.h>

#include "source/decode/deflate/markers.h"
#include "source/decode/parallel/piece.h"
#include "tests/decode/trial.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#ifdef HAVE_ZLIB
enum {
    STORED_HEADER_BYTES = 5,
    PREFACE_BYTES = STORED_HEADER_BYTES + DEFLATE_WINDOW,
    MOST_SYMBOLS_OUT = DEFLATE_WINDOW + 100000
};

/* The window is a stored block. Its bytes differ enough that a wrong distance would show. */
static struct text after_window(const uint8_t *data, size_t size)
{
    static uint8_t preface[PREFACE_BYTES] = {0, 0x00, 0x80, 0xff, 0x7f};
    static struct rng rng;
    if (!rng.state)
        for (size_t i = STORED_HEADER_BYTES; i < PREFACE_BYTES; i++)
            preface[i] = (uint8_t)random_bits(&rng);
    struct text packed = {0};
    csvjet_text_append(&packed, preface, sizeof preface);
    csvjet_text_append(&packed, data, size);
    return packed;
}

/* False if the text is too long to try. */
static bool check_markers(const uint8_t *data, size_t size, struct outcome wanted)
{
    static uint16_t symbols[MOST_SYMBOLS_OUT];
    static uint8_t table[SYMBOL_VALUES];
    static struct marker_decoder decoder;
    uint8_t *input = calloc(1, size + INPUT_PADDING);
    memcpy(input, data, size);
    csvjet_markers_start(&decoder, (struct bit_input){input, 0, 8 * size}, symbols,
                         COUNT_OF(symbols));
    uint16_t *const first = decoder.out;
    size_t count = 0;
    enum block_result result;
    do {
        result = csvjet_markers_decode_block(&decoder);
        if (result == BLOCK_DECODED || result == LAST_BLOCK_DECODED)
            count = (size_t)(decoder.out - first);
    } while (result == BLOCK_DECODED);
    free(input);

    for (unsigned byte = 0; byte < FIRST_MARKER; byte++)
        table[byte] = (uint8_t)byte;
    memcpy(table + FIRST_MARKER, wanted.text.data, DEFLATE_WINDOW);
    csvjet_markers_resolve(first, count, table, (uint8_t *)first);
    const size_t wanted_size = wanted.text.size - DEFLATE_WINDOW;
    REQUIRE(count <= wanted_size && memcmp(first, wanted.text.data + DEFLATE_WINDOW, count) == 0);
    REQUIRE(result != LAST_BLOCK_DECODED || (!wanted.status && count == wanted_size));
    REQUIRE(result != BLOCK_INVALID || wanted.status);
    return result != BLOCK_TOO_LARGE;
}

static void check_stream(struct text packed, struct outcome wanted, size_t threads)
{
    struct trial trial = {.codec = &csvjet_gzip_codec,

                          .decoding = {.is_zipped = true, .piece_input = 64},
                          .threads = threads,
                          .pauses = threads > 1 ? 2 : 0,
                          .memory = 1 << 20,
                          .largest_input = packed.size % 2 ? 1 << 20 : 200,
                          .largest_read = 1 << 14};
    csvjet_checksum_add(&trial.decoding.stated, (uint8_t *)wanted.text.data, wanted.text.size);
    struct outcome got = run_trial(trial, packed);
    REQUIRE(got.status == wanted.status && is_same_text(got.text, wanted.text));
    csvjet_text_free(&got.text);
}
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
#ifdef HAVE_ZLIB
    struct text packed = after_window(data, size);
    struct outcome wanted = run_zlib(packed, true);
    /* Threads are slow to start, so only some inputs get them. */
    if (check_markers(data, size, wanted))
        check_stream(packed, wanted, size % 64 ? 1 : 2);
    csvjet_text_free(&wanted.text);
    csvjet_text_free(&packed);
#else
    (void)data, (void)size;
#endif
    return 0;
}
