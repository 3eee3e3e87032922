/* A join as its own files see it. */
#ifndef CSVJET_QUERY_JOIN_STATE_H
#define CSVJET_QUERY_JOIN_STATE_H

#include "query/join/building.h"

enum {
    BUILD_ROWS_A_PARCEL = 16 << 10
};

/* Rows of both sides that can match only each other. At first that is all of them. */
struct join_part {
    struct row_store *build, *probe;
    unsigned depth;    /* how many splits made it */
    bool defies_split; /* a few keys have nearly all its rows */
};

enum join_stage {
    PROBING, /* by the probe side's lanes, or in a round */
    GIVING_BUILD_ROWS
};

struct join {
    struct producer build_rows; /* for the rounds that give them */
    struct join_goal goal;
    uint64_t build_row_count;
    bool has_null_key, has_spilled;

    enum join_stage stage;
    struct built_table built;

    /* The part that the table is made of, and those that are still to come. */
    struct join_part part, *waiting;
    size_t waiting_count, waiting_capacity;

    /* A part that is too large, and cannot be split, makes several tables in turn. All its probe
     * rows visit each, and keep their findings here in between, for the kinds that need them. */
    size_t next_slice; /* the first of the part's build side that no table has had */
    uint8_t *probe_findings;
};

static inline bool gives_pairs(enum join_kind kind)
{
    return kind <= JOIN_SINGLE;
}

/* Whether the result depends on which probe rows have a match. */
static inline bool settles_probe_rows(enum join_kind kind)
{
    return kind != JOIN_INNER && kind != JOIN_BUILD_OUTER && kind < JOIN_BUILD_SEMI;
}

/* Whether no later table may have a match for the rows that probe this one. */
static inline bool is_last_table(const struct join *join)
{
    return !join->has_spilled || join->next_slice == csvjet_slice_count(join->part.build);
}

/* partitions.c: deals the rows of `whole` to `count` new stores, by a hash of their keys. The
 * stores are the caller's to free, even after a failure. */
enum {
    MOST_PARTITIONS = 64
};

int csvjet_partition_rows(struct row_store **parts, size_t count, struct row_store *whole,
                          const struct join_goal *goal, uint64_t seed, csvjet_error *error);

#endif
