#include "detect/sampled_values.h"

#include <stdlib.h>
#include <string.h>

#include "schema/faults.h"
#include "values/cell.h"

struct walk {
    struct record record;
    struct text faults, scratch;
};

static bool is_kept(const struct parse_plan *plan, bool checks_every_record, struct walk *walk)
{
    const struct record *record = &walk->record;
    if (!checks_every_record && plan->on_error == ON_ERROR_FAIL &&
        record->field_count == plan->field_count && !record->flaw &&
        record->ending < ENDS_IN_QUOTES)
        return true; /* if a value is bad, the load fails and the types do not matter */
    walk->faults.size = 0;
    return csvjet_explain_record(plan, record, (struct bad_record){0}, &walk->faults,
                                 &walk->scratch);
}

/* `copies` has room for all the text that is sampled, so what is in it never moves. */
static struct cursor lasting_value(struct sampled_values *sample, struct cursor field,
                                   struct text *scratch)
{
    const struct grammar *grammar = &sample->plan->grammar;
    if (!grammar->is_custom && !is_quoted(grammar, field) && grammar->dialect.escape == NO_BYTE)
        return field;
    const struct cursor value = csvjet_field_value(grammar, field, scratch);
    uint8_t *copy = (uint8_t *)sample->copies.data + sample->copies.size;
    memcpy(copy, value.at, cursor_size(value));
    sample->copies.size += cursor_size(value);
    return (struct cursor){copy, copy + cursor_size(value)};
}

static struct cursor value_of_field(struct sampled_values *sample, uint32_t position,
                                    struct walk *walk)
{
    const struct parse_plan *plan = sample->plan;
    const struct cursor null = {NULL, NULL};
    if (position >= walk->record.kept)
        return null;
    const struct cursor field = walk->record.fields[position];
    const struct cursor value = lasting_value(sample, field, &walk->scratch);
    return plan->rules.database && !starts_with_marker(&plan->grammar, field) &&
                   is_null_token(&plan->rules, value)
               ? null
               : value;
}

static bool add_row(struct sampled_values *sample, struct walk *walk)
{
    const struct parse_plan *plan = sample->plan;
    const struct record *record = &walk->record;
    const size_t first = sample->rows * plan->column_count;
    if (!csvjet_grow(&sample->values, &sample->value_capacity, first + plan->column_count + 1,
                     sizeof *sample->values) ||
        !csvjet_grow(&sample->records, &sample->record_capacity, sample->rows + 1,
                     sizeof *sample->records))
        return false;
    for (size_t i = 0; i < plan->column_count; i++)
        sample->values[first + i] = value_of_field(sample, plan->columns[i].field, walk);
    sample->records[sample->rows++] = record->text.at;
    return true;
}

int csvjet_sample_values(struct sampled_values *sample, const struct parse_plan *plan,
                         const struct prefix *prefix, struct sample_limits limits,
                         csvjet_error *error)
{
    const struct cursor all = prefix_text(prefix);
    struct cursor rest = {all.at, all.at + MIN(cursor_size(all), limits.bytes)};
    const bool has_end = prefix->ended && rest.end == all.end;
    sample->plan = plan;
    sample->prefix = prefix;
    sample->rows = sample->copies.size = 0;
    struct walk walk = {0};
    bool has_room = csvjet_text_reserve(&sample->copies, cursor_size(rest) + 1);
    for (uint64_t count = 0; has_room && count < limits.records &&
                             (count + 1) * plan->column_count <= limits.values &&
                             next_whole_record(&plan->grammar, &rest, has_end, &walk.record);) {
        if (plan->field_count > 1 && is_spaces(&walk.record))
            continue;
        count++;
        if (is_kept(plan, limits.checks_every_record, &walk))
            has_room = add_row(sample, &walk);
    }
    sample->is_whole_input = has_end && rest.at == rest.end;
    has_room &= !walk.record.out_of_memory && !walk.faults.failed && !walk.scratch.failed;
    csvjet_record_free(&walk.record);
    csvjet_text_free(&walk.faults);
    csvjet_text_free(&walk.scratch);
    return has_room ? 0 : fail_memory(error);
}

void csvjet_sampled_values_free(struct sampled_values *sample)
{
    free(sample->values);
    free(sample->records);
    csvjet_text_free(&sample->copies);
}

struct misfits csvjet_sampled_misfit(const struct sampled_values *sample, size_t row, size_t column)
{
    const struct input *input = sample->plan->input;
    const struct cursor before = {prefix_text(sample->prefix).at, sample->records[row]};
    struct misfits misfit = {.count = 1,
                             .first = {input->source.name,
                                       sample->prefix->line + csvjet_count_line_ends(before),
                                       input->names.items[sample->plan->columns[column].field]}};
    csvjet_show_misfit(misfit.first_value, sampled_value(sample, row, column));
    return misfit;
}
