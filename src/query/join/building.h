/* Makes a join's table of stored rows, on a crew. */
#ifndef CSVJET_QUERY_JOIN_BUILDING_H
#define CSVJET_QUERY_JOIN_BUILDING_H

#include "query/join/keys.h"
#include "query/join/slices.h"
#include "query/join/table.h"

enum {
    /* The most that the arrays beside the columns take for each row, even while they are made. */
    INDEX_BYTES_A_ROW = 40,
    MOST_TABLE_ROWS = (1 << 30) - 1
};

/* A table and its memory. Starts as {0}. */
struct built_table {
    struct join_table table;
    struct pool *pool;
    struct block columns, ranks, starts, rows, hashes;
};

static inline struct key_columns keys_of_table(const struct join_goal *goal,
                                               const struct join_table *table)
{
    return (struct key_columns){goal->build.types, table->columns, goal->key_count};
}

static inline bool gives_only_build_rows(enum join_kind kind)
{
    return kind >= JOIN_BUILD_SEMI;
}

/* Whether the kind gives build rows in a round of their own. */
static inline bool settles_build_rows(enum join_kind kind)
{
    return kind == JOIN_BUILD_OUTER || kind == JOIN_FULL || gives_only_build_rows(kind);
}

/* Copies the slices from `first` up to `end` into the table's columns. Free the table even after a
 * failure. */
int csvjet_fill_table(struct built_table *built, const struct join_goal *goal,
                      const struct row_store *store, size_t first, size_t end, struct crew *crew,
                      csvjet_error *error);

/* index.c: after that, makes the arrays that lead from keys to rows. */
int csvjet_index_table(struct built_table *built, struct key_columns keys, uint64_t memory,
                       struct crew *crew, csvjet_error *error);

/* Memory from the table's pool, for the crew to fill. */
struct block csvjet_take_table_memory(const struct built_table *built, size_t size,
                                      struct crew *crew);

/* Leaves it as it started. */
void csvjet_built_table_free(struct built_table *built);

#endif
