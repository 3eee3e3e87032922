/* The stream that runs a codec. */
#ifndef CSVJET_SOURCE_DECODE_DECODER_H
#define CSVJET_SOURCE_DECODE_DECODER_H

#include "source/decode/codec.h"
#include "source/decode/decode.h"

/* Wraps `*stream`, which remains the caller's to close after a failure. */
int csvjet_decoder_open(struct stream **stream, const struct codec *codec,
                        const struct decoding *decoding, csvjet_error *error);

#define fail_truncated(error, stream, format)                                                      \
    fail_in(error, CSVJET_ERROR_DATA, (stream)->name, "the %s data is truncated", format)
#define fail_corrupt(error, stream, format, fault)                                                 \
    (atomic_store(&(stream)->is_corrupt, true),                                                    \
     fail_in(error, CSVJET_ERROR_DATA, (stream)->name, "the %s data is corrupt: %s", format,       \
             fault))

#endif
