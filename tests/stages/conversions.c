/* The conversions, against read_cell. Each field that one takes must get read_cell's value, and the
 * column must end up with the same evidence. To check another spelling, add a row to the table. */
#include <inttypes.h>

#include "checks.h"
#include "inputs.h"
#include "simd/time_layouts.h"
#include "values/cell.h"

enum {
    MOST_ROWS = 300,
    TIMED_ROWS = 4096
};

#define WHOLE "[1-9]"
#define DATE "[1901-2099]-[01-12]-[01-28]"
#define CLOCK "[00-23]:[00-59]:[00-59]"
#define MONTH "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"

static const struct spelling {
    const char *name;
    const char *type;    /* some cases declare this, and the others infer a type */
    const char *pattern; /* see inputs.h; a vector path must take most such fields */
    const char *options; /* may be NULL */
} spellings[] = {
    {"integer/one-digit", "int64", "#", NULL},
    {"integer/short", "int64", WHOLE "#{0,6}", NULL},
    {"integer/two-digits", "int64", "(-[1-9]|[0-99])", NULL},
    {"integer/six-digits", "int32", "(-[0-99999]|[0-999999])", NULL},
    {"integer/near-2^53", "int64", "9007199254740[980-999]", NULL},
    {"integer/signed", "int64", "(-|)" WHOLE "#{0,13}", NULL},
    {"integer/sparse", "int64", "(|||||||[0-999])", NULL},
    {"integer/long", "int64", "(-|)" WHOLE "#{16,18}", NULL},
    {"integer/uint64", "uint64", "1[0-8]#{18,18}", NULL},
    {"integer/int8", "int8", "(-|)[0-130]", NULL},
    {"integer/uint16", "uint16", "[0-66000]", NULL},
    {"integer/int32", "int32", "(-|)[0-2200000000]", NULL},
    {"integer/apostrophes", "int64", "[1-999]('###){0,3}", "thousands='"},
    {"float/small", "float64", "0.0{0,4}#{12,17}", NULL},
    {"float/prices", "float64", "[0-9999].##", NULL},
    {"float/three-places", "float64", "[0-999].###", NULL},
    {"float/mixed", "float64", "(-|)[0-99999](|.#{1,8}|.#{1,3})", NULL},
    {"float/sparse", "float64", "(|||||||[0-99].#{1,5})", NULL},
    {"float/17-digits", "float64", "(-|)[0-9].#{15,16}", NULL},
    {"float/comma", "float64", "(-|)[0-9999],#{1,2}", "decimal=,"},
    {"float/float32", "float32", "(-|)[0-999].#{1,4}", NULL},
    {"float/exponents", "float64", "(-|)[1-9].######e(-|+)[00-30]", NULL},
    {"float/any-exponent", "float64", "(-|+|)#{0,2}(.#{1,9}|1)(e|E)(-|+|)([0-40]|[000-310])", NULL},
    {"float/far-exponents", "float64", "([0-9]|[1-99].#{0,9})(e-|e+|E)([0-9]|[230-310])", NULL},
    {"float/short-exponents", "float64", "(-|)([0-99](|.#)|#.#(e|E-)#|.#)", NULL},
    {"float/24-bytes", "float64", "(-|)(0.0{0,4}#{17,17}|[1-999].#{14,19})", NULL},
    {"float/19-digits", "float64", "(-|)[1-9].#{18,18}e(-|+)[00-20]", NULL},
    {"float/short-or-long", "float64", "(-|)([0-999](|.##)|[0-99].#{13,15}|0.000#{17,17}|||)",
     NULL},
    {"float/round", "float64", "(1.0{14,18}|9.9{14,18}|[1-9].50{14,17})(|e-0#|e+2#)", NULL},
    {"float/long-integers", "float64", "(" WHOLE "#{13,18}|#.#)", NULL},
    {"float/named", "float64", "(-|)(nan|NaN|inf|#.###)", NULL},
    {"float/sparse-long", "float64", "(|||||||#.#{10,16})", NULL},
    {"float/groups", "float64(grouped)", "(-|+|)[1-999](,###){0,4}(|.#{1,3})", NULL},
    {"float/comma-groups", "float64(comma,grouped)", "(-|)[1-999](.###){0,3}(|,#{1,3})", NULL},
    {"float/given-groups", "float64", "[1-999](.###){0,3}(|,#{1,3})", "thousands=."},
    {"float/apostrophes", "float64", "[1-999]('###){0,3}(|.#{1,3})", "thousands='"},
    {"float/long-float32", "float32", "(-|)[0-9].#{6,16}(|e(-|+)[00-45])", NULL},
    {"integer/tiny", "int64", "(-[0-999]|[0-9999]|)", NULL},
    {"integer/groups", "int64(grouped)", "(-|)[1-999](,###){0,5}", NULL},
    {"integer/plus", "int32", "(+|-)[0-99999]", NULL},
    {"decimal/long", "decimal(38,18)", "(-|)" WHOLE "#{0,9}.#{1,9}(|e(-|+)#)", NULL},
    {"decimal/groups", "decimal(14,2,grouped)", "[1-999](,###){0,3}.##", NULL},
    {"decimal/prices", "decimal(12,2)", "[0-99999].##", NULL},
    {"decimal/mixed", "decimal(15,5)", "(-|)[0-9999999](|.#{1,5})", NULL},
    {"date/iso", "date", DATE, NULL},
    {"date/month-ends", "date", "[1890-2110]-[01-12]-[27-31]", NULL},
    {"timestamp/iso", "timestamp", DATE "(T| )" CLOCK, NULL},
    {"timestamp/fractions", "timestamp", DATE " " CLOCK "(|.#{1,6})", NULL},
    {"timestamp/nanoseconds", "timestamp(ns)", DATE " " CLOCK ".#{3,6}", NULL},
    {"timestamp/zones", "timestamp_tz", DATE "T" CLOCK "(|.###)(Z|(+|-)[00-14]:(00|30))", NULL},
    {"timestamp/log", "timestamp_tz", "[01-28]/" MONTH "/[1990-2040]:" CLOCK " (+|-)[00-12]00",
     "timestamp-format=%d/%b/%Y:%H:%M:%S %z"},
    {"date/any-year", "date", "(####|[0001-0002]|[1676-1678]|[2261-2263]|##00)-02-[27-29]", NULL},
    {"date/month-first", "date(mdy)", "[01-12]/[10-28]/[1990-2040]", NULL},
    {"date/unpadded", "date(dmy)", "([1-28]|[13-28])-[1-12]-[1990-2040]", NULL},
    {"date/dots", "date", "[01-28].[01-12].[1990-2040]", NULL},
    {"date/names", "date", "[1-28]-(" MONTH "|MAR|sep)-[1990-2040]", NULL},
    {"date/long-names", "date", "(March|April|May|June|July) [1-30], [1990-2040]", NULL},
    {"date/weekdays", "date", "(Mon, (01|08)|Tue, (02|09)|Sun, 07|Sat, 06) Mar 2021", NULL},
    {"date/digits", "date", "[1990-2040][01-12][01-28]", "date-format=%Y%m%d"},
    {"date/leading-zeros", "date", "[01-28][01-12]##", "date-format=%d%m%y"},
    {"date/day-of-year", "date", "[1896-1904]-([0-366]|36[5-6])", "date-format=%Y-%j"},
    {"date/months", "date", MONTH " ##", "date-format=%b %y"},
    {"date/iso-beside-format", "date", DATE, "date-format=%d/%m/%Y"},
    {"timestamp/half-days", "timestamp(mdy)", "[01-12]/[13-28]/20## [01-12]:[00-59]:[00-59] (A|P)M",
     NULL},
    {"timestamp/unpadded", "timestamp(mdy)", "[1-12]/[1-28]/20## [1-12]:[00-59] (A|P)M", NULL},
    {"timestamp/seven-places", "timestamp_tz", DATE " " CLOCK ".######0 (+|-)[00-23]:[00-59]",
     NULL},
    {"timestamp/nine-places", "timestamp(ns)", "[1600-2300]-[01-12]-[01-28] " CLOCK ".#{7,9}",
     NULL},
    {"time/clock", "time", CLOCK, NULL},
    {"time/half-days", "time", "[1-12]:[00-59](|:[00-59].###) (am|pm)", NULL},
    {"bool/lower-case", "bool", "(true|false)", NULL},
    {"bool/any-case", "bool", "(True|False|TRUE|FALSE|tRuE|)", NULL},
};

