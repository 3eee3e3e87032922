#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "api/reader.h"
#include "source/web/web.h"

/* ---- Adding ---- */

static bool is_for_query(enum key key)
{
    return key >= KEY_SQL && key <= KEY_LIMIT;
}

/* The other keys belong to the run or its output, of which there is one for all the tables. */
static bool is_for_table(enum key key)
{
    return key == KEY_INPUT || key == KEY_MAX_RECORD_SIZE || key == KEY_SPOOL_LIMIT ||
           (key >= KEY_DIALECT && key <= KEY_LIMIT && key != KEY_REJECTS);
}

static bool is_job(const char *path)
{
    const char *extension = path ? strrchr(path, '.') : NULL;
    return extension && strcmp(extension, ".job") == 0 && !strstr(path, "://");
}

/* The result borrows its values. A job's come first, then the table's own, then the query's. */
static csvjet_options merge_options(const struct settings *query, const csvjet_options *own,
                                    const csvjet_options *job)
{
    csvjet_options merged = {0};
    for (enum key key = 0; key < KEY_COUNT; key++) {
        if (key != KEY_INPUT && !is_for_query(key))
            merged.values[key] = query->given[key];
        if (is_for_table(key) && own && own->values[key])
            merged.values[key] = own->values[key];
        if (is_for_table(key) && job->values[key])
            merged.values[key] = job->values[key];
    }
    return merged;
}

static int open_table(struct named_table *table, csvjet_reader *query, const char *path,
                      const csvjet_options *own, csvjet_options *job, csvjet_error *error)
{
    const struct settings *shared = &query->load.settings;
    if (is_job(path)) {
        TRY(csvjet_options_read_job(job, path, error));
        if (!job->values[KEY_INPUT])
            return fail_in(error, CSVJET_ERROR_USAGE, path, "a table's job needs an input");
        path = job->values[KEY_INPUT];
    }
    csvjet_options options = merge_options(shared, own, job);
    if (options.values[KEY_SQL] || options.values[KEY_EXPLAIN])
        return fail_usage(error, "table %s: sql and explain are only for the query itself",
                          table->name);
    /* This tells detection that the table's columns may be ordered. */
    options.values[KEY_SQL] = shared->given[KEY_SQL];
    TRY(csvjet_table_reader_new(&table->reader, query, &options, error));
    table->reader->shares_types = options.values[KEY_TYPES] == shared->given[KEY_TYPES];
    table->reader->shares_defaults = options.values[KEY_DEFAULTS] == shared->given[KEY_DEFAULTS];
    return path ? csvjet_reader_add_path(table->reader, path, error) : 0;
}

static int open_from(struct named_table *table, csvjet_reader *query, const char *path,
                     const csvjet_options *own, csvjet_error *error)
{
    csvjet_options *job = csvjet_options_new();
    const int status = job ? open_table(table, query, path, own, job, error) : fail_memory(error);
    csvjet_options_free(job);
    return status;
}

static void free_table(struct named_table *table)
{
    free(table->name);
    csvjet_reader_free(table->reader);
    csvjet_held_table_free(table->held);
}

/* Makes room for one more table, which end_table counts if all has gone well. */
static int begin_table(struct tables *tables, const char *name, struct named_table **table,
                       csvjet_error *error)
{
    if (!csvjet_grow(&tables->items, &tables->capacity, tables->count + 1, sizeof *tables->items))
        return fail_memory(error);
    *table = &tables->items[tables->count];
    **table = (struct named_table){.name = strdup(name)};
    return (*table)->name ? 0 : fail_memory(error);
}

static int end_table(struct tables *tables, int status)
{
    if (status)
        free_table(&tables->items[tables->count]);
    else
        tables->count++;
    return status;
}

static int check_new_table(const csvjet_reader *reader, const char *name, csvjet_error *error)
{
    if (!reader || !name || !*name)
        return fail_usage(error, "a table needs a reader and a name");
    if (!has_sql(reader))
        return fail_usage(error, "tables are for a reader with the sql option");
    if (reader->tables.of_input || reader->error.code)
        return fail_usage(error, "tables must be added before the first read");
    for (size_t i = 0; i < reader->tables.count; i++)
        if (strcmp(reader->tables.items[i].name, name) == 0)
            return fail_usage(error, "two tables are named \"%s\"", name);
    return 0;
}

int csvjet_reader_add_table(csvjet_reader *reader, const char *name, const char *path,
                            const csvjet_options *options, csvjet_reader **inputs,
                            csvjet_error *error)
{
    struct named_table *table;
    if (inputs)
        *inputs = NULL;
    TRY(check_new_table(reader, name, error));
    TRY(begin_table(&reader->tables, name, &table, error));
    TRY(end_table(&reader->tables, open_from(table, reader, path, options, error)));
    if (inputs)
        *inputs = table->reader;
    return 0;
}

int csvjet_reader_add_arrow_table(csvjet_reader *reader, const char *name,
                                  struct ArrowArrayStream *stream, csvjet_error *error)
{
    if (!stream || !stream->release)
        return fail_usage(error, "csvjet_reader_add_arrow_table needs a stream");
    struct named_table *table;
    int status = check_new_table(reader, name, error);
    if (!status)
        status = begin_table(&reader->tables, name, &table, error);
    if (!status)
        status = end_table(&reader->tables,
                           csvjet_held_table_new(&table->held, stream, table->name, error));
    if (stream->release)
        stream->release(stream);
    return status;
}

/* ---- Finding ---- */

