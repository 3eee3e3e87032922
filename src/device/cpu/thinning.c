/* Where few of a wide table's columns are read, listing every field's end would take longer than
 * converting them. So the index lists only the ends on either side of those columns, and a stretch
 * of other fields passes for one:
 *
 *     text      a,b,c,d,e,f,g,h       with d wanted
 *     index     a|b,c|d|e,f,g|h|      five fields, of which d has place 2
 *
 * The first end and the last two are listed as well. Then a record has the usual number of fields
 * in the index, or fewer, or more, or just one, exactly when it does in the text. */
#include "device/cpu/cpu.h"

enum {
    LEAST_FIELDS_PER_LISTED_END = 8,
    ENDS_ALWAYS_LISTED = 3,
    /* The patterns of a wider table would push its text out of the cache. */
    MOST_THINNED_FIELDS = 4096
};

/* The other dialects look at the ends of fields that they do not convert. */
static bool suits_thinning(const struct cpu_worker *cpu)
{
    const struct parse_plan *plan = cpu->plan;
    const struct dialect *dialect = &plan->grammar.dialect;
    const bool is_plain = !plan->grammar.is_custom && !plan->trailing_delimiter &&
                          dialect->delimiter_size == 1 && !dialect->spacing && !dialect->database;
    if (!is_plain || plan->field_count < MASK_BITS || plan->field_count > MOST_THINNED_FIELDS)
        return false;
    size_t ends = ENDS_ALWAYS_LISTED;
    for (size_t i = 0; i < plan->column_count; i++)
        ends += i && plan->columns[i].field == plan->columns[i - 1].field + 1 ? 1 : 2;
    return ends * LEAST_FIELDS_PER_LISTED_END <= plan->field_count &&
           csvjet_thins_quickly(cpu->stages);
}

static void make_patterns(struct cpu_worker *cpu)
{
    const struct parse_plan *plan = cpu->plan;
    const uint32_t count = plan->field_count;
    struct end_pattern *patterns = cpu->patterns, pattern = {0};
    for (uint32_t end = 0; end < count; end++)
        patterns[end] = (struct end_pattern){!end || end + 2 >= count, end + 1 == count};
    for (size_t i = 0; i < plan->column_count; i++) {
        const uint32_t field = plan->columns[i].field;
        patterns[field].needed = patterns[field - (field > 0)].needed = 1;
    }
    cpu->width = 0;
    for (uint32_t end = 0, i = 0; end < count; cpu->width += patterns[end++].needed)
        for (; i < plan->column_count && plan->columns[i].field == end; i++)
            cpu->columns[i].place = cpu->width;
    /* Each pattern is the next one with its own bit put in front, and the first follows the last.
     */
    for (uint32_t step = count + MASK_BITS; step--;) {
        struct end_pattern *own = &patterns[step < count ? step : step - count];
        pattern = (struct end_pattern){pattern.needed << 1 | (own->needed & 1),
                                       pattern.last << 1 | (own->last & 1)};
        *own = pattern;
    }
}

bool csvjet_cpu_place_columns(struct cpu_worker *cpu)
{
    const struct parse_plan *plan = cpu->plan;
    cpu->width = plan->field_count;
    for (size_t i = 0; i < plan->column_count; i++)
        cpu->columns[i].place = plan->columns[i].field;
    if (!suits_thinning(cpu))
        return true;
    if (!csvjet_grow(&cpu->patterns, &cpu->pattern_capacity, plan->field_count,
                     sizeof *cpu->patterns))
        return false;
    make_patterns(cpu);
    cpu->thinning = (struct thinning){.width = plan->field_count, .patterns = cpu->patterns};
    return true;
}