/* Which conversions some case has reached. */
static bool was_reached[FAST_TEXT];

enum typing_case {
    TYPE_DECLARED,
    TYPE_INFERRED,
    TYPE_EXACT,
    TYPING_CASES
};

/* An inferred column knows the evidence of a few values, so the others often bring more. */
static struct planned *draw_plan(const struct spelling *spelling, enum typing_case typing)
{
    struct draft sample = {0}, options = {0};
    text_format(&sample, "a;b\n");
    for (size_t rows = trial_size(8, 100); rows; rows--) {
        add_pattern(&sample, spelling->pattern);
        text_format(&sample, ";x\n");
    }
    text_format(&options, "delimiter=; & header=true");
    if (typing != TYPE_INFERRED)
        text_format(&options, " & types=a=%s & exact=%s", spelling->type,
                    typing == TYPE_EXACT ? "true" : "false");
    if (spelling->options)
        text_format(&options, " & %s", spelling->options);
    return plan_for(options.data, text_slice(&sample));
}

static struct spans draw_fields(const struct spelling *spelling, size_t count, size_t odds)
{
    struct field_list list = {0};
    while (list.count < count) {
        const size_t start = list.text.size;
        begin_field(&list);
        if (!one_in(odds)) {
            add_pattern(&list.text, spelling->pattern);
        } else if (one_in(4)) {
            add_pattern(&list.text,
                        one_in(2) ? "(|||NA|-|.|0|-0|-0.0|00|#{1,40})" : PICK(spellings).pattern);
        } else {
            add_pattern(&list.text, spelling->pattern);
            do
                damage(&list.text, start, "00123456789999..,,-+eE:/ TZ");
            while (one_in(3));
        }
        end_field(&list);
    }
    return spans_of(&list);
}

