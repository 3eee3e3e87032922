#include "trial.h"

#include "config.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef HAVE_ZLIB
#define ZLIB_CONST
#include <zlib.h>
#endif
#ifdef HAVE_ZSTD
#include <zstd.h>

#include "source/decode/zstd/frames.h"
#endif

uint64_t trial_case;

void trial_fail(const char *file, int line, const char *what)
{
    fprintf(stderr, "%s:%d: case %" PRIu64 " fails: %s\n", file, line, trial_case, what);
    abort();
}

struct memory_stream {
    struct stream stream;
    struct trial trial;
    struct text bytes;
    size_t at;
    struct rng rng;
};

static int read_memory(struct stream *stream, uint8_t *out, size_t size, size_t *count,
                       csvjet_error *error)
{
    struct memory_stream *self = (struct memory_stream *)stream;
    struct trial *trial = &self->trial;
    if (trial->fails_at && self->at == trial->fails_at) {
        if (!trial->is_only_cancelled)
            return fail(error, CSVJET_ERROR_IO, "the disk failed");
        trial->fails_at = 0;
        return fail_cancelled(error);
    }
    const size_t wanted = random_between(&self->rng, 1, (uint32_t)trial->largest_input),
                 end = trial->fails_at ? trial->fails_at : self->bytes.size;
    *count = MIN(MIN(size, wanted), end - self->at);
    memcpy(out, text_string(&self->bytes) + self->at, *count);
    self->at += *count;
    return 0;
}

static struct stream *open_trial(struct trial trial, struct text packed)
{
    struct stream *stream = NULL;
    struct memory_stream *input = csvjet_stream_wrap(
        &stream, sizeof *input, (struct stream){.read = read_memory, .name = "input"});
    REQUIRE(input);
    input->trial = trial;
    input->bytes = packed;
    input->rng.state = ~trial.seed;
#ifdef HAVE_ZSTD
    if (trial.decoding.splits_any_frame) {
        REQUIRE(!csvjet_zstd_open(&stream, &trial.decoding, NULL));
        return stream;
    }
#endif
    if (trial.codec)
        REQUIRE(!csvjet_decoder_open(&stream, trial.codec, &trial.decoding, NULL));
    else
        REQUIRE(!csvjet_stream_decompress(&stream, csvjet_compression_of((uint8_t *)packed.data),
                                          NULL));
    return stream;
}

struct outcome run_trial(struct trial trial, struct text packed)
{
    struct outcome outcome = {0};
    struct rng rng = {trial.seed};
    trial.decoding.piece_text = &outcome.from_pieces;
    struct stream *stream = open_trial(trial, packed);
    unsigned pauses = trial.pauses;
    for (bool is_spread = false; !trial.stops_after || outcome.text.size < trial.stops_after;) {
        if (!is_spread && outcome.text.size >= trial.spread_after) {
            csvjet_stream_spread(stream, trial.threads, trial.memory);
            is_spread = true;
        }
        if (is_spread && pauses && one_in(&rng, 2)) {
            nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
            pauses--;
        }
        size_t size = random_between(&rng, 1, (uint32_t)trial.largest_read), count = 0;
        uint8_t *out = (uint8_t *)csvjet_text_reserve(&outcome.text, size);
        REQUIRE(out);
        outcome.status = stream->read(stream, out, size, &count, &outcome.error);
        if (outcome.status == CSVJET_ERROR_CANCELLED)
            continue;
        if (outcome.status || !count)
            break;
        REQUIRE(count <= size);
        outcome.text.size += count;
    }
    csvjet_stream_close(stream);
    return outcome;
}

