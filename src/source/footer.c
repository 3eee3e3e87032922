/* Dropping the last lines of an input whose end is not known in advance. */
#include <string.h>

#include "source/stream.h"
#include "values/portable.h"

enum {
    MARKER_WITH_LINE_END = 3 /* that of the line before it */
};

bool csvjet_find_footer(const uint8_t *text, size_t size, uint64_t lines, size_t *start)
{
    size_t at = size;
    while (at && is_line_end(text[at - 1]))
        at--;
    if (lines == END_MARKER_LINE) {
        const bool is_there = at >= 2 && text[at - 2] == '\\' && text[at - 1] == '.' &&
                              (at == 2 || is_line_end(text[at - 3]));
        *start = is_there ? at - 2 : size;
        return at >= MARKER_WITH_LINE_END;
    }
    for (;;) {
        while (at && !is_line_end(text[at - 1]))
            at--;
        *start = at;
        if (!at || !--lines)
            return at != 0;
        at -= at >= 2 && text[at - 1] == '\n' && text[at - 2] == '\r' ? 2 : 1;
    }
}

struct footer_filter {
    struct stream stream;
    uint64_t lines;
    struct text held;
    size_t used, releasable; /* positions in `held` */
    bool input_ended, has_released;
};

static int read_before_footer(struct stream *stream, uint8_t *out, size_t size, size_t *count,
                              csvjet_error *error)
{
    struct footer_filter *self = (struct footer_filter *)stream;
    struct text *held = &self->held;
    while (self->used == self->releasable && !self->input_ended) {
        /* Doubling the text that is held keeps the total search linear for a long footer. */
        size_t wanted = MAX(held->size - self->used, 64 << 10), got;
        if (!csvjet_text_reserve(held, wanted))
            return fail_memory(error);
        memmove(held->data, held->data + self->used, held->size - self->used);
        held->size -= self->used;
        self->used = self->releasable = 0;
        TRY(csvjet_stream_fill(stream->inner, held->data + held->size, wanted, &got, error));
        held->size += got;
        self->input_ended = got < wanted;
        /* More text can only move the footer later, so what precedes it now is safe to release. */
        const bool is_sure =
            csvjet_find_footer((uint8_t *)held->data, held->size, self->lines, &self->releasable);
        if (!is_sure && self->lines == END_MARKER_LINE && self->has_released)
            self->releasable = held->size;
        /* A marker may have begun. One byte more is held, so that it is not taken for the top. */
        if (self->lines == END_MARKER_LINE && !self->input_ended)
            self->releasable -= MIN(self->releasable, MARKER_WITH_LINE_END);
    }
    *count = MIN(size, self->releasable - self->used);
    memcpy(out, held->data + self->used, *count);
    self->used += *count;
    self->has_released = true;
    return 0;
}

static void finish(struct stream *stream)
{
    csvjet_text_free(&((struct footer_filter *)stream)->held);
}

int csvjet_stream_drop_footer(struct stream **stream, uint64_t lines, csvjet_error *error)
{
    struct footer_filter *self = csvjet_stream_wrap(
        stream, sizeof *self, (struct stream){.read = read_before_footer, .finish = finish});
    if (!self)
        return fail_memory(error);
    self->lines = lines;
    return 0;
}