/* The evidence without what can no longer matter. Once the point is sure, 12.480 is one more
 * fraction, and once there are fractions, signs do not choose the type. */
static uint64_t without_moot_bits(uint64_t evidence)
{
    const uint64_t open_mark = (evidence & SAW_SURE_COMMA ? SAW_OPEN_COMMA : 0) |
                               (evidence & SAW_SURE_POINT ? SAW_OPEN_POINT : 0);
    if (evidence & open_mark)
        evidence = join_evidence(evidence & ~open_mark, SAW_FRACTION | place_counts(3));
    return evidence & SAW_FRACTION ? evidence & ~(uint64_t)(SAW_NEGATIVE | SAW_ABOVE_INT64)
                                   : evidence;
}

/* What the schema would know of the column, given this evidence too. */
static uint64_t knowledge_with(const struct parse_plan *plan, uint64_t evidence)
{
    const struct schema_column *known = &plan->table[0];
    if (is_guarded(known)) {
        evidence = without_moot_bits(join_evidence(known->evidence, evidence));
        /* A guard asks about integers only for as long as it has seen no fraction. */
        evidence = csvjet_guard_evidence(known, plan->input, evidence);
        return evidence & ~(evidence & SAW_FRACTION ? integer_counts() : 0);
    }
    return known->typing == INFERRING ? without_moot_bits(join_evidence(known->evidence, evidence))
                                      : evidence & SAW_OUT_OF_RANGE;
}

/* Returns the evidence that read_cell finds in the field. */
static uint64_t check_field(const struct parse_plan *plan, const struct spans *spans,
                            const struct converted *out, size_t row)
{
    const struct column *column = &plan->columns[0];
    const struct cursor field = field_at(spans, row);
    const bool is_valid = has_bit(out->valid, row), is_deferred = has_bit(out->deferred, row);
    struct cell cell;
    uint32_t status = read_cell(&plan->rules, column, field, false, true, &cell);
    const uint64_t evidence = status == CELL_BAD ? 0 : cell.evidence;
    if (is_deferred) {
        status = CELL_NULL;
        cell.low = cell.high = 0;
    }
    const uint64_t expected[2] = {cell.low, cell.high};
    uint64_t value[2] = {0};
    memcpy(value, (const uint8_t *)out->values + row * column->width, column->width);
    if (!column->width)
        value[0] = has_bit(out->values, row);
    if (status != (is_valid ? CELL_VALUE : CELL_NULL) ||
        memcmp(value, expected, MAX(column->width, 1)) != 0)
        fail_trial("row %zu, \"%s\", is %s %#" PRIx64 ", and by read_cell %s %#" PRIx64, row,
                   excerpt((struct slice){(const char *)field.at, cursor_size(field)}, 60),
                   is_deferred ? "deferred with"
                   : is_valid  ? "the value"
                               : "null with",
                   value[0],
                   status == CELL_BAD    ? "bad"
                   : status == CELL_NULL ? "null"
                                         : "the value",
                   cell.low);
    return evidence;
}

