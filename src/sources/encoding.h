/* Telling encodings apart, and the one conversion that needs no iconv. */
#ifndef CSVJET_SOURCES_ENCODING_H
#define CSVJET_SOURCES_ENCODING_H

#include "base/text.h"

#define UTF8 "utf-8"
#define WINDOWS_1252 "windows-1252"

/* The encoding that a byte-order mark at `bytes` stands for, or NULL. */
const char *csvjet_encoding_of_mark(const uint8_t *bytes, size_t size);

/* One spelling for the encodings that csvjet treats specially; any other name as it is. */
const char *csvjet_encoding_name(const char *name);

/* UTF8 or WINDOWS_1252, going by the first run of non-ASCII bytes. NULL if there is none, or if
 * `more_follows` and the run reaches the end. */
const char *csvjet_encoding_of_text(const uint8_t *text, size_t size, bool more_follows);

enum {
    WINDOWS_1252_GROWTH = 3 /* the most bytes of UTF-8 for one byte */
};

/* Returns the bytes written. */
size_t csvjet_windows_1252_to_utf8(uint8_t *out, const uint8_t *text, size_t size);

#endif
