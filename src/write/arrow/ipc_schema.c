/* Field and enum numbers are those of Arrow's format/Schema.fbs. */
#include "write/arrow/ipc_schema.h"

enum {
    SCHEMA_FIELDS = 1,
    SCHEMA_END
};
enum {
    FIELD_NAME,
    FIELD_NULLABLE,
    FIELD_TYPE_TAG,
    FIELD_TYPE,
    FIELD_DICTIONARY,
    FIELD_CHILDREN,
    FIELD_END
};
enum {
    ENCODING_ID,
    ENCODING_INDEX_TYPE,
    ENCODING_END
};
enum {
    TIMESTAMP_ZONE = 1,
    TYPE_END = 3
};
enum {
    FLOAT_HALF = 0,
    FLOAT_SINGLE = 1,
    FLOAT_DOUBLE = 2
};
enum {
    DATE_DAYS = 0,
    DATE_MILLISECONDS = 1
};

enum type_tag {
    TAG_NULL = 1,
    TAG_INT = 2,
    TAG_FLOATING_POINT = 3,
    TAG_BINARY = 4,
    TAG_UTF8 = 5,
    TAG_BOOL = 6,
    TAG_DECIMAL = 7,
    TAG_DATE = 8,
    TAG_TIME = 9,
    TAG_TIMESTAMP = 10,
    TAG_FIXED_SIZE_BINARY = 15,
    TAG_DURATION = 18,
    TAG_LARGE_BINARY = 19,
    TAG_LARGE_UTF8 = 20,
    TAG_BINARY_VIEW = 23,
    TAG_UTF8_VIEW = 24
};

/* A member of the Type union, with the values of its table's leading fields. */
struct ipc_type {
    enum type_tag tag;
    unsigned value_count;
    unsigned values[TYPE_END];
};

static struct ipc_type type_of(const struct write_column *column)
{
    unsigned bits = 8 * column->width;
    unsigned time_unit = column->scale / 3; /* seconds are 0, and nanoseconds 3 */
    bool is_large = column->width == WIDTH_OF_LARGE_OFFSETS, has_views = column_has_views(column);

    switch (column->kind) {
    case COLUMN_NULL:
        return (struct ipc_type){.tag = TAG_NULL};
    case COLUMN_DURATION:
        return (struct ipc_type){TAG_DURATION, 1, {time_unit}};
    case COLUMN_BOOL:
        return (struct ipc_type){.tag = TAG_BOOL};
    case COLUMN_INT:
    case COLUMN_UINT:
        return (struct ipc_type){TAG_INT, 2, {bits, column->kind == COLUMN_INT}};
    case COLUMN_FLOAT:
        return (struct ipc_type){TAG_FLOATING_POINT,
                                 1,
                                 {bits == 16   ? FLOAT_HALF
                                  : bits == 32 ? FLOAT_SINGLE
                                               : FLOAT_DOUBLE}};
    case COLUMN_DECIMAL:
        return (struct ipc_type){TAG_DECIMAL, 3, {column->precision, column->scale, bits}};
    case COLUMN_DATE:
        return (struct ipc_type){TAG_DATE, 1, {bits == 32 ? DATE_DAYS : DATE_MILLISECONDS}};
    case COLUMN_TIME:
        return (struct ipc_type){TAG_TIME, 2, {time_unit, bits}};
    case COLUMN_TIMESTAMP:
    case COLUMN_TIMESTAMP_TZ:
        return (struct ipc_type){TAG_TIMESTAMP, 1, {time_unit}};
    case COLUMN_STRING:
        return (struct ipc_type){.tag = has_views  ? TAG_UTF8_VIEW
                                        : is_large ? TAG_LARGE_UTF8
                                                   : TAG_UTF8};
    case COLUMN_FIXED:
        return (struct ipc_type){TAG_FIXED_SIZE_BINARY, 1, {column->width}};
    case COLUMN_BINARY:
        break;
    }
    return (struct ipc_type){.tag = has_views  ? TAG_BINARY_VIEW
                                    : is_large ? TAG_LARGE_BINARY
                                               : TAG_BINARY};
}

static struct flatbuffer_table add_type(struct flatbuffer *builder, size_t link,
                                        struct ipc_type type)
{
    const struct flatbuffer_table table = csvjet_flatbuffer_add_table(builder, link, TYPE_END);
    for (unsigned i = 0; i < type.value_count; i++)
        csvjet_flatbuffer_set(builder, table, i, type.values[i]);
    return table;
}

static void add_dictionary_encoding(struct flatbuffer *builder, size_t link, size_t id)
{
    static const struct write_column codes = {.kind = COLUMN_INT, .width = sizeof(int32_t)};
    const struct flatbuffer_table encoding =
        csvjet_flatbuffer_add_table(builder, link, ENCODING_END);
    csvjet_flatbuffer_set(builder, encoding, ENCODING_ID, id);
    add_type(builder, csvjet_flatbuffer_field(builder, encoding, ENCODING_INDEX_TYPE),
             type_of(&codes));
}

static void add_field(struct flatbuffer *builder, size_t link, const struct write_column *column,
                      size_t number)
{
    struct ipc_type type = type_of(column);
    struct flatbuffer_table field = csvjet_flatbuffer_add_table(builder, link, FIELD_END);

    csvjet_flatbuffer_add_string(builder, csvjet_flatbuffer_field(builder, field, FIELD_NAME),
                                 column->name);
    csvjet_flatbuffer_set(builder, field, FIELD_NULLABLE, true);
    csvjet_flatbuffer_set(builder, field, FIELD_TYPE_TAG, type.tag);
    /* Some readers insist on the list of children, even when it is empty. */
    csvjet_flatbuffer_add_vector(builder, csvjet_flatbuffer_field(builder, field, FIELD_CHILDREN),
                                 0, 0);

    if (column->is_category)
        add_dictionary_encoding(builder, csvjet_flatbuffer_field(builder, field, FIELD_DICTIONARY),
                                number);
    const struct flatbuffer_table table =
        add_type(builder, csvjet_flatbuffer_field(builder, field, FIELD_TYPE), type);
    if (column->kind == COLUMN_TIMESTAMP_TZ)
        csvjet_flatbuffer_add_string(
            builder, csvjet_flatbuffer_field(builder, table, TIMESTAMP_ZONE), column->zone);
}

void csvjet_ipc_add_schema(struct flatbuffer *builder, size_t link,
                           const struct write_column *columns, size_t column_count)
{
    struct flatbuffer_table schema = csvjet_flatbuffer_add_table(builder, link, SCHEMA_END);
    size_t links = csvjet_flatbuffer_add_vector(
        builder, csvjet_flatbuffer_field(builder, schema, SCHEMA_FIELDS), column_count,
        FLATBUFFER_LINK_SIZE);
    for (size_t i = 0; i < column_count; i++)
        add_field(builder, links + i * FLATBUFFER_LINK_SIZE, &columns[i], i);
}
