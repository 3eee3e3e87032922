/* Numbers that change their kind on the way into a table. Each goes by its decimal digits, which
 * for a float are the shortest that read back as it: so 0.1 fits numeric(5,2), and 0.125 does not.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "write/postgres/fields.h"
#include "write/text/scalar.h"

enum {
    /* The limits of a numeric that has none of its own. */
    WHOLE_DIGITS_MAX = 131072,
    PLACES_MAX = 16383,
    EXPONENT_MAX = 1000000,
    INT64_DIGITS = 19,
    FLOAT_DIGITS_MAX = 17
};

/* As numeric's binary form has them. */
enum sign {
    POSITIVE = 0,
    NEGATIVE = 0x4000,
    NOT_A_NUMBER = 0xc000,
    POSITIVE_INFINITY = 0xd000,
    NEGATIVE_INFINITY = 0xf000
};

/* A number's text, taken apart. For 0.0120, `first` points at the 1, `highest` is -2, `lowest` is
 * -3, and `places` is 4. */
struct spelled_number {
    enum sign sign;
    const char *first;       /* digit that is not 0; NULL if there is none */
    int64_t highest, lowest; /* the powers of ten of the first and the last such digit */
    int64_t places;          /* after the point, with trailing zeros */
    char text[SCALAR_TEXT_MAX];
};

static const char not_a_number[] = "takes numbers, and this text is not one";
static const char too_large[] = "cannot hold a value this far from zero";

static bool is_word(const char *at, const char *end, const char *word)
{
    return (size_t)(end - at) == strlen(word) && strncasecmp(at, word, strlen(word)) == 0;
}

static bool is_digit_at(const char *at, const char *end)
{
    return at < end && *at >= '0' && *at <= '9';
}

/* Passes over a sign, and returns whether it is a minus. */
static bool take_sign(const char **at, const char *end)
{
    return *at < end && (**at == '-' || **at == '+') && *(*at)++ == '-';
}

static bool take_exponent(int64_t *exponent, const char *at, const char *end)
{
    *exponent = 0;
    if (at == end)
        return true;
    if ((*at++ | 0x20) != 'e')
        return false;
    const bool is_negative = take_sign(&at, end);
    const char *start = at;
    for (; is_digit_at(at, end); at++)
        *exponent = MIN(*exponent * 10 + (*at - '0'), EXPONENT_MAX);
    *exponent = is_negative ? -*exponent : *exponent;
    return at == end && at > start;
}

static bool take_apart(struct spelled_number *number, const char *at, const char *end)
{
    const bool is_negative = take_sign(&at, end);
    number->sign = is_negative ? NEGATIVE : POSITIVE;
    number->first = NULL;
    number->highest = number->lowest = number->places = 0;
    if (is_word(at, end, "nan"))
        number->sign = NOT_A_NUMBER;
    else if (is_word(at, end, "inf") || is_word(at, end, "infinity"))
        number->sign = is_negative ? NEGATIVE_INFINITY : POSITIVE_INFINITY;
    if (number->sign >= NOT_A_NUMBER)
        return true;

    int64_t count = 0, before_point = -1, first = 0, last = 0, exponent;
    for (; is_digit_at(at, end) || (at < end && *at == '.' && before_point < 0); at++) {
        if (*at == '.') {
            before_point = count;
            continue;
        }
        count++;
        last = *at == '0' ? last : count;
        if (*at != '0' && !number->first) {
            number->first = at;
            first = count;
        }
    }
    if (!count || !take_exponent(&exponent, at, end))
        return false;
    const int64_t whole = (before_point < 0 ? count : before_point) + exponent;
    number->highest = number->first ? whole - first : 0;
    number->lowest = number->first ? whole - last : 0;
    number->places = MAX(count - whole, 0);
    return true;
}

static bool spell(struct spelled_number *number, const struct write_column *column,
                  const struct write_cells *cells, size_t row)
{
    if (column->kind == COLUMN_STRING) {
        const struct cell_text text = text_of_cell(cells, row);
        return take_apart(number, text.data, text.data + text.size);
    }
    const char *end = csvjet_scalar_text(number->text, column, cells->values, (int64_t)row);
    return take_apart(number, number->text, end);
}

/* The digit for a power of ten. Call it for each power in turn, downwards, with `*next` starting as
 * `first`. */
static unsigned take_digit(const struct spelled_number *number, const char **next, int64_t power)
{
    if (!number->first || power > number->highest || power < number->lowest)
        return 0;
    *next += **next == '.';
    return (unsigned)(*(*next)++ - '0');
}

/* The form is four words of 16 bits: the count of groups, the power of 10000 that the first stands
 * for, the sign, and the places to show. Groups of four digits follow, aligned to the point: so
 * 12345.6 is 3, 1, POSITIVE, 1 and then 1, 2345, 6000. */
