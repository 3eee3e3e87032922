/* Copies all the columns of a table into the arrays of a data frame, in one parallel pass. */
#ifndef CSVJET_PYTHON_PANDAS_GATHER_H
#define CSVJET_PYTHON_PANDAS_GATHER_H

#include "base/pool.h"
#include "python/native/native.h"

/* csvjet/pandas/_gather.py has the same forms and structs. */
enum array_form {
    FORM_INT64,
    FORM_UINT64,
    FORM_FLOAT64, /* with NaN for a null */
    FORM_BOOL,    /* a byte each */
    FORM_TEXT,    /* int64 offsets, and their text */
    FORM_CODES,   /* int32: of a category */
    FORM_OTHER,   /* pandas infers no such type */
    FORM_INT64_AS_FLOAT64
};

struct gathered_column {
    /* From the survey. The caller may then change FORM_INT64 to FORM_INT64_AS_FLOAT64. */
    uint64_t form, nulls, text_size;
    /* From the caller. A column without `values` is left out. `missing` gets a byte for each row,
     * and may be NULL. */
    void *values;
    uint8_t *missing, *text;
    /* From the copy: whether a float that is not null was NaN, or an integer changed as a float. */
    _Atomic uint64_t has_odd_value;
};

/* Both take a struct for each of the table's columns, which starts as zeros. */
CSVJET_API void csvjet_python_survey(const struct held_table *table,
                                     struct gathered_column *columns);
CSVJET_API int csvjet_python_gather(const struct held_table *table, size_t threads,
                                    struct gathered_column *columns, csvjet_error *error);

/* Memory for the arrays, from the context's pool. Its `data` is NULL if there is none. */
CSVJET_API void csvjet_python_take_block(const csvjet_context *context, size_t size,
                                         struct block *block);
CSVJET_API void csvjet_python_free_block(struct block *block);

#endif