/* Returns how many fields were deferred. */
static size_t check_fields(const struct parse_plan *plan, const struct spans *spans,
                           const struct converted *out, uint64_t evidence)
{
    uint64_t expected = 0;
    size_t deferred = 0;
    for (size_t row = 0; row < spans->count; row++) {
        const uint64_t shown = check_field(plan, spans, out, row);
        expected = join_evidence(expected, shown);
        if (has_bit(out->deferred, row)) {
            evidence = join_evidence(evidence, shown);
            deferred++;
        }
    }
    for (size_t row = spans->count; row % MASK_BITS; row++)
        if (has_bit(out->valid, row) || has_bit(out->deferred, row))
            fail_trial("a bit is set past the last row");
    if (knowledge_with(plan, evidence) != knowledge_with(plan, expected))
        fail_trial("the evidence becomes %#" PRIx64 ", and by read_cell %#" PRIx64,
                   knowledge_with(plan, evidence), knowledge_with(plan, expected));
    return deferred;
}

/* What a worker does with the deferred fields, so that timings include it. */
static void read_deferred(const struct parse_plan *plan, const struct spans *spans,
                          const uint64_t *deferred)
{
    for (size_t word = 0; word < mask_count(spans->count); word++)
        for (uint64_t left = deferred[word]; left; left &= left - 1) {
            struct cell cell;
            read_cell(&plan->rules, &plan->columns[0],
                      field_at(spans, word * MASK_BITS + (size_t)__builtin_ctzll(left)), false,
                      false, &cell);
            const volatile uint64_t kept = cell.low ^ cell.evidence;
            (void)kept;
        }
}

static void check_plan(const struct trial *trial, const struct parse_plan *plan, bool must_be_fast)
{
    const struct column *column = &plan->columns[0];
    convert_fn *convert =
        column->fast_path < FAST_TEXT ? trial->stages->convert[column->fast_path] : NULL;
    const size_t count = must_be_fast ? MOST_ROWS : trial_size(MOST_ROWS, TIMED_ROWS);
    const struct spans spans = draw_fields(trial->row, count, must_be_fast ? 0 : damage_odds());
    const struct converted out = {
        .values = column->width ? guarded_array(count, column->width)
                                : guarded_array(mask_count(count), sizeof(uint64_t)),
        .valid = guarded_array(mask_count(count), sizeof(uint64_t)),
        .deferred = guarded_array(mask_count(count), sizeof(uint64_t)),
        .rules = &plan->rules,
        .dialect = &plan->grammar.dialect,
        .layouts = scratch(sizeof *out.layouts)};
    uint64_t evidence = 0;
    TIMED (count, "field") {
        if (convert)
            evidence = convert(column, &spans, &out);
        else
            trial->stages->measure(&spans, out.deferred);
        if (campaign.is_timed)
            read_deferred(plan, &spans, out.deferred);
    }
    const size_t deferred = convert ? check_fields(plan, &spans, &out, evidence) : count;
    if (must_be_fast && deferred > count / 2)
        fail_trial("%zu of %zu fields were left to read_cell", deferred, count);
    if (convert)
        was_reached[column->fast_path] = true;
}

static void check_spelling(const struct trial *trial)
{
    /* Plain C has no conversions of its own to check. */
    if (trial->isa == ISA_SCALAR && !campaign.is_timed)
        return;
    const struct spelling *spelling = trial->row;
    const bool can_be_inferred = !strpbrk(spelling->type, "(138");
    struct planned *planned =
        draw_plan(spelling, campaign.is_timed && can_be_inferred
                                ? TYPE_INFERRED
                                : (enum typing_case)(trial->number % TYPING_CASES));
    if (!planned)
        return;
    check_plan(trial, &planned->plan, !trial->number && !campaign.is_timed);
    release_plan(planned);
}

static void check_all_were_reached(const struct trial *trial)
{
    for (size_t path = 0; path < FAST_TEXT; path++)
        if (trial->stages->convert[path] && !was_reached[path])
            fail_trial("no spelling reaches conversion %zu", path);
}

void check_conversions(void)
{
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        run_check(formatted("convert/%s", spellings[i].name), check_spelling, &spellings[i]);
    if (!campaign.filter)
        run_check("convert", check_all_were_reached, NULL);
}
