#include "reference.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    DAYS_FROM_YEAR_1_TO_1970 = 719162,
    /* Far beyond any exponent that a run of digits in a test could cancel. */
    EXPONENT_CAP = 100000000
};

const char *const month_names[12] = {"January",   "February", "March",    "April",
                                     "May",       "June",     "July",     "August",
                                     "September", "October",  "November", "December"};
const char *const weekday_names[7] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                      "Friday", "Saturday", "Sunday"};

static bool is_word(struct slice text, const char *word)
{
    return text.size == strlen(word) && strncasecmp(text.data, word, text.size) == 0;
}

/* Removes and returns the first byte if it is one of `choices`, else returns 0. */
static char take_one_of(struct slice *rest, const char *choices)
{
    if (!rest->size || !slice_has(slice_of(choices), rest->data[0]))
        return 0;
    rest->size--;
    return *rest->data++;
}

static struct slice take_digits(struct slice *rest)
{
    struct slice digits = {rest->data, 0};
    while (take_one_of(rest, "0123456789"))
        digits.size++;
    return digits;
}

static int small_value(struct slice digits)
{
    int value = 0;
    for (size_t i = 0; i < digits.size && value < EXPONENT_CAP; i++)
        value = value * 10 + (digits.data[i] - '0');
    return value;
}

bool read_number(struct slice text, char mark, struct number *number)
{
    char sign = take_one_of(&text, "+-");
    *number = (struct number){.minus = sign == '-', .plus = sign == '+'};
    number->named = is_word(text, "nan") || is_word(text, "inf") || is_word(text, "infinity");
    if (number->named)
        return true;
    number->whole = take_digits(&text);
    number->has_mark = take_one_of(&text, mark == ',' ? "," : ".");
    number->fraction = take_digits(&text);
    number->has_exponent = take_one_of(&text, "eE");
    if (number->has_exponent) {
        char exponent_sign = take_one_of(&text, "+-");
        int direction = exponent_sign == '-' ? -1 : 1;
        number->has_exponent_sign = exponent_sign;
        struct slice digits = take_digits(&text);
        if (!digits.size)
            return false;
        number->exponent = direction * small_value(digits);
    }
    return text.size == 0 && number->whole.size + number->fraction.size > 0;
}

struct slice without_groups(struct slice text, char mark)
{
    struct slice rest = text;
    struct text plain = {0};
    char sign = take_one_of(&rest, "+-");
    if (sign)
        text_byte(&plain, sign);
    struct slice digits = take_digits(&rest);
    if (digits.size < 1 || digits.size > 3 || digits.data[0] == '0')
        return text;
    text_add(&plain, digits);
    while (take_one_of(&rest, mark == ',' ? "." : ",")) {
        digits = take_digits(&rest);
        if (digits.size != 3)
            return text;
        text_add(&plain, digits);
    }
    text_add(&plain, rest);
    if (take_one_of(&rest, mark == ',' ? "," : ".") && !take_digits(&rest).size)
        return text;
    return rest.size ? text : text_slice(&plain);
}

bool number_is_integer(const struct number *number)
{
    return !number->named && !number->has_mark && !number->has_exponent;
}

/* The number times 10^scale, if that is whole and has at most `precision` digits. */
static bool scale_exactly(const struct number *number, int precision, int scale, __int128 *value)
{
    size_t whole = number->whole.size;
    *value = 0;
    for (size_t i = 0; i < whole + number->fraction.size; i++) {
        __int128 term =
            (i < whole ? number->whole.data[i] : number->fraction.data[i - whole]) - '0';
        int64_t place = (int64_t)whole - 1 - (int64_t)i + number->exponent + scale;
        if (term == 0)
            continue;
        if (place < 0 || place >= precision)
            return false;
        while (place--)
            term *= 10;
        *value += number->minus ? -term : term;
    }
    return !number->named;
}

static struct slice integer_cell(__int128 value, int bits)
{
    const char *bytes = (const char *)&value;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    bytes += sizeof value - (size_t)bits / 8;
#endif
    return slice_copy(bytes, (size_t)bits / 8);
}

