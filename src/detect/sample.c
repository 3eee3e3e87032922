/* First types, from a sample. They are nearly always the final ones, so little is converted twice.
 * The sample also says which columns should have a type, for the notice if one stays text. */
#include <stdlib.h>
#include <string.h>

#include "detect/declared.h"
#include "detect/detect.h"
#include "detect/hints.h"
#include "options/type_names.h"
#include "schema/evidence.h"
#include "values/cell.h"

enum {
    FAMILY_COUNT = 4,
    /* A value takes about 500 instructions and a byte 20, so these bound the sample to about a
     * million. A type that it misses only makes the first chunks be converted twice. */
    MOST_VALUES = 1200,
    MOST_BYTES = 16 << 10,
    /* A very wide table gets one record all the same, since converting a chunk with no types at all
     * takes far longer than that. */
    BYTES_FOR_A_FIELD = 32,
    /* Fewer words than these may be the exceptions in a sparse column of numbers. */
    TELLING_VALUES = 16,
    /* Enough to tell whether a header looks like data. */
    GLANCE_RECORDS = 20
};

struct tally {
    uint64_t evidence;
    uint32_t values, placeholders;
    size_t first_misfit;         /* the row of the first value that fits no family */
    uint32_t fits[FAMILY_COUNT]; /* by the position of the family's bit */
};

struct sampler {
    struct schema *schema;
    const struct settings *settings;
    struct notices *notices;
    struct parse_plan plan;
    struct sampled_values sample;
    struct tally *tallies; /* by the plan's columns */
    struct hinter hinter;
};

static uint32_t fitting_families(uint64_t evidence)
{
    return ~evidence & ALL_FAMILIES & (evidence & (SAW_CODE | SAW_OUT_OF_RANGE) ? ~NOT_NUMBER : ~0);
}

static struct tally tally_column(const struct sampled_values *sample, size_t column)
{
    const struct rules *rules = &sample->plan->rules;
    struct tally tally = {.first_misfit = SIZE_MAX};
    /* Only options can make a number a date or a boolean too. */
    const bool may_overlap = rules->formats[0][0] || rules->formats[1][0] || rules->bool_word_count;
    struct column probe = {.type.id = TYPE_STRING, .families = may_overlap ? 0 : NOT_NUMBER};
    for (size_t row = 0; row < sample->rows; row++) {
        const struct cursor value = sampled_value(sample, row, column);
        /* Most values are like the one before, which has ruled out the other families. */
        struct cell cell = {.evidence = ALL_FAMILIES};
        if (!value.at ||
            (probe.families && read_cell(rules, &probe, value, true, false, &cell) != CELL_VALUE))
            continue;
        uint64_t evidence = cell.evidence ? cell.evidence | (ALL_FAMILIES ^ probe.families) : 0;
        if (!fitting_families(evidence))
            evidence = csvjet_value_evidence(rules, value);
        if (!evidence)
            continue;
        probe.families = fitting_families(evidence);
        tally.evidence = join_evidence(tally.evidence, evidence);
        tally.values++;
        probe.skipped_checks = tally.evidence & (FLOAT_CHANGES | FLOAT_CHANGES_SHORT);
        if (!probe.families) {
            tally.first_misfit = MIN(tally.first_misfit, row);
            tally.placeholders += csvjet_is_placeholder(value);
        }
        for (uint32_t left = probe.families; left; left &= left - 1)
            tally.fits[__builtin_ctz(left)]++;
    }
    tally.evidence = csvjet_merge_evidence(0, tally.evidence);
    return tally;
}

/* The first row by which the column has shown both; the count of rows if there is none. */
static size_t first_row_with(const struct sampled_values *sample, size_t column, uint32_t shown_by,
                             uint32_t and_by)
{
    uint64_t seen = 0;
    size_t row = 0;
    for (; row < sample->rows; row++) {
        seen |= csvjet_value_evidence(&sample->plan->rules, sampled_value(sample, row, column));
        if ((seen & shown_by) && (seen & and_by))
            break;
    }
    return row;
}

/* Later values may remove the obstacle, so its notice has to wait for the end of the load. */
static void keep_example(struct sampler *sampler, size_t index, const struct obstacle *obstacle)
{
    const struct sampled_values *sample = &sampler->sample;
    const size_t row = first_row_with(sample, index, obstacle->shown_by, obstacle->and_by);
    if (row < sample->rows)
        csvjet_schema_keep_example(sampler->schema, table_position(&sampler->plan, index), obstacle,
                                   csvjet_sampled_misfit(sample, row, index));
}

