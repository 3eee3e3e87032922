/* One pass over the inputs: lanes claim ranges, parse and consume them in parallel, and the
 * caller receives the results in file order. Only a few results wait at any time, which bounds
 * memory. */
#ifndef CSVJET_LOAD_PASS_H
#define CSVJET_LOAD_PASS_H

#include "load/consumer.h"
#include "load/load.h"

enum {
    /* Of each input, where types cannot be inferred from all of it. */
    INFERENCE_BYTES = 16 << 20
};

struct pass_goal {
    size_t input_count;   /* read this many inputs */
    const uint64_t *ends; /* by input: read only records that start before this; may be NULL */
    enum on_error on_error;
    struct consumer *consumer; /* the head of a chain, or NULL if the rows are not wanted */
    bool explains;       /* whether to describe bad records, and find the lines that notices cite */
    bool is_rehearsal;   /* it reads only for types, and a later pass will read the same text */
    bool is_last;        /* no later pass will read the inputs */
    bool wants_few_rows; /* so nothing that is dear to fetch or decode is read ahead */
};

static inline enum destination destination_of(const struct pass_goal *goal)
{
    return goal->consumer ? goal->consumer->destination : TO_NOWHERE;
}

/* Whether the rows all end up in memory, so that nothing is gained by holding lanes back. */
static inline bool fills_table(const struct pass_goal *goal)
{
    return destination_of(goal) == TO_TABLE && !goal->consumer->admit && !goal->consumer->next;
}

/* What a notice may need to say about one column of a chunk. A misfit is a value that rules out the
 * type that the column seemed to have, such as a word among numbers. */
struct remark {
    uint32_t column;
    uint32_t misfits;
    uint64_t first_misfit_line;
    char first_misfit[MISFIT_TEXT_BYTES];
    bool out_of_range;
    bool repeats_header;     /* the first misfit's record does, spelled otherwise */
    uint64_t records_before; /* in the chunk, if so */
};

/* Adds a remark's misfits to its column's total. `chunk` is where the remark's chunk starts. */
static inline void enter_misfits(struct misfits *misfits, const struct remark *remark,
                                 struct place chunk)
{
    if (!misfits->count) {
        misfits->first = chunk;
        misfits->first.line += remark->first_misfit_line;
        memcpy(misfits->first_value, remark->first_misfit, sizeof misfits->first_value);
    }
    misfits->count += remark->misfits;
}

/* One chunk's outcome. Its lines count from 0 at the chunk's start. */
struct result {
    size_t input;
    uint64_t end, size; /* where the chunk ends in the input's text, and its bytes there */
    uint64_t rows, line_ends;
    uint64_t rows_entered;   /* the ledger sets this: fewer than `rows` if the load ends here */
    struct parcel parcel;    /* as `consume` left it, for the caller to commit */
    struct text bad_records; /* each a struct bad_record, with what follows it */
    struct text remarks;     /* an array of struct remark */
    struct notices notices;
    /* The first record with text after a closing quote, as in "a"b, if `has_stray_text`. */
    uint64_t stray_text_line;
    uint64_t records_before_stray_text; /* counted only under a limit */
    bool has_stray_text, saw_empty_line, saw_dump_escapes;
    size_t parser; /* the `device` of the worker that parsed it */
    const char *parser_name;
    enum sequel sequel; /* what follows the chunk's records */
    bool oversize_in_quotes;
    bool is_partial; /* the next result comes from the same claim */

    int status;         /* if not 0, nothing else here is complete */
    csvjet_error error; /* for `status` or SEQUEL_FAILURE; last, since clear_result skips it */
};

struct pass;

int csvjet_pass_start(struct pass **pass, struct load *load, struct pass_goal goal,
                      csvjet_error *error);

/* Sets `*result` to the next result, or to NULL at the end. The result is valid until the next
 * call. Calls the progress function, and fails only if cancelled. */
int csvjet_pass_next(struct pass *pass, struct result **result, csvjet_error *error);

/* Ends the lanes and frees the pass. May be called at any point. NULL is ignored. */
void csvjet_pass_stop(struct pass *pass);

#endif
