#include "device/batch.h"

#include <string.h>

#include "arrow/structs.h"
#include "arrow/views.h"
#include "device/batch_keys.h"
#include "device/constants.h"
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

/* Gives an absent column zeroed buffers of its own, for fill_nulls to write into. */
static int make_room(struct ArrowArray *child, struct type type, csvjet_error *error)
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

/* Fills `size` bytes with copies of their first `unit`. */
static void repeat(uint8_t *bytes, size_t unit, size_t size)
{
    for (size_t done = unit; done < size; done *= 2)
        memcpy(bytes + done, bytes, MIN(done, size - done));
}

static void fill_values(struct ArrowArray *child, const struct constant *fill)
{
    uint8_t *values = (uint8_t *)child->buffers[VALUES]; /* ours until it is handed out */
    const size_t width = csvjet_type_width(fill->type), rows = (size_t)child->length;
    const bool repeats = width && is_all_null(child);
    for (size_t row = 0; row < (repeats ? 1 : rows); row++) {
        if (!is_null(child, row))
            continue;
        if (fill->type.id == TYPE_FIXED)
            memcpy(memset(values + row * width, 0, width), fill->text, fill->size);
        else if (width)
            memcpy(values + row * width, fill->value, width);
        else
            values[row / 8] |= (uint8_t)(fill->value[0] << row % 8);
    }
    if (repeats)
        repeat(values, width, rows * width);
}

static int fill_text(struct ArrowArray *child, const struct constant *fill, csvjet_error *error)
{
    int32_t *offsets = (int32_t *)child->buffers[VALUES];
    const uint8_t *old = child->buffers[DATA];
    const size_t rows = (size_t)child->length;
    uint64_t size = (uint64_t)offsets[rows] + (uint64_t)child->null_count * fill->size;
    if (size > INT32_MAX)
        return fail_usage(error, "a default, file name or folder's value makes a batch too large; "
                                 "lower chunk-size");
    uint8_t *data = csvjet_array_allocate(child, (size_t)size), *end = data;
    if (!data)
        return fail_memory(error);
    child->buffers[DATA] = data;
    if (is_all_null(child)) {
        repeat(memcpy(data, fill->text, fill->size), fill->size, rows * fill->size);
        for (size_t row = 0; row <= rows; row++)
            offsets[row] = (int32_t)(row * fill->size);
        return 0;
    }
    for (size_t row = 0, start = 0; row < rows; row++) {
        size_t count = is_null(child, row) ? fill->size : (size_t)offsets[row + 1] - start;
        memcpy(end, is_null(child, row) ? (const uint8_t *)fill->text : old + start, count);
        end += count;
        start = (size_t)offsets[row + 1];
        offsets[row + 1] = (int32_t)(end - data);
    }
    return 0;
}

/* The columns made so far for those that the input lacks, so that equal ones can share buffers. */
struct absent {
    struct constants nulls, defaults;
    char name[ESCAPED_NAME_BYTES]; /* the input's, if it has to be escaped; `defaults` may point
                                      into it */
};

static int fill_nulls(struct ArrowArray *child, const struct constant *fill, csvjet_error *error)
{
    if (is_text_type(fill->type.id))
        TRY(fill_text(child, fill, error));
    else
        fill_values(child, fill);
    child->buffers[VALIDITY] = NULL;
    child->null_count = 0;
    return 0;
}

/* What replaces the column's nulls in the input's rows: its key's value, the input's name or its
 * default. The text is NULL if nothing does. A default's `value` is left unread. */
static struct constant fill_of(const struct schema_column *column, const struct input *input)
{
    if (column->key) {
        const struct key_value *value = csvjet_key_value(column->key, input);
        return (struct constant){
            column->type, value->text, {value->bits[0], value->bits[1]}, .size = value->size};
    }
    const char *text = column->is_filename ? input->source.name : column->default_value;
    return (struct constant){column->type, text, .size = text ? strlen(text) : 0};
}

bool csvjet_column_fill(const struct parse_plan *plan, const struct schema_column *column,
                        char name[ESCAPED_NAME_BYTES], struct constant *fill)
{
    *fill = fill_of(column, plan->input);
    if (column->is_filename) {
        fill->text = csvjet_utf8_name(name, ESCAPED_NAME_BYTES, fill->text);
        fill->size = strlen(fill->text);
    }
    return !column->default_value || is_text_type(column->type.id) ||
           csvjet_default_value(&plan->rules, column, fill->value);
}

