/* The one contract for whatever uses rows: a table, a stream, a check, a step of a query, a sort or
 * a writer. A pass (pass.h) gives a consumer the chunks that its lanes parse. A feeder (feeder.h)
 * gives it the result of a grouping or a sort. The consumer cannot tell the two apart.
 *
 *     in parallel:            local_new, then consume for each parcel that the thread has made
 *     on the calling thread:  admit and commit for each parcel in order; then combine and finish
 *
 * Consumers form a chain through `next`. Each call goes down the chain on one thread, so a writer
 * behind a filter encodes on the lane that parsed and filtered. A chain ends at a consumer that
 * keeps the rows. */
#ifndef CSVJET_LOAD_CONSUMER_H
#define CSVJET_LOAD_CONSUMER_H

#include "base/threads.h"
#include "device/device.h"

struct consumer;
struct vectors;

/* Data that a consumer's `consume` attaches to a parcel for its own `commit`, such as encoded text.
 * Make this the first member of a struct that holds the data. The note is released if the parcel is
 * dropped or shortened before the commit. */
struct parcel_note {
    const struct consumer *author;
    void (*release)(struct parcel_note *note);
    struct parcel_note *next;
};

/* Some rows on their way down a chain. Starts as {0}. */
struct parcel {
    /* The parcel's position in file order. A chunk that is worked in parts (parts.c) makes several
     * parcels with the same number, all on one thread. Each thread gets its parcels in order. */
    uint64_t number;

    /* The rows, in one of three forms: `batch`, `vectors` or `parsed`. Only a batch stays valid
     * after `consume`, and only a batch goes on to the next consumer. A consumer may take the batch
     * or replace it. */
    struct ArrowArray batch;
    const struct vectors *vectors; /* merged groups, for the step that follows a grouping */
    struct parsed *parsed;         /* a chunk as `parser` left it, by `plan`; see `destination` */
    const struct parse_plan *plan;
    struct worker *parser;

    /* The index of the chunk's input, the position in that input where the chunk ends, and the
     * version of the column types that it was parsed with. */
    size_t input;
    uint64_t end, type_version;

    /* For a batch in device memory, the `device` number of the worker that holds it; and that
     * worker, which is the thread's own only during `consume`. */
    size_t holder;
    struct worker *holding_worker;
    struct parcel_note *notes;
};

/* Make this the first member of a struct with the state that all threads share. Any of the
 * functions may be NULL. After a `consume` fails, its thread consumes no more, neither that parcel
 * nor any later one is committed, and `combine` and `finish` are not called. */
struct consumer {
    /* Never in parallel. Called on the consumer of a reader's result, once the result has a schema.
     * If `may_start_over` is set, rows arrive with the types guessed from the sample while
     * inference goes on. If the types or a dialect then change, `start` is called again, and must
     * forget every parcel so far. */
    int (*start)(struct consumer *consumer, csvjet_error *error);
    bool may_start_over;

    /* In parallel. Makes one thread's state, before that thread's first parcel. The state lasts
     * until csvjet_consumer_free_locals. Returns NULL if memory ran out. */
    void *(*local_new)(struct consumer *consumer, size_t thread);
    void (*local_free)(void *local);

    /* In parallel, in no order among threads, for each parcel that has rows. The parcel might not
     * be committed, since an error or a limit may end the load before it. If a device fails during
     * this call, the chunk is parsed on the CPU and the call is repeated, so the failed call must
     * have changed nothing. */
    int (*consume)(struct consumer *consumer, void *local, struct parcel *parcel,
                   csvjet_error *error);

    /* Never in parallel. Only for the head of a pass's chain, if its output rows are not the
     * chunk's rows one for one, as with a filter. Called before the chunk's bad records are
     * counted. If the first n rows of the chunk complete the result, it sets `*rows_needed` to n,
     * so that bad records after them are ignored. */
    int (*admit)(struct consumer *consumer, struct parcel *parcel, uint64_t *rows_needed,
                 csvjet_error *error);

    /* Never in parallel, and in file order, for each parcel that has a batch or a note. A batch
     * that was shortened after `consume` has lost its notes, so `commit` must be able to redo the
     * work that they held. Lanes stall when commits fall behind, so keep it short. */
    int (*commit)(struct consumer *consumer, struct parcel *parcel, csvjet_error *error);

    /* Once, after the last parcel, when no other call is running. Merges the threads' states, and
     * may share that work out on a crew. */
    int (*combine)(struct consumer *consumer, csvjet_error *error);

    /* Once, after `combine`, and never in parallel. Completes the result. */
    int (*finish)(struct consumer *consumer, csvjet_error *error);

    struct consumer *next;

    /* The next four members are read only from the head of a pass's chain. With TO_NOWHERE the
     * parcel has `parsed`; with any other destination it has a batch in that place. */
    enum destination destination;
    /* An input may lack most of the table's columns. These say what the consumer stores for those,
     * so that the lane can split a chunk that would take too much memory. */
    size_t dense_columns; /* if not 0, it stores this many values a row, even nulls */
    bool copies_defaults; /* it stores each column's default, though equal ones could be shared */
    bool makes_codes;     /* its `consume` leaves no use for the text of categories */

    void *locals[MOST_THREADS]; /* by thread */
};

/* Each of these three makes its call on every consumer of the chain in turn. `thread` indexes
 * `locals`, so no two threads may use the same number at once. */
int csvjet_consume(struct consumer *chain, size_t thread, struct parcel *parcel,
                   csvjet_error *error);
int csvjet_commit(struct consumer *chain, struct parcel *parcel, csvjet_error *error);
int csvjet_combine_and_finish(struct consumer *chain, csvjet_error *error);

/* Whether the consumer at the end of the chain wants its batches on a device. */
bool csvjet_ends_on_device(const struct consumer *chain);

/* Frees the per-thread states of one consumer, not of its chain. The consumer's owner calls this
 * once no pass or feeder uses it. */
void csvjet_consumer_free_locals(struct consumer *consumer);

void csvjet_parcel_add_note(struct parcel *parcel, struct parcel_note *note);

/* Removes the author's note, which is then the caller's to release. NULL if there is none. */
struct parcel_note *csvjet_parcel_take_note(struct parcel *parcel, const struct consumer *author);

/* If the batch has more than `rows` rows, drops the excess and all the notes. */
void csvjet_parcel_shorten(struct parcel *parcel, uint64_t rows);

/* Releases the batch and the notes. */
void csvjet_parcel_clear(struct parcel *parcel);

#endif
