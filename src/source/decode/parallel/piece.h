/* A piece is the input between two cuts, which a worker decodes ahead of the reader. Cuts are only
 * guesses, so a piece is used only if the decoding before it ends exactly at its start. A worker
 * that meets anything amiss ends its piece early, and the serial decoder goes on from there: it
 * alone reports faults. */
#ifndef CSVJET_SOURCE_DECODE_PARALLEL_PIECE_H
#define CSVJET_SOURCE_DECODE_PARALLEL_PIECE_H

#include <string.h>

#include "source/decode/gzip.h"

enum {
    INPUT_PADDING = 64, /* zeros after the bytes given to `find` and `decode` */
    LONGEST_MARK = 600, /* the most bytes that `find` needs to see from a cut on */
    LEAST_PIECE_MEMORY = 128 << 10
};

struct piece {
    struct cut start, stop;
    uint8_t *memory; /* aligned for any type */
    size_t capacity;

    /* Set by `decode`. */
    struct cut end; /* at most `stop`, and `start` if nothing was decoded */
    struct piece_text {
        uint8_t *bytes;
        size_t size;
    } text[2]; /* the first is what needs `resolve` */
    bool ran_out_of_room;

    /* For gzip. `head` is the text that continues a member from before the piece, and `tail` the
     * text of a member that starts in the piece and goes on after it. */
    struct checksum head, tail;
    bool head_has_trailer;
    uint8_t trailer[GZIP_TRAILER_BYTES];
};

static inline bool is_same_cut(struct cut a, struct cut b)
{
    return a.bit == b.bit && a.starts_member == b.starts_member;
}

/* A `window` is the last DEFLATE_WINDOW bytes of text. The formats whose cuts all start members
 * need none, and leave `link` and `resolve` NULL. */
struct piece_codec {
    size_t usual_input, most_input;   /* of a piece */
    size_t usual_memory, most_memory; /* for its text */

    /* ---- On a worker, whose `state` is its own ---- */

    /* Finds what looks like a cut, counting bits from `bytes`. */
    bool (*find)(const void *state, const uint8_t *bytes, size_t size, struct cut *cut);
    /* `input` runs from the byte that holds the start to the last that is before the stop. */
    void (*decode)(void *state, const uint8_t *input, size_t size, struct piece *piece);
    /* Keeps the window before the piece, and replaces it with the one after. Pieces take turns. */
    void (*link)(struct piece *piece, uint8_t *window);
    /* Completes the text, after `link`. */
    void (*resolve)(struct piece *piece);

    /* ---- On the serial decoder's state ---- */

    bool (*has_ended_a_member)(const void *state);
    /* Whether it is at the cut, given that it has decoded exactly the bytes before it. */
    bool (*is_at)(const void *state, struct cut cut);
    /* Counts the piece as decoded. False, with nothing changed, if it does not fit what came
     * before. NULL if any does. */
    bool (*adopt)(void *state, const struct piece *piece);
    /* Prepares to step from the byte that holds the cut. NULL if it is always prepared. */
    void (*resume)(void *state, struct cut cut, const uint8_t *window);
};

/* The first place before `end` that has these bytes, or NULL. In compressed data, where any byte is
 * rare, this is several times as fast as memmem. */
static inline const uint8_t *find_mark(const uint8_t *at, const uint8_t *end, const char *mark)
{
    for (; (at = memchr(at, *mark, (size_t)(end - at))); at++)
        if (memcmp(at, mark, strlen(mark)) == 0) /* the padding matches no mark */
            return at;
    return NULL;
}

/* Shifts some more text into a window. */
static inline void slide_window(uint8_t *window, const uint8_t *text, size_t size)
{
    const size_t added = MIN(size, DEFLATE_WINDOW), kept = DEFLATE_WINDOW - added;
    if (!added)
        return;
    memmove(window, window + added, kept);
    memcpy(window + kept, text + size - added, added);
}

#endif
