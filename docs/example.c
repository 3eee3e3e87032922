/* Loads a file, then prints its notices, column names and row count.
 *
 *   cc example.c $(pkg-config --cflags --libs csvjet) -o example
 *   ./example sample.csv */
#include <inttypes.h>
#include <stdio.h>

#include <csvjet.h>

static int describe(struct ArrowArrayStream *table)
{
    struct ArrowSchema schema;
    if (table->get_schema(table, &schema) != 0)
        return 1;
    for (int64_t i = 0; i < schema.n_children; i++)
        printf("column %s\n", schema.children[i]->name);
    schema.release(&schema);

    int64_t rows = 0;
    for (;;) {
        struct ArrowArray batch;
        if (table->get_next(table, &batch) != 0)
            return 1;
        if (!batch.release)
            break;
        rows += batch.length; /* the values are in batch.children[i]->buffers */
        batch.release(&batch);
    }
    printf("%" PRId64 " rows\n", rows);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: example FILE\n", stderr);
        return 2;
    }

    struct ArrowArrayStream table;
    csvjet_report *report;
    csvjet_error error;
    if (csvjet_read_table(&table, &report, argv[1], NULL, &error) != 0) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    const char *notice;
    for (size_t i = 0; (notice = csvjet_report_notice(report, i)); i++)
        fprintf(stderr, "%s\n", notice);
    csvjet_report_free(report);

    int status = describe(&table);
    if (status != 0)
        fprintf(stderr, "%s\n", table.get_last_error(&table));
    table.release(&table);
    return status;
}
