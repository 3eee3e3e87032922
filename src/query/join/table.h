/* The build rows of a join, or one part of them, in the arrays that table_format.h describes. */
#ifndef CSVJET_QUERY_JOIN_TABLE_H
#define CSVJET_QUERY_JOIN_TABLE_H

#include "query/join/join.h"
#include "query/join/table_format.h"

/* What the probes have found out about a row. A match makes the other two meaningless. */
enum finding {
    FOUND_MATCH = 4,
    FOUND_NULL = MARK_NULL,
    FOUND_OVERFLOW = MARK_OVERFLOW
};

struct join_table {
    size_t row_count;
    struct vector *columns; /* one without a mark has no `marks` */
    struct cursor text;     /* of all the columns */

    uint32_t bucket_count, entry_count;
    uint32_t *starts, *rows; /* either may be NULL */

    struct rank_word *ranks; /* span / 32 + 1 of them; NULL if the keys are hashed, or none */
    int64_t least;
    uint64_t span;

    uint64_t *hashes; /* by entry; NULL if the keys are ranked, or none */
    uint64_t seed;

    /* By row, for the kinds that give build rows in a round. Probes add to them. */
    atomic_uchar *findings;
};

/* After csvjet_join_build. NULL if the join has spilled. */
const struct join_table *csvjet_join_table(const struct join *join);

#endif
