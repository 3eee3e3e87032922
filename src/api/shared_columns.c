/* SQL's tables share the query's `types` and `defaults`. Each takes the items for the columns that
 * it has, and an item that none takes is a mistake. */
#include <stdlib.h>
#include <string.h>

#include "api/reader.h"
#include "write/kept_columns.h"

static bool has_column(const struct load *load, const char *name)
{
    for (size_t i = 0; i < load->input_count; i++)
        if (csvjet_names_find(&load->inputs[i].names, name) != NOT_FOUND)
            return true;
    return csvjet_names_find(&load->keys.names, name) != NOT_FOUND;
}

static bool is_position(const char *name)
{
    return name[0] == '#' && name[1] && strspn(name + 1, "0123456789") == strlen(name + 1);
}

/* The result borrows its items' text, so only its array is to be freed. */
static bool keep_own_items(struct list *own, const struct list *all, bool is_shared,
                           const struct load *load)
{
    *own = (struct list){.items = calloc(all->count + 1, sizeof *own->items)};
    for (size_t i = 0; own->items && i < all->count; i++)
        if (!is_shared || has_column(load, all->items[i].name) || is_position(all->items[i].name))
            own->items[own->count++] = all->items[i];
    return own->items;
}

static int keep_columns(struct load *load, const struct kept_columns *kept, csvjet_error *error)
{
    for (size_t i = 0; kept && i < load->schema.names.count; i++) {
        struct schema_column *column = &load->schema.columns[i];
        const char *name = load->schema.names.items[i];
        if (column->typing != INFERRING || column->key)
            continue;
        if (csvjet_names_find(&kept->as_text, name) != NOT_FOUND)
            TRY(csvjet_declare_column(column, "string", &load->settings, error));
        /* Inference then gives fractions a decimal, or leaves them as text if none holds them. */
        if (csvjet_names_find(&kept->as_exact, name) != NOT_FOUND)
            column->evidence |= FLOAT_CHANGES;
    }
    return 0;
}

int csvjet_bind_columns(csvjet_reader *reader, csvjet_error *error)
{
    struct load *load = &reader->load;
    struct settings *settings = &load->settings;
    const struct list types = settings->types, defaults = settings->defaults;
    const bool has_types = keep_own_items(&settings->types, &types, reader->shares_types, load);
    const bool has_defaults =
        keep_own_items(&settings->defaults, &defaults, reader->shares_defaults, load);
    const int status = has_types && has_defaults
                           ? csvjet_schema_bind(&load->schema, load->inputs, load->input_count,
                                                settings, &load->report->notices, error)
                           : fail_memory(error);
    free(settings->types.items);
    free(settings->defaults.items);
    settings->types = types;
    settings->defaults = defaults;
    return status ? status : keep_columns(load, reader->kept_columns, error);
}

static int check_item(csvjet_reader *reader, enum key key, const char *name, csvjet_error *error)
{
    const char *nearest = NULL;
    const csvjet_reader *table;
    for (size_t at = 0; (table = csvjet_next_load(reader, &at));) {
        if (!(key == KEY_TYPES ? table->shares_types : table->shares_defaults))
            continue;
        const struct names *fields = &table->load.schema.fields;
        /* An empty input may have lost the very column. */
        if (!fields->count || has_column(&table->load, name) || is_position(name))
            return 0;
        const char *near = csvjet_nearest_name(fields, name);
        if (!nearest || csvjet_edit_distance(name, near) < csvjet_edit_distance(name, nearest))
            nearest = near;
    }
    const char *key_name = csvjet_key_info(key)->key;
    if (!nearest)
        return fail_usage(error, "%s: each table is in memory or has its own, so none takes \"%s\"",
                          key_name, name);
    return fail_usage(error, "%s: no table has a column named \"%s\"; the nearest is \"%s\"",
                      key_name, name, nearest);
}

int csvjet_check_shared_columns(csvjet_reader *reader, csvjet_error *error)
{
    const struct settings *settings = &reader->load.settings;
    for (size_t i = 0; i < settings->types.count; i++)
        TRY(check_item(reader, KEY_TYPES, settings->types.items[i].name, error));
    for (size_t i = 0; i < settings->defaults.count; i++)
        TRY(check_item(reader, KEY_DEFAULTS, settings->defaults.items[i].name, error));
    return 0;
}
