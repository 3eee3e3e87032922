/* The process's one output file, which appears whole or not at all: it is written under a
 * temporary name beside its target, then renamed. Devices and FIFOs, which cannot be
 * replaced, are written directly. Calls return 0 or an errno value. */
#ifndef CSVJET_SINKS_OUTPUT_H
#define CSVJET_SINKS_OUTPUT_H

#include <limits.h>

struct output {
    int fd;
    char target[PATH_MAX]; /* where the temporary file goes; empty if there is none */
};

/* A NULL `path` means standard output. After a failure there is nothing to discard. */
int output_open(struct output *output, const char *path);

/* One of these two ends an open output. A failed commit discards it. */
int output_commit(struct output *output);
void output_discard(struct output *output);

/* Removes the temporary file, if there is one. Safe in a signal handler. */
void output_remove_temporary(void);

#endif
