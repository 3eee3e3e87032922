/* The library's side of the comparison. */
#ifndef DIFFERENTIAL_PRODUCT_H
#define DIFFERENTIAL_PRODUCT_H

#include "feed.h"
#include "scenario.h"

/* product.c: one load through the public interface. */

enum delivery {
    AS_TABLE,
    AS_BATCHES,
    AS_DEVICE_STREAM
};

struct route {
    struct supply supply;
    enum delivery delivery;
};

struct outcome product_load(csvjet_context *context, struct slice input, struct settings settings,
                            struct route route);

/* arrow.c: Arrow structs as a table. Each call releases its argument, and returns how that
 * breaks Arrow's layout, or NULL. */

const char *take_schema(struct table *table, struct ArrowSchema *schema);
const char *take_batch(struct table *table, struct ArrowArray *batch);
const char *take_stream(struct table *table, struct ArrowArrayStream *stream);
const char *take_device_batch(struct table *table, struct ArrowDeviceArray *batch);
const char *take_device_stream(struct table *table, struct ArrowDeviceArrayStream *stream);
/* What they return for a stream that reports an error. */
extern const char stream_failed[];
/* Reads a reader's device stream to its end, and returns the library's code. */
int take_from_device(csvjet_reader *reader, struct table *table, const char **malformed,
                     csvjet_error *error);

/* compare.c: the first difference in words, or NULL. */
const char *first_difference(const struct outcome *expected, const struct outcome *actual);

#endif
