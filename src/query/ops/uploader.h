/* A consumer that moves a query's result to an OpenCL device, unless it is there already, and
 * passes it on from there. */
#ifndef CSVJET_QUERY_OPS_UPLOADER_H
#define CSVJET_QUERY_OPS_UPLOADER_H

#include "load/consumer.h"
#include "load/run.h"

struct uploader {
    struct consumer consumer;
    struct run *run;
    struct parse_plan plan; /* only its table is set */
    const struct type *types;
    struct worker *worker; /* NULL until the first batch */
};

/* `types` are those of the schema's columns. Both must outlive the uploader. */
void csvjet_uploader_init(struct uploader *uploader, struct run *run, const struct schema *schema,
                          const struct type *types);
void csvjet_uploader_free(struct uploader *uploader);

#endif
