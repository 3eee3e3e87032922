/* zstd data. libzstd cannot share one frame among threads, so large frames go to a decoder of our
 * own. From the first small or unusual frame on, libzstd takes whole frames side by side. Which of
 * the two takes a frame depends only on the data, and so do the errors. */
#ifndef CSVJET_SOURCE_DECODE_ZSTD_FRAMES_H
#define CSVJET_SOURCE_DECODE_ZSTD_FRAMES_H

#include "source/decode/decoder.h"

/* Wraps `*stream`, which remains the caller's to close after a failure. */
int csvjet_zstd_open(struct stream **stream, const struct decoding *decoding, csvjet_error *error);

#endif
