/* A file that appears whole or not at all. */
#ifndef CSVJET_BASE_OUTPUT_FILE_H
#define CSVJET_BASE_OUTPUT_FILE_H

#include "base/error.h"

/* Appends the next piece of the contents, or nothing at their end. */
typedef int contents_fn(void *state, struct text *out, csvjet_error *error);

/* A device or pipe at `path` is written to instead of replaced. */
int csvjet_write_file(const char *path, contents_fn *contents, void *state, csvjet_error *error);

#endif
