/* Drafts the layout of one field. The parsers in values/ decide whether a field is a date and what
 * it shows; this file only works out where its parts are, and whether that holds for all fields of
 * its layout. */
#include "simd/time_layouts.h"

#include "values/cell.h"

enum {
    NO_PICK = 0x80,
    ANY_BYTE = 255,
    NAME_LETTERS = 3,
    FRACTION_DIGITS = 9
};

static bool is_letter(uint32_t byte)
{
    return (byte | 0x20) - 'a' < 26;
}

static bool is_sign(uint32_t byte)
{
    return byte == '+' || byte == '-';
}

static void start_draft(struct layout_draft *draft, struct cursor field)
{
    const size_t size = (size_t)(field.end - field.at);
    *draft = (struct layout_draft){.start = field.at};
    memcpy(draft->layout.pattern, field.at, size);
    memset(draft->layout.limits + size, ANY_BYTE, LAYOUT_BYTES - size);
    memset(draft->layout.picks, NO_PICK, sizeof draft->layout.picks);
}

static void place_byte(struct layout_draft *draft, const uint8_t *byte, size_t place,
                       uint8_t pattern, uint8_t limit)
{
    const size_t at = (size_t)(byte - draft->start);
    draft->layout.pattern[at] = pattern;
    draft->layout.limits[at] = limit;
    draft->layout.picks[place / PIECE_BYTES][at / PIECE_BYTES][place % PIECE_BYTES] =
        at % PIECE_BYTES;
}

/* Aligns the digits to the right of `width` places. */
static void place_number(struct layout_draft *draft, struct cursor digits, size_t place,
                         size_t width)
{
    for (; digits.at < digits.end; digits.at++)
        place_byte(draft, digits.at, place + width - (size_t)(digits.end - digits.at), '0', 9);
}

/* Any name of three letters may take the place of another. A longer one stays fixed. */
static void place_name(struct layout_draft *draft, struct cursor name, size_t place)
{
    const bool is_long = name.end - name.at > NAME_LETTERS;
    draft->has_long_name |= is_long;
    for (size_t i = 0; i < NAME_LETTERS; i++)
        place_byte(draft, name.at + i, place + i, name.at[i], is_long ? 0 : ANY_BYTE);
}

/* Digits past the ninth stay fixed, as the zeros that they must be. */
static void place_fraction(struct layout_draft *draft, struct cursor digits)
{
    for (size_t i = 0; i < FRACTION_DIGITS && digits.at + i < digits.end; i++)
        place_byte(draft, digits.at + i, i < 6 ? PLACE_MICROSECONDS + i : PLACE_NANOSECONDS + i - 6,
                   '0', 9);
}

static void place_offset(struct layout_draft *draft, struct cursor zone)
{
    size_t place = PLACE_ZONE;
    place_byte(draft, zone.at, PLACE_ZONE_SIGN, '+', '+' ^ '-');
    for (zone.at++; zone.at < zone.end; zone.at++)
        if (*zone.at != ':')
            place_byte(draft, zone.at, place++, '0', 9);
}

/* Notes the text that a directive of strptime took, or would have. Returns its features. */
static uint32_t place_part(struct layout_draft *draft, uint32_t directive, struct cursor part)
{
    switch (directive) {
    case 'Y':
    case 'y':
        place_number(draft, part, PLACE_YEAR, 4);
        return HAS_DATE | (directive == 'y' ? HAS_SHORT_YEAR : 0);
    case 'm':
    case 'j':
        place_number(draft, part, PLACE_MONTH, 3);
        return directive == 'j' ? HAS_DAY_OF_YEAR : 0;
    case 'd':
        place_number(draft, part, PLACE_DAY, 2);
        return 0;
    case 'H':
    case 'I':
        place_number(draft, part, PLACE_HOUR, 2);
        return 0;
    case 'M':
    case 'S':
        place_number(draft, part, directive == 'M' ? PLACE_MINUTE : PLACE_SECOND, 2);
        return 0;
    case 'b':
        place_name(draft, part, PLACE_MONTH);
        return HAS_MONTH_NAME;
    case 'a':
        place_name(draft, part, PLACE_WEEKDAY);
        return HAS_WEEKDAY;
    case 'p':
        place_byte(draft, part.at, PLACE_HALF_DAY, 'a', ANY_BYTE);
        return HAS_HALF_DAY;
    case 'f':
        place_fraction(draft, part);
        return HAS_FRACTION;
    case 'z':
        if (!is_sign(*part.at))
            return 0;
        place_offset(draft, part);
        return HAS_OFFSET;
    default:
        return 0;
    }
}

