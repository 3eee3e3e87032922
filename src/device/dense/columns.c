#include <stdlib.h>
#include <string.h>

#include "device/dense/dense.h"
#include "options/type_names.h"

enum {
    /* A batch with more rows is cut up, so that threads can share it. */
    LONGEST_SEGMENT = 1 << 16
};

int csvjet_dense_add(struct dense_table *table, const struct ArrowArray *batch, csvjet_error *error)
{
    for (size_t first = 0; first < (size_t)batch->length; first += LONGEST_SEGMENT) {
        if (!csvjet_grow(&table->segments, &table->capacity, table->segment_count + 1,
                         sizeof *table->segments))
            return fail_memory(error);
        const size_t count = MIN((size_t)batch->length - first, LONGEST_SEGMENT);
        table->segments[table->segment_count++] =
            (struct segment){batch, first, count, table->rows};
        table->rows += count;
    }
    return 0;
}

uint64_t csvjet_dense_nulls(const struct dense_table *table, size_t column)
{
    uint64_t nulls = 0;
    for (size_t i = 0; i < table->segment_count; i++)
        if (!table->segments[i].first)
            nulls += (uint64_t)table->segments[i].batch->children[column]->null_count;
    return nulls;
}

static size_t text_size_of(const struct segment *segment, size_t column)
{
    const struct cursor text = csvjet_segment_text(segment, column);
    return (size_t)(text.end - text.at);
}

size_t csvjet_dense_text_size(const struct dense_table *table, size_t column)
{
    size_t size = 0;
    for (size_t i = 0; i < table->segment_count; i++)
        size += text_size_of(&table->segments[i], column);
    return size;
}

int csvjet_dense_fill(const struct dense_table *table, size_t size, struct block *out,
                      void (*fill)(void *state, size_t segment), void *state, csvjet_error *error)
{
    *out = csvjet_pool_take(table->pool, size);
    if (!out->data)
        return fail_memory(error);
    csvjet_share_copying(table->threads, size, table->segment_count, fill, state);
    return 0;
}

struct column_copy {
    const struct segment *segments;
    size_t column;
    enum dense_form form;
    size_t width; /* of a value or an offset; 0 for a bool */
    const void *fill;
    size_t *text_starts; /* by segment */
    struct block *out;
};

static void replace_nulls(uint8_t *to, size_t width, const struct column_copy *copy,
                          const struct segment *segment)
{
    const uint8_t *validity = segment_validity(segment, copy->column);
    const size_t end = segment->first + segment->count;
    for (size_t row = segment->first; (row = csvjet_next_clear_bit(validity, row, end)) < end;) {
        do {
            uint8_t *slot = to + (row - segment->first) * width;
            if (width == sizeof(uint64_t)) /* the usual width, which so needs no call */
                memcpy(slot, copy->fill, sizeof(uint64_t));
            else
                memcpy(slot, copy->fill, width);
        } while (++row < end && !is_bit_set(validity, row));
    }
}

static void copy_values(void *state, size_t index)
{
    const struct column_copy *copy = state;
    const struct segment *segment = &copy->segments[index];
    const uint8_t *values = segment_buffer(segment, copy->column, 1);
    const size_t width = MAX(copy->width, 1);
    uint8_t *to = copy->out->data + segment->position * width;
    if (copy->width)
        memcpy(to, values + segment->first * width, segment->count * width);
    else
        csvjet_spread_bitmap(to, values, segment->first, segment->count);
    if (copy->fill)
        replace_nulls(to, width, copy, segment);
}

static void copy_validity(void *state, size_t index)
{
    const struct column_copy *copy = state;
    const struct segment *segment = &copy->segments[index];
    csvjet_spread_bitmap(copy->out->data + segment->position,
                         segment_validity(segment, copy->column), segment->first, segment->count);
}

static void copy_text(void *state, size_t index)
{
    const struct column_copy *copy = state;
    csvjet_copy_segment_text(copy->form == DENSE_OFFSETS ? copy->out->data : NULL, copy->width,
                             copy->form == DENSE_TEXT ? copy->out->data : NULL,
                             copy->text_starts[index], &copy->segments[index], copy->column);
}

static int join_text(const struct dense_table *table, struct column_copy *copy, csvjet_error *error)
{
    size_t *starts = copy->text_starts = calloc(table->segment_count + 1, sizeof *starts);
    if (!starts)
        return fail_memory(error);
    for (size_t i = 0; i < table->segment_count; i++)
        starts[i + 1] = starts[i] + text_size_of(&table->segments[i], copy->column);
    const size_t text_size = starts[table->segment_count];
    copy->width = text_size > INT32_MAX ? sizeof(int64_t) : sizeof(int32_t);
    const size_t size = copy->form == DENSE_TEXT ? text_size : (table->rows + 1) * copy->width;
    const int status = csvjet_dense_fill(table, size, copy->out, copy_text, copy, error);
    if (!status && copy->form == DENSE_OFFSETS)
        memset(copy->out->data, 0, copy->width);
    free(starts);
    return status;
}

int csvjet_dense_column(const struct dense_table *table, size_t column, enum dense_form form,
                        const void *fill, struct block *out, csvjet_error *error)
{
    struct column_copy copy = {table->segments, column, form, .fill = fill, .out = out};
    if (form == DENSE_VALIDITY)
        return csvjet_dense_fill(table, table->rows, out, copy_validity, &copy, error);
    if (form != DENSE_VALUES)
        return join_text(table, &copy, error);
    copy.width = csvjet_format_width(table->schema->children[column]->format);
    return csvjet_dense_fill(table, table->rows * MAX(copy.width, 1), out, copy_values, &copy,
                             error);
}
