/* UTF-8 validation, a character at a time. */
#ifndef CSVJET_VALUES_UTF8_H
#define CSVJET_VALUES_UTF8_H

#include "values/portable.h"

static inline bool is_continuation(uint32_t byte)
{
    return (byte & 0xc0) == 0x80;
}

/* The size of the character that `text` starts with, or 0 if it is malformed. */
static inline uint32_t character_size(struct cursor text)
{
    uint32_t lead = *text.at;
    if (lead < 0x80)
        return 1;
    uint32_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead < 0xc2 || lead > 0xf4 || text.end - text.at < (int64_t)size)
        return 0;
    /* These bounds exclude overlong forms, surrogates, and anything past U+10FFFF. */
    uint32_t least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    uint32_t most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (text.at[1] < least || text.at[1] > most)
        return 0;
    for (uint32_t i = 2; i < size; i++)
        if (!is_continuation(text.at[i]))
            return 0;
    return size;
}

static inline bool is_valid_utf8(struct cursor text)
{
    while (text.at < text.end) {
        uint32_t size = character_size(text);
        if (!size)
            return false;
        text.at += size;
    }
    return true;
}

static inline uint32_t count_characters(struct cursor text)
{
    uint32_t count = 0;
    for (; text.at < text.end; text.at++)
        count += !is_continuation(*text.at);
    return count;
}

#endif
