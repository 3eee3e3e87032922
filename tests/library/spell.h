/* Tables as text, the form in which the tests state what they expect:
 *
 *   id:int64|note:string      names and types
 *   1|two<0a>lines            control bytes, a bar, and all non-ASCII binary bytes are in hex
 *   2|~ x500                  ~ is null; x500 stands for that many equal rows */
#ifndef LIBRARY_SPELL_H
#define LIBRARY_SPELL_H

#include "fixture.h"

/* The heading, then each row after a line break. */
const char *spell_table(const struct table *table);
/* Reads and releases the stream. */
const char *spell_stream(struct ArrowArrayStream *stream);
const char *spell_cell(struct slice cell, const char *format);

#endif
