#include "schema/parse_plan.h"

#include <stdlib.h>
#include <string.h>

#include "options/type_names.h"
#include "schema/automaton.h"
#include "schema/evidence.h"
#include "values/cell.h"

enum {
    /* The digits that a double holds exactly, which bounds the fast path for decimals. */
    EXACT_DIGITS = 15
};

static uint64_t power_of_ten(uint32_t exponent)
{
    return exponent ? 10 * power_of_ten(exponent - 1) : 1;
}

/* Such as nan. The fast paths leave it to read_cell if it is a null token. */
static bool is_named_number(const struct rules *rules, struct cursor text)
{
    struct number number;
    return !(scan_number(rules, text, false, &number) & NOT_NUMBER) && number.kind != NUMBER_FINITE;
}

static uint64_t find_tokens_like_values(const struct rules *rules, const struct column *column)
{
    const uint32_t family = family_of(column->type.id);
    uint64_t tokens = 0;
    struct cell cell;
    for (struct null_token token = {0}; family && next_null_token(rules, &token);)
        if (cursor_size(token.text) && !(examine(rules, column, token.text, &cell) & family) &&
            !(family == NOT_NUMBER && is_named_number(rules, token.text)))
            tokens |= token.bit;
    return tokens;
}

/* In a wide table, most columns read values just as their neighbours do. */
static bool read_alike(const struct column *a, const struct column *b)
{
    return a->type.id == b->type.id && a->type.modifiers == b->type.modifiers &&
           a->declared == b->declared && a->families == b->families;
}

static uint8_t choose_fast_path(const struct rules *rules, const struct column *column)
{
    struct type type = column->type;
    if (is_verbatim_type(type.id))
        return type.id == TYPE_FIXED ? FAST_FIXED : FAST_TEXT;
    if (type.id == TYPE_BOOL)
        return FAST_BOOL;
    /* A format such as %Y%m%d spells numbers too. */
    if (family_of(type.id) == NOT_DATE && column->families == (NOT_DATE | NOT_NUMBER))
        return FAST_OTHER_TIME;
    if (column->families != family_of(type.id))
        return FAST_NONE;
    if (column->families == NOT_DATE && !rules->formats[0][0] && !rules->formats[1][0])
        return type.id == TYPE_DATE ? FAST_DATE : FAST_TIMESTAMP;
    if (column->families & (NOT_DATE | NOT_TIME))
        return FAST_OTHER_TIME;
    if (type.id == TYPE_DECIMAL)
        /* The first gathers no evidence, so it is only for a type that is final. */
        return column->forbidden && type.scale <= EXACT_DIGITS ? FAST_DECIMAL : FAST_OTHER_NUMBER;
    return is_integer_type(type.id) ? FAST_INTEGER
           : is_float_type(type.id) ? FAST_FLOAT
                                    : FAST_NONE;
}

/* Comparing a number's digits with those of its double is slow, so it is done only while the
 * outcome can matter. */
static uint32_t checks_to_skip(const struct schema_column *from, const struct column *column)
{
    uint32_t needed = column->forbidden | column->watched;
    if (from->typing == INFERRING && !(from->evidence & (NOT_NUMBER | FLOAT_CHANGES)))
        needed |= FLOAT_CHANGES | (from->sample_varies ? 0 : FLOAT_CHANGES_SHORT & ~from->evidence);
    return (FLOAT_CHANGES | FLOAT_CHANGES_SHORT) & ~needed;
}

/* The vector paths note a fraction as 2 x 10^places, and an integer as 1. The lowest bit of the
 * former is bit places + 1, and its highest grows with the places, so one mask covers a range. */
static uint64_t known_scales(uint64_t known)
{
    const uint32_t fewest = COUNTLESS - digit_count(known, FEWEST_PLACES);
    const uint32_t most = MIN(digit_count(known, MOST_PLACES), EXACT_DIGITS);
    const uint64_t up_to_most = UINT64_MAX >> leading_zeros(2 * power_of_ten(most));
    return (fewest <= most ? up_to_most >> (fewest + 1) << (fewest + 1) : 0) |
           digit_count(known, HAS_INTEGER);
}

static void ask_for_evidence(const struct rules *rules, uint64_t known, struct column *column)
{
    const bool has_comma = column->type.modifiers & DECIMAL_COMMA;
    column->families |= ~known & ALL_FAMILIES;
    column->point_may_group = rules->tries_comma && !rules->thousands_is_given &&
                              !(known & (SAW_SURE_POINT | SAW_SURE_COMMA));
    column->fraction_evidence = (SAW_FRACTION | (has_comma ? 0 : SAW_SURE_POINT)) & ~known;
    column->known_counts = known;
    column->most_known = power_of_ten(MIN(digit_count(known, MOST_WHOLE_DIGITS), EXACT_DIGITS)) - 1;
    column->new_scales = column->fraction_evidence ? UINT64_MAX : ~known_scales(known);
}

