/* The values that only PostgreSQL spells so: bytea, and dates beyond the usual ones. */
#ifndef CSVJET_VALUES_POSTGRES_H
#define CSVJET_VALUES_POSTGRES_H

#include "values/temporal.h"

enum {
    BYTEA_PREFIX = 2, /* \x */
    /* The calendar repeats after an era. */
    YEARS_AN_ERA = 400,
    DAYS_AN_ERA = 146097,
    LAST_MICROSECOND_YEAR = 294246 /* the last that 64 bits of microseconds cover in full */
};

static inline bool starts_as_bytea(struct cursor text)
{
    return take(&text, '\\') && take(&text, 'x');
}

/* \x, and two hex digits for each byte. */
static inline bool is_bytea(struct cursor text)
{
    if (!starts_as_bytea(text) || (text.end - text.at) % 2)
        return false;
    for (text.at += BYTEA_PREFIX; text.at < text.end && hex_digit(*text.at) != NO_HEX_DIGIT;)
        text.at++;
    return text.at == text.end;
}

/* Y-MM-DD, with 4 to 6 digits of year. There is no year 0, so 1 BC comes just before 1 AD. */
static inline bool take_distant_date(struct cursor *text, bool is_bc, struct moment *moment)
{
    uint32_t year, month, day;
    if (take_unsigned(text, 6, &year) < 4 || !take(text, '-') ||
        take_unsigned(text, 2, &month) != 2 || !take(text, '-') ||
        take_unsigned(text, 2, &day) != 2 || !year || year > (is_bc ? 9999 : LAST_MICROSECOND_YEAR))
        return false;
    /* Whole eras are added, so that the year is positive, and then taken off as days. */
    const int32_t eras = is_bc ? 26 : 0;
    year = is_bc ? (uint32_t)eras * YEARS_AN_ERA + 1 - year : year;
    if (!is_valid_date(year, month, day))
        return false;
    moment->days = days_since_epoch(year, month, day) - eras * DAYS_AN_ERA;
    return true;
}

/* Before time zones, offsets had seconds, as in +05:53:28. */
static inline bool take_zone_with_seconds(struct cursor *text, struct moment *moment)
{
    const bool is_west = peek(text) == '-';
    GLOBAL const uint8_t *start = text->at;
    uint32_t seconds = 0;
    if (!take_zone(text, moment) ||
        (text->at - start == 6 && take(text, ':') && take_unsigned(text, 2, &seconds) != 2))
        return false;
    moment->seconds += is_west ? (int32_t)seconds : -(int32_t)seconds;
    return seconds < 60;
}

/* Like read_date, for the spellings that it refuses. Infinity is the type's greatest value, and
 * minus infinity the negative of that. Neither has a zone, nor lacks one. */
static inline uint32_t read_postgres_date(struct cursor text, struct type type, uint64_t *value)
{
    struct cursor word = text;
    const bool is_past = take(&word, '-');
    /* A float's Infinity has a capital. */
    if (peek(&word) == 'i' && take_word(&word, "infinity", 8) && word.at == word.end) {
        const uint64_t greatest = type.id == TYPE_DATE ? INFINITE_DAYS : INFINITE_MICROSECONDS;
        *value = is_past ? 0 - greatest : greatest;
        return SAW_DISTANT_DATE;
    }
    const bool is_bc =
        text.end - text.at > 3 && text.end[-3] == ' ' && text.end[-2] == 'B' && text.end[-1] == 'C';
    text.end -= is_bc ? 3 : 0;
    struct moment moment;
    clear_moment(&moment);
    if (!take_distant_date(&text, is_bc, &moment))
        return NOT_DATE;
    if ((take(&text, ' ') || take(&text, 'T')) &&
        (!take_clock(&text, &moment) ||
         (text.at != text.end && !take_zone_with_seconds(&text, &moment))))
        return NOT_DATE;
    return text.at == text.end ? store_moment(&moment, type, value) : NOT_DATE;
}

#endif
