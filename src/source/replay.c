#include "source/replay.h"

#include <stdlib.h>

#include "base/crew.h"
#include "source/source.h"

enum {
    /* Of one input. This covers the 16 MiB that a pipe or a limit infers its types from. */
    MOST_TEXT_IN_MEMORY = 20 << 20,
    /* To inflate this much again takes less time than to touch the memory of one more decoder. */
    QUICKLY_INFLATED = 8 << 10
};

struct kept_text {
    uint64_t position;
    struct kept_bytes bytes;
};

struct replay_stream {
    struct stream stream;
    struct source *source;
    uint64_t position;
    size_t piece;    /* no later than the one that holds `position` */
    size_t threads;  /* for the decoder, once there is one; 0 if it is not to spread */
    uint64_t memory; /* likewise */
    int status;      /* a failure repeats, since a pipe could not be decoded again */
    csvjet_error failure;
};

/* Keeping text costs a copy of every byte, and few loads meet a late change of type. So a pass that
 * only may be repeated keeps the text of just those formats that take ten times as long to decode.
 */
static bool is_wanted_again(const struct source *source, enum reading_purpose purpose)
{
    return purpose == READING_TENTATIVELY
               ? source->compression == BZIP2 || source->compression == XZ 
               : purpose != READING_FINALLY;
}

/* Failing to keep the text costs only the time to decode it again. */
static void keep(struct source *source, const uint8_t *text, size_t size)
{
    struct replay *replay = &source->replay;
    struct source_commons *commons = source->commons;
    const enum reading_purpose purpose = atomic_load(&commons->purpose);
    if (replay->decoded != replay->kept || !is_wanted_again(source, purpose))
        return;
    replay->is_whole = !size;
    if (!size || !csvjet_grow(&replay->pieces, &replay->piece_capacity, replay->piece_count + 1,
                              sizeof *replay->pieces))
        return;
    struct kept_bytes bytes = {.size = size};
    if ((replay->kept + size <= MOST_TEXT_IN_MEMORY &&
         csvjet_keep_in_memory(&bytes, &commons->replay_memory, text)) ||
        (purpose != READING_TO_DETECT &&
         csvjet_spool_offer(&commons->spool, text, size, &bytes.offset))) {
        replay->pieces[replay->piece_count++] = (struct kept_text){replay->kept, bytes};
        replay->kept += size;
    }
}

static void close_decoder(struct replay *replay)
{
    csvjet_stream_close(replay->decoder);
    replay->decoder = NULL;
    replay->decoded = 0;
    replay->is_spread = false;
}

static int decode(struct source *source, uint8_t *out, size_t size, size_t *count,
                  csvjet_error *error)
{
    struct replay *replay = &source->replay;
    TRY(replay->decoder->read(replay->decoder, out, size, count, error));
    keep(source, out, *count);
    replay->decoded += *count;
    return 0;
}

/* `out` is scratch memory for any text that must be passed over. */
static int read_decoder(struct replay_stream *self, uint8_t *out, size_t size, size_t *count,
                        csvjet_error *error)
{
    struct source *source = self->source;
    struct replay *replay = &source->replay;
    if (replay->decoded > self->position)
        close_decoder(replay);
    if (!replay->decoder)
        TRY(csvjet_source_decode(source, &replay->decoder, error));
    if (self->threads && !replay->is_spread) {
        csvjet_stream_spread(replay->decoder, self->threads, self->memory);
        replay->is_spread = true;
    }
    for (*count = 1; *count && replay->decoded < self->position;)
        TRY(decode(source, out, (size_t)MIN(size, self->position - replay->decoded), count, error));
    return decode(source, out, size, count, error);
}

static int read_kept(struct replay_stream *self, uint8_t *out, size_t size, size_t *count,
                     csvjet_error *error)
{
    const struct kept_text *pieces = self->source->replay.pieces;
    while (self->position >= pieces[self->piece].position + pieces[self->piece].bytes.size)
        self->piece++;
    const struct kept_text *piece = &pieces[self->piece];
    const size_t within = (size_t)(self->position - piece->position);
    *count = MIN(size, piece->bytes.size - within);
    return csvjet_kept_read(&piece->bytes, &self->source->commons->spool, within, out, *count,
                            error);
}

static int read_replay(struct stream *stream, uint8_t *out, size_t size, size_t *count,
                       csvjet_error *error)
{
    struct replay_stream *self = (struct replay_stream *)stream;
    struct replay *replay = &self->source->replay;
    *count = 0;
    if (!self->status && self->position < replay->kept)
        self->status = read_kept(self, out, size, count, &self->failure);
    else if (!self->status && !replay->is_whole)
        self->status = read_decoder(self, out, size, count, &self->failure);
    /* One that has spread may be waiting for a pipe, so it is closed when the pass stops. */
    if (self->status && !replay->is_spread)
        close_decoder(replay);
    if (self->status)
        *count = 0;
    self->position += *count;
    return status_of_task(self->status, &self->failure, error);
}

static void spread(struct stream *stream, size_t threads, uint64_t memory)
{
    struct replay_stream *self = (struct replay_stream *)stream;
    self->threads = threads;
    self->memory = memory;
}

/* A decoder that has spread is not left waiting, since its threads would outlast the pass. */
static void park(struct stream *stream)
{
    struct source *source = ((struct replay_stream *)stream)->source;
    struct replay *replay = &source->replay;
    if (--replay->open_streams)
        return;
    const size_t memory = csvjet_decoder_memory(source->compression) +
                          (source->kind->stream ? csvjet_decoder_memory(GZIP) : 0);
    const bool is_worth_it = replay->kept > QUICKLY_INFLATED || !is_deflated(source);
    if (replay->is_whole)
        close_decoder(replay);
    else if (is_worth_it && replay->decoder && replay->decoded == replay->kept &&
             !replay->is_spread && take_quota(&source->commons->replay_memory, memory))
        replay->parked_memory = memory;
    else
        csvjet_replay_forget(source);
}

static void unpark(struct source *source)
{
    return_quota(&source->commons->replay_memory, source->replay.parked_memory);
    source->replay.parked_memory = 0;
}

int csvjet_replay_stream(struct source *source, struct stream **stream, csvjet_error *error)
{
    *stream = NULL;
    /* The list of inputs is made anew when archives have been opened. */
    if (source->replay.reader != source)
        csvjet_replay_forget(source);
    source->replay.reader = source;
    struct replay_stream *self = csvjet_stream_wrap(
        stream, sizeof *self,
        (struct stream){
            .read = read_replay, .finish = park, .spread = spread, .name = source->name});
    if (!self)
        return fail_memory(error);
    self->source = source;
    source->replay.open_streams++;
    unpark(source);
    return 0;
}

void csvjet_replay_forget(struct source *source)
{
    struct replay *replay = &source->replay;
    if (replay->parked_memory)
        unpark(source);
    close_decoder(replay);
    for (size_t i = 0; i < replay->piece_count; i++)
        csvjet_kept_free(&replay->pieces[i].bytes, &source->commons->replay_memory);
    free(replay->pieces);
    *replay = (struct replay){0};
}
