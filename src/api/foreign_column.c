#include "api/foreign_column.h"

#include "options/type_names.h"

enum {
    MILLISECONDS_A_DAY = 24 * 60 * 60 * 1000,
    MICROSECOND_DIGITS = 6
};

/* For the types that differ from one of csvjet's only in layout or unit. */
static const char *nearest_type_name(const struct write_column *values)
{
    switch (values->kind) {
    case COLUMN_NULL:
    case COLUMN_STRING:
        return "string";
    case COLUMN_BINARY:
        return "binary";
    case COLUMN_DATE:
        return "date";
    case COLUMN_TIME:
        return values->scale > MICROSECOND_DIGITS ? values->type_name : "time";
    case COLUMN_TIMESTAMP:
        return values->scale > MICROSECOND_DIGITS ? values->type_name : "timestamp";
    case COLUMN_TIMESTAMP_TZ:
        return values->scale > MICROSECOND_DIGITS ? values->type_name : "timestamp_tz";
    default:
        return values->type_name;
    }
}

bool csvjet_describe_foreign_column(struct foreign_column *column, const struct ArrowSchema *field)
{
    const struct ArrowSchema *values = field->dictionary ? field->dictionary : field;
    *column = (struct foreign_column){.type.id = TYPE_STRING};
    if (field->dictionary &&
        (values->dictionary || !csvjet_describe_column(&column->indices, field->format) ||
         (column->indices.kind != COLUMN_INT && column->indices.kind != COLUMN_UINT)))
        return false;
    struct type type;
    if (!csvjet_describe_column(&column->values, values->format) ||
        csvjet_type_parse(
            &type, is_category_field(field) ? "category" : nearest_type_name(&column->values),
            NULL))
        return false;
    column->values.is_padded_text = true;
    column->type = type;
    return true;
}

static int64_t load_integer(const struct write_column *column, const void *values, int64_t slot)
{
    return column->kind == COLUMN_UINT ? (int64_t)load_unsigned(values, column->width, slot)
                                       : load_signed(values, column->width, slot);
}

static struct wide load_wide(const struct write_column *column, const void *values, int64_t slot)
{
    if (column->kind == COLUMN_UINT)
        return make_wide(load_unsigned(values, column->width, slot), 0);
    if (column->width <= sizeof(int64_t))
        return wide_of(load_signed(values, column->width, slot));
    struct wide value; /* 38 digits lie in the low half of 256 bits too */
    memcpy(&value, (const uint8_t *)values + slot * column->width, sizeof value);
    return value;
}

static double load_real(const struct write_column *column, const void *values, int64_t slot)
{
    float narrow;
    double real;
    const uint8_t *bytes = (const uint8_t *)values + slot * column->width;
    memcpy(column->width == sizeof real ? (void *)&real : &narrow, bytes, column->width);
    return column->width == sizeof real ? real : narrow;
}

/* False if the value has no equal in csvjet's unit. */
static bool load_in_unit(int64_t *out, const struct write_column *column, const void *values,
                         int64_t slot)
{
    *out =
        column->kind == COLUMN_BOOL ? bitmap_get(values, slot) : load_integer(column, values, slot);
    if (column->kind == COLUMN_DATE && column->width == sizeof(int64_t)) {
        const int64_t milliseconds = *out;
        *out = (int32_t)(milliseconds / MILLISECONDS_A_DAY);
        return *out * MILLISECONDS_A_DAY == milliseconds;
    }
    const bool has_clock = column->kind >= COLUMN_TIME && column->kind <= COLUMN_TIMESTAMP_TZ;
    return !has_clock || column->scale >= MICROSECOND_DIGITS ||
           !__builtin_mul_overflow(*out, column->scale ? 1000 : 1000000, out);
}

static bool load_value(struct vector out, size_t row, const struct foreign_column *column,
                       const struct ArrowArray *array, int64_t slot)
{
    const struct write_column *values = &column->values;
    switch (form_of(column->type)) {
    case FORM_text: {
        const struct cell_text text = slot_text(values, array, slot);
        const uint8_t *start = (const uint8_t *)text.data;
        AT(out, text, row) = (struct cursor){start, start + text.size};
        return true;
    }
    case FORM_real:
        AT(out, real, row) = load_real(values, array->buffers[1], slot);
        return true;
    case FORM_wide:
        AT(out, wide, row) = load_wide(values, array->buffers[1], slot);
        return true;
    default:
        return load_in_unit(&AT(out, integer, row), values, array->buffers[1], slot);
    }
}

const char *csvjet_load_foreign_column(struct vector out, const struct foreign_column *column,
                                       const struct ArrowArray *batch, size_t first, size_t count)
{
    const struct ArrowArray *child = batch->children[column->child];
    const bool has_dictionary = column->indices.kind != COLUMN_NULL;
    const struct ArrowArray *array = has_dictionary ? child->dictionary : child;
    memset(out.marks, MARK_NULL, count);
    for (size_t row = 0; column->values.kind != COLUMN_NULL && row < count; row++) {
        const int64_t batch_slot = batch->offset + (int64_t)(first + row);
        int64_t slot = batch_slot + child->offset;
        if (slot_is_null(batch, batch_slot) || slot_is_null(child, slot))
            continue;
        if (has_dictionary) {
            const int64_t index = load_integer(&column->indices, child->buffers[1], slot);
            if (index < 0 || index >= array->length)
                return "an index is outside its dictionary";
            slot = index + array->offset;
            if (slot_is_null(array, slot))
                continue;
        }
        if (!load_value(out, row, column, array, slot))
            return "a value is beyond the calendar, or is a date with a time of day";
        out.marks[row] = 0;
    }
    return NULL;
}
