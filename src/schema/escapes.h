/* The host's work on the escapes of values/escape_codes.h. */
#ifndef CSVJET_SCHEMA_ESCAPES_H
#define CSVJET_SCHEMA_ESCAPES_H

#include "schema/input.h"
#include "values/escape_codes.h"

/* Takes what follows a backslash off `rest`, which is not empty, and returns the byte it means. */
uint8_t csvjet_take_escape_code(uint32_t database, struct cursor *rest);

/* Whether hints_at_dump holds of some backslash from position `start` of the text up to `end`. */
bool csvjet_has_dump_escapes(const struct dialect *dialect, struct cursor text, size_t start,
                             size_t end);

/* The notice for an input that has such escapes. */
void csvjet_note_dump(struct notices *notices, const struct input *input);

#endif
