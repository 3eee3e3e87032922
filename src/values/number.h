/* Reads the spelling of a number; float.h and decimal.h turn the result into a value. */
#ifndef CSVJET_VALUES_NUMBER_H
#define CSVJET_VALUES_NUMBER_H

#include "values/column.h"

enum number_kind {
    NUMBER_FINITE,
    NUMBER_INFINITY,
    NUMBER_NAN
};

struct number {
    uint64_t significand; /* as many leading digits as fit */
    int64_t exponent;     /* the power of ten of the significand's last digit */
    uint32_t dropped;     /* the digits that did not fit */
    uint32_t kind;
    bool negative;
    struct cursor digits; /* all of them, with any marks between */
};

/* Takes digits eight at a time while they surely fit. On a GPU, bytes are as quick. */
static inline void take_digit_words(struct cursor *text, uint64_t *significand)
{
#ifndef __OPENCL_VERSION__
    while (text->end - text->at >= 8 && *significand < 100000000000) {
        uint64_t digits;
        __builtin_memcpy(&digits, text->at, sizeof digits);
        digits ^= 0x3030303030303030;
        if ((digits | (digits + 0x7676767676767676)) & 0x8080808080808080)
            return;
        digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
        digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
        *significand = *significand * 100000000 + (uint32_t)(digits * 10000 + (digits >> 32));
        text->at += 8;
    }
#endif
}

static inline uint32_t take_digits(struct cursor *text, struct number *number)
{
    const uint64_t tenth = 0xffffffffffffffffUL / 10;
    struct cursor rest = *text;
    uint64_t significand = number->significand;
    take_digit_words(&rest, &significand);
    for (; rest.at < rest.end && is_digit(*rest.at); rest.at++) {
        uint32_t digit = *rest.at - '0';
        if (significand < tenth || (significand == tenth && digit <= 5 && !number->dropped))
            significand = significand * 10 + digit;
        else
            number->dropped++;
    }
    number->significand = significand;
    uint32_t count = (uint32_t)(rest.at - text->at);
    text->at = rest.at;
    return count;
}

/* Whether the text is 1,234,567.8 or 1.234.567,8 in form. */
static inline bool looks_grouped(struct cursor text)
{
    uint32_t separator = 0, run = 0;
    if (peek(&text) == '0')
        return false;
    for (; text.at < text.end; text.at++) {
        uint32_t byte = *text.at;
        if (is_digit(byte)) {
            run++;
            continue;
        }
        if ((byte != ',' && byte != '.') || (separator ? run != 3 : run - 1 > 2))
            return false;
        if (separator && byte != separator) {
            for (text.at++; is_digit(peek(&text));)
                text.at++;
            return text.at == text.end;
        }
        separator = byte;
        run = 0;
    }
    return separator && run == 3;
}

static inline bool take_exponent(struct cursor *text, struct number *number)
{
    bool negative = take(text, '-');
    if (!negative)
        take(text, '+');
    if (!is_digit(peek(text)))
        return false;
    /* No field has enough digits to bring an exponent this large back into range. */
    const int64_t ceiling = 4000000000L;
    int64_t exponent = 0;
    for (; is_digit(peek(text)); text->at++)
        if (exponent < ceiling)
            exponent = exponent * 10 + (*text->at - '0');
    number->exponent += negative ? -exponent : exponent;
    return true;
}

static inline uint32_t scan_number_word(struct cursor text, struct number *number)
{
    if (take_word(&text, "nan", 3)) {
        number->kind = NUMBER_NAN;
    } else if (take_word(&text, "inf", 3)) {
        number->kind = NUMBER_INFINITY;
        take_word(&text, "inity", 5);
    }
    return number->kind != NUMBER_FINITE && text.at == text.end ? SAW_FRACTION : NOT_NUMBER;
}

static inline uint32_t integer_evidence(const struct number *number)
{
    const uint64_t sign_bit = (uint64_t)1 << 63;
    uint64_t magnitude = number->significand;
    if (number->dropped || (number->negative && magnitude > sign_bit))
        return SAW_CODE;
    uint32_t evidence = 0;
    if (number->negative ? magnitude != 0 : magnitude >= sign_bit)
        evidence = number->negative ? SAW_NEGATIVE : SAW_ABOVE_INT64;
    if (magnitude >> 53 && magnitude << leading_zeros(magnitude) & 0x7ff)
        evidence |= SAW_INEXACT_INTEGER;
    return evidence;
}

/* Returns the evidence of the spelling, with NOT_NUMBER if it is none. */
static inline uint32_t scan_number(GLOBAL const struct rules *rules, struct cursor text,
                                   bool comma_is_point, struct number *number)
{
    number->significand = 0;
    number->exponent = 0;
    number->dropped = 0;
    number->kind = NUMBER_FINITE;
    number->negative = take(&text, '-');
    bool plus = !number->negative && take(&text, '+');
    number->digits = text;
    uint32_t first = peek(&text);
    if (first > '9')
        return scan_number_word(text, number);

    uint32_t whole = take_digits(&text, number);
    if (rules->thousands_size && whole - 1 <= 2 && first != '0') {
        while (starts_with(text, rules->thousands, rules->thousands_size)) {
            text.at += rules->thousands_size;
            if (take_digits(&text, number) != 3)
                return NOT_NUMBER;
            whole += 3;
        }
    }
    uint32_t evidence = first == '0' && whole > 1 ? SAW_CODE : 0;
    uint32_t places = 0, mark = 0;
    if (take(&text, rules->point))
        mark = SAW_POINT;
    else if (comma_is_point && take(&text, ','))
        mark = SAW_COMMA;
    if (mark) {
        places = take_digits(&text, number);
        bool could_group = places == 3 && whole - 1 <= 2 && first != '0' && text.at == text.end;
        /* Each SAW_SURE bit follows the bit of its mark. */
        evidence |= SAW_FRACTION | mark | (could_group ? 0 : mark << 1);
    }
    if (whole + places == 0)
        return NOT_NUMBER;
    struct cursor unsigned_text = number->digits;
    number->digits.end = text.at;
    number->exponent = (int64_t)number->dropped - places;

    if (take(&text, 'e') || take(&text, 'E')) {
        if (!take_exponent(&text, number))
            return NOT_NUMBER;
        evidence |= SAW_FRACTION;
    }
    if (text.at != text.end)
        return !rules->thousands_size && looks_grouped(unsigned_text) ? SAW_GROUPING : NOT_NUMBER;
    if (!(evidence & SAW_FRACTION))
        evidence |= integer_evidence(number) | (plus ? SAW_CODE : 0);
    return evidence;
}

/* The next digit of `digits`, passing over marks; -1 at the end. */
static inline int next_digit(struct cursor *digits)
{
    while (digits->at < digits->end) {
        uint32_t byte = *digits->at++;
        if (is_digit(byte))
            return (int)(byte - '0');
    }
    return -1;
}

#endif