static struct slice ranged_cell(__int128 value, int bits, bool is_signed)
{
    __int128 span = (__int128)1 << bits;
    __int128 lowest = is_signed ? -span / 2 : 0;
    return value >= lowest && value < lowest + span ? integer_cell(value, bits) : NULL_CELL;
}

static struct slice float_cell(struct slice text, int bits)
{
    struct text spelled = {0};
    for (size_t i = 0; i < text.size; i++)
        text_byte(&spelled, text.data[i] == ',' ? '.' : text.data[i]);
    if (bits == 32)
        return slice_copy(&(float){strtof(spelled.data, NULL)}, sizeof(float));
    return slice_copy(&(double){strtod(spelled.data, NULL)}, sizeof(double));
}

static struct slice number_cell(struct slice text, struct type type)
{
    struct number number;
    __int128 value;
    if (type.grouped)
        text = without_groups(text, type.comma ? ',' : '.');
    if (!read_number(text, type.comma ? ',' : '.', &number))
        return NULL_CELL;
    if (type.kind == KIND_FLOAT)
        return float_cell(text, type.bits);
    if (type.kind == KIND_DECIMAL)
        return scale_exactly(&number, type.precision, type.scale, &value) ? integer_cell(value, 128)
                                                                          : NULL_CELL;
    if (!number_is_integer(&number) || !scale_exactly(&number, 38, 0, &value))
        return NULL_CELL;
    return ranged_cell(value, type.bits, type.kind == KIND_INT);
}

int days_in_month(int year, int month)
{
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return days[month - 1] + (month == 2 && leap);
}

/* Notes the date as the reading in `order`, if the calendar has it. */
static void try_date(struct moment *moment, unsigned order, struct slice year_digits,
                     struct slice month_digits, struct slice day_digits)
{
    int year = small_value(year_digits), month = small_value(month_digits);
    int day = small_value(day_digits);
    if (year_digits.size != 4 || month_digits.size > 2 || day_digits.size > 2 || year < 1 ||
        month < 1 || month > 12 || day < 1 || day > days_in_month(year, month))
        return;
    int past = year - 1;
    int days = past * 365 + past / 4 - past / 100 + past / 400 + day - 1;
    while (--month)
        days += days_in_month(year, month);
    moment->days[order] = days - DAYS_FROM_YEAR_1_TO_1970;
    moment->orders |= order;
}

bool take_word(struct slice *rest, const char *word)
{
    size_t size = strlen(word);
    if (rest->size < size || strncasecmp(rest->data, word, size) != 0)
        return false;
    *rest = (struct slice){rest->data + size, rest->size - size};
    return true;
}

int take_name(struct slice *rest, const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        if (take_word(rest, names[i]) ||
            (names == month_names && i == 8 && take_word(rest, "Sept")) ||
            take_word(rest, formatted("%.3s", names[i])))
            return i + 1;
    return 0;
}

static void take_joint(struct slice *rest)
{
    if (take_one_of(rest, "-/"))
        return;
    for (const char *mark = "., "; *mark; mark++)
        take_one_of(rest, formatted("%c", *mark));
}

/* `parts` has a letter for each part in turn: w for the weekday, and d, m and y. */
static bool take_named_date(struct slice *rest, const char *parts, struct moment *moment)
{
    struct slice year = {0}, day = {0};
    int month = 0, weekday = 0;
    for (const char *part = parts; *part; part++) {
        if (part != parts)
            take_joint(rest);
        if (*part == 'w' && !(weekday = take_name(rest, weekday_names, 7)))
            return false;
        if (*part == 'm' && !(month = take_name(rest, month_names, 12)))
            return false;
        if (*part == 'y')
            year = take_digits(rest);
        if (*part == 'd') {
            day = take_digits(rest);
            (void)(take_word(rest, "st") || take_word(rest, "nd") || take_word(rest, "rd") ||
                   take_word(rest, "th"));
        }
    }
    *moment = (struct moment){.has_date = true};
    try_date(moment, ORDER_DMY, year, slice_of(formatted("%d", month)), day);
    return moment->orders && (!weekday || weekday == weekday_of(moment->days[ORDER_DMY]));
}

