#include "source/decode/filter.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "source/archive/library.h"
#include "source/decode/decoder.h"
#include "source/decode/xz_window.h"

static const struct {
    const char *name, *description;
} formats[] = {[BZIP2] = {"bzip2", "compressed with bzip2"},
               [XZ] = {"xz", "compressed with xz"},
               [LZ4] = {"lz4", "compressed with lz4"}};

#ifdef HAVE_LIBARCHIVE
enum {
    INPUT_BYTES = 64 << 10
};

struct filter {
    struct stream stream;
    enum compression compression;
    struct archive *archive;
    bool has_started, has_ended, input_ended;
    uint8_t *input;
    uint64_t supplied; /* the bytes that libarchive has been given */
    uint64_t data_end; /* just after the last of those that is not zero */
    struct xz_walk xz;
    int status; /* libarchive cannot go on after a failure, so the first is kept */
    csvjet_error failure;
};

static int read_input(struct filter *self, size_t *count)
{
    struct stream *inner = self->stream.inner;
    TRY(inner->read(inner, self->input, INPUT_BYTES, count, &self->failure));
    self->input_ended = !*count;
    size_t data = *count;
    while (data && !self->input[data - 1])
        data--;
    if (data)
        self->data_end = self->supplied + data;
    self->supplied += *count;
    if (self->compression == XZ && !csvjet_xz_windows_fit(&self->xz, self->input, *count))
        return fail_in(&self->failure, CSVJET_ERROR_DATA, inner->name,
                       "the xz data needs a window above %d MiB; pipe it through xz -dc",
                       LARGEST_XZ_WINDOW >> 20);
    return 0;
}

static la_ssize_t supply(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    struct filter *self = context;
    size_t count = 0;
    if (!self->status && !self->input_ended)
        self->status = read_input(self, &count);
    *bytes = self->input;
    return self->status ? -1 : (la_ssize_t)count;
}

/* Words the failure of a call to libarchive. */
static int explain(struct filter *self)
{
    const char *format = formats[self->compression].name,
               *message = csvjet_libarchive.error_string(self->archive);
    if (self->status)
        return self->status;
    if (csvjet_libarchive.error_number(self->archive) == ENOMEM)
        return fail_memory(&self->failure);
    if (self->input_ended)
        return fail_truncated(&self->failure, &self->stream, format);
    return fail_corrupt(&self->failure, &self->stream, format,
                        message ? message : "it does not decode");
}

static int start(struct filter *self)
{
    const struct libarchive *library = &csvjet_libarchive;
    int (*support)(struct archive *) = self->compression == BZIP2
                                           ? library->read_support_filter_bzip2
                                       : self->compression == XZ ? library->read_support_filter_xz
                                                                 : library->read_support_filter_lz4;
    self->has_started = true;
    /* With a warning, libarchive says that it would run another program for this format. */
    const int supported = support(self->archive);
    if (supported == ARCHIVE_WARN)
        return fail_in(&self->failure, CSVJET_ERROR_DATA, self->stream.name,
                       "this is %s, and the installed libarchive was built without that",
                       formats[self->compression].description);
    if (supported != ARCHIVE_OK || library->read_support_format_raw(self->archive) != ARCHIVE_OK ||
        library->read_support_format_empty(self->archive) != ARCHIVE_OK ||
        library->read_open(self->archive, self, NULL, supply, NULL) != ARCHIVE_OK)
        return explain(self);

    /* The input itself counts as a filter. libarchive passes on as plain any bytes whose header it
     * dislikes, and adds a filter for as long as the result is compressed again. */
    const int filters = library->filter_count(self->archive);
    if (filters > 2)
        return fail_in(&self->failure, CSVJET_ERROR_DATA, self->stream.name,
                       "this is compressed twice, not delimited text");
    if (filters < 2)
        return explain(self);
    struct archive_entry *entry;
    const int result = library->read_next_header(self->archive, &entry);
    self->has_ended = result == ARCHIVE_EOF;
    return result == ARCHIVE_OK || self->has_ended ? self->status : explain(self);
}

/* libarchive ends quietly at whatever does not look like another stream, such as one that is cut
 * short or damaged at its start. Only zeros may follow. */
static int check_end(struct filter *self)
{
    const uint64_t decoded = (uint64_t)csvjet_libarchive.filter_bytes(self->archive, -1);
    for (size_t count; self->data_end <= decoded && !self->input_ended;)
        TRY(read_input(self, &count));
    return self->data_end <= decoded
               ? 0
               : fail_corrupt(&self->failure, &self->stream, formats[self->compression].name,
                              "what follows its end is not a whole stream");
}

static int decode(struct filter *self, uint8_t *out, size_t size, size_t *count)
{
    if (!self->has_started)
        TRY(start(self));
    if (!self->has_ended) {
        /* libarchive drops what it has copied when a later block of the same call fails. */
        const la_ssize_t got = csvjet_libarchive.read_data(self->archive, out, MIN(size, 64 << 10));
        if (got < 0)
            return explain(self);
        *count = (size_t)got;
        self->has_ended = !got;
    }
    return self->status || !self->has_ended ? self->status : check_end(self);
}

static int read_filtered(struct stream *stream, uint8_t *out, size_t size, size_t *count,
                         csvjet_error *error)
{
    struct filter *self = (struct filter *)stream;
    *count = 0;
    if (!self->status)
        self->status = decode(self, out, size, count);
    if (*count)
        return 0;
    if (self->status && error)
        *error = self->failure;
    return self->status;
}

static void finish(struct stream *stream)
{
    struct filter *self = (struct filter *)stream;
    if (self->archive)
        csvjet_libarchive.read_free(self->archive);
    free(self->input);
}
#endif

int csvjet_filter_open(struct stream **stream, enum compression compression, csvjet_error *error)
{
    TRY(csvjet_need_libarchive((*stream)->name, formats[compression].description, error));
#ifdef HAVE_LIBARCHIVE
    struct filter *self = csvjet_stream_wrap(
        stream, sizeof *self, (struct stream){.read = read_filtered, .finish = finish});
    if (!self)
        return fail_memory(error);
    self->compression = compression;
    self->input = malloc(INPUT_BYTES);
    self->archive = csvjet_libarchive.read_new();
    if (!self->input || !self->archive)
        return fail_memory(error);
#endif
    return 0;
}
