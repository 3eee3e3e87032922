/* `batch-rows`: the batches of a reader's stream or table, cut anew on the calling thread. */
#ifndef CSVJET_API_CUTTING_H
#define CSVJET_API_CUTTING_H

#include "api/reader.h"

/* How the reader's result is to be cut. */
struct cut csvjet_cut_of(const csvjet_reader *reader);

/* Ends a stream with a failure that lost some of its rows. Every later call repeats it. */
int csvjet_abandon_stream(csvjet_reader *reader, const csvjet_error *failure, csvjet_error *error);

/* csvjet_next_batch on the host, by `batch-rows` if that is set. */
int csvjet_next_cut_batch(csvjet_reader *reader, struct ArrowArray *batch, csvjet_error *error);

/* Cuts a loaded table, whose batches are those of `earlier` and then of `later`. They all end up in
 * `earlier`. */
int csvjet_cut_table(const csvjet_reader *reader, struct collector *earlier,
                     struct collector *later, csvjet_error *error);

#endif
