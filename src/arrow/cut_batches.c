/* The batch that a cutter makes: a slice of one batch, or a copy of parts of several. */
#include <stdlib.h>
#include <string.h>

#include "arrow/cutter.h"
#include "arrow/dictionary.h"
#include "arrow/structs.h"
#include "arrow/views.h"
#include "options/type_names.h"

enum {
    VALIDITY,
    VALUES, /* or offsets, or views */
    TEXT,
    TEXT_SIZE /* of views */
};

struct column_form {
    enum {
        OF_BITS,
        OF_ONE_WIDTH,
        OF_OFFSETS,
        OF_VIEWS
    } kind;
    size_t width;
};

/* A category is text until it has a dictionary. */
static struct column_form form_of(const struct schema *schema, const struct segment *segment,
                                  size_t column)
{
    const struct type type = schema->columns[column].type;
    if (segment->batch->children[column]->dictionary)
        return (struct column_form){OF_ONE_WIDTH, sizeof(int32_t)};
    if (type.id == TYPE_STRING_VIEW)
        return (struct column_form){OF_VIEWS, sizeof(struct view)};
    if (is_text_type(type.id))
        return (struct column_form){OF_OFFSETS, sizeof(int32_t)};
    return (struct column_form){type.id == TYPE_BOOL ? OF_BITS : OF_ONE_WIDTH,
                                csvjet_type_width(type)};
}

/* With the word to spare that csvjet_append_bitmap needs. */
static size_t room_for_bits(size_t rows)
{
    return align_block(rows / 8 + sizeof(uint64_t));
}

static size_t room_for_values(struct column_form form, size_t rows)
{
    return form.kind == OF_BITS ? room_for_bits(rows)
                                : align_block((rows + (form.kind == OF_OFFSETS)) * form.width);
}

static void copy_validity(struct ArrowArray *to, uint8_t *bitmap, const struct segment *segments,
                          size_t count, size_t column)
{
    for (const struct segment *part = segments; part < segments + count; part++)
        to->null_count += (int64_t)csvjet_append_bitmap(
            bitmap, part->position, segment_validity(part, column), part->first, part->count);
    to->buffers[VALIDITY] = to->null_count ? bitmap : NULL;
}

/* ---- Slices ---- */

/* Bits may not start at a byte, and offsets do not start at 0, so a slice has its own of those. */
static size_t room_for_slice(struct column_form form, const struct segment *segment, size_t column)
{
    const bool shares_values = form.kind == OF_ONE_WIDTH || form.kind == OF_VIEWS;
    return (segment_validity(segment, column) ? room_for_bits(segment->count) : 0) +
           (shares_values ? 0 : room_for_values(form, segment->count));
}

static void slice_column(struct ArrowArray *to, uint8_t *room, struct column_form form,
                         const struct segment *segment, size_t column)
{
    const struct ArrowArray *from = segment->batch->children[column];
    const uint8_t *values = from->buffers[VALUES];
    to->n_buffers = from->n_buffers;
    for (int64_t i = TEXT; i < from->n_buffers; i++)
        to->buffers[i] = from->buffers[i];
    if (segment_validity(segment, column)) {
        copy_validity(to, room, segment, 1, column);
        room += room_for_bits(segment->count);
    }
    to->buffers[VALUES] = room;
    if (form.kind == OF_BITS) {
        csvjet_append_bitmap(room, 0, values, segment->first, segment->count);
    } else if (form.kind == OF_OFFSETS) {
        csvjet_copy_segment_text(room, form.width, NULL, 0, segment, column);
        to->buffers[TEXT] = csvjet_segment_text(segment, column).at;
    } else {
        to->buffers[VALUES] = values + segment->first * form.width;
    }
}

static int slice_columns(const struct segment *segment, const struct schema *schema,
                         struct ArrowArray *batch, csvjet_error *error)
{
    size_t size = 0;
    for (size_t i = 0; i < schema->names.count; i++)
        size += room_for_slice(form_of(schema, segment, i), segment, i);
    uint8_t *room = csvjet_array_allocate(batch, size);
    if (!room)
        return fail_memory(error);
    for (size_t i = 0; i < schema->names.count; i++) {
        const struct column_form form = form_of(schema, segment, i);
        slice_column(batch->children[i], room, form, segment, i);
        room += room_for_slice(form, segment, i);
        TRY(csvjet_array_copy_dictionary(batch->children[i], segment->batch->children[i], error));
    }
    return 0;
}

int csvjet_slice_batch(const struct segment *segment, const struct schema *schema,
                       struct block *hold, struct ArrowArray *batch, csvjet_error *error)
{
    int status = csvjet_array_new(batch, schema->names.count, segment->count, hold, error);
    if (status)
        csvjet_block_free(hold);
    else if ((status = slice_columns(segment, schema, batch, error)))
        release_array(batch);
    return status;
}

/* ---- Copies ---- */

struct copied_column {
    struct column_form form;
    bool has_validity;
    size_t start; /* of its validity, values and text, in the arena */
};

struct batch_copy {
    const struct segment *segments;
    size_t count, rows;
    struct copied_column *columns;
    struct ArrowArray *batch;
    uint8_t *arena;
};

static const struct view *views_of(const struct segment *segment, size_t column)
{
    return (const struct view *)segment_buffer(segment, column, VALUES) + segment->first;
}

