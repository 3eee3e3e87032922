#include "arrow/batch.h"

#include <string.h>

#include "arrow/structs.h"
#include "arrow/views.h"
#include "options/type_names.h"

enum {
    VALIDITY,
    VALUES,
    DATA
};

static bool is_null(const struct ArrowArray *child, size_t row)
{
    return !(((const uint8_t *)child->buffers[VALIDITY])[row / 8] >> row % 8 & 1);
}

static int make_nulls(struct ArrowArray *child, struct type type, csvjet_error *error)
{
    struct column column = {.type = type, .width = csvjet_type_width(type)};
    size_t rows = (size_t)child->length;
    uint8_t *zeros = csvjet_array_allocate(child, bitmap_size(rows) + values_size(&column, rows));
    if (!zeros)
        return fail_memory(error);
    child->buffers[VALIDITY] = child->buffers[DATA] = zeros;
    child->buffers[VALUES] = zeros + bitmap_size(rows);
    return 0;
}

static void fill_values(struct ArrowArray *child, struct type type, const uint64_t value[2],
                        const char *text)
{
    uint8_t *values = (uint8_t *)child->buffers[VALUES]; /* ours until it is handed out */
    const size_t width = csvjet_type_width(type);
    for (size_t row = 0; row < (size_t)child->length; row++) {
        if (!is_null(child, row))
            continue;
        if (type.id == TYPE_FIXED)
            strncpy((char *)values + row * width, text, width);
        else if (width)
            memcpy(values + row * width, value, width);
        else
            values[row / 8] |= (uint8_t)(value[0] << row % 8);
    }
}

static int fill_text(struct ArrowArray *child, const char *value, csvjet_error *error)
{
    int32_t *offsets = (int32_t *)child->buffers[VALUES];
    const uint8_t *old = child->buffers[DATA];
    size_t value_size = strlen(value);
    uint64_t size = (uint64_t)offsets[child->length] + (uint64_t)child->null_count * value_size;
    if (size > INT32_MAX)
        return fail_usage(error,
                          "a default or file name makes a batch too large; lower chunk-size");
    uint8_t *data = csvjet_array_allocate(child, (size_t)size), *end = data;
    if (!data)
        return fail_memory(error);
    for (size_t row = 0, start = 0; row < (size_t)child->length; row++) {
        size_t count = is_null(child, row) ? value_size : (size_t)offsets[row + 1] - start;
        memcpy(end, is_null(child, row) ? (const uint8_t *)value : old + start, count);
        end += count;
        start = (size_t)offsets[row + 1];
        offsets[row + 1] = (int32_t)(end - data);
    }
    child->buffers[DATA] = data;
    return 0;
}

static int fill_nulls(struct ArrowArray *child, const struct plan *plan,
                      const struct schema_column *column, csvjet_error *error)
{
    const char *name = plan->input->source.name, *text = column->default_value;
    char escaped[4096];
    if (column->is_filename)
        text = csvjet_utf8_name(escaped, sizeof escaped, name);
    if (!text || !child->null_count)
        return 0;
    uint64_t value[2];
    if (is_text_type(column->type.id))
        TRY(fill_text(child, text, error));
    else if (csvjet_default_value(&plan->rules, column, value))
        fill_values(child, column->type, value, text);
    else
        return fail_in(error, CSVJET_ERROR_USAGE, name,
                       "defaults: \"%s\" does not fit its column here", text);
    child->buffers[VALIDITY] = NULL;
    child->null_count = 0;
    return 0;
}

static int finish_child(struct ArrowArray *child, const struct plan *plan,
                        const struct schema_column *column, csvjet_error *error)
{
    child->n_buffers = is_text_type(column->type.id) ? DATA + 1 : VALUES + 1;
    if (!child->buffers[VALUES])
        TRY(make_nulls(child, column->type, error));
    csvjet_array_count_nulls(child);
    TRY(fill_nulls(child, plan, column, error));
    return column->type.id == TYPE_STRING_VIEW ? csvjet_make_views(child, error) : 0;
}

bool csvjet_batch_is_final(const struct plan *plan)
{
    for (size_t i = 0; i < plan->table_count; i++)
        if (plan->table[i].default_value || plan->table[i].type.id == TYPE_STRING_VIEW)
            return false;
    return plan->column_count == plan->table_count;
}

int csvjet_export_batch(struct ArrowArray *array, const struct plan *plan, struct parsed *parsed,
                        csvjet_error *error)
{
    const uint8_t *arena = parsed->arena.data;
    TRY(csvjet_array_new(array, plan->table_count, parsed->rows, &parsed->arena, error));
    for (size_t i = 0; i < plan->column_count; i++) {
        const void **buffers = array->children[table_position(plan, i)]->buffers;
        buffers[VALIDITY] = arena + parsed->columns[i].validity;
        buffers[VALUES] = arena + parsed->columns[i].values;
        buffers[DATA] = arena + parsed->columns[i].data;
    }
    int status = 0;
    for (size_t i = 0; !status && i < plan->table_count; i++)
        status = finish_child(array->children[i], plan, &plan->table[i], error);
    if (status)
        release_array(array);
    return status;
}

int csvjet_export_schema(struct ArrowSchema *out, const struct schema *schema, csvjet_error *error)
{
    TRY(csvjet_arrow_schema_new(out, schema->names.count, error));
    for (size_t i = 0; i < schema->names.count; i++) {
        char format[TYPE_TEXT_BYTES];
        csvjet_type_arrow_format(format, schema->columns[i].type);
        TRY(csvjet_arrow_schema_set(out, i, schema->names.items[i], format, error));
    }
    return 0;
}
