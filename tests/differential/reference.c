/* A load in four passes: settle the declared types, judge each record, infer, convert. */
#include "reference.h"

/* "The first 1,000 records" may or may not count the header and the like, so only an answer that
 * holds for both of these samples is expected. */
enum {
    SHORT_SAMPLE = 990,
    LONG_SAMPLE = 1010
};

struct load {
    const struct scenario *scenario;
    struct outcome outcome;
    struct layout layout;
    struct type *types; /* by position in the input, as is `is_read` */
    bool *is_read;
    struct records kept;
    bool allow_comma;
    bool settled_by_sample; /* the first records gave a declared type its order or mark */
};

static bool is_null_token(const struct scenario *scenario, struct slice text, bool in_text_column)
{
    static const char *const usual[] = {"NA", "N/A", "n/a", "NULL", "null", "#N/A", "\\N"};
    const char *const *tokens = scenario->null_values;
    size_t count = scenario->null_value_count;
    if (!count && !in_text_column) {
        tokens = usual;
        count = COUNT_OF(usual);
    }
    for (size_t i = 0; i < count; i++)
        if (slice_equal(text, slice_of(tokens[i])))
            return true;
    return false;
}

static bool is_null_mark(const struct scenario *scenario, const struct field *field,
                         struct slice text)
{
    const bool is_escaped = field->raw.size > 1 &&
                            field->raw.data[0] == scenario->dialect.escape[0] &&
                            field->raw.data[1] == '\\';
    return slice_equal(text, slice_of("\\N")) && !field->quoted && !scenario->all_text &&
           !is_escaped && !scenario->null_value_count && !scenario->grammar.count;
}

/* The text to convert; NULL_CELL for a null, a missing field or invalid UTF-8. */
static struct slice value_text(struct load *load, const struct record *record, size_t position,
                               struct type type)
{
    if (position >= record->field_count)
        return NULL_CELL;
    const struct field *field = &record->fields[position];
    if (load->scenario->dialect.database) {
        const bool takes_any_bytes = type.kind == KIND_BINARY && !is_bytea(load->scenario, type);
        return takes_any_bytes || is_utf8(field->text)
                   ? dumped_text(load->scenario, field, type, &load->outcome)
                   : NULL_CELL;
    }
    bool is_text = type_is_text(type);
    struct slice text = is_text && !load->scenario->trim ? field->text : slice_trim(field->text);
    if (text.size == 0)
        return is_text && field->quoted ? text : NULL_CELL;
    if (is_text && is_null_mark(load->scenario, field, text))
        return NULL_CELL;
    if (is_null_token(load->scenario, text, is_text) ||
        (type.kind != KIND_BINARY && !is_utf8(text)))
        return NULL_CELL;
    return text;
}

static struct values column_values(struct load *load, struct records records, size_t most,
                                   size_t position)
{
    struct values values = {0};
    for (size_t i = 0; i < records.count && i < most; i++) {
        const struct type type =
            load->scenario->dialect.database ? load->types[position] : (struct type){0};
        struct slice text = value_text(load, &records.items[i], position, type);
        if (text.data)
            PUSH(values.items, values.count, text);
    }
    return values;
}

static void choose_columns(struct load *load)
{
    const struct scenario *scenario = load->scenario;
    size_t width = load->layout.width;
    load->types = scratch(width * sizeof *load->types);
    load->is_read = scratch(width * sizeof *load->is_read);
    for (size_t i = 0; i < width; i++) {
        if (i < scenario->type_count)
            load->types[i] = scenario->types[i];
        if (scenario->all_text && load->types[i].kind == KIND_INFERRED)
            load->types[i].kind = KIND_STRING;
        load->is_read[i] = scenario->pick_count == 0;
    }
    for (size_t i = 0; i < scenario->pick_count; i++)
        load->is_read[scenario->picks[i]] = true;
}

static void settle_order(struct load *load, size_t position)
{
    struct type *type = &load->types[position];
    struct records data = load->layout.data;
    struct orders_seen all = find_orders(column_values(load, data, SIZE_MAX, position));
    if (!type->order) {
        unsigned order = find_orders(column_values(load, data, SHORT_SAMPLE, position)).fitting;
        if (!order ||
            order != find_orders(column_values(load, data, LONG_SAMPLE, position)).fitting)
            load->outcome.unclear = "a declared date whose sample shows both orders";
        type->order = order == ORDER_BOTH ? ORDER_OPEN : order;
        load->settled_by_sample |= type->order != ORDER_OPEN;
    }
    if (all.dotted && (type->order == ORDER_MDY || (all.undotted && type->order != ORDER_DMY)))
        load->outcome.unclear = "dotted dates in a column that may be month-first";
}

