/* Everything that a device needs to parse one input under one version of the schema. */
#ifndef CSVJET_SCHEMA_PARSE_PLAN_H
#define CSVJET_SCHEMA_PARSE_PLAN_H

#include "schema/records.h"
#include "schema/schema.h"
#include "values/escape_codes.h"

/* Starts as {0}, and is built again in place when the input or the schema changes. */
struct parse_plan {
    struct grammar grammar;
    struct rules rules;
    uint32_t field_count;
    bool trailing_delimiter;
    enum on_error on_error;

    /* The columns that are read, in the order of their fields. */
    struct column *columns;
    uint32_t column_count;

    const struct input *input;
    struct schema_column *table; /* the schema's columns, as this input is read */
    size_t table_count;
    uint64_t version, type_version;
    uint64_t serial; /* differs between any two builds in a process */
};

/* Makes a copy of the settings' rules those of one input. */
void csvjet_adapt_rules(struct rules *rules, const struct settings *settings,
                        const struct input *input);

/* Does nothing if the plan is current. */
int csvjet_parse_plan_update(struct parse_plan *plan, const struct input *input,
                             const struct schema *schema, const struct settings *settings,
                             enum on_error on_error, csvjet_error *error);
void csvjet_parse_plan_free(struct parse_plan *plan);

/* Until the next update, a device takes every value of the column for a misfit, and so says where
 * the first one is. */
void csvjet_parse_plan_seek_value(struct parse_plan *plan, size_t column);

/* The position in the schema of one of the plan's columns. */
static inline uint32_t table_position(const struct parse_plan *plan, size_t column)
{
    return plan->input->column_of_field[plan->columns[column].field];
}

/* Whether a raw field starts with a quote, or an escape that may give a backslash, which keeps text
 * from being null. */
static inline bool starts_with_marker(const struct grammar *grammar, struct cursor field)
{
    const struct dialect *dialect = &grammar->dialect;
    return is_quoted(grammar, field) ||
           (cursor_size(field) > 1 && field.at[0] == unquoted_escape(dialect) &&
            (field.at[1] == '\\' || starts_numeric_code(dialect->database, field.at[1])));
}

/* One of the rules' null tokens. It starts as {0}, before the first. */
struct null_token {
    struct cursor text;
    uint64_t bit; /* in a set of tokens; the top bit stands for the 64th and all later ones */
};

static inline bool next_null_token(const struct rules *rules, struct null_token *token)
{
    const uint8_t *size = token->bit ? token->text.end : rules->tokens;
    if (size == rules->tokens + rules->token_bytes)
        return false;
    token->text = (struct cursor){size + 1, size + 1 + *size};
    token->bit = !token->bit ? 1 : token->bit << !(token->bit >> 63);
    return true;
}

/* Bit n: a text field of n bytes needs read_cell, since its value may differ from its text or show
 * evidence. The last bit covers longer fields, and a quoted one has `quote_bytes` more than its
 * value. */
uint64_t csvjet_deferred_sizes(const struct parse_plan *plan, const struct column *column,
                               bool check_utf8, int quote_bytes);

/* Reads text as a quoted field of the column, and returns an enum cell_status. */
uint32_t csvjet_read_value(const struct rules *rules, const struct schema_column *column,
                           struct cursor text, uint64_t value[2]);

/* Reads a column's default as its type; that of text or a fixed column is itself. False if it does
 * not fit. */
bool csvjet_default_value(const struct rules *rules, const struct schema_column *column,
                          uint64_t value[2]);

/* Whether this evidence about one of the plan's columns could change its type or earn a notice. A
 * rejected row must do neither. */
bool csvjet_is_news(const struct parse_plan *plan, size_t column, uint64_t evidence);

#endif
