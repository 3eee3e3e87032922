/* Untrusted bytes, one character at a time, in a form that cannot drive a terminal. */
#ifndef CSVJET_CLI_GLYPH_H
#define CSVJET_CLI_GLYPH_H

#include <stddef.h>
#include <stdio.h>

struct glyph {
    char text[8];    /* the character itself, or an escape such as \n, \x1b or \u202e */
    size_t consumed; /* bytes of input */
    int width;       /* terminal columns */
};

/* The first character, or invalid byte, of `size` > 0 bytes of UTF-8. */
struct glyph glyph_next(const char *bytes, size_t size);

struct glyph glyph_of_byte(unsigned char byte);

void print_escaped(FILE *stream, const char *bytes, size_t size);

#endif