static void settle_mark(struct load *load, size_t position)
{
    struct type *type = &load->types[position];
    struct records data = load->layout.data;
    if (!find_marks(column_values(load, data, LONG_SAMPLE, position), ',').decimal)
        return;
    if (!find_marks(column_values(load, data, SHORT_SAMPLE, position), ',').decimal)
        load->outcome.unclear = "a first decimal comma at the edge of the sample";
    type->comma = load->settled_by_sample = true;
}

static void settle_declared_types(struct load *load)
{
    for (size_t i = 0; i < load->layout.width; i++) {
        struct type type = load->types[i];
        bool has_mark = type.kind == KIND_FLOAT || type.kind == KIND_DECIMAL;
        if (load->is_read[i] && type_has_date(type))
            settle_order(load, i);
        if (load->is_read[i] && has_mark && !type.comma && load->allow_comma)
            settle_mark(load, i);
    }
    if (load->settled_by_sample && load->scenario->limit)
        load->outcome.unclear = "a sample that may reach past the limit";
}

/* NULL_CELL if the text does not fit the type. */
static struct slice cell_of(const struct load *load, struct slice text, struct type type)
{
    if (is_bytea(load->scenario, type))
        return read_bytea(text);
    if (!type_is_text(type) && slice_trim(text).size != text.size)
        return NULL_CELL; /* in a dump, where padding is kept */
    return !type_is_text(type) || type.kind == KIND_FIXED ? read_value(text, type) : text;
}

static bool is_bad_value(struct load *load, const struct record *record, size_t position)
{
    const struct field *field = &record->fields[position];
    struct type type = load->types[position];
    if (!load->is_read[position] || (type.kind == KIND_BINARY && !is_bytea(load->scenario, type)))
        return false;
    if (!is_utf8(field->text))
        return true;
    if (!is_utf8(field->raw))
        load->outcome.unclear = "a character split by a quote or an escape";
    if (type.kind == KIND_INFERRED)
        return false;
    struct slice text = value_text(load, record, position, type);
    return text.data && !cell_of(load, text, type).data;
}

static void add_reject(struct load *load, const struct record *record, const char *column,
                       bool kept)
{
    /* After an unclosed quote or an escape, a final line break is as much text as line end. */
    char last = (char)(record->raw.size ? record->raw.data[record->raw.size - 1] : 0);
    bool open_ended = last == '\n' || last == '\r';
    struct slice cells[] = {
        slice_of(INPUT_NAME),
        slice_copy(&record->line, sizeof record->line),
        open_ended ? ANY_CELL : slice_copy(&record->last_line, sizeof record->last_line),
        column ? slice_of(column) : NULL_CELL,
        ANY_CELL,
        open_ended ? ANY_CELL : record->raw,
        slice_copy(&(char){kept}, 1),
    };
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        table_add_cell(&load->outcome.rejects, cells[i]);
}

/* Deals with one fault as `on-error` says, and returns whether the record survives it. */
static bool survives(struct load *load, const struct record *record, const char *column,
                     bool repairable)
{
    bool kept = repairable && load->scenario->on_error == ON_ERROR_NULL;
    if (load->settled_by_sample && record - load->layout.data.items < LONG_SAMPLE)
        load->outcome.unclear = "a bad record in the sample that settles a declared type";
    if (load->scenario->on_error == ON_ERROR_FAIL)
        fail_at(&load->outcome, record, column);
    add_reject(load, record, column, kept);
    return kept;
}

static bool judge_record(struct load *load, const struct record *record)
{
    size_t width = load->layout.width;
    if (record->is_end_marker) {
        fail_at(&load->outcome, record, NULL);
        return false;
    }
    if (record->quoting_fault || record->field_count > width)
        return survives(load, record, NULL, false);
    bool repaired = record->field_count < width;
    if (repaired && !survives(load, record, NULL, true))
        return false;
    for (size_t i = 0; i < record->field_count; i++) {
        if (!is_bad_value(load, record, i))
            continue;
        if (!survives(load, record, load->layout.names[i], true))
            return false;
        repaired = true;
    }
    load->outcome.repaired += repaired;
    return true;
}

