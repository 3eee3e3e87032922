#include "detect/declared.h"

#include <stdlib.h>

#include "schema/evidence.h"
#include "schema/faults.h"
#include "values/cell.h"

struct settler {
    struct schema *schema;
    const struct settings *settings;
    struct parse_plan plan;
    uint64_t *evidence; /* by position in the schema, of the input that was read last */
    struct record record;
    struct text scratch;
};

static bool lacks_order(const struct schema *schema, size_t position)
{
    const struct schema_column *column = &schema->columns[position];
    return column->typing == DECLARED && family_of(column->type.id) == NOT_DATE &&
           !(column->type.modifiers & ANY_ORDER);
}

static bool lacks_mark(const struct parse_plan *plan, const struct schema_column *column)
{
    return column->typing == DECLARED && plan->rules.comma_may_be_point &&
           family_of(column->type.id) == NOT_NUMBER && !is_integer_type(column->type.id) &&
           !(column->type.modifiers & (DECIMAL_COMMA | GROUPED));
}

static bool may_round(const struct schema_column *column)
{
    return column->is_exact && column->type.id == TYPE_FLOAT64 &&
           !(column->type.modifiers & ROUNDED);
}

/* Whether a further value could change what is settled for the column. */
static bool is_unsettled(const struct settler *settler, size_t position)
{
    const struct schema_column *column = &settler->schema->columns[position];
    return lacks_order(settler->schema, position) || lacks_mark(&settler->plan, column) ||
           (may_round(column) && !places_vary(settler->evidence[position]));
}

/* Adds the record's evidence. False if no column needed any. */
static bool gather_record(struct settler *settler)
{
    const struct parse_plan *plan = &settler->plan;
    const struct record *record = &settler->record;
    const bool is_regular = record->field_count - plan->field_count <= 1;
    bool any = false;
    for (size_t i = 0; i < plan->column_count; i++) {
        const size_t position = table_position(plan, i);
        if (!is_unsettled(settler, position))
            continue;
        any = true;
        if (!is_regular || plan->columns[i].field >= record->kept)
            continue;
        const struct column probe = {.type.id = TYPE_STRING,
                                     .families = family_of(plan->columns[i].type.id),
                                     .skipped_checks = FLOAT_CHANGES | FLOAT_CHANGES_SHORT};
        const struct cursor field = record->fields[plan->columns[i].field];
        const struct cursor value = csvjet_field_value(&plan->grammar, field, &settler->scratch);
        struct cell cell;
        if (read_cell(&plan->rules, &probe, value, starts_with_marker(&plan->grammar, field), true,
                      &cell) == CELL_VALUE)
            settler->evidence[position] = join_evidence(settler->evidence[position], cell.evidence);
    }
    return any;
}

static int gather(struct settler *settler, const struct input *input, const struct prefix *prefix,
                  csvjet_error *error)
{
    struct schema *schema = settler->schema;
    struct parse_plan *plan = &settler->plan;
    TRY(csvjet_parse_plan_update(plan, input, schema, settler->settings, ON_ERROR_FAIL, error));
    bool is_needed = false;
    for (size_t i = 0; i < plan->column_count; i++) {
        settler->evidence[table_position(plan, i)] = 0;
        is_needed |= is_unsettled(settler, table_position(plan, i));
    }
    struct cursor rest = prefix_text(prefix);
    for (size_t count = 0;
         is_needed && count < SAMPLE_RECORDS &&
         next_whole_record(&plan->grammar, &rest, prefix->ended, &settler->record);) {
        count += plan->field_count == 1 || !is_spaces(&settler->record);
        is_needed = gather_record(settler);
    }
    for (size_t i = 0; i < plan->column_count; i++) {
        const size_t position = table_position(plan, i);
        csvjet_orders_learn(&schema->orders, position, input_number(schema, input),
                            settler->evidence[position]);
    }
    return settler->record.out_of_memory || settler->scratch.failed ? fail_memory(error) : 0;
}

static void settle_numbers(struct settler *settler, struct notices *notices)
{
    struct schema *schema = settler->schema;
    for (size_t i = 0; i < schema->names.count; i++) {
        struct schema_column *column = &schema->columns[i];
        const uint64_t evidence = settler->evidence[i];
        if (may_round(column) && !settler->plan.rules.database &&
            csvjet_has_varying_places(evidence))
            column->type.modifiers |= ROUNDED;
        if (lacks_mark(&settler->plan, column) &&
            (evidence & (MARK_EVIDENCE & ~SAW_OPEN_COMMA)) == SAW_SURE_COMMA) {
            column->type.modifiers |= DECIMAL_COMMA;
            csvjet_notice(notices, (struct place){.column = schema->names.items[i]},
                          DECIMAL_COMMA_NOTICE);
        }
    }
}

static int gather_from_start(struct settler *settler, struct input *input, csvjet_error *error)
{
    struct prefix prefix = {0};
    int status = csvjet_prefix_open_at(&prefix, &input->source, input->data_start, error);
    if (!status)
        status = csvjet_prefix_read_sample(&prefix, error);
    if (!status)
        status = gather(settler, input, &prefix, error);
    csvjet_prefix_close(&prefix);
    return status;
}

/* The other inputs are opened only if the first has dates with the year last. Otherwise they have
 * no order, and a date that needs one is a bad value. */
static int settle_orders(struct settler *settler, size_t first, csvjet_error *error)
{
    struct schema *schema = settler->schema;
    bool is_needed = false;
    for (size_t i = 0; i < schema->names.count; i++)
        is_needed |= has_date_orders(&schema->orders, i);
    for (size_t i = first + 1; is_needed && i < schema->orders.input_count; i++)
        if (schema->inputs[i].names.count)
            TRY(gather_from_start(settler, &schema->inputs[i], error));
    for (size_t i = 0; is_needed && i < schema->names.count; i++)
        schema->columns[i].type.modifiers |=
            order_of_evidence(csvjet_overall_order_evidence(&schema->orders, i));
    return 0;
}

int csvjet_settle_declared(struct schema *schema, const struct input *input,
                           const struct prefix *prefix, const struct settings *settings,
                           struct notices *notices, csvjet_error *error)
{
    schema->delimiters.sampled = schema->delimiters.of_input[input_number(schema, input)];
    bool any = false;
    for (size_t i = 0; i < schema->names.count; i++)
        any |= schema->columns[i].typing == DECLARED && family_of(schema->columns[i].type.id);
    if (!any)
        return 0;
    struct settler settler = {.schema = schema,
                              .settings = settings,
                              .evidence = calloc(schema->names.count, sizeof *settler.evidence)};
    int status = settler.evidence ? gather(&settler, input, prefix, error) : fail_memory(error);
    if (!status) {
        settle_numbers(&settler, notices);
        status = settle_orders(&settler, input_number(schema, input), error);
    }
    csvjet_schema_retype(schema);
    free(settler.evidence);
    csvjet_parse_plan_free(&settler.plan);
    csvjet_record_free(&settler.record);
    csvjet_text_free(&settler.scratch);
    return status;
}
