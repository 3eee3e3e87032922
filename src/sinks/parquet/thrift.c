#include "sinks/parquet/thrift.h"

enum {
    SHORT_LIST_MAX = 14
};

static void put_field(struct thrift *thrift, unsigned field, enum thrift_type type)
{
    if (field == THRIFT_ELEMENT)
        return;
    uint8_t *last = &thrift->last_field[thrift->depth];
    buffer_put_byte(thrift->out, (field - *last) << 4 | type);
    *last = field;
}

void thrift_bool(struct thrift *thrift, unsigned field, bool value)
{
    put_field(thrift, field, value ? THRIFT_TRUE : THRIFT_FALSE);
}

void thrift_i8(struct thrift *thrift, unsigned field, int8_t value)
{
    put_field(thrift, field, THRIFT_I8);
    buffer_put_byte(thrift->out, value);
}

void thrift_i32(struct thrift *thrift, unsigned field, int32_t value)
{
    put_field(thrift, field, THRIFT_I32);
    buffer_put_zigzag(thrift->out, value);
}

void thrift_i64(struct thrift *thrift, unsigned field, int64_t value)
{
    put_field(thrift, field, THRIFT_I64);
    buffer_put_zigzag(thrift->out, value);
}

void thrift_binary(struct thrift *thrift, unsigned field, const void *data, size_t size)
{
    put_field(thrift, field, THRIFT_BINARY);
    buffer_put_varint(thrift->out, size);
    buffer_put(thrift->out, data, size);
}

void thrift_text(struct thrift *thrift, unsigned field, const char *text)
{
    thrift_binary(thrift, field, text, strlen(text));
}

void thrift_list(struct thrift *thrift, unsigned field, enum thrift_type type, size_t count)
{
    put_field(thrift, field, THRIFT_LIST);
    buffer_put_byte(thrift->out, smaller(count, SHORT_LIST_MAX + 1) << 4 | type);
    if (count > SHORT_LIST_MAX)
        buffer_put_varint(thrift->out, count);
}

void thrift_begin(struct thrift *thrift, unsigned field)
{
    put_field(thrift, field, THRIFT_STRUCT);
    thrift->last_field[++thrift->depth] = 0;
}

void thrift_end(struct thrift *thrift)
{
    buffer_put_byte(thrift->out, 0);
    thrift->depth--;
}

void thrift_choice(struct thrift *thrift, unsigned field, unsigned member)
{
    thrift_begin(thrift, field);
    thrift_begin(thrift, member);
    thrift_end(thrift);
    thrift_end(thrift);
}
