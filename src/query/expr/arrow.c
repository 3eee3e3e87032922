/* Between Arrow's columns and vectors. */
#include <string.h>

#include "arrow/structs.h"
#include "arrow/views.h"
#include "device/constants.h"
#include "device/device.h"
#include "options/type_names.h"
#include "query/expr/vectors.h"
#include "schema/records.h"

/* The types whose values only change their size, as Arrow's C type and the vector's. */
#define NUMBER_TYPES(X)                                                                            \
    X(TYPE_INT8, int8_t, int64_t)                                                                  \
    X(TYPE_INT16, int16_t, int64_t)                                                                \
    X(TYPE_INT32, int32_t, int64_t)                                                                \
    X(TYPE_UINT8, uint8_t, int64_t)                                                                \
    X(TYPE_UINT16, uint16_t, int64_t)                                                              \
    X(TYPE_UINT32, uint32_t, int64_t)                                                              \
    X(TYPE_FLOAT32, float, double)                                                                 \
    X(TYPE_INT64, int64_t, int64_t)

/* A type that is copied in the same way. */
static enum type_id copied_as(struct type type)
{
    if (type.id == TYPE_FLOAT64 || (type.id >= TYPE_TIME && type.id <= TYPE_TIMESTAMP_TZ))
        return type.id == TYPE_DATE ? TYPE_INT32 : TYPE_INT64;
    return type.id;
}

struct arrow_column csvjet_arrow_column(const struct ArrowArray *child)
{
    return (struct arrow_column){child->buffers[0], child->buffers[1],
                                 child->n_buffers > 2 ? child->buffers[2] : NULL};
}

static uint8_t bit_of(const uint8_t *bitmap, size_t row)
{
    return bitmap[row / 8] >> row % 8 & 1;
}

static void load_marks(uint8_t *marks, const uint8_t *validity, const uint32_t *rows, size_t count)
{
    uint64_t all = UINT64_MAX; /* bitmaps are padded to whole words */
    for (size_t at = rows[0] / 64; validity && at <= rows[count - 1] / 64; at++)
        all &= ((const uint64_t *)validity)[at];
    memset(marks, 0, count);
    for (size_t i = 0; all != UINT64_MAX && i < count; i++)
        marks[i] = bit_of(validity, rows[i]) ? 0 : MARK_NULL;
}

static struct cursor load_other_text(struct type type, struct arrow_column column, size_t row)
{
    if (type.id == TYPE_STRING_VIEW)
        return text_of_view((const struct view *)column.values + row, column.data);
    const size_t width = csvjet_type_width(type);
    struct cursor text = {column.values + row * width, column.values + (row + 1) * width};
    while (text.end > text.at && !text.end[-1])
        text.end--;
    return text;
}

#define EACH_ROW(form, value)                                                                      \
    _Pragma("GCC unroll 8") for (size_t i = 0; i < count; i++)                                     \
    {                                                                                              \
        const size_t row = rows[i];                                                                \
        ((form *)out.values)[i] = (value);                                                         \
    }                                                                                              \
    break;

void csvjet_vector_load(struct vector out, struct type type, struct arrow_column column,
                        const uint32_t *rows, size_t count)
{
    const int32_t *offsets = (const int32_t *)column.values;
    load_marks(out.marks, column.validity, rows, count);
    if (copied_as(type) == TYPE_INT64 && rows[count - 1] - rows[0] == count - 1) {
        memcpy(out.values, (const int64_t *)column.values + rows[0], count * sizeof(int64_t));
        return;
    }
    switch (copied_as(type)) {
#define LOAD(id, stored, form)                                                                     \
    case id:                                                                                       \
        EACH_ROW(form, (form)((const stored *)column.values)[row])
        NUMBER_TYPES(LOAD)
    case TYPE_BOOL:
        EACH_ROW(int64_t, bit_of(column.values, row))
    case TYPE_UINT64:
        EACH_ROW(struct wide, make_wide(((const uint64_t *)column.values)[row], 0))
    case TYPE_DECIMAL:
        EACH_ROW(struct wide, ((const struct wide *)column.values)[row])
    case TYPE_STRING:
    case TYPE_BINARY:
        EACH_ROW(struct cursor,
                 ((struct cursor){column.data + offsets[row], column.data + offsets[row + 1]}))
    default:
        EACH_ROW(struct cursor, load_other_text(type, column, row))
    }
}

static size_t text_size(struct vector vector, size_t rows)
{
    size_t size = 0;
    for (size_t row = 0; row < rows; row++)
        size += vector.marks[row] ? 0 : cursor_size(((const struct cursor *)vector.values)[row]);
    return size;
}

static void store_validity(uint8_t *bitmap, const uint8_t *marks, size_t rows)
{
    memset(bitmap, 0, bitmap_size(rows));
    for (size_t row = 0; row < rows; row += 8) {
        uint64_t eight = 0;
        if (rows - row >= 8)
            memcpy(&eight, marks + row, 8);
        else
            memcpy(&eight, marks + row, rows - row);
        bitmap[row / 8] = lowest_bits(~eight);
    }
}

