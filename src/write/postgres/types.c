#include "write/postgres/types.h"

enum {
    MODIFIER_BASE = 4, /* which is added to a length, or to a numeric's precision and scale */
    MICROSECOND_DIGITS = 6,
    ALL_INTERVAL_FIELDS = 0x7fff
};

static const char *name_of_integer(const struct write_column *column)
{
    const unsigned width = column->width * (column->kind == COLUMN_UINT ? 2 : 1);
    return width <= 2 ? "smallint" : width == 4 ? "integer" : width == 8 ? "bigint" : "numeric(20)";
}

void csvjet_postgres_add_type(struct text *sql, const struct write_column *column)
{
    static const char *const names[] = {
        [COLUMN_NULL] = "text",           [COLUMN_BOOL] = "boolean",
        [COLUMN_DATE] = "date",           [COLUMN_TIME] = "time",
        [COLUMN_TIMESTAMP] = "timestamp", [COLUMN_TIMESTAMP_TZ] = "timestamp with time zone",
        [COLUMN_DURATION] = "interval",   [COLUMN_STRING] = "text",
        [COLUMN_BINARY] = "bytea",
    };
    if (column->kind == COLUMN_DECIMAL)
        csvjet_text_printf(sql, "numeric(%u,%u)", column->precision, column->scale);
    else if (column->kind == COLUMN_FLOAT)
        csvjet_text_add(sql, column->width == 8 ? "double precision" : "real");
    else if (column->kind == COLUMN_INT || column->kind == COLUMN_UINT)
        csvjet_text_add(sql, name_of_integer(column));
    else
        csvjet_text_add(sql, names[column->kind]);
}

/* The server would round or cut a value to fit these limits, so the encoder has to know them. */
static void apply_modifier(struct postgres_type *type, int modifier)
{
    if (type->kind == POSTGRES_NUMERIC) {
        /* The precision is in the high half. The scale is in the low 11 bits, with a sign. */
        type->length = (modifier - MODIFIER_BASE) >> 16;
        type->scale = (((modifier - MODIFIER_BASE) & 0x7ff) ^ 0x400) - 0x400;
    } else if (type->kind == POSTGRES_TEXT) {
        type->length = modifier - MODIFIER_BASE;
    } else if (type->kind == POSTGRES_INTERVAL && modifier >> 16 != ALL_INTERVAL_FIELDS) {
        type->kind = POSTGRES_OTHER; /* such as INTERVAL HOUR, which drops the minutes */
    } else {
        type->scale = MIN(modifier & 0xffff, MICROSECOND_DIGITS);
    }
}

struct postgres_type csvjet_postgres_type(const char *name, const char *receiver, int modifier)
{
    static const struct {
        const char *receiver;
        enum postgres_kind kind;
        unsigned width;
    } known[] = {
        {"boolrecv", POSTGRES_BOOL, 0},
        {"int2recv", POSTGRES_INT, 2},
        {"int4recv", POSTGRES_INT, 4},
        {"int8recv", POSTGRES_INT, 8},
        {"float4recv", POSTGRES_FLOAT, 4},
        {"float8recv", POSTGRES_FLOAT, 8},
        {"numeric_recv", POSTGRES_NUMERIC, 0},
        {"date_recv", POSTGRES_DATE, 0},
        {"time_recv", POSTGRES_TIME, 0},
        {"timestamp_recv", POSTGRES_TIMESTAMP, 0},
        {"timestamptz_recv", POSTGRES_TIMESTAMP_TZ, 0},
        {"interval_recv", POSTGRES_INTERVAL, 0},
        {"bytearecv", POSTGRES_BYTEA, 0},
        {"textrecv", POSTGRES_TEXT, 0},
        {"varcharrecv", POSTGRES_TEXT, 0},
        {"bpcharrecv", POSTGRES_TEXT, 0},
        {"citextrecv", POSTGRES_TEXT, 0},
        {"enum_recv", POSTGRES_TEXT, 0},
        {"json_recv", POSTGRES_TEXT, 0},
        {"jsonb_recv", POSTGRES_JSONB, 0},
        {"uuid_recv", POSTGRES_UUID, 0},
    };
    struct postgres_type type = {.scale = MICROSECOND_DIGITS};
    csvjet_copy_whole_characters(type.name, sizeof type.name, name);
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (strcmp(receiver, known[i].receiver) == 0) {
            type.kind = known[i].kind;
            type.width = known[i].width;
        }
    }
    if (modifier >= 0)
        apply_modifier(&type, modifier);
    return type;
}
