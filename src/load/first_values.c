/* A column that had only nulls in the sample is expected to be like its first value, in file order,
 * so that the values which are not can be counted for a notice. */
#include "load/lanes.h"

bool csvjet_seek_first_values(struct lane *lane)
{
    struct parse_plan *plan = &lane->plan;
    bool any = false;
    for (size_t i = 0; i < plan->column_count; i++) {
        if ((lane->parsed.findings[i].evidence & SAW_VALUE) &&
            awaits_first_value(&plan->table[table_position(plan, i)])) {
            csvjet_parse_plan_seek_value(plan, i);
            any = true;
        }
    }
    return any;
}

/* Takes the evidence of every first value in the record that has this column's, and clears their
 * counts. So however wide the table is, no record is walked twice. */
static void watch_record(struct lane *lane, struct cursor text, size_t column)
{
    const struct parse_plan *plan = &lane->plan;
    struct findings *findings = lane->parsed.findings;
    const uint32_t start = findings[column].first_misfit;
    struct cursor rest = from_record_at(&plan->grammar, text, start);
    if (!csvjet_next_record(&plan->grammar, &rest, plan->field_count, &lane->record))
        return;
    for (size_t i = column; i < plan->column_count && plan->columns[i].field < lane->record.kept;
         i++) {
        if (!findings[i].misfits || findings[i].first_misfit != start)
            continue;
        const struct cursor value = csvjet_field_value(
            &plan->grammar, lane->record.fields[plan->columns[i].field], &lane->scratch);
        csvjet_schema_watch(&lane->pass->load->schema, table_position(plan, i), &plan->rules,
                            value);
        findings[i].misfits = 0;
    }
}

/* Whether the chunk has a value for a column that no chunk has given its first. The caller holds
 * the lock. */
static bool may_have_first_value(const struct lane *lane, size_t column)
{
    const struct schema *schema = &lane->pass->load->schema;
    return lane->parsed.findings[column].misfits &&
           awaits_first_value(&schema->columns[table_position(&lane->plan, column)]);
}

int csvjet_watch_first_values(struct lane *lane, const struct claim *claim, csvjet_error *error)
{
    struct pass *pass = lane->pass;
    const struct parse_plan *plan = &lane->plan;
    struct cursor text;
    TRY(csvjet_fetch_misfits(lane, &text, error));
    pthread_mutex_lock(&pass->lock);
    for (size_t i = 0; i < plan->column_count; i++) {
        /* An earlier chunk usually has the value. Waiting on for all of them even then would make
         * the lanes work one after another. */
        while (!pass->is_stopping && pass->delivered < claim->number &&
               may_have_first_value(lane, i))
            pthread_cond_wait(&pass->room_made, &pass->lock);
        if (may_have_first_value(lane, i))
            watch_record(lane, text, i);
    }
    pthread_mutex_unlock(&pass->lock);
    return lane->record.out_of_memory || lane->scratch.failed ? fail_memory(error) : 0;
}
