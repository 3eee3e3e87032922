#ifndef CSVJET_QUERY_COPY_TEXT_H
#define CSVJET_QUERY_COPY_TEXT_H

#include <stdint.h>
#include <string.h>

/* Reads and writes exactly `size` bytes. For short text a call costs more than the copy, which two
 * moves that overlap can make. */
static inline void copy_text(uint8_t *to, const uint8_t *from, size_t size)
{
    if (size > 16) {
        memcpy(to, from, size);
    } else if (size >= 8) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        memcpy(to, from, 4);
        memcpy(to + size - 4, from + size - 4, 4);
    } else if (size) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
}

#endif
