#include "sinks/column.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DECIMAL_DIGITS_MAX = 38
};

static const struct plain_type {
    const char *format;
    const char *name;
    enum column_kind kind;
    unsigned width;
    unsigned scale;
} plain_types[] = {
    {"b", "bool", COLUMN_BOOL, 0, 0},
    {"c", "int8", COLUMN_INT, 1, 0},
    {"s", "int16", COLUMN_INT, 2, 0},
    {"i", "int32", COLUMN_INT, 4, 0},
    {"l", "int64", COLUMN_INT, 8, 0},
    {"C", "uint8", COLUMN_UINT, 1, 0},
    {"S", "uint16", COLUMN_UINT, 2, 0},
    {"I", "uint32", COLUMN_UINT, 4, 0},
    {"L", "uint64", COLUMN_UINT, 8, 0},
    {"f", "float32", COLUMN_FLOAT, 4, 0},
    {"g", "float64", COLUMN_FLOAT, 8, 0},
    {"tdD", "date", COLUMN_DATE, 4, 0},
    {"ttu", "time", COLUMN_TIME, 8, 6},
    {"ttn", "time(ns)", COLUMN_TIME, 8, 9},
    {"tsu:", "timestamp", COLUMN_TIMESTAMP, 8, 6},
    {"tsn:", "timestamp(ns)", COLUMN_TIMESTAMP, 8, 9},
    {"tsu:UTC", "timestamp_tz", COLUMN_TIMESTAMP_TZ, 8, 6},
    {"tsn:UTC", "timestamp_tz(ns)", COLUMN_TIMESTAMP_TZ, 8, 9},
    {"u", "string", COLUMN_STRING, 4, 0},
    {"vu", "string_view", COLUMN_STRING_VIEW, 16, 0},
    {"z", "binary", COLUMN_BINARY, 4, 0},
};

static bool describe_decimal(struct column *column, const char *parameters)
{
    char *end;
    unsigned long precision = strtoul(parameters, &end, 10);
    if (*end != ',')
        return false;
    unsigned long scale = strtoul(end + 1, &end, 10);
    if (*end || precision > DECIMAL_DIGITS_MAX || scale > DECIMAL_DIGITS_MAX)
        return false;

    column->kind = COLUMN_DECIMAL;
    column->width = 16;
    column->precision = precision;
    column->scale = scale;
    snprintf(column->type_name, sizeof column->type_name, "decimal(%lu,%lu)", precision, scale);
    return true;
}

static bool describe_fixed(struct column *column, const char *parameter)
{
    char *end;
    unsigned long width = strtoul(parameter, &end, 10);
    if (*end || !width || width > INT32_MAX)
        return false;

    column->kind = COLUMN_FIXED;
    column->width = width;
    snprintf(column->type_name, sizeof column->type_name, "fixed(%u)", column->width);
    return true;
}

static bool describe(struct column *column, const struct ArrowSchema *field)
{
    column->name = field->name ? field->name : "";
    for (size_t i = 0; i < sizeof plain_types / sizeof *plain_types; i++) {
        const struct plain_type *type = &plain_types[i];
        if (strcmp(field->format, type->format) != 0)
            continue;
        column->kind = type->kind;
        column->width = type->width;
        column->scale = type->scale;
        snprintf(column->type_name, sizeof column->type_name, "%s", type->name);
        return true;
    }
    if (strncmp(field->format, "w:", 2) == 0)
        return describe_fixed(column, field->format + 2);
    return strncmp(field->format, "d:", 2) == 0 && describe_decimal(column, field->format + 2);
}

int columns_from_schema(struct column **columns, const struct ArrowSchema *schema)
{
    /* One spare, so that a table with no columns still gets a pointer. */
    *columns = calloc(schema->n_children + 1, sizeof **columns);
    if (!*columns)
        return ENOMEM;
    for (int64_t i = 0; i < schema->n_children; i++) {
        if (!describe(&(*columns)[i], schema->children[i])) {
            free(*columns);
            *columns = NULL;
            return ENOTSUP;
        }
    }
    return 0;
}
