/* The public calls for byte ranges. */
#ifndef CSVJET_RANGES_API_H
#define CSVJET_RANGES_API_H

#include "csvjet.h"

/* ---- Byte ranges, for engines that run on many machines -------------------------------------- */

/* A load can be shared among processes, and still give exactly the table of a single reader:
 *
 *   1. A coordinator, with a reader of all the inputs, cuts them anywhere   csvjet_reader_cut
 *   2. Workers summarise the ranges, independently                          csvjet_reader_summarise
 *   3. The coordinator folds the summaries, and may send some back to 2     csvjet_reader_fold
 *   4. Workers read the records that start in each range                    csvjet_reader_set_range
 *
 * A worker makes a new reader for each step, with the range's input alone, under the same name. All
 * readers take the same options, apart from rejects, threads and the others that only affect speed.
 * limit and max-errors hold for the whole load. A query applies to each range on its own, and
 * cannot be combined with limit. Inputs must be files or memory, not pipes. */
typedef struct csvjet_range {
    /* All that must travel between processes. Its size never changes, and it is refused if it is
     * damaged, or was made by another release, or for other inputs or options. */
    void *data;
    size_t size;

    /* What the coordinator may want to know of it. Both csvjet_reader_cut and _fold set these. */
    size_t input;
    uint64_t begin, end;
    uint64_t rows, bad_records; /* once the fold is complete, and before any query */
    int needs_summary;
    int needs_all_columns; /* bad values reject some of its rows, so `columns` cannot be narrowed */
} csvjet_range;

/* The bytes from `begin` up to `end` of an input, which are counted from 0 in the order of their
 * adding. Reads only the start and the last few bytes of each input. A position beyond the input's
 * end stands for that end; so does any but 0 in a compressed or transcoded input, which is thus one
 * range. After a success, free the range with csvjet_range_free. */
CSVJET_API int csvjet_reader_cut(csvjet_reader *reader, size_t input, uint64_t begin, uint64_t end,
                                 csvjet_range *range, csvjet_error *error);
CSVJET_API void csvjet_range_free(csvjet_range *range);

/* Parses a range, and writes into its `data` the effect on quoting, the lines and rows, and what
 * they show of the types and the encoding. This uses up the reader. Bad input is only noted at
 * first: the fold sends back the range with the load's first error, and then this fails with it. */
CSVJET_API int csvjet_reader_summarise(csvjet_reader *reader, void *data, size_t size,
                                       csvjet_error *error);

/* Takes ranges that cover every input exactly, in order, and updates them. It needs only their
 * `data` and `size`. `*unsettled` is the number that have `needs_summary` set, because they have no
 * summary or one whose assumptions were wrong; summarise those, and call again.
 *
 * At 0 the fold is complete, and uses up the reader. Its schema, job, notices and counts are then
 * those of the whole load. The bad records themselves come from reading the ranges. */
CSVJET_API int csvjet_reader_fold(csvjet_reader *reader, csvjet_range *ranges, size_t count,
                                  size_t *unsettled, csvjet_error *error);

/* Confines a reader to a range from a complete fold; then read it in any of the usual ways. Its
 * report, and its rejects file, have the range's own counts and bad records, with true lines, and
 * repeat none of the fold's notices. `columns` may pick fewer than the coordinator did. */
CSVJET_API int csvjet_reader_set_range(csvjet_reader *reader, const void *data, size_t size,
                                       csvjet_error *error);

#endif
