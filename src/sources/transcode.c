/* Any encoding to UTF-8.
 *
 * Bytes that the encoding does not allow become 0xff, which UTF-8 never holds. The parser then
 * finds a bad value, with a line and a column, and on-error applies as to any other. */
#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "sources/encoding.h"
#include "sources/stream.h"

enum {
    INPUT_BYTES = 32 << 10
};

struct transcoder {
    struct stream stream;
    iconv_t converter;
    bool has_converter, input_ended;
    size_t unit; /* what to step over after an error, so as to stay aligned */
    size_t waiting, used, filled;
    char input[INPUT_BYTES];
    char output[INPUT_BYTES * (WINDOWS_1252_GROWTH + 1)];
};

static void convert_with_iconv(struct transcoder *self)
{
    char *from = self->input, *to = self->output;
    size_t room = sizeof self->output - 1; /* the last byte is for a 0xff */
    while (self->waiting && room &&
           iconv(self->converter, &from, &self->waiting, &to, &room) == (size_t)-1) {
        if (errno == E2BIG || (errno == EINVAL && !self->input_ended))
            break;
        size_t skipped = MIN(self->unit, self->waiting);
        from += skipped;
        self->waiting -= skipped;
        *to++ = (char)0xff;
        room -= room > 0;
    }
    /* Some converters hold a character back, in case a combining one follows. */
    if (self->input_ended && !self->waiting)
        iconv(self->converter, NULL, NULL, &to, &room);
    memmove(self->input, from, self->waiting);
    self->filled = (size_t)(to - self->output);
}

static int read_transcoded(struct stream *stream, uint8_t *out, size_t size, size_t *count,
                           csvjet_error *error)
{
    struct transcoder *self = (struct transcoder *)stream;
    while (self->used == self->filled && (self->waiting || !self->input_ended)) {
        if (!self->input_ended && self->waiting < INPUT_BYTES) {
            size_t got;
            TRY(stream->inner->read(stream->inner, (uint8_t *)self->input + self->waiting,
                                    INPUT_BYTES - self->waiting, &got, error));
            self->waiting += got;
            self->input_ended = !got;
        }
        self->used = 0;
        if (self->has_converter) {
            convert_with_iconv(self);
        } else {
            self->filled = csvjet_windows_1252_to_utf8((uint8_t *)self->output,
                                                       (uint8_t *)self->input, self->waiting);
            self->waiting = 0;
        }
    }
    *count = MIN(size, self->filled - self->used);
    memcpy(out, self->output + self->used, *count);
    self->used += *count;
    return 0;
}

static void finish(struct stream *stream)
{
    struct transcoder *self = (struct transcoder *)stream;
    if (self->has_converter)
        iconv_close(self->converter);
}

int csvjet_stream_transcode(struct stream **stream, const char *encoding, csvjet_error *error)
{
    struct transcoder *self = csvjet_stream_wrap(
        stream, sizeof *self, (struct stream){.read = read_transcoded, .finish = finish});
    if (!self)
        return fail_memory(error);
    if (strcmp(encoding, WINDOWS_1252) == 0)
        return 0;
    self->unit = strncmp(encoding, "utf-16", 6) == 0   ? 2
                 : strncmp(encoding, "utf-32", 6) == 0 ? 4
                                                       : 1;
    self->converter = iconv_open("UTF-8", encoding);
    self->has_converter = (intptr_t)self->converter != -1;
    if (self->has_converter)
        return 0;
    if (errno == ENOMEM)
        return fail_memory(error);
    return fail_usage(error, "encoding: iconv does not know \"%s\"; `iconv -l` lists the names",
                      encoding);
}
