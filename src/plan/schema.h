/* The columns of the table that all the inputs form, and what is known of their types. */
#ifndef CSVJET_PLAN_SCHEMA_H
#define CSVJET_PLAN_SCHEMA_H

#include "options/settings.h"
#include "plan/input.h"

enum typing {
    DECLARED,
    INFERRING, /* a value that does not fit widens the type */
    INFERRED   /* such a value is bad */
};

struct schema_column {
    struct type type;
    enum typing typing;
    uint32_t evidence;
    uint32_t watched; /* what would rule out the family that nearly all of the sample fits */
    const char *default_value;
    bool is_filename;
    bool declares_comma; /* so DECIMAL_COMMA holds even in inputs where it could not be inferred */
};

/* Starts as {0}. */
struct schema {
    struct names fields; /* of all the inputs, which for a range are those of the whole load */
    struct names names;
    struct schema_column *columns;
    uint64_t version;      /* changes with any evidence */
    uint64_t type_version; /* changes with any type */
    bool has_decimal_commas;
};

struct sort_key {
    size_t column;
    bool descending;
};

/* Matches the inputs' columns by name and applies the column options. */
int csvjet_schema_bind(struct schema *schema, struct input *inputs, size_t input_count,
                       const struct settings *settings, struct notices *notices,
                       csvjet_error *error);
void csvjet_schema_free(struct schema *schema);

static inline bool awaits_first_value(const struct schema_column *column)
{
    return column->typing == INFERRING && !(column->evidence & SAW_VALUE);
}

/* In a column that awaits its first value, that value stands in for the sample. Call this before
 * learning from it. */
void csvjet_schema_watch(struct schema *schema, size_t column, uint32_t evidence);

/* Call csvjet_schema_retype once after any of these returned true. */
bool csvjet_schema_learn(struct schema *schema, size_t column, uint32_t evidence);
void csvjet_schema_retype(struct schema *schema);

bool csvjet_schema_is_inferring(const struct schema *schema);
void csvjet_schema_freeze(struct schema *schema);

#endif
