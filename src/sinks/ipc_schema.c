/* Field and enum numbers are those of Arrow's format/Schema.fbs. */
#include "sinks/ipc_schema.h"

enum {
    SCHEMA_FIELDS = 1,
    SCHEMA_END
};
enum {
    FIELD_NAME,
    FIELD_NULLABLE,
    FIELD_TYPE_TAG,
    FIELD_TYPE,
    FIELD_CHILDREN = 5,
    FIELD_END
};
enum {
    TIMESTAMP_ZONE = 1,
    TYPE_END = 2
};
enum {
    FLOAT_SINGLE = 1,
    FLOAT_DOUBLE = 2
};
enum {
    DATE_DAYS = 0,
    TIME_MICROSECONDS = 2,
    TIME_NANOSECONDS = 3
};

enum type_tag {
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
    TAG_UTF8_VIEW = 24
};

/* A member of the Type union, with the values of its table's leading fields. */
struct ipc_type {
    enum type_tag tag;
    unsigned value_count;
    unsigned values[TYPE_END];
};

static struct ipc_type type_of(const struct column *column)
{
    unsigned bits = 8 * column->width;
    unsigned time_unit = column->scale == 9 ? TIME_NANOSECONDS : TIME_MICROSECONDS;

    switch (column->kind) {
    case COLUMN_BOOL:
        return (struct ipc_type){.tag = TAG_BOOL};
    case COLUMN_INT:
    case COLUMN_UINT:
        return (struct ipc_type){TAG_INT, 2, {bits, column->kind == COLUMN_INT}};
    case COLUMN_FLOAT:
        return (struct ipc_type){TAG_FLOATING_POINT, 1, {bits == 32 ? FLOAT_SINGLE : FLOAT_DOUBLE}};
    case COLUMN_DECIMAL:
        return (struct ipc_type){TAG_DECIMAL, 2, {column->precision, column->scale}};
    case COLUMN_DATE:
        return (struct ipc_type){TAG_DATE, 1, {DATE_DAYS}};
    case COLUMN_TIME:
        return (struct ipc_type){TAG_TIME, 2, {time_unit, bits}};
    case COLUMN_TIMESTAMP:
    case COLUMN_TIMESTAMP_TZ:
        return (struct ipc_type){TAG_TIMESTAMP, 1, {time_unit}};
    case COLUMN_STRING:
        return (struct ipc_type){.tag = TAG_UTF8};
    case COLUMN_STRING_VIEW:
        return (struct ipc_type){.tag = TAG_UTF8_VIEW};
    case COLUMN_FIXED:
        return (struct ipc_type){TAG_FIXED_SIZE_BINARY, 1, {column->width}};
    case COLUMN_BINARY:
        break;
    }
    return (struct ipc_type){.tag = TAG_BINARY};
}

static void add_field(struct flatbuffer *builder, size_t link, const struct column *column)
{
    struct ipc_type type = type_of(column);
    struct flatbuffer_table field = flatbuffer_add_table(builder, link, FIELD_END);

    flatbuffer_add_string(builder, flatbuffer_field(builder, field, FIELD_NAME), column->name);
    flatbuffer_set(builder, field, FIELD_NULLABLE, true);
    flatbuffer_set(builder, field, FIELD_TYPE_TAG, type.tag);
    /* Some readers insist on the list of children, even when it is empty. */
    flatbuffer_add_vector(builder, flatbuffer_field(builder, field, FIELD_CHILDREN), 0, 0);

    struct flatbuffer_table table =
        flatbuffer_add_table(builder, flatbuffer_field(builder, field, FIELD_TYPE), TYPE_END);
    for (unsigned i = 0; i < type.value_count; i++)
        flatbuffer_set(builder, table, i, type.values[i]);
    if (column->kind == COLUMN_TIMESTAMP_TZ)
        flatbuffer_add_string(builder, flatbuffer_field(builder, table, TIMESTAMP_ZONE), "UTC");
}

void ipc_add_schema(struct flatbuffer *builder, size_t link, const struct column *columns,
                    size_t column_count)
{
    struct flatbuffer_table schema = flatbuffer_add_table(builder, link, SCHEMA_END);
    size_t links = flatbuffer_add_vector(builder, flatbuffer_field(builder, schema, SCHEMA_FIELDS),
                                         column_count, FLATBUFFER_LINK_SIZE);
    for (size_t i = 0; i < column_count; i++)
        add_field(builder, links + i * FLATBUFFER_LINK_SIZE, &columns[i]);
}