/* The table with exactly this name; or for an unquoted one, the only one that differs in case. */
static size_t find_by_name(const struct tables *tables, const struct named_input *wanted)
{
    size_t found = NOT_FOUND, count = 0;
    for (size_t i = 0; i < tables->count; i++) {
        const struct named_table *table = &tables->items[i];
        if (!table->is_path && strcmp(table->name, wanted->name) == 0)
            return i;
        if (!table->is_path && !wanted->is_quoted && strcasecmp(table->name, wanted->name) == 0) {
            found = i;
            count++;
        }
    }
    return count == 1 ? found : NOT_FOUND;
}

static int fail_unknown(const csvjet_reader *reader, const struct named_input *wanted,
                        csvjet_error *error)
{
    const struct tables *tables = &reader->tables;
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < tables->count; i++) {
        const size_t distance = csvjet_edit_distance(wanted->name, tables->items[i].name);
        if (!tables->items[i].is_path && distance < least) {
            least = distance;
            nearest = tables->items[i].name;
        }
    }
    const bool may_be_file = reader->load.settings.sql_inputs && (!nearest || wanted->is_quoted);
    return csvjet_fail_in_term(
        error, CSVJET_ERROR_USAGE, &wanted->mention, "no table has this name%s%s%s%s",
        nearest ? "; the nearest is \"" : "", nearest ? nearest : "", nearest ? "\"" : "",
        may_be_file ? "; a file's name goes in single quotes" : "");
}

static int open_named_input(csvjet_reader *reader, const struct named_input *wanted,
                            csvjet_error *error)
{
    if (!reader->load.settings.sql_inputs)
        return csvjet_fail_in_term(error, CSVJET_ERROR_USAGE, &wanted->mention,
                                   "sql-inputs is off, so FROM can name only the given tables");
    char *public_name = csvjet_is_web_url(wanted->name) ? csvjet_web_public_name(wanted->name)
                                                        : strdup(wanted->name);
    struct named_table *table;
    const int status =
        public_name ? begin_table(&reader->tables, public_name, &table, error) : fail_memory(error);
    free(public_name);
    TRY(status);
    table->is_path = true;
    return end_table(&reader->tables, open_from(table, reader, wanted->name, NULL, error));
}

static int find_table(csvjet_reader *reader, size_t *of_input, size_t input, csvjet_error *error)
{
    const struct named_input *wanted = &reader->statement.inputs[input];
    of_input[input] =
        wanted->is_path ? reader->tables.count : find_by_name(&reader->tables, wanted);
    if (wanted->is_path)
        return open_named_input(reader, wanted, error);
    if (of_input[input] == NOT_FOUND)
        return fail_unknown(reader, wanted, error);
    for (size_t i = 0; i < input; i++)
        if (of_input[i] == of_input[input])
            return csvjet_fail_in_term(error, CSVJET_ERROR_USAGE, &wanted->mention,
                                       "this table was named before in another spelling; use one");
    return 0;
}

int csvjet_find_tables(csvjet_reader *reader, csvjet_error *error)
{
    if (!has_sql(reader) || reader->tables.of_input)
        return 0;
    if (reader->load.input_count || reader->load.settings.input.data)
        return fail_usage(error, "sql reads the tables that it names, and no other input; write "
                                 "FROM 'FILE', or give the input as a table");
    size_t *of_input = calloc(reader->statement.input_count + 1, sizeof *of_input);
    int status = of_input ? 0 : fail_memory(error);
    for (size_t i = 0; !status && i < reader->statement.input_count; i++)
        status = find_table(reader, of_input, i, error);
    for (size_t i = 0; !status && i < reader->statement.input_count; i++) {
        csvjet_reader *table = reader->tables.items[of_input[i]].reader;
        if (table && !table->statement.is_query && table->load.settings.limit == UNLIMITED) {
            table->load.sql = reader->load.settings.given[KEY_SQL];
            table->load.sql_input = i;
        }
    }
    if (status)
        free(of_input);
    else
        reader->tables.of_input = of_input;
    return status;
}

/* ---- All together ---- */

csvjet_reader *csvjet_next_load(csvjet_reader *reader, size_t *cursor)
{
    if (!has_sql(reader))
        return (*cursor)++ ? NULL : reader;
    const struct tables *tables = &reader->tables;
    while (tables->of_input && *cursor < reader->statement.input_count) {
        csvjet_reader *table = tables->items[tables->of_input[(*cursor)++]].reader;
        if (table)
            return table;
    }
    return NULL;
}

csvjet_reader *csvjet_next_scanned(csvjet_reader *reader, size_t *cursor)
{
    csvjet_reader *table;
    do
        table = csvjet_next_load(reader, cursor);
    while (table && table != reader && table->querier != reader);
    return table;
}

struct named_table csvjet_table_of(csvjet_reader *reader, size_t input)
{
    return has_sql(reader) ? reader->tables.items[reader->tables.of_input[input]]
                           : (struct named_table){.reader = reader};
}

int csvjet_gather_reports(csvjet_reader *reader, csvjet_error *error)
{
    csvjet_report *whole = reader->load.report;
    if (!has_sql(reader))
        return 0;
    memset(whole->counts, 0, sizeof whole->counts);
    csvjet_reader *table;
    for (size_t at = 0, number = 0; (table = csvjet_next_load(reader, &at)); number++) {
        csvjet_report *part = table->load.report;
        csvjet_notices_move(&whole->notices, &part->notices);
        for (size_t i = 0; i < COUNTER_COUNT; i++)
            whole->counts[i] += part->counts[i];
        if (number == whole->part_count)
            TRY(csvjet_report_add_part(whole, part, error));
    }
    return 0;
}

void csvjet_tables_free(struct tables *tables)
{
    for (size_t i = 0; i < tables->count; i++)
        free_table(&tables->items[i]);
    free(tables->items);
    free(tables->of_input);
}
