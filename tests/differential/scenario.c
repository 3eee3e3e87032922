#include "scenario.h"

bool type_is_text(struct type type)
{
    return type.kind >= KIND_STRING;
}

bool type_has_date(struct type type)
{
    return type.kind == KIND_DATE || type.kind == KIND_TIMESTAMP || type.kind == KIND_TIMESTAMP_TZ;
}

bool type_has_time(struct type type)
{
    return type.kind >= KIND_TIME && type.kind <= KIND_TIMESTAMP_TZ;
}

const char *type_spelling(struct type type)
{
    static const char *const names[] = {
        "",     "bool",      "int",          "uint",   "float",       "decimal", "date",
        "time", "timestamp", "timestamp_tz", "string", "string_view", "binary"};
    if (type.kind == KIND_FIXED)
        return type.characters ? formatted("fixed(%zu,%zu)", type.bytes, type.characters)
                               : formatted("fixed(%zu)", type.bytes);
    const char *name = names[type.kind];
    if (type.kind == KIND_DECIMAL)
        return formatted("%s(%d,%d)", name, type.precision, type.scale);
    if (type.bits)
        return formatted("%s%d%s", name, type.bits, type.comma ? "(comma)" : "");
    if (type.order)
        return formatted("%s(%s%s)", name, type.nanoseconds ? "ns," : "",
                         type.order == ORDER_DMY ? "dmy" : "mdy");
    return formatted("%s%s", name, type.nanoseconds ? "(ns)" : "");
}

const char *type_arrow_format(struct type type)
{
    int width = __builtin_ctz((unsigned)type.bits / 8 | 8);
    char unit = type.nanoseconds ? 'n' : 'u';
    switch (type.kind) {
    case KIND_BOOL:
        return "b";
    case KIND_INT:
        return formatted("%c", "csil"[width]);
    case KIND_UINT:
        return formatted("%c", "CSIL"[width]);
    case KIND_FLOAT:
        return type.bits == 32 ? "f" : "g";
    case KIND_DECIMAL:
        return formatted("d:%d,%d", type.precision, type.scale);
    case KIND_DATE:
        return "tdD";
    case KIND_TIME:
        return formatted("tt%c", unit);
    case KIND_TIMESTAMP:
        return formatted("ts%c:", unit);
    case KIND_TIMESTAMP_TZ:
        return formatted("ts%c:UTC", unit);
    case KIND_STRING_VIEW:
        return "vu";
    case KIND_BINARY:
        return "z";
    case KIND_FIXED:
        return formatted("w:%zu", type.bytes);
    default:
        return "u";
    }
}

void settings_add(struct settings *settings, const char *key, const char *value)
{
    PUSH(settings->items, settings->count, ((struct setting){key, value}));
}

/* Bytes as an option value, with \xHH for any that the option syntax might act on. */
static const char *option_bytes(const char *bytes)
{
    struct text out = {0};
    for (; *bytes; bytes++) {
        unsigned char byte = (unsigned char)*bytes;
        bool plain = byte > ' ' && byte <= '~' && !slice_has(slice_of("\"',\\"), byte);
        text_format(&out, plain ? "%c" : "\\x%02x", byte);
    }
    return out.size ? out.data : "none";
}

static const char *column_key(const struct scenario *scenario, size_t position)
{
    return formatted(scenario->by_name ? PLAIN_NAME : "#%zu", position + 1);
}

static void add_list(struct settings *settings, const char *key, const struct text *items)
{
    if (items->size)
        settings_add(settings, key, items->data + 1); /* past the first item's comma */
}

static void add_column_settings(struct settings *settings, const struct scenario *scenario)
{
    struct text names = {0}, types = {0}, picks = {0}, nulls = {0};
    for (size_t i = 0; i < scenario->name_count; i++)
        text_format(&names, "," PLAIN_NAME, i + 1);
    for (size_t i = 0; i < scenario->type_count; i++)
        if (scenario->types[i].kind != KIND_INFERRED)
            text_format(&types, ",%s=%s", column_key(scenario, i),
                        type_spelling(scenario->types[i]));
    for (size_t i = 0; i < scenario->pick_count; i++)
        text_format(&picks, ",%s", column_key(scenario, scenario->picks[i]));
    for (size_t i = 0; i < scenario->null_value_count; i++)
        text_format(&nulls, ",%s", option_bytes(scenario->null_values[i]));
    add_list(settings, "names", &names);
    add_list(settings, "types", &types);
    add_list(settings, "columns", &picks);
    add_list(settings, "null-values", &nulls);
}

struct settings scenario_settings(const struct scenario *scenario)
{
    static const char *const policies[] = {"fail", "skip", "null"};
    static const char *const databases[] = {NULL, "postgres-csv", "postgres-text", "mysql"};
    struct settings settings = {0};
    if (scenario->grammar.count) {
        settings_add(&settings, "grammar", scenario->grammar.path);
    } else {
        settings_add(&settings, "delimiter",
                     scenario->dialect.is_whitespace ? "whitespace"
                                                     : option_bytes(scenario->dialect.delimiter));
        settings_add(&settings, "skip-spaces", scenario->dialect.skips_spaces ? "true" : "false");
        settings_add(&settings, "quote", option_bytes(scenario->dialect.quote));
        settings_add(&settings, "escape",
                     scenario->dialect.escapes_in_quotes ? "in-quotes"
                                                         : option_bytes(scenario->dialect.escape));
        settings_add(&settings, "comment", option_bytes(scenario->dialect.comment));
    }
    if (scenario->dialect.database)
        settings_add(&settings, "dialect", databases[scenario->dialect.database]);
    settings_add(&settings, "header", scenario->header ? "true" : "false");
    settings_add(&settings, "header-rows", "1");
    settings_add(&settings, "skip-rows", formatted("%zu", scenario->skip_rows));
    settings_add(&settings, "encoding", "utf-8");
    settings_add(&settings, "on-error", policies[scenario->on_error]);
    if (scenario->trim)
        settings_add(&settings, "trim", "true");
    if (scenario->all_text)
        settings_add(&settings, "all-text", "true");
    if (scenario->limit)
        settings_add(&settings, "limit", formatted("%zu", scenario->limit));
    if (scenario->formats[0])
        settings_add(&settings, "timestamp-format", scenario->formats[0]);
    if (scenario->formats[1])
        settings_add(&settings, "date-format", scenario->formats[1]);
    add_column_settings(&settings, scenario);
    return settings;
}

void table_add_column(struct table *table, const char *name, const char *format)
{
    struct column column = {formatted("%s", name), formatted("%s", format)};
    PUSH(table->columns, table->column_count, column);
}

void table_add_cell(struct table *table, struct slice cell)
{
    PUSH(table->cells, table->cell_count, cell);
}
