/* Dates, times and timestamps. */
#ifndef CSVJET_VALUES_TEMPORAL_H
#define CSVJET_VALUES_TEMPORAL_H

#include "values/named_dates.h"
#include "values/strptime.h"

/* A space, or the no-break or narrow one (U+00A0, U+202F) that locales put before AM and PM. */
static inline void skip_any_space(struct cursor *text)
{
    struct cursor rest = *text;
    if (take(&rest, 0xc2)   ? take(&rest, 0xa0)
        : take(&rest, 0xe2) ? take(&rest, 0x80) && take(&rest, 0xaf)
                            : take(&rest, ' '))
        text->at = rest.at;
}

/* H:MM[:SS[.f]][ AM] */
static inline bool take_clock(struct cursor *text, struct moment *moment)
{
    uint32_t hour, minute, second = 0;
    if (!take_unsigned(text, 2, &hour) || !take(text, ':') || take_unsigned(text, 2, &minute) != 2)
        return false;
    if (take(text, ':')) {
        if (take_unsigned(text, 2, &second) != 2)
            return false;
        if (take(text, '.') && !take_fraction(text, moment))
            return false;
    }
    struct cursor rest = *text;
    uint32_t half_day_hours = 0;
    skip_any_space(&rest);
    if (rest.at != rest.end && take_half_day(&rest, &half_day_hours)) {
        if (hour - 1 >= 12)
            return false;
        hour = hour % 12 + half_day_hours;
        text->at = rest.at;
    }
    return add_clock(moment, hour, minute, second);
}

/* Unless the column has an order of day and month, a date that fits both DOES_NOT_FIT. */
static inline bool take_date(struct cursor *text, GLOBAL const struct column *column,
                             bool year_first_only, struct moment *moment)
{
    uint32_t modifiers = column->type.modifiers, first, middle, last;
    int first_size = take_unsigned(text, 4, &first);
    uint32_t joint = peek(text);
    if (joint != '-' && joint != '/' && joint != '.')
        return false;
    text->at++;
    if (!take_unsigned(text, 2, &middle) || !take(text, joint))
        return false;
    int last_size = take_unsigned(text, 4, &last);

    uint32_t year = first, month = middle, day = last;
    if (first_size == 4) {
        if (joint == '.' || last_size > 2 || !is_valid_date(year, month, day))
            return false;
    } else {
        if (year_first_only || first_size > 2 || last_size != 4)
            return false;
        year = last;
        bool day_first = is_valid_date(year, middle, first);
        bool month_first = joint != '.' && is_valid_date(year, first, middle);
        if (!day_first && !month_first)
            return false;
        moment->evidence |= joint == '/' ? SAW_SLASHES : joint == '-' ? SAW_DASHES : 0;
        moment->evidence |= (day_first ? 0 : NOT_DAY_FIRST) | (month_first ? 0 : NOT_MONTH_FIRST);
        if (day_first && month_first && !(modifiers & ANY_ORDER))
            moment->evidence |= DOES_NOT_FIT;
        /* In these two years the order decides the range, and evidence may not depend on it. */
        if (day_first && month_first && !column->declared && (year == 1677 || year == 2262))
            moment->evidence |= SAW_DISTANT_DATE;
        if (month_first && (!day_first || (modifiers & MONTH_FIRST))) {
            month = first;
            day = middle;
        } else {
            day = first;
        }
    }
    moment->days = days_since_epoch(year, month, day);
    return true;
}

static inline void clear_moment(struct moment *moment)
{
    moment->days = 0;
    moment->seconds = 0;
    moment->nanoseconds = 0;
    moment->evidence = 0;
}

/* Such a format reads 2024-02-03 as 2 March, so 2024-02-28 beside it must not pass as ISO. */
static inline bool has_day_after_year(GLOBAL const uint8_t *format)
{
    return format[0] == '%' && format[1] == 'Y' && (format[2] == '-' || format[2] == '/') &&
           format[3] == '%' && format[4] == 'd' && format[5] == format[2] && format[6] == '%' &&
           format[7] == 'm';
}

static inline bool scan_timestamp(GLOBAL const struct rules *rules, struct cursor text,
                                  GLOBAL const struct column *column, struct moment *moment)
{
    bool has_format = false, contradicts_iso = false;
    for (int i = 0; i < 2; i++) {
        if (!rules->formats[i][0])
            continue;
        has_format = true;
        clear_moment(moment);
        if (scan_formatted(rules->formats[i], text, moment))
            return true;
        contradicts_iso |= has_day_after_year(rules->formats[i]);
    }
    clear_moment(moment);
    const struct cursor whole = text;
    if (contradicts_iso || !take_date(&text, column, has_format, moment)) {
        text = whole;
        if (!take_named_date(&text, moment))
            return false;
    }
    if (take(&text, ',') && peek(&text) != ' ')
        return false;
    if (take(&text, 'T') || take(&text, ' ')) {
        if (!take_clock(&text, moment))
            return false;
        take(&text, ' ');
        if (text.at != text.end && !take_zone(&text, moment))
            return false;
    }
    return text.at == text.end;
}

/* Unsigned, so that a distant date wraps where it would overflow. */
static inline uint64_t moment_ticks(const struct moment *moment, uint32_t modifiers)
{
    uint64_t seconds = (uint64_t)((int64_t)moment->days * SECONDS_A_DAY + moment->seconds);
    return modifiers & IN_NANOSECONDS ? seconds * 1000000000 + moment->nanoseconds
                                      : seconds * 1000000 + moment->nanoseconds / 1000;
}

/* Each returns the value's evidence, and stores it as `type` would hold it. */

static inline uint32_t read_time(struct cursor text, struct type type, uint64_t *value)
{
    struct moment moment;
    clear_moment(&moment);
    if (!take_clock(&text, &moment) || text.at != text.end)
        return NOT_TIME;
    *value = moment_ticks(&moment, type.modifiers);
    return moment.evidence & SAW_NANOSECONDS;
}

static inline uint32_t store_moment(const struct moment *moment, struct type type, uint64_t *value)
{
    *value = type.id == TYPE_DATE ? (uint64_t)(int64_t)moment->days
                                  : moment_ticks(moment, type.modifiers);

    /* 2^63 ns is 9223372036.854775808 s. */
    const int64_t reach = 9223372036L;
    const int64_t seconds = (int64_t)moment->days * SECONDS_A_DAY + moment->seconds;
    const bool is_distant = seconds + (moment->nanoseconds > 854775807) > reach ||
                            seconds + (moment->nanoseconds >= 145224192) < -reach;
    return moment->evidence | (is_distant ? SAW_DISTANT_DATE : 0) |
           (moment->evidence & SAW_ZONE ? 0 : SAW_NO_ZONE);
}

static inline uint32_t read_date(GLOBAL const struct rules *rules, struct cursor text,
                                 GLOBAL const struct column *column, uint64_t *value)
{
    struct moment moment;
    return scan_timestamp(rules, text, column, &moment) ? store_moment(&moment, column->type, value)
                                                        : NOT_DATE;
}

#endif
