/* Rewrites text that follows pandas' rules as plain CSV of one width, which the library then loads.
 * It serves what no dialect of the library can say: comments after a field, rows that are picked by
 * number, rows of too few fields, and a count of rows at a time. */
#ifndef CSVJET_PYTHON_PANDAS_RECORDS_H
#define CSVJET_PYTHON_PANDAS_RECORDS_H

#include "base/text.h"
#include "python/native/native.h"

/* csvjet/pandas/_records.py has the same struct. */
struct rewriter {
    /* Each is a byte, or NO_BYTE. With no delimiter, runs of spaces and tabs part the fields. With
     * no terminator, LF, CRLF and CR end a line. */
    uint32_t delimiter, quote, escape, comment, terminator;
    uint32_t doubles_quotes, skips_spaces, skips_blank_lines;
    uint32_t out_delimiter;
    uint32_t cuts_long_rows;
    uint64_t width; /* 0 to leave each row as wide as it is */
    /* Lines count from 0. As in pandas, a quoted line break starts none. */
    uint64_t line, end_line, end_of_skips;
    uint64_t rows, short_rows, long_rows;
    uint64_t position;   /* in the text: where the next line starts */
    uint64_t row_fields; /* of the latest row */
    uint64_t row_start;  /* in `out` */
    struct text out;
};

enum rewriter_stop {
    STOP_AT_LAST_ROW,
    STOP_FOR_TEXT, /* which is the end, after the last text */
    STOP_AT_END_LINE,
    STOP_AFTER_LONG_ROW, /* it is in `out`, from `row_start`, but is not counted in `rows` */
    STOP_IN_QUOTES,
    STOP_IN_ESCAPE,
    STOP_AT_LOST_QUOTE,
    STOP_WITH_EXCEPTION
};

/* Appends whole lines of `text` to `out`, until `rows` is `last_row`, and returns why it stopped.
 * `skips` is called once with the number of each line before `end_of_skips`. It needs the GIL. */
CSVJET_API int csvjet_python_rewrite(struct rewriter *rewriter, const uint8_t *text, size_t size,
                                     int is_last_text, uint64_t last_row, PyObject *skips);

/* Keeps the first `kept` bytes of `out`, and appends `text`. Returns 0 or ENOMEM. */
CSVJET_API int csvjet_python_rewriter_put(struct rewriter *rewriter, size_t kept, const char *text,
                                          size_t size);
CSVJET_API void csvjet_python_rewriter_free(struct rewriter *rewriter);

#endif
