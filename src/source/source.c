#include "source/source.h"

#include <stdlib.h>
#include <string.h>

#include "source/encoding.h"

int csvjet_source_open(struct source *source, bool keep_open, csvjet_error *error)
{
    if (source->is_open)
        return 0;
    if (source->kind->open)
        TRY(source->kind->open(source, keep_open, error));
    source->is_open = true;
    source->is_recording = source->is_pipe;
    return 0;
}

void csvjet_source_close(struct source *source)
{
    csvjet_replay_forget(source);
    if (source->kind && source->kind->close)
        source->kind->close(source);
    csvjet_tape_free(&source->tape);
    free(source->name);
    free(source->pick);
}

int csvjet_source_read_at(const struct source *source, uint64_t offset, void *out, size_t size,
                          csvjet_error *error)
{
    return size ? source->kind->read_at(source, offset, out, size, error) : 0;
}

static int read_pipe(struct source *source, uint8_t *out, size_t size, size_t *count,
                     csvjet_error *error)
{
    TRY(source->kind->read(source, out, size, count, error));
    source->pipe_ended = !*count; /* a terminal would wait for more */
    return source->is_recording ? csvjet_tape_append(&source->tape, out, *count, error) : 0;
}

struct raw_stream {
    struct stream stream;
    struct source *source;
    uint64_t position, end;
};

static int read_raw(struct stream *stream, uint8_t *out, size_t size, size_t *count,
                    csvjet_error *error)
{
    struct raw_stream *self = (struct raw_stream *)stream;
    struct source *source = self->source;
    *count = 0;
    if (!source->is_pipe) {
        *count = (size_t)MIN(size, self->end - self->position);
        TRY(csvjet_source_read_at(source, self->position, out, *count, error));
    } else if (self->position < source->tape.size) {
        *count = (size_t)MIN(size, source->tape.size - self->position);
        TRY(csvjet_tape_read(&source->tape, self->position, out, *count, error));
    } else if (!source->pipe_ended) {
        TRY(read_pipe(source, out, size, count, error));
    }
    self->position += *count;
    return 0;
}

int csvjet_source_raw_stream(struct source *source, struct stream **stream, csvjet_error *error)
{
    *stream = NULL;
    if (source->kind->stream)
        return source->kind->stream(source, stream, error);
    struct raw_stream *raw = csvjet_stream_wrap(
        stream, sizeof *raw, (struct stream){.read = read_raw, .name = source->name});
    if (!raw)
        return fail_memory(error);
    raw->source = source;
    raw->end = source->is_direct ? source->size : source->raw_size;
    return 0;
}

int csvjet_source_decode(struct source *source, struct stream **stream, csvjet_error *error)
{
    TRY(csvjet_source_raw_stream(source, stream, error));
    return source->compression ? csvjet_stream_decompress(stream, source->compression, error) : 0;
}

static int open_decompressed(struct source *source, struct stream **stream, csvjet_error *error)
{
    return source->compression || source->kind->stream
               ? csvjet_replay_stream(source, stream, error)
               : csvjet_source_raw_stream(source, stream, error);
}

static bool needs_transcoding(const struct source *source)
{
    return strcmp(source->encoding, UTF8) != 0;
}

int csvjet_source_stream(struct source *source, struct stream **stream, csvjet_error *error)
{
    TRY(open_decompressed(source, stream, error));
    if (needs_transcoding(source))
        TRY(csvjet_stream_transcode(stream, source->encoding, error));
    if (source->is_direct)
        return 0;
    TRY(csvjet_stream_drop_end_mark(stream, error));
    if (source->commons->footer_lines)
        TRY(csvjet_stream_drop_footer(stream, source->commons->footer_lines, error));
    return source->commons->drops_end_marker
               ? csvjet_stream_drop_footer(stream, END_MARKER_LINE, error)
               : 0;
}

/* `magic` has room for BRIEF_BYTES. Detection looks at that much of each of many inputs, and finds
 * it kept if it is inflated now, rather than start a decoder of its own. */
static int read_magic(struct source *source, uint8_t *magic, size_t *count, csvjet_error *error)
{
    struct stream *stream;
    memset(magic, 0, RECOGNISED_BYTES);
    int status = open_decompressed(source, &stream, error);
    if (!status)
        status = csvjet_stream_fill(
            stream, magic, is_deflated(source) ? BRIEF_BYTES : RECOGNISED_BYTES, count, error);
    csvjet_stream_close(stream);
    *count = MIN(*count, RECOGNISED_BYTES);
    return status;
}

static int cut_end_mark(struct source *source, csvjet_error *error)
{
    uint8_t last = 0;
    if (source->size)
        TRY(csvjet_source_read_at(source, source->size - 1, &last, 1, error));
    source->size -= last == DOS_END_MARK;
    return 0;
}

static int cut_footer(struct source *source, uint64_t lines, csvjet_error *error)
{
    const uint64_t end = source->size;
    for (uint64_t size = 4096;; size *= 4) {
        size = MIN(size, end);
        uint8_t *tail = malloc(size + 1);
        if (!tail)
            return fail_memory(error);
        uint64_t offset = end - size;
        size_t start = 0;
        int status = csvjet_source_read_at(source, offset, tail, size, error);
        bool found = !status && csvjet_find_footer(tail, size, lines, &start);
        free(tail);
        source->size = offset + start;
        if (status || found || !offset)
            return status;
    }
}

static int choose_encoding(struct source *source, const char *given, const char *marked,
                           csvjet_error *error)
{
    const char *name = given ? csvjet_encoding_name(given) : marked ? marked : UTF8;
    /* A name without a byte order, such as utf-16, takes the order from the mark. */
    const bool agrees = marked && strncmp(marked, name, strlen(name)) == 0;
    source->encoding = agrees ? marked : name;
    source->ignored_mark = agrees ? NULL : marked;
    if (strcmp(source->encoding, "utf-16") != 0 && strcmp(source->encoding, "utf-32") != 0)
        return 0;
    return fail_in(error, CSVJET_ERROR_USAGE, source->name,
                   "it has no byte-order mark of %s, so set encoding=%sle or encoding=%sbe", name,
                   name, name);
}

int csvjet_source_identify(struct source *source, const char *encoding, csvjet_error *error)
{
    uint8_t magic[BRIEF_BYTES];
    size_t count = 0;
    TRY(read_magic(source, magic, &count, error));
    source->compression = csvjet_compression_of(magic);
    if (source->compression) {
        csvjet_replay_forget(source); /* what it has of an archive's member is still compressed */
        TRY(read_magic(source, magic, &count, error));
    }
    TRY(csvjet_recognise_format(source, magic, count, error));
    if (source->archive_format) {
        csvjet_replay_forget(source);
        return 0;
    }

    TRY(choose_encoding(source, count ? encoding : NULL, csvjet_encoding_of_mark(magic, count),
                        error));
    source->is_direct =
        is_read_by_position(source) && !source->compression && !needs_transcoding(source);
    source->size = source->raw_size;
    if (!source->is_direct)
        return 0;
    TRY(cut_end_mark(source, error));
    if (source->commons->footer_lines)
        TRY(cut_footer(source, source->commons->footer_lines, error));
    return source->commons->drops_end_marker ? cut_footer(source, END_MARKER_LINE, error) : 0;
}
