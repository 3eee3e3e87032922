#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/printable.h"
#include "cli/message.h"
#include "cli/show.h"
#include "cli/table.h"
#include "write/column.h"

enum {
    MOST_ROWS_ON_TERMINAL = 1000,
    LARGEST_SQL_FILE = 16 << 20
};

static enum status set_sql(struct request *request, const char *sql)
{
    csvjet_error error;
    return csvjet_options_set(request->options, "sql", sql, &error) ? library_error(&error)
                                                                    : STATUS_OK;
}

static enum status read_sql(struct request *request, FILE *file, const char *name)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    char *text = malloc(LARGEST_SQL_FILE + 2);
    if (!text)
        return out_of_memory();
    const size_t size = fread(text, 1, LARGEST_SQL_FILE + 1, file);
    text[size] = '\0';
    enum status status = STATUS_FAILED;
    if (ferror(file))
        say("%s: cannot read: %s", name, strerror(errno));
    else if (size > LARGEST_SQL_FILE || strlen(text) < size)
        status = usage_error("%s is not SQL: it has a NUL byte, or over 16 MiB", name);
    else
        status = set_sql(request, text + (strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0));
    free(text);
    return status;
}

static enum status read_sql_file(struct request *request, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file) {
        say("%s: cannot open: %s", without_secrets(path), strerror(errno));
        return STATUS_FAILED;
    }
    const enum status status = read_sql(request, file, path);
    fclose(file);
    return status;
}

/* The command's argument is no input, so this takes it out of the request. */
static enum status take_sql(struct request *request)
{
    const char *path = request->flag_values[FLAG_FILE];
    const char *argument = request->input_count ? request->inputs[0] : NULL;
    const size_t given = request->input_count + (path != NULL);
    request->input_count = 0;
    if (given > 1 || (!given && !csvjet_options_get(request->options, "sql")))
        return usage_error(
            "query takes one statement, in quotes or by -f; see 'csvjet help query'");
    if (path)
        return read_sql_file(request, path);
    if (argument && strcmp(argument, "-") == 0)
        return read_sql(request, stdin, "stdin");
    return argument ? set_sql(request, argument) : STATUS_OK;
}

/* A plan's lines are not cut short, as the cells of a table are. */
static int print_lines(const struct ArrowSchema *schema, const struct ArrowArray *batches,
                       size_t batch_count)
{
    struct write_column column;
    if (!csvjet_describe_column(&column, schema->children[0]->format))
        return ENOTSUP;
    for (const struct ArrowArray *batch = batches; batch < batches + batch_count; batch++) {
        for (int64_t row = 0; row < batch->length; row++) {
            const struct cell_text line = slot_text(&column, batch->children[0], row);
            for (size_t at = 0; at < line.size;) {
                const struct glyph glyph = csvjet_glyph(line.data + at, line.size - at);
                fputs(glyph.text, stdout);
                at += glyph.consumed;
            }
            putchar('\n');
        }
    }
    return 0;
}

static bool is_on(const char *value)
{
    return value && (strcasecmp(value, "true") == 0 || strcasecmp(value, "yes") == 0 ||
                     strcasecmp(value, "on") == 0);
}

static enum status run(struct request *request)
{
    const enum status status = take_sql(request);
    if (status != STATUS_OK)
        return status;
    const bool is_for_people = !request->output && !csvjet_options_get(request->options, "to");
    if (is_for_people && is_on(csvjet_options_get(request->options, "explain")))
        return show_rows(request, INT64_MAX, print_lines);
    if (is_for_people && isatty(STDOUT_FILENO))
        return show_rows(request, MOST_ROWS_ON_TERMINAL, table_print);
    return command_convert.run(request);
}

const struct command command_query = {
    .name = "query",
    .summary = "Run a SELECT statement, with joins, straight on the files.",
    .description = "SQL is the statement, or - to read it from standard input. It names inputs in "
                   "single quotes, as in FROM 'orders.csv', or by the names that --table gives. A "
                   "terminal gets an aligned table of up to 1000 rows; otherwise the result is "
                   "written as by convert. The options for reading apply to every table.",
    .example = "'select * from o join c on o.c = id' --table o=o.csv --table c=c/",
    .flags = 1 << FLAG_OUTPUT | 1 << FLAG_TABLE | 1 << FLAG_FILE,
    .reads_input = true,
    .operand = "SQL",
    .run = run,
};
