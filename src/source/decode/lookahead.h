/* A stream whose next bytes can be looked at before they are taken. */
#ifndef CSVJET_SOURCE_DECODE_LOOKAHEAD_H
#define CSVJET_SOURCE_DECODE_LOOKAHEAD_H

#include "source/stream.h"

struct lookahead {
    struct stream stream;
    struct text buffer;
    size_t taken; /* of the buffer; add to it to pass over bytes */
    size_t read_size;
    bool has_ended;
};

/* Wraps `*stream`. NULL if memory ran out. */
struct lookahead *csvjet_stream_look_ahead(struct stream **stream);

/* Reads until it holds `size` bytes or the input ends. A failure loses none of them. */
int csvjet_lookahead_fill(struct lookahead *input, size_t size, csvjet_error *error);

static inline const uint8_t *held_bytes(const struct lookahead *input)
{
    return (const uint8_t *)text_string(&input->buffer) + input->taken;
}

static inline size_t held_size(const struct lookahead *input)
{
    return input->buffer.size - input->taken;
}

#endif
