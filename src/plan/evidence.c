#include "plan/evidence.h"

#include "values/cell.h"

static bool has_all(uint32_t evidence, uint32_t bits)
{
    return (evidence & bits) == bits;
}

uint32_t csvjet_merge_evidence(uint32_t evidence, uint32_t more)
{
    evidence |= more & ~(uint32_t)(DOES_NOT_FIT | INVALID_TEXT);
    if ((evidence & (SAW_CODE | SAW_OUT_OF_RANGE)) ||
        has_all(evidence, SAW_FRACTION | SAW_INEXACT_INTEGER) ||
        has_all(evidence, SAW_NEGATIVE | SAW_ABOVE_INT64 | SAW_INEXACT_INTEGER))
        evidence |= NOT_NUMBER;
    if (has_all(evidence, NOT_DAY_FIRST | NOT_MONTH_FIRST) ||
        has_all(evidence, SAW_ZONE | SAW_NO_ZONE) ||
        has_all(evidence, SAW_NANOSECONDS | SAW_DISTANT_DATE))
        evidence |= NOT_DATE;
    return evidence;
}

uint32_t csvjet_value_evidence(const struct rules *rules, struct cursor value)
{
    const struct column probe = {.type = {.id = TYPE_STRING}, .families = ALL_FAMILIES};
    struct cell cell;
    return read_cell(rules, &probe, value, true, true, &cell) == CELL_VALUE ? cell.evidence : 0;
}

uint32_t csvjet_misfit_evidence(uint32_t family, uint32_t sample)
{
    uint32_t absent_zones = ~sample & (SAW_ZONE | SAW_NO_ZONE);
    return family | (family == NOT_NUMBER ? SAW_CODE | SAW_OUT_OF_RANGE
                     : family == NOT_DATE ? absent_zones
                                          : 0);
}

enum doubt csvjet_doubt(uint32_t evidence, bool beside_commas)
{
    if (!(evidence & NOT_DATE)) {
        uint32_t order = evidence & (SAW_YEAR_LAST | NOT_DAY_FIRST | NOT_MONTH_FIRST);
        return order == SAW_YEAR_LAST ? DOUBT_DATE_ORDER : NO_DOUBT;
    }
    bool could_be_grouping =
        (evidence & SAW_GROUPING) || has_all(evidence, SAW_POINT | SAW_COMMA) ||
        (evidence & (SAW_COMMA | SAW_SURE_COMMA)) == SAW_COMMA ||
        (beside_commas && (evidence & (SAW_POINT | SAW_SURE_POINT)) == SAW_POINT);
    return could_be_grouping && !(evidence & NOT_NUMBER) ? DOUBT_DIGIT_GROUPING : NO_DOUBT;
}

struct type csvjet_infer_type(uint32_t evidence, bool beside_commas)
{
    struct type type = {.id = TYPE_STRING};
    uint8_t unit = evidence & SAW_NANOSECONDS ? IN_NANOSECONDS : 0;
    if (!(evidence & SAW_VALUE) || csvjet_doubt(evidence, beside_commas))
        return type;
    /* Dates come first, since a format such as %Y%m%d spells numbers too. */
    if (!(evidence & NOT_DATE)) {
        type.id = evidence & SAW_ZONE    ? TYPE_TIMESTAMP_TZ
                  : evidence & SAW_CLOCK ? TYPE_TIMESTAMP
                                         : TYPE_DATE;
        type.modifiers = unit | (evidence & NOT_MONTH_FIRST ? DAY_FIRST : 0) |
                         (evidence & NOT_DAY_FIRST ? MONTH_FIRST : 0);
    } else if (!(evidence & NOT_BOOL)) {
        type.id = TYPE_BOOL;
    } else if (!(evidence & NOT_TIME)) {
        type = (struct type){.id = TYPE_TIME, .modifiers = unit};
    } else if (!(evidence & NOT_NUMBER)) {
        if (evidence & SAW_FRACTION)
            type.id = TYPE_FLOAT64;
        else if (!has_all(evidence, SAW_NEGATIVE | SAW_ABOVE_INT64))
            type.id = evidence & SAW_ABOVE_INT64 ? TYPE_UINT64 : TYPE_INT64;
        type.modifiers = evidence & SAW_COMMA ? DECIMAL_COMMA : 0;
    }
    return type;
}

uint32_t csvjet_forbidden_evidence(struct type type, bool declared)
{
    uint32_t family = family_of(type.id), forbidden = family | DOES_NOT_FIT;
    if (type.id == TYPE_FIXED)
        return FIXED_FAULTS;
    if (family == NOT_NUMBER) {
        forbidden |= SAW_GROUPING | (type.modifiers & DECIMAL_COMMA ? SAW_POINT : SAW_COMMA);
        if (is_integer_type(type.id))
            forbidden |= SAW_FRACTION;
        else if (!declared)
            forbidden |= SAW_INEXACT_INTEGER;
        return forbidden | (declared ? 0 : SAW_CODE | SAW_OUT_OF_RANGE);
    }
    forbidden |= type.modifiers & IN_NANOSECONDS ? SAW_DISTANT_DATE : SAW_NANOSECONDS;
    forbidden |= type.id == TYPE_TIMESTAMP_TZ ? SAW_NO_ZONE : SAW_ZONE;
    forbidden |= type.id == TYPE_DATE ? SAW_CLOCK : 0;
    forbidden |= type.modifiers & DAY_FIRST ? NOT_DAY_FIRST : 0;
    return forbidden | (type.modifiers & MONTH_FIRST ? NOT_MONTH_FIRST : 0);
}