int weekday_of(int64_t days)
{
    return (int)((days + DAYS_FROM_YEAR_1_TO_1970) % 7) + 1; /* the year 1 began on a Monday */
}

static bool take_numeric_date(struct slice *rest, struct moment *moment)
{
    struct slice first = take_digits(rest);
    char joint = take_one_of(rest, "-/.");
    struct slice second = take_digits(rest);
    if (!joint || take_one_of(rest, "-/.") != joint)
        return false;
    struct slice third = take_digits(rest);

    moment->has_date = true;
    moment->year_last = first.size != 4;
    moment->dotted = joint == '.';
    if (moment->year_last) {
        try_date(moment, ORDER_DMY, third, second, first);
        if (!moment->dotted)
            try_date(moment, ORDER_MDY, third, first, second);
    } else if (!moment->dotted) {
        try_date(moment, ORDER_DMY, first, second, third);
        try_date(moment, ORDER_MDY, first, second, third);
    }
    return moment->orders != 0;
}

static bool take_date(struct slice *rest, struct moment *moment)
{
    static const char *const orders[] = {"dmy", "mdy", "ymd", "wdmy", "wmdy", "wymd"};
    const struct slice whole = *rest;
    if (take_numeric_date(rest, moment))
        return true;
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        *rest = whole;
        if (take_named_date(rest, orders[i], moment))
            return true;
    }
    return false;
}

/* Adds two digits of minutes or seconds. */
static bool add_sixtieths(struct slice digits, int unit, struct moment *moment)
{
    moment->seconds += (int64_t)small_value(digits) * unit;
    return digits.size == 2 && small_value(digits) < 60;
}

static bool take_clock(struct slice *rest, struct moment *moment)
{
    struct slice hours = take_digits(rest);
    if (hours.size < 1 || hours.size > 2 || small_value(hours) > 23)
        return false;
    moment->has_time = true;
    moment->seconds = (int64_t)small_value(hours) * 3600;
    if (!take_one_of(rest, ":") || !add_sixtieths(take_digits(rest), 60, moment))
        return false;
    if (!take_one_of(rest, ":"))
        return true;
    if (!add_sixtieths(take_digits(rest), 1, moment))
        return false;
    if (!take_one_of(rest, "."))
        return true;
    struct slice fraction = take_digits(rest);
    for (size_t i = 0; i < 9; i++)
        moment->nanoseconds =
            moment->nanoseconds * 10 + (i < fraction.size ? fraction.data[i] - '0' : 0);
    for (size_t i = 9; i < fraction.size; i++)
        moment->finer |= fraction.data[i] != '0';
    return fraction.size > 0;
}

static bool take_time(struct slice *rest, struct moment *moment)
{
    if (!take_clock(rest, moment))
        return false;
    struct slice after = *rest;
    (void)(take_word(&after, " ") || take_word(&after, "\u00a0") || take_word(&after, "\u202f"));
    const bool is_morning = take_word(&after, "am") || take_word(&after, "a.m.");
    if (!is_morning && !take_word(&after, "pm") && !take_word(&after, "p.m."))
        return true;
    *rest = after;
    const int64_t hour = moment->seconds / 3600;
    moment->seconds += ((is_morning ? 0 : 12) - (hour == 12 ? 12 : 0)) * 3600L;
    return hour >= 1 && hour <= 12;
}

static bool read_zone(struct slice text, struct moment *moment)
{
    moment->has_zone = true;
    take_one_of(&text, " ");
    if (slice_equal(text, slice_of("Z")) || is_word(text, "UTC") || is_word(text, "GMT"))
        return true;
    char sign = take_one_of(&text, "+-");
    int direction = sign == '+' ? -1 : 1;
    struct slice hours = take_digits(&text), minutes = slice_of("00");
    if (hours.size == 4) {
        minutes = (struct slice){hours.data + 2, 2};
        hours.size = 2;
    } else if (take_one_of(&text, ":")) {
        minutes = take_digits(&text);
    }
    moment->seconds += (int64_t)direction * small_value(hours) * 3600;
    return sign && text.size == 0 && hours.size == 2 && small_value(hours) <= 23 &&
           add_sixtieths(minutes, direction * 60, moment);
}