static void note_first_misfit(struct sampler *sampler, size_t index, uint32_t family, uint32_t fits)
{
    const struct sampled_values *sample = &sampler->sample;
    const size_t row = first_row_with(sample, index, csvjet_misfit_evidence(family), SAW_VALUE);
    const struct misfits misfit = csvjet_sampled_misfit(sample, row, index);
    if (fits + 1 < sampler->tallies[index].values ||
        !csvjet_hint_at_odd_row(&sampler->hinter, row, fits, &misfit))
        csvjet_note_misfits(sampler->notices, family, &misfit, 0, NULL);
}

/* The position of its bit. A tie goes to dates. */
static int commonest_family(const struct tally *tally)
{
    int best = 0;
    for (int i = 1; i < FAMILY_COUNT; i++)
        best = tally->fits[i] >= tally->fits[best] ? i : best;
    return best;
}

/* Decides which family most of an inferred column's values have. Watching a text column for misfits
 * slows it down, so one whose notice can be given at once is not watched, nor is ordinary text. */
static void expect_family(struct sampler *sampler, size_t index)
{
    const struct tally *tally = &sampler->tallies[index];
    struct schema *schema = sampler->schema;
    struct schema_column *column = &schema->columns[table_position(&sampler->plan, index)];
    const int best = commonest_family(tally);
    const uint32_t fits = tally->fits[best];
    const uint32_t family = fits ? 1U << best : NOT_NUMBER | NOT_DATE;
    const bool is_whole_load = sampler->sample.is_whole_input && schema->orders.input_count == 1;

    if (fits == tally->values) {
        const struct obstacle *obstacle = csvjet_conflict(tally->evidence, family);
        column->family = family;
        column->watched = obstacle ? 0 : csvjet_evidence_to_watch(family, tally->evidence);
        obstacle = obstacle ? obstacle : csvjet_doubt(column->evidence, schema->has_decimal_commas);
        if (obstacle)
            keep_example(sampler, index, obstacle);
    } else if (tally->first_misfit != SIZE_MAX &&
               (column->family =
                    csvjet_hint_at_spelling(&sampler->hinter, tally->first_misfit, index))) {
        column->has_misfit_notice = column->has_other_spelling = true;
    } else if (fits * 2 > tally->values - tally->placeholders) {
        column->family = family;
        column->has_misfit_notice = true;
        note_first_misfit(sampler, index, family, fits);
    } else if (!is_whole_load && fits * 4 >= tally->values - tally->placeholders) {
        column->family = family;
        column->watched = csvjet_misfit_evidence(family);
    } else {
        column->is_ordinary_text =
            is_whole_load || tally->values - tally->placeholders >= TELLING_VALUES;
    }
}

/* Fails if a column would have a type but for a copy of the header. Such a column is not watched,
 * so the load itself would not find that copy. */
static int refuse_header_copy(const struct sampler *sampler, csvjet_error *error)
{
    const struct sampled_values *sample = &sampler->sample;
    const struct parse_plan *plan = &sampler->plan;
    if (!refuses_header_copies(plan->input, sampler->settings))
        return 0;
    struct record record = {0};
    struct text scratch = {0};
    size_t tried = SIZE_MAX;
    int status = 0;
    for (size_t i = 0; !status && i < plan->column_count; i++) {
        const struct tally *tally = &sampler->tallies[i];
        const size_t row = tally->first_misfit;
        if (row == tried || row >= MIN(sample->rows, sampler->settings->limit) ||
            plan->table[table_position(plan, i)].typing == DECLARED ||
            tally->fits[commonest_family(tally)] * 2 < tally->values - tally->placeholders)
            continue;
        tried = row;
        const struct cursor rest = {sample->records[row], prefix_text(sample->prefix).end};
        if (csvjet_repeats_header(&plan->grammar, plan->input, rest, &record, &scratch))
            status = csvjet_fail_on_header_copy(error, csvjet_sampled_misfit(sample, row, i).first);
    }
    if (record.out_of_memory || scratch.failed)
        status = fail_memory(error);
    csvjet_record_free(&record);
    csvjet_text_free(&scratch);
    return status;
}

/* Returns whether some inferred column is text, or has no value so far. */
static bool tally_columns(struct sampler *sampler)
{
    bool has_text = false;
    for (size_t i = 0; i < sampler->plan.column_count; i++) {
        const uint64_t evidence =
            (sampler->tallies[i] = tally_column(&sampler->sample, i)).evidence;
        has_text |= sampler->plan.table[table_position(&sampler->plan, i)].typing != DECLARED &&
                    (!evidence || !(~evidence & ALL_FAMILIES));
    }
    return has_text;
}

static bool may_order(const struct settings *settings)
{
    return settings->given[KEY_SQL] || settings->given[KEY_SELECT] || settings->given[KEY_WHERE] ||
           settings->given[KEY_SORT_BY];
}

bool csvjet_needs_first_records(const struct settings *settings)
{
    return settings->types.count || settings->grammar_file || may_order(settings);
}