uint8_t *csvjet_postgres_put_numeric(uint8_t *out, const struct postgres_field *field,
                                     const struct write_cells *cells, size_t row,
                                     const char **reason)
{
    const struct postgres_type *type = &field->to;
    struct spelled_number number;
    if (!spell(&number, field->from, cells, row))
        return refuse_field(reason, not_a_number);
    if (number.first && -number.lowest > (type->length ? type->scale : PLACES_MAX))
        return refuse_field(reason, "would round this value");
    if (number.first &&
        number.highest >= (type->length ? type->length - type->scale : WHOLE_DIGITS_MAX))
        return refuse_field(reason, too_large);

    /* The ".0" in a float's text is only there to mark it as one. */
    const int64_t places =
        field->from->kind == COLUMN_FLOAT ? MAX(-number.lowest, 0) : number.places;
    const int64_t top = number.highest >> 2, bottom = number.first ? number.lowest >> 2 : top + 1;
    out = put_big_endian(out, (uint64_t)(top - bottom + 1), 2);
    out = put_big_endian(out, (uint64_t)top, 2);
    out = put_big_endian(out, number.sign, 2);
    out = put_big_endian(out, (uint64_t)MIN(places, PLACES_MAX), 2);
    const char *next = number.first;
    for (int64_t group = top; group >= bottom; group--) {
        unsigned digits = 0;
        for (int64_t power = 4 * group + 3; power >= 4 * group; power--)
            digits = digits * 10 + take_digit(&number, &next, power);
        out = put_big_endian(out, digits, 2);
    }
    return out;
}

uint8_t *csvjet_postgres_put_as_integer(uint8_t *out, const struct postgres_field *field,
                                        const struct write_cells *cells, size_t row,
                                        const char **reason)
{
    struct spelled_number number;
    if (!spell(&number, field->from, cells, row))
        return refuse_field(reason, not_a_number);
    if (number.sign >= NOT_A_NUMBER || number.lowest < 0)
        return refuse_field(reason, "takes only whole numbers");
    if (number.highest >= INT64_DIGITS)
        return refuse_field(reason, too_large);
    uint64_t size = 0;
    const char *next = number.first;
    for (int64_t power = number.highest; power >= 0; power--)
        size = size * 10 + take_digit(&number, &next, power);
    if (size > (uint64_t)INT64_MAX + (number.sign == NEGATIVE))
        return refuse_field(reason, too_large);
    return put_checked_integer(out, (int64_t)(number.sign == NEGATIVE ? -size : size),
                               field->to.width, reason);
}

/* Spells a finite number with no point, which is the same in every locale: 0.0120 is 12e-3. False
 * if it has too many digits. */
static bool spell_plainly(char out[SCALAR_TEXT_MAX], const struct spelled_number *number)
{
    if (number->highest - number->lowest >= FLOAT_DIGITS_MAX)
        return false;
    char *at = stpcpy(out, number->sign == NEGATIVE ? "-" : "");
    const char *next = number->first;
    for (int64_t power = number->highest; power >= number->lowest; power--)
        *at++ = (char)('0' + take_digit(number, &next, power));
    snprintf(at, SCALAR_TEXT_MAX - (size_t)(at - out), "e%d", (int)number->lowest);
    return true;
}

/* Finds the float of `width` bytes that is nearest to the number. False unless that is spelled with
 * the same digits. */
static bool find_float(double *value, const struct spelled_number *number, unsigned width)
{
    char wanted[SCALAR_TEXT_MAX], found[SCALAR_TEXT_MAX];
    *value = number->sign == NOT_A_NUMBER        ? NAN
             : number->sign == POSITIVE_INFINITY ? INFINITY
                                                 : -INFINITY;
    if (number->sign >= NOT_A_NUMBER)
        return true;
    if (!spell_plainly(wanted, number))
        return false;
    const float narrow = width == 4 ? strtof(wanted, NULL) : 0;
    *value = width == 4 ? narrow : strtod(wanted, NULL);
    const struct write_column column = {.kind = COLUMN_FLOAT, .width = width};
    const struct write_cells cell = {.values = width == 4 ? (const void *)&narrow : value};
    struct spelled_number nearest;
    return spell(&nearest, &column, &cell, 0) && nearest.sign == number->sign &&
           spell_plainly(found, &nearest) && strcmp(wanted, found) == 0;
}

/* The quick way, for a value that the float of `width` bytes holds to the last bit. */
static bool is_exact_float(double *value, const struct write_column *from,
                           const struct write_cells *cells, size_t row, unsigned width)
{
    float narrow;
    if (from->kind == COLUMN_INT) {
        const int64_t whole = load_signed(cells->values, from->width, row);
        *value = (double)whole;
        if (*value == 0x1p63 || (int64_t)*value != whole)
            return false;
    } else if (from->kind == COLUMN_FLOAT && from->width == 4) {
        memcpy(&narrow, (const float *)cells->values + row, sizeof narrow);
        *value = narrow;
    } else if (from->kind == COLUMN_FLOAT) {
        memcpy(value, (const double *)cells->values + row, sizeof *value);
    } else {
        return false;
    }
    return width == 8 || (double)(float)*value == *value;
}

uint8_t *csvjet_postgres_put_as_float(uint8_t *out, const struct postgres_field *field,
                                      const struct write_cells *cells, size_t row,
                                      const char **reason)
{
    const unsigned width = field->to.width;
    double value;
    struct spelled_number number;
    if (!is_exact_float(&value, field->from, cells, row, width)) {
        if (!spell(&number, field->from, cells, row))
            return refuse_field(reason, not_a_number);
        if (!find_float(&value, &number, width))
            return refuse_field(reason, width == 4 ? "would round this value; to allow that, make "
                                                     "the column float32"
                                                   : "would round this value; to allow that, make "
                                                     "the column float64");
    }
    const float narrow = (float)value;
    return put_big_endian(out, width == 4 ? load32(&narrow) : load64(&value), width);
}
