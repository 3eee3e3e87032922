/* Field and enum numbers are those of parquet.thrift. */
#include "write/parquet/schema.h"

#include <stdlib.h>

#include "write/arrow/ipc_schema.h"

enum {
    ELEMENT_TYPE = 1,
    ELEMENT_LENGTH = 2,
    ELEMENT_REPETITION = 3,
    ELEMENT_NAME = 4,
    ELEMENT_CHILDREN = 5,
    ELEMENT_CONVERTED_TYPE = 6,
    ELEMENT_SCALE = 7,
    ELEMENT_PRECISION = 8,
    ELEMENT_LOGICAL_TYPE = 10
};
enum {
    REPETITION_OPTIONAL = 1
};
/* The older annotations, which some readers still go by. */
enum {
    CONVERTED_UTF8 = 0,
    CONVERTED_DECIMAL = 5,
    CONVERTED_DATE = 6,
    CONVERTED_TIME_MILLIS = 7, /* each of these two is followed by its kind in microseconds */
    CONVERTED_TIMESTAMP_MILLIS = 9,
    CONVERTED_UINT_8 = 11, /* each is followed by its wider kinds */
    CONVERTED_INT_8 = 15
};
enum {
    LOGICAL_STRING = 1,
    LOGICAL_DECIMAL = 5,
    LOGICAL_DATE = 6,
    LOGICAL_TIME = 7,
    LOGICAL_TIMESTAMP = 8,
    LOGICAL_INTEGER = 10,
    LOGICAL_UNKNOWN = 11 /* every value is null */
};
enum {
    DECIMAL_SCALE = 1,
    DECIMAL_PRECISION = 2,
    TIME_IS_UTC = 1,
    TIME_UNIT = 2,
    INTEGER_BITS = 1,
    INTEGER_IS_SIGNED = 2,
    PAIR_KEY = 1,
    PAIR_VALUE = 2
};
enum {
    DIGITS_PER_UNIT = 3 /* the units count from 1 for milliseconds to 3 for nanoseconds */
};
enum {
    INT32_DIGITS = 9,
    INT64_DIGITS = 18
};

struct parquet_storage csvjet_parquet_storage_of(const struct write_column *column)
{
    static const struct parquet_storage int32 = {PHYSICAL_INT32, 4}, int64 = {PHYSICAL_INT64, 8};

    switch (column->kind) {
    case COLUMN_BOOL:
        return (struct parquet_storage){PHYSICAL_BOOLEAN, 1};
    case COLUMN_FLOAT:
        return (struct parquet_storage){column->width == 4 ? PHYSICAL_FLOAT : PHYSICAL_DOUBLE,
                                        column->width};
    case COLUMN_STRING:
    case COLUMN_BINARY:
        return (struct parquet_storage){PHYSICAL_BYTE_ARRAY, 0};
    case COLUMN_DECIMAL:
        if (column->precision <= INT64_DIGITS)
            return column->precision <= INT32_DIGITS ? int32 : int64;
        /* fall through */
    case COLUMN_FIXED:
        return (struct parquet_storage){PHYSICAL_FIXED_BYTE_ARRAY, column->width};
    default:
        return column->width <= 4 ? int32 : int64;
    }
}

static void begin_logical(struct thrift *thrift, unsigned member)
{
    csvjet_thrift_begin(thrift, ELEMENT_LOGICAL_TYPE);
    csvjet_thrift_begin(thrift, member);
}

