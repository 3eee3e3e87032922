/* Turns a worker's columns into an Arrow batch of the whole table: puts them in the schema's order,
 * and adds defaults, file names, folders' keys, string views, and nulls for the columns that an
 * input lacks. */
#ifndef CSVJET_DEVICE_BATCH_H
#define CSVJET_DEVICE_BATCH_H

#include "device/constants.h"
#include "device/device.h"

enum {
    ESCAPED_NAME_BYTES = 4096
};

/* Sets `fill` to what replaces the column's nulls in the plan's input: its key's value, its
 * default, or the input's name, which may be written into `name`. Its text is NULL if nothing does.
 * Returns false if the default does not fit the column. */
bool csvjet_column_fill(const struct parse_plan *plan, const struct schema_column *column,
                        char name[ESCAPED_NAME_BYTES], struct constant *fill);

/* Whether a device's batch has all of the table's columns in their final form. */
bool csvjet_batch_is_final(const struct parse_plan *plan);

/* The most bytes of text that a row of the column gets from a default, a file name or a key. */
size_t csvjet_fill_size(const struct parse_plan *plan, const struct schema_column *column);

/* How many columns have a default or a key. With `only_different`, equal defaults count once, since
 * columns that an input lacks share their buffers if their defaults are equal. */
size_t csvjet_count_defaults(const struct parse_plan *plan, bool only_different);

/* Moves the arena from `parsed` into `array`, without a copy. `parsed` must have at least one
 * row. */
int csvjet_export_batch(struct ArrowArray *array, const struct parse_plan *plan,
                        struct parsed *parsed, csvjet_error *error);

/* One row with the input's values, for a schema of nothing but keys. */
int csvjet_export_keys(struct ArrowArray *array, const struct schema *schema,
                       const struct input *input, csvjet_error *error);

int csvjet_export_schema(struct ArrowSchema *out, const struct schema *schema, csvjet_error *error);

#endif
