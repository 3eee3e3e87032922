#include "source/decode/zstd/frames.h"

#include "config.h"

#ifdef HAVE_ZSTD
#include <stdatomic.h>

#include "source/decode/parallel/ahead.h"
#include "source/decode/zstd.h"
#include "source/decode/zstd/pipeline.h"
#include "source/decode/zstd/xxh64.h"

enum {
    /* Up to this much text, a frame fits in a piece of libzstd's workers. */
    SMALL_FRAME = 8 << 20,
    LARGEST_WINDOW = 128 << 20,
    LEAD = 2 << 20,         /* two of a load's claims */
    SHORT_TEXT = 256 << 10, /* is over before a thread would pay */
    MARK_BYTES = 4,
    CHECKSUM_BYTES = 4
};

struct frame_header {
    size_t size; /* of the header itself */
    uint64_t window, text_size;
    bool states_size, has_checksum, is_usual;
};

struct zstd_frames {
    struct stream stream; /* the inner one is libzstd's, which reads `input` too */
    struct lookahead *input;
    struct decoding decoding;
    bool is_left_to_libzstd;

    /* `threads` is set last, perhaps while a thread reads ahead. */
    atomic_size_t threads;
    uint64_t memory;

    /* Of the frame under way, if there is a pipeline. */
    struct zstd_pipeline *pipeline;
    bool is_spread;
    struct frame_header header;
    uint64_t text_size;
    struct xxh64 hash;
};

/* Leaves `is_usual` false for anything but a whole header of a frame that needs no dictionary. */
static int read_header(struct lookahead *input, struct frame_header *header, csvjet_error *error)
{
    enum {
        DICTIONARY = 3,
        HAS_CHECKSUM = 4,
        RESERVED = 8,
        SINGLE_SEGMENT = 32 /* the window is the whole text */
    };
    *header = (struct frame_header){0};
    TRY(csvjet_lookahead_fill(input, MARK_BYTES + 1, error));
    if (held_size(input) <= MARK_BYTES || !is_zstd_frame(held_bytes(input)))
        return 0;
    const unsigned flags = held_bytes(input)[MARK_BYTES];
    const bool is_single = flags & SINGLE_SEGMENT;
    const size_t size_bytes = flags >> 6 ? (size_t)1 << (flags >> 6) : is_single;
    header->size = MARK_BYTES + 1 + !is_single + size_bytes;
    TRY(csvjet_lookahead_fill(input, header->size, error));
    if (held_size(input) < header->size || flags & (DICTIONARY | RESERVED))
        return 0;
    const uint8_t *bytes = held_bytes(input);
    header->states_size = size_bytes;
    header->text_size =
        little_endian(bytes + header->size - size_bytes, size_bytes) + (size_bytes == 2 ? 256 : 0);
    /* A window is coded as a power of two, and a number of eighths to add to it. */
    const unsigned window = bytes[MARK_BYTES + 1];
    header->window = is_single ? header->text_size : (uint64_t)(8 + window % 8) << (7 + window / 8);
    header->has_checksum = flags & HAS_CHECKSUM;
    header->is_usual = header->window <= LARGEST_WINDOW;
    return 0;
}

static bool is_small(const struct zstd_frames *self, uint64_t text_size)
{
    return text_size <= SMALL_FRAME && !self->decoding.splits_any_frame;
}

static int start_frame(struct zstd_frames *self, csvjet_error *error)
{
    const struct frame_header *header = &self->header;
    TRY(read_header(self->input, &self->header, error));
    self->is_left_to_libzstd =
        !header->is_usual || (header->states_size && is_small(self, header->text_size));
    if (self->is_left_to_libzstd)
        return 0;
    self->pipeline = csvjet_pipeline_new(self->input, (size_t)header->window,
                                         self->decoding.splits_any_frame ? 0 : LEAD);
    if (!self->pipeline)
        return fail_memory(error);
    self->input->taken += header->size;
    self->is_spread = false;
    self->text_size = 0;
    csvjet_xxh64_start(&self->hash);
    return 0;
}

static int end_frame(struct zstd_frames *self, csvjet_error *error)
{
    if (self->header.has_checksum) {
        TRY(csvjet_lookahead_fill(self->input, CHECKSUM_BYTES, error));
        if (held_size(self->input) < CHECKSUM_BYTES)
            return fail_truncated(error, &self->stream, "zstd");
        if (little_endian(held_bytes(self->input), CHECKSUM_BYTES) !=
            (uint32_t)csvjet_xxh64_result(&self->hash))
            return fail_corrupt(error, &self->stream, "zstd", "its checksum does not match");
        self->input->taken += CHECKSUM_BYTES;
    }
    csvjet_pipeline_free(self->pipeline);
    self->pipeline = NULL;
    self->is_left_to_libzstd = is_small(self, self->text_size);
    return 0;
}

static int read_frame(struct zstd_frames *self, uint8_t *out, size_t size, size_t *count,
                      csvjet_error *error)
{
    const size_t threads = atomic_load(&self->threads);
    if (threads && !self->is_spread &&
        (self->text_size >= SHORT_TEXT || self->decoding.splits_any_frame)) {
        csvjet_pipeline_spread(self->pipeline, threads, self->memory);
        self->is_spread = true;
    }
    TRY(csvjet_pipeline_read(self->pipeline, out, size, count, error));
    self->text_size += *count;
    if (self->header.states_size && (*count ? self->text_size > self->header.text_size
                                            : self->text_size != self->header.text_size))
        return fail_corrupt(error, &self->stream, "zstd", "its size does not match");
    if (self->header.has_checksum)
        csvjet_xxh64_add(&self->hash, out, *count);
    if (self->decoding.piece_text)
        *self->decoding.piece_text += *count;
    return *count ? 0 : end_frame(self, error);
}

static int read_frames(struct stream *stream, uint8_t *out, size_t size, size_t *count,
                       csvjet_error *error)
{
    struct zstd_frames *self = (struct zstd_frames *)stream;
    for (*count = 0; !*count;) {
        if (self->is_left_to_libzstd)
            return stream->inner->read(stream->inner, out, size, count, error);
        TRY(self->pipeline ? read_frame(self, out, size, count, error) : start_frame(self, error));
    }
    return 0;
}

static void spread(struct stream *stream, size_t threads, uint64_t memory)
{
    struct zstd_frames *self = (struct zstd_frames *)stream;
    if (atomic_load(&self->threads))
        return;
    self->memory = memory;
    atomic_store(&self->threads, threads);
}

static void finish(struct stream *stream)
{
    csvjet_pipeline_free(((struct zstd_frames *)stream)->pipeline);
}

int csvjet_zstd_open(struct stream **stream, const struct decoding *decoding, csvjet_error *error)
{
    struct lookahead *input = csvjet_stream_look_ahead(stream);
    if (!input)
        return fail_memory(error);
    TRY(csvjet_decoder_open(stream, &csvjet_zstd_codec, decoding, error));
    TRY(csvjet_stream_read_ahead(stream, error));
    const struct stream methods = {.read = read_frames, .finish = finish, .spread = spread};
    struct zstd_frames *self = csvjet_stream_wrap(stream, sizeof *self, methods);
    if (!self)
        return fail_memory(error);
    self->input = input;
    self->decoding = *decoding;
    return 0;
}
#endif