static int take_sample(struct sampler *sampler, const struct prefix *prefix, csvjet_error *error)
{
    const struct settings *settings = sampler->settings;
    const struct parse_plan *plan = &sampler->plan;
    const uint64_t records =
        csvjet_schema_is_inferring(sampler->schema) ? SAMPLE_RECORDS : GLANCE_RECORDS;
    struct sample_limits limits = {
        .records = MIN(records, settings->infer_rows),
        .values = MAX(MOST_VALUES, plan->column_count),
        .bytes = MAX(MOST_BYTES, (size_t)plan->field_count * BYTES_FOR_A_FIELD),
        .checks_every_record = settings->limit != UNLIMITED};
    TRY(csvjet_sample_values(&sampler->sample, plan, prefix, limits, error));
    const bool has_text = tally_columns(sampler);

    /* Whether a query may order a text column is judged by all of the first records. */
    if (!may_order(settings) || !has_text || sampler->sample.is_whole_input ||
        sampler->sample.rows == limits.records)
        return 0;
    limits.values = limits.bytes = SIZE_MAX;
    TRY(csvjet_sample_values(&sampler->sample, plan, prefix, limits, error));
    tally_columns(sampler);
    return 0;
}

static int sample(struct sampler *sampler, const struct input *input, const struct prefix *prefix,
                  csvjet_error *error)
{
    const struct settings *settings = sampler->settings;
    struct schema *schema = sampler->schema;
    struct parse_plan *plan = &sampler->plan;
    TRY(csvjet_settle_declared(schema, input, prefix, settings, sampler->notices, error));
    TRY(csvjet_parse_plan_update(plan, input, schema, settings, settings->on_error, error));
    sampler->tallies = calloc(plan->column_count + 1, sizeof *sampler->tallies);
    if (!sampler->tallies)
        return fail_memory(error);
    TRY(take_sample(sampler, prefix, error));
    TRY(refuse_header_copy(sampler, error));
    for (size_t i = 0; i < plan->column_count; i++) {
        const size_t position = table_position(plan, i);
        csvjet_schema_learn(schema, position, input, sampler->tallies[i].evidence);
        schema->columns[position].sample_varies =
            !plan->rules.database && places_vary(sampler->tallies[i].evidence);
    }
    csvjet_schema_retype(schema);
    csvjet_hinter_open(&sampler->hinter, &sampler->sample, schema, settings, sampler->notices);
    for (size_t i = 0; i < plan->column_count; i++) {
        const size_t position = table_position(plan, i);
        if (schema->columns[position].typing != DECLARED && sampler->tallies[i].values)
            expect_family(sampler, i);
        else if (is_guarded(&schema->columns[position]) && csvjet_schema_doubt(schema, position))
            keep_example(sampler, i, csvjet_schema_doubt(schema, position));
    }
    return schema->examples.failed ? fail_memory(error) : 0;
}

/* A default is one of its column's values, in every input. */
static int learn_from_defaults(struct schema *schema, const struct input *input,
                               const struct settings *settings, csvjet_error *error)
{
    struct rules rules = settings->rules;
    csvjet_adapt_rules(&rules, settings, input);
    for (size_t i = 0; i < schema->names.count; i++) {
        const struct schema_column *column = &schema->columns[i];
        const uint8_t *text = (const uint8_t *)column->default_value;
        if (!text)
            continue;
        const struct cursor whole = {text, text + strlen(column->default_value)};
        const uint64_t evidence = csvjet_value_evidence(&rules, whole);
        csvjet_schema_watch(schema, i, &rules, whole);
        /* Something that reads as null can only be a default as text. */
        for (size_t number = 0; number < schema->orders.input_count; number++)
            csvjet_schema_learn(schema, i, &schema->inputs[number],
                                evidence ? evidence : SAW_VALUE | ALL_FAMILIES);
        uint64_t value[2];
        char type[TYPE_TEXT_BYTES];
        if (!csvjet_default_value(&rules, column, value))
            return fail_usage(error, "defaults: \"%s\" does not fit column \"%s\", which is %s",
                              column->default_value, schema->names.items[i],
                              csvjet_type_name(type, column->type));
    }
    return 0;
}

int csvjet_sample_types(struct schema *schema, const struct input *input,
                        const struct prefix *prefix, const struct settings *settings,
                        struct notices *notices, csvjet_error *error)
{
    struct sampler sampler = {.schema = schema, .settings = settings, .notices = notices};
    int status = prefix ? sample(&sampler, input, prefix, error) : 0;
    if (!status && settings->defaults.count) {
        status = learn_from_defaults(schema, prefix ? input : schema->inputs, settings, error);
        csvjet_schema_retype(schema);
    }
    csvjet_parse_plan_free(&sampler.plan);
    csvjet_sampled_values_free(&sampler.sample);
    free(sampler.tallies);
    return !status && schema->orders.out_of_memory ? fail_memory(error) : status;
}
