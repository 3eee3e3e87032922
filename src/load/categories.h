/* Turns the `category` columns of a result from text into codes. Until here they are text like any
 * other, so parsers, queries, sorts and writers need know nothing of them.
 *
 * Codes are in order of first appearance, which only the calling thread knows. So the work is in
 * three steps, of which the one in file order sees each new text once, and no rows:
 *
 *     look up    on a lane: rows whose texts have codes already get them; the others are listed
 *     number     in order: the texts of the listed rows get their codes
 *     complete   on any thread: the listed rows get those codes, and the column its dictionary
 *
 * Only `number` adds to a dictionary, so rows that are never committed leave no trace. */
#ifndef CSVJET_LOAD_CATEGORIES_H
#define CSVJET_LOAD_CATEGORIES_H

#include <pthread.h>

#include "device/cuda/cuda.h"
#include "device/opencl/labels.h"
#include "schema/schema.h"

struct category_column {
    size_t position; /* in a batch */
    const char *name;
    struct dictionary dictionary; /* the calling thread's */
    pthread_mutex_t lock;
    struct dictionary published; /* the latest snapshot of it, for the lanes; under `lock` */
    struct device_dictionary *on_device;
};

/* Starts as {0}. */
struct categories {
    struct category_column *columns;
    size_t count;
    struct worker *worker; /* the calling thread's, for batches on a device; NULL until needed */
    struct cuda_dictionaries *in_cuda;
};

/* Forgets all codes, and takes the schema's category columns. No lane may be running, and the
 * schema must last until the last batch has been numbered. */
int csvjet_categories_start(struct categories *categories, const struct schema *schema,
                            csvjet_error *error);
void csvjet_categories_free(struct categories *categories);

/* The three steps, for a batch on the host. It may be shortened after the first, and released after
 * any. `number` takes the first step too if nothing has. A batch's dictionaries have all the texts
 * that have been numbered when it is completed, which no call of `number` may overlap. */
int csvjet_categories_look_up(struct categories *categories, struct ArrowArray *batch,
                              csvjet_error *error);
int csvjet_categories_number(struct categories *categories, struct ArrowArray *batch,
                             csvjet_error *error);
void csvjet_categories_complete(const struct categories *categories, struct ArrowArray *batch);

/* device_categories.c: the same for a batch on a device, where the second call does the last two
 * steps. It leaves the columns as bare codes, until one of the calls below gives a batch for
 * OpenCL, or a table for CUDA, the dictionaries as they then are. */
int csvjet_categories_look_up_on_device(struct categories *categories, struct worker *worker,
                                        struct ArrowArray *batch, csvjet_error *error);
int csvjet_categories_number_on_device(struct categories *categories, struct ArrowArray *batch,
                                       csvjet_error *error);
int csvjet_categories_attach_opencl(struct categories *categories, struct ArrowArray *batch,
                                    csvjet_error *error);
int csvjet_categories_attach_cuda(struct categories *categories, struct bridge bridge,
                                  struct ArrowArray *table, csvjet_error *error);

#endif
