#include <stdlib.h>

#include "load/lanes.h"
#include "schema/faults.h"

static int by_first_misfit(const void *a, const void *b)
{
    const struct remark *left = a, *right = b;
    return (left->first_misfit_line > right->first_misfit_line) -
           (left->first_misfit_line < right->first_misfit_line);
}

static int by_column(const void *a, const void *b)
{
    return (int)((const struct remark *)a)->column - (int)((const struct remark *)b)->column;
}

static uint64_t count_records(struct lane *lane, struct cursor rest)
{
    const struct parse_plan *plan = &lane->plan;
    uint64_t count = 0;
    while (csvjet_next_record(&plan->grammar, &rest, 0, &lane->record))
        count += plan->field_count == 1 || !is_spaces(&lane->record);
    return count;
}

/* Turns the remarks' positions into lines and values, in one walk however many columns have one. */
static void find_misfits(struct lane *lane, struct cursor text, struct text *stored)
{
    const struct parse_plan *plan = &lane->plan;
    struct remark *remarks = (struct remark *)stored->data;
    const size_t count = stored->size / sizeof *remarks;
    const uint8_t *counted = text.at, *walked = NULL;
    uint64_t line = 0, before = 0;
    bool repeats_header = false;
    if (!count || !text.at)
        return;
    qsort(remarks, count, sizeof *remarks, by_first_misfit);
    for (struct remark *remark = remarks; remark < remarks + count; remark++) {
        if (!remark->misfits)
            continue;
        const uint8_t *start = from_record_at(&plan->grammar, text, remark->first_misfit_line).at;
        remark->first_misfit_line = line += csvjet_count_line_ends((struct cursor){counted, start});
        if (start != walked) {
            struct cursor rest = {start, text.end};
            repeats_header = refuses_header_copies(plan->input, &lane->pass->load->settings) &&
                             csvjet_repeats_header(&plan->grammar, plan->input, rest, &lane->record,
                                                   &lane->scratch);
            before = repeats_header ? count_records(lane, (struct cursor){text.at, start}) : 0;
            csvjet_next_record(&plan->grammar, &rest, plan->field_count, &lane->record);
        }
        remark->repeats_header = repeats_header;
        remark->records_before = before;
        counted = walked = start;
        const size_t field = csvjet_names_find(
            &plan->input->names, lane->pass->load->schema.names.items[remark->column]);
        if (field < lane->record.kept)
            csvjet_show_misfit(
                remark->first_misfit,
                csvjet_field_value(&plan->grammar, lane->record.fields[field], &lane->scratch));
    }
    qsort(remarks, count, sizeof *remarks, by_column);
}

/* Explains the first record of `text`. `where` has the line at `counted`, and gets that of the
 * record. False if the record turns out to have no fault. */
static bool explain_next(struct lane *lane, struct cursor text, const uint8_t *counted,
                         struct bad_record *where, struct result *result)
{
    const struct parse_plan *plan = &lane->plan;
    if (!csvjet_next_record(&plan->grammar, &text, plan->field_count + 1, &lane->record))
        return false;
    where->line += csvjet_count_line_ends((struct cursor){counted, lane->record.text.at});
    size_t stored = result->bad_records.size;
    csvjet_explain_record(plan, &lane->record, *where, &result->bad_records, &lane->scratch);
    return result->bad_records.size != stored;
}

static bool explain_excerpts(struct lane *lane, struct result *result)
{
    const struct parsed *parsed = &lane->parsed;
    /* Room for all at once, so that the list is not copied again and again as it grows. */
    size_t room = parsed->flagged_count * (sizeof(struct bad_record) + sizeof(struct fault));
    for (size_t i = 0; i < parsed->flagged_count; i++)
        room += parsed->excerpts[i].size;
    csvjet_text_reserve(&result->bad_records, room);
    for (size_t i = 0; i < parsed->flagged_count; i++) {
        const struct excerpt *excerpt = &parsed->excerpts[i];
        const uint8_t *text = (const uint8_t *)parsed->excerpts + excerpt->offset;
        struct bad_record where = {.line = excerpt->line,
                                   .input = (uint32_t)result->input,
                                   .rows_before = excerpt->record.rows_before};
        if (!explain_next(lane, (struct cursor){text, text + excerpt->size}, text, &where, result))
            return false;
    }
    return true;
}

