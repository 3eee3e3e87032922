/* The text of numbers, dates and times, the same in every locale and every text format. */
#ifndef CSVJET_SINKS_SCALAR_H
#define CSVJET_SINKS_SCALAR_H

#include "sinks/column.h"

/* The longest is a decimal: a sign, a point and 39 digits. */
enum {
    SCALAR_TEXT_MAX = 48
};

/* Spells a cell that is not null, of a column that does not hold bytes. Returns the end of
 * the text, which has no terminator and needs no quoting or escaping in any format. */
char *scalar_text(char *out, const struct column *column, const struct ArrowArray *array,
                  int64_t row);

#endif
