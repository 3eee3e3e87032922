/* The writer, in two steps, so that whichever thread has a batch can encode it:
 *
 *   csvjet_writer_open      the calling thread    the options are checked, and the output is made
 *   csvjet_writer_start     the calling thread    the schema is known
 *   csvjet_writer_encode    any thread, at once   rows of a batch become a piece
 *   csvjet_writer_commit    the calling thread    pieces, in the order of their rows
 *   csvjet_writer_finish    the calling thread    the output appears
 *   csvjet_writer_close     the calling thread    an unfinished output is removed
 *
 * Encoding changes nothing in the writer and cannot fail: whatever goes wrong is kept in the piece,
 * and is reported when that is committed. So the first error is the first in the order of the rows,
 * and a piece may be made on speculation.
 *
 * To drop a piece, discard it. To cut one short, discard it and encode fewer rows of its batch.
 * To change the schema, wait until no thread is encoding, discard the pieces, and start again.
 *
 * Committing gives the bytes their place, and leaves the storing to the writer's crew. So it does
 * with the compression of Parquet, whose row groups span many pieces. When the crew falls behind,
 * commit works with it, which bounds the writer's memory; the caller bounds the pieces that wait.
 */
#ifndef CSVJET_WRITE_WRITER_H
#define CSVJET_WRITE_WRITER_H

#include "base/atomic_file.h"
#include "base/crew.h"
#include "base/notices.h"

struct kept_columns;
struct settings;
struct writer;
struct write_encoder;
struct write_piece;

/* All that it points to must outlive the writer. */
struct write_goal {
    const struct settings *settings;
    const char *name; /* the path or URL, or else what messages call `fd`. Its extension counts. */
    int fd;           /* -1 to write to the path. It stays the caller's. */
    /* Where the writer keeps its one file, so that a signal handler can remove that. */
    struct atomic_file *file;
    bool is_from_reader; /* so its `fixed` columns hold text */
    crew_cancel_fn *is_cancelled;
    void *cancel_context;
};

/* Close `*writer` even after a failure. */
int csvjet_writer_open(struct writer **writer, const struct write_goal *goal, csvjet_error *error);

/* True of files, folders, uploads and new tables. What went to a pipe or a descriptor cannot be
 * taken back, and rows that were added to an old table leave dead space and used-up sequences. */
bool csvjet_writer_can_start_over(const struct writer *writer);

/* If the rows are to be added to an old table: what its columns ask for. Otherwise NULL. */
const struct kept_columns *csvjet_writer_kept_columns(const struct writer *writer);

/* Refuses a type that it cannot write. If it was started before, all that was committed is dropped,
 * with its notices and its refusal of a value; encoders stay usable. The schema is not kept. */
int csvjet_writer_start(struct writer *writer, const struct ArrowSchema *schema,
                        csvjet_error *error);

/* One thread's memory for encoding, for one writer. NULL if memory ran out, which encode accepts
 * and reports in its piece. */
struct write_encoder *csvjet_encoder_new(void);
void csvjet_encoder_free(struct write_encoder *encoder);

/* False if the batch's piece could be out of proportion, as when most of its columns are filled
 * in. Give such a batch to csvjet_writer_pull, which cuts it up. Any thread may ask. */
bool csvjet_writer_suits_one_piece(const struct writer *writer, const struct ArrowArray *batch);

/* Encodes `count` rows of a batch on the host, from row `first`. The batch may be released as soon
 * as this returns. The result is NULL if memory ran out, which commit accepts and reports. */
struct write_piece *csvjet_writer_encode(struct writer *writer, struct write_encoder *encoder,
                                         const struct ArrowArray *batch, size_t first,
                                         size_t count);

/* Each uses up the piece. Any thread may discard one, until the writer is closed. After a failed
 * commit, the writer can only be closed or started again. */
int csvjet_writer_commit(struct writer *writer, struct write_piece *piece, csvjet_error *error);
void csvjet_writer_discard(struct writer *writer, struct write_piece *piece);

/* Adds what the user should know to `notices`, unless that is NULL. */
int csvjet_writer_finish(struct writer *writer, struct notices *notices, csvjet_error *error);

/* An unfinished pipe is ended so that its reader fails too. NULL is ignored. */
void csvjet_writer_close(struct writer *writer);

/* ---- For a source of batches that has no threads of its own ---- */

/* At the end, `batch->release` is NULL. */
typedef int write_next_fn(void *source, struct ArrowArray *batch, csvjet_error *error);

/* Whether, with `batch-rows`, each batch that is pulled becomes one batch of the output. */
bool csvjet_writer_keeps_batches(const struct writer *writer);

/* Between start and finish: encodes every batch on the writer's crew, and commits it. The source is
 * called, and its batches are released, on the calling thread only. */
int csvjet_writer_pull(struct writer *writer, write_next_fn *next, void *source,
                       csvjet_error *error);

#endif