/* A guarded column is known to hold numbers at its first fraction whose mark is beyond doubt. */
static void ask_for_guard_evidence(const struct rules *rules, uint64_t known, struct column *column)
{
    const bool lacks_mark = rules->comma_may_be_point && !rules->thousands_is_given &&
                            !(column->type.modifiers & (DECIMAL_COMMA | GROUPED)) &&
                            !(known & SAW_SURE_POINT);
    if (!lacks_mark && (known & SAW_FRACTION))
        return;
    column->point_may_group = lacks_mark;
    column->fraction_evidence = SAW_FRACTION | SAW_SURE_POINT;
    column->known_counts = known | (UINT64_MAX >> (64 - HAS_INTEGER));
    column->new_scales = ~(uint64_t)digit_count(known, HAS_INTEGER);
}

/* Whether the usual fast path of a number would pass over evidence that is still needed. */
static bool misses_evidence(const struct schema_column *from, const struct column *column)
{
    /* Only that of float64 reports fractions, but that of a whole decimal takes none. */
    if (is_guarded(from))
        return column->fraction_evidence && column->type.id != TYPE_FLOAT64 &&
               (column->type.id != TYPE_DECIMAL || column->type.scale ||
                !digit_count(from->evidence, HAS_INTEGER));
    /* None reports anything about commas, which so far only inputs with another delimiter show. */
    return from->typing == INFERRING && column->type.id == TYPE_FLOAT64 &&
           (column->type.modifiers & DECIMAL_COMMA) && !(from->evidence & SAW_TRUSTED_COMMA);
}

static struct column plan_column(const struct rules *rules, const struct schema_column *from)
{
    const struct type type = from->type;
    struct column column = {.type = type,
                            .width = csvjet_type_width(type),
                            .families = family_of(type.id),
                            .point = type.modifiers & DECIMAL_COMMA ? ',' : rules->point,
                            .declared = from->typing == DECLARED && !from->is_exact,
                            .is_bytea = type.id == TYPE_BINARY && is_postgres(rules->database) &&
                                        !from->key,
                            .known_counts = UINT64_MAX,
                            .most_known = INT64_MAX - 1};
    if (is_text_type(type.id) && (from->evidence & from->watched)) {
        column.watched = from->watched;
        column.families = from->watched & ALL_FAMILIES;
        column.known_counts = from->evidence;
    }
    if (from->typing == INFERRING) {
        ask_for_evidence(rules, from->evidence, &column);
    } else if (column.is_bytea) {
        column.forbidden = SAW_VALUE;
    } else if (!is_text_type(type.id)) {
        column.forbidden = csvjet_forbidden_evidence(type, column.declared);
        if (type.id == TYPE_FLOAT64 && !rules->database &&
            csvjet_has_varying_places(from->evidence))
            column.forbidden &= ~(uint32_t)FLOAT_CHANGES_SHORT;
    }
    if (is_guarded(from))
        ask_for_guard_evidence(rules, from->evidence, &column);
    column.skipped_checks = checks_to_skip(from, &column);

    if (is_integer_type(type.id)) {
        bool is_signed = type.id <= TYPE_INT64;
        column.most_positive = UINT64_MAX >> (64 - 8 * column.width + is_signed);
        column.most_negative = is_signed ? column.most_positive + 1 : 0;
    } else if (type.id == TYPE_DECIMAL) {
        column.most_positive = power_of_ten(MIN(type.precision, EXACT_DIGITS)) - 1;
        column.decimal_unit = power_of_ten(MIN(type.scale, EXACT_DIGITS));
    }
    column.fast_path = choose_fast_path(rules, &column);
    if (column.fast_path && misses_evidence(from, &column))
        column.fast_path = FAST_OTHER_NUMBER;
    return column;
}

uint64_t csvjet_deferred_sizes(const struct parse_plan *plan, const struct column *column,
                               bool check_utf8, int quote_bytes)
{
    const struct rules *rules = &plan->rules;
    const uint64_t not_empty = ~(uint64_t)1;
    if (column->families || column->is_bytea || rules->trim ||
        (check_utf8 && column->type.id != TYPE_BINARY))
        return not_empty;
    if (!rules->tokens_in_text)
        return 0;
    if (memchr(rules->tokens, (int)plan->grammar.dialect.quote, rules->token_bytes) ||
        rules->token_sizes >> 61)
        return not_empty;
    return (rules->token_sizes | rules->token_sizes << quote_bytes) & not_empty;
}

uint32_t csvjet_read_value(const struct rules *rules, const struct schema_column *column,
                           struct cursor text, uint64_t value[2])
{
    const struct column reader = plan_column(rules, column);
    struct cell cell;
    const uint32_t status = read_cell(rules, &reader, text, true, true, &cell);
    value[0] = cell.low;
    value[1] = cell.high;
    return status;
}

