#include "schema/evidence.h"

#include <stddef.h>

#include "values/cell.h"

static const struct obstacle
    mixed_marks = {SAW_SURE_POINT, SAW_SURE_COMMA,
                   "some of its numbers have a decimal point and others a decimal comma"},
    open_marks =
        {SAW_OPEN_POINT | SAW_OPEN_COMMA, SAW_VALUE,
         "its commas or points may group digits; decimal and thousands say what they mean"},
    foreign_marks = {SAW_OPEN_POINT | SAW_OPEN_COMMA | SAW_SURE_COMMA, SAW_VALUE,
                     "in some inputs its commas or points can be read two ways, and those that "
                     "settle this have another delimiter; load them apart"},
    untrusted_commas = {SAW_SURE_COMMA, SAW_VALUE,
                        "its values may be lists or addresses; if they are numbers with a decimal "
                        "comma, declare it float64(comma,grouped) in types"},
    bare_exponent = {SAW_BARE_EXPONENT, SAW_VALUE,
                     "an E among whole numbers may be part of a code; if it is an exponent, "
                     "declare the column float64 in types"},
    too_many_digits = {FLOAT_CHANGES | FLOAT_CHANGES_SHORT, SAW_VALUE,
                       "float64 would change its digits, and no decimal holds all its values; to "
                       "round them, declare it float64 in types"},
    open_order = {SAW_SLASHES | SAW_DASHES, SAW_VALUE,
                  "its dates read both day first and month first; date-format says which"},
    mixed_orders = {NOT_DAY_FIRST, NOT_MONTH_FIRST,
                    "some of its dates have the day first and others the month"},
    mixed_zones = {SAW_ZONE, SAW_NO_ZONE, "some of its values have a time zone and others none"},
    distant_nanoseconds = {SAW_NANOSECONDS, SAW_DISTANT_DATE,
                           "it has nanoseconds, which reach only the years 1677 to 2262"};

static bool has_all(uint64_t evidence, uint32_t bits)
{
    return (evidence & bits) == bits;
}

static bool shows(uint64_t evidence, const struct obstacle *obstacle)
{
    return has_all(evidence, obstacle->shown_by | obstacle->and_by);
}

static bool fits_decimal(uint64_t evidence)
{
    return digit_count(evidence, MOST_WHOLE_DIGITS) + digit_count(evidence, MOST_PLACES) <=
           DECIMAL_DIGITS;
}

const struct obstacle *csvjet_conflict(uint64_t evidence, uint32_t family)
{
    if (family == NOT_NUMBER)
        return shows(evidence, &mixed_marks)                           ? &mixed_marks
               : (evidence & FLOAT_CHANGES) && !fits_decimal(evidence) ? &too_many_digits
                                                                       : NULL;
    return family != NOT_DATE                      ? NULL
           : shows(evidence, &mixed_orders)        ? &mixed_orders
           : shows(evidence, &mixed_zones)         ? &mixed_zones
           : shows(evidence, &distant_nanoseconds) ? &distant_nanoseconds
                                                   : NULL;
}

uint64_t csvjet_merge_evidence(uint64_t evidence, uint64_t more)
{
    evidence = join_evidence(evidence, more & ~(uint64_t)(DOES_NOT_FIT | INVALID_TEXT));
    if ((evidence & (SAW_CODE | SAW_OUT_OF_RANGE)) || csvjet_conflict(evidence, NOT_NUMBER))
        evidence |= NOT_NUMBER;
    return csvjet_conflict(evidence, NOT_DATE) ? evidence | NOT_DATE : evidence;
}

uint64_t csvjet_value_evidence(const struct rules *rules, struct cursor value)
{
    const struct column probe = {.type = {.id = TYPE_STRING}, .families = ALL_FAMILIES};
    struct cell cell;
    return value.at && read_cell(rules, &probe, value, true, true, &cell) == CELL_VALUE
               ? cell.evidence
               : 0;
}

/* The evidence of numbers such as 12.480, once it is known which mark is the decimal one. One that
 * turns out to be grouped counts as the six digits that it may have. */
static uint64_t with_open_marks_read(uint64_t evidence)
{
    const bool has_comma = evidence & SAW_SURE_COMMA;
    if (evidence & (has_comma ? SAW_OPEN_COMMA : SAW_OPEN_POINT))
        evidence = join_evidence(evidence, SAW_FRACTION | place_counts(3));
    if (evidence & (has_comma ? SAW_OPEN_POINT : SAW_OPEN_COMMA))
        evidence = join_evidence(evidence, SAW_GROUPING | integer_counts() | whole_digit_counts(6));
    return evidence;
}

bool csvjet_has_varying_places(uint64_t evidence)
{
    return places_vary(with_open_marks_read(evidence));
}

/* For evidence whose open marks have been read. */
static enum type_id number_type(uint64_t evidence)
{
    if (!(evidence & (SAW_FRACTION | SAW_BARE_EXPONENT)) &&
        digit_count(evidence, MOST_WHOLE_DIGITS) != COUNTLESS)
        return has_all(evidence, SAW_NEGATIVE | SAW_ABOVE_INT64) ? TYPE_DECIMAL
               : evidence & SAW_ABOVE_INT64                      ? TYPE_UINT64
                                                                 : TYPE_INT64;
    /* Programs print doubles with up to 17 digits and varying places, not all of them alike. */
    return (evidence & FLOAT_CHANGES) ||
                   ((evidence & FLOAT_CHANGES_SHORT) && !places_vary(evidence))
               ? TYPE_DECIMAL
               : TYPE_FLOAT64;
}

