/* A hash join. One side, the *build* side, is gathered into a table. Rows of the other, the *probe*
 * side, look up their keys in it a block at a time, and get the numbers of the rows that match.
 *
 *     build side's lanes:   csvjet_join_add
 *     calling thread:       csvjet_join_build
 *     probe side's lanes:   csvjet_prober_begin, then csvjet_prober_next until it gives no rows;
 *                           or, if the join has spilled, csvjet_join_defer
 *     calling thread:       csvjet_join_next_round, until it gives no producer
 *     each round's feeder:  csvjet_prober_resume, then csvjet_prober_next as above
 *
 * Rounds give what cannot be known while the probe side is read: the build rows that did or did not
 * find a match, and all of the result of a join that has spilled.
 *
 * On both sides the keys are the first columns, and they agree in form, scale and unit. A key with
 * any mark matches nothing. NaN equals itself, and -0 equals 0. With no keys, all pairs match. */
#ifndef CSVJET_QUERY_JOIN_JOIN_H
#define CSVJET_QUERY_JOIN_JOIN_H

#include "load/feeder.h"
#include "query/join/gather.h"

/* Each is named for the side whose rows it keeps, so that either input can be the one built. */
enum join_kind {
    JOIN_INNER,       /* the pairs that match */
    JOIN_PROBE_OUTER, /* those, and each probe row that has no match */
    JOIN_BUILD_OUTER, /* those, and each build row that has none */
    JOIN_FULL,
    JOIN_SINGLE,     /* as JOIN_PROBE_OUTER, but a probe row's second match is a fault */
    JOIN_PROBE_SEMI, /* each probe row that has a match, once */
    JOIN_PROBE_ANTI, /* each that has none */
    JOIN_PROBE_MARK, /* each, with a truth that says whether it has one */
    /* Each probe row, with the three-valued truth of `IN`. Without a test there is one key, which
     * is sought among the build's. With a test, the truth is the OR of its results, so a correlated
     * `x IN (SELECT y ...)` has the correlation as its keys and `x = y` as its test. */
    JOIN_IN,
    JOIN_BUILD_SEMI,
    JOIN_BUILD_ANTI,
    JOIN_BUILD_MARK
};

struct join_side {
    const struct type *types;
    size_t count;
};

/* The types and the run must outlive the join. */
struct join_goal {
    enum join_kind kind;
    size_t key_count;
    struct join_side build, probe; /* `probe` has the columns that csvjet_join_defer is given */
    struct run *run;
    uint64_t memory;
};

struct join;

/* NULL if memory ran out. */
struct join *csvjet_join_new(const struct join_goal *goal);

/* Its probers and feeders must not be used again. NULL is ignored. */
void csvjet_join_free(struct join *join);

/* In parallel. As csvjet_row_store_add. */
int csvjet_join_add(struct join *join, size_t thread, uint64_t parcel, const struct vector *columns,
                    size_t rows, csvjet_error *error);

/* Once, after the last of those calls. Makes the table on a crew, if it fits in memory. */
int csvjet_join_build(struct join *join, csvjet_error *error);

bool csvjet_join_has_spilled(const struct join *join);

/* In parallel, for a join that has spilled. Keeps a block of probe rows for the rounds. */
int csvjet_join_defer(struct join *join, size_t thread, uint64_t parcel,
                      const struct vector *columns, size_t rows, csvjet_error *error);

/* After all the probe rows, and then each time that a round's feeder has been freed. `*producer` is
 * NULL if no round is left. Its parcels' `vectors` are only for csvjet_prober_resume, and as with
 * any feeder their numbers start at 0 in each round. */
int csvjet_join_next_round(struct join *join, struct producer **producer, csvjet_error *error);

/* ---- Probing ---- */

enum join_fault {
    JOIN_IS_SOUND,
    JOIN_TEST_OVERFLOWED, /* in a pair on which the result depends */
    JOIN_SECOND_MATCH,
    JOIN_CANCELLED
};

/* A block of a join's result. It lasts until the prober's next call. */
struct matches {
    size_t count;
    /* The columns of each side, and which of their rows each row of the result has. NO_ROW stands
     * for a row of nulls; csvjet_gather takes these as they are. Probe rows never fall within a
     * block. A side that the kind does not give, such as a semi join's other side, is not set. */
    const struct vector *probe, *build;
    const uint32_t *probe_rows, *build_rows;
    bool is_whole_block;   /* `probe_rows` lists each row of csvjet_prober_begin's block once */
    struct vector truths;  /* for the kinds that mark, and JOIN_IN */
    enum join_fault fault; /* if it is set, nothing else is, and the query must fail */
};

/* Computes a further condition for pairs whose keys match. Returns their truths, of which only
 * "true" makes a match. */
typedef struct vector join_test_fn(void *state, const struct matches *pairs);

/* One thread's state for probing. */
struct prober;

/* Results and tests get at most `block_rows` rows at a time. `test` may be NULL, for all of a
 * join's probers or for none. NULL if memory ran out. */
struct prober *csvjet_prober_new(struct join *join, size_t block_rows, join_test_fn *test,
                                 void *test_state);

/* NULL is ignored. */
void csvjet_prober_free(struct prober *prober);

/* Starts on at most `block_rows` rows. Only the keys are read, and they must stay as they are until
 * the block is done. `columns` comes back as the `probe` of the matches. */
void csvjet_prober_begin(struct prober *prober, const struct vector *columns, size_t rows);

/* Starts on a parcel of a round, on the thread that filled it. */
void csvjet_prober_resume(struct prober *prober, const struct parcel *parcel);

/* The next block, with at least one row or a fault. NULL when none is left. */
const struct matches *csvjet_prober_next(struct prober *prober);

#endif
