#include "source/decode/lookahead.h"

#include <string.h>

enum {
    /* Reads start small, for a look at the top of a file, and double. */
    FIRST_READ = 1 << 10,
    LARGEST_READ = 256 << 10
};

int csvjet_lookahead_fill(struct lookahead *self, size_t size, csvjet_error *error)
{
    struct stream *inner = self->stream.inner;
    while (held_size(self) < size && !self->has_ended) {
        if (self->taken) {
            memmove(self->buffer.data, held_bytes(self), held_size(self));
            self->buffer.size -= self->taken;
            self->taken = 0;
        }
        const size_t wanted = MAX(size - held_size(self), self->read_size);
        uint8_t *room = (uint8_t *)csvjet_text_reserve(&self->buffer, wanted);
        if (!room)
            return fail_memory(error);
        size_t count;
        TRY(inner->read(inner, room, wanted, &count, error));
        self->buffer.size += count;
        self->has_ended = !count;
        self->read_size = MIN(self->read_size + count, LARGEST_READ);
    }
    return 0;
}

static int read_on(struct stream *stream, uint8_t *out, size_t size, size_t *count,
                   csvjet_error *error)
{
    struct lookahead *self = (struct lookahead *)stream;
    if (!held_size(self) && !self->has_ended)
        return stream->inner->read(stream->inner, out, size, count, error);
    *count = MIN(size, held_size(self));
    memcpy(out, held_bytes(self), *count);
    self->taken += *count;
    return 0;
}

static void finish(struct stream *stream)
{
    csvjet_text_free(&((struct lookahead *)stream)->buffer);
}

struct lookahead *csvjet_stream_look_ahead(struct stream **stream)
{
    struct lookahead *self = csvjet_stream_wrap(stream, sizeof *self,
                                                (struct stream){.read = read_on, .finish = finish});
    if (self)
        self->read_size = FIRST_READ;
    return self;
}
