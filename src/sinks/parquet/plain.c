#include "sinks/parquet/plain.h"

enum {
    SHORT_TEXT = 32 /* one copy of this size beats a call that finds its way by the length */
};

_Static_assert((int)SHORT_TEXT <= (int)BUFFER_SLACK, "the copy may overshoot");

/* Some rows of an array. `validity` is NULL if none of the array's rows is null. */
struct slice {
    const struct column *column;
    const struct ArrowArray *array;
    const uint8_t *validity;
    size_t first, end;
};

static inline bool is_valid(struct slice slice, size_t row)
{
    return !slice.validity || bitmap_get(slice.validity, row);
}

uint64_t plain_measure(const struct column *column, const struct ArrowArray *array, size_t first,
                       size_t rows)
{
    unsigned width = storage_of(column).width;
    if (width)
        return (uint64_t)rows * width;

    uint64_t size = (uint64_t)rows * PLAIN_LENGTH_SIZE;
    if (column->kind != COLUMN_STRING_VIEW) {
        const int32_t *offsets = array->buffers[1];
        return size + offsets[first + rows] - offsets[first];
    }
    for (size_t row = first; row < first + rows; row++)
        size += cell_is_null(array, row) ? 0 : cell_bytes(column, array, row).size;
    return size;
}

/* Returns how many of the rows are not null. */
static size_t append_validity(struct plain *plain, struct slice slice)
{
    enum {
        STEP = 56 /* bits that fit in a word from any place in a byte */
    };
    size_t count = 0, size = (plain->rows + slice.end - slice.first + 7) / 8;
    if (!buffer_reserve(&plain->validity, size - plain->validity.size))
        return 0;

    for (size_t row = slice.first, to = plain->rows; row < slice.end; row += STEP, to += STEP) {
        size_t taken = smaller(slice.end - row, STEP);
        uint64_t bits = UINT64_MAX;
        if (slice.validity)
            memcpy(&bits, slice.validity + row / 8, (row % 8 + taken + 7) / 8);
        bits = bits >> row % 8 & ((UINT64_C(1) << taken) - 1);
        count += slice.validity ? (size_t)__builtin_popcountll(bits) : taken;

        uint8_t *out = plain->validity.data + to / 8;
        store64(out, (to % 8 ? *out : 0) | bits << to % 8);
    }
    plain->validity.size = size;
    return count;
}

static uint8_t *put_booleans(uint8_t *out, struct slice slice)
{
    for (size_t row = slice.first; row < slice.end; row++) {
        *out = bitmap_get(slice.array->buffers[1], row);
        out += is_valid(slice, row);
    }
    return out;
}

/* Numbers of `from` bytes become numbers of `to`. A null is stored too, and then overwritten. */
static inline uint8_t *put_numbers(uint8_t *out, struct slice slice, unsigned from, unsigned to)
{
    const void *values = slice.array->buffers[1];
    bool is_signed = slice.column->kind == COLUMN_INT;

    for (size_t row = slice.first; row < slice.end; row++) {
        store64(out, from > 8    ? load_unsigned(values, 8, 2 * row)
                     : is_signed ? (uint64_t)load_signed(values, from, row)
                                 : load_unsigned(values, from, row));
        out += to * is_valid(slice, row);
    }
    return out;
}

static uint8_t *put_fixed(uint8_t *out, struct slice slice)
{
    size_t width = slice.column->width;

    for (size_t row = slice.first; row < slice.end; row++) {
        const uint8_t *value = (const uint8_t *)slice.array->buffers[1] + row * width;
        if (!is_valid(slice, row))
            continue;
        if (slice.column->kind == COLUMN_DECIMAL) {
            store64(out, __builtin_bswap64(load64(value + 8)));
            store64(out + 8, __builtin_bswap64(load64(value)));
        } else {
            memcpy(out, value, width);
        }
        out += width;
    }
    return out;
}

static uint8_t *put_views(uint8_t *out, struct slice slice)
{
    for (size_t row = slice.first; row < slice.end; row++) {
        if (!is_valid(slice, row))
            continue;
        struct bytes text = cell_bytes(slice.column, slice.array, row);
        store32(out, text.size);
        memcpy(out + PLAIN_LENGTH_SIZE, text.data, text.size);
        out += PLAIN_LENGTH_SIZE + text.size;
    }
    return out;
}

static uint8_t *put_strings(uint8_t *out, struct slice slice)
{
    const int32_t *offsets = slice.array->buffers[1];
    const char *text = slice.array->buffers[2];
    size_t text_size = offsets[slice.array->length];

    for (size_t row = slice.first; row < slice.end; row++) {
        size_t start = offsets[row], size = offsets[row + 1] - start;
        store32(out, size);
        if (size <= SHORT_TEXT && start + SHORT_TEXT <= text_size)
            memcpy(out + PLAIN_LENGTH_SIZE, text + start, SHORT_TEXT);
        else if (size)
            memcpy(out + PLAIN_LENGTH_SIZE, text + start, size);
        out += is_valid(slice, row) ? PLAIN_LENGTH_SIZE + size : 0;
    }
    return out;
}

static uint8_t *put_values(uint8_t *out, struct slice slice)
{
    const struct column *column = slice.column;
    struct storage storage = storage_of(column);

    if (storage.type == PHYSICAL_BOOLEAN)
        return put_booleans(out, slice);
    if (storage.type == PHYSICAL_BYTE_ARRAY)
        return column->kind == COLUMN_STRING_VIEW ? put_views(out, slice) : put_strings(out, slice);
    if (!slice.validity && storage.width == column->width && column->kind != COLUMN_DECIMAL) {
        size_t size = (slice.end - slice.first) * storage.width;
        memcpy(out, (const char *)slice.array->buffers[1] + slice.first * storage.width, size);
        return out + size;
    }
    if (storage.type == PHYSICAL_FIXED_BYTE_ARRAY)
        return put_fixed(out, slice);
    return column->width == 8 ? put_numbers(out, slice, 8, 8)
                              : put_numbers(out, slice, column->width, storage.width);
}

void plain_append(struct plain *plain, const struct column *column, const struct ArrowArray *array,
                  size_t first, size_t rows)
{
    struct slice slice = {column, array, array->null_count ? array->buffers[0] : NULL, first,
                          first + rows};
    uint8_t *out = buffer_reserve(&plain->values, plain_measure(column, array, first, rows));
    if (out)
        buffer_advance(&plain->values, put_values(out, slice));
    plain->count += append_validity(plain, slice);
    plain->rows += rows;
}

size_t plain_count(const struct plain *plain, size_t first, size_t rows)
{
    if (plain->count == plain->rows)
        return rows;
    size_t count = 0;
    for (size_t done = 0; done < rows; done += 64) {
        uint64_t bits = load64(plain->validity.data + (first + done) / 8);
        count += __builtin_popcountll(bits << (64 - smaller(rows - done, 64)));
    }
    return count;
}