static bool has_text_outside(const struct segment *segment, size_t column, size_t row)
{
    return views_of(segment, column)[row].size > LONGEST_IN_VIEW &&
           is_bit_set(segment_validity(segment, column), segment->first + row);
}

static uint64_t text_size_of(const struct segment *segment, size_t column, struct column_form form)
{
    if (form.kind == OF_OFFSETS) {
        const struct cursor text = csvjet_segment_text(segment, column);
        return (uint64_t)(text.end - text.at);
    }
    uint64_t size = 0;
    for (size_t row = 0; form.kind == OF_VIEWS && row < segment->count; row++)
        if (has_text_outside(segment, column, row))
            size += (uint64_t)views_of(segment, column)[row].size;
    return size;
}

/* Returns the new size of `text`. */
static size_t copy_views(struct view *views, uint8_t *text, size_t size,
                         const struct segment *segment, size_t column)
{
    memcpy(views, views_of(segment, column), segment->count * sizeof *views);
    for (size_t row = 0; row < segment->count; row++) {
        if (!has_text_outside(segment, column, row))
            continue;
        memcpy(text + size, segment_buffer(segment, column, TEXT) + views[row].offset,
               (size_t)views[row].size);
        views[row].offset = (int32_t)size;
        size += (size_t)views[row].size;
    }
    return size;
}

static void copy_column(void *state, size_t column)
{
    const struct batch_copy *copy = state;
    const struct column_form form = copy->columns[column].form;
    struct ArrowArray *to = copy->batch->children[column];
    uint8_t *values = copy->arena + copy->columns[column].start;
    if (copy->columns[column].has_validity) {
        copy_validity(to, values, copy->segments, copy->count, column);
        values += room_for_bits(copy->rows);
    }
    uint8_t *text = values + room_for_values(form, copy->rows);
    size_t size = 0;
    if (form.kind == OF_OFFSETS)
        memset(values, 0, form.width);
    for (const struct segment *part = copy->segments; part < copy->segments + copy->count; part++) {
        const uint8_t *from = segment_buffer(part, column, VALUES);
        if (form.kind == OF_BITS)
            csvjet_append_bitmap(values, part->position, from, part->first, part->count);
        else if (form.kind == OF_OFFSETS)
            size = csvjet_copy_segment_text(values, form.width, text, size, part, column);
        else if (form.kind == OF_VIEWS)
            size = copy_views((struct view *)values + part->position, text, size, part, column);
        else
            memcpy(values + part->position * form.width, from + part->first * form.width,
                   part->count * form.width);
    }
    to->n_buffers = 1 + (form.kind == OF_VIEWS     ? TEXT_SIZE
                         : form.kind == OF_OFFSETS ? TEXT
                                                   : VALUES);
    to->buffers[VALUES] = values;
    if (to->n_buffers > TEXT)
        to->buffers[TEXT] = text;
    if (to->n_buffers > TEXT_SIZE)
        to->buffers[TEXT_SIZE] =
            memcpy(text + align_block(size), &(int64_t){(int64_t)size}, sizeof(int64_t));
}

static int lay_out_column(const struct batch_copy *copy, const struct schema *schema, size_t index,
                          size_t *size, csvjet_error *error)
{
    struct copied_column *column = &copy->columns[index];
    *column = (struct copied_column){form_of(schema, copy->segments, index), .start = *size};
    uint64_t text_size = 0;
    for (const struct segment *part = copy->segments; part < copy->segments + copy->count; part++) {
        column->has_validity |= segment_validity(part, index) != NULL;
        text_size += text_size_of(part, index, column->form);
    }
    if (text_size > INT32_MAX)
        return fail_at(error, CSVJET_ERROR_USAGE,
                       (struct place){.column = schema->names.items[index]},
                       TOO_MUCH_TEXT_FOR_A_BATCH);
    *size += (column->has_validity ? room_for_bits(copy->rows) : 0) +
             room_for_values(column->form, copy->rows) + align_block((size_t)text_size) +
             (column->form.kind == OF_VIEWS ? BLOCK_ALIGNMENT : 0);
    return 0;
}

static int copy_columns(struct batch_copy *copy, struct cut cut, csvjet_error *error)
{
    const size_t columns = cut.schema->names.count;
    size_t size = 0;
    for (size_t i = 0; i < columns; i++)
        TRY(lay_out_column(copy, cut.schema, i, &size, error));
    struct block arena = csvjet_pool_take(cut.pool, size);
    copy->arena = arena.data;
    if (!arena.data || csvjet_array_new(copy->batch, columns, copy->rows, &arena, error)) {
        csvjet_block_free(&arena);
        return fail_memory(error);
    }
    csvjet_share_copying(cut.threads, size, columns, copy_column, copy);
    /* Each dictionary of a stream starts with the one before it. */
    const struct ArrowArray *last = copy->segments[copy->count - 1].batch;
    for (size_t i = 0; i < columns; i++)
        TRY(csvjet_array_copy_dictionary(copy->batch->children[i], last->children[i], error));
    return 0;
}

int csvjet_join_batches(const struct segment *segments, size_t count, struct cut cut,
                        struct ArrowArray *batch, csvjet_error *error)
{
    struct batch_copy copy = {segments, count, (size_t)cut.rows, .batch = batch};
    copy.columns = calloc(cut.schema->names.count + 1, sizeof *copy.columns);
    const int status = copy.columns ? copy_columns(&copy, cut, error) : fail_memory(error);
    if (status)
        release_array(batch);
    free(copy.columns);
    return status;
}