static void annotate(struct thrift *thrift, const struct write_column *column)
{
    bool is_signed = column->kind == COLUMN_INT, is_time = column->kind == COLUMN_TIME;

    switch (column->kind) {
    case COLUMN_INT:
    case COLUMN_UINT:
        if (is_signed && column->width >= 4)
            return;
        csvjet_thrift_i32(thrift, ELEMENT_CONVERTED_TYPE,
                          (is_signed ? CONVERTED_INT_8 : CONVERTED_UINT_8) +
                              __builtin_ctz(column->width));
        begin_logical(thrift, LOGICAL_INTEGER);
        csvjet_thrift_i8(thrift, INTEGER_BITS, 8 * column->width);
        csvjet_thrift_bool(thrift, INTEGER_IS_SIGNED, is_signed);
        break;
    case COLUMN_DECIMAL:
        csvjet_thrift_i32(thrift, ELEMENT_CONVERTED_TYPE, CONVERTED_DECIMAL);
        csvjet_thrift_i32(thrift, ELEMENT_SCALE, column->scale);
        csvjet_thrift_i32(thrift, ELEMENT_PRECISION, column->precision);
        begin_logical(thrift, LOGICAL_DECIMAL);
        csvjet_thrift_i32(thrift, DECIMAL_SCALE, column->scale);
        csvjet_thrift_i32(thrift, DECIMAL_PRECISION, column->precision);
        break;
    case COLUMN_NULL:
        begin_logical(thrift, LOGICAL_UNKNOWN);
        break;
    case COLUMN_DATE:
        csvjet_thrift_i32(thrift, ELEMENT_CONVERTED_TYPE, CONVERTED_DATE);
        begin_logical(thrift, LOGICAL_DATE);
        break;
    case COLUMN_TIME:
    case COLUMN_TIMESTAMP:
    case COLUMN_TIMESTAMP_TZ:
        if (column->scale < 9)
            csvjet_thrift_i32(thrift, ELEMENT_CONVERTED_TYPE,
                              (is_time ? CONVERTED_TIME_MILLIS : CONVERTED_TIMESTAMP_MILLIS) +
                                  (column->scale == 6));
        begin_logical(thrift, is_time ? LOGICAL_TIME : LOGICAL_TIMESTAMP);
        csvjet_thrift_bool(thrift, TIME_IS_UTC, column->kind == COLUMN_TIMESTAMP_TZ);
        csvjet_thrift_choice(thrift, TIME_UNIT, column->scale / DIGITS_PER_UNIT);
        break;
    case COLUMN_STRING:
        csvjet_thrift_i32(thrift, ELEMENT_CONVERTED_TYPE, CONVERTED_UTF8);
        begin_logical(thrift, LOGICAL_STRING);
        break;
    default:
        return;
    }
    csvjet_thrift_end(thrift);
    csvjet_thrift_end(thrift);
}

void csvjet_parquet_schema_put(struct thrift *thrift, unsigned field,
                               const struct write_column *columns, size_t count)
{
    csvjet_thrift_list(thrift, field, THRIFT_STRUCT, 1 + count);
    csvjet_thrift_begin(thrift, THRIFT_ELEMENT);
    csvjet_thrift_text(thrift, ELEMENT_NAME, "schema");
    csvjet_thrift_i32(thrift, ELEMENT_CHILDREN, count);
    csvjet_thrift_end(thrift);

    for (size_t i = 0; i < count; i++) {
        struct parquet_storage storage = csvjet_parquet_storage_of(&columns[i]);
        csvjet_thrift_begin(thrift, THRIFT_ELEMENT);
        csvjet_thrift_i32(thrift, ELEMENT_TYPE, storage.type);
        if (storage.type == PHYSICAL_FIXED_BYTE_ARRAY)
            csvjet_thrift_i32(thrift, ELEMENT_LENGTH, storage.width);
        csvjet_thrift_i32(thrift, ELEMENT_REPETITION, REPETITION_OPTIONAL);
        csvjet_thrift_text(thrift, ELEMENT_NAME, columns[i].name);
        annotate(thrift, &columns[i]);
        csvjet_thrift_end(thrift);
    }
}

static void put_base64(struct write_buffer *out, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    for (size_t done = 0; done < size; done += 3) {
        size_t count = MIN(size - done, 3);
        uint32_t group = 0;
        for (size_t i = 0; i < count; i++)
            group |= bytes[done + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            csvjet_bytes_put_byte(out, i <= count ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
}

static bool has_more_in_arrow(const struct write_column *column)
{
    return (column_has_lengths(column) && column->width != WIDTH_OF_OFFSETS) ||
           (column->kind == COLUMN_TIMESTAMP_TZ && strcmp(column->zone, "UTC") != 0) ||
           column->kind == COLUMN_DURATION || column->is_category;
}

void csvjet_parquet_schema_put_for_arrow(struct thrift *thrift, unsigned field,
                                         const struct write_column *columns, size_t count)
{
    bool is_needed = false;
    for (size_t i = 0; i < count; i++)
        is_needed |= has_more_in_arrow(&columns[i]);
    if (!is_needed)
        return;

    /* The value is the message that opens an IPC stream. */
    struct flatbuffer builder = {0};
    struct write_buffer message = {0}, text = {0};
    csvjet_ipc_build_schema_message(&builder, columns, count);
    uint32_t prefix[] = {UINT32_MAX, builder.size};
    csvjet_bytes_put(&message, prefix, sizeof prefix);
    csvjet_bytes_put(&message, builder.data, builder.size);
    put_base64(&text, message.data, message.size);

    csvjet_thrift_list(thrift, field, THRIFT_STRUCT, 1);
    csvjet_thrift_begin(thrift, THRIFT_ELEMENT);
    csvjet_thrift_text(thrift, PAIR_KEY, "ARROW:schema");
    csvjet_thrift_binary(thrift, PAIR_VALUE, text.data, text.size);
    csvjet_thrift_end(thrift);

    thrift->out->failed |= builder.failed || message.failed || text.failed;
    free(builder.data);
    csvjet_bytes_free(&message);
    csvjet_bytes_free(&text);
}
