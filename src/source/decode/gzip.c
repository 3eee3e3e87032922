#include "source/decode/gzip.h"

#include "config.h"

#ifdef HAVE_ZLIB
#include <stdlib.h>

#include "source/decode/bits.h"

static const char wrong_crc[] = "its CRC-32 does not match",
                  wrong_size[] = "its size does not match";

const char *csvjet_gzip_check(struct checksum sum, const uint8_t trailer[GZIP_TRAILER_BYTES])
{
    return little_endian(trailer, 4) != sum.crc                  ? wrong_crc
           : little_endian(trailer + 4, 4) != (uint32_t)sum.size ? wrong_size
                                                                 : NULL;
}

/* Moves to the next part that this member has. */
static void advance(struct gzip *self)
{
    static const uint8_t flag_of[GZIP_BLOCKS + 1] = {[GZIP_EXTRA_SIZE] = 4,
                                                     [GZIP_EXTRA] = 4,
                                                     [GZIP_NAME] = 8,
                                                     [GZIP_COMMENT] = 16,
                                                     [GZIP_HEADER_CRC] = 2};
    self->filled = 0;
    do
        self->part++;
    while (flag_of[self->part] && !(self->flags & flag_of[self->part]));
    if (self->part != GZIP_BLOCKS)
        return;
    self->sum = (struct checksum){0};
    csvjet_inflater_start(self->inflater, 0, NULL, 0);
}

/* True once `field` has `size` bytes. */
static bool fill_field(struct gzip *self, struct flow *flow, size_t size)
{
    while (self->filled < size && flow->in < flow->in_end)
        self->field[self->filled++] = *flow->in++;
    return self->filled == size;
}

static const char *step_header(struct gzip *self, struct flow *flow)
{
    const uint8_t *const from = flow->in;
    const size_t available = (size_t)(flow->in_end - from);
    bool is_whole;
    switch (self->part) {
    case GZIP_HEADER:
        is_whole = fill_field(self, flow, GZIP_HEADER_BYTES);
        self->flags = is_whole ? self->field[3] : 0;
        if (memcmp(self->field, "\x1f\x8b\x08", MIN(self->filled, 3)) != 0 ||
            self->flags & GZIP_RESERVED_FLAGS)
            return "invalid member header";
        break;
    case GZIP_EXTRA_SIZE:
        is_whole = fill_field(self, flow, 2);
        self->extra_left = little_endian(self->field, 2);
        break;
    case GZIP_EXTRA:
        flow->in += MIN(self->extra_left, available);
        self->extra_left -= (size_t)(flow->in - from);
        is_whole = !self->extra_left;
        break;
    case GZIP_HEADER_CRC:
        if (!fill_field(self, flow, 2))
            return NULL;
        if (little_endian(self->field, 2) != (self->header_sum.crc & 0xffff))
            return "its header's CRC does not match";
        advance(self);
        return NULL;
    default: {
        const uint8_t *terminator = memchr(from, 0, available);
        is_whole = terminator;
        flow->in = terminator ? terminator + 1 : flow->in_end;
    }
    }
    csvjet_checksum_add(&self->header_sum, from, (size_t)(flow->in - from));
    if (is_whole)
        advance(self);
    return NULL;
}

/* Checks a zip member as it grows, so that one that lies about its size is stopped early. */
static const char *check_zipped(struct gzip *self, bool ended)
{
    const struct checksum stated = self->decoding.stated;
    if (self->sum.size > stated.size || (ended && self->sum.size < stated.size))
        return wrong_size;
    if (!ended)
        return NULL;
    self->part = GZIP_AFTER_ZIP_MEMBER;
    return self->sum.crc == stated.crc ? NULL : wrong_crc;
}

static const char *step_blocks(struct gzip *self, struct flow *flow)
{
    const uint8_t *const text = flow->out;
    bool ended;
    const char *fault = csvjet_inflater_step(self->inflater, flow, &ended);
    csvjet_checksum_add(&self->sum, text, (size_t)(flow->out - text));
    if (fault || self->decoding.is_zipped)
        return fault ? fault : check_zipped(self, ended);
    if (ended) {
        self->part = GZIP_TRAILER;
        self->filled = 0;
    }
    return NULL;
}

const char *csvjet_gzip_step_part(struct gzip *self, struct flow *flow)
{
    switch (self->part) {
    case GZIP_BETWEEN_MEMBERS:
        /* Tape archivers pad a file with zeros, and gzip accepts that. */
        while (flow->in < flow->in_end && !*flow->in)
            flow->in++;
        self->header_sum = (struct checksum){0};
        if (flow->in < flow->in_end)
            advance(self);
        return NULL;
    case GZIP_BLOCKS:
        return step_blocks(self, flow);
    case GZIP_TRAILER:
        if (!fill_field(self, flow, GZIP_TRAILER_BYTES))
            return NULL;
        self->part = GZIP_BETWEEN_MEMBERS;
        self->has_ended_a_member = true;
        return csvjet_gzip_check(self->sum, self->field);
    case GZIP_AFTER_ZIP_MEMBER:
        flow->in = flow->in_end;
        return NULL;
    default:
        return step_header(self, flow);
    }
}

static const char *step_gzip(void *state, struct flow *flow)
{
    struct gzip *self = state;
    for (;;) {
        const enum gzip_part part = self->part;
        const char *fault = csvjet_gzip_step_part(self, flow);
        if (fault || self->part == part)
            return fault;
    }
}

static const char *step_stored(void *state, struct flow *flow)
{
    struct gzip *self = state;
    const size_t size = (size_t)MIN(flow->in_end - flow->in, flow->out_end - flow->out);
    memcpy(flow->out, flow->in, size);
    csvjet_checksum_add(&self->sum, flow->out, size);
    flow->in += size;
    flow->out += size;
    return check_zipped(self, self->sum.size == self->decoding.stated.size);
}

static bool may_end(const void *state)
{
    const struct gzip *self = state;
    return self->part == GZIP_BETWEEN_MEMBERS || self->part == GZIP_AFTER_ZIP_MEMBER;
}

static void close_gzip(void *state)
{
    free(((struct gzip *)state)->inflater);
    free(state);
}

static void *open_stored(const struct decoding *decoding)
{
    struct gzip *self = malloc(sizeof *self);
    if (self)
        *self = (struct gzip){.decoding = *decoding,
                              .part = decoding->is_zipped ? GZIP_BLOCKS : GZIP_BETWEEN_MEMBERS};
    return self;
}

static void *open_gzip(const struct decoding *decoding)
{
    struct gzip *self = open_stored(decoding);
    if (!self)
        return NULL;
    self->inflater = csvjet_inflater_new();
    if (self->inflater)
        return self;
    close_gzip(self);
    return NULL;
}

const struct codec csvjet_gzip_codec = {.name = "gzip",
                                        .open = open_gzip,
                                        .close = close_gzip,
                                        .step = step_gzip,
                                        .may_end = may_end,
                                        .pieces = &csvjet_gzip_pieces};
const struct codec csvjet_stored_codec = {.name = "zip",
                                          .open = open_stored,
                                          .close = close_gzip,
                                          .step = step_stored,
                                          .may_end = may_end};
#endif
