/* The keys of a join's rows: hashing them, comparing them, and surveying those of a whole table. */
#ifndef CSVJET_QUERY_JOIN_KEYS_H
#define CSVJET_QUERY_JOIN_KEYS_H

#include "base/crew.h"
#include "query/expr/vectors.h"
#include "query/join/table_format.h"

/* A column may lack `marks`. */
struct key_columns {
    const struct type *types;
    const struct vector *columns;
    size_t count;
};

static inline bool is_one_integer(struct key_columns keys)
{
    return keys.count == 1 && form_of(keys.types[0]) == FORM_integer;
}

struct hashed_block {
    uint64_t hashes[MOST_BLOCK_ROWS]; /* that of a row with a mark means nothing */
    uint8_t marks[MOST_BLOCK_ROWS];   /* the OR of the row's keys' */
};

/* For `count` rows from `first` on. */
void csvjet_hash_keys(struct hashed_block *out, struct key_columns keys, uint64_t seed,
                      size_t first, size_t count);

struct row_pairs {
    size_t count;
    uint32_t probe[MOST_BLOCK_ROWS], build[MOST_BLOCK_ROWS];
};

/* Of pairs with the same hash and no marks, keeps those whose keys are equal. */
void csvjet_keep_equal_keys(struct row_pairs *pairs, struct key_columns probe,
                            const struct vector *build);

/* A table's rows, cut into ranges for a crew to share. */
enum {
    MOST_RANGES = 256,
    SMALLEST_RANGE = 16 << 10
};

static inline size_t range_count(size_t rows)
{
    return MIN(rows / SMALLEST_RANGE + 1, MOST_RANGES);
}

static inline size_t range_start(size_t rows, size_t range)
{
    return (size_t)((uint64_t)rows * range / range_count(rows));
}

/* What is known of an integer column's values that have no mark. If there is none, `least` and
 * `span` are 0. */
struct key_survey {
    size_t count;
    int64_t least;
    uint64_t span;    /* the greatest, less the least */
    bool never_falls; /* and no row has a mark */
};

int csvjet_survey_keys(struct key_survey *survey, struct vector keys, size_t rows,
                       struct crew *crew, csvjet_error *error);

/* Clears `words`, and sets bit n % 32 of the word at n / 32 * `stride` for each key that lies n
 * above the least. */
int csvjet_set_key_bits(uint32_t *words, size_t stride, const struct key_survey *survey,
                        struct vector keys, size_t rows, struct crew *crew, csvjet_error *error);

/* Sets memory to zeros on all the crew's threads, since the first touch of a page is slow. */
int csvjet_clear_in_parallel(void *memory, size_t size, struct crew *crew, csvjet_error *error);

#endif
