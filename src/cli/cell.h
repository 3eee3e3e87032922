/* One cell of a table on a terminal. */
#ifndef CSVJET_CLI_CELL_H
#define CSVJET_CLI_CELL_H

#include "write/column.h"

enum {
    TEXT_WIDTH_MAX = 40,
    /* Combining marks take no columns, so the bytes need a bound of their own. */
    TEXT_BYTES_MAX = 8 * TEXT_WIDTH_MAX,
    CELL_GAP = 2
};

#define NULL_TEXT "null"

/* Starts with `size` and `width` at 0. */
struct shown_cell {
    char text[TEXT_BYTES_MAX + 16];
    size_t size;
    int width; /* in columns of the terminal */
};

/* For text of the command's own, which must fit. */
void cell_append(struct shown_cell *cell, const char *text, int width);

/* Fills an empty cell with users' text: escaped, quoted if it could mislead, and cut to
 * `most_width`, which is from 4 up to TEXT_WIDTH_MAX. */
void cell_set_text(struct shown_cell *cell, struct cell_text text, bool binary, int most_width);

/* Prints the cell in a column of `width`. `*owed` starts each line at 0, and holds spaces that are
 * put off so that no line ends in them. */
void cell_print(const struct shown_cell *cell, int width, bool aligns_right, int *owed);

#endif
