/* Bytes in sequence. Decompression, transcoding and footer removal each wrap a stream in another.
 */
#ifndef CSVJET_SOURCE_STREAM_H
#define CSVJET_SOURCE_STREAM_H

#include <stdatomic.h>

#include "base/error.h"

struct stream {
    /* Gives at least one byte, or none at the end. */
    int (*read)(struct stream *stream, uint8_t *out, size_t size, size_t *count,
                csvjet_error *error);
    void (*finish)(struct stream *stream); /* frees what it holds, but not `inner` or itself */
    /* For csvjet_stream_spread; may be NULL. */
    void (*spread)(struct stream *stream, size_t threads, uint64_t memory);
    struct stream *inner;
    const char *name;       /* of the input, for errors */
    atomic_bool is_corrupt; /* it has failed on data that is wrong, and not merely cut short */
};

/* Reads until `size` bytes or the end. `count` is right even after a failure. */
int csvjet_stream_fill(struct stream *stream, void *out, size_t size, size_t *count,
                       csvjet_error *error);

/* Says that the rest of the stream is wanted, so that its decoders may work ahead of the reader on
 * `threads` threads, the reader's included, in about `memory` bytes. Until then they decode only
 * what is read, on the reader's thread. */
void csvjet_stream_spread(struct stream *stream, size_t threads, uint64_t memory);

/* Closes the inner streams too. NULL is ignored. */
void csvjet_stream_close(struct stream *stream);

/* Replaces `*stream` with a zeroed wrapper of `size` bytes, which starts with a struct stream. */
void *csvjet_stream_wrap(struct stream **stream, size_t size, struct stream methods);

enum {
    DOS_END_MARK = 0x1a /* Ctrl-Z, as the last byte of a text */
};

/* Each wraps `*stream`, which remains the caller's to close after a failure. */
int csvjet_stream_transcode(struct stream **stream, const char *encoding, csvjet_error *error);
int csvjet_stream_drop_end_mark(struct stream **stream, csvjet_error *error);
/* `lines` is a count, or END_MARKER_LINE for a last line of \. if there is one. */
int csvjet_stream_drop_footer(struct stream **stream, uint64_t lines, csvjet_error *error);

#define END_MARKER_LINE UINT64_MAX

/* Sets `*start` to where the last `lines` lines of the text start, not counting empty lines at its
 * end; or to `size` for an end marker that is not there. False if the answer assumes that the text
 * has nothing before it. */
bool csvjet_find_footer(const uint8_t *text, size_t size, uint64_t lines, size_t *start);

#endif
