/* Takes the blocks of one zstd frame through their steps, on as many threads as it is given. */
#ifndef CSVJET_SOURCE_DECODE_ZSTD_PIPELINE_H
#define CSVJET_SOURCE_DECODE_ZSTD_PIPELINE_H

#include "source/decode/lookahead.h"

struct zstd_pipeline;

/* The frame's first block is next in `input`. Decoding may run ahead of the reader by `window` or
 * `lead` bytes of text, whichever is more. NULL if memory ran out. */
struct zstd_pipeline *csvjet_pipeline_new(struct lookahead *input, size_t window, size_t lead);

/* Waits for a read of the input that is under way. NULL is ignored. */
void csvjet_pipeline_free(struct zstd_pipeline *pipeline);

/* As csvjet_stream_spread, but only once. A shortage of memory or threads only costs time. */
void csvjet_pipeline_spread(struct zstd_pipeline *pipeline, size_t threads, uint64_t memory);

/* As a stream's read. At the end, `input` is just after the last block, and is the caller's again.
 */
int csvjet_pipeline_read(struct zstd_pipeline *pipeline, uint8_t *out, size_t size, size_t *count,
                         csvjet_error *error);

#endif
