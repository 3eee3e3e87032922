#include "cli/show.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/load.h"
#include "cli/message.h"
#include "cli/progress.h"

/* Column widths depend on every row, so the batches are kept until the last has come. */
struct batches {
    struct ArrowArray *items;
    size_t count, capacity;
    int64_t rows;
};

/* Stops once there are more than `most_rows`. Returns false if memory ran out. A failed read is
 * left in `load`. */
static bool read_batches(struct batches *batches, struct command_load *load, int64_t most_rows)
{
    for (; batches->rows <= most_rows; batches->count++) {
        if (batches->count == batches->capacity) {
            batches->capacity = 2 * batches->capacity + 4;
            struct ArrowArray *items = realloc(batches->items, batches->capacity * sizeof *items);
            if (!items)
                return false;
            batches->items = items;
        }
        struct ArrowArray *batch = &batches->items[batches->count];
        if (csvjet_reader_next(load->reader, batch, &load->error) || !batch->release)
            return true;
        batches->rows += batch->length;
        if (batches->rows > most_rows)
            batch->length -= batches->rows - most_rows;
    }
    return true;
}

enum status show_rows(const struct request *request, int64_t most_rows, print_fn *print)
{
    struct command_load load = {0};
    struct ArrowSchema schema;

    progress_enable(request->options);
    if (load_open(&load, request) || csvjet_reader_schema(load.reader, &schema, &load.error))
        return load_close(&load);

    struct batches batches = {0};
    bool fitted = read_batches(&batches, &load, most_rows);
    if (fitted && !load.error.code)
        load_say_counts(&load, request);
    enum status status = load_close(&load);
    if (!fitted)
        status = out_of_memory();

    int error = status == STATUS_OK ? print(&schema, batches.items, batches.count) : 0;
    if (status == STATUS_OK && batches.rows > most_rows && fflush(stdout) == 0)
        say("these are the first %" PRId64 " rows; -o, --to or a pipe gets them all", most_rows);
    for (size_t i = 0; i < batches.count; i++)
        batches.items[i].release(&batches.items[i]);
    free(batches.items);
    schema.release(&schema);
    return error ? output_error(error) : status;
}
