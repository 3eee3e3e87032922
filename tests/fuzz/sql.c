/* A line of choices, then a statement over the small tables a, b and e, of which e has no rows.
 * Whatever it is, it must be refused with a message or give as many rows fused as not. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"

enum {
    /* A few words can ask for a product of more rows than a fuzzer has time for. */
    MOST_TABLE_MENTIONS = 8
};

static const char *const tables[][2] = {
    {"a", "k,j,s,d,f,day\n1,1,x,1.25,0.5,2024-05-01\n,,,,,\n1,9223372036854775807,\xc3\xa9,-1,nan,"
          "9999-12-31\n"},
    {"b", "k,j,s,d,f,day\n2,0,longer than fifteen bytes,0,-0.0,0001-01-01\n1,,x,1.25,1e308,\n"},
    {"e", "k,j,s,d,f,day\n"}};

static size_t count_mentions(const char *sql)
{
    size_t count = 0;
    for (const char *at = sql; *at; at++)
        count += strchr("abAB", *at) && (at == sql || at[-1] < '0' || at[-1] == ',') &&
                 at[1] < '0' && at[1] != '.';
    return count;
}

static int open_query(csvjet_reader **reader, const char *const (*settings)[2], size_t count,
                      csvjet_error *error)
{
    csvjet_options *options = csvjet_options_new();
    for (size_t i = 0; i < count; i++)
        if (csvjet_options_set(options, settings[i][0], settings[i][1], error))
            give_up(error->message);
    int status = csvjet_reader_new(reader, options, error);
    csvjet_options_free(options);
    for (size_t i = 0; !status && i < COUNT_OF(tables); i++) {
        csvjet_reader *table;
        status = csvjet_reader_add_table(*reader, tables[i][0], NULL, NULL, &table, error);
        if (!status)
            status = csvjet_reader_add_memory(table, tables[i][1], strlen(tables[i][1]),
                                              tables[i][0], error);
    }
    return status;
}

/* Returns the count of the result's cells, or SIZE_MAX after an error. */
static size_t run(const char *sql, bool explains, bool fuses, bool spills)
{
    const char *const settings[][2] = {{"sql", sql},
                                       {"sql-inputs", "false"},
                                       {"backend", "cpu"},
                                       {"threads", "1"},
                                       {"types", "d=decimal(12,2)"},
                                       {"explain", explains ? "true" : "false"},
                                       {"fuse", fuses ? "true" : "false"},
                                       {"memory-limit", spills ? "1" : NULL}};
    csvjet_error error;
    csvjet_reader *reader;
    struct ArrowArrayStream stream;
    int status = open_query(&reader, settings, COUNT_OF(settings), &error);
    if (!status)
        status = csvjet_reader_table(reader, &stream, &error);
    csvjet_reader_close(reader);
    if (status) {
        check_message(error.message);
        return SIZE_MAX;
    }
    struct table rows = {0};
    if (take_stream(&rows, &stream))
        abort();
    return rows.cell_count;
}

void fuzz(struct slice input)
{
    struct slice choices = cut_at(&input, "\n");
    const char *sql = slice_copy(input.data, input.size).data;
    if (run(sql, true, true, false) == SIZE_MAX || count_mentions(sql) > MOST_TABLE_MENTIONS)
        return;
    const size_t cells = run(sql, false, true, false);
    const size_t again = run(sql, false, choose(&choices, 2), choose(&choices, 2));
    /* Which rows a limit keeps is open, unless they are sorted. */
    if (cells != again && cells != SIZE_MAX && again != SIZE_MAX && !strcasestr(sql, "limit"))
        abort();
}
