/* One input. Its kind delivers its raw bytes, and the calls here make text of them: decompressed,
 * in UTF-8, and without a footer or a last Ctrl-Z. */
#ifndef CSVJET_SOURCE_SOURCE_H
#define CSVJET_SOURCE_SOURCE_H

#include <sys/stat.h>

#include "base/tape.h"
#include "source/commons.h"
#include "source/decode/decode.h"
#include "source/formats.h"
#include "source/replay.h"

struct source;

enum {
    BRIEF_BYTES = 4 << 10 /* that detection reads of an input that is expected to be like another */
};

/* How raw bytes are had. Any function may be NULL, but one of the three that read is not. */
struct source_kind {
    /* Sets `raw_size` and `version`, or `is_pipe`. Unless `keep_open`, it gives back what is
     * scarce, such as a descriptor, so that a load can have thousands of inputs. */
    int (*open)(struct source *source, bool keep_open, csvjet_error *error);

    /* Exactly `size` bytes, on any number of threads at once. Fails if the input has changed since
     * `open`, other than by growing. */
    int (*read_at)(const struct source *source, uint64_t offset, void *out, size_t size,
                   csvjet_error *error);
    /* In place of `read_at`: the bytes in sequence from their start, as often as is asked. The
     * stream is the caller's to close, even after a failure. */
    int (*stream)(struct source *source, struct stream **stream, csvjet_error *error);
    /* For `is_pipe`: the next bytes, at least one, or none at the end. */
    int (*read)(struct source *source, uint8_t *out, size_t size, size_t *count,
                csvjet_error *error);

    /* Says that this range will be read soon, in order, after the ranges already named for this
     * and other sources. It may come before `open`, and `end` may lie past the end. An empty range
     * takes back all that was said of this source. */
    void (*expect)(struct source *source, uint64_t begin, uint64_t end);

    /* The file on this machine that holds the bytes, so that no output overwrites it. False if
     * there is none. `*path` is NULL if only a descriptor is known. */
    bool (*find_file)(const struct source *source, struct stat *status, const char **path);

    void (*close)(struct source *source); /* frees `state`, whether or not `open` has run */
    bool makes_lanes_wait;                /* for a server, so more lanes than cores pay */
};

struct source {
    /* Set by whoever makes it. */
    const struct source_kind *kind;
    void *state; /* the kind's own */
    struct source_commons *commons;
    char *name; /* for messages and the filename column, so it holds no secret */
    char *pick; /* for an archive: the name or pattern that follows its own, or NULL; from malloc */
    /* Whether a folder, a pattern or an archive has added to what the user named, and where in
     * `name` that part starts. It starts at 0 for a pattern such as "*.csv". */
    size_t found_at;
    size_t
        unpacked_together; /* the inputs of its archive, if that had to be read in full; else 0 */
    bool is_found;

    /* For the kinds whose bytes a parser can use where they are: `raw_size` of them. */
    bool is_pinned; /* so a GPU can read that memory as it is */
    const uint8_t *memory;
    void *buffer; /* a cl_mem, from `raw_start` */

    /* Set by `open`. */
    uint64_t raw_start, raw_size;
    uint64_t version; /* a hash of its time or its ETag, for other processes to compare; or 0 */

    /* Set by csvjet_source_identify. */
    enum compression compression;
    enum archive_format archive_format; /* if it is an archive, the fields below are not set */
    const char *encoding;               /* as iconv names it */
    const char *ignored_mark; /* the encoding of a byte-order mark that contradicts the option */

    /* A pipe cannot be rewound, so what is read from it is recorded in `tape` for later passes to
     * read again. Recording stops when the last pass begins. */
    struct tape tape;
    bool is_pipe, is_recording, pipe_ended;

    bool is_open;

    /* A direct source has `read_at` and needs no decoding. Its text is its first `size` raw bytes,
     * so any thread can read any range of it. */
    bool is_direct;
    uint64_t size;

    struct replay replay; /* of bytes that take work to decode */
};

/* ---- Kinds ---- */

/* Each fills in `kind` and `state` of a source that has its `name` and `commons`. */

int csvjet_source_from_path(struct source *source, csvjet_error *error);
int csvjet_source_from_descriptor(struct source *source, int fd, csvjet_error *error);
void csvjet_source_from_memory(struct source *source, const void *data, size_t size);
int csvjet_source_from_fabric(struct source *source, csvjet_error *error);

/* If `earlier` has the same fabric server, `source` uses its connections and this returns true. The
 * two must then be closed together. */
bool csvjet_source_share_fabric(struct source *source, const struct source *earlier);

/* ---- Reading ---- */

/* Does nothing the second time. */
int csvjet_source_open(struct source *source, bool keep_open, csvjet_error *error);
void csvjet_source_close(struct source *source);

/* Looks at the first bytes for compression, a format and a byte-order mark. `encoding` may be NULL.
 */
int csvjet_source_identify(struct source *source, const char *encoding, csvjet_error *error);

/* The raw bytes from their start, and the text. The stream is the caller's to close, even after a
 * failure. */
int csvjet_source_raw_stream(struct source *source, struct stream **stream, csvjet_error *error);
int csvjet_source_stream(struct source *source, struct stream **stream, csvjet_error *error);

/* For replay.c: the decompressed bytes, from a new decoder. */
int csvjet_source_decode(struct source *source, struct stream **stream, csvjet_error *error);

/* gzip, or a member of a zip. Many threads can share the decoding of one such source. */
static inline bool is_deflated(const struct source *source)
{
    return source->compression == GZIP || (!source->compression && source->kind->stream);
}

/* Whether each byte that is read costs a transfer. Only such kinds have a use for `expect`. */
static inline bool is_downloaded(const struct source *source)
{
    return source->kind->expect;
}

static inline bool is_read_by_position(const struct source *source)
{
    return !source->is_pipe && source->kind->read_at;
}

/* Raw bytes, from a source that is read by position. */
int csvjet_source_read_at(const struct source *source, uint64_t offset, void *out, size_t size,
                          csvjet_error *error);

static inline void csvjet_source_expect(struct source *source, uint64_t begin, uint64_t end)
{
    if (source->kind->expect)
        source->kind->expect(source, begin, end);
}

static inline bool csvjet_source_find_file(const struct source *source, struct stat *status,
                                           const char **path)
{
    return source->kind->find_file && source->kind->find_file(source, status, path);
}

#endif