static void judge_records(struct load *load)
{
    static const struct column columns[] = {{"file", "u"},   {"line", "l"},   {"last_line", "l"},
                                            {"column", "u"}, {"reason", "u"}, {"raw", "z"},
                                            {"kept", "b"}};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(&load->outcome.rejects, columns[i].name, columns[i].format);

    size_t limit = load->scenario->limit ? load->scenario->limit : SIZE_MAX;
    struct records data = load->layout.data;
    for (size_t i = 0; i < data.count && !load->outcome.code && load->kept.count < limit; i++) {
        if (judge_record(load, &data.items[i]))
            PUSH(load->kept.items, load->kept.count, data.items[i]);
        else
            load->outcome.rejected++;
    }
    load->outcome.kept = load->kept.count;
}

static bool is_inferred(const struct load *load, size_t position)
{
    const struct scenario *scenario = load->scenario;
    return !scenario->all_text &&
           (position >= scenario->type_count || scenario->types[position].kind == KIND_INFERRED);
}

static void infer_types(struct load *load)
{
    const bool in_semicolons =
        !load->scenario->grammar.count &&
        slice_equal(slice_of(load->scenario->dialect.delimiter), slice_of(";"));
    bool any_comma = false, inferred_comma = false;
    for (size_t i = 0; i < load->layout.width; i++) {
        if (load->is_read[i] && is_inferred(load, i)) {
            const struct values values = column_values(load, load->kept, SIZE_MAX, i);
            load->types[i] =
                load->scenario->dialect.database
                    ? infer_dumped_type(load->scenario, values, &load->outcome)
                    : infer_type(values, load->allow_comma, in_semicolons, &load->outcome);
            inferred_comma |= load->types[i].comma;
        }
        any_comma |= load->types[i].comma;
    }
    for (size_t i = 0; any_comma && i < load->layout.width; i++) {
        if (!load->is_read[i] || load->types[i].grouped ||
            (load->types[i].kind != KIND_FLOAT && load->types[i].kind != KIND_DECIMAL))
            continue;
        struct marks_seen points = find_marks(column_values(load, load->kept, SIZE_MAX, i), '.');
        if (!points.any || points.decimal || !is_inferred(load, i))
            continue;
        if (!inferred_comma)
            load->outcome.unclear = "points that could be grouping beside a declared decimal comma";
        load->types[i] = (struct type){.kind = KIND_STRING};
    }
}

static void convert(struct load *load)
{
    const struct scenario *scenario = load->scenario;
    struct table *table = &load->outcome.rows;
    size_t count = scenario->pick_count ? scenario->pick_count : load->layout.width;
    size_t *positions = scratch(count * sizeof *positions);
    for (size_t i = 0; i < count; i++) {
        positions[i] = scenario->pick_count ? scenario->picks[i] : i;
        table_add_column(table, load->layout.names[positions[i]],
                         type_arrow_format(load->types[positions[i]]));
    }
    for (size_t row = 0; row < load->kept.count; row++) {
        for (size_t i = 0; i < count; i++) {
            struct type type = load->types[positions[i]];
            struct slice text = value_text(load, &load->kept.items[row], positions[i], type);
            table_add_cell(table, text.data ? cell_of(load, text, type) : text);
        }
    }
}

static bool names_missing_column(const struct scenario *scenario, size_t width)
{
    for (size_t i = 0; i < scenario->pick_count; i++)
        if (scenario->picks[i] >= width)
            return true;
    for (size_t i = width; i < scenario->type_count; i++)
        if (scenario->types[i].kind != KIND_INFERRED)
            return true;
    return false;
}

struct outcome reference_load(const struct scenario *scenario)
{
    struct load load = {.scenario = scenario};
    use_formats(scenario);
    load.allow_comma = scenario->grammar.count ||
                       (!scenario->dialect.database &&
                        !slice_equal(slice_of(scenario->dialect.delimiter), slice_of(",")));
    load.layout = find_layout(scenario, &load.outcome);
    if (names_missing_column(scenario, load.layout.width))
        load.outcome.unclear = "options for a column that the input lacks";
    if (load.outcome.unclear || load.outcome.code)
        return load.outcome;

    choose_columns(&load);
    settle_declared_types(&load);
    judge_records(&load);
    if (!load.outcome.code) {
        infer_types(&load);
        convert(&load);
    }
    return load.outcome;
}
