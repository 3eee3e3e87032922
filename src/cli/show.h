/* A reader's result on standard output, for people to read. */
#ifndef CSVJET_CLI_SHOW_H
#define CSVJET_CLI_SHOW_H

#include "cli/command.h"

/* Returns 0 or an errno value. */
typedef int print_fn(const struct ArrowSchema *schema, const struct ArrowArray *batches,
                     size_t batch_count);

/* Reads what the request names, and prints up to `most_rows` rows; if there are more, it says so.
 */
enum status show_rows(const struct request *request, int64_t most_rows, print_fn *print);

#endif