/* Takes what a directive would, and places it. False, with nothing taken, if it is not there. */
static bool take_part(struct layout_draft *draft, struct cursor *text, uint32_t directive)
{
    struct cursor rest = *text;
    if (!take_directive(&rest, directive, &(struct date_parts){0}, &(struct moment){0}))
        return false;
    draft->kind.features |= place_part(draft, directive, (struct cursor){text->at, rest.at});
    *text = rest;
    return true;
}

/* Whether a directive that took the text from `start` might take more or less of another field with
 * this layout: Sep takes a T that follows it, and a fraction takes any zeros after nine digits. */
static bool has_unsure_end(uint32_t directive, const uint8_t *start, struct cursor rest)
{
    if (directive == 'a' || directive == 'b')
        return is_letter(peek(&rest));
    return directive == 'f' && rest.at - start >= FRACTION_DIGITS && is_digit(peek(&rest));
}

static bool draft_formatted(struct layout_draft *draft, const uint8_t *format, struct cursor text)
{
    uint32_t lacking = LACKS_MONTH | LACKS_DAY;
    for (; *format; skip_more_spaces(format++, &text)) {
        const uint8_t *start = text.at;
        if (*format != '%') {
            text.at++;
            continue;
        }
        const uint32_t directive = *++format;
        if ((directive == 'a' && (draft->kind.features & HAS_WEEKDAY)) ||
            !take_part(draft, &text, directive) || has_unsure_end(directive, start, text))
            return false;
        lacking &= ~(strchr("mbj", *format) ? LACKS_MONTH : 0);
        lacking &= ~(strchr("dj", *format) ? LACKS_DAY : 0);
    }
    draft->kind.features |= lacking;
    return true;
}

/* The rest of this group follows text that the built-in spellings accept, so it checks nothing. */

static void draft_clock(struct layout_draft *draft, struct cursor *text)
{
    take_part(draft, text, 'H');
    take(text, ':');
    take_part(draft, text, 'M');
    if (take(text, ':') && take_part(draft, text, 'S') && take(text, '.'))
        take_part(draft, text, 'f');
    skip_any_space(text);
    take_part(draft, text, 'p');
    take(text, ' ');
    take_part(draft, text, 'z');
}

static size_t leading_digits(struct cursor text)
{
    uint32_t unused;
    return (size_t)take_unsigned(&text, 4, &unused);
}

static bool draft_named_date(struct layout_draft *draft, struct cursor *text)
{
    if (take_part(draft, text, 'a')) {
        draft->kind.features |= NEEDS_TRUE_WEEKDAY;
        if (is_letter(peek(text)))
            return false;
    }
    for (int part = 0; part < 3; part++) {
        skip_date_joint(text);
        if (leading_digits(*text) == 4)
            take_part(draft, text, 'Y');
        else if (take_part(draft, text, 'd'))
            skip_ordinal_suffix(text);
        else if (!take_part(draft, text, 'b') || is_letter(peek(text)))
            return false;
    }
    return true;
}

static bool draft_numeric_date(struct layout_draft *draft, const struct column *column,
                               struct cursor *text)
{
    const size_t first_size = leading_digits(*text);
    const uint32_t order = column->type.modifiers & ANY_ORDER;
    const char *directives = "Ymd";
    draft->kind.evidence &= ~(uint64_t)(NOT_DAY_FIRST | NOT_MONTH_FIRST);
    if (first_size != 4 && text->at[first_size] == '.') {
        directives = "dmY";
        draft->kind.evidence |= NOT_MONTH_FIRST;
    } else if (first_size != 4) {
        if (!order)
            return false;
        directives = order & MONTH_FIRST ? "mdY" : "dmY";
        draft->kind.order_evidence = order & MONTH_FIRST ? NOT_DAY_FIRST : NOT_MONTH_FIRST;
    }
    for (size_t i = 0; i < 3; i++) {
        text->at += i > 0;
        take_part(draft, text, (uint8_t)directives[i]);
    }
    return true;
}

