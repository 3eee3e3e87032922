/* A chain's join tables and key filters, as one buffer on the device, which all its lanes read. */
#ifndef CSVJET_QUERY_OPENCL_TABLES_H
#define CSVJET_QUERY_OPENCL_TABLES_H

#include "device/opencl/gpu.h"
#include "query/opencl/chain.h"

/* The parser needs most of the device's memory, and an input may have several pipelines. */
static inline uint64_t room_for_tables(const struct gpu *gpu)
{
    return MIN(gpu->largest_buffer / 8 * 7, gpu->memory_size / 8);
}

/* The bytes that each takes there. `step` probes the table. */
uint64_t csvjet_table_size(const struct query_step *step, const struct join_table *table);
uint64_t csvjet_filter_size(const struct key_filter *filter);

/* Makes the buffer, and waits for the copy. It is NULL if the chain needs none, and after a
 * failure, which the worker has noted. */
struct loan *csvjet_upload_tables(struct gpu_worker *worker, const struct device_chain *chain);

/* A lane has a byte for each row of the tables whose matched rows count. This is where those of a
 * step's table start, or for `chain->step_count`, how many there are. */
uint64_t csvjet_findings_before(const struct device_chain *chain, size_t step);

/* Adds a lane's bytes to the host's tables. Lanes may do so in parallel. */
void csvjet_add_findings(const struct device_chain *chain, const uint8_t *findings);

#endif
