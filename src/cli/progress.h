/* A status line on standard error, for long work on a terminal. */
#ifndef CSVJET_CLI_PROGRESS_H
#define CSVJET_CLI_PROGRESS_H

#include "csvjet.h"

/* Does nothing unless standard error is a terminal. */
void progress_enable(csvjet_options *options);

/* Erases the line, if it is showing. */
void progress_clear(void);

double monotonic_seconds(void);

#endif