static bool read_known_spelling(struct slice text, struct moment *moment)
{
    struct slice rest = text;
    *moment = (struct moment){0};
    if (take_time(&rest, moment) && rest.size == 0)
        return true;
    *moment = (struct moment){0};
    if (!take_date(&text, moment))
        return false;
    if (text.size == 0)
        return true;
    return (take_word(&text, ", ") || take_one_of(&text, "T ")) && take_time(&text, moment) &&
           (text.size == 0 || read_zone(text, moment));
}

static const char *formats[2];
static struct scenario of_database; /* nothing else is set */

void use_formats(const struct scenario *scenario)
{
    memcpy(formats, scenario->formats, sizeof formats);
    of_database.dialect.database = scenario->dialect.database;
}

bool is_reading_dump(void)
{
    return of_database.dialect.database != NO_DATABASE;
}

static bool starts_as_iso(struct slice text)
{
    size_t digits = 0;
    while (digits < text.size && text.data[digits] >= '0' && text.data[digits] <= '9')
        digits++;
    return digits == 4 && text.size > 5 && (text.data[4] == '-' || text.data[4] == '/') &&
           text.data[5] <= '9';
}

bool read_moment(struct slice text, struct moment *moment)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i] && read_known_spelling(respell_formatted(text, formats[i]), moment) &&
            !moment->finer)
            return true;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i] && strncmp(formats[i], "%Y-%d-%m", 8) == 0 && starts_as_iso(text))
            return false;
    return read_known_spelling(text, moment) && !(moment->year_last && (formats[0] || formats[1]));
}

static struct slice moment_cell(struct slice text, struct type type)
{
    const int64_t infinity = sign_of_infinity(&of_database, text);
    if (infinity && type_has_date(type) && !type.nanoseconds)
        return type.kind == KIND_DATE ? integer_cell((__int128)infinity * INT32_MAX, 32)
                                      : integer_cell((__int128)infinity * INT64_MAX, 64);
    struct moment moment;
    if (!read_moment(text, &moment) || moment.has_date != type_has_date(type) ||
        moment.has_zone != (type.kind == KIND_TIMESTAMP_TZ))
        return NULL_CELL;
    unsigned order = ORDER_DMY;
    if (moment.year_last) {
        order = type.order ? moment.orders & type.order : moment.orders;
        if (order != ORDER_DMY && order != ORDER_MDY)
            return NULL_CELL;
    }
    if (type.kind == KIND_DATE)
        return moment.has_time ? NULL_CELL : integer_cell(moment.days[order], 32);

    int64_t unit = type.nanoseconds ? 1 : 1000;
    if (moment.finer || moment.nanoseconds % unit)
        return NULL_CELL;
    __int128 seconds = moment.days[order] * 86400 + moment.seconds;
    return ranged_cell((seconds * 1000000000 + moment.nanoseconds) / unit, 64, true);
}

static struct slice padded_cell(struct slice text, struct type type)
{
    size_t characters = 0;
    for (size_t i = 0; i < text.size; i++)
        characters += (text.data[i] & 0xc0) != 0x80;
    if (text.size > type.bytes || (type.characters && characters > type.characters) ||
        (text.size && text.data[text.size - 1] == '\0'))
        return NULL_CELL;
    return (struct slice){memcpy(scratch(type.bytes), text.data, text.size), type.bytes};
}

struct slice read_value(struct slice text, struct type type)
{
    if (type.kind == KIND_FIXED)
        return padded_cell(text, type);
    if (type.kind == KIND_BOOL)
        return is_word(text, "true") || is_word(text, "false")
                   ? integer_cell(is_word(text, "true"), 8)
                   : NULL_CELL;
    if (type_has_date(type) || type_has_time(type))
        return moment_cell(text, type);
    return number_cell(text, type);
}