static bool explain_flagged(struct lane *lane, struct result *result)
{
    const struct chunk *chunk = &lane->chunk;
    const struct parsed *parsed = &lane->parsed;
    const struct parse_plan *plan = &lane->plan;
    struct bad_record where = {.input = (uint32_t)result->input};
    const uint8_t *counted = chunk->text;
    size_t count = parsed->flagged_count + (chunk->sequel == SEQUEL_OPEN_RECORD);
    for (size_t i = 0; i < (plan->on_error == ON_ERROR_FAIL ? MIN(count, 1) : count); i++) {
        struct flagged flagged = i < parsed->flagged_count
                                     ? parsed->flagged[i]
                                     : (struct flagged){(uint32_t)chunk->size, parsed->rows};
        const struct cursor all = {chunk->text, chunk->text + chunk->size + chunk->sequel_size};
        const struct cursor rest = from_record_at(&plan->grammar, all, flagged.start);
        where.rows_before = flagged.rows_before;
        if (!explain_next(lane, rest, counted, &where, result))
            return false;
        counted = lane->record.text.at;
    }
    return true;
}

static bool needs_text(const struct lane *lane)
{
    const struct parsed *parsed = &lane->parsed;
    const enum sequel sequel = lane->chunk.sequel;
    return (parsed->flagged_count && !parsed->excerpts) || parsed->first_stray_text != NOWHERE ||
           sequel == SEQUEL_OPEN_RECORD || sequel == SEQUEL_OVERSIZE;
}

int csvjet_explain_chunk(struct lane *lane, struct result *result, csvjet_error *error)
{
    const struct chunk *chunk = &lane->chunk;
    const struct parsed *parsed = &lane->parsed;
    if (needs_text(lane))
        TRY(csvjet_fetch_text(lane, error));
    bool is_explained = parsed->excerpts && chunk->sequel != SEQUEL_OPEN_RECORD
                            ? explain_excerpts(lane, result)
                            : explain_flagged(lane, result);
    result->has_stray_text = parsed->first_stray_text != NOWHERE;
    if (result->has_stray_text) {
        const struct cursor all = {chunk->text, chunk->text + chunk->size};
        result->stray_text_line = csvjet_count_line_ends((struct cursor){
            all.at, from_record_at(&lane->plan.grammar, all, parsed->first_stray_text).at});
    }
    if (result->has_stray_text && lane->pass->load->settings.limit != UNLIMITED)
        result->records_before_stray_text = count_records(
            lane, (struct cursor){chunk->text, chunk->text + parsed->first_stray_text});

    for (size_t i = 0; i < lane->plan.column_count; i++) {
        const struct findings *found = &parsed->findings[i];
        struct remark remark = {.column = table_position(&lane->plan, i),
                                .misfits = found->misfits,
                                .first_misfit_line = found->misfits ? found->first_misfit : 0,
                                .out_of_range = lane->plan.columns[i].declared &&
                                                (found->evidence & SAW_OUT_OF_RANGE)};
        if (remark.misfits || remark.out_of_range)
            csvjet_text_append(&result->remarks, &remark, sizeof remark);
    }
    struct cursor misfits;
    TRY(csvjet_fetch_misfits(lane, &misfits, error));
    find_misfits(lane, misfits, &result->remarks);
    if (chunk->sequel == SEQUEL_OVERSIZE) {
        /* How much more than the limit was read depends on the chunk. */
        const size_t judged = (size_t)MIN(chunk->sequel_size, lane->splitter.max_record_size);
        struct cursor rest = {chunk->text + chunk->size, chunk->text + chunk->size + judged};
        result->oversize_in_quotes =
            csvjet_next_record(&lane->plan.grammar, &rest, 0, &lane->record) &&
            lane->record.ending == ENDS_IN_QUOTES;
    }
    if (lane->record.out_of_memory || lane->scratch.failed || result->bad_records.failed ||
        result->remarks.failed)
        return fail_memory(error);
    /* A row must never vanish without a reason. */
    return is_explained ? 0
                        : fail(error, CSVJET_ERROR_DEVICE,
                               "a device refused a sound record; please report this");
}
