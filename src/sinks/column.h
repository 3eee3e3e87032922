/* The Arrow types that csvjet emits, decoded once from their format strings, and the
 * cells of their arrays. Every array has offset 0. */
#ifndef CSVJET_SINKS_COLUMN_H
#define CSVJET_SINKS_COLUMN_H

#include <stdbool.h>
#include <string.h>

#include "csvjet.h"

enum column_kind {
    COLUMN_BOOL,
    COLUMN_INT,
    COLUMN_UINT,
    COLUMN_FLOAT,
    COLUMN_DECIMAL,
    COLUMN_DATE,
    COLUMN_TIME,
    COLUMN_TIMESTAMP,
    COLUMN_TIMESTAMP_TZ,
    COLUMN_STRING,
    COLUMN_STRING_VIEW,
    COLUMN_BINARY,
    COLUMN_FIXED /* text, padded with zeros to `width` bytes */
};

struct column {
    const char *name;   /* borrowed from the schema */
    char type_name[24]; /* as the `types` option spells it */
    enum column_kind kind;
    unsigned width;     /* bytes per slot of buffer 1; 0 for bool, whose slots are bits */
    unsigned precision; /* of a decimal */
    unsigned scale;     /* digits after the point: of a decimal, or of a time's seconds */
};

/* Describes each child of `schema` in an array that the caller frees. Returns 0, ENOMEM,
 * or ENOTSUP for a type that csvjet does not emit. */
int columns_from_schema(struct column **columns, const struct ArrowSchema *schema);

static inline bool column_holds_bytes(const struct column *column)
{
    return column->kind == COLUMN_STRING || column->kind == COLUMN_STRING_VIEW ||
           column->kind == COLUMN_BINARY || column->kind == COLUMN_FIXED;
}

static inline bool bitmap_get(const void *bitmap, int64_t index)
{
    return ((const uint8_t *)bitmap)[index >> 3] >> (index & 7) & 1;
}

static inline bool cell_is_null(const struct ArrowArray *array, int64_t row)
{
    return array->buffers[0] && !bitmap_get(array->buffers[0], row);
}

static inline uint64_t load_unsigned(const void *values, unsigned width, int64_t row)
{
    switch (width) {
    case 1:
        return ((const uint8_t *)values)[row];
    case 2:
        return ((const uint16_t *)values)[row];
    case 4:
        return ((const uint32_t *)values)[row];
    default:
        return ((const uint64_t *)values)[row];
    }
}

static inline int64_t load_signed(const void *values, unsigned width, int64_t row)
{
    unsigned unused_bits = 64 - 8 * width;
    return (int64_t)(load_unsigned(values, width, row) << unused_bits) >> unused_bits;
}

struct bytes {
    const char *data; /* never NULL */
    size_t size;
};

/* A cell that is not null, of a column that holds bytes. Fixed text comes without its padding. */
static inline struct bytes cell_bytes(const struct column *column, const struct ArrowArray *array,
                                      int64_t row)
{
    enum {
        VIEW_INLINE_MAX = 12
    };
    if (column->kind == COLUMN_FIXED) {
        struct bytes text = {(const char *)array->buffers[1] + row * column->width, column->width};
        while (text.size && !text.data[text.size - 1])
            text.size--;
        return text;
    }
    const int32_t *words = array->buffers[1];
    if (column->kind == COLUMN_STRING_VIEW) {
        /* A view is a length, then the text itself or {prefix, buffer, offset}. */
        const int32_t *view = words + 4 * row;
        if (view[0] <= VIEW_INLINE_MAX)
            return (struct bytes){(const char *)(view + 1), view[0]};
        return (struct bytes){(const char *)array->buffers[2 + view[2]] + view[3], view[0]};
    }
    size_t size = words[row + 1] - words[row];
    return (struct bytes){size ? (const char *)array->buffers[2] + words[row] : "", size};
}

#endif
