/* The category columns of a piece, as codes and the texts that they stand for. Each piece numbers
 * its own texts, so that any thread can make it. */
#ifndef CSVJET_WRITE_IPC_CODES_H
#define CSVJET_WRITE_IPC_CODES_H

#include "arrow/dictionary.h"
#include "write/format.h"

/* One column's part of `piece->codes`. */
struct ipc_codes {
    /* Where the description of the codes' buffer is in the batch's metadata, for a file. */
    uint64_t *description;
    int32_t *codes;
    struct text_rows texts;
};

/* Fills `piece->codes` from the cells of the table's category columns. */
void csvjet_ipc_make_codes(struct write_piece *piece, const struct write_table *table,
                           const struct write_cells *cells);

/* Gives the columns in turn. `*position` starts at 0. */
struct ipc_codes csvjet_ipc_next_codes(const struct write_piece *piece, size_t *position);

/* Adds the texts to a file's dictionary, and changes the codes of the rows to theirs in that.
 * Returns an enum csvjet_code. */
int csvjet_ipc_renumber(struct ipc_codes column, size_t rows, struct dictionary *dictionary,
                        struct write_buffer *scratch);

#endif