static bool draft_built_in(struct layout_draft *draft, const struct column *column,
                           struct cursor text)
{
    struct cursor trial = text;
    if (take_date(&trial, column, false, &(struct moment){0})
            ? !draft_numeric_date(draft, column, &text)
            : !draft_named_date(draft, &text))
        return false;
    take(&text, ',');
    if (take(&text, 'T') || take(&text, ' '))
        draft_clock(draft, &text);
    return true;
}

/* Whether a format that refuses this field must refuse every other with its layout, too. It need
 * not, since it may refuse only the value of a part, as %m does 14. */
static bool refuses_layout(const uint8_t *format, struct cursor text,
                           const struct layout_draft *draft)
{
    for (; *format; skip_more_spaces(format++, &text)) {
        const uint8_t *start = text.at;
        const uint32_t byte = peek(&text);
        if (*format != '%') {
            if (take(&text, *format))
                continue;
            return start == text.end || !draft->layout.limits[start - draft->start] ||
                   (is_digit(byte) && !is_digit(*format));
        }
        const uint32_t directive = *++format;
        if (!take_directive(&text, directive, &(struct date_parts){0}, &(struct moment){0}))
            return !strchr("abpz", *format) || !(is_letter(byte) || is_sign(byte));
        if (has_unsure_end(directive, start, text))
            return false;
    }
    return text.at != text.end;
}

/* Tries the spellings in the order of scan_timestamp. */
static bool draft_date(struct layout_draft *draft, const struct rules *rules,
                       const struct column *column, struct cursor text)
{
    /* PostgreSQL's other spellings, such as a year BC, have no layouts. */
    if (!scan_timestamp(rules, text, column, &(struct moment){0}))
        return false;
    size_t used = 0;
    while (used < 2 && !(rules->formats[used][0] &&
                         scan_formatted(rules->formats[used], text, &(struct moment){0})))
        used++;
    if (used < 2 ? !draft_formatted(draft, rules->formats[used], text)
                 : !draft_built_in(draft, column, text))
        return false;
    for (size_t i = 0; i < used; i++)
        if (rules->formats[i][0] && !refuses_layout(rules->formats[i], text, draft))
            return false;
    return true;
}

/* With a format such as %Y%m%d, a column is examined for numbers too. All integers of one size show
 * the same, as long as a double holds them and they have no leading zero. */
static bool is_plain_integer(struct cursor text)
{
    if (text.end - text.at > 15 || *text.at == '0')
        return false;
    while (is_digit(peek(&text)))
        text.at++;
    return text.at == text.end;
}

/* Whether fields with this layout could hold a quote or an escape, and so not be their own text. */
static bool admits_marker(struct cursor field, uint32_t marker)
{
    return marker != NO_BYTE && (is_digit(marker) || is_letter(marker) || is_sign(marker) ||
                                 memchr(field.at, (int)marker, (size_t)(field.end - field.at)));
}

bool csvjet_draft_layout(struct layout_draft *draft, const struct column *column,
                         const struct converted *out, struct cursor field)
{
    struct cell cell;
    if (field.end - field.at > LAYOUT_BYTES || admits_marker(field, out->dialect->quote) ||
        admits_marker(field, out->dialect->escape) ||
        read_cell(out->rules, column, field, false, true, &cell) != CELL_VALUE ||
        (cell.evidence & family_of(column->type.id)))
        return false;
    /* A column of dates reads no clocks, and would miss what their fractions show. */
    if (column->type.id == TYPE_DATE && (cell.evidence & SAW_CLOCK))
        return false;

    struct cursor text = without_spaces(field);
    start_draft(draft, field);
    draft->kind.evidence = cell.evidence & ~(uint64_t)(SAW_NANOSECONDS | SAW_DISTANT_DATE);
    if (column->type.id == TYPE_TIME)
        draft_clock(draft, &text);
    else if (!draft_date(draft, out->rules, column, text))
        return false;
    if (column->families != family_of(column->type.id)) {
        draft->kind.features |= SPELLS_NUMBER;
        if (!is_plain_integer(field))
            return false;
    }
    return !(draft->kind.order_evidence & column->forbidden);
}
