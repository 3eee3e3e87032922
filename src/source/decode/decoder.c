/* The codec decodes serially, on the reader's thread. Once the stream is spread, workers decode
 * pieces further on. Whenever the codec arrives exactly at the start of one, it is suspended, and
 * the text comes from pieces for as long as each starts where the last one ended. */
#include "source/decode/decoder.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "source/decode/parallel/workers.h"

enum {
    INPUT_BYTES = 64 << 10,
    /* Reads start small, for a look at the top of a file, and grow with the text that is asked for.
     */
    FIRST_INPUT_BYTES = 1 << 10,
    SHORT_INPUT = 128 << 10 /* is over before threads would pay */
};

const char csvjet_no_memory[] = "out of memory";
const char csvjet_zstd_window_too_large[] =
    "the zstd data needs a window above 128 MiB; pipe it through zstd -dc --long=31";

struct decoder {
    struct stream stream;
    const struct codec *codec;
    struct decoding decoding;
    void *state;
    const char *fault; /* reported once the bytes before it are out */
    /* The input: in `buffer`, or in the ring once there is one. */
    uint8_t *buffer;
    const uint8_t *in, *in_end;
    uint64_t position; /* of `in_end`, as the ring counts once there is one */
    bool input_ended;

    atomic_bool is_spread; /* set after `budget`, perhaps while a thread reads ahead */
    struct piece_budget budget;
    bool lacks_ring, lacks_workers; /* they could not start */
    struct ring *ring;
    struct workers *workers;

    bool is_suspended;
    struct cut cut; /* where the last piece ended */
    bool has_piece; /* whose `text` is being read */
    struct piece_text text[2];
    uint8_t *window;       /* the last text, for the formats that need it */
    uint64_t window_total; /* all that has passed through it */
};

static const char *format_of(const struct decoder *self)
{
    return self->decoding.is_zipped ? "zip" : self->codec->name;
}

static int report_fault(struct decoder *self, csvjet_error *error)
{
    if (self->fault == csvjet_no_memory)
        return fail_memory(error);
    if (self->fault == csvjet_zstd_window_too_large)
        return fail_in(error, CSVJET_ERROR_DATA, self->stream.name, "%s", self->fault);
    return fail_corrupt(error, &self->stream, format_of(self), self->fault);
}

/* Starts the ring, and then the workers, when each is due. Without them it is only slower. Most
 * files are one member, so a search for members waits until the first has ended. */
static void start_threads(struct decoder *self)
{
    const struct piece_codec *pieces = self->codec->pieces;
    if (!atomic_load(&self->is_spread) || self->lacks_ring || self->lacks_workers || self->workers)
        return;
    if (!self->ring) {
        if (self->position < SHORT_INPUT && !self->decoding.piece_input)
            return;
        self->ring = csvjet_ring_start(self->stream.inner, self->budget.ring);
        self->lacks_ring = !self->ring;
        self->position = 0;
    }
    if (!self->ring ||
        !(self->budget.cuts_within_members || pieces->has_ended_a_member(self->state)))
        return;
    self->window = pieces->link ? calloc(1, DEFLATE_WINDOW) : NULL;
    if (self->window || !pieces->link)
        self->workers = csvjet_workers_start(self->codec, &self->decoding, self->budget, self->ring,
                                             self->position);
    self->lacks_workers = !self->workers;
}

/* Takes the text of the first piece in place of decoding it, if that is sure to be the same. */
static bool adopt(struct decoder *self, const struct piece *piece, struct cut start)
{
    const struct piece_codec *codec = self->codec->pieces;
    if (!(self->is_suspended ? is_same_cut(self->cut, start) : codec->is_at(self->state, start)))
        return false;
    if (!start.starts_member && self->window_total < DEFLATE_WINDOW)
        return false;
    csvjet_workers_await(self->workers, self->window);
    if (is_same_cut(piece->end, start) || (codec->adopt && !codec->adopt(self->state, piece)))
        return false;
    self->is_suspended = true;
    self->cut = piece->end;
    self->position = bytes_before(piece->end);
    memcpy(self->text, piece->text, sizeof self->text);
    if (self->decoding.piece_text)
        *self->decoding.piece_text += self->text[0].size + self->text[1].size;
    return true;
}

