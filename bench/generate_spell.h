/* Spells values for the generator, several times faster than printf.
 *
 * Each function writes at `out` and returns the end of what it wrote. The caller provides room. */
#ifndef GENERATE_SPELL_H
#define GENERATE_SPELL_H

#include <stdint.h>
#include <string.h>

enum {
    SECONDS_PER_DAY = 86400
};

/* Fixed in size, so that copying one needs no call and no branch on its length. */
struct phrase {
    char text[23];
    uint8_t length;
};

/* clang-format off */
#define PHRASE(literal) {literal, sizeof(literal) - 1}
/* clang-format on */

static inline char *put_phrase(char *out, const struct phrase *phrase)
{
    memcpy(out, phrase, sizeof *phrase);
    return out + phrase->length;
}

static inline char *put_char(char *out, char byte)
{
    *out = byte;
    return out + 1;
}

/* Exactly `width` digits, with leading zeros. */
static inline char *put_digits(char *out, uint32_t value, int width)
{
    for (int place = width - 1; place >= 0; place--, value /= 10)
        out[place] = (char)('0' + value % 10);
    return out + width;
}

static inline char *put_integer(char *out, uint32_t value)
{
    int width = 1;
    for (uint64_t limit = 10; value >= limit; limit *= 10)
        width++;
    return put_digits(out, value, width);
}

/* Always two decimal places: 6.50. */
static inline char *put_hundredths(char *out, uint32_t hundredths)
{
    out = put_char(put_integer(out, hundredths / 100), '.');
    return put_digits(out, hundredths % 100, 2);
}

/* YYYY-MM-DD for a count of days since 1970, up to the year 2099. */
char *put_date(char *out, uint32_t day);

/* YYYY-MM-DD HH:MM:SS for a count of seconds since 1970. */
char *put_timestamp(char *out, uint32_t second);

#endif
