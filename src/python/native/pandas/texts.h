/* Reads a column of text by pandas' rules, where the library's own inference could not. None of
 * these calls needs the GIL. */
#ifndef CSVJET_PYTHON_PANDAS_TEXTS_H
#define CSVJET_PYTHON_PANDAS_TEXTS_H

#include "python/native/native.h"

/* csvjet/pandas/_texts.py has the same struct, and the same flags. */
struct texts {
    size_t count;
    const int64_t *offsets;
    const uint8_t *data;
    const uint8_t *missing; /* a byte for each row, or NULL */
};

/* Sets a byte for each row: whether its text is one of `words`. These must be sorted by their size,
 * and then their bytes. With `folds_case`, they must be short and in lower case. */
CSVJET_API void csvjet_python_find_words(const struct texts *texts, const struct texts *words,
                                         int folds_case, uint8_t *found);

enum number_findings {
    FOUND_OTHER_TEXT = 1 << 0, /* the other findings and the values then mean nothing */
    FOUND_FLOAT = 1 << 1,
    FOUND_NEGATIVE = 1 << 2, /* among the integers */
    FOUND_ABOVE_INT64 = 1 << 3,
    FOUND_ABOVE_UINT64 = 1 << 4,
    /* What the library's inference would not take for numbers, since something would be lost. */
    FOUND_CODE = 1 << 5,
    FOUND_OUT_OF_RANGE = 1 << 6,
    FOUND_BARE_EXPONENT = 1 << 7,
    FOUND_TOO_MANY_DIGITS = 1 << 8
};

/* Gives each row a value in `integers` and in `floats`, and returns the findings. `thousands` may
 * be NO_BYTE. */
CSVJET_API int csvjet_python_read_numbers(const struct texts *texts, uint32_t point,
                                          uint32_t thousands, size_t threads, uint64_t *integers,
                                          double *floats);

/* For dates that are all spelled as `model` is, but for their digits. `parts` has a letter for each
 * of its bytes: one of YmdHMSf for a digit of that part, as in strptime, or else a space. `ticks`
 * gets the time since 1970, in units of which a second has 10 to the `digits`, or INT64_MIN where
 * it is missing. Returns whether every row was such a date. */
CSVJET_API int csvjet_python_read_dates(const struct texts *texts, const char *model,
                                        const char *parts, uint32_t digits, size_t threads,
                                        int64_t *ticks);

#endif
