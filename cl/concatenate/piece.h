/* What the host tells the concatenating kernel. This is C11 as well as OpenCL C. */
#ifndef CSVJET_CL_CONCATENATE_PIECE_H
#define CSVJET_CL_CONCATENATE_PIECE_H

#include "values/portable.h"

/* In place of a bitmap: all its bits are set. In place of offsets: they are 0. */
#define NO_BUFFER (~(uint64_t)0)

enum piece_kind {
    PIECE_COUNT_NULLS,   /* adds the clear bits among `count` to a 32-bit counter */
    PIECE_BYTES,         /* appends `count` bytes to the `position` that are there */
    PIECE_BITS,          /* the same for bits, from bit number `base` */
    PIECE_OFFSETS,       /* the same for `count` rows' offsets of `width` bytes, moved to `base` */
    PIECE_LARGE_OFFSETS, /* the same into offsets of 64 bits */
    PIECE_SPREAD,        /* makes a byte of each of `count` bits, or the fill where it is null */
    PIECE_FILL           /* copies `count` values of `width` bytes, or the fill for a null */
};

/* One job on one Arrow buffer. Each such buffer starts at a multiple of 8 bytes, and may be read up
 * to the next multiple after its end. Bytes and offsets may be appended `from` anywhere in one. */
struct piece {
    uint64_t from, to, validity; /* where the buffers start, in bytes */
    uint64_t count, position, base;
    uint32_t kind, width;
};

#endif
