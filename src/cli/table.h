/* Prints batches as an aligned table, under their names and types. */
#ifndef CSVJET_CLI_TABLE_H
#define CSVJET_CLI_TABLE_H

#include "csvjet.h"

/* Returns 0 or an errno value. */
int table_print(const struct ArrowSchema *schema, const struct ArrowArray *batches,
                size_t batch_count);

#endif
