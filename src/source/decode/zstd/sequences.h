/* The sequences of a zstd block (RFC 8878, 3.1.1.3.2). Each says to copy some literals, and then a
 * match from `offset` bytes back. */
#ifndef CSVJET_SOURCE_DECODE_ZSTD_SEQUENCES_H
#define CSVJET_SOURCE_DECODE_ZSTD_SEQUENCES_H

#include "source/decode/zstd/fse.h"

enum sequence_field {
    LITERAL_LENGTH,
    MATCH_OFFSET,
    MATCH_LENGTH,
    SEQUENCE_FIELDS
};

enum {
    SHORTEST_MATCH = 3,
    SEQUENCE_STATES = SEQUENCE_FIELDS << FSE_MOST_ACCURACY, /* the fields follow one another */
    WORDS_AT_ONCE = 4,
    /* Sequences pass from core to core, so each is packed into a word. From the lowest bit, it has
     * the literal length and the match length in this many bits each, and then the offset. */
    LENGTH_BITS = 18,
    OFFSET_SHIFT = 2 * LENGTH_BITS
};

/* Later blocks may use a field's code again. One with no symbols is none yet. */
struct sequence_codes {
    struct fse_distribution of_field[SEQUENCE_FIELDS];
};

/* Reads the header of the section, which is all that is left of `block`, and moves past it.
 * Replaces the codes that it has anew. False if it is not valid. */
bool csvjet_find_sequences(struct block_part *block, struct sequence_codes *codes, size_t *count);

/* Starts as {0}, and is rebuilt only where the codes change. */
struct sequence_tables {
    struct sequence_codes codes;
    /* For each state: as in an fse_state, and the range of values that its symbol stands for. */
    uint8_t bits[SEQUENCE_STATES], value_bits[SEQUENCE_STATES], all_bits[SEQUENCE_STATES];
    uint16_t base[SEQUENCE_STATES];
    uint32_t least_value[SEQUENCE_STATES];
};

/* A sequence may name one of the last three offsets in place of its own. */
struct recent_offsets {
    uint64_t first, second, third;
};

struct sequence_list {
    uint64_t *words; /* with room for WORDS_AT_ONCE more */
    size_t count, literal_count;
    uint64_t reach; /* the largest offset that the frame allows */

    /* Set by decoding, from zeros. */
    uint64_t literal_total, match_total;
    bool leaves_window; /* some offset is 0 or above `reach` */
    /* The recent offsets from before the block are not known as it is decoded. So the first few
     * words hold their offsets as the block codes them, until three new ones have come. */
    size_t unresolved;
    struct recent_offsets recent; /* after the block, unless all its words are unresolved */
};

/* False if they are not valid. */
bool csvjet_decode_sequences(struct block_part data, const struct sequence_codes *codes,
                             struct sequence_tables *tables, struct sequence_list *list);

/* Completes the list, given the offsets before its block, which become those after it. */
void csvjet_resolve_offsets(struct sequence_list *list, struct recent_offsets *recent);

#endif