/* For a column that has no buffers yet: gives every row the constant, or a null. */
static int make_constant(struct ArrowArray *child, struct constant fill, struct absent *absent,
                         csvjet_error *error)
{
    if (!fill.text)
        return csvjet_make_nulls(&absent->nulls, child, fill.type, error);
    child->n_buffers = is_text_type(fill.type.id) ? DATA + 1 : VALUES + 1;
    child->null_count = child->length;
    fill.child = child;
    const struct constant *equal = csvjet_constants_match(&absent->defaults, fill);
    if (equal) {
        csvjet_array_share(child, equal->child);
        return 0;
    }
    TRY(make_room(child, fill.type, error));
    TRY(fill_nulls(child, &fill, error));
    return fill.type.id == TYPE_STRING_VIEW ? csvjet_make_views(child, error) : 0;
}

/* Completes one column of the batch. */
static int finish_child(struct ArrowArray *child, const struct parse_plan *plan,
                        const struct schema_column *column, struct absent *absent,
                        csvjet_error *error)
{
    struct constant fill;
    const bool fits = csvjet_column_fill(plan, column, absent->name, &fill);
    const bool is_parsed = child->buffers[VALUES];
    if (is_parsed && column->key) {
        TRY(csvjet_check_key_fields(child, plan, column->key, error));
    } else if (is_parsed) {
        child->n_buffers = is_text_type(column->type.id) ? DATA + 1 : VALUES + 1;
        csvjet_array_count_nulls(child);
    }
    if (!fits && (!is_parsed || child->null_count))
        return fail_in(error, CSVJET_ERROR_USAGE, plan->input->source.name,
                       "defaults: \"%s\" does not fit its column here", fill.text);
    if (!is_parsed || column->key)
        return make_constant(child, fill, absent, error);
    if (fill.text && child->null_count)
        TRY(fill_nulls(child, &fill, error));
    return column->type.id == TYPE_STRING_VIEW ? csvjet_make_views(child, error) : 0;
}

size_t csvjet_fill_size(const struct parse_plan *plan, const struct schema_column *column)
{
    return fill_of(column, plan->input).size;
}

size_t csvjet_count_defaults(const struct parse_plan *plan, bool only_different)
{
    struct constants seen = {0};
    size_t count = 0;
    for (const struct schema_column *column = plan->table; column < plan->table + plan->table_count;
         column++) {
        const struct constant fill = fill_of(column, plan->input);
        count += fill.text && !column->is_filename &&
                 !(only_different && csvjet_constants_match(&seen, fill));
    }
    return count;
}

bool csvjet_batch_is_final(const struct parse_plan *plan)
{
    for (size_t i = 0; i < plan->table_count; i++)
        if (plan->table[i].default_value || plan->table[i].key ||
            plan->table[i].type.id == TYPE_STRING_VIEW)
            return false;
    return plan->column_count == plan->table_count;
}

int csvjet_export_batch(struct ArrowArray *array, const struct parse_plan *plan,
                        struct parsed *parsed, csvjet_error *error)
{
    const uint8_t *arena = parsed->arena.data;
    TRY(csvjet_array_new(array, plan->table_count, parsed->rows, &parsed->arena, error));
    for (size_t i = 0; i < plan->column_count; i++) {
        const void **buffers = array->children[table_position(plan, i)]->buffers;
        buffers[VALIDITY] = arena + parsed->columns[i].validity;
        buffers[VALUES] = arena + parsed->columns[i].values;
        const bool is_passing = is_passing_text(parsed, plan->columns[i].type);
        buffers[DATA] = (is_passing ? parsed->passing_text.data : arena) + parsed->columns[i].data;
    }
    struct absent absent = {0};
    int status = 0;
    for (size_t i = 0; !status && i < plan->table_count; i++)
        status = finish_child(array->children[i], plan, &plan->table[i], &absent, error);
    if (status)
        release_array(array);
    return status;
}

int csvjet_export_keys(struct ArrowArray *array, const struct schema *schema,
                       const struct input *input, csvjet_error *error)
{
    TRY(csvjet_array_new(array, schema->names.count, 1, &(struct block){0}, error));
    struct absent absent = {0};
    int status = 0;
    for (size_t i = 0; !status && i < schema->names.count; i++)
        status =
            make_constant(array->children[i], fill_of(&schema->columns[i], input), &absent, error);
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
        if (is_category(schema->columns[i].type))
            TRY(csvjet_arrow_schema_make_category(out, i, error));
    }
    return 0;
}