static const struct obstacle *doubt_about_numbers(uint64_t evidence, bool beside_commas)
{
    const bool has_integer = digit_count(evidence, HAS_INTEGER);
    const bool has_sure_mark = evidence & (SAW_SURE_POINT | SAW_SURE_COMMA);
    if (evidence & UNSETTLED_MARKS)
        return has_sure_mark ? &foreign_marks : &open_marks;
    if (!has_sure_mark && (evidence & (SAW_OPEN_COMMA | (beside_commas ? SAW_OPEN_POINT : 0))))
        return &open_marks;
    if ((evidence & (SAW_SURE_COMMA | SAW_TRUSTED_COMMA)) == SAW_SURE_COMMA)
        return &untrusted_commas;
    evidence = with_open_marks_read(evidence);
    if (has_integer && (evidence & (SAW_BARE_EXPONENT | SAW_FRACTION)) == SAW_BARE_EXPONENT)
        return &bare_exponent;
    return number_type(evidence) == TYPE_DECIMAL && !fits_decimal(evidence) ? &too_many_digits
                                                                            : NULL;
}

const struct obstacle *csvjet_doubt(uint64_t evidence, bool beside_commas)
{
    if (!(evidence & NOT_DATE))
        return (evidence & ORDER_EVIDENCE) && !order_of_evidence(evidence) ? &open_order : NULL;
    return evidence & NOT_NUMBER ? NULL : doubt_about_numbers(evidence, beside_commas);
}

static struct type infer_number_type(uint64_t evidence)
{
    evidence = with_open_marks_read(evidence);
    struct type type = {.id = number_type(evidence),
                        .modifiers = (evidence & SAW_SURE_COMMA ? DECIMAL_COMMA : 0) |
                                     (evidence & SAW_GROUPING ? GROUPED : 0)};
    if (type.id == TYPE_DECIMAL) {
        type.precision = DECIMAL_DIGITS;
        type.scale = (uint8_t)digit_count(evidence, MOST_PLACES);
    }
    return type;
}

struct type csvjet_infer_type(uint64_t evidence, bool beside_commas)
{
    const struct type text = {.id = TYPE_STRING};
    const uint8_t unit = evidence & SAW_NANOSECONDS ? IN_NANOSECONDS : 0;
    if (has_only_bytea(evidence))
        return (struct type){.id = TYPE_BINARY};
    if (!(evidence & SAW_VALUE) || csvjet_doubt(evidence, beside_commas))
        return text;
    /* Dates come first, since a format such as %Y%m%d spells numbers too. */
    if (!(evidence & NOT_DATE))
        return (struct type){.id = evidence & SAW_ZONE    ? TYPE_TIMESTAMP_TZ
                                   : evidence & SAW_CLOCK ? TYPE_TIMESTAMP
                                                          : TYPE_DATE,
                             .modifiers = unit | order_of_evidence(evidence)};
    if (!(evidence & NOT_BOOL))
        return (struct type){.id = TYPE_BOOL};
    if (!(evidence & NOT_TIME))
        return (struct type){.id = TYPE_TIME, .modifiers = unit};
    return evidence & NOT_NUMBER ? text : infer_number_type(evidence);
}

static uint32_t forbidden_in_numbers(struct type type, bool declared)
{
    const bool has_comma = type.modifiers & DECIMAL_COMMA;
    uint32_t forbidden = has_comma ? SAW_SURE_POINT : SAW_SURE_COMMA;
    if (!(type.modifiers & GROUPED))
        forbidden |= SAW_GROUPING | (has_comma ? SAW_OPEN_POINT : SAW_OPEN_COMMA);
    if (is_integer_type(type.id))
        forbidden |=
            SAW_FRACTION | SAW_BARE_EXPONENT | (has_comma ? SAW_OPEN_COMMA : SAW_OPEN_POINT);
    if (type.id == TYPE_FLOAT64 && !declared)
        forbidden |= FLOAT_CHANGES | (type.modifiers & ROUNDED ? 0 : FLOAT_CHANGES_SHORT);
    return forbidden | (declared ? 0 : SAW_CODE | SAW_OUT_OF_RANGE);
}

uint32_t csvjet_forbidden_evidence(struct type type, bool declared)
{
    uint32_t family = family_of(type.id), forbidden = family | DOES_NOT_FIT;
    if (type.id == TYPE_FIXED)
        return FIXED_FAULTS;
    if (family == NOT_NUMBER)
        return forbidden | forbidden_in_numbers(type, declared);
    forbidden |= type.modifiers & IN_NANOSECONDS ? SAW_DISTANT_DATE : SAW_NANOSECONDS;
    forbidden |= type.id == TYPE_TIMESTAMP_TZ ? SAW_NO_ZONE : SAW_ZONE;
    forbidden |= type.id == TYPE_DATE ? SAW_CLOCK : 0;
    forbidden |= type.modifiers & DAY_FIRST ? NOT_DAY_FIRST : 0;
    return forbidden | (type.modifiers & MONTH_FIRST ? NOT_MONTH_FIRST : 0);
}
