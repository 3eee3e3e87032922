/* The device's part in making codes for the category columns of a batch that stays on it: see
 * cl/labels.cl. */
#ifndef CSVJET_DEVICE_OPENCL_LABELS_H
#define CSVJET_DEVICE_OPENCL_LABELS_H

#include "arrow/dictionary.h"
#include "device/device.h"

/* The distinct texts of one column, in order of first appearance. The arrays have an element for
 * each, and last as long as the batch. */
struct labelled_column {
    size_t position; /* in the batch; set by the caller */
    struct text_rows texts;
    const uint32_t *first_rows, *labels;
    int32_t *codes; /* for the caller to fill in */
};

/* Replaces the text of these columns by labels. After a failure the batch can only be released. */
int csvjet_opencl_label(struct worker *worker, struct ArrowArray *batch,
                        struct labelled_column *columns, size_t count, csvjet_error *error);

/* Replaces the labels by their codes. The worker may be another of the same device. */
int csvjet_opencl_replace_labels(struct worker *worker, struct ArrowArray *batch,
                                 const struct labelled_column *columns, size_t count,
                                 csvjet_error *error);

/* A worker for those two, on the device that holds the batch. */
int csvjet_opencl_worker_beside(const struct ArrowArray *batch, struct worker **worker,
                                csvjet_error *error);

/* A copy of a growing dictionary on a device, for the batches of a stream. */
struct device_dictionary;

/* Brings `*copy`, which starts as NULL, up to date, and gives it to a column of a batch that has
 * not been published yet. Only the new texts are uploaded, unless the copy has to move. */
int csvjet_opencl_attach_dictionary(struct device_dictionary **copy,
                                    const struct dictionary *dictionary, struct ArrowArray *column,
                                    csvjet_error *error);
void csvjet_device_dictionary_free(struct device_dictionary *copy); /* NULL is ignored */

#endif
