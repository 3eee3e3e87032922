/* A load shared among readers, as an engine would do it, to compare with a single reader's. */
#ifndef LIBRARY_BY_RANGES_H
#define LIBRARY_BY_RANGES_H

#include "load.h"

struct engine {
    struct slice inputs[MOST_INPUTS]; /* named as for load_inputs, and in memory */
    const csvjet_options *options;
    csvjet_reader *coordinator;
    csvjet_range *ranges; /* in scratch memory, and so is their data */
    size_t range_count, rounds, summaries;
};

/* Cuts each input at `first`, and every `step` bytes after that. */
int engine_cut(struct engine *engine, size_t first, size_t step, csvjet_error *error);
/* Summarises and folds until the fold is complete. */
int engine_settle(struct engine *engine, csvjet_error *error);
/* A new reader of one input. */
csvjet_reader *engine_worker(const struct engine *engine, size_t input);

/* Does all the steps, and says how the result differs from `whole`; NULL if it does not. */
const char *engine_difference(struct engine *engine, size_t first, size_t step,
                              const struct load *whole);

#endif
