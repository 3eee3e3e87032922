/* The cast from text. Its spellings are SQL's, whatever the input's dialect and options are. */
#include <pthread.h>

#include "query/expr/row_loops.h"
#include "values/cell.h"
#include "values/powers.h"

static struct rules plain_rules = {.point = '.', .thousands_is_given = true};

static void fill_plain_rules(void)
{
    csvjet_fill_powers_of_ten(&plain_rules);
}

static bool read_truth(struct cursor text, int64_t *truth)
{
    static const char *const words[] = {"false", "true", "f", "t", "no", "yes", "n", "y"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        struct cursor rest = text;
        *truth = (int64_t)(i % 2);
        if (take_word(&rest, words[i], (int)strlen(words[i])) && rest.at == rest.end)
            return true;
    }
    *truth = take(&text, '1');
    return (*truth || take(&text, '0')) && text.at == text.end;
}

static bool read_real(const struct number *number, bool is_narrow, double *value)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_plain_rules);
    uint32_t evidence = 0;
    const uint64_t bits = float_bits(&plain_rules, number, is_narrow, &evidence);
    float narrow;
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    memcpy(value, &bits, sizeof bits);
    *value = with_plain_nan(is_narrow ? narrow : *value);
    return !(evidence & SAW_OUT_OF_RANGE) || *value == 0;
}

/* Rounds to `scale` places; a half goes away from zero. */
static bool read_decimal(const struct number *number, uint32_t scale, struct wide *value)
{
    const int64_t kept = whole_digits(number) + scale;
    *value = wide_of(0);
    if (number->kind != NUMBER_FINITE || !number->significand || kept < 0)
        return number->kind == NUMBER_FINITE;
    struct cursor digits = number->digits;
    int digit = 0;
    while (digit == 0)
        digit = next_digit(&digits);
    for (int64_t i = 0; i < kept; i++, digit = next_digit(&digits)) {
        if (!decimal_product(*value, wide_of(10), value))
            return false;
        *value = wrapping_sum(*value, wide_of(MAX(digit, 0)));
    }
    if (add_wides(*value, wide_of(digit >= 5), value))
        return false;
    *value = number->negative ? negated(*value) : *value;
    return true;
}

/* The year comes first, since one value cannot settle an order of day and month. As in SQL, a type
 * without a zone ignores the text's. */
static bool read_moment(struct cursor text, struct type type, int64_t *value)
{
    static const struct column any_order;
    struct moment moment = {0};
    if (!take_date(&text, &any_order, true, &moment) ||
        ((take(&text, 'T') || take(&text, ' ')) && !take_clock(&text, &moment)))
        return false;
    struct moment zoned = moment;
    take(&text, ' ');
    if (text.at != text.end && (!(moment.evidence & SAW_CLOCK) || !take_zone(&text, &zoned)))
        return false;
    moment = type.id == TYPE_TIMESTAMP_TZ ? zoned : moment;
    *value = type.id == TYPE_DATE ? moment.days : (int64_t)moment_ticks(&moment, type.modifiers);
    const int64_t seconds = (int64_t)moment.days * SECONDS_A_DAY + moment.seconds;
    /* Nanoseconds that have wrapped are centuries from the seconds. */
    return text.at == text.end &&
           (!(type.modifiers & IN_NANOSECONDS) || (uint64_t)(*value / 1000000000 - seconds) <= 1);
}

static bool is_white_space(uint32_t byte)
{
    return byte == ' ' || byte - '\t' <= '\r' - '\t';
}

uint8_t csvjet_read_text(struct cursor text, struct type type, void *value)
{
    struct number number;
    while (text.at < text.end && is_white_space(*text.at))
        text.at++;
    while (text.at < text.end && is_white_space(text.end[-1]))
        text.end--;
    switch (family_of(type.id)) {
    case NOT_BOOL:
        return overflow_if(!read_truth(text, value));
    case NOT_TIME:
        return overflow_if(read_time(text, type, value) & NOT_TIME);
    case NOT_DATE:
        return overflow_if(!read_moment(text, type, value));
    default:
        return overflow_if(scan_number(&plain_rules, text, false, &number) & NOT_NUMBER ||
                           !(is_float_type(type.id)
                                 ? read_real(&number, type.id == TYPE_FLOAT32, value)
                                 : read_decimal(&number, type.scale, value)));
    }
}
