/* Text that looks to a parser like people's writing. */
#ifndef GENERATE_PROSE_H
#define GENERATE_PROSE_H

#include "generate_random.h"

/* Writes a little over `length` bytes of UTF-8 for the inside of a quoted field, and returns the
 * end. It holds commas, line breaks, non-ASCII words, and quotes, each after an `escape`. */
char *put_prose(char *out, struct rng *rng, uint32_t length, char escape);

#endif
