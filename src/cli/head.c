#include "cli/load.h"
#include "cli/show.h"
#include "cli/table.h"

static enum status run(struct request *request)
{
    struct command_load load = {0};
    return load_set_default(&load, request, "limit", "10")
               ? load_close(&load)
               : show_rows(request, INT64_MAX, table_print);
}

const struct command command_head = {
    .name = "head",
    .summary = "Show the first rows as an aligned table, with types.",
    .description = "Types are inferred from the first 16 MiB. Long text is cut short with an "
                   "ellipsis, control characters are escaped, and a missing value shows as null.",
    .example = "-n 5 --columns id,price sales.csv",
    .flags = 1 << FLAG_ROWS,
    .reads_input = true,
    .run = run,
};