bool csvjet_default_value(const struct rules *rules, const struct schema_column *column,
                          uint64_t value[2])
{
    const uint8_t *text = (const uint8_t *)column->default_value;
    const struct cursor whole = {text, text + strlen(column->default_value)};
    const uint32_t status = csvjet_read_value(rules, column, whole, value);
    if (column->type.id == TYPE_FIXED && fixed_fault(column->type, whole))
        return false; /* a default is neither trimmed nor a null token */
    if (column->type.id == TYPE_BINARY && is_postgres(rules->database))
        return false; /* nor is it decoded, as bytea would have to be */
    return status == CELL_VALUE || (status == CELL_NULL && is_verbatim_type(column->type.id));
}

bool csvjet_is_news(const struct parse_plan *plan, size_t column, uint64_t evidence)
{
    const struct schema_column *known = &plan->table[table_position(plan, column)];
    if (is_guarded(known))
        return csvjet_guard_evidence(known, plan->input, evidence) & ~known->evidence;
    return known->typing == INFERRING ? join_evidence(known->evidence, evidence) != known->evidence
                                      : evidence & ~known->evidence & SAW_OUT_OF_RANGE;
}

static uint64_t next_serial(void)
{
    static atomic_uint_fast64_t builds;
    return atomic_fetch_add(&builds, 1) + 1;
}

void csvjet_parse_plan_seek_value(struct parse_plan *plan, size_t column)
{
    plan->columns[column].watched = SAW_VALUE;
    plan->version = 0; /* which no schema has */
    plan->serial = next_serial();
}

void csvjet_adapt_rules(struct rules *rules, const struct settings *settings,
                        const struct input *input)
{
    /* A database neither groups digits nor writes a decimal comma. */
    rules->thousands_is_given = settings->given[KEY_THOUSANDS] || rules->database;
    rules->tries_comma = !settings->given[KEY_DECIMAL] && !rules->database && rules->point != ',' &&
                         rules->thousands[0] != ',';
    rules->comma_may_be_point = rules->tries_comma && !is_delimited_by(input, ',');
    /* A grammar file says itself what is null, and nothing tells whether a value was quoted. */
    rules->null_mark_in_text =
        !rules->tokens_in_text && !input->automaton && !settings->all_text && !rules->database;
    for (uint32_t i = 0; i < rules->bool_word_count; i++) {
        struct bool_word *word = &rules->bool_words[i];
        word->evidence =
            csvjet_value_evidence(rules, (struct cursor){word->text, word->text + word->size});
    }
}

int csvjet_parse_plan_update(struct parse_plan *plan, const struct input *input,
                             const struct schema *schema, const struct settings *settings,
                             enum on_error on_error, csvjet_error *error)
{
    if (plan->input == input && plan->version == schema->version && plan->on_error == on_error)
        return 0;
    if (!plan->table) {
        plan->rules = settings->rules;
        plan->table_count = schema->names.count;
        plan->table = calloc(plan->table_count + 1, sizeof *plan->table);
    }
    if (!plan->columns)
        plan->columns = calloc(plan->table_count + 1, sizeof *plan->columns);
    if (!plan->table || !plan->columns || schema->orders.out_of_memory)
        return fail_memory(error);
    memcpy(plan->table, schema->columns, plan->table_count * sizeof *plan->table);
    for (size_t i = 0; i < plan->table_count; i++)
        if (has_date_orders(&schema->orders, i) || schema->delimiters.marks)
            plan->table[i] = csvjet_column_for_input(schema, i, input);
    csvjet_input_grammar(&plan->grammar, input);
    csvjet_adapt_rules(&plan->rules, settings, input);

    plan->column_count = 0;
    for (uint32_t field = 0; field < input->names.count; field++) {
        if (input->column_of_field[field] == NOT_READ)
            continue;
        struct column *column = &plan->columns[plan->column_count++];
        struct schema_column from = plan->table[input->column_of_field[field]];
        /* A decimal comma that the sample settled says nothing of an input that cannot have one. */
        if (from.typing == DECLARED && !from.declares_comma && !plan->rules.comma_may_be_point)
            from.type.modifiers &= ~DECIMAL_COMMA;
        /* A key's field is only compared with the folder's value: see device/batch_keys.h. */
        if (from.key)
            from.type = (struct type){.id = TYPE_BINARY};
        *column = plan_column(&plan->rules, &from);
        column->field = field;
        column->tokens_like_values = column > plan->columns && read_alike(column, column - 1)
                                         ? column[-1].tokens_like_values
                                         : find_tokens_like_values(&plan->rules, column);
    }
    plan->field_count = (uint32_t)input->names.count;
    plan->trailing_delimiter = input->trailing_delimiter;
    plan->on_error = on_error;
    plan->input = input;
    plan->version = schema->version;
    plan->type_version = schema->type_version;
    plan->serial = next_serial();
    return 0;
}

void csvjet_parse_plan_free(struct parse_plan *plan)
{
    free(plan->table);
    free(plan->columns);
}
