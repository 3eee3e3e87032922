#include "sources/encoding.h"

#include <string.h>

#include "values/utf8.h"

const char *csvjet_encoding_of_mark(const uint8_t *bytes, size_t size)
{
    static const struct {
        const char *mark, *encoding;
        size_t size;
    } marks[] = {
        {"\xef\xbb\xbf", UTF8, 3},
        {"\xff\xfe\0\0", "utf-32le", 4}, /* before UTF-16, whose mark it starts with */
        {"\0\0\xfe\xff", "utf-32be", 4},
        {"\xff\xfe", "utf-16le", 2},
        {"\xfe\xff", "utf-16be", 2},
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (size >= marks[i].size && memcmp(bytes, marks[i].mark, marks[i].size) == 0)
            return marks[i].encoding;
    return NULL;
}

const char *csvjet_encoding_name(const char *name)
{
    static const char *const spellings[][2] = {
        {"utf8", UTF8},           {"utf8sig", UTF8},
        {"cp1252", WINDOWS_1252}, {"windows1252", WINDOWS_1252},
        {"latin1", "iso-8859-1"}, {"utf16", "utf-16"},
        {"utf32", "utf-32"},      {"utf16le", "utf-16le"},
        {"utf16be", "utf-16be"},
    };
    char letters[16];
    size_t size = 0;
    for (const char *at = name; *at && size + 1 < sizeof letters; at++)
        if (*at != '-' && *at != '_')
            letters[size++] = (char)(*at | 0x20);
    letters[size] = '\0';
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strcmp(letters, spellings[i][0]) == 0)
            return spellings[i][1];
    return name;
}

/* The size of the ASCII text at the start. */
static size_t ascii_size(const uint8_t *text, size_t size)
{
    size_t done = 0;
    for (uint64_t words[2]; done + sizeof words <= size; done += sizeof words) {
        memcpy(words, text + done, sizeof words);
        if ((words[0] | words[1]) & 0x8080808080808080)
            break;
    }
    while (done < size && text[done] < 0x80)
        done++;
    return done;
}

const char *csvjet_encoding_of_text(const uint8_t *text, size_t size, bool more_follows)
{
    size_t start = ascii_size(text, size), end = start;
    while (end < size && text[end] >= 0x80)
        end++;
    if (start == size || (end == size && more_follows))
        return NULL;
    return is_valid_utf8((struct cursor){text + start, text + end}) ? UTF8 : WINDOWS_1252;
}

size_t csvjet_windows_1252_to_utf8(uint8_t *out, const uint8_t *text, size_t size)
{
    /* Bytes 0x80 to 0x9f; from 0xa0 on, a byte is its own code point. */
    static const uint16_t code_points[32] = {
        0x20ac, 0x0081, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008d, 0x017d, 0x008f, 0x0090, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0x009d, 0x017e, 0x0178};
    uint8_t *end = out;
    for (size_t done = 0; done < size;) {
        size_t ascii = ascii_size(text + done, size - done);
        memcpy(end, text + done, ascii);
        end += ascii;
        for (done += ascii; done < size && text[done] >= 0x80; done++) {
            uint32_t point = text[done] < 0xa0 ? code_points[text[done] - 0x80] : text[done];
            if (point >= 0x800)
                *end++ = (uint8_t)(0xe0 | point >> 12);
            *end++ = (uint8_t)(point >= 0x800 ? 0x80 | (point >> 6 & 0x3f) : 0xc0 | point >> 6);
            *end++ = (uint8_t)(0x80 | (point & 0x3f));
        }
    }
    return (size_t)(end - out);
}
