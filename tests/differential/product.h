/* The library's side of the comparison. */
#ifndef DIFFERENTIAL_PRODUCT_H
#define DIFFERENTIAL_PRODUCT_H

#include "scenario.h"

#include <csvjet.h>

/* product.c: one load through the public interface. */

enum source {
    SOURCE_MEMORY,
    SOURCE_PIPE,
    SOURCE_FILE
};

struct route {
    enum source source;
    bool batch_by_batch; /* csvjet_reader_next, not csvjet_reader_table */
    size_t write_size;   /* of each write to a pipe or file */
};

struct outcome product_load(csvjet_context *context, struct slice input, struct settings settings,
                            struct route route);
const char *temporary_folder(void);

/* arrow.c: Arrow structs as a table. Each call releases its argument, and returns how that
 * breaks Arrow's layout, or NULL. */

const char *take_schema(struct table *table, struct ArrowSchema *schema);
const char *take_batch(struct table *table, struct ArrowArray *batch);
const char *take_stream(struct table *table, struct ArrowArrayStream *stream);

/* compare.c: the first difference in words, or NULL. */
const char *first_difference(const struct outcome *expected, const struct outcome *actual);

#endif
