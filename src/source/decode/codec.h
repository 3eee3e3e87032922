/* What the decoder of a stream needs from a format. */
#ifndef CSVJET_SOURCE_DECODE_CODEC_H
#define CSVJET_SOURCE_DECODE_CODEC_H

#include "base/error.h"

/* Of some plain bytes. */
struct checksum {
    uint32_t crc;
    uint64_t size;
};

/* How to decode one stream. All zeros is the usual way. */
struct decoding {
    bool is_zipped; /* so there is no header or trailer, and the archive has `stated` the sums */
    struct checksum stated;

    /* For tests and benchmarks. */

    bool splits_any_frame; /* of zstd, however small, with as short a lap as its window allows */
    size_t piece_input;    /* compressed bytes from one cut to the search for the next */
    uint64_t *piece_text;  /* counts the text that came from pieces */
};

/* What is left of the input and of the room for output. A step advances both. */
struct flow {
    const uint8_t *in, *in_end;
    uint8_t *out, *out_end;
};

/* A place in the input where decoding can start. */
struct cut {
    uint64_t bit;
    bool starts_member; /* or a frame, so that nothing after it refers to the text before it */
};

/* The bytes that hold everything before the cut. */
static inline uint64_t bytes_before(struct cut cut)
{
    return (cut.bit + 7) / 8;
}

/* Faults of a step that do not mean corrupt data. They are known by their addresses. */
extern const char csvjet_no_memory[], csvjet_zstd_window_too_large[];

struct codec {
    const char *name;
    void *(*open)(const struct decoding *decoding); /* the state; NULL if memory ran out */
    void (*close)(void *state);

    /* Decodes until the input is used up and all its text is out, or the output is full. Returns
     * what is wrong with the data, or NULL. The text before a fault is still written. */
    const char *(*step)(void *state, struct flow *flow);
    bool (*may_end)(const void *state); /* whether the input so far is whole */

    const struct piece_codec *pieces; /* NULL if it is never decoded in parallel */
};

#endif
