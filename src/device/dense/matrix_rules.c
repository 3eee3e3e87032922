#include "device/dense/matrix_rules.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "options/type_names.h"

static const struct dtype dtypes[] = {{"float32", 4, .fraction_bits = 23},
                                      {"float64", 8, .fraction_bits = 52},
                                      {"float16", 2, .fraction_bits = 10},
                                      {"bfloat16", 2, .fraction_bits = 7},
                                      {"int64", 8, 0, (uint64_t)INT64_MAX + 1, INT64_MAX},
                                      {"int32", 4, 0, (uint64_t)INT32_MAX + 1, INT32_MAX},
                                      {"uint8", 1, 0, 0, UINT8_MAX}};

int csvjet_matrix_dtype(const struct dtype **dtype, const char *name, csvjet_error *error)
{
    *dtype = NULL;
    for (size_t i = 0; name && i < COUNT_OF(dtypes); i++)
        if (strcmp(name, dtypes[i].name) == 0)
            *dtype = &dtypes[i];
    if (!*dtype)
        return fail_usage(error,
                          "dtype: expected float32, float64, float16, bfloat16, int64, int32 "
                          "or uint8, not \"%s\"",
                          name ? name : "");
    return 0;
}

/* `format` is as "d:12,2". */
static void set_unit(struct matrix_column *column, const char *format)
{
    const char *comma = strchr(format, ',');
    column->unit_low = 1;
    for (long scale = comma ? strtol(comma + 1, NULL, 10) : 0; scale > 0; scale--) {
        column->unit_high = column->unit_high * 10 + multiply_high(column->unit_low, 10);
        column->unit_low *= 10;
    }
}

int csvjet_matrix_admit(struct matrix_column *column, const struct ArrowSchema *field,
                        uint64_t nulls, const struct dtype *dtype, csvjet_error *error)
{
    const char *format = field->format;
    const struct place place = {.column = field->name};
    if (strchr("uUzZvw", *format))
        return fail_at(error, CSVJET_ERROR_USAGE, place,
                       "text has no place in a matrix; name the columns that are wanted");
    if (*format == 't' && dtype->fraction_bits && dtype->width < sizeof(double))
        return fail_at(error, CSVJET_ERROR_USAGE, place,
                       "%s has too few digits for dates and times; use int64 or float64, or leave "
                       "the column out",
                       dtype->name);
    if (nulls && !dtype->fraction_bits)
        return fail_at(error, CSVJET_ERROR_DATA, place,
                       "it has nulls (%" PRIu64 "), which %s cannot hold; give it a value with "
                       "defaults, or use a float type, where they are NaN",
                       nulls, dtype->name);
    column->width = csvjet_format_width(format);
    column->stored_as = *format == 'b'            ? AS_BITS
                        : *format == 'd'          ? AS_DECIMAL
                        : strchr("fg", *format)   ? AS_FLOAT
                        : strchr("CSIL", *format) ? AS_UNSIGNED
                                                  : AS_SIGNED;
    if (column->stored_as == AS_DECIMAL)
        set_unit(column, format);
    return 0;
}

int csvjet_matrix_misfit(const struct ArrowSchema *field, uint64_t row, bool may_be_later,
                         const struct dtype *dtype, csvjet_error *error)
{
    return fail_at(error, CSVJET_ERROR_DATA, (struct place){.column = field->name},
                   "the value at index %" PRIu64 "%s does not fit %s", row,
                   may_be_later ? " or later" : "", dtype->name);
}