#ifdef HAVE_ZLIB
struct outcome run_zlib(struct text packed, bool is_bare)
{
    enum {
        GZIP_WRAPPER = 16,
        STEP = 64 << 10
    };
    struct outcome outcome = {0};
    z_stream zlib = {.next_in = (const Bytef *)packed.data, .avail_in = (uInt)packed.size};
    REQUIRE(inflateInit2(&zlib, is_bare ? -MAX_WBITS : MAX_WBITS + GZIP_WRAPPER) == Z_OK);
    int result = is_bare ? Z_OK : Z_STREAM_END;
    while (result == Z_OK || (result == Z_STREAM_END && !is_bare)) {
        if (result == Z_STREAM_END) {
            for (; zlib.avail_in && !*zlib.next_in; zlib.avail_in--)
                zlib.next_in++;
            if (!zlib.avail_in)
                break;
            inflateReset(&zlib);
        }
        zlib.next_out = (Bytef *)csvjet_text_reserve(&outcome.text, STEP);
        zlib.avail_out = STEP;
        result = inflate(&zlib, Z_NO_FLUSH);
        outcome.text.size += STEP - zlib.avail_out;
    }
    inflateEnd(&zlib);
    outcome.status = result == Z_STREAM_END ? 0 : CSVJET_ERROR_DATA;
    return outcome;
}
#endif

#ifdef HAVE_ZSTD
struct outcome run_libzstd(struct text packed, size_t most)
{
    enum {
        STEP = 4 << 10 /* is too little for the one-call path, which checks less */
    };
    struct outcome outcome = {0};
    ZSTD_DCtx *context = ZSTD_createDCtx();
    ZSTD_inBuffer input = {packed.data, packed.size, 0};
    size_t result = 0;
    for (bool is_full = false; (input.pos < input.size || (is_full && result)) &&
                               !ZSTD_isError(result) && outcome.text.size <= most;) {
        ZSTD_outBuffer output = {csvjet_text_reserve(&outcome.text, STEP), STEP, 0};
        result = ZSTD_decompressStream(context, &output, &input);
        outcome.text.size += output.pos;
        is_full = output.pos == STEP;
    }
    ZSTD_freeDCtx(context);
    outcome.status = result ? CSVJET_ERROR_DATA : 0;
    return outcome;
}

static void set(ZSTD_CCtx *context, ZSTD_cParameter parameter, uint32_t value)
{
    REQUIRE(!ZSTD_isError(ZSTD_CCtx_setParameter(context, parameter, (int)value)));
}

static void vary(struct rng *rng, ZSTD_CCtx *context, size_t text_size)
{
    /* The top levels are slow, and their tables would take longer still to clear. */
    set(context, ZSTD_c_compressionLevel, random_below(rng, text_size < 60000 ? 28 : 12) - 5);
    set(context, ZSTD_c_hashLog, 14);
    set(context, ZSTD_c_chainLog, 14);
    set(context, ZSTD_c_windowLog, random_between(rng, 10, one_in(rng, 8) ? 22 : 18));
    if (one_in(rng, 3))
        set(context, ZSTD_c_minMatch, random_between(rng, 3, 7));
    if (one_in(rng, 8))
        set(context, ZSTD_c_enableLongDistanceMatching, 1);
}

void compress_zstd(struct rng *rng, struct text *packed, struct text text, bool is_varied)
{
    static const uint32_t stretches[] = {40, 1000, 30000, 1 << 30, 1 << 30};
    ZSTD_CCtx *context = ZSTD_createCCtx();
    set(context, ZSTD_c_compressionLevel, 1);
    set(context, ZSTD_c_checksumFlag, 1);
    if (is_varied)
        vary(rng, context, text.size);
    if (one_in(rng, 2))
        ZSTD_CCtx_setPledgedSrcSize(context, text.size);
    const uint32_t stretch =
        is_varied ? stretches[random_between(rng, text.size > 20000, 4)] : 1 << 30;
    ZSTD_inBuffer input = {text_string(&text), 0, 0};
    for (bool is_end = false; !is_end;) {
        const size_t size = random_between(rng, stretch / 8, stretch);
        is_end = input.size == text.size;
        input.size = MIN(input.size + size, text.size);
        const size_t room = 2 * size < text.size ? 2 * size + 100 : 2 * text.size + 100;
        ZSTD_outBuffer output = {csvjet_text_reserve(packed, room), room, 0};
        REQUIRE(
            !ZSTD_compressStream2(context, &output, &input, is_end ? ZSTD_e_end : ZSTD_e_flush));
        packed->size += output.pos;
    }
    ZSTD_freeCCtx(context);
}
#endif
