/* Compression of pages: zstd, or none where csvjet is built without it. */
#ifndef CSVJET_SINKS_PARQUET_CODEC_H
#define CSVJET_SINKS_PARQUET_CODEC_H

#include "sinks/parquet/buffer.h"

/* Its number in parquet.thrift. */
extern const int codec_number;

/* For one thread. All zeros is ready for use. */
struct codec {
    void *context;
    struct buffer output;
};

/* The result lasts until the next call, and has `failed` set if memory ran out. */
const struct buffer *codec_compress(struct codec *codec, const struct buffer *input);

void codec_free(struct codec *codec);

#endif
