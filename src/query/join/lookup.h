/* Finds the pairs of rows with equal keys, for one block of probe rows. */
#ifndef CSVJET_QUERY_JOIN_LOOKUP_H
#define CSVJET_QUERY_JOIN_LOOKUP_H

#include "query/join/keys.h"
#include "query/join/table.h"

struct lookup {
    const struct join_table *table;
    struct key_columns keys;
    struct hashed_block hashed;

    /* The probe rows that have entries yet to be looked at, and those entries. */
    size_t count, next;
    uint32_t rows[MOST_BLOCK_ROWS], at[MOST_BLOCK_ROWS], end[MOST_BLOCK_ROWS];
};

void csvjet_start_lookup(struct lookup *lookup, const struct join_table *table,
                         struct key_columns keys, size_t rows);

enum {
    NO_QUOTA = MOST_BLOCK_ROWS + 1
};

/* Goes on through the list from `next`, and finds `room` pairs at most, though at least one for
 * each row of the block must fit. With NO_QUOTA it passes a row only when that has no pairs left.
 * Otherwise it takes up to `quota` pairs of a row, and leaves the rest for another turn. */
void csvjet_find_pairs(struct lookup *lookup, struct row_pairs *pairs, size_t room, size_t quota);

/* Starts the list again, with only the rows that have entries left and no `bit` in `findings`. */
void csvjet_drop_finished_rows(struct lookup *lookup, const uint8_t *findings, uint8_t bit);

#endif
