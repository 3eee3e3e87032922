/* What the option `dialect` stands for. */
#ifndef CSVJET_OPTIONS_DATABASES_H
#define CSVJET_OPTIONS_DATABASES_H

#include "options/settings.h"

/* Fills in what the other options have left open, and refuses those that the database has no
 * counterpart of. */
int csvjet_follow_database(struct settings *settings, csvjet_error *error);

#endif