static void store_fixed_text(size_t width, struct vector in, size_t rows, uint8_t *values)
{
    memset(values, 0, rows * width);
    for (size_t row = 0; row < rows; row++) {
        const struct cursor text = AT(in, text, row);
        if (!in.marks[row] && cursor_size(text))
            memcpy(values + row * width, text.at, cursor_size(text));
    }
}

static void store_text(struct vector in, size_t rows, int32_t *offsets, uint8_t *data)
{
    int32_t used = offsets[0] = 0;
    for (size_t row = 0, end; row < rows; row = end) {
        end = row + 1;
        if (!in.marks[row]) {
            end = end_of_adjacent_texts(in, row, rows);
            const uint8_t *start = AT(in, text, row).at;
            const size_t size = (size_t)(AT(in, text, end - 1).end - start);
            for (size_t i = row + 1; i < end; i++)
                offsets[i] = used + (int32_t)(AT(in, text, i).at - start);
            copy_text(data + used, start, size);
            used += (int32_t)size;
        }
        offsets[end] = used;
    }
}

#define EACH_VALUE(stored, value, zero)                                                            \
    for (size_t row = 0; row < rows; row++)                                                        \
        ((stored *)values)[row] = in.marks[row] ? (zero) : (value);                                \
    break;

/* Nulls hold zeros, as they do in a parsed batch. */
static void store_values(struct type type, struct vector in, size_t rows, uint8_t *values)
{
    if (copied_as(type) == TYPE_INT64 && !csvjet_merge_marks(in.marks, rows)) {
        memcpy(values, in.values, rows * sizeof(int64_t));
        return;
    }
    switch (copied_as(type)) {
#define STORE(id, stored, form)                                                                    \
    case id:                                                                                       \
        EACH_VALUE(stored, (stored)((const form *)in.values)[row], 0)
        NUMBER_TYPES(STORE)
    case TYPE_UINT64:
        EACH_VALUE(uint64_t, AT(in, wide, row).low, 0)
    case TYPE_DECIMAL:
        EACH_VALUE(struct wide, AT(in, wide, row), wide_of(0))
    default:
        memset(values, 0, bitmap_size(rows));
        for (size_t row = 0; row < rows; row++)
            values[row / 8] |=
                (uint8_t)((!in.marks[row] && ((const int64_t *)in.values)[row]) << row % 8);
    }
}

static size_t size_without_text(struct type type, size_t rows)
{
    return bitmap_size(rows) +
           values_size(&(struct column){.type = type, .width = csvjet_type_width(type)}, rows);
}

int csvjet_vectors_export(const struct vectors *vectors, size_t columns, size_t first, size_t rows,
                          struct pool *pool, struct ArrowArray *batch, csvjet_error *error)
{
    size_t size = 1;
    for (size_t i = 0; i < columns; i++) {
        if (!is_stored(vectors, i))
            continue;
        const size_t text = is_text_type(vectors->types[i].id)
                                ? text_size(vector_from(vectors, i, first), rows)
                                : 0;
        if (text > INT32_MAX)
            return fail_usage(error, "select: a literal makes a batch too large; lower chunk-size");
        size += size_without_text(vectors->types[i], rows) + align_block(text);
    }
    struct block arena = csvjet_pool_take(pool, size);
    uint8_t *validity = arena.data;
    int status =
        validity ? csvjet_array_new(batch, columns, rows, &arena, error) : fail_memory(error);
    csvjet_block_free(&arena);
    TRY(status);
    struct constants nulls = {0};
    for (size_t i = 0; !status && i < columns; i++) {
        const struct type type = vectors->types[i];
        if (!is_stored(vectors, i)) {
            status = csvjet_make_nulls(&nulls, batch->children[i], type, error);
            continue;
        }
        const struct vector in = vector_from(vectors, i, first);
        struct ArrowArray *child = batch->children[i];
        uint8_t *values = validity + bitmap_size(rows),
                *data = validity + size_without_text(type, rows);
        store_validity(validity, in.marks, rows);
        if (is_text_type(type.id))
            store_text(in, rows, (int32_t *)values, data);
        else if (holds_text(type))
            store_fixed_text(csvjet_type_width(type), in, rows, values);
        else
            store_values(type, in, rows, values);
        child->buffers[0] = validity;
        child->buffers[1] = values;
        child->buffers[2] = data;
        child->n_buffers = is_text_type(type.id) ? 3 : 2;
        csvjet_array_count_nulls(child);
        validity =
            data + (is_text_type(type.id) ? align_block((size_t)((int32_t *)values)[rows]) : 0);
        if (type.id == TYPE_STRING_VIEW)
            status = csvjet_make_views(child, error);
    }
    if (status)
        release_array(batch);
    return status;
}
