/* A whole table in CUDA's memory. */
#ifndef CSVJET_API_CUDA_TABLE_H
#define CSVJET_API_CUDA_TABLE_H

#include "api/collector.h"
#include "device/cuda/cuda.h"
#include "load/run.h"

/* The state of a call to csvjet_reader_cuda_table. */
struct cuda_request {
    struct bridge bridge;
    struct run *run;
    struct categories *categories;
    uint64_t limit;
    struct ArrowSchema *schema;
    struct ArrowDeviceArray *table;
    bool is_complete;
    /* The run's progress at the latest batch, and before the first batch of the latest builder. */
    uint64_t progress, builder_start;
};

/* Makes the reader's batches go to that device alone. */
int csvjet_aim_at_cuda(csvjet_reader *reader, int device, struct bridge *bridge,
                       csvjet_error *error);

/* Makes the collector keep builders of whole columns instead of batches. */
void csvjet_collect_for_cuda(struct collector *collector, struct cuda_request *request);

/* Makes the request's results from the loaded table's builders. */
int csvjet_complete_cuda_table(struct cuda_request *request, struct ArrowArrayStream *builders,
                               csvjet_error *error);

#endif
