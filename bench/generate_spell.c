/* The generator's calendar. */
#include "generate_spell.h"

char *put_date(char *out, uint32_t day)
{
    /* Years that start in March put the leap day last, and their months repeat every 153 days. */
    enum {
        MARCH_1968_TO_1970 = 671,
        DAYS_IN_FOUR_YEARS = 1461
    };
    uint32_t quarter_days = 4 * (day + MARCH_1968_TO_1970) + 3;
    uint32_t day_of_year = quarter_days % DAYS_IN_FOUR_YEARS / 4;
    uint32_t months_from_march = (5 * day_of_year + 2) / 153;
    uint32_t year = 1968 + quarter_days / DAYS_IN_FOUR_YEARS + (months_from_march >= 10);

    out = put_char(put_digits(out, year, 4), '-');
    out = put_char(put_digits(out, (months_from_march + 2) % 12 + 1, 2), '-');
    return put_digits(out, day_of_year - (153 * months_from_march + 2) / 5 + 1, 2);
}

char *put_timestamp(char *out, uint32_t second)
{
    out = put_char(put_date(out, second / SECONDS_PER_DAY), ' ');
    out = put_char(put_digits(out, second / 3600 % 24, 2), ':');
    out = put_char(put_digits(out, second / 60 % 60, 2), ':');
    return put_digits(out, second % 60, 2);
}