static size_t read_piece(struct decoder *self, uint8_t *out, size_t size)
{
    struct piece_text *text = &self->text[!self->text[0].size];
    size = MIN(size, text->size);
    if (size) {
        memcpy(out, text->bytes, size);
        text->bytes += size;
        text->size -= size;
    }
    self->has_piece = self->text[0].size || self->text[1].size;
    if (!self->has_piece)
        csvjet_workers_pop(self->workers);
    return size;
}

/* Finds either a piece or more input for the codec. */
static int refill_from_ring(struct decoder *self, csvjet_error *error)
{
    /* The last byte may hold the first bits of a piece. */
    csvjet_ring_release(self->ring, self->position - (self->position > 0));
    uint64_t limit =
        self->position + (self->decoding.piece_input ? self->decoding.piece_input : INPUT_BYTES);
    struct cut start;
    const struct piece *piece =
        self->workers ? csvjet_workers_reach(self->workers, self->position, &limit, &start) : NULL;
    if (piece) {
        self->has_piece = adopt(self, piece, start);
        if (!self->has_piece)
            csvjet_workers_pop(self->workers);
        return 0;
    }
    const struct piece_codec *codec = self->codec->pieces;
    const uint64_t from = self->is_suspended ? self->cut.bit / 8 : self->position;
    const uint8_t *bytes;
    size_t count;
    TRY(csvjet_ring_wait(self->ring, from, &bytes, &count, error));
    if (self->is_suspended && codec->resume)
        codec->resume(self->state, self->cut, self->window);
    self->is_suspended = false;
    self->position = MIN(from + count, limit);
    self->in = bytes;
    self->in_end = bytes + (self->position - from);
    self->input_ended = !count;
    return 0;
}

static int refill(struct decoder *self, size_t text_wanted, csvjet_error *error)
{
    start_threads(self);
    if (self->ring)
        return refill_from_ring(self, error);
    struct stream *inner = self->stream.inner;
    size_t count;
    const size_t wanted =
        (size_t)MIN(MAX(self->position, FIRST_INPUT_BYTES) + text_wanted / 2, INPUT_BYTES);
    TRY(inner->read(inner, self->buffer, wanted, &count, error));
    self->in = self->buffer;
    self->in_end = self->buffer + count;
    self->position += count;
    self->input_ended = !count;
    return 0;
}

static size_t step(struct decoder *self, uint8_t *out, size_t size)
{
    struct flow flow = {self->in, self->in_end, out, out + size};
    self->fault = self->codec->step(self->state, &flow);
    self->in = flow.in;
    return (size_t)(flow.out - out);
}

static int read_decoded(struct stream *stream, uint8_t *out, size_t size, size_t *count,
                        csvjet_error *error)
{
    struct decoder *self = (struct decoder *)stream;
    for (*count = 0; !self->fault;) {
        if (self->has_piece)
            *count = read_piece(self, out, size);
        else if (!self->is_suspended)
            *count = step(self, out, size);
        if (*count && self->window) {
            slide_window(self->window, out, *count);
            self->window_total += *count;
        }
        if (*count)
            return 0;
        if (self->fault)
            break;
        if (self->input_ended)
            return self->codec->may_end(self->state)
                       ? 0
                       : fail_truncated(error, stream, format_of(self));
        TRY(refill(self, size, error));
    }
    return report_fault(self, error);
}

static void spread(struct stream *stream, size_t threads, uint64_t memory)
{
    struct decoder *self = (struct decoder *)stream;
    if (self->codec->pieces && !atomic_load(&self->is_spread) &&
        csvjet_plan_pieces(self->codec->pieces, &self->decoding, threads, memory, &self->budget))
        atomic_store(&self->is_spread, true);
}

static void finish(struct stream *stream)
{
    struct decoder *self = (struct decoder *)stream;
    if (self->ring)
        csvjet_ring_stop(self->ring);
    csvjet_workers_free(self->workers);
    csvjet_ring_free(self->ring);
    if (self->state)
        self->codec->close(self->state);
    free(self->window);
    free(self->buffer);
}

int csvjet_decoder_open(struct stream **stream, const struct codec *codec,
                        const struct decoding *decoding, csvjet_error *error)
{
    const struct stream methods = {.read = read_decoded, .finish = finish, .spread = spread};
    struct decoder *self = csvjet_stream_wrap(stream, sizeof *self, methods);
    if (!self)
        return fail_memory(error);
    self->codec = codec;
    self->decoding = *decoding;
    self->state = codec->open(decoding);
    self->in = self->in_end = self->buffer = malloc(INPUT_BYTES);
    return self->state && self->buffer ? 0 : fail_memory(error);
}
