#include "write/table.h"

#include <stdlib.h>

#include "base/names.h"
#include "write/format.h"

static const char *name_of(const struct ArrowSchema *field)
{
    return field->name ? field->name : "";
}

static const char *name_of_unwritable(const char *format)
{
    static const char *const names[][2] = {
        {"+l", "list"},
        {"+L", "large list"},
        {"+v", "list view"},
        {"+w", "fixed-size list"},
        {"+s", "struct"},
        {"+m", "map"},
        {"+u", "union"},
        {"+r", "run-end encoded"},
        {"ti", "interval"},
        {"d:", "decimal of over 38 digits, or with a scale outside its digits"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strncmp(format, names[i][0], 2) == 0)
            return names[i][1];
    return format;
}

/* Metadata is a count, and then that many keys and values, each after its size. */
static struct cell_text take_sized(const char **at)
{
    const struct cell_text text = {*at + 4, load_unsigned(*at, 4, 0)};
    *at = text.data + text.size;
    return text;
}

static bool is_exactly(struct cell_text text, const char *word)
{
    return text.size == strlen(word) && memcmp(text.data, word, text.size) == 0;
}

/* An extension gives its values another meaning: pandas keeps a month as a count, for example. */
static int refuse_extension(const struct ArrowSchema *field, struct place place,
                            csvjet_error *error)
{
    if (!field->metadata)
        return 0;
    const char *at = field->metadata + 4;
    for (uint64_t left = load_unsigned(field->metadata, 4, 0); left; left--) {
        const struct cell_text key = take_sized(&at), value = take_sized(&at);
        if (is_exactly(key, "ARROW:extension:name") && !is_exactly(value, "arrow.json"))
            return fail_at(error, CSVJET_ERROR_USAGE, place,
                           "cannot write the extension type %.*s; cast it to a plain type",
                           (int)value.size, value.data);
    }
    return 0;
}

static int describe_source(struct write_source *source, const struct ArrowSchema *field,
                           csvjet_error *error)
{
    const struct place place = {.column = name_of(field)};
    const struct ArrowSchema *values = field->dictionary ? field->dictionary : field;
    TRY(refuse_extension(field, place, error));
    TRY(refuse_extension(values, place, error));
    if (values->dictionary || !csvjet_describe_column(&source->values, values->format))
        return fail_at(error, CSVJET_ERROR_USAGE, place, "cannot write the type %s",
                       values->dictionary ? "dictionary of a dictionary"
                                          : name_of_unwritable(values->format));
    if (field->dictionary &&
        (!csvjet_describe_column(&source->indices, field->format) ||
         (source->indices.kind != COLUMN_INT && source->indices.kind != COLUMN_UINT)))
        return fail_at(error, CSVJET_ERROR_USAGE, place,
                       "its dictionary's indices are no integers");
    return 0;
}

/* The nearest type that the format has and that holds the same values. */
static struct write_column written_as(struct write_column column, enum write_family family)
{
    if (family == FAMILY_ARROW)
        return column;
    if (column.kind == COLUMN_DECIMAL)
        column.width = 16;
    if (column.kind == COLUMN_DATE || (column.kind == COLUMN_FLOAT && column.width == 2))
        column.width = 4;
    if (family != FAMILY_PARQUET && column.kind == COLUMN_FIXED)
        column.kind = column.is_padded_text ? COLUMN_STRING : COLUMN_BINARY;
    /* Parquet's coarsest unit is the millisecond. */
    if (family == FAMILY_PARQUET && !column.scale && column.kind >= COLUMN_TIME &&
        column.kind <= COLUMN_TIMESTAMP_TZ)
        column.scale = 3;
    return column;
}

static bool is_key(const struct write_table *table, size_t child, size_t keys_found)
{
    for (size_t i = 0; i < keys_found; i++)
        if (table->sources[table->column_count + i].child == child)
            return true;
    return false;
}

/* Sets each source's `child`. */
static int place_columns(struct write_table *table, const struct ArrowSchema *schema,
                         const struct list *keys, csvjet_error *error)
{
    const size_t count = schema->n_children;
    for (size_t i = 0; i < keys->count; i++) {
        const char *name = keys->items[i].name;
        size_t matches = 0, child = 0;
        for (size_t at = 0; at < count; at++) {
            if (strcmp(name_of(schema->children[at]), name) == 0) {
                child = at;
                matches++;
            }
        }
        if (matches != 1 || !*name || is_key(table, child, i))
            return fail_usage(error, "partition-by: %s \"%s\"",
                              !matches      ? "there is no column"
                              : matches > 1 ? "several columns are called"
                              : *name       ? "the list repeats"
                                            : "no folder can be named after the column",
                              name);
        table->sources[table->column_count + i].child = child;
    }
    for (size_t child = 0, placed = 0; child < count; child++)
        if (!is_key(table, child, keys->count))
            table->sources[placed++].child = child;
    return 0;
}

static const char *keep(char **end, const char *string)
{
    const char *kept = *end;
    *end = stpcpy(*end, string ? string : "") + 1;
    return kept;
}

/* A reader of JSON keeps one of two equal keys, and readers of Parquet refuse the file. */
static int refuse_equal_names(const struct write_table *table, csvjet_error *error)
{
    const struct write_format *format = table->choices.format;
    if (format->family == FAMILY_ARROW || format->delimiter)
        return 0;
    struct names names = {0};
    int status = 0;
    for (size_t i = 0; !status && i < table->column_count; i++) {
        const char *name = table->columns[i].name;
        const size_t position = csvjet_names_add(&names, name);
        if (position != i)
            status =
                position == NOT_FOUND
                    ? fail_memory(error)
                    : fail_at(error, CSVJET_ERROR_USAGE, (struct place){.column = name},
                              "%s cannot hold two columns of this name; rename one", format->name);
    }
    csvjet_names_free(&names);
    return status;
}

int csvjet_write_table_init(struct write_table *table, const struct ArrowSchema *schema,
                            const struct list *keys, bool is_from_reader, csvjet_error *error)
{
    if (strcmp(schema->format, "+s") != 0)
        return fail_usage(error, "the stream must be of record batches, not of a single array");
    const size_t count = schema->n_children;
    if (keys->count && keys->count >= count)
        return fail_usage(error, "partition-by: at least one column must be left for the files");
    size_t string_size = 1;
    for (size_t i = 0; i < count; i++) {
        const struct ArrowSchema *field = schema->children[i];
        string_size += strlen(name_of(field)) + 1;
        string_size += strlen((field->dictionary ? field->dictionary : field)->format) + 1;
    }
    /* One spare, so that a table with no columns still gets pointers. */
    table->sources = calloc(count + 1, sizeof *table->sources);
    table->columns = calloc(count + 1, sizeof *table->columns);
    char *end = table->strings = malloc(string_size);
    if (!table->sources || !table->columns || !end)
        return fail_memory(error);
    table->key_count = keys->count;
    table->column_count = count - keys->count;
    TRY(place_columns(table, schema, keys, error));

    for (size_t i = 0; i < count; i++) {
        struct write_source *source = &table->sources[i];
        const struct ArrowSchema *field = schema->children[source->child];
        TRY(describe_source(source, field, error));
        source->values.name = keep(&end, name_of(field));
        source->values.zone = keep(&end, source->values.zone);
        source->values.is_padded_text = is_from_reader;
        source->values.is_category = is_category_field(field);
        if (is_from_reader)
            source->indices = (struct write_column){0};
        const bool names_folders = i >= table->column_count;
        table->columns[i] =
            written_as(source->values, names_folders ? FAMILY_TEXT : table->choices.format->family);
    }
    return refuse_equal_names(table, error);
}

void csvjet_write_table_clear(struct write_table *table)
{
    free(table->sources);
    free(table->columns);
    free(table->strings);
    *table = (struct write_table){.choices = table->choices};
}
