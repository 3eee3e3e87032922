/* Arrow's flat types, decoded once from their format strings, and the cells of their arrays. The
 * command links its own copy of this file for `head`, so it uses nothing else of the library. */
#ifndef CSVJET_WRITE_COLUMN_H
#define CSVJET_WRITE_COLUMN_H

#include <stdbool.h>
#include <string.h>

#include "csvjet.h"

enum column_kind {
    COLUMN_NULL,
    COLUMN_BOOL,
    COLUMN_INT,
    COLUMN_UINT,
    COLUMN_FLOAT,
    COLUMN_DECIMAL,
    COLUMN_DATE, /* days in 4 bytes, or milliseconds in 8 */
    COLUMN_TIME,
    COLUMN_TIMESTAMP,
    COLUMN_TIMESTAMP_TZ,
    COLUMN_DURATION,
    COLUMN_STRING,
    COLUMN_BINARY,
    COLUMN_FIXED /* `width` bytes */
};

/* The `width` of a string or binary column tells its layout. */
enum {
    WIDTH_OF_OFFSETS = 4,
    WIDTH_OF_LARGE_OFFSETS = 8,
    WIDTH_OF_VIEWS = 16,
    VIEW_INLINE_MAX = 12 /* a value of up to this many bytes lies in its view */
};

struct write_column {
    const char *name;   /* borrowed from the schema */
    const char *zone;   /* of a timestamp that has one; borrowed too */
    char type_name[24]; /* as the `types` option spells it, if csvjet has the type */
    enum column_kind kind;
    unsigned width;      /* bytes per slot of buffer 1; 0 for bool, whose slots are bits */
    unsigned precision;  /* of a decimal */
    unsigned scale;      /* digits after the point: of a decimal, or of a time's seconds */
    bool is_padded_text; /* of a fixed column: it holds csvjet's text, padded with zeros */
    bool is_category;    /* of a string column: formats that have dictionaries keep it as one */
};

/* Fills in all but the name. False if the type is not flat, or has no such description. */
bool csvjet_describe_column(struct write_column *column, const char *format);

/* Whether a field has exactly the Arrow type of csvjet's `category`. A query or a writer numbers
 * those texts anew, which would change the meaning of an ordered dictionary. */
static inline bool is_category_field(const struct ArrowSchema *field)
{
    return field->dictionary && strcmp(field->format, "i") == 0 &&
           strcmp(field->dictionary->format, "u") == 0 &&
           !(field->flags & ARROW_FLAG_DICTIONARY_ORDERED);
}

static inline bool column_has_lengths(const struct write_column *column)
{
    return column->kind == COLUMN_STRING || column->kind == COLUMN_BINARY;
}

static inline bool column_holds_bytes(const struct write_column *column)
{
    return column_has_lengths(column) || column->kind == COLUMN_FIXED;
}

static inline bool column_has_views(const struct write_column *column)
{
    return column_has_lengths(column) && column->width == WIDTH_OF_VIEWS;
}

static inline bool bitmap_get(const void *bitmap, int64_t index)
{
    return ((const uint8_t *)bitmap)[index >> 3] >> (index & 7) & 1;
}

/* Arrow only recommends that buffers be aligned, so slots are read with memcpy. */
static inline uint64_t load_unsigned(const void *values, unsigned width, int64_t slot)
{
    const uint8_t *bytes = values;
    uint16_t half;
    uint32_t word;
    uint64_t whole;
    switch (width) {
    case 1:
        return bytes[slot];
    case 2:
        memcpy(&half, bytes + 2 * slot, 2);
        return half;
    case 4:
        memcpy(&word, bytes + 4 * slot, 4);
        return word;
    default:
        memcpy(&whole, bytes + 8 * slot, 8);
        return whole;
    }
}

static inline int64_t load_signed(const void *values, unsigned width, int64_t slot)
{
    unsigned unused_bits = 64 - 8 * width;
    return (int64_t)(load_unsigned(values, width, slot) << unused_bits) >> unused_bits;
}

/* Here and below, a slot counts from the start of the buffers: it is a row plus the offset. */
static inline bool slot_is_null(const struct ArrowArray *array, int64_t slot)
{
    return array->null_count && array->buffers[0] && !bitmap_get(array->buffers[0], slot);
}

struct cell_text {
    const char *data; /* never NULL */
    size_t size;
};

/* A slot that is not null, of a column that holds bytes. Padded text comes without its padding. */
static inline struct cell_text slot_text(const struct write_column *column,
                                         const struct ArrowArray *array, int64_t slot)
{
    const char *slots = array->buffers[1];
    if (column->kind == COLUMN_FIXED) {
        struct cell_text text = {slots + slot * column->width, column->width};
        while (column->is_padded_text && text.size && !text.data[text.size - 1])
            text.size--;
        return text;
    }
    if (column->width == WIDTH_OF_VIEWS) {
        /* A view is four words: a size, then the text itself or {prefix, buffer, offset}. */
        const char *view = slots + slot * WIDTH_OF_VIEWS;
        const size_t size = load_unsigned(view, 4, 0);
        if (size <= VIEW_INLINE_MAX)
            return (struct cell_text){view + 4, size};
        const char *buffer = array->buffers[2 + load_unsigned(view, 4, 2)];
        return (struct cell_text){buffer + load_unsigned(view, 4, 3), size};
    }
    const size_t start = load_unsigned(slots, column->width, slot);
    const size_t size = load_unsigned(slots, column->width, slot + 1) - start;
    return (struct cell_text){size ? (const char *)array->buffers[2] + start : "", size};
}

#endif
