/* gzip members (RFC 1952) and the members of zip archives, decoded in sequence. */
#ifndef CSVJET_SOURCE_DECODE_GZIP_H
#define CSVJET_SOURCE_DECODE_GZIP_H

#include "source/decode/crc.h"
#include "source/decode/inflater.h"

extern const struct codec csvjet_gzip_codec;
extern const struct piece_codec csvjet_gzip_pieces;
extern const struct codec csvjet_stored_codec; /* for a zip member that is not compressed */

/* The parts of a member, in their order. */
enum gzip_part {
    GZIP_BETWEEN_MEMBERS,
    GZIP_HEADER,
    GZIP_EXTRA_SIZE,
    GZIP_EXTRA,
    GZIP_NAME,
    GZIP_COMMENT,
    GZIP_HEADER_CRC,
    GZIP_BLOCKS,
    GZIP_TRAILER,
    GZIP_AFTER_ZIP_MEMBER
};

enum {
    GZIP_HEADER_BYTES = 10,
    GZIP_TRAILER_BYTES = 8,
    GZIP_RESERVED_FLAGS = 0xe0
};

/* The state of both codecs. */
struct gzip {
    struct decoding decoding;
    struct inflater *inflater;
    enum gzip_part part;
    bool has_ended_a_member;
    uint8_t flags;
    uint8_t field[GZIP_HEADER_BYTES]; /* a part of fixed size, as it arrives */
    size_t filled, extra_left;
    struct checksum header_sum, sum; /* of this member so far */
};

/* Decodes within the current part, and moves to the next if that ends. */
const char *csvjet_gzip_step_part(struct gzip *gzip, struct flow *flow);

/* What is wrong if a member's text has this sum and this trailer, or NULL. */
const char *csvjet_gzip_check(struct checksum sum, const uint8_t trailer[GZIP_TRAILER_BYTES]);

#endif
