/* A database's dump. With the option `dialect` nothing is guessed; without it, the load watches
 * for escapes that it would misread. */
#ifndef CSVJET_DETECT_DUMP_H
#define CSVJET_DETECT_DUMP_H

#include "detect/prefix.h"
#include "schema/input.h"

/* Takes the place of csvjet_detect_dialect. */
int csvjet_adopt_dump(struct input *input, const struct prefix *prefix,
                      const struct settings *settings, csvjet_error *error);

/* Follows csvjet_detect_dialect, and sets MAY_BE_DUMP among the guesses if that is so. */
void csvjet_suspect_dump(struct input *input, const struct prefix *prefix,
                         const struct settings *settings);

#endif
